"""The optimism of rules that are more than one cut-off, and the chance that targets hold."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.special import expit

import cutline
from cutline.core.decision.decision import decide
from cutline.core.decision.handles import handles
from cutline.core.decision.request import requested_choice
from cutline.core.decision.results.by_group import group_gain
from cutline.core.decision.results.targets import step_targets
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import analyse_in_stages
from cutline.core.options import grouped
from tests.simulation.rules import truth
from tests.simulation.world import CUTOFF, RATIO, WORLD

AXIS = np.linspace(-5, 5, 1001)
SLOPE = WORLD.spread / math.sqrt(2)
ACTIONS = ("leave", "act")


def decided(event, score, columns, run, **options):
    """Ready to resample, but without the fits that take most of the time."""
    named = {key: options[key] for key in ("by", "when") if key in options}
    cohort = cutline.from_arrays(event, {"x": score}, columns=columns, scale="raw", **named)._cohort
    asked = grouped({"action": ACTIONS, "bootstrap": 20, "seed": run, **options})[1]
    analysis = next(analyse_in_stages(cohort, asked.settings))
    sample = analysis.reported
    resampler, _ = sample.estimator.bootstrap(cohort, sample.rows, sample.settings, lambda: None)
    sample = replace(sample, resampler=resampler)
    return decide(
        replace(analysis, reported=sample, choosing=sample), requested_choice(asked, cohort)
    )


def benefit(event, flagged):
    return np.mean(flagged * np.where(event, 1, -1 / RATIO))


def summary(real, corrections):
    """Per 1,000: the real optimism, its standard error, and the mean correction."""
    return 1000 * np.array([np.mean(real), np.std(real) / len(real) ** 0.5, np.mean(corrections)])


def tied(size, runs, step, offset):
    """Scores rounded down to a grid of log odds, which `offset` moves past the best cut-off."""
    real, corrections = [], []
    for run in range(runs):
        logits, event = WORLD.sample(np.random.default_rng([5, size, run]), size)
        score = np.floor((logits - offset) / step)
        decision = decided(event, score, None, run, cost_ratio=RATIO)
        # Luck at a cut-off fixed in advance averages to zero; taking it off cancels noise.
        own, fixed = (
            benefit(event, score >= x) - truth(np.ceil(x) * step + offset).net_benefit(RATIO)
            for x in (decision.cutoff.level, round((CUTOFF - offset) / step))
        )
        real.append(own - fixed)
        corrections.append(decision.optimism(0, decision.cutoff))
    return summary(real, corrections)


def by_group(size, runs, groups, shift=0.0):
    """Each group's scores are `shift` above the last one's, for the same risk.

    Returns the optimism as `summary` does, and per 1,000 the gain over one cut-off for all: as it
    appears, as it is reported, and in truth.
    """
    real, corrections, gains = [], [], []
    shifts = shift * np.arange(groups)

    def true_benefit(levels):
        return np.mean([truth(x).net_benefit(RATIO) for x in levels - shifts])

    for run in range(runs):
        logits, event = WORLD.sample(np.random.default_rng([6, size, run]), size)
        group = np.arange(size) % groups
        score, labels = logits + shifts[group], np.array(list("abcdefgh"))[group]
        decision = decided(event, score, {"g": labels}, run, cost_ratio=RATIO, by="g")
        levels, gain = np.array([x.level for _, x in decision.cutoff.groups]), group_gain(decision)
        own, fixed = (
            benefit(event, score >= x[group]) - true_benefit(x) for x in (levels, CUTOFF + shifts)
        )
        real.append(own - fixed)
        corrections.append(decision.optimism(0, decision.cutoff))
        shared = gain.shared.cutoff.level
        apparent = benefit(event, score >= levels[group]) - benefit(event, score >= shared)
        gains.append(
            (apparent, gain.net_benefit.value, true_benefit(levels) - true_benefit(shared))
        )
    return summary(real, corrections), 1000 * np.mean(gains, axis=0)


@cache
def _two_tests():
    """The net benefit of flagging each cell of a grid of two independent normal tests."""
    density = np.exp(-((AXIS + 0.005) ** 2) / 2)
    people = np.outer(density, density) / density.sum() ** 2
    risk = expit(WORLD.mean + SLOPE * (AXIS[:, None] + AXIS + 0.01))
    return people * (risk - (1 - risk) / RATIO)


def two_numbers(size, runs, joint):
    """`x >= ? AND y >= ?`, or the same with OR. Results have two decimals."""
    join = np.logical_and if joint == "AND" else np.logical_or
    real, corrections, fixed_at = [], [], (-0.3 if joint == "AND" else 1.0,) * 2
    for run in range(runs):
        rng = np.random.default_rng([7, size, run])
        exact = rng.normal(size=(2, size))
        event, (x, y) = rng.random(size) < expit(WORLD.mean + SLOPE * exact.sum(0)), exact
        x, y = np.floor(100 * x) / 100, np.floor(100 * y) / 100
        pathway = {"when": (f"act: x >= ? {joint} y >= ?",), "otherwise": "leave"}
        decision = decided(event, x, {"y": y}, run, cost_ratio=RATIO, **pathway)
        own, fixed = (
            benefit(event, join(x >= a, y >= b))
            - _two_tests()[join(AXIS[:, None] >= a - 1e-9, b - 1e-9 <= AXIS)].sum()
            for a, b in ([each.value for each in handles(decision)], fixed_at)
        )
        real.append(own - fixed)
        corrections.append(decision.optimism(0, decision.cutoff))
    return summary(real, corrections)


def targets_held(rule, size, runs):
    """For each target: the mean chance that is stated, and how often it truly holds."""
    results = {}
    for run in range(runs):
        logits, event = WORLD.sample(np.random.default_rng([8, size, run]), size)
        try:
            decision = decided(event, logits, None, run, rule=rule)
        except CutlineError:
            continue
        for each in step_targets(decision):
            holds = getattr(truth(decision.cutoff.level), each.measure) >= each.bound
            results.setdefault(each.measure, []).append((each.chance, holds))
    return {key: np.nanmean(each, axis=0) for key, each in results.items()}


def is_corrected(real, error, correction):
    """To within a tenth, give or take three standard errors."""
    return abs(correction - real) <= real / 10 + 3 * error


def report(runs):
    """Passes if each correction is near the real optimism, and no chance 10 points too high."""
    runs, results = max(runs // 2, 2), []

    def show(name, size, found, more="", is_coarse=False):
        # With only a few levels, the correction is allowed to err on the cautious side.
        results.append(is_corrected(*found) or (is_coarse and 0 < found[2] - found[0] < 1.5))
        print(
            f"{name:34}{size:6}{found[0]:8.2f} ± {found[1]:.2f}{found[2]:8.2f}  {more}", flush=True
        )

    print(f"\n{'Optimism per 1,000':34}{'n':>6}{'Real':>15}  Correction")
    for size in (500, 2000):
        for step, offset in ((0.25, 0), (1, 0.3), (1, -0.2)):
            found = tied(size, runs, step, offset)
            show(f"Ties, step {step}, offset {offset}", size, found, is_coarse=step == 1)
        for groups, shift in ((2, 0), (2, 1), (4, 0)):
            found, gains = by_group(size, runs // 2, groups, shift)
            more = "gain: apparent {:.1f}, reported {:.1f}, true {:.1f}".format(*gains)
            show(f"{groups} groups, shifted by {shift}", size, found, more)
        for joint in ("AND", "OR"):
            show(f"Two numbers, {joint}", size, two_numbers(size, runs // 2, joint))
    print(f"\n{'Target, with 2,000 people':52}{'Stated':>8}{'Held':>8}")
    for rule in (
        "min-ppv:0.4",
        "min-npv:0.98",
        "min-sensitivity:0.95+min-npv:0.985",
        "min-sensitivity:0.95+min-npv:0.97",
    ):
        for measure, (stated, held) in targets_held(rule, 2000, runs).items():
            print(f"{rule:38}{measure:14}{stated:8.1%}{held:8.1%}")
            results.append(stated < held + 0.1)
    return all(results)
