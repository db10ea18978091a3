"""The classifiers, the lexicon and the neural pipelines on the same test sets, in one run."""

import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from spacy.language import Language

import objsent
from objsent.cli.train import Method
from objsent.records import PostRecord
from scripts.classifiers.measures import (
    accuracy,
    macro_recall,
    polarities,
    print_header,
    print_row,
    signs,
    texts_of,
    trained,
)
from scripts.classifiers.sets import held_out_set, imdb, training_tweets

_TEST_SETS = {"en": "tweeteval", "es": "umsab"}
_TRAINING_TWEETS = 10_000
_WARM_UP = 20


def main(
    corpus: Path,
    lang: str = "en",
    tweets: Annotated[int, typer.Option(help="At most this many test tweets.")] = 3000,
    reviews: Annotated[int, typer.Option(help="Also compare on this many IMDB reviews.")] = 0,
) -> None:
    """Speeds are by CPU time on one thread, and as ratios to the default pipeline's."""
    test = held_out_set(corpus, "test", _TEST_SETS[lang])
    test = random.Random(0).sample(test, min(tweets, len(test)))
    _compare(lang, training_tweets(corpus, lang)[:_TRAINING_TWEETS], test)
    if lang == "en" and reviews:
        train, test = imdb()
        _compare(lang, train, test[:reviews])


def _compare(lang: str, train: list[PostRecord], test: list[PostRecord]) -> None:
    print(f"\n{len(train):,} training and {len(test):,} test posts.")
    pipelines: dict[str, tuple[Language, float]] = {
        "Default pipeline": (objsent.load(lang), 0),
        "Fast pipeline": (objsent.load(lang, fast=True), 0),
        "Lexicon": (objsent.load(lang, method="lexicon"), 0),
        **{f"`{method}`": trained(method, train, lang=lang) for method in Method},
    }
    answer = polarities if any(post["polarity"] == "neutral" for post in test) else signs
    texts = texts_of(test)
    print_header(
        "Method", "Accuracy", "Macro-recall", "CPU seconds to train", "`nlp.pipe`", "`nlp(text)`"
    )
    baseline: Sequence[float] = ()
    for name, (nlp, seconds) in pipelines.items():
        list(nlp.pipe(texts_of(train[:_WARM_UP])))
        start = time.process_time()
        answers = answer(nlp.pipe(texts))
        middle = time.process_time()
        singles = answer(map(nlp, texts[: len(texts) // 10 + 1]))
        rates = (len(texts) / (middle - start), len(singles) / (time.process_time() - middle))
        baseline = baseline or rates
        ratios = (f"{rate / unit:.1f}" for rate, unit in zip(rates, baseline, strict=True))
        scores = accuracy(test, answers), macro_recall(test, answers)
        print_row(name, *scores, f"{seconds:.0f}" if seconds else "", *ratios)
    print(f"\nThe default pipeline read {baseline[0]:,.0f} and {baseline[1]:,.0f} posts a second.")


if __name__ == "__main__":
    typer.run(main)
