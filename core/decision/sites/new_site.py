"""Draws of a new site's prevalence, sensitivity and specificity (after Wynants et al. 2018).

Each has the t distribution of its own prediction interval, on the logit scale. They are joined by
their correlations between sites: where the outcome is common, sensitivity tends to be higher.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.data.estimate import TIE
from cutline.core.data.units import expit
from cutline.core.evidence.measures.meta_analysis import RandomEffects, random_effects
from cutline.core.policy.counts import Confusion

DRAWS = 8000


@lru_cache(maxsize=1)
def _normals() -> Floats:
    """Always the same, so that the chance moves smoothly and no seed changes it."""
    half = np.random.default_rng(0).standard_normal((3, DRAWS // 2))
    return np.concatenate([half, -half], axis=1)


@lru_cache(maxsize=16)
def _stretch(freedom: int) -> Floats:
    """What turns those normals into t variates, at evenly spaced quantiles."""
    from scipy.special import chdtri

    return np.asarray(np.sqrt(freedom / chdtri(freedom, (np.arange(DRAWS) + 0.5) / DRAWS)))


def _correlations(effects: Sequence[Floats], fits: Sequence[RandomEffects]) -> Floats:
    """By the method of moments. Within a site the three estimates are independent."""
    pairs = list(zip(effects, fits, strict=True))
    gaps = [each[:, 0] - fit.mean for each, fit in pairs]
    precisions = [(each[:, 1] + fit.tau**2) ** -0.5 for each, fit in pairs]
    matrix = np.eye(len(fits))
    for one, other in combinations(range(len(fits)), 2):
        products, weights = gaps[one] * gaps[other], precisions[one] * precisions[other]
        both, scale = np.isfinite(products * weights), fits[one].spread * fits[other].spread
        if (sites := np.count_nonzero(both)) > 1 and scale > TIE:
            between = np.average(products[both], weights=weights[both]) * sites / (sites - 1)
            most = fits[one].tau * fits[other].tau
            of_means = between / sites
            matrix[one, other] = matrix[other, one] = (
                np.clip(between, -most, most) + of_means
            ) / scale
    return matrix


def draws(effects: Sequence[Floats]) -> Confusion | None:
    """The shares of a new site's people. None with fewer than three sites for any measure.

    `effects` has each site's logit and its variance, for prevalence, sensitivity and specificity.
    """
    fits = [random_effects(*each.T) for each in effects]
    if min(each.studies for each in fits) < 3:
        return None
    # Correlations that were estimated pair by pair need not be those of any distribution.
    values, vectors = np.linalg.eigh(_correlations(effects, fits))
    root = (vectors * np.sqrt(values.clip(0))) @ vectors.T
    normals = root / np.linalg.norm(root, axis=1, keepdims=True) @ _normals()
    prevalence, sensitivity, specificity = (
        expit(fit.mean + fit.spread * _stretch(fit.studies - 2) * own)
        for fit, own in zip(fits, normals, strict=True)
    )
    others = 1 - prevalence
    return Confusion(prevalence * sensitivity, others * (1 - specificity), prevalence, others)


def chance_useful(drawn: Confusion, ratio: float, harm: float, *, can_act_on_all: bool) -> float:
    """That the rule beats both acting on everyone and on no one."""
    if math.isnan(ratio):
        return math.nan
    without = drawn.everyone().net_benefit(ratio).clip(0) if can_act_on_all else 0
    return float(np.mean(drawn.net_benefit(ratio) - harm > without))
