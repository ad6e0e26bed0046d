"""The bootstrap under censoring: people are resampled, and both estimators are fitted again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cutline.core.arrays import Floats, Integers
from cutline.core.caching import lazy
from cutline.core.data.cohort import Cohort
from cutline.core.evidence.estimators.dirichlet import PRIOR, Gammas, Test
from cutline.core.evidence.estimators.survival import (
    CASE,
    CENSORED,
    FOLLOWED,
    FollowUpStatus,
    incidence,
    still_uncensored,
)
from cutline.core.evidence.subsample import draw_subsample
from cutline.core.evidence.tables.cells import Cells
from cutline.core.options import Settings
from cutline.core.policy.counts import Confusion

SUBSAMPLE_PER_OUTCOME = 1500
SLOTS = 24
CUTOFFS = 96
"""Times and cut-offs are coarsened. Only the replicates' spread is used, never their centre."""


@dataclass(frozen=True, eq=False)
class Spread:
    """The cases and the controls flagged at descending cut-offs, after a row for no one.

    Column 0 is the panel's own estimate, and the rest how far each replicate lies from it.
    """

    levels: Floats
    cells: tuple[Floats, Floats]


@dataclass(frozen=True, eq=False)
class FollowUpResample:
    """Large, and so kept only until the fits and the spreads have been taken from it."""

    subsample: Cohort
    ending: Integers
    slot: Integers
    people: Floats
    """A row for each of the panel's rows. Column 0 is the panel itself, the rest replicates."""

    @classmethod
    def of(cls, cohort: Cohort, settings: Settings) -> Self:
        subsample = draw_subsample(cohort, SUBSAMPLE_PER_OUTCOME)
        status = FollowUpStatus.of(subsample)
        total = status.people.sum()
        size, rng = max(round(total), 1), np.random.default_rng(settings.seed)
        drawn = rng.multinomial(size, status.people / total, settings.bootstrap) * (total / size)
        slot = status.slot * min(SLOTS, status.slots - 1) // max(status.slots - 1, 1)
        slot[status.ending == FOLLOWED] = SLOTS
        people = np.column_stack([status.people, drawn.T])
        return cls(subsample, status.ending, slot, people)

    def _levels(self, index: int) -> Floats:
        score = (*self.subsample.scores, *self.subsample.comparators)[index]
        return np.asarray(score.units.orient(score.values), dtype=np.float64)

    def _table(self, rows: Integers) -> Floats:
        """People by fate, replicate and slot."""
        bins = self.ending[rows].astype(int) * (SLOTS + 1) + self.slot[rows]
        table = _sum_by(bins, self.people[rows], 4 * (SLOTS + 1))
        return table.reshape(4, SLOTS + 1, -1).transpose(0, 2, 1)

    @lazy
    def _weighted(self) -> Floats:
        uncensored = still_uncensored(self._table(np.arange(len(self.ending)))).T[self.slot]
        known = (self.ending != CENSORED)[:, None] & (uncensored > 0)
        return np.divide(self.people, uncensored, out=np.zeros_like(self.people), where=known)

    def cells(self, index: int, like: Cells) -> tuple[Cells, Cells]:
        """The panel's censoring-weighted table in the cells of `like`, and its replicates."""
        cell = (like.levels.searchsorted(self._levels(index), side="right") - 1).clip(0)
        size = len(like.levels)
        sums = _sum_by(cell + size * (self.ending != CASE), self._weighted, 2 * size)
        # A replicate that drew only the censored has no table. The panel stands in for it.
        sums[:, ~sums.any(axis=0)] = sums[:, :1]
        held = (sums[:size, 0] + sums[size:, 0]) > 0
        cases, controls = sums[:size][held].T, sums[size:][held].T
        like = replace(like, levels=like.levels[held], means=like.means[held])
        return (
            replace(like, cases=cases[0], controls=controls[0]),
            replace(like, cases=cases[1:], controls=controls[1:]),
        )

    def spread(self, index: int) -> Spread:
        levels = self._levels(index)
        cutoffs = np.unique(levels)
        if len(cutoffs) > CUTOFFS:
            # The panel is denser in its tails; so are these, as far as single rows.
            tail = np.geomspace(1 / len(levels), 0.1, CUTOFFS // 8)
            shares = np.concatenate([np.linspace(0, 1, CUTOFFS // 2), tail, 1 - tail])
            parts = [part for part in (levels, levels[self.ending == CASE]) if len(part)]
            cutoffs = np.unique([np.quantile(part, shares, method="lower") for part in parts])
        cell = cutoffs.searchsorted(levels, side="right") - 1
        table = self._table(np.zeros(0, dtype=int))
        found, flagged = np.zeros((2, len(cutoffs) + 1, self.people.shape[1]))
        for row, each in enumerate(range(len(cutoffs) - 1, -1, -1), start=1):
            table = table + self._table(np.flatnonzero(cell == each))
            flagged[row] = table.sum(axis=(0, 2))
            found[row] = incidence(table) * flagged[row]
        cells = found, flagged - found
        for counts in cells:
            counts[:, 1:] -= counts[:, :1]
        return Spread(cutoffs[::-1], cells)


@dataclass(frozen=True, eq=False)
class FollowUpDraws:
    spreads: tuple[Spread, ...]
    """One for each score."""
    gammas: Gammas

    @classmethod
    def of(
        cls, resample: FollowUpResample, settings: Settings, check_in: Callable[[], None]
    ) -> Self:
        spreads = []
        for index in range(len(resample.subsample.scores) + len(resample.subsample.comparators)):
            check_in()
            spreads.append(resample.spread(index))
        return cls(tuple(spreads), Gammas(settings.bootstrap, settings.seed))

    def draw(self, tests: Sequence[Test]) -> Confusion:
        first = tests[0].counts
        tp, cases = self._outcome(0, tests, [test.counts.tp for test in tests], first.cases)
        fp, controls = self._outcome(1, tests, [test.counts.fp for test in tests], first.controls)
        return Confusion(tp, fp, cases, controls)

    def _outcome(
        self, outcome: int, tests: Sequence[Test], flagged: list[float], total: float
    ) -> tuple[Floats, Floats]:
        spreads = [self.spreads[test.index] for test in tests]
        rows = [
            spread.cells[outcome][np.count_nonzero(spread.levels >= test.level)]
            for spread, test in zip(spreads, tests, strict=True)
        ]
        subsample, exact = (
            np.array([*rows, spreads[0].cells[outcome][-1]]),
            np.array([*flagged, total]),
        )
        drawn = (
            exact[:, None] + subsample[:, 1:] + self.gammas.unseen(outcome, exact - subsample[:, 0])
        )
        everyone = drawn[-1].clip(0)
        # Half a person in each cell, on average, as for a yes/no outcome.
        inside, outside = (
            np.array([self.gammas.of(4 * test.index + 2 * outcome + side, PRIOR) for test in tests])
            for side in (0, 1)
        )
        shares = (drawn[:-1].clip(0, everyone) + inside) / (everyone + inside + outside)
        return shares * (everyone + 2 * PRIOR), everyone + 2 * PRIOR


def _sum_by(bins: Integers, rows: Floats, size: int) -> Floats:
    from scipy.sparse import csr_array

    members = csr_array((np.ones(len(bins)), (bins, np.arange(len(bins)))), (size, len(bins)))
    return np.asarray(members @ rows)
