"""What a further study is worth to the decision: the expected value of sample information."""

import math
from dataclasses import dataclass

from cutline.core.decision.decision import Decision

MULTIPLES = (0.5, 1, 2, 5)
"""Of the present study's size."""


@dataclass(frozen=True)
class StudyValue:
    people: int
    net_benefit: float
    """Gained for each person to whom the decision will apply."""
    chance_of_change: float


def _studied(decision: Decision) -> float:
    rows = decision.sample.kept_rows[0]
    return rows.people if rows.has_repeats else decision.sample.size


def _round(people: float) -> int:
    return max(round(float(f"{people:.2g}")), 1)


def value_of(decision: Decision, people: int | None = None) -> StudyValue | None:
    """By default of the size asked for, or else of another like this one.

    None without costs or the bootstrap.
    """
    if decision.comparison is None or math.isnan(decision.comparison.evpi):
        return None
    people = people or decision.choice.more or _round(_studied(decision))
    share = people / (people + _studied(decision))
    return StudyValue(people, *decision.comparison.after_study(share))


def values(decision: Decision) -> list[StudyValue]:
    sizes = {_round(each * _studied(decision)) for each in MULTIPLES} | {decision.choice.more}
    found = (value_of(decision, each) for each in sorted(filter(None, sizes)))
    return list(filter(None, found))
