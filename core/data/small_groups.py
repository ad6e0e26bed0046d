"""Which groups are too small to be shown in a record."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cutline.core.arrays import Floats, Integers
from cutline.core.data.cohort import Cohort

SMALLEST = 10
POOLED = "(pooled groups)"


@dataclass(frozen=True, eq=False)
class Members:
    """Each different pair of a person and a group, where someone can be in several."""

    person: Integers
    group: Integers

    @classmethod
    def of(cls, person: Integers, group: Integers) -> Self:
        span = int(group.max()) + 1
        return cls(*np.divmod(np.unique(person * np.int64(span) + group), span))

    def sizes(self, groups: int = 0) -> Floats:
        return np.bincount(self.group, minlength=groups).astype(float)

    def in_any(self, groups: list[int]) -> float:
        return len(np.unique(self.person[np.isin(self.group, groups)]))


def too_small(
    sizes: Floats,
    names: Sequence[str],
    in_any: Callable[[list[int]], float] | None = None,
    also: Collection[int] = (),
) -> list[int]:
    """The places of the groups to pool. `in_any` counts their people, if some are in several.

    Those in `also` are pooled whatever their size. The pool can be had by subtraction, so it too
    must hold ten people, from two groups or more. The next smallest groups join it until it does.
    """
    ascending = sorted(np.flatnonzero(sizes).tolist(), key=lambda at: (sizes[at], names[at]))
    hidden = [at for at in ascending if sizes[at] < SMALLEST or at in also]
    for at in [at for at in ascending if at not in hidden] if hidden else ():
        if len(hidden) < 2 or (in_any(hidden) if in_any else sizes[hidden].sum()) < SMALLEST:
            hidden.append(at)
    return hidden


def people_by_code(rows: Cohort, codes: Integers) -> Floats:
    """The different people among the rows with each code."""
    if rows.person is not None and rows.has_repeats:
        return Members.of(rows.person, codes).sizes()
    sizes = np.bincount(codes, rows.weight).astype(float)
    if rows.weight is not None and np.any(rows.weight != np.round(rows.weight)):
        # Such weights are not counts, and one row may be one person.
        return np.asarray(np.minimum(sizes, np.bincount(codes)))
    return sizes
