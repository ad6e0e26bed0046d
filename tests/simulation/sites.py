"""What a new site can expect, against the sites that the simulated world really holds."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from cutline.core.data.cohort import Cohort, Labels, Score
from cutline.core.data.units import Units, expit, logit
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import decide
from cutline.core.decision.sites.results import sites_of
from cutline.core.evidence.analysis import analyse
from cutline.core.options import Settings
from cutline.core.policy.preference import Preference

SITES = (5, 10, 30)
RATIOS = (1, 3, 9, 19)
USUAL = 3
"""The cost ratio at which the ranges are checked."""
RULE_OUT = 19
"""One at which about 98% of cases are found, so that most sites miss only a few."""
LOG_ODDS, SEPARATION = float(logit(0.25)), 1.4
COVERAGE = 0.85, 0.99
"""This guards against getting worse. With few sites, the method is known to fall short of 95%."""
CHANCE = -0.15, 0.03
"""How far the mean chance may be below the truth, and above it."""


@dataclass(frozen=True)
class World:
    """Each site's marker is normal in either outcome. The model is right at the average site."""

    prevalence: np.ndarray
    shift: np.ndarray
    separation: np.ndarray

    @classmethod
    def of(cls, rng, sites):
        sicker = rng.normal(0, 0.6, sites)
        shift = 0.3 * sicker + rng.normal(0, 0.25, sites)
        return cls(expit(LOG_ODDS + sicker), shift, rng.normal(SEPARATION, 0.25, sites))

    def cohort(self, rng):
        site = np.repeat(np.arange(len(self.shift)), rng.integers(150, 600, len(self.shift)))
        event = rng.random(len(site)) < self.prevalence[site]
        marker = rng.normal(self.shift[site] + event * self.separation[site])
        sites = Labels(tuple(map(str, range(len(self.shift)))), site, "site", True)
        return Cohort(event, (Score("risk", risk_of(marker), Units()),), factors=(sites,))

    def rates(self, ratio):
        cutoff = (-np.log(ratio) - LOG_ODDS) / SEPARATION + SEPARATION / 2
        return ndtr(self.shift + self.separation - cutoff), ndtr(cutoff - self.shift)

    def is_useful(self, ratio):
        (found, spared), others = self.rates(ratio), (1 - self.prevalence) / ratio
        benefit = self.prevalence * found - others * (1 - spared)
        return benefit > np.maximum(self.prevalence - others, 0)

    def measures(self):
        nodes, weights = np.polynomial.hermite_e.hermegauss(40)
        cases, controls = (
            risk_of(mean[:, None] + nodes) @ weights / weights.sum()
            for mean in (self.shift + self.separation, self.shift)
        )
        expected = self.prevalence * cases + (1 - self.prevalence) * controls
        return dict(zip(("sensitivity", "specificity"), self.rates(USUAL), strict=True)) | {
            "auroc": ndtr(self.separation / np.sqrt(2)),
            "oe_ratio": self.prevalence / expected,
            "calibration_slope": self.separation / SEPARATION,
        }


def risk_of(marker):
    return expit(LOG_ODDS + SEPARATION * (marker - SEPARATION / 2))


def results(rng, sites):
    settings = Settings(bootstrap=0)
    analysis = analyse(World.of(rng, sites).cohort(rng), settings)
    choices = {x: Choice(settings=settings).preferring(Preference.of_ratio(x)) for x in RATIOS}
    return {ratio: sites_of(decide(analysis, each)) for ratio, each in choices.items()}


def report(runs):
    every, runs = World.of(np.random.default_rng(0), 50_000), max(runs // 4, 1)
    truths, covered, chances = every.measures(), defaultdict(list), defaultdict(list)
    asked = {key: (key, USUAL, true) for key, true in truths.items()}
    asked["a rule-out's sensitivity"] = "sensitivity", RULE_OUT, every.rates(RULE_OUT)[0]
    for sites in SITES:
        found = [results(np.random.default_rng([9, sites, run]), sites) for run in range(runs)]
        for name, (key, ratio, true) in asked.items():
            ranges = (each[ratio].summary(key).at_new_site for each in found)
            covered[name].append(
                np.mean([np.mean((x.low < true) & (true < x.high)) for x in ranges])
            )
        for ratio in RATIOS:
            chances[ratio].append(np.array([each[ratio].chance_useful for each in found]))
    print(f"{runs:,} runs\n\n{'Sites':42}" + "".join(f"{each:>16}" for each in SITES))
    for key, shares in covered.items():
        print(
            f"{'Within the range of ' + key:48}"[:48] + "".join(f"{x:10.1%}      " for x in shares)
        )
    is_near = True
    for ratio, each in chances.items():
        true = every.is_useful(ratio).mean()
        cells = (f"{x.mean():8.0%} (± {np.abs(x - true).mean():3.0%})" for x in each)
        print(f"{f'Chance at a ratio of {ratio}, truly {true:.0%}':42}" + "".join(cells))
        is_near &= all(CHANCE[0] <= x.mean() - true <= CHANCE[1] for x in each)
    return is_near and all(
        COVERAGE[0] <= x <= COVERAGE[1] for each in covered.values() for x in each
    )
