"""Sentences on what the rule gains and loses against another policy, or against other cut-offs."""

import math

from cutline.core.data.units import logit
from cutline.core.decision.comparing.equivalent import CutoffRange, equally_good
from cutline.core.decision.comparing.practice import (
    Practice,
    current_practice,
    is_worse_than_today,
    without_model,
)
from cutline.core.decision.decision import Decision
from cutline.core.policy.counts import Confusion
from cutline.core.report.costing.sentences import against_one_cutoff
from cutline.core.report.overview.alternatives import APART, label_of
from cutline.core.report.overview.effects import is_in_own_counts, whom
from cutline.core.report.policies.alternatives import against_rejected, against_today
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import whole_people, words_of
from cutline.core.report.text.preferences import weighting
from cutline.core.report.text.quantities import miscalibration
from cutline.core.report.text.words import joined, listed

# By whether it is today's practice that is compared with.
_AGAINST = {
    True: "For {whom}, the rule {means} {change}, compared with today.",
    False: "For {whom}, the rule {means} {change}, compared with “{name}”.",
}
_BRIEFLY = {
    True: "Compared with today, this means {change}.",
    False: "Compared with “{name}”, this means {change}.",
}
# By whether the rule misses more than the other policy.
_TRADES = {
    True: "That is {rate} avoided for each extra {case} missed.",
    False: "On average, that is {rate} for each extra {case} found.",
}
# With follow-up, "fewer missed" would be read as "fewer occur".
_FUTURE_CHANGE = "reaching {count} heading for {condition}, at the cost of {alarms_added}"
_FUTURE_TRADE = "On average, that is {rate} for each one reached."
# By whether the costs approve of the trade, or None if it is even.
_VERDICTS = {
    True: "Since we count {weighting}, the gain outweighs the harm.",
    False: "Since we count {weighting}, the harm outweighs the gain.",
    None: "Since we count {weighting}, the gain and the harm about cancel out.",
}
_BRIEF_VERDICTS = {
    True: "At these costs, that is a good trade.",
    False: "At these costs, that is a poor trade.",
    None: "At these costs, that is about even.",
}
_BY_CHANCE = {
    "everyone": "In other {people}, though, that rule might miss more {cases} than it did in the "
    "study.",
    "no one": "In other {people}, though, that rule might find fewer {cases} than it did in the "
    "study.",
}
# By whether it is in brief.
_EQUAL = {
    False: "Weighing both errors, any cut-off from {low} to {high} does about equally well.",
    True: "Cut-offs from {low} to {high} do about equally well overall.",
}
EVEN = 0.05
"""A rate within this share of the cost ratio is called even."""
FEWEST_WHOLE = 3
"""From here up, a rate is a whole number unless it is near the cost ratio."""
ROUNDING = 0.15
"""How far a rate from the rounded counts may be from the true one, and still be quoted."""


def against_others(
    decision: Decision, people: int, *, adopted: bool = True, in_brief: bool = False
) -> str:
    """The rule against current practice or else, at the stated costs, the better simple policy.

    `in_brief` gives no rate of trade, and a verdict only against current practice.
    """
    if decision.choice.row_costs:
        return against_one_cutoff(decision, None if is_in_own_counts(decision) else people)
    if len(decision.steps) > 1:
        return against_today(decision, people, adopted=adopted)
    today = other = current_practice(decision)
    if other is None:
        if decision.comparison is None or math.isinf(decision.cutoff.level):
            return ""
        other = _simple(decision, decision.comparison.best_default.kind)
    ours = decision.point.shares
    template = (_BRIEFLY if in_brief else _AGAINST)[today is not None]
    change = _change(decision, template, ours, other, people, "means" if adopted else "would mean")
    if not in_brief:
        return joined(change, _trade(decision, ours, other.shares, people))
    verdicts = _BRIEF_VERDICTS if today and change else {}
    return joined(change, _verdict(decision, verdicts, ours, other.shares))


def against_model(decision: Decision, acted_on: str, people: int) -> str:
    """Compares a decision to act on "everyone" or "no one" with today, and with the model."""
    decided, today, said = _simple(decision, acted_on), current_practice(decision), ""
    if len(decision.steps) > 1:
        return against_rejected(decision, decided.shares, people)
    if today is not None and today.kind == acted_on:
        said = "This decision keeps today's practice."
    elif today is not None:
        said = _change(decision, _BRIEFLY[True], decided.shares, today, people)
    if (ours := decision.point.shares) == decided.shares:
        template = "In this study the rule that we rejected would also {verb:{whom}}."
        return joined(said, words_of(decision)(template, whom=acted_on))
    template = "In its place, the rule that we rejected would mean {change}."
    return joined(
        said,
        _change(decision, template, ours, decided, people),
        _trade(decision, ours, decided.shares, people),
        words_of(decision)(_BY_CHANCE[acted_on]) * is_ahead_of(decision, acted_on, unclearly=True),
    )


def is_ahead_of(decision: Decision, acted_on: str, *, unclearly: bool = False) -> bool:
    """Whether, at the stated costs, the rule did better than acting on "everyone" or "no one"."""
    if (comparison := decision.comparison) is None:
        return False
    ours, *others = comparison.policies
    return any(
        each.kind == acted_on and each.net_benefit < ours.net_benefit
        for each in (comparison.contenders if unclearly else others)
    )


def _simple(decision: Decision, kind: str) -> Practice:
    return next(each for each in without_model(decision) if each.kind == kind)


def _differences(ours: Confusion, theirs: Confusion) -> tuple[float, float]:
    """In false alarms and in misses, as shares of everyone."""
    return (
        round(ours.fp / ours.n - theirs.fp / theirs.n, 12),
        round(ours.fn / ours.n - theirs.fn / theirs.n, 12),
    )


def _differences_shown(ours: Confusion, theirs: Confusion, people: int) -> tuple[float, float]:
    """The same, in the whole people that a reader can subtract."""
    ours, theirs = whole_people(ours, people), whole_people(theirs, people)
    return ours.fp - theirs.fp, ours.fn - theirs.fn


def _is_reaching(decision: Decision, shown: tuple[float, float]) -> bool:
    return bool(description_of(decision.analysis).horizon) and shown[1] < 0 < shown[0]


def _change(
    decision: Decision,
    template: str,
    ours: Confusion,
    other: Practice,
    people: int,
    means: str = "",
) -> str:
    """The change in each error, the gain first."""
    words = words_of(decision)
    blanks = {"name": label_of(decision, other), "whom": whom(decision, people), "means": means}
    if math.isnan(ours.fn + ours.tn + other.shares.fn + other.shares.tn):
        return ""
    shown = _differences_shown(ours, other.shares, people)
    alarms, missed = _differences(ours, other.shares)
    if not any(shown):
        change = "almost no change" if alarms or missed else "no change"
        return words(template, change=change, **blanks)

    def in_words(count: float, share: float, noun: str) -> str:
        if count:
            return words.counted(abs(count), noun, "more" if count > 0 else "fewer")
        if share:
            return f"under {words.counted(1, noun, 'more' if share > 0 else 'fewer')}"
        return words.none(noun, "extra")

    changes = [in_words(shown[0], alarms, "alarm"), f"{in_words(shown[1], missed, 'case')} missed"]
    change = listed(changes if alarms < 0 or (alarms == 0 and missed > 0) else changes[::-1])
    if _is_reaching(decision, shown):
        reached = words.counted(-shown[1], "person", "more")
        change = words(_FUTURE_CHANGE, count=reached, alarms_added=changes[0])
    return words(template, change=change, **blanks)


def _verdict(
    decision: Decision, templates: dict[bool | None, str], ours: Confusion, theirs: Confusion
) -> str:
    """Empty unless one error is traded for the other, and the cost ratio alone weighs them."""
    (alarms, missed), ratio, words = _differences(ours, theirs), decision.ratio, words_of(decision)
    if not alarms * missed < 0 or math.isnan(ratio) or decision.choice.step_harm:
        return ""
    rate = abs(alarms / missed)
    is_good = None if abs(rate / ratio - 1) <= EVEN else (rate >= ratio) == (missed > 0)
    return words(templates.get(is_good, ""), weighting=weighting(ratio, words))


def _trade(decision: Decision, ours: Confusion, theirs: Confusion, people: int) -> str:
    """The rate that a reader can work out is quoted, unless rounding has made it misleading."""
    (alarms, missed), ratio, words = _differences(ours, theirs), decision.ratio, words_of(decision)
    if not alarms * missed < 0 or not any(shown := _differences_shown(ours, theirs, people)):
        return ""
    rate, from_counts = abs(alarms / missed), abs(shown[0] / shown[1]) if all(shown) else math.nan
    if abs(from_counts / rate - 1) <= ROUNDING and (from_counts > ratio) == (rate > ratio):
        rate = from_counts
    is_far = rate >= FEWEST_WHOLE and not abs(rate - ratio) < 1
    count = numbers.short(rate, 1 if is_far else 2)
    counted = words("about 1 {alarm}" if count == "1" else "about {count} {alarms}", count=count)
    if rate < 1 and not ratio < 1:
        counted = words("less than one {alarm}")
    template = _FUTURE_TRADE if _is_reaching(decision, shown) else _TRADES[missed > 0]
    return joined(words(template, rate=counted), _verdict(decision, _VERDICTS, ours, theirs))


def _is_round_already(risk: float, span: CutoffRange) -> bool:
    """Whether the cut-off is a whole percentage, in a range too narrow to offer a real choice."""
    width = logit(span.high) - logit(span.low)
    return round(100 * risk, 9).is_integer() and bool(width < APART)


def equal_cutoffs(decision: Decision, *, in_brief: bool = False) -> str:
    if (span := equally_good(decision)) is None:
        return ""
    units = decision.analysis.primary.units
    low, high = (numbers.cutoff(each, units) for each in (span.low, span.high))
    if span.holds_chosen:
        if units.is_risk and _is_round_already(decision.printed.threshold, span):
            return ""
        return _EQUAL[in_brief].format(low=low, high=high)
    if decision.cutoff.definition.is_fitted and decision.cutoff.rule.bound is None:
        return ""
    if decision.cutoff.definition.trusts_risks and not miscalibration(decision):
        # With true risks, another cut-off can do better only by luck.
        return ""
    if span.is_clearly_better:
        return f"Other cut-offs do better. In this study, the best was between {low} and {high}."
    # Today's was fixed in advance, and has a sharper test of its own.
    luck = ", but that may be luck" * (not is_worse_than_today(decision))
    return f"In this study the best cut-off was between {low} and {high}{luck}."
