"""A rule at work on one model."""

from dataclasses import dataclass

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.decision.rules.catalogue import Rule, RuleChoice
from cutline.core.decision.rules.finders import Finder, Found, Goal
from cutline.core.evidence.model import Model
from cutline.core.policy.preference import Preference


@dataclass(frozen=True)
class Cutoff:
    rule: RuleChoice
    level: float
    threshold: float
    """A risk, or a raw score. Infinite when it flags no one or everyone without naming a score."""
    goal: Goal | None = None
    """What the rule went by, so that the bootstrap can find the cut-off again."""

    @property
    def definition(self) -> Rule:
        return self.rule.definition


def find_cutoff(
    model: Model, rule: RuleChoice, preference: Preference | None, threshold: float | None
) -> Cutoff:
    goal, finder = rule.goal(preference, threshold), rule.definition.find
    # A drag changes the preference or the typed value. Caching those would evict the searches.
    is_dragged = goal.basis in ("preference", "typed")
    found = finder.cutoff(model, goal) if is_dragged else _searched(model, finder, goal)
    return Cutoff(rule, *found, goal)


@cached
def _searched(model: Model, finder: Finder, goal: Goal) -> Found:
    return finder.cutoff(model, goal)


def levels_along(model: Model, rule: RuleChoice, risks: Floats) -> Floats:
    """The cut-offs of a rule that follows the preference, at many preferences at once."""
    goal = Goal(str(rule), "preference", (1 - risks) / risks, risks)
    return rule.definition.find.along(model, goal)
