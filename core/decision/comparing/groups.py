"""What the shared cut-off does to each subgroup."""

from dataclasses import dataclass
from typing import Literal

from cutline.core.caching import lazy
from cutline.core.data.estimate import TIE, Estimate, z_score
from cutline.core.decision.comparing.comparison import Comparison, Competitor
from cutline.core.decision.operating_point import OperatingPoint

FEW = 10
"""With fewer people than this of either outcome, a group's results say little."""

LAG = 0.1
SURE = 3.0
"""Standard errors: enough that one group among twenty seldom seems to lag by chance."""

Verdict = Literal["helped", "harmed", "no difference", "unclear", "too small"]


@dataclass(frozen=True, eq=False)
class GroupResult:
    point: OperatingPoint

    @property
    def name(self) -> str:
        return self.point.sample.name

    @lazy
    def _comparison(self) -> Comparison:
        return Comparison([self.point], [0.0])

    @property
    def without_model(self) -> Competitor:
        """The better of acting on everyone and on no one, in this group."""
        return self._comparison.best_default

    @lazy
    def gain(self) -> Estimate:
        return self._comparison.difference(self._comparison.policies[0], self.without_model)

    @property
    def is_harmed(self) -> bool:
        """Whether the gain's whole interval is below 0. Only a negative estimate is resampled."""
        benefit, treat_all = map(self.point.value, ("net_benefit", "net_benefit_treat_all"))
        worse = benefit < max(treat_all, 0) - TIE
        if not worse or self.point.sample.resampler is None:
            return worse and not self.is_small
        return self.gain.high < 0

    def lags(self, whole: OperatingPoint) -> bool:
        """Whether clearly fewer of its cases are found than the overall figure suggests."""
        gap = whole.value("sensitivity") - self.point.value("sensitivity")
        if not gap >= LAG:
            return False
        own = self.point.estimate("sensitivity")
        return gap > SURE * (own.high - own.value) / z_score(self.point.confidence)

    @property
    def is_small(self) -> bool:
        sample = self.point.sample
        return not sample.models[0].is_estimable or min(sample.observed) < FEW

    @property
    def verdict(self) -> Verdict:
        if self.is_harmed:
            return "harmed"
        if self.is_small:
            return "too small"
        if self._comparison.policies[0].is_redundant and abs(self.gain.value) <= TIE:
            return "no difference"
        return "helped" if self.gain.low > 0 else "unclear"
