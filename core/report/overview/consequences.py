"""The texts of the window's side panel, which shows what the chosen cut-off does."""

import math
from dataclasses import dataclass, replace

from cutline.core.data.caveat import Caveat
from cutline.core.decision.alerts.exceeding import fills_capacity
from cutline.core.decision.comparing.alternatives import chosen
from cutline.core.decision.comparing.practice import current_competitor, current_practice
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.by_group import group_gain
from cutline.core.evidence.analysis import Stage
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.report.alerts.sentences import against_capacity
from cutline.core.report.costing.sentences import against_one_cutoff, total_cost
from cutline.core.report.overview import effects
from cutline.core.report.overview.trade_offs import against_others
from cutline.core.report.overview.volume import at_volume
from cutline.core.report.planning.sentences import close_call_advice
from cutline.core.report.policies.conditions import action_names
from cutline.core.report.policies.reasons import second_test_accuracy
from cutline.core.report.policies.tables import gain_sentence, tests_needed
from cutline.core.report.tables.comparison_tables import exact_cutoff
from cutline.core.report.text import numbers, people, sentences, verdicts
from cutline.core.report.text.elicitation import expected_cost_sentence
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import DOTS, Matrix, Outcome, words_of
from cutline.core.report.text.quantities import bounds_on
from cutline.core.report.text.words import joined
from cutline.core.report.warnings.checks import caveats

RATES = {"sensitivity": "Recall", "specificity": "Specificity", "ppv": "Precision", "npv": "NPV"}
"""The measures shown, with the names that they have in analyst mode."""
STARTING = (
    "Start with what matters to you",
    "These counts are only an example. Say above how bad a miss is, set a safety target, or type "
    "a cut-off.",
)
_ONLY_A_CAPACITY = (
    "These counts are only an example. Say above how bad a miss is, and the cut-off will keep "
    "within the capacity."
)
_ROUTINE = {"after-onset"}
"""Notes that call for nothing, and are left to the record."""
_FOR_ONE: dict[Outcome, tuple[str, str]] = {
    "tp": ("found", "true positive"),
    "fp": ("{alarm}", "{alarm}"),
    "fn": ("missed", "false negative"),
    "tn": ("rightly spared", "true negative"),
}
"""The names of the matrix's cells for a count of one or under, plainly and for analysts."""

Rate = tuple[str, str, str]
"""Its name, its value with the interval, and its value alone for where there is no room."""


@dataclass(frozen=True)
class Consequences:
    """What takes longer to work out than the counts and the `benefit`."""

    rule: str
    dot: str
    """The caption of the icon array."""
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
        return "No warnings so far", "The cut-off will be checked once you choose one."
    parts = sentences.calibration_at_cutoff(decision), verdicts.value_of_more_data(decision)
    return "No warnings", joined(*parts)


def _rule_caption(decision: Decision) -> str:
    """`sentences.rule_in_use`, in the few words that the panel has room for."""
    rule, chance = decision.cutoff.rule, chosen(decision).chance_met
    if not decision.choice.step.is_chosen:
        return (
            f"Example cut-off: {exact_cutoff(decision, 0)}"
            if decision.cutoff.is_one_number
            else "An example"
        )
    if rule.is_compound:
        return (
            f"{len(rule.targets)} safety targets" if rule.also else "A safety target in every group"
        )
    if rule.bound is None or math.isnan(chance):
        return sentences.rule_in_use(decision)
    bound = f"{rule.plain.definition.bound_label} {numbers.threshold(rule.bound, True)}"
    return f"{bound}, {numbers.chance(chance, decision.analysis.settings.confidence)} sure"


def _net_benefit(decision: Decision, value: float, *, in_file: bool) -> str:
    """Per base, or per person with the file's own counts and in analyst mode."""
    words = words_of(decision)
    is_per_person = in_file or words.analyst
    return numbers.fixed(value, len(str(words.base))) if is_per_person else words.amount(value)


def _is_weighed(decision: Decision) -> bool:
    step = decision.choice.step
    is_weighed = step.is_chosen and step.stated is not None and not decision.choice.row_costs
    return is_weighed and len(decision.steps) == 1


def benefit(decision: Decision, *, in_file: bool = False) -> str:
    words = words_of(decision)
    if not decision.choice.step.is_chosen:
        return STARTING[0]
    if decision.choice.row_costs:
        return total_cost(decision, None if in_file else words.base)
    if not _is_weighed(decision):
        return effects.found(decision.at_step(0), in_brief=True).removesuffix(".")
    ours = _net_benefit(decision, decision.point.value("net_benefit"), in_file=in_file)
    is_per_person = in_file or words.analyst
    return words("Net benefit {ours}" if is_per_person else "Net benefit {ours} {per}", ours=ours)


def _defaults(decision: Decision, *, in_file: bool) -> str:
    """The net benefit of doing without the model."""
    if not _is_weighed(decision) or (comparison := decision.comparison) is None:
        return ""
    others, current = [comparison.everyone, comparison.no_one], current_competitor(decision)
    if current is not None and current.kind == "comparator":
        others = [current, comparison.best_default]
    return "  ·  ".join(
        f"{words_of(decision).policy(each.name, each.kind)}: "
        f"{_net_benefit(decision, each.net_benefit, in_file=in_file)}"
        for each in others
        if comparison.can_act_on_all or each is not comparison.everyone
    )


def warnings(decision: Decision) -> tuple[Caveat, ...]:
    """Until a cut-off is chosen, only those about the data."""
    if decision.choice.step.is_chosen:
        found = (*caveats(decision), *close_call_advice(decision))
    else:
        found = caveats(Decision(decision.analysis, decision.choice, ()))
    return tuple(each for each in found if each.code not in _ROUTINE)


def matrix(decision: Decision, *, in_file: bool = False) -> Matrix:
    """With each cell's name in the number that its count takes."""
    whole, words = people.matrix(decision, in_file=in_file), words_of(decision)
    if words.counts == "timelines":
        return whole
    ones = {k: words.either(*x) for k, x in _FOR_ONE.items() if whole.counts[k] in ("1", "<1")}
    return replace(whole, names=whole.names | ones)


def _meaning(decision: Decision, *, in_file: bool) -> str:
    if not decision.choice.step.is_chosen:
        return _ONLY_A_CAPACITY if decision.choice.capacity else STARTING[1]
    if decision.choice.row_costs:
        base = None if in_file else words_of(decision).base
        return against_one_cutoff(decision, base, in_brief=True)
    if not decision.choice.is_one_cutoff:
        return _of_whole_rule(decision)
    is_own = in_file and decision.analysis.settings.prevalence is None
    out_of = max(round(decision.point.counts.n), 1) if is_own else words_of(decision).base
    return joined(
        against_others(decision, out_of, in_brief=True) or _against_everyone(decision, out_of),
        verdicts.certainty(decision),
        expected_cost_sentence(decision),
    )


def _of_whole_rule(decision: Decision) -> str:
    """The cards give the counts, so this says only what they do not."""
    base, gain = words_of(decision).base, None if decision.approximate else group_gain(decision)
    names = action_names(decision)[1:]
    if waiting := [
        x for x, step in zip(names, decision.choice.steps, strict=True) if not step.is_chosen
    ]:
        return f"The cut-off for “{waiting[0]}” is still an example. Click its card to set it."
    return joined(
        second_test_accuracy(decision),
        tests_needed(decision, base),
        against_others(decision, base, in_brief=True)
        if current_practice(decision.at_step(0))
        else "",
        gain_sentence(decision, gain, in_brief=True) if gain and len(decision.steps) == 1 else "",
    )


def _against_everyone(decision: Decision, out_of: int) -> str:
    """For a rule that has neither costs nor current practice to be set against."""
    words, counts = words_of(decision), people.whole_people(decision.point.shares, out_of)
    if math.isinf(decision.cutoff.level) or math.isnan(counts.fn):
        return ""

    def counted(count: float, share: float, noun: str) -> str:
        if not count:
            return f"fewer than {words.counted(1, noun)}" if share > 1e-12 else words.none(noun)
        return words.counted(count, noun)

    shares = decision.point.shares
    return words(
        "In {out_of}, it misses {missed} and leads to {needless}.",
        out_of=words.counted(out_of, "person"),
        missed=counted(counts.fn, shares.fn, "case"),
        needless=counted(counts.fp, shares.fp, "alarm"),
    )


def _in_use(decision: Decision) -> str:
    on_average = "The capacity is kept on average, so busy days will go over it."
    is_full = decision.at_step(0).cutoff.uncapped is not None or fills_capacity(decision)
    return joined(
        at_volume(decision, decision.point.shares, in_brief=True),
        against_capacity(decision) or on_average * is_full,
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
    return Consequences(
        _rule_caption(decision),
        joined(dot, caption, by=" · "),
        _defaults(decision, in_file=in_file),
        _meaning(decision, in_file=in_file),
        _in_use(decision) if decision.choice.step.is_chosen else "",
        tuple(rates),
        _calm(decision),
    )
