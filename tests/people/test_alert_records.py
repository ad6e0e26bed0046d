from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import CutlineError
from cutline.core.decision.alerts import capacity
from cutline.core.reading.people.person_rows import PersonRows
from tests.people.timelines import TIMED, by_loop, dated, stays
from tests.records.making import edit, pages_of

STAYS = stays()


def recorded(frame=STAYS, **choice):
    asked = {"window": "12h", "lead": "1h", "silence": "4h", "bootstrap": 20} | (
        choice or {"threshold": 0.3}
    )
    return cutline.read(frame, **TIMED).decide(**asked).record("Agreed.")


def test_page_one_states_the_definitions_and_the_burden(tmp_path):
    recorded(cost_ratio=9, volume="10/day", capacity=15).save(tmp_path / "r.pdf")
    first, *others = pages_of(tmp_path / "r.pdf")
    for said in (
        "between 12 hours and 1 hour before onset",
        "raises no other for 4 hours",
        "We can handle at most 15 alerts a day",
        "alerts a day for every 100 people being watched",
        "Those who stay longer",
        "Review and sign-off",
    ):
        assert said in first
    assert "Caught against alerts" in " ".join(others)
    assert "P00" not in str(cutline.load_record(tmp_path / "r.pdf").to_dict())


def test_it_verifies_on_the_same_timelines_and_on_no_others():
    record = recorded()
    assert record.verify(STAYS[::-1]) == []
    low = STAYS.index[STAYS["risk"].lt(0.1) & STAYS["onset_hour"].isna()][0]
    for column, change in (("risk", 0.01), ("hour", 0.5)):
        changed = STAYS.astype({column: float})
        changed.loc[low, column] += change
        assert record.verify(changed)[0].startswith("fingerprint")


def test_scores_stored_in_single_precision_verify_once_widened():
    single = STAYS.astype({"risk": np.float32})
    assert recorded(single).verify(single.astype({"risk": float})) == []


@pytest.mark.parametrize("frame", [STAYS, dated(STAYS)], ids=["hours", "dates"])
def test_apply_marks_the_rows_that_would_alert(run, tmp_path, frame):
    recorded(frame).save(tmp_path / "r.json")
    frame.to_csv(tmp_path / "new.csv", index=False)
    assert run("apply r.json new.csv --out marked.csv")[0] == 0
    expected = pd.Series(np.where(STAYS["risk"] >= 0.3, "silenced", "no alert"))
    expected[STAYS["hour"] >= STAYS["onset_hour"]] = "after onset"
    marked = pd.read_csv(tmp_path / "marked.csv")["action"]
    alerts = by_loop(STAYS, [0.3], silence=4)["rows"]
    # Of two scores at one time, either may be the one that alerts.
    found = STAYS[marked == "alert"]
    assert sorted(zip(found["patient"], found["hour"], strict=True)) == sorted(
        (x.patient, x.hour) for x in alerts
    )
    assert marked.replace("alert", "silenced").tolist() == expected.tolist()


def test_new_rows_need_no_onset_and_may_have_several_actions_and_groups():
    cuts = [{"F": 0.25, "M": 0.3}, {"F": 0.4, "M": 0.45}]
    record = recorded(action=["wait", "review", "call"], by="sex", cut=cuts)
    marked = pd.Series(record.apply(STAYS.drop(columns="onset_hour")))
    unending = STAYS.assign(onset_hour=np.nan)
    assert marked.isin(["review", "call"]).sum() == by_loop(unending, cuts, silence=4)["total"]
    assert marked.eq("call").sum() == by_loop(unending, cuts[1:], silence=4)["total"]


def test_scores_alone_cannot_say_what_alerts():
    record = recorded()
    with pytest.raises(CutlineError, match=r"goes by .patient. and .hour."):
        record.apply([0.1, 0.9])
    with pytest.raises(CutlineError, match="each row's person and time"):
        record.apply(STAYS[["risk"]])


def test_the_sql_says_how_many_alerts_to_expect():
    total = by_loop(STAYS, [0.3], silence=4)["total"]
    assert f"4 hours after an alert: that should leave {total} alerts" in recorded().sql_notes()[0]


def test_a_review_counts_new_stays_by_the_recorded_window_and_silence():
    review = recorded().review(new := stays(seed=1)).to_dict()
    expected = by_loop(new, [0.3], 12, 1, 4)
    assert (review["point"]["tp"], review["alerts"]["total"]) == (expected["tp"], expected["total"])


def test_new_rows_may_name_their_columns_differently():
    names = {"person": "mrn", "at": "t", "onset": "t0"}
    renamed = STAYS.rename(columns={TIMED[role]: name for role, name in names.items()})
    assert recorded().apply(renamed, **names).tolist() == recorded().apply(STAYS).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_with_logits_the_recorded_alerts_are_those_of_the_recorded_logit(seed):
    frame = stays(seed, people=150)
    frame["risk"] = np.random.default_rng(seed).normal(-4 + 9 * frame["risk"], 0.05)
    decision = cutline.read(frame, scale="logit", **TIMED).decide(rule="youden", bootstrap=0)
    own = decision.record("Agreed.").to_dict()["cutoffs"][0]["own_threshold"]
    assert decision.to_dict()["alerts"]["total"] == by_loop(frame, [own])["total"]


def test_scikit_learn_takes_the_cut_off_of_alerts_only_if_they_have_no_silence():
    estimator = pytest.importorskip("sklearn.linear_model").LogisticRegression()
    assert recorded(threshold=0.3, silence=None).to_sklearn(estimator).threshold == 0.3
    with pytest.raises(CutlineError, match="cannot express a silence"):
        recorded().to_sklearn(estimator)


@pytest.mark.parametrize(("role", "code"), [("person", "P000"), ("at", 2), ("onset", -1)])
def test_codes_for_unknown_follow_people_and_times_to_new_names(role, code):
    frame = STAYS.fillna({"onset_hour": -1}) if role == "onset" else STAYS
    study = cutline.read(frame, missing=f"{TIMED[role]}={code}", **TIMED)
    record = study.decide(threshold=0.2, bootstrap=0).record("Agreed.")
    renamed = frame.rename(columns={TIMED[role]: "other"})
    assert record.apply(renamed, **{role: "other"}).tolist() == record.apply(frame).tolist()


def with_two_first_groups():
    """Two people have a further score, in other groups, at their earliest time."""
    frame = STAYS.assign(age=np.where(STAYS["sex"] == "F", 40, 70))
    firsts = frame.sort_values("hour").drop_duplicates("patient").set_index("patient")
    twins = firsts.loc[["P002", "P004"]].reset_index().assign(sex="M", age=70, risk=0.9)
    return pd.concat([twins, twins.assign(sex="F", age=40), frame], ignore_index=True)


GROUPED = [
    (TIMED | {"group": "sex"}, {"threshold": 0.3, "silence": "4h"}),
    (TIMED | {"group": "age:50"}, {"threshold": 0.3}),
    (TIMED, {"by": "sex", "cut": [{"F": 0.2, "M": 0.95}]}),
    (TIMED, {"by": "age:50", "cut": [[0.2, 0.95]]}),
]


@pytest.mark.parametrize(("data", "choice"), GROUPED)
def test_two_groups_at_the_earliest_time_verify_in_any_order(data, choice):
    frame = with_two_first_groups()
    record = cutline.read(frame, **data).decide(bootstrap=0, **choice).record("Agreed.")
    assert record.verify(frame[::-1]) == []
    with pytest.warns(UserWarning, match="changes for 2") if "by" in choice else nullcontext():
        assert sorted(record.apply(frame[::-1])) == sorted(record.apply(frame))


@pytest.mark.slow
@pytest.mark.parametrize(("data", "choice"), GROUPED)
@pytest.mark.parametrize("methods", [5, 6])
def test_a_record_that_took_ties_in_the_file_s_order_verifies(
    tmp_path, monkeypatch, data, choice, methods
):
    frame, path = with_two_first_groups(), tmp_path / "r.json"
    with monkeypatch.context() as earlier:
        earlier.setattr(PersonRows, "ties_by", lambda self, _: self)
        cutline.read(frame, **data).decide(bootstrap=0, **choice).record("Agreed.").save(path)
    edit(path, "provenance.methods", methods, reseal=True)
    assert cutline.load_record(path).verify(frame) == []


BY_SEX = {"by": "sex", "cut": [{"F": 0.2, "M": 0.5}]}


def test_the_exact_rule_and_the_sql_say_that_the_first_known_group_counts(tmp_path):
    record, said = recorded(**BY_SEX), "first known value of “sex”"
    assert said in record.sql_notes("sqlite")[0]
    record.save(tmp_path / "r.pdf")
    assert " ".join(pages_of(tmp_path / "r.pdf")).count(said) == 2
    assert "first known" not in " ".join(recorded().sql_notes())


def test_apply_warns_if_a_few_change_group_and_refuses_if_many_do(run, tmp_path):
    recorded(**BY_SEX).save(tmp_path / "r.json")
    later = STAYS.drop_duplicates("patient").assign(hour=500)
    later["sex"] = later["sex"].map({"F": "M", "M": "F"})
    for count, fails, said in ((2, False, "changes for 2 people"), (9, True, "9 of the 60 people")):
        pd.concat([STAYS, later[:count]]).to_csv(tmp_path / "new.csv", index=False)
        status, *printed = run("apply r.json new.csv --out marked.csv --force")
        assert bool(status) == fails
        assert said in " ".join(" ".join(printed).split())


def test_new_times_are_in_the_unit_that_their_heading_names():
    record, new = recorded(), STAYS.drop(columns="onset_hour")
    expected = list(record.apply(new))
    assert "silenced" in expected
    for name, factor in (("minute", 60), ("day", 1 / 24), ("elapsed", 1)):
        renamed = new.assign(**{name: new["hour"] * factor}).drop(columns="hour")
        assert list(record.apply(renamed, at=name)) == expected
    in_minutes = STAYS.assign(minute=STAYS["hour"] * 60)
    with pytest.raises(CutlineError, match="in different units"):
        record.apply(in_minutes, at="minute")
    both = in_minutes.assign(onset_min=STAYS["onset_hour"] * 60)
    assert list(record.apply(both, at="minute", onset="onset_min")) == list(record.apply(both))


def test_new_times_that_could_be_a_spreadsheet_s_dates_are_warned_of():
    new = STAYS.drop(columns="onset_hour").assign(hour=46023 + STAYS["hour"] / 24)
    with pytest.warns(UserWarning, match="could be a spreadsheet's dates"):
        recorded().apply(new)


def test_a_readmission_under_the_same_id_is_refused_rather_than_left_unalerted():
    new = pd.DataFrame({"patient": "A", "hour": [1, 700], "onset_hour": [3, 705], "risk": 0.9})
    with pytest.raises(CutlineError, match="more than one onset"):
        recorded().apply(new)


def test_a_comparator_s_gaps_take_no_alerts_from_the_model():
    frame = STAYS.assign(nurse=(STAYS["risk"] > 0.5).astype(float).where(STAYS.index % 4 == 0))
    asked = {"window": "12h", "silence": "4h", "threshold": 0.3, "bootstrap": 0}
    alone, beside = (
        cutline.read(frame, **TIMED, **more).decide(**asked).to_dict()
        for more in ({}, {"comparator": "nurse"})
    )
    assert beside["alerts"]["total"] == alone["alerts"]["total"]
    assert beside["models"][0]["point"] == alone["models"][0]["point"]
    assert "fewer-scores" in [each["code"] for each in beside["warnings"]]


def test_today_s_record_must_have_the_same_silence(tmp_path):
    recorded().save(path := tmp_path / "r.json")
    assert "Today" in str(recorded(threshold=0.2, current=str(path)).to_dict()["exhibits"])
    with pytest.raises(CutlineError, match="another silence"):
        recorded(threshold=0.2, current=str(path), silence="1h")


def test_an_earlier_record_in_which_alerts_for_all_fitted_verifies(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(capacity, "alerts_fit", lambda *_: True)
        recorded(cost_ratio=500, volume="100/day", capacity=110).save(path := tmp_path / "r.json")
    assert cutline.load_record(path).verify(STAYS) != []
    edit(path, "provenance.methods", 7, reseal=True)
    assert cutline.load_record(path).verify(STAYS) == []


def test_a_cut_off_s_interval_does_not_reach_below_every_real_score():
    frame = STAYS.assign(risk=STAYS["risk"].round(1))
    asked = {"window": "2h", "lead": "1h", "rule": "min-cost", "cost_ratio": 30, "bootstrap": 50}
    found = cutline.read(frame, **TIMED).decide(**asked).to_dict()
    assert found["models"][0]["point"]["threshold_interval"][0] == 0
