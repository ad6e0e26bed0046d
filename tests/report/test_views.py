"""What the record says of stakeholders' views, against the rules that those views really give."""

import re

import numpy as np
import pandas as pd
import pytest

from tests.desktop.ward import simulated_ward
from tests.records.making import recorded

WARD = simulated_ward(1000)
THREE = ["reassure", "test", "treat"]
PATHWAY = {"action": ["wait", "flag"], "otherwise": "wait"}


def exhibits(choice, ratios, frame=WARD, **details):
    views = [{"name": name, "cost_ratio": ratio} for name, ratio in ratios.items()]
    return recorded(frame, choice=choice, stakeholders=views, **details).to_dict()["exhibits"]


def dissent(found):
    return next((x["message"] for x in found["warnings"] if x["code"] == "views-differ"), "")


def flags(choice, ratio, frame=WARD):
    return recorded(frame, choice=choice | {"cost_ratio": ratio}).apply(frame)


def in_dispute(found):
    return int(re.search(r"different decision for (\d+)", found["sentences"]["stakeholders"])[1])


def test_a_ratio_moves_a_pathway_s_number_although_a_target_set_ours():
    pathway = PATHWAY | {"when": ["flag: risk >= ?"]}
    found = exhibits(pathway | {"rule": "min-sensitivity:0.7"}, {"Ann": 1, "Bo": 20})
    assert in_dispute(found) == np.sum(flags(pathway, 1) != flags(pathway, 20)) > 300
    assert dissent(found)


@pytest.mark.parametrize("others", [{}, {"Cy": 2}])
def test_pathways_that_each_flag_someone_else_are_counted_person_by_person(others):
    rng = np.random.default_rng(1)
    a, b = rng.integers(0, 6, (2, 1000))
    ill = rng.random(1000) < 1 / (1 + np.exp(4 - 0.5 * a - 0.5 * b))
    frame = pd.DataFrame({"risk": a, "b": b, "outcome": ill * 1})
    pathway = PATHWAY | {"when": ["flag: risk >= ? OR b >= ?"]}
    fewer, more = (flags(pathway, ratio, frame) == "flag" for ratio in (2, 3))
    assert np.any(fewer & ~more)
    found = exhibits(pathway | {"cost_ratio": 2}, {"Ann": 2, "Bo": 3} | others, frame)
    assert in_dispute(found) == np.sum(fewer != more)
    assert "Only" not in found["sentences"]["stakeholders"]


def test_a_view_that_crosses_the_next_cutoff_is_a_disagreement():
    found = exhibits({"action": THREE, "cut": ["ratio:19", "ratio:5"]}, {"Ann": 4, "Bo": 19})
    assert dissent(found) == "We recorded 2 views, and 1 of them would lead to a different rule."


def test_so_is_one_under_which_the_second_test_is_not_worth_giving():
    choice = {"action": THREE, "cost_ratio": 9, "second_test": (0.9, 0.85, 0.01)}
    found = exhibits(choice, {"Ann": 9, "Bo": 9, "Cy": 100})
    assert "1 of them would lead to a different rule" in dissent(found)
    said = "The views of “Ann” and “Bo” lead to the same decision for everyone."
    assert found["sentences"]["stakeholders"] == said


@pytest.mark.parametrize(
    ("whom", "ratio", "differs"),
    [
        ("everyone", 2000, False),
        ("everyone", 2, True),
        ("no-one", 4, True),
        ("no-one", 0.001, False),
    ],
)
def test_after_a_rejection_a_view_is_set_against_what_was_decided(whom, ratio, differs):
    found = exhibits({"cost_ratio": 4}, {"Ann": ratio}, conclusion=f"act-on-{whom}")
    assert bool(dissent(found)) == differs


@pytest.mark.parametrize("more", [{}, {"volume": "100/day", "capacity": "99/day"}, {"by": "site"}])
@pytest.mark.parametrize(("ratio", "differs"), [(4.3, False), (20, True)])
def test_only_how_far_a_view_is_from_ours_makes_it_a_disagreement(more, ratio, differs):
    assert bool(dissent(exhibits({"cost_ratio": 4} | more, {"Ann": ratio}))) == differs


def test_under_a_later_cutoff_a_case_is_not_called_missed():
    views = [{"name": "Ann", "cost_ratio": 2, "action": "treat"}]
    choice = {"action": THREE, "cut": ["ratio:19", "ratio:1"]}
    tables = recorded(WARD, choice=choice, stakeholders=views).to_dict()["exhibits"]["tables"]
    titles = [each["title"] for each in tables["stakeholders_2"]["columns"]]
    assert titles[2:4] == ["Cases treated", "Cases not treated"]
    assert not [key for key, x in tables.items() if key.endswith("_2") and "issed" in str(x)]


@pytest.mark.parametrize(
    ("choice", "ratio"),
    [
        ({"action": THREE, "cost_ratio": 9, "second_test": (0.9, 0.85, 0.01)}, 200),
        (PATHWAY | {"when": ["flag: risk >= 0.2"], "cost_ratio": 4}, 4),
    ],
)
def test_so_is_a_view_that_gives_no_rule_of_its_own(choice, ratio):
    assert dissent(exhibits(choice, {"Ann": ratio}, conclusion="act-on-no-one"))
    assert not dissent(exhibits(choice, {"Ann": 0.01}, conclusion="act-on-no-one"))
