"""Weights, groups, splits, follow-up, classes and candidates, and who is left out."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
from scipy.special import softmax

from cutline.core.data.cohort import Exclusion
from tests.reading.samples import codes, people, read, refusal, scores, text_of

Y, RISK = [1, 0, 1, 0], [0.9, 0.1, 0.7, 0.4]


def test_people_are_left_out_under_their_first_reason_by_outcome_and_weight():
    cohort = read(
        "outcome,a,b,reader,w\n1,.9,.8,yes,2\n0,.1,.2,no,3\n,.5,,no,4\n1,,,no,5\n0,.3,,no,6\n"
        "0,.3,.3,,7\n1,,,,0\n",
        score=("a", "b"),
        comparator=("reader",),
        weight="w",
    )
    assert cohort.origin.exclusions == (
        Exclusion("no outcome", unknown=4),
        Exclusion("no value for a", cases=5),
        Exclusion("no value for b", controls=6),
        Exclusion("no value for reader", controls=7),
    )
    assert (cohort.weight.tolist(), cohort.comparators[0].values.tolist()) == ([2, 3], [1, 0])
    unknown = cohort.left_out_levels(known=False)
    assert (unknown.levels.tolist(), unknown.weight.tolist()) == ([0.5], [4])


def test_a_group_by_file_counts_the_same_people_without_a_flag():
    events, risks = people(300)
    rows = [
        (None if at < 9 else int(e), round(r, 1))
        for at, (e, r) in enumerate(zip(events, risks.tolist(), strict=True))
    ]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE scored (outcome, risk)")
        database.executemany("INSERT INTO scored VALUES (?, ?)", rows)
        grouped = database.execute("SELECT outcome, risk, COUNT(*) FROM scored GROUP BY 1, 2")
        text = "outcome,risk,COUNT(*)\n" + "".join(f"{o},{r},{n}\n" for o, r, n in grouped)
    counted, listed = read(text), read("outcome,risk\n" + "".join(f"{o},{r}\n" for o, r in rows))
    assert sorted(np.repeat(scores(counted), counted.weight.astype(int))) == sorted(scores(listed))
    assert (counted.events, counted.origin.exclusions) == (listed.events, listed.origin.exclusions)
    assert (codes(counted), listed.origin.options.weight) == (["counted-rows"], "")


def test_a_possible_weight_is_asked_about_but_a_body_weight_is_not():
    text = text_of(outcome=Y, risk=RISK, weight=[3, 40, 2, 25])
    assert 'set --weight to ""' in refusal(text)
    assert (read(text, weight="").size, read(text, weight="weight").size) == (4, 70)
    bodies = read(text_of(id="abcd", outcome=Y, risk=RISK, weight=[71, 80, 62, 95]))
    assert (bodies.size, codes(bodies)) == (4, [])
    assert codes(read(text_of(id="abcd", outcome=Y, risk=RISK, n=[3, 1, 2, 9]))) == [
        "count-ignored"
    ]


def test_weights_must_be_present_and_not_negative_and_fractions_are_noted():
    def weighted(*weights):
        return text_of(outcome=Y, risk=RISK, w=weights)

    assert "-2 in line 3" in refusal(weighted(1, -2, 1, 1), weight="w")
    assert "no weight in line 4" in refusal(weighted(1, 2, "", 1), weight="w")
    assert codes(read(weighted(1, 2.5, 1, 1), weight="w")) == ["fractional-weights"]


def test_groups_are_in_natural_order_with_the_unrecorded_last():
    text = text_of(outcome=[*Y, 1], risk=[*RISK, ""], ward=["W10", "", "W2", "w2 ", "W5"])
    group = read(text, group="ward").factors[0]
    assert (group.names, group.codes.tolist()) == (("W2", "W10", "(not recorded)"), [1, 2, 0, 0])


def test_a_comparator_may_use_the_words_of_the_outcome():
    text = text_of(outcome=["Poor", "Good"] * 2, risk=RISK, reader=["poor", "Poor", "Good", "Good"])
    cohort = read(text, positive="Poor", comparator=("reader",))
    assert cohort.comparators[0].values.tolist() == [1, 1, 0, 0]


SPLIT = "outcome,risk,part\n1,.9,train\n0,.1,train\n1,,train\n1,.7,test\n0,.4,test\n,.5,test\n"


def test_with_a_split_each_part_has_its_own_rows_and_exclusions():
    cohort = read(SPLIT, split="part")
    assert (scores(cohort), scores(cohort.choosing)) == ([0.7, 0.4], [0.9, 0.1])
    assert cohort.origin.exclusions == (Exclusion("no outcome", unknown=1),)
    assert cohort.choosing.origin.exclusions == (Exclusion("no value for risk", cases=1),)
    assert (cohort.origin.options.choose_on, cohort.origin.options.report_on) == ("train", "test")


def test_a_split_needs_two_different_parts_with_both_outcomes():
    three = SPLIT + "1,.8,tune\n"
    assert "--choose-on" in refusal(three, split="part")
    assert "are the same" in refusal(SPLIT, split="part", choose_on="test", report_on="TEST")
    assert 'only one outcome in the part "tune"' in refusal(
        three, split="part", choose_on="tune", report_on="test"
    )
    assert codes(read(three, split="part", choose_on="train", report_on="test")) == [
        "outside-split"
    ]


TIMED = "status,risk,time\n1,.9,1\n0,.1,5\n2,.7,2\n0,.4,0.5\n1,.6,4\n0,.2,\n"


def test_follow_up_tells_events_from_competing_events_and_censoring():
    cohort = read(TIMED, outcome="status", time="time", horizon=3, competing="2")
    assert cohort.event.tolist() == [True, False, False, False, True]
    assert cohort.follow_up.competing.tolist() == [False, False, True, False, False]
    assert cohort.follow_up.time.tolist() == [1, 5, 2, 0.5, 4]
    assert cohort.origin.exclusions == (Exclusion("no follow-up time", controls=1),)


def test_everyone_may_have_the_event_if_some_have_it_after_the_horizon():
    assert read("event,risk,t\n1,.9,1\n1,.1,5\n", time="t", horizon=3).events == 2


def test_unused_follow_up_time_is_noted():
    assert codes(read(TIMED.replace("\n2,", "\n0,"))) == ["follow-up-ignored"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"time": "time"}, "--horizon"),
        ({"horizon": 3}, "--time"),
        ({"competing": "2"}, "--time"),
        ({"time": "time", "horizon": 0}, "above zero"),
        ({"time": "time", "horizon": float("nan")}, "above zero"),
        ({"time": "time", "horizon": 6}, "beyond all follow-up"),
        ({"time": "time", "horizon": 0.7}, "no events by the horizon"),
        ({"time": "time", "horizon": 3, "competing": "1"}, "both the event and the competing"),
        ({"score": ("status",)}, "given twice"),
        ({"choose_on": "a"}, "--split"),
    ],
)
def test_options_that_cannot_work_are_refused(options, expected):
    assert expected in refusal(TIMED, outcome="status", positive="1", **options)


def test_a_negative_time_is_refused():
    assert "-1 in line 2" in refusal("event,risk,t\n1,.9,-1\n0,.1,5\n", time="t", horizon=3)


CLASSES = (("cat", "a"), ("dog", "b"), ("hen", "c"))
HEADING = "kind,a,b,c\n"
SHARES = HEADING + "Dog,.2,.7,.1\nCat,.6,.3,.1\nHen,.33,.33,.33\nCat,,.5,.5\n"


def test_classes_act_on_the_first_unless_told():
    cohort = read(SHARES, classes=CLASSES)
    assert (scores(cohort), cohort.event.tolist()) == ([0.2, 0.6, 0.33], [False, True, False])
    assert cohort.classes.truth.names == ("Cat", "Dog", "Hen")
    assert cohort.classes.truth.codes.tolist() == [1, 0, 2]
    assert (codes(cohort), cohort.origin.excluded) == (["first-class"], 1)
    assert read(SHARES, classes=CLASSES, positive="dog").scores[0].name == "b"


def test_class_logits_go_through_a_softmax():
    cohort = read("kind,a,b,c\ncat,900,899,-3\ndog,0,2,1\nhen,-1,0,4\n", classes=CLASSES)
    expected = softmax([[900, 899, -3], [0, 2, 1], [-1, 0, 4]], axis=1)
    assert cohort.classes.probabilities == pytest.approx(expected, rel=1e-14)
    assert (cohort.scores[0].units.scale, cohort.origin.options.scale) == (
        "probability",
        ("logit",),
    )


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (SHARES + "Fox,.2,.7,.1\n", {}, '"Fox"'),
        (SHARES + "Cat,.2,.5,.1\n", {}, "add up to 0.8"),
        (SHARES + "Cat,2,.7,.1\n", {}, "2 in line 6"),
        (HEADING + "cat,300,150,50\ndog,20,400,80\nhen,0,1,499\n" * 2, {}, "such as votes"),
        (HEADING + "cat,3,1,0\ndog,2,4,1\nhen,0,1,2\n" * 2, {}, "such as votes"),
        (HEADING + "cat,6.5,2.5,1\ndog,2,7.2,.7\nhen,0,1.1,8.9\n", {}, "such as votes"),
        (SHARES, {"lower_is_positive": True}, "--lower-is-positive"),
        (SHARES, {"candidates": "?"}, "--candidates"),
        (SHARES, {"horizon": 2}, "follow-up time"),
        (SHARES, {"scale": ("raw",)}, "not raw"),
    ],
)
def test_classes_that_do_not_add_up_are_refused(text, options, expected):
    assert expected in refusal(text, classes=CLASSES, **options)


def test_candidates_are_chosen_by_a_pattern_in_the_order_of_the_file():
    text = text_of(outcome=Y, **{f"epoch_{n}": RISK for n in range(13, 0, -1)}, final=RISK)
    cohort = read(text, score=("epoch_*",))
    assert [each.name for each in cohort.candidates] == [f"epoch_{n}" for n in range(13, 0, -1)]
    assert (cohort.scores, cohort.origin.options.candidates) == ((), "epoch_*")
    both = read(text, score=("final",), candidates="epoch_1?")
    assert len(read(text, **vars(both.origin.options)).candidates) == 4
    assert "matches 1 of" in refusal(text, candidates="fin*")
    assert "--candidates" in refusal(text, score=tuple(each.name for each in cohort.candidates))
