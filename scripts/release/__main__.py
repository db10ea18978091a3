"""Rebuild a language's shipped pipelines in place. A network that is trained already is kept."""

import random
from collections import Counter
from pathlib import Path

import torch
import typer

from objsent.pipes.tagger import FACTORY
from scripts import export
from scripts.release.lessons import rough_f1, taught
from scripts.release.pack import pack
from scripts.release.pupil import Pupil
from scripts.release.recipes import RECIPES, Run
from scripts.release.shelves import Library
from scripts.release.shrinking import shrink
from scripts.release.start import save_start
from scripts.shipped import shipped_folder

_TAUGHT_SOURCES = ("unlabelled", "polarity", "swapped", "flipped")
_REPORTS = 5


def main(
    corpus: Path, build: Path, lang: str = "en", scale: float = 1.0, out: Path | None = None
) -> None:
    """`scale` multiplies the length of every run. `out` takes the pipelines, if given."""
    random.seed(0)
    recipe = RECIPES[lang]
    pack(corpus, build / "pack.npz", lang)
    library = Library.unpack(build / "pack.npz")
    words = torch.cat([shelf.words.flatten() for shelf in library.shelves]).bincount().tolist()
    spellings = Counter(dict(zip(library.spellings, words, strict=False)))

    def trained(name: str, start: Path, run: Run, size: tuple[int, int] | None = None) -> Path:
        if not (folder := build / f"{name}-weights").exists():
            pupil = Pupil(start, library.spellings)
            if size:
                sample = library.draw({"posts": 1}, 400)[:120]
                shrink(pupil, (shelf[rows] for shelf, rows in sample), *size)
            _train(pupil, library, run, scale)
            pupil.save(folder)
        return folder

    for variant in ("default", "fast"):
        save_start(variant, lang, spellings, build / variant)
    weights = {"default": trained("full", build / "default" / FACTORY, recipe.full)}
    if "taught" in recipe.fast.passes:
        teacher = Pupil(weights["default"], library.spellings)
        library.add("taught", [taught(teacher, s) for s in library.only(*_TAUGHT_SOURCES)])
    if recipe.shrunk:
        layers, neurons, run = recipe.shrunk
        weights["default"] = trained("shrunk", weights["default"], run, (layers, neurons))
    weights["fast"] = trained("fast", build / "fast" / FACTORY, recipe.fast)
    for variant, folder in weights.items():
        for file in folder.iterdir():
            (build / variant / FACTORY / file.name).write_bytes(file.read_bytes())
        name = "objsent_fast" if variant == "fast" else "objsent"
        destination = out / variant if out else shipped_folder(lang, variant)
        export.main(build / variant, corpus / "dev", destination, name)


def _train(pupil: Pupil, library: Library, run: Run, scale: float) -> None:
    batches = library.draw({name: n * scale for name, n in run.passes.items()}, run.words)
    for step in pupil.learn(batches, run.rates, run.dropout):
        if not (len(batches) - step) % max(len(batches) // _REPORTS, 1):
            score = rough_f1(pupil, library.only("dev"))
            print(f"Step {step:,} of {len(batches):,}: F1 {score:.3f} on dev", flush=True)


if __name__ == "__main__":
    typer.run(main)
