"""Several classes, against scikit-learn and against a plain bootstrap of the rows."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import cutline
from cutline.cli import main
from cutline.core import reading
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import decide
from cutline.core.evidence import classes
from cutline.core.evidence.analysis import analyse_in_stages
from cutline.core.examples import EXAMPLES
from cutline.core.options import Settings
from cutline.core.report.tables.class_tables import class_tables

LABELS = ["ant", "bee", "cat"]
COLUMNS = {label: f"p_{label}" for label in LABELS}
PENGUINS = next(each for each in EXAMPLES if each.key == "penguins")


def animals(n=300, shares=(0.5, 0.3, 0.2), seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.choice(3, n, p=shares)
    odds = np.exp(np.round(rng.normal(size=(n, 3)) + 1.5 * np.eye(3)[truth], 1))
    frame = pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns=list(COLUMNS.values()))
    return frame.assign(kind=np.array(LABELS)[truth], people=rng.integers(1, 4, n))


def evaluated(frame, bootstrap=0, **options):
    options = {"positive": "bee", "weight": "", **options}
    study = cutline.read(frame, outcome="kind", classes=COLUMNS, **options)
    return study.decide(bootstrap=bootstrap).to_dict()


def by_sklearn(frame, weight=None):
    members = np.array([frame.kind == label for label in LABELS]).T
    chances = frame[list(COLUMNS.values())].to_numpy()
    return (
        metrics.roc_auc_score(members, chances, sample_weight=weight),
        metrics.average_precision_score(members, chances, sample_weight=weight),
        metrics.log_loss(frame.kind, chances, sample_weight=weight),
        np.average(((chances - members) ** 2).sum(axis=1), weights=weight),
    )


def overall(result):
    several = result["multiclass"]
    return [*result["macro"].values(), several["log_loss"], several["brier"]]


@pytest.mark.parametrize("weight", ["", "people"])
def test_the_overview_agrees_with_scikit_learn(weight):
    frame = animals()
    result, weights = evaluated(frame, weight=weight), frame.get(weight)
    assert [each["value"] for each in overall(result)] == pytest.approx(by_sklearn(frame, weights))
    likeliest = np.array(LABELS)[frame[list(COLUMNS.values())].to_numpy().argmax(axis=1)]
    expected = metrics.confusion_matrix(frame.kind, likeliest, sample_weight=weights)
    assert result["multiclass"]["confusion"] == expected.tolist()


def test_a_stated_prevalence_reweights_the_class_acted_on_against_the_rest():
    frame = animals()
    bee = frame.kind == "bee"
    weights = np.where(bee, 0.02 / bee.mean(), 0.98 / (1 - bee.mean()))
    result = evaluated(frame, bootstrap=200, prevalence=0.02)
    assert [each["value"] for each in overall(result)] == pytest.approx(by_sklearn(frame, weights))
    assert result["multiclass"]["confusion"] == evaluated(frame)["multiclass"]["confusion"]
    own = result["models"][0]["measures"]["average_precision"]["value"]
    assert result["multiclass"]["classes"][1]["average_precision"]["value"] == pytest.approx(own)


def test_a_tie_goes_to_the_first_class_and_is_counted():
    chances = [[0.4, 0.4, 0.2], [0.2, 0.4, 0.4], [0.1, 0.2, 0.7], [0.6, 0.2, 0.2]]
    frame = pd.DataFrame(chances, columns=list(COLUMNS.values()))
    several = evaluated(frame.assign(kind=["bee", "cat", "cat", "ant"]))["multiclass"]
    assert several["confusion"] == [[1, 0, 0], [1, 0, 0], [0, 1, 1]]
    assert several["tied"] == 2


@pytest.mark.slow
def test_intervals_match_a_plain_bootstrap_of_the_rows():
    frame, rng = animals(), np.random.default_rng(1)
    draws = rng.multinomial(len(frame), np.full(len(frame), 1 / len(frame)), 150)
    spread = np.std([by_sklearn(frame, draw) for draw in draws], axis=0)
    widths = [each["high"] - each["low"] for each in overall(evaluated(frame, bootstrap=2000))]
    assert widths == pytest.approx(2 * 1.96 * spread, rel=0.15)


@pytest.mark.slow
def test_a_sampled_panel_gives_the_intervals_of_all_rows_even_for_a_rare_class(monkeypatch):
    def widths():
        result = evaluated(frame, bootstrap=500)
        rare = result["multiclass"]["classes"][2]["average_precision"]
        return [each["high"] - each["low"] for each in (*overall(result), rare)]

    frame = animals(12_000, shares=(0.6, 0.39, 0.01))
    monkeypatch.setattr(classes, "SUBSAMPLE", 2000)
    sampled = widths()
    monkeypatch.setattr(classes, "SUBSAMPLE", len(frame))
    assert sampled == pytest.approx(widths(), rel=0.2)


def test_row_order_and_grouping_into_weights_change_nothing():
    frame = animals(80)
    spelled_out = frame.loc[frame.index.repeat(frame.people)].sample(frac=1, random_state=0)
    one, other = evaluated(frame, 100, weight="people"), evaluated(spelled_out, 100)
    for ours, theirs in zip(overall(one), overall(other), strict=True):
        assert ours == pytest.approx(theirs)


def test_a_class_that_is_absent_from_the_reported_rows_is_left_out_of_the_means():
    frame = animals()
    frame["part"] = np.where((frame.kind == "cat") | (frame.index % 2 == 0), "a", "b")
    result = evaluated(frame, 100, split="part", choose_on="a", report_on="b")
    ant, bee, cat = result["multiclass"]["classes"]
    assert (cat["n"], cat["auroc"]["value"], cat["average_precision"]["value"]) == (0, None, None)
    assert ant["n"] + bee["n"] == (frame.part == "b").sum()
    mean = (ant["auroc"]["value"] + bee["auroc"]["value"]) / 2
    assert (
        result["macro"]["auroc"]["low"] < result["macro"]["auroc"]["value"] == pytest.approx(mean)
    )


def test_no_chance_for_the_true_class_makes_log_loss_infinite_and_the_json_stays_strict():
    frame = animals()
    frame.loc[0, [*COLUMNS.values(), "kind"]] = [1.0, 0.0, 0.0, "cat"]
    result = json.loads(json.dumps(evaluated(frame, 100), allow_nan=False))
    assert result["multiclass"]["log_loss"]["value"] is None
    assert result["multiclass"]["brier"]["low"] > 0


def test_a_perfectly_separated_class_is_not_shown_as_certain():
    frame = animals()
    frame.loc[frame.kind == "cat", list(COLUMNS.values())] = [0.0005, 0.0005, 0.999]
    cat = evaluated(frame, 100)["multiclass"]["classes"][2]
    assert cat["average_precision"] == {"value": 1, "low": None, "high": None}


def test_tables_wait_for_the_last_stage_and_their_rows_name_the_classes():
    cohort = reading.read_cohort(PENGUINS.path, PENGUINS.options)
    stages = analyse_in_stages(cohort, Settings(bootstrap=100))
    *pending, last = (class_tables(decide(stage, Choice())) for stage in stages)
    assert pending == [(), ()]
    assert [row.key for row in last[0].rows] == ["Adelie", "Chinstrap", "Gentoo", ""]
    assert [row.key for row in last[1].rows if row.kind == "chosen"] == ["Chinstrap"]


def test_the_command_line_prints_the_overview(tmp_path, capsys):
    animals().drop(columns="people").to_csv(path := tmp_path / "animals.csv", index=False)
    flags = [f"--class={label}={column}" for label, column in COLUMNS.items()]
    assert main(["evaluate", str(path), "--outcome=kind", "--bootstrap=0", "--all", *flags]) == 0
    assert "WHICH CLASS IS TAKEN FOR WHICH" in capsys.readouterr().out


def test_a_rule_on_logits_is_not_given_as_a_bound_on_one_column(tmp_path):
    frame = animals()
    frame[list(COLUMNS.values())] = np.log(frame[list(COLUMNS.values())]) + 1
    study = cutline.read(frame, outcome="kind", classes=COLUMNS, positive="bee", weight="")
    record = study.decide(cost_ratio=3, bootstrap=0).record("Agreed.")
    assert "when the softmax of p_bee over all the classes ≥ 0.25" in repr(record)
    record.save(page := tmp_path / "r.html")
    assert "exp(p_bee) / (exp(p_ant) + exp(p_bee) + exp(p_cat))" in page.read_text("utf-8")
