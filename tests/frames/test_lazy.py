"""Lazy frames, and Parquet beyond the limit of rows, are read as counts."""

import json
import shutil

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline import CutlineError
from cutline.cli import main
from cutline.core.data.units import expit
from cutline.core.reading import limits
from cutline.core.reading.formats.frames import LazyTable
from tests.frames.engines import (
    QUICK,
    check_binned_counts,
    check_exact_counts,
    counted_by_hand,
    people,
)


def in_duckdb(frame):
    """With NaN, where pandas would hand over nulls."""
    columns = {x: y.to_numpy() if y.dtype.kind == "f" else pa.array(y) for x, y in frame.items()}
    return duckdb.from_arrow(pa.table(columns))


@pytest.fixture(params=["polars", "duckdb", "folder"])
def lazy_of(request, tmp_path, monkeypatch):
    def in_folder(frame):
        monkeypatch.setattr(limits, "ROWS", 100)
        for part in range(3):
            frame.iloc[part::3].to_parquet(tmp_path / f"part-{part}.parquet", index=False)
        return tmp_path

    ways = {"polars": lambda x: pl.from_pandas(x).lazy(), "duckdb": in_duckdb, "folder": in_folder}
    return ways[request.param]


@pytest.fixture
def few_counts(monkeypatch):
    monkeypatch.setattr(limits, "COUNTS", 3000)


@pytest.mark.parametrize("lazy_of", ["polars", "duckdb"], indirect=True)
def test_counts_give_the_results_of_the_rows(lazy_of):
    check_exact_counts(lazy_of)


@pytest.mark.parametrize("lazy_of", ["polars", "duckdb"], indirect=True)
def test_binned_counts_are_exact_at_round_cutoffs(lazy_of, monkeypatch):
    check_binned_counts(lazy_of, monkeypatch)


SCORES = {
    "risk": (lambda x: x.risk, {}),
    "single": (lambda x: x.risk.astype("float32"), {}),
    "percent": (lambda x: 100 * x.risk, {"scale": "percent"}),
    "logit": (lambda x: x.logit, {"scale": "logit"}),
    "single logit": (lambda x: x.logit.astype("float32"), {"scale": "logit"}),
    "lower logit": (lambda x: -x.logit, {"scale": "logit", "lower_is_positive": True}),
    "survival": (lambda x: 1 - x.risk, {"lower_is_positive": True}),
    "marker": (lambda x: np.exp(2 * x.logit + 7), {}),
    "large": (lambda x: 1e6 * x.logit, {}),
    "narrow": (lambda x: 1000 - x.logit / 100, {"lower_is_positive": True}),
    "whole": (lambda x: (1e5 * x.logit).astype(int), {}),
}
CHOICES = [
    {"cost_ratio": 9},
    {"cost_ratio": 2},
    {"cost_ratio": 5, "rule": "min-cost"},
    {"cost_ratio": 5, "rule": "recalibrated"},
    {"rule": "min-sensitivity:0.9"},
    {"rule": "youden"},
    {"cost_ratio": 20, "volume": "100/day", "capacity": "13/day"},
]


@pytest.mark.slow
@pytest.mark.parametrize("kind", SCORES)
def test_every_cutoff_offered_has_the_counts_of_the_rows(kind, lazy_of, few_counts):
    make, options = SCORES[kind]
    frame = people().dropna(subset="risk")
    frame = frame[["outcome"]].assign(value=make(frame))
    values, sign = frame.value.to_numpy(), -1 if options.get("lower_is_positive") else 1
    study = cutline.read(lazy_of(frame), outcome="outcome", score="value", **options)

    def by_hand(own):
        own = np.float32(own) if values.dtype == np.float32 else own
        return counted_by_hand(frame, sign * values >= sign * own)

    for choice in CHOICES:
        decision = study.decide(**choice, **QUICK)
        own = decision._decision.printed.own
        assert (decision.tp, decision.fp) == by_hand(own), choice
    for _, own, tp, fp, *_ in decision.threshold_table().iloc[::7].itertuples(index=False):
        assert (tp, fp) == by_hand(own)
    model = decision.to_dict()["models"][0]
    error = abs(model["measures"]["auroc"]["value"] - roc_auc_score(frame.outcome, sign * values))
    assert 0 < error <= model["bins"]["auroc_error"] < 0.01
    if model["scale"] != "raw":
        assert study.decide(cost_ratio=9, **QUICK).threshold == 0.1


def test_the_bound_on_auroc_is_reached_when_each_bin_ranks_its_cases_first(few_counts):
    frame = people()[["outcome", "risk"]].dropna()
    edges = (frame.risk * 1000).astype(int) / 1000
    frame["risk"] = edges + 4e-5 * frame.outcome + np.linspace(1e-5, 2e-5, len(frame))
    model = cutline.read(in_duckdb(frame)).decide(**QUICK).to_dict()["models"][0]
    error = roc_auc_score(frame.outcome, frame.risk) - model["measures"]["auroc"]["value"]
    assert 0 < error == pytest.approx(model["bins"]["auroc_error"])


def test_a_typed_cutoff_inside_a_bin_is_moved_and_the_record_says_so(few_counts):
    frame = people()
    decision = cutline.read(in_duckdb(frame), score="risk").decide(threshold=0.10037, **QUICK)
    record = decision.record("Because.")
    (said,) = (x for x in record.to_dict()["exhibits"]["warnings"] if x["code"] == "binned-scores")
    assert "steps of 0.1% for “risk”" in said["message"]
    assert "The cut-off of 10.037% was moved to 10%" in said["message"]
    assert record.to_dict()["format_version"] == 1
    assert np.nansum(record.apply(frame)) == decision.tp + decision.fp


def test_several_scores_groups_and_codes_for_unknown(lazy_of, few_counts):
    frame = people()[["outcome", "risk", "sex"]].assign(other=lambda x: x.risk**0.9)
    frame.loc[200:209, "risk"] = -99
    study = cutline.read(lazy_of(frame), score=["risk", "other"], group="sex", missing="-99")
    found = study.decide(cost_ratio=4, **QUICK).to_dict()
    assert found["data"]["excluded"] == 30
    women = frame[(frame.risk >= 0) & (frame.sex == "female")]
    for model in found["models"]:
        point = model["groups"]["female"]["point"]
        assert (point["tp"], point["fp"]) == counted_by_hand(women, women[model["name"]] >= 0.2)


def test_weights_are_summed_and_a_faulty_one_is_not_hidden_in_the_sum(lazy_of):
    frame = people(500).dropna()[["outcome", "rounded.risk"]].assign(w=3.0)
    decision = cutline.read(lazy_of(frame), weight="w").decide(cost_ratio=9, **QUICK)
    assert decision.tp == 3 * counted_by_hand(frame, frame["rounded.risk"] >= 0.1)[0]
    for faulty, cause in ((-1, "weight -1 in column"), (np.nan, "no weight in column")):
        frame.loc[7, "w"] = faulty
        with pytest.raises(CutlineError, match=cause):
            cutline.read(lazy_of(frame), weight="w")


def test_an_infinite_score_is_refused_among_bins(lazy_of, few_counts):
    frame = people()
    frame.loc[5000, "risk"] = np.inf
    with pytest.raises(CutlineError, match=r"inf in column .risk. is not a finite"):
        cutline.read(lazy_of(frame), score="risk")


@pytest.mark.parametrize(
    "options",
    [
        {"person": "age"},
        {"candidates": "r*"},
        {"classes": {0: "logit", 1: "risk"}},
        {"model_column": "sex"},
        {"join": "outcomes.csv"},
        {"at": "age"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_what_needs_rows_is_refused_by_name(options, lazy_of):
    with pytest.raises(CutlineError, match=f"needs? the rows.*`{next(iter(options))}`"):
        cutline.read(lazy_of(people(300)), **options)


@pytest.mark.slow
def test_other_work_that_needs_rows_is_refused(few_counts):
    frame = people()
    study = cutline.read(lazy := in_duckdb(frame), score="risk")
    record = study.decide(cost_ratio=9, **QUICK).record("Because.")
    with pytest.raises(CutlineError, match="use the record's SQL"):
        record.apply(lazy)
    with pytest.raises(CutlineError, match="pass the frame to read"):
        cutline.from_arrays(frame.outcome, lazy)
    pathway = {"action": ["wait", "refer"], "otherwise": "wait"}
    with pytest.raises(CutlineError, match="A pathway needs each person's exact score"):
        study.decide(when="refer: risk >= 0.10037 AND sex = 'male'", **pathway)
    with pytest.raises(CutlineError, match=r"more than 3,000 combinations of .*age"):
        study.decide(when="refer: age >= 50", **pathway)
    of_rows = cutline.read(frame, score="risk").decide(threshold=0.10037, **QUICK).record("So.")
    with pytest.raises(CutlineError, match="Collect the rows to verify it"):
        of_rows.verify(lazy)
    with pytest.raises(CutlineError, match="lies inside one"):
        of_rows.review(lazy)


def test_cutoffs_by_group_and_a_review_on_counts(few_counts):
    frame = people().dropna()
    study = cutline.read(lazy := in_duckdb(frame), score="risk")
    decision = study.decide(by="sex", rule="min-sensitivity:0.8", **QUICK)
    record = decision.record("Because.")
    assert counted_by_hand(frame, record.apply(frame) == "flagged") == (decision.tp, decision.fp)
    assert record.verify(lazy) == []
    plain = study.decide(cost_ratio=9, **QUICK).record("Because.")
    assert plain.review(lazy).to_dict()["point"] == plain.review(frame).to_dict()["point"]


def test_only_a_sample_and_the_counts_come_back(monkeypatch, few_counts):
    sizes, collected = [], LazyTable.collected
    monkeypatch.setattr(
        LazyTable, "collected", lambda *given: sizes.append(len(x := collected(*given))) or x
    )
    cutline.read(in_duckdb(people(100_000)), score="risk")
    assert max(sizes) <= 3001


@pytest.mark.parametrize(
    ("ids", "code"), [(np.arange(6000) // 2, "repeated-people"), (np.arange(6000), "unchecked-ids")]
)
def test_ids_are_checked_as_far_as_they_can_be(ids, code):
    study = cutline.read(in_duckdb(people().assign(patient_id=ids)), score="risk")
    assert code in [each["code"] for each in study.decide(**QUICK).to_dict()["warnings"]]


def test_a_table_that_already_holds_counts_is_read_as_one():
    frame = people().dropna()
    counts = frame.groupby(["outcome", "rounded.risk"]).size().rename("n").reset_index()
    assert cutline.read(in_duckdb(counts)).decide(**QUICK).to_dict()["data"]["n"] == len(frame)


def test_an_engines_own_failure_is_a_refusal():
    with pytest.raises(CutlineError, match=r"Polars could not read the table.*nowhere"):
        cutline.read(pl.LazyFrame({"outcome": [0, 1]}).select("nowhere"))


@pytest.mark.slow
@pytest.mark.parametrize("most_rows", [100, limits.ROWS])
def test_a_folder_of_parts_on_the_command_line(most_rows, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(limits, "ROWS", most_rows)
    frame, folder = people().dropna(), tmp_path / "scored"
    frame.to_parquet(folder, partition_cols=["sex"], index=False)
    (folder / "_SUCCESS").touch()
    options = [str(folder), "--score", "risk", "--group", "sex", "--cost-ratio", "9"]
    assert main(["evaluate", *options, "--json"]) == 0
    point = json.loads(capsys.readouterr().out)["models"][0]["groups"]["male"]["point"]
    men = frame[frame.sex == "male"]
    assert (point["tp"], point["fp"]) == counted_by_hand(men, men.risk >= 0.1)
    record = str(tmp_path / "decision.json")
    assert main(["record", *options, "--rationale", "Because.", "--out", record]) == 0
    assert main(["verify", record, str(folder)]) == 0


def test_a_folder_of_different_tables_is_refused(tmp_path):
    people(200).to_parquet(tmp_path / "a.parquet")
    people(200).drop(columns="risk").to_parquet(tmp_path / "b.parquet")
    with pytest.raises(CutlineError, match=r"a\.parquet and b\.parquet differ"):
        cutline.read(tmp_path, score="risk")


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{"group": "years:5", "time": "years", "horizon": 10}, {"group": "years:5", "site": "years"}],
)
def test_a_banded_column_keeps_its_values_for_a_second_role(options, lazy_of):
    frame = people().dropna().assign(years=lambda x: x.index % 14 + 1)
    wanted = cutline.read(frame, score="rounded.risk", **options).decide(cost_ratio=4, **QUICK)
    found = cutline.read(lazy_of(frame), score="rounded.risk", **options).decide(
        cost_ratio=4, **QUICK
    )
    assert found.tp == pytest.approx(wanted.tp)
    assert len(found.to_dict().get("sites", {}).get("groups", ())) == 14 * ("site" in options)


def test_a_weight_with_a_second_role_is_refused(lazy_of):
    study = cutline.read(lazy_of(people().assign(w=2)), score="rounded.risk", weight="w")
    with pytest.raises(CutlineError, match="cannot have a second role"):
        study.decide(costs=[0, 1, "w", 0])


def test_fractional_weights_add_up_alike_in_any_order(lazy_of, monkeypatch):
    frame = people().dropna().assign(w=lambda x: x.age / 7)
    study = cutline.read(lazy_of(frame), score="rounded.risk", weight="w")
    decision = study.decide(by="sex", cut="0.1,0.1", **QUICK)
    assert decision.tp == pytest.approx(
        frame.query("outcome and `rounded.risk` >= 0.1").w.sum(), rel=1e-14
    )
    monkeypatch.undo()
    assert decision.record("Because.").verify(in_duckdb(frame[::-1])) == []


def test_a_decision_does_not_depend_on_earlier_ones(few_counts):
    study = cutline.read(lazy := in_duckdb(people(60_000).dropna()), score="risk")
    first = study.decide(rule="youden", **QUICK).to_dict()
    study.decide(by="sex", rule="youden", **QUICK)
    again = study.decide(rule="youden", **QUICK)
    assert again.to_dict() == first
    assert again.record("Because.").verify(lazy) == []


def test_todays_cutoff_is_said_to_have_moved(few_counts):
    decision = cutline.read(in_duckdb(people()), score="risk").decide(cost_ratio=4, current=0.10037)
    assert "10.037% that is used today was moved to 10%" in str(decision.to_dict()["warnings"])


@pytest.mark.parametrize(("name", "cause"), [("*", "for a pattern"), ("list", "cannot be counted")])
def test_a_column_that_cannot_be_counted_is_named(name, cause):
    frame = people().assign(**{name: [[1]] * 6000})
    with pytest.raises(CutlineError, match=cause):
        cutline.read(duckdb.from_arrow(pa.table(frame)), score="risk", group=name)


def test_an_unused_column_that_arrow_lacks_does_no_harm():
    frame = pl.from_pandas(people()).with_columns(wide=pl.lit(1, pl.Int128))
    for each in (frame, frame.lazy()):
        assert cutline.read(each, score="risk").decide(**QUICK).to_dict()["data"]["n"] == 5980


def test_a_folder_has_each_row_once_whoever_wrote_it(tmp_path):
    frame = people().dropna().assign(ward=lambda x: np.array(["01", "1", "007"])[x.index % 3])
    frame.to_parquet(tmp_path / "a", partition_cols=["ward"])
    pl.from_pandas(frame).write_parquet(tmp_path / "b", partition_by="ward")
    part = next((tmp_path / "a" / "ward=1").iterdir())
    shutil.copytree(part.parent, part.parent / "_temporary")
    part.rename(part.with_name("000001_0"))
    for name in "ab":
        study = cutline.read(tmp_path / name, score="risk", group="ward")
        groups = study.decide(**QUICK).to_dict()["models"][0]["groups"]
        assert {x: each["n"] for x, each in groups.items()} == dict(frame.ward.value_counts())


@pytest.mark.parametrize(("inner", "cause"), [("_delta_log", "Delta table"), ("2025", "“2025”")])
def test_a_folder_whose_parts_are_in_doubt_is_refused(inner, cause, tmp_path):
    (tmp_path / inner).mkdir()
    for folder in (tmp_path, tmp_path / inner):
        people(200).to_parquet(folder / "a.parquet")
    with pytest.raises(CutlineError, match=cause):
        cutline.read(tmp_path, score="risk")


def three_scores_of_a_rare_outcome(size=60_000):
    rng = np.random.default_rng(0)
    logits = rng.normal(-6, 1.5, size)
    risks = {x: expit(logits + rng.normal(0, y, size)) for x, y in {"a": 0, "b": 1, "c": 1}.items()}
    return pd.DataFrame({"outcome": (rng.random(size) < risks["a"]) * 1} | risks)


def test_several_scores_take_turns_to_have_their_bins_narrowed(monkeypatch):
    monkeypatch.setattr(limits, "COUNTS", 50_000)
    frame = three_scores_of_a_rare_outcome()
    result = cutline.read(in_duckdb(frame), score=[*"abc"]).decide(**QUICK).to_dict()
    first = result["models"][0]
    assert not first["bins"]["coarse"]
    exact = frame["outcome"].sum() / frame["a"].sum()
    assert first["measures"]["oe_ratio"]["value"] == pytest.approx(exact, rel=0.01)


def test_wide_bins_are_a_warning_and_not_miscalibration_or_drift(monkeypatch):
    monkeypatch.setattr(limits, "COUNTS", 3500)
    frame = three_scores_of_a_rare_outcome()
    study = cutline.read(in_duckdb(frame), score=[*"abc"])
    decision = study.decide(cost_ratio=99, bootstrap=100)
    codes = [each["code"] for each in decision.to_dict()["warnings"]]
    assert (codes[0], "miscalibrated" in codes) == ("coarse-bins", False)
    assert decision.record("Agreed.").review(frame).to_dict()["drifted"] == []


def test_small_weights_are_set_against_the_rows_and_not_their_combinations():
    frame = people()[["outcome", "risk"]].dropna().round(2).assign(w=0.25)
    found = cutline.read(in_duckdb(frame), weight="w").decide(**QUICK).to_dict()["warnings"]
    (said,) = (each["message"] for each in found if each["code"] == "small-weights")
    assert f"The {len(frame):,} rows weigh" in said
