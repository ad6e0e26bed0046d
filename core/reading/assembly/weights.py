"""A column of weights, which are read as numbers of people."""

from collections.abc import Iterator, Sequence

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.reading.cells.numbers import read_numbers
from cutline.core.reading.cells.spelling import (
    quoted,
)
from cutline.core.reading.cells.table import SourceColumn

SMALL_WEIGHT = 0.9
"""The mean weight below which intervals are noticeably wider."""


def read_weights(column: SourceColumn, missing_codes: Sequence[str] = ()) -> Floats:
    measured = read_numbers(column, missing_codes)
    if (absent := np.isnan(measured.values)).any():
        raise CutlineError(
            f"There is no weight in {column.place(int(np.argmax(absent)))}. Every row needs one."
        )
    if (negative := measured.values < 0).any():
        raise CutlineError(f"The weight {measured.first(negative)} is negative.")
    if measured.span[1] > 2**53:
        raise CutlineError(f"The weight {measured.first(measured.values > 2**53)} is too large.")
    return measured.values.astype(np.float64, copy=False)


def fractional_notes(name: str, weight: Floats) -> Iterator[Caveat]:
    if np.any(weight != np.round(weight)):
        message = (
            f"The weights in {quoted(name)} are not whole numbers, but are read as numbers of "
            "people. If they are sampling weights, the intervals do not allow for that."
        )
        yield Caveat("fractional-weights", "Weights are not counts", message)


def small_weight_notes(people: float, rows: int, *, has_sites: bool) -> Iterator[Caveat]:
    if people < SMALL_WEIGHT * rows:
        total = f"{people:,.0f}" if people >= 100 else f"{people:.3g}"
        yield Caveat(
            "small-weights",
            "The weights add up to less than the number of rows",
            f"The {rows:,} rows weigh {total} in all, and are taken as that many people, so "
            "intervals are wide or missing, and faults may go unnoticed."
            + " The averages across sites are distorted too."
            * has_sites,
            "import",
            "If each row is a person, scale the weights to average 1.",
        )
