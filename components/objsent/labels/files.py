"""Labelled posts from a file in any of the four formats."""

from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from objsent.annotations import labels_of
from objsent.errors import InputError
from objsent.labels.jsonl import read_jsonl_labels
from objsent.labels.semeval_xml import read_semeval_xml
from objsent.labels.token_lines import read_token_lines
from objsent.records import PostRecord
from objsent.sources.lines import read_lines


def read_labels(path: Path) -> Iterator[PostRecord]:
    suffix = path.suffix.lower()
    if suffix == ".spacy":
        return _read_docbin(path)
    if suffix == ".xml":
        return read_semeval_xml(path)
    first = next(filter(str.strip, read_lines(path)), "").lstrip()
    if suffix in (".jsonl", ".ndjson", ".json") or first.startswith('{"'):
        return read_jsonl_labels(path)
    return read_token_lines(path)


def _read_docbin(path: Path) -> Iterator[PostRecord]:
    try:
        docs = DocBin().from_disk(path).get_docs(Vocab())
    except ValueError:
        raise InputError(f"{path} is not a spaCy DocBin.") from None
    for number, doc in enumerate(docs, 1):
        post = labels_of(doc)
        if "opinions" not in post and "polarity" not in post:
            raise InputError(
                f'{path}, Doc {number}: no labels in doc.spans["objects"] or doc.cats.'
            )
        if len(post.get("opinions", ())) < len(doc.spans.get("objects", ())):
            raise InputError(
                f'{path}, Doc {number}: label each span of doc.spans["objects"] positive, '
                "negative or neutral."
            )
        yield post
