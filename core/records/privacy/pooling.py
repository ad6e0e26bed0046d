"""Hiding small subgroups, so that nothing in a record is about fewer than ten people."""

from dataclasses import replace

import numpy as np

from cutline.core.caching import cached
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
    """The whole less the groups shown is the pool, so it too must hold ten people, and two groups.

    The next smallest groups join it until it does.
    """
    cohort, labels = analysis.cohort, analysis.cohort.group
    if labels is None:
        return analysis
    sizes = np.bincount(labels.codes, cohort.weight)
    if cohort.weight is not None and np.any(cohort.weight != np.round(cohort.weight)):
        # Such weights are not counts, and one row may be one person.
        sizes = np.minimum(sizes, np.bincount(labels.codes))
    ascending = sorted(np.flatnonzero(sizes), key=lambda code: (sizes[code], labels.names[code]))
    hidden = [code for code in ascending if sizes[code] < SMALLEST]
    if not hidden:
        return analysis
    for code in ascending[len(hidden) :]:
        if len(hidden) < 2 or sizes[hidden].sum() < SMALLEST:
            hidden.append(code)
    rows = replace(cohort, candidates=(), classes=None, comparators=())
    rows = rows.take(np.isin(labels.codes, hidden))
    pool = Sample.of(POOLED, rows, lambda: None).reweighted(analysis.reported.weights)
    pool = pool.fitted(rows, analysis.settings, lambda: None, subgroup=True)
    names = {labels.names[code] for code in hidden}
    return replace(analysis, groups=(*(g for g in analysis.groups if g.name not in names), pool))
