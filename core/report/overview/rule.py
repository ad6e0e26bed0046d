"""What was decided, and why. Only what somebody stated is given as a reason."""

import math
from fractions import Fraction

from cutline.core.decision.choice import Criterion
from cutline.core.decision.comparing.equivalent import fitted_twins
from cutline.core.decision.decision import Decision
from cutline.core.policy.preference import Preference
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import words_of
from cutline.core.report.text.targets import bound_phrase
from cutline.core.report.text.words import Words, joined

LONGEST_NAME = 60
"""A longer one is left out of the rule. The later pages give it."""
# By whether a miss is the worse error, or None if they are equal.
_COSTS = {
    True: "We count one missed {case} as being as bad as {ratio} {alarms}.",
    False: "We count one {alarm} as being as bad as {ratio} missed {cases}.",
    None: "We count a missed {case} and {a_alarm} as equally bad.",
}
_TARGET = {
    "sensitivity": "We asked for a rule that {target}, and took the one with the fewest {alarms}.",
    "other": "We asked for a rule that {target}, and took the one that finds the most {cases}.",
}


def rule_lines(decision: Decision, model_name: str = "") -> tuple[str, str]:
    """A sentence for each side of the cut-off. The second is empty if all are treated alike."""
    words = words_of(decision)
    if math.isinf(decision.cutoff.level):
        return f"{for_all(words, 'no one' if decision.cutoff.level > 0 else 'everyone')}.", ""
    others = "{Other_verb:everyone else}."
    return (
        words("{Verb} if {holds}.", holds=condition(decision, model_name)),
        words(others if words.names_both_sides else "Do not {verb:anyone else}."),
    )


def for_all(words: Words, whom: str) -> str:
    """As in "Admit everyone", and for no one "Discharge everyone" if that side has a name."""
    is_other = whom == "no one" and words.names_both_sides
    return words("{Other_verb:everyone}") if is_other else words.policy_title(whom, whom)


def condition(decision: Decision, model_name: str = "") -> str:
    """As in "the ADNEX risk is 10% or more"."""
    model = decision.analysis.primary
    name, column = (x if len(x) <= LONGEST_NAME else "" for x in (model_name.strip(), model.name))
    if sentences.is_test_result(decision):
        result = "negative" if model.units.lower_is_positive else "positive"
        return f"{name or column or 'the test'} is {result}"
    cutoff = numbers.threshold(decision.printed.threshold, model.units.is_risk)
    if model.units.is_risk:
        name = f"{name}'s" if name.lower().endswith("model") else name
        return f"the {name or 'predicted'} risk is {cutoff} or more"
    side = "less" if model.units.lower_is_positive else "more"
    return f"{name or column or 'the score'} is {cutoff} or {side}"


def costs_sentence(preference: Preference, words: Words) -> str:
    ratio = preference.ratio
    template = _COSTS[None if ratio == 1 else ratio > 1]
    return words(template, ratio=numbers.short(float(max(ratio, 1 / ratio))))


def risk_in_words(risk: Fraction) -> str:
    """As "1 in 10" where that is exact and round, and otherwise as a percentage."""
    if risk.numerator == 1 and len(str(risk.denominator).rstrip("0")) <= 2:
        return f"1 in {risk.denominator:,}"
    return f"{numbers.short(float(100 * risk), 3 if risk < 0.999 else 8)}%"


def reasons(decision: Decision) -> dict[str, str]:
    """The sentences on the costs and on the cut-off, in the order in which they are read."""
    stated, words = decision.choice.step.stated, words_of(decision)
    costs = costs_sentence(stated, words) if stated else ""
    if decision.cutoff.definition.basis == "preference":
        return {"preference": costs, "rule": _by_costs(decision, stated) if stated else ""}
    return {"rule": _not_by_costs(decision), "preference": costs}


def _by_costs(decision: Decision, stated: Preference) -> str:
    rule = decision.cutoff.definition
    template = "So anyone whose true risk is {risk} or more should be {participle}."
    if rule.recalibrates:
        template += " In the study, that was the risk of {people} who scored about {cutoff}."
    elif rule.is_fitted:
        template = "On that view, this cut-off did best of all those that were tried."
    cutoff = sentences.cutoff_text(decision.analysis.primary.units, decision.cutoff)
    return words_of(decision)(template, risk=risk_in_words(stated.risk), cutoff=cutoff)


def _not_by_costs(decision: Decision) -> str:
    rule, words = decision.cutoff.rule, words_of(decision)
    if sentences.is_test_result(decision):
        return "The test only says yes or no, so there was no cut-off to choose."
    if rule.bound is not None:
        measure = rule.definition.measure
        bounds = (None, rule.bound) if measure == "flagged" else (rule.bound, None)
        target = bound_phrase(words, Criterion(measure, *bounds), words.base)
        sure = numbers.threshold(decision.analysis.settings.confidence, True)
        return joined(
            words(_TARGET.get(measure, _TARGET["other"]), target=target),
            f"We left a margin, to be {sure} sure of the target." * rule.definition.is_sure,
        )
    if rule.definition.is_fitted:
        return (
            f"The cut-off comes from a formula ({rule.definition.title}), which takes no account "
            "of what the two errors cost."
        )
    if fitted_twins(decision):
        return "We set the cut-off ourselves."
    return "We set the cut-off ourselves; it was not calculated from these data."
