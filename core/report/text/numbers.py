"""Every number format, written once. None of them rounds a small value to a flat 0 or 100%."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from cutline.core.data.estimate import Estimate
from cutline.core.evidence.measures.model_measures import Form

UNDEFINED = "not defined"
NOT_ESTIMABLE = "not estimable"
PENDING = "…"


def _signed(text: str) -> str:
    """With a true minus sign, and none on a zero."""
    if text.startswith("-"):
        return "−" + text[1:] if text.strip("-0.,%") else text[1:]
    return text


@lru_cache(maxsize=4096)
def fixed(value: float, decimals: int) -> str:
    if math.isnan(value):
        return UNDEFINED
    return _signed(f"{value:,.{decimals}f}".replace("inf", "infinite"))


def _decimals(value: float, digits: int) -> int:
    if not value or not math.isfinite(value):
        return 0
    return max(0, digits - 1 - math.floor(math.log10(abs(value))))


def short(value: float, digits: int = 3) -> str:
    """To so many significant digits, or a whole number, without trailing zeros."""
    text = fixed(value, _decimals(value, digits))
    return text.rstrip("0").rstrip(".") if "." in text else text


def in_full(value: float, shift: int = 0) -> str:
    """Every digit, as a cut-off needs; `shift` moves the decimal point without rounding."""
    decimal = Decimal(repr(float(value))).scaleb(shift).normalize()
    return _signed(f"{decimal:f}" if -9 < decimal.adjusted() < 16 else f"{decimal:e}")


def threshold(value: float, is_risk: bool) -> str:
    return f"{in_full(value, 2)}%" if is_risk else in_full(value)


@lru_cache(maxsize=1024)
def rough_threshold(value: float, is_risk: bool) -> str:
    """For reading and comparing, never for applying."""
    if not is_risk:
        return short(value)
    return f"{short(value * 100, 2 if value < 0.99 else max(4, 2 + _share_decimals(value)))}%"


@lru_cache(maxsize=4096)
def count(value: float) -> str:
    if math.isnan(value):
        return NOT_ESTIMABLE
    if 1e-9 < abs(value) < 0.095:
        return short(value, 1)
    return fixed(value, 0 if abs(value - round(value)) < 1e-6 or abs(value) >= 100 else 1)


def json_count(value: float) -> int | float | None:
    """A count for the JSON: an integer where it is one, and null where it is not defined."""
    if not math.isfinite(value):
        return None
    return round(value) if abs(value - round(value)) < 1e-9 else float(value)


def amount(value: float) -> str:
    """People per base, such as a net benefit."""
    size = abs(value)
    return fixed(
        value, 0 if size >= 20 or size < 1e-9 else 1 if size >= 0.1 else _decimals(size, 1)
    )


def _share_decimals(share: float) -> int:
    """Enough that only none reads 0% and only all reads 100%."""
    edge = min(abs(share), abs(1 - share)) * 100
    if not edge > 1e-9:
        return 0
    if abs(share) < 0.095:
        return _decimals(edge, 2)
    return _decimals(edge, 1) if edge < 1 else 0


def percent(share: float, decimals: int | None = None) -> str:
    if not math.isfinite(share):
        return UNDEFINED
    return fixed(share * 100, max(decimals or 0, _share_decimals(share))) + "%"


def chance(share: float) -> str:
    """From resampling, which can never show certainty."""
    if math.isnan(share):
        return UNDEFINED
    return "over 99%" if share >= 0.995 else "under 1%" if share <= 0.005 else f"{share:.0%}"


def p_value(p: float) -> str:
    if math.isnan(p):
        return f"p {UNDEFINED}"
    return "p < 0.001" if p < 0.001 else f"p = {p:.{3 if p < 0.1 else 2}f}"


def ratio(value: float | Fraction) -> str:
    """A cost ratio: 9, 2.5, or 1/4 when a false alarm is the worse error."""
    if 0 < value < 1 and (inverse := short(float(1 / value))) != "1":
        as_typed = short(float(value))
        if len(inverse) <= len(as_typed) or value < 0.1:
            return f"1/{inverse}"
    return short(float(value))


def rough_ratio(value: float) -> str:
    """For an edge that is only known to the nearest point of a grid."""
    tidy = float(f"{max(value, 1 / value):.2g}")
    return ratio(tidy if value >= 1 else 1 / tidy)


def value_of(value: float, form: Form, base: int) -> str:
    if form == "share":
        return percent(value)
    if form == "per base":
        return amount(value * base)
    size = abs(value)
    if 1e-9 < 1 - size < 0.001:
        # An AUROC of 0.9997 is not a perfect one.
        return fixed(value, _decimals(1 - size, 1))
    return fixed(
        value,
        0
        if size >= 100
        else 1
        if size >= 10
        else 2
        if size >= 1.0005
        else 3
        if size >= 0.01 or size < 1e-9
        else _decimals(size, 2),
    )


def interval_of(estimate: Estimate, form: Form, base: int) -> str:
    if not estimate.has_interval:
        return ""
    low, high = (value_of(end, form, base) for end in (estimate.low, estimate.high))
    if form == "share" and estimate.low >= 0:
        return f"{low[:-1]}–{high[:-1]}"
    return f"{low} to {high}"


def estimate_of(estimate: Estimate, form: Form = "number", base: int = 1000) -> str:
    value, interval = value_of(estimate.value, form, base), interval_of(estimate, form, base)
    return f"{value} ({interval})" if interval else value
