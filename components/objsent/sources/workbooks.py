"""Posts from a spreadsheet: xlsx, xls or ods."""

from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from objsent.errors import InputError
from objsent.sources.columns import Columns, Fields, Note
from objsent.sources.layout import SAMPLE_ROWS, Row, guessed_layout, named_layout, table_posts


def read_workbook(name: str, file: IO[bytes], columns: Columns, note: Note) -> Iterator[Fields]:
    sheets = _sheets(name, file, columns.sheet)
    samples = {title: list(islice(_rows(sheet), SAMPLE_ROWS)) for title, sheet in sheets.items()}
    named = {t: layout for t, rows in samples.items() if (layout := named_layout(rows, columns))}
    layouts = named or {t: guessed_layout(rows, columns) for t, rows in samples.items() if rows}
    if len(layouts) > 1:
        titles = ", ".join(map(repr, layouts))
        raise InputError(f"{name} has several sheets: {titles}. Choose one with --sheet.")
    for title, layout in layouts.items():
        if sum(map(bool, samples.values())) > 1:
            note(f"{name}: the posts are taken from the sheet {title!r}. --sheet chooses another.")
        yield from table_posts(name, _rows(sheets[title]), layout, columns, note)


def _sheets(name: str, file: IO[bytes], chosen: str) -> dict[str, Any]:
    """The chosen sheet, or else all that are visible."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(file)
        titles = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
            and (
                sheet.name.strip().casefold() == chosen.strip().casefold()
                if chosen
                else sheet.visible == SheetVisibleEnum.Visible
            )
        ]
        sheets = {title: book.get_sheet_by_name(title, load_merged_cells=False) for title in titles}
    except CalamineError as error:
        raise InputError(f"{name} cannot be read as a workbook ({error}).") from None
    if chosen and not sheets:
        found = ", ".join(map(repr, book.sheet_names))
        raise InputError(f"{name} has no sheet {chosen!r}. Found: {found}.")
    return {title: sheet for title, sheet in sheets.items() if sheet.height}


def _rows(sheet: Any) -> Iterator[Row]:
    for number, values in enumerate(sheet.iter_rows(), 1):
        cells = [
            str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
            for value in values
        ]
        if any(map(str.strip, cells)):
            yield number, cells
