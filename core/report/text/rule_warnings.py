"""What a rule with a bound can hide: a bound that may not hold, and a capacity taken as a quota."""

import math
from collections.abc import Iterator

from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import TIE
from cutline.core.decision.comparing.alternatives import Alternative, available, by_rule, chosen
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import MIN_COST, default_rule
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import difference_in_people, words_of
from cutline.core.report.text.words import joined


def unsure_bound(decision: Decision) -> Iterator[Caveat]:
    rule = decision.cutoff.rule if decision.cutoffs else None
    if rule is None or rule.bound is None or rule.definition.measure == "flagged":
        return
    if any(note.code == "repeated-people" for note in decision.analysis.cohort.origin.notes):
        advice = "That takes each row for a different person, so the truth is less certain still."
    elif _is_sure_enough(decision, rule.bound):
        return
    else:
        advice = _way_to_be_sure(decision)
    title = words_of(decision)(
        "{measure} may be under {bound} in new {people}",
        measure=MEASURES[rule.definition.measure].name,
        bound=numbers.threshold(rule.bound, True),
    )
    message = joined(sentences.bound_chance(decision), advice)
    yield Caveat("bound-not-sure", title, message, "cutoffs")


def _is_sure_enough(decision: Decision, bound: float) -> bool:
    rule, chance = decision.cutoff.definition, chosen(decision).chance_met
    estimate = decision.point.estimate(rule.measure)
    if rule.is_sure:
        # With a split, the rows reported on need not prove it a second time.
        return estimate.value >= bound - TIE
    if math.isnan(chance):
        return estimate.low >= bound - TIE
    return chance >= decision.analysis.settings.confidence - TIE


def _way_to_be_sure(decision: Decision) -> str:
    """The sure cut-off with its price in people, or why there is none."""
    rule, words = decision.cutoff.rule, words_of(decision)
    if rule.definition.is_sure:
        return "Find out how the two parts of the data differ."
    if rule.sure is None or math.isnan(chosen(decision).chance_met):
        return "Leave a margin, and confirm it on other data."
    sure = by_rule(decision, rule.sure)
    if not isinstance(sure, Alternative):
        return sure.problem
    if math.isinf(sure.cutoff.level):
        return words("The only way to be sure is to {verb} everyone.")
    return words(
        "A cut-off of {cutoff} makes it {confidence} sure, and gives {change} {per}.",
        cutoff=sentences.cutoff_text(decision.analysis.primary.units, sure.cutoff),
        confidence=numbers.threshold(decision.analysis.settings.confidence, True),
        change=difference_in_people(sure.point.shares, decision.point.shares, words),
    )


def filled_capacity(decision: Decision) -> Iterator[Caveat]:
    step, units = decision.choice.step, decision.analysis.primary.units
    if step.preference is None or step.starting or decision.cutoff.definition.measure != "flagged":
        return
    ours, words = decision.point, words_of(decision)
    for other in available(by_rule(decision, rule) for rule in (default_rule(units), MIN_COST)):
        fewer, more = (point.value("flagged") for point in (other.point, ours))
        if fewer < more and other.point.value("net_benefit") > ours.value("net_benefit") + TIE:
            template = (
                "This rule fills the capacity, so {ours} are {participle}. At your costs it is "
                "better to {verb} no one."
                if math.isinf(other.cutoff.level)
                else "This rule fills the capacity, so {ours} are {participle}. Your costs call "
                "for {theirs}, at a cut-off of {cutoff}, which gives {change} {per}."
            )
            message = words(
                template,
                ours=numbers.percent(more, bounds=(fewer,)),
                theirs=numbers.percent(fewer, bounds=(more,)),
                cutoff=sentences.cutoff_text(units, other.cutoff),
                change=difference_in_people(other.point.shares, ours.shares, words),
            )
            yield Caveat(
                "fills-capacity", "Your costs do not need the whole capacity", message, "cutoffs"
            )
            return
