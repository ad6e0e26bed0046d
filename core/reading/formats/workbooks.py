"""Spreadsheets: xlsx, xls and ods."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.spelling import label_key, listed, quoted, spell
from cutline.core.reading.cells.table import READING, SourceTable, sample_size
from cutline.core.reading.columns.profiles import sheet_rank
from cutline.core.reading.formats import archives
from cutline.core.reading.formats.columnar import MemoryTable
from cutline.core.reading.formats.damage import refusing_damage
from cutline.core.reading.formats.layout import Layout, SourceRow, cells_at
from cutline.core.reading.source import SeveralSheets

_KIND = "a spreadsheet"


class SheetTable(MemoryTable):
    stores_fractions = True
    needs_byte_order_mark = True

    def __init__(
        self, path: Path, sheet: str, rows: Sequence[SourceRow], left: int, options: DataOptions
    ) -> None:
        """`left` counts the empty columns before those that `rows` hold."""
        first = rows[: sample_size(len(rows[0].cells)) + 50]
        layout = Layout(first, ragged=False, totals_by_label=options.totals_by_label)
        body, notes = layout.data_in(rows)
        columns = [cells_at(body, position) for position in range(len(layout.fields))]
        super().__init__(path.name, layout.fields, columns, [row.number for row in body])
        self.path, self.sheet, self.rows, self._left = path, sheet, rows, left
        self.notes += layout.notes + notes

    def uncalculated(self, position: int) -> Sequence[int]:
        with refusing_damage(self.name, _KIND):
            return archives.uncalculated_rows(
                self.path, self.sheet or "", self._left + position + 1
            )


def sheet_table(path: Path, options: DataOptions, progress: Progress) -> SourceTable:
    """The sheet that the options name, or else the one that looks most like the data."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    name, wanted = path.name, options.sheet
    with refusing_damage(name, _KIND):
        with path.open("rb") as file:
            if zipped := file.read(2) == b"PK":
                archives.refuse_oversize(path, progress)
            shows_percentages = zipped and archives.shows_percentages(path)
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
        about = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    sheets = [each.name for each in about]
    if wanted is None:
        tried = [each.name for each in about if each.visible == SheetVisibleEnum.Visible]
    else:
        tried = [sheet for sheet in sheets if sheet == wanted]
        tried = tried or [sheet for sheet in sheets if label_key(sheet) == label_key(wanted)]
        if not tried:
            raise CutlineError(
                f"{name} has no sheet {quoted(wanted)}. It has {listed(sheets)}.", "Check {sheet}."
            )
    best, highest = None, -1
    tied: list[str] = []
    for sheet in tried:
        rows, left = _rows_of(book, name, sheet, progress)
        if rows:
            table = SheetTable(path, sheet, rows, left, options)
            rank = sheet_rank(table, options) if len(tried) > 1 else 0
            if rank > highest:
                best, tied, highest = table, [], rank
            if rank == highest:
                tied.append(sheet)
    if best is None:
        raise CutlineError(
            f"Sheet {quoted(wanted)} of {name} is empty." if wanted else f"{name} is empty."
        )
    if len(tied) > 1:
        raise SeveralSheets(name, tied)
    best.sheets, best.shows_percentages = tuple(sheets), shows_percentages
    return best


def _rows_of(book: Any, name: str, sheet: str, progress: Progress) -> tuple[list[SourceRow], int]:
    """A sheet's rows from the first that is not blank, numbered as the spreadsheet shows them.

    With them comes the number of empty columns at the left, which they leave out.
    """
    progress(READING, None)
    rows: list[SourceRow] = []
    with refusing_damage(name, _KIND):
        content = book.get_sheet_by_name(sheet)
        if content.start is None or content.end is None:
            return [], 0
        limits.enforce(content.height * content.width, limits.SHEET_CELLS, name, "cells on a sheet")
        for number, values in enumerate(content.iter_rows(), 1):
            row = SourceRow(
                number, [] if values.count("") == len(values) else list(map(spell, values))
            )
            if rows or not row.is_blank:
                rows.append(row)
            if number % 5000 == 0:
                progress(READING, number / (content.end[0] + 1))
    return rows, content.start[1]
