"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from objsent.errors import InputError
from objsent.labels.files import read_labels
from objsent.records import PostRecord

Lang = Annotated[str, Option(help="Language of the shipped pipeline.")]
Fast = Annotated[bool, Option("--fast", help="Use the fast pipeline, which is less accurate.")]
Model = Annotated[
    str | None, Option(help="Your own pipeline: a folder or an installed name.", metavar="DIR")
]
Targets = Annotated[
    Path | None, Option(help="Judge every mention of these: rows of name, alias, alias.")
]
OntologyFile = Annotated[
    Path | None, Option(help="A TOML file of aliases and concepts to roll objects up to.")
]


def reading(help: str, *names: str) -> Any:
    return Option(*names, help=help, rich_help_panel="Reading the files", show_default=False)


TextColumn = Annotated[str, reading("Column or field that holds the text.")]
IdColumn = Annotated[str, reading("Column or field that holds the post's id.")]
AuthorColumn = Annotated[str, reading("Column or field that holds the author.")]
Sheet = Annotated[str, reading("The workbook's sheet that holds the posts.")]
Encoding = Annotated[str, reading("Encoding of the files, such as cp1252.")]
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
