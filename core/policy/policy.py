"""A policy gives each person one of several actions, ordered from least to most intense.

Between neighbouring actions lies a step: the yes/no decision "this action or a stronger one".
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers
from cutline.core.caching import lazy
from cutline.core.data.units import EVERYONE, NO_ONE

YES_OR_NO = ("not flagged", "flagged")

Levels = Sequence[Floats] | Floats
"""Some people's levels on each of a cohort's `tests`."""


@dataclass(frozen=True)
class Condition:
    """That a score reaches a cut-off."""

    column: int
    """Its place among a cohort's `tests`."""
    level: float

    def holds(self, levels: Levels) -> Booleans:
        # As float64, or NumPy would round the cut-off to a float32 column's precision.
        holds: Booleans = levels[self.column] >= np.float64(self.level)
        return holds


@dataclass(frozen=True)
class Branch:
    when: tuple[Condition, ...]
    """All must hold."""
    action: int
    """Its place among the policy's actions."""


@dataclass(frozen=True)
class Policy:
    branches: tuple[Branch, ...]
    """The first that holds decides."""
    actions: tuple[str, ...] = YES_OR_NO
    otherwise: int = 0

    @classmethod
    def of_cutoffs(cls, column: int, *levels: float, actions: tuple[str, ...] = YES_OR_NO) -> Self:
        """Zones on one score, from the level of each step."""
        zones = zip(levels, range(1, len(actions)), strict=True)
        branches = [Branch((Condition(column, level),), action) for level, action in zones]
        return cls(tuple(reversed(branches)), actions)

    @property
    def steps(self) -> range:
        return range(len(self.actions) - 1)

    def step(self, index: int) -> "Policy":
        """The policy of two actions that flags whoever is above this step."""
        if len(self.actions) == 2:
            return self
        branches = (Branch(each.when, int(each.action > index)) for each in self.branches)
        return Policy(tuple(branches), self.actions[index : index + 2], int(self.otherwise > index))

    @lazy
    def columns(self) -> tuple[int, ...]:
        return tuple(sorted({each.column for branch in self.branches for each in branch.when}))

    @lazy
    def cutoffs(self) -> tuple[Condition, ...] | None:
        """Each step as a single condition, if the action rises with one score.

        Such a policy is counted by binary search. Any other takes a pass over the rows.
        """
        if len(self.columns) != 1:
            return None
        levels = sorted({EVERYONE, *(x.level for branch in self.branches for x in branch.when)})
        actions = [self._action_at(level) for level in levels]
        if actions != sorted(actions):
            return None
        zones = list(zip(levels, actions, strict=True))
        return tuple(
            Condition(self.columns[0], next((x for x, action in zones if action > step), NO_ONE))
            for step in self.steps
        )

    def _action_at(self, level: float) -> int:
        met = (each for each in self.branches if all(level >= x.level for x in each.when))
        return next((each.action for each in met), self.otherwise)

    def assign(self, levels: Levels) -> Integers:
        """Each person's action."""
        actions = np.full(len(levels[0]), self.otherwise, dtype=np.int8)
        for branch in reversed(self.branches):
            actions[np.all([each.holds(levels) for each in branch.when], axis=0)] = branch.action
        return actions

    def flagged(self, levels: Levels) -> list[Booleans]:
        """For each step, who is above it."""
        if self.cutoffs is not None:
            return [each.holds(levels) for each in self.cutoffs]
        actions = self.assign(levels)
        return [actions > step for step in self.steps]
