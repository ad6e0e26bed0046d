"""A pathway as people state it: conditions on columns, tried in order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Self

from cutline.core.caching import lazy
from cutline.core.data.covariates import ColumnNames
from cutline.core.errors import CutlineError
from cutline.core.policy.conditions import (
    Always,
    Column,
    Comparison,
    Condition,
    Junction,
    Node,
    Not,
    Number,
    names_in,
    rewritten,
    walk,
)
from cutline.core.policy.grammar import condition_text, parse_condition
from cutline.core.policy.policy import Branch, Policy

MOST_BRANCHES = 12
MOST_UNKNOWNS = 2


@dataclass(frozen=True)
class When:
    action: int
    """Its place among the actions."""
    condition: str


@dataclass(frozen=True)
class Place:
    """Where a number stands in a pathway."""

    index: int
    """Among all its numbers, in reading order."""
    value: float | None
    branch: int
    comparison: Comparison
    ordinal: int
    """That comparison's place among all the comparisons."""
    within: int
    """Among the numbers of that comparison."""

    def comparison_with(self, value: float | None) -> Comparison:
        places = count()

        def change(node: Node) -> Node:
            return (
                Number(value) if isinstance(node, Number) and next(places) == self.within else node
            )

        comparison: Comparison = rewritten(self.comparison, change)
        return comparison


@dataclass(frozen=True)
class Pathway:
    branches: tuple[When, ...]
    """The first that holds decides."""
    otherwise: int = 0

    def __post_init__(self) -> None:
        if len(self.branches) > MOST_BRANCHES:
            raise CutlineError(
                f"A pathway can have {MOST_BRANCHES} conditions, not {len(self.branches)}."
            )

    @lazy
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(parse_condition(each.condition) for each in self.branches)

    @lazy
    def covariates(self) -> ColumnNames:
        return names_in(*self.conditions)

    def comparisons(self) -> Iterator[tuple[int, Comparison]]:
        """Each with the place of its branch."""
        for branch, condition in enumerate(self.conditions):
            yield from ((branch, x) for x in walk(condition) if isinstance(x, Comparison))

    @lazy
    def numbers(self) -> tuple[Place, ...]:
        indices = count()
        return tuple(
            Place(next(indices), number.value, branch, comparison, ordinal, within)
            for ordinal, (branch, comparison) in enumerate(self.comparisons())
            for within, number in enumerate(x for x in walk(comparison) if isinstance(x, Number))
        )

    @property
    def unknowns(self) -> list[Place]:
        return [each for each in self.numbers if each.value is None]

    @property
    def searched(self) -> frozenset[str]:
        """The columns that are compared with a "?"."""
        nodes = (node for each in self.unknowns for node in walk(each.comparison))
        return frozenset(each.name for each in nodes if isinstance(each, Column))

    def with_numbers(self, values: Mapping[int, float | None]) -> Self:
        """With some of its numbers changed, by their indices."""
        indices = count()

        def change(node: Node) -> Node:
            if not isinstance(node, Number):
                return node
            return Number(values.get(next(indices), node.value))

        texts = (condition_text(rewritten(each, change)) for each in self.conditions)
        branches = (When(x.action, text) for x, text in zip(self.branches, texts, strict=True))
        return replace(self, branches=tuple(branches))

    def steps_of(self, branch: int) -> range:
        """The steps across which a branch can move people."""
        actions = [self.otherwise, *(each.action for each in self.branches[branch:])]
        return range(min(actions), max(actions))

    def step_of(self, branch: int) -> int:
        """The step that a branch's numbers belong to: into its action if it can be, else out."""
        action, steps = self.branches[branch].action, self.steps_of(branch)
        is_last = action == len(self.unnamed) - 1
        return action - 1 if action - 1 in steps or is_last else action

    def unknowns_at(self, step: int) -> tuple[Place, ...]:
        return tuple(each for each in self.unknowns if self.step_of(each.branch) == step)

    def leads_up(self, place: Place, step: int) -> bool:
        """Whether a comparison takes people above a step by holding, rather than by failing."""
        negated = [x for each in self.conditions for x in _negated(each)][place.ordinal]
        return (self.branches[place.branch].action > step) != negated

    @property
    def unnamed(self) -> tuple[str, ...]:
        """Names for as many actions as it leads to."""
        return tuple(
            map(str, range(max(self.otherwise, 1, *(x.action for x in self.branches)) + 1))
        )

    def policy(self, actions: tuple[str, ...], settled: Mapping[int, bool] | None = None) -> Policy:
        """`settled` makes some comparisons, given by their places, hold or fail for everyone."""
        conditions, ordinals = self.conditions, count()

        def change(node: Node) -> Node:
            is_settled = isinstance(node, Comparison) and (at := next(ordinals)) in (settled or {})
            return Always(settled[at]) if settled and is_settled else node

        if settled:
            conditions = tuple(rewritten(each, change) for each in conditions)
        branches = map(Branch, conditions, (each.action for each in self.branches))
        return Policy(tuple(branches), actions, self.otherwise)


def _negated(node: Condition, is_negated: bool = False) -> Iterator[bool]:
    """For each comparison, whether it stands under an odd number of NOTs."""
    match node:
        case Comparison():
            yield is_negated
        case Not(part):
            yield from _negated(part, not is_negated)
        case Junction(_, parts):
            for each in parts:
                yield from _negated(each, is_negated)
