"""Weeks, months and quarters."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cutline.core.arrays import Integers
from cutline.core.errors import CutlineError

IN_A_YEAR = {"week": 53, "month": 12, "quarter": 4}
MOST_PERIODS = 530
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@dataclass(frozen=True, eq=False)
class Periods:
    """Every one from the first date to the last. A week begins on Monday."""

    every: str
    starts: Integers
    """Their first days, counted from 1970."""

    @classmethod
    def spanning(cls, first: int, last: int, every: str) -> Self:
        if every == "week":
            # 1 January 1970 was a Thursday.
            starts = np.arange(first - (first + 3) % 7, last + 1, 7)
        else:
            low, high = np.array([first, last], "M8[D]").astype("M8[M]").astype(int)
            step = 3 if every == "quarter" else 1
            months = np.arange(low - low % step, high + 1, step)
            starts = months.astype("M8[M]").astype("M8[D]").astype(int)
        if len(starts) > MOST_PERIODS:
            ends = np.array([first, last], "M8[D]")
            raise CutlineError(
                f"The dates run from {ends[0]} to {ends[1]}, which is {len(starts):,} {every}s, "
                f"and the limit is {MOST_PERIODS}. Check them, or take longer periods."
            )
        return cls(every, starts)

    def holding(self, days: Integers) -> Integers:
        return self.starts.searchsorted(days, side="right") - 1

    def date(self, index: int) -> str:
        return str(np.datetime64(int(self.starts[index]), "D"))

    def name(self, index: int) -> str:
        """As in "6 Jul 2026", "Jul 2026" or "Q3 2026"."""
        year, month, day = map(int, self.date(index).split("-"))
        if self.every == "quarter":
            return f"Q{(month + 2) // 3} {year}"
        return f"{day} " * (self.every == "week") + f"{_MONTHS[month - 1]} {year}"
