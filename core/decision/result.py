"""One score at one cut-off, on one set of rows."""

import math
from dataclasses import dataclass

from cutline.core.arrays import Floats
from cutline.core.caching import cached, lazy
from cutline.core.data.estimate import Estimate, resampled, wilson
from cutline.core.decision.rules.catalogue import Cutoff
from cutline.core.evidence.estimators.dirichlet import Test
from cutline.core.evidence.measures.point_measures import MEASURES, PointMeasure, Stakes
from cutline.core.evidence.model import Model
from cutline.core.evidence.sample import Sample
from cutline.core.policy.counts import Confusion


@dataclass(frozen=True, eq=False)
class OperatingPoint:
    """Each result is computed when first asked for, so a drag pays only for what is on screen."""

    sample: Sample
    index: int
    cut: Cutoff
    stakes: Stakes
    """Its ratio is NaN without a preference, and so is every measure that needs one."""
    confidence: float
    approximate: bool = False

    @property
    def model(self) -> Model:
        return self.sample.scores[self.index]

    @lazy
    def test(self) -> Test:
        return self.sample.test(self.index, self.cut.level, approximate=self.approximate)

    @property
    def counts(self) -> Confusion:
        """The file's own."""
        return self.test.counts

    @lazy
    def shares(self) -> Confusion:
        """Weighted to the stated prevalence, if there is one."""
        return self.model.counts.in_population(self.counts)

    @lazy
    def on_curve(self) -> Confusion:
        """As the ROC and precision-recall curves count; it differs only under censoring."""
        table = self.model.counts
        if self.model.follow_up is None:
            return self.shares
        return table.in_population(table.at(self.cut.level))

    @property
    def is_approximate(self) -> bool:
        follow_up = self.model.follow_up
        return self.approximate and follow_up is not None and not follow_up.is_small

    @property
    def is_estimable(self) -> bool:
        return not math.isnan(self.counts.tp + self.counts.cases)

    @lazy
    def drawn(self) -> Confusion | None:
        draws = self.sample.draws
        if draws is None or not self.is_estimable:
            return None
        drawn = draws.draw([self.test])
        if math.isinf(self.cut.level):
            # "No one" and "everyone" flag the same share of any sample.
            return drawn.everyone() if self.cut.level < 0 else drawn.with_rates(0, 1)
        return Confusion(drawn.tp[0], drawn.fp[0], drawn.cases, drawn.controls)

    def value(self, key: str) -> float:
        measure = MEASURES[key]
        assert isinstance(measure, PointMeasure)
        return float(measure.formula(self.shares, self.stakes))

    def replicates(self, key: str) -> Floats | None:
        measure = MEASURES[key]
        assert isinstance(measure, PointMeasure)
        return None if self.drawn is None else measure.formula(self.drawn, self.stakes)

    @cached
    def estimate(self, key: str) -> Estimate:
        """Any measure by its key, whether of this point or of its whole model."""
        measure, sample = MEASURES[key], self.sample
        if not isinstance(measure, PointMeasure):
            fits = sample.fits
            return fits[self.index].measures.get(key, Estimate()) if fits else Estimate()
        value = self.value(key)
        if math.isnan(value):
            return Estimate()
        counted = sample.is_plain or (measure.within_outcome and sample.status is None)
        if measure.trials is not None and counted:
            trials = float(measure.trials(self.counts))
            interval = wilson(value * trials, trials, self.confidence)
            return Estimate(value, interval.low, interval.high)
        return resampled(value, self.replicates(key), self.confidence)

    @property
    def baseline_accuracy(self) -> float:
        """Of always giving the commoner answer."""
        prevalence = float(self.shares.prevalence)
        return max(prevalence, 1 - prevalence)

    @lazy
    def accuracy_p(self) -> float:
        """The exact one-sided binomial test of accuracy against that baseline."""
        from scipy.special import betainc

        if not self.sample.is_plain:
            return math.nan
        right, n = self.counts.tp + self.counts.tn, self.counts.n
        return float(betainc(right, n - right + 1, self.baseline_accuracy)) if right else 1.0
