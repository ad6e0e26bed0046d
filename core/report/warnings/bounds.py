"""What a rule with a bound can hide: a bound that may not hold, and a capacity taken as a quota."""

import math
from collections.abc import Iterator

from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import TIE
from cutline.core.decision.comparing.alternatives import Alternative, by_rule, chosen
from cutline.core.decision.comparing.equivalent import fitted_matches
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.targets import step_targets
from cutline.core.decision.rules.catalogue import MIN_COST, default_rule
from cutline.core.decision.rules.order_statistics import Breach, breach_in
from cutline.core.report.policies.targets import has_several
from cutline.core.report.text import numbers, quantities, sentences
from cutline.core.report.text.people import difference_in_people, words_of
from cutline.core.report.text.words import joined

BREACHES: dict[Breach, str] = {
    "repeated rows": "Some {individuals} have several rows, so no cut-off can be made sure.",
    "partial verification": "Those with a known outcome do not stand for everyone, so no cut-off "
    "can be made sure from them.",
    "picked model": "The model was picked on these rows too, so no cut-off can be made sure from "
    "them.",
}
# By whether the costs call for acting on no one.
_FILLS_CAPACITY = {
    True: "This rule uses as much of the capacity as it can, so {ours} are {participle}. At the "
    "stated costs it is better to {verb:no one}.",
    False: "This rule uses as much of the capacity as it can, so {ours} are {participle}. The "
    "stated costs call for {theirs}, at a cut-off of {cutoff}.",
}
_PARTS_DIFFER = "Find out how the two parts of the data differ."


def unsure_bound(decision: Decision) -> Iterator[Caveat]:
    """Also for a typed cut-off that is just where a target puts it."""
    if has_several(decision):
        return
    match = next((x for x in fitted_matches(decision) if x.rule.definition.basis == "bound"), None)
    if match is not None:
        decision = decision.under(match.cutoff)
    rule = decision.cutoff.rule if decision.cutoffs else None
    if rule is None or rule.bound is None or rule.definition.is_ceiling:
        return
    words, message, advice = words_of(decision), sentences.bound_chance(decision), ""
    if breach := breach_in(decision.analysis):
        message = joined(message, words(BREACHES[breach]))
    elif all(each.is_sure for each in step_targets(decision)):
        return
    else:
        remedy, advice = _way_to_be_sure(decision)
        message = joined(message, remedy)
    title = "The target may not hold outside this study"
    yield Caveat("bound-not-sure", title, message, "cutoffs", advice)


def _way_to_be_sure(decision: Decision) -> tuple[str, str]:
    """A sentence naming the sure cut-off, if any; and advice on its price, or on its absence."""
    rule, words = decision.cutoff.rule, words_of(decision)
    if rule.is_sure:
        return "", _PARTS_DIFFER
    if rule.sure is None or math.isnan(chosen(decision).chance_met):
        return "", "Leave a margin, and confirm it on other data."
    sure = by_rule(decision, rule.sure)
    if not isinstance(sure, Alternative):
        return "", sure.problem
    if sure.point.value(rule.definition.measure) < (rule.bound or 0) - TIE:
        return "", _PARTS_DIFFER
    if sure.point.counts == decision.point.counts:
        return "", "Leave a margin, and confirm it on other data."
    if sure.point.value("flagged") > 1 - TIE:
        return "", words("The only way to be sure is to {verb:everyone}.")
    cutoff = sentences.cutoff_text(decision, sure.cutoff)
    level = decision.analysis.settings.confidence
    gain = f"we could be {numbers.threshold(level, True)} sure"
    if decision.analysis.is_split and sure.chance_met < level - TIE:
        # It is sure on the rows that chose it, and the chances quoted are from the others.
        gain = f"that chance would be {numbers.chance(sure.chance_met)}"
    change = difference_in_people(sure.point.shares, decision.point.shares, words)
    return (
        f"With a cut-off of {cutoff}, {gain}.",
        words("That gives {change} {per}.", change=change),
    )


def exceeded_capacity(decision: Decision) -> Iterator[Caveat]:
    """A capacity is met in the rows that the rule saw, so only a split can exceed it."""
    if not decision.cutoffs or not decision.cutoff.definition.is_ceiling or has_several(decision):
        return
    bound, flagged = decision.cutoff.rule.bound or 0, decision.point.value("flagged")
    if flagged > bound + TIE:
        words = words_of(decision)
        message = words(
            "The cut-off meets a capacity of {bound} in “{choose_on}”, but in “{report_on}” "
            "{share} are {participle}.",
            bound=numbers.threshold(bound, True),
            share=numbers.percent(flagged, bounds=(bound,)),
        )
        title = "The cut-off exceeds the capacity"
        yield Caveat("bound-not-sure", title, message, "cutoffs", _PARTS_DIFFER)


def filled_capacity(decision: Decision) -> Iterator[Caveat]:
    step, units = decision.choice.step, decision.analysis.primary.units
    if step.stated is None or not decision.cutoff.definition.is_ceiling or decision.found:
        return
    ours, words = decision.point, words_of(decision)
    rule = MIN_COST if quantities.miscalibration(decision) else default_rule(units)
    if not isinstance(other := by_rule(decision, rule), Alternative):
        return
    fewer, more = (point.value("flagged") for point in (other.point, ours))
    if fewer < more and other.point.value("net_benefit") > ours.value("net_benefit") + TIE:
        message = words(
            _FILLS_CAPACITY[math.isinf(other.cutoff.level)],
            ours=numbers.percent(more, bounds=(fewer,)),
            theirs=numbers.percent(fewer, bounds=(more,)),
            cutoff=sentences.cutoff_text(decision, other.cutoff),
        )
        change = difference_in_people(other.point.shares, ours.shares, words)
        advice = words("That gives {change} {per}.", change=change)
        title = "The costs do not need the whole capacity"
        yield Caveat("fills-capacity", title, message, "cutoffs", advice)
