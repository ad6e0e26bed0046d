"""Counts as whole people per 1,000, or per a larger base, in the user's nouns."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from cutline.core.caching import cached
from cutline.core.data.measurement_units import split_unit
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.nouns import Nouns
from cutline.core.policy.counts import Confusion
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.words import Counted, Words, joined

Outcome = Literal["tp", "fp", "fn", "tn"]
OUTCOMES: tuple[Outcome, ...] = ("tp", "fp", "fn", "tn")
CASES_FIRST: tuple[Outcome, ...] = ("tp", "fn", "fp", "tn")
FEWEST_CASES = 20
DOTS = 1000

Crowd = tuple[tuple[Outcome, int], ...]


class Wording(Words):
    """`Words` for the results of one analysis, whose counts are given per `base` people."""

    def __init__(
        self,
        nouns: Nouns,
        analyst: bool,
        actions: tuple[str, ...],
        step: int,
        base: int,
        counts: Counted = "people",
        **blanks: object,
    ) -> None:
        super().__init__(nouns, analyst, actions, step, counts, **blanks)
        self.base, self.step = base, step

    def amount(self, per_person: float) -> str:
        return numbers.amount(per_person * self.base)


def words_of(decision: Decision) -> Wording:
    """With the further blanks {per}, {interval}, {model}, {choosing} and the split's names."""
    choice = decision.choice
    return _wording(
        decision.analysis, choice.nouns, choice.analyst, choice.actions, choice.selected
    )


@cached
def _wording(
    analysis: Analysis, nouns: Nouns, analyst: bool, actions: tuple[str, ...], step: int
) -> Wording:
    blanks = {
        "per": per(analysis),
        "interval": f"{numbers.threshold(analysis.settings.confidence, True)} interval",
        "model": split_unit(analysis.primary.name)[0]
        if analysis.primary.units.unit
        else analysis.primary.name,
        "choose_on": analysis.cohort.origin.options.choose_on,
        "report_on": analysis.cohort.origin.options.report_on,
        "choosing": "a separate set of people" if analysis.is_split else "the study",
    }
    cohort = analysis.cohort
    counts: Counted = (
        "timelines" if cohort.timelines else "rows" if cohort.has_repeats else "people"
    )
    return Wording(nouns, analyst, actions, step, base_of(analysis), counts, **blanks)


@cached
def base_of(analysis: Analysis) -> int:
    """1,000, or a larger power of ten for an outcome so rare that 1,000 would hold too few."""
    prevalence = analysis.reported.prevalence
    return int(10 ** max(3, math.ceil(math.log10(FEWEST_CASES / prevalence) - 1e-9)))


def per(analysis: Analysis) -> str:
    return f"per {base_of(analysis):,}"


@lru_cache(maxsize=64)
def whole_people(shares: Confusion, base: int) -> Confusion:
    """Cases and controls are rounded first, so that their totals are the same at every cut-off."""

    def part(flagged: float, total: float, people: int) -> float:
        share = flagged / total if total else 0.0
        return share if math.isnan(share) else float(round(share * people))

    cases = round(shares.prevalence * base)
    tp, fp = part(shares.tp, shares.cases, cases), part(shares.fp, shares.controls, base - cases)
    flagged = shares.tp + shares.fp
    if math.isclose(shares.n, base) and shares.fn + shares.tn >= 0 and numbers.is_whole(flagged):
        # Under censoring the cells are estimates, but the number flagged in the study is a count.
        tp = float(min(max(round(shares.tp), round(flagged) - (base - cases)), cases))
        fp = round(flagged) - tp
    return Confusion(tp, fp, float(cases), float(base - cases))


def cell_counts(shares: Confusion, base: int) -> dict[Outcome, float]:
    """In whole people, except that a count which would round to 0 stays a fraction."""
    whole, counts = whole_people(shares, base), {}
    for outcome in OUTCOMES:
        rounded, real = getattr(whole, outcome), getattr(shares, outcome)
        is_lost = rounded == 0 and real > 1e-9 * shares.n
        counts[outcome] = real / shares.n * base if is_lost or math.isnan(real) else rounded
    return counts


@lru_cache(maxsize=64)
def cell_texts(shares: Confusion, base: int) -> Mapping[Outcome, str]:
    counts = cell_counts(shares, base)
    return {key: "<1" if 0 < count < 1 else numbers.count(count) for key, count in counts.items()}


def crowd(decision: Decision) -> Crowd:
    """The number of dots of each outcome in the icon array. Empty if they cannot be estimated."""
    dots = whole_people(decision.point.shares, DOTS)
    if math.isnan(dots.fn + dots.tn):
        return ()
    return tuple((outcome, int(getattr(dots, outcome))) for outcome in CASES_FIRST)


def outcome_names(words: Words) -> dict[Outcome, str]:
    if words.counts == "timelines" and not words.analyst:
        return {
            "tp": "caught in time",
            "fp": "falsely alerted",
            "fn": "missed",
            "tn": "not alerted",
        }
    return {
        "tp": words.either("found", "true positives"),
        "fp": words("{alarms}"),
        "fn": words.either("missed", "false negatives"),
        "tn": words.either("rightly spared", "true negatives"),
    }


def four_counts(counts: Confusion, words: Words) -> str:
    names = outcome_names(words) | {"fp": words("{alarm}" if counts.fp == 1 else "{alarms}")}

    def cell(key: Outcome) -> str:
        count = getattr(counts, key)
        template = "{name}: {count}" if math.isnan(count) else "{count} {name}"
        return template.format(name=names[key], count=numbers.count(count))

    return ", ".join(map(cell, OUTCOMES))


@dataclass(frozen=True)
class Change:
    """As in "8 more cancers found" and "for 45 more needless referrals", or just "the same"."""

    size: Literal["unknown", "none", "slight", "some"]
    first_line: str
    second_line: str = ""

    def __str__(self) -> str:
        return joined(self.first_line, self.second_line)


def difference_in_people(other: Confusion, chosen: Confusion, words: Wording) -> Change:
    if math.isnan(other.tp + chosen.tp):
        return Change("unknown", numbers.NOT_ESTIMABLE)
    theirs, ours = whole_people(other, words.base), whole_people(chosen, words.base)
    tp, fp = theirs.tp - ours.tp, theirs.fp - ours.fp
    if not tp and not fp:
        is_same = (other.tp, other.fp) == (chosen.tp, chosen.fp)
        return Change("none", "the same") if is_same else Change("slight", "almost the same")

    def counted(change: float, noun: str) -> str:
        return words.counted(abs(change), noun, "more" if change > 0 else "fewer")

    def as_many(nouns: str, *shares: float) -> str:
        return words("about " * (not math.isclose(*shares)) + f"as many {nouns}")

    cases = counted(tp, "case") if tp else as_many("{cases}", other.tp, chosen.tp)
    alarms = counted(fp, "alarm") if fp else as_many("{alarms}", other.fp, chosen.fp)
    is_trade = tp > 0 and fp > 0
    # Under a later cut-off a case is not missed, but gets a milder action.
    found = words("{participle}") if words.step else "found"
    return Change("some", f"{cases} {found}", f"for {alarms}" if is_trade else f"and {alarms}")


@dataclass(frozen=True)
class Matrix:
    """The confusion matrix with its headings."""

    columns: tuple[str, str]
    rows: tuple[str, str]
    counts: Mapping[Outcome, str]
    names: dict[Outcome, str]
    description: str
    """A sentence with the file's own counts, even while `counts` are per base."""


def matrix(decision: Decision, *, in_file: bool = False) -> Matrix:
    words, point = words_of(decision), decision.point
    counts = cell_texts(point.shares, words.base)
    if in_file and point.sample.estimator.has_sizes:
        counts = {key: numbers.count(getattr(point.counts, key)) for key in OUTCOMES}
    template = description_of(decision.analysis).four_counts
    counted = (
        point.counts if point.sample.estimator.has_sizes else whole_people(point.shares, words.base)
    )
    return Matrix(
        (words("With {condition}"), "Without"),
        (words("{Participle}"), words("{Other_participle}")),
        counts,
        outcome_names(words),
        words(template, counts=four_counts(counted, words)),
    )
