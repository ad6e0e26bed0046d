"""A yes/no outcome that is known for everyone, as it is or reweighted to a stated prevalence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.core.arrays import Booleans, Floats
from cutline.core.data.cohort import Cohort
from cutline.core.evidence.estimators.dirichlet import DirichletResampler, Gammas
from cutline.core.evidence.estimators.estimator import (
    AurocDifference,
    Estimator,
    Resampler,
    Rows,
    TableBootstrap,
)
from cutline.core.evidence.measures.bootstrap import redrawn
from cutline.core.evidence.measures.discrimination import paired_delong, placements
from cutline.core.evidence.measures.fits import Fits
from cutline.core.evidence.model import Model
from cutline.core.evidence.tables.cells import Cells
from cutline.core.evidence.tables.sorted_scores import ScoreTable
from cutline.core.options import Settings
from cutline.core.policy.counts import Confusion
from cutline.core.progress import CheckIn


@dataclass(frozen=True, eq=False)
class Binary(Estimator):
    def at_prevalence(self, prevalence: float | None, totals: Confusion) -> Estimator:
        if prevalence is None:
            return Binary()
        seen = float(totals.prevalence)
        weights = prevalence / seen, (1 - prevalence) / (1 - seen)
        return Reweighted(prevalence, weights=weights, fixed_totals=True)

    def for_group(self, rows: Cohort) -> Estimator:
        # A group's own prevalence is uncertain even when the whole population's is stated.
        return replace(self, fixed_totals=False)

    def require_estimable(self) -> None:
        """Reading has made sure that a cohort holds both outcomes."""

    def outcomes(self, rows: Cohort) -> tuple[Booleans, Floats | None]:
        return rows.event, rows.weight

    def models(self, rows: Cohort, check_in: CheckIn) -> list[Model]:
        models = []
        for score in rows.tests:
            check_in()
            table = ScoreTable.of(score, rows.event, rows.weight).reweighted(*self.weights)
            models.append(Model(score.name, table))
        return models

    def count(self, rows: Cohort, flagged: Booleans) -> Confusion:
        if rows.weight is None:
            # Ten times as fast as `bincount`, which matters in a drag.
            masks = rows.event & flagged, flagged, rows.event
            tp, people, cases = (float(np.count_nonzero(each)) for each in masks)
            return Confusion(tp, people - tp, cases, len(flagged) - cases)
        cells = np.bincount(2 * rows.event + flagged, rows.weight, minlength=4)
        tn, fp, fn, tp = map(float, cells)
        return Confusion(tp, fp, tp + fn, fp + tn)

    def bootstrap(
        self, rows: Cohort, get_rows: Rows, settings: Settings, check_in: CheckIn
    ) -> tuple[Resampler, TableBootstrap]:
        def of_table(column: int, cells: Cells) -> tuple[Cells, Iterator[Cells]]:
            return cells, redrawn(cells, settings, within_outcome=self.fixed_totals)

        gammas = Gammas.shared(settings.bootstrap, settings.seed)
        return DirichletResampler(gammas, self.weights, self.fixed_totals, get_rows), of_table

    def is_binomial(self, *, within_outcome: bool = False) -> bool:
        return within_outcome or self.weights == (1, 1)

    def auroc_differences(
        self, rows: Cohort, models: Sequence[Model], fits: Sequence[Fits], confidence: float
    ) -> Iterator[AurocDifference]:
        first = placements(models[0].table, rows.scores[0], rows.event)
        for model, score in zip(models[1:], rows.scores[1:], strict=True):
            gaps = first - placements(model.table, score, rows.event)
            yield AurocDifference(*paired_delong(gaps, rows.event, rows.weight, confidence))


@dataclass(frozen=True, eq=False)
class Reweighted(Binary):
    """Its `weights` give the whole cohort this prevalence, and keep its size."""

    prevalence: float
