"""What is said of sites under several actions and under censoring, and of the next study."""

import re

import numpy as np

from cutline.core.decision.sites.results import sites_of
from cutline.core.report.planning import sentences
from tests.sites.hospitals import decided, hospitals

SITES = {"site": "hospital"}


def told(decision):
    return " ".join(str(decision).split())


def test_no_harm_at_the_first_cutoff_is_not_said_of_the_whole_rule():
    frame = hospitals(4, 600)
    frame["outcome"] = (np.random.default_rng(1).random(len(frame)) < frame["risk"]) * 1
    is_high = (frame["hospital"] == "H2") & (frame["risk"] >= 0.5)
    frame.loc[is_high, "outcome"] = (frame.index[is_high] % 4 == 0) * 1
    rule = {"action": ["reassure", "test", "treat"], "cut": ["ratio:4", "ratio:1"]}
    said = told(decided(frame, SITES, **rule))
    assert "At “H2” it is clearly better to treat no one" in said
    assert re.search("At the cut-off for “test”: [^:]*It did harm at no hospital studied", said)


def test_a_site_that_missed_no_one_under_censoring_is_pooled_with_a_possible_count():
    frame, rng = hospitals(4, 300), np.random.default_rng(0)
    frame["years"] = np.where(frame["outcome"], rng.uniform(0, 5, 1200), rng.uniform(1, 9, 1200))
    frame.loc[frame["risk"] < 0.06, ["outcome", "years"]] = 0, 9
    decision = decided(frame, SITES | {"time": "years", "horizon": 5}, threshold=0.06)
    sites = sites_of(decision._decision)
    assert any(each.point.counts.tp > each.point.counts.cases + 0.01 for each in sites.each)
    assert sites.summary("sensitivity").sites == 4
    assert "About all of" in told(decision)


def test_no_size_is_quoted_that_the_formulas_cannot_give():
    frame = hospitals(1, 400)
    marker = frame["outcome"] * 100 + frame["age"] + (frame.index == 3) * 40
    decision = decided(frame.assign(marker=marker), {"score": "marker"}, threshold=100)._decision
    assert "To check the model precisely" not in sentences.next_study(decision)


def test_the_worth_of_a_study_says_whose_mix_of_cases_it_assumes():
    frame = hospitals(1, 100)
    decision = decided(frame, {"prevalence": 0.02}, cost_ratio=100, threshold=0.4, bootstrap=200)
    said = f"like this one, in which {frame['outcome'].mean():.0%} have"
    assert said in sentences.worth(decision._decision)
