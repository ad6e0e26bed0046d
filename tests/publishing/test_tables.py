"""`Decision.table`, and the tidy files of a record."""

from contextlib import suppress
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn import metrics

import cutline
from cutline import CutlineError
from cutline.api.decision import TableName
from cutline.core.report.tidy.curves import CURVES
from cutline.core.report.tidy.results import RESULTS
from tests.publishing.decisions import KINDS, decision_of, example, study_of

NAMES = {"model", "kind", "measure", "column", "group", "site", "action", "other", "policy", "rule"}
BIOPSY = pd.read_csv(example("biopsy.csv")).assign(case=lambda x: x.diagnosis == "malignant")
MODELS = ["fuller_model", "small_model"]


def test_editors_offer_every_table():
    assert set(get_args(TableName)) == {*CURVES, *RESULTS}


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_every_table_has_names_and_then_numbers_within_their_intervals(kind):
    tables = {}
    for name in get_args(TableName):
        with suppress(CutlineError):
            tables[name] = decision_of(kind).table(name)
    assert {"measures", *CURVES} <= set(tables)
    for name, table in tables.items():
        names = [x for x in table if x in NAMES or x in ("rows", "label")]
        assert (table.drop(columns=names).dtypes == np.float64).all(), name
        value = table.iloc[:, list(table).index("low") - 1]
        assert not ((table.low > value + 1e-9) | (table.high < value - 1e-9)).any(), name
        assert name in CURVES or not table.duplicated(names).any(), name


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_the_counts_are_the_same_before_and_after_the_bootstrap(kind):
    decision = study_of(kind).decide(**KINDS[kind][2], bootstrap=200)
    before = [getattr(decision, key) for key in ("threshold", "tp", "fp", "fn", "tn")]
    assert before == list(decision.to_dict()["models"][0]["point"].values())[:5]


def test_measures_are_those_of_every_model():
    table = decision_of("two models").table().set_index(["model", "measure"])
    for name in MODELS:
        assert table.value[name, "auroc"] == pytest.approx(
            metrics.roc_auc_score(BIOPSY.case, BIOPSY[name])
        )
        assert table.value[name, "tp"] == (BIOPSY.case & (BIOPSY[name] >= 0.1)).sum()
        assert table.low[name, "ppv"] < table.value[name, "ppv"] < table.high[name, "ppv"]


def test_a_fitted_cutoff_has_its_interval_and_corrected_measures():
    table = decision_of("classes").table().set_index("measure")
    assert table.low["threshold"] < table.high["threshold"]
    assert table.corrected_value["youden"] < table.value["youden"]


def test_the_decision_curve_is_the_net_benefit_counted_by_hand():
    table = (
        study_of("two models")
        .decide(cost_ratio=2, harm=0.01, bootstrap=200)
        .table("decision_curve")
    )
    assert list(table.model.unique()) == [*MODELS, "Nurse", "everyone", "no one"]
    assert {1 / 3, 0.01, 0.29, 0.99} < set(table.threshold)
    share = BIOPSY.case.mean()
    for row in table.itertuples():
        rates = {"Nurse": (0.8, 0.3), "everyone": (1, 1), "no one": (0, 0)}.get(row.model)
        found, alarms = rates or (BIOPSY[row.model] >= row.threshold).groupby(~BIOPSY.case).mean()
        benefit = found * share - alarms * (1 - share) * row.threshold / (1 - row.threshold)
        assert row.net_benefit == pytest.approx(benefit - 0.01 * (row.kind == "model"))
        assert row.low < row.high or row.model == "no one"


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["two models", "follow-up", "repeats"])
def test_the_decision_curve_passes_through_the_decision(kind):
    decision = decision_of(kind)
    table, found = decision.table("decision_curve"), decision.to_dict()
    row = table[table.threshold == found["preference"]["risk"]].iloc[0]
    wanted = found["models"][0]["point"]["net_benefit"]
    assert [row.net_benefit, row.low, row.high] == pytest.approx(list(wanted.values()))


def test_a_rare_outcome_gets_finer_thresholds():
    assert decision_of("rare").table("decision_curve").threshold.min() == 0.001


def test_the_ranking_curves_are_scikit_learns():
    roc, pr = (decision_of("two models").table(name) for name in ("roc", "pr"))
    for name in MODELS:
        fpr, tpr, cutoffs = metrics.roc_curve(BIOPSY.case, BIOPSY[name], drop_intermediate=False)
        ours = roc[roc.model == name]
        assert np.allclose(
            [1 - ours.specificity, ours.sensitivity, ours.threshold],
            [fpr[1:], tpr[1:], cutoffs[1:]],
        )
        precision = metrics.precision_recall_curve(BIOPSY.case, BIOPSY[name])[0]
        assert np.allclose(pr[pr.model == name].ppv, precision[-2::-1])


def test_groups_are_given_for_every_model_and_every_column():
    rows = pd.read_csv(example("heart_four_hospitals.csv")).query("sex == 'Female' and disease")
    table = decision_of("sites").table("groups").set_index(["model", "column", "group", "measure"])
    for name in ("risk_exercise", "risk_clinical"):
        assert table.value[name, "sex", "Female", "tp"] == (rows[name] >= 0.25).sum()
        assert (name, "age", "60 or more", "auroc") in table.index


def test_a_new_site_has_the_prediction_interval():
    decision = decision_of("sites")
    (row,) = decision.table("sites").query("kind == 'new site' and measure == 'auroc'").itertuples()
    pooled = decision.to_dict()["sites"]["auroc"]
    assert (row.low, row.high) == (pooled["new_low"], pooled["new_high"])


def test_actions_and_each_groups_cutoff():
    hba1c = pd.read_csv(example("nhanes_diabetes.csv")).hba1c
    sizes = decision_of("three actions").table("actions").query("measure == 'n'").value
    assert list(sizes) == np.bincount(np.digitize(hba1c, [5.7, 6.5])).tolist()
    cutoffs = decision_of("by group").table("steps").query("measure == 'threshold'")
    assert list(cutoffs.group) == ["Female", "Male"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("groups", "no groups were read.*`group`"), ("actions", "no cut-off"), ("auc", "They are: ")],
)
def test_a_table_that_is_not_there_says_why(name, cause):
    with pytest.raises(CutlineError, match=cause):
        decision_of("no cut-off").table(name)


@pytest.mark.slow
def test_the_exported_files_hold_the_same_numbers(tmp_path):
    decision = decision_of("sites")
    decision.record("Because.").export(tmp_path)
    for name in ("measures", "sites", "policies"):
        saved = pd.read_csv(tmp_path / f"tidy-{name}.csv")
        pd.testing.assert_frame_equal(saved, decision.table(name), check_dtype=False)
    points = pd.read_csv(tmp_path / "tidy-figures.csv").query("figure == 'roc' and kind == 'line'")
    assert set(points.series) == {"risk_exercise", "risk_clinical", "chance"}


def test_a_name_is_no_formula_in_a_tidy_file(tmp_path):
    study = cutline.from_arrays(BIOPSY.case, {"=1+1": BIOPSY.small_model})
    study.decide(cost_ratio=9, bootstrap=0).record("Because.").export(tmp_path)
    assert set(pd.read_csv(tmp_path / "tidy-measures.csv").model) == {"'=1+1"}


def test_a_yes_no_test_has_its_own_decision_curve_and_no_smooth_calibration():
    test = BIOPSY.fuller_model > 0.3
    decision = cutline.from_arrays(BIOPSY.case, test).decide(cost_ratio=4, bootstrap=20)
    curve = decision.table("decision_curve").query("kind == 'model'")
    wanted = (decision.tp - decision.fp / curve.cost_ratio) / len(BIOPSY)
    assert list(curve.net_benefit) == pytest.approx(list(wanted))
    points = decision.table("calibration")
    assert list(points.observed) == pytest.approx(list(BIOPSY.case.groupby(test).mean()))


@pytest.mark.parametrize("sign", [1, -1])
def test_the_smooth_curve_of_a_very_skewed_marker_follows_the_truth(sign):
    random = np.random.default_rng(0)
    logs = random.normal(0, 3, 20_000)
    cases = random.random(len(logs)) < 1 / (1 + np.exp(1 - sign * 0.6 * logs))
    study = cutline.from_arrays(cases, np.exp(logs), lower_is_positive=sign < 0)
    curve = (
        study.decide(bootstrap=0).table("calibration").query("kind == 'smooth' and score > 0.01")
    )
    truth = 1 / (1 + np.exp(1 - sign * 0.6 * np.log(curve.score)))
    assert abs(curve.observed - truth).max() < 0.025


def test_one_far_outlier_does_not_stop_the_fits():
    marker = np.append(50 * BIOPSY.fuller_model[:-1], 1e12)
    table = cutline.from_arrays(BIOPSY.case, marker).decide(cost_ratio=4, bootstrap=0).table()
    assert table.set_index("measure").value["auroc"] > 0.9


def test_among_several_cutoffs_tables_and_forests_name_the_one_that_they_are_about():
    study, asked = study_of("sites"), {"bootstrap": 0}
    zones = study.decide(action=["wait", "scan", "admit"], cut=["ratio:3", "ratio:1"], **asked)
    one = study.decide(cost_ratio=3, **asked)
    for name in ("measures", "groups", "sites", "comparisons", "policies", "rules"):
        assert set(zones.table(name)["action"]) == {"scan"}
        assert "action" not in one.table(name)
    for view, label in (
        ("sensitivity", "Sensitivity, at the cut-off for “scan”"),
        ("auroc", "AUROC"),
    ):
        assert zones.plot("groups", view=view, ax=Figure().add_subplot()).get_xlabel() == label
