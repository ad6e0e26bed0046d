"""Replicates of policies' counts for a yes/no outcome, fast enough to follow a drag.

This is the Bayesian bootstrap of the counts: a Dirichlet draw over the cells, with Jeffreys' half a
person in each so that an empty cell does not pass for certainty. Every cell keeps its own random
numbers from one call to the next, so results move smoothly and never flicker.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import accumulate, pairwise

import numpy as np

from cutline.core.arrays import Floats, Integers, Numbers
from cutline.core.caching import cached, lazy
from cutline.core.data.cohort import Cohort
from cutline.core.data.covariates import ColumnNames
from cutline.core.evidence.estimators.estimator import Rows
from cutline.core.evidence.subsample import draw_subsample
from cutline.core.policy.conditions import Values
from cutline.core.policy.counts import Confusion
from cutline.core.policy.policy import Policy, covariates_of, values_of

PRIOR = 0.5
SUBSAMPLE_PER_OUTCOME = 4000
NORMAL_FROM = 12
"""From this shape up, the Wilson-Hilferty cube of a normal is as good as an exact gamma."""


@dataclass(frozen=True, eq=False)
class Gammas:
    """Gamma variates by common random numbers: evenly spaced quantiles, shuffled once a cell."""

    replicates: int
    seed: int

    @staticmethod
    @lru_cache(maxsize=2)
    def shared(replicates: int, seed: int) -> "Gammas":
        """So that many groups shuffle, and invert the gamma function, only once."""
        return Gammas(replicates, seed)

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

    def subsampling_noise(self, outcome: int, people: Floats) -> Numbers:
        """Normal noise for the subsampling error of some counts, which are off by `people`.

        Two counts then differ with a variance equal to the gap between their errors. Without it,
        two nearly equal models that agree on every row of the subsample would differ for certain.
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
class DirichletResampler:
    gammas: Gammas
    weights: tuple[float, float]
    """Of a case and of a control, in the population."""
    fixed_totals: bool
    """A stated prevalence is not uncertain, so resampling stays within each outcome."""
    rows: Rows

    @cached
    def _subsample(self, names: ColumnNames) -> list[tuple[Values, Floats]]:
        """For the cases and for the controls: their values, and each row's weight."""
        rows = replace(self.rows(), candidates=()).keeping(names)
        rows = draw_subsample(rows, SUBSAMPLE_PER_OUTCOME)
        assert rows.weight is not None
        return [(values_of(rows.take(x)), rows.weight[x]) for x in (rows.event, ~rows.event)]

    def draw(self, policies: Sequence[Policy], counts: Sequence[Confusion]) -> Confusion:
        real = counts[0]
        draw = self._alone
        if len(policies) > 1:
            by_outcome = [values for values, _ in self._subsample(covariates_of(policies))]
            draw = partial(self._together, policies, _JointCells.under(policies, by_outcome))
        tp, cases = draw(0, [each.tp for each in counts], real.cases)
        fp, controls = draw(1, [each.fp for each in counts], real.controls)
        drawn = Confusion(tp, fp, cases, controls)
        case_weight, control_weight = self.weights
        if self.fixed_totals:
            return drawn.weighted(
                case_weight * real.cases / cases, control_weight * real.controls / controls
            )
        return drawn if self.weights == (1, 1) else drawn.weighted(case_weight, control_weight)

    def _alone(self, outcome: int, flagged: list[float], total: float) -> tuple[Floats, Floats]:
        """One outcome's people above each step, and in all, from a cell for each action."""
        cells = [
            self.gammas.of(2 * action + outcome, here - higher + PRIOR)
            for action, (here, higher) in enumerate(pairwise([total, *flagged, 0]))
        ]
        *above, everyone = accumulate(reversed(cells))
        return np.array(above[::-1]), everyone

    def _together(
        self,
        policies: Sequence[Policy],
        joint: "_JointCells",
        outcome: int,
        flagged: list[float],
        total: float,
    ) -> tuple[Floats, Floats]:
        """The same, from a cell for each combination of the policies' actions."""
        values, people = self._subsample(covariates_of(policies))[outcome]
        seen = np.bincount(_cells_of(policies, values), people, minlength=len(joint.prior))
        shapes = seen + joint.prior
        cells = np.flatnonzero(shapes)
        members = joint.above(cells)
        drawn = np.array([self.gammas.of(2 * c + outcome, shapes.item(c)) for c in cells.tolist()])
        # The subsample supplies only the overlaps. The counts are moved onto their exact values.
        errors = np.array(flagged) - members @ seen[cells]
        noise = self.gammas.subsampling_noise(outcome, errors)
        return members @ drawn + errors[:, None] + noise, drawn.sum(axis=0)


def prior_people(
    gammas: Gammas, policies: Sequence[Policy], rows: Cohort
) -> Iterator[tuple[Floats, Floats]]:
    """Draws of the prior alone, for the cases and then the controls: above each step, and in all.

    Some lie where the policies disagree, so that having seen no one there is not certainty.
    """
    joint = _JointCells.under(policies, map(values_of, [rows]))
    cells = np.flatnonzero(joint.prior)
    for outcome in (0, 1):
        drawn = np.array([gammas.of(2 * c + outcome, joint.prior.item(c)) for c in cells.tolist()])
        yield joint.above(cells) @ drawn, drawn.sum(axis=0)


def _cells_of(policies: Sequence[Policy], values: Values) -> Integers:
    """Each row's number among the `_JointCells`."""
    cells = math.prod(len(policy.actions) for policy in policies)
    codes = np.zeros(values.size, dtype=np.min_scalar_type(cells))
    for policy in reversed(policies):
        codes *= len(policy.actions)
        for above in policy.flagged(values):
            codes += above
    return codes


@dataclass(frozen=True, eq=False)
class _JointCells:
    """The combinations of several policies' actions. Each policy is a digit of a cell's number."""

    prior: Floats
    digits: Integers
    """For each step of each policy: its digit's place value, that digit's base, and the step."""

    @staticmethod
    @lru_cache(maxsize=16)
    def of(actions: tuple[int, ...]) -> "_JointCells":
        """The prior lies where all policies but one give their weakest or their strongest action.

        For policies of two actions that leaves PRIOR in each margin, as when they are drawn alone.
        """
        places = [math.prod(actions[:policy]) for policy in range(len(actions))]
        prior = np.zeros(math.prod(actions))
        for place, base in zip(places, actions, strict=True):
            for others in (0, len(prior) - 1 - (base - 1) * place):
                prior[others + place * np.arange(base)] += PRIOR / 2 / len(actions)
        digits = [
            (p, b, step) for p, b in zip(places, actions, strict=True) for step in range(b - 1)
        ]
        return _JointCells(prior, np.array(digits).T[:, :, None])

    @staticmethod
    def under(policies: Sequence[Policy], rows: Iterable[Values]) -> "_JointCells":
        """Prior in a cell that nobody can be in would cancel that of the opposite one.

        So for cut-offs on one score it lies in their zones, and for a larger rule against one other
        in the cells that hold any of the `rows`. Each of those has the whole PRIOR.
        """
        joint = _JointCells.of(tuple(len(policy.actions) for policy in policies))
        steps = [step for policy in policies for step in policy.cutoffs or (None,)]
        cutoffs = [each for each in steps if each is not None]
        prior = np.zeros(len(joint.prior))
        if len(policies) > 1 and None not in steps and len({x.column for x in cutoffs}) == 1:
            levels = np.array([each.level for each in cutoffs])
            zones = np.append(np.finfo(float).min, levels[np.isfinite(levels)])
            prior[joint.digits[0, :, 0] @ (zones >= levels[:, None])] = PRIOR
        elif len(policies) == 2 and None in steps:
            prior[[0, -1]] = PRIOR
            for each in rows:
                prior[_cells_of(policies, each)] = PRIOR
        else:
            return joint
        return replace(joint, prior=prior)

    def above(self, cells: Integers) -> Floats:
        """1 where a cell's people are above a step: a row for each step, a column for each cell."""
        place, base, step = self.digits
        return np.asarray(cells // place % base > step, dtype=float)
