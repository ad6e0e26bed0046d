"""The decision curve of a rule that cannot be counted on everyone."""

import numpy as np
import pytest

from cutline.core.report.figures.plots import DECISION
from cutline.core.sharing.plots import shared_plot
from tests.sites.hospitals import decided, hospitals

PATHWAY = {"action": ["home", "admit"], "otherwise": "home", "cost_ratio": 4}
USUAL = frozenset(["per person"])


def net_benefit(rows, flagged):
    return (flagged * np.where(rows["outcome"] == 1, 1, -1 / 4)).mean()


def heights(decision):
    lines = DECISION.figure(decision._decision, USUAL).lines
    return {line.label: np.interp(0.2, line.x, line.y) for line in lines}


@pytest.fixture
def frame():
    frame = hospitals()
    return frame.assign(risk=frame["risk"] + 0.0005)


def test_every_line_is_of_the_people_whom_the_marker_counts(frame):
    frame["amount"] = frame["amount"].mask((frame["risk"] > 0.3) & (frame["age"] > 50))
    decision = decided(frame, when=["home: risk < 0.1", "admit: amount >= 400"], **PATHWAY)
    rows, drawn = frame.dropna(), heights(decision)
    assert drawn["admit everyone"] == pytest.approx(net_benefit(rows, True))
    assert drawn["model"] == pytest.approx(net_benefit(rows, rows["risk"] >= 0.2))
    ours = net_benefit(rows, (rows["risk"] >= 0.1) & (rows["amount"] >= 400))
    assert DECISION.marks(decision._decision, USUAL).point.y == pytest.approx(ours)
    tidy = decision.table("decision_curve").query("threshold == 0.2").set_index("model")
    assert tidy.loc["risk", "net_benefit"] == pytest.approx(drawn["model"])
    assert tidy.loc["everyone", "net_benefit"] == pytest.approx(drawn["admit everyone"])


def test_a_score_that_some_of_them_lack_has_no_line_and_the_pathway_has_one(frame):
    frame["risk"] = frame["risk"].mask((frame["age"] >= 80) & (frame["outcome"] == 1))
    decision = decided(frame, when=["admit: age >= 80", "admit: risk >= 0.2"], **PATHWAY)
    drawn = heights(decision)
    assert drawn["admit everyone"] == pytest.approx(net_benefit(frame, True))
    assert np.isnan(drawn["model"])
    ours = net_benefit(frame, (frame["age"] >= 80) | (frame["risk"] >= 0.2))
    guide = np.array(DECISION.marks(decision._decision, USUAL).guide).T
    assert np.interp(0.2, *guide) == pytest.approx(ours)
    assert "A score that some of them lack has no line" in DECISION.reading(decision._decision)


@pytest.mark.parametrize("view", ["net", "avoided", "current"])
@pytest.mark.parametrize("condition", ["amount >= 1", "amount < 1"])
def test_the_marker_of_a_pathway_far_from_the_curve_is_within_the_plot(frame, view, condition):
    frame["amount"] = frame["outcome"] * 2.5
    decision = decided(frame, when=[f"admit: {condition}"], **PATHWAY)._decision
    up = DECISION.figure(decision, frozenset([view])).y
    assert up.low < DECISION.marks(decision, frozenset([view])).point.y < up.high


def test_a_shared_page_draws_the_proposal_s_people_and_marks_no_others(frame):
    frame["amount"] = frame["amount"].where(frame["risk"] >= 0.2)
    lower, proposed, higher = (
        decided(frame, when=[f"home: risk < {x}", "admit: amount >= 400"], **PATHWAY)._decision
        for x in (0, 0.2, 0.3)
    )
    shared = shared_plot(DECISION, [lower, proposed, higher], proposed)
    assert shared.views == shared_plot(DECISION, [proposed, higher], proposed).views
    assert [places[0] is None for places in shared.places] == [True, False, False]
    assert shared.summaries[0].startswith("There is no marker")
