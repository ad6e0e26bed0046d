"""Text files and sheets read so that no row below the header is passed over.

An analysis drops what looks like a footnote. In a list of new people, that may be someone who has
no score yet. Totals are told from people as in an analysis, and keep their row without a score.
"""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from cutline.core.arrays import Booleans
from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.cells.buffers import cells_of, number_array, text_array
from cutline.core.reading.cells.decorated import bare, pair_in
from cutline.core.reading.cells.spelling import lacks_number, read_number, spell
from cutline.core.reading.cells.table import Batch, Field, SourceTable, sample_size
from cutline.core.reading.formats.columnar import MemoryTable, ParquetTable
from cutline.core.reading.formats.damage import refusing_damage
from cutline.core.reading.formats.layout import (
    Layout,
    SourceRow,
    batch_of,
    cells_at,
    doubtful_row_note,
)
from cutline.core.reading.formats.text.delimited import DelimitedTable
from cutline.core.reading.formats.text.dialect import Dialect, sniff
from cutline.core.reading.formats.text.streams import TextStream
from cutline.core.reading.formats.workbooks import SheetTable


def with_every_row(table: SourceTable, scores: Sequence[str]) -> SourceTable:
    """The same table with all its rows. `scores` names the score's column, or each class's."""
    if isinstance(table, DelimitedTable) and table.text:
        return AllLines(table.text, scores)
    if isinstance(table, ParquetTable):
        return table.with_far_dates()
    return AllSheetRows(table, scores) if isinstance(table, SheetTable) else table


def _places(names: Sequence[str], cells: Sequence[str]) -> list[int]:
    wanted = {"".join(vocabulary.words_in(name)) for name in names} - {""}
    return [at for at, cell in enumerate(cells) if "".join(vocabulary.words_in(cell)) in wanted]


class ListLayout(Layout):
    """The header is the row that names the score, and a footnote with a score is a person."""

    def __init__(self, scores: Sequence[str], rows: Sequence[SourceRow], *, ragged: bool) -> None:
        self._scores = scores
        self.header: int | None = None
        """The number of its row."""
        self.width = 0
        """With any columns at the end that are empty and have no heading."""
        super().__init__(rows, DataOptions(), ragged=ragged)
        self.width = max(self.width, len(self.fields))
        self._scored = _places(scores, [each.heading for each in self.fields]) or range(self.width)
        start = self.header or self.first_row
        self.above_data = [row for row in rows if start < row.number < self.first_row]
        """Between the header and the data, such as a row of units."""
        self.has_titles = any(row.number < start and not row.is_blank for row in rows)

    def _header(self, rows: Sequence[SourceRow], first_data: int) -> int | None:
        guess = super()._header(rows, first_data)
        # A row of data may hold the name too: pandas heads a Series with "0".
        people = (at for at, row in enumerate(rows) if self._is_data(row) and row.has_number)
        above = rows[: next(people, len(rows))]
        named = [at for at, row in enumerate(above) if _places(self._scores, row.cells)]
        if guess in named and len(rows[guess].filled) > 1:
            return guess
        # A title may be the one word "Risk" too.
        return max(named, key=lambda at: len(rows[at].filled), default=guess)

    def _headings(self, header: SourceRow, below: Sequence[SourceRow], ragged: bool) -> list[str]:
        headings = super()._headings(header, below, ragged)
        self.header, self.width = header.number, len(headings)
        return headings

    def data_in(self, rows: Sequence[SourceRow]) -> tuple[list[SourceRow], list[Caveat]]:
        body, notes = super().data_in(rows)
        start = body[-1].number + 1 if body else self.first_row
        for row in rows:
            is_other = row.number < start or self.is_header(row)
            if not is_other and self._has_score(row) and not self._is_total(row):
                body.append(row)
                notes.append(doubtful_row_note(row))
        return body, notes

    def _has_score(self, row: SourceRow) -> bool:
        cells = [(at, row.cells[at].strip()) for at in self._scored if at < len(row.cells)]
        return len(row.cells) >= self.least_cells and any(
            read_number(bare(cell))
            or pair_in(cell)
            or (self._pattern(at).fits(cell) and not lacks_number(cell))
            for at, cell in cells
        )


def _sniff_by_heading(scores: Sequence[str], text: str) -> Dialect:
    """A short list has too few numbers to show its separator, but the score's heading does."""
    start = "".join(islice(io.StringIO(text, newline=""), 100))
    guess = sniff(text, has_one_heading=bool(_places(scores, start.splitlines()[:1])))

    def fit(dialect: Dialect) -> int:
        """How many rows, from the one that names the score, have as many cells as it has."""
        rows: list[list[str]] = []
        with suppress(CutlineError):  # The lines may stop inside a quoted cell.
            rows.extend(row.cells for row in dialect.rows("", start))
        named = (at for at, cells in enumerate(rows) if len(cells) > 1 and _places(scores, cells))
        lengths = [len(cells) for cells in rows[next(named, len(rows)) :]]
        return lengths.count(lengths[0]) if lengths else 0

    usual = [guess] * (guess.separator != " ") + [*map(Dialect, ",;\t|")]
    best = max([*usual, guess], key=fit)
    return best if fit(best) else guess


class AllLines(DelimitedTable):
    """Only an empty line is no row, unless it lies among the scores of a single column."""

    _layout: ListLayout

    def __init__(self, stream: TextStream, scores: Sequence[str]) -> None:
        sniff, lay_out = partial(_sniff_by_heading, scores), partial(ListLayout, scores)
        super().__init__(stream, DataOptions(), sniff, lay_out)
        self.stream, self.dialect, self.layout = stream, self._dialect, self._layout
        self._not_data: set[int] = set()
        self.has_cells_beyond = False
        """Whether a note that has been read goes on past the last column."""

    def typed_batches(
        self, positions: Sequence[int], numeric: Collection[int], progress: Progress
    ) -> Iterator[Batch]:
        """Rows that are not data, such as footnotes or the header again, are empty."""
        return map(self._without_notes, self._with_notes(positions, numeric, progress))

    def verbatim(self, progress: Progress) -> Iterator[Batch]:
        self.require_few_enough()
        return self._with_notes(range(len(self.fields)), (), progress)

    def _with_notes(
        self, positions: Sequence[int], numeric: Collection[int], progress: Progress
    ) -> Iterator[Batch]:
        yield batch_of(self._restored([], self.layout.above_data), positions)
        yield from super().typed_batches(positions, numeric, progress)

    def _without_notes(self, batch: Batch) -> Batch:
        def emptied(array: pa.Array) -> pa.Array:
            cells = zip(batch.numbers, cells_of(array), strict=True)
            return text_array(["" if number in notes else cell for number, cell in cells])

        notes, self._not_data = self._not_data, set()
        return Batch([*map(emptied, batch.arrays)], batch.numbers) if notes else batch

    def _restored(self, data: list[SourceRow], rows: Sequence[SourceRow]) -> list[SourceRow]:
        def is_row(cells: list[str]) -> bool:
            text = "".join(cells)
            is_empty = len(cells) < 2 and not text.strip(" \t\0\x1a")
            return not is_empty or (len(self.fields) == 1 and not text.strip())

        known = {row.number for row in data}
        notes = [row for row in rows if row.number not in known]
        self._not_data |= {row.number for row in notes}
        self.has_cells_beyond |= any(row.used_width > len(self.fields) for row in notes)
        return [row for row in rows if row.number in known or is_row(row.cells)]

    def _checked(self, rows: Sequence[SourceRow]) -> list[SourceRow]:
        return self._restored(super()._checked(rows), rows)

    def _last_rows(self, text: str, line: int, positions: Sequence[int]) -> list[SourceRow]:
        rows = list(self.dialect.rows(self.name, text.rstrip("\r\n"), line))
        return self._restored(super()._last_rows(text, line, positions), rows)

    def _parse(
        self, block: bytearray, conversions: Sequence[csv.ConvertOptions]
    ) -> tuple[list[pa.Array], Booleans] | None:
        # A lone carriage return within quotes would put every later line number out by one.
        is_unsafe = b'"' in block and re.search(rb"\r(?!\n)", block)
        return None if is_unsafe else super()._parse(block, conversions)

    def _blank_lines(self, block: bytearray, arrays: Sequence[pa.Array]) -> Booleans:
        blank = super()._blank_lines(block, arrays) & (len(self.fields) > 1)
        if blank.any():
            lines = block.splitlines()
            blank[blank] = [not lines[at] for at in np.flatnonzero(blank).tolist()]
        return blank


class AllSheetRows(MemoryTable):
    stores_fractions = needs_byte_order_mark = True

    def __init__(self, table: SheetTable, scores: Sequence[str]) -> None:
        rows, width = table.rows, len(table.rows[0].cells)
        self.layout = layout = ListLayout(scores, rows[: sample_size(width) + 50], ragged=False)
        body, notes = layout.data_in(rows)
        data, start = {row.number for row in body}, layout.header or layout.first_row - 1
        rows = [SourceRow(n, cells if n in data else []) for n, cells in rows if n > start]
        fields = layout.fields + [Field("")] * (width - len(layout.fields))
        columns = [cells_at(rows, position) for position in range(len(fields))]
        super().__init__(table.name, fields, columns, [row.number for row in rows])
        self.path, self.sheet, self.sheets = table.path, table.sheet, table.sheets
        self._table = table
        self.shows_percentages = table.shows_percentages
        self.notes += layout.notes + notes

    def uncalculated(self, position: int) -> Sequence[int]:
        return self._table.uncalculated(position)

    def percent_rows(self, name: str) -> Sequence[int] | None:
        return self._table.percent_rows_at(self.names.index(name))

    def verbatim(self, progress: Progress) -> Iterator[Batch]:
        """A column keeps its cells' type if they all have the same. Otherwise it is text."""
        yield Batch([_typed(cells) for cells in zip(*self.values(), strict=True)], self._numbers)

    def values(self) -> list[list[Any]]:
        """The rows as numbers, dates and text, with None for an empty cell."""
        from python_calamine import CalamineWorkbook

        with refusing_damage(self.name, "a spreadsheet"), self.path.open("rb") as file:
            sheet = CalamineWorkbook.from_filelike(file).get_sheet_by_name(self.sheet or "")
            rows = islice(sheet.iter_rows(), self._numbers[0] - 1, None)
            return [[None if cell == "" else cell for cell in row] for row in rows]


def _typed(cells: Sequence[Any]) -> pa.Array:
    kinds = {type(cell) for cell in cells if cell is not None}
    if kinds and kinds <= {int, float}:
        numbers = number_array(np.array(cells, np.float64), nan_is_null=True)
        with suppress(pa.ArrowInvalid):
            return numbers.cast(pa.int64())
        return numbers
    if kinds == {date, datetime}:  # calamine gives a date for a time of exactly midnight.
        cells = [datetime.combine(each, time()) if type(each) is date else each for each in cells]
    elif len(kinds) != 1:
        return pa.array([None if cell is None else spell(cell) for cell in cells], pa.string())
    return pa.array(cells)
