"""The bootstrap of the counts. Its cost depends on the number of cells, not of rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cutline.core.arrays import Floats, Integers
from cutline.core.caching import lazy
from cutline.core.data.estimate import percentiles
from cutline.core.evidence.measures.distribution import Distribution
from cutline.core.evidence.tables.cells import Cells
from cutline.core.evidence.tables.sorted_scores import Corners
from cutline.core.options import Settings

CELLS = 1000
CELLS_FOR_FITS = 160
BATCH = 500
"""Replicates at a time, which bounds both memory and the wait for a cancel."""


@dataclass(frozen=True, eq=False)
class ConfidenceBand:
    x: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class ResampledTable:
    """Replicates of a coarsened table, and that table.

    A measure's interval is the replicates' spread around the coarse value, moved onto the exact
    value, so coarsening cannot bias it.
    """

    original: Distribution
    base: Cells
    batches: Iterator[Cells]
    """An iterator, fed by a second thread."""

    @lazy
    def _held(self) -> Integers:
        return np.flatnonzero(self.base.cases)

    @lazy
    def _fit_starts(self) -> Integers:
        return self.base.starts(CELLS_FOR_FITS)

    @lazy
    def coarse(self) -> Distribution:
        cells = self.base.merged(self._fit_starts)
        return Distribution(
            self.base.corners(self._held), cells, self.original.table, self.original
        )

    def distribution(self, batch: Cells) -> Distribution:
        for_fits = batch.merged(self._fit_starts, like=self.coarse.cells)
        return Distribution(batch.corners(self._held), for_fits, self.original.table, self.original)


def in_batches(every: Cells) -> Iterator[Cells]:
    for start in range(0, len(every.cases), BATCH):
        rows = slice(start, start + BATCH)
        yield replace(every, cases=every.cases[rows], controls=every.controls[rows])


def multinomial(rng: np.random.Generator, people: Floats, replicates: int) -> Floats:
    """Replicates of these counts, in rows. It is what resampling the people would give."""
    total = people.sum()
    size, held = max(round(total), 1), np.flatnonzero(people)
    drawn = np.zeros((replicates, len(people)))
    if total:
        drawn[:, held] = rng.multinomial(size, people[held] / total, replicates) * (total / size)
    return drawn


def redrawn(cells: Cells, settings: Settings, *, within_outcome: bool) -> Iterator[Cells]:
    """Batches of bootstrap replicates of real counts."""
    rng, outcomes = np.random.default_rng(settings.seed), (cells.cases, cells.controls)
    for start in range(0, settings.bootstrap, BATCH):
        replicates = min(BATCH, settings.bootstrap - start)
        if within_outcome:
            cases, controls = (multinomial(rng, each, replicates) for each in outcomes)
        else:
            cases, controls = np.hsplit(multinomial(rng, np.append(*outcomes), replicates), 2)
        yield replace(cells, cases=cases, controls=controls)


SHARES = np.unique(np.concatenate([np.linspace(0, 1, 81), np.geomspace(1e-5, 0.1, 25)]))


def roc_heights(corners: Corners) -> Floats:
    """Each replicate's sensitivity at fixed false-positive rates."""
    false_alarms = np.atleast_1d(corners.controls)[:, None] * SHARES
    found, tp, fp, fp_above = _first_past(corners, corners.fp, false_alarms)
    with np.errstate(invalid="ignore", divide="ignore"):
        through_tie = (fp - false_alarms) / (fp - fp_above)
        to_come = np.where(false_alarms < fp, through_tie.clip(max=1), 0)
        return np.asarray((tp - found * to_come) / np.atleast_1d(corners.cases)[:, None])


RECALLS = np.linspace(0.01, 1, 100)


def precision_heights(corners: Corners) -> Floats:
    """Each replicate's precision at fixed recalls."""
    wanted = np.atleast_1d(corners.cases)[:, None] * (RECALLS - 1e-9)
    found, tp, fp, fp_above = _first_past(corners, corners.tp, wanted)
    with np.errstate(invalid="ignore", divide="ignore"):
        false_alarms = fp - (fp - fp_above) * (tp - wanted) / found
        return np.asarray(wanted / (wanted + false_alarms))


def _first_past(corners: Corners, rising: Floats, marks: Floats) -> list[Floats]:
    """`found`, `tp`, `fp` and `fp_above` at the first corner past each mark, or else the last."""
    rows = zip(np.atleast_2d(rising), marks, strict=True)
    places = np.array([row[:-1].searchsorted(own, side="right") for row, own in rows])
    columns = corners.found, corners.tp, corners.fp, corners.fp_above
    return [np.take_along_axis(np.atleast_2d(each), places, axis=-1) for each in columns]


def band(x: Floats, replicates: Floats, shift: Floats, confidence: float) -> ConfidenceBand:
    """A pointwise band of shares."""
    low, high = percentiles(replicates + shift, confidence)
    return ConfidenceBand(x, low.clip(0, 1), high.clip(0, 1))
