"""The observed risk at a value of a points score, and cases that lie beyond an axis."""

import numpy as np
import pandas as pd
import pytest

from cutline.core.report.figures.plots import CALIBRATION, DISTRIBUTION
from tests.sites.hospitals import decided, evaluated, hospitals

RISKS = np.array([0.003, 0.005, 0.02, 0.3, 0.5, 0.95])
RAW = {"scale": "raw"}


def scored(seed):
    rng = np.random.default_rng(seed)
    points = rng.choice(6, 3000, p=[0.3, 0.3, 0.2, 0.1, 0.06, 0.04])
    return pd.DataFrame({"risk": points + 1, "outcome": (rng.random(3000) < RISKS[points]) * 1})


def observed(frame, data, threshold=5):
    result = evaluated(frame, RAW | data, threshold=threshold)
    return result["models"][0]["point"]["observed_at_threshold"]


def test_the_risk_at_a_score_is_the_share_among_those_who_have_it():
    frame = scored(0)
    share = frame.query("risk == 5")["outcome"].mean()
    assert observed(frame, {})["value"] == pytest.approx(share)
    assert observed(frame, {}, 4.5)["value"] is None
    decision = decided(frame, RAW, threshold=5)._decision
    (dots,) = CALIBRATION.figure(decision, frozenset()).dots
    assert dots.y == pytest.approx(frame.groupby("risk")["outcome"].mean())


@pytest.mark.slow
@pytest.mark.parametrize("prevalence", [None, 0.02])
def test_its_interval_holds_the_true_risk(prevalence):
    usual = RISKS @ [0.3, 0.3, 0.2, 0.1, 0.06, 0.04]
    odds = prevalence / (1 - prevalence) * (1 - usual) / usual if prevalence else 1
    found = [observed(scored(seed), {"prevalence": prevalence}) for seed in range(60)]
    assert sum(x["low"] < odds / (1 + odds) < x["high"] for x in found) >= 54


@pytest.mark.parametrize("plot", [CALIBRATION, DISTRIBUTION])
def test_a_plot_says_when_many_cases_score_beyond_its_axis(plot):
    rng = np.random.default_rng(0)
    risk = np.append(rng.uniform(0, 0.01, 4000), rng.uniform(0.5, 0.9, 25))
    rare = pd.DataFrame({"risk": risk, "outcome": (rng.random(len(risk)) < risk) * 1})
    told, usual = (plot.reading(decided(x, cost_ratio=99)._decision) for x in (rare, hospitals()))
    assert "Many cases score beyond the end of the axis" in told
    assert "beyond" not in usual


def test_repeating_each_person_s_row_does_not_narrow_the_interval():
    frame = scored(0).assign(id=range(3000))
    once, thrice = observed(frame, {}), observed(pd.concat([frame] * 3), {"person": "id"})
    assert thrice == pytest.approx(once, abs=0.005)
