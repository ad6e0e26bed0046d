"""A group's measures without the bootstrap, which would take minutes for a thousand groups."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.data.estimate import Estimate, divide, normal, wilson
from cutline.core.data.units import expit
from cutline.core.evidence.measures.calibration import residual_variance
from cutline.core.evidence.measures.logistic import covariance
from cutline.core.evidence.measures.model_measures import MODEL_MEASURES
from cutline.core.evidence.model import Model

_MEASURES = {each.key: each for each in MODEL_MEASURES}


def slope_variance(model: Model) -> float:
    """Of the calibration slope: Wald's, or the sandwich estimate if people have weights."""
    cells, (intercept, slope) = model.distribution.cells.scored, model.distribution.line
    if math.isnan(slope):
        return math.nan
    fitted = expit(intercept + slope * cells.positions)
    design = np.stack([np.ones_like(fitted), cells.positions - cells.positions.mean()], axis=1)
    noise = residual_variance(cells, fitted, model.stand_for)
    return float(covariance(design, cells.people * fitted * (1 - fitted), noise)[1, 1])


def _share(
    model: Model, share: float, of_cases: Floats, of_controls: Floats, confidence: float
) -> Estimate:
    """Wilson's interval at the effective size, from each cell's influence on the share."""
    cells, (case, control) = model.distribution.cells, model.stand_for
    squares = case * cells.cases @ of_cases**2 + control * cells.controls @ of_controls**2
    size = share * (1 - share) * model.distribution.n**2 / squares if squares > 0 else 0
    size = size or sum(model.observed)
    return wilson(share * size, size, confidence)


def _oe_ratio(model: Model, value: float, confidence: float) -> Estimate:
    table = model.distribution
    expected, risk = value * table.cells.risks, float(table.mean_risk)
    seen = _share(model, float(table.prevalence), 1 - expected, expected, confidence)
    return Estimate(value, divide(seen.low, risk), divide(seen.high, risk))


def _brier(model: Model, value: float, confidence: float) -> Estimate:
    if not min(model.observed) >= 1:
        return Estimate(value)
    risks = model.distribution.cells.risks
    return _share(model, value, (1 - risks) ** 2 - value, risks**2 - value, confidence)


def _average_precision(model: Model, value: float, confidence: float) -> Estimate:
    """As if it were a share of the cases."""
    return wilson(value * model.observed[0], model.observed[0], confidence)


_INTERVALS: dict[str, Callable[[Model, float, float], Estimate]] = {
    "auroc": lambda model, _, confidence: model.auroc(confidence),
    "average_precision": _average_precision,
    "oe_ratio": _oe_ratio,
    "calibration_slope": lambda model, x, confidence: normal(x, slope_variance(model), confidence),
    "brier": _brier,
}


@dataclass(frozen=True, eq=False)
class GroupMeasures(Mapping[str, Estimate]):
    """Each is computed when it is first asked for. Only the main ones have intervals."""

    model: Model
    confidence: float

    def __iter__(self) -> Iterator[str]:
        is_risk = self.model.units.is_risk
        return (each.key for each in MODEL_MEASURES if is_risk or not each.needs_risks)

    def __len__(self) -> int:
        return len(list(iter(self)))

    @cached
    def __getitem__(self, key: str) -> Estimate:
        if _MEASURES[key].needs_risks and not self.model.units.is_risk:
            raise KeyError(key)
        value = float(_MEASURES[key].of(self.model.distribution))
        if key not in _INTERVALS or not math.isfinite(value):
            return Estimate(value)
        interval = _INTERVALS[key](self.model, value, self.confidence)
        return Estimate(value, float(interval.low), float(interval.high))
