"""Ids and times that another program has added or altered."""

import gzip
import sqlite3
from contextlib import closing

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


def test_r_s_lengths_of_time_must_share_a_unit(tmp_path):
    frame = stays()[[*TIMED.values()]].astype({"hour": float})
    frame["patient"] = frame["patient"].str[1:].astype(float)
    onset = TIMED["onset"]

    def saved(unit):
        own = {"hour": "hours", onset: unit}
        units = {name: {"class": ["difftime"], "units": [x]} for name, x in own.items()}
        return saved_by_r(frame, tmp_path / f"{unit}.rds", **units)

    same, plain = (cutline.read(x, **TIMED).decide(threshold=0.5) for x in (saved("hours"), frame))
    assert same.to_dict()["alerts"] == plain.to_dict()["alerts"]
    with pytest.raises(cutline.CutlineError, match="different units, hours and days"):
        cutline.read(saved("days"), **TIMED)


def test_a_matrix_in_one_of_r_s_frames_gives_columns(tmp_path):
    """As `d$z <- scale(d$x)` makes."""
    risk = np.linspace(0.05, 0.95, 20)
    frame = pd.DataFrame({"y": np.arange(20.0) % 2, "z": risk, "m": risk})
    content = ConverterFromPythonToR().convert_to_r_data(frame)
    for place, values in ((1, risk[:, None]), (2, np.column_stack([risk / 2, risk]))):
        content.object.value[place] = ConverterFromPythonToR().convert_to_r_object(values)
    rdata.unparser.unparse_file(path := tmp_path / "scaled.rds", content)
    for score, flagged in (("z", 13), ("m.1", 5), ("m.2", 13)):
        found = cutline.read(path, outcome="y", score=score).decide(threshold=0.36, bootstrap=0)
        assert found.to_dict()["data"]["by_action"] == [20 - flagged, flagged]


def test_labels_that_are_other_groups_codes_are_read_one_way(tmp_path):
    grade = np.arange(len(ROWS)) % 3
    coded = ROWS[["outcome", "risk"]].assign(grade=grade + 1)
    path = tmp_path / "a.dta"
    pyreadstat.write_dta(coded, path, variable_value_labels={"grade": {1: "0", 2: "1", 3: "2"}})
    record = decided(path, by="grade", cut="0=0.6,1=0.4,2=0.1").record("Agreed.")
    expected = list(coded["risk"] >= np.array([0.6, 0.4, 0.1])[grade])
    for new in (path, coded, coded.assign(grade=grade)):
        assert [each == "flagged" for each in record.apply(new)] == expected
    with pytest.raises(CutlineError, match="labels or its codes, which were 1 for “0”"):
        record.apply(coded[grade < 2])
    with closing(sqlite3.connect(":memory:")) as database:
        coded.to_sql("people", database)
        actions = database.execute(f"SELECT {record.to_sql('sqlite')} FROM people").fetchall()
    assert [each == ("flagged",) for each in actions] == expected


def test_a_pathway_that_names_a_code_keeps_the_study_s_meaning_of_it(tmp_path):
    is_male, rows = ROWS.index % 2 == 0, ROWS[["outcome", "risk"]]
    study, other = tmp_path / "a.sav", tmp_path / "b.sav"
    for path, (male, female) in ((study, (1, 2)), (other, (2, 1))):
        coded = rows.assign(sex=np.where(is_male, male, female))
        labels = {"sex": {male: "Male", female: "Female"}}
        pyreadstat.write_sav(coded, path, variable_value_labels=labels)
    rule = {"action": ["no", "yes"], "when": "yes: sex = '1' AND risk >= 0.2", "otherwise": "no"}
    record, expected = decided(study, **rule).record("Agreed."), is_male & (rows["risk"] >= 0.2)
    for new in (other, rows.assign(sex=np.where(is_male, "Male", "Female"))):
        assert [each == "yes" for each in record.apply(new)] == list(expected)


def test_a_study_of_bare_codes_does_not_guess_what_another_file_s_labels_mean(tmp_path):
    coded = ROWS[["outcome", "risk"]].assign(ward=1 + ROWS.index % 2)
    record = decided(coded, by="ward", cut="1=0.2,2=0.6").record("Agreed.")

    def applied(*names):
        labels = {"ward": dict(enumerate(names, start=1))}
        pyreadstat.write_dta(coded, path := tmp_path / "a.dta", variable_value_labels=labels)
        return list(record.apply(path))

    assert applied("2", "1") == list(record.apply(coded.assign(ward=3 - coded["ward"])))
    for names in (("Ward 2", "Ward 3"), ("2", "3"), ("3", "4"), ("1", "Unknown")):
        with pytest.raises(CutlineError, match=r"has no cut-off for.*remove its value labels"):
            applied(*names)


def test_of_two_columns_of_one_name_in_r_the_first_has_it(tmp_path):
    frame = ROWS[["outcome", "risk"]].astype(float).assign(other=1 - ROWS["risk"])
    frame["risk.1"] = frame["risk"] / 2
    path = saved_by_r(frame.rename(columns={"other": "RISK"}), tmp_path / "bound.rds")
    path.write_bytes(gzip.decompress(path.read_bytes()).replace(b"RISK", b"risk"))
    for name, column in (("risk", "risk"), ("risk.1", "risk.1"), ("risk.2", "other")):
        found = cutline.read(path, outcome="outcome", score=name).decide(threshold=0.3, bootstrap=0)
        assert found.to_dict()["data"]["by_action"][1] == (frame[column] >= 0.3).sum()


def test_an_r_file_that_cannot_be_read_is_not_only_called_damaged(tmp_path):
    """A fitted model holds kinds of object, such as 252 here, that rdata does not know."""
    header = b"X\n" + np.array([2, 0x40400, 0x20300, 252], ">i4").tobytes()
    (path := tmp_path / "fit.rds").write_bytes(header)
    with pytest.raises(CutlineError, match="such as a fitted model"):
        cutline.read(path)
