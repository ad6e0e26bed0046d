"""Sentences on what the rule gains and loses against another policy, or against other cut-offs."""

import math

from cutline.core.data.units import logit
from cutline.core.decision.comparing.equivalent import CutoffRange, equally_good
from cutline.core.decision.comparing.practice import Practice, current_practice, without_model
from cutline.core.decision.decision import Decision
from cutline.core.policy.counts import Confusion
from cutline.core.report.costing.sentences import against_one_cutoff
from cutline.core.report.overview.alternatives import APART, label_of
from cutline.core.report.overview.effects import is_in_own_counts
from cutline.core.report.policies.alternatives import against_today
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import whole_people, words_of
from cutline.core.report.text.quantities import miscalibration
from cutline.core.report.text.words import joined, listed

# By whether it is today's practice that is compared with, and whether the rule has been adopted.
_AGAINST = {
    (True, True): "Compared with today, this means {change}.",
    (True, False): "Compared with today, the rule would mean {change}.",
    (False, True): "Compared with “{name}”, this means {change}.",
    (False, False): "Compared with “{name}”, the rule would mean {change}.",
}
# By whether the rule misses more than the other policy.
_TRADES = {
    True: "That is {rate} avoided for each extra {case} missed.",
    False: "That is {rate} for each extra {case} found.",
}
# With follow-up, "fewer missed" would be read as "fewer occur".
_FUTURE_CHANGE = "reaching {count} heading for {condition}, at the cost of {alarms_added}"
_FUTURE_TRADE = "That is {rate} for each one reached."
# By whether the rule misses more, and by whether the costs approve of the trade.
_VERDICTS = {
    (True, True): "We require at least {ratio}, so that is a good trade.",
    (True, False): "We require at least {ratio}, so that is a poor trade.",
    (False, True): "We would accept up to {ratio}, so that is a good trade.",
    (False, False): "We would accept only {ratio}, so that is a poor trade.",
}
_EVEN = "That is almost exactly our limit of {ratio}, so the gain and the harm cancel out."
# By whether the cost ratio is repeated.
_EQUAL = {
    True: "Counting each missed {case} as {ratio} {alarms}, cut-offs from {low} to {high} do about "
    "equally well.",
    False: "Cut-offs from {low} to {high} do about equally well overall.",
}
EVEN = 0.05
"""A rate within this share of the cost ratio is called even."""
ROUNDING = 0.15
"""How far a rate from the rounded counts may be from the true one, and still be quoted."""


def against_others(decision: Decision, people: int, *, adopted: bool = True) -> str:
    """The rule against current practice or else, at the stated costs, the better simple policy."""
    if decision.choice.row_costs:
        return against_one_cutoff(decision, None if is_in_own_counts(decision) else people)
    if len(decision.steps) > 1:
        return against_today(decision, people, adopted=adopted)
    today = other = current_practice(decision)
    if other is None:
        if decision.comparison is None or math.isinf(decision.cutoff.level):
            return ""
        other = _simple(decision, decision.comparison.best_default.kind)
    template = _AGAINST[today is not None, adopted]
    return _compared(decision, template, decision.point.shares, other, people)


def against_model(decision: Decision, acted_on: str, people: int) -> str:
    """Compares a decision to act on "everyone" or "no one" with today, and with the model."""
    decided, today, said = _simple(decision, acted_on), current_practice(decision), ""
    if today is not None and today.kind == acted_on:
        said = "This decision keeps today's practice."
    elif today is not None:
        template = _AGAINST[True, True]
        said = _compared(decision, template, decided.shares, today, people, weighed=False)
    if decision.point.shares == decided.shares:
        template = "In this study the rule that we rejected would also {verb:{whom}}."
        return joined(said, words_of(decision)(template, whom=acted_on))
    template = "The rule that we rejected would mean {change}."
    return joined(said, _compared(decision, template, decision.point.shares, decided, people))


def _simple(decision: Decision, kind: str) -> Practice:
    return next(each for each in without_model(decision) if each.kind == kind)


def _compared(
    decision: Decision,
    template: str,
    ours: Confusion,
    other: Practice,
    people: int,
    *,
    weighed: bool = True,
) -> str:
    """The change in each error, the gain first, and the rate at which they are traded."""
    words, name = words_of(decision), label_of(decision, other)
    if math.isnan(ours.fn + ours.tn + other.shares.fn + other.shares.tn):
        return ""
    counts, theirs = whole_people(ours, people), whole_people(other.shares, people)
    shown = counts.fp - theirs.fp, counts.fn - theirs.fn
    alarms, missed = (
        round((getattr(ours, key) / ours.n - getattr(other.shares, key) / other.shares.n), 12)
        for key in ("fp", "fn")
    )
    if not any(shown):
        change = "almost no change" if alarms or missed else "no change"
        return words(template, name=name, change=change)

    def in_words(count: float, share: float, noun: str) -> str:
        if count:
            return words.counted(abs(count), noun, "more" if count > 0 else "fewer")
        if share:
            return f"under {words.counted(1, noun, 'more' if share > 0 else 'fewer')}"
        return words.none(noun, "more")

    changes = [in_words(shown[0], alarms, "alarm"), f"{in_words(shown[1], missed, 'case')} missed"]
    in_order = changes if alarms < 0 or (alarms == 0 and missed > 0) else changes[::-1]
    change = listed(in_order)
    trade = _TRADES[missed > 0]
    if description_of(decision.analysis).horizon and shown[1] < 0 < shown[0]:
        reached = words.counted(-shown[1], "person", "more")
        change = words(_FUTURE_CHANGE, count=reached, alarms_added=changes[0])
        trade = _FUTURE_TRADE
    said = words(template, name=name, change=change)
    if not weighed or alarms * missed >= 0:
        return said
    from_counts = abs(shown[0] / shown[1]) if all(shown) else math.nan
    return f"{said} {_trade(decision, trade, abs(alarms / missed), from_counts, missed > 0)}"


def _trade(
    decision: Decision, template: str, rate: float, from_counts: float, misses_more: bool
) -> str:
    """The rate that a reader can work out is quoted, unless rounding has made it misleading."""
    words, ratio = words_of(decision), decision.ratio
    is_weighed = not math.isnan(ratio) and not decision.choice.harm
    verdict = _VERDICTS[misses_more, (rate >= ratio) == misses_more]
    if abs(rate / ratio - 1) <= EVEN:
        verdict = _EVEN
    if abs(from_counts / rate - 1) <= ROUNDING and (from_counts > ratio) == (rate > ratio):
        rate = from_counts
    count = numbers.short(rate, 2)
    counted = words("about 1 {alarm}" if count == "1" else "about {count} {alarms}", count=count)
    if rate < 1 and not ratio < 1:
        counted = words("less than one {alarm}")
    return joined(
        words(template, rate=counted),
        verdict.format(ratio=numbers.short(ratio)) if is_weighed else "",
    )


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
        template = _EQUAL[decision.ratio >= 2 and not in_brief]
        return words_of(decision)(template, ratio=numbers.short(decision.ratio), low=low, high=high)
    if decision.cutoff.definition.is_fitted and decision.cutoff.rule.bound is None:
        return ""
    if decision.cutoff.definition.trusts_risks and not miscalibration(decision):
        # With true risks, another cut-off can do better only by luck.
        return ""
    return f"On balance, cut-offs from {low} to {high} did better in this study."
