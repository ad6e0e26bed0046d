"""What a capacity does to alternatives, groups, rivals and advice."""

import pytest

import cutline
from cutline.core.decision.results.by_group import group_gain
from cutline.core.report.alerts.sentences import capacity_a_day, capacity_reason
from cutline.core.report.overview.alternatives import alternatives_table
from cutline.core.report.overview.cautions import cautions
from cutline.core.report.overview.volume import at_volume
from tests.decision.clinic import LIMITED, THREE, decided, simulated_clinic
from tests.people.timelines import TIMED, by_loop, stays

CLINIC = simulated_clinic()


@pytest.mark.slow
def test_a_capacity_does_not_flatter_cutoffs_by_group():
    free, limited = (decided(CLINIC, "marker", cost_ratio=9, by="sex", **x) for x in ({}, LIMITED))
    assert group_gain(limited).shared_point.counts == group_gain(free).shared_point.counts
    assert "Flag everyone (beyond our capacity)" in [
        row.cells[0].text for row in alternatives_table(limited).rows
    ]


@pytest.mark.slow
@pytest.mark.parametrize("choice", [{"threshold": 0.6}, {"rule": "min-sensitivity:0.9"}])
def test_each_alternative_that_exceeds_the_capacity_says_so(choice):
    cases = CLINIC.outcome.sum()
    for row in alternatives_table(decided(CLINIC, **choice, **LIMITED)).rows:
        missed, needless = (int(cell.text) for cell in row.cells[1:])
        is_beyond = (cases - missed + needless) / len(CLINIC) > 0.2
        assert ("beyond" in row.cells[0].text) == is_beyond or row.kind == "chosen"


@pytest.mark.slow
def test_a_rule_that_exceeds_the_capacity_is_not_said_to_keep_within_it():
    stopped = decided(CLINIC, **THREE, cut=["ratio:19", "0.3"], **LIMITED)
    assert capacity_reason(stopped).endswith(
        "at most 20 people tested or treated a day, so we moved it as far as the other cut-offs "
        "allow, which is not far enough."
    )
    split = {"split": "year", "choose_on": "early", "report_on": "late"}
    reason = capacity_reason(decided(CLINIC, data=split, cost_ratio=19, **LIMITED))
    assert reason.endswith("kept within that in “early”. In “late” it does not.")


@pytest.mark.slow
def test_cutoffs_by_group_that_fit_the_capacity_are_set_against_one_that_fits():
    decision = decided(CLINIC, "marker", cost_ratio=9, by="sex", cut=["F=5.7,M=5.9"], **LIMITED)
    shared = group_gain(decision).shared_point.counts
    assert max(decision.point.counts.flagged, shared.flagged) <= 0.2
    (row,) = (x for x in alternatives_table(decision).rows if "for all groups" in x.cells[0].text)
    assert [int(cell.text) for cell in row.cells[1:]] == [shared.fn, shared.fp]


@pytest.mark.slow
def test_no_warning_advises_what_the_capacity_rules_out():
    pathway = {"action": ["wait", "refer"], "otherwise": "wait", "cost_ratio": 9}
    pathway["when"] = "refer: risk >= 0.2 AND age >= 80"
    tested = THREE | {"second_test": (0.9, 0.9, 0.001), "cost_ratio": 9}
    for choice, code in ((pathway, "simpler-rule"), (tested, "no-benefit")):
        advice = [
            x.message for x in cautions(decided(CLINIC, **choice, **LIMITED)) if x.code == code
        ]
        assert not any("risk is 0.2" in each or "everyone" in each for each in advice)
    assert "simpler-rule" in [x.code for x in cautions(decided(CLINIC, **pathway))]
    rival = decided(CLINIC, ["risk", "marker"], cost_ratio=9, threshold=[0.6, 4.5], **LIMITED)
    (message,) = (x.message for x in cautions(rival) if x.code == "close-call")
    assert message.endswith("but goes beyond our capacity.")


@pytest.mark.slow
def test_an_empty_middle_action_does_not_take_the_period_from_the_next():
    decision = decided(CLINIC, **THREE, cut=["ratio:19", "ratio:4"], **LIMITED)
    assert "No people would be tested and 20 a day treated." in at_volume(
        decision, decision.point.shares
    )


@pytest.mark.slow
def test_a_rival_s_repeated_alerts_count_against_the_capacity():
    rows = stays().assign(other=lambda x: x.risk)
    study = cutline.read(rows, **(TIMED | {"score": ["risk", "other"]}))
    limited = {"volume": "100/day", "capacity": "100/day", "bootstrap": 0}
    decision = study.decide(threshold=[0.9, 0.2], **limited)._decision
    assert by_loop(rows, [0.2], 1e9, 0, 0)["total"] > rows[TIMED["person"]].nunique()
    (label,) = (
        x.cells[0].text for x in alternatives_table(decision).rows if "other" in x.cells[0].text
    )
    assert label.endswith("(beyond our capacity)")


@pytest.mark.parametrize(
    ("capacity", "shown"),
    [
        ("19.96/day", "19.96 flags a day"),
        ("1234/day", "1,234 flags a day"),
        ("1300/week", "185.71 flags a day (1,300 a week)"),
        ("130/week", "18.5 flags a day (130 a week)"),
    ],
)
def test_a_capacity_is_never_shown_as_more_than_it_is(capacity, shown):
    decision = decided(CLINIC, threshold=0.5, volume="100/day", capacity=capacity)
    assert capacity_a_day(decision) == shown


def test_a_close_rival_is_said_to_be_beyond_the_capacity():
    rival = decided(CLINIC, ["risk", "marker"], cost_ratio=9, threshold=[0.2, 4.5], **LIMITED)
    (message,) = (x.message for x in cautions(rival) if x.code == "close-call")
    assert message.endswith("beats “marker”. But “marker” goes beyond our capacity.")
