"""A pathway or costs by row, where each person counts once by a summary of their scores."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import CutlineError
from cutline.core.data.covariates import ColumnNames
from cutline.core.decision.keep_choice import with_notes
from cutline.core.reading.people import reducing
from cutline.core.records.checking.matching import read_again
from cutline.core.records.writing import Writing
from cutline.core.report.text.setting import prevalence_question
from tests.records.making import edit, recorded

pytestmark = pytest.mark.filterwarnings("ignore:.*judged by its own score")

_RNG = np.random.default_rng(0)
_ILL = np.repeat(_RNG.random(150) < 0.3, 4)
VISITS = pd.DataFrame(
    {
        "patient": np.repeat(np.arange(150), 4),
        "hour": np.tile(range(4), 150),
        "outcome": _ILL * 1,
        "risk": _RNG.beta(1 + _ILL, 4).round(2),
        "other": _RNG.beta(1 + _ILL, 4).round(2),
        "age": np.repeat(_RNG.integers(10, 90, 150), 4),
        "pulse": _RNG.integers(60, 130, 600),
    }
)
DATA = {"person": "patient", "at": "hour", "score": ["risk", "other"]}


def pathway(condition):
    return {"action": ["wait", "flag"], "when": [f"flag: {condition}"], "otherwise": "wait"}


def each_person(how):
    summaries = {"risk": how, "other": how, "age": "first", "pulse": "first", "outcome": "max"}
    return VISITS.groupby("patient").agg(summaries).round(10)


def flagged(record):
    return record.to_dict()["evaluation"]["data"]["by_action"][1]


@pytest.mark.parametrize("how", ["max", "min", "mean", "first", "last"])
@pytest.mark.parametrize(
    "choice",
    [
        pathway("risk >= 0.2 AND age >= 18"),
        pathway("risk >= 0.4 OR other >= 0.3"),
        pathway("other >= 0.2 AND pulse > 90"),
        {"costs": (0, 100, "age", 0)},
    ],
)
def test_it_flags_those_whom_their_summary_would_flag(how, choice):
    record = recorded(VISITS, DATA | {"per_person": how}, choice)
    expected = recorded(each_person(how), {"score": DATA["score"]}, choice)
    assert flagged(record) == flagged(expected)
    assert list(record.apply(each_person(how))) == list(expected.apply(each_person(how)))
    assert record.verify(VISITS[::-1]) == []


def test_it_needs_no_times_for_that():
    choice = pathway("risk >= 0.5 AND age >= 18")
    record = recorded(VISITS, {"person": "patient", "per_person": "max"}, choice)
    assert flagged(record) == len(each_person("max").query("risk >= 0.5 and age >= 18"))


def test_a_review_sums_up_every_score_that_the_rule_names():
    record = recorded(VISITS, DATA | {"per_person": "max"}, pathway("risk >= 0.7 OR other >= 0.5"))
    assert record.review(VISITS.drop(columns="hour")).to_dict()["drifted"] == []


def test_the_record_says_which_columns_count_by_their_first_value():
    record = recorded(VISITS, DATA | {"per_person": "max"}, pathway("other >= 0.2 AND pulse > 90"))
    assert "first known value of “pulse”," in " ".join(record.sql_notes())
    assert "their first value counts" in str(record.to_dict()["exhibits"])


def test_an_earlier_record_that_went_by_the_first_score_still_verifies(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(reducing, "_named_scores", lambda _: ColumnNames())
        record = recorded(VISITS, DATA | {"per_person": "max"}, pathway("risk >= 0.3 AND age > 0"))
        record.save(path := tmp_path / "r.json")
    assert cutline.load_record(path).verify(VISITS) != []
    edit(path, "provenance.methods", 7, reseal=True)
    earlier = cutline.load_record(path)
    assert earlier.verify(VISITS) == []
    assert "counted people in another way" in str(earlier.review(VISITS))
    assert "An earlier Cutline" in " ".join(earlier.sql_notes())
    replayed = read_again(earlier._record, VISITS)
    assert "misreading" in [each.code for each in replayed.origin.notes]


@pytest.mark.parametrize("how", ["max", "last"])
@pytest.mark.parametrize(
    ("words", "data"),
    [(["low", "mid", "high"], {"levels": ["low", "mid", "high"]}), (["no", "no", "yes"], {})],
)
def test_a_score_in_words_is_summed_up_too(how, words, data):
    frame = VISITS.assign(rank=np.digitize(VISITS["risk"], [0.2, 0.4]))
    frame["risk"] = np.take(words, frame["rank"])
    data = DATA | data | {"score": "risk", "per_person": how}
    record = recorded(frame, data, pathway(f"risk = '{words[2]}' OR age >= 80"))
    people = frame.groupby("patient").agg({"rank": how, "age": "first"})
    assert flagged(record) == len(people.query("rank == 2 or age >= 80"))
    assert "first known value of “age”," in " ".join(record.sql_notes())


@pytest.mark.parametrize("how", ["max", "mean", "first", "last"])
@pytest.mark.parametrize("choice", [{"threshold": 0.3}, pathway("risk >= 0.4 OR other >= 0.3")])
def test_each_score_is_summed_up_over_the_rows_that_have_it(how, choice):
    rng = np.random.default_rng(1)
    frame = VISITS.assign(nurse=(VISITS["pulse"] > 110) * 1.0)
    for name in ("risk", "other", "nurse"):
        frame[name] = frame[name].mask(rng.random(len(frame)) < 0.5)
    summaries = {"risk": how, "other": how, "nurse": how.replace("mean", "max"), "outcome": "max"}
    people = frame.groupby("patient").agg(summaries).round(12)
    data = {"score": DATA["score"], "comparator": "nurse"}
    found = recorded(frame, DATA | data | {"per_person": how}, choice).to_dict()["evaluation"]
    expected = recorded(people, data, choice).to_dict()["evaluation"]
    assert found["data"]["exclusions"] == expected["data"]["exclusions"] != []
    assert found["data"]["by_action"] == expected["data"]["by_action"]
    for ours, theirs in zip(found["models"], expected["models"], strict=True):
        assert ours["measures"]["auroc"] == theirs["measures"]["auroc"]
        assert all(ours["point"][x] == theirs["point"][x] for x in ("tp", "fp", "fn", "tn"))


def test_today_s_record_must_have_gone_by_the_same_values(tmp_path):
    def beside(path, **data):
        return recorded(VISITS, DATA | data, {"threshold": 0.3, "current": str(path)})

    choice = pathway("risk >= 0.4 OR other >= 0.3")
    recorded(VISITS, DATA | {"per_person": "max"}, choice).save(path := tmp_path / "r.json")
    assert "Today" in str(beside(path, per_person="max").to_dict()["exhibits"])
    with pytest.raises(CutlineError, match=r"highest score, and .* for each person's first"):
        beside(path, per_person="first")
    with pytest.raises(CutlineError, match="“other” is one of the scores, and here it is not"):
        beside(path, per_person="max", score="risk")


def test_someone_never_scored_counts_if_the_pathway_decides_without_the_score():
    frame = VISITS.assign(risk=VISITS["risk"].mask(VISITS["age"] >= 70))
    data = {"person": "patient", "per_person": "max"}
    record = recorded(frame, data, pathway("age >= 70 OR risk >= 0.5"))
    assert flagged(record) == len(each_person("max").query("age >= 70 or risk >= 0.5"))


def test_another_summary_questions_the_written_reasons():
    highest, lowest = (
        cutline.read(VISITS, outcome="outcome", **DATA, per_person=how).decide(
            threshold=0.3, bootstrap=0
        )
        for how in ("max", "min")
    )
    writing = Writing.continuing(highest.record("One high score is enough.")._record)
    assert [writing.is_outdated_by(x._decision) for x in (highest, lowest)] == [False, True]


def test_an_earlier_reading_s_note_on_first_values_is_not_kept():
    cohort = cutline.read(VISITS, outcome="outcome", **DATA, per_person="max")._cohort
    stale = reducing.first_value_note("risk", np.ones(3, bool))
    assert with_notes(cohort, (stale,)).origin.notes == cohort.origin.notes


def test_the_question_about_prevalence_is_of_the_people_whom_the_pathway_decides():
    frame = each_person("max")
    frame["risk"] = frame["risk"].mask((frame["age"] >= 50) & (frame["outcome"] == 1))
    study = cutline.read(frame, outcome="outcome", score="risk")
    decision = study.decide(bootstrap=0, **pathway("age >= 50 OR risk >= 0.5"))
    assert f"{frame['outcome'].mean():.1%}" in prevalence_question(decision._decision)[0]
