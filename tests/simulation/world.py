"""A population whose true values are known.

A person's true log odds are normal, so each true value is a one-dimensional integral.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import expit, logit, ndtr

from cutline.core.data.cohort import FollowUp
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import decide
from cutline.core.evidence.analysis import analyse_in_stages
from cutline.core.policy.preference import Preference

RATIO = 9
CENSORING_RATE = 0.5
"""For each horizon's length: about 40% of those without an event are lost before it."""
ALIKE = 0.8
"""The correlation between two rows of one person."""
REQUIRED = (0.93, 0.97)
"""The coverage asked of a 95% interval."""


@dataclass(frozen=True)
class World:
    """By default: a prevalence of 10% and an AUROC of 0.8."""

    mean: float = -2.76
    spread: float = 1.29

    def sample(self, rng, size):
        logits = rng.normal(self.mean, self.spread, size)
        return logits, rng.random(size) < expit(logits)

    def repeats(self, rng, people, rows):
        """So many rows of each person. Alone, each row is just as `sample` would give it.

        Both the score and the luck that decides the outcome are mostly the person's own.
        """
        person = np.repeat(np.arange(people), rows)
        score, luck = (
            math.sqrt(ALIKE) * rng.normal(size=people)[person]
            + math.sqrt(1 - ALIKE) * rng.normal(size=len(person))
            for _ in range(2)
        )
        logits = self.mean + self.spread * score
        return logits, ndtr(luck) < expit(logits), person

    def grid(self):
        z = np.linspace(-8, 8, 32_001)
        people, logits = np.exp(-z * z / 2), self.mean + self.spread * z
        people /= people.sum()
        return logits, people * expit(logits), people * expit(-logits)

    def auroc(self, noise=0):
        logits, cases, controls = self.grid()
        if noise:
            width = noise / (logits[1] - logits[0])
            cases, controls = (gaussian_filter1d(each, width) for each in (cases, controls))
        return cases @ (np.cumsum(controls) - controls / 2) / cases.sum() / controls.sum()

    def flagged(self, cutoff, noise=1e-3):
        """The shares of all people who are found, who are false alarms, and who are cases."""
        logits, cases, controls = self.grid()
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


def censored(rng, logits):
    """Whose event was seen, and the follow-up, with each person's own risk at a horizon of 1."""
    onset = rng.exponential(1 / np.logaddexp(0, logits))
    lost = rng.exponential(1 / CENSORING_RATE, len(logits))
    return onset <= lost, FollowUp(np.minimum(onset, lost), np.zeros(len(logits), bool), 1.0)


def is_rare(share, runs):
    """Whether a share of the runs is 5% or less, give or take three standard errors."""
    return share <= 0.05 + 3 * math.sqrt(0.05 * 0.95 / runs)
