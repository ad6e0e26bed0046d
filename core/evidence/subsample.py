"""A weighted subsample of a cohort, for resampling that needs several columns of each row."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers
from cutline.core.data.cohort import Cohort
from cutline.core.data.hashing import hash_rows
from cutline.core.evidence.tables.threads import sort_in_place

TAIL = 0.1
"""The share of rows, at either end of a score, in which the sample grows denser."""
SHORTEST_TAIL = 16


def draw_subsample(cohort: Cohort, per_outcome: int) -> Cohort:
    """Every distinct row while they are few, else a sample; weights keep the totals.

    Rows are put in the order of a hash of their values, so the order in the file cannot matter.
    """
    tests = [score.values for score in cohort.tests]
    columns: list[Floats | Booleans] = [*tests, *(score.values for score in cohort.candidates)]
    columns += [np.nan_to_num(x.values, nan=np.inf) for x in cohort.covariates.numbers.values()]
    columns += [x.codes.astype(np.float64) for x in cohort.covariates.labels.values()]
    if cohort.follow_up is not None:
        columns += [cohort.follow_up.time, cohort.follow_up.competing]
    # As bits, or rows that differ only beyond single precision would be merged.
    hashes = hash_rows(np.add(each, 0.0, dtype=np.float64).view(np.uint64) for each in columns)
    kept: list[Integers] = []
    weights: list[Floats] = []
    for outcome in (cohort.event, ~cohort.event):
        rows = np.flatnonzero(outcome)
        if not len(rows):
            continue
        rows = rows[np.argsort(hashes[rows])]
        ordered = hashes[rows]
        firsts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
        if cohort.weight is None:
            people = np.diff(firsts, append=len(rows)).astype(float)
        else:
            people = np.add.reduceat(cohort.weight[rows].astype(float), firsts)
        rows = rows[firsts]
        if len(rows) > per_outcome:
            emphasis = _emphasis((values[rows] for values in tests), len(rows))
            picks, people = _sampled(people, emphasis, per_outcome)
            rows = rows[picks]
        kept.append(rows)
        weights.append(people)
    return replace(cohort.take(np.concatenate(kept)), weight=np.concatenate(weights))


def _emphasis(columns: Iterable[Floats], size: int) -> Floats:
    """Relative sampling rates, doubled in each halving of a tail, for cut-offs that flag few."""
    emphasis = np.ones(size, dtype=np.float32)
    for values in columns:
        sort_in_place(ordered := values.copy())
        for beyond, ranked in ((np.less, ordered), (np.greater, ordered[::-1])):
            depth, times = int(size * TAIL), 2
            rows = np.flatnonzero(beyond(values, ranked[depth]))
            while depth >= SHORTEST_TAIL:
                emphasis[rows] = np.maximum(emphasis[rows], times)
                depth, times = depth // 2, times * 2
                rows = rows[beyond(values[rows], ranked[depth])]
    return emphasis


def _sampled(people: Floats, emphasis: Floats, size: int) -> tuple[Integers, Floats]:
    """A systematic sample, each row weighted by the inverse of its chance of being in it."""
    ends = np.cumsum(people * emphasis)
    stride = ends[-1] / size
    picks = np.unique(ends.searchsorted((np.arange(size) + 0.5) * stride))
    weights = np.maximum(people[picks], stride / emphasis[picks])
    return picks, weights * (people.sum() / weights.sum())
