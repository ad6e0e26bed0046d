"""Sentences that state a choice: the preference, the cut-off, and what a score there means."""

import math

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.units import Units, exact
from cutline.core.decision.alerts.exceeding import fills_capacity
from cutline.core.decision.comparing.alternatives import chosen
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import printed_threshold
from cutline.core.decision.results.line_fit import Misfit
from cutline.core.decision.results.targets import step_targets
from cutline.core.decision.rules.catalogue import FIXED, RuleChoice
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.evidence.model import Model
from cutline.core.policy.preference import Preference
from cutline.core.reading.shapes.catalogue import derived
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.quantities import observed_at
from cutline.core.report.text.targets import doing, in_100
from cutline.core.report.text.words import Words, joined, listed

HARDLY_ANYONE = 0.02
"""As a share of everyone."""
SIGNS = {">=": "≥", "<=": "≤"}
_RAW_SCORE = "Calibration and overall measures need risks, and this is a raw score."
_YES_NO = "Calibration and overall measures need risks, and this is a yes/no test."
_CLIPPED = (
    "Risks of exactly 0 or 1 stay in. For the calibration fits alone they are moved just inside."
)
# By whether there is a split, and whether the chance is known.
_BOUND_CHANCE = {
    (False, True): "In the study the rule {does}, but that is only an estimate. We can be "
    "{chance} sure that the true figure is at least {bound}.",
    (False, False): "In the study the rule {does}, but it was fitted to reach {bound} in 100 "
    "in these very {people}.",
    (True, True): "In “{report_on}” the rule {does}. By that alone, the chance that it would meet "
    "the target of {bound} in future {people} is {chance}.",
    (True, False): "In “{report_on}” the rule {does}, against a target of {bound} in 100.",
}


def preference_readings(preference: Preference) -> tuple[str, str, str]:
    """The cost ratio, the threshold risk and the most people acted on to find one case."""
    risk = float(preference.risk)
    return (
        numbers.ratio(preference.ratio),
        f"{numbers.short(risk * 100, 3 if risk < 0.999 else 8)}%",
        numbers.short(float(preference.actions), 3 if risk < 0.99 else 6),
    )


def preference_frame(words: Words, *, is_true_risk: bool = False) -> tuple[str, str, str]:
    """The labels around the window's boxes for the cost ratio and the threshold risk."""
    return (
        words.either("Missing {a_case} is", "A false negative is"),
        words("times as bad as {a_alarm}"),
        words("{verb} at a true risk of" if is_true_risk else "{verb} at a risk of"),
    )


def preference_sentence(preference: Preference, words: Words) -> str:
    ratio, risk, _ = preference_readings(preference)
    miss = words.either("Missing {a_case}", "A false negative")
    template = "{miss} is {times} as bad as {a_alarm}, which means acting at a risk of {risk}."
    return words(template, miss=miss, times="just" if ratio == "1" else f"{ratio} times", risk=risk)


def rule_title(rule: RuleChoice) -> str:
    def bounded(target: RuleChoice) -> str:
        title = f"{target.definition.title} {numbers.threshold(target.bound or 0, True)}"
        return f"{title} by {target.in_every.column}" if target.in_every else title

    return "; ".join(map(bounded, rule.targets)) or rule.definition.title


def how_set(cutoff: Cutoff) -> str:
    return "Your costs, limited by the capacity" if cutoff.uncapped else rule_title(cutoff.rule)


def likely_to_hold(decision: Decision, chance: float) -> str:
    """As in "44% likely to hold". Empty if the chance is not known."""
    if math.isnan(chance):
        return ""
    return f"{numbers.chance(chance, decision.analysis.settings.confidence)} likely to hold"


def is_test_result(decision: Decision) -> bool:
    """Whether the cut-off is the only one that a yes/no test has, and no rule was asked for."""
    model, cutoff = decision.analysis.primary, decision.cutoff
    return (
        model.is_test
        and decision.choice.is_one_cutoff
        and cutoff.rule == FIXED
        and cutoff.level == model.table.span[1]
    )


def rule_in_use(decision: Decision) -> str:
    """Its title, and the chance that its bound holds in the population."""
    if is_test_result(decision):
        return "The test's own result"
    if decision.choice.row_costs:
        return "Follows from each row's own costs"
    if not decision.choice.step.is_chosen:
        return "Not chosen: only where Cutline starts"
    chance = (
        "" if decision.cutoff.rule.also else likely_to_hold(decision, chosen(decision).chance_met)
    )
    if decision.cutoff.uncapped:
        return how_set(decision.cutoff)
    if fills_capacity(decision):
        return "Uses the whole capacity"
    return joined(rule_title(decision.cutoff.rule), chance, by=", ")


def bound_chance(decision: Decision) -> str:
    """How far the rule's lower bound can be trusted beyond the sample. Empty without one."""
    rule, words = decision.cutoff.rule, words_of(decision)
    if rule.bound is None or (key := rule.definition.measure) == "flagged":
        return ""
    if math.isnan(decision.point.value(key)):
        return "The target cannot be checked, as there is no estimate of it at this cut-off."
    chance = step_targets(decision)[0].chance
    return words(
        _BOUND_CHANCE[decision.analysis.is_split, not math.isnan(chance)],
        does=doing(words, key, in_100(decision.point.value(key), (rule.bound,))),
        bound=numbers.threshold(rule.bound, True).removesuffix("%"),
        chance=numbers.chance(chance, decision.analysis.settings.confidence),
    )


def cutoff_text(decision: Decision, cutoff: Cutoff, group: str = "") -> str:
    """One of the primary model's, with the digits that it takes to flag the people counted."""
    if cutoff.groups:
        return listed([f"{cutoff_text(decision, x, name)} ({name})" for name, x in cutoff.groups])
    if not cutoff.is_one_number:
        return "none" if cutoff.problem else "a pathway"
    if math.isinf(cutoff.level):
        return "no one" if cutoff.level > 0 else "everyone"
    units = decision.analysis.primary.units
    return numbers.cutoff(printed_threshold(decision, cutoff, group), units)


def score_at(decision: Decision, cutoff: Cutoff) -> str:
    """As in "troponin at 14". If lower is positive, a risk is not the column's own value."""
    model = decision.analysis.primary
    risk = "a risk of " * (model.units.is_risk and model.units.lower_is_positive)
    return f"{model.name} at {risk}{cutoff_text(decision, cutoff)}"


def near_cutoff(decision: Decision, cutoff: Cutoff) -> str:
    """For prose such as "scored near 33%". It is rounded only if that moves few people across."""
    model, value = decision.analysis.primary, cutoff.threshold
    is_short = not cutoff.definition.is_fitted and value == float(f"{value:.3g}")
    if cutoff.is_one_number and math.isfinite(cutoff.level) and not (is_short or cutoff.round_to):
        rough = exact(float(f"{value:.{2 if model.units.is_risk and value < 0.99 else 3}g}"))
        levels = np.array([cutoff.level, model.units.level_of_threshold(rough)])
        flagged = model.table.at(levels).flagged
        if abs(flagged[0] - flagged[1]) <= HARDLY_ANYONE:
            return numbers.cutoff(value, model.units, roughly=True)
    return cutoff_text(decision, cutoff)


def line_against_curve(decision: Decision, misfit: Misfit, column: int = 0) -> str:
    units = decision.analysis.reported.models[column].units
    score = numbers.cutoff(units.threshold_of_level(misfit.level), units, roughly=True)
    group = "one group" if decision.hides_groups else f"the group “{misfit.group}”"
    return (
        f"At a score of {score}{f' in {group}' * bool(misfit.group)}, a straight-line fit gives a "
        f"true risk of {numbers.percent(misfit.by_line)}, but a more flexible curve gives "
        f"{numbers.percent(misfit.by_curve)}."
    )


def _risk_differs_from_score(units: Units) -> bool:
    return units.scale == "logit" or (units.is_risk and units.lower_is_positive)


def scored(decision: Decision) -> str:
    """Describes the people at the cut-off, as in "scored 10%"."""
    units = decision.analysis.primary.units
    template = "given a risk of {}" if _risk_differs_from_score(units) else "scored {}"
    return template.format(near_cutoff(decision, decision.cutoff))


def usual_question(words: Words) -> str:
    """The title of a record or a shared page whose author gave none."""
    is_several = len(words.participles) > 2
    return words("What should be done for whom?" if is_several else "Who should be {participle}?")


def headline(decision: Decision) -> str:
    words, units = words_of(decision), decision.analysis.primary.units
    if not decision.choice.step.is_chosen:
        return "No cut-off is chosen yet"
    if not decision.choice.is_one_cutoff:
        return "The rule"
    if math.isinf(decision.cutoff.level):
        return words("{Verb:no one}" if decision.cutoff.level > 0 else "{Verb:everyone}")
    cutoff = numbers.cutoff(decision.printed.threshold, units)
    if _risk_differs_from_score(units):
        return words("{Verb} when the risk is ≥ {cutoff}", cutoff=cutoff)
    sign = SIGNS[units.comparison]
    return words("{Verb} when the score is {sign} {cutoff}", sign=sign, cutoff=cutoff)


def exact_rule(decision: Decision) -> str:
    """In the file's own column and units, ready to deploy."""
    words, own = words_of(decision), decision.printed.own
    if math.isinf(own):
        return words("{Verb:no one}" if decision.cutoff.level > 0 else "{Verb:everyone}")
    sign = SIGNS[decision.analysis.primary.units.comparison]
    template, classes = "{Verb} when {model} {sign} {cutoff}", decision.analysis.cohort.classes
    if classes is not None and classes.logits is not None:
        template = "{Verb} when the softmax of {model} over all the classes {sign} {cutoff}"
    units, name = decision.analysis.primary.units, decision.analysis.primary.name
    if derived(decision.origin.options, name):
        template = "{Verb} when the event's score, worked out from {model}, {sign} {cutoff}"
    cutoff = numbers.in_full(own) if units.is_risk else numbers.cutoff(own, units)
    return words(template, sign=sign, cutoff=cutoff, model=name)


@cached
def observed_caption(decision: Decision) -> str:
    """The observed risk at the cut-off, with no full stop. Empty if there is no estimate."""
    observed = observed_at(decision, 0)
    if math.isnan(observed.value):
        return ""
    words, units = words_of(decision), decision.analysis.primary.units
    cutoff = near_cutoff(decision, decision.cutoff)
    return words(
        "Of {people} {scored}, about {share} have {condition}",
        scored=scored(decision) if units.is_risk else words("whose {model} is {x}", x=cutoff),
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
