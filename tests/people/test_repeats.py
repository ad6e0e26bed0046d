import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import CutlineError
from cutline.core.data.estimate import wilson
from cutline.core.data.units import expit
from cutline.core.reading.people import repeats
from tests.people.timelines import warnings_in
from tests.records.making import edit, recorded
from tests.simulation.world import World

USED = {"outcome": "outcome", "score": "risk"}
NAMES = """patient MRN USUBJID stay_id subject_id hadm_id PatientID pat_id person_id eid SUBJID
    participant encounter_id csn ptid id record_id nhs_number icustay_id Patienten-Nr"""


def visits(people=80, rows=4, seed=0):
    rng = np.random.default_rng(seed)
    logits, event, person = World(-1.2).repeats(rng, people, rows)
    noisy = expit(logits + rng.normal(size=len(logits)))
    columns = {"patient": 1000 + 7 * person, "outcome": event * 1, "risk": expit(logits).round(3)}
    frame = pd.DataFrame(columns | {"other": noisy.round(3), "visit": np.arange(len(event)) % rows})
    return frame.assign(sex=np.where(person % 2, "F", "M"))[rng.random(len(frame)) < 0.8]


def evaluated(frame, data=None, **choice):
    study = cutline.read(frame, **(USED | (data or {})))
    return study.decide(**({"bootstrap": 0, "threshold": 0.25} | choice)).to_dict()


def is_noticed(frame):
    return any(
        x.code == "repeated-people" for x in cutline.read(frame, **USED)._cohort.origin.notes
    )


@pytest.mark.parametrize("name", [*NAMES.split(), "x17", "Kennung"])
def test_repeats_are_noticed_whatever_the_column_is_called(name):
    assert is_noticed(visits().rename(columns={"patient": name}))


@pytest.mark.parametrize("name", ["id", "x17"])
def test_a_stacked_file_is_noticed_although_its_first_rows_repeat_nobody(name):
    once = visits(6000, 1).rename(columns={"patient": name})
    assert not is_noticed(once)
    assert is_noticed(pd.concat([once, once]))


@pytest.mark.parametrize(
    "column",
    [
        {"id": lambda x: [f"Fold{each % 10:02}" for each in range(len(x))]},
        {"patient": lambda x: np.where(x["visit"] + x["outcome"], "yes", "no")},
        {"age": lambda x: 20 + np.arange(len(x)) % 60},
        {"points": lambda x: (x["risk"] * 100).round()},
        {"clinic": lambda x: 100 + np.arange(len(x)) // 10},
    ],
    ids=lambda each: next(iter(each)),
)
def test_a_column_that_repeats_for_another_reason_is_not_taken_for_people(column):
    assert not is_noticed(visits(600, 1).drop(columns="patient").assign(**column))


def test_stacked_imputations_are_named_as_such():
    once = visits(200, 1).drop(columns="patient")
    stacked = pd.concat(once.assign(**{".imp": each}) for each in range(1, 6))
    assert "stacked imputations" in warnings_in(evaluated(stacked))["repeated-people"]


def test_the_command_line_warns_first_and_still_runs(run, tmp_path):
    visits().to_csv(tmp_path / "visits.csv", index=False)
    status, out, _ = run("evaluate visits.csv --outcome outcome --score risk --threshold 0.25")
    assert (status, out.split(".")[0]) == (0, "Warning: Some people have several rows")


def obuchowski(frame, *columns):
    """The variance of an AUROC, or of the difference of two, from every pair of rows."""
    case = frame["outcome"].to_numpy() == 1
    pairs = [
        np.sign(np.subtract.outer(*(frame[x].to_numpy()[y] for y in (case, ~case)))) / 2
        for x in columns
    ]
    pairs = pairs[0] - sum(pairs[1:])
    u, v = (
        pd.Series(pairs.mean(axis) - pairs.mean()).groupby(frame["patient"].to_numpy()[rows]).sum()
        / rows.sum()
        for axis, rows in ((1, case), (0, ~case))
    )
    sizes = len(u), len(v), frame["patient"].nunique()
    terms = (u**2).sum(), (v**2).sum(), 2 * (u * v).sum()
    return sum(size / (size - 1) * term for size, term in zip(sizes, terms, strict=True))


def test_auroc_and_its_paired_difference_have_obuchowski_s_variance():
    result = evaluated(frame := visits(), {"person": "patient", "score": ["risk", "other"]})
    for found, columns in (
        (result["models"][0]["measures"]["auroc"], ["risk"]),
        (result["comparisons"][0]["auroc_difference"], ["risk", "other"]),
    ):
        assert found["high"] - found["value"] == pytest.approx(
            1.959964 * obuchowski(frame, *columns) ** 0.5
        )
    assert (result["data"]["n"], result["data"]["people"]) == (
        len(frame),
        frame["patient"].nunique(),
    )
    assert "repeated-people" not in warnings_in(result)


@pytest.mark.parametrize("key", ["sensitivity", "specificity", "ppv"])
def test_a_share_has_wilson_s_interval_at_its_effective_size(key):
    frame = visits().assign(case=lambda x: x["outcome"] == 1, flag=lambda x: x["risk"] >= 0.25)
    among = {"sensitivity": "case", "specificity": "~case", "ppv": "flag"}[key]
    right = frame.query(among).eval("case == flag").groupby(frame["patient"]).agg(["sum", "size"])
    share, people = right["sum"].sum() / right["size"].sum(), len(right)
    variance = ((right["sum"] - share * right["size"]) ** 2).sum() / right["size"].sum() ** 2
    size = share * (1 - share) / (variance * people / (people - 1))
    found = evaluated(frame, {"person": "patient"})["models"][0]["point"][key]
    assert found == pytest.approx(vars(wilson(share * size, size, 0.95)))


@pytest.mark.slow
def test_copies_of_each_row_add_no_certainty():
    once = visits(500, 1)
    alone = evaluated(once, bootstrap=1000)["models"][0]
    copied = evaluated(pd.concat([once] * 10), {"person": "patient"}, bootstrap=1000)["models"][0]
    for part, key in (
        ("point", "net_benefit"),
        ("point", "npv"),
        ("measures", "oe_ratio"),
        ("measures", "brier"),
    ):
        widths = [each[part][key]["high"] - each[part][key]["low"] for each in (alone, copied)]
        assert widths[1] == pytest.approx(widths[0], rel=0.12), key


def test_a_share_of_all_is_only_as_sure_as_the_people_behind_it():
    once = visits(60, 1)
    alone = evaluated(once, threshold=0.001)["models"][0]["point"]["sensitivity"]
    copied = evaluated(pd.concat([once] * 10), {"person": "patient"}, threshold=0.001)
    assert copied["models"][0]["point"]["sensitivity"] == pytest.approx(alone)
    assert (
        f"only {once['outcome'].sum()} people with the outcome" in warnings_in(copied)["few-events"]
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "choice",
    [
        {"cost_ratio": 3, "rule": "min-cost"},
        {"cost_ratio": 3, "by": "sex", "cut": {"F": 0.2, "M": 0.3}},
        {
            "cost_ratio": 3,
            "action": ["a", "b"],
            "when": "b: risk > ? and visit > 0",
            "otherwise": "a",
        },
        {
            "cost_ratio": 3,
            "action": ["a", "b", "c"],
            "cut": ["min-sensitivity:0.9", 0.6],
            "in_every": "sex",
        },
    ],
)
def test_a_record_verifies_in_any_order_and_with_other_ids(choice):
    frame = visits().assign(risk=lambda x: x["risk"].round(1).clip(0.05, 0.95))
    study = cutline.read(frame, person="patient", group="sex", prevalence=0.1, **USED)
    record = study.decide(bootstrap=50, **choice).record("Agreed.")
    renamed = frame.assign(patient=lambda x: "p" + (9999 - x["patient"]).astype(str))
    assert record.verify(renamed.sample(frac=1, random_state=0)) == []
    regrouped = frame.assign(patient=np.roll(frame["patient"], 1))
    assert record.verify(regrouped)[0].startswith("fingerprint")


def test_the_wording_tells_rows_from_people():
    frame = visits()
    said = " ".join(
        str(cutline.read(frame, person="patient", **USED).decide(cost_ratio=3, bootstrap=0)).split()
    )
    assert f"{len(frame)} rows from {frame['patient'].nunique()} people" in said
    assert f"For the {len(frame)} rows studied" in said


def test_no_cut_off_is_called_sure_from_repeated_rows():
    with pytest.raises(CutlineError, match="one row for each person"):
        evaluated(visits(), {"person": "patient"}, threshold=None, rule="sure-sensitivity:0.8")


def test_a_person_on_both_sides_of_a_split_is_warned_of():
    frame = visits().assign(part=lambda x: np.where(x["visit"] < 2, "train", "test"))
    data = {"person": "patient", "split": "part"}
    assert "people-in-both-parts" in warnings_in(evaluated(frame, data))
    frame["part"] = np.where(frame["patient"] % 3, "train", "test")
    assert "people-in-both-parts" not in warnings_in(evaluated(frame, data))


def test_a_group_of_many_rows_but_few_people_is_hidden_in_a_record():
    frame = visits(rows=20).assign(site=lambda x: np.where(x["patient"] < 1010, "Tiny", x["sex"]))
    study = cutline.read(frame, person="patient", group="site", **USED)
    assert "Tiny" not in str(study.decide(cost_ratio=3, bootstrap=0).record("Agreed.").to_dict())


@pytest.mark.parametrize("summary", ["max", "min", "mean", "first", "last"])
def test_one_score_for_each_person_agrees_with_pandas(summary):
    frame = visits()
    people = frame.groupby("patient").agg({"risk": summary, "outcome": "max"}).round(12)
    data = {"person": "patient", "per_person": summary, "at": "visit"}
    found, expected = evaluated(frame.sample(frac=1, random_state=0), data), evaluated(people)
    for part in ("point", "measures"):
        for key in expected["models"][0][part].keys() - {"corrected"}:
            assert found["models"][0][part][key] == pytest.approx(expected["models"][0][part][key])


@pytest.mark.slow
def test_an_earlier_record_that_missed_the_repeats_verifies_and_is_told(run, tmp_path):
    visits().to_csv(tmp_path / "rows.csv", index=False)
    run("record rows.csv --score risk --cost-ratio 4 --rationale Agreed --out r.json")
    edit(tmp_path / "r.json", "provenance.methods", 0, reseal=True)
    assert "Today it would warn: Some people" not in run("verify r.json rows.csv")[1]
    edit(tmp_path / "r.json", "evaluation.warnings.0.code", "another", reseal=True)
    status, said, _ = run("verify r.json rows.csv")
    assert (status, "Today it would warn: Some people have several rows" in said) == (0, True)


@pytest.mark.parametrize("name", ["PAT_MRN_ID", "PatientDurableKey", "CHI", "URN", "Acct No"])
def test_hospitals_own_names_for_an_id_are_known(name):
    frame = visits()[["patient", "outcome", "risk"]].sample(frac=1, random_state=0)
    frame = frame.assign(outcome=np.arange(len(frame)) % 2).rename(columns={"patient": name})
    assert "repeated-people" in warnings_in(cutline.read(frame).decide(bootstrap=0).to_dict())


@pytest.mark.parametrize(("summary", "is_lower"), [("max", False), ("mean", False), ("min", True)])
def test_a_comparator_says_yes_if_it_ever_did(summary, is_lower):
    frame = visits().assign(nurse=lambda x: (x["other"] > 0.4) * 1)
    data = {"person": "patient", "per_person": summary, "lower_is_positive": is_lower}
    study = cutline.read(frame, score="risk", comparator="nurse", **data)
    shares = study.decide(cost_ratio=4, bootstrap=0).to_dict()["current_practice"]["shares"]
    people = frame.groupby("patient")[["outcome", "nurse"]].max()
    assert shares["tp"] == pytest.approx(people.all(axis=1).mean())


def test_a_pool_of_groups_holds_ten_different_people():
    frame = visits()
    few = frame["patient"].isin(frame["patient"].value_counts().index[:4])
    frame["site"] = np.where(few, [f"clinic {x % 5}" for x in range(len(frame))], "main")
    study = cutline.read(frame, score="risk", person="patient", group="site")
    record = study.decide(cost_ratio=4, bootstrap=0).record("Agreed.").to_dict()
    assert list(record["evaluation"]["models"][0]["groups"]) == ["(pooled groups)"]


def test_repeats_of_a_cross_validation_are_noticed_without_an_id():
    once = visits(200, 1).drop(columns="patient")
    stacked = pd.concat(once.assign(repeat=f"Rep{each}") for each in range(3))
    assert '"repeat" has 3 values' in warnings_in(evaluated(stacked))["repeated-people"]
    assert not is_noticed(once.assign(repeat=np.arange(len(once)) < 70))


def test_a_record_from_before_such_repeats_were_noticed_still_verifies(tmp_path, monkeypatch):
    once = visits(200, 1).drop(columns="patient")
    pd.concat(once.assign(rep=x) for x in range(3)).to_csv(data := tmp_path / "a.csv", index=False)
    with monkeypatch.context() as earlier:
        earlier.setattr(repeats, "copies_column", lambda _: None)
        recorded(data, choice={"rule": "min-sensitivity:0.8"}).save(path := tmp_path / "r.json")
    assert cutline.load_record(path).verify(data) != []
    edit(path, "provenance.methods", 9, reseal=True)
    assert cutline.load_record(path).verify(data) == []


def test_rows_with_only_an_id_are_not_taken_for_people_counted_twice(tmp_path):
    people = visits(200).drop_duplicates("patient")[["patient", "outcome", "risk"]]
    frame = pd.concat([people, people[["patient"]].assign(medication="aspirin")])
    frame.to_csv(data := tmp_path / "redcap.csv", index=False)
    result = evaluated(data)
    assert result["data"]["n"] == len(people)
    assert "repeated-people" not in warnings_in(result)
    assert "the number excluded is too high" in warnings_in(result)["extra-rows"]
    assert is_noticed(frame.fillna({"risk": 0.1}))


def test_rows_with_only_an_id_do_not_hide_repeats_in_another_column():
    rows = visits()[["patient", "outcome", "risk"]]
    rows.insert(0, "record_id", range(len(rows)))
    said = warnings_in(evaluated(pd.concat([rows, rows[["record_id"]]])))
    assert '"patient"' in said["repeated-people"]
    assert "extra-rows" not in said
