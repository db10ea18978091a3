"""Posts from a file of any kind, one at a time."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from objsent.errors import InputError
from objsent.sources.columns import Columns, Fields, Note, ignore_note, language_code
from objsent.sources.dates import DateReader
from objsent.sources.folders import files_in
from objsent.sources.lines import MAX_POST_LENGTH, CodePage, File, find_encoding, open_bytes
from objsent.sources.parquet import read_parquet
from objsent.sources.text_files import read_text_file
from objsent.sources.workbooks import read_workbook

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")  # half an emoji, where a JSON export cut a post
_R_ESCAPE = re.compile(r"<U\+((?:000[1-9A-F]|0010)[0-9A-F]{4}|(?!0000)[0-9A-F]{4})>")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")  # as pandas writes a column with gaps


class Post(NamedTuple):
    line: int  # or its place among the posts, where the format has no lines
    text: str
    id: str | int | None = None
    author: str = ""
    date: datetime | None = None  # in UTC
    lang: str = ""  # as the source marks it, if it does
    group: str = ""

    def is_foreign(self, lang: str) -> bool:
        return self.lang not in ("", lang)


def read_posts(
    path: File, columns: Columns | None = None, encoding: str = "", note: Note = warnings.warn
) -> Iterator[Post]:
    """Read a table, JSON, text, a workbook or Parquet; gzipped, zipped or in a folder.

    `note` is told of what was guessed or left out. Dates that cannot be read are left out, unless
    their column was chosen: then they are an error.
    """
    for file in files_in(Path(path) if isinstance(path, str) else path, note):
        yield from _file_posts(file, columns or Columns(), encoding, note)


def well_formed(text: str) -> str:
    """The same length, so offsets hold."""
    try:
        text.encode()
    except UnicodeError:
        return _LONE_SURROGATE.sub("\ufffd", text)
    return text


def _file_posts(path: File, columns: Columns, encoding: str, note: Note) -> Iterator[Post]:
    ahead = (row[4] for row in _fields(path, columns, encoding, ignore_note))
    dates = DateReader(columns.date_order, ahead)
    undated, problem = 0, ""
    for line, text, id_, author, date, lang, group in _fields(path, columns, encoding, note):
        text = _text(text)
        if len(text) > MAX_POST_LENGTH:
            raise InputError(
                f"{path}, line {line}: a post of {len(text):,} characters is over the "
                f"limit of {MAX_POST_LENGTH:,}. Split it."
            )
        if "<U+" in text:  # how R on Windows writes emoji
            text = well_formed(_R_ESCAPE.sub(lambda match: chr(int(match[1], 16)), text))
        try:
            date = dates.read(date) if date else None
        except ValueError as error:
            problem = problem or f"{path}, line {line}: {str(date)[:60]!r} {error}."
            if columns.date or columns.date_order:
                raise InputError(problem) from None
            undated, date = undated + 1, None
        yield Post(
            line,
            text,
            id_ if id_ is None or (type(id_) is int and abs(id_) < 2**63) else _label(id_) or None,
            _label(author) if author else "",
            date,
            language_code(str(lang)) if lang else "",
            "" if group is None else unicodedata.normalize("NFC", _label(group)),
        )
    if undated:
        note(f"{problem} Posts counted without their dates: {undated:,}.")


def _fields(path: File, columns: Columns, encoding: str, note: Note) -> Iterator[Fields]:
    """The first bytes tell the format, since a name may be wrong or missing."""
    with open_bytes(path) as file:
        start = file.read(4)
        file.seek(0)
        if start == b"PAR1":
            yield from read_parquet(str(path), file, columns)
            return
        if start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            yield from read_workbook(str(path), file, columns, note)
            return
    if not encoding and isinstance(encoding := find_encoding(path), CodePage):
        note(f"{path} is not UTF-8, and is read as {encoding}. --encoding chooses another.")
    yield from read_text_file(path, columns, encoding, note)


def _text(value: Any) -> str:
    text = value if type(value) is str else "" if value is None or value != value else str(value)
    return text if text.isascii() else well_formed(text)


def _label(value: Any) -> str:
    text = _text(value).strip()
    return text[:-2] if text.endswith(".0") and _WHOLE_NUMBER.fullmatch(text) else text
