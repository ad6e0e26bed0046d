"""One set of rows with all its scores: those reported on, those chosen on, or a group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Self

from cutline.core.arrays import Integers
from cutline.core.caching import cached, lazy
from cutline.core.data.cohort import Cohort, Labels
from cutline.core.data.units import EVERYONE
from cutline.core.data.verification import verification_of
from cutline.core.evidence.estimators.binary import Binary
from cutline.core.evidence.estimators.censored import Censored
from cutline.core.evidence.estimators.clustered import Clustered
from cutline.core.evidence.estimators.estimator import Estimator, Resampler, Rows, TableBootstrap
from cutline.core.evidence.estimators.stated import StatedRates
from cutline.core.evidence.estimators.survival import FollowUpStatus
from cutline.core.evidence.estimators.verified import PartlyVerified, Strata
from cutline.core.evidence.measures import bootstrap
from cutline.core.evidence.measures.bootstrap import ResampledTable
from cutline.core.evidence.measures.closed_forms import GroupMeasures
from cutline.core.evidence.measures.fits import Fits, fit_model
from cutline.core.evidence.model import Model
from cutline.core.evidence.tables.clusters import Clusters
from cutline.core.evidence.tables.threads import ahead
from cutline.core.options import Settings
from cutline.core.policy.conditions import Values
from cutline.core.policy.counts import ActionCounts, Confusion
from cutline.core.policy.policy import Policy, values_of
from cutline.core.progress import CheckIn


def estimator_for(cohort: Cohort) -> Estimator:
    """By the kind of outcome that the cohort has."""
    if not cohort.origin.has_sizes:
        return StatedRates(cohort.events / cohort.size)
    if cohort.origin.options.correct_verification and (verification := verification_of(cohort)):
        return PartlyVerified(Strata.of(cohort, verification))
    if cohort.has_repeats:
        return Clustered(Clusters.of(cohort))
    return Binary() if cohort.follow_up is None else Censored(FollowUpStatus.of(cohort))


@dataclass(frozen=True, eq=False)
class Sample:
    name: str
    rows: Rows
    estimator: Estimator
    settings: Settings
    models: tuple[Model, ...]
    comparators: tuple[Model, ...] = ()
    fits: tuple[Fits, ...] | None = None
    """One for each model, once they have been computed."""
    resampler: Resampler | None = None
    """None until then, and when the bootstrap is off."""
    incomplete: frozenset[int] = frozenset()
    """The scores that some of these people lack. No policy on those can be counted."""

    @classmethod
    def of(cls, name: str, cohort: Cohort, check_in: CheckIn) -> Self:
        """With its scores sorted, and no settings yet."""
        estimator, size = estimator_for(cohort), len(cohort.scores)
        estimator.require_estimable()
        tests = tuple(estimator.models(cohort, check_in))
        return cls(
            name, partial(replace, cohort), estimator, Settings(), tests[:size], tests[size:]
        )

    def under(self, settings: Settings) -> Self:
        """The same sorted scores under other settings, with no fits yet."""
        estimator = self.estimator.at_prevalence(settings.prevalence, self.totals)
        models, comparators = (
            tuple(each.reweighted(estimator.weights) for each in tests)
            for tests in (self.models, self.comparators)
        )
        return type(self)(self.name, self.rows, estimator, settings, models, comparators)

    def to_divide_by(self, factor: Labels) -> Self:
        """Sites keep the prevalence that each had: a stated one is for where the rule is used."""
        if not factor.are_sites or self.settings.prevalence is None:
            return self
        plain = self.under(replace(self.settings, prevalence=None))
        return replace(plain, incomplete=self.incomplete)

    def fitted(self, check_in: CheckIn) -> Self:
        """With its fits, and ready to resample its tests together without delay."""
        fitted = self._fitted(self.rows(), check_in, brief=False)
        if len(self.tests) > 1:
            fitted.resample([Policy.of_cutoffs(column, EVERYONE) for column in (0, 1)])
        return fitted

    def group(self, name: str, members: Integers, check_in: CheckIn) -> "Sample":
        """The models on some of the rows, with brief fits."""
        group = self.part(name, members, check_in)
        if not group.estimator.is_binomial(within_outcome=True):
            return group._fitted(group.rows(), check_in, brief=True)
        fits = (Fits(GroupMeasures(each, self.settings.confidence)) for each in group.models)
        return replace(group.resampled(), fits=tuple(fits))

    def part(self, name: str, members: Integers, check_in: CheckIn = lambda: None) -> "Sample":
        """The models on some of the rows, with no fits yet."""
        whole = replace(self.rows(), candidates=(), classes=None, comparators=(), factors=())
        rows = whole.take(members)
        estimator = self.estimator.for_group(rows)
        models = tuple(estimator.models(rows, check_in))
        part = Sample(name, partial(whole.take, members), estimator, self.settings, models)
        return replace(part, incomplete=self.incomplete)

    def resampled(self) -> Self:
        """Ready to resample policies, without the fits."""
        if not self.settings.bootstrap:
            return self
        resampler, _ = self.estimator.bootstrap(self.rows(), self.rows, self.settings, lambda: None)
        return replace(self, resampler=resampler)

    def _fitted(self, rows: Cohort, check_in: CheckIn, *, brief: bool) -> Self:
        resampler, of_table = None, None
        if self.settings.bootstrap and self.estimator.has_sizes:
            resampler, of_table = self.estimator.bootstrap(rows, self.rows, self.settings, check_in)
        if not (self.totals.cases > 0 and self.totals.controls > 0):
            of_table = None
        fits = (self._fit(column, of_table, check_in, brief) for column in range(len(self.models)))
        return replace(self, fits=tuple(fits), resampler=resampler)

    def _fit(
        self, column: int, of_table: TableBootstrap | None, check_in: CheckIn, brief: bool
    ) -> Fits:
        check_in()
        model, weights = self.models[column], self.estimator.weights
        if of_table is None:
            return fit_model(model, None, self.settings.confidence, check_in, brief=brief)
        size = bootstrap.CELLS_FOR_FITS if brief else bootstrap.CELLS
        base, batches = of_table(column, model.cells.merged(model.cells.starts(size)))
        with ahead(batch.weighted(*weights) for batch in batches) as drawn:
            resample = ResampledTable(model.distribution, base.weighted(*weights), drawn)
            return fit_model(model, resample, self.settings.confidence, check_in, brief=brief)

    @property
    def tests(self) -> tuple[Model, ...]:
        """In the order of a cohort's `tests`, by which a policy names them."""
        return (*self.models, *self.comparators)

    @property
    def totals(self) -> Confusion:
        """The real counts, with everyone flagged."""
        return self.models[0].at(EVERYONE)

    @property
    def size(self) -> float:
        """The number of people, which is known even when the totals are not estimable."""
        return sum(scores.total for scores in self.models[0].sorted_scores)

    @property
    def observed(self) -> tuple[float, float]:
        """The cases and the controls whose outcome is known."""
        return self.models[0].observed

    @property
    def people(self) -> tuple[float, float]:
        """The different people among those `observed`."""
        return self.models[0].people

    @property
    def prevalence(self) -> float:
        return float(self.in_population(self.totals).prevalence)

    def in_population(self, counts: Confusion) -> Confusion:
        return self.models[0].table.in_population(counts)

    @lazy
    def kept_rows(self) -> tuple[Cohort, Values]:
        """For policies that take a pass over the rows, which would copy a group's every time."""
        return (rows := self.rows()), values_of(rows)

    @cached
    def count(self, policy: Policy, approximate: bool = False) -> ActionCounts:
        """The real counts. `approximate` allows a quicker estimate, as during a drag.

        They are NaN if anyone lacks a value that their action depends on.
        """
        if self.incomplete.intersection(policy.columns) or any(map(math.isnan, policy.levels)):
            return self._not_counted(policy)
        if policy.cutoffs is None:
            rows, values = self.kept_rows
            decided, *flagged = policy.above(values)
            if not decided.all():
                return self._not_counted(policy)
            return ActionCounts(tuple(self.estimator.count(rows, each) for each in flagged))
        model = self.tests[policy.columns[0]]
        steps = (model.at(each.level, approximate=approximate) for each in policy.cutoffs)
        # Plain floats: arithmetic on NumPy's scalars is several times slower.
        return ActionCounts(tuple(Confusion(*map(float, vars(x).values())) for x in steps))

    def _not_counted(self, policy: Policy) -> ActionCounts:
        totals = self.totals
        unknown = Confusion(math.nan, math.nan, float(totals.cases), float(totals.controls))
        return ActionCounts((unknown,) * len(policy.steps))

    def resample(
        self, policies: Sequence[Policy], approximate: bool = False
    ) -> list[ActionCounts] | None:
        """Each policy's replicates, weighted to the population. They are paired across policies."""
        if self.resampler is None:
            return None
        counts = [step for each in policies for step in self.count(each, approximate).steps]
        drawn = self.resampler.draw(policies, counts)
        steps = (
            Confusion(tp, fp, drawn.cases, drawn.controls)
            for tp, fp in zip(drawn.tp, drawn.fp, strict=True)
        )
        return [ActionCounts(tuple(islice(steps, len(each.steps)))) for each in policies]
