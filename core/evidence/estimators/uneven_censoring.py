"""A check of the assumption that censoring does not depend on the score."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.evidence.estimators.survival import (
    CASE,
    CENSORED,
    FOLLOWED,
    FlaggedRisk,
    exposed_to_censoring,
    incidence,
    still_uncensored,
)

BANDS = 4
CLEAR = 3.5
"""In standard errors."""
MATERIAL = 0.1
"""As a share of the band's own risk."""
FEWEST_CASES = 10
SMALLEST_BAND = 0.05
"""A band with too few cases is checked only if it holds this share of everyone."""


@dataclass(frozen=True)
class UnevenCensoring:
    """In a band of the scores, two estimates of the risk at the horizon."""

    weighted: float
    """By the censoring weights of everyone together."""
    own: float
    """By Aalen-Johansen, within the band. NaN if nobody in it is followed to the horizon."""


def _tables(risk: FlaggedRisk) -> list[Floats]:
    """One for each quarter of the scores, as far as ties allow."""
    everyone = risk.everyone
    assert everyone.weights is not None
    quartiles = everyone.quantiles(np.arange(1, BANDS) / BANDS)
    ends = (everyone.levels.searchsorted(quartiles, side) for side in ("left", "right"))
    places = np.unique([0, len(risk.bins), *np.concatenate(list(ends))])
    return [risk.status.table(risk.bins[a:b], everyone.weights[a:b]) for a, b in pairwise(places)]


@cached
def uneven_censoring(risk: FlaggedRisk) -> UnevenCensoring | None:
    """The band whose risk is most distorted, among those whose censoring clearly differs.

    Each band is set against the rest by a log-rank test, with censoring as the event.
    """
    tables = _tables(risk)
    whole = np.sum(tables, axis=0)
    exposed, uncensored = exposed_to_censoring(whole), still_uncensored(whole)
    # Heavy weights do not add to the evidence.
    weight = max(whole.sum() / len(risk.bins), 1) if (risk.status.people % 1).any() else 1
    found = []
    for table in tables:
        has_cases = table[CASE].sum() >= FEWEST_CASES
        if not has_cases and table.sum() < SMALLEST_BAND * whole.sum():
            continue
        share = exposed_to_censoring(table) / np.maximum(exposed, 1e-30)
        excess = table[CENSORED].sum() - whole[CENSORED] @ share
        variance = weight * whole[CENSORED] @ (share * (1 - share))
        if not excess**2 > CLEAR**2 * variance > 0:
            continue
        if table[CENSORED].any() and not table[FOLLOWED].any():
            return UnevenCensoring(weighted=math.nan, own=math.nan)
        weights = np.divide(table, uncensored, out=np.zeros_like(table), where=uncensored > 0)
        weights[CENSORED] = 0
        weighted, own = float(weights[CASE].sum() / weights.sum()), float(incidence(table))
        if has_cases and abs(weighted - own) >= MATERIAL * own:
            found.append(UnevenCensoring(weighted, own))
    return max(found, key=lambda each: abs(each.weighted - each.own), default=None)
