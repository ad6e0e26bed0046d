"""Everything that a cohort says before a preference is stated, computed once and in stages."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from cutline.core.data.cohort import Cohort
from cutline.core.data.estimate import Estimate, resampled
from cutline.core.errors import CutlineError
from cutline.core.evidence.candidates import Candidates, candidates_of
from cutline.core.evidence.classes import ClassOverview, class_overview
from cutline.core.evidence.measures.discrimination import paired_delong, placements, two_sided_p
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


@dataclass(frozen=True)
class AurocDifference:
    """The primary model's AUROC minus another's."""

    estimate: Estimate
    p: float


@dataclass(frozen=True, eq=False)
class Analysis:
    cohort: Cohort
    settings: Settings
    stage: Stage
    reported: Sample
    choosing: Sample
    """The rows that rules see: the reported ones, unless there is a split."""
    groups: tuple[Sample, ...] = ()
    auroc_differences: tuple[AurocDifference, ...] = ()
    classes: ClassOverview | None = None
    candidates: Candidates | None = None

    @property
    def primary(self) -> Model:
        return self.reported.models[0]

    @property
    def is_split(self) -> bool:
        return self.cohort.choosing is not None


def analyse(
    cohort: Cohort, settings: Settings, progress: Progress = silent, earlier: Analysis | None = None
) -> Analysis:
    return deque(analyse_in_stages(cohort, settings, progress, earlier), maxlen=1)[0]


def analyse_in_stages(
    cohort: Cohort, settings: Settings, progress: Progress = silent, earlier: Analysis | None = None
) -> Iterator[Analysis]:
    """Each stage adds to the last. An `earlier` analysis of this cohort saves sorting again."""
    _refuse_unsound(cohort, settings)

    def step(text: str, share: float | None = None) -> Callable[[], None]:
        return lambda: progress(text, share)

    def counted(name: str, rows: Cohort, known: Sample | None) -> Sample:
        sample = known or Sample.of(name, rows, step("Sorting the scores"))
        status = sample.status
        if status is not None and not (status.reaches_horizon and status.observed_controls):
            raise CutlineError(
                "Nobody is known to be free of the event at the horizon: "
                "all who were followed that long had one.",
                "Choose an earlier {horizon}.",
            )
        return sample.reweighted(sample.weights_for(settings.prevalence))

    split = cohort.choosing
    reported = counted("All", cohort, earlier.reported if earlier else None)
    choosing = reported
    if split is not None:
        choosing = counted("Chosen on", split, earlier.choosing if earlier else None)
    analysis = Analysis(cohort, settings, Stage.CURVES, reported, choosing)
    yield analysis

    fitting = step("Fitting and resampling")
    reported = reported.fitted(cohort, settings, fitting, subgroup=False)
    choosing = choosing.fitted(split, settings, fitting, subgroup=False) if split else reported
    analysis = replace(analysis, stage=Stage.FITS, reported=reported, choosing=choosing)
    if cohort.group or cohort.classes or cohort.candidates or len(cohort.scores) > 1:
        yield analysis

    groups: list[Sample] = []
    for name, rows in _subgroups(cohort):
        assert cohort.group is not None
        check_in = step("Analysing the groups", len(groups) / len(cohort.group.names))
        group = Sample.of(name, rows, check_in).reweighted(reported.weights)
        groups.append(group.fitted(rows, settings, check_in, subgroup=True))
    differences = tuple(_auroc_differences(analysis, step("Comparing the models")))
    if cohort.classes is not None:
        overview = class_overview(cohort, settings, reported.weights, step("Comparing the classes"))
        analysis = replace(analysis, classes=overview)
    if cohort.candidates:
        ranked = candidates_of(cohort, settings.prevalence, progress)
        analysis = replace(analysis, candidates=ranked)
    yield replace(
        analysis, stage=Stage.COMPLETE, groups=tuple(groups), auroc_differences=differences
    )


def _refuse_unsound(cohort: Cohort, settings: Settings) -> None:
    if cohort.follow_up is not None and settings.prevalence is not None:
        raise CutlineError(
            "A stated prevalence cannot be combined with censored follow-up: "
            "it is not known who among the censored is a case, so they cannot be reweighted.",
            "Leave out {prevalence} or {time}.",
        )
    if (tests := len(cohort.scores) + len(cohort.comparators)) > MOST_TESTS:
        raise CutlineError(
            f"{tests} scores and comparator columns are too many to compare; "
            f"the limit is {MOST_TESTS}.",
            "Use {candidates} for many scores.",
        )


def _subgroups(cohort: Cohort) -> Iterator[tuple[str, Cohort]]:
    if cohort.group is None:
        return
    codes, slim = cohort.group.codes, replace(cohort, candidates=(), classes=None, comparators=())
    order = np.argsort(codes, kind="stable")
    ends = np.cumsum(np.bincount(codes, minlength=len(cohort.group.names)))
    for name, rows in zip(cohort.group.names, np.split(order, ends[:-1]), strict=True):
        if len(rows):
            yield name, slim.take(rows)


def _auroc_differences(
    analysis: Analysis, check_in: Callable[[], None]
) -> Iterator[AurocDifference]:
    cohort, sample = analysis.cohort, analysis.reported
    confidence = analysis.settings.confidence
    assert sample.fits is not None
    if len(sample.models) < 2:
        return
    if sample.status is None:
        first = placements(analysis.primary.counts, cohort.scores[0], cohort.event)
        for model, score in zip(sample.models[1:], cohort.scores[1:], strict=True):
            check_in()
            gaps = first - placements(model.counts, score, cohort.event)
            yield AurocDifference(*paired_delong(gaps, cohort.event, cohort.weight, confidence))
        return
    primary, *others = sample.fits
    for other in others:
        gap = primary.measures["auroc"].value - other.measures["auroc"].value
        if primary.auroc_replicates is None or other.auroc_replicates is None:
            yield AurocDifference(Estimate(gap), math.nan)
            continue
        paired = primary.auroc_replicates - other.auroc_replicates
        estimate = resampled(gap, paired - np.nanmean(paired) + gap, confidence).unless_flat()
        yield AurocDifference(estimate, two_sided_p(gap, float(np.nanvar(paired))))
