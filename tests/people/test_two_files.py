import json

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import CutlineError
from tests.desktop.ward import simulated_ward
from tests.people.timelines import TIMED, by_loop, stays, warnings_in

WARD = simulated_ward(200)[["outcome", "risk"]].assign(id=np.arange(200) + 100)
SCORES, OUTCOMES = WARD[["id", "risk"]][:190], WARD[["id", "outcome"]][::-1][:195]
LONG = WARD.assign(new=WARD["risk"], old=WARD["risk"] ** 2).drop(columns="risk")
LONG = LONG.melt(["id", "outcome"], ["old", "new"], "model", "risk")
BY_MODEL = {"outcome": "outcome", "score": "risk", "person": "id", "model_column": "model"}


def decided(source, **data):
    return cutline.read(source, **data).decide(threshold=0.2, bootstrap=0)


def counts(decision):
    return decision.tp, decision.fp, decision.fn, decision.tn


@pytest.fixture
def files(tmp_path):
    SCORES.to_csv(tmp_path / "scores.csv", index=False)
    OUTCOMES.to_csv(tmp_path / "outcomes.csv", index=False)


def test_joining_counts_who_is_in_only_one_file():
    decision = decided(SCORES, join=OUTCOMES, on="id")
    assert counts(decision) == counts(decided(WARD[5:190]))
    said = warnings_in(decision.to_dict())["unmatched-rows"]
    assert ("5 of the 190" in said, "10 of the 195" in said) == (True, True)


@pytest.mark.parametrize("spell", ["{:06}", " {} ", "{}.0"])
def test_ids_match_however_a_spreadsheet_has_written_them(spell):
    outcomes = OUTCOMES.assign(MRN=OUTCOMES["id"].map(spell.format)).drop(columns="id")
    assert counts(decided(SCORES, join=outcomes, on="id=MRN")) == counts(decided(WARD[5:190]))


def test_a_duplicate_that_would_multiply_rows_is_refused():
    with pytest.raises(CutlineError, match=r"more than one row for 1 of the ids, such as .150"):
        decided(SCORES, join=pd.concat([OUTCOMES, OUTCOMES.query("id == 150")]), on="id")


@pytest.mark.parametrize("lists_everyone", [True, False])
def test_onsets_may_come_from_the_second_file(lists_everyone):
    frame = stays()
    onsets = frame[["patient", "onset_hour"]].drop_duplicates()
    onsets = onsets if lists_everyone else onsets.dropna()
    result = decided(frame.drop(columns="onset_hour"), join=onsets, on="patient", **TIMED).to_dict()
    assert result["models"][0]["point"]["fp"] == by_loop(frame, [0.2])["fp"]
    assert ("only-cases-listed" in warnings_in(result)) is not lists_everyone


def test_a_record_fingerprints_and_verifies_both_files(run, files, tmp_path):
    flags = f"--join {tmp_path / 'outcomes.csv'} --threshold 0.2 --bootstrap 0 --rationale Agreed"
    assert run(f"record scores.csv {flags} --out r.json")[0] == 0
    text = (tmp_path / "r.json").read_text("utf-8")
    assert (str(tmp_path) in text, len(json.loads(text)["joined_sha256"])) == (False, 64)
    assert (
        "both files (scores.csv with outcomes.csv) are the very ones"
        in run("verify r.json scores.csv")[1]
    )

    (tmp_path / "outcomes.csv").rename(tmp_path / "moved.csv")
    assert "“outcomes.csv”, which is not beside the data" in run("verify r.json scores.csv")[2]
    assert run("verify r.json scores.csv --join moved.csv")[0] == 0
    OUTCOMES.assign(outcome=np.roll(OUTCOMES["outcome"], 1)).to_csv(
        tmp_path / "moved.csv", index=False
    )
    assert run("verify r.json scores.csv --join moved.csv")[0] == 1


def test_the_second_file_is_never_written_over(run, files):
    status, _, error = run("evaluate scores.csv --join outcomes.csv --table outcomes.csv --force")
    assert (status, "is being read" in error) == (2, True)


def test_a_long_file_gives_the_same_as_a_wide_one_with_models_in_order_of_appearance():
    wide = LONG.pivot(index=["id", "outcome"], columns="model", values="risk").reset_index()
    found, expected = (
        decided(LONG, **BY_MODEL),
        decided(wide, outcome="outcome", score=["old", "new"]),
    )
    assert found.to_dict()["models"] == expected.to_dict()["models"]
    record = found.record("Agreed.")
    assert record.verify(LONG[::-1]) == []
    flagged = np.where(wide["old"] >= 0.2, "flagged", "not flagged").tolist()
    assert record.apply(wide).tolist() == flagged
    assert record.apply(LONG).tolist() == flagged + [None] * 200


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.concat([LONG, LONG[:1]]), "not the only one from .old"),
        (
            LONG.assign(outcome=np.roll(LONG["outcome"], 1) * (LONG["model"] == "old")),
            "same for every model",
        ),
    ],
)
def test_a_long_file_that_contradicts_itself_is_refused(frame, cause):
    with pytest.raises(CutlineError, match=cause):
        decided(frame, **BY_MODEL)


def flags_in(record, frame, tmp_path, **options):
    frame.to_csv(path := tmp_path / "new.csv", index=False)
    record.apply(path, out=tmp_path / "out.csv", force=True, **options)
    return pd.read_csv(tmp_path / "out.csv").iloc[:, -1].eq("flagged").sum()


@pytest.mark.parametrize("name", ["Stacked (old)", "id"])
def test_a_long_file_is_flagged_by_the_recorded_model_alone(tmp_path, name):
    frame = LONG.replace({"model": {"new": name}})
    decision = decided(frame, **BY_MODEL | {"score": "risk (id)" if name == "id" else name})
    record = decision.record("Agreed.")
    assert flags_in(record, frame, tmp_path) == (WARD["risk"] >= 0.2).sum()
    assert f"“model” is “{name}”" in str(record.sql_notes())


@pytest.mark.parametrize("code", ["new=0.999", "risk=0.999"])
def test_a_long_file_s_code_for_unknown_reaches_the_study_and_new_rows(tmp_path, code):
    frame = LONG.assign(risk=LONG["risk"].where(LONG["id"] % 10 > 0, 0.999))
    decision = decided(frame, **BY_MODEL | {"score": ["risk", "new"]}, missing=[code])
    expected = ((WARD["risk"] >= 0.2) & (WARD["id"] % 10 > 0)).sum()
    assert decision.tp + decision.fp == expected
    assert flags_in(decision.record("Agreed."), frame, tmp_path) == expected


def test_a_long_file_s_lone_logit_is_not_taken_for_the_risk():
    logits = np.log(LONG["risk"] / (1 - LONG["risk"]))
    frame = LONG.drop(columns="risk").assign(logit_0=-logits / 2, logit_1=logits / 2)
    with pytest.raises(CutlineError, match='"logit_1" and "logit_0" together'):
        decided(frame, **BY_MODEL | {"score": "logit_1"})


def test_a_long_file_keeps_the_unit_in_its_heading(tmp_path):
    frame = LONG.assign(risk=LONG["risk"] * 10).rename(columns={"risk": "lactate (mmol/L)"})
    record = decided(frame, **BY_MODEL | {"score": "lactate (mmol/L)"}).record("Agreed.")
    assert flags_in(record, frame, tmp_path) == (WARD["risk"] ** 2 >= 0.02).sum()
    other = frame.rename(columns={"lactate (mmol/L)": "lactate (mg/dL)"})
    with pytest.raises(CutlineError, match="mg/dL"):
        flags_in(record, other, tmp_path, score="lactate (mg/dL)")


def test_another_model_of_a_long_file_can_be_named_for_new_rows(tmp_path):
    record = decided(LONG, **BY_MODEL).record("Agreed.")
    assert flags_in(record, LONG, tmp_path, score="new") == (WARD["risk"] >= 0.2).sum()
    with pytest.raises(CutlineError, match="no row for the model"):
        flags_in(record, LONG, tmp_path, score="other")
