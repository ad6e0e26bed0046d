"""What a cut-off gains by being fitted to a sample is not passed off as a finding."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cutline
from cutline.core.report.overview.cautions import cautions
from cutline.core.report.overview.trade_offs import equal_cutoffs
from cutline.core.report.text.verdicts import certainty


def study(seed, people, prevalence, gap):
    """The scores of the controls are standard normal, and those of the cases `gap` higher."""
    rng = np.random.default_rng(seed)
    event = rng.random(people) < prevalence
    columns = {"outcome": event, "marker": rng.normal(gap * event)}
    frame = pd.DataFrame(columns | {"ward": rng.choice(list("abcdef"), people)})
    return cutline.read(frame, outcome="outcome", score="marker")


@pytest.mark.slow
def test_a_rule_that_missed_no_one_is_seldom_clearly_worse_than_flagging_everyone():
    """On average it truly is the better of the two."""
    decisions = (study(x, 400, 0.1, 2.5).decide(cost_ratio=200, bootstrap=200) for x in range(20))
    assert sum("clearly better to" in certainty(each._decision) for each in decisions) <= 2


@pytest.mark.slow
def test_the_sensitivity_of_cutoffs_by_group_allows_for_each_group_s_luck():
    covered = 0
    for seed in range(20):
        asked = {"rule": "min-sensitivity:0.95", "by": "ward", "bootstrap": 100}
        decision = study(seed, 2000, 0.05, 1.5).decide(**asked)._decision
        true = np.mean([stats.norm.sf(each.threshold - 1.5) for _, each in decision.cutoff.groups])
        found = decision.point.estimate("sensitivity")
        covered += found.low <= true <= found.high
    assert covered >= 17


@pytest.mark.slow
def test_other_cutoffs_are_said_to_do_better_only_beyond_luck():
    """With these costs, 0.6 is the best cut-off in the population."""
    studies = [study(seed, 1000, 0.1, 1.2) for seed in range(40)]
    best, poor = (
        [
            equal_cutoffs(x.decide(cost_ratio=9, threshold=at, bootstrap=0)._decision)
            for x in studies
        ]
        for at in (0.6, 2.5)
    )
    assert any(each.endswith("but that may be luck.") for each in best)
    assert sum(each.startswith("Other cut-offs do better") for each in best) <= 2
    assert sum(each.startswith("Other cut-offs do better") for each in poor) >= 38


@pytest.mark.slow
def test_cutoffs_by_group_that_plainly_help_are_still_clearly_better():
    asked = {"cost_ratio": 20, "by": "ward", "bootstrap": 200}
    decisions = (study(seed, 600, 0.1, 2.2).decide(**asked)._decision for seed in range(15))
    assert sum("model is clearly better" in certainty(each) for each in decisions) >= 14


def test_a_lead_among_the_verified_is_not_doubted_for_the_unverified_below_them():
    rng = np.random.default_rng(0)
    event = rng.random(3000) < 0.1
    marker = rng.normal(1.5 * event)
    is_verified = rng.random(3000) < np.where(marker > 0.3, 0.95, 0.1)
    frame = pd.DataFrame({"outcome": np.where(is_verified, event, np.nan), "marker": marker})
    read = cutline.read(frame, outcome="outcome", score="marker", correct_verification=True)
    decision = read.decide(cost_ratio=9, threshold=1.9, bootstrap=0)._decision
    assert equal_cutoffs(decision).startswith("Other cut-offs do better")


@pytest.mark.slow
def test_luck_is_mentioned_unless_today_s_cutoff_is_clearly_better():
    seen = set()
    for seed in range(30):
        asked = {"cost_ratio": 9, "threshold": 1.5, "current": 0.6, "bootstrap": 200}
        decision = study(seed, 1000, 0.1, 1.2).decide(**asked)._decision
        if (said := equal_cutoffs(decision)).startswith("In this study"):
            is_worse = any("worse than today" in each.title for each in cautions(decision))
            seen.add((is_worse, "luck" in said))
    assert seen == {(True, False), (False, True)}
