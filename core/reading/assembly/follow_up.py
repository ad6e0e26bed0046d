"""A column of follow-up times."""

from collections.abc import Sequence

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.errors import CutlineError
from cutline.core.reading.cells.numbers import read_numbers
from cutline.core.reading.cells.spelling import (
    spell,
)
from cutline.core.reading.cells.table import SourceColumn


def read_follow_up(column: SourceColumn, missing_codes: Sequence[str], horizon: float) -> Floats:
    measured = read_numbers(column, missing_codes)
    if (negative := measured.values < 0).any():
        raise CutlineError(
            f"The follow-up time {measured.first(negative)} is negative.",
            "If it is a code for unknown, add {missing:{code}}.",
            code=spell(measured.value_at(negative)),
        )
    time = measured.values.astype(np.float64, copy=False)
    if measured.values.dtype == np.float32:
        # A stored 0.1 widens to just past a horizon of 0.1, but ended on it.
        with np.errstate(over="ignore"):
            time[measured.values == np.float32(horizon)] = horizon
    return time
