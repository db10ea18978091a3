"""Finding the text, id, author, date and language among a table's columns or a record's fields."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

ROLES = ("text", "id", "author", "date", "lang", "group")
# A post as a format gives it: its line, then its value for each role, or None.
Fields = tuple[Any, ...]
Note = Callable[[str], object]  # tells the user of a choice that was made for them

_CODE = re.compile(r"([a-z]{2,3})(?:[-_]\w+)*")
# X marks posts of only links, emoji or hashtags with q.., art or zxx.
_NO_LANGUAGE = re.compile(r"und|unk|un|zxx|art|mul|mis|q[a-t][a-z]|na|nan|xx")


class Columns(NamedTuple):
    """The user's choice of columns, by name or number. An empty one is looked for."""

    text: str = ""
    id: str = ""
    author: str = ""
    date: str = ""
    lang: str = ""
    group: str = ""  # any one more column; it has no usual name
    date_order: str = ""  # "dmy" or "mdy"
    sheet: str = ""

    def find(self, role: str, names: Sequence[str]) -> int | None:
        chosen = getattr(self, role)
        if chosen and chosen in names:
            return names.index(chosen)
        folded = list(map(_fold, names))
        wanted = (_fold(chosen),) if chosen else _usual("columns").get(role, ())
        return next((folded.index(name) for name in wanted if name and name in folded), None)

    def complaint(self, names: Sequence[str], found: Sequence[object], noun: str) -> str:
        """Why `names` will not do, given what was `found` for each role; nothing if they will."""
        for role, place in zip(ROLES, found, strict=True):
            chosen = getattr(self, role)
            if place is None and (chosen or role == "text"):
                missing = f"{noun} {chosen!r}" if chosen else f"text {noun}"
                listed = ", ".join(repr(name[:40]) for name in names[:40]) or "none"
                how = "" if role == "group" else f" Choose one with --{role}-column"
                how += how and (", by name or number." if noun == "column" else ".")
                return f"no {missing}. Found: {listed}.{how}"
        return ""


def ignore_note(message: str) -> None:
    """For a second reading, whose notes were told in the first."""


@lru_cache(maxsize=1024)
def language_code(mark: str) -> str:
    """`en` for `EN-us` or `English (US)`; nothing for a mark that names no language."""
    mark = mark.partition("(")[0]
    for code, names in _usual("languages").items():
        if _fold(mark) in names:
            return code
    match = _CODE.fullmatch(mark.strip().lower())
    return match[1] if match and not _NO_LANGUAGE.fullmatch(match[1]) else ""


@cache
def _usual(table: str) -> dict[str, list[str]]:
    """Of every language together: an export's headers need not be in its posts' language."""
    names: dict[str, list[str]] = {}
    for path in sorted((Path(__file__).parents[1] / "lang").glob("*/columns.toml")):
        for key, values in tomllib.loads(path.read_text(encoding="utf-8"))[table].items():
            names.setdefault(key, []).extend(values)
    return names


def _fold(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name[:200])).casefold()
