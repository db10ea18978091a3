"""The values in a JSON file, one at a time: a line each, indented, or in one great array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from objsent.errors import InputError
from objsent.sources.lines import MAX_RECORD_LENGTH, File, read_pieces

_PIECE = 1 << 16
_SPACE = re.compile(r"\s*")
# What the X archive's scripts put before their JSON.
_ASSIGNMENT = re.compile(r"(?:window\.YTD\.[\w.]+|Grailbird\.data\.\w+)\s*=")
_JSON_START = re.compile(
    rf'\s*(?:\{{\s*["}}]|\[\s*(?:\{{\s*"|"[^"]*"\s*,\s*")|{_ASSIGNMENT.pattern})'
)
_decode = json.JSONDecoder(strict=False).raw_decode


def looks_like_json(start: str) -> bool:
    return bool(_JSON_START.match(start))


def read_json(path: File, encoding: str = "") -> Iterator[tuple[str, int, Any]]:
    """Yield ("line", number, value), or ("item", number, value) inside an outermost array."""
    text = _Text(path, encoding)
    if text.peek():
        text.skip(_ASSIGNMENT)
    items = 0
    while mark := text.peek():
        if mark != "[":
            yield "line", text.line(), text.value()
            continue
        text.take("[")
        while text.peek() != "]":
            items += 1
            yield "item", items, text.value()
            if text.peek() != "]":
                text.take(",")
        text.take("]")


class _Text:
    """A window that slides over the file."""

    def __init__(self, path: File, encoding: str) -> None:
        self._path = path
        self._pieces = read_pieces(path, encoding, _PIECE)
        self._window = ""
        self._position = 0
        self._line, self._counted = 1, 0  # the line at the position `_counted`

    def line(self) -> int:
        self._line += self._window.count("\n", self._counted, self._position)
        self._counted = self._position
        return self._line

    def skip(self, pattern: re.Pattern[str]) -> None:
        if match := pattern.match(self._window, self._position):
            self._position = match.end()

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        self.skip(_SPACE)
        while self._position == len(self._window) and self._read_on():
            self.skip(_SPACE)
        return self._window[self._position : self._position + 1]

    def take(self, mark: str) -> None:
        if not (found := self.peek()) or found != mark:
            raise self._invalid(f"expected {mark!r} or ']'" if found else "it is cut short")
        self._position += 1

    def value(self) -> Any:
        while True:
            try:
                value, self._position = _decode(self._window, self._position)
                return value
            except json.JSONDecodeError as error:
                is_cut = error.pos > len(self._window) - 20 or "Unterminated" in error.msg
                line = self.line() + self._window.count("\n", self._position, error.pos)
                if not (is_cut and self._read_on()):
                    found = error.doc[error.pos :][:20].partition("\n")[0]
                    where = f" at {found!r}" * bool(found) + f" on line {line}" * (
                        line > self.line()
                    )
                    raise self._invalid(error.msg.removesuffix(" at") + where) from None
            except (ValueError, RecursionError) as error:
                raise self._invalid(str(error)) from None

    def _read_on(self) -> bool:
        """Doubles what is unread, so that a large value is parsed only a few times."""
        pieces = [self._window[self._position :]]
        if len(pieces[0]) >= MAX_RECORD_LENGTH:
            raise InputError(
                f"{self._path}, line {self.line()}: one JSON value of over {MAX_RECORD_LENGTH:,} "
                "characters. Save the posts as JSONL, or as an array with nothing around it."
            )
        wanted = max(len(pieces[0]), _PIECE)
        while wanted > 0 and (piece := next(self._pieces, None)) is not None:
            pieces.append(piece)
            wanted -= len(piece)
        self.line()
        self._window, self._position, self._counted = "".join(pieces), 0, 0
        return len(pieces) > 1

    def _invalid(self, reason: str) -> InputError:
        return InputError(f"{self._path}, line {self.line()}: not valid JSON ({reason}).")
