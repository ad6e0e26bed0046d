"""What is known about one score on one set of rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from cutline.core.arrays import Floats, Numbers
from cutline.core.caching import cached, lazy
from cutline.core.data.estimate import Estimate
from cutline.core.data.units import EVERYONE, NO_ONE, Units
from cutline.core.evidence.measures import calibration, discrimination
from cutline.core.evidence.measures.distribution import Distribution
from cutline.core.evidence.tables.cells import Cells
from cutline.core.evidence.tables.curves import Curve, precision_recall_curve, roc_curve
from cutline.core.evidence.tables.sorted_scores import (
    CutoffGrid,
    ScoreTable,
    SortedScores,
    corners_of,
)
from cutline.core.policy.counts import Confusion


@dataclass(frozen=True, eq=False)
class Model:
    """A score's table, and the results that need no resampling. Its `Estimator` makes it."""

    name: str
    table: ScoreTable
    has_sizes: ClassVar[bool] = True
    are_people: ClassVar[bool] = True
    """False if its counts are of rows, and a person can have several."""

    @property
    def units(self) -> Units:
        return self.table.units

    def reweighted(self, weights: tuple[float, float]) -> Self:
        if weights == (self.table.case_weight, self.table.control_weight):
            return self
        return replace(self, table=self.table.reweighted(*weights))

    def coarsened(self, floor: Callable[[Floats], Floats], units: Units) -> Self:
        """With each level moved down by a function that keeps their order."""
        table = self.table
        cases, controls = (
            replace(x, levels=floor(x.levels)) for x in (table.cases, table.controls)
        )
        corners = corners_of(cases, controls)
        table = replace(table, cases=cases, controls=controls, units=units, corners=corners)
        return replace(self, table=table)

    @property
    def sorted_scores(self) -> tuple[SortedScores, ...]:
        """Together they hold every person once."""
        return self.table.cases, self.table.controls

    @property
    def observed(self) -> tuple[float, float]:
        """The cases and the controls whose outcome is known."""
        return self.table.cases.total, self.table.controls.total

    @property
    def people(self) -> tuple[float, float]:
        """The different people among those `observed`."""
        return self.observed

    @property
    def is_estimable(self) -> bool:
        return True

    @property
    def stand_for(self) -> tuple[float, float]:
        """The mean weight, in `distribution`, of an observed case and of an observed control."""
        return self.table.case_weight, self.table.control_weight

    def rows_below(self, level: float) -> int:
        """Two cut-offs flag the same people exactly when this is the same."""
        return sum(int(scores.place(level)) for scores in self.sorted_scores)

    def at(self, level: Numbers, *, approximate: bool = False) -> Confusion:
        """The real counts at one cut-off, or at each of many."""
        return self.table.at(level)

    @lazy
    def cells(self) -> Cells:
        return Cells.of(self.table)

    @lazy
    def distribution(self) -> Distribution:
        return Distribution.of(self.table, self.cells)

    @lazy
    def calibration_tests(self) -> tuple[float, float]:
        return calibration.score_tests(self.distribution.cells.scored, self.stand_for)

    @lazy
    def roc(self) -> Curve:
        return roc_curve(self.table.corners)

    @lazy
    def precision_recall(self) -> Curve:
        return precision_recall_curve(self.roc, float(self.distribution.prevalence))

    @cached
    def auroc(self, confidence: float) -> Estimate:
        return discrimination.delong(self.table.corners, confidence)

    @property
    def auroc_variance(self) -> float:
        return discrimination.delong_variance(self.table.corners)

    def closed_form(self, confidence: float) -> Mapping[str, Estimate]:
        """The measures whose intervals need no bootstrap."""
        return {"auroc": self.auroc(confidence)}

    @lazy
    def average_precision(self) -> float:
        return float(discrimination.average_precision(self.distribution.corners))

    @lazy
    def grid(self) -> CutoffGrid:
        """Every cut-off that a rule could prefer, from no one down to everyone."""
        corners, units = self.distribution.corners, self.units
        limits = [units.level_of_own(own) for own in (units.below, units.above) if own is not None]
        if units.has_limits:
            usable = corners.levels[units.decides(corners.levels)]
            # To flag everyone would count as caught those who had no score in time.
            lowest = EVERYONE if units.lowest is None else units.lowest
            levels = np.unique([NO_ONE, *limits, *usable, lowest])[::-1]
            return CutoffGrid(levels, self.table.in_population(self.table.at(levels)))
        return CutoffGrid.of(corners)

    @property
    def strictest_limit(self) -> float | None:
        """The level of a limit such as ">5000" that the likeliest cases lie beyond."""
        limit = self.units.below if self.units.lower_is_positive else self.units.above
        return None if limit is None else self.units.level_of_own(limit)

    def search(self, best: Callable[[CutoffGrid], int]) -> float:
        """The level that `best` picks, from the same counts as will be reported."""
        return float(self.grid.levels[best(self.grid)])

    @lazy
    def hull_grid(self) -> CutoffGrid:
        """The cut-offs on the ROC convex hull. The lowest cost lies among them at any ratio."""
        if self.units.has_limits:
            return self.grid
        return self.grid.take(np.append(0, self.table.corners.hull[1] + 1))

    @lazy
    def is_yes_no(self) -> bool:
        """Whether it holds 1 and 0 and nothing else."""
        is_pair = sorted(map(abs, self.table.span)) == [0, 1] and len(self.cells.levels) == 2
        return is_pair and not self.units.published

    @property
    def is_test(self) -> bool:
        """Whether it is a yes/no result, and is not taken for a risk."""
        return self.is_yes_no and not self.units.is_risk

    @lazy
    def has_certain_risks(self) -> bool:
        if self.units.scale not in ("probability", "percent"):
            return False
        low, high = self.units.risks(self.table.span)
        return bool(low == 0 or high == 1)
