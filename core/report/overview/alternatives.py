"""The rule beside what else could be done, by the two errors that each would make."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutline.core.data.units import logit
from cutline.core.decision.comparing import practice
from cutline.core.decision.comparing.alternatives import Alternative, available, by_rule, for_pinned
from cutline.core.decision.comparing.equivalent import equally_good
from cutline.core.decision.comparing.practice import Practice, current_practice, without_model
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.order_statistics import breach_in
from cutline.core.errors import CutlineError
from cutline.core.policy.counts import Confusion
from cutline.core.report.overview.effects import people_shown, whom
from cutline.core.report.overview.rule import condition, for_all
from cutline.core.report.tables.comparison_tables import exact_cutoff
from cutline.core.report.tables.policy_counts import has_cutoff
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import cell_counts, cell_texts, whole_people, words_of
from cutline.core.report.text.quantities import miscalibration
from cutline.core.report.text.words import DEFAULT_POLICIES, joined, listed

MOST_ROWS = 7
_SMALL_RISKS = (digit / 10**power for power in range(7, 1, -1) for digit in (1, 2, 5))
ROUND_RISKS = np.array([*_SMALL_RISKS, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9])
_ANCHORS = ("everyone", "model")
"""A neighbouring cut-off is left out if another row misses as many cases, other than these."""
APART = 0.4
"""In log odds: the least distance from the chosen risk to one that is shown beside it."""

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
_TRADE_AHEAD = "That is {rate} for each one reached."
_CHANGE_AHEAD = "reaching {count} heading for {condition}, at the cost of {alarms_added}"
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


@dataclass(frozen=True)
class _Option:
    label: str
    shares: Confusion
    key: str = ""


def label_of(decision: Decision, policy: Practice) -> str:
    if policy.cutoff is not None:
        is_risk = decision.analysis.primary.units.is_risk
        return _from(decision, numbers.threshold(policy.cutoff.threshold, is_risk))
    is_default = policy.kind in DEFAULT_POLICIES
    return for_all(words_of(decision), policy.name) if is_default else policy.name


def today_in_words(decision: Decision, model_name: str) -> str:
    """Current practice as a rule of its own, which names the score. Empty if it is not stated."""
    if (today := current_practice(decision)) is None:
        return ""
    if today.cutoff is None or sentences.is_test_result(decision):
        return label_of(decision, today)
    holds = condition(decision, today.cutoff.threshold, model_name)
    return words_of(decision)("{Verb} if {holds}", holds=holds)


def _from(decision: Decision, cutoff: str) -> str:
    units = decision.analysis.primary.units
    is_falling = units.lower_is_positive and not units.is_risk
    template = "{Verb} at {cutoff} or less" if is_falling else "{Verb} at {cutoff} or more"
    return words_of(decision)(template, cutoff=cutoff)


def _neighbours(decision: Decision) -> Iterator[Practice]:
    """A round cut-off on each side that flags clearly more people, or clearly fewer."""
    model, cutoff = decision.analysis.primary, decision.cutoff
    if math.isinf(cutoff.level) or model.is_yes_no:
        return
    if model.units.is_risk:
        gaps = logit(ROUND_RISKS) - logit(np.clip(cutoff.threshold, 1e-9, 1 - 1e-9))
        lower, higher = ROUND_RISKS[gaps < -APART], ROUND_RISKS[gaps > APART]
        thresholds = [*lower[-1:].tolist(), *higher[:1].tolist()]
    else:
        thresholds = _raw_neighbours(decision)
    for threshold in thresholds:
        with contextlib.suppress(CutlineError):
            yield practice.at_threshold(decision, threshold)


def _raw_neighbours(decision: Decision) -> list[float]:
    """The scores at which about half as many cases are missed, and about twice as many."""
    model, level = decision.analysis.primary, decision.cutoff.level
    levels, below = model.cells.levels, np.cumsum(model.cells.cases) / model.cells.cases.sum()
    place, missed = int(levels.searchsorted(level)), 1 - float(decision.point.on_curve.sensitivity)
    lower = min(int(below.searchsorted(missed / 2)), place - 1) if missed > 0 else -1
    higher = max(int(below.searchsorted(min(max(2 * missed, 0.05), (1 + missed) / 2))), place + 1)
    chosen, thresholds = decision.cutoff.threshold, []
    for index in (each for each in (lower, higher) if 0 <= each < len(levels)):
        value = model.units.threshold_of_level(levels[index])
        rounded = (float(f"{value:.{digits}g}") for digits in range(2, 17))
        thresholds += [x for x in rounded if abs(x - value) <= abs(value - chosen) / 3][:1]
    return thresholds


def _options(decision: Decision) -> Iterator[_Option]:
    """All the rows but the neighbouring cut-offs, the most important first."""
    today, units = current_practice(decision), decision.analysis.primary.units
    if not math.isinf(decision.cutoff.level):
        label = _from(decision, numbers.threshold(decision.printed.threshold, units.is_risk))
        is_test = sentences.is_test_result(decision)
        yield _Option("Go by the test" if is_test else label, decision.point.shares, "model")
    others = sorted(without_model(decision), key=lambda each: each.kind == "comparator")
    for each in filter(None, (today, *others[:2])):
        label = label_of(decision, each)
        yield _Option(f"Today: {label}" if each is today else label, each.shares, each.kind)
    for index, point in list(enumerate(decision.points))[1:3]:
        name, cutoff = decision.analysis.reported.models[index].name, exact_cutoff(decision, index)
        if has_cutoff(decision, index):
            yield _Option(f"Another score, “{name}”, with a cut-off of {cutoff}", point.shares)
    rule = None if breach_in(decision.analysis) else decision.cutoff.rule.sure
    for sure in available([by_rule(decision, rule)] if rule else []):
        label = _from(decision, sentences.cutoff_text(units, sure.cutoff))
        yield _Option(f"{label} (surer to meet our target)", sure.point.shares)
    for pinned, found in zip(decision.choice.pinned, for_pinned(decision), strict=True):
        if isinstance(found, Alternative):
            yield _Option(f"Option “{pinned.name}”", found.point.shares)
    yield from (_Option(each.name, each.shares) for each in others[2:])


def alternatives_table(decision: Decision, chosen: str = "model") -> Table:
    """From the fewest missed to the most. `chosen` is "model", "everyone" or "no one"."""
    if chosen == "model" and math.isinf(decision.cutoff.level):
        chosen = "no one" if decision.cutoff.level > 0 else "everyone"
    words, people, kept = words_of(decision), people_shown(decision), list[_Option]()

    def errors(shares: Confusion) -> tuple[float, float]:
        counts = cell_counts(shares, people)
        return (math.inf, 0) if math.isnan(counts["fn"]) else (counts["fn"], -counts["fp"])

    for option in _options(decision):
        same = [each for each in kept if each.shares == option.shares]
        is_new = not same or (option.key and all(each.key != option.key for each in same))
        if is_new and (option.key or not math.isnan(option.shares.fn)):
            kept.append(option)
    for near in _neighbours(decision):
        missed = [errors(each.shares)[0] for each in kept if each.key not in _ANCHORS]
        is_new = errors(near.shares)[0] not in missed and all(x.shares != near.shares for x in kept)
        if is_new and not math.isnan(near.shares.fn):
            kept.append(_Option(label_of(decision, near), near.shares))
    rows = []
    for option in sorted(kept[:MOST_ROWS], key=lambda each: errors(each.shares)):
        counts = cell_texts(option.shares, people)
        cells = Cell(option.label), Cell(counts["fn"]), Cell(counts["fp"])
        rows.append(Row(cells, "chosen" if option.key == chosen else "plain", option.key))
    titles = words("{Cases} missed"), words("{Alarms}")
    columns = Column(f"For {whom(decision)}", 2.3), *map(Column, titles)
    return Table("Against the alternatives", columns, tuple(rows))


def against_others(decision: Decision, people: int, *, adopted: bool = True) -> str:
    """The rule against current practice or else, at the stated costs, the better simple policy."""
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
    if is_ahead := bool(description_of(decision.analysis).horizon) and shown[1] < 0 < shown[0]:
        reached = words.counted(-shown[1], "person", "more")
        change = words(_CHANGE_AHEAD, count=reached, alarms_added=changes[0])
    said = words(template, name=name, change=change)
    if not weighed or alarms * missed >= 0:
        return said
    from_counts = abs(shown[0] / shown[1]) if all(shown) else math.nan
    template = _TRADE_AHEAD if is_ahead else _TRADES[missed > 0]
    return f"{said} {_trade(decision, template, abs(alarms / missed), from_counts, missed > 0)}"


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


def equal_cutoffs(decision: Decision, *, in_brief: bool = False) -> str:
    if (span := equally_good(decision)) is None:
        return ""
    is_risk = decision.analysis.primary.units.is_risk
    low, high = (numbers.threshold(each, is_risk) for each in (span.low, span.high))
    if span.holds_chosen:
        is_round = is_risk and round(100 * decision.printed.threshold, 9).is_integer()
        if is_round and np.ptp(logit(np.array([span.low, span.high]))) < APART:
            # So narrow a range offers nothing to someone whose cut-off is already round.
            return ""
        template = _EQUAL[decision.ratio >= 2 and not in_brief]
        return words_of(decision)(template, ratio=numbers.short(decision.ratio), low=low, high=high)
    if decision.cutoff.definition.is_fitted and decision.cutoff.rule.bound is None:
        return ""
    if decision.cutoff.definition.trusts_risks and not miscalibration(decision):
        # With true risks, another cut-off can do better only by luck.
        return ""
    return f"On balance, cut-offs from {low} to {high} did better in this study."
