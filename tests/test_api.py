"""The Python API, from arrays to strict JSON."""

import enum
import json
import pickle
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

import cutline
from cutline.core.reading.source import SeveralSheets
from cutline.core.records.format.versions import NewerFormat
from cutline.core.records.use.score_checks import OtherUnits
from tests.evidence import obvious
from tests.evidence.samples import calibrated, censored, leaves

Y, P = calibrated(0, 240)
TIME = np.random.default_rng(0).exponential(3, 240)
GROUPS = np.where(np.arange(240) < 40, np.where(Y, "all ill", "all well"), "rest")
GROUPS[-1] = "alone"


def results(study, **choice):
    return leaves(study.decide(**{"cost_ratio": 4, "bootstrap": 40} | choice).to_dict())


def test_a_decision_gives_the_cut_off_and_the_four_counts():
    decision = cutline.from_arrays(Y, P).decide(cost_ratio=9, bootstrap=0)
    assert decision.threshold == 0.1
    assert (decision.tp, decision.fp, decision.fn, decision.tn) == obvious.cells(Y, P, 0.1)
    assert "Flag if the predicted risk is 10% or more." in str(decision)


def test_a_threshold_alone_sets_the_cost_ratio_and_with_one_it_is_fixed():
    study = cutline.from_arrays(Y, P)
    alone = results(study, cost_ratio=None, threshold=0.05, bootstrap=0)
    assert alone == results(study, cost_ratio=19, bootstrap=0)
    both = results(study, threshold=0.05, bootstrap=0)
    assert (both["/models/0/point/rule"], both["/preference/cost_ratio"]) == ("fixed", 4)
    assert both["/models/0/point/tp"] == alone["/models/0/point/tp"]


def test_without_a_preference_the_values_that_need_one_are_null():
    study = cutline.from_arrays(Y, P)
    assert study.decide(bootstrap=0).threshold is None
    point = study.decide(rule="youden", bootstrap=0).to_dict()["models"][0]["point"]
    assert point["net_benefit"]["value"] is None
    assert point["sensitivity"]["value"] > 0.5


def test_the_seed_moves_intervals_and_never_values():
    study = cutline.from_arrays(Y, P)
    first, other = results(study), results(study, seed=1)
    assert results(study) == first
    moved = {key for key in first if "/models" in key and first[key] != other[key]}
    assert {key.rsplit("/", 1)[1] for key in moved} == {"low", "high"}


@pytest.mark.slow
@pytest.mark.parametrize("timed", [False, True])
def test_row_order_never_matters_and_weights_equal_repeated_rows(timed):
    rng = np.random.default_rng(1)
    event, risks, time = censored(1, 200)
    other, group, times = rng.random(200).round(1), np.arange(200) % 2, rng.integers(1, 4, 200)

    def of(rows, **more):
        scores = {"a": risks.round(2).clip(0.01)[rows], "b": other[rows]}
        more |= {"time": time.round(1)[rows], "horizon": 1} if timed else {}
        study = cutline.from_arrays(event[rows], scores, group=group[rows], **more)
        return results(study, rule="min-cost")

    repeated = np.repeat(np.arange(200), times)
    expected = pytest.approx(of(repeated), abs=1e-7)
    assert of(rng.permutation(repeated)) == expected
    assert of(np.arange(200), weight=times) == expected


def test_a_group_by_in_a_database_gives_the_same_results():
    y, p = calibrated(2, 5000)
    rows = pd.DataFrame({"score": p.round(3).clip(0.001), "outcome": y.astype(int)})
    query = "SELECT score, outcome, COUNT(*) AS people FROM scored GROUP BY score, outcome"
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("scored", database)
        grouped = pd.read_sql(query, database)
    assert len(grouped) < len(rows) / 3
    columns = {"outcome": "outcome", "score": "score"}
    expected = results(cutline.read(rows, **columns))
    assert results(cutline.read(grouped, weight="people", **columns)) == pytest.approx(expected)


AWKWARD = {
    "huge logits": (Y, logit(P) * 300, {"scale": "logit"}),
    "skewed raw scores": (Y, np.exp(8 * logit(P)), {"scale": "raw", "lower_is_positive": True}),
    "only 0 and 1": (Y, (P > 0.3) * 1.0, {}),
    "constant": (Y, np.zeros(240), {}),
    "perfect": (Y, Y * 1.0, {}),
    "one case": (np.arange(240) == 7, P, {}),
    "two people": ([0, 1], [0.2, 0.7], {}),
    "a billion controls": (Y, P, {"weight": np.where(Y, 1, 1e7)}),
    "weights that sum to one": (Y, P, {"weight": np.full(240, 1 / 240)}),
    "odd groups": (Y, {"a": P, "b": P}, {"group": GROUPS, "prevalence": 1e-4}),
    "values at a limit": (Y, np.where(P < 0.1, "<0.1", P.round(2).astype(str)), {"at_limit": True}),
    "censored odd groups": (Y, {"a": P, "b": P}, {"time": TIME, "horizon": 2, "group": GROUPS}),
    "one person followed": (Y, P, {"time": TIME + 99 * (Y.argmin() == range(240)), "horizon": 99}),
    "three censored": ([1, 0, 0], [0.5, 0.2, 0.7], {"time": [1, 2, 3], "horizon": 2.5}),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_give_strict_json_and_intervals_that_hold_their_values(name):
    y, scores, options = AWKWARD[name]
    study = cutline.from_arrays(y, scores, **options)
    for choice in ({"cost_ratio": 4, "harm": 0.01}, {"cost_ratio": 1e9, "rule": "min-cost"}):
        decision = study.decide(bootstrap=20, **choice)
        found = leaves(json.loads(json.dumps(decision.to_dict(), allow_nan=False)))
        assert "nan" not in str(decision).split()
        for key in (key.removesuffix("value") for key in found if key.endswith("/value")):
            low, value, high = (found[key + end] for end in ("low", "value", "high"))
            if low is not None:
                assert low - 1e-12 <= value <= high + 1e-12, key
                assert low < high or "/measures/" not in key, key


def test_the_table_of_thresholds_has_a_row_for_each_score():
    table = cutline.from_arrays(Y, P).decide(cost_ratio=4, bootstrap=0).threshold_table()
    assert table["threshold"].tolist() == sorted(P, reverse=True)
    for row in table.iloc[::20].itertuples():
        assert (row.tp, row.fp, row.fn, row.tn) == obvious.cells(Y, P, row.threshold)


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"cost_ratio": "often"}, "“often” is not a number"),
        ({"cost_ratio": True}, "cost_ratio: “True” is not a number"),
        ({"threshold": 10}, "risk from 0 to 1, not 10"),
        ({"threshold": float("nan")}, "finite"),
        ({"threshold": [0.1, 0.2]}, "2 cut-offs for 1 score"),
        ({"rule": "min-cost"}, "needs a cost ratio"),
        ({"rule": "youden", "threshold": 0.2, "cost_ratio": 4}, "finds its own cut-off"),
        ({"range": (9, 4)}, "lower cost ratio first"),
        ({"harm": -1}, "harm"),
        ({"confidence": 95}, "confidence level"),
        ({"bootstrap": 3}, "replicates"),
        ({"seed": 0.5}, "whole number"),
    ],
)
def test_a_refusal_is_a_value_error_that_names_its_cause(choice, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        cutline.from_arrays(Y, P).decide(**{"bootstrap": 0} | choice)
    assert refusal.type is cutline.CutlineError


def test_a_switch_given_as_text_is_refused_rather_than_taken_as_true():
    with pytest.raises(cutline.CutlineError, match="True or False"):
        cutline.from_arrays(Y, P, lower_is_positive="no")


def test_numbers_may_come_as_arrays_of_no_dimensions():
    study = cutline.from_arrays(Y, P)
    decision = study.decide(threshold=np.array(0.2), cost_ratio=np.array(3), bootstrap=0)
    assert decision.tp + decision.fp == np.sum(P >= 0.2)


def test_a_path_of_the_wrong_kind_or_ending_is_explained(tmp_path):
    record = cutline.from_arrays(Y, P).decide(cost_ratio=4, bootstrap=0).record("Agreed.")
    with pytest.raises(cutline.CutlineError, match="not a path"):
        record.save([tmp_path / "r.json"])
    record.save(tmp_path / "r.html")
    with pytest.raises(cutline.CutlineError, match=r"“r\.html” beside it"):
        cutline.load_record(tmp_path / "r.json")


@pytest.mark.parametrize("data", [{}, {"group": GROUPS}, {"time": TIME, "horizon": 1}])
def test_a_study_and_a_decision_can_be_sent_to_another_process(data):
    study = cutline.from_arrays(Y, P, **data)
    decision = study.decide(cost_ratio=4, rule="youden", bootstrap=40)
    expected = decision.to_dict()
    assert pickle.loads(pickle.dumps(decision)).to_dict() == expected
    assert results(pickle.loads(pickle.dumps(study)), rule="youden") == leaves(expected)


@pytest.mark.parametrize(
    "error",
    [
        cutline.CutlineError(cause="No {scale}.", flags="Add {scale:raw}."),
        NewerFormat("The record", "a new rule"),
        OtherUnits("Other units.", "percent", "probability"),
        SeveralSheets("book.xlsx", ["a", "b"]),
    ],
)
def test_a_refusal_comes_back_whole_from_another_process(error):
    again = pickle.loads(pickle.dumps(error))
    assert (type(again), str(again), again.cause) == (type(error), str(error), error.cause)


def test_keywords_take_any_kind_of_number():
    study, seed = cutline.from_arrays(Y, P), enum.Enum("Seed", "one", type=int).one
    written = results(study, cost_ratio="900%", range=("50%", np.int8(12)), seed=seed)
    assert written == results(study, cost_ratio=9, range=(0.5, 12), seed=1)
