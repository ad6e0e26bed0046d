"""A record's rule as a policy on new people."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.core.data.cohort import Score
from cutline.core.data.covariates import ColumnNames, Covariates, LabelColumn
from cutline.core.decision.choice import WholeRule
from cutline.core.decision.finding import policy_of
from cutline.core.decision.pathways.checks import check_columns
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.policy.policy import Policy
from cutline.core.records.format import v2
from cutline.core.records.record import Record
from cutline.core.records.use.levels import level_for
from cutline.core.records.use.score_checks import (
    columns_in_other_units,
    refuse_other_heading,
    refuse_other_scale,
    refuse_other_writing,
)
from cutline.core.report.text.words import listed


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


def _recorded_names(pairs: Sequence[tuple[str, str]], column: LabelColumn) -> dict[int, str]:
    """For the column's codes. Labels come first, as two files may number the same ones otherwise.

    The study's own numbers count only for values that have no label here.
    """
    names = {code: label for label, _ in pairs if (code := column.code_of(label)) is not None}
    for label, stored in pairs:
        code = column.code_of(stored)
        if code is not None and column.labels[code] == column.stored[code]:
            names.setdefault(code, label)
    return names


def refuse_new_labels(record: Record, covariates: Covariates) -> None:
    """A label that the study did not have, such as F for Female, would fall through in silence."""
    for recorded in record.columns:
        if (column := covariates.labels.get(recorded.name)) is None:
            continue
        known = _recorded_names(recorded.labels, column)
        if new := [f"“{x}”" for code, x in enumerate(column.labels) if code not in known]:
            theirs = listed([f"“{label}”" for label, _ in recorded.labels])
            lacks = "has no cut-off for" if record.pathway is None else "says nothing of"
            raise CutlineError(
                f"The rule {lacks} {listed(new[:5], 'or')} in column “{column.name}”. It was made "
                f"for {theirs}. Spell the labels the same way, or empty those cells."
            )


def as_recorded(record: Record, covariates: Covariates) -> Covariates:
    """With numbers at the study's precision, and each label under the study's name for it."""
    refuse_new_labels(record, covariates)
    labels = dict(covariates.labels)
    for recorded in (each for each in record.columns if each.name in labels):
        column = labels[recorded.name]
        names = _recorded_names(recorded.labels, column)
        own = [names[code] for code in range(len(column.labels))]
        absent = [label for label, _ in recorded.labels if label not in own]
        stored = (*column.stored, *absent)
        labels[recorded.name] = replace(column, labels=(*own, *absent), stored=stored)
    return replace(covariates, labels=labels).in_single_precision(record.single_columns)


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


def _threshold(stored: v2.Cutoff) -> float:
    if stored.threshold is not None:
        return stored.threshold
    is_rising = stored.comparison == ">="
    return float("inf" if (stored.acts_on == "no one") == is_rising else "-inf")


def whole_rule_of(record: Record) -> WholeRule:
    """With every number typed, and no costs."""
    steps = tuple(
        Step(rule=FIXED, by_group=tuple((x.group, _threshold(x.cutoff)) for x in each.groups))
        if each.groups or record.pathway
        else Step(rule=FIXED, thresholds=(_threshold(each),))
        for each in record.cutoffs
    )
    costs = record.choice.row_costs if record.pathway else None
    return WholeRule(steps, record.choice.actions, record.by, record.pathway, row_costs=costs)
