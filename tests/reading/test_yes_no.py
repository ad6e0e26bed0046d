"""A score of yes and no is a test's result, not a risk. The counts here are invented."""

import numpy as np
import pytest

import cutline
from tests.reading.samples import people, read, text_of

COUNTS = [90, 10, 180, 720]
DISEASE, TEST = np.repeat([1, 1, 0, 0], COUNTS), np.repeat([1, 0, 1, 0], COUNTS)


def evaluated(scores, data=None, **choice):
    study = cutline.from_arrays(DISEASE, scores, **(data or {}))
    return study.decide(bootstrap=0, **choice).to_dict()


def warnings(evaluation):
    return [each["code"] for each in evaluation["warnings"]]


@pytest.mark.parametrize(
    "labels", [(0, 1), (0.0, 1.0), (False, True), ("no", "Yes"), ("negative", "positive")]
)
def test_it_has_no_calibration_and_no_advice_on_it(labels):
    evaluation = evaluated(np.array(labels)[TEST], cost_ratio=9)
    (model,) = evaluation["models"]
    assert (model["scale"], model["point"]["tp"], model["point"]["fp"]) == ("raw", 90, 180)
    assert [model["measures"][key]["value"] for key in ("calibration_slope", "brier")] == [None] * 2
    assert warnings(evaluation) == []


@pytest.mark.parametrize(
    ("choice", "ratio"),
    [
        ({"threshold": 0.1}, 9),
        ({"cost_ratio": 9, "rule": "risk"}, 9),
        ({"threshold": 0.1, "rule": "risk"}, 9),
        ({"threshold": 0.1, "rule": "youden"}, 9),
        ({"cost_ratio": 1}, 1),
    ],
)
def test_it_takes_the_options_of_a_risk(choice, ratio):
    point = evaluated(TEST, **choice)["models"][0]["point"]
    assert (point["tp"], point["fp"]) == (90, 180)
    assert point["net_benefit"]["value"] == pytest.approx((90 - 180 / ratio) / 1000)


def test_it_can_stand_beside_a_risk():
    models = {"risk": np.linspace(0.9, 0.01, 1000), "test": TEST}
    risk, test = evaluated(models, cost_ratio=9, rule="risk")["models"]
    assert (risk["point"]["threshold"], test["point"]["tp"]) == (0.1, 90)
    assert test["measures"]["brier"]["value"] == pytest.approx(0.19)
    leading = evaluated(dict(reversed(models.items())), cost_ratio=9)
    assert "miscalibrated" not in warnings(leading)


def test_no_can_be_the_positive_result():
    point = evaluated(1 - TEST, {"lower_is_positive": True}, cost_ratio=9)["models"][0]["point"]
    assert (point["tp"], point["fp"]) == (90, 180)


def test_a_stated_scale_stands_but_brings_no_advice_to_recalibrate():
    evaluation = evaluated(TEST, {"scale": "probability"}, cost_ratio=9)
    assert evaluation["models"][0]["measures"]["brier"]["value"] == pytest.approx(0.19)
    assert warnings(evaluation) == []


def test_the_summary_and_the_record_call_it_a_test():
    decision = cutline.from_arrays(DISEASE, TEST).decide(cost_ratio=9, bootstrap=0)
    record = decision.record("Why.")
    assert record.to_dict()["exhibits"]["sentences"]["data"].endswith("a yes/no test")
    assert record.apply([1, 0]).tolist() == [1, 0]


def test_a_perfect_candidate_keeps_the_scale_of_the_others():
    events, risks = people()
    text = text_of(outcome=events, m1=risks, m2=events.astype(int))
    assert read(text, candidates="m*").origin.options.scale == ("probability",)


def test_a_table_of_counts_stands_for_its_people():
    rows = text_of(score=[1, 0, 1, 0], outcome=[1, 1, 0, 0], count=COUNTS)
    assert (read(rows).size, read(rows).events) == (1000, 100)
