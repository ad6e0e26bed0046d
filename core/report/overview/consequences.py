"""The texts of the window's side panel, which shows what the chosen cut-off does."""

import math
from dataclasses import dataclass

from cutline.core.decision.comparing.alternatives import chosen
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Stage
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.report.overview import effects
from cutline.core.report.overview.alternatives import against_others
from cutline.core.report.text import numbers, sentences, verdicts
from cutline.core.report.text.elicitation import expected_cost_sentence
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import DOTS, words_of
from cutline.core.report.text.quantities import bounds_on
from cutline.core.report.text.words import joined

RATES = {"sensitivity": "Recall", "specificity": "Specificity", "ppv": "Precision", "npv": "NPV"}
"""The measures shown, with the names that they have in analyst mode."""
STARTING = (
    "Start with what matters to you",
    "These counts are only an example. Say how bad a miss is, set a safety target, or type a "
    "cut-off.",
)

Rate = tuple[str, str, str]
"""Its name, its value with the interval, and its value alone for where there is no room."""


@dataclass(frozen=True)
class Consequences:
    headline: str
    rule: str
    dot: str
    """The caption of the icon array."""
    benefit: str
    defaults: str
    meaning: str
    volume: str
    """What it comes to in the user's own numbers. Empty without a volume."""
    rates: tuple[Rate, ...]
    calm: tuple[str, str]
    """A title and a text for when there are no warnings."""


def _calm(decision: Decision) -> tuple[str, str]:
    if decision.analysis.stage < Stage.COMPLETE:
        return "Still checking…", "Bands, fits and some warnings are not ready yet."
    if not decision.choice.step.is_chosen:
        return STARTING
    parts = sentences.calibration_at_cutoff(decision), verdicts.value_of_more_data(decision)
    return "No warnings", joined(*parts)


def _rule_caption(decision: Decision) -> str:
    """`sentences.rule_in_use`, in the few words that the panel has room for."""
    rule, chance = decision.cutoff.rule, chosen(decision).chance_met
    if rule.bound is None or math.isnan(chance):
        return sentences.rule_in_use(decision)
    bound = f"{rule.plain.definition.bound_label} {numbers.threshold(rule.bound, True)}"
    return f"{bound}, {numbers.chance(chance, decision.analysis.settings.confidence)} sure"


def _benefits(decision: Decision, *, in_file: bool) -> tuple[str, str]:
    """Net benefit is per base, or per person with the file's own counts and in analyst mode."""
    comparison, words = decision.comparison, words_of(decision)
    if comparison is None:
        return effects.found(decision, with_range=False).removesuffix("."), ""
    per_person, decimals = in_file or words.analyst, len(str(words.base))
    others, current = [comparison.everyone, comparison.no_one], decision.current_practice
    if current is not None and current.kind == "comparator":
        others = [current, comparison.best_default]

    def benefit(value: float) -> str:
        return numbers.fixed(value, decimals) if per_person else words.amount(value)

    ours = benefit(decision.point.value("net_benefit"))
    return (
        words("Net benefit {ours}" if per_person else "Net benefit {ours} {per}", ours=ours),
        "  ·  ".join(f"{words.policy(p.name, p.kind)}: {benefit(p.net_benefit)}" for p in others),
    )


def consequences(decision: Decision, *, in_file: bool = False) -> Consequences:
    point, words, described = decision.point, words_of(decision), description_of(decision.analysis)
    dot = f"Each dot is {words.counted(words.base // DOTS, 'person')}" if words.base > DOTS else ""
    caption = described.approximate_caption if point.is_approximate else described.counts_caption
    rates = []
    for key, technical in RATES.items():
        name, rate = technical if words.analyst else MEASURES[key].name, point.estimate(key)
        bounds = bounds_on(decision, key)
        whole = numbers.estimate_of(rate, "share", bounds=bounds)
        rates.append((name, whole, numbers.percent(rate.value, bounds=bounds)))
    is_own = in_file and decision.analysis.settings.prevalence is None
    people = max(round(point.counts.n), 1) if is_own else words.base
    return Consequences(
        sentences.headline(decision),
        _rule_caption(decision),
        joined(dot, caption, by=" · "),
        *_benefits(decision, in_file=in_file),
        joined(
            against_others(decision, people),
            verdicts.certainty(decision),
            expected_cost_sentence(decision),
        ),
        effects.at_volume(decision, point.shares),
        tuple(rates),
        _calm(decision),
    )
