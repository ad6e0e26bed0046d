"""A rule at work on one model."""

from dataclasses import dataclass

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.data.units import EVERYONE
from cutline.core.decision.rules.catalogue import Rule, RuleChoice
from cutline.core.decision.rules.finders import Finder, Goal
from cutline.core.evidence.model import Model
from cutline.core.options import Settings
from cutline.core.policy.preference import Preference


@dataclass(frozen=True)
class Cutoff:
    rule: RuleChoice
    level: float
    threshold: float
    """A risk, or a raw score. Infinite when it flags no one or everyone without naming a score."""
    goal: Goal | None = None
    """What the rule went by, so that the bootstrap can find the cut-off again."""
    next_below: float | None = None
    """For a rule with a bound, the next level down in the rows that it saw."""

    def keeps_bound(self, level: float) -> bool:
        """Whether a rounded level flags the same people among the rows that the rule saw."""
        return self.next_below is None or self.next_below < level <= self.level

    @property
    def definition(self) -> Rule:
        return self.rule.definition


def find_cutoff(
    model: Model,
    rule: RuleChoice,
    preference: Preference | None,
    threshold: float | None,
    confidence: float = Settings.confidence,
) -> Cutoff:
    goal = rule.goal(preference, threshold, confidence)
    # A drag changes the preference or the typed value. Caching those would evict the searches.
    is_dragged = goal.basis in ("preference", "typed")
    return (_found if is_dragged else _searched)(model, rule, rule.definition.find, goal)


def _found(model: Model, rule: RuleChoice, finder: Finder, goal: Goal) -> Cutoff:
    goal = finder.goal_on(model, goal)
    level, threshold = finder.cutoff(model, goal)
    next_below = _next_below(model, level) if goal.basis == "bound" else None
    return Cutoff(rule, level, threshold, goal, next_below)


_searched = cached(_found)


def _next_below(model: Model, level: float) -> float:
    lower = (each.levels[: each.place(level)] for each in model.sorted_scores)
    return max((float(each[-1]) for each in lower if len(each)), default=EVERYONE)


def levels_along(model: Model, rule: RuleChoice, risks: Floats) -> Floats:
    """The cut-offs of a rule that follows the preference, at many preferences at once."""
    goal = Goal(str(rule), "preference", (1 - risks) / risks, risks)
    return rule.definition.find.along(model, goal)
