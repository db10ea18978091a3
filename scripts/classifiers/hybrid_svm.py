"""The hybrid SVM on TweetEval, by n-gram order and training size, beside its teacher."""

from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.language import Language

from objsent.records import PostRecord
from objsent.training.classifiers import classifier_pipeline
from scripts.classifiers.measures import (
    accuracy,
    macro_recall,
    polarities,
    print_header,
    print_row,
    texts_of,
    trained,
)
from scripts.classifiers.sets import held_out_set, training_tweets

_ORDERS = (1, 2, 3)
_SIZES = (1000, 5000, 20_000)


def main(
    corpus: Path,
    mpqa: Annotated[Path | None, typer.Option(help="Also learn from this MPQA file.")] = None,
) -> None:
    """Each cell is accuracy / macro-recall against people's labels, which training never sees."""
    train, test = training_tweets(corpus), held_out_set(corpus, "test", "tweeteval")

    def score(nlp: Language, disable: list[str]) -> str:
        answers = polarities(nlp.pipe(texts_of(test), disable=disable))
        return f"{accuracy(test, answers)} / {macro_recall(test, answers)}"

    def taught(posts: list[PostRecord], **options: Any) -> str:
        return score(trained("hybrid-svm", posts, **options)[0], [])

    print_header("Tweets", *(f"Up to {order}-grams" for order in _ORDERS))
    for size in (*_SIZES, len(train)):
        print_row(f"{size:,}", *(taught(train[:size], settings={"ngrams": n}) for n in _ORDERS))

    print_header("Teacher", "The lexicon itself", "SVM", "SVM with `clue_filter`")
    teachers: dict[str, dict[str, Any]] = {"Built in": {}}
    if mpqa:
        teachers["MPQA"] = {"lexicon": mpqa, "lexicon_format": "mpqa"}
    for name, options in teachers.items():
        nlp, untrained = classifier_pipeline("hybrid-svm", **options)
        pupils = (taught(train, settings={"clue_filter": on}, **options) for on in (False, True))
        print_row(name, score(nlp, [untrained.name]), *pupils)


if __name__ == "__main__":
    typer.run(main)
