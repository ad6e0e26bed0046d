"""A measure's value or bound in plain words, as in "finds 99 of every 100 cancers"."""

from cutline.core.decision.choice import Criterion
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.report.text import numbers
from cutline.core.report.text.words import Words, listed

_PLAINLY = {
    "sensitivity": "finds {count} of every 100 {cases}",
    "specificity": "spares {count} of every 100 {people} without {condition}",
    "ppv": "is right for {count} of every 100 {participle}",
    "npv": "is right for {count} of every 100 {other_participle}",
    "flagged": "leads to {count} of every 100 {people} being {participle}",
    "prevalence": "is used where {count} of every 100 {people} have {condition}",
}


def in_100(share: float, bounds: numbers.Bounds = ()) -> str:
    return numbers.percent(share, bounds=bounds).removesuffix("%")


def doing(words: Words, measure: str, count: str) -> str:
    """What a rule does at so many in 100 of a measure. Its subject is the rule."""
    return words(_PLAINLY[measure], count=count)


def bound_phrase(words: Words, criterion: Criterion, base: int, *, broken: bool = False) -> str:
    """What a rule does when it keeps the criterion, or when it breaks it."""
    measure, sides = MEASURES[criterion.measure], ("at least", "at most")
    is_plain = criterion.measure in _PLAINLY
    if broken:
        sides = ("fewer than", "more than") if is_plain else ("below", "above")

    def spelled(bound: float) -> str:
        if measure.form == "per base":
            return f"{numbers.short(bound * base, 12)} per {base:,}"
        text = numbers.threshold(bound, measure.form == "share")
        return text.removesuffix("%") if is_plain else text

    bounds = zip(sides, (criterion.at_least, criterion.at_most), strict=True)
    limits = [f"{side} {spelled(bound)}" for side, bound in bounds if bound is not None]
    count = listed(limits, "or" if broken else "and")
    phrase = doing(words, measure.key, count) if is_plain else f"scores {count} on “{measure.name}”"
    if criterion.every_group:
        phrase += " in any group" if broken else " in every group"
    if criterion.applies_to == "interval":
        phrase += " (over its whole likely range)"
    return phrase
