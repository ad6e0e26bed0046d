"""The SQL knows every spelling of a label that the study's own cells had."""

import sqlite3
from contextlib import closing

import numpy as np
import pyreadstat
import pytest

from cutline import CutlineError
from tests.records.making import recorded

SPELLINGS = [
    ["St\xa0Mary"],
    ["North\xa0", "North"],
    ["North\t"],
    ["İzmir"],
    ["Straße", "STRASSE"],
    ["Zu\u0308rich", "ZÜRICH"],
    ["St      Mary's\u200b"],
    ["+1", "1.00"],
]


def selected(record, frame, dialect):
    query = f"SELECT {record.to_sql(dialect)} FROM study"
    if dialect == "sqlite":
        database = sqlite3.connect(":memory:")
        frame.to_sql("study", database)
    else:
        database = pytest.importorskip("duckdb").connect().register("study", frame)
    with closing(database):
        return [action for (action,) in database.execute(query).fetchall()]


@pytest.mark.slow
@pytest.mark.parametrize("cells", SPELLINGS)
def test_each_group_gets_its_cut_off(rows, cells):
    frame = rows.assign(site=np.resize([*cells, "Other"], len(rows)))
    record = recorded(frame, choice={"by": "site", "cut": [[0.1, 0.5]]})
    for dialect in ("sqlite", "duckdb"):
        assert selected(record, frame, dialect) == list(record.apply(frame))


def test_each_word_of_a_score_gets_its_rank(rows):
    frame = rows.assign(risk=np.resize(["low\xa0", "very\xa0high", "İyi\t"], len(rows)))
    record = recorded(frame, {"levels": ["low", "İyi", "very high"]}, {"threshold": "İyi"})
    for dialect in ("sqlite", "duckdb"):
        assert selected(record, frame, dialect) == list(record.apply(frame))


GRADES = {0: "none", 1: "mild", 2: "severe"}


@pytest.mark.parametrize("levels", [["none", "mild", "severe"], ["0", "1", "2"]])
def test_a_labelled_score_may_hold_its_words_or_its_codes(rows, tmp_path, levels):
    codes = rows[["outcome"]].assign(risk=np.resize([0.0, 1.0, 2.0], len(rows)))
    pyreadstat.write_sav(codes, study := tmp_path / "s.sav", variable_value_labels={"risk": GRADES})
    record = recorded(study, {"levels": levels}, {"threshold": levels[1]})
    expected = list(record.apply(study))
    for frame in (codes, codes.assign(risk=codes["risk"].map(GRADES))):
        assert list(record.apply(frame)) == expected
        assert selected(record, frame, "sqlite") == selected(record, frame, "duckdb") == expected
        assert record.verify(frame) == []
    other = {"risk": {0: "none", 1: "mild", 2: "not done yet"}}
    pyreadstat.write_sav(codes, study, variable_value_labels=other)
    if levels[0] == "none":
        with pytest.raises(CutlineError, match="not done yet"):
            record.apply(study)


def test_the_notes_say_which_words_a_score_must_hold(rows):
    frame = rows.assign(risk=np.resize(["low", "high"], len(rows)))
    record = recorded(frame, {"levels": ["low", "high"]}, {"threshold": "high"})
    assert "must hold one of these: “low”; “high”." in " ".join(record.sql_notes())


@pytest.mark.parametrize(
    "cells", [["yes", "no"], ["T", "F"], ["2024-01-01 00:00:00", "2024-07-01 00:00:00"]]
)
def test_a_column_that_duckdb_gives_a_type_of_its_own_keeps_its_labels(rows, tmp_path, cells):
    duckdb, path = pytest.importorskip("duckdb"), tmp_path / "study.csv"
    frame = rows.assign(site=np.resize(cells, len(rows)))
    frame.to_csv(path, index=False)
    frame = frame.astype({"site": "datetime64[us]"}) if ":" in cells[0] else frame
    record = recorded(frame, choice={"by": "site", "cut": [[0.1, 0.5]]})
    found = duckdb.sql(f"SELECT {record.to_sql('duckdb')} FROM '{path}'").fetchall()
    assert [action for (action,) in found] == list(record.apply(frame))


def test_codes_with_leading_zeros_are_known_once_stored_as_numbers(rows):
    frame = rows.assign(site=np.resize(["01", "02"], len(rows)))
    record = recorded(frame, choice={"by": "site", "cut": [[0.1, 0.5]]})
    assert selected(record, frame.astype({"site": int}), "sqlite") == list(record.apply(frame))


@pytest.mark.parametrize(
    ("levels", "stored"),
    [("-1,0,+1", [-1, 0, 1]), ("1.0,2.0,3.0", [1, 2, 3]), ("0.0,0.5,1.0", [0, 0.5, 1])],
)
def test_numbered_levels_are_known_however_a_database_prints_them(rows, levels, stored):
    frame = rows.assign(risk=np.resize(stored, len(rows)))
    record = recorded(frame, {"levels": levels}, {"threshold": levels.split(",")[-1]})
    expected = ["flagged" if each else "not flagged" for each in frame["risk"] == stored[-1]]
    for dialect in ("sqlite", "duckdb"):
        assert selected(record, frame, dialect) == expected
    with pytest.importorskip("duckdb").connect() as database:
        decimals = "(SELECT CAST(risk AS DECIMAL(4, 2)) AS risk FROM frame)"
        found = database.execute(f"SELECT {record.to_sql('duckdb')} FROM {decimals}").fetchall()
    assert [each for (each,) in found] == expected


def test_levels_that_differ_by_a_last_zero_stay_apart(rows):
    frame = rows.assign(risk=np.resize(["1.1", "1.2", "1.10"], len(rows)))
    record = recorded(frame, {"levels": "1.1,1.2,1.10"}, {"threshold": "1.10"})
    assert selected(record, frame, "sqlite").count("flagged") == (frame["risk"] == "1.10").sum()


@pytest.mark.parametrize("names", [("0.0", "1.0", "2.0"), ("0.5", "1.0", "1.5"), ("0", "+1", "+2")])
def test_crossed_labels_are_noticed_however_their_numbers_are_written(rows, tmp_path, names):
    frame = rows[["outcome", "risk"]].assign(site=np.resize([1.0, 2.0, 3.0], len(rows)))
    labels = {"site": dict(enumerate(names, start=1))}
    pyreadstat.write_sav(frame, path := tmp_path / "study.sav", variable_value_labels=labels)
    record = recorded(path, choice={"by": "site", "cut": [[0.1, 0.3, 0.6]]})
    assert selected(record, frame, "sqlite") == list(record.apply(path))
    as_labels = frame.assign(site=frame["site"].map(labels["site"]).astype(float))
    assert list(record.apply(as_labels)) == list(record.apply(path))
