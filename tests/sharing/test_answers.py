import textwrap

import numpy as np
import pytest

import cutline
from cutline.core.errors import CutlineError
from tests.people.timelines import TIMED, stays
from tests.sharing.pages import (
    FRAME,
    KINDS,
    PATHWAY,
    THREE,
    answer_to,
    as_line,
    place_of,
    share,
    share_kind,
    states_of,
    study_of,
)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    return share(tmp_path_factory.mktemp("page"), question="Who is flagged?")


def recorded(reply, data=None, frame=None, details=None, **choice):
    decision = study_of(data, frame).decide(**({"cost_ratio": 9, "bootstrap": 0} | choice))
    return decision.record("Agreed.", reply=reply, **(details or {})).to_dict()


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_the_record_keeps_each_view_with_the_counts_that_its_reader_saw(tmp_path, kind):
    path, decide = share_kind(tmp_path, kind)
    stops = states_of(path)["sliders"][0]["stops"]
    replies = [answer_to(path, at, name=f"Dr {at}") for at in (1, len(stops) - 2)]
    decide().record("Agreed.", reply=replies).save(tmp_path / "r.json")
    exhibits = cutline.load_record(tmp_path / "r.json").to_dict()["exhibits"]
    for row, stop in zip(
        exhibits["tables"]["stakeholders"]["rows"], (stops[1], stops[-2]), strict=True
    ):
        found, _, needless = (
            x["text"].replace("<1", "0").replace(",", "") for x in row["cells"][2:5]
        )
        assert [float(found), float(needless)] == stop["counts"][0]["shown"][:2]
    assert "lead to a different decision for" in exhibits["sentences"]["stakeholders"]


GAPS = FRAME.assign(age=FRAME["age"].mask(FRAME.index % 20 == 0))
PATH = PATHWAY | {"when": "test: risk >= 0.3 or age >= 70"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("frame", "shared", "later"),
    [
        (GAPS, PATH, PATH),
        (GAPS, *[PATHWAY | {"when": "test: risk >= ? or age >= 70", "cost_ratio": 3}] * 2),
        (FRAME, {"rule": "min-sensitivity:0.9", "round_to": 0.1}, {"cost_ratio": 2}),
        (
            FRAME,
            {"rule": "min-cost", "cost_ratio": 3},
            {"rule": "min-cost", "cost_ratio": 3, "round_to": 0.1},
        ),
    ],
)
def test_a_view_keeps_its_counts_despite_missing_values_or_other_rounding(
    tmp_path, frame, shared, later
):
    study = study_of(frame=frame)
    path = share(tmp_path, study, shared, move="risk" if shared is PATH else None)
    stops = states_of(path)["sliders"][0]["stops"]
    replies = [answer_to(path, at, name=str(at)) for at in range(len(stops))]
    record = study.decide(**later, bootstrap=0).record("x", reply=replies).to_dict()
    rows = record["exhibits"]["tables"]["stakeholders"]["rows"]
    found = [[float(row["cells"][at]["text"].replace("<1", "0")) for at in (2, 4)] for row in rows]
    assert found == [stop["counts"][0]["shown"][:2] for stop in stops]


def test_views_of_two_cut_offs_differ_on_those_whom_any_two_treat_differently(tmp_path):
    choice, study = (
        {"action": THREE, "cut": [15, 40], "bootstrap": 0},
        study_of({"score": "marker"}),
    )
    path, places = share(tmp_path, study, choice), [(3, 10), (15, 20), (8, 25)]
    replies, sliders = [answer_to(path, *each) for each in places], states_of(path)["sliders"]
    views = [
        [sliders[at]["stops"][x]["answer"]["steps"][0]["cutoff"] for at, x in enumerate(each)]
        for each in places
    ]
    said = study.decide(**choice).record("x", reply=replies).to_dict()["exhibits"]["sentences"]
    actions = np.array([np.digitize(FRAME["marker"], each) for each in views])
    people = round(1000 * np.ptp(actions, axis=0).astype(bool).mean())
    assert f"different decision for {people} people in every 1,000" in said["stakeholders"]


def test_an_answer_survives_a_mail_and_counts_once(page, tmp_path):
    line = answer_to(page, place_of(page, "5"), comment="Why not?")
    quoted = "\r\n> ".join(["Dear Ann,", *textwrap.wrap(line, 40), "Yours"])
    for at, encoding in enumerate(("utf-8-sig", "utf-16", "cp1252")):
        (tmp_path / f"{at}.txt").write_text(f"Voilà. {quoted}\n{line}", encoding)
    record = recorded([line, quoted, *tmp_path.glob("*.txt")], rule="min-sensitivity:0.9")
    assert record["format_version"] == 1
    assert record["choice"]["stakeholders"] == [
        {"name": "Dr A", "preference": {"ratio": "5"}, "comment": "Why not?"}
    ]


def test_the_order_of_the_rows_and_further_columns_make_no_other_data(page):
    data, frame = {"score": ["risk", "marker"], "group": "sex"}, FRAME.iloc[::-1]
    assert recorded(answer_to(page, 3), data, frame)["choice"]["stakeholders"]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"frame": FRAME.iloc[1:]}, "other rows"),
        ({"data": {"score": "marker"}}, "another score"),
        ({"data": {"positive": "0"}}, "other rows"),
        ({"data": {"prevalence": 0.1}}, "another prevalence"),
        ({"volume": "100/day", "capacity": "20/day"}, "capacity"),
        ({"data": {"scale": "raw"}}, "another score"),
        ({"by": "sex"}, "other actions, groups, tests"),
        ({"action": THREE, "cut": [0.1, 0.5], "cost_ratio": None}, "other actions"),
        ({"details": {"question": "Who is admitted?"}}, "another question"),
    ],
)
def test_an_answer_to_something_else_is_refused_by_name(page, tmp_path, other, cause):
    (tmp_path / "ann.txt").write_text(answer_to(page, 3, name="Ann"))
    with pytest.raises(CutlineError, match=f"“ann.txt” holds an answer from “Ann” that .*{cause}"):
        recorded(tmp_path / "ann.txt", **other)


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        {"name": " \x00"},
        {"name": "x" * 81},
        {"name": 7},
        {"comment": "x" * 1001},
        {"version": 2},
        {"extra": 1},
        {"page": {}},
        {"before": "1e999999999"},
        {"steps": []},
        {"steps": [{}]},
        {"steps": [{"ratio": "4"}] * 2},
        *({"steps": [{"ratio": x}]} for x in ("0", "1/0", "-1", "9" * 20, "9" * 5000, 4)),
        {"steps": [{"rule": {"key": "eval"}}]},
        {"steps": [{"rule": {"key": "min-sensitivity"}}]},
        {"steps": [{"rule": {"key": "min-sensitivity", "bound": 7}}]},
        {"steps": [{"rule": {"key": "min-ppv", "bound": 0.5, "in_every": {"column": "nope"}}}]},
        {"steps": [{"rule": {"key": "youden", "also": [{"key": "risk"}]}}]},
        {"steps": [{"rule": {"key": "fixed"}}]},
        {"steps": [{"rule": {"key": "fixed"}, "cutoff": float("nan")}]},
        {"steps": [{"rule": {"key": "fixed"}, "cutoff": 7}]},
        {"steps": [{"rule": {"key": "fixed"}, "by_group": [["a", 0.1]]}]},
    ],
    ids=lambda change: str(change)[:60],
)
def test_an_answer_that_no_page_gives_is_refused(page, change):
    with pytest.raises(CutlineError, match="The pasted text holds an answer"):
        recorded(answer_to(page, 3, **change))


def test_what_is_no_answer_or_too_large_is_refused(page, tmp_path):
    (tmp_path / "large.txt").write_text(answer_to(page, 3) + " " * 2**20)
    (tmp_path / "empty.txt").write_text("Sorry, I forgot.")
    for reply, cause in (
        (tmp_path / "large.txt", "over 1 MB"),
        (tmp_path / "empty.txt", "holds no answer"),
        (tmp_path / "absent.txt", "could not be read"),
        (page, "holds no answer"),
        (answer_to(page, 3)[:-9], "cut short"),
        (as_line([[[]]]), "cut short"),
        ("".join(answer_to(page, 3, name=str(x)) for x in range(201)), "more than 200"),
    ):
        with pytest.raises(CutlineError, match=cause):
            recorded(reply)


@pytest.mark.slow
@pytest.mark.parametrize("more", [{"score": ["risk", "other"]}, {"comparator": "nurse"}])
def test_a_page_of_alerts_has_the_same_ids_with_a_further_test(tmp_path, more):
    frame = stays().eval("other = risk * 0.8").eval("nurse = risk > 0.3")

    def ids(data):
        page = share(tmp_path, cutline.read(frame, **data), {"cost_ratio": 9, "window": "12h"})
        return states_of(page)["answer"]["page"]

    assert ids(TIMED | more) == ids(TIMED)


def test_a_sure_target_is_not_counted_again_at_another_confidence(tmp_path):
    sure = share(tmp_path, choice={"rule": "sure-sensitivity:0.9", "confidence": 0.8})
    assert recorded(answer_to(sure, 1), confidence=0.8)["choice"]["stakeholders"]
    with pytest.raises(CutlineError, match="sure at another level"):
        recorded(answer_to(sure, 1))
    by_costs = share(tmp_path, choice={"cost_ratio": 4, "confidence": 0.8})
    assert recorded(answer_to(by_costs, 1))["choice"]["stakeholders"]
