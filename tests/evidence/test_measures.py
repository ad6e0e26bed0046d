"""The table and every measure of a model, against obvious versions and scikit-learn."""

import math

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

from cutline.core.data.units import Units
from cutline.core.evidence.measures.model_measures import MODEL_MEASURES
from tests.evidence import obvious
from tests.evidence.samples import RandomRows, analysis_of, calibrated, model_of, values_of


def test_the_table_counts_what_a_comparison_of_each_row_counts():
    for seed in range(60):
        sample = RandomRows.of(seed)
        model = model_of(sample.event, sample.risks, weight=sample.weight)
        for cutoff in (0, 0.5, 1, *sample.risks, *np.nextafter(sample.risks[:5], 1)):
            counts = model.at(cutoff)
            found = counts.tp, counts.fp, counts.fn, counts.tn
            assert found == obvious.cells(*sample.rows, cutoff)


@pytest.mark.parametrize("seed", range(18))
def test_every_measure_agrees_with_its_obvious_version(seed):
    sample = RandomRows.of(seed, 120, 420)
    y, p = sample.rows
    share, brier, loss = y.mean(), metrics.brier_score_loss(y, p), metrics.log_loss(y, p)
    null = metrics.log_loss(y, np.full(len(y), share))
    isotonic = np.mean((y - IsotonicRegression().fit_transform(p, y)) ** 2)
    gaps = np.abs(obvious.smooth_curve(y, p) - p)
    # With outcomes and scores turned round, high sensitivity becomes a low false-positive rate.
    standardised = metrics.roc_auc_score(~y, -p, max_fpr=0.2)
    expected = {
        "auroc": metrics.roc_auc_score(y, p),
        "average_precision": metrics.average_precision_score(y, p),
        "auprc": obvious.davis_goadrich(y, p),
        "partial_auroc": 0.02 + (2 * standardised - 1) * 0.18,
        "oe_ratio": share / p.mean(),
        "calibration_slope": obvious.logistic([logit(p)], y).coef_[0, 0],
        "calibration_intercept": optimize.brentq(lambda a: np.sum(y - expit(logit(p) + a)), -9, 9),
        "ici": gaps.mean(),
        "e50": np.median(gaps),
        "e90": np.quantile(gaps, 0.9),
        "emax": gaps.max(),
        "eci": np.mean(gaps**2) / np.mean((share - p) ** 2),
        "ece": obvious.grouped_error(y, p),
        "brier": brier,
        "brier_miscalibration": brier - isotonic,
        "brier_discrimination": y.var() - isotonic,
        "brier_uncertainty": y.var(),
        "scaled_brier": 1 - brier / y.var(),
        "log_loss": loss,
        "log_likelihood": -loss * len(y),
        "mcfadden_r2": 1 - loss / null,
        "cox_snell_r2": 1 - math.exp(2 * (loss - null)),
        "nagelkerke_r2": (1 - math.exp(2 * (loss - null))) / (1 - math.exp(-2 * null)),
        "discrimination_slope": p[y].mean() - p[~y].mean(),
        "mean_absolute_error": np.abs(y - p).mean(),
    }
    assert values_of(sample.analysis()) == pytest.approx(expected, abs=1e-7)


def test_delongs_intervals_come_from_the_variance_of_all_pairs():
    z = stats.norm.ppf(0.975)
    for seed in range(24):
        sample = RandomRows.of(seed, 20)
        other = np.random.default_rng(seed).random(len(sample.event)).round(1)
        analysis = analysis_of(sample.event, sample.risks, other, weight=sample.weight)
        y, p = sample.rows
        pairs = obvious.wins(y, p)
        area, half = pairs.mean(), z * obvious.delong_variance(pairs) ** 0.5
        found = analysis.primary.auroc(0.95)
        assert (found.low, found.high) == pytest.approx((max(area - half, 0), min(area + half, 1)))

        gaps = pairs - obvious.wins(*RandomRows(sample.event, other, sample.weight).rows)
        error, difference = obvious.delong_variance(gaps) ** 0.5, analysis.auroc_differences[0]
        assert difference.estimate.low == pytest.approx(gaps.mean() - z * error)
        assert difference.p == pytest.approx(2 * stats.norm.sf(abs(gaps.mean()) / error))


def test_a_stated_prevalence_reweights_the_measures_but_adds_no_information():
    y, p = calibrated(1, 400)
    weight = np.where(y, 0.02 / y.mean(), 0.98 / (1 - y.mean()))
    stated = analysis_of(y, p, prevalence=0.02)
    values = values_of(stated)
    assert values["average_precision"] == pytest.approx(
        metrics.average_precision_score(y, p, sample_weight=weight)
    )
    assert values["brier"] == pytest.approx(metrics.brier_score_loss(y, p, sample_weight=weight))
    assert values["calibration_slope"] == pytest.approx(
        obvious.logistic([logit(p)], y, weight).coef_[0, 0]
    )
    assert stated.primary.auroc(0.95) == analysis_of(y, p).primary.auroc(0.95)


@pytest.mark.parametrize(
    ("units", "written"),
    [
        (Units("percent"), lambda p: p * 100),
        (Units("logit"), logit),
        (Units(lower_is_positive=True), lambda p: 1 - p),
        (Units("logit", lower_is_positive=True), lambda p: -logit(p)),
        (Units(float32=True), lambda p: p.astype(np.float32)),
    ],
)
def test_the_same_risks_in_other_units_give_the_same_measures(units, written):
    y, p = calibrated(2, 300)
    found = values_of(analysis_of(y, written(p), units=units))
    assert found == pytest.approx(values_of(analysis_of(y, p)), abs=1e-5)


def test_a_raw_score_gets_only_the_measures_of_ranking():
    y, p = calibrated(2, 100)
    ranking = {each.key for each in MODEL_MEASURES if each.family == "Discrimination"}
    assert values_of(analysis_of(y, p, units=Units("raw"))).keys() == ranking


def test_one_wrong_certainty_makes_log_loss_infinite_and_leaves_the_rest_defined():
    y, p = calibrated(3, 200)
    values = values_of(analysis_of([*y, True], np.append(p, 0)))
    assert values["log_loss"] == math.inf
    assert np.isfinite([values[key] for key in ("brier", "calibration_slope", "ici")]).all()


@pytest.mark.parametrize("outlier", [1e3, 1e6, 1e9])
def test_a_far_outlier_on_the_right_side_leaves_the_recalibration_as_it_was(outlier):
    y, p = calibrated(4, 400)
    model = model_of(np.append(y, True), np.append(logit(p), outlier), Units("raw"))
    fit = obvious.logistic([logit(p)], y)
    assert model.distribution.line == pytest.approx([fit.intercept_[0], fit.coef_[0, 0]], abs=1e-6)


def test_perfect_separation_has_no_slope_and_no_interval_that_claims_certainty():
    y = np.arange(30) < 10
    analysis = analysis_of(y, np.linspace(0.9, 0.1, 30), np.linspace(0.8, 0.3, 30), bootstrap=100)
    measures = analysis.reported.fits[0].measures
    assert math.isnan(measures["calibration_slope"].value)
    assert (measures["auroc"].low, measures["auroc"].high) == pytest.approx((0.025 ** (1 / 10), 1))
    assert not [key for key, each in measures.items() if each.high - each.low < 1e-9]
    assert not analysis.auroc_differences[0].estimate.has_interval


def test_scores_in_the_same_order_do_not_differ_whatever_the_rounding_of_their_weights():
    y, p = calibrated(5, 300)
    weight = np.random.default_rng(0).random(300) + 1
    analysis = analysis_of(y, p.round(1), p.round(1) ** 2, weight=weight)
    assert (analysis.auroc_differences[0].estimate.value, analysis.auroc_differences[0].p) == (0, 1)


def test_a_group_of_one_outcome_has_no_measure_of_ranking():
    y, p = calibrated(6, 100)
    for group in analysis_of(y, p, group=y, bootstrap=20).groups:
        measures = group.fits[0].measures
        assert np.isnan([measures[key].value for key in ("auroc", "average_precision")]).all()
        assert [key for key, each in measures.items() if each.has_interval] == ["oe_ratio"]


def test_a_long_tie_is_an_arc_in_precision_and_recall_however_many_other_scores_there_are():
    y, p = calibrated(7, 20_000)
    p[p < 0.4] = 0
    curve = model_of(y, p).precision_recall
    tp, fp, fn, tn = obvious.cells(y, p, 0.4)
    halfway = np.interp((tp + fn / 2) / y.sum(), curve.x, curve.y)
    assert halfway == pytest.approx((tp + fn / 2) / (tp + fp + (fn + tn) / 2), abs=1e-3)
