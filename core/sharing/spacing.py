"""Keeping a slider's stops ten people apart, so that no subtraction tells of fewer."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.estimate import TIE
from cutline.core.data.small_groups import SMALLEST, people_by_code
from cutline.core.data.units import EVERYONE, NO_ONE
from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.decision import Decision
from cutline.core.evidence.sample import Sample
from cutline.core.policy.policy import Policy

LONGEST_TABLE = 200
"""In rows."""


@dataclass(frozen=True, eq=False)
class Flagged:
    """The people above one step of a rule."""

    sample: Sample
    policy: Policy

    @property
    def size(self) -> float:
        """As in the file, whatever prevalence was stated."""
        return float(self.sample.count(self.policy).steps[0].flagged) * self.sample.size


def flagged_by(decision: Decision) -> list[Flagged]:
    """For each step."""
    policy = decision.policy(0)
    return [Flagged(decision.sample, policy.step(step)) for step in policy.steps]


def fixed_points(decision: Decision) -> list[Flagged]:
    """Everyone, no one, and today's cut-offs: a page gives their counts too."""
    found = [Flagged(decision.sample, Policy.of_cutoffs(0, x)) for x in (EVERYONE, NO_ONE)]
    if rule := decision.choice.current_rule:
        found += flagged_by(decision.under_rule(rule))
    elif (today := current_practice(decision.at_step(0))) and today.cutoff:
        found.append(Flagged(decision.sample, Policy.of_cutoffs(0, today.cutoff.level)))
    return [each for each in found if not math.isnan(each.size)]


@cached
def _are_counts(sample: Sample) -> bool:
    """Whether it is a table of counts. In a long file, whole weights may be sampling weights."""
    weight = sample.kept_rows[0].weight
    return weight is not None and len(weight) < LONGEST_TABLE and not (weight % 1).any()


@cached
def _most_for_one(sample: Sample) -> float:
    """The most that one person adds to a count, by their rows or their sampling weight."""
    rows = sample.kept_rows[0]
    if rows.origin.options.correct_verification:
        return math.inf
    if rows.person is not None and rows.has_repeats:
        return max(float(np.bincount(rows.person, rows.weight).max()), 1)
    return 1 if rows.weight is None or _are_counts(sample) else max(float(rows.weight.max()), 1)


def people_between(one: Flagged, other: Flagged) -> float:
    """A lower bound on the people whom subtracting their counts would tell of. 0 if they agree.

    Those are the people whom one flags and the other does not, or whom only one of them counts.
    """
    most = _most_for_one(one.sample)
    gap, left_out = abs(one.size - other.size), abs(one.sample.size - other.sample.size)
    if left_out > TIE:
        return min(x for x in (gap, left_out) if x > TIE) / most
    if gap / most >= SMALLEST or (gap > TIE and most == 1):
        return round(gap / most, 6)
    rows, values = one.sample.kept_rows
    differs = one.policy.flagged(values)[0] != other.policy.flagged(values)[0]
    if not differs.any():
        return 0
    people = float(people_by_code(rows, differs.astype(np.int64))[1])
    return max(min(people, gap, math.inf if _are_counts(one.sample) else differs.sum()), TIE)


def is_apart(new: Iterable[Flagged], known: Iterable[Flagged]) -> bool:
    """Whether each new rule flags the same people as each known one, or differs by ten or more."""
    return not any(0 < people_between(x, y) < SMALLEST for y in known for x in new)


def leaves_out_few(decision: Decision, start: Decision) -> bool:
    """Whether a pathway's number makes it lose under ten people to missing values."""
    if decision.sample.size == start.sample.size:
        return False
    rows = decision.analysis.cohort
    return any(
        0 < x.size - decision.sample.size < SMALLEST for x in (rows, rows.with_unscored) if x
    )
