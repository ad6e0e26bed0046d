"""The words around the boxes in which a cut-off is set, and the questions on where it is used."""

import math

from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import selected_handle
from cutline.core.decision.results.targets import step_targets
from cutline.core.decision.rules.catalogue import RuleChoice
from cutline.core.options.parsing import IN_A_YEAR
from cutline.core.report.policies.conditions import column_name
from cutline.core.report.policies.fields import around_number, box_text
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import words_of
from cutline.core.report.text.targets import in_100
from cutline.core.report.text.words import joined

TARGETS = {
    "min-sensitivity": ("Find at least", "of every 100 {cases}"),
    "min-specificity": ("Spare at least", "of every 100 {people} without {condition}"),
    "min-ppv": ("Be right for at least", "of every 100 who are {participle}"),
    "min-npv": ("Be right for at least", "of every 100 who are {other_participle}"),
    "max-flagged": ("Act on at most", "of every 100 {people}"),
}
"""For each rule with a bound, the words before the bound and after it."""


def target_frame(decision: Decision, target: RuleChoice, *, is_first: bool) -> tuple[str, str]:
    """The words before a target's box and after it."""
    before, after = TARGETS[target.plain.key]
    groups = decision.choice.by if decision.cutoff.groups else target.in_every
    where = f", in each {column_name(groups.column)} group" if groups else ""
    return before if is_first else f"and {before.lower()}", words_of(decision)(after) + where


def target_chance(decision: Decision, target: RuleChoice) -> tuple[str, ...]:
    """How likely it is to hold, in its worst group, the longest form first. Empty if not known."""
    chances = [each.chance for each in step_targets(decision) if each.target == target]
    if not chances or any(map(math.isnan, chances)):
        return ("",)
    likely = sentences.likely_to_hold(decision, min(chances))
    if len(chances) > 1:
        return f"in the weakest group, {likely}", likely
    return words_of(decision)("{likely} in new {people}", likely=likely), likely


def awaiting_target(decision: Decision, key: str) -> tuple[str, ...]:
    """What stands beside an empty target, the longest form first."""
    value = decision.point.value(RuleChoice(key).definition.measure)
    if not decision.choice.step.is_chosen or math.isnan(value):
        return ("",)
    now = f"It is {in_100(value)} now"
    return f"{now}, and the cut-off stays until you give a target", now


def cutoff_frame(decision: Decision, in_pathway: str = "In the pathway: ") -> tuple[str, str]:
    """The words before the selected number's box and after it."""
    words, units, handle = (
        words_of(decision),
        decision.analysis.primary.units,
        selected_handle(decision),
    )
    if handle is None:
        return "This pathway has no number to move.", ""
    if handle.place is not None:
        before, after = around_number(decision, handle.place)
        return f"{in_pathway} {before}", after
    start = "{Verb} when" if not handle.group else "For “{group}”, {verb} when"
    before = words(start + (" the risk is" if units.is_risk else " {model} is"), group=handle.group)
    side = "or less" if units.lower_is_positive and not units.is_risk else "or more"
    is_place = units.words and not units.numbered_words and typed_cutoff(decision)
    word = f"({numbers.cutoff(handle.value, units)})" if is_place else ""
    return before, joined(word, units.unit, side)


def typed_cutoff(decision: Decision) -> str:
    """As it stands in a box. Empty if none is chosen, or if everyone is treated alike."""
    handle = selected_handle(decision)
    return box_text(decision, handle) if handle else ""


def prevalence_question(decision: Decision) -> tuple[str, ...]:
    """The longest form first."""
    words = words_of(decision)
    share = numbers.percent(decision.sample.totals.prevalence, 1)
    return (
        words("In this file {share} have {condition}. Is that so where you work?", share=share),
        words("Here {share} have {condition}. Is that so where you work?", share=share),
        f"Is the prevalence {share} where you work?",
    )


def volume_text(volume: float | None) -> str:
    """As it is typed: such as 20/day where that is a whole number, and otherwise a year's."""
    if volume is None:
        return ""
    for period in ("day", "week", "year"):
        if numbers.is_whole(count := volume / IN_A_YEAR[period]):
            return f"{round(count)}/{period}".removesuffix("/year")
    return numbers.in_full(volume)
