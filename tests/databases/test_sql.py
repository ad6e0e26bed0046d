"""The exported SQL, run on real databases. Those that need a server are in servers.py."""

import json
import math
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import CutlineError
from cutline.cli import main
from cutline.core.records.format.versions import digest_of
from tests.decision import random_rules
from tests.desktop.ward import simulated_ward
from tests.records.making import recorded


@dataclass
class Database:
    dialect: str
    connection: Any
    error: type[Exception]
    double: str = "DOUBLE PRECISION"
    single: str | None = "REAL"
    has_nan: bool = True
    quote: str = '"'
    blank: str = "?"
    _cursor: Any = field(init=False)

    def __post_init__(self):
        self._cursor = self.connection.cursor()

    def results(self, condition, values, kind=None, column="risk"):
        """1, 0 or NaN for each value."""
        name = self.quote + column.replace(self.quote, 2 * self.quote) + self.quote
        self._cursor.execute("DROP TABLE IF EXISTS people")
        self._cursor.execute(f"CREATE TABLE people (id INTEGER, {name} {kind or self.double})")
        rows = ", ".join([f"({self.blank}, {self.blank})"] * len(values))
        cells = [cell for row in enumerate(values) for cell in row]
        self._cursor.execute(f"INSERT INTO people VALUES {rows}", cells)
        self._cursor.execute(f"SELECT {condition} FROM people ORDER BY id")
        results = np.array([result for (result,) in self._cursor.fetchall()], float)
        self._cursor.execute(f"SELECT count(*) FROM people WHERE {condition}")
        assert self._cursor.fetchone()[0] == np.nansum(results)
        return results

    def actions(self, expression, frame):
        """For each row of a DataFrame of floats and text."""
        kinds = (self.double if frame[x].dtype == float else "TEXT" for x in frame)
        columns = ", ".join(map(" ".join, zip(frame, kinds, strict=True)))
        self._cursor.execute("DROP TABLE IF EXISTS people")
        self._cursor.execute(f"CREATE TABLE people (id INTEGER, {columns})")
        rows = list(frame.astype(object).where(frame.notna(), None).itertuples())
        blanks = ", ".join([f"({', '.join([self.blank] * len(rows[0]))})"] * len(rows))
        self._cursor.execute(
            f"INSERT INTO people VALUES {blanks}", [x for row in rows for x in row]
        )
        self._cursor.execute(f"SELECT {expression} FROM people ORDER BY id")
        return [action for (action,) in self._cursor.fetchall()]

    def flags(self, record, values, kind=None, column="risk"):
        return self.results(record.to_sql(self.dialect), values, kind, column)


def at(threshold, column="risk", **data):
    """A record with this cut-off, in the units of a raw score."""
    frame = pd.DataFrame({"outcome": [0, 1, 0, 1], column: [-3, 0.5, 0.25, 80]})
    return recorded(frame, {"score": column, "scale": "raw"} | data, {"threshold": threshold})


same = np.testing.assert_array_equal


class Checks:
    """What must hold on any `database`."""

    @pytest.mark.slow
    @pytest.mark.parametrize("lower", [False, True])
    @pytest.mark.parametrize("cutoff", [0.7, 0.1, 0.5, -2.3, 1e-7, 1 / 3, 0.1 + 0.2, 41.57])
    def test_doubles_and_singles_are_flagged_as_apply_flags_them(self, database, cutoff, lower):
        record = at(cutoff, lower_is_positive=lower)
        for dtype, kind in ((np.float64, database.double), (np.float32, database.single)):
            on = dtype(cutoff)
            near = [np.nextafter(on, dtype(side)) for side in (-99, 99)]
            values = np.array([on, *near, np.float32(cutoff), -50, 50], dtype)
            if kind:
                same(database.flags(record, values.tolist(), kind), record.apply(values))

    def test_a_study_in_single_precision_is_matched_in_either(self, database):
        risks = np.array([0.1, 0.69999993, 0.7, 0.9], np.float32)
        frame = pd.DataFrame({"outcome": [0, 1, 0, 1], "risk": risks})
        record = recorded(frame, None, {"threshold": 0.7})
        for values in (risks.tolist(), [0.1, 0.69999993, 0.7, 0.9]):
            for kind in (database.double, database.single):
                same(database.flags(record, values, kind), [0, 0, 1, 1])

    @pytest.mark.slow
    @pytest.mark.parametrize("kind", ["DECIMAL(6, 2)", "DECIMAL(38, 20)"])
    @pytest.mark.parametrize("lower", [False, True])
    def test_decimals_on_the_cut_off_are_flagged(self, database, kind, lower):
        for cutoff in ("0.07", "0.29", "0.57", "0.7", "1.1", "41.57"):
            record = at(float(cutoff), lower_is_positive=lower)
            same(database.flags(record, [cutoff, "0.06", "41.58"], kind), [1, lower, not lower])

    def test_whole_numbers_are_compared_with_a_fraction(self, database):
        same(database.flags(at(2.4), [2, 3, None], "INTEGER"), [0, 1, math.nan])

    @pytest.mark.parametrize("lower", [False, True])
    def test_text_counts_only_if_it_is_a_number(self, database, lower):
        record = at(9, lower_is_positive=lower)
        values = ["10", "9", "8.5", " 1e2 ", "-.5", "", "NA", "NaN", "unknown", ".", None]
        same(database.flags(record, values, "TEXT"), record.apply(values))
        assert np.isnan(database.flags(record, ["12 kg", "inf", "<5"], "TEXT")).all()

    def test_nan_is_no_score(self, database):
        values = [0.9, None, *[math.nan, math.inf] * database.has_nan]
        same(database.flags(at(0.7), values), [1, *[math.nan] * (len(values) - 1)])

    def test_a_code_for_unknown_is_no_score(self, database):
        record = at(0.7, missing=[999.9, -99])
        for kind in (database.double, database.single, "TEXT"):
            same(database.flags(record, [999.9, -99, 0.7], kind), [math.nan, math.nan, 1])

    def test_a_cut_off_below_every_score_still_needs_one(self, database):
        record = recorded(simulated_ward(300), None, {"threshold": 0, "cost_ratio": 4})
        same(database.flags(record, ["0", "NA", None], "TEXT"), [1, math.nan, math.nan])

    @pytest.mark.parametrize("heading", ["risk ", "Risk  Score", "a\"b`c' -- {0} риск", "select"])
    def test_the_column_is_named_as_in_the_file(self, database, heading):
        # MySQL allows no space at the end of a name.
        column = heading.rstrip() if database.quote == "`" else heading
        same(database.flags(at(0.7, heading), [0.1, 0.9], column=column), [0, 1])

    @pytest.mark.slow
    @pytest.mark.parametrize("seed", range(len(random_rules.SHAPES) * 4))
    def test_any_rule_gives_each_row_the_action_that_a_loop_does(self, database, seed):
        rule, new = random_rules.draw(seed), random_rules.people(seed + 1000)
        record, expected = rule.decided(random_rules.people(seed)).record("x"), rule.actions(new)
        assert list(record.apply(new)) == expected
        assert database.actions(record.to_sql(database.dialect), new) == expected
        if database.quote == '"':
            assert database.actions(record.to_sql(), new) == expected

    @pytest.mark.slow
    @pytest.mark.parametrize("sign", ["<", "<=", ">=", ">"])
    @pytest.mark.parametrize("template", ["risk {} 0.7", "0.3 {} risk"])
    def test_a_pathway_in_single_precision_is_matched_in_either(self, database, sign, template):
        risks = np.array([0.1, 0.3, 0.7, 0.9], np.float32)
        rule = {"action": ["no", "yes"], "when": f"yes: {template.format(sign)}", "otherwise": "no"}
        record = recorded(
            rows := pd.DataFrame({"outcome": [0, 1, 0, 1], "risk": risks}), None, rule
        )
        for values in (risks.tolist(), [0.1, 0.3, 0.7, 0.9]):
            found = database.actions(
                record.to_sql(database.dialect), pd.DataFrame({"risk": values})
            )
            assert found == list(record.apply(rows))

    def test_labels_match_as_they_do_in_apply(self, database):
        rows = pd.DataFrame({"outcome": [0, 1, 0, 1], "risk": [0.1, 0.9, 0.3, 0.6]})
        rows = rows.assign(ward=["a  b", "c"] * 2, smokes=[True, True, False, False])
        when = "yes: ward = 'a b' AND smokes = 'true'"
        record = recorded(rows, None, {"action": ["no", "yes"], "when": when, "otherwise": "no"})
        stored = rows.assign(smokes=["1", "true", "0", "false"])[["ward", "smokes"]]
        assert database.actions(record.to_sql(database.dialect), stored) == [
            "yes",
            "no",
            "no",
            "no",
        ]

    def test_a_missing_column_is_an_error(self, database):
        with pytest.raises(database.error):
            database.flags(at(0.7), [0.1], column="other")


@pytest.fixture
def sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield Database("sqlite", connection, sqlite3.OperationalError, single=None)


class TestSQLite(Checks):
    @pytest.fixture
    def database(self, sqlite):
        return sqlite

    def test_text_among_numbers_is_no_score(self, database):
        same(database.flags(at(0.7), [0.9, "", "NA", 0.1], "REAL"), [1, math.nan, math.nan, 0])


class TestDuckDB(Checks):
    @pytest.fixture
    def database(self):
        with duckdb.connect() as connection:
            yield Database("duckdb", connection, duckdb.BinderException)


@pytest.fixture
def spaced(tmp_path):
    """The path of a record whose score's heading ends in a space."""
    (data := tmp_path / "a.csv").write_text("outcome,risk \n0,0.03\n0,0.05\n1,0.15\n0,0.4\n1,0.7\n")
    cutline.read(data).decide(cost_ratio=9, bootstrap=0).record("x").save(tmp_path / "r.json")
    return tmp_path / "r.json"


def test_standard_sql_has_the_true_heading_and_the_count_goes_to_standard_error(
    spaced, sqlite, capsys
):
    assert main(["report", spaced, "--sql"]) == 0
    condition, said = capsys.readouterr()
    assert condition == '"risk " >= 0.1\n'
    assert "should select 3 of the 5 rows" in said
    same(sqlite.results(condition, [0.03, 0.15], column="risk "), [0, 1])
    assert main(["report", spaced, "--dialect", "sqlite"]) == 0
    assert capsys.readouterr().out == cutline.load_record(spaced).to_sql("SQLite") + "\n"


def test_a_space_after_the_separator_is_part_of_the_heading(tmp_path, sqlite):
    (data := tmp_path / "a.csv").write_text("outcome, risk\n0, 0.03\n1, 0.3\n0, 0.4\n1, 0.7\n")
    pd.read_csv(data).to_sql("study", sqlite.connection)
    query = f"SELECT count(*) FROM study WHERE {recorded(data).to_sql()}"
    assert sqlite.connection.execute(query).fetchone() == (3,)


def test_a_record_without_the_heading_says_so_and_fails_loudly(spaced, sqlite):
    content = json.loads(spaced.read_text("utf-8"))
    del content["decision"]["heading"]
    spaced.write_text(json.dumps(content | {"digest": digest_of(content)}), "utf-8")
    record = cutline.load_record(spaced)
    assert record.verify(Path(spaced).with_name("a.csv")) == []
    assert record.to_sql() == '"risk" >= 0.1'
    assert "does not hold the column's exact heading" in record.sql_notes()[1]
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        sqlite.flags(record, [0.03], column="risk ")


def test_a_shared_heading_is_not_used():
    frame = simulated_ward(300)[["outcome", "other", "risk"]].set_axis(
        ["outcome", "p", "p"], axis=1
    )
    record = recorded(frame, {"score": "p #3"})
    assert record.to_sql() == '"p #3" >= 0.2'
    assert "no heading of its own" in record.sql_notes()[1]


def test_an_unknown_dialect_is_refused():
    with pytest.raises(CutlineError, match=r"no SQL for “oracle”.*`dialect`.*postgresql"):
        at(0.7).to_sql("oracle")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "rows", "also"),
    [
        ({}, "risk >= 0", ""),
        ({"prevalence": 0.02}, "risk >= 0", ""),
        ({"time": "years", "horizon": 3}, "risk >= 0", ""),
        ({"time": "short", "horizon": 3}, "risk >= 0", ""),
        ({"split": "part"}, "part == 'test'", "“part” is “test”"),
        ({"outcome": "some"}, "some >= 0", "30 with no outcome"),
        ({"weight": "people"}, "risk >= 0", "“people” should add up"),
    ],
)
def test_the_count_to_expect_is_that_of_the_rows(data, rows, also):
    random, frame = np.random.default_rng(0), simulated_ward(300)
    frame["years"], frame["people"] = random.exponential(5, 300), random.integers(1, 4, 300)
    frame["short"] = frame["years"].clip(upper=np.where(frame["risk"] >= 0.2, 2, 99))
    frame["part"] = random.choice(["train", "test"], 300)
    frame["some"] = frame["outcome"].where(frame.index >= 30)
    note = recorded(frame, data, {"threshold": 0.2}).sql_notes()[0]
    counted = frame.query(rows)
    weights = counted["people"] if "weight" in data else np.ones(len(counted), int)
    assert f" {weights[counted['risk'] >= 0.2].sum()} of the {weights.sum()} " in note
    assert also in note
