"""Where a table's header and text are, from its first rows, and its posts from there on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from statistics import fmean
from typing import NamedTuple

from objsent.errors import InputError
from objsent.sources.columns import ROLES, Columns, Fields, Note

Row = tuple[int, list[str]]  # its line, and its cells
SAMPLE_ROWS = 60
_TITLE_ROWS = 20  # how far down a header may be
_PROSE = 3  # words a cell
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b.{0,25}|\w{3} \w{3} \d\d \d\d:\d\d:.{5,20}")
_VALUE = re.compile(rf"[-+]?\d[\d.,]*|{_DATE.pattern}")


class Layout(NamedTuple):
    header: int  # its line, or 0 if there is none
    names: list[str]  # the header, or else the first row
    places: list[int | None]  # the column for each role
    titles: int = 0  # rows above the header
    is_guess: bool = False  # whether the text was found by its looks


def named_layout(rows: Sequence[Row], columns: Columns) -> Layout | None:
    """The header is the row that names the text and most other roles."""
    layouts = []
    for index, (line, names) in enumerate(rows[:_TITLE_ROWS]):
        text = None if columns.text.isdecimal() else columns.find("text", names)
        if text is not None and not _is_data(
            names, text, [*rows[:index], *rows[index + 1 :]], index
        ):
            layouts.append(Layout(line, names, _places(names, names, columns), index))
    return min(layouts, key=_rank, default=None)


def _rank(layout: Layout) -> tuple[int, bool, int]:
    """Less is better. A lone cell above a wider header is a title."""
    return layout.places.count(None), _filled((0, layout.names)) == 1, layout.header


def guessed_layout(rows: Sequence[Row], columns: Columns) -> Layout:
    """For a header of unusual names, or none. The text is left unfound unless it is obvious."""
    widest = max(map(_filled, rows))
    start = next(i for i, row in enumerate(rows) if _filled(row) > max(widest // 2, widest > 1))
    (line, first), body = rows[start], rows[start + 1 :]
    valued = value_columns(body)
    prose = _prose_column(body or rows)
    if valued:
        has_header = not any(_VALUE.fullmatch(_cell(first, index)) for index in valued)
        is_clear = True
    elif any(columns.find(role, first) is not None for role in ROLES):
        has_header = is_clear = True
    else:
        is_data = prose is not None and _words(_cell(first, prose)) > _PROSE
        has_header, is_clear = False, is_data and not _cell(first, prose or 0).endswith("?")
    if has_header:
        layout = Layout(line, first, _places(first, first, columns), start)
    else:
        names = max((cells for _, cells in (rows[0], rows[start])), key=len)
        layout = Layout(0, names, _places([], names, columns))
        _find_by_looks(layout.places, rows, columns)
    if layout.places[0] is None and not columns.text and is_clear:
        layout.places[0] = prose
        return layout._replace(is_guess=True)
    return layout


def value_columns(rows: Sequence[Row]) -> list[int]:
    """Those that hold only numbers or dates."""
    return [i for i, cells in enumerate(_columns(rows)) if _all(_VALUE, cells)]


def table_posts(
    name: str, rows: Iterable[Row], layout: Layout, columns: Columns, note: Note
) -> Iterator[Fields]:
    if complaint := columns.complaint(layout.names, layout.places, "column"):
        raise InputError(f"{name}, line {layout.header or 1}: {complaint}")
    header, names, width, text = layout.header, layout.names, len(layout.names), layout.places[0]
    assert text is not None
    if layout.titles:
        note(f"{name}: the header is on line {header}; the rows above it are not read as posts.")
    if layout.is_guess:
        column = repr(names[text]) if header else f"{text + 1}, with no header"
        note(f"{name}: the text is taken from column {column}. --text-column chooses another.")
    # Empty cells may be left off after the text, but a row that ends at it may have lost some.
    least = text + 1 + any(map(str.strip, names[text + 1 :]))
    pick = itemgetter(*(-1 if place is None else place for place in layout.places))
    for line, cells in rows:
        if line <= header or (header and cells == names):
            continue
        if len(cells) != width:
            if any(map(str.strip, cells[width:])) or len(cells) < least:
                raise InputError(
                    f"{name}, line {line}: {len(cells)} cells where the "
                    f"{'header' if header else 'first row'} has {width}. "
                    "Put quotes around a text that holds the separator or a line break."
                )
            cells = cells + [""] * (width - len(cells))
        yield line, *pick([*cells, None])


def _places(header: Sequence[str], cells: Sequence[str], columns: Columns) -> list[int | None]:
    places = [columns.find(role, header) for role in ROLES]
    for index, role in enumerate(ROLES):
        chosen = getattr(columns, role)
        if places[index] is None and chosen.isdecimal() and 0 < int(chosen) <= len(cells):
            places[index] = int(chosen) - 1
    return places


def _find_by_looks(places: list[int | None], rows: Sequence[Row], columns: Columns) -> None:
    """An id is a whole number that rises or is long, and never repeats."""
    for index, cells in reversed(list(enumerate(_columns(rows)))):
        if not columns.date and _all(_DATE, cells):
            places[ROLES.index("date")] = index
        if not columns.id and all(cell.isdecimal() and len(cell) < 30 for cell in cells):
            numbers = list(map(int, cells))
            if len(set(numbers)) == len(rows) and (
                min(numbers) > 10**6 or (index == 0 and numbers == sorted(numbers))
            ):
                places[ROLES.index("id")] = index


def _is_data(cells: list[str], text: int, others: Sequence[Row], above: int) -> bool:
    """As in `7,comment,The tea was cold`, where "comment" is a value and not a name."""
    prose = _prose_column(others)
    if len(cells) == 1 and above > 3:  # of one column, these would be posts and not titles
        return True
    return (
        prose not in (None, text)
        and _words(_cell(cells, prose or 0)) >= _PROSE
        and (any(map(_VALUE.fullmatch, cells)) or any(cells[text] in row for _, row in others))
        and all(row != cells for _, row in others)
    )


def _prose_column(rows: Sequence[Row]) -> int | None:
    """The column of several words a cell, if no other comes near it."""
    words = [0 if _all(_VALUE, cells) else fmean(map(_words, cells)) for cells in _columns(rows)]
    best, second, *_ = sorted([*words, 0, 0], reverse=True)
    return words.index(best) if best >= _PROSE and best > 2 * second else None


def _columns(rows: Sequence[Row]) -> list[list[str]]:
    width = max((len(cells) for _, cells in rows), default=0)
    return [[_cell(cells, index) for _, cells in rows] for index in range(width)]


def _all(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    return any(cells) and all(pattern.fullmatch(cell) for cell in cells if cell)


def _cell(cells: Sequence[str], index: int) -> str:
    return cells[index].strip() if index < len(cells) else ""


def _filled(row: Row) -> int:
    return sum(1 for cell in row[1] if cell.strip())


def _words(cell: str) -> int:
    return len(cell.split(maxsplit=100))
