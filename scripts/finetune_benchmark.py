"""Fine-tune on 200 posts of a set that the shipped pipeline never saw, and score before and after.

The set is Mitchell's: people and organisations in tweets, labelled by crowd workers.
"""

import random
import time
from pathlib import Path

import srsly
import typer

import objsent
from corpus.assets import assets_folder
from corpus.benchmarks import objects
from corpus.reviews import read_tagged
from corpus.text import leak_key
from objsent.cli.finetune import finetune
from objsent.labels.files import read_labels

_POSTS = 200


def main(corpus: Path, out: Path) -> None:
    folder = assets_folder() / "en" / "mitchell"
    pool = [post | {"partial": False} for post in read_tagged(folder / "twitter1_train.txt")]
    random.Random(0).shuffle(pool)
    train, keys = pool[:_POSTS], {leak_key(post["text"]) for post in pool[:_POSTS]}
    # Its own test file has too few opinions to measure on, so the rest of train joins it.
    rest = [*pool[_POSTS:], *read_tagged(folder / "twitter1_test.txt")]
    tests = {
        "new domain": [post for post in rest if leak_key(post["text"]) not in keys],
        "tweets": list(read_labels(corpus / "test" / "posts.jsonl")),
    }
    out.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(labels := out / "labels.jsonl", train)
    for name, steps in (("shipped", None), ("zero steps", 0), ("fine-tuned", None)):
        start, model = time.perf_counter(), None
        if name != "shipped":
            finetune([labels], model := out / "pipeline", steps=steps)
        seconds, nlp = time.perf_counter() - start, objsent.load(model=model)
        scores = (f"{part} {100 * objects(nlp, tests[part])['object_f']:.1f}" for part in tests)
        print(f"{name} ({seconds:.0f} s): {', '.join(scores)}", flush=True)


if __name__ == "__main__":
    typer.run(main)
