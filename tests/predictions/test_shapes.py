"""Each tool's file gives the risks behind it, and a record reads new rows the same way."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet
from sklearn.metrics import roc_auc_score

import cutline
from cutline import CutlineError
from cutline.cli import main
from tests.predictions.tools import (
    AGE,
    CALL,
    LOGIT,
    MARKER,
    MARKERS,
    OPTIONS,
    RISKS,
    SHIFT,
    SMOKES,
    SURE,
    P,
    Q,
    Y,
    by_hand,
    counts,
    decided,
    named,
    saved,
    spelt,
    warnings_of,
    yes_no,
)

RIGHT = by_hand(P >= 0.2)
HIGH = Y | SMOKES[::-1]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
@pytest.mark.parametrize("tool", RISKS)
def test_a_tools_file_gives_the_true_counts(tool, suffix, tmp_path):
    decision = decided(saved(RISKS[tool], tmp_path / f"a.{suffix}"), **OPTIONS.get(tool, {}))
    assert counts(decision) == RIGHT
    auroc = decision.to_dict()["models"][0]["measures"]["auroc"]["value"]
    assert auroc == pytest.approx(roc_auc_score(Y, P), abs=1e-3)
    assert not {"misreading", "never-under-half"} & set(warnings_of(decision))


@pytest.mark.slow
@pytest.mark.parametrize("tool", RISKS)
def test_its_record_verifies_applies_and_reviews_in_the_same_way(tool, tmp_path):
    path, frame = saved(RISKS[tool], tmp_path / "a.csv"), pd.DataFrame(RISKS[tool])
    decided(path, **OPTIONS.get(tool, {})).record("Because.").save(
        tmp_path / "r.json", tmp_path / "r.html"
    )
    record = cutline.load_record(tmp_path / "r.json")
    assert record.verify(saved(RISKS[tool], tmp_path / "b.xlsx")) == []
    for rows in (slice(None), slice(3, 4 + 5 * (tool == "Weka, both"))):
        flags = record.apply(saved(frame.iloc[rows, 1:], tmp_path / "new.csv"))
        assert [each in (1, "flagged") for each in flags] == list(P[rows] >= 0.2)
    assert record.review(path).to_dict()["point"]["tp"] == RIGHT[0]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize("kind", MARKERS)
def test_a_laboratorys_units_and_flags_are_set_aside(kind, suffix, tmp_path):
    decision = decided(saved({"mi": Y, "troponin": MARKERS[kind]}, tmp_path / f"a.{suffix}"), 14)
    assert counts(decision) == by_hand(MARKER >= 14)
    assert bool(decision.to_dict()["models"][0]["unit"]) == (kind != "flags")


def test_a_flag_that_first_comes_after_the_sample_is_read(tmp_path):
    values = np.sort(np.tile(MARKER, 40))
    cells = spelt("{}{}", values, named(values > 90, "", " H"))
    decision = decided(saved({"mi": np.tile(Y, 40), "troponin": cells}, tmp_path / "a.csv"), 90.05)
    assert decision.tp + decision.fp == np.sum(values > 90)


@pytest.mark.parametrize("kind", [pa.list_(pa.float32()), pa.list_(pa.float64(), 2)])
def test_lists_keep_their_precision(kind, tmp_path):
    pairs = pa.array([*np.column_stack([Q, P]).tolist(), [0.3, 0.7]], kind)
    parquet.write_table(pa.table({"label": [*Y, 1], "prob": pairs}), tmp_path / "a.parquet")
    assert decided(tmp_path / "a.parquet", 0.7).tp == by_hand(P >= 0.7)[0] + 1


def test_the_other_event_gets_the_other_probability():
    for tool in ("PyCaret 3", "Spark", "two logits"):
        assert counts(decided(pd.DataFrame(RISKS[tool]), 0.3, positive=0)) == by_hand(
            Q >= 0.3, 1 - Y
        )


def test_naming_one_logit_still_gives_the_softmax():
    assert counts(decided(pd.DataFrame(RISKS["two logits"]), score="logit_1")) == RIGHT


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"outcome": Y, "risk": 0.5 + P / 2, "predicted": P > 0.4, "smokes": SMOKES}, {}),
        (
            {"outcome": Y, "risk": P, "risk_band": spelt("[{}, {}]", P.round(1), P.round(1) + 0.1)},
            {},
        ),
        ({"outcome": Y, "risk": P, "probability": spelt("[{}]", Q)}, {}),
        ({"outcome": Y, "risk": P, "creatinine_unit": named(SMOKES, "mg/dL", "µmol/L")}, {}),
        ({"outcome": Y, "model_0": LOGIT, "model_1": LOGIT + SHIFT}, {"score": "model_1"}),
        ({"outcome": CALL, "risk": P, "diabetes": Y}, {}),
        (
            {"outcome": HIGH, "risk": 0.5 + P / 2, "smoking_status": SMOKES, "nurse_prediction": Y},
            {},
        ),
        ({"outcome": Y, "z_0": SHIFT, "z_1": LOGIT}, {"score": "z_1"}),
        (
            {"outcome": Y, "tn (ng/L)": MARKER, "urea": AGE + P, "Units": "mmol/L"},
            {"score": "tn (ng/L)"},
        ),
    ],
)
def test_what_only_looks_like_a_shape_is_read_as_it_is(columns, options):
    study = cutline.read(pd.DataFrame(columns), **options)
    (score,) = study._cohort.scores
    assert list(score.values) == list(columns[options.get("score", "risk")])
    assert list(study._cohort.event) == list(columns["outcome"])


@pytest.mark.parametrize(
    ("columns", "cause", "answer"),
    [
        (
            {"outcome": Y, "forest": CALL, "score": SURE},
            "may be the probability of whichever class",
            {"read_as": {"score": "confidence:forest"}},
        ),
        (
            {"label": named(Y, "healthy", "cancer"), "probability": spelt("[{}, {}]", P, Q)},
            "which is for which",
            {"read_as": "probability=pair:healthy"},
        ),
        (
            {"aki": Y, "label": (P > 0.3).astype(int), "risk": P},
            "More than one column could be the outcome",
            {"outcome": "aki"},
        ),
    ],
)
def test_where_two_readings_are_plausible_it_asks_and_the_answer_is_right(columns, cause, answer):
    with pytest.raises(CutlineError, match=cause):
        cutline.read(pd.DataFrame(columns))
    assert counts(decided(pd.DataFrame(columns), **answer)) == RIGHT


def test_a_reading_can_be_overruled_on_the_command_line(tmp_path, capsys):
    path = str(saved(RISKS["PyCaret 3"], tmp_path / "a.csv"))
    assert main(["evaluate", path, "--cost-ratio", "4"]) == 0
    assert "probability of whichever class" in " ".join(capsys.readouterr().out.split())
    assert main(["evaluate", path, "--cost-ratio", "4", "--read-as", "prediction_score=plain"]) == 0
    assert "150 flagged" in capsys.readouterr().out


def test_the_import_screen_shows_a_reading_and_overrules_it(window, tmp_path):
    window.open(saved(RISKS["PyCaret 3"], tmp_path / "a.csv"), threshold=(0.2,), bootstrap=0)
    assert window.counts() == RIGHT
    window.command("import")
    assert (
        window.find("import_read_as").currentText()
        == 'The probability of the class in "prediction_label"'
    )
    window.select("import_read_as", "The event's own score")
    window.click("import_ok")
    assert window.counts() == by_hand(SURE >= 0.2)


@pytest.mark.parametrize(
    ("columns", "code"),
    [
        ({"label": CALL, "prob": P}, "misreading"),
        ({"outcome": Y, "confidence": SURE}, "never-under-half"),
    ],
)
def test_what_cannot_be_put_right_is_warned_of(columns, code):
    assert code in warnings_of(decided(pd.DataFrame(columns)))


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [
        (
            {"label": AGE % 3, "pred": (AGE + SMOKES) % 3, "score": 0.34 + P / 2},
            {"positive": 1, "score": "score"},
            "With 3 classes",
        ),
        (
            {"label": Y, "prediction": CALL, "probability": spelt("[{},{},0.0]", Q, P)},
            {},
            "several values",
        ),
        (
            {"mi": Y, "tn": spelt("{} {}", MARKER, named(SMOKES, "ng/L", "µg/L"))},
            {},
            "different units",
        ),
        ({"mi": Y, "tn": MARKER, "Einheit": named(SMOKES, "ng/L", "ug/L")}, {}, "different units"),
        ({"mi": Y, "tn (ng/L)": MARKER, "unit": "ng/mL"}, {}, "not in .ng/L. as expected"),
        ({"mi": Y, "tn (ng/L)": spelt("{} ng/mL", MARKER)}, {}, "not in .ng/L. as expected"),
    ],
)
def test_what_has_no_right_reading_is_refused(columns, options, cause):
    with pytest.raises(CutlineError, match=cause):
        cutline.read(pd.DataFrame(columns), **options)


def test_new_rows_must_have_the_recorded_unit_and_the_call():
    record = decided(pd.DataFrame({"mi": Y, "tn": MARKERS["units"]}), 14).record("Because.")
    for new in ({"tn": ["0.02 µg/L"]}, {"tn": [0.02], "unit": ["µg/L"]}):
        with pytest.raises(CutlineError, match="as expected"):
            record.apply(pd.DataFrame(new))
    record = decided(pd.DataFrame(RISKS["PyCaret 3"])).record("Because.")
    with pytest.raises(CutlineError, match=r"worked out with the column .prediction_label."):
        record.apply(pd.DataFrame({"prediction_score": [0.9]}))
    with pytest.raises(CutlineError, match="no SQL"):
        record.to_sql()
    assert (
        "worked out from prediction_score"
        in record.to_dict()["exhibits"]["sentences"]["exact_rule"]
    )


def test_a_plain_record_warns_of_new_rows_that_are_not_plain():
    record = decided(pd.DataFrame({"died": Y, "prediction_score": P})).record("Because.")
    with pytest.warns(UserWarning, match="probably misread"):
        record.apply(pd.DataFrame(RISKS["PyCaret 3"]))


@pytest.mark.parametrize("word", ["<LOD", "< LLOQ", "Not detected", "BLQ", "negative"])
def test_a_limit_in_words_is_kept_as_the_lowest_even_in_new_rows(word):
    cells = np.where(MARKER < 9, word, np.where(MARKER > 90, ">ULOQ", MARKER.astype(str)))
    frame = pd.DataFrame({"mi": Y, "marker": cells})
    with pytest.raises(CutlineError, match=r"would bias.*at_limit") as refusal:
        cutline.read(frame)
    assert "missing" not in refusal.value.options
    decision = decided(frame, 14, at_limit=True)
    assert counts(decision) == by_hand(MARKER >= 14)
    new = decision.record("Because.").apply(pd.DataFrame({"marker": [word, "50", ">ULOQ"]}))
    assert list(new) == ["not flagged", "flagged", "flagged"]
    assert "limits-left-out" in warnings_of(decided(frame, 14, missing=[word, ">ULOQ"]))


@pytest.mark.parametrize(
    ("odd", "options"),
    [("4a", {"levels"}), ("high", set()), ("12 repeat", set()), ("lost", {"missing"})],
)
def test_only_what_says_nothing_of_the_value_may_be_left_out(odd, options):
    with pytest.raises(CutlineError) as refusal:
        cutline.read(pd.DataFrame({"mi": Y, "grade": [*map(str, AGE[1:] % 6), odd]}), score="grade")
    assert refusal.value.options == options


def test_half_precision_counts_as_it_shows_and_still_gives_flags():
    half = P.astype(np.float16)
    decision = cutline.from_arrays(Y, half).decide(threshold=0.2, bootstrap=0)
    assert counts(decision) == RIGHT
    assert decision.record("Because.").apply(half).sum() == RIGHT[0] + RIGHT[1]


@pytest.mark.parametrize("options", [{}, {"scale": "probability"}])
def test_a_rounding_error_leaves_a_probability_one(options):
    frame = pd.DataFrame({"label": Y, "prob": [*P[:-2], 1.00001, -1e-9]})
    assert decided(frame, **options).to_dict()["models"][0]["scale"] == "probability"
    with pytest.raises(CutlineError, match="not a probability"):
        cutline.read(frame.replace(1.00001, 1.01), scale="probability")


def test_minus_one_beside_zero_is_warned_of():
    frame = pd.DataFrame({"label": np.where(AGE > 80, -1, Y), "prob": P})
    assert '"-1" counted as no event' in warnings_of(decided(frame, positive=1))["other-labels"]


@pytest.mark.slow
@pytest.mark.parametrize("order", [Y, P, -P], ids=["outcome", "rising", "falling"])
@pytest.mark.parametrize(
    "tool", ["PyCaret 3", "PyCaret 2", "Hugging Face", "Orange", "two outputs"]
)
def test_a_long_sorted_file_is_read_as_any_other(tool, order, tmp_path):
    frame = pd.DataFrame(RISKS[tool]).iloc[order.argsort().repeat(60)]
    if "smokes" in frame:
        # Sixty copies of each person would turn a chance association into a clear one.
        frame["smokes"] = np.random.default_rng(0).permutation(frame["smokes"].to_numpy())
    assert counts(decided(saved(frame, tmp_path / "a.csv"))) == tuple(60 * each for each in RIGHT)


@pytest.mark.slow
@pytest.mark.parametrize("size", [14, 24, 50])
@pytest.mark.parametrize("tool", RISKS)
def test_a_small_file_is_read_rightly_or_asked_about(tool, size):
    with suppress(CutlineError):
        decision = decided(pd.DataFrame(RISKS[tool])[:size], **OPTIONS.get(tool, {}))
        assert counts(decision) == by_hand(P[:size] >= 0.2, Y[:size])
    assert tool not in ("Keras", "Spark", "PyCaret 3", "two logits") or decision


def test_a_true_outcome_called_label_is_never_replaced_in_silence():
    perfect = np.where(Y, 0.6 + P / 3, P / 3)
    assert counts(decided(pd.DataFrame({"label": Y, "prob": perfect, "died": SMOKES}), 0.5))[
        1:3
    ] == (0, 0)
    with pytest.raises(CutlineError, match="More than one column could be the outcome"):
        cutline.read(pd.DataFrame({"label": Y, "prob": perfect, "radiologist": CALL}))
    high = pd.DataFrame({"label": HIGH, "prob": 0.5 + P / 2, "reader1": Y})
    assert counts(decided(high, 0.7)) == by_hand(high.prob.to_numpy() >= 0.7, HIGH)


def test_the_call_may_be_at_another_cutoff_or_never_yes():
    for call in (P > 0.3, P > 0.7):
        frame = pd.DataFrame(
            {"died": Y, "prediction_label": call, "prediction_score": np.where(call, P, Q)}
        )
        assert counts(decided(frame)) == RIGHT
    rare = pd.DataFrame({"Purchase": Y, "Label": 0, "Score": Q})[P < 0.5]
    assert counts(decided(rare)) == by_hand(P[P < 0.5] >= 0.2, Y[P < 0.5])


def test_new_rows_may_rename_the_score_but_not_the_calls():
    record = decided(pd.DataFrame(RISKS["PyCaret 2"])).record("Because.")
    assert list(record.apply(pd.DataFrame({"Label": ["no"], "s": [0.95]}), score="s")) == [
        "not flagged"
    ]
    assert list(record.apply(pd.DataFrame({"s": [0.95]}), score="s")) == ["flagged"]
    for row, cause in ((["Churned", 0.9], "should hold only"), (["no", 0.05], "too low")):
        with pytest.raises(CutlineError, match=cause):
            record.apply(pd.DataFrame([row], columns=["Label", "Score"]))
    record = decided(pd.DataFrame({"mi": Y, "tn": MARKERS["units"]}), 14).record("Because.")
    assert list(record.apply(pd.DataFrame({"tn": ["3 ng/L", "30 ng/L"]}))) == [
        "not flagged",
        "flagged",
    ]


def test_not_detected_is_the_highest_count_of_cycles():
    cycles = (40 - 30 * P).round(1)
    frame = pd.DataFrame(
        {"infected": Y, "Ct": np.where(cycles > 37, "Not detected", cycles.astype(str))}
    )
    options = {"at_limit": True, "lower_is_positive": True}
    assert counts(decided(frame, 30, **options)) == by_hand(cycles <= 30)
    with pytest.raises(CutlineError, match="may lie below every value"):
        cutline.read(frame.rename(columns={"Ct": "ORF"}), **options)


def test_probabilities_that_cannot_be_read_are_not_passed_over_for_the_call():
    cells = spelt("[{{label:1,prob:{}}},{{label:0,prob:{}}}]", P, Q)
    with pytest.raises(CutlineError, match="several values"):
        cutline.read(
            pd.DataFrame({"predicted_label": CALL, "predicted_label_probs": cells, "label": Y})
        )


REVERSED = {
    "a list": {"y": Y, "probabilities": spelt("[{}, {}]", P, Q)},
    "an indexer": {
        "churn": yes_no(Y),
        "probability": spelt("[{},{}]", P, Q),
        "prediction": 1 - CALL,
    },
}


@pytest.mark.parametrize(("tool", "second"), [("a list", "0"), ("an indexer", "no")])
def test_classes_in_an_unusual_order_are_asked_about(tool, second):
    frame = pd.DataFrame(REVERSED[tool])
    with pytest.raises(CutlineError, match="not clear which is for which"):
        decided(frame)
    assert counts(decided(frame, read_as=f"{frame.columns[1]}=pair:{second}")) == RIGHT


def test_calls_coded_with_the_event_as_zero_are_refused():
    frame = pd.DataFrame(
        {"outcome": named(Y, "control", "case"), "prediction_label": 1 - CALL, "score": SURE}
    )
    with pytest.raises(CutlineError, match="Give it the outcome's labels"):
        decided(frame)


def test_zero_is_zero_with_any_exponent():
    assert counts(decided(pd.DataFrame({"label": named(Y, "0E-01", "1E+00"), "prob": P}))) == RIGHT
