"""The work that the benchmarks time still runs, and is right. Nothing is timed here."""

import pytest
from sklearn import metrics

from tests.benchmarks import curves, scaling
from tests.benchmarks.measuring import simulated
from tests.evidence.samples import cohort_of


def test_the_curves():
    outcome, (risk,) = simulated(2000)
    scores = metrics.roc_auc_score, metrics.average_precision_score, metrics.brier_score_loss
    expected = [score(outcome, risk) for score in scores]
    assert curves.ours(outcome, risk)[0][:3] == pytest.approx(expected)
    assert curves.our_bootstrap(cohort_of(outcome, risk)).bands


@pytest.mark.parametrize("kind", ["heavy ties", "weights", "censored"])
def test_the_harder_data(kind):
    assert scaling.evaluate(*scaling.table(kind, 500))["data"]["n"] >= 500
