"""A yes/no outcome that is known for only some people, each weighted by 1 / P(verified).

P(verified) is the share verified in the person's stratum of the score. That assumes that, given the
score, who was verified does not depend on the outcome. Every replicate estimates the shares again.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers, Numbers
from cutline.core.caching import cached, lazy
from cutline.core.data.cohort import Cohort, Levels
from cutline.core.data.estimate import Estimate
from cutline.core.data.verification import Verification
from cutline.core.errors import CutlineError
from cutline.core.evidence.estimators.binary import Binary
from cutline.core.evidence.estimators.dirichlet import PRIOR, Gammas
from cutline.core.evidence.estimators.estimator import Estimator, Resampler, Rows, TableBootstrap
from cutline.core.evidence.measures import discrimination
from cutline.core.evidence.measures.bootstrap import BATCH
from cutline.core.evidence.model import Model
from cutline.core.evidence.tables.cells import Cells
from cutline.core.evidence.tables.sorted_scores import ScoreTable, SortedScores
from cutline.core.options import Settings
from cutline.core.policy.conditions import Values
from cutline.core.policy.counts import Confusion
from cutline.core.policy.policy import Policy
from cutline.core.progress import CheckIn


@dataclass(frozen=True, eq=False)
class Strata:
    """Ascending strata of the score, with everyone in each and the verified by outcome."""

    levels: Floats
    people: Floats
    outcomes: tuple[SortedScores, ...]
    """The verified cases and the verified controls, without the weights of 1 / P(verified)."""

    @classmethod
    def of(cls, rows: Cohort, verification: Verification) -> Self:
        levels, score = verification.strata, rows.scores[0]
        people = Levels(verification.levels, verification.people).people_in(levels)
        outcomes = (SortedScores.of(score, each, rows.weight) for each in (rows.event, ~rows.event))
        return cls(levels, people, tuple(outcomes))

    def holding(self, levels: Floats) -> Integers:
        return (self.levels.searchsorted(levels, side="right") - 1).clip(0)

    def verified_in(self, levels: Floats) -> Floats:
        """The cases and the controls from each of these ascending levels up to the next."""
        within = [-np.diff(each.flagged(levels), append=0) for each in self.outcomes]
        return np.array(within).clip(0)

    @lazy
    def weights(self) -> Floats:
        return np.asarray(self.people / self.verified_in(self.levels).sum(axis=0))

    def cut_at(self, levels: Sequence[float] | Floats) -> tuple[Floats, Floats, Integers]:
        """The strata in pieces: each one's lowest level and verified, and each stratum's first."""
        inner = [each for each in levels if self.levels[0] < each < np.inf]
        pieces = np.union1d(self.levels, inner)
        return pieces, self.verified_in(pieces), pieces.searchsorted(self.levels)


@dataclass(frozen=True, eq=False)
class VerifiedModel(Model):
    """Its table has the weights of 1 / P(verified)."""

    strata: Strata

    @property
    def observed(self) -> tuple[float, float]:
        cases, controls = self.strata.outcomes
        return cases.total, controls.total

    @property
    def stand_for(self) -> tuple[Numbers, Numbers]:
        """For each cell, since the weights change along the score."""
        weights = self.strata.weights[self.strata.holding(self.cells.means)]
        return weights, weights

    @cached
    def auroc(self, confidence: float) -> Estimate:
        return Estimate(float(discrimination.auroc(self.table.corners)))

    def closed_form(self, confidence: float) -> Mapping[str, Estimate]:
        """None, as DeLong's variance does not allow for the weights."""
        return {}


@dataclass(frozen=True, eq=False)
class PartlyVerified(Binary):
    """Reading allows it one score and no groups, as nothing else is known of the unverified."""

    strata: Strata

    def at_prevalence(self, prevalence: float | None, totals: Confusion) -> Estimator:
        if prevalence is not None:
            raise CutlineError(
                "A stated prevalence cannot be combined with weights for unknown outcomes.",
                "Leave out {prevalence} or {correct_verification:True}.",
            )
        return self

    def outcomes(self, rows: Cohort) -> tuple[Booleans, Floats]:
        weights = self.strata.weights[self.strata.holding(rows.scores[0].levels)]
        return rows.event, weights if rows.weight is None else weights * rows.weight

    def models(self, rows: Cohort, check_in: CheckIn) -> list[Model]:
        check_in()
        (score,) = rows.tests
        return [VerifiedModel(score.name, ScoreTable.of(score, *self.outcomes(rows)), self.strata)]

    def count(self, rows: Cohort, flagged: Booleans) -> Confusion:
        return super().count(replace(rows, weight=self.outcomes(rows)[1]), flagged)

    def bootstrap(
        self, rows: Cohort, again: Rows, settings: Settings, check_in: CheckIn
    ) -> tuple[Resampler, TableBootstrap]:
        def of_table(column: int, cells: Cells) -> tuple[Cells, Iterator[Cells]]:
            return cells, _redrawn(self.strata, cells, settings)

        return StrataResampler(self.strata, Gammas(settings.bootstrap, settings.seed)), of_table

    def is_binomial(self, *, within_outcome: bool = False) -> bool:
        return False


def _redrawn(strata: Strata, cells: Cells, settings: Settings) -> Iterator[Cells]:
    """The bootstrap of all the people, verified or not, with the weights fitted again."""
    pieces, verified, firsts = strata.cut_at(cells.levels)
    stratum, total = strata.holding(pieces), strata.people.sum()
    unverified = (strata.people - np.add.reduceat(verified.sum(axis=0), firsts)).clip(0)
    people, size = np.append(verified, unverified), max(round(total), 1)
    in_cells = np.append(0, pieces.searchsorted(cells.levels[1:]))
    rng = np.random.default_rng(settings.seed)
    for start in range(0, settings.bootstrap, BATCH):
        drawn = rng.multinomial(size, people / people.sum(), min(BATCH, settings.bootstrap - start))
        seen = drawn[:, : verified.size].reshape(-1, *verified.shape)
        known = np.add.reduceat(seen.sum(axis=1), firsts, axis=1)
        everyone = (known + drawn[:, verified.size :]) * (total / size)
        # A stratum that drew nobody verified keeps the file's own.
        seen = np.where(known[:, None, stratum] > 0, seen, verified)
        weights = everyone / np.add.reduceat(seen.sum(axis=1), firsts, axis=1)
        weighted = np.add.reduceat(seen * weights[:, None, stratum], in_cells, axis=2)
        yield replace(cells, cases=weighted[:, 0], controls=weighted[:, 1])


@dataclass(frozen=True, eq=False)
class StrataResampler:
    """The Bayesian bootstrap: each stratum's people are shared out as its verified are drawn."""

    strata: Strata
    gammas: Gammas

    @lazy
    def _people(self) -> Floats:
        sizes = np.maximum(self.strata.people, PRIOR)
        return np.array([self.gammas.of(3 * at + 2, size) for at, size in enumerate(sizes)])

    def draw(self, policies: Sequence[Policy], counts: Sequence[Confusion]) -> Confusion:
        strata = self.strata
        levels = {level for policy in policies for level in policy.levels}
        pieces, verified, firsts = strata.cut_at(cutoffs := sorted(levels))
        stratum = strata.holding(pieces)
        # Half a case and half a control in each zone, spread over its pieces as its people are.
        people = verified.sum(axis=0) * strata.weights[stratum] + 1e-9
        zone = np.searchsorted(cutoffs, pieces, side="right")
        shapes = verified + PRIOR * people / np.bincount(zone, people)[zone]
        # A piece keeps its random numbers while the cut-off moves through other strata.
        streams = 3 * (stratum + len(firsts) * (np.arange(len(pieces)) - firsts[stratum]))
        drawn = np.array(
            [
                [self._gamma(*each) for each in zip(streams + outcome, row, strict=True)]
                for outcome, row in enumerate(shapes)
            ]
        )
        drawn *= (self._people / np.add.reduceat(drawn.sum(axis=0), firsts))[stratum]
        values = Values(len(pieces), [pieces])
        flagged = np.array([x for policy in policies for x in policy.flagged(values)], float)
        cases, controls = drawn
        return Confusion(flagged @ cases, flagged @ controls, cases.sum(0), controls.sum(0))

    def _gamma(self, stream: int, shape: float) -> Floats:
        """Rounded, so that a drag finds the quantiles of small shapes already cached."""
        return self.gammas.of(int(stream), max(round(float(shape), 2), 0.001)) + 1e-300
