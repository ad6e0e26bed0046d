"""Sentences of page one that must agree with the figures beside them."""

import numpy as np
import pytest

from cutline.core.report.figures.histogram import histogram, score_axis, usual_range
from cutline.core.report.text.people import words_of
from tests.records.making import recorded
from tests.sites.hospitals import decided, hospitals

ROWS = hospitals()
ZONES = ("rule out", "observe", "rule in")


def said(record):
    return record.to_dict()["exhibits"]["sentences"]


def warned(record):
    return {each["code"]: each["message"] for each in record.to_dict()["exhibits"]["warnings"]}


@pytest.mark.parametrize(
    ("ruling_in", "margin"),
    [
        ("min-ppv:0.5", "We left a margin on the sensitivity alone, to be 95% sure of that."),
        ("sure-specificity:0.9", "We left a margin, to be 95% sure of each target on its own."),
    ],
)
def test_a_margin_is_claimed_only_for_the_targets_that_have_one(ruling_in, margin):
    record = recorded(ROWS, choice={"action": ZONES, "cut": ("sure-sensitivity:0.9", ruling_in)})
    assert margin in record.to_dict()["justification"]


def test_a_score_is_named_when_another_was_tried():
    both = recorded(ROWS.assign(older=ROWS.risk.round(1)), {"score": ["risk", "older"]})
    assert said(both)["decision"] == "Flag if the risk from “risk” is 20% or more."
    assert said(recorded(ROWS))["decision"] == "Flag if the predicted risk is 20% or more."


@pytest.mark.parametrize(
    ("ratios", "message"),
    [
        ((4,), None),
        ((20,), "one view, and it"),
        ((4, 9, 20), "3 views, and 2 of them"),
        ((9, 20), "2 views, and each"),
    ],
)
def test_whoever_signs_is_told_of_views_that_differ(ratios, message):
    views = [{"name": f"View {ratio}", "cost_ratio": ratio} for ratio in ratios]
    expected = message and f"We recorded {message} would lead to a different rule."
    assert warned(recorded(ROWS, stakeholders=views)).get("views-differ") == expected


def test_a_site_that_is_harmed_is_told_what_did_better():
    frame = ROWS.copy()
    frame.loc[frame.hospital == "H3", "outcome"] = np.sign(np.arange(200) % 20)
    assert warned(recorded(frame, {"site": "hospital"}))["site-harm"] == (
        "At “H3” it is clearly better to flag everyone."
    )


@pytest.mark.parametrize(("ratio", "is_reason"), [(4, False), (999, True)])
def test_costs_that_favour_a_rejected_rule_are_no_reason_to_reject_it(ratio, is_reason):
    choice = {"cost_ratio": ratio, "threshold": 0.2}
    stored = recorded(ROWS, choice=choice, conclusion="act-on-everyone").to_dict()
    assert ("We count one" in stored["justification"]) == is_reason
    rows = stored["exhibits"]["tables"]["consequences"]["rows"]
    assert "Flag at 20% or more (rejected)" in [row["cells"][0]["text"] for row in rows]


def test_a_recalibrated_cut_off_is_not_given_a_second_true_risk_without_a_reason():
    record = recorded(
        ROWS.assign(risk=ROWS.risk**0.4), choice={"cost_ratio": 4, "rule": "recalibrated"}
    )
    assert warned(record)["miscalibrated"].startswith("The cut-off allows for that")


@pytest.mark.parametrize("step", [0.05, 0.1, 0.25])
def test_a_histogram_of_rounded_scores_has_no_gaps(step):
    marker = 4 + np.arange(len(ROWS)) % round(4 / step) * step
    decision = decided(ROWS.assign(risk=marker), cost_ratio=4)._decision
    model = decision.analysis.primary
    axis = score_axis(model, *usual_range(model), words_of(decision))
    _, controls = histogram(model, axis, 0, 1)
    filled = np.flatnonzero(controls.tops)
    assert len(filled) == filled[-1] - filled[0] + 1 > 10


def test_a_stated_prevalence_does_not_hide_where_the_rule_fell_short():
    frame = ROWS.copy()
    frame.loc[frame.hospital == "H3", "outcome"] = np.sign(np.arange(200) % 20)
    record = recorded(frame, {"site": "hospital", "prevalence": 0.02})
    assert warned(record)["site-harm"] == (
        "At “H3” it is clearly better to flag everyone. That is at the prevalence seen there, "
        "not at our 2%."
    )


def test_a_view_that_does_about_equally_well_is_no_disagreement():
    views = [{"name": "A colleague", "cost_ratio": 6.5}]
    record = recorded(ROWS, choice={"cost_ratio": 6}, stakeholders=views)
    assert ROWS.risk.between(1 / 7.5, 1 / 7, "left").any()
    assert said(record)["equal"].endswith("does about equally well.")
    assert "views-differ" not in warned(record)


@pytest.mark.parametrize(("costs", "is_drafted"), [({}, False), ({"cost_ratio": 4}, True)])
def test_a_typed_cutoff_is_explained_only_where_costs_could_pass_for_its_reason(costs, is_drafted):
    record = recorded(ROWS.assign(risk=ROWS.risk * 300), choice={"threshold": 70} | costs)
    assert ("is a fixed number" in record.to_dict()["justification"]) == is_drafted
