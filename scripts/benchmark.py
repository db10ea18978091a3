"""Time the pipelines beside a roberta-base token classifier: one run, one thread, same posts."""

import random
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import spacy
import srsly
import typer

import objsent

_ROBERTA_POSTS = 256
_SMALL = 100


def main(posts: Path, count: int = 5000, command: str = "objsent") -> None:
    """POSTS is a JSONL file with a `text` field. Take `command` from a base install: with the
    train extra, spaCy spends seconds importing torch.
    """
    texts = [post["text"] for post in srsly.read_jsonl(posts)]
    texts = random.Random(0).sample(texts, min(count, len(texts)))
    baseline = _rate(_roberta(), texts[:_ROBERTA_POSTS])
    print(f"roberta-base: {baseline:.1f} posts a second. Times that:\n")
    print(f"| Pipeline | nlp.pipe | nlp(text) | Long texts | Command line | {_SMALL} posts |")
    print("|---|---|---|---|---|---|")
    joined = [" ".join(texts[start : start + 50]) for start in range(0, len(texts), 50)]
    for name, fast in (("default", False), ("fast", True)):
        rates = [
            _rate(_pipe(fast), texts),
            _rate(_one_by_one(fast), texts[: len(texts) // 4]),
            _rate(_pipe(fast), joined[: len(joined) // 4]) * 50,
            _rate(partial(_command, command, fast), texts),
        ]
        seconds = _SMALL / _rate(partial(_command, command, fast), texts[:_SMALL])
        cells = [f"{rate / baseline:.1f}" for rate in rates]
        print(f"| {name} | {' | '.join(cells)} | {seconds:.1f} s |")


def _rate(run: Callable[[Sequence[str]], object], texts: Sequence[str]) -> float:
    start = time.perf_counter()
    run(texts)
    return len(texts) / (time.perf_counter() - start)


def _warm(fast: bool) -> spacy.Language:
    nlp = objsent.load(fast=fast)
    nlp("The first post loads the network 🙂")
    return nlp


def _pipe(fast: bool) -> Callable[[Sequence[str]], object]:
    nlp = _warm(fast)
    return lambda texts: sum(1 for _ in nlp.pipe(texts))


def _one_by_one(fast: bool) -> Callable[[Sequence[str]], object]:
    nlp = _warm(fast)
    return lambda texts: sum(1 for _ in map(nlp, texts))


def _command(command: str, fast: bool, texts: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        srsly.write_jsonl(path := Path(folder) / "in.jsonl", ({"text": text} for text in texts))
        arguments = ["analyze", str(path), "--out", folder, *["--fast"] * fast]
        subprocess.run([command, *arguments], check=True, capture_output=True)


def _roberta() -> Callable[[Sequence[str]], object]:
    """fp32, in batches of like length."""
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    model = AutoModelForTokenClassification.from_pretrained("FacebookAI/roberta-base").eval()

    def run(texts: Sequence[str]) -> None:
        ordered = sorted(texts, key=lambda text: len(tokenizer.tokenize(text)))
        for batch in spacy.util.minibatch(ordered, 16):
            with torch.inference_mode():
                model(**tokenizer(batch, padding=True, return_tensors="pt"))

    run(["warm up"])
    return run


if __name__ == "__main__":
    typer.run(main)
