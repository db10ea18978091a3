"""The ensemble on positive and negative tweets: its agreement rate, and its window on and off."""

import random
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.language import Language

from objsent.records import PostRecord
from scripts.classifiers.measures import (
    accuracy,
    macro_recall,
    print_header,
    print_row,
    signs,
    texts_of,
    trained,
)
from scripts.classifiers.sets import held_out_set, signed, training_tweets

_SIZES = (200, 2000)
_WINDOWS = (0, 100, 1000)


def main(
    corpus: Path,
    sentiwordnet: Annotated[Path | None, typer.Option(help="Also try this lexicon.")] = None,
    tagger: Annotated[str, typer.Option(help="Also try the POS view with this.")] = "",
) -> None:
    train = signed(training_tweets(corpus))
    test = signed(held_out_set(corpus, "test", "tweeteval"))
    print(f"{len(test):,} test tweets.")
    print_header("Training", "Accuracy", "Agreement rate", "Right if agreed", "Right if not")
    runs: list[tuple[str, list[PostRecord], dict[str, Any]]] = [
        (f"{size:,} tweets", train[:size], {}) for size in (*_SIZES, len(train))
    ]
    if tagger:
        runs.append(("With the POS view", train, {"base": tagger}))
    if sentiwordnet:
        options = {"lexicon": sentiwordnet, "lexicon_format": "sentiwordnet"}
        runs.append(("With SentiWordNet", train, options))
    for name, posts, options in runs:
        print_row(name, *_agreement(trained("ensemble", posts, **options)[0], test))

    stream = sorted(held_out_set(corpus, "test", "topics"), key=lambda post: str(post["id"]))
    shuffled = random.Random(0).sample(stream, len(stream))
    print(f"\n{len(stream):,} tweets on {len({post['id'] for post in stream})} topics.")
    print_header("Window", "Topic after topic", "Shuffled")
    for window in _WINDOWS:
        nlp, _ = trained("ensemble", train, settings={"window": window})
        cells = []
        for posts in (stream, shuffled):
            nlp.get_pipe("objsent_ensemble").clear_window()  # type: ignore[attr-defined]
            answers = signs(nlp.pipe(texts_of(posts)))
            cells.append(f"{accuracy(posts, answers)} / {macro_recall(posts, answers)}")
        print_row(f"{window:,}" if window else "Off", *cells)


def _agreement(nlp: Language, posts: list[PostRecord]) -> list[str]:
    docs = list(nlp.pipe(texts_of(posts), disable=["ner", "lemmatizer"]))
    answers = signs(docs)
    agreed = {at for at, doc in enumerate(docs) if doc._.objsent_decided_by == "agreement"}
    groups = (agreed, set(range(len(posts))) - agreed)
    parts = (accuracy([posts[at] for at in g], [answers[at] for at in g]) for g in groups)
    return [accuracy(posts, answers), f"{100 * len(agreed) / len(posts):.1f}", *parts]


if __name__ == "__main__":
    typer.run(main)
