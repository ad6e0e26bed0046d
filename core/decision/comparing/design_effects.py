"""Kish's design effects of unequal weights, from sampling or from censoring."""

import math

import numpy as np

from cutline.core.arrays import Booleans, Floats
from cutline.core.caching import cached
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.evidence.sample import Sample

FEW_PEOPLE = 20
"""Fewer can have small weights by chance, so their cell's effect is at least its outcome's."""


def _weights(sample: Sample) -> tuple[Booleans, Floats, Floats] | None:
    """Each row's outcome, weight and people. None if everyone has the weight 1.

    Whole weights count people. Under any others, a row is taken as one person at most.
    """
    if sample.models[0].table.cases.weights is None:
        return None
    rows = sample.rows()
    event, weight = sample.estimator.outcomes(rows)
    assert weight is not None
    people = rows.row_weights
    if np.any(people != people.round()):
        people = people.clip(max=1)
    return None if np.array_equal(weight, people) else (event, weight, people)


@cached
def outcome_effects(sample: Sample) -> tuple[float, float]:
    """For the cases and for the controls."""
    if (weighted := _weights(sample)) is None:
        return 1.0, 1.0
    event, weight, people = weighted
    case, control = (
        float(np.average((weight / people)[x], weights=weight[x])) if weight[x].any() else 1.0
        for x in (event, ~event)
    )
    return case, control


@cached
def cell_effects(point: OperatingPoint) -> Floats:
    """For TP, FN, FP and TN, whose weights differ where low scores were undersampled."""
    sample = point.sample
    by_outcome = np.repeat(outcome_effects(sample), 2)
    if (by_outcome == 1).all() or not point.is_estimable:
        return by_outcome
    weighted = _weights(sample)
    assert weighted is not None
    event, weight, people = weighted
    (flagged,) = point.policy.flagged(sample.kept_rows[1])
    cells = 2 * ~event + ~flagged
    total, squared, seen = (
        np.bincount(cells, each, minlength=4)
        for each in (weight, weight**2 / people, people * (weight > 0))
    )
    own: Floats = np.divide(squared, total, out=np.full(4, math.nan), where=total > 0)
    # For an empty cell, outcome and flag are taken to multiply the weight independently.
    tp, fn, fp, tn = own
    implied = fn * fp / tn, tp * tn / fp, tp * tn / fn, fn * fp / tp
    sparse = seen < FEW_PEOPLE
    own[sparse] = np.fmax(np.where(total > 0, own, implied), by_outcome)[sparse]
    return own


def share_effect(point: OperatingPoint, outcome: int, flagged: float) -> float:
    """For the share `flagged` of the cases (0) or of the controls (1), by the delta method."""
    above, below = cell_effects(point).reshape(2, 2)[outcome].tolist()
    return float(above + flagged * (below - above))
