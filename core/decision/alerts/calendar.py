"""The days that a file covers, and the people who come in one."""

import math
from dataclasses import dataclass

import numpy as np

from cutline.core.arrays import Floats, Integers
from cutline.core.caching import cached
from cutline.core.data.cohort import Cohort
from cutline.core.decision.choice import Choice
from cutline.core.evidence.analysis import Analysis
from cutline.core.options.parsing import IN_A_YEAR

SHORTEST_GAP = 28
GAP_OVER_USUAL = 20
"""Empty days are no part of the study if they run on for that long, and for this many times the
usual step between dates. Otherwise one mistyped year would make the load look light."""
BUSY_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class Calendar:
    days: Integers
    """From the first date to the last, without any long gap. They are counted from 1970."""
    people: float
    """All who have a score, even if they were left out of the results."""
    dated: float
    """Those of them who are in the results and have a date."""
    busy_days: int
    """The days over which the middle 80% of the rows come."""

    @property
    def span(self) -> int:
        return int(self.days[-1] - self.days[0]) + 1

    @property
    def people_a_day(self) -> float:
        return self.people / len(self.days)

    @property
    def busy_over_average(self) -> float:
        """The rows a day in the `busy_days`, over those in all the days."""
        return BUSY_SHARE * len(self.days) / self.busy_days

    def counts(self, days: Floats, weights: Floats) -> Floats:
        return np.bincount(self.days.searchsorted(days), weights, len(self.days)).astype(float)


def _by_day(days: Floats | Integers | None, weights: Floats | None) -> tuple[Integers, Floats]:
    """Each different day, and the rows on it."""
    if days is None or not (is_dated := ~np.isnan(days)).any():
        return np.empty(0, np.int64), np.empty(0)
    dates = days[is_dated].astype(np.int64)
    rows = np.bincount(dates - dates.min(), None if weights is None else weights[is_dated])
    return np.flatnonzero(rows) + dates.min(), rows[rows > 0].astype(float)


def days_covered(days: Integers) -> Integers:
    """From the first of these to the last, without any long gap."""
    dates = np.flatnonzero(np.bincount(days - days.min())) + days.min()
    steps = np.diff(dates)
    longest = max(SHORTEST_GAP, GAP_OVER_USUAL * float(np.median(steps))) if len(steps) else 0
    runs = np.split(dates, np.flatnonzero(steps > longest) + 1)
    return np.concatenate([np.arange(run[0], run[-1] + 1) for run in runs])


def _busy_days(dates: Integers, rows: Floats, days: Integers) -> int:
    so_far = np.cumsum(np.bincount(days.searchsorted(dates), rows)) / rows.sum()
    first, last = so_far.searchsorted([(1 - BUSY_SHARE) / 2, (1 + BUSY_SHARE) / 2])
    return int(last - first) + 1


def _dated(part: Cohort) -> float:
    if part.timelines or part.day is None:
        return part.size
    return float(np.sum(~np.isnan(part.day) * (1 if part.weight is None else part.weight)))


@cached
def calendar_of(analysis: Analysis) -> Calendar | None:
    """Of both parts of a split. None without dates."""
    parts = [each for each in (analysis.cohort, analysis.cohort.choosing) if each]
    counted = [
        _by_day(x.timelines.day, None) if x.timelines else _by_day(x.day, x.weight) for x in parts
    ]
    if not any(len(dates) for dates, _ in counted):
        return None
    left_out = [_by_day(*each.left_out_days) for each in parts if each.left_out_days]
    dates, rows = map(np.concatenate, zip(*counted, *left_out, strict=True))
    return Calendar(
        days := days_covered(dates),
        float(sum(x.size + (x.left_out_days[1].sum() if x.left_out_days else 0) for x in parts)),
        sum(map(_dated, parts)),
        _busy_days(dates, rows, days),
    )


@cached
def reported_a_day(analysis: Analysis) -> float:
    """The people reported on, over their own days. NaN without a split or without dates."""
    rows = analysis.cohort
    dates, _ = _by_day(rows.day, None)
    return rows.size / len(days_covered(dates)) if analysis.is_split and len(dates) else math.nan


def people_a_day(analysis: Analysis, choice: Choice) -> float | None:
    """A stated volume says where the rule will be used, so it comes before the file's calendar."""
    if choice.volume is not None:
        return choice.volume / IN_A_YEAR["day"]
    calendar = calendar_of(analysis)
    return calendar.people_a_day if calendar else None
