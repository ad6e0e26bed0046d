"""What goes into a copy, and what stays behind when it has another format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa

from cutline.core.arrays import Floats
from cutline.core.caching import lazy
from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.reading.cells.buffers import number_array, text_array
from cutline.core.reading.cells.spelling import listed, quoted
from cutline.core.reading.cells.table import SourceTable
from cutline.core.reading.formats.columnar import FeatherTable, ParquetTable
from cutline.core.reading.formats.every_row import AllLines, AllSheetRows
from cutline.core.reading.formats.statistical import StatisticalTable

WRITING = "Writing the copy"


def changed_meanwhile(name: str) -> CutlineError:
    return CutlineError(f"{name} changed while it was being read. Try again.")


def _column_of(index: Sequence[int] | Sequence[str]) -> pa.Array:
    if isinstance(index, range):
        return number_array(np.array(index))
    return text_array(list(map(str, index)))


@dataclass(frozen=True, eq=False)
class Copy:
    table: SourceTable
    row_numbers: Sequence[Sequence[int]]
    """Each row's line or row in the file, in batches."""
    name: str
    flags: Floats
    suffix: str
    progress: Progress
    words: tuple[str, ...] = ()

    def cells(self) -> Iterator[str]:
        """Each row's flag or word, as text."""
        texts = (*(self.words or ("0", "1")), "")
        codes = np.nan_to_num(self.flags, nan=len(texts) - 1).astype(np.uint8).tobytes()
        return map(texts.__getitem__, codes)

    def cells_by_row(self) -> Iterator[tuple[int, str]]:
        """With each row's number."""
        return zip(chain.from_iterable(self.row_numbers), self.cells(), strict=True)

    @lazy
    def added(self) -> pa.Array:
        codes = number_array(np.asarray(self.flags, np.float64), nan_is_null=True).cast(pa.int8())
        return text_array(list(self.words)).take(codes) if self.words else codes

    @property
    def schema(self) -> pa.Schema | None:
        """That of a Parquet or Feather file."""
        return self.table.schema if isinstance(self.table, ParquetTable | FeatherTable) else None

    @property
    def _keeps_schema(self) -> bool:
        return self.schema is not None and self.suffix in (".parquet", ".feather")

    def _named(self, arrays: Sequence[pa.Array]) -> Iterator[pa.Array]:
        """Periods and intervals go by their names where their types cannot go with them."""
        for field, array in zip(self.table.fields, arrays, strict=True):
            kind = None if self._keeps_schema else field.pandas_type
            yield text_array(kind.cells(array)) if kind else array

    @lazy
    def index(self) -> dict[str, Sequence[int] | Sequence[str]]:
        """Row names, or a pandas index stored as a range. Other formats need them as a column."""
        if names := self.table.row_names:
            if len(names) != len(self.flags):
                raise CutlineError(
                    f"{self.table.name} has {len(names):,} row names for {len(self.flags):,} rows."
                )
            return {"": names}
        if self.schema is None or self._keeps_schema:
            return {}
        found: dict[str, Sequence[int] | Sequence[str]] = {}
        for each in (self.schema.pandas_metadata or {}).get("index_columns", ()):
            if isinstance(each, dict) and each["kind"] == "range":
                values, name = range(each["start"], each["stop"], each["step"]), each["name"]
                is_telling = name is not None or values != range(len(self.flags))
                if is_telling and len(values) == len(self.flags):
                    found["" if name is None else str(name)] = values
        return found

    @property
    def headings(self) -> list[str]:
        return [*self.index, *(field.heading for field in self.table.fields), self.name]

    @lazy
    def with_decimal_commas(self) -> set[str]:
        """The headings of the columns in which 1.590 means 1590."""
        return {each.heading for each in self.table.fields if self.table.mark(each.name) == ","}

    def batches(self) -> Iterator[list[pa.Array]]:
        """A column for each of `headings`."""
        added, done = self.added, 0
        for batch in self.table.verbatim(self.progress):
            start, done = done, done + len(batch.numbers)
            if start < done <= len(added):
                index = (_column_of(each[start:done]) for each in self.index.values())
                yield [*index, *self._named(batch.arrays), added[start:done]]
        if done != len(added):
            raise changed_meanwhile(self.table.name)

    def left_behind(self) -> Iterator[str]:
        """What the file holds besides the cells of its table."""
        table = self.table
        if isinstance(table, ParquetTable):
            intervals, zoned = table.lost_types()
            if intervals:
                yield f"The intervals in {listed(intervals)} are copied as raw bytes."
            if zoned:
                yield f"The times of day in {listed(zoned)} no longer say that they are in UTC."
        if table.lacks_unknown_codes:
            yield "Value labels are not copied, and codes for unknown are gone."
        elif table.has_r_labels:
            yield "Value labels are not copied."
        if isinstance(table, AllLines | AllSheetRows) and table.layout.has_titles:
            yield "The lines above the table are not copied."
        if isinstance(table, AllLines) and table.has_cells_beyond:
            yield "Notes below the table are cut off at its last column."
        if isinstance(table, AllSheetRows):
            yield (
                f"Only the values on the sheet {quoted(table.sheet or '')} are copied, without "
                "formats, formulas or error codes."
            )
            if others := [sheet for sheet in table.sheets if sheet != table.sheet]:
                yield f"These sheets are not copied: {listed(others)}."
        elif isinstance(table, StatisticalTable):
            yield (
                "Labels, display formats and the kinds of missing value are not copied. Codes "
                "stay codes, and dates become text."
            )
        elif table.text and not isinstance(table, AllLines):
            yield (
                "The JSON is copied as a table: nested values get columns of their own, and a "
                "number is not told apart from the same digits in quotes."
            )
