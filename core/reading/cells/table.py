"""What every file format is turned into: named columns, a sample, and a way to load the rest."""

import difflib
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import pyarrow as pa

from cutline.core.caching import cached, lazy
from cutline.core.data.caveat import Caveat
from cutline.core.data.measurement_units import is_unit, split_unit
from cutline.core.data.notation import Mark, Notation
from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.declared import PandasType, date_names, ordered_cells
from cutline.core.reading.cells.decorated import bare
from cutline.core.reading.cells.spelling import (
    label_key,
    listed,
    proven_marks,
    quoted,
    reads_two_ways,
    tidy,
)

if TYPE_CHECKING:
    from cutline.core.reading.formats.text.streams import TextStream

READING = "Reading the data"


def naming(option: str, advice: str) -> str:
    """An advice template whose blank `{option}` stands for the given option."""
    return advice.replace("{option}", f"{{{option}}}")


def sample_size(columns: int) -> int:
    """How many rows are sampled to guess the columns' roles. Every row is checked later."""
    return min(2000, max(40, 200_000 // max(columns, 1)))


@dataclass(frozen=True)
class Field:
    """What a file says about one of its columns."""

    heading: str
    description: str = ""
    """A variable label, or the cell in a row of units."""
    value_labels: Mapping[str, str] = field(default_factory=dict)
    """By the `label_key` of each code."""
    name: str = ""
    """Unique in its table, and never empty."""
    pandas_type: PandasType | None = None
    order: Sequence[str] = ()
    """The `label_key` of each code, if they have an order."""

    @property
    def unit(self) -> str:
        """From the heading, or the row of units under it."""
        described = tidy(self.description).strip("()[]")
        return split_unit(self.name)[1] or (described if is_unit(described) else "")

    def declared(self, chunks: Sequence[pa.Array]) -> "Field":
        """With the names and the order that the types of its cells give."""
        names = self.pandas_type.names(chunks) if self.pandas_type else date_names(chunks)
        labels = {label_key(cell): name for cell, name in names.items()}
        order = [*map(label_key, dict.fromkeys(ordered_cells(chunks))), *labels]
        return replace(self, value_labels=labels or self.value_labels, order=order)


@dataclass(frozen=True)
class Batch:
    """Some rows of some columns, with each row's line or row number in the file."""

    arrays: Sequence[pa.Array]
    numbers: Sequence[int]


@dataclass(frozen=True, eq=False)
class SourceColumn:
    """Every cell of a column. The chunks may differ in type."""

    field: Field
    chunks: Sequence[pa.Array]
    numbers: Sequence[Sequence[int]]
    row_word: str
    """Empty in a table of counts, whose rows are not the user's."""
    mark: Mark | None

    @property
    def name(self) -> str:
        return self.field.name

    def __len__(self) -> int:
        return sum(map(len, self.numbers))

    def place(self, row: int) -> str:
        """Where the user finds a cell: 'line 12 of column "risk"'."""
        if not self.row_word:
            return f"column {quoted(self.name)}"
        for numbers in self.numbers:
            if row < len(numbers):
                return f"{self.row_word} {numbers[row]} of column {quoted(self.name)}"
            row -= len(numbers)
        raise IndexError(row)


class SourceTable(ABC):
    row_word = "row"
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    stores_fractions = False
    """Whether a cell shown as 12.5% arrives as 0.125."""
    stores_numbers = True
    """Whether numbers are stored as numbers, so that a point is always a decimal point."""
    shows_percentages = False
    """Whether some cell of the workbook has a percentage format."""
    separator: str | None = None
    text: "TextStream | None" = None
    """The text that the table was parsed from, if any."""
    must_be_counted = False
    """Whether its rows are out of reach, or too many to hold."""
    declared_weight: str | None = None
    """The column that the file itself says to weight by."""
    row_names: Sequence[str] = ()
    """Names that the file gives its rows outside any column. Only a copy uses them."""
    has_r_labels = False
    """Whether it has value labels of R's, which no copy keeps."""
    lacks_unknown_codes = False
    """Whether codes that the file declares to mean unknown were emptied as it was read."""
    needs_byte_order_mark = False
    """Whether a UTF-8 copy needs a byte-order mark for Excel to show its accents."""

    def __init__(
        self, name: str, fields: Sequence[Field], sample: Sequence[Sequence[str]], whole: bool
    ) -> None:
        """`sample` has the first cells of each column; `whole` is true if there are no more."""
        limits.enforce(len(fields), limits.COLUMNS, name, "columns")
        self.name = name
        self.fields = _named(fields)
        self.names = tuple(each.name for each in self.fields)
        self.sample = dict(zip(self.names, sample, strict=True))
        self.whole = whole
        self.notes: list[Caveat] = []
        self._positions = {name: position for position, name in enumerate(self.names)}
        self._loaded: dict[str, SourceColumn] = {}

    @abstractmethod
    def batches(self, positions: Sequence[int], progress: Progress) -> Iterator[Batch]:
        """All rows of the columns at `positions`."""

    def typed_batches(
        self, positions: Sequence[int], numeric: Collection[int], progress: Progress
    ) -> Iterator[Batch]:
        """Like `batches`, but a text format may save time by parsing the `numeric` columns."""
        return self.batches(positions, progress)

    def verbatim(self, progress: Progress) -> Iterator[Batch]:
        """All rows of all columns, as they are in the file."""
        self.require_few_enough()
        return self.batches(range(len(self.fields)), progress)

    def uncalculated(self, position: int) -> Sequence[int]:
        """The rows where a column is empty because its formula was saved without a result."""
        return ()

    def percent_rows(self, name: str) -> Sequence[int] | None:
        """The rows where a column's cell is formatted as a percentage. None if it is not known."""
        return None

    def declared_missing(self, name: str) -> list[str]:
        """The numbers that the file itself declares to mean unknown in a column."""
        return []

    def source_of(self, name: str) -> tuple["SourceTable", str]:
        """The file's own table that holds a column, and its name there."""
        return self, name

    def field(self, name: str) -> Field:
        return self.fields[self._positions[name]]

    def matches(self, wanted: str) -> list[str]:
        """The columns that a typed name could mean, forgiving case and spacing."""
        if wanted in self._positions:
            return [wanted]
        for key in (tidy, label_key, _letters):
            target = key(wanted)
            if found := [each.name for each in self.fields if key(each.heading) == target != ""]:
                return found
        return []

    def find(self, wanted: str, option: str) -> str:
        """The one column that `wanted` names. A refusal points to `option`."""
        found = self.matches(wanted)
        if len(found) == 1:
            return found[0]
        if found:
            cause = f"{self.name} has duplicate columns named {quoted(wanted)}: {listed(found)}."
            raise CutlineError(cause, naming(option, "Choose one of them with {option}."))
        close = difflib.get_close_matches(wanted, self.names, n=3)
        hint = f"The closest: {listed(close)}." if close else f"It has {listed(self.names)}."
        cause = f"{self.name} has no column {quoted(wanted)}. {hint}"
        raise CutlineError(cause, naming(option, "Check {option}."))

    @cached
    def _bare(self, name: str) -> Sequence[str]:
        """The sample without units, flags and brackets, if it begins with any."""
        cells = self.sample[name]
        return list(map(bare, cells)) if any(bare(x) != x for x in cells[:20]) else cells

    def mark(self, name: str) -> Mark | None:
        """A column's decimal mark, as shown by its own numbers or else by other columns'."""
        cells = self._bare(name)
        own = proven_marks(cells)
        if self.stores_numbers and any("." in cell for cell in cells):
            return "." if "," not in own else None
        if own:
            return own.pop() if len(own) == 1 else None
        if not any("," in cell for cell in cells) and not any(cell.isdigit() for cell in cells):
            return None
        marks = self._marks or ({","} if self.separator == ";" else set())
        if marks == {","} and not self._marks and any("." in cell for cell in cells):
            return None
        return next(iter(marks)) if len(marks) == 1 else None

    def notation(self, name: str, *, alone: bool = False) -> Notation:
        """`alone` takes no other column as proof: sums of money may have a format of their own."""
        cells, unit = self._bare(name), self.field(name).unit
        mark = self.mark(name) or ("." if any("." in cell for cell in cells) else None)
        if self.stores_numbers or proven_marks(cells) or (mark in self._marks and not alone):
            return Notation(mark, unit=unit)
        has_hundreds = any(len(cell) == 3 and cell.isdigit() for cell in cells)
        with_decimals = (cell for cell in cells if not alone or (mark and mark in cell))
        return Notation(mark, next(filter(reads_two_ways, with_decimals), ""), has_hundreds, unit)

    @lazy
    def _marks(self) -> set[Mark]:
        return proven_marks(cell for cells in self.sample.values() for cell in cells[:200])

    def load(
        self, names: Sequence[str], numeric: Collection[str], progress: Progress
    ) -> dict[str, SourceColumn]:
        """Whole columns. Those loaded before are not read again."""
        if wanted := [name for name in dict.fromkeys(names) if name not in self._loaded]:
            self.require_few_enough()
            positions = [self._positions[name] for name in wanted]
            batches, rows = [], 0
            parsed = {self._positions[name] for name in numeric}
            for batch in self.typed_batches(positions, parsed, progress):
                rows += len(batch.numbers)
                limits.enforce(rows, limits.ROWS, self.name, "rows")
                limits.enforce(rows * len(wanted), limits.USED_CELLS, self.name, "cells in use")
                batches.append(batch)
            numbers = [batch.numbers for batch in batches]
            for index, name in enumerate(wanted):
                chunks = [batch.arrays[index] for batch in batches]
                self._loaded[name] = SourceColumn(
                    self.field(name).declared(chunks),
                    chunks,
                    numbers,
                    self.row_word,
                    self.mark(name),
                )
            # The first accent, and so the encoding, may come only with the last row.
            self.notes += [n for n in self.text.notes if n not in self.notes] if self.text else []
        return {name: self._loaded[name] for name in names}

    def require_few_enough(self) -> None:
        """For work that needs the rows themselves."""
        limits.enforce(self.must_be_counted * (limits.ROWS + 1), limits.ROWS, self.name, "rows")

    def require_rows(self) -> None:
        if not any(self.sample.values()):
            raise CutlineError(f"{self.name} has no rows of data, only a header.")


def _letters(name: str) -> str:
    """A name without separators: R writes Predicted.risk, and SPSS Predicted_risk."""
    return re.sub(r"[\s._-]+", "", label_key(name))


def _named(fields: Sequence[Field]) -> tuple[Field, ...]:
    names = [tidy(each.heading) or f"column {n}" for n, each in enumerate(fields, 1)]
    while len(uses := Counter(names)) < len(names):
        names = [f"{name} #{n}" if uses[name] > 1 else name for n, name in enumerate(names, 1)]
    return tuple(replace(each, name=name) for each, name in zip(fields, names, strict=True))
