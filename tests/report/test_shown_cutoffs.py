"""What is said of a cut-off, or of a range of cut-offs or cost ratios, holds when it is tried."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cutline
from cutline.core.decision.choice import Criterion
from cutline.core.decision.comparing.alternatives import available, every_rule
from cutline.core.decision.comparing.ratio_sweep import sweep_of
from cutline.core.decision.decision import decide
from cutline.core.interaction.score_axis import ScoreScale
from cutline.core.report.figures.steps import along_score
from cutline.core.report.overview.cautions import cautions
from cutline.core.report.overview.rule import exact_rule, rule_lines
from cutline.core.report.planning.tables import sizes_table
from cutline.core.report.tables.criteria_table import criteria_table
from cutline.core.report.tables.cutoff_tables import cutoff_cell
from cutline.core.report.text.sentences import observed_caption
from tests.evidence.samples import analysis_of, calibrated, decision_of
from tests.records.making import pages_of


def laboratory(centre, spread, decimals):
    rng = np.random.default_rng(0)
    event = rng.random(900) < 0.3
    value = (centre + spread * (rng.normal(size=900) + event)).round(decimals)
    return pd.DataFrame({"y": event, "value": value, "part": np.tile(["a", "b"], 450)})


@pytest.mark.parametrize("split", [{}, {"split": "part", "choose_on": "a", "report_on": "b"}])
@pytest.mark.parametrize("marker", [(7.38, 0.05, 3), (138, 3, 1), (1.018, 0.006, 3), (50, 9, 6)])
def test_every_rule_s_cutoff_as_shown_flags_the_people_in_its_row(marker, split):
    frame = laboratory(*marker)
    study = cutline.read(frame, outcome="y", score="value", **split)
    decision = study.decide(cost_ratio=3, bootstrap=50)._decision
    values = frame["value"][frame["part"] == "b"] if split else frame["value"]
    fitted = [x for x in available(every_rule(decision)) if math.isfinite(x.cutoff.level)]
    assert len(fitted) > 8
    for each in fitted:
        cell, counts = cutoff_cell(decision, each), each.point.counts
        assert (values >= float(cell.text)).sum() == counts.tp + counts.fp
        ends = decision.stability(0, each.cutoff)
        if ends and np.isfinite(ends).all() and ends[0] < each.cutoff.threshold < ends[1]:
            low, high = map(float, cell.note.split(" to "))
            assert low <= float(cell.text) <= high
            assert low < high


def test_the_risk_at_a_cutoff_is_not_put_at_a_rounder_score_that_others_have():
    study = cutline.read(laboratory(1.018, 0.006, 3), outcome="y", score="value")
    decision = study.decide(threshold=1.022, bootstrap=0)._decision
    assert "whose value is 1.022," in observed_caption(decision)


@pytest.mark.parametrize("ratio", [4, 9])
def test_criteria_that_hold_at_the_stated_ratio_are_said_to(ratio):
    analysis = analysis_of(*calibrated(0, 20_000))
    plain = decision_of(analysis, ratio)
    keys = ("sensitivity", "specificity")
    criteria = tuple(Criterion(x, at_least=plain.point.value(x) - 1e-6) for x in keys)
    decision = decide(analysis, replace(plain.choice, criteria=criteria))
    assert not sweep_of(decision).acceptable
    note = criteria_table(decision, sweep_of(decision)).note
    assert note == f"All hold at cost ratios of about {ratio}."


@pytest.mark.parametrize("today", ["nurse", "doctor"])
def test_the_first_comparator_is_current_practice_however_it_is_given(today):
    frame = laboratory(50, 9, 0).assign(doctor=lambda x: x["value"] > 55)
    both = ["nurse=0.8,0.7", "doctor"][:: 1 if today == "nurse" else -1]
    study = cutline.read(frame, outcome="y", score="value", comparator=both)
    assert study.decide(cost_ratio=3, bootstrap=0).to_dict()["current_practice"]["name"] == today


def test_a_range_of_equally_good_cutoffs_is_not_stretched_across_a_dip():
    """At a cost ratio of 1, net benefit peaks at 6 and 7, and again at 3."""
    cases, controls = [0, 0, 200, 0, 0, 2, 300], [900, 300, 0, 100, 101, 0, 0]
    score = np.tile(np.arange(1, 8), 2).repeat([*cases, *controls])
    study = cutline.from_arrays(np.arange(len(score)) < sum(cases), score)

    def span(**more):
        return study.decide(cost_ratio=1, bootstrap=0, **more).to_dict()["equally_good"]

    assert span() == span(current=3) == [6, 7]
    assert span(threshold=3) is None


@pytest.mark.parametrize("has_gaps", [False, True])
def test_cutoffs_by_group_say_what_becomes_of_someone_with_no_group(has_gaps, tmp_path):
    frame = laboratory(50, 9, 0)
    frame.loc[: 99 if has_gaps else -1, "part"] = None
    decision = cutline.read(frame, outcome="y", score="value").decide(by="part", cut="a=50,b=60")
    said = "is not known, the rule still applies, except between"
    assert (said in " ".join(rule_lines(decision._decision))) == has_gaps
    record = decision.record("Agreed.")
    record.save(tmp_path / "r.pdf")
    assert " ".join(pages_of(tmp_path / "r.pdf")).count(said) == 1 + has_gaps
    unknown = pd.DataFrame({"value": [49, 55, 60, 55], "part": [None, None, None, "a"]})
    assert [x if isinstance(x, str) else None for x in record.apply(unknown)] == [
        "not flagged",
        None,
        "flagged",
        "flagged",
    ]


def test_a_study_s_size_is_that_for_the_rate_printed_beside_it():
    study = cutline.from_arrays(np.arange(400) < 60, np.where(np.arange(400) % 340 < 56, 0.9, 0.1))
    decision = study.decide(rule="min-sensitivity:0.9", bootstrap=0)._decision
    (row,) = (x for x in sizes_table(decision).rows if "truly" in x.cells[0].note)
    assert row.cells[0].note == "if it is truly 92.6%; 93.3% was seen here"
    cases = int(row.cells[2].text)
    allowed = stats.binom.ppf(0.05, cases, 0.1) - 1
    assert stats.binom.cdf(allowed, cases, 1 - 0.926) == pytest.approx(0.8, abs=0.01)


@pytest.mark.parametrize(("threshold", "title"), [(75, "worse than"), (54, "no better than")])
def test_a_rule_that_is_clearly_worse_than_today_is_said_to_be(threshold, title):
    study = cutline.read(laboratory(50, 9, 0), outcome="y", score="value")
    best = study.decide(cost_ratio=3, rule="min-cost", bootstrap=0).threshold
    assert best != threshold
    decision = study.decide(cost_ratio=3, threshold=threshold, current=best, bootstrap=200)
    assert f"Overall, it is {title} today" in [x.title for x in cautions(decision._decision)]


@pytest.mark.parametrize(
    ("scores", "threshold", "why"),
    [
        (["value", "scan"], 55, "There it would flag no one."),
        (["risk", "value"], 0.5, "There it would flag everyone."),
        (["risk", "centred"], 0.5, "But only one of the two is a risk."),
        (["value", "scan"], [55, "auto"], None),
        (["value", "again"], 55, None),
    ],
)
def test_one_cutoff_for_scores_of_different_kinds_is_a_warning(scores, threshold, why):
    frame = laboratory(50, 9, 0)
    value = frame["value"]
    frame = frame.assign(scan=value > 52, risk=value / 100, centred=value - 50, again=value + 1)
    study = cutline.read(frame, outcome="y", score=scores)
    found = cautions(study.decide(cost_ratio=3, threshold=threshold, bootstrap=0)._decision)
    said = [each.message for each in found if each.code == "unfair-rival"]
    assert said == [f"It was given the same cut-off as “{scores[0]}”. {why}"] * bool(why)


def test_a_copy_of_the_score_is_not_said_to_do_better():
    frame = laboratory(50, 9, 0).assign(again=lambda x: x["value"])
    study = cutline.read(frame, outcome="y", score=["value", "again"])
    found = cautions(study.decide(cost_ratio=3, threshold=54, bootstrap=0)._decision)
    (said,) = (each.message for each in found if each.code == "close-call")
    assert said == "In this study, “again” does just as well."


def test_a_series_with_labels_is_read_by_them():
    frame = laboratory(50, 9, 0).assign(risk=lambda x: x["value"] / 100)
    study, own = cutline.read(frame, outcome="y", score="risk"), {"b": 0.6, "a": 0.5}
    flagged = (frame["risk"] >= frame["part"].map(own)).sum()
    for cut in (pd.Series(own), [pd.Series(own)]):
        found = study.decide(by="part", cut=cut, bootstrap=0)
        assert found.to_dict()["data"]["by_action"][1] == flagged
    coded = cutline.read(frame.assign(part=1 + (frame["part"] == "b")), outcome="y", score="risk")
    found = coded.decide(by="part", cut=[pd.Series({2: 0.6, 1: 0.5}, dtype="float32")], bootstrap=0)
    assert found.to_dict()["data"]["by_action"][1] == flagged
    declared = frame.assign(part=pd.Categorical(1 * (frame["part"] == "b"), [1, 0], ordered=True))
    coded = cutline.read(declared, outcome="y", score="risk")
    found = coded.decide(by="part", cut=[pd.Series({0: 0.5, 1: 0.6})], bootstrap=0)
    assert found.to_dict()["data"]["by_action"][1] == flagged
    assert study.decide(costs=pd.Series({"tp": 0, "fn": 9, "fp": 1, "tn": 0})).threshold == 0.1
    assert study.decide(costs=pd.Series([0, 1, 9, 0])).threshold == 0.1
    with pytest.raises(cutline.CutlineError, match="not a DataFrame"):
        study.decide(by="part", cut=pd.DataFrame({0: [0.5, 0.6]}))
    with pytest.raises(cutline.CutlineError, match="in the order of the scores"):
        study.decide(threshold=pd.Series({"risk": 0.5}))


def test_the_selected_group_s_marker_has_its_name_and_its_cutoff():
    study = cutline.read(laboratory(50, 9, 0), outcome="y", score="value")
    decision = study.decide(by="part", cut=["a=50,b=55"], bootstrap=0)._decision
    marks = along_score(decision, lambda _: 0.0)
    assert [each.label for each in (marks.point, *marks.others)] == ["a: 50", ""]


def test_rounding_is_named_if_it_is_what_stands_in_the_way_of_the_targets():
    study = cutline.read(laboratory(50, 9, 0), outcome="y", score="value")
    rule = "min-sensitivity:0.6+min-specificity:0.6"
    assert 50 < study.decide(rule=rule, bootstrap=0).threshold < 60
    with pytest.raises(cutline.CutlineError, match="but one in between does"):
        study.decide(rule=rule, round_to=10, bootstrap=0)
    with pytest.raises(cutline.CutlineError, match="Relax one of them"):
        study.decide(rule=rule.replace("0.6", "0.9"), round_to=10, bootstrap=0)


@pytest.mark.parametrize("levels", ["2,3,4a,4b,5", "0,1,2,3,4"])
def test_a_level_that_is_a_number_is_not_taken_for_a_place(levels):
    order = levels.split(",")
    places = (frame := laboratory(2, 1, 0))["value"].clip(0, 4).astype(int)
    study = cutline.read(
        frame.assign(value=np.take(order, places)), outcome="y", score="value", levels=levels
    )
    for asked in ({"threshold": 3}, {"cut": ["3"]}):
        decision = study.decide(**asked, bootstrap=0)
        assert decision.tp + decision.fp == (places >= order.index("3")).sum()
    with pytest.raises(cutline.CutlineError, match="one of its words"):
        study.decide(threshold=1.5, bootstrap=0)
    rule = {"action": ["home", "admit"], "otherwise": "home", "when": ["admit: value >= 3"]}
    said = study.decide(**rule, bootstrap=0).to_dict()["warnings"]
    assert "levels-by-place" in [each["code"] for each in said]
    zones = study.decide(action=["home", "test", "admit"], cut=["3", order[-1]], bootstrap=0)
    assert "when value >= “3”: test" in exact_rule(zones._decision)
    assert list(zones.threshold_table()["value >="]) == order[::-1]
    with pytest.raises(cutline.CutlineError, match="cannot be rounded"):
        study.decide(rule="min-cost", cost_ratio=4, round_to=2, bootstrap=0)


@pytest.mark.parametrize(("levels", "is_warned"), [("4,3,2,1,0", True), ("0,1,2,3,4", False)])
def test_numbered_levels_that_fall_are_a_warning(levels, is_warned):
    frame = laboratory(2, 1, 0).assign(value=lambda x: x["value"].clip(0, 4).astype(int))
    decision = cutline.read(frame, outcome="y", score="value", levels=levels).decide(threshold=2)
    assert ("falling-levels" in [x.code for x in cautions(decision._decision)]) == is_warned


@pytest.mark.parametrize(("lower_is_positive", "word"), [(False, "c"), (True, "b")])
def test_a_cutoff_between_two_words_is_named_by_the_one_that_it_flags(lower_is_positive, word):
    scale = ScoreScale(1, 4, False, words=tuple("abcd"), lower_is_positive=lower_is_positive)
    assert scale.word_at(2.5) == word


def test_bands_of_numbered_levels_and_an_option_s_cutoff_are_not_misread_in_silence():
    frame = laboratory(2, 1, 0).assign(value=lambda x: x["value"].clip(0, 4).astype(int))
    study = cutline.read(frame, outcome="y", score="value", levels="0,1,2,3,4")
    banded = study.decide(by="value:2", cut=["1,4"], bootstrap=0)
    assert "levels-by-place" in [each["code"] for each in banded.to_dict()["warnings"]]
    worded = frame.assign(value=np.take(list("abcde"), frame["value"]))
    study = cutline.read(worded, outcome="y", score="value", levels="a,b,c,d,e")
    with pytest.raises(cutline.CutlineError, match="one of its words"):
        study.decide(threshold="c", bootstrap=0).record(
            "Agreed.", options=[{"name": "Ninth", "cost_ratio": 3, "thresholds": [9]}]
        )
