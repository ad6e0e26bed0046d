"""The cut-off as people read and apply it: short, yet flagging exactly the people counted."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from cutline.core.caching import cached
from cutline.core.data.units import Units, exact
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.rules.rounding import down_and_up
from cutline.core.evidence.model import Model

FEWEST_DIGITS = 3
TYPED_DIGITS = 6
_ALL = 17


@dataclass(frozen=True)
class Printed:
    threshold: float
    """A risk, or a raw score. Infinite when the rule is "no one" or "everyone"."""
    own: float
    """In the file's own units."""


@cached
def printed_cutoff(model: Model, cutoff: Cutoff) -> Printed:
    units = model.units
    if not math.isfinite(cutoff.level):
        return Printed(cutoff.threshold, units.orient(cutoff.level))
    wanted = model.rows_below(cutoff.level)

    def same_people(level: float) -> bool:
        stays_sure = not cutoff.rule.is_sure or cutoff.keeps_bound(level)
        is_usable = level >= cutoff.lowest and _decides(units, level)
        return model.rows_below(level) == wanted and stays_sure and is_usable

    keep = (
        _ALL if cutoff.round_to else FEWEST_DIGITS if cutoff.definition.is_fitted else TYPED_DIGITS
    )
    threshold = shortest(
        cutoff.threshold, keep, lambda value: same_people(units.level_of_threshold(exact(value)))
    )
    own = units.own_of_threshold(exact(threshold))
    if units.scale == "logit" or not same_people(units.level_of_own(own)):
        # A logit is no decimal shift of its risk, and far enough out the risk rounds to 1.
        start = own if same_people(units.level_of_own(own)) else units.own_of_level(cutoff.level)
        own = shortest(start, FEWEST_DIGITS, lambda value: same_people(units.level_of_own(value)))
    return Printed(threshold, own)


def _decides(units: Units, level: float) -> bool:
    return (not units.has_limits or bool(units.decides(level))) and not units.splits_bin(level)


def shortest(value: float, keep: int, acceptable: Callable[[float], bool]) -> float:
    """The acceptable rounding with the fewest digits. A value of up to `keep` digits stays."""
    decimal = Decimal(repr(value))
    if len(decimal.normalize().as_tuple().digits) <= keep and acceptable(value):
        return value
    for digits in range(FEWEST_DIGITS, 18):
        for candidate in sorted(down_and_up(value, digits), key=lambda x: abs(x - decimal)):
            if acceptable(float(candidate)):
                return float(candidate)
    return value
