"""An option that can have no effect is said to have had none."""

import json

import pytest

STUDY = "ward.csv --outcome outcome --score risk --cost-ratio 4 --bootstrap 0"


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        (f"evaluate {STUDY} --sheet Test", '"Test" was not looked for'),
        (f"plan {STUDY} --sheet Test", '"Test" was not looked for'),
        ("apply r.json ward.csv --out o.csv --sheet Test", '"Test" was not looked for'),
        ("apply r.json ward.csv --out o.csv --person id", "No use was made of “id”"),
        (f"evaluate {STUDY} --table t.xlsx", "“t.xlsx” holds CSV"),
    ],
)
def test_on_the_command_line(run, saved, words, warning):
    status, out, err = run(words)
    assert status == 0
    assert warning in " ".join((out + err).split())


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        ("r.json --cost-ratio 9", "A record opens with its own settings"),
        ("ward.csv --outcome a --outcome outcome", "“--outcome a” was ignored"),
        ("r.json", None),
        ("ward.csv --cost-ratio 9", None),
    ],
)
def test_as_the_window_opens(run, saved, monkeypatch, words, warning):
    monkeypatch.setattr("cutline.cli.window.open_window", lambda *_: None)
    err = run(words)[2]
    assert warning in err if warning else not err


def test_a_plan_has_the_warnings_about_its_data(run, rows):
    rows.assign(weight=0.1).to_csv("ward.csv", index=False)
    assert "The weights add up to less" in run(f"plan {STUDY} --weight weight")[1]
    given = json.loads(run(f"plan {STUDY} --weight weight --json")[1])["warnings"]
    assert "small-weights" in [each["code"] for each in given]


def test_costs_by_row_leave_nothing_to_round(run, rows):
    status, _, err = run("evaluate ward.csv --score risk --costs 0 7 marker 0 --round-to 0.25")
    assert status == 2
    assert "Do without --round-to" in err
