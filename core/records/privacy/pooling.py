"""Hiding small subgroups, so that nothing in a record is about fewer than ten people."""

from dataclasses import replace

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.cohort import Labels
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.sample import Sample

SMALLEST = 10
POOLED = "(pooled groups)"


@cached
def publishable(decision: Decision) -> Decision:
    """The same decision, with its small groups as one. All that a record holds comes from this."""
    analysis = _pooled(decision.analysis)
    return decision if analysis is decision.analysis else replace(decision, analysis=analysis)


def is_pooled(decision: Decision) -> bool:
    return any(group.name == POOLED for group in decision.analysis.groups)


@cached
def _pooled(analysis: Analysis) -> Analysis:
    pairs = zip(analysis.cohort.factors, analysis.strata, strict=False)
    strata = tuple(_with_pool(analysis, labels, groups) for labels, groups in pairs)
    return analysis if strata == analysis.strata else replace(analysis, strata=strata)


def _with_pool(
    analysis: Analysis, labels: Labels, groups: tuple[Sample, ...]
) -> tuple[Sample, ...]:
    """The pool can be had by subtraction, so it too must hold ten people, from two groups or more.

    The next smallest groups join it until it does.
    """
    cohort = analysis.cohort
    sizes = np.bincount(labels.codes, cohort.weight)
    if cohort.weight is not None and np.any(cohort.weight != np.round(cohort.weight)):
        # Such weights are not counts, and one row may be one person.
        sizes = np.minimum(sizes, np.bincount(labels.codes))
    ascending = sorted(np.flatnonzero(sizes), key=lambda code: (sizes[code], labels.names[code]))
    hidden = [code for code in ascending if sizes[code] < SMALLEST]
    if not hidden:
        return groups
    for code in ascending[len(hidden) :]:
        if len(hidden) < 2 or sizes[hidden].sum() < SMALLEST:
            hidden.append(code)
    members = np.flatnonzero(np.isin(labels.codes, hidden))
    names = {labels.names[code] for code in hidden}
    shown = (group for group in groups if group.name not in names)
    return (*shown, analysis.reported.group(POOLED, members, lambda: None))
