"""How one cut-off is set, and how its cost ratio was found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from cutline.core.decision.rules.catalogue import FIXED, RULES, RuleChoice
from cutline.core.errors import CutlineError
from cutline.core.policy.preference import Preference


@dataclass(frozen=True)
class Costs:
    """What each of the four outcomes costs, or is worth if `utilities`, in the user's unit."""

    tp: float
    fp: float
    fn: float
    tn: float
    unit: str = ""
    utilities: bool = False


@dataclass(frozen=True)
class Answer:
    method: str
    question: str
    answer: str


@dataclass(frozen=True)
class Elicitation:
    """How a preference was found. The slider may have moved since."""

    method: str
    preference: Preference
    answers: tuple[Answer, ...] = ()
    costs: Costs | None = None


@dataclass(frozen=True)
class Step:
    """How one cut-off is set: that between an action and the next stronger one."""

    preference: Preference | None = None
    starting: bool = False
    """The preference is only the window's starting value; nobody has stated it."""
    rule: RuleChoice | None = None
    """None is each score's default: `risk` for risks, `min-cost` for raw scores."""
    thresholds: tuple[float, ...] = ()
    """The fixed cut-offs: one for all scores, or one for each."""
    plausible: tuple[Preference, Preference] | None = None
    elicitation: Elicitation | None = None
    bounds: tuple[RuleChoice, ...] = ()
    """Bounds that were typed for rules that are not in use, such as a sensitivity of 95%."""
    rivals: tuple[float | None, ...] = ()
    """Where only some scores have a fixed cut-off: that of each after the first, or None."""
    by_group: tuple[tuple[str, float], ...] = ()
    """The primary model's fixed cut-off for each of the choice's groups."""
    is_shared: bool = False
    """Its rule finds one cut-off for all, although the choice has groups."""

    def __post_init__(self) -> None:
        if self.plausible is not None and not self.plausible[0] < self.plausible[1]:
            raise CutlineError("The plausible range needs the lower cost ratio first.")

    @property
    def stated(self) -> Preference | None:
        """The preference, if someone has stated it. No result rests on one that nobody has."""
        return None if self.starting else self.preference

    @property
    def is_chosen(self) -> bool:
        """False while the cut-off is only where the starting value puts it."""
        return not self.starting or not (self.rule is None or self.rule_by_costs)

    @property
    def rule_by_costs(self) -> RuleChoice | None:
        """Its rule if that follows the preference, and otherwise None for the default."""
        return self.rule if self.rule and self.rule.definition.basis == "preference" else None

    def bounded(self, key: str) -> RuleChoice:
        """A rule with the bound that it has here, if it takes one."""
        shared, in_use = RuleChoice(key).plain.key, self.rule.targets if self.rule else ()
        given = (x.bound for x in (*in_use, *self.bounds) if x.plain.key == shared)
        return RuleChoice(key, next(given, RULES[key].usual_bound))

    def keeping_bound(self, rule: RuleChoice) -> Self:
        bounds = {x.plain.key: x.bound for x in (*self.bounds, *rule.targets)}
        in_use = [each.plain.key for each in self.rule.targets] if self.rule else []
        kept = (
            RuleChoice(key, bound)
            for key, bound in bounds.items()
            if key not in in_use and bound != RULES[key].usual_bound
        )
        return replace(self, bounds=tuple(sorted(kept, key=str)))

    def changed(self, **changes: Any) -> Self:
        """A rule that goes out of use keeps its bound."""
        if changes.get("thresholds") or changes.get("rule", FIXED) != FIXED:
            changes["by_group"] = ()
        step = replace(self, **changes)
        return step if step.rule == self.rule else step.keeping_bound(self.rule or FIXED)


def cutoff_fields(rule: RuleChoice | None, fixed: Sequence[float | None]) -> dict[str, Any]:
    """A step's fields for each model's fixed cut-off. The same cut-offs give the same fields."""
    is_mixed = None in fixed and set(fixed) != {None}
    rivals = tuple(fixed[1:]) if is_mixed else ()
    if not fixed or fixed[0] is None:
        return {"rule": None if rule == FIXED else rule, "thresholds": (), "rivals": rivals}
    thresholds = fixed[:1] if is_mixed or len(set(fixed)) == 1 else fixed
    return {"rule": FIXED, "thresholds": tuple(thresholds), "rivals": rivals}
