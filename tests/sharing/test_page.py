import re
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest

from cutline.core.errors import CutlineError
from tests.sharing.pages import (
    FRAME,
    KINDS,
    PATHWAY,
    THREE,
    percent,
    share,
    share_kind,
    states_of,
    study_of,
)
from tests.sites.hospitals import hospitals


def flagged_at(stop, step=0):
    return sum(stop["counts"][step]["study"][:2])


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_no_two_stops_differ_by_under_ten_people(tmp_path, kind):
    (slider,) = states_of(share_kind(tmp_path, kind)[0])["sliders"]
    steps = range(len(slider["stops"][0]["counts"]))
    for one, other in pairwise(slider["stops"]):
        assert max(abs(flagged_at(one, x) - flagged_at(other, x)) for x in steps) >= 10
    everyone = sum(slider["stops"][0]["counts"][0]["study"][2:])
    sizes = {0, everyone, *(flagged_at(stop, x) for stop in slider["stops"] for x in steps)}
    assert min(np.diff(sorted(sizes))) >= 10


def test_the_stops_keep_ten_people_from_today_and_from_the_other_slider(tmp_path):
    path = share(tmp_path, choice={"action": THREE, "cut": [0.1, 0.5], "current": 0.303})
    sizes = {flagged_at(stop) for each in states_of(path)["sliders"] for stop in each["stops"]}
    assert min(np.diff(sorted({*sizes, (FRAME["risk"] >= 0.303).sum()}))) >= 10


@pytest.mark.slow
@pytest.mark.parametrize(("column", "weight"), [("person", 1), ("weight", 12.5), ("weight", 700)])
def test_many_rows_or_a_large_weight_are_still_one_person(tmp_path, column, weight):
    few = FRAME.iloc[:250].assign(person=range(250), weight=weight)
    frame = pd.concat([few] * 12) if column == "person" else few
    study = study_of({column: column}, frame)
    (slider,) = states_of(share(tmp_path, study, {"rule": "fixed", "threshold": 0.2}))["sliders"]
    people = [
        (few["risk"] >= percent(x["texts"]["value_0"]) - 1e-12).sum() for x in slider["stops"]
    ]
    assert len(people) > 4
    assert min(abs(one - other) for one, other in combinations(people, 2)) >= 10


def test_it_holds_no_rows_and_names_no_small_group(tmp_path):
    frame = FRAME.assign(
        risk=FRAME["risk"] + np.arange(len(FRAME)) * 1.234567e-8,
        id=[f"MRN{x}" for x in FRAME.index],
    )
    frame.loc[frame.query("outcome == 1").nsmallest(8, "risk").index, "hospital"] = "Tiny"
    page = share(tmp_path, study_of({"group": "hospital"}, frame)).read_text("utf-8")
    assert "works less well" in page
    assert not any(secret in page for secret in ("Tiny", "MRN", *map(str, frame["risk"][1:])))


@pytest.mark.slow
def test_its_size_does_not_grow_with_the_study_and_is_bounded_for_the_largest_rule(tmp_path):
    rule = {"action": list("abcdef"), "cut": [f"ratio:{x}" for x in (30, 9, 4, 2, 1)]}
    for rows in (1000, 100_000):
        path = share(tmp_path, study_of(frame=hospitals(1, rows)), rule, ask_first=True)
        assert path.stat().st_size < 500_000


def test_with_nothing_chosen_it_starts_at_an_example(tmp_path):
    study_of().decide(bootstrap=0).share(tmp_path / "page.html")
    assert "only an example to start from" in (tmp_path / "page.html").read_text("utf-8")


def test_the_author_says_which_number_of_a_pathway_moves(tmp_path):
    choice = PATHWAY | {"when": "test: risk >= 0.3 or age >= 70"}
    with pytest.raises(CutlineError, match=r"\(1\) risk ≥ 0.3; \(2\) age ≥ 70. Pick one"):
        share(tmp_path, choice=choice)
    with pytest.raises(CutlineError, match="“weight” fits none"):
        share(tmp_path, choice=choice, move="weight")
    by_place, by_name = (states_of(share(tmp_path, choice=choice, move=x)) for x in (2, "Age"))
    assert by_place == by_name


def test_what_cannot_be_shared_is_refused_by_its_cause(tmp_path, run):
    with pytest.raises(CutlineError, match="does not move one"):
        share(tmp_path, choice={"rule": "min-sensitivity:0.9"}, ask_first=True)
    with pytest.raises(CutlineError, match="nothing for a reader to move"):
        share(tmp_path, study_of(frame=FRAME.iloc[:12]))
    assert not (tmp_path / "page.html").exists()
    FRAME.to_csv(tmp_path / "rows.csv", index=False)
    (tmp_path / "old.html").write_text("mine")
    for name, cause in (("page.pdf", "must end in .html"), ("old.html", "Add --force")):
        status, _, error = run(f"share rows.csv --outcome outcome --score risk --out {name}")
        assert (status, cause in error) == (2, True)


def test_with_partial_verification_ten_known_outcomes_lie_between_stops(tmp_path):
    is_known = (FRAME["risk"] > 0.3) | (FRAME.index % 4 == 0)
    frame = FRAME.assign(outcome=FRAME["outcome"].where(is_known))
    study, choice = (
        study_of({"correct_verification": True}, frame),
        {"rule": "fixed", "threshold": 0.2},
    )
    (slider,) = states_of(share(tmp_path, study, choice))["sliders"]
    cutoffs = [percent(each["texts"]["value_0"]) - 1e-12 for each in slider["stops"]]
    assert min(-np.diff([(FRAME["risk"][is_known] >= x).sum() for x in cutoffs])) >= 10


def test_no_stop_of_a_pathway_leaves_out_a_handful(tmp_path):
    frame = FRAME.assign(age=FRAME["age"].mask(FRAME.index % 4 == 0))
    choice = PATHWAY | {"when": "test: risk >= 0.3 or age >= 70"}
    (slider,) = states_of(share(tmp_path, study_of(frame=frame), choice, move="risk"))["sliders"]
    sizes = {len(frame), *(sum(each["counts"][0]["study"][2:]) for each in slider["stops"])}
    assert min(np.diff(sorted(sizes))) >= 10


def test_total_costs_are_too_rough_to_give_anyone_s_own(tmp_path):
    states = states_of(share_kind(tmp_path, "costs by row")[0])
    said = [each["texts"]["against"] for each in states["sliders"][0]["stops"]]
    amounts = re.findall(r"about ([\d,]+)", " ".join(said))
    assert len(amounts) == 2 * len(said)
    assert all(len(each.replace(",", "").strip("0")) <= 2 for each in amounts)


def test_cut_offs_found_within_a_small_group_are_not_shared(tmp_path):
    frame = FRAME.copy()
    frame.loc[frame.groupby("outcome").head(3).index, "sex"] = "X"
    with pytest.raises(CutlineError, match="would give their scores away"):
        share(tmp_path, study_of(frame=frame), {"by": "sex", "rule": "min-sensitivity:0.9"})


def test_it_says_what_happens_to_someone_in_no_group(tmp_path):
    choice = {"by": "sex", "rule": "min-sensitivity:0.9"}
    assert "is not known" not in share(tmp_path, choice=choice).read_text("utf-8")
    study = study_of(frame=FRAME.assign(sex=FRAME["sex"].where(FRAME.index % 10 > 0)))
    assert "If sex is not known" in share(tmp_path, study, choice).read_text("utf-8")


def test_it_says_when_the_capacity_holds_a_cutoff_that_the_slider_is_not_of(tmp_path):
    limits = {"volume": "100/day", "capacity": "30/day", "cost_ratio": 9}
    path = share(tmp_path, choice={"action": THREE, "second_test": "0.9,0.9,0.02"} | limits)
    (slider,) = states_of(path)["sliders"]
    assert "The capacity makes the cut-off" in str(slider["stops"][slider["start"]]["texts"])


def test_a_round_stop_is_not_accused_of_having_been_fitted(tmp_path):
    frame = FRAME.assign(points=(FRAME["risk"] * 8).round())
    path = share(tmp_path, study_of({"score": "points"}, frame), {"threshold": 6})
    assert not any("may" in title or "ignores" in title for title, _ in states_of(path)["warnings"])


def test_a_recalibrated_stop_names_the_score_that_carries_its_risk(tmp_path):
    page = share(tmp_path, choice={"cost_ratio": 4, "rule": "recalibrated"}).read_text("utf-8")
    assert re.search(r"We estimate that a score of [\d.]+% carries that risk", page)
