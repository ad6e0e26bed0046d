"""One rule applied to every candidate at once."""

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.decision.choice import Choice
from cutline.core.decision.rules.catalogue import FIXED, RuleChoice, default_rule
from cutline.core.decision.rules.finders import Finder, Goal
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.candidates import NET_BENEFIT, CandidateSet, Ranking
from cutline.core.policy.counts import Confusion
from cutline.core.progress import Progress, silent


def rule_for(candidates: CandidateSet, choice: Choice) -> RuleChoice:
    """Each candidate gets one cut-off, so groups and a pathway's own numbers are passed over."""
    rule = choice.step.rule
    if rule is None or (rule == FIXED and not choice.step.thresholds and not choice.is_one_cutoff):
        return default_rule(candidates.scores.units[0])
    return rule.overall


def _finder(candidates: CandidateSet, choice: Choice) -> tuple[Finder, Goal]:
    rule, step = rule_for(candidates, choice), choice.step
    typed = next(iter(step.thresholds), None)
    return rule.definition.find, rule.goal(step.preference, typed, choice.settings.confidence)


def candidate_levels(
    candidates: CandidateSet, choice: Choice, progress: Progress = silent
) -> Floats:
    """Each candidate's own cut-off by the choice's rule. NaN where the rule finds none."""
    finder, goal = _finder(candidates, choice)
    levels = finder.for_candidates(candidates, goal, progress)
    for units, rows in candidates.scores.kinds.items():
        if units.has_limits:
            levels[rows[~units.decides(levels[rows])]] = np.nan
    if np.isnan(levels).all():
        raise CutlineError(f"The rule “{goal.name}” finds no cut-off for any of the candidates.")
    return levels


def needs_scan(analysis: Analysis, choice: Choice) -> bool:
    """Whether the choice's rule has yet to read every candidate's table, which takes a while."""
    if analysis.candidates is None or choice.step.rule in (None, FIXED):
        return False
    finder, goal = _finder(analysis.candidates.choosing, choice)
    return not finder.is_ready(analysis.candidates.choosing, goal)


def scan(analysis: Analysis, choice: Choice, progress: Progress) -> None:
    """Do that reading ahead of time, as the window does in the background."""
    if analysis.candidates is not None and needs_scan(analysis, choice):
        finder, goal = _finder(analysis.candidates.choosing, choice)
        finder.for_candidates(analysis.candidates.choosing, goal, progress)


def by_net_benefit(candidates: CandidateSet, counts: Confusion, choice: Choice) -> Ranking:
    assert choice.step.preference is not None
    shares, ratio = counts.weighted(*candidates.estimator.weights), choice.step.preference.ratio
    return Ranking(NET_BENEFIT, shares.net_benefit(float(ratio)) - choice.step_harm)
