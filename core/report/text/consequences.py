"""The text of the panel that is always in view."""

from dataclasses import dataclass

from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Stage
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.elicitation import expected_cost_sentence
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import DOTS, base_of, per, words_of

RATES = {"sensitivity": "Recall", "specificity": "Specificity", "ppv": "Precision", "npv": "NPV"}
"""With the names that analysts know them by."""
STARTING = (
    "This cost ratio is only a starting value",
    "It stands at the prevalence. Drag the slider, type a number or use “Help me decide…” to say "
    "how bad a miss is to you.",
)


Rate = tuple[str, str, str]
"""Its name, its value with the interval, and its value alone for where there is no room."""


@dataclass(frozen=True)
class Consequences:
    headline: str
    rule: str
    dot: str
    benefit: str
    defaults: str
    meaning: str
    rates: tuple[Rate, ...]
    calm: tuple[str, str]
    """A title and a text for when there are no warnings."""


def _calm(decision: Decision) -> tuple[str, str]:
    if decision.analysis.stage < Stage.COMPLETE:
        return "Still checking…", "Bands, fits and some warnings are not ready yet."
    if decision.choice.step.starting:
        return STARTING
    parts = sentences.calibration_at_cutoff(decision), sentences.value_of_more_data(decision)
    return "No warnings", " ".join(filter(None, parts))


def consequences(decision: Decision, *, in_file: bool = False) -> Consequences:
    """Beside the file's own counts, and for analysts, net benefit is a fraction as in papers."""
    analysis, comparison, words = decision.analysis, decision.comparison, words_of(decision)
    assert comparison is not None
    base, point, current = base_of(analysis), decision.point, decision.current_practice
    as_fraction, decimals = in_file or words.analyst, len(str(base))
    others = [comparison.everyone, comparison.no_one]
    if current is not None and current.kind == "comparator":
        others = [current, comparison.best_default]

    def benefit(value: float) -> str:
        return numbers.fixed(value, decimals) if as_fraction else numbers.amount(value * base)

    defaults = [f"{words.policy(p.name, p.kind)}: {benefit(p.net_benefit)}" for p in others]
    dot = [f"Each dot is {words.counted(base // DOTS, 'person')}"] * (base > DOTS)
    described = description_of(analysis)
    dot.append(described.approximate_caption if point.is_approximate else described.counts_caption)
    unit = "" if as_fraction else f" {per(analysis)}"
    meaning = [
        sentences.meaning(decision),
        sentences.certainty(decision),
        expected_cost_sentence(decision),
    ]
    rates = tuple(
        (
            technical if words.analyst else MEASURES[key].name,
            numbers.estimate_of(point.estimate(key), "share"),
            numbers.percent(point.estimate(key).value),
        )
        for key, technical in RATES.items()
    )
    return Consequences(
        sentences.headline(decision),
        sentences.rule_title(decision.cutoff.rule),
        " · ".join(filter(None, dot)),
        f"Net benefit {benefit(point.value('net_benefit'))}{unit}",
        "  ·  ".join(defaults),
        " ".join(filter(None, meaning)),
        rates,
        _calm(decision),
    )
