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
from cutline.core.report.overview.effects import people_shown
from cutline.core.report.overview.rule import for_all
from cutline.core.report.tables.comparison_tables import exact_cutoff
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import cell_counts, cell_texts, whole_people, words_of
from cutline.core.report.text.words import DEFAULT_POLICIES, joined, listed

MOST_ROWS = 7
_SMALL_RISKS = (digit / 10**power for power in range(7, 1, -1) for digit in (1, 2, 5))
ROUND_RISKS = np.array([*_SMALL_RISKS, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9])
APART = 0.4
"""In log odds: the least distance from the chosen risk to one that is shown beside it."""

_AGAINST_TODAY = "Compared with today, this means {change}."
# By whether the rule misses more than the other policy, and whether the costs approve of the trade.
_TRADES = {
    (True, None): "That is {rate} avoided for each extra {case} missed.",
    (True, True): "That is {rate} avoided for each extra {case} missed, and we asked for at "
    "least {ratio}.",
    (True, False): "That is {rate} avoided for each extra {case} missed, but we asked for at "
    "least {ratio}.",
    (False, None): "That is {rate} for each extra {case} found.",
    (False, True): "That is {rate} for each extra {case} found, and we would accept up to {ratio}.",
    (False, False): "That is {rate} for each extra {case} found, but we would accept only {ratio}.",
}


@dataclass(frozen=True)
class _Option:
    label: str
    shares: Confusion
    key: str = ""


def label_of(decision: Decision, policy: Practice) -> str:
    if policy.cutoff is not None:
        return _from(decision, policy.cutoff.threshold)
    is_default = policy.kind in DEFAULT_POLICIES
    return for_all(words_of(decision), policy.name) if is_default else policy.name


def _from(decision: Decision, threshold: float) -> str:
    units = decision.analysis.primary.units
    is_falling = units.lower_is_positive and not units.is_risk
    template = "{Verb} at {cutoff} or less" if is_falling else "{Verb} at {cutoff} or more"
    return words_of(decision)(template, cutoff=numbers.threshold(threshold, units.is_risk))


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
        thresholds.append(next(x for x in rounded if abs(x - value) <= abs(value - chosen) / 3))
    return thresholds


def _options(decision: Decision) -> Iterator[_Option]:
    """The most important first."""
    words, today = words_of(decision), current_practice(decision)
    if not math.isinf(decision.cutoff.level):
        label = _from(decision, decision.printed.threshold)
        if sentences.is_test_result(decision):
            label = "Go by the test"
        yield _Option(label, decision.point.shares, "model")
    others = sorted(without_model(decision), key=lambda each: each.kind == "comparator")
    for each in filter(None, (today, *others[:2])):
        label = label_of(decision, each)
        yield _Option(f"Today: {label}" if each is today else label, each.shares, each.kind)
    for index, point in list(enumerate(decision.points))[1:3]:
        name, cutoff = decision.analysis.reported.models[index].name, exact_cutoff(decision, index)
        yield _Option(f"Use “{name}” instead (cut-off {cutoff})", point.shares)
    rule = None if breach_in(decision.analysis) else decision.cutoff.rule.sure
    for sure in available([by_rule(decision, rule)] if rule else []):
        cutoff = sentences.cutoff_text(decision.analysis.primary.units, sure.cutoff)
        yield _Option(f"To be sure of the target: a cut-off of {cutoff}", sure.point.shares)
    for pinned, x in zip(decision.choice.pinned, for_pinned(decision), strict=True):
        if isinstance(x, Alternative):
            yield _Option(words("Option “{name}”", name=pinned.name), x.point.shares)
    for each in (*others[2:], *_neighbours(decision)):
        yield _Option(label_of(decision, each), each.shares)


def alternatives_table(decision: Decision, chosen: str | None = "model") -> Table:
    """From the fewest missed to the most. `chosen` is "model", "everyone", "no one" or None."""
    if chosen == "model" and math.isinf(decision.cutoff.level):
        chosen = "no one" if decision.cutoff.level > 0 else "everyone"
    words, people, kept = words_of(decision), people_shown(decision), list[_Option]()
    for option in _options(decision):
        same = [each for each in kept if each.shares == option.shares]
        is_new = not same or (option.key and all(each.key != option.key for each in same))
        if option.key == "model" or (is_new and not math.isnan(option.shares.fn)):
            kept.append(option)
    rows = []

    def errors(option: _Option) -> tuple[float, float]:
        counts = cell_counts(option.shares, people)
        return counts["fn"], -counts["fp"]

    for option in sorted(kept[:MOST_ROWS], key=errors):
        counts = cell_texts(option.shares, people)
        cells = Cell(option.label), Cell(counts["fn"]), Cell(counts["fp"])
        rows.append(Row(cells, "chosen" if option.key == chosen else "plain", option.key))
    columns = Column("", 2.1), Column(words("{Cases} missed")), Column(words("{Alarms}"))
    return Table("Against the alternatives", columns, tuple(rows))


def against_others(decision: Decision, people: int) -> str:
    """The rule against current practice or else, at the stated costs, the better simple policy."""
    ours, template = decision.point.shares, "Compared with “{name}”, this means {change}."
    if (today := current_practice(decision)) is not None:
        return _compared(decision, _AGAINST_TODAY, ours, today, people)
    if decision.comparison is None or math.isinf(decision.cutoff.level):
        return ""
    default = _simple(decision, decision.comparison.best_default.kind)
    return _compared(decision, template, ours, default, people)


def against_model(decision: Decision, whom: str, people: int) -> str:
    """For acting on "everyone" or "no one": that against today, and the model against that."""
    decided, today, said = _simple(decision, whom), current_practice(decision), ""
    if today is not None:
        said = _compared(decision, _AGAINST_TODAY, decided.shares, today, people, weighed=False)
    template = "Compared with “{name}”, using the model would mean {change}."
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
    counts, theirs = whole_people(ours, people), whole_people(other.shares, people)
    missed, alarms = counts.fn - theirs.fn, counts.fp - theirs.fp
    if math.isnan(missed + alarms):
        return ""
    if not missed and not alarms:
        same = "no change" if ours == other.shares else "almost no change"
        return words(template, name=name, change=same)

    def change(count: float, noun: str) -> str:
        if not count:
            return words.none(noun, "more")
        return words.counted(abs(count), noun, "more" if count > 0 else "fewer")

    changes = [change(alarms, "alarm"), f"{change(missed, 'case')} missed"]
    in_order = changes if alarms < 0 or (alarms == 0 and missed > 0) else changes[::-1]
    is_trade = weighed and alarms * missed < 0
    return joined(
        words(template, name=name, change=listed(in_order)),
        _trade(decision, abs(alarms / missed), missed > 0) if is_trade else "",
    )


def _trade(decision: Decision, rate: float, misses_more: bool) -> str:
    words, ratio = words_of(decision), decision.ratio
    approved, shown = None, numbers.short(rate, 2 if rate >= 1 else 1)
    if not math.isnan(ratio) and not decision.choice.harm:
        approved = rate >= ratio if misses_more else rate <= ratio
        shown = numbers.beside(shown, rate, (ratio,))
    counted = words(
        "about {count} {alarm}" if shown == "1" else "about {count} {alarms}", count=shown
    )
    if rate < 1 and not ratio < 1:
        counted = words("less than one {alarm}")
    return words(_TRADES[misses_more, approved], rate=counted, ratio=numbers.short(ratio))


def equal_cutoffs(decision: Decision) -> str:
    if (span := equally_good(decision)) is None:
        return ""
    is_risk = decision.analysis.primary.units.is_risk
    low, high = (numbers.threshold(each, is_risk) for each in (span.low, span.high))
    if span.holds_chosen:
        return f"At these costs, cut-offs from {low} to {high} do about equally well."
    return f"At these costs, cut-offs from {low} to {high} did better in this study."
