"""What a decision means, in plain sentences. The window, the CLI and the record share them."""

import math
from dataclasses import replace

from cutline.core.caching import cached
from cutline.core.data.estimate import TIE, Estimate
from cutline.core.data.units import Units
from cutline.core.decision.comparing.comparison import Competitor
from cutline.core.decision.comparing.ratio_sweep import RatioRange, RatioSweep
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import RuleChoice
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.model import Model
from cutline.core.policy.preference import Preference
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import base_of, cell_texts, per, words_of
from cutline.core.report.text.words import Words, capital, listed

SCALE_NAMES = {
    "probability": "a risk",
    "percent": "a risk in percent",
    "logit": "a logit",
    "raw": "a raw score",
}
FEW_SCORES = 4
"""With no more distinct scores than this, the curve between them describes nobody."""
SIGNS = {">=": "≥", "<=": "≤"}


def data_summary(analysis: Analysis, words: Words) -> list[str]:
    """The facts to check before trusting anything else."""
    cohort, origin = analysis.cohort, analysis.cohort.origin
    people = words.counted(analysis.reported.totals.n, "person")
    facts = [f"{people} in “{origin.options.report_on}”" if analysis.is_split else people]
    facts += description_of(analysis).facts
    facts += [f"{numbers.count(origin.excluded) if origin.excluded else 'none'} excluded"]
    units, others = analysis.primary.units, len(cohort.scores) - 1
    score = f"score: {analysis.primary.name}, {SCALE_NAMES[units.scale]}"
    facts += [
        score + ", lower is worse" * units.lower_is_positive + f" (+{others} more)" * (others > 0)
    ]
    return facts


def preference_readings(preference: Preference) -> tuple[str, str, str]:
    """The ratio, the risk and the number acted on, as they stand in the three boxes."""
    risk = float(preference.risk)
    return (
        numbers.ratio(preference.ratio),
        f"{numbers.short(risk * 100, 3 if risk < 0.999 else 8)}%",
        numbers.short(float(preference.actions), 3 if risk < 0.99 else 6),
    )


def preference_frame(words: Words) -> tuple[str, str, str, str]:
    """The words before, between and after the three readings."""
    return (
        words.either("Missing {a_case} is", "A false negative is"),
        words("times as bad as {a_alarm}"),
        words("{verb} at a risk of"),
        words("{actions} to find one {case}"),
    )


def preference_sentence(preference: Preference, words: Words) -> str:
    ratio, risk, actions = preference_readings(preference)
    missing, as_bad, at_risk, to_find = preference_frame(words)
    return (
        f"{missing} {ratio} {as_bad}. That is the same as to {at_risk} {risk}, "
        f"or to accept up to {actions} {to_find}."
    )


def rule_title(rule: RuleChoice) -> str:
    title = rule.definition.title
    return title if rule.bound is None else f"{title} {numbers.threshold(rule.bound, True)}"


def cutoff_text(units: Units, cut: Cutoff, threshold: float | None = None) -> str:
    """Rough, unless the printed `threshold` is given."""
    if math.isinf(cut.level):
        return "no one" if cut.level > 0 else "everyone"
    if threshold is None:
        return numbers.rough_threshold(cut.threshold, units.is_risk)
    return numbers.threshold(threshold, units.is_risk)


def headline(decision: Decision) -> str:
    words, units, cut = words_of(decision), decision.analysis.primary.units, decision.cutoff
    cutoff = cutoff_text(units, cut, decision.printed.threshold)
    if math.isinf(cut.level):
        return words("{Verb} {whom}", whom=cutoff)
    derived = units.scale == "logit" or (units.is_risk and units.lower_is_positive)
    sign = SIGNS[">=" if units.is_risk else units.comparison]
    noun = "risk" if derived else "score"
    return words("{Verb} when the {noun} is {sign} {cutoff}", noun=noun, sign=sign, cutoff=cutoff)


def exact_rule(decision: Decision) -> str:
    """In the file's own column and units, ready to deploy."""
    model, own = decision.analysis.primary, decision.printed.own
    if math.isinf(own):
        return headline(decision)
    condition = f"{model.name} {SIGNS[model.units.comparison]} {numbers.in_full(own)}"
    return words_of(decision)("{Verb} when {condition}", condition=condition)


def origin_of_cutoff(decision: Decision) -> str:
    """Why the cut-off is where it is, above all when that is not the preference's own risk."""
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


def policy_name(decision: Decision, policy: Competitor) -> str:
    if policy.kind == "model" and len(decision.cutoffs) == 1:
        return "the model"
    return words_of(decision).policy(policy.name, policy.kind)


def meaning(decision: Decision, opening: str = "Worth") -> str:
    """The net benefit against the better of acting on everyone and on no one, in people."""
    comparison, words, analysis = decision.comparison, words_of(decision), decision.analysis
    if comparison is None:
        return "State a cost ratio to weigh this cut-off against acting on everyone or no one."
    model, default, base = comparison.policies[0], comparison.best_default, base_of(analysis)
    if math.isnan(model.net_benefit):
        return words("None of those {participle} was followed to the horizon.")
    gain, without = (model.net_benefit - default.net_benefit) * base, policy_name(decision, default)
    if abs(gain) <= TIE * base:
        return f"This is no better and no worse than if you {without}."
    if gain < 0:
        return words(
            "At these costs it is better to {without}: this cut-off loses the equivalent of "
            "{loss} {cases} found {per}.",
            without=without,
            loss=numbers.amount(-gain),
            per=per(analysis),
        )
    cells = cell_texts(model.shares, base)
    if default.kind == "everyone":
        worth = f"{numbers.amount(gain * decision.ratio)} fewer {words('{alarms}')}"
        price = f"{cells['fn']} missed"
    else:
        worth = f"{numbers.amount(gain)} more {words('{cases}')} found"
        price = f"{cells['fp']} {words('{alarm}' if cells['fp'] == '1' else '{alarms}')}"
    paid = "" if price.startswith(("0 ", "not")) else f", after counting the {price}"
    if decision.choice.harm:
        paid += " and the test's harm" if paid else ", after counting the test's harm"
    return f"{opening} {worth} {per(analysis)} than if you {without}{paid}."


def certainty(decision: Decision) -> str:
    comparison = decision.comparison
    if comparison is None or comparison.chances is None or not decision.point.is_estimable:
        return ""
    ours, best = comparison.policies[0], comparison.best
    subject = best if ours.is_redundant else ours
    likely = f"{numbers.chance(comparison.chance(subject))} likely to be the best"
    text = f"{likely} of the {len(comparison.policies)} policies"
    if subject is not ours:
        return f"“{capital(policy_name(decision, subject))}” is {text}."
    if best is not ours:
        text += f" ({policy_name(decision, best)}: {numbers.chance(comparison.chance(best))})"
    return f"{capital(text)}."


def value_of_more_data(decision: Decision) -> str:
    """The expected value of perfect information."""
    comparison = decision.comparison
    if comparison is None or math.isnan(comparison.evpi):
        return ""
    worth = comparison.evpi * base_of(decision.analysis)
    amount = "under 0.1" if worth < 0.1 else numbers.amount(worth)
    return f"Unlimited data would add {amount} {per(decision.analysis)} to the net benefit."


@cached
def observed_at(decision: Decision, index: int = 0) -> Estimate:
    """The share with the outcome among people who score just at the cut-off."""
    fits = decision.analysis.reported.fits
    smooth = fits[index].smooth if fits else None
    level, scores = (
        decision.cutoffs[index].level,
        decision.analysis.reported.models[index].cells.levels,
    )
    if smooth is None or (len(scores) <= FEW_SCORES and level not in scores):
        return Estimate()
    return smooth.at(level)


@cached
def calibration_at_cutoff(decision: Decision) -> str:
    observed, model = observed_at(decision, 0), decision.analysis.primary
    if math.isnan(observed.value):
        return ""
    return words_of(decision)(
        "Of {people} scored {cutoff}, about {share} have {a_case}.",
        cutoff=cutoff_text(model.units, decision.cutoff),
        share=numbers.estimate_of(observed, "share"),
    )


def recalibration_note(model: Model) -> str:
    intercept, slope = model.distribution.line
    if math.isnan(slope):
        return ""
    position = (
        "logit(risk)" if model.units.is_risk else "−" * model.units.lower_is_positive + "score"
    )
    return (
        f"Recalibrated logit = {numbers.short(intercept)} "
        f"{'+' if slope >= 0 else '−'} {numbers.short(abs(slope))} × {position}."
    )


def leader_names(span: RatioRange, words: Words, single_model: bool) -> list[str]:
    return [
        "the model" if each.kind == "model" and single_model else words.policy(each.name, each.kind)
        for each in span.leaders
    ]


def range_captions(span: RatioRange, words: Words, single_model: bool) -> list[str]:
    """The longest first; a view takes the first that fits."""
    names = leader_names(span, words, single_model)
    if not names:
        return ["no estimate", ""]
    if len(names) > 1:
        return [
            f"too close to call: {listed(names, 'or')}",
            "too close to call",
            "too close",
            "close",
        ]
    if span.leaders[0].kind in ("everyone", "no one"):
        return [f"best to {names[0]}", names[0], span.leaders[0].name]
    return [f"{names[0]} is the best policy", f"{names[0]} is best", names[0]]


def range_verdict(decision: Decision, sweep: RatioSweep) -> str:
    """What holds over the whole plausible range. Empty if none was given."""
    if decision.choice.step.plausible is None:
        return ""
    low, high = (float(each.ratio) for each in decision.choice.step.plausible)
    ranges, words = sweep.within(low, high), words_of(decision)

    def edge(ratio: float) -> str:
        return numbers.ratio(ratio) if ratio in (low, high) else numbers.rough_ratio(ratio)

    def verdict(span: RatioRange) -> str:
        caption = range_captions(span, words, len(decision.cutoffs) == 1)[0]
        if not span.leaders:
            return f"there is {caption}"
        return caption if caption.endswith("is the best policy") else f"it is {caption}"

    # A sliver at either end is within the grid's own step.
    ranges = tuple(each for each in ranges if each.high > 1.1 * each.low) or ranges[:1]
    ranges = (replace(ranges[0], low=low), *ranges[1:])
    ranges = (*ranges[:-1], replace(ranges[-1], high=high))
    if len(ranges) == 1:
        return f"At all cost ratios from {edge(low)} to {edge(high)}, {verdict(ranges[0])}."
    parts = [f"from {edge(each.low)} to {edge(each.high)} {verdict(each)}" for each in ranges]
    return f"At cost ratios {'; '.join(parts)}."
