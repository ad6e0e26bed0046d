"""Outcomes known for only some people: bias, coverage, and how often the warning is given."""

from collections import defaultdict

import numpy as np
from scipy.special import expit, logit

from cutline.core.data.verification import verification_of
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import analyse
from cutline.core.options import DataOptions, Settings
from cutline.core.reading import cohort_from_arrays
from tests.simulation.world import CUTOFF, REQUIRED, WORLD, decided_without_fits

PEOPLE = 2000
MOST_FALSE_ALARMS = 0.02
DESIGNS = {
    "95% from the cut-off up, else 30%": lambda x: np.where(x >= CUTOFF, 0.95, 0.3),
    "All from the cut-off up, else 10%": lambda x: np.where(x >= CUTOFF, 1, 0.1),
    "Rising smoothly with the score": lambda x: expit(x - CUTOFF + 0.5),
    "90% at risks of 5% to 20%, else 30%": lambda x: np.where(
        (x >= logit(0.05)) & (x < logit(0.2)), 0.9, 0.3
    ),
}
"""The chance of being verified, by the true log odds."""


def cohort_of(rng, size, chance, *, corrected):
    logits, event = WORLD.sample(rng, size)
    outcome = np.where(rng.random(size) < chance(logits), event, np.nan)
    options = DataOptions(correct_verification=corrected)
    return cohort_from_arrays(outcome, expit(logits), options)


def true_values():
    found, alarms, cases = WORLD.flagged(CUTOFF)
    return {
        "sensitivity": found / cases,
        "specificity": 1 - alarms / (1 - cases),
        "net_benefit": WORLD.net_benefit(CUTOFF),
        "auroc": WORLD.auroc(),
    }


def errors(chance, runs, *, corrected):
    """For each measure, each run's error and whether its interval held the truth."""
    truths, found = true_values(), defaultdict(list)
    for run in range(runs):
        try:
            cohort = cohort_of(np.random.default_rng([3, run]), PEOPLE, chance, corrected=corrected)
        except CutlineError:
            continue
        point = decided_without_fits(cohort, Settings(bootstrap=1000, seed=run)).point
        estimates = {key: point.estimate(key) for key in truths if key != "auroc"}
        if not corrected:
            estimates["auroc"] = point.model.auroc(0.95)
        elif run % 4 == 3:
            (fits,) = analyse(cohort, Settings(bootstrap=200, seed=run)).reported.fits
            estimates["auroc"] = fits.measures["auroc"]
        for key, estimate in estimates.items():
            truth = truths[key]
            found[key].append((estimate.value - truth, estimate.low <= truth <= estimate.high))
    return {key: np.array(each) for key, each in found.items()}


def warned(chance, size, runs):
    streams = (np.random.default_rng([4, size, run]) for run in range(runs))
    cohorts = (cohort_of(rng, size, chance, corrected=False) for rng in streams)
    return np.mean([verification_of(each).depends_on_score for each in cohorts])


def report(runs):
    """Passes if the intervals at the cut-off cover, and the warning is seldom a false alarm.

    AUROC's is known to be too narrow, and Cutline says so. Its coverage is printed for the manual.
    """
    runs = max(3 * runs // 10, 4)
    print(f"\nPartial verification, n = {PEOPLE:,}: bias in points, and coverage")
    print(f"{'':14}{'Runs':>6}{'Uncorrected':>18}{'Corrected':>18}")
    coverages = []
    for name, chance in DESIGNS.items():
        print(name)
        plain, weighted = (errors(chance, runs, corrected=each) for each in (False, True))
        for key, results in weighted.items():
            means = plain[key].mean(axis=0), results.mean(axis=0)
            cells = "".join(f"{100 * bias:+10.1f}{share:8.1%}" for bias, share in means)
            print(f"  {key:12}{len(results):6}{cells}")
            if key != "auroc":
                coverages.append(means[1][1] + 2 * np.sqrt(0.95 * 0.05 / len(results)))
    sizes = (300, PEOPLE, 20_000)
    at_random = {f"{x:.0%} at random": lambda _, x=x: x for x in (0.3, 0.9)}
    print(f"\n{'The warning is given, n =':38}" + "".join(f"{size:8,}" for size in sizes))
    rates = {}
    for name, chance in (at_random | DESIGNS).items():
        made = runs if name in at_random else max(runs // 4, 1)
        rates[name] = [warned(chance, size, made) for size in sizes]
        print(f"{name:38}" + "".join(f"{rate:8.1%}" for rate in rates[name]))
    false_alarms = max(max(rates[name]) for name in at_random)
    return min(coverages) >= REQUIRED[0] and false_alarms <= MOST_FALSE_ALARMS
