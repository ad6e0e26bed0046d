"""Columns and cut-offs that could be taken for something else."""

import numpy as np
import pandas as pd
import pytest

import cutline


def decided(name, values, **choice):
    rows = pd.DataFrame({"outcome": np.arange(len(values)) % 2, name: values})
    return cutline.read(rows, outcome="outcome", score=name).decide(bootstrap=0, **choice)


def codes(decision):
    return [each["code"] for each in decision.to_dict()["warnings"]]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("PCT (ng/mL)", [0.1, 0.6, 2.0, 40.0]),
        ("Troponin T (ng/mL)", [0.1, 0.6, 0.7, 0.9]),
        ("PCT_ng_ml", [0.1, 0.6, 2.0, 40.0]),
        ("P-troponin (µg/L) day 1", [0.1, 0.6, 0.7, 0.9]),
        ("IL6 (pg/mL), <0.1 set to 0.1", [0.1, 0.6, 0.7, 0.9]),
        ("hsCRP(mg/dL)", [0.1, 0.6, 0.7, 0.9]),
        ("Troponin (ng/mL), mean of 0 and 3 h", [0.1, 0.6, 0.7, 0.9]),
        ("Predose tacrolimus (mg/L)", [0.1, 0.6, 0.7, 0.9]),
        ("IL-6 ng/mL", [0.1, 0.6, 0.7, 0.9]),
        ("PCT day 1 ng/mL", [0.1, 0.6, 2.0, 40.0]),
        ("PCT_24_ug_l", [0.1, 0.6, 2.0, 40.0]),
        ("Thickness (mm)", [0.1, 0.6, 0.7, 0.9]),
    ],
)
def test_a_column_with_a_physical_unit_is_no_risk(name, values):
    said = str(decided(name, values * 5, threshold=0.5))
    assert "15 flagged" in said
    assert "predicted risk" not in said


@pytest.mark.parametrize(
    "name",
    [
        "Risk at 5 (years)",
        "Forecast (ML)",
        "P(MS)",
        "Risk of glucose over 7 mmol/L",
        "Hb below 7 g/dL",
        "Sterberisiko, CRP mg/L",
    ],
)
def test_a_risk_whose_heading_seems_to_have_a_unit_stays_one(name):
    assert "predicted risk is 50%" in str(decided(name, [0.1, 0.6, 0.7, 0.9] * 5, threshold=0.5))


@pytest.mark.parametrize(
    ("values", "is_doubted"),
    [
        ([0, 3, 16, 99], True),
        ([1, 30, 888, 12], True),
        ([2, 10, 88, 99], True),
        ([-1, 1, 2, 5], True),
        ([-1, 0, 2, 5], False),
        ([10, 40, 70, 99], False),
    ],
)
def test_a_short_code_among_points_is_warned_of(values, is_doubted):
    assert ("possible-code" in codes(decided("news", values * 5, threshold=2))) == is_doubted


@pytest.mark.parametrize(("typed", "is_warned"), [("5%", True), (5, False), (500, True)])
def test_a_typed_cut_off_beyond_all_the_scores_is_warned_of(typed, is_warned):
    decision = decided("euroscore", [1.5, 4, 7, 30] * 5, threshold=typed)
    assert ("all-or-none" in codes(decision)) == is_warned


def test_the_value_of_a_study_does_not_call_another_leader_the_choice():
    rng = np.random.default_rng(0)
    signal = rng.normal(size=300)
    rows = pd.DataFrame({"outcome": signal + rng.normal(size=300) > 0.5})
    rows = rows.assign(weak=5 + signal + rng.normal(0, 0.6, 300), strong=5 + signal)

    def said(*scores):
        study = cutline.read(rows, outcome="outcome", score=list(scores))
        return " ".join(str(study.decide(cost_ratio=2, bootstrap=200)).split())

    assert "changes which choice is ahead" in said("weak", "strong")
    assert "changes the choice" in said("strong", "weak")


@pytest.mark.parametrize(
    "values", [[3, 20, 45, -99], [3, 20, 45, 9999], [0, 0.2, 0.4, 9], [0, 0.2, 0.4, -1]]
)
def test_a_code_among_concentrations_is_refused(values):
    with pytest.raises(cutline.CutlineError, match="looks like a code"):
        decided("CRP (mg/L)", values * 5, threshold=20)


def test_a_yes_no_test_that_is_named_for_its_cut_off_stays_one():
    name, values = "Lactate over 2 mmol/L", [0, 1, 1, 1] * 5
    assert "is positive" in str(decision := decided(name, values))
    rows = pd.DataFrame({"outcome": np.arange(20) % 2, name: values})
    assert decision.record("Because.").verify(rows) == []


def test_a_percentage_whose_heading_mentions_a_concentration_stays_one():
    said = str(decided("Percent time above 180 mg/dL", [0, 30, 40, 90] * 5, threshold="25%"))
    assert "15 flagged" in said
    assert "0.25" not in said.split("15 flagged")[0]


def test_another_models_whole_percentages_are_not_taken_for_ids():
    rng = np.random.default_rng(1)
    risk = rng.beta(1, 4, 800).round(3)
    rows = pd.DataFrame({"risk": risk, "outcome": (rng.random(800) < risk) * 1})
    rows = rows.assign(old=(100 * risk + rng.normal(0, 0.4, 800)).round(), high=(risk > 0.2) * 1)
    study = cutline.read(rows, outcome="outcome", score="risk")
    assert "repeated-people" not in codes(study.decide(bootstrap=0))


def test_outcomes_of_yes_or_nothing_are_refused_with_what_to_do():
    rows = pd.DataFrame({"risk": np.linspace(0.1, 0.9, 20), "died": ["Y", ""] * 10})
    with pytest.raises(cutline.CutlineError, match="If an empty cell means"):
        cutline.read(rows, outcome="died", score="risk")


@pytest.mark.parametrize(
    ("name", "is_doubted"),
    [
        ("Hb below 7 g/dL", True),
        ("Troponin ng/mL, model 2", True),
        ("Risk of glucose over 7 mmol/L", False),
        ("P(Hb < 7 g/dL)", False),
    ],
)
def test_a_risk_that_may_be_a_concentration_is_warned_of(name, is_doubted):
    rows = pd.DataFrame({"outcome": [0, 1] * 10, name: [0.1, 0.6, 0.7, 0.9] * 5})
    decision = decided(name, rows[name], threshold=0.5)
    assert "predicted risk is 50%" in str(decision)
    assert ("doubtful-scale" in codes(decision)) == is_doubted
    assert decision.record("Because.").verify(rows) == []


@pytest.mark.parametrize(
    ("score", "beside"),
    [
        ("pred", {"units": "mmol/L"}),
        ("y_pred", {"drug": "A", "dose_unit": "mcg/kg/min"}),
        ("xgb", {"drug": "A", "dose_unit": ["mcg/kg/min", "mg/h"] * 20}),
        ("xgb", {"bmi": np.linspace(18, 40, 40), "bmi_unit": "kg/m2"}),
    ],
)
def test_a_risk_does_not_take_the_unit_of_another_column(score, beside):
    rows = pd.DataFrame({"outcome": [0, 1] * 20, score: np.linspace(0.01, 0.9, 40)} | beside)
    decision = cutline.read(rows, outcome="outcome", score=score).decide(cost_ratio=4, bootstrap=0)
    assert "predicted risk is 20%" in str(decision)


@pytest.mark.parametrize(
    ("test", "score", "units"),
    [
        ("assay", "value", "assay_unit"),
        ("drug", "level", "drug_unit"),
        ("assay", "troponin_score", "unit"),
        ("assay", "tnt_pred", "tnt_unit"),
    ],
)
def test_a_result_keeps_the_units_that_are_named_for_its_test(test, score, units):
    values = {test: "T", score: np.linspace(0.01, 0.9, 40), units: ["ng/L", "ng/mL"] * 20}
    with pytest.raises(cutline.CutlineError, match="different units"):
        cutline.read(
            pd.DataFrame({"outcome": [0, 1] * 20} | values), outcome="outcome", score=score
        )
