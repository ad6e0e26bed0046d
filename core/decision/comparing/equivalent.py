"""Cut-offs that are as good as each other, and those that flag the same people."""

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.decision.comparing.alternatives import (
    Alternative,
    available,
    by_rule,
    every_rule,
)
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED, RuleChoice
from cutline.core.decision.rules.order_statistics import knows_outcomes
from cutline.core.evidence.model import Model
from cutline.core.policy.counts import Confusion

MARGIN = 0.01
"""A loss of net benefit that does not matter, as a share of the cases."""
LUCK = 0.5
"""Times the cube root of the cases: about half of the luck by which the best cut-off stands out."""
MANY_SCORES = 100
"""With fewer distinct scores, a typed cut-off often equals a fitted one by chance."""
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
class Stretch:
    """Round thresholds between which the cut-offs do about equally well."""

    low: float
    high: float
    holds_chosen: bool


@cached
def equally_good(decision: Decision) -> Stretch | None:
    """From the lowest to the highest cut-off that is within a margin of the best net benefit.

    Net benefit is jagged, so between them it may dip by twice that. None without a cost ratio, if
    the model does no clear good, or if the stretch is a single score.
    """
    model, comparison = decision.analysis.primary, decision.comparison
    levels, counts = _every_cutoff(model)
    if comparison is None or len(levels) < 2:
        return None
    benefits = np.nan_to_num(counts.net_benefit(decision.ratio), nan=-np.inf)
    best = int(benefits.argmax())
    cases = max(model.observed[0], 1)
    margin = decision.analysis.reported.prevalence * max(MARGIN, LUCK * cases ** (-2 / 3))
    if benefits[best] - margin - decision.choice.harm <= comparison.best_default.net_benefit:
        return None
    worse = np.flatnonzero(benefits < benefits[best] - 2 * margin)
    start = int(worse[worse < best].max(initial=-1)) + 1
    stop = int(worse[worse > best].min(initial=len(levels)))
    good = start + np.flatnonzero(benefits[start:stop] >= benefits[best] - margin)
    if len(good) < 2:
        return None
    is_inside = good[0] <= levels.searchsorted(decision.cutoff.level) <= good[-1]
    is_close = decision.point.shares.net_benefit(decision.ratio) >= benefits[best] - margin
    ends = _rounded_inwards(model, levels[good[0]], levels[good[-1]])
    return Stretch(*ends, holds_chosen=bool(is_inside or is_close))


def _rounded_inwards(model: Model, lowest: float, highest: float) -> tuple[float, float]:
    """To the fewest digits that keep most of the stretch."""
    low, high = sorted(model.units.threshold_of_level(each) for each in (lowest, highest))
    for digits in range(1, 16):
        start = float(Context(digits, ROUND_CEILING).plus(Decimal(repr(low))))
        end = float(Context(digits, ROUND_FLOOR).plus(Decimal(repr(high))))
        if end - start >= 0.7 * (high - low):
            return start, end
    return low, high


@cached
def fitted_twins(decision: Decision) -> tuple[Alternative, ...]:
    """For a typed cut-off: the rules that, fitted to these same rows, flag the same people."""
    analysis, model = decision.analysis, decision.analysis.primary
    is_typed = bool(decision.cutoffs) and decision.cutoff.rule == FIXED
    if not is_typed or analysis.is_split or model.is_yes_no or math.isinf(decision.cutoff.level):
        return ()
    rules = list(every_rule(decision))
    if rules and len(model.cells.levels) > MANY_SCORES and knows_outcomes(model):
        rules += [by_rule(decision, rule) for rule in USUAL_TARGETS]
    flagged = model.rows_below(decision.cutoff.level)
    return tuple(
        each
        for each in available(rules)
        if each.rule.definition.is_fitted and model.rows_below(each.cutoff.level) == flagged
    )
