"""The rule beside what else could be done, by the two errors that each would make."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutline.core.data.units import logit
from cutline.core.decision.alerts.exceeding import (
    exceeds,
    level_exceeds,
    rival_exceeds,
    rule_exceeds,
    today_exceeds,
)
from cutline.core.decision.comparing import practice
from cutline.core.decision.comparing.alternatives import (
    Alternative,
    available,
    by_rule,
    for_pinned,
    pinned_decision,
)
from cutline.core.decision.comparing.equivalent import equally_good
from cutline.core.decision.comparing.practice import Practice, current_practice, without_model
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.rules.order_statistics import breach_in
from cutline.core.errors import CutlineError
from cutline.core.policy.counts import Confusion
from cutline.core.report.alerts.sentences import BEYOND
from cutline.core.report.overview.effects import people_shown, whom
from cutline.core.report.overview.rule import condition, for_all
from cutline.core.report.policies import alternatives as policy_alternatives
from cutline.core.report.policies import conditions
from cutline.core.report.policies.alternatives import SURER
from cutline.core.report.policies.targets import is_surer_way
from cutline.core.report.tables.comparison_tables import exact_cutoff
from cutline.core.report.tables.policy_counts import has_cutoff
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import cell_counts, cell_texts, words_of
from cutline.core.report.text.quantities import miscalibration
from cutline.core.report.text.words import DEFAULT_POLICIES

MOST_ROWS = 7
_SMALL_RISKS = (digit / 10**power for power in range(7, 1, -1) for digit in (1, 2, 5))
ROUND_RISKS = np.array([*_SMALL_RISKS, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9])
_ANCHORS = ("everyone", "model")
"""A neighbouring cut-off is left out if another row misses as many cases, other than these."""
APART = 0.4
"""In log odds: the least distance from the chosen risk to one that is shown beside it."""


@dataclass(frozen=True)
class _Option:
    label: str
    shares: Confusion
    key: str = ""


def label_of(decision: Decision, policy: Practice) -> str:
    if policy.cutoff is not None:
        return _from(
            decision, numbers.cutoff(policy.cutoff.threshold, decision.analysis.primary.units)
        )
    if policy.kind == "rule" and decision.choice.current_rule:
        return conditions.beside(decision, decision.under_rule(decision.choice.current_rule))
    is_default = policy.kind in DEFAULT_POLICIES
    return for_all(words_of(decision), policy.name) if is_default else policy.name


def _row_label(decision: Decision, policy: Practice) -> str:
    is_over = exceeds(decision, policy.shares)
    return label_of(decision, policy) + (BEYOND if is_over else _if_beyond(decision, policy.cutoff))


def _if_beyond(decision: Decision, cutoff: Cutoff | None) -> str:
    if cutoff is None:
        return ""
    return BEYOND * level_exceeds(decision, cutoff.level)


def today_in_words(decision: Decision, model_name: str) -> str:
    """Current practice as a rule of its own, which names the score. Empty if it is not stated."""
    if (today := current_practice(decision)) is None:
        return ""
    if decision.choice.current_rule:
        return " ".join(
            conditions.rule_lines(decision.under_rule(decision.choice.current_rule), model_name)
        )
    if today.cutoff is None or sentences.is_test_result(decision):
        return label_of(decision, today)
    holds = condition(decision, today.cutoff.threshold, model_name)
    return words_of(decision)("{Verb} if {holds}", holds=holds)


def _from(decision: Decision, cutoff: str) -> str:
    units = decision.analysis.primary.units
    is_falling = units.lower_is_positive and not units.is_risk
    side = ("higher", "lower") if units.words else ("more", "less")
    return words_of(decision)("{Verb} at {cutoff} or {side}", cutoff=cutoff, side=side[is_falling])


def _neighbours(decision: Decision) -> Iterator[Practice]:
    """A round cut-off on each side that flags clearly more people, or clearly fewer.

    If wrong risks have put the cut-off where others do better, the nearest of those comes first.
    """
    model, cutoff = decision.analysis.primary, decision.cutoff
    if math.isinf(cutoff.level) or model.is_yes_no:
        return
    if model.units.is_risk:
        gaps = logit(ROUND_RISKS) - logit(np.clip(cutoff.threshold, 1e-9, 1 - 1e-9))
        lower, higher = ROUND_RISKS[gaps < -APART], ROUND_RISKS[gaps > APART]
        thresholds = [*lower[-1:].tolist(), *higher[:1].tolist()]
    elif model.units.published:
        thresholds = sorted(model.units.published, key=lambda x: abs(x - cutoff.threshold))[1:3]
    else:
        thresholds = _raw_neighbours(decision)
    if (span := equally_good(decision)) and not span.holds_chosen and miscalibration(decision):
        thresholds.insert(0, min(span.low, span.high, key=lambda x: abs(x - cutoff.threshold)))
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
        value = model.units.threshold_of_level(model.units.real(levels[index]))
        if value == chosen:
            continue
        rounded = (float(f"{value:.{digits}g}") for digits in range(2, 17))
        thresholds += [x for x in rounded if abs(x - value) <= abs(value - chosen) / 3][:1]
    return thresholds


def _options(decision: Decision) -> Iterator[_Option]:
    """All the rows but the neighbouring cut-offs, the most important first."""
    today, units = current_practice(decision), decision.analysis.primary.units
    if not math.isinf(decision.cutoff.level):
        label = _from(decision, numbers.cutoff(decision.printed.threshold, units))
        label = "Go by the test" if sentences.is_test_result(decision) else label
        yield _Option(label + BEYOND * rule_exceeds(decision), decision.point.shares, "model")
    others = sorted(without_model(decision), key=lambda each: each.kind == "comparator")
    for each in filter(None, (today, *others[:2])):
        label = _row_label(decision, each)
        if each is today:
            label = f"Today: {label_of(decision, each)}{BEYOND * today_exceeds(decision)}"
        yield _Option(label, each.shares, each.kind)
    for index, point in list(enumerate(decision.points))[1:3]:
        name, cutoff = decision.analysis.reported.models[index].name, exact_cutoff(decision, index)
        if has_cutoff(decision, index):
            beyond = BEYOND * rival_exceeds(decision, index)
            label = f"Another score, “{name}”, with a cut-off of {cutoff}{beyond}"
            yield _Option(label, point.shares)
    rule = None if breach_in(decision.analysis) else decision.cutoff.rule.sure
    for sure in available([by_rule(decision, rule)] if rule else []):
        label = _from(decision, sentences.cutoff_text(decision, sure.cutoff))
        label += _if_beyond(decision, sure.cutoff)
        # The warning about a lone target says why this row is here.
        yield _Option(
            label + SURER * (sure.rule.is_compound and is_surer_way(decision)),
            sure.point.shares,
        )
    for pinned, found in zip(decision.choice.pinned, for_pinned(decision), strict=True):
        other = pinned_decision(decision, pinned)
        if isinstance(found, Alternative) and isinstance(other, Decision):
            beyond = BEYOND if rule_exceeds(other) else _if_beyond(decision, found.cutoff)
            yield _Option(f"Option “{pinned.name}”{beyond}", found.point.shares)
    yield from (_Option(_row_label(decision, each), each.shares) for each in others[2:])


def alternatives_table(decision: Decision, chosen: str = "model") -> Table:
    """From the fewest missed to the most. `chosen` is "model", "everyone" or "no one"."""
    if not decision.choice.is_one_cutoff:
        return policy_alternatives.alternatives_table(decision, chosen)
    is_rejected = chosen != "model"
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
            kept.append(_Option(_row_label(decision, near), near.shares))
    rows = []
    for option in sorted(kept[:MOST_ROWS], key=lambda each: errors(each.shares)):
        counts = cell_texts(option.shares, people)
        label = option.label + " (rejected)" * (option.key == "model" and is_rejected)
        cells = Cell(label), Cell(counts["fn"]), Cell(counts["fp"])
        rows.append(Row(cells, "chosen" if option.key == chosen else "plain", option.key))
    titles = words("{Cases} missed"), words("{Alarms}")
    columns = Column(f"For {whom(decision)}", 2.3), *map(Column, titles)
    return Table("Against the alternatives", columns, tuple(rows))
