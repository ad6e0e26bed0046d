"""A yes/no outcome with several rows a person. Rows count alike, and people are resampled."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached, lazy
from cutline.core.data.cohort import Cohort
from cutline.core.data.estimate import Estimate, normal, wilson
from cutline.core.evidence.estimators.binary import Binary
from cutline.core.evidence.estimators.dirichlet import Gammas, prior_people
from cutline.core.evidence.estimators.estimator import (
    AurocDifference,
    Estimator,
    Resampler,
    Rows,
    TableBootstrap,
)
from cutline.core.evidence.measures import cluster_variance, discrimination
from cutline.core.evidence.measures.bootstrap import BATCH, CELLS
from cutline.core.evidence.measures.count_inference import SMALL_COUNT
from cutline.core.evidence.measures.fits import Fits
from cutline.core.evidence.measures.matmul import dot, times
from cutline.core.evidence.measures.point_measures import PointMeasure, Stakes
from cutline.core.evidence.model import Model
from cutline.core.evidence.tables.cells import Cells
from cutline.core.evidence.tables.clusters import Clusters
from cutline.core.options import Settings
from cutline.core.policy.counts import Confusion
from cutline.core.policy.policy import Policy, covariates_of
from cutline.core.progress import CheckIn

CELLS_FOR_CALIBRATION = 20


@dataclass(frozen=True, eq=False)
class ClusteredModel(Model):
    clusters: Clusters
    column: int
    are_people = False

    @property
    def people(self) -> tuple[float, float]:
        return self.clusters.people

    def _in_cells(self, size: int) -> tuple[Floats, Floats]:
        return self.clusters.in_cells(self.column, self.cells.levels[self.cells.starts(size)])

    @lazy
    def _design_effect(self) -> float:
        return cluster_variance.calibration_effect(*self._in_cells(CELLS_FOR_CALIBRATION))

    @property
    def stand_for(self) -> tuple[float, float]:
        case, control = super().stand_for
        return case * self._design_effect, control * self._design_effect

    @lazy
    def placements(self) -> tuple[Floats, Floats]:
        return cluster_variance.placement_sums(*self._in_cells(CELLS))

    def variance(self, placements: tuple[Floats, Floats]) -> float:
        totals = self.clusters.at(self.column, math.inf)
        return cluster_variance.of_auroc(placements, totals.cases, totals.controls)

    @property
    def auroc_variance(self) -> float:
        return self.variance(self.placements) if min(self.people) >= 2 else math.nan

    @cached
    def auroc(self, confidence: float) -> Estimate:
        area = float(discrimination.auroc(self.table.corners))
        if min(self.people) < 2:
            return Estimate(area)
        return discrimination.auroc_interval(
            area, self.auroc_variance, min(self.people), confidence
        )

    def halves(self, cells: Cells, rng: np.random.Generator, splits: int, fixed: bool) -> Cells:
        """Random halves of the people, doubled. Row i + `splits` is the rest of row i."""
        by_cluster = self.clusters.in_cells(self.column, cells.levels)
        half = rng.integers(2, size=(splits, self.clusters.size)).astype(float)
        for totals in (each.sum(axis=1) for each in by_cluster):
            # A half with none of an outcome has no rates, so there everyone is split evenly.
            half[(dot(half, totals) == 0) | (dot(1 - half, totals) == 0)] = 0.5
        return redrawn(cells, by_cluster, 2 * np.concatenate([half, 1 - half]), fixed_totals=fixed)


@dataclass(frozen=True, eq=False)
class Clustered(Binary):
    clusters: Clusters
    prevalence: float | None = None
    """If one was stated."""

    def at_prevalence(self, prevalence: float | None, totals: Confusion) -> Estimator:
        plain = super().at_prevalence(prevalence, totals)
        return replace(
            self, prevalence=prevalence, weights=plain.weights, fixed_totals=plain.fixed_totals
        )

    def for_group(self, rows: Cohort) -> Estimator:
        return replace(self, clusters=Clusters.of(rows), fixed_totals=False)

    def models(self, rows: Cohort, check_in: CheckIn) -> list[Model]:
        plain = enumerate(super().models(rows, check_in))
        return [ClusteredModel(each.name, each.table, self.clusters, at) for at, each in plain]

    def bootstrap(
        self, rows: Cohort, get_rows: Rows, settings: Settings, check_in: CheckIn
    ) -> tuple[Resampler, TableBootstrap]:
        resampler = ClusterResampler(self, settings)

        def batches(column: int, cells: Cells) -> Iterator[Cells]:
            by_cluster = self.clusters.in_cells(column, cells.levels)
            for start in range(0, settings.bootstrap, BATCH):
                draws = resampler.draws[:, start : start + BATCH].T
                yield redrawn(cells, by_cluster, draws, fixed_totals=self.fixed_totals)

        return resampler, lambda column, cells: (cells, batches(column, cells))

    def is_binomial(self, *, within_outcome: bool = False) -> bool:
        return False

    def _by_cluster(self, policy: Policy) -> Confusion:
        (counts,) = self.clusters.knowing(covariates_of([policy])).count(policy)
        return counts

    def design_effect(self, policy: Policy, values: Sequence[float]) -> float:
        """For the mean of a value that the four cells have: `tp`, `fn`, `fp` and `tn`.

        A cell whose value is NaN is left out. With no variance to go by, it is the rows a person.
        It moves towards that if few people have one of the values: they may have had one row each.
        """
        counts = self._by_cluster(policy)
        cells = counts.tp, counts.cases - counts.tp, counts.fp, counts.controls - counts.fp
        used = np.flatnonzero(~np.isnan(values))
        rows = np.array(cells)[used]
        weights, worth = np.repeat(self.weights, 2)[used], np.take(values, used)
        people, sizes = times(weights, rows), rows.sum(axis=1)
        variance = cluster_variance.of_ratio(times(weights * worth, rows), people)
        in_clusters = np.count_nonzero(people) * self.clusters.rows.people / self.clusters.size
        most = sum(self.clusters.people[outcome] for outcome in set(used // 2))
        rows_a_person = float(sizes.sum()) / max(min(in_clusters, most, sizes.sum()), 1) or 1.0
        if not variance > discrimination.NO_VARIANCE:
            return rows_a_person
        gaps = weights * (worth - np.average(worth, weights=weights * sizes))
        seen = max(variance * float(people.sum() ** 2 / (sizes * gaps**2).sum()), 1.0)
        fewest = min(np.count_nonzero(rows[worth == each].sum(axis=0)) for each in set(worth))
        doubt = max(1 - int(fewest) / SMALL_COUNT, 0)
        return seen + doubt * max(rows_a_person - seen, 0)

    def interval(
        self,
        measure: PointMeasure,
        value: float,
        policy: Policy,
        counts: Confusion,
        replicates: Callable[[], Floats | None],
        confidence: float,
    ) -> Estimate:
        """Wilson's interval at the effective number of rows."""
        if measure.trials is None or not (measure.within_outcome or self.weights == (1, 1)):
            return super().interval(measure, value, policy, counts, replicates, confidence)
        # The share among one person in each cell is 1 or 0, or undefined if they do not count.
        values = measure.formula(_ONE_IN_EACH_CELL, Stakes(math.nan))
        trials = float(measure.trials(counts)) / self.design_effect(policy, values)
        interval = wilson(value * trials, trials, confidence)
        return Estimate(value, interval.low, interval.high)

    def auroc_differences(
        self, rows: Cohort, models: Sequence[Model], fits: Sequence[Fits], confidence: float
    ) -> Iterator[AurocDifference]:
        first, *others = (each for each in models if isinstance(each, ClusteredModel))
        for other in others:
            gap = first.auroc(confidence).value - other.auroc(confidence).value
            u, v = map(np.subtract, first.placements, other.placements)
            variance = first.variance((u, v))
            estimate = normal(gap, variance, confidence).unless_flat()
            yield AurocDifference(estimate, discrimination.two_sided_p(gap, variance))


_ONE_IN_EACH_CELL = Confusion(*np.array([[1, 0, 0, 0], [0, 0, 1, 0], [1, 1, 0, 0], [0, 0, 1, 1.0]]))


def redrawn(
    cells: Cells, by_cluster: tuple[Floats, Floats], draws: Floats, *, fixed_totals: bool
) -> Cells:
    """`draws` has a row for each replicate, which says how many times each cluster counts."""

    def drawn(real: Floats) -> Floats:
        counts = (draws @ real.astype(draws.dtype)).astype(float)
        totals = counts.sum(axis=1, keepdims=True).clip(1)
        return np.asarray(counts * real.sum() / totals if fixed_totals else counts)

    return replace(cells, cases=drawn(by_cluster[0]), controls=drawn(by_cluster[1]))


@dataclass(frozen=True, eq=False)
class ClusterResampler:
    """The cluster bootstrap, with half a person in each cell so that no empty one is certain."""

    estimator: Clustered
    settings: Settings

    @lazy
    def draws(self) -> Floats:
        """How often each cluster is in each replicate. Sums of these are exact in float32."""
        size, rng = self.estimator.clusters.size, np.random.default_rng(self.settings.seed)
        drawn = np.empty((size, self.settings.bootstrap), np.float32)
        for replicate in drawn.T:
            replicate[:] = np.bincount(rng.integers(size, size=size), minlength=size)
        return drawn

    def _prior(self, policies: Sequence[Policy]) -> Iterator[tuple[Floats, Floats]]:
        """In rows: each of its people has as many of that outcome as the study's do on average."""
        gammas = Gammas.shared(self.settings.bootstrap, self.settings.seed)
        clusters = self.estimator.clusters
        people = prior_people(gammas, policies, clusters.rows)
        for (above, everyone), rows in zip(people, clusters.rows_a_person, strict=True):
            yield above * rows, everyone * rows

    def _sums(self, by_cluster: Floats) -> Floats:
        """They are exact, so BLAS gives the same on any machine."""
        return (by_cluster.astype(np.float32) @ self.draws).astype(float)

    @cached
    def _totals(self, clusters: Clusters) -> tuple[Floats, Floats]:
        totals = clusters.at(0, math.inf)
        return self._sums(totals.cases), self._sums(totals.controls)

    def draw(self, policies: Sequence[Policy], counts: Sequence[Confusion]) -> Confusion:
        clusters = self.estimator.clusters.knowing(covariates_of(policies))
        steps = [step for policy in policies for step in clusters.count(policy)]
        cases, controls = self._totals(clusters)
        (tp, more_cases), (fp, more_controls) = self._prior(policies)
        sums = self._sums(np.array([*(x.tp for x in steps), *(x.fp for x in steps)]))
        drawn = Confusion(
            np.minimum(sums[: len(steps)], cases) + tp,
            np.minimum(sums[len(steps) :], controls) + fp,
            cases + more_cases,
            controls + more_controls,
        )
        case, control = self.estimator.weights
        if self.estimator.fixed_totals:
            real = counts[0]
            return drawn.weighted(
                case * real.cases / drawn.cases, control * real.controls / drawn.controls
            )
        return drawn.weighted(case, control)
