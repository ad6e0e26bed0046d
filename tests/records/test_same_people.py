"""The printed cut-off, apply, SQL and scikit-learn flag exactly the people that a record counts."""

import operator
import sqlite3
from contextlib import closing, nullcontext
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import BaggingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import cutline
from cutline import CutlineError
from tests.records.making import recorded

COMPARE = {">=": operator.ge, "<=": operator.le}
RANGES = {"probability": (0, 1), "percent": (0, 100), "logit": (-6, 6), "raw": (-50, 2000)}


class Echo(ClassifierMixin, BaseEstimator):
    """A fitted model whose score is its one feature."""

    classes_ = np.array([0, 1])

    def __sklearn_is_fitted__(self):
        return True

    def fit(self, X, y):
        return self

    def predict(self, X):
        return X[:, 0] > 0

    def decision_function(self, X):
        return X[:, 0]

    def predict_proba(self, X):
        return np.column_stack([1 - X[:, 0], X[:, 0]])


def selected(condition, column, values):
    quoted = column.replace('"', '""')
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f'CREATE TABLE people ("{quoted}" REAL)')
        database.executemany("INSERT INTO people VALUES (?)", [(each,) for each in values])
        rows = {row for (row,) in database.execute(f"SELECT rowid FROM people WHERE {condition}")}
    return np.array([row + 1 in rows for row in range(len(values))])


@st.composite
def studies(draw):
    scale, lower = draw(st.sampled_from(list(RANGES))), draw(st.booleans())
    kind, rng = (
        draw(st.sampled_from(["f4", "f8"])),
        np.random.default_rng(draw(st.integers(0, 999))),
    )
    low, high = RANGES[scale]
    shares = rng.random(30)
    values = (low + shares * (high - low)).round(draw(st.sampled_from([1, 2, 15]))).astype(kind)
    # Neighbours one step apart leave no room for a careless bound.
    values[:10] = np.nextafter(values[10:20], np.array((low + high) / 2, kind))
    event = (rng.random(30) < (1 - shares if lower else shares)).astype(int)
    event[:2] = 0, 1
    own = Decimal(str(values[draw(st.integers(0, 29))]))
    risk = {"percent": own / 100, "logit": Decimal(expit(float(own)))}.get(scale, own)
    on_a_score = float(1 - risk if lower and scale != "raw" else risk)
    choices = [{"threshold": on_a_score, "cost_ratio": 2}] * 3
    choices += [{"rule": "youden"}, {"rule": "min-sensitivity:0.8"}]
    choices += [{"cost_ratio": ratio, "rule": "min-cost"} for ratio in (0.001, 1)]
    choices += [{"cost_ratio": 3}, {"cost_ratio": 2, "rule": "recalibrated"}]
    return event, values, scale, lower, draw(st.sampled_from(choices))


@pytest.mark.slow
@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(studies())
def test_every_way_of_applying_a_record_flags_the_people_that_it_counts(study):
    event, values, scale, lower, choice = study
    try:
        read = cutline.from_arrays(event, values, scale=scale, lower_is_positive=lower)
        decision = read.decide(bootstrap=0, **choice)
    except CutlineError:
        assume(False)
    record = decision.record("Why not.")
    content = record.to_dict()
    rule, point = content["decision"], content["evaluation"]["models"][0]["point"]

    flags = record.apply(values) == 1
    assert (flags[event == 1].sum(), flags[event == 0].sum()) == (point["tp"], point["fp"])
    widened, short = values.astype(float), [float(str(each)) for each in values]
    for form in (widened.tolist(), short):
        assert np.array_equal(selected(record.to_sql(), "score", form), flags)
        assert np.array_equal(record.apply(form) == 1, flags)
    if rule["acts_on"] != "score":
        assert flags.all() if rule["acts_on"] == "everyone" else not flags.any()
        return
    own = values.dtype.type(rule["own_threshold"])
    assert np.array_equal(COMPARE[rule["own_comparison"]](values, own), flags)
    assert rule["comparison"] == ("<=" if lower and scale == "raw" else ">=")
    if not lower and scale in ("probability", "raw"):
        assert rule["threshold"] == rule["own_threshold"]
    if lower:
        with pytest.raises(CutlineError, match="cannot express a lower-is-positive"):
            record.to_sklearn(Echo())
        return
    scores = "decision_function" if scale in ("logit", "raw") else "predict_proba"
    if scale == "percent":
        # The model gives probabilities; neighbours in percent can be one and the same there.
        risks = np.array([float(Decimal(str(each)) / 100) for each in values])
        apart = ~np.isin(risks, np.intersect1d(risks[flags], risks[~flags]))
        values, flags = risks[apart], flags[apart]
    with pytest.warns(UserWarning, match="Rounding") if scale == "percent" else nullcontext():
        wrapped = record.to_sklearn(Echo(), scores=scores)
    assert np.array_equal(wrapped.predict(values[:, None]) == 1, flags)


@pytest.mark.parametrize(
    ("made", "data", "threshold"),
    [
        (lambda p: 1000 * p, {"scale": "raw"}, 290),
        (lambda p: 100 * p, {"scale": "percent"}, 0.29),  # 100 * 0.29 < 29
        (lambda p: (100 * p).round(), {"scale": "percent"}, 0.29),
        (lambda p: (100 * p).astype(np.float32), {"scale": "percent"}, 0.29),
        (lambda p: p.round(1), {"scale": "probability"}, 0.3),
        (
            lambda p: 600 - 20 * np.log2(p / (1 - p)),
            {"scale": "raw", "lower_is_positive": True},
            600,
        ),
    ],
)
def test_scores_made_from_the_probabilities_are_matched_on_every_tie(made, data, threshold):
    risks = np.arange(1, 1000) / 1000
    frame = pd.DataFrame({"outcome": np.random.default_rng(0).random(999) < risks})
    record = recorded(frame.assign(risk=made(risks)), data, {"threshold": threshold})
    flags = record.to_sklearn(Echo(), scores=made).predict(risks[:, None]) == 1
    point = record.to_dict()["evaluation"]["models"][0]["point"]
    assert flags.sum() == point["tp"] + point["fp"]
    assert np.array_equal(flags, record.apply(made(risks)) == 1)


@pytest.fixture
def fitted(rows):
    """A model, its features, and a way to record any scores of theirs."""
    model = LogisticRegression().fit(features := rows[["risk"]].to_numpy(), rows["outcome"])

    def record_of(scores, scale):
        return recorded(rows.assign(risk=scores), {"scale": scale}, {"rule": "youden"})

    return model, features, record_of


@pytest.mark.parametrize("factor", [1, 100, 1000])
def test_scores_that_are_never_negative_are_not_taken_for_a_decision_function(fitted, factor):
    model, features, record_of = fitted
    record = record_of(scores := factor * model.predict_proba(features)[:, 1], "raw")
    with pytest.raises(CutlineError, match=r"do not go below zero.*scores="):
        record.to_sklearn(model)
    wrapped = record.to_sklearn(
        model, scores="predict_proba" if factor == 1 else lambda p: factor * p
    )
    assert np.array_equal(wrapped.predict(features), record.apply(scores))


def test_an_assumption_about_the_scores_is_kept_with_a_warning(fitted):
    model, features, record_of = fitted
    margins, risks = model.decision_function(features), model.predict_proba(features)[:, 1]
    for scores, scale, said in (
        (margins, "raw", "decision_function"),
        (100 * risks, "percent", "Round"),
    ):
        record = record_of(scores, scale)
        with pytest.warns(UserWarning, match=said) as caught:
            wrapped = record.to_sklearn(model)
        assert caught[0].filename == __file__
        assert np.array_equal(wrapped.predict(features), record.apply(scores))
    logits = record_of(margins, "logit")
    assert np.array_equal(logits.to_sklearn(model).predict(features), logits.apply(margins))
    with pytest.warns(UserWarning, match="decision_function"):
        logits.to_sklearn(Echo())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scores", "said"),
    [
        ("predict_proba", "not probabilities"),
        ("predict", "not from predict"),
        ("points", "not a kind of score"),
        (lambda p: p, "must cross"),
        (lambda p: 1000 * (1 - p), "must cross"),
    ],
)
def test_a_statement_that_cannot_be_true_of_the_scores_is_refused(fitted, scores, said):
    model, features, record_of = fitted
    with pytest.raises(CutlineError, match=said):
        record_of(1000 * features[:, 0], "raw").to_sklearn(model, scores=scores)


@pytest.mark.parametrize(("factor", "scale"), [(1, "probability"), (100, "percent")])
def test_risks_are_not_a_decision_function(fitted, factor, scale):
    model, features, record_of = fitted
    with pytest.raises(CutlineError, match="decision_function does not give"):
        record_of(factor * features[:, 0], scale).to_sklearn(model, scores="decision_function")


@pytest.mark.parametrize("event", [1, 0])
@pytest.mark.parametrize("model", [KNeighborsClassifier(4), LogisticRegression()])
def test_a_record_of_predictions_flags_those_whom_predict_does(rows, model, event):
    features = rows[["risk"]].to_numpy()
    answers = model.fit(features, rows["outcome"]).predict(features)  # Four neighbours can tie.
    study = cutline.from_arrays(rows["outcome"], answers == event, positive=event)
    record = study.decide(cost_ratio=1, bootstrap=0).record("Why.")
    assert np.array_equal(record.to_sklearn(model, scores="predict").predict(features), answers)
    for scores in (None, "predict_proba"):
        with pytest.warns(UserWarning, match="taken to be the estimator's predict"):
            wrapped = record.to_sklearn(model, scores=scores)
        assert np.array_equal(wrapped.predict(features), answers)


def test_a_record_of_yes_and_no_takes_probabilities_with_a_warning(rows):
    record = recorded(rows.assign(risk=np.where(rows["risk"] > 0.2, "yes", "no")))
    for values, scale in (
        ([0.2, 0.5, 0.7], None),
        ([0.2, 0.5, 0.7], "probability"),
        ([20, 50, 70], "percent"),
    ):
        with pytest.warns(UserWarning, match="above one half"):
            assert record.apply(values, scale=scale).tolist() == [0, 0, 1]
    assert record.apply([0, 1], scale="probability").tolist() == [0, 1]
    assert "must hold the numbers 1 and 0" in record.sql_notes()[1]


def test_a_real_estimator_is_wrapped_without_refitting(rows):
    labels = np.where(rows["outcome"], "ill", "well")
    model = LogisticRegression().fit(features := rows[["other"]].to_numpy(), labels)
    frame = pd.DataFrame({"outcome": labels, "risk": model.predict_proba(features)[:, 0]})
    record = recorded(frame, {"positive": "ill"})
    wrapped = record.to_sklearn(model)
    assert np.array_equal(wrapped.predict(features) == "ill", frame["risk"] >= 0.2)
    assert np.array_equal(
        wrapped.fit(features[:9], labels[:9]).predict(features), wrapped.predict(features)
    )
    with pytest.raises(CutlineError, match="pos_label"):
        record.to_sklearn(Echo())
    assert record.to_sklearn(Echo(), pos_label=0).pos_label == 0
    fitted_later = record.to_sklearn(LogisticRegression()).fit(features, labels)
    assert np.array_equal(fitted_later.predict(features), wrapped.predict(features))


@pytest.mark.parametrize(("conclusion", "flag"), [("act-on-everyone", 1), ("act-on-no-one", 0)])
def test_a_conclusion_without_the_model_ignores_the_score(rows, conclusion, flag):
    record, scores = recorded(rows, conclusion=conclusion), [0.01, 0.99, None]
    assert record.apply(scores).tolist() == [flag] * 3
    assert selected(record.to_sql(), "risk", scores).tolist() == [flag] * 3
    with pytest.raises(CutlineError, match="needs no model"):
        record.to_sklearn(Echo())


def test_gathering_more_data_is_no_rule(rows):
    record = recorded(rows, conclusion="gather-more-data")
    for use in (lambda: record.apply([0.5]), record.to_sql, lambda: record.to_sklearn(Echo())):
        with pytest.raises(CutlineError, match="gather more data"):
            use()


def test_a_column_name_stays_a_name_in_sql(rows):
    name = 'risk" OR 1=1 -- риск 风险'
    record = recorded(rows.rename(columns={"risk": name}), {"score": name})
    assert selected(record.to_sql(), name, [0.1, 0.2, None]).tolist() == [False, True, False]


def test_scores_in_other_units_are_refused_until_their_scale_is_stated(rows):
    percent = recorded(rows.assign(risk=(rows["risk"] * 100).round(1)), {"scale": "percent"})
    with pytest.raises(CutlineError, match="other units"):
        percent.apply([0.1, 0.5])
    assert percent.apply([0.1, 0.2], scale="probability").tolist() == [0, 1]
    assert percent.apply([0.1, 0.5], scale="percent").tolist() == [0, 0]
    with pytest.raises(CutlineError, match="not a probability"):
        recorded(rows).apply([10, 50])
    for data in ({"score": "marker"}, {"score": "logit", "scale": "logit"}):
        other = recorded(rows.assign(logit=np.log(rows["marker"]) - 5), data)
        with pytest.raises(CutlineError, match="other units"):
            other.apply(rows["risk"].to_numpy())
    with pytest.raises(CutlineError, match="other units"):
        recorded(rows, {"scale": "raw"}).apply([10, 50])


def test_a_softmax_is_applied_but_has_no_sql():
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 3, 90)
    frame = pd.DataFrame(rng.normal(size=(90, 3)) + 2 * np.eye(3)[truth], columns=list("abc"))
    classes = {"score": None, "classes": dict(enumerate("abc")), "positive": 1, "scale": "logit"}
    record = recorded(frame.assign(outcome=truth), classes)
    shares = np.exp(frame["b"]) / np.exp(frame).sum(axis=1)
    assert np.array_equal(record.apply(frame), shares >= 0.2)
    with pytest.raises(CutlineError, match="softmax"):
        record.to_sql()
    with pytest.raises(CutlineError, match="several classes"):
        record.to_sklearn(Echo())


def test_apply_copies_the_rows_and_adds_a_column(run, record, tmp_path):
    record()
    (tmp_path / "new.csv").write_text("id,risk\n007,0.2\n008,0.199\n009,\n")
    assert run("apply r.json new.csv --out out.csv")[0] == 0
    lines = ["id,risk,flagged", "007,0.2,1", "008,0.199,0", "009,,"]
    assert (tmp_path / "out.csv").read_text().splitlines() == lines
    assert "already exists" in run("apply r.json new.csv --out out.csv")[2]
    assert "never replaced" in run("apply r.json new.csv --out new.csv --force")[2]
    assert run("report r.json --sql")[1] == '"risk" >= 0.2\n'


@pytest.mark.parametrize(
    ("code", "options"),
    [
        (99999, {"missing": 99999}),
        (99999, {"missing": ["outcome=9", "marker=99999", "unknown"]}),
        (-99, {"missing": -99, "lower_is_positive": True}),
    ],
)
def test_sql_does_not_flag_a_code_for_unknown(rows, code, options):
    rows.loc[:9, "marker"] = code
    record = recorded(rows, {"score": "marker", **options}, {"threshold": 50})
    flagged = selected(record.to_sql(), "marker", rows["marker"].tolist())
    assert not flagged[:10].any()
    assert flagged.tolist() == (record.apply(rows) == 1).tolist()


def test_predictions_are_followed_or_refused_however_the_estimator_is_wrapped(rows):
    features, outcome = rows[["risk", "other"]].to_numpy(), rows["outcome"]

    def wrapped(model):
        answers = model.predict(features)
        record = cutline.from_arrays(outcome, answers).decide(cost_ratio=1, bootstrap=0).record("Y")
        return record.to_sklearn(model, scores="predict")

    bagged = BaggingClassifier(SVC(), max_samples=25, random_state=0).fit(features, outcome)
    assert np.any((bagged.decision_function(features) > 0) != bagged.predict(features))
    assert np.array_equal(wrapped(bagged).predict(features), bagged.predict(features))
    search = GridSearchCV(FixedThresholdClassifier(LogisticRegression()), {"threshold": [0.2]})
    for model in (search.fit(features, outcome), FrozenEstimator(search)):
        with pytest.raises(CutlineError, match="has its own threshold"):
            wrapped(model)
