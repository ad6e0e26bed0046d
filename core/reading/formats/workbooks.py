"""Spreadsheets: xlsx, xls and ods."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.spelling import label_key, listed, quoted, spell
from cutline.core.reading.cells.table import READING, SourceTable, sample_size
from cutline.core.reading.columns.caveats import misreading
from cutline.core.reading.columns.profiles import sheet_rank
from cutline.core.reading.formats import archives
from cutline.core.reading.formats.columnar import MemoryTable
from cutline.core.reading.formats.damage import refusing_damage
from cutline.core.reading.formats.layout import Layout, SourceRow, cells_at
from cutline.core.reading.source import SeveralSheets

_KIND = "a spreadsheet"


class _Merged(NamedTuple):
    top: int
    bottom: int
    column: int


class _Content(NamedTuple):
    rows: list[SourceRow]
    """From the first that is not blank, numbered as the spreadsheet shows them."""
    left: int
    """The empty columns before those that the rows hold."""
    merged: list[_Merged]


class SheetTable(MemoryTable):
    stores_fractions = True
    needs_byte_order_mark = True

    def __init__(self, path: Path, sheet: str, content: _Content, options: DataOptions) -> None:
        rows, left, size = content.rows, content.left, sample_size(len(content.rows[0].cells)) + 50
        layout = Layout(rows[:size], options, ragged=False)
        merged = [x for x in content.merged if x.top >= layout.first_row and x.bottom > x.top]
        if merged and not options.first_readings:
            layout = Layout((rows := _filled_down(rows, merged))[:size], options, ragged=False)
        body, notes = layout.data_in(rows)
        notes += [_merged_note(merged[0], is_filled=not options.first_readings)] if merged else []
        columns = [cells_at(body, position) for position in range(len(layout.fields))]
        super().__init__(path.name, layout.fields, columns, [row.number for row in body])
        self.path, self.sheet, self.rows, self._left = path, sheet, rows, left
        self.notes += layout.notes + notes

    def hidden_notes(self) -> list[Caveat]:
        with refusing_damage(self.name, _KIND):
            hidden = sorted(archives.hidden_rows(self.path, self.sheet or "") & set(self._numbers))
        message = (
            f"{len(hidden):,} of the rows are hidden or filtered out in the sheet, beginning with "
            f"row {min(hidden, default=0)}. They were counted like the others."
        )
        advice = "To leave them out, copy the visible rows to a new sheet."
        return [Caveat("hidden-rows", "Hidden rows were counted", message, advice=advice)] * bool(
            hidden
        )

    def percent_rows(self, name: str) -> Sequence[int] | None:
        return self.percent_rows_at(self.names.index(name))

    def percent_rows_at(self, position: int) -> Sequence[int] | None:
        with refusing_damage(self.name, _KIND):
            return archives.percent_rows(self.path, self.sheet or "", self._left + position + 1)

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
        if (content := _content_of(book, name, sheet, progress)).rows:
            table = SheetTable(path, sheet, content, options)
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
    best.notes += best.hidden_notes()
    return best


def _content_of(book: Any, name: str, sheet: str, progress: Progress) -> _Content:
    progress(READING, None)
    rows: list[SourceRow] = []
    with refusing_damage(name, _KIND):
        content = book.get_sheet_by_name(sheet)
        if content.start is None or content.end is None:
            return _Content([], 0, [])
        limits.enforce(content.height * content.width, limits.SHEET_CELLS, name, "cells on a sheet")
        for number, values in enumerate(content.iter_rows(), 1):
            row = SourceRow(
                number, [] if values.count("") == len(values) else list(map(spell, values))
            )
            if rows or not row.is_blank:
                rows.append(row)
            if number % 5000 == 0:
                progress(READING, number / (content.end[0] + 1))
    left, ranges = content.start[1], content.merged_cell_ranges or ()
    merged = [_Merged(top + 1, bottom + 1, column - left) for (top, column), (bottom, _) in ranges]
    return _Content(rows, left, sorted(each for each in merged if each.column >= 0))


def _filled_down(rows: list[SourceRow], merged: Sequence[_Merged]) -> list[SourceRow]:
    """A merged cell's value on each of its rows that holds anything else."""
    first = rows[0].number
    for top, bottom, column in merged:
        head, *others = rows[top - first : bottom - first + 1] or [SourceRow(0, [])]
        for row in (each for each in others if column < min(len(each.cells), len(head.cells))):
            row.cells[column] = head.cells[column]
    return rows


def _merged_note(first: _Merged, *, is_filled: bool) -> Caveat:
    where = f"A cell that is merged down several rows, such as {first.top} to {first.bottom},"
    if is_filled:
        return Caveat("read-as", "How a column was read", f"{where} counts for each of them.")
    return misreading(f"{where} counted only for the first.")
