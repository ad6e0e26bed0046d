"""The measures of an operating point, and the criteria that bound them."""

import math

import numpy as np
import pytest
from sklearn import metrics

from cutline.core.data.estimate import Estimate
from cutline.core.decision.choice import Criterion
from cutline.core.decision.criteria import status_of
from cutline.core.errors import CutlineError
from cutline.core.evidence.measures.point_measures import POINT_MEASURES
from tests.evidence.samples import RandomRows, analysis_of, calibrated, decision_of


@pytest.mark.parametrize("prevalence", [None, 0.03])
@pytest.mark.parametrize("seed", range(6))
def test_every_measure_agrees_with_scikit_learn_or_its_definition(seed, prevalence):
    sample = RandomRows.of(seed, 200, 300)
    point = decision_of(sample.analysis(prevalence=prevalence), 1.5, harm=0.01).point
    y, p = sample.rows
    share, flagged = prevalence or y.mean(), p >= 0.4
    weight = np.where(y, share / y.mean(), (1 - share) / (1 - y.mean()))

    def score(metric, **options):
        return metric(y, flagged, sample_weight=weight, **options)

    def mean(values):
        return np.average(values, weights=weight)

    sensitivity, specificity = flagged[y].mean(), 1 - flagged[~y].mean()
    worth = np.where(y, 1, -1 / 1.5)
    benefit, (positive, negative) = (
        mean(worth * flagged) - 0.01,
        score(metrics.class_likelihood_ratios),
    )
    assert {each.key: point.value(each.key) for each in POINT_MEASURES} == pytest.approx(
        {
            "sensitivity": sensitivity,
            "specificity": specificity,
            "ppv": score(metrics.precision_score),
            "npv": score(metrics.precision_score, pos_label=False),
            "flagged": mean(flagged),
            "accuracy": score(metrics.accuracy_score),
            "balanced_accuracy": score(metrics.balanced_accuracy_score),
            "youden": sensitivity + specificity - 1,
            "g_mean": math.sqrt(sensitivity * specificity),
            "f1": score(metrics.f1_score),
            "mcc": score(metrics.matthews_corrcoef),
            "kappa": score(metrics.cohen_kappa_score),
            "lr_positive": positive,
            "lr_negative": negative,
            "diagnostic_odds_ratio": positive / negative,
            "net_benefit": benefit,
            "net_benefit_treat_all": mean(worth),
            "interventions_avoided": 1.5 * (benefit - mean(worth)),
            "standardized_net_benefit": benefit / share,
            "expected_cost": mean(1.5 * (y & ~flagged) + (flagged & ~y)),
        }
    )


def test_five_right_of_eight_against_guessing_gives_93_in_256():
    scores = [0.9, 0.9, 0.9, 0.1, 0.9, 0.9, 0.1, 0.1]
    point = decision_of(analysis_of(np.arange(8) < 4, scores), 1).point
    assert (point.value("accuracy"), point.baseline_accuracy) == (5 / 8, 0.5)
    assert point.accuracy_p == pytest.approx(93 / 256)


def test_a_share_of_nobody_is_not_defined_rather_than_zero():
    point = decision_of(analysis_of([0, 1], [0.1, 0.2]), 1).point
    assert np.isnan([point.estimate(key).value for key in ("ppv", "mcc", "lr_positive")]).all()


def test_an_empty_cell_does_not_pass_for_certainty():
    analysis = analysis_of(np.arange(20) < 5, np.linspace(0.9, 0.1, 20), bootstrap=200)
    point = decision_of(analysis, 1, "min-cost").point
    for key in ("sensitivity", "f1", "mcc", "standardized_net_benefit"):
        assert point.estimate(key).value == pytest.approx(1)
        assert point.estimate(key).low < 0.8


def test_flagging_no_one_is_certain_to_gain_nothing():
    analysis = analysis_of([1, 0, 0, 0], [0.1, 0.2, 0.3, 0.4], bootstrap=20)
    assert decision_of(analysis, 1, "min-cost").point.estimate("net_benefit") == Estimate(0, 0, 0)


@pytest.mark.parametrize(
    ("criterion", "status"),
    [
        (Criterion("ppv", at_least=0.3), "met"),
        (Criterion("ppv", at_most=0.3), "met"),
        (Criterion("ppv", at_least=0.31), "not met"),
        (Criterion("ppv", at_least=0.2, at_most=0.4, applies_to="interval"), "met"),
        (Criterion("ppv", at_least=0.25, applies_to="interval"), "uncertain"),
        (Criterion("ppv", at_most=0.1, applies_to="interval"), "not met"),
    ],
)
def test_a_criterion_judges_the_estimate_or_the_whole_interval(criterion, status):
    assert status_of(criterion, Estimate(0.1 + 0.2, 0.2, 0.4)) == status
    assert status_of(criterion, Estimate()) == "uncertain"


def test_a_criterion_for_every_group_names_the_one_that_fares_worst():
    y, p = calibrated(1, 600)
    group = np.repeat(["east", "north", "west"], 200)
    analysis = analysis_of(y, np.where(group == "north", p / 10, p), group=group)
    criteria = tuple(Criterion("sensitivity", 0.5, every_group=each) for each in (False, True))
    whole, each = decision_of(analysis, 9, criteria=criteria).findings
    assert (whole.status, each.status, each.group) == ("met", "not met", "north")


@pytest.mark.parametrize(
    ("criterion", "cause"),
    [
        (Criterion("charm", 0.5), "no measure “charm”"),
        (Criterion("sensitivity", 90), "For 90%, give 0.9"),
        (Criterion("auroc", 0.7, every_group=True), "no column gives groups"),
    ],
)
def test_a_criterion_that_cannot_be_judged_is_refused(criterion, cause):
    with pytest.raises(CutlineError, match=cause):
        decision_of(analysis_of(*calibrated(1, 50)), 9, criteria=(criterion,))
