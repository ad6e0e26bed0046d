"""Scores that were given again and again, and the time at which the event began."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers
from cutline.core.caching import cached, lazy

TICKS_AN_HOUR = 3_600_000
"""Times are whole milliseconds, so that a score on the edge of a window is exactly on it."""
TICKS_A_DAY = 24 * TICKS_AN_HOUR
NO_TIME = 2**62
"""Later than any time. It stands for a missing one, and for the onset of someone who had none."""


def in_ticks(hours: float | None) -> int:
    return round((hours or 0) * TICKS_AN_HOUR)


def end_to_end(ticks: Integers, starts: Integers) -> Integers:
    """For each person, what to add to their times so that they follow the previous person's."""
    first, last = ticks[starts[:-1]], ticks[starts[1:] - 1]
    return np.asarray(np.cumsum(last - first + 1) - last)


def unsilenced(ticks: Integers, starts: Integers, silence: int) -> Booleans:
    """Which of these rows alert: a person's first, then the next at least `silence` later.

    `ticks` ascend throughout, and person i has the rows from `starts[i]` up to `starts[i + 1]`.
    """
    # A row that follows a whole silence with no other row alerts, whatever came before.
    alerts = np.append(True, np.diff(ticks) >= silence)[: len(ticks)]
    alerts[starts[starts < len(ticks)]] = True
    rows = np.flatnonzero(alerts)
    ends = np.append(rows[1:], len(ticks))
    while silence and len(rows):
        rows = ticks.searchsorted(ticks[rows] + silence)
        rows, ends = rows[remain := rows < ends], ends[remain]
        alerts[rows] = True
    return alerts


@dataclass(frozen=True, eq=False)
class Timelines:
    """Every usable row before onset, person by person and in order of time."""

    starts: Integers
    """Person i has the rows from `starts[i]` up to `starts[i + 1]`, and at least one."""
    ticks: Integers
    """Shifted by `end_to_end`, so that one binary search serves everyone."""
    onset: Integers
    """For each person, shifted in the same way. `NO_TIME` if there was none."""
    levels: tuple[Floats, ...]
    """On each of a cohort's `tests`. Where a rival has no score, it is minus infinity."""
    clock: str = "hours"
    """The unit of the file's times, or hours for dates."""
    day: Integers | None = None
    """With dates: each row's local day, counted from 1970."""
    group_names: tuple[str, ...] = ()
    group: Integers | None = None
    """Each row's own, since people move between wards."""
    changing: frozenset[str] = frozenset()
    """The columns, of those that a rule names, whose value changes for many people."""

    @property
    def people(self) -> int:
        return len(self.onset)

    @lazy
    def watched(self) -> Floats:
        """Each person's days from their first score to their last."""
        first, last = self.ticks[self.starts[:-1]], self.ticks[self.starts[1:] - 1]
        return np.asarray((last - first) / TICKS_A_DAY)

    def take(self, people: Integers) -> Self:
        """`people` ascend."""
        sizes = np.diff(self.starts)[people]
        starts = np.append(0, np.cumsum(sizes))
        rows = np.repeat(self.starts[people] - starts[:-1], sizes) + np.arange(starts[-1])
        return replace(
            self,
            starts=starts,
            ticks=self.ticks[rows],
            onset=self.onset[people],
            levels=tuple(each[rows] for each in self.levels),
            day=None if self.day is None else self.day[rows],
            group=None if self.group is None else self.group[rows],
        )

    def alerting(self, column: int, levels: float | Floats, silence: float | None) -> Integers:
        """The rows that raise an alert. `levels` is one cut-off, or one for each person."""
        scores = self.levels[column]
        cutoffs = np.repeat(levels, np.diff(self.starts)) if np.ndim(levels) else np.float64(levels)
        rows = np.flatnonzero(scores >= cutoffs)
        return rows[unsilenced(self.ticks[rows], rows.searchsorted(self.starts), in_ticks(silence))]

    def owners(self, rows: Integers) -> Integers:
        """The person of each of these ascending rows."""
        return np.repeat(np.arange(self.people), np.diff(rows.searchsorted(self.starts)))

    @cached
    def in_time(self, window: float | None, lead: float | None) -> tuple[Integers, Integers]:
        """For each person, the first row that counts and the one after the last.

        A case's rows count from `window` to `lead` hours before onset. Anyone else's all do.
        """
        first, stop = self.starts[:-1], self.starts[1:]
        earliest = self.onset - (NO_TIME if window is None else in_ticks(window))
        low = self.ticks.searchsorted(earliest).clip(first, stop)
        high = self.ticks.searchsorted(self.onset - in_ticks(lead), side="right").clip(first, stop)
        return np.where(self.onset == NO_TIME, first, low), high

    def highest(self, column: int, window: float | None, lead: float | None) -> Floats:
        """Each person's highest level among the rows that count. NaN if none does."""
        levels, (low, high) = self.levels[column], self.in_time(window, lead)
        # `reduceat` takes no index past the end, but runs its last stretch to the end.
        edges = np.column_stack([low, high]).ravel()
        inside = int(edges.searchsorted(len(levels)))
        stretches = np.full(len(edges), np.nan, levels.dtype)
        stretches[:inside] = np.maximum.reduceat(levels, edges[:inside])
        return np.where(low < high, stretches[::2], np.nan)
