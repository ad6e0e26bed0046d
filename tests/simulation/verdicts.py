"""How often the calibration intervals, the warnings on groups and the close calls are right."""

from collections import defaultdict

import numpy as np
from scipy.special import expit, logit, ndtri

from cutline.core.data.units import Units
from cutline.core.decision.comparing.groups import sensitivity_gaps
from cutline.core.options import Settings
from tests.evidence.samples import analysis_of, cohort_of, decision_of
from tests.simulation.world import RATIO, WORLD, decided_without_fits, is_rare

MISCALIBRATIONS = {"Calibrated": (0, 1), "Too high": (0.7, 1), "Too extreme": (2, 1.8)}
"""The intercept and the slope of the model's log odds on the true ones."""


def calibration_coverage(intercept, slope, runs, size=1000):
    logits = WORLD.mean + WORLD.spread * ndtri((np.arange(100_000) + 0.5) / 100_000)
    true, risks = expit(logits), expit(intercept + slope * logits)
    gaps = np.abs(true - risks)
    truths = {
        "ici": gaps.mean(),
        "e50": np.median(gaps),
        "e90": np.quantile(gaps, 0.9),
        "eci": np.mean(gaps**2) / np.mean((true.mean() - risks) ** 2),
        "ece": np.abs((true - risks).reshape(10, -1).mean(axis=1)).mean(),
        "brier_miscalibration": np.mean(gaps**2),
        "brier_discrimination": true.var(),
    }
    hits = defaultdict(list)
    for run in range(runs):
        logits, event = WORLD.sample(np.random.default_rng([3, run]), size)
        risks = expit(intercept + slope * logits)
        measures = analysis_of(event, risks, bootstrap=200, seed=run).reported.fits[0].measures
        for key, truth in (truths | {"emax": np.abs(expit(logits) - risks).max()}).items():
            hits[key].append(measures[key].low <= truth <= measures[key].high)
    return {key: np.mean(each) for key, each in hits.items()}


KINDS = ("Counts", "Stated prevalence", "Sampling weights", "Low scores undersampled", "Censored")


def _groups(rng, kind, event, flagged, group):
    """The groups' results under a yes/no test, for one kind of data."""
    more, size = {}, len(event)
    if kind == "Stated prevalence":
        more["prevalence"] = 0.5 * event.mean()
    elif kind == "Sampling weights":
        more["weight"] = rng.lognormal(5, 0.5, size)
    elif kind == "Low scores undersampled":
        kept = flagged | (rng.random(size) < 1 / 3.5)
        event, flagged, group = event[kept], flagged[kept], group[kept]
        more["weight"] = np.where(flagged, 1, 3.5)
    elif kind == "Censored":
        # By turns, a group loses 18% or 55% before the horizon. Missed cases come later.
        onset = np.where(event, rng.random(size) ** np.where(flagged, 2, 1), 2)
        lost = rng.exponential(np.where(group % 2, 1.25, 5))
        event, more["time"] = event & (onset <= lost), np.minimum(onset, lost)
    analysis = analysis_of(event, flagged * 1.0, units=Units("raw"), group=group, **more)
    ratio = RATIO * analysis.reported.estimator.weights[1] / analysis.reported.estimator.weights[0]
    return decision_of(analysis, ratio, "fixed", thresholds=(1.0,)).groups


def gap_rate(kind, sensitivities, runs):
    """The share of samples with `group-gap`, when each group has 50 cases and 100 controls."""
    group = np.arange(len(sensitivities)).repeat(150)
    event, warned = np.tile(np.arange(150) < 50, len(sensitivities)), 0
    for run in range(runs):
        rng = np.random.default_rng([4, run])
        flagged = rng.random(len(group)) < np.where(event, np.take(sensitivities, group), 0.2)
        warned += bool(sensitivity_gaps({"": _groups(rng, kind, event, flagged, group)}))
    return warned / runs


def harm_rate(kind, risks, runs):
    """The share of samples with `group-harm`, given each group's risk among the flagged.

    A group has 400 people, of whom half are flagged. The others' risk is 3%.
    """
    group, warned = np.arange(len(risks)).repeat(400), 0
    for run in range(runs):
        rng = np.random.default_rng([5, run])
        flagged = rng.random(len(group)) < 0.5
        event = rng.random(len(group)) < np.where(flagged, np.take(risks, group), 0.03)
        warned += any(each.is_harmed for each in _groups(rng, kind, event, flagged, group))
    return warned / runs


def close_calls(noises, runs, size=1000):
    """Shares of the samples, for models that see the true log odds through so much noise."""
    benefits = [WORLD.net_benefit(logit(1 / (1 + RATIO)), noise) for noise in noises]
    found = defaultdict(list)
    for run in range(runs):
        rng = np.random.default_rng([6, run])
        logits, event = WORLD.sample(rng, size)
        scores = [expit(logits + rng.normal(0, noise, size)) for noise in noises]
        comparison = decided_without_fits(cohort_of(event, *scores), Settings(seed=run)).comparison
        leader = comparison.best
        loss = max(benefits) - benefits[comparison.place(leader)]
        found["Leader's chance"].append(comparison.chance(leader))
        found["Leader is best"].append(loss == 0)
        found["Too close to call"].append(bool(comparison.contenders))
        found["Wrong, and called clear"].append(loss > 0 and not comparison.contenders)
        found["Loss within its limit"].append(loss <= comparison.regret(leader))
    return {name: np.mean(each) for name, each in found.items()}


def _print(title, columns):
    print(f"\n{title:44}" + "".join(f"{name:>19}" for name in columns))
    for row in next(iter(columns.values())):
        print(f"{row:44}" + "".join(f"{each[row]:19.1%}" for each in columns.values()), flush=True)


def report(runs):
    """Passes if ICI and ECE cover, and each warning's false alarms are near 5% or fewer."""
    few, some = max(runs // 10, 1), max(runs // 4, 1)
    covered = {name: calibration_coverage(*line, few) for name, line in MISCALIBRATIONS.items()}
    _print(f"Coverage, {few} runs", covered)
    warned, false_alarms = {}, []
    for kind in KINDS:
        needless = {
            "group-gap: 2 equal groups": gap_rate(kind, [0.8] * 2, some),
            "group-gap: 10 equal groups": gap_rate(kind, [0.8] * 10, some),
            "group-harm: 20 groups gain nothing": harm_rate(kind, [0.1] * 20, some),
        }
        warned[kind] = {
            "group-gap: 90% against 70%": gap_rate(kind, [0.9, 0.7], some),
            "group-harm: 1 of 2 groups loses": harm_rate(kind, [0.2, 0.04], some),
            **needless,
        }
        false_alarms += needless.values()
    _print(f"Warnings, {some} runs", warned)
    models = {"Near-equal": (0.5, 0.51, 0.52, 0.53, 0.54), "Unequal": (0.2, 0.6, 1, 1.4, 1.8)}
    calls = {name: close_calls(noises, some) for name, noises in models.items()}
    _print(f"Five models, {some} runs", calls)
    misses = max(1 - each[key] for each in covered.values() for key in ("ici", "ece"))
    return is_rare(misses, few) and is_rare(max(false_alarms), some)
