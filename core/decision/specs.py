"""The parts of a rule as they are typed: cut-offs, groups and pathways."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from operator import or_

from cutline.core.data.cohort import Cohort, Score
from cutline.core.data.covariates import PRIMARY, ColumnNames
from cutline.core.errors import CutlineError
from cutline.core.options import ChoiceOptions, DataOptions
from cutline.core.policy.conditions import Column, walk
from cutline.core.policy.grammar import condition_text, parse_condition
from cutline.core.policy.grouping import Grouping
from cutline.core.policy.pathway import Pathway, When
from cutline.core.typed_numbers import parse_float, parse_number


def threshold_of(
    typed: str | float | Fraction, score: Score, option: str = "threshold"
) -> float | Fraction:
    """Text may be one of the score's words, or a number with the score's unit or a percent sign.

    Among words, a number is a place in their order, unless some of them are numbers themselves.
    """
    units = score.units
    if isinstance(typed, str):
        if place := units.place_of_word(text := " ".join(typed.split())):
            return place
        typed = typed if units.words else parse_number(text.removesuffix(units.unit))
    elif units.numbered_words:
        return units.place_of(float(typed))
    if isinstance(typed, str) or (units.words and typed not in range(1, len(units.words) + 1)):
        raise CutlineError(
            f"A cut-off on “{score.name}” is one of its words: {', '.join(units.words)}."
        )
    if not math.isfinite(typed):
        raise CutlineError(f"The threshold must be a finite number, not {typed}.")
    if units.is_risk and not 0 <= typed <= 1:
        raise CutlineError(
            f"The threshold for “{score.name}” is a risk from 0 to 1, not {float(typed):.15g}.",
            f"For 10%, give {{{option}:0.1}}. If the score is not a risk, add {{scale:raw}}.",
        )
    return typed


def parse_grouping(text: str, columns: Sequence[str] = ()) -> Grouping:
    """From COL or COL:EDGES. A column whose name is the whole text wins."""
    column, colon, edges = text.rpartition(":")
    is_column = text.strip().casefold() in map(str.casefold, columns)
    if is_column or not colon or not re.search(r"\d", edges):
        return Grouping(text.strip())
    return Grouping(column.strip(), tuple(map(parse_float, edges.split(","))))


def group_cutoffs(spec: str, by: Grouping | None, cohort: Cohort) -> tuple[tuple[str, float], ...]:
    """From 5.5,5.7,5.9 in the groups' order, or from Female=16,Male=34."""
    if by is None:
        raise CutlineError(f"“{spec}” has cut-offs for groups.", "Name their column with {by}.")
    names, score = by.groups(cohort.covariates), (cohort.scores or cohort.candidates)[0]
    if "=" in spec:
        pairs = re.findall(r"(.+?)=([^,=]+)(?:,|$)", spec)
        if ",".join(map("=".join, pairs)) != spec.removesuffix(","):
            raise CutlineError(f"“{spec}” should be written as Female=16,Male=34.")
        typed = [(_group_named(label, by, cohort), value) for label, value in pairs]
    else:
        values = spec.split(",")
        if len(values) != len(names) or any(re.fullmatch(r"0\d+", each) for each in values):
            raise CutlineError(
                f"“{by.column}” has {len(names)} groups ({', '.join(names)}), and “{spec}” is not "
                "one cut-off for each. Here a comma always parts two numbers."
            )
        typed = list(zip(names, values, strict=True))
    if len(given := dict(typed)) < len(typed):
        raise CutlineError(f"“{spec}” gives one group two cut-offs.")
    return tuple((x, float(threshold_of(given[x], score, "cut"))) for x in names if x in given)


def _group_named(label: str, by: Grouping, cohort: Cohort) -> str:
    names = by.groups(cohort.covariates)
    place = (
        action_named(label, names)
        if by.edges
        else cohort.covariates.labels[by.column].code_of(label)
    )
    if place is None:
        raise CutlineError(
            f"“{by.column}” has no group “{label.strip()}”. Its groups are: {', '.join(names)}."
        )
    return names[place]


def action_named(text: str, actions: Sequence[str]) -> int | None:
    """Its place. Case and spacing are forgiven."""
    names, wanted = [each.casefold() for each in actions], " ".join(text.split()).casefold()
    return names.index(wanted) if wanted in names else None


def _action(text: str, actions: Sequence[str]) -> int:
    if (place := action_named(text, actions)) is None:
        raise CutlineError(
            f"There is no action “{text.strip()}”. The actions are: {', '.join(actions)}."
        )
    return place


def _split_when(text: str, actions: Sequence[str]) -> tuple[str, str]:
    """The action and the condition. An action's name may itself have a colon."""
    if not (colons := [at for at, each in enumerate(text) if each == ":"]):
        raise CutlineError(f"“{text}” should be written as “ACTION: CONDITION”.")
    named = [at for at in colons if action_named(text[:at], actions) is not None]
    at = named[-1] if named else colons[0]
    return text[:at], text[at + 1 :].strip()


def parse_pathway(
    when: Sequence[str], otherwise: str | None, actions: Sequence[str]
) -> Pathway | None:
    if not when:
        if otherwise is not None:
            raise CutlineError("There is no pathway to end.", "Add {when}, or omit {otherwise}.")
        return None
    if otherwise is None:
        raise CutlineError(
            "The pathway does not say what is done when no condition holds.", "Add {otherwise}."
        )
    parts = (_split_when(each, actions) for each in when)
    branches = (
        When(_action(name, actions), condition_text(parse_condition(x))) for name, x in parts
    )
    return Pathway(tuple(branches), _action(otherwise, actions))


def covariates_asked(options: ChoiceOptions, columns: Sequence[str]) -> ColumnNames:
    """Those that the options will need, among a table's columns."""
    conditions = tuple(When(0, _split_when(each, options.action)[1]) for each in options.when)
    groupings = (parse_grouping(each, columns) for each in (options.by, options.in_every) if each)
    asked = reduce(or_, (each.covariates for each in groupings), Pathway(conditions).covariates)
    if costs := [each for each in options.costs or () if isinstance(each, str)]:
        return asked | ColumnNames(frozenset([*costs, PRIMARY]))
    return asked


def with_leading_score(data: DataOptions, options: ChoiceOptions) -> DataOptions:
    """If no score is named, the curves are those of a pathway's first column of numbers."""
    if data.score or data.classes or data.candidates:
        return data
    conditions = (parse_condition(_split_when(each, options.action)[1]) for each in options.when)
    names = [x.name for each in conditions for x in walk(each) if isinstance(x, Column)]
    return replace(data, score=tuple(names[:1]))
