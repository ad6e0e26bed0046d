"""The two cut-offs around a second test, from one cost ratio (Pauker and Kassirer 1980)."""

from dataclasses import dataclass
from fractions import Fraction

from cutline.core.arrays import Numbers
from cutline.core.data.units import exact
from cutline.core.errors import CutlineError
from cutline.core.policy.counts import ActionCounts
from cutline.core.policy.preference import Preference


class NotWorthTesting(CutlineError):
    """At this cost ratio, the second test's harm outweighs what it finds at any risk."""


@dataclass(frozen=True)
class SecondTest:
    """Given to those in the middle zone. Assumed independent of the score, given the outcome."""

    sensitivity: float
    specificity: float
    harm: float
    """In cases, for each person tested."""
    preference: Preference
    """Of a missed case against someone who needlessly gets the strongest action."""

    def __post_init__(self) -> None:
        if not (0 < self.sensitivity <= 1 and 0 < self.specificity <= 1 and 0 <= self.harm < 1):
            raise CutlineError(
                "A second test's sensitivity and specificity lie above 0 and up to 1 (100%), and "
                "its harm from 0 to under 1."
            )
        if self.sensitivity + self.specificity <= 1:
            raise CutlineError(
                "The second test is no better than chance: its sensitivity and specificity add up "
                "to 100% or less."
            )
        sensitivity, specificity, harm = self._exact
        if harm >= (most := (sensitivity + specificity - 1) * self.preference.risk):
            raise NotWorthTesting(
                f"At a cost ratio of {float(self.preference.ratio):.3g}, the second test is worth "
                f"giving to no one: its harm, {self.harm:g}, would have to be under "
                f"{float(most):.3g}. Use two actions, or a lower cost ratio."
            )
        if not harm and 1 in (sensitivity, specificity):
            raise CutlineError(
                "A second test with no harm and a rate of 100% leaves one of the cut-offs at 0% or "
                "100%. State its harm."
            )

    @property
    def _exact(self) -> tuple[Fraction, Fraction, Fraction]:
        return exact(self.sensitivity), exact(self.specificity), exact(self.harm)

    @property
    def preferences(self) -> tuple[Preference, Preference]:
        """Those of the two steps: the risk from which to test, and that from which to treat."""
        (se, sp, h), w = self._exact, 1 / self.preference.ratio
        low = (h + w * (1 - sp)) / (se + w * (1 - sp))
        high = (w * sp - h) / (1 - se + w * sp)
        return Preference.of_risk(low), Preference.of_risk(high)

    def preference_for(self, step: int, risk: float) -> Preference:
        """A round one that puts a step near this risk. Raises `CutlineError` if there is none."""
        se, sp, h = self.sensitivity, self.specificity, self.harm
        top, bottom = (
            ((1 - sp) * (1 - risk), risk * se - h)
            if not step
            else (sp * (1 - risk), h + risk * (1 - se))
        )
        if not (top > 0 and bottom > 0):
            raise CutlineError("No cost ratio puts the cut-off there.")
        return Preference.near_ratio(top / bottom)

    @property
    def first_share(self) -> float:
        """The weight of the first step's net benefit in the whole. The second step has the rest."""
        return self.sensitivity - self.harm

    def net_benefit(self, counts: ActionCounts) -> Numbers:
        """Of the whole policy: the cases treated, less the others treated and the test's harm."""
        (low, high), share = self.preferences, self.first_share
        tested, treated = counts.steps
        return share * tested.net_benefit(float(low.ratio)) + (1 - share) * treated.net_benefit(
            float(high.ratio)
        )
