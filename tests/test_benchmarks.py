"""The work that the benchmarks time still runs, and is right. Nothing is timed here."""

import pandas as pd
import pytest
from sklearn import metrics

import cutline
from tests.benchmarks import curves, groups, people, scaling, warehouse
from tests.benchmarks.measuring import simulated
from tests.evidence.samples import cohort_of


def test_the_curves():
    outcome, (risk,) = simulated(2000)
    scores = metrics.roc_auc_score, metrics.average_precision_score, metrics.brier_score_loss
    expected = [score(outcome, risk) for score in scores]
    assert curves.ours(outcome, risk)[0][:3] == pytest.approx(expected)
    assert curves.our_bootstrap(cohort_of(outcome, risk)).bands


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["heavy ties", "weights", "censored"])
def test_the_harder_data(kind):
    assert scaling.evaluate(*scaling.table(kind, 500))["data"]["n"] >= 500


@pytest.mark.parametrize("options", people.WAYS.values(), ids=people.WAYS)
def test_the_stays(options):
    columns = people.stays(50)
    frame = pd.DataFrame({x: columns[x] for x in (*options.values(), "risk") if x in columns})
    lengths = {x: f"{options[x]}h" for x in ("window", "silence") if x in options}
    study = cutline.read(frame, **{x: each for x, each in options.items() if x not in lengths})
    assert study.decide(cost_ratio=9, bootstrap=0, **lengths).to_dict()["data"]["people"] == 50


@pytest.mark.slow
def test_the_groups():
    frame = pd.DataFrame(groups.table(600, groups=[200]))
    study = cutline.read(frame, outcome="outcome", score="risk_0", group="of_200")
    (column,) = study.decide(cost_ratio=9, bootstrap=20).to_dict()["subgroups"]
    assert {x["name"]: x["n"] for x in column["groups"]} == frame["of_200"].value_counts().to_dict()


def test_the_warehouse(tmp_path):
    path = warehouse.write(tmp_path / "rows.parquet", 2000)
    flagged = pd.read_parquet(path).query("rounded >= 0.1").outcome
    decision = warehouse.decided(path, "rounded")
    assert (decision.tp, decision.fp) == (flagged.sum(), (1 - flagged).sum())
    assert sum(warehouse.grouped(path, "risk")[2].to_pylist()) == 2000
