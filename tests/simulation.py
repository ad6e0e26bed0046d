"""How often the 95% intervals hold the truth. It runs `simulation_rules` too.

Everything here is simulated and seeded. A person's true log odds are normal, so each true value is
a one-dimensional integral. The exit status is 1 if a coverage lies outside 93% to 97%.
"""

import argparse
import math
import sys
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit, ndtr

from cutline.core.data.cohort import Cohort, FollowUp, Score
from cutline.core.data.units import Units
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import decide
from cutline.core.evidence.analysis import analyse_in_stages
from cutline.core.options import Settings
from cutline.core.policy.preference import Preference
from tests import simulation_verdicts
from tests.evidence.samples import cohort_of

PEOPLE = 1000
RATIO = 9
NOISE = 1.0
"""The second model sees the true log odds through normal noise of this size."""
CENSORING_RATE = 0.5
"""For each horizon's length: about 40% of those without an event are lost before it."""
REQUIRED = (0.93, 0.97)


@dataclass(frozen=True)
class World:
    """By default: a prevalence of 10% and an AUROC of 0.8."""

    mean: float = -2.76
    spread: float = 1.29

    def sample(self, rng, size):
        logits = rng.normal(self.mean, self.spread, size)
        return logits, rng.random(size) < expit(logits)

    def _grid(self):
        z = np.linspace(-8, 8, 32_001)
        people, logits = np.exp(-z * z / 2), self.mean + self.spread * z
        people /= people.sum()
        return logits, people * expit(logits), people * expit(-logits)

    def auroc(self):
        _, cases, controls = self._grid()
        return cases @ (np.cumsum(controls) - controls / 2) / cases.sum() / controls.sum()

    def flagged(self, cutoff, noise=1e-3):
        """The shares of all people who are found, who are false alarms, and who are cases."""
        logits, cases, controls = self._grid()
        chance = ndtr((logits - cutoff) / noise)
        return cases @ chance, controls @ chance, cases.sum()

    def net_benefit(self, cutoff, noise=1e-3):
        found, alarms, _ = self.flagged(cutoff, noise)
        return found - alarms / RATIO


WORLD = World()
CUTOFF = logit(1 / (1 + RATIO))


def decided_without_fits(cohort, settings):
    """The product's own counts and draws, without the fits that take most of its time."""
    analysis = next(analyse_in_stages(cohort, settings))
    sample = analysis.reported
    resampler, _ = sample.estimator.bootstrap(cohort, sample.rows, settings, lambda: None)
    analysis = replace(analysis, reported=replace(sample, resampler=resampler))
    return decide(analysis, Choice(settings=settings).preferring(Preference.of_ratio(RATIO)))


def compared(event, scores, seed):
    return decided_without_fits(cohort_of(event, *scores), Settings(seed=seed))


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
    # A constant hazard that gives each person their own risk at a horizon of 1.
    event_time = rng.exponential(1 / np.logaddexp(0, logits))
    lost = rng.exponential(1 / CENSORING_RATE, PEOPLE)
    follow_up = FollowUp(np.minimum(event_time, lost), np.zeros(PEOPLE, bool), 1.0)
    scores = (Score("true", expit(logits), Units()),)
    cohort = Cohort(event_time <= lost, scores, follow_up=follow_up)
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000, help="censored data get half as many")
    runs = parser.parse_args().runs
    print(
        f"Simulated: n = {PEOPLE:,}, prevalence {WORLD.flagged(0)[2]:.1%}, "
        f"AUROC {WORLD.auroc():.3f}, cost ratio {RATIO}\n"
    )
    found = coverages(binary_intervals, runs) | coverages(censored_intervals, max(runs // 2, 1))
    print(f"{'95% interval':32}{'Runs':>6}  Coverage")
    for name, (share, made) in found.items():
        print(f"{name:32}{made:6}  {share:.1%} ± {math.sqrt(share * (1 - share) / made):.1%}")
    simulation_verdicts.report(WORLD, runs, compared)
    from tests import simulation_rules

    covers = all(REQUIRED[0] <= share <= REQUIRED[1] for share, _ in found.values())
    return simulation_rules.main(runs) or int(not covers)


if __name__ == "__main__":
    sys.exit(main())
