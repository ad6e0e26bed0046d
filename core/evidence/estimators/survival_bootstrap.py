"""The bootstrap under censoring: people are resampled, and both estimators are fitted again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers
from cutline.core.caching import cached, lazy
from cutline.core.data.cohort import Cohort
from cutline.core.data.covariates import ColumnNames
from cutline.core.evidence.estimators import survival
from cutline.core.evidence.estimators.dirichlet import PRIOR, Gammas
from cutline.core.evidence.estimators.estimator import Rows
from cutline.core.evidence.estimators.survival import CASE, CENSORED, FOLLOWED, FollowUpStatus
from cutline.core.evidence.measures.bootstrap import in_batches, multinomial
from cutline.core.evidence.subsample import draw_subsample
from cutline.core.evidence.tables.cells import Cells
from cutline.core.options import Settings
from cutline.core.policy.counts import Confusion
from cutline.core.policy.policy import Policy, covariates_of, values_of
from cutline.core.progress import CheckIn

SUBSAMPLE_PER_OUTCOME = 1500
SLOTS = 24
CUTOFFS = 96
"""Times and cut-offs are coarsened. Only the replicates' spread is used, never their centre."""
STREAMS_PER_STEP, STREAMS_PER_POLICY = 1000, 1_000_000
"""Keep the random numbers of one step's prior, or one policy's, apart from those of the next."""


@dataclass(frozen=True, eq=False)
class CutoffReplicates:
    """The cases and the controls flagged at descending cut-offs, after a row for no one.

    Column 0 is the subsample's own estimate, and the rest how far each replicate lies from it.
    """

    levels: Floats
    cells: tuple[Floats, Floats]


@dataclass(frozen=True, eq=False)
class FollowUpBootstrap:
    """Resampled people. It is large, so it is dropped once the fits have been taken from it."""

    subsample: Cohort
    ending: Integers
    slot: Integers
    people: Floats
    """A row for each row of the subsample. Column 0 is its own weights, the rest replicates."""

    @classmethod
    def of(cls, cohort: Cohort, settings: Settings) -> Self:
        subsample = draw_subsample(cohort, SUBSAMPLE_PER_OUTCOME)
        status = FollowUpStatus.of(subsample)
        drawn = multinomial(np.random.default_rng(settings.seed), status.people, settings.bootstrap)
        slot = status.slot * min(SLOTS, status.slots - 1) // max(status.slots - 1, 1)
        slot[status.ending == FOLLOWED] = SLOTS
        people = np.column_stack([status.people, drawn.T])
        return cls(subsample, status.ending, slot, people)

    @lazy
    def levels(self) -> Floats:
        return np.array([score.levels for score in self.subsample.tests], dtype=np.float64)

    def _table(self, rows: Integers) -> Floats:
        """People by ending, replicate and slot."""
        bins = self.ending[rows].astype(int) * (SLOTS + 1) + self.slot[rows]
        table = _sum_by(bins, self.people[rows], 4 * (SLOTS + 1))
        return table.reshape(4, SLOTS + 1, -1).transpose(0, 2, 1)

    @lazy
    def _weighted(self) -> Floats:
        uncensored = survival.still_uncensored(self._table(np.arange(len(self.ending)))).T[
            self.slot
        ]
        known = (self.ending != CENSORED)[:, None] & (uncensored > 0)
        return np.divide(self.people, uncensored, out=np.zeros_like(self.people), where=known)

    def cells(self, index: int, like: Cells) -> tuple[Cells, Iterator[Cells]]:
        """The subsample's censoring-weighted table in the cells of `like`, and its replicates."""
        cell = (like.levels.searchsorted(self.levels[index], side="right") - 1).clip(0)
        size = len(like.levels)
        sums = _sum_by(cell + size * (self.ending != CASE), self._weighted, 2 * size)
        # A replicate that drew only the censored has no table. The subsample stands in for it.
        sums[:, ~sums.any(axis=0)] = sums[:, :1]
        held = (sums[:size, 0] + sums[size:, 0]) > 0
        cases, controls = sums[:size][held].T, sums[size:][held].T
        like = replace(like, levels=like.levels[held], means=like.means[held])
        return (
            replace(like, cases=cases[0], controls=controls[0]),
            in_batches(replace(like, cases=cases[1:], controls=controls[1:])),
        )

    def at_cutoffs(self, index: int) -> CutoffReplicates:
        levels = self.levels[index]
        cutoffs = np.unique(levels)
        if len(cutoffs) > CUTOFFS:
            # Closer together in both tails, as the subsample's rows are.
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
            found[row] = survival.incidence(table) * flagged[row]
        return CutoffReplicates(cutoffs[::-1], _as_deviations(found, flagged))

    def among(self, flagged: Booleans) -> tuple[Floats, Floats]:
        """The cases and the controls among some of the rows, as in `CutoffReplicates`."""
        table = self._table(np.flatnonzero(flagged))
        people = table.sum(axis=(0, 2))
        return _as_deviations(survival.incidence(table) * people, people)


def _as_deviations(found: Floats, flagged: Floats) -> tuple[Floats, Floats]:
    cells = found, flagged - found
    for counts in cells:
        counts[..., 1:] -= counts[..., :1]
    return cells


@dataclass(frozen=True, eq=False)
class FollowUpResampler:
    """Adds the subsample's bootstrap deviations to the exact counts."""

    tests: tuple[CutoffReplicates, ...]
    rows: Rows
    settings: Settings
    gammas: Gammas

    @classmethod
    def of(
        cls, replicates: FollowUpBootstrap, rows: Rows, settings: Settings, check_in: CheckIn
    ) -> Self:
        tests = []
        for index in range(len(replicates.levels)):
            check_in()
            tests.append(replicates.at_cutoffs(index))
        return cls(tuple(tests), rows, settings, Gammas(settings.bootstrap, settings.seed))

    @cached
    def _people(self, names: ColumnNames) -> FollowUpBootstrap:
        """The replicates again, made only for a policy that is not zones on one score."""
        rows = replace(self.rows(), candidates=()).keeping(names)
        return FollowUpBootstrap.of(rows, self.settings)

    def _deviations(self, policies: Sequence[Policy]) -> list[tuple[Floats, Floats]]:
        """Those of each step of each policy, and then those of everyone."""
        if all(each.cutoffs for each in policies):
            everyone = self.tests[policies[0].columns[0]].cells
            steps = [step for each in policies for step in self._at_cutoffs(each)]
            return [*steps, (everyone[0][-1], everyone[1][-1])]
        people = self._people(covariates_of(policies))
        values = values_of(people.subsample)
        flagged = [step for each in policies for step in each.flagged(values)]
        return [people.among(each) for each in (*flagged, np.ones(values.size, bool))]

    def _at_cutoffs(self, policy: Policy) -> list[tuple[Floats, Floats]]:
        assert policy.cutoffs is not None
        test = self.tests[policy.columns[0]]
        rows = (np.count_nonzero(test.levels >= each.level) for each in policy.cutoffs)
        return [(test.cells[0][row], test.cells[1][row]) for row in rows]

    def draw(self, policies: Sequence[Policy], counts: Sequence[Confusion]) -> Confusion:
        steps = self._deviations(policies)
        real = (
            [*(each.tp for each in counts), counts[0].cases],
            [*(each.fp for each in counts), counts[0].controls],
        )
        (tp, cases), (fp, controls) = (
            self._outcome(x, policies, [step[x] for step in steps], real[x]) for x in (0, 1)
        )
        return Confusion(tp, fp, cases, controls)

    def _outcome(
        self, outcome: int, policies: Sequence[Policy], rows: list[Floats], real: list[float]
    ) -> tuple[Floats, Floats]:
        """The last of the `rows`, and of the `real` counts, is that of everyone."""
        deviations, exact = np.array(rows), np.array(real)
        noise = self.gammas.subsampling_noise(outcome, np.nan_to_num(exact - deviations[:, 0]))
        drawn = exact[:, None] + deviations[:, 1:] + noise
        everyone = drawn[-1].clip(0)
        above, below = np.array(list(self._priors(outcome, policies))).swapaxes(0, 1)
        shares = (drawn[:-1].clip(0, everyone) + above) / (everyone + above + below)
        return shares * (everyone + 2 * PRIOR), everyone + 2 * PRIOR

    def _priors(self, outcome: int, policies: Sequence[Policy]) -> Iterator[tuple[Floats, Floats]]:
        """The prior's people above and below each step: half a person an action, on average.

        Each policy has its own. Shared ones would cancel in a difference, and two cut-offs with no
        case seen between them would differ by none for certain.
        """
        columns = [min(each.columns, default=0) for each in policies]
        for at, (policy, column) in enumerate(zip(policies, columns, strict=True)):
            first = 4 * column + 2 * outcome + STREAMS_PER_POLICY * columns[:at].count(column)
            streams = [first + 1, *(first + STREAMS_PER_STEP * step for step in policy.steps)]
            people = [self.gammas.of(stream, PRIOR) for stream in streams]
            for step in policy.steps:
                yield np.sum(people[step + 1 :], axis=0), np.sum(people[: step + 1], axis=0)


def _sum_by(bins: Integers, rows: Floats, size: int) -> Floats:
    from scipy.sparse import csr_array

    members = csr_array((np.ones(len(bins)), (bins, np.arange(len(bins)))), (size, len(bins)))
    return np.asarray(members @ rows)
