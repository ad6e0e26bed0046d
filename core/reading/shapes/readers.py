"""For each shape, the column of plain numbers that a loaded column stands for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.core.arrays import Floats, as_decimals
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells import decorated, vocabulary
from cutline.core.reading.cells.buffers import as_text, cells_of, is_text, number_array, text_array
from cutline.core.reading.cells.categories import Category, names_of, read_categories
from cutline.core.reading.cells.numbers import NumericColumn, read_numbers
from cutline.core.reading.cells.spelling import label_key, listed, quoted, read_number
from cutline.core.reading.cells.table import SourceColumn, SourceTable
from cutline.core.reading.columns.calls import calls_for
from cutline.core.reading.columns.missing import codes_for
from cutline.core.reading.columns.outcomes import known_labels
from cutline.core.reading.shapes.units import expected_unit, require_one_unit


@dataclass(frozen=True)
class Given:
    column: SourceColumn
    other: str
    """What else the shape needs, if that has been stated or found."""
    loaded: Mapping[str, SourceColumn]
    table: SourceTable
    options: DataOptions
    facts: dict[str, str]
    """All that is recorded about the column, by key. A reader may add what new rows must match."""

    def numbers(self, column: SourceColumn | None = None) -> NumericColumn:
        column = self.column if column is None else column
        return read_numbers(column, codes_for(column.name, self.table, self.options))

    def with_values(self, values: Floats, about: str = "") -> SourceColumn:
        field = replace(self.column.field, description=f"{self.column.field.description} {about}")
        return replace(self.column, field=field, chunks=[number_array(values, nan_is_null=True)])

    def with_cells(self, change: Callable[[pa.Array], pa.Array]) -> SourceColumn | None:
        """None if no cell changes. Chunks of numbers are left alone."""
        chunks = [x if _is_number(x) else change(x) for x in self.column.chunks]
        is_same = all(new is old for new, old in zip(chunks, self.column.chunks, strict=True))
        return None if is_same else replace(self.column, chunks=chunks)


AS_RECORDED = "as recorded"
"""Marks a score in a record's new rows. No shape is then taken from its neighbours."""
_CYCLES = frozenset({"ct", "cq", "cp", "cycle", "cycles"})
Read = tuple[SourceColumn, str] | None
"""The plain column, and what to record with the shape. None if it does not have that shape."""


def _is_number(chunk: pa.Array) -> bool:
    return bool(pa.types.is_primitive(chunk.type) or pa.types.is_decimal(chunk.type))


def _element(chunk: pa.Array, pattern: str, group: str, place: int, size: int) -> pa.Array:
    """One of `size` values in each cell. Cells of another form stay as they are."""
    lists = chunk.storage if isinstance(chunk, pa.ExtensionArray) else chunk
    if pa.types.is_struct(lists.type) and "values" in lists.type.names:  # Spark's vector.
        lists = pc.struct_field(lists, "values")
    is_list = isinstance(lists, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray)
    if is_list and pc.unique(pc.list_value_length(lists).drop_null()).to_pylist() == [size]:
        return pc.list_element(lists, place)
    text = chunk if is_text(chunk) else as_text(chunk)
    if not pc.any(pc.match_substring_regex(text, r"[\[({]")).as_py():
        return chunk
    found = pc.struct_field(pc.extract_regex(text, pattern), group)
    return pc.coalesce(found, text) if found.null_count < len(found) else chunk


def _difference(given: Given, own: NumericColumn, other: NumericColumn) -> SourceColumn:
    """Rounded, so that the last digit, which a spreadsheet drops, cannot break a tie."""
    return given.with_values((own.values.astype(np.float64) - other.values).round(10), "logit")


def wrapped(given: Given) -> Read:
    column = given.with_cells(lambda chunk: _element(chunk, decorated.WRAPPED, "number", 0, 1))
    return None if column is None else (column, "")


def pair(given: Given) -> Read:
    """Two probabilities give the event's, and two logits their difference."""
    first, second = (
        given.with_cells(partial(_element, pattern=decorated.PAIR, group=name, place=at, size=2))
        for at, name in enumerate(("first", "second"))
    )
    if first is None or second is None:
        return None
    is_second = calls_for(
        given.options.positive or "1", [Category(given.other, label_key(given.other))]
    )
    own, other = map(given.numbers, (second, first) if is_second else (first, second))
    low, high = np.fmin(own.values, other.values), np.fmax(own.values, other.values)
    are_shares = not np.any((low < 0) | ((high > 1) & (np.abs(low + high - 100) > 2)))
    if are_shares and "logit" not in given.options.scale[:1]:
        return own.column, given.other
    return _difference(given, own, other), given.other


def logits(given: Given) -> Read:
    """The softmax of two logits is the logistic function of their difference."""
    return _difference(
        given, given.numbers(), given.numbers(given.loaded[given.other])
    ), given.other


def confidence(given: Given) -> Read:
    measured, call = given.numbers(), given.loaded[given.other]
    labels, event = read_categories(call), given.options.positive or "1"
    known = known_labels(labels.items, codes_for(call.name, given.table, given.options))
    events, whole = (
        calls_for(event, known),
        100 if measured.span[1] > 1 or measured.percent_signs else 1,
    )
    noes = [each for each in known if each not in events]
    studied = given.facts.setdefault("other call", noes[0].key) if noes else ""
    is_plain_no = vocabulary.sides([studied]) == [False]
    if noes[1:] or any(
        x.key != studied and not (is_plain_no and vocabulary.sides([x.key]) == [False])
        for x in noes
    ):
        raise CutlineError(
            f"Column {quoted(call.name)} holds {listed(names_of(known))}. As the predicted class, "
            f"it should hold only {quoted(event)} and {quoted(studied)}."
        )
    # Only a model whose own cut-off is not one half can call a class that is less likely than not.
    low, is_called = measured.values < 0.49 * whole, labels.rows_of(events)
    lowest = sum(
        np.fmin.reduce(measured.values[x], initial=np.inf)
        for x in (is_called, labels.rows_of(noes))
    )
    is_new = given.facts.get(AS_RECORDED) is not None
    if low.any() and (lowest < 0.99 * whole or (is_new and "uneven" not in given.facts)):
        raise CutlineError(
            f"The value {measured.first(low)} is too low to be the probability of the predicted "
            "class, as the column was taken to be."
        )
    given.facts.update({"uneven": ""} if low.any() else {})
    # By way of decimals: 1 − 0.8 is under 0.2 in floating point.
    values = as_decimals(measured.values)
    risks = np.where(is_called, values, np.round(whole - values, 15 - 2 * (whole > 1)))
    risks[~labels.rows_of(known)] = np.nan
    return given.with_values(risks, "%" * (whole > 1)), given.other


def measured(given: Given) -> Read:
    """Strips units and flags from the numbers, and records the one unit that they share."""
    units: list[str] = []

    def stripped(chunk: pa.Array) -> pa.Array:
        text = as_text(chunk)
        if not pc.any(pc.match_substring_regex(text, r"[^\d.,eE%\s+<>-]")).as_py():
            return chunk
        parts = pc.extract_regex(text, decorated.MEASURED)
        before, number, after = (pc.struct_field(parts, at) for at in range(3))
        ends = {x: decorated.unit_after(x) for x in cells_of(pc.unique(after.drop_null())[:1000])}
        known = [end for end, unit in ends.items() if unit is not None]
        units.extend(filter(None, ends.values()))
        is_known = pc.is_in(after, text_array(known).cast(after.type))
        around = pc.add(pc.binary_length(before), pc.binary_length(pc.utf8_trim_whitespace(after)))
        is_changed = pc.and_(is_known, around.cast(pa.bool_()))
        return pc.if_else(is_known, number, text) if pc.any(is_changed).as_py() else chunk

    if (column := given.with_cells(stripped)) is None:
        return None
    expected = given.other or expected_unit(column.name, given.options)
    unit = require_one_unit(units, expected, f"column {quoted(column.name)}")
    field = replace(column.field, description=unit or column.field.description)
    return replace(column, field=field), unit


def limit_words(given: Given) -> Read:
    """Reads words such as “<LOD” as just beyond the study's range, and records that range."""
    name, sides = given.column.name, dict[str, int]()
    for chunk in (as_text(each) for each in given.column.chunks if not _is_number(each)):
        words = chunk.filter(pc.match_substring_regex(chunk, "[A-Za-z]{2}"))
        sides |= {cell: decorated.beyond_limit(cell) for cell in cells_of(pc.unique(words)[:1000])}
    codes = set(map(label_key, codes_for(given.column.name, given.table, given.options)))
    sides = {cell: side for cell, side in sides.items() if side and label_key(cell) not in codes}
    is_measured = given.other or any(
        map(read_number, map(decorated.bare, given.table.sample[name]))
    )
    if not (sides and given.options.at_limit and is_measured):
        return None
    absent = list(filter(decorated.says_absent, sides))
    if _CYCLES.intersection(vocabulary.words_in(name)):
        sides |= dict.fromkeys(absent, 1)
    elif absent and (given.options.lower_is_positive or "undetermined" in map(label_key, absent)):
        raise CutlineError(
            f"{quoted(absent[0])} in column {quoted(name)} may lie below every value, as for a "
            "concentration, or above, as for a PCR's cycles. Write its limit, such as <5 or >40."
        )
    ends = given.other
    if not ends:
        rest = read_numbers(given.column, [*codes, *sides], at_limit=True)
        ends = f"{rest.span[0]:.15g} to {rest.span[1]:.15g}"
    low_text, high_text = (x.replace(".", given.column.mark or ".") for x in ends.split(" to "))
    limits = text_array(
        [f"<{low_text}" if side < 0 else f">{high_text}" for side in sides.values()]
    )

    def replaced(chunk: pa.Array) -> pa.Array:
        text = as_text(chunk).cast(pa.large_string())
        return pc.coalesce(limits.take(pc.index_in(text, text_array(list(sides)))), text)

    column = given.with_cells(replaced)
    return None if column is None or "nan" in ends else (column, ends)


def half_precision(given: Given) -> Read:
    """A float16 0.2 is 0.19995, so each value is read as the decimal that it shows."""
    if not all(chunk.type == pa.float16() for chunk in given.column.chunks):
        return None
    distinct, places = np.unique(given.numbers().values.astype(np.float16), return_inverse=True)
    return given.with_values(distinct.astype(str).astype(np.float32)[places]), ""
