"""`verify` passes on the same data in any order or format, and names what else differs."""

import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import cutline
from cutline.core.examples import EXAMPLES
from cutline.core.records.checking.differences import differences
from tests.records.making import edit, recorded, stored

KINDS = {
    "raw": ({"score": "marker"}, {"cost_ratio": 4}),
    "lower": ({"score": "safe", "lower_is_positive": True}, {"threshold": 0.3}),
    "weights": ({"weight": "people"}, {"cost_ratio": "1/3"}),
    "fractional weights": ({"weight": "share", "group": "site"}, {"cost_ratio": 3}),
    "prevalence": ({"prevalence": 0.02, "group": "site"}, {"cost_ratio": 49, "harm": 0.001}),
    "split": (
        {"split": "part", "choose_on": "a", "report_on": "b"},
        {"cost_ratio": 4, "rule": "min-cost"},
    ),
    "models": (
        {"score": ["risk", "other"], "comparator": ["nurse", "scan=0.8,0.7"]},
        {"cost_ratio": 4},
    ),
    "censored": ({"time": "years", "horizon": 5, "group": "site"}, {"cost_ratio": 4}),
    "no preference": ({"group": "site"}, {"rule": "youden"}),
    "flags no one": ({}, {"cost_ratio": 0.001, "rule": "min-cost"}),
}


@pytest.fixture
def wide(rows):
    rng, top = np.random.default_rng(1), rows["risk"].idxmax()
    rows.loc[top, "outcome"] = 0
    return rows.assign(
        safe=(1 - rows["risk"]).round(3),
        people=rng.integers(1, 5, len(rows)),
        share=rng.uniform(0.5, 2, len(rows)),
        part=rng.choice(["a", "b"], len(rows)),
        years=rng.exponential(8, len(rows)).round(2),
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_data_is_recorded_rendered_and_verified_when_shuffled(wide, kind, tmp_path):
    data, choice = KINDS[kind]
    recorded(wide, data, choice | {"bootstrap": 20}).save(tmp_path / "r.pdf", tmp_path / "r.json")
    assert (stored(tmp_path / "r.json")["decision"]["threshold"] is None) == (
        kind == "flags no one"
    )
    record = cutline.load_record(tmp_path / "r.pdf")
    assert record.verify(wide.sample(frac=1, random_state=0).iloc[:, ::-1]) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "example",
    [x for x in EXAMPLES if x.key in ("penguins", "checkpoints")],
    ids=lambda each: each.key,
)
def test_classes_and_candidates_are_recorded_and_verified(example, tmp_path):
    options = {key: value for key, value in asdict(example.options).items() if value}
    options["classes"] = dict(example.options.classes)
    decision = cutline.read(example.path, **options).decide(cost_ratio=9, bootstrap=20)
    (record := decision.record("Agreed.")).save(tmp_path / "r.pdf")
    assert record.to_dict()["evaluation"] == decision.to_dict()
    assert {"classes", "picks"} & set(record.to_dict()["exhibits"]["tables"])
    assert record.verify(pd.read_csv(example.path)[::-1].iloc[:, ::-1]) == []


def saved_forms(rows, folder):
    frame = rows[["outcome", "risk", "site"]]
    percent = (frame["risk"] * 100).round(1)
    frame.to_csv(folder / "plain.csv", index=False)
    frame.astype({"risk": "f4"}).to_parquet(folder / "single.parquet")
    frame.assign(risk=[f"{each}%" for each in percent]).to_csv(folder / "signs.csv", index=False)
    frame.to_excel(folder / "sheet.xlsx", index=False, sheet_name="Ward")
    labels = {"outcome": {0: "benign", 1: "malignant"}}
    pyreadstat.write_sav(frame, folder / "labelled.sav", variable_value_labels=labels)
    return [
        folder / name
        for name in ("plain.csv", "single.parquet", "signs.csv", "sheet.xlsx", "labelled.sav")
    ]


@pytest.mark.slow
@pytest.mark.parametrize("first", range(5))
def test_the_same_data_verify_in_every_other_format(rows, tmp_path, first):
    forms = saved_forms(rows, tmp_path)
    record = recorded(forms[first], {"group": "site"}, {"cost_ratio": 4, "rule": "min-cost"})
    assert {path.name: record.verify(path) for path in forms} == {path.name: [] for path in forms}


@pytest.mark.parametrize("scale", ["probability", "percent"])
def test_float32_verifies_against_both_of_its_spellings(rows, scale, tmp_path):
    rows.loc[:20, "risk"] = 0.7
    scores = (rows["risk"] * (100 if scale == "percent" else 1)).round(3)
    single = rows.assign(risk=scores.astype("f4"))
    record = recorded(single, {"scale": scale}, {"threshold": 0.7})
    for frame in (single, single.astype({"risk": "f8"})):
        frame.to_csv(tmp_path / "again.csv", index=False)
        assert record.verify(tmp_path / "again.csv") == []


@pytest.mark.parametrize("split", [{}, {"split": "part", "choose_on": "x", "report_on": "y"}])
def test_float32_class_logits_verify_between_their_spellings(split, tmp_path):
    rng, names = np.random.default_rng(0), ["a", "b", "c"]
    truth = rng.integers(0, 3, 300)
    logits = (rng.normal(0, 2, (300, 3)) + 2 * np.eye(3)[truth]).astype("f4")
    frame = pd.DataFrame(logits, columns=names).assign(
        kind=np.take(names, truth), part=rng.choice(["x", "y"], 300)
    )
    exact, short, changed = (tmp_path / name for name in ("a.parquet", "b.csv", "c.csv"))
    frame.to_parquet(exact)
    frame.to_csv(short, index=False)
    frame.assign(a=frame["a"] + np.float32(0.0001)).to_csv(changed, index=False)
    data = {"outcome": "kind", "score": None, "positive": "b", "scale": "logit"} | split
    for made_from, again in ((exact, short), (short, exact)):
        record = recorded(made_from, data | {"classes": {name: name for name in names}})
        assert record.verify(again) == []
        assert record.verify(changed)[0].startswith("fingerprint")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("column", "value", "named"),
    [
        ("outcome", lambda old: 1 - old, ["“outcome” differ", "data.positives", "point.tp"]),
        ("risk", lambda old: old + 0.00001, ["“risk” differ"]),
        ("risk", lambda old: None, ["data.excluded: recorded 0, now 1", "missing-values"]),
        (
            "site",
            lambda old: "North" if old != "North" else "East",
            ["their groups", "groups.North.n"],
        ),
    ],
)
def test_one_changed_cell_is_named(run, record, rows, column, value, named):
    record("--group site")
    row = rows["risk"].idxmax()
    rows.loc[row, column] = value(rows.loc[row, column])
    rows.to_csv("changed.csv", index=False)
    status, out, _ = run("verify r.json changed.csv")
    assert status == 1
    assert [each for each in named if each not in out] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("place", "value", "named"),
    [
        ("decision.threshold", 0.25, "decision.threshold: recorded 0.25, now 0.2"),
        ("decision.own_threshold", 0.25, "decision.own_threshold"),
        ("decision.comparison", "<=", "decision.comparison"),
        ("decision.column", "other", "decision.column"),
        ("conclusion", "act-on-no-one", "decision.acts_on"),
        ("choice.preference.ratio", "5", "preference.cost_ratio"),
        ("choice.rule", {"key": "min-ppv", "bound": 1.5}, "cannot be made"),
        ("evaluation.models.0.point.fn", 0, "models[0].point.fn"),
        ("evaluation.models.0.point.fn", "none", "models[0].point.fn"),
        ("evaluation.models.0.measures.auroc.value", 0.8, "auroc.value"),
        ("evaluation.models.0.measures.auroc.high", 0.9, "auroc.high"),
        ("evaluation.models.0.point.net_benefit.low", 0.9, "net_benefit.low"),
        ("evaluation.models", [], "the number of models"),
        ("evaluation.warnings", None, "warnings.few-events"),
    ],
)
def test_an_edit_is_found_even_under_a_new_digest(run, saved, place, value, named):
    edit(saved, place, value, reseal=True)
    status, out, _ = run("verify r.json ward.csv")
    assert status == 1
    assert named in out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("rationale", "Another reason."),
        ("data_options.score", ["gone"]),
        ("choice.rule", {"key": "unheard-of"}),
        ("choice.thresholds", [0.1, 0.2, 0.3]),
    ],
)
def test_a_changed_record_is_a_difference_and_is_not_applied(run, saved, place, value):
    edit(saved, place, value, reseal=False)
    status, out, _ = run("verify r.json ward.csv")
    assert (status, "changed after it was saved" in out) == (1, True)
    assert "changed after it was saved" in run("apply r.json ward.csv --out f.csv")[2]
    assert run("report r.json --out r.html")[0] == 0
    assert "changed after it was saved" in saved.with_suffix(".html").read_text("utf-8")


def test_later_keys_and_another_layout_are_no_difference(run, record, tmp_path):
    record()
    path = tmp_path / "r.json"
    for place in ("later", "choice.later", "evaluation.models.0.measures.later"):
        edit(path, place, 1.0, reseal=True)
    path.write_text(json.dumps(stored(path), sort_keys=True).replace(": 1.0,", ": 1,"))
    assert run("verify r.json ward.csv")[0] == 0
    run("report r.json --out copy.json")
    assert stored(tmp_path / "copy.json")["later"] == 1


@pytest.mark.slow
def test_other_random_numbers_are_within_the_tolerance(rows):
    study = cutline.read(rows, outcome="outcome", score=["risk", "other"], group="site")
    one, other = (
        study.decide(cost_ratio=4, rule="min-cost", bootstrap=500, seed=s) for s in (0, 1)
    )
    assert one.to_dict()["models"] != other.to_dict()["models"]
    assert [each.place for each in differences(one.to_dict(), other.to_dict())] == ["settings.seed"]
