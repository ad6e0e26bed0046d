"""From a preference and a rule to a cut-off. A new rule is one entry in RULES."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from cutline.core.arrays import Floats, Numbers
from cutline.core.caching import cached
from cutline.core.data.estimate import divide
from cutline.core.data.units import NO_ONE, Units, exact, expit, logit
from cutline.core.decision.choice import RuleChoice
from cutline.core.errors import CutlineError
from cutline.core.evidence.model import Model
from cutline.core.evidence.tables.sorted_scores import CutoffGrid
from cutline.core.policy.counts import Confusion
from cutline.core.policy.preference import Preference
from cutline.core.typed_numbers import parse_number

TIE = 1e-12
"""Optima closer than this are equal: 0.1 + 0.2 must not beat 0.3."""


@dataclass(frozen=True, kw_only=True)
class Rule:
    title: str
    basis: Literal["preference", "bound", "cost-blind", "typed"]
    hint: str = ""
    """A template for the decision's own words."""
    fitted: bool = True
    merit: Callable[[Confusion, float], Numbers] | None = None
    """What a search maximises, given the cost ratio or the bound; NaN where that is not met."""
    most_flagged: bool = False
    """Among equals, take the cut-off that flags most rather than fewest."""
    implied_ratio: Callable[[Confusion], float] | None = None
    """The cost ratio whose equal-cost line touches this measure's contour at a point."""
    usual_bound: float | None = None


def _if(meets: Numbers, merit: Numbers) -> Numbers:
    return np.where(meets, merit, np.nan)


def _odds_against(c: Confusion) -> float:
    return float(divide(c.controls, c.cases))


RULES = {
    "risk": Rule(
        title="Follows from your costs",
        hint="trusts the risks as they are",
        basis="preference",
        fitted=False,
    ),
    "recalibrated": Rule(
        title="Your costs, after recalibration", hint="corrects the risks first", basis="preference"
    ),
    "min-cost": Rule(
        title="Lowest cost in this sample",
        hint="tries every cut-off",
        basis="preference",
        merit=Confusion.net_benefit,
    ),
    "min-sensitivity": Rule(
        title="Sensitivity at least",
        hint="with the fewest {alarms}",
        basis="bound",
        merit=lambda c, bound: _if(c.sensitivity >= bound - TIE, c.specificity),
        most_flagged=True,
        usual_bound=0.9,
    ),
    "min-specificity": Rule(
        title="Specificity at least",
        hint="finding as many as it can",
        basis="bound",
        merit=lambda c, bound: _if(c.specificity >= bound - TIE, c.sensitivity),
        usual_bound=0.9,
    ),
    "min-ppv": Rule(
        title="PPV at least",
        hint="finding as many as it can",
        basis="bound",
        merit=lambda c, bound: _if(c.ppv >= bound - TIE, c.sensitivity),
        usual_bound=0.5,
    ),
    "max-flagged": Rule(
        title="Capacity: at most",
        hint="of everyone can be acted on",
        basis="bound",
        merit=lambda c, bound: _if(c.flagged <= bound + TIE, c.sensitivity),
        usual_bound=0.2,
    ),
    "youden": Rule(
        title="Youden index",
        basis="cost-blind",
        merit=lambda c, _: c.sensitivity + c.specificity,
        implied_ratio=_odds_against,
    ),
    "closest-corner": Rule(
        title="Closest to the ROC corner",
        basis="cost-blind",
        merit=lambda c, _: -np.hypot(1 - c.sensitivity, 1 - c.specificity),
        implied_ratio=lambda c: _odds_against(c) * divide(1 - c.sensitivity, 1 - c.specificity),
    ),
    "max-f1": Rule(
        title="Highest F1",
        basis="cost-blind",
        merit=lambda c, _: c.f1,
        implied_ratio=lambda c: divide(2 - c.f1, c.f1),
    ),
    "max-gmean": Rule(
        title="Highest G-mean",
        basis="cost-blind",
        merit=lambda c, _: np.sqrt(c.sensitivity * c.specificity),
        implied_ratio=lambda c: _odds_against(c) * divide(c.specificity, c.sensitivity),
    ),
    "fixed": Rule(title="Fixed by hand", basis="typed", fitted=False),
}


def rule_names() -> str:
    return ", ".join(key + ":X" * (rule.basis == "bound") for key, rule in RULES.items())


def parse_rule(text: str) -> RuleChoice:
    key, colon, bound = text.strip().lower().partition(":")
    if key not in RULES:
        raise CutlineError(f"There is no rule “{text}”. The rules are {rule_names()}.")
    if RULES[key].basis != "bound":
        if colon:
            raise CutlineError(f"The rule {key} takes no bound, but was given as “{text}”.")
        return RuleChoice(key)
    if not bound or not 0 < parse_number(bound) <= 1:
        raise CutlineError(
            f"The rule {key} needs a bound above 0 and up to 1 (100%).",
            "For example: {rule:{example}}.",
            example=RuleChoice(key, RULES[key].usual_bound),
        )
    return RuleChoice(key, float(parse_number(bound)))


def default_rule(units: Units) -> RuleChoice:
    return RuleChoice("risk" if units.is_risk else "min-cost")


@dataclass(frozen=True)
class Cutoff:
    rule: RuleChoice
    level: float
    threshold: float
    """A risk, or a raw score. Infinite when it flags no one or everyone without naming a score."""
    ratio: float | None = None
    """The cost ratio that it was found for, if its rule listens to one."""

    @property
    def method(self) -> Rule:
        return RULES[self.rule.key]


def find_cutoff(
    model: Model, rule: RuleChoice, preference: Preference | None, threshold: float | None
) -> Cutoff:
    """The rule's cut-off on the rows of `model`."""
    ratio = None if preference is None else float(preference.ratio)
    units, method = model.units, RULES[rule.key]
    if method.basis == "typed":
        if threshold is None:
            raise CutlineError("The rule “fixed” needs a cut-off.", "Give it with {threshold}.")
        if math.isinf(threshold):
            return Cutoff(rule, threshold if units.is_risk else units.orient(threshold), threshold)
        return _at_threshold(model, rule, exact(threshold))
    if method.basis != "preference":
        level, ratio = _search(model, rule), None
    elif preference is None:
        raise CutlineError(f"The rule “{rule}” needs a cost ratio.", "Give it with {cost_ratio}.")
    elif rule.key == "risk":
        if not units.is_risk:
            raise CutlineError(
                f"“{model.name}” is a raw score, not a risk, so the rule “risk” cannot apply.",
                "Use {rule:min-cost} or {rule:recalibrated}, or correct {scale}.",
            )
        return _at_threshold(model, rule, preference.risk, ratio)
    elif rule.key == "recalibrated":
        position = float(position_of_risk(recalibration(model), float(preference.risk)))
        value = float(expit(position)) if units.is_risk else units.orient(position)
        return _at_threshold(model, rule, exact(value), ratio)
    else:
        options = model.hull_grid
        level = float(options.levels[best_column(options, method, float(preference.ratio))])
    return Cutoff(rule, level, units.threshold_of_level(level), ratio)


def _at_threshold(
    model: Model, rule: RuleChoice, threshold: Fraction, ratio: float | None = None
) -> Cutoff:
    units = model.units
    level = units.level_of_threshold(threshold)
    if (units.below is not None or units.above is not None) and not units.decides(level):
        own = units.own_of_level(level)
        low = units.below is not None and own < units.below
        limit = f"<{units.below:g}" if low else f">{units.above:g}"
        raise CutlineError(
            f"A cut-off of {own:g} cannot be applied to “{model.name}”: some values are known only "
            f"as {limit}, and could lie on either side of it."
        )
    return Cutoff(rule, level, float(threshold), ratio)


def best_column(options: CutoffGrid, method: Rule, parameter: float) -> Numbers:
    """The winning option, in one table or in each replicate; no one if none qualifies."""
    assert method.merit is not None
    merit = method.merit(options.counts, parameter)
    if method.basis == "cost-blind":
        # These name an observed score, even where flagging no one would tie with it.
        merit[..., 0] = np.nan
    best = np.fmax.reduce(merit, axis=-1, keepdims=True)
    winners = merit >= best - TIE
    if method.most_flagged:
        # Among equal specificities: the best sensitivity, and the first cut-off to reach it.
        found = np.where(winners, options.counts.tp, -1)
        return found.argmax(axis=-1)
    return winners.argmax(axis=-1)


@cached
def _search(model: Model, rule: RuleChoice) -> float:
    options, method = model.options, RULES[rule.key]
    level = float(options.levels[best_column(options, method, rule.bound or 0)])
    if level == NO_ONE and method.basis == "bound":
        raise CutlineError(
            f"The bound of {rule} cannot be met: no cut-off on “{model.name}” "
            "meets it and still finds a case."
        )
    if rule.key == "max-gmean" and model.counts.at(level).tn == 0:
        # With every case below every control all scores tie, and the highest flags fewest.
        return model.counts.span[1] if model.units.decides(model.counts.span[1]) else level
    return level


def recalibration(model: Model) -> Floats:
    """The intercept and slope that turn a score's position into a calibrated logit."""
    line = model.distribution.line
    if not line[1] > 0:
        reason = "risk does not rise with it"
        if np.isnan(line[1]) and len(model.cells.levels) > 1:
            reason = "its scores do not overlap between the outcomes, so the slope is not estimable"
        raise CutlineError(f"“{model.name}” cannot be recalibrated: {reason}.")
    return line


def position_of_risk(line: Floats, risk: Numbers) -> Numbers:
    return (logit(risk) - line[..., 0]) / line[..., 1]


def level_of_position(units: Units, positions: Floats) -> Floats:
    if units.scale in ("logit", "raw"):
        return positions
    return units.levels_of_risks(expit(positions))


def levels_along(model: Model, rule: RuleChoice, risks: Floats) -> Floats:
    """The cut-offs of a rule that follows the preference, at many preferences at once."""
    if rule.key == "risk":
        return model.units.levels_of_risks(risks)
    if rule.key == "recalibrated":
        return level_of_position(model.units, position_of_risk(recalibration(model), risks))
    options = model.hull_grid
    ratios = (1 - risks) / risks
    blocks = np.array_split(ratios, max(1, len(ratios) * len(options.levels) // 10**6))
    columns = [options.counts.net_benefit(block[:, None]).argmax(axis=-1) for block in blocks]
    return np.asarray(options.levels[np.concatenate(columns)])
