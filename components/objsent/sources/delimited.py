"""CSV and its relatives."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from objsent.errors import InputError
from objsent.sources.lines import MAX_POST_LENGTH, File, read_lines

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\0"  # for a table of one column, whose commas are text


def read_rows(
    path: File, separator: str = "", encoding: str = "", padded: bool = True, quoted: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Yield (first line, cells) for each row that is not blank.

    `padded` says that a space after a separator belongs to it, as in rows typed by hand.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_POST_LENGTH))
    separator = separator or _commonest_separator(path, encoding)
    after_quote = re.compile(rf'(?<!")("(?:"")*) +(?=[{re.escape(separator)}\r\n]|$)')
    held: list[str] = []  # the lines of the row being read

    def hold() -> Iterator[str]:
        for text in read_lines(path, encoding):
            held.append(text)
            yield text

    def parse(lines: Iterator[str]) -> Iterator[list[str]]:
        quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        return csv.reader(
            lines, delimiter=separator, strict=True, skipinitialspace=padded, quoting=quoting
        )

    lines = hold()
    reader, line = parse(lines), 1
    while True:
        try:
            for cells in reader:
                if any(map(str.strip, cells)) and not (line == 1 and cells[0].startswith("sep=")):
                    yield line, cells
                line += len(held)
                held.clear()
            return
        except csv.Error as error:
            # Spaces after a closing quote are harmless: read the row again without them.
            held[-1], removed = after_quote.subn(r"\1", held[-1])
            if not removed:
                raise InputError(
                    f"{path}, line {line}: broken row ({error}). A cell that starts with a quote "
                    "must end with one, double the quotes inside it and stay under "
                    f"{MAX_POST_LENGTH:,} characters."
                ) from None
            reader = parse(chain(held.copy(), lines))


def _commonest_separator(path: File, encoding: str) -> str:
    """The one on most of the first lines. A comma loses a tie: it may be a decimal mark."""
    lines = list(islice(read_lines(path, encoding), 50))
    return max(reversed(SEPARATORS), key=lambda mark: sum(mark in line for line in lines))
