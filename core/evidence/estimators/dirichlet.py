"""Plausible values of the four cells at given cut-offs, fast enough to follow a drag.

This is the Bayesian bootstrap of the counts (Rubin 1981): a Dirichlet draw over the cells, with
Jeffreys' half a person in each so that an empty cell does not pass for certainty. Every cell keeps
its own random numbers from one call to the next, so results move smoothly and never flicker.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Protocol

import numpy as np

from cutline.core.arrays import Floats, Integers, Numbers
from cutline.core.caching import cached, lazy
from cutline.core.data.cohort import Cohort
from cutline.core.options import Settings
from cutline.core.policy.counts import Confusion

PRIOR = 0.5
SUBSAMPLE_PER_OUTCOME = 4000
NORMAL_FROM = 12
"""From this shape up, the Wilson-Hilferty cube of a normal is as good as an exact gamma."""


@dataclass(frozen=True)
class Test:
    """One of a population's scores at a cut-off, with the real counts that it gives."""

    index: int
    level: float
    counts: Confusion


class Draws(Protocol):
    def draw(self, tests: Sequence[Test]) -> Confusion:
        """Paired replicates in the population: `tp` and `fp` have a row for each test."""


@dataclass(frozen=True, eq=False)
class Gammas:
    """Gamma variates as fixed quantiles, shuffled in a fixed way for each cell."""

    replicates: int
    seed: int

    @lazy
    def _normals(self) -> Floats:
        from scipy.special import ndtri

        return np.asarray(ndtri((np.arange(self.replicates) + 0.5) / self.replicates))

    @cached
    def _shuffle(self, cell: int) -> Integers:
        return np.random.default_rng([self.seed, cell]).permutation(np.arange(self.replicates))

    @cached
    def _small_quantiles(self, shape: float) -> Floats:
        from scipy.special import gammaincinv, ndtr

        nodes = np.linspace(self._normals[0], self._normals[-1], 97)
        return np.interp(self._normals, nodes, np.cbrt(gammaincinv(shape, ndtr(nodes)))) ** 3

    @cached
    def _shuffled_normals(self, cell: int) -> Floats:
        return np.take(self._normals, self._shuffle(cell))

    @cached
    def _noise(self, outcome: int, steps: int) -> Floats:
        streams = (np.random.default_rng([self.seed, outcome, step, 1]) for step in range(steps))
        return np.array([stream.permutation(self._normals) for stream in streams])

    def unseen(self, outcome: int, people: Floats) -> Numbers:
        """The chance variation of the people by whom a panel misses each of several counts.

        It is shared as far as it can be. Without it, two nearly equal models that the panel cannot
        tell apart would differ for certain.
        """
        misses = people.tolist()
        if not max(map(abs, misses)) >= PRIOR:
            return 0.0
        order = sorted(range(len(misses)), key=misses.__getitem__)
        spreads = [abs(b - a) ** 0.5 for a, b in pairwise([0, *(misses[each] for each in order)])]
        loadings = np.zeros((len(misses), len(misses)))
        for step, test in enumerate(order):
            loadings[test, : step + 1] = spreads[: step + 1]
        return loadings @ self._noise(outcome, len(misses))

    def of(self, cell: int, shape: float) -> Floats:
        if shape < NORMAL_FROM:
            return np.take(self._small_quantiles(round(shape, 3)), self._shuffle(cell))
        scale = shape ** (1 / 3)
        root = self._shuffled_normals(cell) * (scale * (9 * shape) ** -0.5)
        root += scale * (1 - 1 / (9 * shape))
        variates: Floats = root * root * root
        return variates


@dataclass(frozen=True, eq=False)
class CellDraws:
    gammas: Gammas
    weights: tuple[float, float]
    """Of a case and of a control, in the population."""
    fixed_totals: bool
    """A stated prevalence is not uncertain, so resampling stays within each outcome."""
    levels: tuple[Floats, Floats] | None
    """A panel's levels, a row for each score, among cases and among controls."""
    people: tuple[Floats, Floats] | None

    @classmethod
    def of(
        cls, subsample: Cohort | None, settings: Settings, weights: tuple[float, float], fixed: bool
    ) -> "CellDraws":
        gammas = Gammas(settings.bootstrap, settings.seed)
        if subsample is None:
            return cls(gammas, weights, fixed, None, None)
        assert subsample.weight is not None
        scores = (*subsample.scores, *subsample.comparators)
        levels = np.array([score.units.orient(score.values) for score in scores], dtype=float)
        case, control = subsample.event, ~subsample.event
        by_outcome = np.ascontiguousarray(levels[:, case]), np.ascontiguousarray(levels[:, control])
        return cls(
            gammas, weights, fixed, by_outcome, (subsample.weight[case], subsample.weight[control])
        )

    def draw(self, tests: Sequence[Test]) -> Confusion:
        first = tests[0].counts
        tp, cases = self._outcome(0, tests, [test.counts.tp for test in tests], first.cases)
        fp, controls = self._outcome(1, tests, [test.counts.fp for test in tests], first.controls)
        drawn = Confusion(tp, fp, cases, controls)
        case_weight, control_weight = self.weights
        if self.fixed_totals:
            return drawn.weighted(
                case_weight * first.cases / cases, control_weight * first.controls / controls
            )
        return drawn if self.weights == (1, 1) else drawn.weighted(case_weight, control_weight)

    def _outcome(
        self, outcome: int, tests: Sequence[Test], flagged: list[float], total: float
    ) -> tuple[Floats, Floats]:
        """One outcome's people, split into cells by which of the tests flag them."""
        if len(tests) == 1:
            spared = self.gammas.of(outcome, total - flagged[0] + PRIOR)
            found = self.gammas.of(2 + outcome, flagged[0] + PRIOR)
            return found[None], found + spared
        assert self.levels is not None
        assert self.people is not None
        patterns = np.zeros(len(self.people[outcome]), dtype=np.uint16)
        for test in reversed(tests):
            patterns += patterns
            patterns += self.levels[outcome][test.index] >= test.level
        seen = np.bincount(patterns, self.people[outcome], minlength=1 << len(tests))
        shapes = seen + _paired_prior(len(tests))
        cells = np.flatnonzero(shapes)
        members = ((cells >> np.arange(len(tests))[:, None]) & 1).astype(float)
        drawn = np.array([self.gammas.of(2 * c + outcome, shapes.item(c)) for c in cells.tolist()])
        # A sampled panel only has to get the overlaps right: the exact counts are known.
        missed_by = np.array(flagged) - members @ seen[cells]
        unseen = self.gammas.unseen(outcome, missed_by)
        return members @ drawn + missed_by[:, None] + unseen, drawn.sum(axis=0)


@lru_cache(maxsize=16)
def _paired_prior(tests: int) -> Floats:
    """Half of it where the tests agree and half where one stands alone; each margin is PRIOR."""
    prior = np.zeros(1 << tests)
    prior[[0, -1]] = PRIOR / 2
    for bit in range(tests):
        prior[[1 << bit, len(prior) - 1 - (1 << bit)]] += PRIOR / 2 / tests
    return prior
