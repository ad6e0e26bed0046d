"""Sentences that state a choice: the preference, the cut-off, and what a score there means."""

import math

from cutline.core.caching import cached
from cutline.core.data.units import Units
from cutline.core.decision.comparing.alternatives import chosen
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED, RuleChoice
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.rules.printed import bounded_threshold
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.evidence.model import Model
from cutline.core.policy.preference import Preference
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.quantities import observed_at
from cutline.core.report.text.words import Words, joined

SIGNS = {">=": "≥", "<=": "≤"}
_RAW_SCORE = "Calibration and overall measures need risks, and this is a raw score."
_YES_NO = "Calibration and overall measures need risks, and this is a yes/no test."
_CLIPPED = (
    "Risks of exactly 0 or 1 stay in. For the calibration fits alone they are moved just inside."
)
# By whether there is a split, and whether the chance is known.
_BOUND_CHANCE = {
    (False, True): "{measure} is {share} here, and {chance} likely to reach {bound} in new "
    "{people}.",
    (False, False): "{measure} is {value} here, but the cut-off was fitted to reach {bound} in "
    "these very {people}.",
    (True, True): "{measure} is {share} in “{report_on}”, which alone makes it {chance} likely to "
    "reach {bound} in new {people}.",
    (True, False): "{measure} is {value} in “{report_on}”, against a bound of {bound}.",
}


def preference_readings(preference: Preference) -> tuple[str, str, str]:
    """The cost ratio, the threshold risk and the most people acted on to find one case."""
    risk = float(preference.risk)
    return (
        numbers.ratio(preference.ratio),
        f"{numbers.short(risk * 100, 3 if risk < 0.999 else 8)}%",
        numbers.short(float(preference.actions), 3 if risk < 0.99 else 6),
    )


def preference_frame(words: Words) -> tuple[str, str, str, str]:
    """The labels around the window's three fields for those readings."""
    return (
        words.either("Missing {a_case} is", "A false negative is"),
        words("times as bad as {a_alarm}"),
        words("{verb} at a risk of"),
        words("{actions} to find one {case}"),
    )


def preference_sentence(preference: Preference, words: Words) -> str:
    ratio, risk, most = preference_readings(preference)
    miss = words.either("Missing {a_case}", "A false negative")
    template = (
        "{miss} is {ratio} times as bad as {a_alarm}. That is the same as to {verb} at a risk of "
        "{risk}, or to accept up to {most} {actions} to find one {case}."
    )
    return words(template, miss=miss, ratio=ratio, risk=risk, most=most)


def rule_title(rule: RuleChoice) -> str:
    title = rule.definition.title
    return title if rule.bound is None else f"{title} {numbers.threshold(rule.bound, True)}"


def likely_to_hold(decision: Decision, chance: float) -> str:
    """As in "44% likely to hold". Empty if the chance is not known."""
    if math.isnan(chance):
        return ""
    return f"{numbers.chance(chance, decision.analysis.settings.confidence)} likely to hold"


def is_test_result(decision: Decision) -> bool:
    """Whether the cut-off is the only one that a yes/no test has, and no rule was asked for."""
    model, cutoff = decision.analysis.primary, decision.cutoff
    is_test = model.is_yes_no and not model.units.is_risk
    return is_test and cutoff.rule == FIXED and cutoff.level == model.table.span[1]


def rule_in_use(decision: Decision) -> str:
    """Its title, and the chance that its bound holds in the population."""
    if is_test_result(decision):
        return "The test's own result"
    chance = likely_to_hold(decision, chosen(decision).chance_met)
    return joined(rule_title(decision.cutoff.rule), chance, by=", ")


def bound_chance(decision: Decision) -> str:
    """How far the rule's lower bound can be trusted beyond the sample. Empty without one."""
    rule, words = decision.cutoff.rule, words_of(decision)
    key, chance = rule.definition.measure, chosen(decision).chance_met
    if rule.bound is None or key == "flagged":
        return ""
    return words(
        _BOUND_CHANCE[decision.analysis.is_split, not math.isnan(chance)],
        measure=MEASURES[key].name,
        value=numbers.estimate_of(decision.point.estimate(key), "share", bounds=(rule.bound,)),
        share=numbers.percent(decision.point.value(key), bounds=(rule.bound,)),
        bound=numbers.threshold(rule.bound, True),
        chance=numbers.chance(chance, decision.analysis.settings.confidence),
    )


def cutoff_text(units: Units, cutoff: Cutoff) -> str:
    """Rounded for display; for a rule with a bound, only as far as the bound still holds."""
    if math.isinf(cutoff.level):
        return "no one" if cutoff.level > 0 else "everyone"
    if cutoff.rule.bound is not None:
        return numbers.threshold(bounded_threshold(units, cutoff), units.is_risk)
    return numbers.rough_threshold(cutoff.threshold, units.is_risk)


def _risk_differs_from_score(units: Units) -> bool:
    return units.scale == "logit" or (units.is_risk and units.lower_is_positive)


def scored(decision: Decision) -> str:
    """Describes the people at the cut-off, as in "scored 10%"."""
    units = decision.analysis.primary.units
    template = "given a risk of {}" if _risk_differs_from_score(units) else "scored {}"
    return template.format(cutoff_text(units, decision.cutoff))


def headline(decision: Decision) -> str:
    words, units = words_of(decision), decision.analysis.primary.units
    if math.isinf(decision.cutoff.level):
        return words("{Verb} no one" if decision.cutoff.level > 0 else "{Verb} everyone")
    cutoff = numbers.threshold(decision.printed.threshold, units.is_risk)
    if _risk_differs_from_score(units):
        return words("{Verb} when the risk is ≥ {cutoff}", cutoff=cutoff)
    sign = SIGNS[units.comparison]
    return words("{Verb} when the score is {sign} {cutoff}", sign=sign, cutoff=cutoff)


def exact_rule(decision: Decision) -> str:
    """In the file's own column and units, ready to deploy."""
    words, own = words_of(decision), decision.printed.own
    if math.isinf(own):
        return headline(decision)
    sign = SIGNS[decision.analysis.primary.units.comparison]
    return words("{Verb} when {model} {sign} {cutoff}", sign=sign, cutoff=numbers.in_full(own))


def origin_of_cutoff(decision: Decision) -> str:
    """Which rule gave the cut-off, and how that rule uses the costs."""
    cutoff, preference = decision.cutoff, decision.choice.step.preference
    rule, title = cutoff.definition, rule_title(cutoff.rule)
    if is_test_result(decision):
        return "A yes/no test has no cut-off to choose, so the costs only weigh its results."
    if preference is not None and rule.basis != "preference":
        return joined(
            f"The cut-off comes from the rule “{title}”, not from these costs, "
            "which only weigh its results.",
            bound_chance(decision),
        )
    if preference is None or not rule.reason:
        return joined(f"The cut-off comes from the rule “{title}”.", bound_chance(decision))
    score = cutoff_text(decision.analysis.primary.units, cutoff)
    return rule.reason.format(title=title, score=score, risk=preference_readings(preference)[1])


@cached
def observed_caption(decision: Decision) -> str:
    """The observed risk at the cut-off, with no full stop. Empty if there is no estimate."""
    observed = observed_at(decision, 0)
    if math.isnan(observed.value):
        return ""
    return words_of(decision)(
        "Of {people} {scored}, about {share} have {a_case}",
        scored=scored(decision),
        share=numbers.estimate_of(observed, "share"),
    )


def calibration_at_cutoff(decision: Decision) -> str:
    caption = observed_caption(decision)
    return caption and f"{caption}."


def recalibration_note(model: Model) -> str:
    (intercept, slope), units = model.distribution.line, model.units
    if math.isnan(slope):
        return ""
    term = "logit(risk)" if units.is_risk else "−score" if units.lower_is_positive else "score"
    sign, size = "+" if slope >= 0 else "−", numbers.short(abs(slope))
    return f"Recalibrated logit = {numbers.short(intercept)} {sign} {size} × {term}."


def score_notes(model: Model) -> list[str]:
    """What a model's scores mean for its calibration measures."""
    if not model.units.is_risk:
        return [_YES_NO if model.is_yes_no else _RAW_SCORE]
    return [_CLIPPED] * model.has_certain_risks
