"""Groups that are bands of a number, written COL:EDGES. A band includes its lower edge."""

import math
import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from cutline.core.arrays import Integers
from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells.categories import Category
from cutline.core.reading.cells.numbers import NumericColumn
from cutline.core.reading.cells.spelling import listed, quoted, read_number, spell
from cutline.core.reading.cells.table import SourceTable

MANY_GROUPS = 12
"""A column with more different numbers than this is likelier a measurement than a set of codes."""


def split_edges(text: str) -> tuple[str, str | None]:
    """The column and the edges of "age:50,65". Other text is all the column's name."""
    found = re.fullmatch(r"(.+):([-+.\s]*\d[-+.,\de\s]*)", text, re.DOTALL)
    return (found[1], found[2]) if found else (text, None)


def with_edges(table: SourceTable, options: DataOptions) -> DataOptions:
    """The options with each group's column and edges apart, unless a column has the whole name."""

    def parts(given: str) -> tuple[str, str | None]:
        column, colon, edges = given.rpartition(":")
        if colon and not table.matches(given) and (table.matches(column) or split_edges(given)[1]):
            return column, edges
        return given, dict(options.edges).get(given)

    pairs = list(dict.fromkeys(map(parts, filter(None, options.group))))
    banded = tuple((column, edges) for column, edges in pairs if edges is not None)
    return replace(options, group=tuple(column for column, _ in pairs), edges=banded)


def parse_edges(text: str) -> list[float]:
    numbers = [read_number(each, ".") for each in text.split(",")]
    edges = [each.value for each in numbers if each and not (each.bound or each.percent)]
    if len(edges) < len(numbers) or not all(
        a < b for a, b in pairwise([-math.inf, *edges, math.inf])
    ):
        raise CutlineError(
            f"The edges of the bands, {quoted(text)}, should be ascending numbers with commas "
            "between them, such as 50,65."
        )
    return edges


def band_codes(measured: NumericColumn, edges: list[float]) -> Integers:
    """Each row's band. A row without a number gets the code after the last band's."""
    below, above = measured.below, measured.above
    if (below is not None and edges[0] < below) or (above is not None and edges[-1] > above):
        limit = f"<{spell(below)}" if below is not None and edges[0] < below else f">{spell(above)}"
        raise CutlineError(
            f"Column {quoted(measured.name)} has the value {limit}, which could lie in more than "
            "one band. Keep the edges within that limit."
        )
    values = measured.values
    with np.errstate(over="ignore"):
        # At the column's own precision: a stored float32 0.7 is below the float64 0.7.
        codes = np.array(edges, values.dtype).searchsorted(values, side="right")
    return np.where(np.isnan(values), len(edges) + 1, codes).astype(np.int32)


def empty_band_notes(measured: NumericColumn, names: list[str], codes: Integers) -> list[Caveat]:
    sizes = np.bincount(codes, minlength=len(names))
    if not (empty := [name for name, size in zip(names, sizes, strict=False) if not size]):
        return []
    low, high = (f"{end:.4g}" for end in measured.span)
    message = (
        f"Nobody is in {listed(empty)}, since {quoted(measured.name)} runs from {low} to {high} "
        "with no value there. The edges are in the column's own units."
    )
    return [Caveat("empty-bands", "Not every band has people in it", message)]


def many_groups_notes(column: str, groups: tuple[Category, ...]) -> list[Caveat]:
    """Notes that a measurement made a group of each value, and suggests edges for it."""
    values = sorted(number.value for each in groups if (number := read_number(each.name)))
    if len(values) <= MANY_GROUPS:
        return []
    thirds = (float(f"{values[len(values) * third // 3]:.2g}") for third in (1, 2))
    edges = ",".join(map(spell, dict.fromkeys(thirds)))
    example = f"{edges} (as {quoted(f'{column}:{edges}')} on the command line)"
    message = f"Column {quoted(column)} holds numbers, and each became a group of its own."
    advice = f"If they are measurements, give the edges of a few bands instead, such as {example}."
    return [Caveat("many-groups", f"There are {len(groups):,} groups", message, advice=advice)]
