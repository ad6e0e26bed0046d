"""Hiding small subgroups, so that nothing in a record is about fewer than ten people."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cutline.core.arrays import Integers
from cutline.core.caching import cached
from cutline.core.data.cohort import Cohort, Labels
from cutline.core.data.small_groups import POOLED, SMALLEST, Members, people_by_code, too_small
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.sample import Sample
from cutline.core.records.privacy.overlaps import CrossTable, cells_of, giving_away


@cached
def publishable(decision: Decision) -> Decision:
    """The same decision, with its small groups as one. All that a record holds comes from this."""
    analysis, hides = _pooled(decision.analysis, decision.sample), _has_small_group(decision)
    if analysis is decision.analysis and not hides:
        return decision
    return replace(decision, analysis=analysis, hides_groups=hides)


def _has_small_group(decision: Decision) -> bool:
    """Among those that the rule tells apart, those in none of them, or their overlaps."""
    groupings = {decision.choice.by, *(x[0].rule.grouping for x in decision.steps)}
    columns = []
    for grouping in filter(None, groupings):
        rows, values = decision.sample.kept_rows
        members = (grouping.member(x).truth(values).holds for x in grouping.groups(rows.covariates))
        columns.append(
            sum((at * each for at, each in enumerate(members, 1)), np.zeros(values.size, int))
        )
        if any(0 < size < SMALLEST for size in people_by_code(rows, columns[-1])):
            return True
    if not columns:
        return False
    shown = zip(rows.factors, _hidden(decision.sample), strict=True)
    columns += [_merged(factor.codes, hidden) for factor, hidden in shown]
    return len(columns) > 1 and bool(giving_away(_crossed(rows, columns), [None] * len(columns)))


def is_pooled(decision: Decision) -> bool:
    return any(group.name == POOLED for groups in decision.analysis.strata for group in groups)


def _crossed(rows: Cohort, columns: Sequence[Integers]) -> CrossTable:
    cells, firsts = cells_of(columns)
    members = None
    if rows.person is not None and rows.has_repeats:
        members = Members.of(rows.person, cells)
    codes = [each[firsts].astype(np.int64) for each in columns]
    return CrossTable(codes, people_by_code(rows, cells), members)


def _merged(codes: Integers, hidden: list[int]) -> Integers:
    """With the first of the hidden groups standing for them all."""
    return np.where(np.isin(codes, hidden), hidden[0], codes) if hidden else codes


@cached
def _hidden(counted: Sample) -> list[list[int]]:
    """For each factor, the codes of the groups to pool."""
    rows = counted.rows()

    def pool_of(factor: Labels) -> Callable[[Collection[int]], list[int]]:
        in_any = None
        if rows.person is not None and rows.has_repeats:
            in_any = Members.of(rows.person, factor.codes).in_any
        return partial(too_small, people_by_code(rows, factor.codes), factor.names, in_any)

    pools = [pool_of(each) for each in rows.factors]
    hidden = [pool(()) for pool in pools]
    table = _crossed(rows, [x.codes for x in rows.factors]) if len(pools) > 1 else None
    while table:
        shown = replace(table, codes=list(map(_merged, table.codes, hidden)))
        if not (more := giving_away(shown, [next(iter(each), None) for each in hidden])):
            break
        for column, code in sorted(more):
            hidden[column] = pools[column]({*hidden[column], code})
    return hidden


@cached
def _pooled(analysis: Analysis, counted: Sample) -> Analysis:
    """`counted` are the people on whom the rule is reported."""
    if not analysis.strata:
        return analysis
    factors = zip(analysis.cohort.factors, counted.rows().factors, _hidden(counted), strict=True)
    strata = tuple(
        _with_pool(analysis.reported, labels, groups, {own.names[code] for code in hidden})
        for groups, (labels, own, hidden) in zip(analysis.strata, factors, strict=True)
    )
    return analysis if strata == analysis.strata else replace(analysis, strata=strata)


def _with_pool(
    whole: Sample, labels: Labels, groups: tuple[Sample, ...], hidden: set[str]
) -> tuple[Sample, ...]:
    if not hidden:
        return groups
    codes = [code for code, name in enumerate(labels.names) if name in hidden]
    shown = (group for group in groups if group.name not in hidden)
    members = np.flatnonzero(np.isin(labels.codes, codes))
    return (*shown, whole.to_divide_by(labels).group(POOLED, members, lambda: None))
