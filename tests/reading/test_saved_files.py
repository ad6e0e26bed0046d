"""Files as users save them, through the command line."""

import json
from pathlib import Path

import pytest

from cutline.cli import main
from tests.reading.samples import read, scores

INPUTS = Path(__file__).parent / "inputs"
CASES = json.loads((INPUTS / "cases.json").read_text(encoding="utf-8"))


def named(case):
    return " ".join([case["file"], *case["args"]])


def evaluate(case):
    threshold = ["--threshold", str(case.get("threshold", 0.2))]
    file = str(INPUTS / case["file"])
    return main(["evaluate", file, *case["args"], *threshold, "--bootstrap", "0", "--json"])


@pytest.mark.parametrize("case", [c for c in CASES if "n" in c["expect"]], ids=named)
def test_an_ordinary_file_gives_the_right_numbers(case, capsys):
    assert evaluate(case) == 0
    result, expected = json.loads(capsys.readouterr().out), case["expect"]
    model = result["models"][0]
    for key in ("n", "positives", "excluded"):
        assert result["data"][key] == expected[key]
    for key in ("tp", "fp", "fn", "tn"):
        assert model["point"][key] == expected[key]
    assert model["measures"]["auroc"]["value"] == pytest.approx(expected["auroc"], abs=1e-12)
    if "warning" in expected:
        assert expected["warning"] in [warning["code"] for warning in result["warnings"]]


@pytest.mark.parametrize("case", [c for c in CASES if "refuse" in c["expect"]], ids=named)
def test_an_ambiguous_or_broken_file_is_refused_with_its_cause(case, capsys):
    assert evaluate(case) == 2
    message = capsys.readouterr().err.lower()
    assert any(word.lower() in message for word in case["expect"]["refuse"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "case", [c for c in CASES if "n" in c["expect"] and not c["args"]], ids=named
)
def test_the_settled_options_read_the_same_cohort_again(case):
    first = read(INPUTS / case["file"])
    again = read(INPUTS / case["file"], **vars(first.origin.options))
    assert scores(again) == scores(first)
    assert again.event.tolist() == first.event.tolist()
    assert again.scores[0].units == first.scores[0].units
    assert again.origin.options == first.origin.options
