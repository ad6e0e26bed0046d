"""Policies of several actions and on several columns, under each estimator."""

from dataclasses import replace

import numpy as np
import pytest

from cutline.core.data.cohort import Labels
from cutline.core.data.estimate import resampled
from cutline.core.data.units import Units
from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.comparison import Comparison
from cutline.core.decision.decision import decide
from cutline.core.decision.rules.catalogue import FIXED, parse_rule
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import analyse
from cutline.core.options import Settings
from cutline.core.policy.conditions import Reaches, all_of, walk
from cutline.core.policy.policy import Branch, Policy
from cutline.core.policy.preference import Preference
from tests.evidence import obvious
from tests.evidence.samples import analysis_of, calibrated, censored, cohort_of, decision_of

ACTIONS = ("reassure", "test", "treat")
ZONES = Policy.of_cutoffs(0, 0.1, 0.4, actions=ACTIONS)
BOTH = Policy((Branch(all_of(Reaches(0, 0.1), Reaches(1, 0.2)), 1),))
PATHWAY = Policy((Branch(Reaches(0, 0.4), 2), *BOTH.branches), ACTIONS)


def action_of(policy, row):
    for branch in policy.branches:
        cutoffs = (each for each in walk(branch.when) if isinstance(each, Reaches))
        if all(row[each.column] >= each.level for each in cutoffs):
            return branch.action
    return policy.otherwise


def actions_of(policy, *columns):
    return np.array([action_of(policy, row) for row in zip(*columns, strict=True)])


def random_policy(rng):
    def branch():
        when = (Reaches(int(rng.integers(columns)), rng.integers(11) / 10) for _ in range(most))
        return Branch(all_of(*when), int(rng.integers(size)))

    size, columns, most = map(int, (rng.integers(2, 7), rng.integers(1, 3), rng.integers(1, 3)))
    branches = tuple(branch() for _ in range(rng.integers(4)))
    return Policy(branches, tuple("abcdef"[:size]), int(rng.integers(size)))


def second_score(risks):
    return (risks + np.random.default_rng(9).normal(0, 0.12, len(risks))).clip(0, 1)


@pytest.mark.parametrize("seed", range(8))
def test_any_policy_counts_the_people_that_a_loop_over_the_rows_does(seed):
    rng, (event, risks) = np.random.default_rng(seed), calibrated(seed, 80, mean=0)
    columns = risks.round(1), second_score(risks).round(1)
    weight = rng.integers(1, 5, 80) * 1.0 if seed % 2 else np.ones(80)
    group = np.arange(80) % 2
    analysis = analysis_of(event, *columns, weight=weight if seed % 2 else None, group=group)
    for policy in (ZONES, BOTH, PATHWAY, *(random_policy(rng) for _ in range(40))):
        actions, size = actions_of(policy, *columns), len(policy.actions)
        for sample, rows in ((analysis.reported, group >= 0), (analysis.groups[1], group == 1)):
            counts = sample.count(policy)
            for found, outcome in ((counts.cases, event), (counts.controls, ~event)):
                assert found == np.bincount(actions, weight * outcome * rows, size).tolist()
            for step in policy.steps:
                assert sample.count(policy.step(step)).steps == (counts.steps[step],)


def test_under_censoring_each_step_has_the_kaplan_meier_risk_of_those_above_it():
    event, risks, time = censored(3, 500)
    columns = risks, second_score(risks)
    sample = analysis_of(event, *columns, time=time).reported
    for policy in (ZONES, BOTH, PATHWAY):
        actions = actions_of(policy, *columns)
        for step, counts in enumerate(sample.count(policy).steps):
            rows = actions > step
            risk = obvious.aalen_johansen(event[rows], np.zeros(rows.sum(), bool), time[rows], 1)
            assert (counts.tp, counts.fp) == pytest.approx(rows.sum() * np.array([risk, 1 - risk]))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["plain", "subsampled", "reweighted", "censored"])
def test_paired_intervals_match_a_bootstrap_of_the_rows(kind):
    size = 12_000 if kind == "subsampled" else 700
    event, risks, time = censored(5, size) if kind == "censored" else (*calibrated(5, size), None)
    time = None if time is None else np.ceil(time * 20) / 20 - 0.01
    columns, prevalence = (risks, second_score(risks)), 0.05 if kind == "reweighted" else None
    analysis = analysis_of(event, *columns, time=time, prevalence=prevalence, bootstrap=2000)
    flags = [actions_of(each, *columns) > step for each in (ZONES, PATHWAY) for step in (0, 1)]
    flags.append(actions_of(BOTH, *columns) > 0)

    def benefit(flagged, rows):
        y, rows = event[rows], rows[flagged[rows]]
        if time is not None:
            risk = obvious.aalen_johansen(event[rows], np.zeros(len(rows), bool), time[rows], 1)
            return len(rows) / size * (risk - (1 - risk) / 4)
        share = prevalence or y.mean()
        return (
            share * event[rows].sum() / y.sum()
            - (1 - share) * np.sum(~event[rows]) / np.sum(~y) / 4
        )

    def contrasts(low, high, pathway_low, pathway_high, both):
        """The middle zone's own worth, a second test's, and that of the top zone without one."""
        return [low - high, pathway_low - low, pathway_high - both]

    rng = np.random.default_rng(0)
    draws = [rng.integers(size, size=size) for _ in range(250)]
    expected = np.std([contrasts(*(benefit(each, rows) for each in flags)) for rows in draws], 0)
    exact = contrasts(*(benefit(each, np.arange(size)) for each in flags))
    drawn = analysis.reported.resample([ZONES, PATHWAY, BOTH])
    paired = contrasts(*(step.net_benefit(4) for each in drawn for step in each.steps))
    for value, replicates, error in zip(exact, paired, expected, strict=True):
        interval = resampled(value, replicates, 0.95)
        assert interval.high - interval.low == pytest.approx(2 * 1.96 * error, rel=0.2)
        assert np.mean(replicates) == pytest.approx(value, abs=0.3 * error)


def test_a_policy_on_two_columns_is_compared_with_one_of_its_scores():
    event, risks = calibrated(5, 700)
    columns = risks, second_score(risks)
    decision = decision_of(analysis_of(event, *columns, bootstrap=2000), 9)
    comparison = Comparison([decision.point_of(BOTH), decision.point], [0, 0])
    gap = comparison.difference(*comparison.policies[:2])
    gaps = np.where(event, 1, -1 / 9) * (actions_of(BOTH, *columns) - (risks >= 0.1))
    assert comparison.policies[0].name == "a and b"
    assert gap.value == pytest.approx(gaps.mean())
    assert gap.high - gap.low == pytest.approx(2 * 1.96 * gaps.std() / 700**0.5, rel=0.1)


@pytest.mark.parametrize("timed", [False, True])
def test_each_action_s_replicates_add_up_and_an_empty_zone_is_not_taken_for_certain(timed):
    event, risks, time = censored(2, 400)
    risks = np.where((risks > 0.2) & (risks < 0.3), 0.15, risks)
    sample = analysis_of(event, risks, time=time if timed else None, bootstrap=200).reported
    policy = Policy.of_cutoffs(0, 0.21, 0.29, actions=ACTIONS)
    (drawn,) = sample.resample([policy])
    assert sample.count(policy).cases[1] == 0
    assert 0.2 < np.mean(drawn.cases[1]) < 1
    assert sum(drawn.cases) == pytest.approx(drawn.steps[0].cases)


def test_each_step_of_a_decision_is_a_decision_of_its_own():
    event, risks = calibrated(1, 500)
    analysis = analysis_of(event, risks, risks**2, bootstrap=200)
    steps = Step(Preference.of_ratio(19), rule=parse_rule("min-cost")), Step(Preference.of_ratio(1))
    choice = Choice(steps, ACTIONS, settings=analysis.settings)
    for selected, step in enumerate(steps):
        whole = decide(analysis, replace(choice, selected=selected))
        alone = decide(analysis, Choice((step,), settings=analysis.settings))
        assert whole.cutoffs == alone.cutoffs
        assert whole.point.estimate("net_benefit") == alone.point.estimate("net_benefit")
        assert whole.comparison.chances == alone.comparison.chances
    zones = np.digitize(risks, [step[0].threshold for step in whole.steps])
    assert analysis.reported.count(whole.policy(0)).cases == np.bincount(zones, event).tolist()


def test_cut_offs_that_cross_are_refused_in_the_score_s_own_direction():
    event, risks = calibrated(1, 100)
    analysis = analysis_of(event, -risks, units=Units("raw", lower_is_positive=True))

    def zones(*thresholds):
        steps = tuple(Step(rule=FIXED, thresholds=(each,)) for each in thresholds)
        return decide(analysis, Choice(steps, ACTIONS, settings=analysis.settings))

    assert zones(-0.1, -0.4).policy(0) == ZONES
    with pytest.raises(CutlineError, match="“treat” would begin before “test”"):
        zones(-0.4, -0.1)


def test_each_factor_has_its_own_groups():
    factors = Labels(("f", "m"), np.arange(90) % 2), Labels(("x", "y", "z"), np.arange(90) // 40)
    cohort = replace(cohort_of(*calibrated(1, 90)), factors=factors)
    strata = analyse(cohort, Settings(bootstrap=0)).strata
    sizes = [{group.name: group.size for group in groups} for groups in strata]
    assert sizes == [{"f": 45, "m": 45}, {"x": 40, "y": 40, "z": 10}]
