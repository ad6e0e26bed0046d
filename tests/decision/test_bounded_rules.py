"""How sure a fitted bound is, the rules that make it sure, and a bound under censoring."""

import numpy as np
import pytest
from scipy import stats

import cutline
from cutline.core.data.units import Units
from cutline.core.decision.choice import Criterion
from cutline.core.errors import CutlineError
from cutline.core.evidence.estimators import survival
from cutline.core.report.json_report import evaluation
from cutline.core.report.overview.consequences import consequences
from cutline.core.report.tables.criteria_table import criteria_status, criteria_table
from cutline.core.report.tables.cutoff_tables import rules_table
from cutline.core.report.text import sentences
from cutline.core.report.warnings.checks import caveats
from tests.evidence import obvious
from tests.evidence.samples import analysis_of, calibrated, censored, cohort_of, decision_of
from tests.simulation import rules as simulated

EVENT, RISKS = calibrated(1, 900)


def warning(decision, code):
    return next((each for each in caveats(decision) if each.code == code), None)


def chance_met(decision):
    return evaluation(decision)["models"][0]["point"]["chance_met"]


@pytest.mark.parametrize("prevalence", [None, 0.02])
def test_the_chance_that_a_bound_holds_is_binomial_in_the_real_counts(prevalence):
    analysis = analysis_of(EVENT, RISKS, prevalence=prevalence)
    found = decision_of(analysis, 4, "min-sensitivity:0.9")
    spared = decision_of(analysis, 4, "min-specificity:0.8")
    tp, tn = found.point.counts.tp, spared.point.counts.tn
    assert chance_met(found) == pytest.approx(stats.binom.cdf(tp - 1, EVENT.sum(), 0.9))
    assert chance_met(spared) == pytest.approx(stats.binom.cdf(tn - 1, (~EVENT).sum(), 0.8))
    assert chance_met(decision_of(analysis, 4)) is None


@pytest.mark.parametrize("rule", ["min-sensitivity:0.9", "sure-sensitivity:0.8"])
def test_the_stated_chance_is_how_often_the_bound_truly_holds(rule):
    stated, held, _ = simulated.bounds_held(rule, 500, 300)
    assert held == pytest.approx(stated, abs=3 * np.sqrt(stated * (1 - stated) / 300))


def test_the_chance_stands_wherever_the_bound_does_and_the_sure_cut_off_is_offered():
    analysis, criteria = analysis_of(EVENT, RISKS), (Criterion("sensitivity", at_least=0.9),)
    decision = decision_of(analysis, 4, "min-sensitivity:0.9", criteria=criteria)
    sure = decision_of(analysis, 4, "sure-sensitivity:0.9")
    likely = f"{chance_met(decision):.0%} likely to hold"
    assert consequences(decision).rule == f"Sensitivity ≥ 90%, {chance_met(decision):.0%} sure"
    assert str(criteria_table(decision, None).rows[0].cells[2]) == f"Met in this sample ({likely})"
    assert criteria_status(decision) == ("Criteria, in this sample: 1 met", "caution")
    message = warning(decision, "bound-not-sure").with_advice
    assert f"cut-off of {sentences.headline(sure).split()[-1]}, we could be 95% sure" in message
    assert "more false alarms per 1,000" in message
    assert warning(sure, "bound-not-sure") is None


def test_the_terminal_and_the_record_give_the_chance():
    decision = cutline.from_arrays(EVENT, RISKS).decide(rule="min-sensitivity:0.99", bootstrap=0)
    likely = f"{decision.to_dict()['models'][0]['point']['chance_met']:.0%} likely"
    criteria = [{"measure": "sensitivity", "at_least": 0.99}]
    record = decision.record("Safety first.", criteria=criteria).to_dict()
    assert f"at least 99%, {likely} to hold" in str(decision)
    assert likely in record["exhibits"]["sentences"]["rule"]
    assert f"99%” is {likely} to hold" in record["exhibits"]["tables"]["criteria"]["note"]
    assert any(likely.split()[0] in each["message"] for each in record["exhibits"]["warnings"])
    assert "at least 299 people" in " ".join(str(decision).split())


def test_a_criterion_at_a_cut_off_fixed_in_advance_is_simply_met():
    decision = decision_of(analysis_of(EVENT, RISKS), 9, criteria=(Criterion("sensitivity", 0.5),))
    assert str(criteria_table(decision, None).rows[0].cells[2]) == "Met"


@pytest.mark.parametrize("rule", ["min-sensitivity:0.95", "sure-sensitivity:0.95"])
def test_a_sure_rule_is_listed_under_the_plain_one_with_the_same_bound(rule):
    keys = [row.key for row in rules_table(decision_of(analysis_of(EVENT, RISKS), 4, rule)).rows]
    assert keys[keys.index("min-sensitivity:0.95") + 1] == "sure-sensitivity:0.95"


@pytest.mark.parametrize("seed", range(9))
def test_sure_cut_offs_are_the_order_statistics_of_the_people(seed):
    event, risks = calibrated(seed, 300)
    risks, confidence = risks.round((1, 2, 9)[seed % 3]), (0.95, 0.8)[seed % 2]
    times = np.random.default_rng(seed).integers(1, 2 + seed % 4, 300)
    study = cutline.from_arrays(event, risks, weight=times)
    cases, controls = (np.sort(np.repeat(risks[x], times[x])) for x in (event, ~event))

    def allowed(people):
        return np.sum(stats.binom.cdf(np.arange(people), people, 0.15) <= 1 - confidence) - 1

    def threshold(rule):
        return study.decide(rule=rule, confidence=confidence, bootstrap=0).threshold

    assert threshold("sure-sensitivity:0.85") == cases[allowed(len(cases))]
    highest_spared = controls[::-1][allowed(len(controls))]
    assert threshold("sure-specificity:0.85") == cases[cases > highest_spared][0]


@pytest.mark.parametrize(("bound", "needed"), [(0.95, 59), (0.99, 299)])
def test_too_few_cases_are_refused_with_the_number_that_would_do(bound, needed):
    def decided(cases):
        scores = np.linspace(0.01, 0.99, cases + 5)
        return decision_of(analysis_of(scores > scores[4], scores), 4, f"sure-sensitivity:{bound}")

    assert decided(needed).point.counts.fn == 0
    with pytest.raises(CutlineError, match=f"at least {needed} people with the outcome"):
        decided(needed - 1)


def test_where_order_statistics_do_not_hold_no_chance_is_given_and_sure_rules_are_refused():
    event, risks, time = censored(1, 600)
    causes = {
        "censored": analysis_of(event, risks, time=time),
        "fractional": analysis_of(event, risks, weight=np.full(600, 1.5)),
    }
    for cause, analysis in causes.items():
        with pytest.raises(CutlineError, match=cause):
            decision_of(analysis, 4, "sure-sensitivity:0.8")
        plain = decision_of(analysis, 4, "min-sensitivity:0.8")
        assert chance_met(plain) is None
        assert "fitted to reach 80 " in warning(plain, "bound-not-sure").message
    with pytest.raises(CutlineError, match="No sample is large enough"):
        decision_of(analysis_of(event, risks), 4, "sure-specificity:1")


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("rule", ["sure-sensitivity:0.8", "sure-specificity:0.8"])
def test_a_sure_cut_off_is_never_rounded_past_anyone_who_made_it_sure(rule, sign):
    units = Units("raw", lower_is_positive=sign < 0)
    for seed in range(10):
        (event, risks), (later, theirs) = calibrated(seed, 3000), calibrated(seed + 50, 30)
        choosing = cohort_of(event, sign * risks, units=units)
        analysis = analysis_of(later, sign * theirs, units=units, choosing=choosing)
        decision = decision_of(analysis, 4, rule)
        shown = float(sentences.cutoff_text(decision, decision.cutoff).replace("−", "-"))
        for threshold in (decision.printed.own, shown):
            assert np.array_equal(risks >= sign * threshold, risks >= decision.cutoff.level)


def test_candidates_each_get_their_own_sure_cut_off():
    scores = {"run_1": RISKS, "run_2": RISKS**2}
    options = {"rule": "sure-sensitivity:0.9", "confidence": 0.8, "cost_ratio": 4, "bootstrap": 0}
    ranked = cutline.from_arrays(EVENT, scores, candidates="run_*").decide(**options).to_dict()
    alone = [cutline.from_arrays(EVENT, x).decide(**options).threshold for x in scores.values()]
    assert [each["threshold"] for each in ranked["candidates"]["models"]] == alone


BOUNDED = {
    "min-sensitivity:0.75": lambda tp, fp, fn, tn: (tp / (tp + fn) > 0.75 - 1e-9, tn),
    "min-specificity:0.7": lambda tp, fp, fn, tn: (tn / (tn + fp) > 0.7 - 1e-9, tp),
    "min-ppv:0.4": lambda tp, fp, fn, tn: (tp / (tp + fp) > 0.4 - 1e-9, tp),
    "max-flagged:0.3": lambda tp, fp, fn, tn: ((tp + fp) / (tp + fp + fn + tn) < 0.3 + 1e-9, tp),
}
"""Whether the bound is met, and what is then to be highest."""


@pytest.mark.slow
@pytest.mark.parametrize("rule", BOUNDED)
def test_under_censoring_a_bound_is_met_in_the_counts_that_are_reported(rule):
    for seed in range(8):
        event, risks, time = censored(seed, 60, rate=1)
        none, merits = np.zeros(60, bool), []
        cases = 60 * obvious.aalen_johansen(event, none, time, 1)
        for rows in risks >= risks[:, None]:
            tp = rows.sum() * obvious.aalen_johansen(event[rows], none[rows], time[rows], 1)
            cells = tp, rows.sum() - tp, cases - tp, 60 - cases - rows.sum() + tp
            if min(cells) > -1e-9 and (time[rows].max() >= 1 or event[rows].all()):
                merits.append(BOUNDED[rule](*cells))
        counts = decision_of(analysis_of(event, risks, time=time), 4, rule).point.counts
        meets, merit = BOUNDED[rule](counts.tp, counts.fp, counts.fn, counts.tn)
        assert meets
        assert merit == pytest.approx(max(merits)[1])


@pytest.mark.parametrize("rule", BOUNDED)
def test_a_search_of_too_many_cut_offs_to_count_still_meets_its_bound(rule, monkeypatch):
    event, risks, time = censored(2, 1500)
    every = decision_of(analysis_of(event, risks, time=time), 4, rule).point.counts
    monkeypatch.setattr(survival, "SEARCH_WORK", 0)
    some = decision_of(analysis_of(event, risks, time=time), 4, rule).point.counts
    found, best = (BOUNDED[rule](x.tp, x.fp, x.fn, x.tn) for x in (some, every))
    assert found[0]
    assert found[1] == pytest.approx(best[1], rel=0.01)


def test_a_capacity_that_the_costs_do_not_need_is_filled_with_a_warning():
    analysis = analysis_of(EVENT, RISKS)
    decision = decision_of(analysis, 1, "max-flagged:0.5")
    assert decision.cutoff == decision_of(analysis, None, "max-flagged:0.5").cutoff
    share = np.mean(RISKS >= 0.5)
    assert f"costs call for {share:.0%}, at" in warning(decision, "fills-capacity").message
    assert "flag no one" in warning(_hopeless(), "fills-capacity").message
    for ratio in (None, 20):
        assert warning(decision_of(analysis, ratio, "max-flagged:0.5"), "fills-capacity") is None


def _hopeless():
    analysis = analysis_of([0, 1, 0, 0, 0, 0], [6, 5, 4, 3, 2, 1], units=Units("raw"))
    return decision_of(analysis, 0.5, "max-flagged:0.5")
