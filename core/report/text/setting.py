"""The words around the boxes in which a cut-off is set, and the questions on where it is used."""

import math

from cutline.core.decision.comparing.alternatives import chosen
from cutline.core.decision.decision import Decision
from cutline.core.options import IN_A_YEAR
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import words_of

TARGETS = {
    "min-sensitivity": ("Find at least", "of every 100 {cases}"),
    "min-specificity": ("Spare at least", "of every 100 {people} without {condition}"),
    "min-ppv": ("Be right about at least", "of every 100 who are {participle}"),
    "max-flagged": ("Act on at most", "of every 100 {people}"),
}
"""For each rule with a bound, the words before the bound and after it."""


def target_chance(decision: Decision) -> tuple[str, ...]:
    """How likely the target is to hold, the longest form first. Empty if that is not known."""
    likely = sentences.likely_to_hold(decision, chosen(decision).chance_met)
    if not likely:
        return ("",)
    return words_of(decision)("{likely} in new {people}", likely=likely), likely


def cutoff_frame(decision: Decision) -> tuple[str, str]:
    """The words before a typed cut-off and after it."""
    words, units = words_of(decision), decision.analysis.primary.units
    if units.is_risk:
        return words("{Verb} when the risk is"), "or more"
    return words("{Verb} when {model} is"), "or less" if units.lower_is_positive else "or more"


def typed_cutoff(decision: Decision) -> str:
    """As it stands in a box. Empty if none is chosen, or if everyone is treated alike."""
    threshold = decision.printed.threshold
    if not decision.choice.step.is_chosen or math.isinf(threshold):
        return ""
    return numbers.threshold(threshold, decision.analysis.primary.units.is_risk)


def prevalence_question(decision: Decision) -> tuple[str, ...]:
    """The longest form first."""
    words = words_of(decision)
    share = numbers.percent(decision.analysis.reported.totals.prevalence, 1)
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
        if abs((count := volume / IN_A_YEAR[period]) - round(count)) < numbers.WHOLE:
            return f"{round(count)}/{period}".removesuffix("/year")
    return numbers.in_full(volume)
