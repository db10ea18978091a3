"""Have a teacher pipeline label the training pools, for a config that learns from `taught`."""

import hashlib
import os
import random
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path

import typer
from spacy.util import load_config, minibatch

import objsent
from objsent.atomic import replacing
from objsent.cli.outputs import json_line
from objsent.labels.files import read_labels
from objsent.locations import pipeline_folder
from objsent.records import PostRecord
from scripts.shipped import shipped_folder

# The share of the posts that each file gives. The labels of made-up posts are too noisy to keep.
_POOLS = {"unlabelled": 0.35, "polarity": 0.1, "reviews": 0.05, "targets": 0.05}
_TEXT_ONLY = {"posts": 0.2, "swapped": 0.17, "flipped": 0.08}
_PART = 4096
_load = cache(objsent.load)


def main(
    config: Path,
    corpus: Path,
    teacher: str,
    posts: int = 180_000,
    workers: int = 0,
    lang: str = "en",
) -> None:
    """Writes CORPUS/train/taught.jsonl. An interrupted run keeps the parts that it finished.

    The teacher "shipped" is the language's default pipeline. If it has none, nothing is taught.
    """
    wanted = load_config(config)["corpora"]["train"]["shares"].get("taught")
    if teacher == "shipped":
        folder = shipped_folder(lang)
        teacher = str(folder) if folder.exists() else f"objsent_{lang}"
        wanted = wanted and (folder.exists() or find_spec(teacher))
    batches = list(minibatch(_sample(corpus / "train", posts if wanted else 0), _PART))
    weights = hashlib.sha256()
    for path in sorted(pipeline_folder(teacher).glob("objsent_*/*")) if wanted else ():
        weights.update(path.read_bytes())
    folder = corpus / "taught-parts"
    folder.mkdir(exist_ok=True)
    names = (hashlib.sha256(weights.digest() + repr(b).encode()).hexdigest() for b in batches)
    parts = [folder / name for name in names]
    with ProcessPoolExecutor(workers or os.cpu_count(), get_context("spawn")) as pool:
        for done, _ in enumerate(pool.map(_teach, [teacher] * len(parts), batches, parts), 1):
            print(f"Taught part {done} of {len(parts)}", flush=True)
    with replacing(corpus / "train" / "taught.jsonl") as file:
        for part in parts:
            file.write(part.read_text(encoding="utf-8"))
    shutil.rmtree(folder)


def _sample(folder: Path, count: int) -> list[PostRecord]:
    rng = random.Random(0)
    chosen: list[PostRecord] = []
    for name, share in (_POOLS | _TEXT_ONLY).items():
        pool = list(read_labels(folder / f"{name}.jsonl")) if count else []
        drawn = rng.sample(pool, min(len(pool), round(share * count)))
        chosen += [{"text": post["text"]} for post in drawn] if name in _TEXT_ONLY else drawn
    return chosen


def _teach(teacher: str, posts: list[PostRecord], part: Path) -> None:
    from objsent.training.distillation import teach

    if not part.exists():
        with replacing(part) as file:
            file.writelines(map(json_line, teach(_load(model=teacher), posts)))


if __name__ == "__main__":
    typer.run(main)
