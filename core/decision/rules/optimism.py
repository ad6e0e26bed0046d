"""A fitted rule applied to each bootstrap replicate: its cut-off's interval, and its optimism."""

from dataclasses import dataclass

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached, lazy
from cutline.core.data.estimate import percentiles
from cutline.core.data.units import Units
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.rules.finders import FittedFinder
from cutline.core.evidence.measures.fits import Refits
from cutline.core.evidence.tables.sorted_scores import CutoffGrid


@dataclass(frozen=True, eq=False)
class Refitted:
    """Cached on its `Refits`, so it must not hold them: a cycle would outlive the file."""

    base: CutoffGrid
    replicates: CutoffGrid
    cutoff: Cutoff
    levels: Floats
    """The cut-off that each replicate would have chosen. NaN where it could choose none."""

    @cached
    def stability(self, confidence: float) -> tuple[float, float]:
        """The levels between which the cut-off falls in the central share of replicates."""
        low, high = percentiles(self.levels[:, None], confidence)
        return float(low[0]), float(high[0])

    def optimism(self, ratio: float) -> float:
        """The bootstrap optimism of the rule's net benefit (Efron 1983; Harrell et al. 1996)."""
        found, needless = self._excess
        return found - needless / ratio

    @lazy
    def _excess(self) -> tuple[float, float]:
        """How far `tp` and `fp` at a replicate's cut-off exceed the real sample's, as mean shares.

        The same excess at the real cut-off has mean zero, and is subtracted as a control variate.
        """
        base, drawn = self.base.counts, self.replicates.counts
        levels = np.append(
            np.where(np.isnan(self.levels), self.cutoff.level, self.levels), self.cutoff.level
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
def refitted(refits: Refits, units: Units, cutoff: Cutoff) -> Refitted:
    finder = cutoff.definition.find
    assert isinstance(finder, FittedFinder)
    assert cutoff.goal is not None
    levels = finder.in_replicates(refits, units, cutoff.goal)
    return Refitted(refits.base, refits.replicates, cutoff, levels)
