"""Cut-offs that are as good as each other, and those that flag the same people."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.data.estimate import z_score
from cutline.core.data.units import exact
from cutline.core.decision.comparing.alternatives import (
    Alternative,
    available,
    by_rule,
    every_rule,
)
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED, RuleChoice
from cutline.core.decision.rules.finders import optimal
from cutline.core.decision.rules.order_statistics import knows_outcomes
from cutline.core.decision.rules.rounding import down_and_up
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.model import Model
from cutline.core.policy.counts import Confusion

MARGIN = 0.01
"""A loss of net benefit that does not matter, as a share of the cases."""
LUCK = 0.5
"""With m cases, the margin is at least this times ∛m cases: half the best cut-off's optimism."""
DEEP_DIP = 3
"""In margins. A range is not extended across such a dip to take in a cut-off."""
MANY_SCORES = 100
"""With fewer distinct scores, a cut-off matches some bound by chance, so only typed ones count."""
USUAL_TARGETS = (
    RuleChoice("min-sensitivity", 0.95),
    RuleChoice("min-sensitivity", 0.99),
    RuleChoice("min-specificity", 0.95),
)


@cached
def _every_cutoff(model: Model) -> tuple[Floats, Confusion]:
    levels = model.cells.levels[model.units.decides(model.cells.levels)]
    return levels, model.table.in_population(model.at(levels))


@dataclass(frozen=True)
class CutoffRange:
    """Round thresholds between which the cut-offs do about equally well."""

    low: float
    high: float
    holds_chosen: bool
    is_clearly_better: bool = False
    """Whether the best one beats the chosen one by more than chance and its own optimism."""


def margin_of(analysis: Analysis) -> float:
    """The net benefit by which two cut-offs can differ and still do about equally well."""
    cases = max(analysis.primary.people[0], 1)
    return analysis.reported.prevalence * max(MARGIN, LUCK * cases ** (-2 / 3))


@cached
def equally_good(decision: Decision) -> CutoffRange | None:
    """From the lowest to the highest cut-off that is within a margin of the best net benefit.

    Net benefit is jagged, so between them it may dip by twice that. None without a cost ratio, with
    a capacity, if the model does no clear good, if the range is a single score, or if the chosen
    cut-off is as good but lies beyond a deep dip.
    """
    model, comparison = decision.analysis.primary, decision.comparison
    levels, counts = _every_cutoff(model)
    if comparison is None or len(levels) < 2 or not decision.cutoff.is_one_number:
        return None
    if decision.choice.capacity:
        return None
    benefits = np.nan_to_num(counts.net_benefit(decision.ratio), nan=-np.inf)
    best = int(np.argmax(optimal(benefits)))
    margin = margin_of(decision.analysis)
    if benefits[best] - margin - decision.choice.step_harm <= comparison.best_default.net_benefit:
        return None
    worse = np.flatnonzero(benefits < benefits[best] - 2 * margin)
    start = int(worse[worse < best].max(initial=-1)) + 1
    stop = int(worse[worse > best].min(initial=len(levels)))
    good = start + np.flatnonzero(benefits[start:stop] >= benefits[best] - margin)
    if len(good) < 2:
        return None

    def is_good(threshold: float) -> bool:
        counts = model.at(model.units.level_of_threshold(exact(threshold)))
        benefit = model.table.in_population(counts).net_benefit(decision.ratio)
        return bool(benefit >= benefits[best] - margin)

    def is_beside(threshold: float) -> bool:
        level = model.units.level_of_threshold(exact(threshold))
        first, last = sorted((best, int(levels.searchsorted(level))))
        return bool(benefits[first:last].min(initial=np.inf) >= benefits[best] - DEEP_DIP * margin)

    ends = sorted(model.units.threshold_of_level(levels[each]) for each in good[[0, -1]])
    ends_within = max((ends[1] - ends[0]) / 5, abs(ends[1]) / 50)
    low, high = (_rounded(end, ends_within, is_good, ends) for end in ends)
    chosen = decision.printed.threshold
    holds_chosen = math.isfinite(chosen) and (ends[0] <= chosen <= ends[1] or is_good(chosen))
    if holds_chosen:
        if not (ends[0] <= chosen <= ends[1] or is_beside(chosen)):
            return None
        low, high = min(low, chosen), max(high, chosen)
    if (
        (today := decision.choice.current_cutoff) is not None
        and is_good(today)
        and is_beside(today)
    ):
        low, high = min(low, today), max(high, today)
    is_clear = not holds_chosen and _is_clear_lead(decision, float(levels[best]))
    return CutoffRange(low, high, holds_chosen, is_clear) if low < high else None


def _is_clear_lead(decision: Decision, level: float) -> bool:
    """A z test of its lead over the chosen level, with Poisson counts of the people between."""
    model, ratio = decision.analysis.primary, decision.ratio
    best, ours = (model.table.in_population(model.at(x)) for x in (level, decision.cutoff.level))
    low, high = sorted((level, decision.cutoff.level))
    between = (model.cells.levels >= low) & (model.cells.levels <= high)
    # Under partial verification, what a person stands for varies with the score.
    case, control = (np.broadcast_to(x, len(between))[between].mean() for x in model.stand_for)
    variance = case * abs(best.tp - ours.tp) + control * abs(best.fp - ours.fp) / ratio**2
    lead = best.net_benefit(ratio) - ours.net_benefit(ratio) - margin_of(decision.analysis) / LUCK
    return bool(lead > z_score(decision.point.confidence) * math.sqrt(variance) / best.n)


def _rounded(
    end: float, within: float, is_good: Callable[[float], bool], ends: list[float]
) -> float:
    """A short value near it that is as good or, failing that, the shortest inside the range."""

    def near(most_digits: int) -> list[float]:
        values = (float(x) for at in range(most_digits) for x in down_and_up(end, at + 1))
        return [each for each in values if abs(each - end) <= within]

    inside = (each for each in near(8) if ends[0] <= each <= ends[1])
    return next(chain(filter(is_good, near(2)), inside), end)


@cached
def fitted_matches(decision: Decision) -> tuple[Alternative, ...]:
    """For a typed cut-off or risk: the rules that, fitted to these rows, flag the same people."""
    if decision.is_offered or decision.choice.second_test:
        return ()
    model, step = decision.analysis.primary, decision.choice.step
    if (
        not decision.cutoffs
        or decision.analysis.is_split
        or model.is_yes_no
        or model.units.published
    ):
        return ()
    cutoff = decision.cutoff
    is_typed_risk = cutoff.definition.trusts_risks and step.stated and step.stated.is_risk
    if (
        not (cutoff.rule == FIXED or is_typed_risk)
        or not math.isfinite(cutoff.level)
        or decision.choice.by
    ):
        return ()
    rules = list(every_rule(decision))
    if len(model.cells.levels) <= MANY_SCORES:
        rules = [x for x in rules if x.rule.bound is None or x.rule.plain in step.bounds]
    elif rules and knows_outcomes(model):
        rules += [by_rule(decision, rule) for rule in USUAL_TARGETS]
    flagged = model.rows_below(cutoff.level)
    return tuple(
        each
        for each in available(rules)
        if each.rule.definition.is_fitted and model.rows_below(each.cutoff.level) == flagged
    )
