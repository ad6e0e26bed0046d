"""Which column is which, what its labels mean, and on what scale its numbers are."""

import numpy as np
import pandas as pd
import pytest

import cutline
from tests.reading.samples import codes, read, refusal, scores, text_of

Y, RISK = [1, 0, 1, 0], [0.9, 0.1, 0.7, 0.4]
REST = [0.1, 0.9, 0.3, 0.6]


def labelled(event, other, **more):
    return text_of(outcome=[event, other] * 2, **(more or {"risk": RISK}))


@pytest.mark.parametrize(
    ("columns", "outcome", "score"),
    [
        ({"y_pred": [1, 0, 0, 0], "y_true": Y, "y_prob": RISK}, "y_true", "y_prob"),
        ({"smoking_status": [1, 1, 0, 0], "died": Y, "risk": RISK}, "died", "risk"),
        ({"diabetes": [1, 1, 0, 0], "hospital_death": Y, "risk": RISK}, "hospital_death", "risk"),
        ({"index_event": Y, "risk_index": RISK}, "index_event", "risk_index"),
        ({"outcome": Y, "risk": RISK, "risk_lower": [0.8, 0, 0.5, 0.2]}, "outcome", "risk"),
        ({"outcome": ["1 - Yes", "0 - No"] * 2, "risk": RISK}, "outcome", "risk"),
        ({"aki": Y, "died": [1, 1, 0, 0], "aki_risk": RISK}, "aki", "aki_risk"),
        ({"age": [50, 61, 72, 44], "outcome": Y, "crp": [8, 2, 9, 1]}, "outcome", "crp"),
        ({"outcome": Y, "risk_group": [3, 1, 3, 2], "risk": RISK}, "outcome", "risk"),
        ({"outcome": Y, "prob_event": RISK, "prob_no_event": REST}, "outcome", "prob_event"),
        ({"label": ["case", "control"] * 2, "p_control": REST, "p_case": RISK}, "label", "p_case"),
        ({"Outcome1": Y, "Out1": ["Malignant", "Benign"] * 2, "pm": RISK}, "Out1", "pm"),
    ],
)
def test_roles_are_found_where_one_reading_is_clearly_right(columns, outcome, score):
    cohort = read(text_of(**columns))
    assert (cohort.origin.options.outcome, cohort.origin.options.score) == (outcome, (score,))
    assert cohort.event.tolist() == [True, False, True, False]


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        (text_of(outcome=Y, risk_a=RISK, risk_b=[0.8, 0.3, 0.6, 0.2]), "--score"),
        (text_of(outcome=Y, p0=REST), "--score"),
        (labelled("case", "control", p0=RISK, p1=REST), "--score"),
        (text_of(died=Y, survived=[0, 1, 0, 1], risk=RISK), "--outcome"),
        (text_of(died=Y, reoperated=[1, 1, 0, 0], risk=RISK), "--outcome"),
        ("died,dead,risk\n" + "1,1,0.9\n0,0,0.1\n" * 1500 + "1,0,0.5\n", "--outcome"),
        (text_of(aki=[1, 2, 1, 2], diabetes=Y, risk=RISK), "--outcome"),
        (text_of(low_birth_weight=Y, twins=[1, 1, 0, 0], risk=RISK), "--outcome"),
        (text_of(censored=Y, risk=RISK), "--positive"),
        (labelled("Poor", "Good"), "--positive"),
        (labelled(0, -1), "--positive"),
        (labelled("Bleed", "NA"), "--positive"),
        (text_of(outcome=["Yes", "No", "Unknown", "No"], risk=RISK), "--missing"),
        (text_of(outcome=Y, risk_pct=RISK), "--scale"),
        (text_of(outcome=Y, risk=["90%", "10%", 0.7, "40%"]), "--scale"),
        (text_of(outcome=Y, risk=[0.9, 0.1, -99, 0.4]), "--missing=-99"),
        (text_of(outcome=Y, crp=[12, 3, 999, 4]), "--missing 999"),
    ],
)
def test_an_open_question_is_refused_naming_the_flag_that_settles_it(text, flag):
    assert flag in refusal(text)


def test_p1_is_not_taken_for_the_label_1_when_the_labels_are_1_and_2():
    assert "--score" in refusal(labelled(1, 2, p0=RISK, p1=REST), positive="1")


@pytest.mark.parametrize(
    "labels", [("1.0", "0.0"), ("TRUE", "FALSE"), ("yes", "no"), ("Dead", "Alive"), ("+", "-")]
)
def test_a_recorded_positive_of_1_survives_other_spellings(labels):
    assert read(labelled(*labels), positive="1").event.tolist() == [True, False, True, False]


def test_names_and_labels_match_whatever_their_case_and_spacing():
    text = "Final.State,Model risk\nPOOR ,0.9\ngood,0.1\npoor,0.7\n"
    cohort = read(text, outcome="final state", positive=" Poor", score=("model_risk",))
    assert cohort.event.tolist() == [True, False, True]


def test_all_spellings_of_yes_are_the_event_and_other_labels_are_noted():
    cohort = read(text_of(outcome=["Yes", "No", "Y", "Probable"], risk=RISK), positive="yes")
    assert cohort.event.tolist() == [True, False, True, False]
    assert '"Probable" counted as no event' in cohort.origin.notes[0].message


def test_a_duplicate_column_can_be_chosen_by_its_number():
    text = "outcome,risk,risk\n1,0.9,0.8\n0,0.1,0.2\n"
    assert scores(read(text, score=("risk #3",))) == [0.8, 0.2]


@pytest.mark.parametrize(
    ("name", "values", "scale"),
    [
        ("risk", [1, 0, 0.5, 0], "probability"),
        ("Risk (%)", [90, 0.5, 70, 40], "percent"),
        ("risk", ["0.9%", "0.1%", "0.7%", 0], "percent"),
        ("percentile", [90, 5, 70, 40], "raw"),
        ("change_pct", [190, -5, 70, 40], "raw"),
        ("logit", [2.2, -2.2, 0.8, -0.4], "logit"),
    ],
)
def test_the_scale_is_inferred_and_only_a_raw_one_is_noted(name, values, scale):
    cohort = read(text_of(outcome=Y, **{name: values}), score=(name,))
    assert cohort.scores[0].units.scale == scale
    assert codes(cohort) == ["not-probability"] * (scale == "raw")


def test_percent_signs_stated_to_be_probabilities_are_shifted_exactly():
    text = text_of(outcome=[1, 0], risk=["5.6%", 0.3])
    assert scores(read(text, scale=("probability",))) == [0.056, 0.3]


def test_scales_are_given_once_or_once_each():
    text = text_of(outcome=Y, a=RISK, b=[9, 1, 7, 4], c=REST)
    cohort = read(text, score=("a", "b"), scale=("probability", "percent"))
    assert [score.units.scale for score in cohort.scores] == ["probability", "percent"]
    assert '9 in line 2 of column "b"' in refusal(text, score=("a", "b"), scale=("probability",))
    assert "--scale" in refusal(text, score=("a", "b", "c"), scale=("raw", "raw"))


def test_values_at_a_limit_stand_just_beyond_it():
    text = text_of(outcome=Y, marker=[">5000", "<0.01", 30, "< 0.02"])
    cohort = read(text, at_limit=True, scale=("raw",))
    beyond = [np.nextafter(5000, np.inf), np.nextafter(0.01, 0), 30, np.nextafter(0.02, 0)]
    assert scores(cohort) == beyond
    assert (cohort.scores[0].units.below, cohort.scores[0].units.above) == (0.02, 5000)
    assert codes(cohort) == ["mixed-limits"]


def test_a_missing_code_applies_to_outcomes_and_scores():
    text = text_of(outcome=[1, 0, "unk", 0, 1], risk=[0.9, 0.1, 0.7, "-99.0", "refused"])
    cohort = read(text, missing=("UNK", "-99", "refused"))
    assert (cohort.size, cohort.origin.excluded) == (2, 3)


def test_an_outcome_code_of_9_does_not_remove_people_with_9_points():
    text = text_of(outcome=[1, 0, 9, 0], points=[12, 9, 4, 3])
    cohort = read(text, missing=("9",))
    assert scores(cohort) == [12, 9, 3]
    assert cohort.origin.options.missing == ("outcome=9",)
    assert scores(read(text, **vars(cohort.origin.options))) == [12, 9, 3]


def test_a_yes_no_column_can_be_a_score():
    text = text_of(outcome=Y, test=["TRUE", "FALSE", "", "true"])
    assert scores(read(text, score=("test",))) == [1, 0, 1]


def test_an_event_that_is_good_news_and_repeated_people_are_noted():
    assert codes(read(text_of(survived=Y, risk=RISK))) == ["good-news-event"]
    assert codes(read(text_of(survived=Y, probability=RISK))) == []
    assert codes(read(text_of(patient_id="aabc", outcome=Y, risk=RISK))) == ["repeated-people"]


def test_braces_in_a_cell_reach_the_advice_as_they_are():
    assert "add --missing '{x}'." in refusal(text_of(outcome=Y, risk=[0.9, "{x}", 0.7, 0.4]))


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (pd.cut([0.05, 0.3, 0.2, 0.7], [0, 0.1, 0.5, 1]), "holds bands, not numbers"),
        (pd.to_timedelta([45, 1, 300, 2], unit="D"), "is a length of time"),
        (pd.to_timedelta([1, 2, 30, 4], unit="h").astype(str), "is a length of time"),
    ],
)
def test_bands_and_durations_are_refused_as_what_they_are(column, cause):
    with pytest.raises(cutline.CutlineError, match=cause):
        cutline.from_arrays([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.9], time=pd.Series(column), horizon=3)
