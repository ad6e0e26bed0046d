"""A column as numbers, correctly rounded and in its own precision."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.core.arrays import Booleans, Floats
from cutline.core.caching import lazy
from cutline.core.data.notation import InclusiveLimits
from cutline.core.errors import CutlineError
from cutline.core.reading import limits
from cutline.core.reading.cells.buffers import as_text, cells_of, mask_array, mask_of, values_of
from cutline.core.reading.cells.decorated import MANY, beyond_limit, pair_in
from cutline.core.reading.cells.spelling import (
    label_key,
    lacks_number,
    quoted,
    read_number,
    spell,
    tidy,
)
from cutline.core.reading.cells.table import SourceColumn

_BAND = re.compile(r"\{'left': .*|\([^,]+, [^,]+\]|\[[^,]+, [^,]+\)")
"""From `pd.cut`, as Arrow stores it or as it is printed."""
_DURATION = re.compile(r"(-?\d+ days?,? )?\+?\d+:\d\d:\d\d(\.\d+)?|-?\d+ days?")
"""A timedelta, as Python or pandas prints it."""
_RESULTS = (
    "low",
    "very low",
    "medium",
    "high",
    "very high",
    "normal",
    "pos",
    "positive",
    "detected",
)
_PLAIN = r"^-?(\d+(MARK\d*)?|MARK\d+)([eE][+-]?\d+)?$"


@dataclass(frozen=True, eq=False)
class NumericColumn:
    """A column's finite numbers, with NaN where there is none."""

    column: SourceColumn
    values: Floats
    percent_signs: bool = False
    bare_row: int | None = None
    """In a column with percent signs, the first row whose number has none and is not zero."""
    below: float | None = None
    above: float | None = None
    inclusive_limits: InclusiveLimits = ()

    @property
    def name(self) -> str:
        return self.column.name

    @lazy
    def span(self) -> tuple[float, float]:
        """The lowest and highest value; NaN if there are none."""
        return float(np.fmin.reduce(self.values)), float(np.fmax.reduce(self.values))

    def value_at(self, rows: Booleans) -> float:
        """The value in the first of `rows`. By way of text, so that a float32 0.1 stays 0.1."""
        return float(str(self.values[np.argmax(rows)]))

    def first(self, rows: Booleans) -> str:
        """The first of `rows`, for a message: '1.2 in line 5 of column "risk"'."""
        return f"{spell(self.value_at(rows))} in {self.column.place(int(np.argmax(rows)))}"


def numeric_codes(missing: Iterable[str]) -> list[float]:
    numbers = (read_number(code) for code in missing)
    return [number.value for number in numbers if number and not number.bound]


def read_numbers(
    column: SourceColumn,
    missing: Collection[str] = (),
    *,
    at_limit: bool | None = None,
    as_fractions: bool = False,
) -> NumericColumn:
    """`at_limit` reads "<5" as just under 5, and is None for a column that allows no limits.

    `as_fractions` reads 12.5% as 0.125.
    """
    parser = _Parser(column, set(map(label_key, missing)), at_limit, as_fractions)
    single = all(chunk.type in (pa.float32(), pa.float16()) for chunk in column.chunks)
    values: Floats = np.empty(len(column), np.float32 if single else np.float64)
    percent = np.zeros(len(column), bool)
    start = 0
    for chunk in column.chunks:
        stop = start + len(chunk)
        with np.errstate(invalid="ignore"):  # A signalling NaN warns when it is cast to float32.
            values[start:stop], percent[start:stop] = parser.parse(chunk, start)
        start = stop
    for code in numeric_codes(missing):
        with np.errstate(over="ignore"):
            values[values == values.dtype.type(code)] = np.nan
    if (infinite := np.isinf(values)).any():
        raise CutlineError(
            f"The value {NumericColumn(column, values).first(infinite)} is not a finite number. "
            "If it is a real extreme, put a number beyond all the others in its place.",
            "If it means unknown, add {missing:{code}}.",
            code=str(values[infinite][0]),
        )
    bare = np.flatnonzero(~percent & (np.abs(values) > 0)) if percent.any() else np.empty(0)
    return NumericColumn(
        column,
        values,
        percent_signs=bool(percent.any()),
        bare_row=int(bare[0]) if len(bare) else None,
        below=max(parser.bounds[-1], default=None),
        above=min(parser.bounds[1], default=None),
        inclusive_limits=tuple(sorted(parser.inclusive)),
    )


@dataclass
class _Parser:
    _column: SourceColumn
    _missing: Collection[str]
    """The `label_key` of each code."""
    _at_limit: bool | None
    _as_fractions: bool
    bounds: dict[int, set[float]] = field(default_factory=lambda: {-1: set(), 1: set()})
    """The limits met so far, by `Number.bound`."""
    inclusive: set[tuple[int, float]] = field(default_factory=set)

    def parse(self, chunk: pa.Array, start: int) -> tuple[Floats, Booleans]:
        """A chunk's values, and which of them had a percent sign."""
        if pa.types.is_dictionary(chunk.type):
            chunk = chunk.dictionary_decode()
        kind = chunk.type
        if pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_boolean(kind):
            return _doubles(chunk), np.zeros(len(chunk), bool)
        return self._parse_text(as_text(chunk), start)

    def _parse_text(self, text: pa.Array, start: int) -> tuple[Floats, Booleans]:
        """Plain numbers are parsed together, and the others once for each spelling."""
        digits = pc.utf8_trim_whitespace(text)
        percent = np.zeros(len(text), bool)
        if not self._as_fractions and (percent := mask_of(pc.ends_with(digits, "%"))).any():
            digits = pc.utf8_rtrim_whitespace(pc.utf8_rtrim(digits, "%"))
        comma = self._column.mark == ","
        plain = mask_of(
            pc.match_substring_regex(digits, _PLAIN.replace("MARK", "," if comma else r"\."))
        )
        digits = digits.filter(mask_array(plain))
        values = np.full(len(text), np.nan)
        values[plain] = _doubles(pc.replace_substring(digits, ",", ".") if comma else digits)

        others = ~plain & mask_of(text.is_valid())
        rows = np.flatnonzero(others)
        encoded = text.filter(mask_array(others)).dictionary_encode()
        indices = values_of(encoded.indices, 0)
        firsts = rows[np.unique(indices, return_index=True)[1]] + start
        cells = zip(cells_of(encoded.dictionary), firsts.tolist(), strict=True)
        if parsed := [self._parse_cell(cell, row) for cell, row in cells]:
            values[rows], percent[rows] = (
                np.array(each)[indices] for each in zip(*parsed, strict=True)
            )
        return values, percent

    def _parse_cell(self, cell: str, row: int) -> tuple[float, bool]:
        place = self._column.place
        if len(cell) > limits.CELL_CHARACTERS:
            subject = f"The cell in {place(row)}"
            limits.enforce(len(cell), limits.CELL_CHARACTERS, subject, "characters")
        if lacks_number(cell) or label_key(cell) in self._missing:
            return np.nan, False
        number = read_number(cell, self._column.mark)
        signs = [each for each in cell if unicodedata.category(each) == "Sc"]
        if number is None and signs and any(map(str.isdigit, cell)):
            raise CutlineError(
                f"{quoted(cell)} in {place(row)} has a currency sign. Save the column as plain "
                f"numbers, without the “{signs[0]}”."
            )
        if number is None or (number.bound and self._at_limit is None):
            raise self._not_a_number(cell, row)
        if number.doubtful:
            raise CutlineError(
                f"The comma of {quoted(cell)} in {place(row)} may mark decimals or thousands. "
                "Save the column with decimal points and without thousands separators."
            )
        value = number.value
        if number.percent and self._as_fractions:
            value = float(Decimal(number.digits).scaleb(-2))
        if number.bound:
            if not self._at_limit:
                raise CutlineError(
                    f"{quoted(cell)} in {place(row)} is a limit, not a value. Leaving such rows "
                    "out would bias the results, but they can be read as just beyond the limit.",
                    "To do that, use {at_limit:True}.",
                )
            self.bounds[number.bound].add(value)
            if number.is_inclusive:
                self.inclusive.add((number.bound, value))
            value = float(np.nextafter(value, number.bound * np.inf))
        return value, number.percent and not self._as_fractions

    def _not_a_number(self, cell: str, row: int) -> CutlineError:
        """Only what says nothing of the value may be left out."""
        found, takes_limits = (
            f"{quoted(cell)} in {self._column.place(row)}",
            self._at_limit is not None,
        )
        if takes_limits and beyond_limit(cell):
            return CutlineError(
                f"{found} is a result beyond a limit. Leaving such rows out would bias the "
                "results, but they can be read as just beyond the values that were measured.",
                "To do that, use {at_limit:True}.",
            )
        if _BAND.fullmatch(cell):
            return CutlineError(
                f"Column {quoted(self._column.name)} holds bands, not numbers. Give the values "
                "that they were cut from, or number the bands."
            )
        if _DURATION.fullmatch(cell.strip()):
            return CutlineError(
                f"{found} is a length of time, not a number. Give the whole column as plain "
                "numbers in one unit, such as days."
            )
        if MANY.match(cell) or pair_in(cell):
            return CutlineError(
                f"{found} holds several values. Save the event's in a column of its own, or "
                "give each class a column."
            )
        if takes_limits and re.fullmatch(r"(?i)\s*\d+ ?([a-d]|\++)\s*|\s*\++\s*|trace", cell):
            return CutlineError(
                f"{found} is not a number, but may be one of several ordered categories.",
                "If so, give their order with {levels}, the lowest first.",
            )
        if takes_limits and (re.match(r"\W*\d", cell) or label_key(cell) in _RESULTS):
            return CutlineError(
                f"{found} is not a number, but seems to be a result. Correct it: leaving such "
                "rows out could bias the results."
            )
        doubt = " If it means “not detected”, write that." * (label_key(cell) in ("nd", "n.d."))
        return CutlineError(
            f"{found} is not a number. Correct it, or count it as missing.{doubt}",
            "If it means unknown, add {missing:{code}}.",
            code=tidy(cell[:60]),
        )


def _doubles(array: pa.Array) -> Floats:
    return values_of(array.cast(pa.float64(), safe=False), np.nan)
