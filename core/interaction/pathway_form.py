"""A pathway as the rows of a form with menus. A condition that the form cannot hold stays text."""

import math
from dataclasses import dataclass
from typing import Literal

from cutline.core.data.units import exact
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import handles
from cutline.core.errors import CutlineError
from cutline.core.policy.conditions import (
    Arithmetic,
    Column,
    Comparison,
    Condition,
    HasLabel,
    Junction,
    Not,
    Number,
    Sign,
    Term,
    all_of,
    any_of,
)
from cutline.core.policy.grammar import condition_text
from cutline.core.policy.pathway import Pathway, When


@dataclass(frozen=True)
class Clause:
    """One comparison: of a column, or the difference or ratio of two, with a number or a label."""

    column: str
    sign: Sign = ">="
    value: float | str | None = None
    """None is a number to be found."""
    operator: Literal["-", "/"] = "-"
    other: str | None = None
    times: str | None = None
    joint: Literal["AND", "OR"] = "AND"
    """To the clause before. AND binds first."""

    @property
    def condition(self) -> Condition:
        if isinstance(self.value, str):
            has = HasLabel(self.column, self.value)
            return has if self.sign == "=" else Not(has)
        left: Term = Column(self.column)
        right: Term = Number(self.value)
        left = Arithmetic(left, self.operator, Column(self.other)) if self.other else left
        right = Arithmetic(right, "*", Column(self.times)) if self.times else right
        return Comparison(left, self.sign, right)


def condition_of(clauses: list[Clause]) -> Condition:
    if not clauses:
        raise CutlineError("A condition is empty.")
    alternatives: list[list[Condition]] = []
    for clause in clauses:
        if clause.joint == "OR" or not alternatives:
            alternatives.append([])
        alternatives[-1].append(clause.condition)
    return any_of(*(all_of(*each) for each in alternatives))


def _parts(condition: Condition, joint: str) -> tuple[Condition, ...]:
    is_joined = isinstance(condition, Junction) and condition.joint == joint
    return condition.parts if isinstance(condition, Junction) and is_joined else (condition,)


def _clause(condition: Condition, joint: Literal["AND", "OR"]) -> Clause | None:
    match condition:
        case HasLabel(column, label):
            return Clause(column, "=", label, joint=joint)
        case Not(HasLabel(column, label)):
            return Clause(column, "<>", label, joint=joint)
        case Comparison(left, sign, right):
            times: str | None = None
            match right:
                case Arithmetic(Number() as factor, "*", Column(name)):
                    right, times = factor, name
            if not isinstance(right, Number):
                return None
            match left:
                case Column(column):
                    return Clause(column, sign, right.value, times=times, joint=joint)
                case Arithmetic(Column(column), "-" | "/" as operator, Column(other)):
                    return Clause(column, sign, right.value, operator, other, times, joint)
    return None


def clauses_of(condition: Condition) -> list[Clause] | None:
    """None if the form cannot hold it."""
    found = [
        _clause(part, "AND" if place else "OR")
        for alternative in _parts(condition, "OR")
        for place, part in enumerate(_parts(alternative, "AND"))
    ]
    return None if None in found else list(filter(None, found))


def starting_pathway(decision: Decision) -> Pathway:
    """The one in use, or else the rule's cut-offs as conditions, for another test to join."""
    if decision.choice.pathway is not None:
        return decision.choice.pathway
    model, by, branches = decision.analysis.primary, decision.choice.by, []
    for step in reversed(range(len(decision.steps))):
        alternatives = []
        for handle in (each for each in handles(decision) if each.step == step):
            is_known = decision.choice.steps[step].is_chosen and math.isfinite(handle.value)
            own = Number(model.units.own_of_threshold(exact(handle.value)) if is_known else None)
            group = _parts(by.member(handle.group), "AND") if by and handle.group else ()
            alternatives.append(
                all_of(*group, Comparison(Column(model.name), model.units.comparison, own))
            )
        branches.append(When(step + 1, condition_text(any_of(*alternatives))))
    return Pathway(tuple(branches))
