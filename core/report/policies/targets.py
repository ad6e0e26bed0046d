"""Several safety targets in words: what was asked, how each fares, and what being sure costs."""

import math

from cutline.core.data.estimate import TIE
from cutline.core.decision.choice import Criterion
from cutline.core.decision.comparing.alternatives import Alternative, Unavailable, by_rule
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.targets import TargetResult, every_target, step_targets
from cutline.core.decision.rules.catalogue import RuleChoice
from cutline.core.decision.rules.order_statistics import breach_in
from cutline.core.report.policies.conditions import column_name, in_group
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import difference_in_people, words_of
from cutline.core.report.text.targets import bound_phrase, in_100
from cutline.core.report.text.words import joined, listed

_OF_100 = {
    "sensitivity": "with {condition}: number {participle}",
    "specificity": "without {condition}: number {other_participle}",
    "ppv": "{participle}: number with {condition}",
    "npv": "{other_participle}: number without {condition}",
    "flagged": "{people}: number {participle}",
}


def has_several(decision: Decision) -> bool:
    """Whether its targets need a table, as one target of one cut-off does not."""
    if not decision.cutoffs:
        return False
    is_simple = decision.choice.is_one_cutoff and not decision.cutoff.rule.is_compound
    return not is_simple and any(step[0].rule.targets for step in decision.steps)


def target_phrase(decision: Decision, target: RuleChoice, group: str = "") -> str:
    """As in "finds at least 99 of every 100 MIs in each sex group", or in the one that is named."""
    words, measure = words_of(decision), target.definition.measure
    bounds = (None, target.bound) if target.definition.is_ceiling else (target.bound, None)
    phrase = bound_phrase(words, Criterion(measure, *bounds), words.base)
    if (grouping := decision.groups_for(target)) is None:
        return phrase
    if group:
        return f"{phrase} ({in_group(grouping, group)})"
    return f"{phrase} in each {column_name(grouping.column)} group"


def shown_targets(decision: Decision) -> list[TargetResult]:
    """A record leaves out the results by group if any group is small."""
    return [x for x in every_target(decision) if not (x.group and decision.hides_groups)]


def _subject(decision: Decision, result: TargetResult) -> str:
    step = decision.at_step(result.step)
    is_finding = result.measure == "sensitivity" and not result.step and len(decision.steps) > 1
    subject = words_of(step)(
        "with {condition}: number found" if is_finding else _OF_100[result.measure]
    )
    grouping = step.groups_for(result.target)
    return f"{subject} ({in_group(grouping, result.group)})" if grouping else subject


def _verdict(result: TargetResult) -> Cell:
    if math.isnan(result.estimate.value):
        return Cell("Cannot be told", colour="muted")
    if not result.is_met:
        return Cell("Not met", colour="bad")
    if result.is_contradicted:
        return Cell("Not met by the misses seen", colour="bad")
    if not result.is_sure:
        is_unlikely = result.chance < numbers.UNLIKELY
        text = "Met; unlikely to hold" if is_unlikely else "Met; may not hold"
        return Cell(text, colour="bad" if is_unlikely else "caution")
    # The chance is one-sided, so a target can be sure while the two-sided range dips under it.
    is_clear = not result.chance >= result.point.confidence or result.estimate.low >= result.bound
    sure = numbers.threshold(result.point.confidence, True)
    return Cell("Met" if is_clear else f"Met, {sure} sure", colour="good")


def _cells(decision: Decision, result: TargetResult) -> list[Cell]:
    estimate, bounds = result.estimate, (result.bound,)
    ends = (in_100(end, bounds) for end in (estimate.low, estimate.high))
    target = numbers.in_full(result.bound, 2)
    return [
        Cell(_subject(decision, result)),
        Cell(f"at most {target}" if result.target.definition.is_ceiling else target),
        Cell(in_100(estimate.value, bounds)),
        Cell(" to ".join(ends) if estimate.has_interval else ""),
    ]


def targets_table(decision: Decision, *, in_brief: bool = False) -> Table:
    """`in_brief` is for page one, which gives no chances."""
    rows, confidence = [], decision.analysis.settings.confidence
    for result in shown_targets(decision):
        chance = "" if math.isnan(result.chance) else numbers.chance(result.chance, confidence)
        rows.append(
            Row((*_cells(decision, result), *[Cell(chance)] * (not in_brief), _verdict(result)))
        )
    columns = (
        Column("Of every 100…", 3.6),
        Column("Target", 0.9),
        Column("Result", 0.9),
        Column("Likely range", 1.5),
        *[Column("Chance it holds", 1.5)] * (not in_brief),
        Column("", 1.7),
    )
    hidden = len(rows) < len(every_target(decision))
    note = joined(
        "The results in each group are not shown, to protect the few people in one of them."
        * hidden,
        *(() if in_brief else map(way_to_be_sure, decision.each_step)),
    )
    return Table("Safety targets", columns, tuple(rows), note)


def sure_alternative(decision: Decision) -> Alternative | Unavailable | None:
    """The selected step with a margin on each target that can have one. None if none needs it."""
    rule = decision.cutoff.rule
    unsure = [x for x in step_targets(decision) if not x.is_sure and x.target.sure]
    if rule.sure is None or not unsure or decision.found or breach_in(decision.analysis):
        return None
    return by_rule(decision, rule.sure)


def is_surer_way(decision: Decision) -> bool:
    """Whether the sure cut-offs meet every target among the people reported on."""
    found = ((step, sure_alternative(step)) for step in decision.each_step)
    steps = (step.under(x.cutoff) if isinstance(x, Alternative) else step for step, x in found)
    return all(each.is_met for step in steps for each in step_targets(step))


def way_to_be_sure(decision: Decision) -> str:
    """The sure cut-off with its price in people, or why there is none."""
    sure, words = sure_alternative(decision), words_of(decision)
    if sure is None or decision.cutoff.rule.is_sure:
        return ""
    if isinstance(sure, Unavailable):
        return sure.problem
    if sure.point.value("flagged") > 1 - TIE:
        return words("The only way to be sure is to {verb:everyone}.")
    names = (x.definition.measure for x in decision.cutoff.rule.targets if x.sure)
    template = "To be {confidence} sure of the {measures}, the cut-off would be {cutoff}."
    if decision.analysis.is_split:
        results = step_targets(decision.under(sure.cutoff))
        if not all(each.is_met for each in results):
            return words(
                "Even a cut-off that is sure in “{choose_on}” misses a target in “{report_on}”."
            )
        level = decision.analysis.settings.confidence
        if lower := [each.chance for each in results if each.chance < level - TIE]:
            template = (
                "A cut-off of {cutoff} would be surer, but the data in “{report_on}” put its "
                f"chance of holding as low as {numbers.chance(min(lower), level)}."
            )
    return words(
        template + " That gives {change} {per}." * sure.point.is_estimable,
        confidence=numbers.threshold(decision.analysis.settings.confidence, True),
        measures=listed(list(dict.fromkeys(names))),
        cutoff=sentences.cutoff_text(decision, sure.cutoff),
        change=difference_in_people(sure.point.shares, decision.point.shares, words),
    )


def doubt_about_targets(decision: Decision, results: list[TargetResult]) -> str:
    """For the warning. Empty if all of these are sure."""
    words, confidence = words_of(decision), decision.analysis.settings.confidence
    unsure = [each for each in results if not each.is_sure]
    if not unsure:
        return ""
    if missed := [each for each in unsure if not each.is_met]:
        names = dict.fromkeys(target_phrase(decision.at_step(x.step), x.target) for x in missed)
        where = "“{report_on}”" if decision.analysis.is_split else "the study"
        template = f"In {where} it is not so that the rule {{does}}."
        return words(template, does=listed(list(names), "or"))
    if contradicted := [each for each in unsure if each.is_contradicted]:
        names = dict.fromkeys(
            target_phrase(decision.at_step(x.step), x.target) for x in contradicted
        )
        return words(
            "Counting the {cases} that it was seen to miss, we cannot say that the rule {does}.",
            does=listed(list(names), "or"),
        )
    chances = sorted(each.chance for each in unsure if not math.isnan(each.chance))
    met = "All were met in the study" if results[1:] else "It was met in the study"
    if len(chances) < len(unsure):
        return f"{met}, but the true figures could be lower."
    low, high = (numbers.chance(each, confidence) for each in (chances[0], chances[-1]))
    if len(chances) == 1:
        group = "" if decision.hides_groups else unsure[0].group
        which = target_phrase(decision.at_step(unsure[0].step), unsure[0].target, group)
        return f"{met}, but the chance is only {low} that the rule really {which}."
    span = low if low == high else f"{low} to {high}"
    some = "" if len(unsure) == len(results) else f"for {len(unsure)} of the {len(results)} "
    return f"{met}, but {some}the chance of really holding is only {span}."
