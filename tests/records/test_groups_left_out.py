"""What holds "in every group" when outcomes are missing, in some groups or for some flags."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.core.report.warnings.groups import groups_finding


def wards(seed):
    rng = np.random.default_rng(seed)
    risk = rng.beta(1.2, 6, 1500)
    outcome, ward = (rng.random(1500) < risk) * 1.0, rng.choice(list("ABC"), 1500)
    return pd.DataFrame({"risk": risk, "outcome": outcome, "ward": ward})


def decided(rows):
    study = cutline.read(rows, outcome="outcome", score="risk", group="ward")
    return study.decide(cost_ratio=4, bootstrap=0)


def reviewed(rows, **trigger):
    record = decided(wards(0)).record("Because.", triggers=[trigger | {"every_group": True}])
    (found,) = record.review(rows).to_dict()["triggers"]
    return found


def without(columns, rows):
    return rows.assign(**{x: rows[x].where(rows.ward != "C") for x in columns.split()})


@pytest.mark.parametrize("column", ["outcome", "risk", "outcome risk"])
def test_a_group_that_was_left_out_is_named_and_is_not_judged(column):
    bound = {"measure": "sensitivity", "at_least": 0.3}
    assert reviewed(wards(1), **bound)["status"] == "met"
    found = reviewed(rows := without(column, wards(1)), **bound)
    assert (found["status"], found["group"]) == ("uncertain", "C")
    record = decided(rows).record("Because.", criteria=[bound | {"every_group": True}])
    results = record.to_dict()["evaluation"]
    assert results["criteria"][0]["status"] == "uncertain"
    assert "No one was counted where ward is “C”" in str(decided(rows))


def test_another_group_can_still_fire_the_trigger():
    rows = without("outcome", wards(1))
    assert reviewed(rows, measure="sensitivity", at_least=0.99)["status"] == "not met"


def test_the_share_flagged_in_a_group_counts_those_with_no_outcome():
    rows = wards(1)
    rows.loc[rows.ward == "C", "risk"] **= 0.8
    shares = (rows.risk >= 0.2).groupby(rows.ward).mean()
    rows["outcome"] = rows.outcome.where((rows.risk >= 0.2) | (rows.index % 5 == 0))
    for new in (rows, without("outcome", rows)):
        found = reviewed(new, measure="flagged", at_most=0.6)
        assert (found["status"], found["group"]) == ("met", "C")
        assert found["estimate"]["value"] == pytest.approx(shares["C"])


def test_a_recorded_group_that_the_new_data_lack_is_not_judged():
    rows = wards(1)
    for new in (rows[rows.ward != "C"], without("ward", rows)):
        found = reviewed(new, measure="sensitivity", at_least=0.3)
        assert (found["status"], found["group"]) == ("uncertain", "C")


def test_a_group_with_outcomes_only_for_the_flagged_is_not_judged():
    rows = wards(1)
    rows["outcome"] = rows.outcome.where((rows.ward != "C") | (rows.risk >= 0.2))
    for measure in ("sensitivity", "specificity"):
        assert reviewed(rows, measure=measure, at_least=0.3)["status"] == "uncertain"
    assert "The rule cannot be judged where ward is “C”" in str(decided(rows))


PATHWAY = {"action": ["home", "admit"], "otherwise": "home", "cost_ratio": 4}
PATHWAY["when"] = ["admit: risk >= 0.2", "admit: lab >= 90"]


@pytest.mark.parametrize(
    ("data", "rule"),
    [
        ({}, {"costs": [0, 10, "lab", 0]}),
        ({}, PATHWAY),
        ({"split": "part", "choose_on": "train", "report_on": "test"}, {"cost_ratio": 4}),
    ],
)
def test_a_group_that_a_rule_or_a_split_leaves_out_is_not_judged(data, rule):
    rows = without("lab", wards(1).assign(lab=lambda x: 20 + x.index % 80))
    rows["part"] = np.where((rows.ward == "C") | (rows.index % 2 == 0), "train", "test")
    study = cutline.read(rows, outcome="outcome", score="risk", group="ward", **data)
    criteria = [{"measure": "sensitivity", "at_least": 0.1, "every_group": True}]
    record = study.decide(bootstrap=0, **rule).record("Because.", criteria=criteria)
    (found,) = record.to_dict()["evaluation"]["criteria"]
    assert (found["status"], found["group"]) == ("uncertain", "C")


def test_a_target_for_every_group_names_one_that_has_no_outcomes():
    study = cutline.read(without("outcome", wards(1)), outcome="outcome", score="risk")
    decision = study.decide(rule="min-sensitivity:0.9", in_every="ward", bootstrap=0)
    assert "No one was counted where ward is “C”" in str(decision)


def over_time(rows, is_dated):
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(rows.index % 90, "D")
    study = cutline.read(wards(0), outcome="outcome", score="risk")
    record = study.decide(cost_ratio=4, bootstrap=50).record("Because.")
    return record.review(rows.assign(seen=days.where(is_dated)), at="seen")


def test_a_review_does_not_say_that_nothing_moved_if_outcomes_went_unchecked():
    rows = wards(1)
    rows["outcome"] = rows.outcome.mask(rows.index % 4 == 0, 1).mask(rows.index % 7 < 2)
    said = " ".join(str(over_time(rows, rows.index >= 0)).split())
    assert "the share flagged has not moved" in said
    assert "Those that are known show a change in the share with the outcome" in said


def test_drift_among_rows_with_no_date_is_reported():
    rows = wards(1)
    rows.loc[1000:, "outcome"] = 1
    assert "prevalence" in over_time(rows, rows.index < 1000).to_dict()["drifted"]


def test_the_worst_group_is_the_nearest_to_either_bound():
    rows = wards(1)
    rows.loc[rows.ward == "B", "risk"] *= 0.7
    assert reviewed(rows, measure="oe_ratio", at_least=0.2, at_most=2)["group"] == "B"


def test_the_groups_tab_does_not_vouch_for_one_that_was_left_out():
    said = groups_finding(decided(without("outcome", wards(1)))._decision)
    assert said.startswith("“C” cannot be judged. No other group")


def test_a_group_in_which_no_one_is_flagged_fires_the_trigger_despite_missing_outcomes():
    rows = wards(1)
    rows.loc[rows.ward == "C", "risk"] /= 100
    rows["outcome"] = rows.outcome.mask(rows.index % 5 == 0)
    assert reviewed(rows, measure="sensitivity", at_least=0.3)["status"] == "not met"
    assert "cannot be judged" not in str(decided(rows))


def test_a_large_group_with_so_few_outcomes_that_it_is_pooled_is_not_judged():
    rows = wards(1)
    kept = rows.index[(rows.ward == "C") & (rows.risk >= 0.2)][:9]
    rows["outcome"] = rows.outcome.where((rows.ward != "C") | rows.index.isin(kept))
    criteria = [{"measure": "sensitivity", "at_least": 0.3, "every_group": True}]
    record = decided(rows).record("Because.", criteria=criteria)
    assert record.to_dict()["evaluation"]["criteria"][0]["status"] == "uncertain"


@pytest.mark.parametrize(("data", "rule"), [({"group": "ward"}, {}), ({}, {"in_every": "ward"})])
def test_one_person_with_many_rows_is_not_named_by_their_group(data, rule):
    rows = wards(1).assign(id=lambda x: x.index.where(x.index >= 12, 0))
    rows.loc[:11, ["ward", "outcome"]] = "Rare", np.nan
    study = cutline.read(rows, outcome="outcome", score="risk", person="id", **data)
    decision = study.decide(rule="min-sensitivity:0.8", bootstrap=0, **rule)
    assert "Rare" not in str(decision.record("Because.").to_dict()["exhibits"])


def test_a_group_that_lacks_the_outcomes_of_its_few_spared_people_is_not_judged():
    rows = wards(1)
    rows["outcome"] = rows.outcome.where((rows.ward != "C") | (rows.risk >= 0.02))
    study = cutline.read(rows, outcome="outcome", score="risk", group="ward")
    assert 10 <= rows.outcome.isna().sum() < (rows.ward == "C").sum() / 10
    assert "cannot be judged where ward is “C”" in str(study.decide(threshold=0.02, bootstrap=0))


def test_a_group_with_only_its_flagged_counted_does_not_make_the_others_look_worse():
    rows = pd.concat([wards(1), wards(2)], ignore_index=True)
    rows["outcome"] = rows.outcome.where((rows.ward != "C") | (rows.risk >= 0.2))
    rows = rows[rows.ward != "B"]
    assert "group-gap" not in [each["code"] for each in decided(rows).to_dict()["warnings"]]
    assert "hides a subgroup" not in str(decided(rows).record("Because.").to_dict()["exhibits"])


def gaps_in(rows):
    return [x["message"] for x in decided(rows).to_dict()["warnings"] if x["code"] == "group-gap"]


@pytest.mark.parametrize("are_flagged", [True, False])
def test_nor_does_one_whose_scores_on_one_side_are_blank(are_flagged):
    rows = pd.concat([wards(1), wards(2)], ignore_index=True).query("ward != 'B'")
    is_kept = (rows.ward != "C") | ((rows.risk >= 0.2) == are_flagged)
    assert not gaps_in(rows.assign(risk=rows.risk.where(is_kept)))


def test_a_group_that_lost_its_flagged_has_a_gap_only_if_it_would_at_its_best():
    def lost(rows):
        return rows.assign(outcome=rows.outcome.mask((rows.ward == "C") & (rows.risk >= 0.2)))

    rows = pd.concat([wards(1), wards(2)], ignore_index=True)
    assert not gaps_in(lost(rows))
    rows.loc[in_c := rows.ward == "C", "risk"] *= 0.42
    flagged, missed = rows.risk[in_c] >= 0.2, rows[in_c & (rows.risk < 0.2)].outcome.sum()
    rest = (rows.risk[~in_c & (rows.outcome == 1)] >= 0.2).mean()
    at_best = flagged.sum() / (flagged.sum() + missed)
    (said,) = gaps_in(lost(rows))
    assert f"at most {at_best:.0%} of the cases, against {rest:.0%} in the rest" in said
