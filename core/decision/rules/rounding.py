"""Round cut-offs. A rule searches the scores rounded down to a multiple, and so finds one."""

import math
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from functools import cache

import numpy as np

from cutline.core.arrays import Floats, Numbers
from cutline.core.caching import cached
from cutline.core.data.units import Units, exact
from cutline.core.errors import CutlineError
from cutline.core.evidence.model import Model


@cache
def _contexts(digits: int) -> list[Context]:
    return [Context(digits, each) for each in (ROUND_FLOOR, ROUND_CEILING)]


def down_and_up(value: float, digits: int) -> list[Decimal]:
    """Rounded both ways to so many significant digits."""
    return [each.plus(Decimal(repr(value))) for each in _contexts(digits)]


def multiples(counts: Numbers, step: float) -> Floats:
    """So many steps, as the decimals that they are: 3 × 0.1 is not 0.3 in floating point."""
    decimals = max(-int(Decimal(repr(step)).normalize().as_tuple().exponent), 0)
    return np.asarray(np.round(counts * step, decimals))


def multiples_around(values: Floats, step: float) -> Floats:
    """Ascending, from one that is below every finite value to one that is above them all."""
    counts = np.unique(np.floor(values[np.isfinite(values)] / step))
    return multiples(np.unique([counts - 1, counts, counts + 1]), step)


def nearest_multiple(threshold: float, step: float) -> Fraction | float:
    return threshold if math.isinf(threshold) else round(threshold / step) * exact(step)


def _with_round_limits(units: Units, step: float) -> Units:
    """A limit such as <1.9 is itself a cut-off to search, so it moves inwards to a multiple."""
    whole = exact(step) * (100 if units.scale == "percent" else 1)
    below = units.below and float(math.ceil(exact(units.below) / whole) * whole)
    above = units.above and float(math.floor(exact(units.above) / whole) * whole)
    return replace(units, below=below, above=above)


@cached
def rounded_down(model: Model, step: float) -> Model:
    units = model.units
    if units.is_risk and step > 0.5:
        raise CutlineError(
            f"“{model.name}” is a risk from 0 to 1, so its cut-offs cannot be multiples of "
            f"{step:g}.",
            "For whole percentages, give {round_to:0.01}.",
        )
    if units.published:
        kept = tuple(x for x in units.published if exact(x) % exact(step) == 0)
        if not kept:
            raise CutlineError(
                f"None of the paper's cut-offs is a multiple of {step:g}, and it has figures for "
                "no others.",
                "Leave out {round_to}.",
            )
        return model.coarsened(lambda levels: levels, replace(units, published=kept))

    # On the logit scale a risk of 0 is infinite, which a table cannot hold. Cases and controls
    # must share what stands in for it, or the search would find a cut-off between the two.
    bottom = min(float(each.levels.min(initial=0)) for each in model.sorted_scores) - 50 - step

    def floor(levels: Floats) -> Floats:
        if units.is_risk:
            stops = units.levels_of_risks(multiples_around(units.risks(levels), step).clip(0, 1))
        else:
            stops = multiples_around(levels, step).astype(np.float32 if units.float32 else float)
        stops = np.maximum(stops.astype(float), bottom)
        return np.asarray(stops.take(stops.searchsorted(levels, side="right") - 1, mode="clip"))

    if (lowest := units.lowest) is None:
        return model.coarsened(floor, _with_round_limits(units, step))
    # Those with no score in time stay below every cut-off.
    floored = floor(np.array([lowest]))[0]
    return model.coarsened(
        lambda levels: np.where(levels < lowest, np.nextafter(floored, -np.inf), floor(levels)),
        replace(_with_round_limits(units, step), lowest=float(floored)),
    )
