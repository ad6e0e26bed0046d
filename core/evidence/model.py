"""What is known about one score on one set of rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cutline.core.arrays import Booleans, Floats, Numbers
from cutline.core.caching import cached, lazy
from cutline.core.data.cohort import Score
from cutline.core.data.estimate import Estimate, divide
from cutline.core.data.units import EVERYONE, NO_ONE, Units
from cutline.core.evidence.estimators.survival import FlaggedRisk, FollowUpStatus
from cutline.core.evidence.measures import calibration, discrimination
from cutline.core.evidence.measures.distribution import Distribution
from cutline.core.evidence.tables.cells import Cells
from cutline.core.evidence.tables.curves import Curve, precision_recall_curve, roc_curve
from cutline.core.evidence.tables.sorted_scores import CutoffGrid, ScoreTable, SortedScores
from cutline.core.policy.counts import Confusion


@dataclass(frozen=True, eq=False)
class Model:
    """A score's table, and the exact results that need no fit or resampling."""

    name: str
    counts: ScoreTable
    follow_up: FlaggedRisk | None = None

    @classmethod
    def of(
        cls,
        score: Score,
        event: Booleans,
        weight: Floats | None,
        status: FollowUpStatus | None = None,
    ) -> Self:
        """With `fates`, `event` and `weight` are those of the censoring weights."""
        follow_up = None if status is None else FlaggedRisk.of(score, status)
        return cls(score.name, ScoreTable.of(score, event, weight), follow_up)

    @property
    def units(self) -> Units:
        return self.counts.units

    @property
    def sorted_scores(self) -> tuple[SortedScores, ...]:
        """Together they hold every person once."""
        if self.follow_up is not None:
            return (self.follow_up.everyone,)
        return self.counts.cases, self.counts.controls

    def rows_below(self, level: float) -> int:
        """Two cut-offs flag the same people exactly when this is the same."""
        return sum(int(scores.place(level)) for scores in self.sorted_scores)

    def at(self, level: Numbers, *, approximate: bool = False) -> Confusion:
        """The real counts, or under censoring their estimate from the risk among the flagged."""
        if self.follow_up is not None:
            return self.follow_up.at(level, approximate=approximate)
        return self.counts.at(level)

    @lazy
    def cells(self) -> Cells:
        return Cells.of(self.counts)

    @lazy
    def distribution(self) -> Distribution:
        everyone = self.follow_up.everyone if self.follow_up else None
        return Distribution.of(self.counts, self.cells, everyone)

    @property
    def stand_for(self) -> tuple[float, float]:
        """For how many people in the tally one real case stands, and one real control."""
        counts = self.counts
        if self.follow_up is None:
            return counts.case_weight, counts.control_weight
        status = self.follow_up.status
        return (
            divide(counts.cases.total, status.observed_cases),
            divide(counts.controls.total, status.observed_controls),
        )

    @lazy
    def calibration_tests(self) -> tuple[float, float]:
        return calibration.score_tests(self.distribution.cells, self.stand_for)

    @lazy
    def roc(self) -> Curve:
        return roc_curve(self.counts.corners)

    @lazy
    def precision_recall(self) -> Curve:
        return precision_recall_curve(self.roc, float(self.distribution.prevalence))

    @cached
    def auroc(self, confidence: float) -> Estimate:
        """DeLong's variance knows nothing of censoring weights; the bootstrap then supplies it."""
        if self.follow_up is not None:
            return Estimate(float(discrimination.auroc(self.counts.corners)))
        return discrimination.delong(self.counts.corners, confidence)

    @lazy
    def average_precision(self) -> float:
        return float(discrimination.average_precision(self.distribution.corners))

    @lazy
    def options(self) -> CutoffGrid:
        """Every cut-off that a rule could prefer, from no one down to everyone."""
        corners, units = self.distribution.corners, self.units
        limits = [units.level_of_own(own) for own in (units.below, units.above) if own is not None]
        if limits:
            usable = corners.levels[units.decides(corners.levels)]
            levels = np.unique([NO_ONE, *limits, *usable, EVERYONE])[::-1]
            return CutoffGrid(levels, self.counts.in_population(self.counts.at(levels)))
        return CutoffGrid.of(corners)

    @lazy
    def hull_grid(self) -> CutoffGrid:
        """The few among which the lowest cost lies, whatever the cost ratio."""
        if self.units.below is not None or self.units.above is not None:
            return self.options
        return self.options.take(np.append(0, self.counts.corners.hull[1] + 1))

    @lazy
    def has_certain_risks(self) -> bool:
        if self.units.scale not in ("probability", "percent"):
            return False
        low, high = self.units.risks(self.counts.span)
        return bool(low == 0 or high == 1)
