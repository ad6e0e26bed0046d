"""Conditions on a person's values. As in SQL, one is unknown if it needs a missing value."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Literal, NamedTuple

import numpy as np

from cutline.core.arrays import Booleans, Floats, Numbers
from cutline.core.data.covariates import UNKNOWN, ColumnNames, Covariates

Sign = Literal["<", "<=", "=", "<>", ">=", ">"]
Operator = Literal["+", "-", "*", "/"]
OPPOSITE: dict[Sign, Sign] = {"<": ">=", "<=": ">", "=": "<>", "<>": "=", ">=": "<", ">": "<="}
TOLERANCE = 1e-9
"""After arithmetic, values this close are equal: 8.2 − 5.2 < 3 in floating point."""
_APPLY: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    # Not `operator.ne`, which holds for NaN.
    "<>": lambda left, right: (left < right) | (left > right),
    ">=": operator.ge,
    ">": operator.gt,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}


@dataclass(frozen=True, eq=False)
class Values:
    """What is known of some people."""

    size: int
    levels: Sequence[Floats] | Floats = ()
    """On each of a cohort's `tests`."""
    covariates: Covariates = field(default_factory=Covariates)


class Truth(NamedTuple):
    """For whom a condition holds, and for whom it fails. For anyone else it is unknown."""

    holds: Booleans
    fails: Booleans


@dataclass(frozen=True)
class Column:
    name: str

    def of(self, values: Values) -> Numbers:
        return values.covariates.numbers[self.name].values


@dataclass(frozen=True)
class Number:
    value: float | None
    """None is a "?", which is still to be found."""

    def of(self, values: Values) -> Numbers:
        assert self.value is not None
        return np.float64(self.value)


@dataclass(frozen=True)
class Arithmetic:
    left: "Term"
    operator: Operator
    right: "Term"

    def of(self, values: Values) -> Numbers:
        """Anything over zero is unknown."""
        left, right = self.left.of(values), self.right.of(values)
        with np.errstate(over="ignore", invalid="ignore"):
            if self.operator == "/":
                return left / np.where(right == 0, np.nan, right)
            return _APPLY[self.operator](left, right)


Term = Column | Number | Arithmetic


@dataclass(frozen=True)
class Comparison:
    left: Term
    sign: Sign
    right: Term

    @property
    def tolerance(self) -> float:
        """It shrinks with the smallest number in the comparison. Without arithmetic it is 0."""
        if not any(isinstance(each, Arithmetic) for each in (self.left, self.right)):
            return 0.0
        sizes = (abs(x.value) for x in walk(self) if isinstance(x, Number) and x.value)
        return float(f"{TOLERANCE * min(1, *sizes, 1):.0e}")

    def truth(self, values: Values) -> Truth:
        left, right = self.left.of(values), self.right.of(values)
        if tolerance := self.tolerance:
            with np.errstate(over="ignore", invalid="ignore"):
                gap = left - right
            left, right = np.where(np.abs(gap) <= tolerance, 0.0, gap), 0.0
        return Truth(_APPLY[self.sign](left, right), _APPLY[OPPOSITE[self.sign]](left, right))


@dataclass(frozen=True)
class HasLabel:
    column: str
    label: str

    def truth(self, values: Values) -> Truth:
        column = values.covariates.labels[self.column]
        code = column.code_of(self.label)
        holds = column.codes == (len(column.labels) if code is None else code)
        return Truth(holds, ~holds & (column.codes != UNKNOWN) if column.has_gaps else ~holds)


@dataclass(frozen=True)
class Reaches:
    """That a score reaches a cut-off."""

    column: int
    """Its place among a cohort's `tests`."""
    level: float

    def holds(self, values: Values) -> Booleans:
        # As float64, or NumPy would round the cut-off to a float32 column's precision.
        return np.asarray(values.levels[self.column] >= np.float64(self.level))

    def truth(self, values: Values) -> Truth:
        return Truth(self.holds(values), values.levels[self.column] < np.float64(self.level))


@dataclass(frozen=True)
class Always:
    holds: bool

    def truth(self, values: Values) -> Truth:
        return Truth(np.full(values.size, self.holds), np.full(values.size, not self.holds))


@dataclass(frozen=True)
class Not:
    part: "Condition"

    def truth(self, values: Values) -> Truth:
        return Truth(*reversed(self.part.truth(values)))


@dataclass(frozen=True)
class Junction:
    joint: Literal["AND", "OR"]
    parts: tuple["Condition", ...]

    def truth(self, values: Values) -> Truth:
        every, some = np.logical_and, np.logical_or
        for_holds, for_fails = (every, some) if self.joint == "AND" else (some, every)
        return reduce(
            lambda a, b: Truth(for_holds(a.holds, b.holds), for_fails(a.fails, b.fails)),
            (each.truth(values) for each in self.parts),
        )


Condition = Comparison | HasLabel | Reaches | Always | Not | Junction
Node = Condition | Term


def all_of(*parts: Condition) -> Condition:
    return parts[0] if len(parts) == 1 else Junction("AND", parts) if parts else Always(True)


def any_of(*parts: Condition) -> Condition:
    return parts[0] if len(parts) == 1 else Junction("OR", parts) if parts else Always(False)


def walk(node: Node) -> Iterator[Node]:
    """It and all its parts, in reading order."""
    yield node
    match node:
        case Arithmetic(left, _, right) | Comparison(left, _, right):
            yield from walk(left)
            yield from walk(right)
        case Not(part):
            yield from walk(part)
        case Junction(_, parts):
            for each in parts:
                yield from walk(each)


def rewritten(node: Any, change: Callable[[Any], Node]) -> Any:
    """With `change` applied to each part in reading order, and then to the whole."""
    match node:
        case Arithmetic(left, _, right) | Comparison(left, _, right):
            node = replace(node, left=rewritten(left, change), right=rewritten(right, change))
        case Not(part):
            node = Not(rewritten(part, change))
        case Junction(joint, parts):
            node = Junction(joint, tuple(rewritten(each, change) for each in parts))
    return change(node)


def columns_in(node: Node) -> list[str]:
    """Each once, in reading order."""
    named = (x for x in walk(node) if isinstance(x, Column | HasLabel))
    return list(dict.fromkeys(x.name if isinstance(x, Column) else x.column for x in named))


def names_in(*nodes: Node) -> ColumnNames:
    parts = [part for node in nodes for part in walk(node)]
    return ColumnNames(
        frozenset(each.name for each in parts if isinstance(each, Column)),
        frozenset(each.column for each in parts if isinstance(each, HasLabel)),
    )
