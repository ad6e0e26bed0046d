"""`cutline review`."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.desktop.ward import counted, simulated_ward
from tests.evidence.samples import censored
from tests.records.making import recorded

TRIGGERS = """
triggers = [
    { measure = "sensitivity", at_least = 0.6 },
    { measure = "flagged", at_most = 0.7 },
    { measure = "oe_ratio", at_most = 1.5, applies_to = "interval" },
]
"""


@pytest.fixture
def later():
    return simulated_ward(400, seed=1)


@pytest.fixture
def review(run):
    def review(frame, flags=""):
        frame.to_csv("later.csv", index=False)
        status, out, error = run(f"review r.json later.csv --json {flags}")
        assert status != 2, error
        return status, json.loads(out, parse_constant=pytest.fail)

    return review


def test_new_outcomes_stand_beside_the_recorded_ones(record, review, rows, later):
    record("--group site --comparator nurse", TRIGGERS)
    status, result = review(later[["outcome", "risk"]])
    assert (status, [each["fired"] for each in result["triggers"]]) == (0, [False] * 3)
    for when, frame in (("recorded", rows), ("now", later)):
        tp, fp, fn, _ = counted(frame, 0.2)
        values = {key: each[when]["value"] for key, each in result["measures"].items()}
        assert values["prevalence"] == pytest.approx((tp + fn) / len(frame))
        assert values["flagged"] == pytest.approx((tp + fp) / len(frame))
        assert values["oe_ratio"] == pytest.approx((tp + fn) / frame["risk"].sum())
        assert values["net_benefit"] == pytest.approx((tp - fp / 4) / len(frame))
    assert "acting-changes-outcomes" in [each["code"] for each in result["warnings"]]


def test_drift_fires_triggers(run, record, review, later):
    record(details=TRIGGERS)
    status, result = review(later.assign(risk=later["risk"] / 4))
    assert (status, [each["fired"] for each in result["triggers"]]) == (1, [True, False, True])
    assert "2 of 3 triggers fired" in run("review r.json later.csv")[1]


def test_without_triggers_nothing_fires(record, review, later):
    record()
    assert review(later.assign(risk=later["risk"] / 4))[0] == 0


def test_a_searched_cutoff_is_not_searched_again(record, review, later, tmp_path):
    record("--rule min-cost")
    threshold = json.loads((tmp_path / "r.json").read_text("utf-8"))["decision"]["threshold"]
    renamed = later.rename(columns={"risk": "p", "outcome": "ill"})
    point = review(renamed, "--score p --outcome ill")[1]["point"]
    assert tuple(point[key] for key in ("tp", "fp", "fn", "tn")) == counted(later, threshold)


@pytest.mark.parametrize("keep_rows", [True, False])
def test_outcomes_known_only_for_the_flagged_give_no_perfect_sensitivity(
    record, review, later, keep_rows
):
    record(details=TRIGGERS)
    flagged = later["risk"] >= 0.2
    partly = later.assign(outcome=later["outcome"].where(flagged))
    status, result = review(partly if keep_rows else later[flagged])
    now = {key: each["now"]["value"] for key, each in result["measures"].items()}
    assert result["outcomes"]["not_flagged"] == {
        "known": 0,
        "missing": keep_rows * (~flagged).sum(),
    }
    assert (now["sensitivity"], now["prevalence"], now["net_benefit"]) == (None, None, None)
    assert now["flagged"] == pytest.approx(flagged.mean() if keep_rows else 1)
    assert now["ppv"] == pytest.approx(later["outcome"][flagged].mean())
    assert (status, result["triggers"][0]["status"]) == (not keep_rows, "uncertain")
    assert "verification-bias" in [each["code"] for each in result["warnings"]]


def test_people_who_may_be_censored_are_not_said_to_have_a_known_outcome(run):
    event, risks, time = censored(0, 400)
    pd.DataFrame({"y": event, "p": risks, "t": time}).to_csv("c.csv", index=False)
    flags = "--outcome y --score p --time t --horizon 1 --cost-ratio 4 --bootstrap 0"
    assert run(f"record c.csv {flags} --rationale x --out c.json")[0] == 0
    said = run("review c.json c.csv")[1]
    assert "Followed up" in said
    assert "Outcome known" not in said


def test_a_rule_that_flags_no_one_still_bears_the_harm_of_its_test():
    rows = simulated_ward(300).assign(risk=lambda x: (x["risk"] > 0.2) + 1)
    record = recorded(rows, {"scale": "raw"}, {"cost_ratio": 0.1, "harm": 0.01})
    found = record.review(rows).to_dict()
    assert found["measures"]["flagged"]["now"]["value"] == 0
    assert found["measures"]["net_benefit"]["now"]["value"] == pytest.approx(-0.01)
    assert found["drifted"] == []


def codes(result):
    return [each["code"] for each in result["warnings"]]


def test_an_outcome_of_another_name_says_if_its_event_is_the_recorded_non_event(
    record, review, later
):
    record("--positive 0")
    renamed = later.rename(columns={"outcome": "result"})
    assert codes(review(renamed, "--outcome result")[1])[0] == "other-event"
    assert "other-event" not in codes(review(renamed, "--outcome result --positive 0")[1])


@pytest.mark.parametrize("column", ["weight", "anything"])
def test_a_weighted_record_says_that_new_rows_have_no_weights(record, review, rows, later, column):
    rows.assign(people=2).to_csv("ward.csv", index=False)
    record("--weight people")
    assert "no-weights" in codes(review(later.assign(**{column: 2}))[1])
    assert "no-weights" not in codes(review(later.assign(people=2))[1])


def test_a_column_called_weight_is_not_used_if_the_record_had_no_weights(record, review, later):
    record()
    plain, beside = review(later)[1], review(later.assign(weight=range(1, 401)))[1]
    assert beside["measures"] == plain["measures"]


@pytest.mark.parametrize("study", ["ward.csv", "outcomes.csv"])
def test_flagged_rows_never_replace_the_study(record, run, rows, later, study):
    rows[["patient", "outcome"]].to_csv("outcomes.csv", index=False)
    rows.drop(columns="outcome").to_csv("ward.csv", index=False)
    record("--join outcomes.csv --on patient")
    later.to_csv("later.csv", index=False)
    status, _, error = run(f"apply r.json later.csv --out {study} --force")
    assert (status, "holds the record's own data" in error) == (2, True)


def codes_in(result):
    return [each["code"] for each in result["warnings"]]


@pytest.mark.parametrize("flags", ["", "--comparator nurse", "--score other"])
def test_the_recorded_rows_are_noticed_whatever_else_the_record_read(
    record, review, rows, later, flags
):
    assert record(flags)[0] == 0
    assert "same-data" in codes_in(review(rows[::-1])[1])
    assert "same-data" not in codes_in(review(later)[1])


def test_so_is_the_file_of_a_record_with_a_split(run, record, rows):
    rows.assign(part=["train", "test"] * 150).to_csv("ward.csv", index=False)
    assert record("--split part")[0] == 0
    assert "These are the recorded rows" in run("review r.json ward.csv")[1]


def test_new_rows_can_have_their_own_codes_and_weights(record, review, later):
    record()
    expected = review(pd.concat([later[20:], later[20:]]))[1]["point"]
    later.loc[:9, "outcome"], later.loc[10:19, "risk"] = 9, -99
    flags = "--missing outcome=9 --missing=-99 --weight times"
    assert review(later.assign(times=2), flags)[1]["point"] == expected


def test_new_scores_can_be_read_at_their_limit(run, record, later):
    record()
    later.assign(risk=["<0.01", *later["risk"][1:]]).to_csv("later.csv", index=False)
    status, _, error = run("review r.json later.csv")
    assert (status, "<0.01" in error, "--at-limit" in error) == (2, True, True)
    assert run("review r.json later.csv --at-limit")[0] == 0


@pytest.mark.parametrize(("whom", "share"), [("everyone", 1), ("no-one", 0)])
def test_a_rejection_is_set_against_what_was_decided(record, review, rows, later, whom, share):
    record(details=f'conclusion = "act-on-{whom}"')
    then = {key: x["recorded"]["value"] for key, x in review(later)[1]["measures"].items()}
    cases = rows["outcome"].mean()
    assert (then["flagged"], then["sensitivity"]) == (share, share)
    assert then["net_benefit"] == pytest.approx(share * (cases - (1 - cases) / 4))


@pytest.mark.parametrize(("flags", "is_said"), [("--rule min-cost", True), ("", False)])
def test_it_says_when_the_recorded_figures_flatter_the_rule(run, record, later, flags, is_said):
    record(flags)
    later.to_csv("later.csv", index=False)
    assert ("a little too good" in " ".join(run("review r.json later.csv")[1].split())) == is_said


def test_a_refusal_names_no_flag_that_the_command_lacks(run, record, later):
    record()
    later.assign(risk=np.resize(["low", "high"], len(later))).to_csv("later.csv", index=False)
    assert "--levels" in run("evaluate later.csv --outcome outcome --score risk")[2]
    status, _, error = run("review r.json later.csv")
    assert (status, "low" in error, "--" in error) == (2, True, False)
