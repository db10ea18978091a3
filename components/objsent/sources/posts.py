"""Posts from CSV, JSONL and plain text, one at a time."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from objsent.errors import InputError
from objsent.sources.columns import Columns
from objsent.sources.delimited import NO_SEPARATOR, SEPARATORS, read_rows
from objsent.sources.lines import DEFAULT_ENCODING, MAX_POST_LENGTH, read_json_lines, read_lines

_TITLE_ROWS = 20  # how far down a header may be
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")  # half an emoji, where a JSON export cut a post


class Post(NamedTuple):
    line: int
    text: str
    id: str | int | None = None
    author: str = ""
    date: datetime | None = None
    lang: str = ""
    group: str = ""

    def is_foreign(self, lang: str) -> bool:
        return self.lang not in ("", lang)


class _Header(NamedTuple):
    line: int
    names: list[str]
    separator: str


def read_posts(path: Path, columns: Columns | None = None, encoding: str = "") -> Iterator[Post]:
    for post in _read(path, columns or Columns(), encoding or DEFAULT_ENCODING):
        if len(post.text) > MAX_POST_LENGTH:
            raise InputError(
                f"{path}, line {post.line}: a post of {len(post.text):,} characters is over the "
                f"limit of {MAX_POST_LENGTH:,}. Split it."
            )
        yield post


def well_formed(text: str) -> str:
    """The same length, so offsets hold."""
    return _LONE_SURROGATE.sub("\ufffd", text)


def _read(path: Path, columns: Columns, encoding: str) -> Iterator[Post]:
    first = next(filter(str.strip, read_lines(path, encoding)), "")
    suffix = path.suffix.lower()
    if not first:
        return iter(())
    if suffix in (".jsonl", ".ndjson", ".json") or first.startswith('{"'):
        return _read_jsonl(path, columns, encoding)
    header = _find_header(path, columns, encoding)
    if suffix in (".csv", ".tsv") or columns != Columns():
        if header is None:
            line, names = next(read_rows(path, "", encoding), (1, []))
            raise InputError(f"{path}, line {line}: {columns.complaint(names, 'column')}")
        return _read_table(path, header, columns, encoding)
    if header and header.line == 1 and header.separator == "\t":  # Excel's text export
        return _read_table(path, header, columns, encoding)
    lines = enumerate(read_lines(path, encoding), 1)
    return (Post(number, line.rstrip("\r\n")) for number, line in lines if line.strip())


def _find_header(path: Path, columns: Columns, encoding: str) -> _Header | None:
    """The first row to name a text column, split by whichever separator gives most columns."""
    found = []
    for separator in SEPARATORS:
        try:
            for line, names in islice(read_rows(path, separator, encoding), _TITLE_ROWS):
                if columns.find("text", names) is not None:
                    found.append(_Header(line, names, separator if names[1:] else NO_SEPARATOR))
                    break
        except InputError:  # quotes only make sense with the right separator
            continue
    return min(found, key=lambda header: (header.line, -len(header.names)), default=None)


def _read_table(path: Path, header: _Header, columns: Columns, encoding: str) -> Iterator[Post]:
    if complaint := columns.complaint(header.names, "column"):
        raise InputError(f"{path}, line {header.line}: {complaint}")
    text, id_, author = (columns.find(role, header.names) for role in ("text", "id", "author"))
    assert text is not None
    width = len(header.names)
    padded = f"{header.separator} " in next(
        islice(read_lines(path, encoding), header.line - 1, None)
    )
    for line, cells in read_rows(path, header.separator, encoding, padded):
        if line <= header.line or cells == header.names:
            continue
        # Empty cells may be left off after the text, but a row that ends at it may have lost some.
        if any(map(str.strip, cells[width:])) or len(cells) < min(text + 2, width):
            raise InputError(
                f"{path}, line {line}: {len(cells)} cells where the header has {width}. "
                "Put quotes around a text that holds the separator or a line break."
            )
        by_column: dict[int | None, str] = dict(enumerate(cells))
        yield Post(
            line,
            cells[text],
            by_column.get(id_, "").strip() or None,
            by_column.get(author, ""),
            group=by_column.get(columns.find("group", header.names), "").strip(),
        )


def _read_jsonl(path: Path, columns: Columns, encoding: str) -> Iterator[Post]:
    for line, record in read_json_lines(path, encoding):
        if isinstance(record, str):
            yield Post(line, well_formed(record))
            continue
        if not isinstance(record, dict):
            raise InputError(f"{path}, line {line}: each line must hold one JSON object.")
        if complaint := columns.complaint(list(record), "field"):
            raise InputError(f"{path}, line {line}: {complaint}")
        text, id_, author = (_field(record, columns, role) for role in ("text", "id", "author"))
        if isinstance(text, dict | list):
            raise InputError(f"{path}, line {line}: the text field does not hold a string.")
        if isinstance(author, dict):
            author = _field(author, Columns(), "author") or _field(author, Columns(), "id")
        if not isinstance(id_, int | None):
            id_ = well_formed(str(id_))
        text, author = (
            well_formed("" if value is None else str(value)) for value in (text, author)
        )
        group = _field(record, columns, "group")
        yield Post(line, text, id_, author, group="" if group is None else str(group).strip())


def _field(record: dict[str, Any], columns: Columns, role: str) -> Any:
    names = list(record)
    index = columns.find(role, names)
    return None if index is None else record[names[index]]
