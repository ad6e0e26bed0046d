"""Each warning fires when it should, and a calibrated model on plenty of data gets none."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import cutline
from cutline.core.decision.results.targets import step_targets
from cutline.core.evidence.estimators.uneven_censoring import uneven_censoring
from cutline.core.evidence.measures.points_scores import shares_by_level
from cutline.core.report.warnings.checks import caveats
from tests.evidence.samples import analysis_of, calibrated, censored, decision_of
from tests.simulation.censoring import followed

Y, P = calibrated(0, 3000)
EAST = np.arange(3000) < 600


def codes(decision):
    return [each.code for each in caveats(decision)]


@pytest.mark.parametrize(("mean", "size"), [(0, 2000), (-2.8, 6000), (-5.5, 50_000)])
def test_a_calibrated_model_on_plenty_of_data_gets_no_warning(mean, size):
    for seed in range(8):
        y, p = calibrated(seed, size, mean, 1.4)
        analysis = analysis_of(y, p.round(4).clip(1e-4, 1 - 1e-4))
        for factor in (0.4, 1, 2.5):
            assert codes(decision_of(analysis, factor * (1 / y.mean() - 1))) == []


def test_nor_does_it_in_a_case_control_sample_or_under_censoring():
    for seed in range(6):
        y, p = calibrated(seed, 100_000, -5.5, 1.4)
        kept = y | (np.arange(len(y)) % 100 == 0)
        assert codes(decision_of(analysis_of(y[kept], p[kept], prevalence=p.mean()), 50)) == []
        event, p, time = censored(seed, 4000)
        assert codes(decision_of(analysis_of(event, p, time=time), 3)) == []


def test_a_weak_models_uncertain_slope_is_not_called_miscalibration():
    for seed in range(20):
        analysis = analysis_of(*calibrated(seed, 1500, -2, 0.2))
        assert codes(decision_of(analysis)) == []


@pytest.mark.parametrize(
    ("scores", "ratio", "title"),
    [
        (expit(logit(P) - 0.6), 4, "understates the true risk near this cut-off"),
        (expit(logit(P) + 0.6), 4, "overstates the true risk near this cut-off"),
        (expit(logit(P) + 0.6), None, "overstates the true risk on average"),
        (expit(1.6 * logit(P) + 0.5), None, "too extreme"),
        (expit(0.6 * logit(P) - 0.4), None, "too close to the average"),
        (np.where(Y, 0.3, 0.22), None, "too close to the average"),
    ],
)
def test_a_miscalibrated_model_is_told_which_way_it_errs(scores, ratio, title):
    (caveat,) = caveats(decision_of(analysis_of(Y, scores), ratio))
    assert caveat.code == "miscalibrated"
    assert title in caveat.title


@pytest.mark.parametrize(
    ("code", "data", "choice"),
    [
        ("reversed-score", {"y_score": 1 - P}, {}),
        ("few-events", {"y_true": Y[:200], "y_score": P[:200]}, {}),
        ("few-events", {"y_true": ~Y[:200], "y_score": 1 - P[:200]}, {}),
        ("missing-values", {"y_score": np.where(EAST, np.nan, P)}, {}),
        ("not-probability", {"y_score": P * 700}, {}),
        ("optimistic-choice", {}, {"rule": "min-cost"}),
        ("cost-blind-rule", {}, {"rule": "youden"}),
        ("no-benefit", {}, {"harm": 0.2}),
        ("group-harm", {"y_score": np.where(EAST, 0.04 / P.clip(0.04), P), "group": EAST}, {}),
        ("not-estimable", {"time": np.where(P >= 0.2, 0.4 + 0.1 * ~Y, 2 - Y), "horizon": 1}, {}),
    ],
)
def test_each_warning_fires_on_its_own_cause(code, data, choice):
    study = cutline.from_arrays(**{"y_true": Y, "y_score": P} | data)
    assert code in codes(study.decide(cost_ratio=4, bootstrap=0, **choice)._decision)


def test_groups_that_the_model_helps_and_a_rule_judged_on_a_split_get_no_warning():
    assert codes(decision_of(analysis_of(Y, P, group=EAST, bootstrap=50), 4)) == []
    study = cutline.from_arrays(Y, P, split=np.where(EAST, "a", "b"), choose_on="a", report_on="b")
    assert codes(study.decide(cost_ratio=4, rule="min-cost", bootstrap=0)._decision) == []


def test_the_most_serious_warning_comes_first():
    found = codes(decision_of(analysis_of(Y[:200], 1 - P[:200]), 4, "youden"))
    assert (found[0], found[-1]) == ("reversed-score", "few-events")


def test_many_people_censored_exactly_on_the_horizon_are_counted_in_a_warning():
    event, p, time = censored(0, 2000)
    years = np.ceil(time * 5)
    found = caveats(decision_of(analysis_of(event, p, time=years, horizon=5), 3))
    (caveat,) = (each for each in found if each.code == "censored-at-horizon")
    assert caveat.title.startswith(f"{np.sum((years == 5) & ~event)} people were last seen")
    for times, horizon in ((years, 4.5), (np.ceil(time * 1826), 1826)):
        analysis = analysis_of(event, p, time=times, horizon=horizon)
        assert "censored-at-horizon" not in codes(decision_of(analysis, 3))


@pytest.mark.slow
def test_an_estimate_of_misses_below_those_seen_is_a_warning():
    warned = set()
    for seed in range(12):
        rng = np.random.default_rng(seed)
        risk = rng.beta(2, 3, 500)
        onset, leaving = rng.exponential(-5 / np.log1p(-risk)), rng.uniform(0, 12, 500)
        event, time = onset <= leaving, np.minimum(onset, leaving)
        decision = decision_of(analysis_of(event, risk, time=time, horizon=5), 6)
        seen, estimated = np.sum(event & (time <= 5) & (risk < 1 / 7)), decision.point.counts.fn
        is_warned = "too-few-missed" in [each.code for each in caveats(decision)]
        assert is_warned == (estimated < min(seen - 0.5, 0.95 * seen))
        warned.add(is_warned)
    assert warned == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize(("measure", "bound"), [("sensitivity", 0.99), ("npv", 0.93)])
def test_a_target_that_the_misses_seen_contradict_is_said_not_to_be_met(measure, bound):
    told = set()
    for seed in range(5, 8):
        rng = np.random.default_rng(seed)
        risk = rng.beta(2, 4, 600)
        onset, leaving = rng.exponential(-5 / np.log1p(-risk)), rng.uniform(0, 8, 600)
        event, time = onset <= leaving, np.minimum(onset, leaving)
        study = cutline.from_arrays(event, risk, time=time, horizon=5)
        found = study.decide(rule=f"min-{measure}:{bound}", bootstrap=0)
        left = risk < found.threshold
        among = left.sum() if measure == "npv" else found._decision.point.counts.cases
        falls_short = 1 - np.sum(event & (time <= 5) & left) / among < bound - 1e-9
        said = any("does not meet its target" in x["message"] for x in found.to_dict()["warnings"])
        assert said == falls_short
        told.add(said)
    assert told == {True, False}


def test_a_third_code_under_follow_up_is_said_to_be_censored():
    frame = {"status": np.where(EAST, 2, Y), "risk": P, "years": np.where(Y, 0.5, 2.0)}
    asked = {"outcome": "status", "positive": "1", "score": "risk", "time": "years", "horizon": 1}
    found = cutline.read(pd.DataFrame(frame), **asked).decide(cost_ratio=4, bootstrap=0).to_dict()
    (message,) = (x["message"] for x in found["warnings"] if x["code"] == "other-labels")
    assert '"2" counted as censored' in message


@pytest.mark.parametrize(("hazard_ratio", "warnings"), [(1, 0), (4, 1)])
def test_censoring_that_depends_on_the_score_is_a_warning(hazard_ratio, warnings):
    event, risk, time = followed(np.random.default_rng(0), 4000, hazard_ratio)
    found = caveats(decision_of(analysis_of(event, risk, time=time, horizon=1), 3))
    said = [each.message for each in found if each.code == "uneven-follow-up"]
    assert ["the follow-up of just those people" in each for each in said] == [True] * warnings


def test_that_warning_sets_the_weighted_risk_beside_kaplan_meier_s():
    event, risk, time = followed(np.random.default_rng(0), 4000, 4)
    high = risk > np.median(risk)
    analysis = analysis_of(event, np.where(high, 0.4, 0.1), time=time, horizon=1)
    band = uneven_censoring(analysis.primary.flagged_risk)
    free = np.prod([1 - 1 / np.sum(time[high] >= x) for x in time[high & event & (time <= 1)]])
    assert band.own == pytest.approx(1 - free)
    assert band.weighted == pytest.approx(shares_by_level(analysis.primary, 0.95)[0.4].value)
    assert abs(band.own - risk[high].mean()) < 0.03 < band.weighted - risk[high].mean()


@pytest.mark.slow
def test_a_group_s_target_that_its_misses_contradict_is_said_not_to_be_met():
    told = set()
    for seed in range(6):
        event, risk, time = followed(np.random.default_rng(seed), 800, 1)
        frame = pd.DataFrame({"y": event, "p": risk, "t": time, "side": np.tile(["a", "b"], 400)})
        study = cutline.read(frame, outcome="y", score="p", time="t", horizon=1)
        found = study.decide(rule="min-sensitivity:0.97", by="side", bootstrap=0)
        short = []
        for result in step_targets(found._decision):
            cutoff = dict(found._decision.cutoff.groups)[result.group].level
            seen = np.sum(event & (time <= 1) & (frame.side == result.group) & (risk < cutoff))
            if 1 - seen / result.point.counts.cases < 0.97 - 1e-9:
                short.append(f"In the group “{result.group}”, {seen} cases occurred")
        said = [x["message"] for x in found.to_dict()["warnings"] if "not meet its" in x["message"]]
        assert [short[0] in each for each in said] == [True] * bool(short)
        told.add(bool(short))
    assert True in told


def test_a_quarter_that_nobody_followed_to_the_horizon_is_that_warning_too():
    event, risk, time = followed(np.random.default_rng(0), 2000, 1)
    is_cut = (risk > np.quantile(risk, 0.7)) & (time > 0.2)
    analysis = analysis_of(event & ~is_cut, risk, time=np.where(is_cut, 0.2, time), horizon=1)
    (said,) = (x.message for x in caveats(decision_of(analysis, 9)) if x.code == "uneven-follow-up")
    assert "nobody was followed to the end" in said


def test_so_is_a_small_band_that_holds_many_of_the_cases():
    rng, risk = np.random.default_rng(0), np.repeat([0.01, 0.03, 0.5], [6000, 3600, 400])
    onset = rng.exponential(-1 / np.log1p(-risk))
    leaving = np.where(risk > 0.4, 9, rng.exponential(1, len(risk)))
    analysis = analysis_of(onset <= leaving, risk, time=np.minimum(onset, leaving), horizon=1)
    assert "uneven-follow-up" in codes(decision_of(analysis, 4))
