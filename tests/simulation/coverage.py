"""How often the 95% intervals hold the truth."""

import math
from collections import defaultdict

import numpy as np
from scipy.special import expit

from cutline.core.data.cohort import Cohort, Score
from cutline.core.data.units import Units
from cutline.core.options import Settings
from tests.simulation.world import CUTOFF, RATIO, REQUIRED, WORLD, censored, decided_without_fits

PEOPLE = 1000
NOISE = 1.0
"""The second model sees the true log odds through normal noise of this size."""


def binary_intervals(rng, seed):
    logits, event = WORLD.sample(rng, PEOPLE)
    noisy = logits + rng.normal(0, NOISE, PEOPLE)
    scores = Score("true", expit(logits), Units()), Score("noisy", expit(noisy), Units())
    decision = decided_without_fits(Cohort(event, scores), Settings(seed=seed))
    point, comparison = decision.point, decision.comparison
    return {
        "AUROC": point.model.auroc(0.95),
        "Sensitivity": point.estimate("sensitivity"),
        "Net benefit": point.estimate("net_benefit"),
        "Paired net-benefit difference": comparison.difference(*comparison.policies[:2]),
    }


def censored_intervals(rng, seed):
    logits, _ = WORLD.sample(rng, PEOPLE)
    event, follow_up = censored(rng, logits)
    scores = (Score("true", expit(logits), Units()),)
    cohort = Cohort(event, scores, follow_up=follow_up)
    point = decided_without_fits(cohort, Settings(bootstrap=500, seed=seed)).point
    return {"Net benefit, censored": point.estimate("net_benefit")}


def true_values():
    found, _, cases = WORLD.flagged(CUTOFF)
    benefit = WORLD.net_benefit(CUTOFF)
    return {
        "AUROC": WORLD.auroc(),
        "Sensitivity": found / cases,
        "Net benefit": benefit,
        "Paired net-benefit difference": benefit - WORLD.net_benefit(CUTOFF, NOISE),
        "Net benefit, censored": benefit,
    }


def coverages(intervals, runs):
    truths, hits = true_values(), defaultdict(list)
    for run in range(runs):
        for name, estimate in intervals(np.random.default_rng([1, run]), run).items():
            hits[name].append(estimate.low <= truths[name] <= estimate.high)
    return {name: (float(np.mean(each)), runs) for name, each in hits.items()}


def report(runs):
    """Passes if every coverage is as required."""
    print(
        f"n = {PEOPLE:,}, prevalence {WORLD.flagged(0)[2]:.1%}, "
        f"AUROC {WORLD.auroc():.3f}, cost ratio {RATIO}\n"
    )
    found = coverages(binary_intervals, runs) | coverages(censored_intervals, max(runs // 2, 1))
    print(f"{'95% interval':32}{'Runs':>6}  Coverage")
    for name, (share, made) in found.items():
        print(f"{name:32}{made:6}  {share:.1%} ± {math.sqrt(share * (1 - share) / made):.1%}")
    return all(REQUIRED[0] <= share <= REQUIRED[1] for share, _ in found.values())
