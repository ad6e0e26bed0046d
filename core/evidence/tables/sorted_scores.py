"""A score's table: each outcome's scores, sorted once, so that a count is a binary search."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers, Numbers
from cutline.core.caching import lazy
from cutline.core.data.cohort import Score
from cutline.core.data.units import NO_ONE, Units
from cutline.core.evidence.tables.hull import upper_hull
from cutline.core.evidence.tables.threads import in_blocks, on_both, sort_in_place
from cutline.core.policy.counts import Confusion

BLOCK = 1 << 15
"""Values at a time, so that temporaries stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class SortedScores:
    """Some people's levels in ascending order, with any weights."""

    levels: Floats
    weights: Floats | None = None

    @classmethod
    def of(cls, score: Score, rows: Booleans, weight: Floats | None) -> Self:
        levels = score.units.orient(score.values[rows])
        if weight is None:
            # Sorting values is six times faster than sorting indices, so weights cost more.
            sort_in_place(levels)
            return cls(levels.astype(np.float64, copy=False))
        order = np.argsort(levels)
        return cls(levels[order].astype(np.float64, copy=False), weight[rows][order].astype(float))

    @lazy
    def _tails(self) -> Floats:
        assert self.weights is not None
        return np.append(np.cumsum(self.weights[::-1])[::-1], 0.0)

    def place(self, level: Numbers) -> Numbers:
        """The index of the first person flagged. This is the comparison `score >= cut-off`."""
        return self.levels.searchsorted(level, side="left")

    def from_place(self, place: Numbers) -> Numbers:
        return float(len(self.levels)) - place if self.weights is None else self._tails[place]

    def flagged(self, level: Numbers) -> Numbers:
        return self.from_place(self.place(level))

    def around(self, ascending: Floats) -> tuple[Floats, Floats]:
        """The people at or above each of many levels, and those strictly above."""
        places = in_blocks(self._places, ascending, BLOCK)
        flagged = above = self.from_place(places)
        if len(self.levels):
            # Ties are rare in continuous scores, so the second search is made only for them.
            tied = np.flatnonzero(self.levels.take(places, mode="clip") == ascending)
            if len(tied):
                above = flagged.copy()
                above[tied] = self.from_place(self.levels.searchsorted(ascending[tied], "right"))
        return flagged, above

    def _places(self, ascending: Floats) -> Integers:
        """`place`, searching only between the first and the last."""
        if not len(ascending):
            return np.zeros(0, dtype=int)
        low, high = self.place(ascending[[0, -1]])
        return np.asarray(low + SortedScores(self.levels[low:high]).place(ascending))

    @lazy
    def total(self) -> float:
        return float(self.from_place(0))

    def quantiles(self, shares: Floats) -> Floats:
        """Observed levels, so that weighted rows give the same as repeated ones."""
        ranks = shares * self.total
        if self.weights is None:
            places = ranks.astype(int)
        else:
            places = np.cumsum(self.weights).searchsorted(ranks, side="right")
        return np.take(self.levels, places, mode="clip")

    def firsts(self) -> Booleans:
        """Where each run of tied levels starts."""
        firsts = np.ones(len(self.levels), dtype=bool)
        np.not_equal(self.levels[1:], self.levels[:-1], out=firsts[1:])
        return firsts


@dataclass(frozen=True, eq=False)
class Corners:
    """The corners of the ROC curve: the counts at each distinct level of a case, highest first.

    Between them only false alarms are added, so they are all the corners of every curve and all
    the cut-offs that a rule could prefer. Counts may have a leading axis of replicates.
    """

    levels: Floats
    tp: Floats
    fp: Floats
    fp_above: Floats
    """False alarms strictly above the level; the rest of `fp` are tied with its cases."""
    cases: Numbers
    controls: Numbers

    @lazy
    def found(self) -> Floats:
        """The cases at each level."""
        return np.diff(self.tp, axis=-1, prepend=0)

    @lazy
    def hull(self) -> tuple[Integers, Integers]:
        """The replicate and the index of each corner that lies on the ROC convex hull.

        No other corner can have the lowest cost.
        """
        x, y = (np.insert(np.atleast_2d(each), 0, 0, axis=1) for each in (self.fp, self.tp))
        width = x.shape[1]
        points = np.flatnonzero(np.insert(np.atleast_2d(self.found) > 0, 0, True, axis=1))
        origins = points.searchsorted(np.arange(len(x)) * width)
        ends = np.zeros(len(points), dtype=bool)
        ends[origins] = ends[origins - 1] = True
        table, column = np.divmod(points[upper_hull(x.take(points), y.take(points), ends)], width)
        return table[column > 0], column[column > 0] - 1

    def weighted(self, case: float, control: float) -> "Corners":
        if case == control == 1:
            return self
        counts = self.tp * case, self.fp * control, self.fp_above * control
        return Corners(self.levels, *counts, self.cases * case, self.controls * control)


@dataclass(frozen=True, eq=False)
class CutoffGrid:
    """Descending cut-offs for a rule to choose among, the first of which flags no one."""

    levels: Floats
    counts: Confusion

    @classmethod
    def of(cls, corners: Corners) -> Self:
        tp, fp = (np.insert(x, 0, 0, axis=-1) for x in (corners.tp, corners.fp))
        cases, controls = (np.asarray(x)[..., None] for x in (corners.cases, corners.controls))
        return cls(np.append(NO_ONE, corners.levels), Confusion(tp, fp, cases, controls))

    def take(self, columns: Integers) -> Self:
        tp, fp = (x.take(columns, axis=-1) for x in (self.counts.tp, self.counts.fp))
        return replace(self, levels=self.levels[columns], counts=replace(self.counts, tp=tp, fp=fp))


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """One score's table. A stated prevalence is a weight for each outcome; counts stay real."""

    cases: SortedScores
    controls: SortedScores
    units: Units
    corners: Corners
    case_weight: float = 1.0
    control_weight: float = 1.0

    @classmethod
    def of(cls, score: Score, event: Booleans, weight: Floats | None = None) -> Self:
        is_case, is_control = event, ~event
        if weight is not None:
            is_case, is_control = is_case & (weight > 0), is_control & (weight > 0)
        sort, outcomes = partial(SortedScores.of, score, weight=weight), (is_case, is_control)
        cases, controls = on_both(sort, *outcomes) if len(event) > BLOCK else map(sort, outcomes)
        return cls(cases, controls, score.units, corners_of(cases, controls))

    def at(self, level: Numbers) -> Confusion:
        cases, controls = self.cases, self.controls
        return Confusion(cases.flagged(level), controls.flagged(level), cases.total, controls.total)

    def in_population(self, confusion: Confusion) -> Confusion:
        if self.case_weight == self.control_weight == 1:
            return confusion
        return confusion.weighted(self.case_weight, self.control_weight)

    def reweighted(self, case_weight: float, control_weight: float) -> Self:
        return replace(self, case_weight=case_weight, control_weight=control_weight)

    @lazy
    def unit(self) -> float:
        """One person, or the lightest row if that is less: shrinking weights changes no estimate.

        It stays far enough from 0 that the total, in such units, is exact in floating point.
        """
        weights = (each.weights for each in (self.cases, self.controls))
        lightest = min((float(x.min(initial=1)) for x in weights if x is not None), default=1)
        return min(max(lightest, 1e-12 * (self.cases.total + self.controls.total)), 1.0)

    @lazy
    def span(self) -> tuple[float, float]:
        """The lowest and the highest level."""
        levels = [each.levels for each in (self.cases, self.controls) if len(each.levels)]
        return float(min(each[0] for each in levels)), float(max(each[-1] for each in levels))


def corners_of(cases: SortedScores, controls: SortedScores) -> Corners:
    places = np.flatnonzero(cases.firsts())
    levels = cases.levels if len(places) == len(cases.levels) else cases.levels[places]
    fp, fp_above = controls.around(levels)
    tp = cases.from_place(places)
    return Corners(levels[::-1], tp[::-1], fp[::-1], fp_above[::-1], cases.total, controls.total)
