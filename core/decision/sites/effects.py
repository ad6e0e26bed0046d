"""Each site's value of a measure and its variance, on the scale on which sites are pooled."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.estimate import z_score
from cutline.core.data.units import EVERYONE, expit, logit
from cutline.core.decision.comparing.design_effects import outcome_effects, share_effect
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.evidence.measures.closed_forms import slope_variance
from cutline.core.evidence.measures.discrimination import NO_VARIANCE
from cutline.core.evidence.sample import Sample
from cutline.core.policy.policy import Policy

Effect = tuple[float, float]
Counts = tuple[float, float]
"""The successes and the failures of a proportion, divided by its design effect."""
NONE = (math.nan, math.nan)
"""For a site that cannot give a measure."""


def _log_odds(counts: Counts) -> Effect:
    """With its variance, and Haldane's correction if either count is 0."""
    if not sum(counts) > 0:
        return NONE
    hits, misses = (each + 0.5 * (min(counts) <= 0) for each in counts)
    return math.log(hits / misses), 1 / hits + 1 / misses


def found_and_missed(point: OperatingPoint) -> Counts:
    return _effective(point, (point.counts.tp, point.counts.fn), (1, 0, math.nan, math.nan), 0)


def spared_and_flagged(point: OperatingPoint) -> Counts:
    return _effective(point, (point.counts.tn, point.counts.fp), (math.nan, math.nan, 0, 1), 1)


def is_overdrawn(point: OperatingPoint, outcome: int) -> bool:
    """Whether Kaplan-Meier puts more cases (0) or controls (1) among the flagged than in all."""
    counts = point.counts
    return point.is_estimable and math.isnan((counts.fn, counts.tn)[outcome])


def _effective(
    point: OperatingPoint, counts: Counts, cells: tuple[float, ...], outcome: int
) -> Counts:
    if is_overdrawn(point, outcome):
        # To leave it out would drop the very sites at which everyone was flagged.
        total = float((point.counts.cases, point.counts.controls)[outcome])
        counts = (0.0, total) if outcome else (total, 0.0)
    if not sum(counts) > 0:
        return NONE
    effect = share_effect(point, outcome, counts[outcome] / sum(counts))
    effect *= point.sample.estimator.design_effect(point.policy, cells)
    return counts[0] / effect, counts[1] / effect


@cached
def cases_and_controls(site: Sample) -> Counts:
    if math.isnan((totals := site.totals).cases):
        return NONE
    effect = outcome_effects(site)[0]
    effect *= site.estimator.design_effect(Policy.of_cutoffs(0, EVERYONE), (1, 1, 0, 0))
    return totals.cases / effect, totals.controls / effect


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
    return math.log(ratio), (1 - share) ** 2 * _log_odds(cases_and_controls(site))[1]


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
    "sensitivity": Pooled(lambda x: _log_odds(found_and_missed(x)), expit, needs_cutoff=True),
    "specificity": Pooled(lambda x: _log_odds(spared_and_flagged(x)), expit, needs_cutoff=True),
    "auroc": Pooled(lambda point: _auroc(point.sample), expit),
    "oe_ratio": Pooled(lambda point: _oe_ratio(point.sample), np.exp, needs_risks=True),
    "calibration_slope": Pooled(lambda point: _slope(point.sample), float, needs_risks=True),
}
