"""Sentences that state a choice: the preference, the cut-off, and what a score there means."""

import math

from cutline.core.caching import cached
from cutline.core.data.units import Units
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import RuleChoice
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.evidence.model import Model
from cutline.core.policy.preference import Preference
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.quantities import observed_at
from cutline.core.report.text.words import Words

SIGNS = {">=": "≥", "<=": "≤"}
_RAW_SCORE = "Calibration and overall measures need risks, and this is a raw score."
_CLIPPED = (
    "Risks of exactly 0 or 1 stay in. For the calibration fits alone they are moved just inside."
)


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


def cutoff_text(units: Units, cutoff: Cutoff) -> str:
    """Rounded for display."""
    if math.isinf(cutoff.level):
        return "no one" if cutoff.level > 0 else "everyone"
    return numbers.rough_threshold(cutoff.threshold, units.is_risk)


def headline(decision: Decision) -> str:
    words, units = words_of(decision), decision.analysis.primary.units
    if math.isinf(decision.cutoff.level):
        return words("{Verb} no one" if decision.cutoff.level > 0 else "{Verb} everyone")
    cutoff = numbers.threshold(decision.printed.threshold, units.is_risk)
    if units.scale == "logit" or (units.is_risk and units.lower_is_positive):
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
    if preference is not None and rule.basis != "preference":
        return (
            f"The cut-off comes from the rule “{title}”, not from these costs, "
            "which only weigh its results."
        )
    if preference is None or not rule.reason:
        return f"The cut-off comes from the rule “{title}”."
    score = cutoff_text(decision.analysis.primary.units, cutoff)
    return rule.reason.format(title=title, score=score, risk=preference_readings(preference)[1])


@cached
def observed_caption(decision: Decision) -> str:
    """The observed risk at the cut-off, with no full stop. Empty if there is no estimate."""
    observed = observed_at(decision, 0)
    if math.isnan(observed.value):
        return ""
    return words_of(decision)(
        "Of {people} scored {cutoff}, about {share} have {a_case}",
        cutoff=cutoff_text(decision.analysis.primary.units, decision.cutoff),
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
    return [_RAW_SCORE] * (not model.units.is_risk) + [_CLIPPED] * model.has_certain_risks
