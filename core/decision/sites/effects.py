"""Each site's value of a measure and its variance, on the scale on which sites are pooled."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.estimate import z_score
from cutline.core.data.units import EVERYONE, expit, logit
from cutline.core.decision.comparing.groups import design_effects
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.evidence.measures.closed_forms import slope_variance
from cutline.core.evidence.measures.discrimination import NO_VARIANCE
from cutline.core.evidence.sample import Sample
from cutline.core.policy.policy import Policy

Effect = tuple[float, float]
NONE = (math.nan, math.nan)
"""For a site that cannot give a measure."""


def _log_odds(hits: float, misses: float, design_effect: float) -> Effect:
    """At the effective counts. If either is 0, both get half a person more."""
    if not hits + misses > 0:
        return NONE
    half = 0.5 * (min(hits, misses) <= 0)
    hits, misses = hits / design_effect + half, misses / design_effect + half
    return math.log(hits / misses), 1 / hits + 1 / misses


def sensitivity(point: OperatingPoint) -> Effect:
    return _rate(point, point.counts.tp, point.counts.fn, (1, 0, math.nan, math.nan), 0)


def specificity(point: OperatingPoint) -> Effect:
    return _rate(point, point.counts.tn, point.counts.fp, (math.nan, math.nan, 0, 1), 1)


def _rate(
    point: OperatingPoint, right: float, wrong: float, cells: tuple[float, ...], outcome: int
) -> Effect:
    if not right + wrong > 0:
        return NONE
    repeats = point.sample.estimator.design_effect(point.policy, cells)
    return _log_odds(right, wrong, design_effects(point.sample)[outcome] * repeats)


@cached
def prevalence(site: Sample) -> Effect:
    totals, (case, control) = site.totals, site.estimator.weights
    if math.isnan(totals.cases):
        return NONE
    repeats = site.estimator.design_effect(Policy.of_cutoffs(0, EVERYONE), (1, 1, 0, 0))
    value, variance = _log_odds(totals.cases, totals.controls, design_effects(site)[0] * repeats)
    return value + math.log(case / control), variance


@cached
def _auroc(site: Sample) -> Effect:
    assert site.fits is not None
    area, variance = site.fits[0].measures["auroc"], site.models[0].auroc_variance
    if math.isnan(variance):
        variance = ((area.high - area.low) / 2 / z_score(site.settings.confidence)) ** 2
    if not (0 < area.value < 1 and variance > NO_VARIANCE):
        return NONE
    return float(logit(area.value)), variance / (area.value * (1 - area.value)) ** 2


@cached
def _oe_ratio(site: Sample) -> Effect:
    """Its variance is (1 − prevalence) / cases, where every row is one person."""
    assert site.fits is not None
    if not (ratio := site.fits[0].measures["oe_ratio"].value) > 0:
        return NONE
    share = site.prevalence
    if share == 1:
        return math.log(ratio), 0.5 / (site.totals.cases + 1) ** 2
    return math.log(ratio), (1 - share) ** 2 * prevalence(site)[1]


@cached
def _slope(site: Sample) -> Effect:
    assert site.fits is not None
    slope = site.fits[0].measures["calibration_slope"].value
    return (slope, slope_variance(site.models[0])) if math.isfinite(slope) else NONE


@dataclass(frozen=True)
class Pooled:
    """A measure that is pooled across sites."""

    effect: Callable[[OperatingPoint], Effect]
    back: Callable[[float], float]
    """From the scale of its effects."""
    needs_cutoff: bool = False
    needs_risks: bool = False


POOLED_MEASURES = {
    "sensitivity": Pooled(sensitivity, expit, needs_cutoff=True),
    "specificity": Pooled(specificity, expit, needs_cutoff=True),
    "auroc": Pooled(lambda point: _auroc(point.sample), expit),
    "oe_ratio": Pooled(lambda point: _oe_ratio(point.sample), np.exp, needs_risks=True),
    "calibration_slope": Pooled(lambda point: _slope(point.sample), float, needs_risks=True),
}
