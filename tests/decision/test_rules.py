"""Preferences, the rules that turn them into cut-offs, and the cut-off as printed."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.special import expit, logit

from cutline.core.data.units import NO_ONE, Units, exact
from cutline.core.decision.comparing.alternatives import Alternative
from cutline.core.decision.rules.catalogue import FIXED, parse_rule
from cutline.core.decision.rules.cutoff import find_cutoff, levels_along
from cutline.core.decision.rules.printed import printed_cutoff
from cutline.core.errors import CutlineError
from cutline.core.policy.preference import Preference
from tests.evidence import obvious
from tests.evidence.samples import (
    RandomRows,
    analysis_of,
    calibrated,
    cohort_of,
    decision_of,
    model_of,
)

F = Fraction
MERITS = {
    "min-cost": lambda tp, fp, fn, tn: -(3 * fn + fp),
    "youden": lambda tp, fp, fn, tn: F(tp, tp + fn) + F(tn, tn + fp),
    "closest-corner": lambda tp, fp, fn, tn: -(F(fn, tp + fn) ** 2) - F(fp, tn + fp) ** 2,
    "max-f1": lambda tp, fp, fn, tn: F(2 * tp, 2 * tp + fp + fn),
    "max-gmean": lambda tp, fp, fn, tn: tp * tn,
    "min-sensitivity:0.8": lambda tp, fp, fn, tn: (tp >= 4 * fn, tn, tp),
    "min-specificity:0.8": lambda tp, fp, fn, tn: (tn >= 4 * fp and tp > 0, tp, tn),
    "min-ppv:0.6": lambda tp, fp, fn, tn: (2 * tp >= 3 * fp, tp),
    "max-flagged:0.25": lambda tp, fp, fn, tn: (3 * (tp + fp) <= fn + tn and tp > 0, tp),
}
"""In exact arithmetic. A tuple starts with whether the bound is met."""


@pytest.mark.slow
@pytest.mark.parametrize("rule", MERITS)
def test_a_search_finds_the_best_observed_score_and_among_equals_flags_fewest(rule):
    for seed in range(120):
        sample = RandomRows.of(seed, largest=30)
        model, (y, p) = model_of(sample.event, sample.risks, weight=sample.weight), sample.rows
        cutoffs = [NO_ONE] * (rule == "min-cost") + list(np.unique(p)[::-1])
        merits = [MERITS[rule](*obvious.cells(y, p, cutoff)) for cutoff in cutoffs]
        best, arguments = max(merits), (model, parse_rule(rule), Preference.of_ratio(3), None)
        if isinstance(best, tuple) and not best[0]:
            with pytest.raises(CutlineError, match="cannot be met"):
                find_cutoff(*arguments)
        else:
            assert find_cutoff(*arguments).threshold == cutoffs[merits.index(best)]


def test_youden_names_the_score_that_flags_fewest_even_when_none_beats_chance():
    model = model_of(np.array([0, 1, 0, 1], bool), np.array([0.8, 0.6, 0.4, 0.2]))
    assert find_cutoff(model, parse_rule("youden"), None, None).threshold == 0.6


@pytest.mark.parametrize(
    ("units", "written"),
    [
        (Units(), lambda k: k / 100),
        (Units("percent"), lambda k: k * 1.0),
        (Units(float32=True), lambda k: (k / 100).astype(np.float32)),
        (Units(lower_is_positive=True), lambda k: (100 - k) / 100),
    ],
)
def test_all_99_whole_percentages_flag_the_people_exactly_on_them(units, written):
    percents = np.arange(1, 100)
    model, risk = model_of(percents % 2 == 0, written(percents), units), parse_rule("risk")
    for percent in percents.tolist():
        preference = Preference.of_risk(percent / 100)
        assert Preference.of_ratio(preference.ratio).risk == F(percent, 100)
        for cut in (
            find_cutoff(model, risk, preference, None),
            find_cutoff(model, FIXED, None, percent / 100),
        ):
            assert cut.threshold == percent / 100
            assert model.rows_below(cut.level) == percent - 1
    along = levels_along(model, risk, percents / 100)
    assert [model.rows_below(level) for level in along] == list(range(99))


def test_the_three_readings_are_one_preference():
    assert Preference.of_ratio(9) == Preference.of_risk(0.1) == Preference.of_actions(10)


@pytest.mark.parametrize("ratio", [0, -1, math.nan, math.inf, 1e13])
def test_an_impossible_cost_ratio_is_refused(ratio):
    with pytest.raises(CutlineError, match="cost ratio"):
        Preference.of_ratio(ratio)


@pytest.mark.parametrize(
    ("units", "written"),
    [
        (Units(), lambda p: p),
        (Units(), lambda p: 0.25 + (p - 0.25) * 1e-9),
        (Units("percent", lower_is_positive=True), lambda p: 100 - 100 * p),
        (Units(float32=True), lambda p: p.astype(np.float32)),
        (Units("logit"), logit),
        (Units("logit"), lambda p: logit(p) + 60),
        (Units("raw", lower_is_positive=True), lambda p: 1 / p),
    ],
)
def test_the_printed_cut_off_flags_the_people_who_were_counted(units, written):
    for seed in range(6):
        y, p = calibrated(seed, 500)
        scores = written(p)
        model = model_of(y, scores, units)
        for rule in ["min-cost", "youden", *["risk"] * units.is_risk]:
            cut = find_cutoff(model, parse_rule(rule), Preference.of_ratio(2 + seed), None)
            printed, counts = printed_cutoff(model, cut), model.at(cut.level)
            flagged = scores <= printed.own if units.lower_is_positive else scores >= printed.own
            assert (np.sum(flagged & y), np.sum(flagged & ~y)) == (counts.tp, counts.fp)
            if printed.threshold != 1:
                again = units.level_of_threshold(exact(printed.threshold))
                assert model.rows_below(again) == model.rows_below(cut.level)


def test_a_printed_cut_off_has_no_more_digits_than_it_needs():
    analysis = analysis_of([0, 0, 1, 1], [0.01, 0.06312, 0.063169401, 0.5])
    assert decision_of(analysis, 9, "min-cost").printed.threshold == 0.06316
    assert decision_of(analysis, 2).printed.threshold == 0.333


def test_recalibration_cuts_where_the_refitted_risk_meets_the_preference():
    y, risks = calibrated(1, 800)
    p = expit(0.6 * logit(risks) + 1)
    cut = decision_of(analysis_of(y, p), 9, "recalibrated").cutoff
    refitted = obvious.logistic([logit(p)], y).predict_proba([[logit(cut.threshold)]])
    assert refitted[0, 1] == pytest.approx(0.1)


@pytest.mark.parametrize("rule", ["youden", "closest-corner", "max-f1", "max-gmean"])
def test_a_cost_blind_rule_implies_the_risk_of_those_at_its_cut_off(rule):
    risks = np.linspace(0.0005, 0.9995, 1000)
    people = 1e4 * (1 - risks) ** 3
    weight = np.append(people * risks, people * (1 - risks))
    analysis = analysis_of(np.arange(2000) < 1000, np.tile(risks, 2), weight=weight)
    decision = decision_of(analysis, None, rule)
    implied = Alternative(decision.cutoff, decision.point).implied_ratio
    assert 1 / (1 + implied) == pytest.approx(decision.cutoff.threshold, abs=0.002)


def test_with_a_split_a_rule_sees_only_the_rows_to_choose_on():
    first, second = calibrated(2, 200), calibrated(3, 200)
    decision = decision_of(analysis_of(*second, choosing=cohort_of(*first)), 4, "min-cost")
    cut = decision_of(analysis_of(*first), 4, "min-cost").cutoff
    assert decision.cutoff == cut
    assert decision.point.counts.tp == obvious.cells(*second, cut.threshold)[0]
    assert decision.optimism(0, cut) == 0


def test_a_cut_off_that_values_at_a_limit_leave_undecided_is_refused_and_never_found():
    under = np.nextafter(0.1, 0)
    analysis = analysis_of([1, 0, 0, 1], [under, under, 0.2, 0.6], units=Units(below=0.1))
    with pytest.raises(CutlineError, match=r"known only as <0\.1"):
        decision_of(analysis, 19)
    assert decision_of(analysis, 19, "min-cost").cutoff.level == -math.inf


@pytest.mark.parametrize("text", ["best", "youden:0.5", "min-ppv", "min-ppv:0", "min-ppv:90"])
def test_a_malformed_rule_is_refused(text):
    with pytest.raises(CutlineError, match="rule"):
        parse_rule(text)
