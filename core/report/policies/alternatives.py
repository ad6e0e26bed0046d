"""A whole rule beside what else could be done, and beside today."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from cutline.core.caching import cached
from cutline.core.decision.alerts.exceeding import (
    exceeds,
    level_exceeds,
    rule_exceeds,
    today_exceeds,
)
from cutline.core.decision.choice import WholeRule
from cutline.core.decision.comparing.alternatives import pinned_decision
from cutline.core.decision.comparing.practice import current_practice, without_model
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import handles
from cutline.core.decision.results.actions import needing, shares_under
from cutline.core.decision.results.by_group import group_gain, under_same_limit
from cutline.core.decision.results.simpler import single_tests
from cutline.core.errors import CutlineError
from cutline.core.policy.counts import ActionCounts, Confusion
from cutline.core.policy.matching import actions_up_to
from cutline.core.policy.policy import Policy
from cutline.core.report.alerts.sentences import BEYOND
from cutline.core.report.costing import tables as costing
from cutline.core.report.overview.effects import people_shown, whom
from cutline.core.report.policies.cards import count_text, whole_counts
from cutline.core.report.policies.conditions import (
    beside,
    column_name,
    in_words,
    reaching,
    rule_in_brief,
)
from cutline.core.report.policies.steps import first_actions
from cutline.core.report.policies.targets import is_surer_way, sure_alternative
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import capital, joined, listed

MOST_ROWS = 7
SURER = " (a surer way to meet what we asked)"


@dataclass(frozen=True)
class Option:
    label: str
    shares: ActionCounts
    """Under the decision's own actions."""
    key: str = ""
    tested: float = math.nan
    """The share who need the pathway's last test."""
    is_beyond: bool = False
    """Known to go beyond the capacity, as repeated alerts can although its shares do not."""


def as_first_step(decision: Decision, shares: Confusion) -> ActionCounts:
    """A practice of two actions has those of the first step."""
    return ActionCounts((shares, *[shares.with_rates(0, 1)] * (len(decision.steps) - 1)))


def _as_ours(decision: Decision, other: Decision) -> ActionCounts:
    ours, theirs = decision.choice.actions, other.choice.actions
    steps = shares_under(decision, other.policy(0)).steps
    above = [steps[0].everyone(), *steps, steps[0].with_rates(0, 1)]
    firsts = (actions_up_to(step, ours, theirs) for step in range(len(ours) - 1))
    return ActionCounts(tuple(above[each] for each in firsts))


def later_test(decision: Decision) -> str | None:
    """The column that a pathway spares the most people, if it spares any."""
    needed = needing(decision, decision.policy(0))
    last = min(needed, key=lambda name: float(needed[name].flagged), default=None)
    return last if last and needed[last].flagged < 1 else None


def _tested(decision: Decision, policy: Policy) -> float:
    needed = needing(decision, policy).get(later_test(decision) or "")
    return 0.0 if needed is None else float(decision.sample.in_population(needed).flagged)


def _of_rule(decision: Decision, label: str, other: Decision, key: str = "") -> Option:
    tested = _tested(decision, other.policy(0))
    return Option(label, _as_ours(decision, other), key, tested, rule_exceeds(other))


@cached
def today_option(decision: Decision) -> Option | None:
    first, words = decision.at_step(0), words_of(decision.at_step(0))
    if (rule := decision.choice.current_rule) is not None:
        today = decision.under_rule(rule)
        return _of_rule(decision, beside(decision, today), today, "rule")
    if (practice := current_practice(first)) is None:
        return None
    label = words.policy_title(practice.name, practice.kind)
    if practice.cutoff is not None:
        holds = reaching(practice.cutoff.threshold, decision.analysis.primary.units)
        label = words("{Verb} at {holds}", holds=holds)
    return Option(label, as_first_step(decision, practice.shares), practice.kind)


def _without_middle(decision: Decision) -> Iterator[Option]:
    """Each cut-off alone, between the mildest action and the strongest."""
    units, actions = decision.analysis.primary.units, decision.choice.actions
    for handle in handles(decision):
        if handle.cutoff and not handle.group and math.isfinite(handle.value):
            policy = Policy.of_cutoffs(
                0, *[handle.cutoff.level] * len(decision.steps), actions=actions
            )
            cutoff = numbers.cutoff(handle.value, units)
            label = f"One cut-off at {cutoff}: {actions[0]} or {actions[-1]}"
            is_beyond = level_exceeds(decision, handle.cutoff.level)
            yield Option(label, shares_under(decision, policy), is_beyond=is_beyond)


def _changed(decision: Decision, label: str, rule: WholeRule) -> Iterator[Option]:
    with contextlib.suppress(CutlineError):
        other = under_same_limit(decision, rule)
        yield _of_rule(decision, label.format(rule=rule_in_brief(other)), other)


def _simpler(decision: Decision) -> Iterator[Option]:
    steps, rule = decision.each_step, WholeRule.of(decision.choice)
    gains = [group_gain(each) for each in steps]
    if any(gains):
        shared = tuple(
            x.shared_step if x else y.choice.step for x, y in zip(gains, steps, strict=True)
        )
        yield from _changed(
            decision, "{rule}, for all groups", replace(rule, steps=shared, by=None)
        )
    if any(map(sure_alternative, steps)):
        sure = tuple(
            replace(x, rule=x.rule.sure or x.rule) if x.rule else x for x in decision.choice.steps
        )
        yield from _changed(
            decision, "{rule}" + SURER * is_surer_way(decision), replace(rule, steps=sure)
        )
    if len(steps) == 1:
        for each in single_tests(decision):
            template = (
                "Test everyone, and {verb} if {holds}" if each.is_later else "{Verb} if {holds}"
            )
            label = words_of(decision)(template, holds=in_words(decision.analysis, each.comparison))
            tested = float(each.column == later_test(decision))
            yield Option(label, ActionCounts((each.point.shares,)), tested=tested)
    elif len(steps) == 2:
        yield from _without_middle(decision)


def _options(decision: Decision) -> Iterator[Option]:
    """The most important first."""
    words, policy = words_of(decision), decision.policy(0)
    shares, tested = shares_under(decision, policy), _tested(decision, policy)
    yield Option("This rule", shares, "model", tested, rule_exceeds(decision))
    if today := today_option(decision):
        yield replace(today, label=f"Today: {today.label}", is_beyond=today_exceeds(decision))
    others = without_model(decision)
    for each in others[-2:]:
        label = words.policy_title(each.name, each.kind)
        yield Option(label, as_first_step(decision, each.shares), each.kind, 0.0)
    for pinned in decision.choice.pinned:
        if isinstance(other := pinned_decision(decision, pinned), Decision):
            yield _of_rule(decision, f"Option “{pinned.name}”", other)
    yield from _simpler(decision)
    yield from (Option(each.name, as_first_step(decision, each.shares)) for each in others[:-2])


def _summary(shares: ActionCounts, people: int) -> list[tuple[float, float]]:
    """The missed, those given a middle action, and the false alarms: as people and as shares."""

    def figures(counts: ActionCounts) -> list[float]:
        first, last = counts.steps[0], counts.steps[-1]
        between = first.people_flagged - last.people_flagged
        return [first.fn, *[between] * (len(counts.steps) > 1), last.fp]

    real = [each / shares.steps[0].n for each in figures(shares)]
    whole = figures(whole_counts(shares, people))
    pairs = zip(whole, real, strict=True)
    return [(round(share * people, 0) if math.isnan(x) else x, share) for x, share in pairs]


def _between(decision: Decision) -> str:
    middle = words_of(decision).participles[1:-1]
    return middle[0] if len(middle) == 1 else "in between"


def _titles(decision: Decision) -> list[str]:
    words = words_of(decision)
    if len(decision.steps) == 1:
        return [words("{Cases} missed"), words("{Alarms}")]
    mildest, *_, strongest = first_actions(decision)
    missed = "{Cases} missed" if words.counts == "timelines" else "{mildest}, with {condition}"
    return [
        capital(words(missed, mildest=mildest)),
        capital(_between(decision)),
        capital(words("{strongest}, without {condition}", strongest=strongest)),
    ]


def alternatives_table(decision: Decision, chosen: str = "model") -> Table:
    """From the fewest missed to the most. `chosen` is "model", "everyone" or "no one"."""
    decision = decision.at_step(0)
    if decision.choice.row_costs:
        return costing.alternatives_table(decision, chosen, people_shown(decision), whom(decision))
    people, test, kept = people_shown(decision), later_test(decision), list[Option]()
    for option in _options(decision):
        same = [each for each in kept if each.shares == option.shares]
        is_other = all(
            x.key != option.key if option.key else x.tested != option.tested for x in same
        )
        is_new = not same or (is_other and bool(option.key or test))
        if is_new and (option.key or not math.isnan(option.shares.steps[0].fn)):
            kept.append(option)

    def order(option: Option) -> tuple[float, ...]:
        missed, *others = (real for _, real in _summary(option.shares, people))
        return (math.inf,) if math.isnan(missed) else (round(missed, 12), *(-x for x in others))

    rows = []
    for option in sorted(kept[:MOST_ROWS], key=order):
        cells = [Cell(count_text(*each)) for each in _summary(option.shares, people)]
        if test:
            is_known = not math.isnan(option.tested)
            cells.append(
                Cell(count_text(round(option.tested * people), option.tested) if is_known else "")
            )
        label = option.label
        if option.key == "model":
            label = label if chosen == "model" else "The rejected rule"
        if option.is_beyond or exceeds(decision, option.shares.steps[0]):
            label += BEYOND
        rows.append(
            Row(
                (Cell(label), *cells),
                "chosen" if option.key == chosen else "plain",
                option.key,
            )
        )
    titles = [*_titles(decision), *([f"Need {column_name(test)}"] if test else [])]
    columns = Column(f"For {whom(decision)}", 2.6), *map(Column, titles)
    return Table("Against the alternatives", columns, tuple(rows))


def against_today(decision: Decision, people: int, *, adopted: bool = True) -> str:
    """For a rule of three actions or more. Empty without current practice."""
    ours, today = shares_under(decision, decision.policy(0)), today_option(decision)
    said = today and _changes(decision, ours, today.shares, people, adopted=adopted)
    return f"Compared with today, {said}." if said else ""


def against_rejected(decision: Decision, decided: Confusion, people: int) -> str:
    """A decision to do without such a rule, against today and against that rule."""
    ours, today = as_first_step(decision, decided), today_option(decision)
    now = today and _changes(decision, ours, today.shares, people, adopted=True)
    rule = shares_under(decision, decision.policy(0))
    instead = _changes(decision, rule, ours, people, adopted=False)
    return joined(
        f"Compared with today, {now}." if now else "",
        f"With the rule that we rejected in place of this decision, {instead}." * bool(instead),
    )


def _changes(
    decision: Decision, ours: ActionCounts, theirs: ActionCounts, people: int, *, adopted: bool
) -> str:
    """As in "8 more people are tested". Empty if they cannot be estimated."""
    both, words = (ours, theirs), words_of(decision)
    pairs = (_summary(each, people) for each in both)
    missed, between, needless = (new[0] - old[0] for new, old in zip(*pairs, strict=True))
    now, before = (whole_counts(each, people).cases[-1] for each in both)
    if math.isnan(missed + between + needless):
        return ""

    def change(count: float, template: str) -> str:
        counted = words.counted(abs(count), "person", "more" if count > 0 else "fewer")
        verb = "would be" if not adopted else "is" if abs(count) == 1 else "are"
        mildest, *_, strongest = first_actions(decision)
        values = {"between": _between(decision), "mildest": mildest, "strongest": strongest}
        return words(template, counted=counted, are=verb, **values) * bool(count)

    changes = [
        change(between, "{counted} {are} {between}"),
        change(missed, "{counted} with {condition} {are} {mildest}"),
        change(now - before, "{counted} with {condition} {are} {strongest}"),
        change(needless, "{counted} without {condition} {are} {strongest}"),
    ]
    nothing = f"{'almost ' * (ours != theirs)}nothing {'changes' if adopted else 'would change'}"
    return listed(list(filter(None, changes))) or nothing
