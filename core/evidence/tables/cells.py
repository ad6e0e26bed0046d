"""The table as people per score. Fits and the bootstrap work on these, never on rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cutline.core.arrays import Floats, Integers
from cutline.core.caching import lazy
from cutline.core.data.estimate import weighted_quantile
from cutline.core.data.units import Units, logit
from cutline.core.evidence.tables.sorted_scores import Corners, ScoreTable, SortedScores

EXACT_LIMIT = 100_000
"""Up to this many distinct scores each has its own cell. Beyond it they share fine bins."""
BINS = 16_384
CLIP = 1e-6
"""Where risks of exactly 0 and 1 stand in a logit fit, unless other scores are nearer."""


@dataclass(frozen=True, eq=False)
class Cells:
    """Ascending ranges of levels, with their people. Counts may have an axis of replicates."""

    units: Units
    levels: Floats
    """The cut-off that flags this cell and all above it."""
    means: Floats
    """The mean level in the cell."""
    cases: Floats
    controls: Floats
    unit: float = 1.0
    """The weight of one observation, for quantiles and trapezoids: see `ScoreTable.unit`."""

    @classmethod
    def of(cls, table: ScoreTable) -> Self:
        sorted_scores = (table.cases, table.controls)
        firsts = [scores.firsts() for scores in sorted_scores]
        exact = sum(int(np.count_nonzero(each)) for each in firsts) <= EXACT_LIMIT
        distinct = (each.levels[first] for each, first in zip(sorted_scores, firsts, strict=True))
        edges = np.union1d(*distinct) if exact else _bin_edges(table)
        places = [scores.place(edges) for scores in sorted_scores]
        flagged = map(SortedScores.from_place, sorted_scores, places)
        cases, controls = (-np.diff(each, append=0.0) for each in flagged)
        held = cases + controls > 0
        edges, cases, controls = edges[held], cases[held], controls[held]
        if exact:
            return cls(table.units, edges, edges, cases, controls, table.unit)
        sums = np.add(*map(_sums, sorted_scores, places))[held]
        means = (sums / (cases + controls)).clip(edges, np.append(edges[1:], table.span[1]))
        return cls(table.units, edges, means, cases, controls, table.unit)

    @lazy
    def people(self) -> Floats:
        return self.cases + self.controls

    @lazy
    def risks(self) -> Floats:
        risks: Floats = self.units.risks(self.means)
        return risks

    @lazy
    def positions(self) -> Floats:
        """What logistic fits regress on: the logit of a risk, or a raw score's level."""
        return positions_of(self.units, self.means)

    @property
    def has_unscored(self) -> bool:
        """Whether the first cell is of cases who had no score in time, and so have only a rank."""
        return self.units.lowest is not None and bool(self.means[0] < self.units.lowest)

    @property
    def scored(self) -> "Cells":
        """For calibration fits. Caching it would make a cycle, which holds on to the arrays."""
        if not self.has_unscored:
            return self
        is_real = np.arange(len(self.levels)) > 0
        return replace(self, cases=self.cases * is_real, controls=self.controls * is_real)

    def quantiles(self, ascending: Floats, shares: Sequence[float]) -> Floats:
        """Of a value for each cell."""
        column = np.array(shares)[:, None]
        return np.asarray(weighted_quantile(ascending, self.people / self.unit, column))

    def weighted(self, case: float, control: float) -> Self:
        if case == control == 1:
            return self
        return replace(self, cases=self.cases * case, controls=self.controls * control)

    def starts(self, size: int) -> Integers:
        """Where to merge these into at most `size` cells.

        Half of the edges are quantiles of the cases, so that a rare outcome keeps its detail.
        """
        if len(self.levels) <= size:
            return np.arange(len(self.levels))
        picks = [
            np.cumsum(people).searchsorted(np.linspace(0, people.sum(), number, endpoint=False))
            for people, number in ((self.cases, size // 2), (self.people, size // 4))
        ]
        even = np.linspace(self.positions[0], self.positions[-1], size // 4, endpoint=False)
        starts = np.concatenate(
            [*picks, self.positions.searchsorted(even), [int(self.has_unscored)]]
        )
        return np.unique(starts.clip(max=len(self.levels) - 1))

    def merged(self, starts: Integers, like: "Cells | None" = None) -> Self:
        """Cells joined from each start to the next. Replicates take their means from `like`."""
        if len(starts) == len(self.levels):
            return self
        cases, controls = (np.add.reduceat(x, starts, axis=-1) for x in (self.cases, self.controls))
        if like is None:
            means = np.add.reduceat(self.means * self.people, starts) / (cases + controls)
            means = means.clip(self.means[starts], np.maximum.reduceat(self.means, starts))
        else:
            means = like.means
        levels = self.levels[starts]
        return replace(self, levels=levels, means=means, cases=cases, controls=controls)

    def corners(self, held: Integers) -> Corners:
        """The counts at the cells `held`, which must include every cell with a case."""
        tp, fp = (np.cumsum(x[..., ::-1], axis=-1) for x in (self.cases, self.controls))
        order = len(self.levels) - 1 - held[::-1]
        found, flagged = tp.take(order, axis=-1), fp.take(order, axis=-1)
        above = flagged - self.controls.take(held[::-1], axis=-1)
        return Corners(self.levels[held[::-1]], found, flagged, above, tp[..., -1], fp[..., -1])


def positions_of(units: Units, levels: Floats) -> Floats:
    if units.scale in ("logit", "raw"):
        return levels
    positions: Floats = logit(units.risks(levels).clip(0, 1))
    inside = positions[np.isfinite(positions)]
    return positions.clip(inside.min(initial=logit(CLIP)), inside.max(initial=-logit(CLIP)))


def _bin_edges(table: ScoreTable) -> Floats:
    """Evenly spaced logits, to keep fits accurate, and quantiles, so that no bin holds many."""
    units, sorted_scores = table.units, (table.cases, table.controls)
    shares = np.arange(BINS // 4 + 1) / (BINS // 4)
    quantiles = [each.quantiles(shares) for each in sorted_scores if len(each.levels)]
    ends = positions_of(units, np.concatenate(quantiles))
    even: Floats = np.linspace(ends.min(), ends.max(), BINS // 2)
    if units.scale in ("probability", "percent"):
        even = units.levels_of_risks(1 / (1 + np.exp(-even)))
    return np.unique(np.concatenate([*quantiles, even.clip(*table.span)]))


def _sums(scores: SortedScores, places: Integers) -> Floats:
    held = np.diff(places, append=len(scores.levels)) > 0
    values = scores.levels if scores.weights is None else scores.levels * scores.weights
    sums = np.zeros(len(places))
    if held.any():
        sums[held] = np.add.reduceat(values, places[held])
    return sums
