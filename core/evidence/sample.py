"""One set of rows with all its scores: the people reported on, a subgroup, or those chosen on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from typing import Self

from cutline.core.caching import cached
from cutline.core.data.cohort import Cohort
from cutline.core.data.units import EVERYONE
from cutline.core.evidence.estimators.dirichlet import SUBSAMPLE_PER_OUTCOME, CellDraws, Draws, Test
from cutline.core.evidence.estimators.survival import FollowUpStatus
from cutline.core.evidence.estimators.survival_bootstrap import FollowUpDraws, FollowUpResample
from cutline.core.evidence.measures import bootstrap
from cutline.core.evidence.measures.bootstrap import Resample
from cutline.core.evidence.measures.fits import Fits, fit_model
from cutline.core.evidence.model import Model
from cutline.core.evidence.subsample import draw_subsample
from cutline.core.evidence.tables.threads import ahead
from cutline.core.options import Settings
from cutline.core.policy.counts import Confusion


@dataclass(frozen=True, eq=False)
class Sample:
    name: str
    models: tuple[Model, ...]
    comparators: tuple[Model, ...] = ()
    status: FollowUpStatus | None = None
    fits: tuple[Fits, ...] | None = None
    """One for each model, once they have been computed."""
    draws: Draws | None = None

    @classmethod
    def of(cls, name: str, cohort: Cohort, check_in: Callable[[], None]) -> Self:
        event, weight, status = cohort.event, cohort.weight, None
        if cohort.follow_up is not None:
            status = FollowUpStatus.of(cohort)
            event, weight = status.is_case, status.censoring_weights()
        models = []
        for score in (*cohort.scores, *cohort.comparators):
            check_in()
            models.append(Model.of(score, event, weight, status))
        size = len(cohort.scores)
        return cls(name, tuple(models[:size]), tuple(models[size:]), status)

    @property
    def scores(self) -> tuple[Model, ...]:
        return (*self.models, *self.comparators)

    @property
    def totals(self) -> Confusion:
        """The real counts, with everyone flagged."""
        return self.models[0].at(EVERYONE)

    @property
    def size(self) -> float:
        """Known even where follow-up runs out, and the totals with it."""
        return sum(scores.total for scores in self.models[0].sorted_scores)

    @property
    def weights(self) -> tuple[float, float]:
        return self.models[0].counts.case_weight, self.models[0].counts.control_weight

    @property
    def prevalence(self) -> float:
        return float(self.totals.weighted(*self.weights).prevalence)

    @property
    def is_plain(self) -> bool:
        """Whether its shares are proportions of people counted, as Wilson's interval needs."""
        return self.status is None and self.weights == (1, 1)

    def weights_for(self, prevalence: float | None) -> tuple[float, float]:
        """The weights of a case and a control that give this prevalence and keep the size."""
        if prevalence is None:
            return 1.0, 1.0
        seen = float(self.totals.prevalence)
        return prevalence / seen, (1 - prevalence) / (1 - seen)

    def reweighted(self, weights: tuple[float, float]) -> Self:
        def moved(models: Sequence[Model]) -> tuple[Model, ...]:
            return tuple(replace(each, counts=each.counts.reweighted(*weights)) for each in models)

        if weights != self.weights:
            self = replace(self, models=moved(self.models), comparators=moved(self.comparators))
        return replace(self, fits=None, draws=None)

    @cached
    def test(self, index: int, level: float, *, approximate: bool = False) -> Test:
        # Plain floats: arithmetic on NumPy's scalars is several times slower.
        counts = self.scores[index].at(level, approximate=approximate)
        return Test(index, level, Confusion(*map(float, vars(counts).values())))

    def fitted(
        self, cohort: Cohort, settings: Settings, check_in: Callable[[], None], *, subgroup: bool
    ) -> Self:
        """With its fits and draws. A subgroup's prevalence is uncertain even when one is stated."""
        fixed = settings.prevalence is not None and not subgroup
        draws: Draws | None = None
        follow_up = None
        if settings.bootstrap and self.status is not None:
            follow_up = FollowUpResample.of(replace(cohort, candidates=()), settings)
            draws = FollowUpDraws.of(follow_up, settings, check_in)
        elif settings.bootstrap:
            paired = len(self.scores) > 1 and not subgroup
            subsample = (
                draw_subsample(replace(cohort, candidates=()), SUBSAMPLE_PER_OUTCOME)
                if paired
                else None
            )
            draws = CellDraws.of(subsample, settings, self.weights, fixed)
        size = bootstrap.CELLS_FOR_FITS if subgroup else bootstrap.CELLS

        def fit(index: int, model: Model) -> Fits:
            check_in()
            confidence = settings.confidence
            if draws is None or not (self.totals.cases > 0 and self.totals.controls > 0):
                return fit_model(model, None, confidence, check_in, brief=subgroup)
            base = model.cells.merged(model.cells.starts(size))
            if follow_up is not None:
                base, replicates = follow_up.cells(index, base)
                batches = bootstrap.in_batches(replicates)
            else:
                batches = bootstrap.redrawn(base, settings, within_outcome=fixed)
            with ahead(batch.weighted(*self.weights) for batch in batches) as drawn:
                resample = Resample(model.distribution, base.weighted(*self.weights), drawn)
                return fit_model(model, resample, confidence, check_in, brief=subgroup)

        return replace(self, fits=tuple(starmap(fit, enumerate(self.models))), draws=draws)
