import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.core.decision.handles import selected_handle
from cutline.core.errors import CutlineError
from tests.records.making import recorded
from tests.simulation.groups import false_verdicts
from tests.sites.hospitals import cells, cells_in, decided, evaluated, hospitals, warnings_in

POOL = "(pooled groups)"


def test_each_column_has_its_groups_and_the_last_is_also_under_the_model():
    frame = hospitals()
    found = evaluated(frame, {"group": ["sex", "age:50,65"]}, threshold=0.2)
    labels = {"sex": frame["sex"], "age": np.digitize(frame["age"], [50, 65])}
    assert [each["column"] for each in found["subgroups"]] == list(labels)
    for column, by in zip(found["subgroups"], labels.values(), strict=True):
        expected = [cells(part, part["risk"] >= 0.2) for _, part in frame.groupby(by)]
        assert [cells_in(each["point"]) for each in column["groups"]] == expected
    assert list(found["models"][0]["groups"]) == ["under 50", "50 to under 65", "65 or more"]
    groups = {"sex": frame["sex"], "age:50,65": frame["age"]}
    study = cutline.from_arrays(frame["outcome"], frame["risk"], group=groups)
    assert study.decide(threshold=0.2, bootstrap=0).to_dict()["subgroups"] == found["subgroups"]


def test_a_group_s_closed_forms_are_near_the_bootstrap_of_its_rows():
    frame = hospitals(each=800)
    own = evaluated(frame, {"group": "sex"})["models"][0]["groups"]["F"]["measures"]
    alone = evaluated(frame[frame["sex"] == "F"], bootstrap=1000)["models"][0]["measures"]
    for key in ("auroc", "average_precision", "oe_ratio", "calibration_slope", "brier"):
        width = alone[key]["high"] - alone[key]["low"]
        assert own[key] == pytest.approx(alone[key], abs=0.1 * width), key


def test_a_criterion_and_a_warning_look_at_every_column():
    frame = hospitals()
    frame.loc[frame["sex"] == "F", "risk"] /= 4
    data = {"group": ["sex", "age:50"]}
    assert "where sex is “F”" in warnings_in(evaluated(frame, data, threshold=0.2))["group-gap"]
    criteria = [{"measure": "sensitivity", "at_least": 0.5, "every_group": True}]
    (finding,) = recorded(frame, data, criteria=criteria).to_dict()["evaluation"]["criteria"]
    assert (finding["status"], finding["group"]) == ("not met", "sex: F")


@pytest.mark.slow
def test_among_many_groups_with_no_effect_few_runs_give_any_verdict():
    wrong = np.mean([false_verdicts(np.random.default_rng(x)) for x in range(150)], axis=0)
    assert max(wrong) <= 0.08


@pytest.mark.parametrize(
    ("groups", "said"),
    [(["age:50", "age:60"], "given twice"), (["sex", "weight"], "weight"), (["outcome"], "twice")],
)
def test_groups_that_make_no_sense_are_refused(groups, said):
    with pytest.raises(CutlineError, match=said):
        evaluated(hospitals(), {"group": groups})


def shown_groups(frame, columns, stored):
    """For each group of a record, who is in it."""
    for column, listed in zip(columns, stored["evaluation"]["subgroups"], strict=True):
        names = [each["name"] for each in listed["groups"]]
        yield from ((frame[column].where(frame[column].isin(names), POOL) == x) for x in names)


def can_be_singled_out(frame, columns, stored):
    """By trying every set of cells that holds under ten people."""
    members = pd.DataFrame(dict(enumerate(shown_groups(frame, columns, stored)))).value_counts()
    design, sizes = np.array(list(members.index), dtype=float), members.to_numpy()
    small, rank = np.flatnonzero(sizes < 10), np.linalg.matrix_rank(design)
    sets = (list(x) for count in range(1, 10) for x in combinations(small, count))
    few = (each for each in sets if sizes[each].sum() < 10)
    return any(np.linalg.matrix_rank(np.delete(design, each, axis=0)) < rank for each in few)


def with_labels(**columns):
    size = len(next(iter(columns.values())))
    return hospitals(1, size)[["outcome", "risk"]].assign(**columns)


def test_two_columns_that_differ_by_three_people_do_not_give_them_away():
    frame = with_labels(a=["x"] * 100 + ["y"] * 100, b=["p"] * 97 + ["q"] * 103)
    stored = recorded(frame, {"group": ["a", "b"]}).to_dict()
    assert not can_be_singled_out(frame, "ab", stored)
    assert "pooled-groups" in json.dumps(stored)


def test_a_small_ward_is_not_found_from_its_region():
    wards = np.repeat(list("ABCDEFG"), [3, 50, 4, 60, 5, 70, 80])
    frame = with_labels(
        ward=wards, region=pd.Series(wards).map(dict(zip("ABCDEFG", "NNSSSWW", strict=True)))
    )
    stored = recorded(frame, {"group": ["ward", "region"]}).to_dict()
    assert not can_be_singled_out(frame, ["ward", "region"], stored)
    assert [x["name"] for x in stored["evaluation"]["subgroups"][0]["groups"]][-3:] == [
        "F",
        "G",
        POOL,
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_no_sum_of_a_record_s_groups_is_of_under_ten_people(seed):
    """The third column follows from the other two, but for a few people."""
    rng = np.random.default_rng(seed)
    a, b = (rng.choice(3, 150, p=rng.dirichlet([2, 2, 2])) for _ in range(2))
    c = (a, a == 0, a * 2 + (b > 0))[seed % 3] * 1
    c[: seed % 5] = rng.integers(2, size=seed % 5)
    frame = with_labels(
        **{x: [f"g{at}" for at in each] for x, each in zip("abc", (a, b, c), strict=True)}
    )
    record = recorded(frame, {"group": list("abc")})
    assert not can_be_singled_out(frame, "abc", record.to_dict())
    assert record.verify(frame.sample(frac=1, random_state=seed)) == []


def test_groups_that_cross_freely_are_all_shown():
    frame = hospitals(30, 12)
    stored = recorded(frame, {"group": ["hospital", "sex", "age:40,60"]}).to_dict()
    assert [len(each["groups"]) for each in stored["evaluation"]["subgroups"]] == [30, 2, 3]


def test_cut_offs_by_group_show_no_counts_that_a_subgroup_would_give_away():
    frame = with_labels(a=["x"] * 100 + ["y"] * 100, b=["p"] * 97 + ["q"] * 103)
    stored = recorded(frame, {"group": "a"}, {"by": "b", "cut": "0.2,0.3"}).to_dict()
    assert stored["evaluation"]["policy"]["steps"][0]["against_one_cutoff"]["by_group"] == []


@pytest.mark.parametrize("seed", range(4))
def test_typed_cutoffs_by_group_are_set_against_one_that_finds_as_many_of_the_same_cases(seed):
    frame = hospitals(2, each=400, seed=seed)
    data = {"split": "hospital", "choose_on": "H0", "report_on": "H1"}
    (step,) = evaluated(frame, data, by="sex", cut="F=0.15,M=0.4")["policy"]["steps"]
    rows, shared = frame.query("hospital == 'H1'"), step["against_one_cutoff"]
    strictest = rows.query("outcome == 1")["risk"].nlargest(step["tp"]).min()
    assert shared["tp"] >= step["tp"]
    told = str(decided(frame, data, by="sex", cut="F=0.15,M=0.4"))
    (row,) = (line for line in told.splitlines() if "for all groups" in line)
    assert row.split()[-1] == str(shared["fp"])
    assert shared["fp"] == cells(rows, rows["risk"] >= strictest)["fp"]


def test_a_rule_that_is_counted_on_other_people_than_the_curves_says_so():
    frame = hospitals()
    pathway = {"action": ["home", "admit"], "otherwise": "home", "cost_ratio": 4}
    pathway["when"] = ["home: risk < 0.1", "admit: amount >= 400"]
    lacking = frame.assign(amount=frame["amount"].mask((frame["risk"] > 0.3) & (frame["age"] > 50)))
    said = warnings_in(evaluated(lacking, **pathway))["curves-of-others"]
    assert f"the 1,200 who have a score ({frame['outcome'].mean():.0%})" in said
    assert f"the {lacking['amount'].count():,} for whom the rule has an answer" in said
    assert "curves-of-others" not in warnings_in(evaluated(frame, **pathway))


def test_targets_that_are_met_but_cannot_be_sure_are_not_said_to_be_out_of_reach():
    found = evaluated(hospitals(1), rule="min-sensitivity:0.8+min-specificity:0.5")
    assert "is sure to meet the targets" in str(found["warnings"])


def test_a_cutoff_that_misses_a_target_is_not_offered_as_a_surer_way():
    frame = hospitals(2, each=1500)
    frame["outcome"] *= (frame["hospital"] == "H0") | (frame.index % 3 == 0)
    data = {"split": "hospital", "choose_on": "H0", "report_on": "H1"}
    told = " ".join(str(decided(frame, data, rule="min-ppv:0.5+min-specificity:0.9")).split())
    assert "misses a target in “H1”" in told
    assert "a surer way" not in told


def test_sites_say_when_a_capacity_leaves_only_no_one_to_compare_with():
    def told(**more):
        decision = decided(hospitals(), {"site": "hospital"}, cost_ratio=4, **more)
        return " ".join(str(decision).split())

    said = "At each hospital the rule is compared only with acting on no one"
    assert said in told(volume="20/day", capacity="17/day")
    assert said not in told(volume="20/day", capacity="20/day")
    assert "compared only" not in str(
        decided(hospitals(), cost_ratio=4, volume="20/day", capacity=17)
    )


def test_the_selected_number_of_a_pathway_is_one_of_the_selected_step():
    actions = {"action": ["home", "test", "treat"], "otherwise": "home"}
    when = ["treat: amount >= 900", "test: risk >= 0.2"]
    decision = decided(hospitals(), when=when, **actions)._decision
    assert [selected_handle(each).value for each in decision.each_step] == [0.2, 900]
