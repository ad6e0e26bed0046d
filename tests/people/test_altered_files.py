"""Ids and times that another program has added or altered."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
from rdata.conversion import ConverterFromPythonToR

import cutline
from cutline import CutlineError
from tests.people.timelines import TIMED, dated, stays, warnings_in
from tests.sites.hospitals import decided, evaluated, hospitals

ROWS = hospitals(1)[["outcome", "risk"]]


def alerts(frame, **data):
    study = cutline.read(frame, **TIMED, **data)
    return study.decide(threshold=0.3, bootstrap=0).to_dict()


@pytest.mark.parametrize("heading", ["", "X", "...1", "Unnamed: 0.1", "Obs", "rn"])
def test_two_files_are_not_joined_on_their_row_numbers(tmp_path, heading):
    scores, outcomes = tmp_path / "scores.csv", tmp_path / "outcomes.csv"
    ROWS[["risk"]].assign(mrn=ROWS.index + 500).to_csv(scores, index_label=heading)
    shuffled = ROWS[["outcome"]].assign(patient=ROWS.index + 500)[::-1].reset_index(drop=True)
    shuffled.to_csv(outcomes, index_label=heading)
    with pytest.raises(CutlineError, match="not clear which column matches"):
        cutline.read(scores, join=outcomes)
    joined = decided(scores, {"join": outcomes, "on": "mrn=patient"}, threshold=0.3)
    assert joined.tp == decided(ROWS, threshold=0.3).tp


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        ("{:06}", "{}", "there are 100 people and not 200"),
        ("P{}", "p{}", "there are 100 people and not 200"),
        ("1.{:05}E+11", "1.{:05}E+11", "Different people may have been taken for one"),
        ("P{}", "Q{}", None),
    ],
)
def test_ids_that_seem_altered_are_warned_of(first, second, said):
    ids = [form.format(at + 1) for form in (first, second) for at in range(100)]
    data = {"person": "patient", "per_person": "max"}
    found = warnings_in(evaluated(ROWS.assign(patient=ids), data, threshold=0.3))
    assert said in found["altered-ids"] if said else "altered-ids" not in found


def test_some_onsets_with_no_time_of_day_are_warned_of():
    whole = dated(stays(people=150))
    is_cut = whole["patient"].str[-1].astype(int) < 5
    cut = whole.assign(onset_hour=whole["onset_hour"].mask(is_cut, whole["onset_hour"].str[:10]))
    assert "Some cells of column" in warnings_in(alerts(cut))["onset-without-time"]
    assert "onset-without-time" not in warnings_in(alerts(whole))


@pytest.mark.parametrize(
    ("spell", "cause"),
    [
        (lambda x: f"{x:%y-%m-%d %H:%M}", "seem to have the year first"),
        (lambda x: f"{x:%Y-%d-%m %H:%M}" if x.day < 13 else f"{x:%d/%m/%Y %H:%M}", "swaps day and"),
    ],
)
def test_dates_that_would_be_misread_are_refused(spell, cause):
    with pytest.raises(CutlineError, match=cause):
        alerts(dated(stays(), spell))
    assert alerts(dated(stays(), lambda x: f"{x:%d-%m-%y %H:%M}"))["data"]["n"] > 0


def test_zero_as_spss_shows_it_is_no_event(tmp_path):
    ROWS.assign(outcome=np.where(ROWS["outcome"], "1.00", ".00")).to_csv(tmp_path / "a.csv")
    study = cutline.read(tmp_path / "a.csv")
    assert study.decide(threshold=0.3, bootstrap=0).tp == decided(ROWS, threshold=0.3).tp


def saved_by_r(frame, path, **attributes):
    """With R's attributes on some columns, by their names."""
    content = ConverterFromPythonToR().convert_to_r_data(frame)

    def give(r_object, values):
        listed = {x: [*y.values()] if isinstance(y, dict) else y for x, y in values.items()}
        arrays = {key: np.array(each) for key, each in listed.items()}
        r_object.attributes = pair = ConverterFromPythonToR().convert_to_r_attributes(arrays)
        r_object.info.attributes, r_object.info.object = True, "class" in values
        for each in values.values():
            if isinstance(each, dict):
                give(pair.value[0], {"names": list(each)})
            pair = pair.value[1]

    for name, own in attributes.items():
        give(content.object.value[list(frame).index(name)], own)
    rdata.unparser.unparse_file(path, content)
    return path


@pytest.mark.parametrize(
    ("zone", "is_refused"), [("America/New_York", True), ("PST", True), ("", True), ("UTC", False)]
)
def test_r_s_times_keep_their_zone(tmp_path, zone, is_refused):
    frame = dated(stays())
    seconds = (pd.to_datetime(frame["hour"]) - pd.Timestamp(0)).dt.total_seconds()
    posix = {"class": ["POSIXct", "POSIXt"], "tzone": [zone]}
    rows = frame.assign(hour=seconds, onset_hour=frame["onset_hour"].fillna(""))
    rows = rows.astype(dict.fromkeys(["patient", "onset_hour", "sex", "ward"], "category"))
    path = saved_by_r(rows, tmp_path / "a.rds", hour=posix)
    if is_refused:
        with pytest.raises(CutlineError, match="have a time zone"):
            alerts(path)
    else:
        assert alerts(path)["alerts"] == alerts(frame)["alerts"]


def test_codes_that_an_spss_column_declares_stay_unknown_in_r_s_file(tmp_path):
    coded = ROWS.assign(risk=ROWS["risk"].mask(ROWS.index < 7, 77).mask(ROWS.index > 196, 98))
    spss = {"class": ["haven_labelled_spss", "haven_labelled"], "na_values": [77.0]}
    path = saved_by_r(coded, tmp_path / "a.rds", risk=spss | {"na_range": [97.0, 99.0]})
    assert evaluated(path, threshold=0.3)["data"]["excluded"] == 10
    with pytest.warns(UserWarning, match="codes for unknown are gone"):
        decided(ROWS, threshold=0.3).record("Agreed.").apply(path, out=tmp_path / "out.csv")


@pytest.mark.parametrize("code", [999, -99])
def test_a_code_for_no_onset_is_warned_of_until_it_is_listed(code):
    frame = stays()
    coded = frame.fillna({"onset_hour": code}).assign(hour=frame["hour"] + 2)
    coded.loc[coded["onset_hour"].between(-9, 2), "onset_hour"] = 3
    coded.loc[coded["patient"] == "P001", "onset_hour"] = np.nan
    assert f"The value {code} in column" in warnings_in(alerts(coded))["likely-code"]
    assert "likely-code" not in warnings_in(alerts(coded, missing=f"onset_hour={code}"))


@pytest.mark.parametrize("is_list", [False, True])
def test_r_s_labelled_columns_keep_their_codes_labels_and_gaps(tmp_path, is_list):
    coded = ROWS.assign(outcome=(2.0 - ROWS["outcome"]).mask(ROWS.index < 5))
    labels = {"Readmitted": 1.0, "Home": 2.0, "Refused": np.nan}
    labelled = {"class": ["haven_labelled"], "labels": labels}
    coded = {name: each.to_numpy() for name, each in coded.items()} if is_list else coded
    path = saved_by_r(coded, tmp_path / "a.rds", outcome=labelled)
    for positive in ("Readmitted", "1"):
        data = evaluated(path, {"positive": positive}, threshold=0.3)["data"]
        assert (data["excluded"], data["positives"]) == (5, ROWS["outcome"][5:].sum())


def test_a_column_that_is_no_id_does_not_become_the_key_in_place_of_row_numbers(tmp_path):
    days = pd.date_range("2026-01-01", periods=len(ROWS))
    ROWS[["risk"]].assign(date=days).to_csv(scores := tmp_path / "a.csv", index_label="case")
    later = ROWS[["outcome"]].assign(date=days.shift(7))
    later.to_csv(outcomes := tmp_path / "b.csv", index_label="case")
    with pytest.raises(CutlineError, match="not clear which column matches"):
        cutline.read(scores, join=outcomes)


def test_row_names_that_are_real_ids_still_join(tmp_path):
    named = ROWS.set_axis([f"S{at}" for at in ROWS.index])
    named[["risk"]].to_csv(scores := tmp_path / "scores.csv")
    named[["outcome"]][::-1].to_csv(outcomes := tmp_path / "outcomes.csv")
    assert decided(scores, {"join": outcomes}, threshold=0.3).tp == decided(ROWS, threshold=0.3).tp


def test_r_s_times_in_two_zones_are_compared_as_instants(tmp_path):
    frame = dated(stays()).drop(columns=["sex", "ward"]).astype({"patient": "category"})
    seconds = {
        name: (pd.to_datetime(frame[name]) - pd.Timestamp(0)).dt.total_seconds()
        for name in ("hour", "onset_hour")
    }
    hour, onset = ({"class": ["POSIXct", "POSIXt"], "tzone": [x]} for x in ("UTC", "Asia/Tokyo"))
    path = saved_by_r(frame.assign(**seconds), tmp_path / "a.rds", hour=hour, onset_hour=onset)
    assert alerts(path)["alerts"] == alerts(frame)["alerts"]


def test_a_year_that_comes_first_is_refused_whatever_order_the_record_had():
    study = cutline.read(dated(stays(), lambda x: f"{x:%d/%m/%Y %H:%M}"), **TIMED)
    record = study.decide(threshold=0.3, bootstrap=0).record("Agreed.")
    with pytest.raises(CutlineError, match="year first"):
        record.apply(dated(stays(), lambda x: f"{x:%y-%m-%d %H:%M}"))


def test_two_digit_years_of_a_long_study_are_not_taken_for_days():
    frame = dated(stays(), lambda x: f"{x:%m/%d/%y %H:%M}", days=60)
    years = (10 + frame["patient"].str[1:].astype(int) % 15).astype(str)
    for name in ("hour", "onset_hour"):
        frame[name] = frame[name].str[:6] + years + frame[name].str[8:]
    assert alerts(frame)["data"]["n"] > 0


def test_a_group_goes_by_its_label_when_another_file_numbers_it_otherwise(tmp_path):
    frame = hospitals(1)

    def saved(name, labels):
        codes = frame["sex"].map(dict(zip("MF", labels, strict=True))).astype(float)
        rows = frame[["outcome", "risk"]].assign(sex=codes)
        pyreadstat.write_sav(rows, tmp_path / name, variable_value_labels={"sex": labels})
        return tmp_path / name

    study = saved("a.sav", {1: "Male", 2: "Female"})
    record = decided(study, by="sex", cut="Male=0.2,Female=0.6").record("Agreed.")
    expected = list(frame["risk"] >= np.where(frame["sex"] == "M", 0.2, 0.6))
    unlabelled = frame.assign(sex=np.where(frame["sex"] == "M", 1, 2))
    for new in (saved("b.sav", {2: "Male", 1: "Female"}), unlabelled):
        assert [each == "flagged" for each in record.apply(new)] == expected
    with pytest.raises(CutlineError, match="has no cut-off for"):
        record.apply(saved("c.sav", {2: "M", 1: "F"}))
