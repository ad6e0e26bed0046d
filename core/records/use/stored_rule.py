"""A record's rule as a policy on new people."""

from functools import partial

import numpy as np

from cutline.core.data.cohort import Score
from cutline.core.data.covariates import ColumnNames, Covariates
from cutline.core.data.units import exact
from cutline.core.decision.choice import WholeRule
from cutline.core.decision.finding import policy_of
from cutline.core.decision.pathways.checks import check_columns
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.rules.printed import FEWEST_DIGITS, shortest
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.policy.policy import Policy
from cutline.core.records.format import v2
from cutline.core.records.record import Record
from cutline.core.records.use.levels import bound_of, level_for
from cutline.core.records.use.score_checks import (
    columns_in_other_units,
    refuse_other_heading,
    refuse_other_scale,
    refuse_other_writing,
)


def covariates_of(record: Record) -> ColumnNames:
    """The columns that it takes to apply the rule, besides any score."""
    if record.rejects_model:
        return ColumnNames()
    if record.pathway:
        return record.pathway.covariates
    return record.by.covariates if record.by else ColumnNames()


def cutoffs_on(record: Record, score: Score, *, scale_is_stated: bool) -> list[Cutoff]:
    """One for each step, as levels of these scores."""

    def on_score(stored: v2.Cutoff) -> Cutoff:
        if stored.groups:
            return Cutoff(FIXED, groups=tuple((x.group, on_score(x.cutoff)) for x in stored.groups))
        level = level_for(stored, score, scale_is_stated=scale_is_stated)
        return Cutoff(FIXED, level, score.units.threshold_of_level(level))

    return [on_score(each) for each in record.cutoffs]


def policy_on(
    record: Record, score: Score | None, covariates: Covariates, *, scale_is_stated: bool
) -> Policy:
    named = (
        covariates.numbers.get(x.name) for x in record.columns if x.column == record.decision.column
    )
    for column in (score, *named):
        if column is not None:
            refuse_other_heading(record, column)
    if score and not scale_is_stated:
        refuse_other_scale(record.decision, score)
    refuse_other_writing(record, covariates)
    if not scale_is_stated and (cause := columns_in_other_units(record, covariates)):
        advice = "Convert them, or add {scale:{recorded}} if they are in the same units."
        raise CutlineError(cause, advice, recorded=record.decision.scale)
    if record.pathway:
        if record.choice.row_costs:
            record.choice.row_costs.refuse_negative(covariates)
        policy = record.pathway.policy(record.choice.actions)
    else:
        assert score is not None
        policy = policy_of(
            record.choice, cutoffs_on(record, score, scale_is_stated=scale_is_stated)
        )
    check_columns(policy, covariates)
    return policy


def threshold_on(stored: v2.Cutoff, score: Score | None) -> float:
    """A logit is applied as it is printed, which may flag other new people than its risk would."""
    if stored.threshold is not None:
        if score is None or not stored.scale == score.units.scale == "logit":
            return stored.threshold
        units = score.units
        level = units.level_of_own(bound_of(stored))
        flagged = np.count_nonzero(score.levels >= level)

        def flags_the_same(risk: float) -> bool:
            is_flagged = score.levels >= units.level_of_threshold(exact(risk))
            return bool(np.count_nonzero(is_flagged) == flagged)

        if flags_the_same(stored.threshold):
            return stored.threshold
        return shortest(units.threshold_of_level(level), FEWEST_DIGITS, flags_the_same)
    is_rising = stored.comparison == ">="
    return float("inf" if (stored.acts_on == "no one") == is_rising else "-inf")


def whole_rule_of(record: Record, score: Score | None) -> WholeRule:
    """With every number typed, and no costs."""
    threshold = partial(threshold_on, score=score)
    steps = tuple(
        Step(rule=FIXED, by_group=tuple((x.group, threshold(x.cutoff)) for x in each.groups))
        if each.groups or record.pathway
        else Step(rule=FIXED, thresholds=(threshold(each),))
        for each in record.cutoffs
    )
    costs = record.choice.row_costs if record.pathway else None
    return WholeRule(steps, record.choice.actions, record.by, record.pathway, row_costs=costs)
