"""A rule that is added in one place serves the cut-off, the curve, the bootstrap and candidates."""

import numpy as np
import pytest

import cutline
from cutline.cli import main
from cutline.core.decision.rules.catalogue import RULES, Rule
from cutline.core.decision.rules.finders import AtThreshold, AtTrueRisk, Highest, LowestCost
from cutline.core.report.figures.plots import DECISION
from tests.evidence import obvious
from tests.evidence.samples import analysis_of, calibrated, decision_of

EVENT, RISKS = calibrated(1, 600)


def thrice_the_ratio(goal):
    return goal.risk / (3 - 2 * goal.risk)


FINDERS = {
    "min-cost": LowestCost(lambda goal: 3 * goal.ratio),
    "min-cost, by any measure": Highest(lambda counts, ratio: counts.net_benefit(3 * ratio)),
    "recalibrated": AtTrueRisk(thrice_the_ratio),
    "risk": AtThreshold(thrice_the_ratio),
}


@pytest.fixture(params=FINDERS)
def twin(request, monkeypatch):
    """Adds a rule that fears a miss three times as much. Gives the rule that it is made from."""
    rule = Rule(title="Cautious", basis="preference", find=FINDERS[request.param])
    monkeypatch.setitem(RULES, "cautious", rule)
    return request.param.partition(",")[0]


@pytest.fixture
def analysis():
    return analysis_of(EVENT, RISKS, bootstrap=500)


def test_its_cut_off_and_its_bootstrap_are_those_of_three_times_the_ratio(analysis, twin):
    ours, theirs = decision_of(analysis, 1.37, "cautious"), decision_of(analysis, 4.11, twin)
    assert ours.cutoff.threshold == pytest.approx(theirs.cutoff.threshold)
    assert ours.cutoff.threshold < decision_of(analysis, 1.37, twin).cutoff.threshold - 0.05
    assert ours.stability(0, ours.cutoff) == pytest.approx(theirs.stability(0, theirs.cutoff))


def test_its_decision_curve_passes_through_its_cut_off_at_every_ratio(analysis, twin):
    curve = DECISION.figure(decision_of(analysis, 4, "cautious"), frozenset()).lines[-1]
    for risk in (0.107, 0.233, 0.419, 0.611):
        ratio = (1 - risk) / risk
        threshold = decision_of(analysis, ratio, "cautious").cutoff.threshold
        tp, fp, *_ = obvious.cells(EVENT, RISKS, threshold)
        assert np.interp(risk, curve.x, curve.y) == pytest.approx((tp - fp / ratio) / 600 * 1000)


@pytest.mark.parametrize("twin", ["min-cost", "min-cost, by any measure"], indirect=True)
def test_its_optimism_matches_splitting_the_rows_in_half(analysis, twin):
    decision = decision_of(analysis, 1.37, "cautious")
    expected = obvious.half_split_optimism(EVENT, RISKS, 4.11, 1.37)
    assert decision.optimism(0, decision.cutoff) == pytest.approx(expected, rel=0.2)


def test_it_ranks_candidates_and_reaches_the_record_and_the_help(twin, capsys):
    scores = {"run_1": RISKS, "run_2": RISKS**2}
    study = cutline.from_arrays(EVENT, scores, candidates="run_*")
    record = study.decide(rule="cautious", cost_ratio=1.37, bootstrap=0).record("Why not.")
    result = record.to_dict()["evaluation"]
    alone = [decision_of(analysis_of(EVENT, each), 1.37, "cautious") for each in scores.values()]
    assert [each["threshold"] for each in result["candidates"]["models"]] == pytest.approx(
        [each.cutoff.threshold for each in alone]
    )
    assert result["cutoffs"][-1]["rule"] == record.to_dict()["decision"]["rule"] == "cautious"
    assert main(["evaluate", "--help"]) == 0
    assert "cautious" in capsys.readouterr().out
