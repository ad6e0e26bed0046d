"""Censoring that depends on the score: how far it moves a risk, and how often Cutline warns."""

import numpy as np

from cutline.core.evidence.estimators.survival import FlaggedRisk, FollowUpStatus
from cutline.core.evidence.estimators.uneven_censoring import uneven_censoring
from cutline.core.options import DataOptions
from cutline.core.reading import cohort_from_arrays

SIZES = (300, 2000, 20_000)
MOST_FALSE_ALARMS = 0.01
HAZARD_RATIOS = (1, 1.25, 2, 4)
"""Of censoring, in the upper half of the risks against the lower."""


def followed(rng, size, hazard_ratio):
    """Calibrated risks by time 1, at which about 40% of the lower half are censored."""
    risk = rng.beta(2, 6, size)
    onset = rng.exponential(-1 / np.log1p(-risk))
    leaving = rng.exponential(1 / (0.55 * np.where(risk > np.median(risk), hazard_ratio, 1)))
    return onset <= leaving, risk, np.minimum(onset, leaving)


def trial(run, size, hazard_ratio):
    """Whether it warns, and observed ÷ true in the top quarter of the risks."""
    event, risk, time = followed(np.random.default_rng([12, run]), size, hazard_ratio)
    cohort = cohort_from_arrays(event, risk, DataOptions(horizon=1), time=time)
    status, top = FollowUpStatus.of(cohort), risk > np.quantile(risk, 0.75)
    observed = np.average(status.is_case[top], weights=status.censoring_weights()[top])
    found = uneven_censoring(FlaggedRisk.of(cohort.scores[0], status))
    return found is not None, observed / risk[top].mean()


def report(runs):
    runs = max(runs // 4, 4)
    print(f"\n{'Hazard ratio':14}{'Bias':>8}   Warned, n =" + "".join(f"{x:8,}" for x in SIZES))
    rates = {}
    for ratio in HAZARD_RATIOS:
        means = [np.mean([trial(x, size, ratio) for x in range(runs)], axis=0) for size in SIZES]
        rates[ratio] = [rate for rate, _ in means]
        shown = "".join(f"{rate:8.1%}" for rate in rates[ratio])
        print(f"{ratio:<14}{means[-1][1] - 1:+8.0%}{'':14}{shown}")
    return max(rates[1]) <= MOST_FALSE_ALARMS
