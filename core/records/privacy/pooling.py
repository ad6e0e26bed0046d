"""Hiding small subgroups, so that nothing in a record is about fewer than ten people."""

from dataclasses import replace

import numpy as np

from cutline.core.arrays import Floats, Integers
from cutline.core.caching import cached
from cutline.core.data.cohort import Cohort
from cutline.core.data.small_groups import POOLED, SMALLEST, Members, too_small
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.sample import Sample


@cached
def publishable(decision: Decision) -> Decision:
    """The same decision, with its small groups as one. All that a record holds comes from this."""
    analysis, hides = _pooled(decision.analysis, decision.sample), _has_small_group(decision)
    if analysis is decision.analysis and not hides:
        return decision
    return replace(decision, analysis=analysis, hides_groups=hides)


def _people(rows: Cohort, codes: Integers) -> Floats:
    if rows.person is not None and rows.has_repeats:
        return Members.of(rows.person, codes).sizes()
    sizes = np.bincount(codes, rows.weight).astype(float)
    if rows.weight is not None and np.any(rows.weight != np.round(rows.weight)):
        # Such weights are not counts, and one row may be one person.
        return np.asarray(np.minimum(sizes, np.bincount(codes)))
    return sizes


def _has_small_group(decision: Decision) -> bool:
    """Among those that the rule tells apart, or those in none of them."""
    groupings = {decision.choice.by, *(x[0].rule.grouping for x in decision.steps)}
    for grouping in filter(None, groupings):
        rows, values = decision.sample.kept_rows
        members = (grouping.member(x).truth(values).holds for x in grouping.groups(rows.covariates))
        codes = sum(
            (place * each for place, each in enumerate(members, 1)), np.zeros(values.size, int)
        )
        if any(0 < size < SMALLEST for size in _people(rows, codes)):
            return True
    return False


def is_pooled(decision: Decision) -> bool:
    return any(group.name == POOLED for group in decision.analysis.groups)


@cached
def _pooled(analysis: Analysis, counted: Sample) -> Analysis:
    """`counted` are the people on whom the rule is reported."""
    strata = tuple(
        _with_pool(analysis, counted, at, groups) for at, groups in enumerate(analysis.strata)
    )
    return analysis if strata == analysis.strata else replace(analysis, strata=strata)


def _with_pool(
    analysis: Analysis, counted: Sample, factor: int, groups: tuple[Sample, ...]
) -> tuple[Sample, ...]:
    labels, rows = analysis.cohort.factors[factor], counted.rows()
    among = dict(
        zip(rows.factors[factor].names, _people(rows, rows.factors[factor].codes), strict=False)
    )
    sizes = np.array([among.get(name, 0) for name in labels.names])
    in_any = None
    if rows.person is not None and rows.has_repeats:
        own = rows.factors[factor]
        places = np.array(
            [labels.names.index(x) if x in labels.names else len(sizes) for x in own.names]
        )
        in_any = Members.of(rows.person, places[own.codes]).in_any
    if not (hidden := too_small(sizes, labels.names, in_any)):
        return groups
    members = np.flatnonzero(np.isin(labels.codes, hidden))
    names = {labels.names[code] for code in hidden}
    shown = (group for group in groups if group.name not in names)
    return (*shown, analysis.reported.group(POOLED, members, lambda: None))
