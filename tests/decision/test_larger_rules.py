"""Zones, targets, groups and pathways through the API, against slow and obvious versions."""

import json
import re
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import cutline
import cutline.cli
from cutline import CutlineError
from tests.decision import random_rules
from tests.desktop.chest_pain import TROPONIN, chest_pain
from tests.evidence import obvious
from tests.simulation import policies as simulated

ROWS = chest_pain(600).rename(columns={TROPONIN: "troponin"})
ILL = ROWS.mi == 1
TWO, THREE = ["discharge", "admit"], ["discharge", "observe", "admit"]


def decided(rows=ROWS, data=(), **choice):
    study = cutline.read(rows, **({"outcome": "mi", "score": "troponin"} | dict(data)))
    return study.decide(**({"bootstrap": 0} | choice))


def policy(*arguments, **choice):
    return decided(*arguments, **choice).to_dict()["policy"]


def pathway(*when, **choice):
    return {"action": TWO, "when": when, "otherwise": "discharge", **choice}


def counts(found):
    return [(each["cases"], each["controls"]) for each in found["actions"]]


def codes(decision):
    return [each["code"] for each in decision.to_dict()["warnings"]]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(48))
def test_any_rule_counts_the_people_that_a_loop_over_the_rows_does(seed):
    rule, rows = random_rules.draw(seed), random_rules.people(seed)
    is_weighted = seed // len(random_rules.SHAPES) % 2
    decision = rule.decided(rows, **{"weight": "times"} if is_weighted else {})
    given, weight = pd.Series(rule.actions(rows)), rows.times if is_weighted else 1
    expected = [
        tuple(((given == name) * (rows.outcome == outcome) * weight).sum() for outcome in (1, 0))
        for name in rule.options["action"]
    ]
    result = decision.to_dict()
    assert counts(result["policy"]) == expected
    assert result["data"]["excluded"] == (given.isna() * weight).sum()
    assert not re.search(r"\bnan\b", str(decision))
    record = decision.record("Agreed.")
    assert (list(record.apply(rows)), record.verify(rows[::-1])) == (list(rule.actions(rows)), [])


def test_each_action_has_its_risk_and_likelihood_ratio():
    middle = policy(action=THREE, cut=[5, 30])["actions"][1]
    inside = (ROWS.troponin >= 5) & (ROWS.troponin < 30)
    ratio = inside[ILL].mean() / inside[~ILL].mean()
    assert middle["risk"]["value"] == pytest.approx(ILL[inside].mean())
    assert middle["likelihood_ratio"]["value"] == pytest.approx(ratio)
    assert middle["likelihood_ratio"]["low"] < ratio < middle["likelihood_ratio"]["high"]


def test_a_stated_prevalence_moves_the_risks_and_not_the_counts():
    plain, moved = (
        policy(ROWS, data, action=THREE, cut=[5, 30]) for data in ({}, {"prevalence": 0.02})
    )
    assert counts(plain) == counts(moved)
    for before, after in zip(plain["actions"], moved["actions"], strict=True):
        odds = before["likelihood_ratio"]["value"] * 0.02 / 0.98
        assert after["risk"]["value"] == pytest.approx(odds / (1 + odds))


def test_with_a_split_the_numbers_are_found_on_one_part_and_counted_on_the_other():
    rows = ROWS.assign(part=["train", "test"] * 300)
    asked = pathway("admit: troponin >= ? OR heart >= ?", cost_ratio=9)
    found = policy(rows, {"split": "part"}, **asked)
    assert found["pathway"] == policy(ROWS[::2], **asked)["pathway"]
    typed = pathway("admit: " + found["pathway"]["when"][0]["condition"])
    assert counts(found) == counts(policy(ROWS[1::2], **typed))


@pytest.mark.parametrize(
    "asked",
    [pathway("admit: troponin >= 14 OR heart > 6"), {"by": "sex", "cut": "16,34"}],
)
def test_under_censoring_those_admitted_have_their_kaplan_meier_risk(asked):
    rows = ROWS.assign(days=np.random.default_rng(0).exponential(40, 600))
    above = (ROWS.troponin >= 14) | (ROWS.heart > 6)
    above = ROWS.troponin >= np.where(ROWS.sex == "male", 34, 16) if "by" in asked else above
    event, days = ILL[above].to_numpy(), rows.days[above].to_numpy()
    risk = obvious.aalen_johansen(event, np.zeros(len(event), bool), days, 30)
    found = policy(rows, {"time": "days", "horizon": 30}, **asked)
    assert found["actions"][1]["risk"]["value"] == pytest.approx(risk)


@pytest.mark.parametrize("joint", ["AND", "OR"])
@pytest.mark.parametrize("how", [{"cost_ratio": 5}, {"rule": "min-sensitivity:0.9"}])
@pytest.mark.parametrize("tried", [400, 12])
def test_two_numbers_are_the_best_of_every_pair(joint, how, tried, monkeypatch):
    monkeypatch.setattr("cutline.core.decision.pathways.search.TRIED", tried)
    monkeypatch.setattr("cutline.core.decision.pathways.search.MOST_ROUNDS", 200)
    rows = ROWS[:250]
    ill, join = ILL[:250].to_numpy(), np.logical_and if joint == "AND" else np.logical_or
    flags = [
        x[None] >= np.append(np.unique(x), np.inf)[:, None]
        for x in rows[["troponin", "dimer"]].to_numpy().T
    ]
    flagged = join(flags[0][:, None], flags[1][None])
    tp, fp = flagged[..., ill].sum(-1), flagged[..., ~ill].sum(-1)
    decision = decided(rows, **pathway(f"admit: troponin >= ? {joint} dimer >= ?", **how))
    if "rule" in how:
        assert decision.fp == fp[tp >= 0.9 * ill.sum()].min()
    else:
        assert 5 * decision.tp - decision.fp == (5 * tp - fp).max()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("condition", "values"),
    [
        ("later - troponin > ?", (ROWS.later - ROWS.troponin).round(1)),
        ("dimer >= ? * age", ROWS.dimer / ROWS.age),
        ("NOT heart < ?", ROWS.heart),
        ("? <= later / troponin", ROWS.later / ROWS.troponin),
    ],
)
def test_a_number_is_found_wherever_it_stands(condition, values):
    best = max((6 * ILL - 1)[values >= each].sum() for each in values)
    decision = decided(**pathway(f"admit: {condition}", cost_ratio=5))
    assert 5 * decision.tp - decision.fp == best


def test_each_number_is_found_by_the_costs_of_its_own_action():
    cut = ["ratio:30", "ratio:1"]
    when = "admit: troponin >= ?", "observe: troponin >= ?"
    found = policy(action=THREE, cut=cut, when=when, otherwise="discharge")
    assert counts(found) == counts(policy(action=THREE, cut=cut))


def test_someone_who_never_needed_a_later_test_may_lack_it():
    middle = (ROWS.troponin >= 5) & (ROWS.troponin < 52)
    asked = pathway("discharge: troponin < 5", "admit: troponin >= 52", "admit: later >= 20")
    spared = decided(ROWS.assign(later=ROWS.later.where(middle)), **asked).to_dict()
    assert (spared["data"]["excluded"], counts(spared["policy"])) == (0, counts(policy(**asked)))
    assert spared["policy"]["tests"] == {
        "troponin": {"needed": 600},
        "later": {"needed": middle.sum()},
    }


@pytest.mark.slow
@pytest.mark.parametrize("step", [None, 1, 5])
@pytest.mark.parametrize("grouped", [False, True])
def test_several_targets_take_the_highest_cutoff_that_meets_them_all(step, grouped):
    def meets(cutoff):
        parts = [x for _, x in ROWS.groupby("sex")] if grouped else [ROWS]
        return all(
            (x.troponin[x.mi == 1] >= cutoff).mean() >= 0.95
            and x.mi[x.troponin < cutoff].mean() <= 0.012
            for x in parts
        )

    best = max(filter(meets, range(step, 200, step) if step else ROWS.troponin))
    rule, groups = "min-sensitivity:0.95+min-npv:0.988", "sex" if grouped else None
    decision = decided(rule=rule, in_every=groups, round_to=step)
    assert decision.fp == (ROWS.troponin[~ILL] >= best).sum()
    assert not step or decision.threshold % step == 0


def test_each_target_has_its_chance_and_too_few_cases_are_counted():
    step = policy(rule="min-sensitivity:0.99", in_every="sex")["steps"][0]
    for target in step["targets"]:
        cases = ROWS.troponin[ILL & (ROWS.sex == target["group"])]
        found = (cases >= step["threshold"]).sum()
        assert target["chance_met"] == pytest.approx(binom.cdf(found - 1, len(cases), 0.99))
    assert "299" in step["sure"]["problem"]


def test_a_predictive_value_that_picked_the_cutoff_is_counted_with_one_more_error():
    step = policy(rule="min-npv:0.97")["steps"][0]
    chance = binom.cdf(step["tn"] - 1, step["tn"] + step["fn"] + 1, 0.97)
    assert step["targets"][0]["chance_met"] == pytest.approx(chance)


def test_a_rule_by_group_is_applied_within_each():
    step = policy(by="age:50,75", cost_ratio=4)["steps"][0]
    bands = ROWS.groupby(np.digitize(ROWS.age, [50, 75]))
    alone = [decided(rows, cost_ratio=4) for _, rows in bands]
    assert [x["threshold"] for x in step["thresholds"]] == [x.threshold for x in alone]
    assert step["tp"] == sum(x.tp for x in alone)
    assert step["against_one_cutoff"]["threshold"] == decided(cost_ratio=4).threshold


@pytest.mark.slow
@pytest.mark.parametrize(
    "simulate",
    [
        lambda: simulated.tied(400, 40, 0.25, 0),
        lambda: simulated.by_group(400, 30, 2)[0],
        lambda: simulated.two_numbers(400, 25, "AND"),
    ],
)
def test_the_correction_matches_the_real_optimism(simulate):
    real, error, correction = simulate()
    assert simulated.is_corrected(real, error, correction)
    assert not simulated.is_corrected(real, error, 0)


def test_an_action_that_nobody_gets_is_warned_of():
    assert "empty-action" in codes(decided(action=THREE, cut=[5, 9000]))
    assert "empty-action" not in codes(decided(action=THREE, cut=[5, 30]))


TIMED = {"time": "age", "horizon": 60}


@pytest.mark.parametrize(
    ("data", "asked", "cause"),
    [
        ({}, {"action": THREE, "cut": [30, 5]}, "cross: “admit” would begin before “observe”"),
        ({}, {"action": THREE, "cut": ["5,40", "30"], "by": "sex"}, "cross in “male”"),
        ({}, {"action": THREE, "cut": [5]}, "3 actions need 2 cut-offs"),
        ({}, {"action": list("abcdefg"), "cut": [1] * 6}, "6 actions"),
        ({}, {"action": TWO, "cut": "cost:9"}, "not a cut-off, a cost ratio or a rule"),
        ({}, {"by": "sex", "cut": "female=16"}, "“male” of “sex” has no cut-off"),
        ({}, {"by": "sex", "cut": "woman=16,male=34"}, "no group “woman”"),
        ({}, {"by": "gender", "cost_ratio": 4}, "gender"),
        ({}, {"by": "age:200", "cost_ratio": 4}, "No cut-off can be found for the group"),
        ({}, {"rule": "min-sensitivity:0.99+min-specificity:0.99"}, "Relax one of them"),
        ({}, pathway("admit: pulse > 90"), "pulse"),
        ({}, pathway("admit: sex = 'man'"), "Nobody's “sex” is “man”"),
        ({}, pathway("operate: heart > 3"), "no action “operate”"),
        ({}, pathway("admit: heart > ? OR age > ? OR dimer > ?", cost_ratio=4), "Up to 2"),
        ({}, pathway("admit: heart > ?"), "found by costs or by targets"),
        (TIMED, pathway("admit: heart > ?", cost_ratio=4), "censored"),
        (TIMED, {"rule": "min-sensitivity:0.9", "in_every": "sex"}, "censor"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_with_its_cause(data, asked, cause):
    with pytest.raises(CutlineError, match=cause):
        decided(ROWS, data, **asked)


@pytest.mark.parametrize(
    "condition",
    [
        "abs(heart) > 3",
        "heart > (SELECT 1)",
        "heart > 3; DROP TABLE people",
        "heart > 3 -- or less",
        "heart IS NULL",
        "sex LIKE 'f%'",
        "heart % 2 = 0",
        "__import__('pathlib').Path('made').touch()",
        "rows.heart > 3",
        "1 < heart < 4",
        "heart",
        "3 > 2",
        "sex > 'female'",
        "heart > 1e999",
        "heart >",
        "",
        "(" * 400 + "heart > 3" + ")" * 400,
        " OR ".join(["heart > 3"] * 200),
    ],
    ids=lambda text: text[:30],
)
def test_nothing_beyond_the_grammar_is_accepted(condition, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CutlineError):
        decided(**pathway(f"admit: {condition}"))
    assert not Path("made").exists()


SHAPES = {
    "zones": {"action": THREE, "cut": ["min-sensitivity:0.98+min-npv:0.99", "ratio:1"]},
    "groups": {"action": THREE, "cut": [5, "min-ppv:0.7"], "by": "sex", "round_to": 1},
    "pathway": pathway("admit: heart > 6 OR sex = 'male' AND later >= ?", cost_ratio=5),
}


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_a_record_verifies_is_reviewed_and_becomes_current_practice(shape, tmp_path, capsys):
    ROWS.to_csv(data := tmp_path / "rows.csv", index=False)
    decision = decided(data, **SHAPES[shape], bootstrap=50)
    paths = [tmp_path / f"record.{each}" for each in ("json", "pdf", "html")]
    decision.record("Agreed.").save(*paths)
    assert json.loads(paths[0].read_text("utf-8"))["format_version"] == 2
    assert [cutline.load_record(each).verify(data) for each in paths] == [[]] * 3
    changed = ROWS.assign(sex=ROWS.sex[::-1].to_numpy())
    assert bool(cutline.load_record(paths[0]).verify(changed)) == (shape != "zones")

    assert cutline.cli.main(["review", str(paths[0]), str(data), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)
    readers = {"csv": pd.read_csv, "xlsx": partial(pd.read_excel, engine="openpyxl")}
    for ending, read in (readers | {"parquet": pd.read_parquet}).items():
        given = cutline.load_record(paths[0]).apply(data, out=(out := tmp_path / f"out.{ending}"))
        assert list(read(out).action) == list(given)
    assert [(given == x["name"]).sum() for x in decision.to_dict()["policy"]["actions"]] == [
        x["n"] for x in decision.to_dict()["policy"]["actions"]
    ]

    today = decided(data, cost_ratio=9, current=paths[0]).to_dict()["current_practice"]
    assert 600 * today["shares"]["tp"] == pytest.approx(decision.tp)


def test_a_label_that_the_study_did_not_have_is_refused():
    record = decided(by="sex", cut="16,34").record("Agreed.")
    with pytest.raises(CutlineError, match="no cut-off for “F”"):
        record.apply(pd.DataFrame({"troponin": [20.0], "sex": ["F"]}))


def test_a_search_that_missing_values_mislead_is_refused():
    is_lost = ILL & (ROWS.troponin < ROWS.troponin[ILL].quantile(0.2))
    asked = pathway("admit: troponin >= ? AND age >= 18", rule="min-sensitivity:0.9")
    with pytest.raises(CutlineError, match="missing values matter"):
        decided(ROWS.assign(age=ROWS.age.mask(is_lost)), **asked)


def test_people_in_no_group_and_codes_for_unknown_are_warned_of():
    rows = ROWS.assign(
        sex=ROWS.sex.mask(ROWS.index < 9), later=ROWS.later.mask(ROWS.index < 9, -99)
    )
    by_sex, later = {"rule": "min-sensitivity:0.9", "in_every": "sex"}, pathway("admit: later > 9")
    for asked, code in ((by_sex, "in-no-group"), (later, "likely-code")):
        assert [code in codes(decided(each, **asked)) for each in (rows, ROWS)] == [True, False]


def test_a_pathway_refuses_values_in_other_units_and_warns_of_limits(tmp_path):
    record = decided(**pathway("admit: later - troponin >= 5")).record("Agreed.")
    record.save(tmp_path / "record.json")
    scaled = ROWS.assign(later=ROWS.later / 1000)
    with pytest.raises(CutlineError, match="other units"):
        record.apply(scaled)
    with pytest.raises(CutlineError, match="other units"):
        decided(scaled, cost_ratio=4, current=tmp_path / "record.json")
    assert set(record.apply(scaled, scale="raw")) == {"discharge"}
    with pytest.warns(UserWarning, match="only by a limit"):
        record.apply(pd.DataFrame({"troponin": ["<5"], "later": [9]}))


def test_a_record_of_one_cutoff_is_matched_to_its_action_by_name(tmp_path):
    decided(action=TWO, cut=30).record("Agreed.").save(today := tmp_path / "today.json")
    said = " ".join(str(decided(action=THREE, cut=[5, 30], current=today)).split())
    assert "are observed" in said
    assert not re.search(r"(more|fewer) people with\w* the outcome are admitted", said)
    with pytest.raises(CutlineError, match="another order"):
        decided(action=TWO[::-1], cut=30, current=today)
