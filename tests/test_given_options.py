"""Nothing that was given is dropped in silence, and a comparator can be an array."""

import json

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.cli import main
from cutline.cli.arguments import parse
from tests.reading.samples import people

EVENTS, RISKS = people(80)
READER = RISKS > 0.6
FRAME = pd.DataFrame({"a": EVENTS, "b": RISKS > 0.2, "risk": RISKS})


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("data.csv", index=False)

    def command(line):
        assert main(line.split()) == 0
        return capsys.readouterr()

    return command


def ignored(warnings):
    return [each for each in warnings if each["code"] == "ignored-option"]


def test_the_last_value_is_kept_and_each_dropped_one_is_named(run):
    flags = "--outcome b --outcome=a --cost-ratio 4 --cost-ratio 9 --range 1 2 --range 4 19"
    result = json.loads(run(f"evaluate data.csv {flags} --bootstrap 0 --json").out)
    assert (result["data"]["outcome"], result["preference"]["cost_ratio"]) == ("a", 9)
    dropped = [each["message"].split("”")[0] for each in ignored(result["warnings"])]
    assert dropped == ["“--outcome b", "“--cost-ratio 4", "“--range 1 2"]


def test_the_same_value_twice_and_flags_that_repeat_drop_nothing(run):
    flags = "--outcome a --outcome a --missing x --missing y --harm 0.01 --harm 1%"
    result = json.loads(run(f"evaluate data.csv {flags} --bootstrap 0 --json").out)
    assert ignored(result["warnings"]) == []


def test_every_command_says_what_it_ignored(run, capsys):
    flags = "--outcome b --outcome a --cost-ratio 9 --bootstrap 0 --rationale Why"
    assert "“--outcome b” was ignored" in run(f"record data.csv {flags} --out r.json").out
    assert ignored(cutline.load_record("r.json").to_dict()["exhibits"]["warnings"])
    assert "is verified" in run("verify r.json data.csv").out
    assert "“--out 1.csv”" in run("apply r.json data.csv --out 1.csv --out 2.csv").err
    assert "“--paper letter”" in run("report r.json --sql --paper letter --paper a4").err
    review = run("review r.json data.csv --outcome b --outcome a --json")
    assert ignored(json.loads(review.out)["warnings"])
    parse(["data.csv", "--site", "a", "--site", "b"])
    assert "“--site a” was ignored" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("comparator", "name"),
    [
        (READER, "comparator"),
        (READER.astype(int).tolist(), "comparator"),
        (np.where(READER, "yes", "no").tolist(), "comparator"),
        (pd.Series(READER, name="nurse"), "nurse"),
        ({"nurse": READER}, "nurse"),
        (pd.DataFrame({"nurse": READER}), "nurse"),
    ],
)
def test_a_comparator_can_be_an_array(comparator, name):
    study = cutline.from_arrays(EVENTS, RISKS, comparator=comparator)
    policies = study.decide(cost_ratio=2, bootstrap=0).to_dict()["policies"]
    (found,) = (each["sensitivity"] for each in policies if each["name"] == name)
    assert found == pytest.approx(READER[EVENTS].mean())


def test_it_can_still_be_stated_rates_or_a_column_of_the_scores():
    columns = {"risk": RISKS, "nurse": READER}
    study = cutline.from_arrays(EVENTS, columns, score="risk", comparator=["nurse", "GP=0.8,0.9"])
    policies = study.decide(cost_ratio=2, bootstrap=0).to_dict()["policies"]
    assert [each["name"] for each in policies][:3] == ["risk", "nurse", "GP"]


@pytest.mark.parametrize("given", [{"outcome": ["a", "b"]}, {"group": FRAME["b"]}])
def test_several_values_for_one_keyword_are_refused(given):
    with pytest.raises(cutline.CutlineError, match="takes one value"):
        cutline.read(FRAME, **given)
