"""Every measure of an operating point. An entry reaches the window, the JSON and the record."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from cutline.core.arrays import Numbers
from cutline.core.data.estimate import divide
from cutline.core.evidence.measures.model_measures import MODEL_MEASURES, Family, Measure, Proper
from cutline.core.policy.counts import Confusion


@dataclass(frozen=True)
class Stakes:
    ratio: float
    harm: float = 0.0


@dataclass(frozen=True, kw_only=True)
class PointMeasure(Measure):
    formula: Callable[[Confusion, Stakes], Numbers]
    family: Family = "Classification"
    proper: Proper = "no"
    trials: Callable[[Confusion], float] | None = None
    """For a plain proportion, how many people it is a share of; it then gets Wilson's interval."""
    within_outcome: bool = False
    """A share of one outcome, which a stated prevalence leaves a plain proportion."""


def _net_benefit(c: Confusion, stakes: Stakes) -> Numbers:
    return c.net_benefit(stakes.ratio) - stakes.harm


def _treat_all(c: Confusion, stakes: Stakes) -> Numbers:
    return c.everyone().net_benefit(stakes.ratio)


def _kappa(c: Confusion, _: Stakes) -> Numbers:
    flagged = c.tp + c.fp
    return divide(2 * (c.tp * c.tn - c.fp * c.fn), flagged * c.controls + (c.n - flagged) * c.cases)


def _mcc(c: Confusion, _: Stakes) -> Numbers:
    margins = (c.tp + c.fp) * (c.fn + c.tn) * c.cases * c.controls
    return divide(c.tp * c.tn - c.fp * c.fn, np.sqrt(margins))


_utility = partial(PointMeasure, family="Clinical utility", proper="partly", cost_aware=True)

POINT_MEASURES = (
    PointMeasure(
        key="sensitivity",
        name="Sensitivity",
        meaning="The share of {cases} that are found (recall)",
        first=True,
        form="share",
        formula=lambda c, _: c.sensitivity,
        trials=lambda c: c.cases,
        within_outcome=True,
    ),
    PointMeasure(
        key="specificity",
        name="Specificity",
        meaning="The share of {people} without {condition} who are spared",
        first=True,
        form="share",
        formula=lambda c, _: c.specificity,
        trials=lambda c: c.controls,
        within_outcome=True,
    ),
    PointMeasure(
        key="ppv",
        name="PPV",
        meaning="The share of those {participle} who have {condition} (precision)",
        first=True,
        form="share",
        formula=lambda c, _: c.ppv,
        trials=lambda c: c.tp + c.fp,
    ),
    PointMeasure(
        key="npv",
        name="NPV",
        meaning="The share of those {other_participle} who do not have {condition}",
        first=True,
        form="share",
        formula=lambda c, _: c.npv,
        trials=lambda c: c.tn + c.fn,
    ),
    PointMeasure(
        key="flagged",
        name="Share flagged",
        meaning="The share of all {people} who are {participle}: the workload",
        form="share",
        formula=lambda c, _: c.flagged,
        trials=lambda c: c.n,
    ),
    PointMeasure(
        key="accuracy",
        name="Accuracy",
        meaning="The share of right answers; it counts both errors alike",
        form="share",
        formula=lambda c, _: (c.tp + c.tn) / c.n,
        trials=lambda c: c.n,
    ),
    PointMeasure(
        key="balanced_accuracy",
        name="Balanced accuracy",
        meaning="The mean of sensitivity and specificity",
        form="share",
        formula=lambda c, _: (c.sensitivity + c.specificity) / 2,
    ),
    PointMeasure(
        key="youden",
        name="Youden index",
        meaning="Sensitivity plus specificity, less one; 0 is chance",
        formula=lambda c, _: c.sensitivity + c.specificity - 1,
    ),
    PointMeasure(
        key="g_mean",
        name="G-mean",
        meaning="The geometric mean of sensitivity and specificity",
        formula=lambda c, _: np.sqrt(c.sensitivity * c.specificity),
    ),
    PointMeasure(
        key="f1",
        name="F1",
        meaning="The harmonic mean of PPV and sensitivity; it ignores those rightly spared",
        formula=lambda c, _: c.f1,
    ),
    PointMeasure(
        key="mcc",
        name="Matthews correlation",
        meaning="The correlation between being {participle} and the outcome",
        formula=_mcc,
    ),
    PointMeasure(
        key="kappa",
        name="Cohen's kappa",
        meaning="Agreement with the outcome beyond what chance would give",
        formula=_kappa,
    ),
    PointMeasure(
        key="lr_positive",
        name="Likelihood ratio +",
        meaning="Being {participle} multiplies the odds of {condition} by this",
        formula=lambda c, _: divide(c.sensitivity * c.controls, c.fp),
    ),
    PointMeasure(
        key="lr_negative",
        name="Likelihood ratio −",
        meaning="Not being {participle} multiplies the odds of {condition} by this",
        formula=lambda c, _: divide(1 - c.sensitivity, c.specificity),
    ),
    PointMeasure(
        key="diagnostic_odds_ratio",
        name="Diagnostic odds ratio",
        meaning="The first likelihood ratio over the second",
        formula=lambda c, _: divide(c.tp * c.tn, c.fp * c.fn),
    ),
    _utility(
        key="net_benefit",
        name="Net benefit",
        meaning="{Cases} found, less {alarms} divided by the cost ratio",
        first=True,
        form="per base",
        formula=_net_benefit,
    ),
    _utility(
        key="net_benefit_treat_all",
        name="Net benefit of acting on all",
        meaning="The same if you {verb:everyone}; acting on no one scores 0",
        proper="no",
        first=True,
        form="per base",
        formula=_treat_all,
    ),
    _utility(
        key="interventions_avoided",
        name="Interventions avoided",
        meaning="{Alarms} saved against acting on all, after paying for the misses",
        form="per base",
        formula=lambda c, s: s.ratio * (_net_benefit(c, s) - _treat_all(c, s)),
    ),
    _utility(
        key="standardized_net_benefit",
        name="Standardised net benefit",
        meaning="Net benefit as a share of what a perfect test would give",
        form="share",
        formula=lambda c, s: divide(_net_benefit(c, s), c.prevalence),
    ),
    _utility(
        key="expected_cost",
        name="Expected cost",
        meaning="Both errors counted in {alarms}, without the test's own harm",
        form="per base",
        formula=lambda c, s: (s.ratio * c.fn + c.fp) / c.n,
    ),
)

PREVALENCE = PointMeasure(
    key="prevalence",
    name="Prevalence",
    family="Overall",
    meaning="The share of {people} who have {condition}",
    form="share",
    formula=lambda c, _: c.prevalence,
    trials=lambda c: c.n,
)

MEASURES: dict[str, Measure] = {m.key: m for m in (*MODEL_MEASURES, *POINT_MEASURES, PREVALENCE)}
"""All that a criterion or a trigger may name."""
