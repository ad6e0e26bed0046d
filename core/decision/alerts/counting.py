"""The alerts that cut-offs raise on timelines, and how they lie against the onset."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers
from cutline.core.caching import lazy
from cutline.core.data.cohort import Cohort
from cutline.core.data.estimate import divide
from cutline.core.data.timelines import TICKS_AN_HOUR, Timelines

Levels = Sequence[float | Floats]
"""For each step: its cut-off, or one for each person on the timelines."""


@dataclass(frozen=True, eq=False)
class Alerts:
    """Each step keeps its own silence, so a weak alert never hides a stronger one."""

    people: Cohort
    levels: Levels
    silence: float | None
    weights: tuple[float, float] = (1.0, 1.0)
    """Of a case and of a control. Rates are weighted by them, and counts are not."""
    column: int = 0

    @property
    def timelines(self) -> Timelines:
        assert self.people.timelines is not None
        return self.people.timelines

    def for_each(self, values: Floats | Booleans) -> Floats:
        """From a value for each of `people` to one for all on the timelines; the rest get 0."""
        assert self.people.person is not None
        return np.bincount(self.people.person, values, self.timelines.people).astype(float)

    @lazy
    def weight(self) -> Floats:
        return self.for_each(np.where(self.people.event, *self.weights))

    @lazy
    def _is_case(self) -> Booleans:
        return self.for_each(self.people.event) > 0

    @lazy
    def _by_step(self) -> list[Integers]:
        timelines, is_counted = self.timelines, self.weight > 0
        raised = (timelines.alerting(self.column, each, self.silence) for each in self.levels)
        if self.silence and len(self.levels) > 1:
            # Scores that share a time raise one alert between them, in whatever order they came.
            raised = (timelines.ticks.searchsorted(timelines.ticks[each]) for each in raised)
        return [x if is_counted.all() else x[is_counted[timelines.owners(x)]] for x in raised]

    @lazy
    def rows(self) -> Integers:
        """Their places on the timelines."""
        return reduce(np.union1d, self._by_step)

    @lazy
    def owners(self) -> Integers:
        return self.timelines.owners(self.rows)

    @property
    def share_alerted(self) -> float:
        """The weighted share of people who have any alert, in time or not."""
        return float(self.weight[np.unique(self.owners)].sum() / self.weight.sum())

    @property
    def total(self) -> int:
        return len(self.rows)

    @lazy
    def by_action(self) -> list[int]:
        """For each action but the weakest. An alert is for the strongest one that it reaches."""
        from_step = [len(reduce(np.union1d, self._by_step[at:])) for at in range(len(self.levels))]
        return [int(each) for each in -np.diff(from_step, append=0)]

    @property
    def _in_time(self) -> tuple[Integers, Integers]:
        return self.timelines.in_time(*self.people.in_time or (None, None))

    @lazy
    def _timing(self) -> tuple[Integers, Integers, Integers]:
        """For each case, the alerts before the window, in it and after it."""
        starts = self.timelines.starts
        edges = (each[self._is_case] for each in (starts[:-1], *self._in_time, starts[1:]))
        early, timely, late = np.diff([self.rows.searchsorted(each) for each in edges], axis=0)
        return early, timely, late

    @property
    def too_early(self) -> int:
        return int(self._timing[0].sum())

    @property
    def in_window(self) -> int:
        return int(self._timing[1].sum())

    @property
    def too_late(self) -> int:
        return int(self._timing[2].sum())

    @property
    def without_event(self) -> int:
        return self.total - self.too_early - self.in_window - self.too_late

    @lazy
    def _warnings(self) -> Floats:
        """Each case's hours from the first crossing in the window to onset. NaN if missed."""
        cases = self.timelines.take(places := np.flatnonzero(self._is_case))
        level = np.broadcast_to(self.levels[0], self.timelines.people)[places]
        crossings = np.append(cases.alerting(self.column, level, None), len(cases.ticks))
        low, high = cases.in_time(*self.people.in_time or (None, None))
        first = crossings[crossings.searchsorted(low)]
        hours = (cases.onset - cases.ticks.take(first, mode="clip")) / TICKS_AN_HOUR
        return np.where(first < high, hours, np.nan)

    @property
    def caught(self) -> int:
        return int(np.count_nonzero(~np.isnan(self._warnings)))

    @property
    def caught_but_silenced(self) -> int:
        """The caught for whom an earlier alert silenced every crossing in the window."""
        return int(np.count_nonzero(~np.isnan(self._warnings) & (self._timing[1] == 0)))

    @lazy
    def lead_time(self) -> list[float]:
        """The quartiles among the caught, in hours."""
        hours = self._warnings[~np.isnan(self._warnings)]
        return np.quantile(hours, [0.25, 0.5, 0.75]).tolist() if len(hours) else [math.nan] * 3

    @lazy
    def _weighted(self) -> float:
        to_cases = self.total - self.without_event
        return to_cases * self.weights[0] + self.without_event * self.weights[1]

    @property
    def per_person(self) -> float:
        return self._weighted / float(self.weight.sum())

    @property
    def per_100_person_days(self) -> float:
        watched = float((self.timelines.watched * self.weight).sum())
        return float(divide(100 * self._weighted, watched))

    @property
    def per_case_caught(self) -> float:
        return float(divide(self._weighted, self.caught * self.weights[0]))
