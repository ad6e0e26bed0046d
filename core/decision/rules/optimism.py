"""A fitted rule applied again to resampled data: its cut-off's interval, and its optimism."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.data.estimate import percentiles
from cutline.core.data.units import Units
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.rules.finders import FittedFinder
from cutline.core.evidence.measures.bootstrap import CELLS, ResampledTable
from cutline.core.evidence.measures.fits import Refits
from cutline.core.evidence.model import Model
from cutline.core.policy.counts import Confusion

SPLITS = 40


@dataclass(frozen=True)
class Excess:
    """How far a fitted cut-off's `tp` and `fp` exceed their true values, as shares of everyone."""

    tp: float = 0.0
    fp: float = 0.0

    def net_benefit(self, ratio: float) -> float:
        return self.tp - self.fp / ratio


def _levels(refits: Refits, units: Units, cutoff: Cutoff) -> Floats:
    finder = cutoff.definition.find
    assert isinstance(finder, FittedFinder)
    assert cutoff.goal is not None
    return finder.in_replicates(refits, units, cutoff.goal)


@cached
def stable_range(
    refits: Refits, units: Units, cutoff: Cutoff, confidence: float
) -> tuple[float, float]:
    """The bootstrap percentile interval of its level, widened if need be to hold that level."""
    (low,), (high,) = percentiles(_levels(refits, units, cutoff)[:, None], confidence)
    return float(np.minimum(low, cutoff.level)), float(np.maximum(high, cutoff.level))


@cached
def _halves(model: Model, seed: int, fixed_totals: bool, recalibrated: bool) -> Refits:
    """Random halves of the people, scaled to the whole. Row i + SPLITS is the rest of row i."""
    base, rng = model.cells.merged(model.cells.starts(CELLS)), np.random.default_rng([seed, 2])

    def split(weights: Floats, observed: float) -> Floats:
        # Under censoring, one person's weight is more than 1.
        people = np.rint(weights * observed / weights.sum()).clip(1).astype(int)
        half = rng.binomial(people, 0.5, (SPLITS, len(people))) / people
        # A half with none of this outcome has no rates, so there it is split evenly.
        half[~((half @ weights > 0) & ((1 - half) @ weights > 0))] = 0.5
        both: Floats = 2 * weights * np.concatenate([half, 1 - half])
        if fixed_totals:
            both *= weights.sum() / both.sum(axis=1, keepdims=True)
        return both

    cases, controls = map(split, (base.cases, base.controls), model.observed)
    weights = model.table.case_weight, model.table.control_weight
    halves = replace(base, cases=cases, controls=controls).weighted(*weights)
    resample = ResampledTable(model.distribution, base.weighted(*weights), iter(()))
    lines = np.empty((0, 2))
    if recalibrated:
        lines = resample.distribution(halves).line + model.distribution.line - resample.coarse.line
    return Refits.of(resample.base, halves, lines)


@cached
def excess_of(model: Model, cutoff: Cutoff, seed: int, fixed_totals: bool) -> Excess:
    """Choose on one half and judge on the other, then scale the mean gap to the whole sample.

    The optimism of a maximum falls as n^(−2/3), and that of a bound or a smooth fit as 1/n.
    """
    if np.isinf(cutoff.level):
        # "No one" and "everyone" do the same in any sample.
        return Excess()
    halves = _halves(model, seed, fixed_totals, cutoff.definition.recalibrates)
    levels = _levels(halves, model.units, cutoff)
    levels = np.where(np.isnan(levels), cutoff.level, levels)
    columns = np.maximum((-halves.base.levels).searchsorted(-levels, side="right"), 1) - 1
    own, counts = np.arange(2 * SPLITS), halves.replicates.counts
    scale = 2 ** (-2 / 3 if cutoff.definition.maximises else -1) / halves.base.counts.n.item()
    gaps = (x[own, columns] - x[own - SPLITS, columns] for x in (counts.tp, counts.fp))
    return Excess(*(float(gap.mean() * scale) for gap in gaps))


def corrected(counts: Confusion, real: Confusion, excess: Excess) -> Confusion:
    """The counts, or their replicates, less the excess of the `real` ones. Totals are kept."""

    def moved(flagged: Floats, total: Floats, change: float, seen: float, of: float) -> Floats:
        # Each cell gives up a share of its people, so that none can go below zero.
        if change > 0:
            return flagged * (1 - change / max(seen, change))
        return flagged + (total - flagged) * (change and change / min(seen - of, change))

    tp = moved(counts.tp, counts.cases, excess.tp * real.n, real.tp, real.cases)
    fp = moved(counts.fp, counts.controls, excess.fp * real.n, real.fp, real.controls)
    return Confusion(tp, fp, counts.cases, counts.controls)
