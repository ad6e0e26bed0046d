"""The four outcomes as whole people."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from cutline.core.caching import cached
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.policy.counts import Confusion
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.words import Words, words_for

Outcome = Literal["tp", "fp", "fn", "tn"]
OUTCOMES: tuple[Outcome, ...] = ("tp", "fp", "fn", "tn")
FEWEST_CASES = 20
DOTS = 1000

Crowd = tuple[tuple[Outcome, int], ...]


def words_of(decision: Decision) -> Words:
    return words_for(decision.choice.nouns, decision.choice.analyst)


@cached
def base_of(analysis: Analysis) -> int:
    """1,000, or a larger power of ten for an outcome so rare that 1,000 would hold too few."""
    prevalence = analysis.reported.prevalence
    return int(10 ** max(3, math.ceil(math.log10(FEWEST_CASES / prevalence) - 1e-9)))


def per(analysis: Analysis) -> str:
    return f"per {base_of(analysis):,}"


@lru_cache(maxsize=64)
def whole_people(shares: Confusion, base: int) -> Confusion:
    """Rounded within each outcome, so that the cells add up and the cases never change."""

    def part(flagged: float, total: float, people: int) -> float:
        share = flagged / total if total else 0.0
        return share if math.isnan(share) else float(round(share * people))

    cases = round(shares.prevalence * base)
    tp, fp = part(shares.tp, shares.cases, cases), part(shares.fp, shares.controls, base - cases)
    return Confusion(tp, fp, float(cases), float(base - cases))


@lru_cache(maxsize=64)
def cell_texts(shares: Confusion, base: int) -> Mapping[Outcome, str]:
    """A cell that holds someone never reads 0."""
    whole = whole_people(shares, base)
    texts = {}
    for outcome in OUTCOMES:
        rounded, real = getattr(whole, outcome), getattr(shares, outcome)
        unseen = rounded == 0 and real > 1e-9 * shares.n
        texts[outcome] = "<1" if unseen else numbers.count(real if math.isnan(real) else rounded)
    return texts


def crowd(decision: Decision) -> Crowd:
    """The dots of the icon array, cases first. None if the counts cannot be estimated."""
    dots = whole_people(decision.point.shares, DOTS)
    if math.isnan(dots.fn + dots.tn):
        return ()
    order: tuple[Outcome, ...] = ("tp", "fn", "fp", "tn")
    return tuple((outcome, int(getattr(dots, outcome))) for outcome in order)


def outcome_names(words: Words) -> dict[Outcome, str]:
    return {
        "tp": words.either("found", "true positives"),
        "fp": words("{alarms}"),
        "fn": words.either("missed", "false negatives"),
        "tn": words.either("rightly spared", "true negatives"),
    }


def four_counts(counts: Confusion, words: Words) -> str:
    names = outcome_names(words) | {"fp": words("{alarm}" if counts.fp == 1 else "{alarms}")}
    return ", ".join(f"{numbers.count(getattr(counts, key))} {names[key]}" for key in OUTCOMES)


def difference_in_people(other: Confusion, chosen: Confusion, base: int, words: Words) -> str:
    """As in "8 more cancers found for 45 more needless referrals"."""
    if math.isnan(other.tp + chosen.tp):
        return numbers.NOT_ESTIMABLE
    theirs, ours = whole_people(other, base), whole_people(chosen, base)
    found, alarms = theirs.tp - ours.tp, theirs.fp - ours.fp
    if not found and not alarms:
        return "the same" if (other.tp, other.fp) == (chosen.tp, chosen.fp) else "almost the same"

    def change(number: float, noun: str) -> str:
        if not number:
            return words(f"as many {{{noun}s}}")
        return words.counted(abs(number), noun, "more" if number > 0 else "fewer")

    joint = "for" if found > 0 and alarms > 0 else "and"
    return f"{change(found, 'case')} found {joint} {change(alarms, 'alarm')}"


@dataclass(frozen=True)
class Matrix:
    """The confusion matrix with its headings."""

    columns: tuple[str, str]
    rows: tuple[str, str]
    counts: Mapping[Outcome, str]
    names: dict[Outcome, str]
    description: str
    """The file's own counts, whichever are shown."""


def matrix(decision: Decision, *, in_file: bool = False) -> Matrix:
    words, point = words_of(decision), decision.point
    counts = cell_texts(point.shares, base_of(decision.analysis))
    if in_file:
        counts = {key: numbers.count(getattr(point.counts, key)) for key in OUTCOMES}
    return Matrix(
        (words("{Case}"), words("No {case}")),
        (words("{Participle}"), words("Not {participle}")),
        counts,
        outcome_names(words),
        description_of(decision.analysis).four_counts.format(
            counts=four_counts(point.counts, words)
        ),
    )
