"""What is said of a plausible range, of a rival, and of a ratio that a cut-off implies."""

import pandas as pd
import pytest

import cutline
from cutline.core.examples import EXAMPLES


def example(name):
    (path,) = {each.path for each in EXAMPLES if each.path.stem == name}
    return pd.read_csv(path)


def words(decision):
    return " ".join(str(decision).split())


def over_range(decision):
    return decision.record("Because.").to_dict()["exhibits"]["sentences"]["over_range"]


@pytest.fixture(scope="module")
def survey():
    return example("nhanes_diabetes")


def hba1c(survey, *others):
    return cutline.read(survey, outcome="diabetes_ogtt", score=["hba1c", *others], scale="raw")


def test_a_range_says_where_the_chosen_cutoff_falls_behind(survey):
    flagged, case = survey.hba1c >= 5.7, survey.diabetes_ogtt == 1
    lowest = (flagged & ~case).sum() / (flagged & case).sum()
    highest = (~flagged & ~case).sum() / (~flagged & case).sum()
    said = over_range(hba1c(survey).decide(cost_ratio=19, range=(3, 60), bootstrap=20))
    assert "the cut-off moves with the ratio" in said
    assert f"on no one at ratios under {lowest:.2g}, and than" in said
    assert f"on everyone at ratios over {highest:.2g}." in said
    assert "does worse" not in over_range(hba1c(survey).decide(cost_ratio=19, range=(10, 30)))


def test_a_typed_cutoff_is_not_said_to_move(survey):
    decision = hba1c(survey).decide(threshold=5.7, cost_ratio=19, range=(3, 60), bootstrap=20)
    assert "with the ratio" not in over_range(decision)


def test_a_range_does_not_deny_a_clear_win_at_the_stated_ratio():
    rows, scores = example("heart_four_hospitals"), ["risk_exercise", "risk_clinical"]
    study = cutline.read(rows, outcome="disease", score=scores, prevalence=0.2)
    record = study.decide(cost_ratio=3, range=(1, 9)).record("Because.")
    said = record.to_dict()["exhibits"]["sentences"]
    assert "clearly beats" in said["certainty"]
    assert "mostly too close to call which" in said["over_range"]


def test_a_rival_that_meets_the_target_with_far_fewer_alarms_is_named(survey):
    rule = {"rule": "min-sensitivity:0.9", "bootstrap": 0}
    assert "“fasting_glucose” misses 6" in words(hba1c(survey, "fasting_glucose").decide(**rule))
    scores = ["fasting_glucose", "hba1c"]
    better = cutline.read(survey, outcome="diabetes_ogtt", score=scores, scale="raw")
    assert "Another choice" not in words(better.decide(**rule))


def test_a_ratio_that_comes_from_the_cutoff_is_not_given_as_a_judgement(survey):
    study = cutline.read(survey, outcome="diabetes_ogtt", score=["risk_no_blood", "hba1c"])
    said = words(study.decide(threshold=[0.2, 6], bootstrap=0))
    assert "It amounts to counting one missed case as about 4 false alarms" in said
    assert "does not depend on costs" not in said


def test_the_harm_of_the_test_narrows_where_the_cutoff_is_ahead(survey):
    flagged, case = survey.risk_no_blood >= 0.05, survey.diabetes_ogtt == 1
    lowest = (flagged & ~case).mean() / ((flagged & case).mean() - 0.005)
    highest = (~flagged & ~case).mean() / ((~flagged & case).mean() + 0.005)
    study = cutline.read(survey, outcome="diabetes_ogtt", score="risk_no_blood")
    said = over_range(study.decide(cost_ratio=19, range=(3, 40), harm=0.005, bootstrap=20))
    assert f"under {lowest:.2g}, and than acting on everyone at ratios over {highest:.2g}." in said


def test_one_more_miss_in_ten_thousand_does_not_hide_a_better_rival(survey):
    decision = hba1c(survey, "fasting_glucose").decide(rule="min-sensitivity:0.93", bootstrap=0)
    assert "“fasting_glucose” misses" in words(decision)


def test_a_typed_cutoff_is_not_said_to_move_because_a_rivals_does(survey):
    study = hba1c(survey, "fasting_glucose")
    decision = study.decide(threshold=[5.7, "auto"], cost_ratio=19, range=(3, 60), bootstrap=20)
    assert "keeps this rule as it is, and lets a rival's cut-off move" in over_range(decision)
