"""Setting a safety target: by typing it, by pointing at a score, or with the arrow keys."""

import math
from bisect import bisect_left, bisect_right

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.estimate import TIE
from cutline.core.data.units import EVERYONE, NO_ONE, exact
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules import order_statistics
from cutline.core.decision.rules.catalogue import RULES, RuleChoice
from cutline.core.decision.rules.cutoff import Cutoff, find_cutoff
from cutline.core.errors import CutlineError
from cutline.core.evidence.model import Model
from cutline.core.interaction.gestures import by_rule, curve_stops

USUAL = "min-sensitivity"
_NEAR_ENDS = [digit * step for step in (1, 10) for digit in range(1, 10)]
_IN_10_000 = {*range(100, 10_001, 100), *_NEAR_ENDS, *(10_000 - each for each in _NEAR_ENDS)}
BOUNDS = [each / 10_000 for each in sorted(_IN_10_000)]
"""Where a gesture can put a target: whole percentages, and finer steps near 0% and 100%."""


def _is_ceiling(key: str) -> bool:
    return RULES[key].measure == "flagged"


def typed(decision: Decision, key: str, bound: float) -> Choice:
    if not 0 < bound <= 1:
        raise CutlineError(f"A target lies above 0 and up to 100, not {100 * bound:.13g}.")
    return by_rule(decision, RuleChoice(key, bound))


def _met_at(decision: Decision, key: str, level: float) -> Choice:
    """With the strictest round target of that kind that a cut-off at `level` meets."""
    model, rule = decision.analysis.choosing.models[0], RULES[key]
    counts = model.at(level)
    value = float(getattr(model.table.in_population(counts), rule.measure))
    if rule.is_sure:
        right, people = order_statistics.right_and_all(counts, rule.measure)
        confidence = decision.analysis.settings.confidence

        def is_unsure(bound: float) -> bool:
            return order_statistics.chance_of_bound(right, people, bound) < confidence

        place = bisect_left(BOUNDS, True, key=is_unsure) - 1
    elif math.isnan(value):
        return by_rule(decision, decision.choice.step.bounded(key))
    elif _is_ceiling(key):
        place = bisect_left(BOUNDS, value - TIE)
    else:
        place = bisect_right(BOUNDS, value + TIE) - 1
    return typed(decision, key, BOUNDS[min(max(place, 0), len(BOUNDS) - 1)])


def met_now(decision: Decision, key: str) -> Choice:
    """A target of that kind which keeps about the same people flagged."""
    return _met_at(decision, key, decision.cutoff.level)


def met_at(decision: Decision, key: str, threshold: float) -> Choice:
    model = decision.analysis.choosing.models[0]
    level = model.units.level_of_threshold(exact(threshold))
    return _met_at(decision, key, min(level, model.table.span[1]))


def stepped(decision: Decision, presses: int) -> Choice:
    """The next round target. A positive number of presses flags fewer people."""
    rule = decision.cutoff.rule
    assert rule.bound is not None
    steps = -presses if rule.definition.measure in ("sensitivity", "flagged") else presses
    place = bisect_right(BOUNDS, rule.bound) - 1 if steps > 0 else bisect_left(BOUNDS, rule.bound)
    return typed(decision, rule.key, BOUNDS[min(max(place + steps, 0), len(BOUNDS) - 1)])


def surely(decision: Decision, is_sure: bool) -> Choice:
    """The same target, with or without a margin for chance."""
    rule = decision.cutoff.rule
    return by_rule(decision, (rule.sure or rule) if is_sure else rule.plain)


@cached
def stretches(model: Model, rule: RuleChoice, confidence: float) -> tuple[tuple[float, float], ...]:
    """The ranges of thresholds that meet a target. One that is open ends at an infinity."""
    try:
        cutoff = find_cutoff(model, rule, None, None, confidence)
    except CutlineError:
        return ()
    if rule.definition.measure == "sensitivity":
        runs = [(EVERYONE, cutoff.level)]
    elif rule.definition.measure == "ppv":
        runs = _runs_of_ppv(model, cutoff)
    else:
        runs = [(cutoff.level, NO_ONE)]
    ends = ([model.units.threshold_of_level(level) for level in run] for run in runs)
    return tuple((min(each), max(each)) for each in ends)


def _runs_of_ppv(model: Model, cutoff: Cutoff) -> list[tuple[float, float]]:
    """PPV rises and falls along the scores, so a bound on it can hold in several places."""
    assert cutoff.rule.bound is not None
    levels = np.union1d(curve_stops(model)[0], [cutoff.level])
    meets = model.table.in_population(model.at(levels)).ppv >= cutoff.rule.bound - TIE
    edges = np.flatnonzero(np.diff(meets, prepend=False, append=False)).reshape(-1, 2)
    return [(float(levels[start]), float(levels[stop - 1])) for start, stop in edges]
