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
def shares_by_level(model: Model, confidence: float) -> dict[float, Estimate]:
    """With Wilson intervals at their effective sizes. Empty unless it is a points score.

    Levels of under ten people are left out.
    """
    if not is_points_score(model):
        return {}
    cells, (case, control) = model.distribution.cells, model.stand_for
    shares = cells.cases / cells.people
    sizes = cells.people / (case * (1 - shares) + control * shares)
    return {
        float(cells.levels[at]): wilson(float(shares[at] * sizes[at]), float(sizes[at]), confidence)
        for at in np.flatnonzero(model.cells.people >= SMALLEST)
    }
