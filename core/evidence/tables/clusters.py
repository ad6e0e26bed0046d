"""Rows in clusters of whole people, and each cluster's counts. Resampling draws clusters."""

from dataclasses import dataclass
from itertools import pairwise, product
from typing import Self

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers, count_different
from cutline.core.caching import cached, lazy
from cutline.core.data.cohort import Cohort
from cutline.core.data.covariates import ColumnNames
from cutline.core.data.hashing import hash_rows
from cutline.core.evidence.tables.threads import on_both
from cutline.core.policy.counts import Confusion
from cutline.core.policy.policy import Policy, values_of

BLOCK = 1 << 15
MOST_CLUSTERS = 2000
"""With more people, they are dealt out at random. A variance is then good to about 3%."""


@dataclass(frozen=True, eq=False)
class Clusters:
    rows: Cohort
    size: int
    places: Integers
    """For each row: twice its cluster, plus 1 for a case."""

    @classmethod
    def of(cls, rows: Cohort, names: ColumnNames | None = None) -> Self:
        """People go by a hash of their values, so their order and their ids cannot matter.

        `names` are the covariates that a policy will use.
        """
        assert rows.person is not None
        further = rows.covariates.only(names or ColumnNames())
        columns = [
            *(score.comparable for score in rows.tests),
            *(np.nan_to_num(each.values, nan=np.inf) for each in further.numbers.values()),
            *(each.codes for each in further.labels.values()),
        ]
        hashes = np.zeros(int(rows.person.max()) + 1, np.uint64)
        for start in range(0, len(rows.event), BLOCK):
            part = (each[start : start + BLOCK] for each in (rows.event, *columns))
            np.add.at(hashes, rows.person[start : start + BLOCK], hash_rows(part))
        people = np.flatnonzero(hashes)
        # Identical people have the same hash, and must not be spread evenly over the clusters.
        turns = np.random.default_rng(0).permutation(len(people))
        clusters = np.zeros(len(hashes), np.uint16)
        clusters[people[np.argsort(hashes[people])]] = 2 * (turns % MOST_CLUSTERS)
        return cls(rows, min(len(people), MOST_CLUSTERS), clusters[rows.person] + rows.event)

    @cached
    def knowing(self, names: ColumnNames) -> "Clusters":
        return Clusters.of(self.rows, names) if names else self

    @lazy
    def people(self) -> tuple[float, float]:
        """Those with a row that is a case, and those with a row that is not."""
        assert self.rows.person is not None
        person, event = self.rows.person, self.rows.event
        return float(count_different(person[event])), float(count_different(person[~event]))

    @lazy
    def rows_a_person(self) -> tuple[float, float]:
        """The mean number of cases among the people who have any, and the same of controls."""
        cases = int(np.count_nonzero(self.rows.event))
        rows = cases, len(self.rows.event) - cases
        case, control = (x / y if y else 1.0 for x, y in zip(rows, self.people, strict=True))
        return case, control

    @lazy
    def _starts(self) -> Integers:
        # In blocks, since `bincount` first copies all of its input to a wider type.
        blocks = np.array_split(self.places, len(self.places) // BLOCK + 1)
        return np.append(0, np.cumsum(sum(np.bincount(x, minlength=2 * self.size) for x in blocks)))

    @lazy
    def _levels(self) -> list[Floats]:
        """For each score: cluster by cluster, the controls ascending and then the cases."""
        order = np.argsort(self.places, kind="stable")
        columns = [score.levels[order] for score in self.rows.tests]
        stretches = list(pairwise(self._starts.tolist()))

        def sort(some: list[tuple[int, int]]) -> None:
            for levels, (start, stop) in product(columns, some):
                levels[start:stop].sort()

        on_both(sort, stretches[: self.size], stretches[self.size :])
        return columns

    def _confusion(self, flagged: Integers) -> Confusion:
        (fp, tp), (controls, cases) = (
            x.reshape(-1, 2).T.astype(float) for x in (flagged, np.diff(self._starts))
        )
        return Confusion(tp, fp, cases, controls)

    def at(self, column: int, level: float) -> Confusion:
        """Each cluster's counts, by a binary search of them all at once."""
        levels, stops = self._levels[column], self._starts[1:]
        first = self._starts[:-1].copy()
        for power in reversed(range(int(np.diff(self._starts).max()).bit_length())):
            last = first + ((1 << power) - 1)
            is_below = levels.take(last, mode="clip") < np.float64(level)
            first += (is_below & (last < stops)) * (1 << power)
        return self._confusion(stops - first)

    def flagging(self, flagged: Booleans) -> Confusion:
        return self._confusion(np.bincount(self.places[flagged], minlength=2 * self.size))

    @cached
    def count(self, policy: Policy) -> list[Confusion]:
        """For each step."""
        if policy.cutoffs is not None:
            return [self.at(each.column, each.level) for each in policy.cutoffs]
        return list(map(self.flagging, policy.flagged(values_of(self.rows))))

    def in_cells(self, column: int, edges: Floats) -> tuple[Floats, Floats]:
        """The cases and the controls: a row for each cluster, and a column from each edge up."""
        levels, bounds = self._levels[column], np.append(edges[1:], np.inf)
        below = [levels[a:b].searchsorted(bounds) for a, b in pairwise(self._starts.tolist())]
        cells = np.diff(below, prepend=0).astype(float)
        return cells[1::2], cells[::2]
