"""Scores that may be on the other side of a cut-off: "<5", "≥60", or a rounding error."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Score
from cutline.core.data.covariates import Covariates, NumberColumn
from cutline.core.data.units import NO_ONE
from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.decision import Decision
from cutline.core.decision.pathways.checks import as_cutoff
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.rules.limits import untried_limit
from cutline.core.policy.conditions import Column, Comparison, walk
from cutline.core.policy.policy import Policy
from cutline.core.report.text import numbers

ROUNDING_ERROR = 1e-13
"""As a share of the cut-off."""


def _cutoffs(decision: Decision) -> list[Cutoff]:
    """The primary model's, at every step and in every group."""
    every = (x for step in decision.steps for x in (step[0], *dict(step[0].groups).values()))
    return [each for each in every if each.is_one_number]


def _splits_at(comparison: Comparison, side: int) -> bool:
    """Whether it treats a value at its number otherwise than one just to that side of it."""
    is_greater = (side > 0) == isinstance(comparison.left, Column)
    return comparison.sign not in ((">=", "<") if is_greater else ("<=", ">"))


def _plain_comparisons(
    policy: Policy, covariates: Covariates
) -> Iterator[tuple[Comparison, NumberColumn, float]]:
    """Those of a pathway that set one column against one number."""
    for part in (x for branch in policy.branches for x in walk(branch.when)):
        if isinstance(part, Comparison) and (plain := as_cutoff(part)):
            yield part, covariates.numbers[plain[0]], plain[1]


def _open_limits(
    policy: Policy, score: Score | None, covariates: Covariates
) -> Iterator[tuple[str, int, float]]:
    for comparison, column, number in _plain_comparisons(policy, covariates):
        for side, limit in column.inclusive_limits:
            if limit == number and _splits_at(comparison, side):
                yield column.name, side, limit
    if score is not None and policy.columns == (0,):
        unflagged = 1 if score.units.lower_is_positive else -1
        for level in policy.levels:
            if (at := (unflagged, score.units.own_of_level(level))) in score.inclusive_limits:
                yield score.name, *at


def at_inclusive_limit(decision: Decision) -> Iterator[Caveat]:
    if decision.steps:
        cohort, today = decision.analysis.cohort, current_practice(decision.at_step(0))
        policies = [decision.policy(0), *([today.point.policy] if today and today.point else [])]
        yield from inclusive_limit_notes(policies, cohort.scores[0], cohort.covariates)


def inclusive_limit_notes(
    policies: Sequence[Policy], score: Score | None, covariates: Covariates
) -> Iterator[Caveat]:
    found = (x for policy in policies for x in _open_limits(policy, score, covariates))
    for name, side, limit in dict.fromkeys(found):
        value = numbers.in_full(limit)
        sign, beyond = ("≥", "over") if side > 0 else ("≤", "under")
        yield Caveat(
            "at-inclusive-limit",
            f"A cut-off of {value} cannot be counted exactly",
            f"Results of “{name}” that are written {sign}{value} were counted as {beyond} {value}. "
            f"But some may be exactly {value}, and the rule would treat those differently.",
            "cutoffs",
            f"Move the cut-off just {'under' if side > 0 else 'over'} {value}.",
        )


def stricter_than_tried(decision: Decision) -> Iterator[Caveat]:
    fitted = [each for each in _cutoffs(decision) if each.definition.is_fitted]
    model = decision.analysis.choosing.models[0] if fitted else None
    if model is None or not (said := untried_limit(model)):
        return
    if any(each.level in (model.strictest_limit, NO_ONE) for each in fitted):
        yield Caveat("limit-not-tried", "A stricter rule was not tried", said, "cutoffs")


def _misses_a_cutoff(decision: Decision) -> bool:
    model = decision.analysis.primary
    if model.units.has_limits or model.units.bins:
        return False
    levels = (each.level for each in _cutoffs(decision) if math.isfinite(each.level))
    return any(model.rows_below(x - abs(x) * ROUNDING_ERROR) < model.rows_below(x) for x in levels)


def _misses_a_number(decision: Decision) -> bool:
    """In a pathway. Arithmetic has a tolerance of its own."""
    covariates = decision.analysis.cohort.covariates
    for comparison, column, number in _plain_comparisons(decision.policy(0), covariates):
        gaps = column.values - number
        sides = np.sign(gaps[(gaps != 0) & (np.abs(gaps) <= abs(number) * ROUNDING_ERROR)])
        has_limit = number in (column.below, column.above)
        if not has_limit and any(_splits_at(comparison, int(x)) for x in np.unique(sides)):
            return True
    return False


def just_short(decision: Decision) -> Iterator[Caveat]:
    """A risk worked out as 1 − 0.9 shows as 0.1, and is 0.09999999999999998."""
    if decision.steps and (_misses_a_cutoff(decision) or _misses_a_number(decision)):
        yield Caveat(
            "just-short",
            "Some scores miss the cut-off by a rounding error",
            "They differ from it only after the twelfth digit, so they may look equal to it. They "
            "were not counted as equal.",
            advice="If they should be, round the scores in the file.",
        )
