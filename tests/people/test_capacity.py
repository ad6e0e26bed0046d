from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import CutlineError
from cutline.core.decision.choice import PinnedChoice, WholeRule
from cutline.core.decision.decision import decide
from cutline.core.report.overview.alternatives import alternatives_table
from cutline.core.report.tables.cutoff_tables import gap_explanation, rules_table
from tests.desktop.ward import simulated_ward
from tests.people.timelines import TIMED, by_loop, dated, stays, warnings_in

WARD = simulated_ward(500)


def decided(frame=WARD, data=None, **choice):
    study = cutline.read(frame, **(data or {"outcome": "outcome", "score": "risk"}))
    return study.decide(**({"bootstrap": 0, "cost_ratio": 19, "volume": "100/day"} | choice))


def test_the_cut_off_is_raised_just_as_far_as_the_capacity_needs():
    decision = decided(capacity="20/day")
    assert decision.tp + decision.fp == 100 == (WARD["risk"] >= decision.threshold).sum()
    assert decision.to_dict()["capacity"]["threshold_by_costs"] == 0.05
    assert "We can handle at most 20 flags a day" in " ".join(str(decision).split())


def test_it_is_a_ceiling_and_not_a_quota():
    free, limited = decided(cost_ratio=1), decided(cost_ratio=1, capacity="90/day")
    assert (limited.threshold, limited.tp, limited.fp) == (0.5, free.tp, free.fp)
    assert not limited.to_dict()["capacity"]["is_binding"]


def test_the_lowest_cost_is_sought_among_the_cut_offs_that_fit():
    decision, case = decided(capacity="140/week", rule="min-cost"), WARD["outcome"] == 1
    flagged = (WARD["risk"] >= each for each in WARD["risk"])
    best = max((x & case).sum() - (x & ~case).sum() / 19 for x in flagged if x.sum() <= 100)
    assert decision.tp - decision.fp / 19 == pytest.approx(best)


def test_a_round_cut_off_keeps_within_it():
    decision = decided(capacity=20, rule="min-cost", round_to=0.05)
    assert round(decision.threshold / 0.05, 9).is_integer()
    assert decision.tp + decision.fp <= 100


def test_acting_on_everyone_cannot_win_when_it_does_not_fit():
    asked = {"cost_ratio": 200, "bootstrap": 200}
    result = decided(capacity=5, **asked).to_dict()
    chances = {each["kind"]: each["chance_best"] for each in result["policies"]}
    assert (chances["everyone"], chances["model"]) == (0, 1)
    assert "no-benefit" not in warnings_in(result)


@pytest.mark.parametrize(
    "choice", [{"threshold": 0.05, "rule": "fixed"}, {"rule": "min-sensitivity:0.95"}]
)
def test_a_typed_cut_off_or_a_target_stays_and_is_warned_of(choice):
    limited = decided(capacity=5, **choice)
    assert limited.threshold == decided(**choice).threshold
    assert "the capacity is 5 flags a day" in warnings_in(limited.to_dict())["over-capacity"]


def test_it_needs_costs_and_a_number_of_people():
    with pytest.raises(CutlineError, match=r"how many people come in a day.*volume"):
        decided(capacity=5, volume=None)
    with pytest.raises(CutlineError, match="no costs were stated"):
        decided(capacity=5, cost_ratio=None)


def test_with_dates_the_days_beyond_it_are_counted():
    days = pd.Timestamp("2026-01-01") + pd.to_timedelta(np.arange(500) % 25 * 2, "D")
    data = {"outcome": "outcome", "score": "risk", "at": "seen"}
    decision = decided(WARD.assign(seen=days), data, capacity=2, volume=None)
    daily = Counter(days[WARD["risk"] >= decision.threshold])
    capacity = decision.to_dict()["capacity"]
    assert (capacity["days"], capacity["per_day"]) == (49, pytest.approx(daily.total() / 49))
    assert capacity["days_exceeded"] == sum(each > 2 for each in daily.values()) > 0


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("cuts", [["ratio:19"], ["ratio:19", "ratio:1.5"]])
def test_the_recorded_alerts_keep_within_it(seed, cuts):
    frame = stays(seed).assign(
        risk=lambda x: x["risk"] + np.random.default_rng(0).random(len(x)) / 100
    )
    asked = {"action": ["wait", "review", "call"][: len(cuts) + 1], "cut": cuts, "cost_ratio": None}
    record = decided(frame, TIMED, capacity=120, silence="4h", **asked).record("Agreed.").to_dict()
    cutoffs, people = [x["threshold"] for x in record["cutoffs"]], record["evaluation"]["data"]["n"]
    assert 100 < 100 * by_loop(frame, cutoffs, silence=4)["total"] / people <= 120


def test_alerts_a_day_come_from_the_calendar_unless_a_volume_is_stated():
    frame = stays()
    timed = dated(frame, lambda x: x)
    rows = [row.Index for row in by_loop(frame, [0.3], silence=4)["rows"]]
    days = timed["hour"][~(frame["hour"] >= frame["onset_hour"])].dt.normalize()
    asked = {"threshold": 0.3, "rule": "fixed", "silence": "4h", "capacity": 6}
    result = decided(timed, TIMED, volume=None, **asked).to_dict()
    assert result["alerts"]["per_day"] == pytest.approx(
        len(rows) / ((days.max() - days.min()).days + 1)
    )
    assert result["capacity"]["days_exceeded"] == (days[rows].value_counts() > 6).sum()
    stated = decided(timed, TIMED, **asked).to_dict()
    assert stated["alerts"]["per_day"] == pytest.approx(100 * len(rows) / stated["data"]["n"])


def test_a_cut_off_that_it_limits_is_not_put_down_to_the_costs():
    decision = decided(WARD, capacity=5)._decision
    hints = [row.cells[0].note for row in rules_table(decision).rows if row.key]
    assert hints[0] == "limited by the capacity"
    assert "beyond the capacity" in hints
    assert "Your costs say" not in gap_explanation(decision)


SEEN = WARD.assign(seen=pd.Timestamp("2026-01-01") + pd.to_timedelta(np.arange(500) % 50, "D"))
DATED = {"outcome": "outcome", "score": "risk", "at": "seen"}


def load(frame, prevalence=None, **choice):
    asked = {"capacity": 3, "volume": None, "threshold": 0.1, "cost_ratio": None} | choice
    return decided(frame, DATED | {"prevalence": prevalence}, **asked).to_dict()


@pytest.mark.parametrize("column", ["outcome", "seen"])
def test_people_with_no_outcome_or_date_are_part_of_the_load(column):
    doubled = load(pd.concat([SEEN, SEEN]))["capacity"]
    assert load(pd.concat([SEEN, SEEN.drop(columns=column)]))["capacity"] == pytest.approx(doubled)


def test_one_mistyped_year_does_not_lighten_the_load():
    frame = SEEN.copy()
    frame.loc[0, "seen"] = pd.Timestamp("2016-01-01")
    result = load(frame)
    assert result["capacity"]["per_day"] == pytest.approx((SEEN["risk"] >= 0.1).sum() / 51)
    assert "gap-in-dates" in warnings_in(result)


@pytest.mark.parametrize("stated", [{"volume": "40/day"}, {"prevalence": 0.02}])
def test_the_file_s_days_do_not_speak_for_another_place(stated):
    assert load(SEEN, **stated)["capacity"]["days_exceeded"] is None
    assert load(SEEN, volume="10/day")["capacity"]["days_exceeded"] > 0


def test_a_typed_risk_stays_where_it_is():
    result = load(SEEN, capacity=1)
    assert result["models"][0]["point"]["threshold"] == 0.1
    assert "over-capacity" in warnings_in(result)


def test_a_cut_off_between_two_scores_is_not_raised_if_it_fits():
    frame = WARD.assign(risk=np.select([WARD["risk"] > 0.3, WARD["risk"] > 0.1], [0.4, 0.08], 0.03))
    decision = decided(frame, cost_ratio=9, capacity=100 * (frame["risk"] == 0.4).mean() + 1)
    assert (decision.threshold, decision.to_dict()["capacity"]["is_binding"]) == (0.1, False)


def test_a_weekly_capacity_is_given_as_it_was_stated():
    assert "(10 a week)" in " ".join(str(decided(capacity="10/week")).split())


def test_those_with_no_date_add_their_share_to_each_day_s_load():
    """Half have no date, so each action on a known day stands for two."""
    days = pd.Timestamp("2026-01-01") + pd.to_timedelta(np.arange(500) % 25, "D")
    frame = WARD.assign(seen=days.where(np.arange(500) < 250))
    data = {"outcome": "outcome", "score": "risk", "at": "seen"}
    found = decided(frame, data, threshold=0.3, rule="fixed", capacity=9, volume=None).to_dict()
    daily = frame["seen"][frame["risk"] >= 0.3].value_counts()
    assert found["capacity"]["days_exceeded"] == (2 * daily > 9).sum() > (daily > 9).sum()


def alternatives(decision):
    table = alternatives_table(decision._decision)
    return {row.key: row.cells[0].text for row in table.rows}


@pytest.mark.parametrize(
    "rule",
    [
        {"threshold": 0.05},
        {"cost_ratio": None, "action": ["home", "test", "admit"], "cut": [0.05, 0.5]},
        {"cost_ratio": None, "costs": (0, 1, "loss", 0)},
    ],
)
@pytest.mark.parametrize(("capacity", "is_beyond"), [(20, True), (100, False)])
def test_the_rule_s_own_row_says_if_it_does_not_fit(rule, capacity, is_beyond):
    labels = alternatives(decided(WARD.assign(loss=19.0), capacity=capacity, **rule))
    assert [labels[x].endswith("capacity)") for x in ("model", "everyone")] == [is_beyond] * 2


def test_a_later_cut_off_that_the_capacity_moves_is_named():
    asked = {
        "cost_ratio": None,
        "action": ["home", "test", "admit"],
        "cut": ["ratio:19", "ratio:4"],
    }
    said = "The cut-off for “admit” had to move with it."
    assert said in " ".join(str(decided(capacity=5, **asked)).split())
    assert said not in " ".join(str(decided(capacity=60, **asked)).split())


def labels_of(decision):
    return [row.cells[0].text for row in alternatives_table(decision).rows]


@pytest.mark.parametrize(("capacity", "is_beyond"), [(30, True), (95, False)])
def test_a_rule_by_group_that_was_set_aside_says_if_it_does_not_fit(capacity, is_beyond):
    asked = {"cost_ratio": 4, "capacity": capacity}
    by_group = decided(by="site", cut=[[0.1, 0.15, 0.2]], **asked)._decision
    pinned = PinnedChoice("A", None, whole=WholeRule.of(by_group.choice))
    choice = replace(by_group.choice.with_step(by_group=(), rule=None), by=None, pinned=(pinned,))
    (label,) = [x for x in labels_of(decide(by_group.analysis, choice)) if x.startswith("Option")]
    assert label.endswith("capacity)") == is_beyond


def test_one_cut_off_in_place_of_two_is_judged_by_its_repeated_alerts():
    asked = {"cost_ratio": None, "action": ["wait", "test", "treat"], "window": "12h"}
    decision = decided(stays(), TIMED, cut=[0.1, 0.8], capacity=110, **asked)._decision
    marks = [x.endswith("capacity)") for x in labels_of(decision) if x.startswith("One cut-off")]
    assert marks == [True, False]


@pytest.mark.parametrize(("capacity", "is_beyond"), [(110, True), (100_000, False)])
def test_everyone_and_a_comparator_are_judged_by_their_repeated_alerts(capacity, is_beyond):
    frame = stays().assign(nurse=lambda x: (x["risk"] > 0.2) * 1)
    asked = {"window": "12h", "cost_ratio": 5000, "capacity": capacity}
    decision = decided(frame, TIMED | {"comparator": "nurse"}, **asked)
    labels = alternatives(decision)
    assert [labels[x].endswith("capacity)") for x in ("comparator", "everyone")] == [is_beyond] * 2
    assert decision._decision.comparison.can_act_on_all != is_beyond
