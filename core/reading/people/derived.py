"""A table whose rows are picked from another's. A refusal still names the line in the file."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.core.arrays import Integers
from cutline.core.data.notation import Mark, Notation
from cutline.core.progress import Progress
from cutline.core.reading.cells.buffers import as_text, cells_of, mask_array, number_array
from cutline.core.reading.cells.categories import BLANK
from cutline.core.reading.cells.table import Batch, Field, SourceColumn, SourceTable


def taken(column: SourceColumn, rows: Integers) -> SourceColumn:
    """These rows of it. `BLANK` gives an empty cell."""
    chunks = list(column.chunks)
    if len({each.type for each in chunks}) > 1:
        chunks = [as_text(each).cast(pa.large_string()) for each in chunks]
    places = pc.if_else(mask_array(rows != BLANK), number_array(rows), pa.scalar(None, pa.int64()))
    lines = np.concatenate([np.asarray(each, np.int64) for each in column.numbers])
    cells = pa.chunked_array(chunks).take(places).combine_chunks()
    return replace(column, chunks=[cells], numbers=[lines[rows].data])


def first_cells(column: SourceColumn, rows: Integers) -> list[str]:
    return cells_of(taken(column, rows).chunks[0])


class DerivedTable(SourceTable):
    def __init__(
        self, base: SourceTable, fields: Sequence[Field], sample: Sequence[Sequence[str]]
    ) -> None:
        super().__init__(base.name, fields, sample, base.whole)
        self.base = base
        self.row_word, self.separator, self.text = base.row_word, base.separator, base.text
        self.sheet, self.sheets = base.sheet, base.sheets
        self.declared_weight = base.declared_weight
        self.notes += base.notes

    def _load_base(
        self, names: Sequence[str], numeric: Collection[str], progress: Progress
    ) -> dict[str, SourceColumn]:
        columns = self.base.load(names, [x for x in numeric if x in names], progress)
        self.notes += [each for each in self.base.notes if each not in self.notes]
        return columns

    def batches(self, positions: Sequence[int], progress: Progress) -> Iterator[Batch]:
        names = [self.names[position] for position in positions]
        loaded = self.load(names, (), progress)
        rows = np.arange(len(loaded[names[0]]))
        columns = [taken(loaded[name], rows) for name in names]
        yield Batch([each.chunks[0] for each in columns], columns[0].numbers[0])

    def source_of(self, name: str) -> tuple[SourceTable, str]:
        return self.base.source_of(name)

    def uncalculated(self, position: int) -> Sequence[int]:
        source, name = self.source_of(self.names[position])
        return source.uncalculated(source.names.index(name))

    def declared_missing(self, name: str) -> list[str]:
        source, name = self.source_of(name)
        return source.declared_missing(name)

    def mark(self, name: str) -> Mark | None:
        source, name = self.source_of(name)
        return source.mark(name)

    def notation(self, name: str, *, alone: bool = False) -> Notation:
        source, own = self.source_of(name)
        return replace(source.notation(own, alone=alone), unit=self.field(name).unit)
