"""The people that a validation study needs for a wanted precision (Riley et al., Stat Med 2021).

Each formula takes the standard error wanted, and the prevalence and performance seen so far.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from cutline.core.data.estimate import divide, z_score
from cutline.core.data.units import expit
from cutline.core.decision.decision import Decision
from cutline.core.options.parsing import USUAL_WIDTHS


@dataclass(frozen=True)
class Need:
    measure: str
    width: float
    people: float
    """NaN where the measure is not defined."""
    cases: float


def _oe_ratio(decision: Decision, error: float) -> float:
    share = decision.analysis.reported.prevalence
    z = z_score(decision.analysis.settings.confidence)
    # The interval is symmetric on the log scale, around 1.
    return (1 - share) / (share * (math.asinh(error * z) / z) ** 2)


def _slope(decision: Decision, error: float, line: tuple[float, float] = (0, 1)) -> float:
    """From the Fisher information, if the true risks have this calibration intercept and slope."""
    cells = decision.analysis.primary.distribution.cells.scored
    logits, risks = cells.positions, expit(line[0] + line[1] * cells.positions)
    weights = cells.people * risks * (1 - risks) / cells.people.sum()
    information = float(weights @ (logits - weights @ logits / weights.sum()) ** 2)
    return 1 / (error**2 * information) if information > 1e-20 else math.nan


def _auroc(decision: Decision, error: float) -> float:
    """Newcombe's variance, solved for n."""
    share = decision.analysis.reported.prevalence
    area = decision.analysis.primary.auroc(decision.analysis.settings.confidence).value
    scale = area * (1 - area) / (share * (1 - share) * error**2)
    spread = (1 - area) / (2 - area) + area / (1 + area)
    half = scale * spread / 4
    return half + math.sqrt(half**2 + scale * (1 - spread))


def _net_benefit(decision: Decision, error: float) -> float:
    if not decision.cutoffs or decision.choice.second_test:
        return math.nan
    shares = decision.point.shares
    share, found, spared = shares.prevalence, shares.sensitivity, shares.specificity
    weight = divide(1 - share, share * decision.ratio) ** 2
    variance = found * (1 - found) / share + weight * spared * (1 - spared) / (1 - share)
    return float(variance + weight * (1 - spared) ** 2 / (share * (1 - share))) / error**2


_FORMULAS: dict[str, Callable[[Decision, float], float]] = {
    "oe_ratio": _oe_ratio,
    "calibration_slope": _slope,
    "auroc": _auroc,
    "standardized_net_benefit": _net_benefit,
}
NEED_RISKS = ("oe_ratio", "calibration_slope")
MANY_MORE = 1.2
"""With too few people by this factor, an interval is a tenth wider than planned."""


def _need(decision: Decision, measure: str, formula: Callable[[Decision, float], float]) -> Need:
    """A result without any variance, such as an AUROC of 1, gives no size."""
    width, people = (USUAL_WIDTHS | dict(decision.choice.width))[measure], math.nan
    if decision.analysis.primary.units.is_risk or measure not in NEED_RISKS:
        people = formula(decision, width / 2 / z_score(decision.analysis.settings.confidence))
    people = float(math.ceil(people)) if 1e-9 < people < math.inf else math.nan
    sample = decision.sample if formula is _net_benefit else decision.analysis.reported
    return Need(measure, width, people, -(-people * sample.prevalence // 1))


def needs(decision: Decision) -> list[Need]:
    return [_need(decision, measure, _FORMULAS[measure]) for measure in USUAL_WIDTHS]


def slope_as_seen(decision: Decision) -> Need | None:
    """For the slope if the risks are as miscalibrated as here, where that takes many more."""
    model = decision.analysis.primary
    if not model.units.is_risk or math.isnan((line := model.distribution.line)[1]):
        return None
    seen = _need(decision, "calibration_slope", partial(_slope, line=(line[0], line[1])))
    is_more = seen.people > MANY_MORE * _need(decision, "calibration_slope", _slope).people
    return seen if is_more else None
