"""Each model's own cut-off, on the command line, in the API and in the record."""

import json

import pytest

import cutline
from cutline.cli import main
from tests.desktop.ward import counted, simulated_ward
from tests.records.making import pages_of, stored

WARD = simulated_ward(300)
SCORES = ["risk", "other", "marker"]


def points(**choice):
    study = cutline.read(WARD, outcome="outcome", score=SCORES)
    return [each["point"] for each in study.decide(bootstrap=0, **choice).to_dict()["models"]]


def test_auto_leaves_a_model_to_its_default_rule_beside_a_fixed_one():
    first, *rivals = points(cost_ratio=9, threshold=[0.3, "auto", "auto"])
    assert (first["rule"], first["threshold"]) == ("fixed", 0.3)
    assert rivals == points(cost_ratio=9)[1:]


def test_a_rival_can_be_fixed_while_the_others_follow_the_rule():
    first, other, marker = points(rule="youden", threshold=["auto", 0.25, "auto"])
    assert [first, marker] == points(rule="youden")[::2]
    assert tuple(other[key] for key in ("tp", "fp", "fn", "tn")) == counted(WARD, 0.25, "other")


def test_one_threshold_is_still_for_all_scores():
    assert [each["threshold"] for each in points(cost_ratio=9, threshold=0.3)] == [0.3] * 3


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"threshold": ["auto", 0.2]}, "2 cut-offs for 3 scores"),
        ({"threshold": ["auto", "auto"], "cost_ratio": 9}, "2 cut-offs for 3 scores"),
        ({"threshold": ["auto", 0.2, 50]}, "needs a cost ratio"),
        ({"threshold": ["auto", 20, 50], "cost_ratio": 9}, "“other” is a risk from 0 to 1"),
        ({"threshold": ["auto", 0.2, 50], "rule": "fixed"}, "needs a cut-off"),
        ({"threshold": [0.1, 0.2, 50], "rule": "youden"}, "finds its own cut-off"),
    ],
)
def test_cutoffs_that_cannot_all_be_used_are_refused(choice, cause):
    with pytest.raises(cutline.CutlineError, match=cause):
        points(**choice)


@pytest.mark.slow
def test_the_record_names_each_cutoff_stays_version_1_and_verifies(ward, tmp_path, capsys):
    flags = "--outcome outcome --score risk --score other --score marker --cost-ratio 9 "
    flags += "--bootstrap 20 --threshold 0.3 --threshold auto --threshold 62.5"
    out = [tmp_path / "r.json", tmp_path / "r.pdf"]
    assert main(["record", ward[0], *flags.split(), "--rationale", "Agreed.", "--out", *out]) == 0
    record, (first_page, *others) = stored(out[0]), pages_of(out[1])
    assert (record["format_version"], record["decision"]["threshold"]) == (1, 0.3)
    assert "“other”, with a cut-off of 10%" in first_page
    assert "cut-off 62.5 · Fixed by hand" in " ".join(others)
    assert main(["verify", out[1], ward[0]]) == 0
    capsys.readouterr()
    assert main(["evaluate", ward[0], *flags.split(), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["models"] == record["evaluation"]["models"]
