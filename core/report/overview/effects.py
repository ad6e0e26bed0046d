"""What a policy does to people: in the study, per 1,000, and at the local volume."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cutline.core.decision.decision import Decision
from cutline.core.policy.counts import Confusion
from cutline.core.report.policies.cards import action_cards
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import about_rows, description_of
from cutline.core.report.text.people import CASES_FIRST, DOTS, cell_texts, outcome_names, words_of
from cutline.core.report.text.quantities import bounds_on
from cutline.core.report.text.targets import doing, in_100
from cutline.core.report.text.words import Words, joined

FEWEST_CASES = 50
"""Among the people shown. With fewer, rounding would hide the differences between cut-offs."""
_VERIFIED = "The figures come from {size}, of whom {seen:,} are known to have had {condition}."
_FOLLOWED = (
    "The figures come from {size}, of whom {seen:,} are known to have had {condition} {horizon}."
)
_FUTURE_FOUND = (
    "Of every 100 {people} heading for {condition} {horizon}, {count} would be "
    "{participle}{likely}. This study does not show how many {cases} would be prevented."
)


@dataclass(frozen=True)
class OutcomeCount:
    """The people under one action who have the outcome or who do not, ready to print."""

    outcome: str
    count: str
    name: str


@dataclass(frozen=True)
class Part:
    """The people under one action who have the outcome, or who do not."""

    outcome: str
    text: str
    people: int


@dataclass(frozen=True)
class Card:
    """One action and whom it catches."""

    title: str
    parts: tuple[Part, Part]


def is_in_own_counts(decision: Decision) -> bool:
    """Whether the study is small, is made of whole people, and is not reweighted."""
    size = decision.sample.size
    is_whole = numbers.is_whole(size)
    return is_whole and 1 <= size <= DOTS and decision.analysis.settings.prevalence is None


def people_shown(decision: Decision) -> int:
    """The number of people that the overview's counts are out of."""
    sample, base = decision.sample, words_of(decision).base
    if is_in_own_counts(decision):
        return round(sample.size)
    return base if base * sample.prevalence >= FEWEST_CASES - 0.5 else 10 * base


def whom(decision: Decision, out_of: int | None = None) -> str:
    """The people that counts are of, if they are `out_of` so many. Usually `people_shown`."""
    people = words_of(decision).counted(out_of := out_of or people_shown(decision), "person")
    is_study = is_in_own_counts(decision) and out_of == people_shown(decision)
    return f"the {people} studied" if is_study else f"every {people}"


def outcome_counts(decision: Decision, shares: Confusion | None = None) -> list[OutcomeCount]:
    """As a record stores them. `shares` are those of a practice with two actions, or the rule's.

    Two actions have the four outcomes. With more, each action has a pair, the strongest first.
    """
    words, people = words_of(decision), people_shown(decision)
    if shares is None and len(decision.steps) > 1:
        return [
            OutcomeCount(outcome, count, card.participle)
            for card in action_cards(decision, people)
            for outcome, count in zip(card.colours, (card.cases, card.controls), strict=True)
        ]
    counts, names = cell_texts(shares or decision.point.shares, people), outcome_names(words)
    return [OutcomeCount(key, counts[key], names[key]) for key in CASES_FIRST]


def cards(counts: Sequence[OutcomeCount], words: Words, horizon: str) -> tuple[Card, ...]:
    """From `outcome_counts`. An unused action has no card.

    With a horizon, the outcome comes later, so people are said to be heading for it.
    """
    having = "{count} heading for {condition}" if horizon else "{count} with {condition}"
    lacking = "{count} not heading for {condition}" if horizon else "{count} without"

    def part(each: OutcomeCount, template: str) -> Part:
        digits = each.count.replace(",", "")
        return Part(
            each.outcome,
            words(template, count=each.count),
            int(digits) if digits.isdecimal() else 0,
        )

    def card(done: str, cases: OutcomeCount, controls: OutcomeCount) -> Card:
        parts = part(cases, having), part(controls, lacking)
        total = parts[0].people + parts[1].people
        return Card(f"{total:,} {done}" if total else f"<1 {done}", parts)

    if len(counts) < 4 or any(each.count == numbers.NOT_ESTIMABLE for each in counts):
        return ()
    sides = [
        (cases.name, cases, controls)
        for cases, controls in zip(counts[::2], counts[1::2], strict=False)
    ]
    if len(counts) == 4:
        of = {each.outcome: each for each in counts}
        sides = [
            (words.participles[1], of["tp"], of["fp"]),
            (words.participles[0], of["fn"], of["tn"]),
        ]
    if words.counts == "timelines":
        mildest, cases, controls = sides[-1]
        too_late = "not in time" if len(counts) == 4 else f"not {sides[-2][0]} in time"
        sides[-1] = f"{mildest}, or {too_late}", cases, controls
    return tuple(card(*side) for side in sides if {side[1].count, side[2].count} != {"0"})


def found(decision: Decision, *, in_brief: bool = False) -> str:
    estimate, words = decision.point.estimate("sensitivity"), words_of(decision)
    if math.isnan(estimate.value):
        return ""
    if test := decision.choice.second_test:
        last = decision.at_step(1)
        direct = last.point.value("sensitivity")
        count = in_100(direct + test.sensitivity * (estimate.value - direct), ())
        template = "With the second test, {count} in 100 {cases} are {participle}."
        template = "{count} in 100 {cases} end up {participle}." if in_brief else template
        return words_of(last)(template, count=count)
    bounds = bounds_on(decision, "sensitivity")
    count, likely = in_100(estimate.value, bounds), ""
    if not in_brief and estimate.has_interval and not math.isinf(decision.cutoff.level):
        low, high = (in_100(end, bounds) for end in (estimate.low, estimate.high))
        likely = f" (likely range {low} to {high})"
    if not in_brief and (horizon := description_of(decision.analysis).horizon):
        return words(_FUTURE_FOUND, horizon=horizon, count=count, likely=likely)
    return f"{'It' if in_brief else 'The rule'} {doing(words, 'sensitivity', count)}{likely}."


def source(decision: Decision) -> str:
    """What the outcome is, and what the counts rest on."""
    analysis, words = decision.analysis, words_of(decision)
    described, sample = description_of(analysis), decision.sample
    parts = (
        [] if words.names_condition or analysis.cohort.origin.is_published else [described.outcome]
    )
    if not sample.estimator.has_sizes:
        parts.append(words(described.basis))
    elif described.basis or described.horizon or not is_in_own_counts(decision):
        template = "The figures come from {size}, of whom {seen:,} had {condition}."
        if decision.origin.options.correct_verification:
            template = _VERIFIED
        if described.horizon:
            template = _FOLLOWED
        if words.counts == "rows":
            template = "The figures come from {size}, {seen:,} of them with {condition}."
        size, seen = words.counted(round(sample.size), "person"), round(sample.observed[0])
        parts += [
            words(template, size=size, seen=seen, horizon=described.horizon),
            words(described.basis),
        ]
    parts.append(about_rows(decision, words))
    if analysis.is_split and any(step[0].definition.is_fitted for step in decision.steps):
        others = words.counted(round(analysis.choosing.size), "person")
        chosen = "cut-off was" if decision.choice.is_one_cutoff else "cut-offs were"
        parts.append(f"The {chosen} chosen on a separate set of {others}.")
    return joined(*parts)
