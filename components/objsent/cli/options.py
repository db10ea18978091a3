"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from objsent.errors import InputError
from objsent.labels.files import read_labels
from objsent.records import PostRecord

Lang = Annotated[str, Option(help="Language of the shipped pipeline.")]
Fast = Annotated[bool, Option("--fast", help="Use the fast pipeline, which is less accurate.")]
Model = Annotated[
    str | None, Option(help="Your own pipeline: a folder or an installed name.", metavar="DIR")
]
TextColumn = Annotated[str, Option(help="Column or field that holds the text.")]
IdColumn = Annotated[str, Option(help="Column or field that holds the post's id.")]
AuthorColumn = Annotated[str, Option(help="Column or field that holds the author.")]
Encoding = Annotated[str, Option(help="Encoding of the files, such as cp1252; found if not given.")]
LabelFiles = Annotated[
    list[Path], Argument(help="Labels: JSONL, token<TAB>label, SemEval XML or .spacy.")
]


def read_label_files(files: list[Path]) -> list[PostRecord]:
    posts: list[PostRecord] = []
    for path in files:
        found = list(read_labels(path))
        if not any(post.keys() & {"opinions", "targets", "polarity"} for post in found):
            raise InputError(f"{path} holds no labelled posts.")
        posts += found
    return posts
