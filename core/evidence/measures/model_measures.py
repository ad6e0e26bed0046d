"""Every measure of a whole model. An entry here reaches the window, the JSON and the record."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypedDict

import numpy as np

from cutline.core.arrays import Floats, Numbers
from cutline.core.data.estimate import divide
from cutline.core.evidence.measures import calibration, discrimination
from cutline.core.evidence.measures.distribution import Distribution

Family = Literal["Discrimination", "Calibration", "Overall", "Classification", "Clinical utility"]
Proper = Literal["yes", "partly", "no"]
Form = Literal["number", "share", "per base"]


@dataclass(frozen=True, kw_only=True)
class Measure:
    """What there is to say about a measure, whichever way it is computed."""

    key: str
    name: str
    family: Family
    meaning: str
    """One line. It may name {case}, {people} and the other nouns."""
    proper: Proper
    """Whether the true risks score best ("yes"), or at least no worse than any ("partly").

    The classes follow Van Calster et al., Lancet Digital Health 2025.
    """
    cost_aware: bool = False
    first: bool = False
    """Among the few that are shown before the rest are asked for."""
    form: Form = "number"


@dataclass(frozen=True, kw_only=True)
class ModelMeasure(Measure):
    formula: Callable[[Distribution], Numbers]
    bounds: tuple[float, float] = (0, 1)
    noise: Callable[[Distribution, Distribution], Numbers] | None = None
    """For a distance from perfect calibration: that distance from an original to its replicates.

    Noise raises such a measure, and raises its replicates again, so their percentiles miss it.
    """
    squared: bool = False
    """Whether it is the square of such a distance."""
    smoothed: Callable[[Distribution], Numbers] | None = None
    """For a measure that isotonic regression inflates: the same by the smooth curve.

    Its replicates give the lower end of the interval.
    """

    @property
    def needs_risks(self) -> bool:
        return self.family != "Discrimination"

    def of(self, distribution: Distribution) -> Numbers:
        with np.errstate(invalid="ignore", over="ignore"):
            return self.formula(distribution)


def _cox_snell(distribution: Distribution) -> Numbers:
    return -np.expm1(2 * (distribution.log_loss - distribution.null_log_loss))


class _Distance(TypedDict):
    formula: Callable[[Distribution], Numbers]
    noise: Callable[[Distribution, Distribution], Numbers]


def _of_gaps(summary: Callable[[Distribution, Floats], Numbers]) -> _Distance:
    """A summary of the gaps between the smooth curve and the risks."""
    return {
        "formula": lambda t: summary(t, np.abs(t.curve - t.cells.risks)),
        "noise": lambda original, t: summary(t, np.abs(t.curve - original.curve)),
    }


def _eci(t: Distribution, gaps: Floats) -> Numbers:
    spread = (np.asarray(t.prevalence)[..., None] - t.cells.risks) ** 2
    return divide(t.average(gaps**2), t.average(spread))


def _given_both(distribution: Distribution, value: Numbers) -> Numbers:
    return np.where(distribution.uncertainty > 0, value, np.nan)


ANY = (-math.inf, math.inf)
AT_MOST_ONE = (-math.inf, 1)
POSITIVE = (0, math.inf)

_discrimination = partial(ModelMeasure, family="Discrimination", proper="partly")
_calibration = partial(ModelMeasure, family="Calibration", proper="partly")
_overall = partial(ModelMeasure, family="Overall", proper="yes")

MODEL_MEASURES = (
    _discrimination(
        key="auroc",
        name="AUROC",
        meaning="The chance that {a_person} with {condition} outscores one without; 0.5 is chance",
        first=True,
        formula=lambda t: discrimination.auroc(t.corners),
    ),
    _discrimination(
        key="average_precision",
        name="Average precision",
        meaning="PPV averaged over all sensitivities; guessing scores the prevalence",
        first=True,
        formula=lambda t: _given_both(t, discrimination.average_precision(t.corners)),
    ),
    _discrimination(
        key="auprc",
        name="AUPRC",
        meaning="The area under the interpolated precision-recall curve",
        formula=lambda t: _given_both(t, discrimination.auprc(t.corners, t.one_case)),
    ),
    _discrimination(
        key="partial_auroc",
        name="Partial AUROC",
        meaning="The ROC area where sensitivity is 80% or more; 0.2 is the most",
        bounds=(0, 0.2),
        formula=lambda t: discrimination.partial_auroc(t.corners),
    ),
    _calibration(
        key="oe_ratio",
        name="Observed / expected",
        meaning="{Cases} seen over {cases} predicted; above 1, risks are too low on average",
        first=True,
        bounds=POSITIVE,
        formula=lambda t: divide(t.prevalence, t.mean_risk),
    ),
    _calibration(
        key="calibration_slope",
        name="Calibration slope",
        meaning="1 is ideal; below 1, risks are too extreme, and above 1 too timid",
        first=True,
        bounds=ANY,
        formula=lambda t: t.line[..., 1],
    ),
    _calibration(
        key="calibration_intercept",
        name="Calibration intercept",
        meaning="0 is ideal; above 0, risks are too low on average (in log odds)",
        bounds=ANY,
        formula=lambda t: calibration.fit_intercept(t.cells.scored),
    ),
    _calibration(
        key="ici",
        name="Mean gap (ICI)",
        meaning="The mean gap between a risk and the smooth calibration curve",
        proper="yes",
        **_of_gaps(Distribution.average),
    ),
    _calibration(
        key="e50",
        name="Median gap (E50)",
        meaning="Half of the risks are nearer than this to the calibration curve",
        **_of_gaps(lambda t, gaps: t.quantile(gaps, 0.5)),
    ),
    _calibration(
        key="e90",
        name="90th percentile gap (E90)",
        meaning="Nine risks in ten are nearer than this to the calibration curve",
        **_of_gaps(lambda t, gaps: t.quantile(gaps, 0.9)),
    ),
    _calibration(
        key="emax",
        name="Largest gap (Emax)",
        meaning="The largest gap between a risk and the calibration curve",
        **_of_gaps(lambda t, gaps: (gaps * (t.cells.people > 0)).max(axis=-1)),
    ),
    _calibration(
        key="eci",
        name="ECI",
        meaning="The squared gap to the curve, relative to the risks' distance from the prevalence",
        proper="yes",
        bounds=POSITIVE,
        squared=True,
        **_of_gaps(_eci),
    ),
    _calibration(
        key="ece",
        name="Grouped gap (ECE)",
        meaning="The mean gap between risk and outcome in ten groups of equal size",
        proper="yes",
        formula=lambda t: np.abs(t.decile_errors).sum(axis=-1),
        noise=lambda original, t: np.abs(t.decile_errors - original.decile_errors).sum(axis=-1),
    ),
    _overall(
        key="brier",
        name="Brier score",
        meaning="The risks' mean squared error, so lower is better",
        first=True,
        formula=lambda t: t.brier,
    ),
    _overall(
        key="brier_miscalibration",
        name="Brier: miscalibration",
        meaning="The part of the Brier score that recalibration could remove",
        proper="partly",
        formula=lambda t: t.brier - t.isotonic_brier,
        smoothed=lambda t: t.brier - t.smooth_brier,
    ),
    _overall(
        key="brier_discrimination",
        name="Brier: discrimination",
        meaning="The part that the model's ranking takes off; more is better",
        proper="partly",
        formula=lambda t: t.uncertainty - t.isotonic_brier,
        smoothed=lambda t: t.uncertainty - t.smooth_brier,
    ),
    _overall(
        key="brier_uncertainty",
        name="Brier: uncertainty",
        meaning="The Brier score of giving everyone the prevalence; no model changes it",
        proper="no",
        bounds=(0, 0.25),
        formula=lambda t: t.uncertainty,
    ),
    _overall(
        key="scaled_brier",
        name="Scaled Brier score",
        meaning="1 is perfect; 0 is no better than giving everyone the prevalence",
        bounds=AT_MOST_ONE,
        formula=lambda t: 1 - divide(t.brier, t.uncertainty),
    ),
    _overall(
        key="log_loss",
        name="Log loss",
        meaning="The usual training loss; one wrong risk of exactly 0 or 1 makes it infinite",
        bounds=POSITIVE,
        formula=lambda t: t.log_loss,
    ),
    _overall(
        key="log_likelihood",
        name="Log-likelihood",
        meaning="Log loss summed over all {people}, with the sign turned",
        bounds=(-math.inf, 0),
        formula=lambda t: -t.log_loss * t.n,
    ),
    _overall(
        key="mcfadden_r2",
        name="McFadden R²",
        meaning="The share of log loss saved against giving everyone the prevalence",
        bounds=AT_MOST_ONE,
        formula=lambda t: 1 - divide(t.log_loss, t.null_log_loss),
    ),
    _overall(
        key="cox_snell_r2",
        name="Cox-Snell R²",
        meaning="The gain in likelihood for each {person}; it cannot reach 1",
        bounds=AT_MOST_ONE,
        formula=_cox_snell,
    ),
    _overall(
        key="nagelkerke_r2",
        name="Nagelkerke R²",
        meaning="Cox-Snell R², rescaled so that a perfect model reaches 1",
        bounds=AT_MOST_ONE,
        formula=lambda t: divide(_cox_snell(t), 1 - np.exp(-2 * t.null_log_loss)),
    ),
    _overall(
        key="discrimination_slope",
        name="Discrimination slope",
        meaning="The mean risk with {condition} minus that without; it rewards overconfidence",
        proper="no",
        bounds=(-1, 1),
        formula=lambda t: _given_both(t, t.mean_risks[0] - t.mean_risks[1]),
    ),
    _overall(
        key="mean_absolute_error",
        name="Mean absolute error",
        meaning="The mean distance from risk to outcome; it rewards overconfidence",
        proper="no",
        formula=lambda t: (
            t.prevalence * (1 - t.mean_risks[0]) + (1 - t.prevalence) * t.mean_risks[1]
        ),
    ),
)
