"""`objsent train`: a post classifier for your own domain."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from rich.console import Console
from typer import Argument, Option

from objsent.cli.labelled import LabelColumn, Meaning, post_labels, read_texts
from objsent.cli.options import Encoding, Sheet, TextColumn
from objsent.errors import InputError
from objsent.records import Polarity
from objsent.saving import check_replaceable, save_pipeline
from objsent.sources.columns import Columns
from objsent.training.classifiers import classifier_pipeline, drop_idle_lexicon


class Method(StrEnum):
    HYBRID_SVM = "hybrid-svm"
    CLUSTER_FOREST = "cluster-forest"
    ENSEMBLE = "ensemble"


def train(
    method: Annotated[Method, Argument(help="hybrid-svm needs no labels, and reads none.")],
    files: Annotated[list[Path], Argument(help="Any that `analyze` reads, with a label column.")],
    out: Annotated[Path, Option(help="Folder for the new pipeline.")],
    lang: Annotated[str, Option(help="Language of the posts: by default the base's, or en.")] = "",
    base: Annotated[
        str | None,
        Option(help="Add it to this pipeline, to keep its objects or use its part-of-speech tags."),
    ] = None,
    lexicon: Annotated[Path | None, Option(help="Use this in place of the built-in one.")] = None,
    lexicon_format: Annotated[
        str, Option(help="csv, hu-liu, mpqa, sentiwordnet or vader.")
    ] = "csv",
    setting: Annotated[
        list[str] | None,
        Option("--set", help="A setting of the method, such as window=1000.", metavar="KEY=VALUE"),
    ] = None,
    positive: Meaning = None,
    negative: Meaning = None,
    neutral: Meaning = None,
    text_column: TextColumn = "",
    label_column: LabelColumn = "label",
    sheet: Sheet = "",
    encoding: Encoding = "",
) -> None:
    """Train a classifier of whole posts. Needs the classifiers extra."""
    check_replaceable(out)
    if lexicon_format != "csv" and not lexicon:
        raise InputError(f"Name the {lexicon_format} file too, with --lexicon.")
    nlp, classifier = classifier_pipeline(
        method,
        lang or "en",
        base=base,
        lexicon=lexicon,
        lexicon_format=lexicon_format,
        settings=dict(map(_setting, setting or ())),
    )
    if lang and lang != nlp.vocab.lang:
        raise InputError(f"{base} is a pipeline for {nlp.vocab.lang!r}, not for {lang!r}.")
    columns = Columns(
        text_column, group=label_column if classifier.needs_labels else "", sheet=sheet
    )
    given = {"positive": positive or (), "negative": negative or (), "neutral": neutral or ()}
    texts: list[str] = []
    labels: list[Polarity | None] = []
    for path in files:
        posts = read_texts(path, columns, encoding, nlp.vocab.lang)
        texts += [post.text for post in posts]
        labels += (
            post_labels(path, posts, given) if classifier.needs_labels else [None] * len(posts)
        )

    with Console(stderr=True).status("Training"):
        classifier.fit(nlp, texts, labels)
    if not base:
        drop_idle_lexicon(nlp, classifier)
    nlp.meta.pop("performance", None)  # the figures of the base
    save_pipeline(nlp, out)
    print(*classifier.notes, f"Use it with: objsent analyze FILE --model {out}", sep="\n")


def _setting(text: str) -> tuple[str, Any]:
    key, _, value = text.partition("=")
    try:
        return key.strip().replace("-", "_"), json.loads(value.lower())
    except ValueError:
        raise InputError(
            f"--set takes KEY=VALUE with a number, true, false or null, not {text!r}."
        ) from None
