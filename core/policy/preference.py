"""How bad a miss is next to a false alarm: one exact value with three readings."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from cutline.core.data.units import exact
from cutline.core.errors import CutlineError

LIMIT = 10**12
_ROUND = [
    Fraction(tenths, 10) * 10**decade
    for decade in range(6)
    for tenths in (10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90)
]
STOPS = sorted({*_ROUND, *(1 / ratio for ratio in _ROUND)})


def _fraction(number: float | Fraction, what: str) -> Fraction:
    try:
        return number if isinstance(number, Fraction) else exact(number)
    except (TypeError, ValueError, OverflowError):
        raise CutlineError(f"{what} must be a finite number, not {number}.") from None


def rounded(number: float, digits: int) -> Fraction:
    return Fraction(f"{number:.{digits - 1}e}")


@dataclass(frozen=True, order=True)
class Preference:
    """A fraction: in floats, 5% -> 19 -> 5% lands above 0.05 and loses those exactly on it."""

    ratio: Fraction

    def __post_init__(self) -> None:
        if not self.ratio > 0:
            raise CutlineError(f"The cost ratio must be above 0, not {float(self.ratio):g}.")
        if not Fraction(1, LIMIT) <= self.ratio <= LIMIT:
            raise CutlineError("The cost ratio must lie between a trillionth and a trillion.")

    @classmethod
    def of_ratio(cls, ratio: float | Fraction) -> Self:
        return cls(_fraction(ratio, "The cost ratio"))

    @classmethod
    def of_risk(cls, risk: float | Fraction) -> Self:
        risk = _fraction(risk, "The risk")
        if not 0 < risk < 1:
            raise CutlineError(
                f"The risk must be above 0% and below 100%, not {float(risk * 100):g}%."
            )
        return cls(1 / risk - 1)

    @classmethod
    def of_actions(cls, actions: float | Fraction) -> Self:
        actions = _fraction(actions, "The number")
        if not actions > 1:
            raise CutlineError(
                f"The number to find one case must be above 1, not {float(actions):g}: "
                "the case itself is one of them."
            )
        return cls(actions - 1)

    @classmethod
    def near_ratio(cls, ratio: float) -> Self:
        """A gesture's value, rounded so that the ratio shown is the ratio used."""
        larger = max(ratio, 1 / ratio)
        tidy = rounded(larger, 3 if f"{larger:e}" < "2" else 2)
        return cls(tidy if ratio >= 1 else 1 / tidy)

    @classmethod
    def near_risk(cls, risk: float) -> Self:
        """A gesture's value, rounded so that the risk shown is the risk used."""
        return cls.of_risk(rounded(min(max(risk, 1e-6), 0.999), 3))

    def stepped(self, steps: int) -> Self:
        """So many round ratios higher, or lower if negative."""
        place = bisect_right(STOPS, self.ratio) - 1 if steps > 0 else bisect_left(STOPS, self.ratio)
        return type(self)(STOPS[min(max(place + steps, 0), len(STOPS) - 1)])

    @property
    def risk(self) -> Fraction:
        """The risk at which acting and not acting are equally good."""
        return 1 / (1 + self.ratio)

    @property
    def is_risk(self) -> bool:
        """Whether it was evidently given as a risk: that is a short decimal, and the ratio not."""
        larger = max(self.ratio, 1 / self.ratio)
        return rounded(float(self.risk), 6) == self.risk and rounded(float(larger), 3) != larger

    @property
    def actions(self) -> Fraction:
        """The most people acted on to find one case."""
        return self.ratio + 1
