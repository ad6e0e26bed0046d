"""Repeating a record's decision where its rule, or its starting value, now works in another way.

Under censoring, revision 1 of the methods met a bound by censoring weights, not in the counts.
"""

from dataclasses import replace

from cutline.core.data.cohort import Cohort
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import decide
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.rules.printed import printed_cutoff
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis, analyse_in_stages
from cutline.core.evidence.estimators.censored import CensoredModel
from cutline.core.progress import Progress
from cutline.core.records.record import Record

CUTOFF_KEPT = (
    "Its rule would find another cut-off today, since the search under censoring has been "
    "corrected. The recorded cut-off is kept, as one fixed by hand."
)


def _searched_table(record: Record) -> bool:
    return record.provenance.methods < 2 and record.data_options.time is not None


def as_searched(record: Record, analysis: Analysis) -> Analysis:
    """The analysis in which rules find the cut-offs that they found for this record."""
    if not _searched_table(record):
        return analysis
    models = tuple(
        replace(each, searches_table=True) if isinstance(each, CensoredModel) else each
        for each in analysis.choosing.models
    )
    return replace(analysis, choosing=replace(analysis.choosing, models=models))


def choice_to_resume(record: Record, cohort: Cohort, progress: Progress) -> Choice:
    """The recorded choice. If its rule would now lead elsewhere, its cut-offs are fixed instead."""
    choice, rule = record.choice, record.choice.step.rule
    if not _searched_table(record) or rule is None or rule.bound is None:
        return choice
    analysis = next(analyse_in_stages(cohort, choice.settings, progress))
    recorded = decide(as_searched(record, analysis), choice).cutoffs
    try:
        if decide(analysis, choice).cutoffs == recorded:
            return choice
    except CutlineError:
        pass
    printed = map(printed_cutoff, analysis.reported.models, recorded)
    return choice.with_step(rule=FIXED, thresholds=tuple(each.threshold for each in printed))


def as_weighed(record: Record) -> Choice:
    """The recorded choice. Revision 1 weighed its results even by a mere starting value."""
    choice = record.choice
    return choice.with_step(starting=False) if record.provenance.methods < 2 else choice
