"""The share with the outcome at each value of a points score, which a smooth curve can miss."""

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.estimate import Estimate, wilson
from cutline.core.data.small_groups import SMALLEST
from cutline.core.evidence.model import Model

MOST_VALUES = 20
PEOPLE_AT_A_VALUE = 30
"""The fewest that the median value must have."""


def is_points_score(model: Model) -> bool:
    people = model.cells.people
    is_coarse = len(people) <= MOST_VALUES and not (model.units.published or model.units.bins)
    return is_coarse and bool(np.median(people) >= PEOPLE_AT_A_VALUE)


@cached
def shares_by_level(model: Model, confidence: float, effect: float) -> dict[float, Estimate]:
    """For the levels of ten people or more, with Wilson intervals at their effective sizes.

    `effect` is the design effect of people with several rows.
    """
    cells, (case, control), found = model.distribution.cells, model.stand_for, {}
    for level, cases, people, seen in zip(
        cells.levels.tolist(), cells.cases, cells.people, model.cells.people, strict=True
    ):
        if seen >= SMALLEST:
            share = float(cases / people)
            size = people / (case * (1 - share) + control * share) if 0 < share < 1 else seen
            found[level] = wilson(share * size / effect, size / effect, confidence)
    return found
