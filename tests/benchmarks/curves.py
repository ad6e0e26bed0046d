"""The curves with their measures, and the bootstrap."""

import time
from functools import partial
from importlib import import_module

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.calibration import calibration_curve

from cutline.core.data.cohort import Cohort, Score
from cutline.core.data.units import Units
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import decide
from cutline.core.decision.step import Step
from cutline.core.evidence.analysis import analyse
from cutline.core.evidence.measures import discrimination
from cutline.core.options import Settings
from cutline.core.policy.preference import Preference
from cutline.core.report.figures.plots import DECISION
from tests.benchmarks.measuring import medians, ms, report, simulated
from tests.evidence.samples import model_of

THRESHOLDS = np.arange(1, 100) / 100
REPLICATES = 2000


def ours(outcome, risk):
    model = model_of(outcome, risk)
    distribution = model.distribution
    binned = distribution.decile_errors
    benefit = model.at(THRESHOLDS).net_benefit(1 / THRESHOLDS - 1)
    areas = discrimination.auroc(distribution.corners), model.average_precision, distribution.brier
    return (*areas, benefit), (model.roc, model.precision_recall, binned)


def theirs(outcome, risk):
    from dcurves import dca  # Only `./run benchmark` installs it.

    curves = [
        metrics.roc_curve(outcome, risk),
        metrics.precision_recall_curve(outcome, risk),
        calibration_curve(outcome, risk, n_bins=10, strategy="quantile"),
    ]
    scores = metrics.roc_auc_score, metrics.average_precision_score, metrics.brier_score_loss
    table = dca(pd.DataFrame({"y": outcome, "p": risk}), "y", ["p"], thresholds=list(THRESHOLDS))
    benefit = table[table.model == "p"].net_benefit.to_numpy()
    return (*(score(outcome, risk) for score in scores), benefit), curves


def our_bootstrap(cohort):
    """The whole analysis: more than is asked, as it also resamples every other measure and band."""
    analysis = analyse(cohort, Settings(bootstrap=REPLICATES))
    return DECISION.figure(decide(analysis, Choice((Step(Preference.of_ratio(9)),))), frozenset())


def their_replicate(outcome, risk, rng):
    rows = rng.integers(len(risk), size=len(risk))
    outcome, risk = outcome[rows], risk[rows]
    return metrics.roc_auc_score(outcome, risk), metrics.roc_curve(outcome, risk)


def run(folder):
    import_module("dcurves")  # Before the clock starts.
    for rows in (1_000_000, 10_000_000):
        outcome, (risk,) = simulated(rows)
        own, floor = medians(partial(ours, outcome, risk), partial(np.sort, risk), rounds=7)
        start = time.perf_counter()
        expected, _ = theirs(outcome, risk)
        peer = time.perf_counter() - start
        for got, wanted in zip(ours(outcome, risk)[0], expected, strict=True):
            np.testing.assert_allclose(got, wanted, atol=1e-9)
        report(
            f"Curves, {rows:,} rows, over np.sort", f"{ms(own)}, {ms(floor)}", own / floor, most=3
        )
        report("  faster than scikit-learn and dcurves", ms(peer), peer / own, least=100)

    def resampling(rows):
        outcome, (risk,) = simulated(rows)
        return partial(our_bootstrap, Cohort(outcome, (Score("risk", risk, Units()),)))

    large, small = medians(resampling(1_000_000), resampling(100_000))
    report(
        "Bootstrap, 1 million rows over 100,000", f"{ms(large)}, {ms(small)}", large / small, most=2
    )
    outcome, (risk,) = simulated(1_000_000)
    (one,) = medians(partial(their_replicate, outcome, risk, np.random.default_rng(0)))
    detail = f"{one * REPLICATES:,.0f} s, extrapolated from 5"
    report("  faster than a scikit-learn loop", detail, one * REPLICATES / large, least=1000)
