"""Rates that a paper states without its sizes. Its counts are nominal, and have no intervals."""

from collections.abc import Mapping
from dataclasses import dataclass

from cutline.core.caching import cached
from cutline.core.data.cohort import Cohort
from cutline.core.data.estimate import Estimate
from cutline.core.errors import CutlineError
from cutline.core.evidence.estimators.binary import Reweighted
from cutline.core.evidence.estimators.estimator import Estimator
from cutline.core.evidence.measures import discrimination
from cutline.core.evidence.model import Model
from cutline.core.policy.counts import Confusion
from cutline.core.progress import CheckIn


@dataclass(frozen=True, eq=False)
class StatedModel(Model):
    has_sizes = False

    @cached
    def auroc(self, confidence: float) -> Estimate:
        return Estimate(float(discrimination.auroc(self.table.corners)))

    def closed_form(self, confidence: float) -> Mapping[str, Estimate]:
        return {}


@dataclass(frozen=True, eq=False)
class StatedRates(Reweighted):
    has_sizes = False

    def at_prevalence(self, prevalence: float | None, totals: Confusion) -> Estimator:
        if prevalence is None:
            raise CutlineError(
                "These figures do not say how common the outcome is.",
                "Give the share who have it where the test will be used, with {prevalence}.",
            )
        return StatedRates(prevalence, weights=super().at_prevalence(prevalence, totals).weights)

    def models(self, rows: Cohort, check_in: CheckIn) -> list[Model]:
        return [StatedModel(each.name, each.table) for each in super().models(rows, check_in)]

    def is_binomial(self, *, within_outcome: bool = False) -> bool:
        return False
