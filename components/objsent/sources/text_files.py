"""Posts from a text file: JSON, a table with any separator, or a post a line."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from operator import itemgetter

from objsent.errors import InputError
from objsent.sources.columns import ROLES, Columns, Fields, Note
from objsent.sources.delimited import NO_SEPARATOR, SEPARATORS, read_rows
from objsent.sources.json_values import looks_like_json
from objsent.sources.layout import (
    SAMPLE_ROWS,
    Layout,
    Row,
    guessed_layout,
    named_layout,
    table_posts,
    value_columns,
)
from objsent.sources.lines import File, read_lines, read_pieces, suffix_of
from objsent.sources.records import read_json_posts

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".js")
TABLE_SUFFIXES = (".csv", ".tsv")


def read_text_file(path: File, columns: Columns, encoding: str, note: Note) -> Iterator[Fields]:
    start = "".join(islice(filter(str.strip, read_pieces(path, encoding, 10_000)), 5))
    if not start:
        return iter(())
    suffix = suffix_of(path)
    if suffix in JSON_SUFFIXES or looks_like_json(start):
        return read_json_posts(path, columns, encoding)
    samples = {mark: _first_rows(path, mark, encoding) for mark in SEPARATORS}
    is_table = suffix in TABLE_SUFFIXES or any(getattr(columns, role) for role in ROLES)
    if found := _by_names(samples, columns, is_table, suffix == ".txt"):
        separator, layout = found
    else:
        separator = _by_shape(samples, start)
        rows = samples.get(separator) or _first_rows(path, separator, encoding)
        if not is_table and (
            suffix == ".txt" or not value_columns(rows[1:]) or len(rows[0][1]) < 2
        ):
            return _line_posts(path, encoding)
        rows = rows or list(islice(read_rows(path, separator, encoding), 1))  # says what is broken
        if not rows:
            return iter(())
        layout = guessed_layout(rows, columns)
    first = next(islice(read_lines(path, encoding), max(layout.header - 1, 0), None))
    padded = f"{separator} " in first and (layout.header > 0 or f'{separator} "' in first)
    quoted = separator != "\t" or _quotes_cells(path, encoding, layout.header)
    table = read_rows(path, separator, encoding, padded, quoted)
    return table_posts(str(path), table, layout, columns, note)


def _line_posts(path: File, encoding: str) -> Iterator[Fields]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip():
            yield number, line.rstrip("\r\n"), None, None, None, None, None


def _first_rows(path: File, separator: str, encoding: str) -> list[Row]:
    """As many as can be read: quotes only make sense with the right separator."""
    samples: list[list[Row]] = []
    for quoted in (True, False) if separator == "\t" else (True,):
        samples.append([])
        with suppress(InputError):
            for row in islice(read_rows(path, separator, encoding, True, quoted), SAMPLE_ROWS):
                samples[-1].append(row)
            break
    return samples[-1]


def _by_names(
    samples: dict[str, list[Row]], columns: Columns, is_table: bool, is_txt: bool
) -> tuple[str, Layout] | None:
    """The separator that gives the best header. A file not known as a table must look like one."""
    found = []
    for separator, rows in samples.items():
        if layout := named_layout(rows, columns):
            width, unnamed = len(layout.names), layout.places.count(None)
            widths = [len(cells) for line, cells in rows if line > layout.header]
            is_even = width > 1 and len(widths) > 1 and set(widths) == {width}
            is_plain = separator == "\t" or unnamed < len(ROLES) - 1  # no sentence reads so
            is_plain = is_plain if width > 1 else not is_txt
            if is_table or sum([is_even, is_plain, not layout.titles]) >= 2:
                found.append(((unnamed, not is_even, layout.header, -width), separator, layout))
    if not found:
        return None
    _, separator, layout = min(found, key=itemgetter(0))
    return separator if layout.names[1:] else NO_SEPARATOR, layout


def _by_shape(samples: dict[str, list[Row]], start: str) -> str:
    """The separator that cuts most rows into equally many cells."""
    scores = {NO_SEPARATOR: (0.6, False)}
    for separator, rows in samples.items():
        for width, count in Counter(len(cells) for _, cells in rows).most_common(1):
            has_values = bool(value_columns(rows[1:]))
            is_punctuation = start.count(separator) == start.count(f"{separator} ")
            if width > 1 and (has_values or separator not in ",;" or not is_punctuation):
                scores[separator] = (count / max(map(len, samples.values())), has_values)
    return max(reversed(scores), key=scores.__getitem__)


def _quotes_cells(path: File, encoding: str, header: int) -> bool:
    """Many programs write tab-separated rows as they are, so that a quote is only text."""
    tabs, is_text = set(), False
    for line in islice(read_lines(path, encoding), header, None):
        if line.strip():
            tabs.add(line.count("\t"))
            if len(tabs) > 1:
                return True
            cells = (cell.strip() for cell in line.split("\t")) if '"' in line else ()
            is_text = is_text or any(
                not cell.endswith('"') or len(cell) < 2 or '"' in cell[1:-1].replace('""', "")
                for cell in cells
                if cell.startswith('"')
            )
    return not is_text
