"""Draws of a new site's prevalence, sensitivity and specificity (after Wynants et al. 2018).

Each is a t variate on the logit scale. They are joined by their correlations between sites: where
the outcome is common, sensitivity tends to be higher.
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
ITERATIONS = 5


@lru_cache(maxsize=1)
def _normals() -> Floats:
    """Fixed antithetic draws, so that the chance moves smoothly and no seed changes it."""
    half = np.random.default_rng(0).standard_normal((3, DRAWS // 2))
    return np.concatenate([half, -half], axis=1)


@lru_cache(maxsize=16)
def _stretch(freedom: int) -> Floats:
    """√(df / χ²) at evenly spaced quantiles, which turns normal variates into t variates."""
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


def _fit(counts: Floats) -> tuple[Floats, RandomEffects]:
    """Each site's working logit with its variance, and their random-effects fit.

    This is penalised quasi-likelihood. Adding half a miss at every site that has none, as the
    pooled sensitivity does, would make a rule that seldom misses look useless.
    """
    known = counts.sum(axis=1) > 0
    hits, misses = np.where(known, counts.T + 0.5 / max(known.sum(), 1), np.nan)
    people = hits + misses
    pooled = np.log(np.nansum(hits) / np.nansum(misses)) if known.any() else 0.0
    logits = np.full(len(hits), pooled)
    for _ in range(ITERATIONS):
        share = expit(logits)
        variances = 1 / (people * share * (1 - share))
        working = logits + (hits - people * share) * variances
        fit = random_effects(working, variances)
        shrunk = fit.mean + (working - fit.mean) * fit.tau**2 / (fit.tau**2 + variances)
        logits += (shrunk - logits).clip(-2, 2)
    return np.stack([working, variances], axis=1), fit


def rate_by_likelihood(counts: Floats) -> RandomEffects:
    """On the logit scale. Its standard error is at least the binomial one, even if all agree."""
    return _fit(counts)[1].truncated()


def draws(counts: Floats, stated: float | None = None) -> Confusion | None:
    """The shares of a new site's people. None with fewer than three sites for any measure.

    `counts` has the two sides of each site's prevalence, sensitivity and specificity. A `stated`
    prevalence takes the place of the drawn one.
    """
    effects, fits = zip(*map(_fit, counts), strict=True)
    if min(each.studies for each in fits) < 3:
        return None
    # Sites that all missed no one agree exactly, which says little of the true rate.
    fits = tuple(each.truncated() for each in fits)
    # Correlations that were estimated pair by pair need not be those of any distribution.
    values, vectors = np.linalg.eigh(_correlations(effects, fits))
    root = (vectors * np.sqrt(values.clip(0))) @ vectors.T
    normals = root / np.linalg.norm(root, axis=1, keepdims=True) @ _normals()
    prevalence, sensitivity, specificity = (
        expit(fit.mean + fit.spread * _stretch(fit.studies - 2) * own)
        for fit, own in zip(fits, normals, strict=True)
    )
    if stated is not None:
        prevalence = np.full_like(prevalence, stated)
    others = 1 - prevalence
    return Confusion(prevalence * sensitivity, others * (1 - specificity), prevalence, others)


def chance_useful(drawn: Confusion, ratio: float, harm: float, *, can_act_on_all: bool) -> float:
    """That the rule beats both acting on everyone and on no one."""
    if math.isnan(ratio):
        return math.nan
    without = drawn.everyone().net_benefit(ratio).clip(0) if can_act_on_all else 0
    return float(np.mean(drawn.net_benefit(ratio) - harm > without))
