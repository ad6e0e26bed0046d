"""Simulated cohorts, and the shortest way from one to a decision."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from cutline.core.data.cohort import Cohort, FollowUp, Labels, Score
from cutline.core.data.units import Units
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import decide
from cutline.core.decision.rules.catalogue import parse_rule
from cutline.core.decision.step import Step
from cutline.core.evidence.analysis import analyse
from cutline.core.evidence.model import Model
from cutline.core.evidence.tables.sorted_scores import ScoreTable
from cutline.core.options import Settings
from cutline.core.policy.preference import Preference


def calibrated(seed, size, mean=-1.5, spread=1.3):
    """Outcomes, and the risks that they were drawn with."""
    rng = np.random.default_rng(seed)
    risks = expit(rng.normal(mean, spread, size))
    return rng.random(size) < risks, risks


def censored(seed, size, rate=0.6):
    """Events, risks at a horizon of 1, and times."""
    rng = np.random.default_rng(seed)
    risks = expit(rng.normal(-1.3, 1.2, size))
    onset, lost = rng.exponential(-1 / np.log1p(-risks)), rng.exponential(1 / rate, size)
    return onset <= lost, risks, np.minimum(onset, lost)


@dataclass(frozen=True)
class RandomRows:
    event: np.ndarray
    risks: np.ndarray
    weight: np.ndarray | None

    @classmethod
    def of(cls, seed, smallest=4, largest=60):
        """By turns with heavy, light or no ties, and with or without whole weights."""
        rng = np.random.default_rng([seed, 1])
        event, risks = calibrated(seed, rng.integers(smallest, largest), rng.normal(-0.5), 1.2)
        event[:4] = True, True, False, False
        risks = risks.round((1, 2, 12)[seed % 3]).clip(0.01, 0.99)
        return cls(event, risks, rng.integers(1, 5, len(event)) * 1.0 if seed % 2 else None)

    @property
    def rows(self):
        """The outcomes and risks with a row for each person."""
        times = 1 if self.weight is None else self.weight.astype(int)
        return np.repeat(self.event, times), np.repeat(self.risks, times)

    def analysis(self, **settings):
        return analysis_of(self.event, self.risks, weight=self.weight, **settings)


def cohort_of(event, *scores, units=None, weight=None, group=None, time=None, **more):
    names = "abcdefgh"
    columns = tuple(
        Score(names[i], np.asarray(each, dtype=getattr(each, "dtype", float)), units or Units())
        for i, each in enumerate(scores)
    )
    if group is not None:
        labels, codes = np.unique(group, return_inverse=True)
        group = Labels(tuple(map(str, labels)), codes)
    if time is not None:
        competing = np.asarray(more.pop("competing", np.zeros(len(time))), dtype=bool)
        more["follow_up"] = FollowUp(np.asarray(time, float), competing, more.pop("horizon", 1.0))
    return Cohort(np.asarray(event, dtype=bool), columns, weight, (group,) if group else (), **more)


def analysis_of(event, *scores, prevalence=None, bootstrap=0, seed=0, **more):
    settings = Settings(prevalence, bootstrap=bootstrap, seed=seed)
    return analyse(cohort_of(event, *scores, **more), settings)


def model_of(event, scores, units=None, weight=None):
    return Model("a", ScoreTable.of(Score("a", scores, units or Units()), event, weight))


def decision_of(analysis, ratio=None, rule=None, **more):
    preference = None if ratio is None else Preference.of_ratio(ratio)
    rule = rule and parse_rule(rule)
    of_step = {key: more.pop(key) for key in ("thresholds", "plausible") if key in more}
    step = Step(preference, rule=rule, **of_step)
    return decide(analysis, Choice((step,), settings=analysis.settings, **more))


def values_of(analysis):
    return {key: each.value for key, each in analysis.reported.fits[0].measures.items()}


def leaves(tree, path=""):
    """Nested JSON as one flat dictionary, which `pytest.approx` can compare."""
    if not isinstance(tree, dict | list):
        return {path: tree}
    items = tree.items() if isinstance(tree, dict) else enumerate(tree)
    return {k: v for key, each in items for k, v in leaves(each, f"{path}/{key}").items()}
