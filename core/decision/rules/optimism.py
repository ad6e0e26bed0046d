"""What choosing a rule again in each bootstrap replicate shows: its stability and its optimism."""

from dataclasses import dataclass

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached, lazy
from cutline.core.data.estimate import percentiles
from cutline.core.data.units import Units
from cutline.core.decision.rules.catalogue import (
    Cutoff,
    best_column,
    level_of_position,
    position_of_risk,
)
from cutline.core.evidence.measures.fits import Refits
from cutline.core.evidence.tables.sorted_scores import CutoffGrid


@dataclass(frozen=True, eq=False)
class Refitted:
    """Remembered on its `Refits`, so it must not hold them: a cycle would outlive the file."""

    base: CutoffGrid
    replicates: CutoffGrid
    cut: Cutoff
    levels: Floats
    """The cut-off that each replicate would have chosen. NaN where it could choose none."""

    @cached
    def stability(self, confidence: float) -> tuple[float, float]:
        """The levels between which the cut-off falls in the central share of replicates."""
        low, high = percentiles(self.levels[:, None], confidence)
        return float(low[0]), float(high[0])

    def optimism(self, ratio: float) -> float:
        """How much the rule's net benefit flatters it (Efron 1983; Harrell et al. 1996)."""
        found, needless = self._luck
        return found - needless / ratio

    @lazy
    def _luck(self) -> tuple[float, float]:
        """The mean surplus of a replicate's own cut-off over the real sample's, in both counts.

        The like surplus for our own cut-off averages to zero, and is taken off to cancel noise.
        """
        base, drawn = self.base.counts, self.replicates.counts
        levels = np.append(
            np.where(np.isnan(self.levels), self.cut.level, self.levels), self.cut.level
        )
        columns = np.maximum((-self.base.levels).searchsorted(-levels, side="right"), 1) - 1
        theirs, ours, rows = columns[:-1], columns[-1], np.arange(len(self.levels))
        sizes, size = drawn.n.ravel(), base.n.item()
        found, needless = (
            float(
                (
                    (many[rows, theirs] - many[:, ours]) / sizes - (one[theirs] - one[ours]) / size
                ).mean()
            )
            for many, one in ((drawn.tp, base.tp), (drawn.fp, base.fp))
        )
        return found, needless


@cached
def refitted(refits: Refits, units: Units, cut: Cutoff) -> Refitted:
    options, ratio = refits.searchable, cut.ratio or 0
    if cut.rule.key == "recalibrated":
        with np.errstate(invalid="ignore", divide="ignore"):
            levels = level_of_position(units, position_of_risk(refits.lines, 1 / (1 + ratio)))
        return Refitted(
            refits.base, refits.replicates, cut, np.where(refits.lines[:, 1] > 0, levels, np.nan)
        )
    if cut.rule.key == "min-cost":
        # This search is made in every frame of a drag, so it skips the care taken over ties.
        tp, fp = _single_precision(refits)
        columns = (tp - fp * np.float32(1 / ratio)).argmax(axis=-1)
    else:
        columns = best_column(options, cut.method, cut.rule.bound or 0)
    return Refitted(refits.base, refits.replicates, cut, options.levels[columns])


@cached
def _single_precision(refits: Refits) -> tuple[Floats, Floats]:
    counts = refits.searchable.counts
    return counts.tp.astype(np.float32), counts.fp.astype(np.float32)
