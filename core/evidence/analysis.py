"""Everything that a cohort says before a preference is stated, computed once and in stages."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial

import numpy as np

from cutline.core.caching import lazy
from cutline.core.data.cohort import NOT_RECORDED, Cohort, Labels
from cutline.core.data.verification import verification_of
from cutline.core.errors import CutlineError
from cutline.core.evidence.candidates import Candidates, candidates_of
from cutline.core.evidence.classes import ClassOverview, class_overview
from cutline.core.evidence.estimators.estimator import AurocDifference
from cutline.core.evidence.model import Model
from cutline.core.evidence.sample import Sample
from cutline.core.options import Settings
from cutline.core.progress import Progress, silent

MOST_TESTS = 16
"""Models and yes/no comparators together: their joint cells double with each."""


class Stage(IntEnum):
    CURVES = 1
    FITS = 2
    COMPLETE = 3


@dataclass(frozen=True, eq=False)
class Analysis:
    cohort: Cohort
    stage: Stage
    reported: Sample
    choosing: Sample
    """The rows that rules see: the reported ones, unless there is a split."""
    strata: tuple[tuple[Sample, ...], ...] = ()
    """The groups of each of the cohort's factors."""
    sites: tuple[Sample, ...] = ()
    """All that are known, even where a record's `strata` pool the small ones."""
    auroc_differences: tuple[AurocDifference, ...] = ()
    classes: ClassOverview | None = None
    candidates: Candidates | None = None

    @property
    def settings(self) -> Settings:
        return self.reported.settings

    @property
    def primary(self) -> Model:
        return self.reported.models[0]

    @property
    def groups(self) -> tuple[Sample, ...]:
        """Those of the last column of groups, which are the ones that every model reports on."""
        return self.strata[-1] if self.strata and self.cohort.has_groups else ()

    @property
    def is_split(self) -> bool:
        return self.cohort.choosing is not None

    def reporting_on(self, sample: Sample) -> "Analysis":
        """With other people reported on. Only the latest is kept, as a drag can ask for many."""
        if sample is self.reported:
            return self
        latest: Analysis | None = vars(self).get("_latest")
        if latest is None or latest.reported is not sample:
            latest = replace(self, cohort=sample.kept_rows[0], reported=sample)
            vars(self)["_latest"] = latest
        return latest

    @lazy
    def completed(self) -> "Analysis":
        """With the stages that it lacks."""
        return analyse(self.cohort, self.settings, earlier=self)


def analyse(
    cohort: Cohort, settings: Settings, progress: Progress = silent, earlier: Analysis | None = None
) -> Analysis:
    return deque(analyse_in_stages(cohort, settings, progress, earlier), maxlen=1)[0]


def analyse_in_stages(
    cohort: Cohort, settings: Settings, progress: Progress = silent, earlier: Analysis | None = None
) -> Iterator[Analysis]:
    """Each stage adds to the last. An `earlier` analysis of this cohort saves sorting again."""
    if len(cohort.tests) > MOST_TESTS:
        raise CutlineError(
            f"{len(cohort.tests)} scores and comparator columns are too many to compare; "
            f"the limit is {MOST_TESTS}.",
            "Use {candidates} for many scores.",
        )
    if cohort.timelines is None and (settings.window, settings.lead) != (None, None):
        raise CutlineError(
            "A window and a lead are for alerts, which need the times of scores and onsets.",
            "Give {person}, {at} and {onset}.",
        )
    if (windowed := cohort.within(settings.window, settings.lead)) is not cohort:
        cohort, earlier = windowed, None
    sorting, split = partial(progress, "Sorting the scores", None), cohort.choosing
    reported = earlier.reported if earlier else Sample.of("All", cohort, sorting)
    reported = choosing = reported.under(settings)
    if split is not None:
        choosing = earlier.choosing if earlier else Sample.of("Chosen on", split, sorting)
        choosing = choosing.under(settings)
    for rows in filter(None, (cohort, split)):
        verification_of(rows)  # A warning needs it, and must not hold up the window.
    yield Analysis(cohort, Stage.CURVES, reported, choosing)

    fitting = partial(progress, "Fitting and resampling", None)
    reported = reported.fitted(fitting)
    choosing = choosing.fitted(fitting) if split else reported
    analysis = Analysis(cohort, Stage.FITS, reported, choosing)
    if cohort.factors or cohort.classes or cohort.candidates or len(cohort.scores) > 1:
        yield analysis

    strata = tuple(tuple(_groups(reported, factor, progress)) for factor in cohort.factors)
    if cohort.has_sites:
        sites = tuple(each for each in strata[0] if each.name != NOT_RECORDED)
        analysis = replace(analysis, sites=sites)
    differences = tuple(_auroc_differences(reported, progress))
    if cohort.classes is not None:
        comparing = partial(progress, "Comparing the classes", None)
        overview = class_overview(cohort, settings, reported.estimator, comparing)
        analysis = replace(analysis, classes=overview)
    if cohort.candidates:
        ranked = candidates_of(cohort, settings.prevalence, progress)
        analysis = replace(analysis, candidates=ranked)
    yield replace(analysis, stage=Stage.COMPLETE, strata=strata, auroc_differences=differences)


def _groups(whole: Sample, factor: Labels, progress: Progress) -> Iterator[Sample]:
    whole = whole.to_divide_by(factor)
    # The groups keep these row numbers, so they are held in as few bytes as will do.
    order = np.argsort(factor.codes, kind="stable").astype(np.min_scalar_type(len(factor.codes)))
    ends = np.cumsum(np.bincount(factor.codes, minlength=len(factor.names)))
    for index, members in enumerate(np.split(order, ends[:-1])):
        if len(members):
            check_in = partial(progress, "Analysing the groups", index / len(factor.names))
            yield whole.group(factor.names[index], members, check_in)


def _auroc_differences(sample: Sample, progress: Progress) -> Iterator[AurocDifference]:
    models, fits, confidence = sample.models, sample.fits, sample.settings.confidence
    assert fits is not None
    if len(models) > 1:
        for each in sample.estimator.auroc_differences(sample.rows(), models, fits, confidence):
            progress("Comparing the models", None)
            yield each
