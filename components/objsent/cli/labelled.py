"""Reading posts to learn from, and their labels, and saying how they were read."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from objsent.classifiers.labels import label_meanings
from objsent.cli.options import reading
from objsent.errors import InputError
from objsent.records import Polarity
from objsent.sources.columns import Columns
from objsent.sources.posts import Post, read_posts

LabelColumn = Annotated[str, reading("Column or field that holds the label, if not 'label'.")]
Meaning = Annotated[list[str] | None, reading("A label that means this; may be repeated.")]


def read_texts(path: Path, columns: Columns, encoding: str, lang: str) -> list[Post]:
    """`columns.group` names the column of labels."""
    posts, left_out = [], Counter[str]()
    try:
        for post in read_posts(path, columns, encoding, partial(print, file=sys.stderr)):
            if not post.text.strip():
                left_out["without text"] += 1
            elif post.is_foreign(lang):
                left_out[f"marked as another language than {lang!r}"] += 1
            else:
                posts.append(post)
    except InputError as error:
        if columns.group and f"{columns.group!r}. Found" in str(error):
            raise InputError(f"{error} Choose the labels with --label-column.") from None
        raise
    for reason, count in left_out.items():
        print(f"{path}: posts left out, {reason}: {count:,}.")
    if not posts:
        raise InputError(f"No posts to learn from in {path}.")
    return posts


def post_labels(
    path: Path, posts: list[Post], given: Mapping[Any, Iterable[str]]
) -> list[Polarity | None]:
    """Each file has its own scale: 0 may be negative in one and neutral in the next."""
    try:
        meanings = label_meanings((post.group for post in posts), given)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if read := [f"{label} as {to}" for label, to in meanings.items() if label.lower() != to]:
        print(f"{path}: read {', '.join(read)}.")
    labels = [meanings.get(post.group) for post in posts]
    if None in labels:
        print(f"{path}: posts without a label: {labels.count(None):,}.")
    return labels
