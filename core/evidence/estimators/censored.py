"""An outcome by a horizon, which is unknown for those whose follow-up ended earlier."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from cutline.core.arrays import Booleans, Floats, Numbers
from cutline.core.caching import cached, lazy
from cutline.core.data.cohort import Cohort
from cutline.core.data.covariates import ColumnNames
from cutline.core.data.estimate import Estimate, divide, resampled
from cutline.core.data.units import NO_ONE, Units
from cutline.core.errors import CutlineError
from cutline.core.evidence.estimators.estimator import (
    AurocDifference,
    Estimator,
    Resampler,
    Rows,
    TableBootstrap,
)
from cutline.core.evidence.estimators.survival import CENSORED, FlaggedRisk, FollowUpStatus
from cutline.core.evidence.estimators.survival_bootstrap import FollowUpBootstrap, FollowUpResampler
from cutline.core.evidence.measures import discrimination
from cutline.core.evidence.measures.distribution import Distribution
from cutline.core.evidence.measures.fits import Fits
from cutline.core.evidence.model import Model
from cutline.core.evidence.tables.sorted_scores import CutoffGrid, ScoreTable, SortedScores
from cutline.core.options import Settings
from cutline.core.policy.counts import Confusion
from cutline.core.progress import CheckIn


@dataclass(frozen=True, eq=False)
class CensoredModel(Model):
    """Its table has censoring weights. Its counts come from the risk among the flagged instead."""

    flagged_risk: FlaggedRisk
    searches_table: bool = False
    """Bounds are met in its table rather than its counts, as revision 1 of the methods had it."""

    @property
    def sorted_scores(self) -> tuple[SortedScores, ...]:
        return (self.flagged_risk.everyone,)

    @property
    def observed(self) -> tuple[float, float]:
        return self.flagged_risk.status.observed

    @property
    def is_estimable(self) -> bool:
        return self.flagged_risk.status.reaches_horizon

    @property
    def stand_for(self) -> tuple[float, float]:
        cases, controls = self.observed
        return divide(self.table.cases.total, cases), divide(self.table.controls.total, controls)

    def at(self, level: Numbers, *, approximate: bool = False) -> Confusion:
        return self.flagged_risk.at(level, approximate=approximate)

    def search(self, best: Callable[[CutoffGrid], int]) -> float:
        """Anyone's score may be the best cut-off, since everyone flagged moves the risk."""
        everyone, units = self.flagged_risk.everyone, self.units
        if self.searches_table or not self.flagged_risk.status.total(CENSORED):
            return super().search(best)
        levels = everyone.levels[everyone.firsts()]
        if units.has_limits:
            levels = np.union1d(self.grid.levels[1:], levels[units.decides(levels)])
        return self.flagged_risk.search(np.append(NO_ONE, levels[::-1]), best)

    def coarsened(self, floor: Callable[[Floats], Floats], units: Units) -> Self:
        everyone = self.flagged_risk.everyone
        risk = replace(self.flagged_risk, everyone=replace(everyone, levels=floor(everyone.levels)))
        return replace(super().coarsened(floor, units), flagged_risk=risk)

    @lazy
    def distribution(self) -> Distribution:
        return Distribution.of(self.table, self.cells, self.flagged_risk.everyone)

    @cached
    def auroc(self, confidence: float) -> Estimate:
        return Estimate(float(discrimination.auroc(self.table.corners)))

    @property
    def auroc_variance(self) -> float:
        """Only the bootstrap can give it."""
        return math.nan

    def closed_form(self, confidence: float) -> Mapping[str, Estimate]:
        """None, as DeLong's variance does not allow for estimated censoring weights."""
        return {}


@dataclass(frozen=True, eq=False)
class Censored(Estimator):
    status: FollowUpStatus
    counts_by_search: ClassVar[bool] = False

    def at_prevalence(self, prevalence: float | None, totals: Confusion) -> Estimator:
        if prevalence is not None:
            raise CutlineError(
                "A stated prevalence cannot be combined with censored follow-up: it is not known "
                "who among the censored is a case, so they cannot be reweighted.",
                "Leave out {prevalence} or {time}.",
            )
        return self

    def for_group(self, rows: Cohort) -> Estimator:
        return Censored(FollowUpStatus.of(rows))

    def require_estimable(self) -> None:
        if not (self.status.reaches_horizon and self.status.observed[1]):
            raise CutlineError(
                "Nobody is known to be free of the event at the horizon: "
                "all who were followed that long had one.",
                "Choose an earlier {horizon}.",
            )

    def outcomes(self, rows: Cohort) -> tuple[Booleans, Floats]:
        return self.status.is_case, self.status.censoring_weights()

    def models(self, rows: Cohort, check_in: CheckIn) -> list[Model]:
        event, weight = self.outcomes(rows)
        models: list[Model] = []
        for score in rows.tests:
            check_in()
            table = ScoreTable.of(score, event, weight)
            models.append(CensoredModel(score.name, table, FlaggedRisk.of(score, self.status)))
        return models

    def count(self, rows: Cohort, flagged: Booleans) -> Confusion:
        return self.status.count(flagged)

    def bootstrap(
        self, rows: Cohort, get_rows: Rows, settings: Settings, check_in: CheckIn
    ) -> tuple[Resampler, TableBootstrap]:
        replicates = FollowUpBootstrap.of(
            replace(rows, candidates=()).keeping(ColumnNames()), settings
        )
        return FollowUpResampler.of(replicates, get_rows, settings, check_in), replicates.cells

    def is_binomial(self, *, within_outcome: bool = False) -> bool:
        return False

    def auroc_differences(
        self, rows: Cohort, models: Sequence[Model], fits: Sequence[Fits], confidence: float
    ) -> Iterator[AurocDifference]:
        first, *others = fits
        for other in others:
            gap = first.measures["auroc"].value - other.measures["auroc"].value
            if first.auroc_replicates is None or other.auroc_replicates is None:
                yield AurocDifference(Estimate(gap), math.nan)
                continue
            paired = first.auroc_replicates - other.auroc_replicates
            estimate = resampled(gap, paired - np.nanmean(paired) + gap, confidence).unless_flat()
            p = discrimination.two_sided_p(gap, float(np.nanvar(paired)))
            yield AurocDifference(estimate, p)

    @property
    def approximates(self) -> bool:
        return self.status.is_large
