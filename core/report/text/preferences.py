"""A preference in words, as a record gives it."""

from fractions import Fraction

from cutline.core.policy.preference import Preference
from cutline.core.report.text import numbers
from cutline.core.report.text.words import Words

# By whether a miss is the worse error, or None if they are equal.
_COSTS = {
    True: "We count one missed {case} as being as bad as {ratio} {alarms}.",
    False: "We count one {alarm} as being as bad as {ratio} missed {cases}.",
    None: "We count a missed {case} and {a_alarm} as equally bad.",
}


def costs_sentence(preference: Preference, words: Words) -> str:
    ratio = numbers.short(float(max(preference.ratio, 1 / preference.ratio)))
    return words(_COSTS[None if ratio == "1" else preference.ratio > 1], ratio=ratio)


def risk_in_words(risk: Fraction) -> str:
    """As "1 in 10", "1 in 41 (2.44%)" or "15%": the percentage unless it is plain without."""
    percent = f"{numbers.short(float(100 * risk), 3 if risk < 0.999 else 8)}%"
    digits = str(risk.denominator).rstrip("0")
    if risk.numerator != 1 or len(digits) > 2:
        return percent
    one_in = f"1 in {risk.denominator:,}"
    return one_in if digits in ("1", "2", "4", "5") else f"{one_in} ({percent})"
