"""Time the pipelines beside a roberta-base token classifier, asent and VADER."""

import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from scripts.benchmark.interfaces import PIPELINES, Timer

_PEERS = ("roberta-base", "asent", "VADER")
_SMALL = 100
_REVIEW_SENTENCES = 20


def main(
    texts: Annotated[
        list[str], typer.Argument(help="LANG=FOLDER, each written by scripts.corpus.")
    ],
    count: Annotated[int, typer.Option(help="Tweets in the large input.")] = 100_000,
    seconds: Annotated[float, typer.Option(help="A slower run stops after about this long.")] = 35,
    python: Annotated[
        str, typer.Option(help="That of an install without torch, which spaCy would import.")
    ] = sys.executable,
    scale: Annotated[
        int, typer.Option(help="Also run the command on this many times the posts.")
    ] = 0,
) -> None:
    for number, pair in enumerate(texts):
        lang, corpus = pair.split("=", 1)
        tweets, reviews = _inputs(Path(corpus), count)
        with tempfile.TemporaryDirectory() as folder:
            timer = Timer(python, lang, Path(folder))
            _compare(timer, tweets, reviews, seconds)
            if scale and not number:
                _scale(timer, tweets, scale)


def _compare(timer: Timer, tweets: list[str], reviews: list[str], seconds: float) -> None:
    """Speeds are multiples of roberta-base's on the same kind of text."""
    speeds = "Batches", "One by one", "Command line", "REST", "Long reviews", "100 posts"
    _row(timer.lang, "Posts read", *speeds, "Command on 100", "Load", "Peak memory")
    _row(*["---"] * 11)
    baseline: list[float] = []
    for system in _PEERS + PIPELINES:
        large = timer.in_python(system, "pipe", tweets, seconds)
        long = timer.in_python(system, "pipe", reviews, seconds / 6)
        small = timer.in_python(system, "pipe", tweets[:_SMALL], seconds)
        baseline = baseline or [large.rate, long.rate, small.rate]
        others, start, megabytes = [""] * 3, "", large.megabytes
        if system in PIPELINES:
            command = timer.command(system, tweets[: large.posts])
            call = timer.in_python(system, "call", tweets, seconds / 6)
            rest = timer.rest(system, tweets[: large.posts // 4])
            others = [f"{timing.rate / baseline[0]:.1f}" for timing in (call, command, rest)]
            start = f"{timer.command(system, tweets[:_SMALL]).seconds:.1f} s"
            megabytes = max(megabytes, command.megabytes, long.megabytes)
        ratios = [
            f"{t.rate / rate:.1f}" for t, rate in zip((large, long, small), baseline, strict=True)
        ]
        costs = start, f"{small.load_seconds:.1f} s", f"{megabytes:.0f} MB"
        _row(system, f"{large.posts:,}", ratios[0], *others, *ratios[1:], *costs)
    print(f"\nroberta-base read {baseline[0]:.1f} tweets a second.\n")


def _scale(timer: Timer, tweets: list[str], times: int) -> None:
    """The fast pipeline's command, against its own speed with one worker on the tweets."""
    _row("Posts", "Workers", "Speed", "Peak memory")
    _row(*["---"] * 4)
    first = timer.command("fast", tweets)
    for copies, workers in ((1, 1), (1, 2), (times, 2)):
        run = first if workers == 1 else timer.command("fast", _spliced(tweets, copies), workers)
        _row(f"{run.posts:,}", workers, f"{run.rate / first.rate:.2f}", f"{run.megabytes:.0f} MB")
    print()


def _spliced(tweets: list[str], copies: int) -> Iterator[str]:
    """The tweets, and then new ones, each of two halves, so that few are repeats."""
    for shift in range(copies):
        for first, second in zip(tweets, tweets[shift:] + tweets[:shift], strict=True):
            head, tail = first.split(" "), second.split(" ")
            yield " ".join(head[: len(head) // 2] + tail[len(tail) // 2 :])


def _inputs(corpus: Path, count: int) -> tuple[list[str], list[str]]:
    """Posts of the pools, all different, and reviews made of consecutive sentences."""

    def texts(name: str) -> list[str]:
        with (corpus / "train" / f"{name}.jsonl").open("rb") as file:
            return [json.loads(line)["text"] for line in file]

    pool = texts("unlabelled") + texts("polarity")
    sentences = texts("reviews")
    starts = range(0, len(sentences) - _REVIEW_SENTENCES, _REVIEW_SENTENCES)
    reviews = [" ".join(sentences[start : start + _REVIEW_SENTENCES]) for start in starts]
    return random.Random(0).sample(pool, min(count, len(pool))), reviews


def _row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
