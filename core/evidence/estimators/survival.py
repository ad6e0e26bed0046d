"""Censored follow-up, by two estimators.

Censoring weights turn it into a weighted yes/no outcome, which feeds the usual table. Counts and
net benefit instead use the risk among the flagged (Vickers et al., BMC Med Inform Decis Mak 2008):
Aalen-Johansen, which without competing events is one minus Kaplan-Meier.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers, Numbers
from cutline.core.caching import cached, lazy
from cutline.core.data.cohort import Cohort, Score
from cutline.core.evidence.tables.sorted_scores import CutoffGrid, SortedScores
from cutline.core.policy.counts import Confusion, remainder

CASE, COMPETING, CENSORED, FOLLOWED = range(4)
GRID = 256
"""Curves are interpolated between this many exact cut-offs, unless there are under 4 × GRID."""
LIVE_ROWS = 20_000
"""Up to this many people, even a drag is exact at every cut-off."""
SEARCH_WORK = 5_000_000
"""Cut-offs times event times, plus 1,000 for the overhead of each, in one round of a search."""


@dataclass(frozen=True, eq=False)
class FollowUpStatus:
    """How and when each person's follow-up ended, as far as the horizon."""

    ending: Integers
    slot: Integers
    """The number of distinct event times up to its end. Those followed to the horizon come last.

    Censoring times with no event between them share a slot, which changes neither estimator.
    """
    people: Floats

    @classmethod
    def of(cls, cohort: Cohort) -> Self:
        follow_up = cohort.follow_up
        assert follow_up is not None
        time, horizon = follow_up.time, follow_up.horizon
        ending = np.where(time < horizon, CENSORED, FOLLOWED).astype(np.int8)
        ending[follow_up.competing & (time <= horizon)] = COMPETING
        ending[cohort.event & (time <= horizon)] = CASE
        ended = np.flatnonzero(ending != FOLLOWED)
        times, ranks = np.unique(time[ended], return_inverse=True)
        has_event = np.bincount(ranks, ending[ended] != CENSORED, len(times)) > 0
        slot = np.full(len(time), np.count_nonzero(has_event) + 1)
        slot[ended] = np.cumsum(has_event)[ranks]
        return cls(ending, slot, cohort.row_weights)

    @lazy
    def slots(self) -> int:
        return int(self.slot[self.ending != FOLLOWED].max(initial=0)) + 2

    @lazy
    def bins(self) -> Integers:
        bins: Integers = self.ending.astype(np.int64) * self.slots + self.slot
        return bins

    def table(self, bins: Integers, people: Floats) -> Floats:
        """People by ending and slot."""
        return np.asarray(np.bincount(bins, people, 4 * self.slots), dtype=float).reshape(4, -1)

    @cached
    def total(self, ending: int) -> float:
        return float(self.people[self.ending == ending].sum())

    @property
    def observed(self) -> tuple[float, float]:
        """The cases and the controls whose outcome is known."""
        return self.total(CASE), self.total(COMPETING) + self.total(FOLLOWED)

    @property
    def is_large(self) -> bool:
        return len(self.people) > LIVE_ROWS

    @property
    def reaches_horizon(self) -> bool:
        """Whether anyone was followed to it, or nobody censored. Else the risk is not estimable."""
        return bool(self.total(FOLLOWED) or not self.total(CENSORED))

    @property
    def is_case(self) -> Booleans:
        cases: Booleans = self.ending == CASE
        return cases

    def count(self, flagged: Booleans) -> Confusion:
        """Estimated from the risk among the flagged."""
        some, everyone = (self.table(self.bins[x], self.people[x]) for x in (flagged, slice(None)))
        return _counts(_cases_among(some), some.sum(), _cases_among(everyone), everyone.sum())

    def censoring_weights(self) -> Floats:
        uncensored = still_uncensored(self.table(self.bins, self.people))[self.slot]
        known = self.ending != CENSORED
        return np.divide(self.people, uncensored, out=np.zeros(len(known)), where=known)


def _at_risk(table: Floats) -> Floats:
    return np.cumsum(table.sum(axis=0)[..., ::-1], axis=-1)[..., ::-1]


def _lagged_product(factors: Floats) -> Floats:
    result = np.ones_like(factors)
    np.cumprod(factors[..., :-1], axis=-1, out=result[..., 1:])
    return result


def exposed_to_censoring(table: Floats) -> Floats:
    """In each slot. At a tied time, events precede censoring."""
    return np.asarray(_at_risk(table) - table[CASE] - table[COMPETING])


def still_uncensored(table: Floats) -> Floats:
    """Reverse Kaplan-Meier just before each slot."""
    return _lagged_product(1 - table[CENSORED] / np.maximum(exposed_to_censoring(table), 1e-30))


def incidence(table: Floats) -> Numbers:
    """The Aalen-Johansen risk at the horizon."""
    at_risk = np.maximum(_at_risk(table), 1e-30)
    free = _lagged_product(1 - (table[CASE] + table[COMPETING]) / at_risk)
    return (free * table[CASE] / at_risk).sum(axis=-1)


def _cases_among(table: Floats) -> float:
    """Not estimable if some of these people are censored and none is followed to the horizon.

    If the last one at risk were a case, Kaplan-Meier would jump to a risk of 100%.
    """
    if table[CENSORED].any() and not table[FOLLOWED].any():
        return math.nan
    return min(float(incidence(table)), 1.0) * float(table.sum())


def _counts(found: Numbers, flagged: Numbers, cases: float, people: float) -> Confusion:
    controls = remainder(people, cases)
    return Confusion(found, remainder(flagged, found), cases, controls, flagged / people)


@dataclass(frozen=True, eq=False)
class FlaggedRisk:
    """The cases expected by the horizon among those at or above a cut-off."""

    everyone: SortedScores
    status: FollowUpStatus
    bins: Integers
    """In the order of `everyone`."""

    @classmethod
    def of(cls, score: Score, status: FollowUpStatus) -> Self:
        levels = score.levels.astype(np.float64, copy=False)
        order = np.argsort(levels)
        return cls(SortedScores(levels[order], status.people[order]), status, status.bins[order])

    def _table(self, start: int) -> Floats:
        assert self.everyone.weights is not None
        return self.status.table(self.bins[start:], self.everyone.weights[start:])

    @cached
    def _found(self, place: int) -> float:
        return _cases_among(self._table(place))

    @lazy
    def grid(self) -> tuple[Floats, Floats]:
        """The people flagged, ascending, and the cases among them."""
        size = len(self.bins)
        places = np.flatnonzero(self.everyone.firsts())
        if len(places) > 4 * GRID:
            # Dense at the top as well, where a rare outcome's cut-offs lie.
            even, top = np.linspace(0, 1, GRID // 2), 1 - np.geomspace(1 / size, 1, GRID // 2)
            wanted = (np.concatenate([even, top]) * (len(places) - 1)).astype(int)
            places = places[np.unique(wanted)]
        places = np.append(size, places[::-1])
        return self.everyone.from_place(places), self._found_along(places)

    def _found_along(self, descending: Integers) -> Floats:
        """`_found` at many places, adding the people between them to one table."""
        assert self.everyone.weights is not None
        stop, found = len(self.bins), []
        table = self._table(stop)
        for place in descending:
            np.add.at(table.reshape(-1), self.bins[place:stop], self.everyone.weights[place:stop])
            stop = place
            found.append(_cases_among(table))
        return np.array(found)

    @cached
    def _exact_grid(self, levels: tuple[float, ...]) -> CutoffGrid:
        places = self.everyone.place(levels)
        found, flagged = self._found_along(places), self.everyone.from_place(places)
        counts = _counts(found, flagged, self._found(0), self.everyone.total)
        return CutoffGrid(np.array(levels), counts)

    def search(self, levels: Floats, best: Callable[[CutoffGrid], int]) -> float:
        """The best of descending levels, the first of which flags no one, by their exact counts.

        If they are too many to count, it tries some, then those around the best, and so on.
        """
        most = max(SEARCH_WORK // (self.status.slots + 1000), 32)
        low, high, leader = 0, len(levels) - 1, 0
        while True:
            tried = np.unique([0, leader, *np.linspace(low, high, most).round().astype(int)])
            leader = tried[best(self._exact_grid(tuple(levels[tried].tolist())))]
            if high - low < most:
                return float(levels[leader])
            reach = 2 * math.ceil((high - low) / (most - 1))
            low, high = max(leader - reach, 0), min(leader + reach, len(levels) - 1)

    def at(self, level: Numbers, *, approximate: bool = False) -> Confusion:
        """Exact at one cut-off. From the grid for many, or if `approximate` in a large cohort."""
        place = self.everyone.place(level)
        flagged = self.everyone.from_place(place)
        if np.ndim(level) or (approximate and self.status.is_large):
            found: Numbers = np.interp(flagged, *self.grid)
        else:
            found = self._found(int(place))
        return _counts(found, flagged, self._found(0), self.everyone.total)

    @lazy
    def highest_followed(self) -> float:
        """The highest level of anyone who was followed to the horizon."""
        followed = self.everyone.levels[self.bins // self.status.slots == FOLLOWED]
        return float(followed[-1]) if len(followed) else -math.inf
