"""Statistics of a decision that several sentences, tables and plots go by. No wording is here."""

import math
from typing import Literal

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.estimate import Estimate, divide, z_score
from cutline.core.data.units import logit
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.line_fit import MATERIAL
from cutline.core.evidence.candidates import METRICS, Metric
from cutline.core.evidence.measures.binning_error import has_coarse_bins
from cutline.core.evidence.measures.points_scores import shares_by_level
from cutline.core.evidence.sample import Sample

FEW_SCORES = 4
"""With no more distinct scores than this, the calibration curve is not read between them."""
SURE = 3.0
"""Standard errors. A calibrated model is this far off by chance about once in 400 samples."""
FEWEST_EXPECTED = 0.001
"""The cases, or the controls, to expect in the whole study if everyone had one risk."""

Miscalibration = Literal["low at cut-off", "high at cut-off", "low", "high", "extreme", "timid"]


def observed_by_level(sample: Sample, index: int) -> dict[float, Estimate]:
    return shares_by_level(sample.models[index], sample.settings.confidence)


@cached
def observed_at(decision: Decision, index: int) -> Estimate:
    """The share with the outcome at a model's cut-off, by its smooth curve unless it is counted."""
    sample, level = decision.analysis.reported, decision.cutoffs[index].level
    smooth = sample.fits[index].smooth if sample.fits else None
    scores = sample.models[index].cells.levels
    if sample.models[index].units.published:
        # A paper's figures are for whole zones, and not for a score.
        return Estimate()
    if counted := observed_by_level(sample, index) if sample.fits else {}:
        is_between_risks = sample.models[index].units.is_risk and level not in scores
        if not is_between_risks:
            return counted.get(level, Estimate())
    if smooth is None or math.isnan(level) or (len(scores) <= FEW_SCORES and level not in scores):
        return Estimate()
    return Estimate() if is_fit_extreme(decision, index) else smooth.at(level)


def is_fit_extreme(decision: Decision, index: int) -> bool:
    """Whether the smooth curve at the cut-off is nearer 0 or 1 than the data could show.

    It runs off so when the spline separates the outcomes, and its standard error then fails too.
    """
    sample = decision.analysis.reported
    if not sample.fits or (smooth := sample.fits[index].smooth) is None:
        return False
    risk, (cases, controls) = smooth.at(decision.cutoffs[index].level).value, sample.observed
    expected = (
        divide(risk * cases, sample.prevalence),
        divide((1 - risk) * controls, 1 - sample.prevalence),
    )
    return bool(min(expected) < FEWEST_EXPECTED)


def miscalibration(decision: Decision) -> Miscalibration | None:
    """How the primary model's risks are clearly wrong: at the cut-off, on average or in slope."""
    model, fits = decision.analysis.primary, decision.analysis.reported.fits
    if fits is None or not model.units.is_risk or model.is_yes_no or has_coarse_bins(model):
        return None
    smooth, measures = fits[0].smooth, fits[0].measures
    if decision.cutoffs and smooth is not None and 0 < decision.cutoff.threshold < 1:
        gap = float(logit(observed_at(decision, 0).value) - logit(decision.cutoff.threshold))
        error = np.interp(decision.cutoff.level, smooth.levels, smooth.error)
        counted = observed_by_level(decision.analysis.reported, 0).get(decision.cutoff.level)
        if counted and 0 < counted.value < 1:
            # Wilson's interval is symmetric in log odds.
            z = z_score(decision.analysis.settings.confidence)
            error = (logit(counted.high) - logit(counted.value)) / z
        if math.isfinite(gap) and abs(gap) > max(MATERIAL, SURE * error):
            return "low at cut-off" if gap > 0 else "high at cut-off"
    intercept, slope = measures["calibration_intercept"].value, measures["calibration_slope"].value
    intercept_z, slope_z = model.calibration_tests
    if abs(intercept_z) > SURE and abs(intercept) > MATERIAL:
        return "low" if intercept > 0 else "high"
    if abs(slope_z) > SURE and not abs(slope - 1) <= MATERIAL:
        return "extreme" if slope_z < 0 else "timid"
    return None


def bounds_on(decision: Decision, key: str) -> tuple[float, ...]:
    """What the rule in use and the criteria ask of a measure."""
    bounds = [x for each in decision.choice.criteria if each.measure == key for x in each.bounds]
    targets = decision.cutoff.rule.targets if decision.cutoffs else ()
    return (*bounds, *(x.bound for x in targets if x.bound and x.definition.measure == key))


def excluded_share(decision: Decision) -> float:
    return float(decision.origin.excluded / (decision.origin.excluded + decision.sample.totals.n))


def selection_metric(decision: Decision) -> Metric | None:
    """What picked the primary model from the candidates. None if the user named it."""
    return METRICS.get(decision.analysis.cohort.origin.options.select_by or "")
