"""A recorded cut-off as a level of new scores, which may be in other units or another precision."""

import math

import numpy as np

from cutline.core.data.cohort import Score
from cutline.core.data.units import EVERYONE, NO_ONE, exact
from cutline.core.decision.rules.rounding import down_and_up
from cutline.core.errors import CutlineError
from cutline.core.records.format import v1
from cutline.core.records.record import Record
from cutline.core.records.use.score_checks import (
    are_risks_for_answers,
    is_yes_no_test,
    refuse_other_mark,
    refuse_other_percentages,
    refuse_other_units,
)
from cutline.core.report.text import numbers


def sign_of(cutoff: v1.Cutoff) -> int:
    """What turns a value in the column's own units into a level, and back."""
    return 1 if cutoff.own_comparison == ">=" else -1


def bound_of(cutoff: v1.Cutoff) -> float:
    """The cut-off in the column's own units, adjusted for float32 scores."""
    assert cutoff.own_threshold is not None
    if not cutoff.single_precision:
        return cutoff.own_threshold
    return single_bound(cutoff.own_threshold, sign_of(cutoff))


def single_bound(value: float, sign: int) -> float:
    """A bound just below a float32 or, if `sign` is negative, just above it.

    A float32 0.7 may be read as 0.7 or as 0.699999988. The bound takes in both, and neither form of
    the next float32.
    """
    if abs(level := sign * value) > float(np.finfo(np.float32).max):
        return value
    single = np.float32(level)
    lowest = min(float(single), float(str(single)))
    shortened = (float(down_and_up(lowest, digits)[0]) for digits in range(1, 18))
    return sign * next(each for each in shortened if np.float32(each) == single) + 0.0


def level_for(cutoff: v1.Cutoff, score: Score, *, scale_is_stated: bool) -> float:
    """The cut-off as a level of these scores."""
    units = score.units
    if cutoff.acts_on in ("everyone", "no one"):
        return EVERYONE if cutoff.acts_on == "everyone" else NO_ONE
    if cutoff.threshold is None or cutoff.own_threshold is None:
        raise CutlineError("This record has no cut-off on the score.")
    refuse_other_mark(cutoff.decimal_mark, score)
    refuse_other_percentages(cutoff, score)
    if not scale_is_stated:
        refuse_other_units(cutoff, score)
    if are_risks_for_answers(cutoff, score):
        level = units.level_of_own({"percent": 50, "logit": 0}.get(units.scale, 0.5))
        # At exactly one half, `predict` says no.
        level = level if units.lower_is_positive else math.nextafter(level, math.inf)
    elif units.scale != cutoff.scale and not is_yes_no_test(cutoff):
        level = units.level_of_threshold(exact(cutoff.threshold))
    else:
        level = units.level_of_own(bound_of(cutoff))
    if not units.decides(level):
        raise CutlineError(
            f"The cut-off of {numbers.in_full(cutoff.own_threshold)} cannot be applied to "
            f"“{score.name}”: some values are known only by a limit, and could lie on either side."
        )
    if units.splits_bin(level):
        raise CutlineError(
            f"“{score.name}” has so many different values that it was counted in bins, and the "
            f"cut-off of {numbers.in_full(cutoff.own_threshold)} lies inside one. Collect the "
            "rows, or review a part of them."
        )
    return level


def codes_for_unknown(record: Record, column: str, *, single: bool) -> list[float]:
    """The numbers that mean unknown, such as 999, which a database would take for scores."""
    from cutline.core.reading.cells.numbers import numeric_codes
    from cutline.core.reading.cohorts import array_table
    from cutline.core.reading.columns.missing import codes_for

    options = record.data_options
    codes = numeric_codes(codes_for(column, array_table({column: np.zeros(1)}), options))
    if single:
        with np.errstate(over="ignore"):
            codes += np.array(codes, np.float32).tolist()
    return sorted(set(filter(math.isfinite, codes)))
