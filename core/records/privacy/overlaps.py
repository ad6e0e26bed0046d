"""Whether the groups of several columns, added and subtracted, single out fewer than ten people.

Any such sum of groups is zero in every cell of the cross-classification that holds ten people.
Among the sums that are, one that covers at most nine people needs one of them to have a leverage
of at least 1/9 in the regression on the groups. So if nobody has, there is none.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers
from cutline.core.data.small_groups import SMALLEST, Members

NOTHING = 1e-8
"""An eigenvalue below this is rounding error."""
INVOLVED = 0.25
"""A group takes part in a sum if its coefficient is at least this share of the largest."""


@dataclass(frozen=True, eq=False)
class CrossTable:
    """The combinations of groups that anyone is in."""

    codes: Sequence[Integers]
    """For each column, each cell's group."""
    people: Floats
    members: Members | None = None
    """Who is in which cells, if a person can be in several."""


def cells_of(columns: Sequence[Integers]) -> tuple[Integers, Integers]:
    """Each row's cell, and a row of each cell."""
    cells = firsts = np.zeros(len(columns[0]), np.int64)
    for codes in columns:
        combined = cells * (int(codes.max()) + 1) + codes
        _, firsts, cells = np.unique(combined, return_index=True, return_inverse=True)
    return cells, firsts


def _gram(places: Sequence[Integers], weights: Floats, size: int) -> Floats:
    pairs = (one * size + other for one, other in product(places, repeat=2))
    return np.reshape(sum(np.bincount(each, weights, size**2) for each in pairs), (size, size))


def _exposed(table: CrossTable, leverage: Floats) -> Booleans:
    most = 1 / (SMALLEST - 1) - NOTHING
    if (members := table.members) is None:
        return np.asarray(leverage >= most)
    is_exposed = np.bincount(members.person, leverage[members.group]) >= most
    cells = np.bincount(members.group, is_exposed[members.person], len(leverage)) > 0
    return np.asarray(cells & (leverage > NOTHING))


def giving_away(table: CrossTable, pools: Sequence[int | None]) -> set[tuple[int, int]]:
    """Groups to pool next, each as its column and its code. Empty if nobody can be singled out.

    `pools` has the code of each column's pool, if it has one.
    """
    if not (is_small := table.people < SMALLEST).any():
        return set()
    starts = np.cumsum([0, *(int(each.max()) + 1 for each in table.codes)])
    places = [codes + start for codes, start in zip(table.codes, starts, strict=False)]
    values, vectors = np.linalg.eigh(_gram(places, 1.0 - is_small, starts[-1]))
    free = vectors[:, values < NOTHING * max(values[-1], 1) ** 0.5]
    values, vectors = np.linalg.eigh(
        free.T @ _gram(places, table.people * is_small, starts[-1]) @ free
    )
    root = free @ vectors[:, values > 100 * NOTHING] / np.sqrt(values[values > 100 * NOTHING])
    inverse = root @ root.T
    leverage = np.sum([inverse[one, other] for one, other in product(places, repeat=2)], axis=0)

    sizes = np.sum([np.bincount(each, table.people, starts[-1]) for each in places], axis=0)
    column_of = np.repeat(np.arange(len(places)), np.diff(starts))
    # Adding the same to all of a column's coefficients changes no sum, so one is held at zero.
    held = [
        start + (int(sizes[start:end].argmax()) if pool is None else pool)
        for start, end, pool in zip(starts, starts[1:], pools, strict=False)
    ]
    picked: list[int] = []
    for cell in np.flatnonzero(_exposed(table, leverage)):
        weights = inverse[[each[cell] for each in places]].sum(axis=0)
        weights = np.abs(weights - weights[held][column_of]) * (sizes > 0)
        involved = np.flatnonzero(weights > INVOLVED * weights.max())
        if len(involved) and not np.isin(involved, picked).any():
            picked.append(int(involved[sizes[involved].argmin()]))
    return {(int(column_of[each]), int(each - starts[column_of[each]])) for each in picked}
