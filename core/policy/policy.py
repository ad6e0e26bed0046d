"""A policy gives each person one of several actions, ordered from least to most intense.

Between neighbouring actions lies a step: the yes/no decision "this action or a stronger one".
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from operator import or_
from typing import Self

import numpy as np

from cutline.core.arrays import Booleans, Integers
from cutline.core.caching import lazy
from cutline.core.data.cohort import Cohort, LeftOut
from cutline.core.data.covariates import ColumnNames
from cutline.core.data.units import EVERYONE, NO_ONE
from cutline.core.policy.conditions import (
    Condition,
    Reaches,
    Values,
    any_of,
    columns_in,
    names_in,
    walk,
)

YES_OR_NO = ("not flagged", "flagged")
MOST_ACTIONS = 6
UNDECIDED = -1
"""In place of the action of someone who lacks a value that it depends on."""


def values_of(rows: Cohort) -> Values:
    return Values(len(rows.event), [score.levels for score in rows.tests], rows.covariates)


@dataclass(frozen=True)
class Branch:
    when: Condition
    action: int
    """Its place among the policy's actions."""


@dataclass(frozen=True)
class Policy:
    branches: tuple[Branch, ...]
    """The first that holds decides."""
    actions: tuple[str, ...] = YES_OR_NO
    otherwise: int = 0

    @classmethod
    def of_steps(cls, *above: Condition, actions: tuple[str, ...] = YES_OR_NO) -> Self:
        """From the condition of being above each step."""
        branches = map(Branch, above, range(1, len(actions)))
        return cls(tuple(branches)[::-1], actions)

    @classmethod
    def of_cutoffs(cls, column: int, *levels: float, actions: tuple[str, ...] = YES_OR_NO) -> Self:
        """Zones on one score, from the level of each step."""
        return cls.of_steps(*(Reaches(column, level) for level in levels), actions=actions)

    @property
    def steps(self) -> range:
        return range(len(self.actions) - 1)

    def step(self, index: int) -> "Policy":
        """The policy of two actions that flags whoever is above this step."""
        if len(self.actions) == 2:
            return self
        actions = self.actions[index : index + 2]
        if self.cutoffs is not None:
            return Policy.of_steps(self.cutoffs[index], actions=actions)
        branches = (Branch(each.when, int(each.action > index)) for each in self.branches)
        return Policy(tuple(branches), actions, int(self.otherwise > index))

    @lazy
    def _reached(self) -> list[Reaches]:
        return [x for each in self.branches for x in walk(each.when) if isinstance(x, Reaches)]

    @lazy
    def columns(self) -> tuple[int, ...]:
        """The scores that it uses, by their places among a cohort's `tests`."""
        return tuple(sorted({each.column for each in self._reached}))

    @lazy
    def levels(self) -> list[float]:
        """The cut-offs on those scores, ascending."""
        return sorted({each.level for each in self._reached})

    @lazy
    def covariates(self) -> ColumnNames:
        return names_in(*(each.when for each in self.branches))

    @lazy
    def cutoffs(self) -> tuple[Reaches, ...] | None:
        """Each step as a single condition, if the action rises with one score.

        Such a policy is counted by binary search. Any other takes a pass over the rows.
        """
        if len(self.columns) != 1 or self._reached != [each.when for each in self.branches]:
            return None
        if len(self.actions) == 2 and self.otherwise < self.branches[0].action == len(
            self.branches
        ):
            return (self._reached[0],)
        levels = sorted({EVERYONE, *self.levels})
        actions = [self._action_at(level) for level in levels]
        if actions != sorted(actions):
            return None
        zones = list(zip(levels, actions, strict=True))
        return tuple(
            Reaches(self.columns[0], next((x for x, action in zones if action > step), NO_ONE))
            for step in self.steps
        )

    def _action_at(self, level: float) -> int:
        pairs = zip(self.branches, self._reached, strict=True)
        return next((each.action for each, at in pairs if level >= at.level), self.otherwise)

    def members(self, values: Values) -> list[Booleans]:
        """For each action, who gets it whatever the values that they lack."""
        given = [np.zeros(values.size, bool) for _ in self.actions]
        # For each action: for whom every branch so far that leads to another one fails.
        clear = [np.ones(values.size, bool) for _ in self.actions]
        for branch in self.branches:
            holds, fails = branch.when.truth(values)
            given[branch.action] |= holds & clear[branch.action]
            for action, each in enumerate(clear):
                if action != branch.action:
                    each &= fails
        given[self.otherwise] |= clear[self.otherwise]
        return given

    def assign(self, values: Values) -> Integers:
        """Each person's action, or `UNDECIDED`."""
        actions = np.full(values.size, UNDECIDED, dtype=np.int8)
        for action, members in enumerate(self.members(values)):
            actions += members * np.int8(action - UNDECIDED)
        return actions

    def above(self, values: Values) -> list[Booleans]:
        """Who gets any action, and then for each step who is above it."""
        return list(accumulate(reversed(self.members(values)), np.logical_or))[::-1]

    def flagged(self, values: Values) -> list[Booleans]:
        """For each step, who is above it."""
        if self.cutoffs is not None:
            return [each.holds(values) for each in self.cutoffs]
        return self.above(values)[1:]

    def first_mentions(self) -> Iterator[tuple[str, Condition | None]]:
        """Each covariate, with the condition under which an earlier branch decides, if any can."""
        seen: set[str] = set()
        for place, branch in enumerate(self.branches):
            earlier = any_of(*(each.when for each in self.branches[:place])) if place else None
            yield from ((name, earlier) for name in columns_in(branch.when) if name not in seen)
            seen.update(columns_in(branch.when))


def covariates_of(policies: Iterable[Policy]) -> ColumnNames:
    return reduce(
        or_, (each.covariates for each in policies if each.cutoffs is None), ColumnNames()
    )


def left_out_values(rows: Cohort, lost: LeftOut) -> Values:
    """Of the rows that a cohort left out, with the primary score alone."""
    score = rows.scores[0]
    levels = score.units.orient(lost.scores[score.name].astype(score.values.dtype))
    return Values(len(levels), [levels], lost.covariates)
