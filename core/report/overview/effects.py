"""What a policy does to people: in the study, per 1,000, and at the local volume."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.decision import Decision
from cutline.core.options import IN_A_YEAR
from cutline.core.policy.counts import Confusion
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import DOTS, words_of
from cutline.core.report.text.quantities import bounds_on
from cutline.core.report.text.targets import doing, in_100
from cutline.core.report.text.words import Words, capital, joined

_FEWEST = {"day": 30, "week": 3}
"""The fewest people acted on for which a period is used."""
# By whether current practice is known.
_AT_VOLUME = {
    False: "At {volume}, {acted} a {period} would be {participle}. {Missed} a year would be "
    "missed.",
    True: "At {volume}, {acted} a {period} would be {participle}, against {today[0]} today. "
    "{Missed} a year would be missed, against {today[1]} today.",
}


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
    """A study is, if it is small, made of whole people, and not reweighted."""
    size = decision.analysis.reported.size
    return _is_whole(size) and 1 <= size <= DOTS and decision.analysis.settings.prevalence is None


def people_shown(decision: Decision) -> int:
    """The number of people that the overview's counts are out of."""
    own = round(decision.analysis.reported.size)
    return own if is_in_own_counts(decision) else words_of(decision).base


def whom(decision: Decision) -> str:
    people = words_of(decision).counted(people_shown(decision), "person")
    return f"the {people} studied" if is_in_own_counts(decision) else f"every {people}"


def cards(counts: Mapping[Any, str], words: Words, horizon: str = "") -> tuple[Card, ...]:
    """From the four counts as they are printed. An action that nobody gets has no card."""
    having = "{count} with {condition} {horizon}" if horizon else "{count} with {condition}"

    def part(outcome: str, template: str) -> Part:
        digits = counts[outcome].replace(",", "")
        text = words(template, count=counts[outcome], horizon=horizon)
        return Part(outcome, text, int(digits) if digits.isdecimal() else 0)

    def card(title: str, cases: str, controls: str) -> Card:
        parts = part(cases, having), part(controls, "{count} without")
        total = parts[0].people + parts[1].people
        return Card(words(title, count=f"{total:,}" if total else "<1"), parts)

    if numbers.NOT_ESTIMABLE in counts.values():
        return ()
    sides = ("{count} {participle}", "tp", "fp"), ("{count} {other_participle}", "fn", "tn")
    return tuple(card(*side) for side in sides if {counts[side[1]], counts[side[2]]} != {"0"})


def found(decision: Decision, *, with_range: bool = True) -> str:
    estimate, words = decision.point.estimate("sensitivity"), words_of(decision)
    if math.isnan(estimate.value):
        return ""
    bounds = bounds_on(decision, "sensitivity")
    does = doing(words, "sensitivity", in_100(estimate.value, bounds))
    if not (with_range and estimate.has_interval) or math.isinf(decision.cutoff.level):
        return f"It {does}."
    low, high = (in_100(end, bounds) for end in (estimate.low, estimate.high))
    return f"It {does} (likely range {low} to {high})."


def source(decision: Decision) -> str:
    """What the outcome is, and what the counts rest on."""
    analysis, words = decision.analysis, words_of(decision)
    described, sample = description_of(analysis), analysis.reported
    size = words(
        "The figures come from {size}, of whom {cases_seen} are known to have had {condition} {horizon}."
        if described.horizon
        else "The figures come from {size}, of whom {cases_seen} had {condition}.",
        horizon=described.horizon,
        size=words.counted(sample.size, "person"),
        cases_seen=numbers.count(sample.observed[0]),
    )
    others = words(
        "The cut-off was chosen on a separate set of {others}.",
        others=words.counted(analysis.choosing.size, "person"),
    )
    return joined(
        described.outcome * (not words.names_condition),
        size * (not is_in_own_counts(decision)),
        described.basis,
        others * (analysis.is_split and decision.cutoff.definition.is_fitted),
    )


def at_volume(decision: Decision, shares: Confusion) -> str:
    """In the user's own numbers, with current practice beside it. Empty without a volume."""
    volume, words, today = decision.choice.volume, words_of(decision), current_practice(decision)
    if volume is None or math.isnan(shares.fn):
        return ""
    yearly = shares.flagged * volume
    period = next((x for x, least in _FEWEST.items() if yearly >= least * IN_A_YEAR[x]), "year")
    stated = next((x for x in _FEWEST if _is_whole(volume / IN_A_YEAR[x])), "year")

    def acted(of: Confusion) -> float:
        return float(of.flagged * volume / IN_A_YEAR[period])

    def missed(of: Confusion) -> float:
        return float(of.fn / of.n * volume)

    before = today.shares if today and today.shares != shares else shares
    return words(
        _AT_VOLUME[before is not shares and not math.isnan(before.fn)],
        volume=f"{words.counted(round(volume / IN_A_YEAR[stated]), 'person')} a {stated}",
        period=period,
        acted=_about(acted(shares), "person", words),
        Missed=capital(_about(missed(shares), "case", words)),
        today=[_roughly(acted(before)), _roughly(missed(before))],
    )


def _is_whole(number: float) -> bool:
    return abs(number - round(number)) < numbers.WHOLE


def _rough(count: float) -> int:
    return round(count if count < 1000 else float(f"{count:.2g}"))


def _roughly(count: float) -> str:
    if not count >= 0.95:
        return "under 1" if count > 1e-9 else "none"
    return f"{_rough(count):,}"


def _about(count: float, noun: str, words: Words) -> str:
    if count < 0.95:
        return f"fewer than {words.counted(1, noun)}" if count > 1e-9 else words.none(noun)
    return f"about {words.counted(_rough(count), noun)}"
