"""How components leave their findings on a Doc.

A SpanGroup with plain `attrs` survives `DocBin` and `n_process`, which Spans or dataclasses in an
extension do not. So each finding is a span for users and a plain row for later components.
"""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup


def write_rows(doc: Doc, key: str, rows: Sequence[Sequence[Any]], **attrs: Any) -> None:
    """Each row starts with its first token, its end and its label."""
    spans = [Span(doc, row[0], row[1], row[2]) for row in rows]
    attrs["rows"] = [list(row) for row in rows]
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs=attrs)


def read_rows(doc: Doc, key: str) -> Sequence[Sequence[Any]]:
    rows: Sequence[Sequence[Any]] = read_attr(doc, key, "rows") or ()
    return rows


def read_attr(doc: Doc, key: str, name: str) -> Any:
    return doc.spans[key].attrs.get(name) if key in doc.spans else None
