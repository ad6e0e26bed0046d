"""An earlier record stands for today's practice only if its columns are read as they were."""

import numpy as np
import pandas as pd
import pytest

import cutline
from tests.records.making import recorded


def clinic():
    rng = np.random.default_rng(0)
    risk = rng.beta(1.5, 3, 400).round(3)
    return pd.DataFrame(
        {
            "outcome": (rng.random(400) < risk) * 1,
            "risk": risk,
            "grade": np.digitize(risk, [0.2, 0.4, 0.6]) + 2,
            "egfr": np.where(rng.random(400) < 0.1, 0, (110 - 100 * risk).round()),
            "prediction": (risk > 0.5) * 1,
            "confidence": np.maximum(risk, 1 - risk).round(3),
        }
    )


def pathway(condition):
    return {"action": ["wait", "scan"], "when": [f"scan: {condition}"], "otherwise": "wait"}


def with_current(path, **data):
    study = cutline.read(clinic(), **{"outcome": "outcome", "score": "risk"} | data)
    return study.decide(cost_ratio=4, current=str(path), bootstrap=0)


GRADED = {"score": "grade", "levels": ["2", "3", "4", "5"]}
CODED = {"missing": ["egfr=0"]}


@pytest.mark.parametrize(
    ("then", "condition", "now", "cause"),
    [
        ({"score": "confidence"}, "confidence >= 0.3", {}, "as it stands"),
        (GRADED, "grade >= 3", {}, "same levels"),
        ({}, "grade >= 4", GRADED, "same levels"),
        (CODED, "egfr < 60", {}, "0 in “egfr” means unknown"),
    ],
)
def test_another_reading_is_refused_and_the_same_one_is_not(tmp_path, then, condition, now, cause):
    recorded(clinic(), then, pathway(condition)).save(path := tmp_path / "old.json")
    with pytest.raises(cutline.CutlineError, match=cause):
        with_current(path, **now)
    assert "current_practice" in with_current(path, **then).to_dict()


def test_the_actions_that_apply_writes_can_be_a_comparator():
    rows = clinic().assign(action=lambda x: np.where(x.risk > 0.4, "flagged", "not flagged"))
    study = cutline.read(rows, outcome="outcome", score="risk", comparator="action")
    today = study.decide(cost_ratio=4, bootstrap=0).to_dict()["current_practice"]
    assert today["shares"]["tp"] == pytest.approx(((rows.risk > 0.4) & (rows.outcome == 1)).mean())


@pytest.mark.parametrize(
    "rule", [{"cost_ratio": 4}, {"action": ["wait", "scan", "treat"], "cut": ["0.2", "0.5"]}]
)
def test_a_logit_record_flags_today_whom_apply_would(tmp_path, rule):
    """A risk of 20% is a logit of -1.386, which the record prints and applies as -1.39."""
    rows = clinic().assign(logit=lambda x: np.log(x.risk / (1 - x.risk)).round(1))
    data = {"score": "logit", "scale": "logit"}
    recorded(rows, data, rule).save(path := tmp_path / "old.json")
    rows.loc[:19, "logit"] = -1.39
    study = cutline.read(rows, outcome="outcome", **data)
    today = study.decide(current=str(path), bootstrap=0, **rule).to_dict()["current_practice"]
    flagged = today["shares"]["tp"] + today["shares"]["fp"]
    assert flagged == pytest.approx((rows.logit >= -1.39).mean())
