"""One rule applied to every candidate at once."""

import math
from fractions import Fraction

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.data.units import exact
from cutline.core.decision.choice import Choice, RuleChoice
from cutline.core.decision.rules import catalogue
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.candidates import (
    NET_BENEFIT,
    CandidateSet,
    Ranking,
)
from cutline.core.policy.counts import Confusion
from cutline.core.progress import Progress, silent

_LOOK_UPS = ("risk", "fixed", "min-cost")


def rule_for(candidate_set: CandidateSet, choice: Choice) -> RuleChoice:
    return choice.rule or catalogue.default_rule(candidate_set.stack.units[0])


def cutoffs_of(candidate_set: CandidateSet, choice: Choice) -> Floats:
    """Each candidate's own cut-off by the choice's rule. NaN where the rule finds none."""
    assert choice.preference is not None
    stack, rule, preference = (
        candidate_set.stack,
        rule_for(candidate_set, choice),
        choice.preference,
    )
    levels: Floats = np.empty(len(stack.names))
    if rule.key in ("risk", "fixed"):
        if not stack.units[0].is_risk:
            raise CutlineError(
                f"The rule “{rule}” cannot rank these candidates: they are raw scores, "
                "so one cut-off does not mean the same for each.",
                "Use {rule:min-cost} or {rule:recalibrated}.",
            )
        risk = preference.risk if rule.key == "risk" else _fixed_risk(choice)
        for units, rows in stack.kinds.items():
            levels[rows] = risk if isinstance(risk, float) else units.level_of_threshold(risk)
    elif rule.key == "recalibrated":
        positions = catalogue.position_of_risk(
            _searched(candidate_set, rule), float(preference.risk)
        )
        for units, rows in stack.kinds.items():
            levels[rows] = catalogue.level_of_position(units, positions[rows])
    elif rule.key == "min-cost":
        best = catalogue.best_column(
            candidate_set.cheapest, catalogue.RULES[rule.key], float(preference.ratio)
        )
        levels = candidate_set.cheapest.levels[np.arange(len(best)), best]
    else:
        levels = _searched(candidate_set, rule).copy()
    for units, rows in stack.kinds.items():
        if units.below is not None or units.above is not None:
            levels[rows[~units.decides(levels[rows])]] = np.nan
    if np.isnan(levels).all():
        raise CutlineError(f"The rule “{rule}” finds no cut-off for any of the candidates.")
    return levels


def _fixed_risk(choice: Choice) -> Fraction | float:
    """A float only if it is infinite, which flags no one or everyone."""
    if not choice.thresholds:
        raise CutlineError("The rule “fixed” needs a cut-off.", "Give it with {threshold}.")
    threshold = choice.thresholds[0]
    return threshold if math.isinf(threshold) else exact(threshold)


def _searched(candidate_set: CandidateSet, rule: RuleChoice, progress: Progress = silent) -> Floats:
    """Each candidate's recalibration line, or its level by a rule that ignores the preference."""
    if str(rule) not in candidate_set.searches:
        found: list[Floats | float] = []
        for index, model in enumerate(candidate_set.stack.models(candidate_set.weights)):
            progress("Finding each candidate's cut-off", index / len(candidate_set.stack.names))
            try:
                if rule.key == "recalibrated":
                    found.append(catalogue.recalibration(model))
                else:
                    found.append(catalogue.find_cutoff(model, rule, None, None).level)
            except CutlineError:
                found.append(np.full(2, np.nan) if rule.key == "recalibrated" else math.nan)
        candidate_set.searches[str(rule)] = np.array(found)
    return candidate_set.searches[str(rule)]


def needs_search(analysis: Analysis, choice: Choice) -> bool:
    """Whether the choice's rule has yet to read every candidate's table, which takes a while."""
    if analysis.candidates is None or choice.rule is None or choice.rule.key in _LOOK_UPS:
        return False
    return str(choice.rule) not in analysis.candidates.choosing.searches


def search(analysis: Analysis, choice: Choice, progress: Progress) -> None:
    """Do that reading ahead of time, as the window does in the background."""
    if analysis.candidates is not None and choice.rule and needs_search(analysis, choice):
        _searched(analysis.candidates.choosing, choice.rule, progress)


def by_net_benefit(candidate_set: CandidateSet, counts: Confusion, choice: Choice) -> Ranking:
    assert choice.preference is not None
    shares = counts.weighted(*candidate_set.weights)
    return Ranking(NET_BENEFIT, shares.net_benefit(float(choice.preference.ratio)) - choice.harm)
