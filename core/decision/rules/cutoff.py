"""A rule at work on one model."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.data.units import EVERYONE, Units
from cutline.core.decision.rules.catalogue import Rule, RuleChoice
from cutline.core.decision.rules.finders import (
    AtThreshold,
    Finder,
    Found,
    Goal,
    Groups,
    at_threshold,
)
from cutline.core.decision.rules.rounding import nearest_multiple, rounded_down
from cutline.core.errors import CutlineError
from cutline.core.evidence.model import Model
from cutline.core.options import Settings
from cutline.core.policy.preference import Preference


@dataclass(frozen=True)
class Cutoff:
    """Its level and threshold are NaN where they are not one number: by group, or in a pathway."""

    rule: RuleChoice
    level: float = math.nan
    threshold: float = math.nan
    """A risk, or a raw score. Infinite when it flags no one or everyone without naming a score."""
    goal: Goal | None = None
    """What the rule went by, so that the bootstrap can find the cut-off again."""
    next_below: float | None = None
    """For a rule with a bound, the next level down in the rows that it saw."""
    round_to: float | None = None
    """It was searched for among the multiples of this."""
    groups: tuple[tuple[str, "Cutoff"], ...] = ()
    """Each group's own, if it differs by group."""
    problem: str = ""
    """Why a rival model has none."""
    lowest: float = EVERYONE
    """The lowest level within the capacity. No rounded form may go below it."""
    uncapped: "Cutoff | None" = None
    """What the costs called for, if that was beyond the capacity."""
    moved_from: float | None = None
    """The threshold that was typed or that the costs name, if it lay inside a bin of scores."""

    def keeps_bound(self, level: float) -> bool:
        """Whether a rounded level flags the same people among the rows that the rule saw."""
        return self.next_below is None or self.next_below < level <= self.level

    @property
    def definition(self) -> Rule:
        return self.rule.definition

    @property
    def is_one_number(self) -> bool:
        return not math.isnan(self.level)

    def searched(self, model: Model) -> Model:
        """The model as its rule saw it."""
        is_coarse = self.round_to and not self.definition.recalibrates
        return rounded_down(model, self.round_to) if self.round_to and is_coarse else model


def find_cutoff(
    model: Model,
    rule: RuleChoice,
    preference: Preference | None,
    threshold: float | None,
    confidence: float = Settings.confidence,
    round_to: float | None = None,
    groups: Groups = (),
) -> Cutoff:
    """`groups` are those in every one of which some of the rule's targets must hold."""
    goal, definition = rule.goal(preference, threshold, confidence), rule.definition
    goal = replace(goal, groups=groups) if groups else goal
    # A drag changes the preference or the typed value. Caching those would evict the searches.
    find = _found if goal.basis in ("preference", "typed") else _searched
    return find(model, rule, definition.find, goal, round_to if definition.is_fitted else None)


def _found(
    model: Model, rule: RuleChoice, finder: Finder, goal: Goal, round_to: float | None
) -> Cutoff:
    searched = Cutoff(rule, round_to=round_to).searched(model) if round_to else model
    goal = finder.goal_on(searched, goal)
    try:
        level, threshold = finder.cutoff(searched, goal)
    except CutlineError as error:
        if searched is model:
            raise
        # If no cut-off at all will do, this gives the reason.
        finder.cutoff(model, goal)
        meets, does = ("is sure to meet", "is") if rule.is_sure else ("meets", "does")
        raise CutlineError(
            f"No round cut-off on “{model.name}” {meets} the targets, but one in between {does}.",
            "Take a smaller step for {round_to}, or do without it.",
        ) from error
    if round_to:
        level, threshold = at_threshold(model, nearest_multiple(threshold, round_to))
    is_moved = isinstance(finder, AtThreshold) and model.units.splits_bin(level)
    moved_from = threshold if is_moved else None
    level, threshold = at_bin_edge(model.units, level, threshold)
    next_below = _next_below(model, level) if goal.basis == "bound" else None
    return Cutoff(rule, level, threshold, goal, next_below, round_to, moved_from=moved_from)


_searched = cached(_found)


def at_bin_edge(units: Units, level: float, threshold: float) -> Found:
    """The same, unless the scores are in bins and it splits one."""
    if not units.splits_bin(level):
        return level, threshold
    return units.between_bins(level), units.threshold_between_bins(level)


def _next_below(model: Model, level: float) -> float:
    lower = (each.levels[: each.place(level)] for each in model.sorted_scores)
    return max((float(each[-1]) for each in lower if len(each)), default=EVERYONE)


def levels_along(model: Model, rule: RuleChoice, risks: Floats) -> Floats:
    """The cut-offs of a rule that follows the preference, at many preferences at once."""
    goal = Goal(str(rule), "preference", (1 - risks) / risks, risks)
    levels, lowest = rule.definition.find.along(model, goal), model.units.lowest
    return levels if lowest is None else np.maximum(levels, lowest)
