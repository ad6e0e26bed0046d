"""Every number format, written once. None of them rounds a small value to a flat 0 or 100%."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from cutline.core.data.estimate import TIE, Estimate
from cutline.core.data.units import Units, with_unit
from cutline.core.evidence.measures.model_measures import Form

UNDEFINED = "not defined"
NOT_ESTIMABLE = "not estimable"
PENDING = "…"
UNLIKELY = 1 / 3
"""A lower chance is called unlikely."""
WHOLE = 1e-6
"""A count this close to an integer is written as one."""

Bounds = tuple[float, ...]
"""Figures that a number will be read against: 98.7% must not be rounded onto a bound of 99%."""


@lru_cache(maxsize=4096)
def fixed(value: float, decimals: int) -> str:
    if math.isnan(value):
        return UNDEFINED
    return f"{value:z,.{decimals}f}".replace("-", "−").replace("inf", "infinite")


def _decimals(value: float, digits: int) -> int:
    if not value or not math.isfinite(value):
        return 0
    return max(0, digits - 1 - math.floor(math.log10(abs(value))))


def round_up(value: float, steps: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The first of `steps`, times a power of ten, that is at least `value`."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in steps if step * decade >= value * (1 - 1e-9))


def short(value: float, digits: int = 3) -> str:
    """To so many significant digits, or a whole number, without trailing zeros."""
    text = fixed(value, _decimals(value, digits))
    return text.rstrip("0").rstrip(".") if "." in text else text


def in_full(value: float, shift: int = 0) -> str:
    """Every digit, as a cut-off needs; `shift` moves the decimal point without rounding."""
    size = Decimal(repr(abs(float(value)))).scaleb(shift).normalize()
    sign = "−" if value < 0 else ""
    return f"{sign}{size:f}" if -9 < size.adjusted() < 16 else f"{sign}{size:e}"


def threshold(value: float, is_risk: bool) -> str:
    return f"{in_full(value, 2)}%" if is_risk else in_full(value)


def cutoff(value: float, units: Units, *, roughly: bool = False) -> str:
    """A threshold with its unit, or as its word."""
    if units.words and 0 < value <= len(units.words):
        place = math.floor(value) if units.lower_is_positive else math.ceil(value)
        return f"“{units.words[max(place, 1) - 1]}”"
    return with_unit((rough_threshold if roughly else threshold)(value, units.is_risk), units.unit)


@lru_cache(maxsize=1024)
def rough_threshold(value: float, is_risk: bool) -> str:
    """Rounded for display. Use `threshold` for a cut-off that someone will apply."""
    if not is_risk:
        return short(value)
    return f"{short(value * 100, 2 if value < 0.99 else max(4, 2 + _share_decimals(value)))}%"


@lru_cache(maxsize=4096)
def count(value: float) -> str:
    if math.isnan(value):
        return NOT_ESTIMABLE
    if 1e-9 < abs(value) < 0.095:
        return short(value, 1)
    return fixed(value, 0 if abs(value - round(value)) < WHOLE or abs(value) >= 100 else 1)


def json_count(value: float) -> int | float | None:
    """A count for the JSON: an integer where it is one, and null where it is not defined."""
    if not math.isfinite(value):
        return None
    return round(value) if abs(value - round(value)) < 1e-9 else float(value)


def amount(value: float) -> str:
    """A number of people per base, such as a net benefit per 1,000."""
    size = abs(value)
    return fixed(value, 0 if size >= 20 or size < 1e-9 else max(1, _decimals(size, 1)))


def rough_amount(value: float) -> str:
    return "under 0.1" if value < 0.1 else f"about {amount(value)}"


def _share_decimals(share: float) -> int:
    """Enough decimals that a share strictly between 0 and 1 never reads 0% or 100%."""
    edge = min(abs(share), abs(1 - share)) * 100
    if not edge > 1e-9:
        return 0
    if abs(share) < 0.095:
        return _decimals(edge, 2)
    return _decimals(edge, 1) if edge < 1 else 0


def beside(text: str, value: float, bounds: Bounds, scale: float = 1) -> str:
    """`text`, which shows `value * scale`, with enough decimals to compare with each bound."""

    def sides(number: float) -> list[int]:
        return [int(number > each + TIE) - int(number < each - TIE) for each in bounds]

    if not bounds or not math.isfinite(value):
        return text
    for decimals in range(len(text.partition(".")[2]), 15):
        if sides(round(value * scale, decimals) / scale) == sides(value):
            break
    return fixed(value * scale, decimals)


def percent(share: float, decimals: int = 0, bounds: Bounds = ()) -> str:
    if not math.isfinite(share):
        return UNDEFINED
    text = fixed(share * 100, max(decimals, _share_decimals(share)))
    return f"{beside(text, share, bounds, 100)}%"


def chance(share: float, wanted: float = 0) -> str:
    """It never reads 0% or 100%, which would claim certainty, nor `wanted` if it is short of it."""
    if math.isnan(share):
        return UNDEFINED
    if share < wanted - TIE and round(share, 2) >= wanted:
        return percent(share, bounds=(wanted,))
    return "over 99%" if share >= 0.995 else "under 1%" if share <= 0.005 else f"{share:.0%}"


def p_value(p: float) -> str:
    if math.isnan(p):
        return f"p {UNDEFINED}"
    return "p < 0.001" if p < 0.001 else f"p = {p:.{3 if p < 0.1 else 2}f}"


def ratio(value: float | Fraction) -> str:
    """A cost ratio: 9, 2.5, or 1/4 when a false alarm is the worse error."""
    decimal = short(float(value))
    if 0 < value < 1 and round(float(1 / value), 2) > 1:
        inverse = short(float(1 / value))
        if len(inverse) <= len(decimal) or value < 0.1:
            return f"1/{inverse}"
    return decimal


def rough_ratio(value: float) -> str:
    """To two significant digits, for a cost ratio that was found by a search on a grid."""
    tidy = float(f"{max(value, 1 / value):.2g}")
    return ratio(tidy if value >= 1 else 1 / tidy)


def ratio_range(low: float, high: float) -> str:
    return f"{rough_ratio(low)} to {rough_ratio(high)}"


def value_of(value: float, form: Form, base: int, bounds: Bounds = ()) -> str:
    if form == "share":
        return percent(value, bounds=bounds)
    if form == "per base":
        return beside(amount(value * base), value, bounds, base)
    size = abs(value)
    decimals = 0 if size >= 100 else 1 if size >= 10 else 2 if size >= 1.0005 else 3
    if 1e-9 < 1 - size < 0.001:
        # An AUROC of 0.9997 is not a perfect one.
        decimals = _decimals(1 - size, 1)
    elif 1e-9 <= size < 0.01:
        decimals = _decimals(size, 2)
    return beside(fixed(value, decimals), value, bounds)


def interval_of(estimate: Estimate, form: Form, base: int, bounds: Bounds = ()) -> str:
    if not estimate.has_interval:
        return ""
    low, high = (value_of(end, form, base, bounds) for end in (estimate.low, estimate.high))
    if form == "share" and estimate.low >= 0:
        return f"{low.removesuffix('%')}–{high.removesuffix('%')}"
    return f"{low} to {high}"


def estimate_of(
    estimate: Estimate, form: Form = "number", base: int = 1000, bounds: Bounds = ()
) -> str:
    value = value_of(estimate.value, form, base, bounds)
    interval = interval_of(estimate, form, base, bounds)
    return f"{value} ({interval})" if interval else value


def is_whole(count: float) -> bool:
    return abs(count - round(count)) < WHOLE
