"""CSV and its relatives."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from objsent.errors import InputError
from objsent.sources.lines import DEFAULT_ENCODING, MAX_POST_LENGTH, read_lines

SEPARATORS = ",;\t|"
NO_SEPARATOR = "\0"  # for a table of one column, whose commas are text


def read_rows(
    path: Path, separator: str = "", encoding: str = DEFAULT_ENCODING, padded: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Yield (first line, cells) for each row that is not blank.

    `padded` says that a space after a separator belongs to it, as in rows typed by hand.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_POST_LENGTH))
    separator = separator or _commonest_separator(path, encoding)
    lines = read_lines(path, encoding)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=padded)
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)) and not (line == 1 and cells[0].startswith("sep=")):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: broken row ({error}). A cell that starts with a quote must end "
            f"with one, double the quotes inside it and stay under {MAX_POST_LENGTH:,} characters."
        ) from None


def _commonest_separator(path: Path, encoding: str) -> str:
    """The one on most of the first lines. A comma loses a tie: it may be a decimal mark."""
    lines = list(islice(read_lines(path, encoding), 50))
    return max(reversed(SEPARATORS), key=lambda mark: sum(mark in line for line in lines))
