"""How far the measures of a score that was counted in bins can be from those of its rows."""

import numpy as np

from cutline.core.caching import cached
from cutline.core.evidence.model import Model

COARSE_AUROC, COARSE_MEAN_RISK = 0.01, 0.1
"""The errors from which bins are too wide to judge a model by."""


@cached
def auroc_error(model: Model) -> float:
    """The most by which binning can have moved AUROC: half the share of pairs that share a bin."""
    bins = model.units.bins
    assert bins is not None
    middles, table = bins.middles[bins.lows < bins.highs], model.table
    within, above = table.at(middles), table.at(np.nextafter(middles, np.inf))
    cases, controls = within.tp - above.tp, within.fp - above.fp
    return float(np.sum(cases / within.cases * controls / within.controls) / 2)


def _mean_risk_error(model: Model) -> float:
    """The most by which binning can have moved the mean risk, as a share of it."""
    units, table = model.units, model.table
    assert units.bins is not None
    bins = units.bins
    within, above = table.at(bins.middles), table.at(np.nextafter(bins.middles, np.inf))
    people = within.tp + within.fp - above.tp - above.fp
    low, middle, high = (people @ units.risks(x) for x in (bins.lows, bins.middles, bins.highs))
    return float(max(middle - low, high - middle) / middle) if middle else 0.0


@cached
def has_coarse_bins(model: Model) -> bool:
    if model.units.bins is None:
        return False
    is_off = model.units.is_risk and _mean_risk_error(model) > COARSE_MEAN_RISK
    return is_off or auroc_error(model) > COARSE_AUROC
