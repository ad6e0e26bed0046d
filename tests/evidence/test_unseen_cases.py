"""No case seen below a cut-off, or between two, is not taken for certainty that there is none."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cutline
from cutline.core.decision.comparing.comparison import Comparison
from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.costing.totals import totals_of
from cutline.core.decision.sites.results import sites_of
from cutline.core.evidence.measures.count_inference import poisson_limits
from cutline.core.report.costing.sentences import no_cheaper

RISK = np.linspace(0.005, 0.4, 400).round(4)
PEOPLE = pd.DataFrame(
    {"id": range(400), "risk": RISK, "outcome": (RISK > 0.06) & (np.arange(400) % 4 == 0)}
)


def decided(frame, data, **choice):
    study = cutline.read(frame, outcome="outcome", score="risk", **data)
    return study.decide(cost_ratio=35, threshold=0.03, **choice)._decision


def against_today(frame, **data):
    decision = decided(frame, data, current="0.05")
    pair = Comparison([decision.point, current_practice(decision).point], [0, 0])
    return pair.difference(*pair.policies[:2])


@pytest.mark.parametrize("copies", [2, 10])
def test_copies_of_the_rows_make_no_verdict_surer(copies):
    once, again = decided(PEOPLE, {}), decided(pd.concat([PEOPLE] * copies), {"person": "id"})
    first, second = (
        x.comparison.difference(x.comparison.policies[0], x.comparison.everyone)
        for x in (once, again)
    )
    assert first.low < 0
    assert second.low == pytest.approx(first.low, rel=0.2)
    assert again.comparison.chances == pytest.approx(once.comparison.chances, abs=0.05)


def test_two_cutoffs_with_no_case_between_them_may_differ_by_some():
    plain = against_today(PEOPLE)
    repeated = against_today(pd.concat([PEOPLE, PEOPLE[-1:]]), person="id")
    times = np.where(PEOPLE["outcome"] | (PEOPLE["id"] % 9 == 1), 1 + PEOPLE["id"] / 200, 9)
    censored = against_today(PEOPLE.assign(years=times), time="years", horizon=5)
    assert plain.value < 0 < plain.high
    assert repeated.high == pytest.approx(plain.high, rel=0.3)
    assert censored.high == pytest.approx(plain.high, rel=0.3)


def test_the_zone_between_two_cutoffs_on_one_score_has_half_a_case():
    """With no case there, the upper limit is Jeffreys' 2.5 cases, less the alarms."""
    gap = against_today(PEOPLE)
    assert (gap.high - gap.value) * len(PEOPLE) == pytest.approx(2.5, abs=0.2)


def test_a_saving_allows_for_cases_where_the_rules_disagree_and_none_was_seen():
    study = cutline.read(
        PEOPLE.assign(loss=4900 + PEOPLE["id"] / 2), outcome="outcome", score="risk"
    )
    decision = study.decide(costs=(0, 100, "loss", 0), current="0.05", bootstrap=0)._decision
    (today,) = (each.saving for each in totals_of(decision).every if each.kind == "today")
    assert today.value < 0 < today.value + 3 * 4900 < today.high
    (warning,) = no_cheaper(decision)
    assert warning.message.endswith("It may be down to chance.")


def test_sites_that_all_missed_no_one_do_not_make_a_new_one_sure():
    frame = PEOPLE.assign(site=(PEOPLE["id"] // 4 % 5).map("ABCDE".__getitem__))
    study = cutline.read(
        pd.concat([frame] * 2).drop(columns="id"), outcome="outcome", score="risk", site="site"
    )
    decision = study.decide(cost_ratio=99, threshold=0.03, bootstrap=0)._decision
    assert decision.point.counts.fn == 0
    assert sites_of(decision).chance_useful < 0.8


def test_one_person_missed_does_not_make_sensitivity_surer_than_none():
    """The one who is missed has a single row, and everyone else has eight."""
    rows = pd.concat([PEOPLE] * 8)
    missed = pd.DataFrame({"id": [400], "risk": [0.01], "outcome": [True]})
    none, one = (
        decided(x, {"person": "id"}, bootstrap=0).point.estimate("sensitivity")
        for x in (rows, pd.concat([rows, missed]))
    )
    assert one.low == pytest.approx(none.low, abs=0.005)


@pytest.mark.parametrize("count", [1, 2, 3, 5])
@pytest.mark.parametrize("level", [0.025, 0.0025])
def test_a_small_count_at_its_lower_limit_is_about_as_rare_as_stated(count, level):
    low, _ = poisson_limits(count, stats.norm.isf(level))
    assert stats.poisson.sf(count, low) + stats.poisson.pmf(count, low) / 2 <= 2 * level


@pytest.mark.parametrize("data", [{}, {"person": "id"}])
@pytest.mark.parametrize(
    "rule",
    [
        {"by": "sex", "cut": ["0.03,0.0301"]},
        {"action": ["wait", "treat"], "otherwise": "wait", "when": "treat: risk >= 0.03"},
    ],
)
def test_a_larger_rule_that_flags_the_same_people_differs_as_much_from_today(rule, data):
    frame = pd.concat([PEOPLE] * (1 + bool(data))).assign(sex=lambda x: x["id"] % 2)
    study = cutline.read(frame, outcome="outcome", score="risk", **data)
    decision = study.decide(cost_ratio=35, current="0.05", **rule)._decision
    pair = Comparison([decision.point, current_practice(decision).point], [0, 0])
    gap, plain = pair.difference(*pair.policies[:2]), against_today(PEOPLE)
    assert (gap.low, gap.high) == pytest.approx((plain.low, plain.high), rel=0.15)


def test_an_unseen_case_would_be_found_by_a_stated_test_at_its_sensitivity():
    study = cutline.read(
        PEOPLE.assign(loss=4900), outcome="outcome", score="risk", comparator="T=0.92,0.9"
    )
    decision = study.decide(costs=(0, 100, "loss", 0), bootstrap=0)._decision
    (test,) = (each.saving for each in totals_of(decision).every if each.kind == "comparator")
    assert test.low == pytest.approx(test.value - 1.96**2 * 4900 * 0.92, rel=0.001)
