"""Everything that people have chosen. The window's undo history is a stack of these."""

import math
from dataclasses import dataclass, field, fields, replace
from functools import reduce
from operator import or_
from typing import Any, Literal, Self

from cutline.core.data.cohort import Cohort
from cutline.core.data.covariates import ColumnNames
from cutline.core.decision.rules.catalogue import FIXED, RuleChoice
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.nouns import Nouns
from cutline.core.options import Assumptions, Settings
from cutline.core.policy.grouping import Grouping
from cutline.core.policy.matching import places_among
from cutline.core.policy.pathway import Pathway
from cutline.core.policy.policy import MOST_ACTIONS, YES_OR_NO
from cutline.core.policy.preference import Preference
from cutline.core.policy.row_costs import RowCosts
from cutline.core.policy.second_test import SecondTest
from cutline.core.typed_numbers import parse_number

_ONE_BETWEEN = "There must be one cut-off between each action and the next."


@dataclass(frozen=True)
class StatedTest:
    """A comparator known only by its sensitivity and specificity, which are taken as exact."""

    name: str
    sensitivity: float
    specificity: float

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise CutlineError("A comparator needs a name.")
        for what, value in (("sensitivity", self.sensitivity), ("specificity", self.specificity)):
            if not 0 <= value <= 1:
                raise CutlineError(
                    f"The {what} of “{self.name}” must lie between 0 and 1 (0% and 100%), "
                    f"not {value:.15g}."
                )

    @classmethod
    def parse(cls, text: str) -> Self:
        """From NAME=SENS,SPEC."""
        name, _, rates = text.rpartition("=")
        return cls(name.strip(), *(float(parse_number(rate)) for rate in rates.split(",")))


@dataclass(frozen=True)
class Stakeholder:
    name: str
    preference: Preference | None
    """None if the view is more than one cost ratio."""
    comment: str = ""
    whole: "WholeRule | None" = None
    """Instead, the rule that they chose on a shared page."""
    score: str = ""
    """The primary score of that rule. Empty if it holds for any."""
    before: Preference | None = None
    """What their answers to the questions came to, before they had seen any result."""
    rejects: bool = False
    """They would rather that the rule were not used at all."""
    action: str = ""
    """The one that their cost ratio is about. Empty is the choice's `weighed_action`."""

    def __post_init__(self) -> None:
        if (self.preference is None) == (self.whole is None):
            raise CutlineError(f"The view of “{self.name}” needs either a cost ratio or a rule.")

    def steps_in(self, choice: "Choice") -> list[int]:
        """The steps of a choice that this view is about."""
        if self.whole:
            return self.whole.steps_in(choice)
        action = self.action or choice.weighed_action
        if choice.second_test:
            return [0, 1] if action == choice.weighed_action else []
        return [step for step, each in enumerate(choice.actions[1:]) if each == action]

    def preference_in(self, choice: "Choice") -> Preference | None:
        """The cost ratio that they gave for the selected step, if they gave one."""
        if choice.selected not in (steps := self.steps_in(choice)):
            return None
        if self.whole is None:
            return self.preference
        if self.whole.second_test:
            return self.whole.second_test.preference
        return self.whole.steps[steps.index(choice.selected)].stated


@dataclass(frozen=True)
class PinnedChoice:
    """A choice set aside for comparison."""

    name: str
    preference: Preference | None
    """None if no cost was stated. It is then only a cut-off, and leaves the costs as they are."""
    rule: RuleChoice | None = None
    thresholds: tuple[float, ...] = ()
    rivals: tuple[float | None, ...] = ()
    whole: "WholeRule | None" = None
    """Instead, for a rule that is more than one cut-off."""
    score: str = ""
    """The score that it was set aside for, while another is the primary one."""

    def rule_among(self, actions: tuple[str, ...]) -> "WholeRule":
        """As a whole rule. One cut-off is between the first two of these actions."""
        step = Step(self.preference, rule=self.rule, thresholds=self.thresholds, rivals=self.rivals)
        return self.whole or WholeRule((step,), actions[:2])

    def steps_in(self, choice: "Choice") -> list[int]:
        """The steps of a choice for which this has a cut-off."""
        return self.whole.steps_in(choice) if self.whole else [0]

    def applied_to(self, choice: "Choice") -> "Choice":
        if self.whole is not None:
            return self.whole.applied_to(choice)
        if not choice.is_one_cutoff:
            choice = choice.as_one_cutoff()
        choice = replace(choice, round_to=None)
        preferred = choice if self.preference is None else choice.preferring(self.preference)
        return preferred.with_step(rule=self.rule, thresholds=self.thresholds, rivals=self.rivals)


@dataclass(frozen=True)
class Criterion:
    """A bound that must hold: an acceptance criterion now, or a trigger for review later."""

    measure: str
    at_least: float | None = None
    at_most: float | None = None
    applies_to: Literal["estimate", "interval"] = "estimate"
    every_group: bool = False

    @property
    def bounds(self) -> tuple[float, ...]:
        return tuple(bound for bound in (self.at_least, self.at_most) if bound is not None)

    def __post_init__(self) -> None:
        bounds = list(self.bounds)
        if not bounds or not all(map(math.isfinite, bounds)):
            raise CutlineError(f"The criterion on {self.measure} needs at_least or at_most.")
        if bounds != sorted(bounds):
            raise CutlineError(f"The criterion on {self.measure} has at_least above at_most.")


def fixed_cutoffs(step: Step | PinnedChoice, models: int) -> tuple[float | None, ...]:
    """Each model's cut-off if someone fixed it, and None if a rule finds it."""
    fixed = step.thresholds if step.rule == FIXED and step.thresholds else (None,)
    return fixed * models if len(fixed) == 1 and not step.rivals else (*fixed, *step.rivals)


@dataclass(frozen=True)
class WholeRule:
    """The part of a choice that says who gets which action."""

    steps: tuple[Step, ...]
    actions: tuple[str, ...]
    by: Grouping | None = None
    pathway: Pathway | None = None
    second_test: SecondTest | None = None
    round_to: float | None = None
    row_costs: RowCosts | None = None

    def __post_init__(self) -> None:
        if len(self.steps) != len(self.actions) - 1:
            raise CutlineError(_ONE_BETWEEN)

    @classmethod
    def of(cls, choice: "Choice") -> Self:
        return cls(*(getattr(choice, each.name) for each in fields(cls)))

    def steps_in(self, choice: "Choice") -> list[int]:
        """For each of its steps, the choice's step into the same action, or -1 for the mildest."""
        return [place - 1 for place in places_among(choice.actions, self.actions)[1:]]

    def applied_to(self, choice: "Choice") -> "Choice":
        """One with no cost ratio takes that of the choice, which only weighs its results."""
        steps = tuple(
            replace(step, preference=own.preference, starting=own.starting)
            if step.preference is None and not self.row_costs and (own := choice.steps[max(at, 0)])
            else step
            for at, step in zip(self.steps_in(choice), self.steps, strict=True)
        )
        return choice.with_rule(replace(self, steps=steps))

    @property
    def covariates(self) -> ColumnNames:
        groupings = (self.by, *(step.rule.grouping for step in self.steps if step.rule))
        parts = (each.covariates for each in (self.pathway, *groupings) if each)
        return reduce(or_, parts, ColumnNames())


@dataclass(frozen=True)
class Choice(Assumptions):
    steps: tuple[Step, ...] = (Step(),)
    actions: tuple[str, ...] = YES_OR_NO
    """From least to most intense: one more than there are steps."""
    selected: int = 0
    """The step that is shown, and that gestures change."""
    selected_number: int = 0
    """Likewise among that step's groups, or among a pathway's numbers."""
    by: Grouping | None = None
    """The groups that get their own cut-offs."""
    pathway: Pathway | None = None
    """It takes the place of cut-offs. The steps then say only how each "?" in it is found."""
    second_test: SecondTest | None = None
    """The preferences of both steps follow from it."""
    row_costs: RowCosts | None = None
    """The pathway follows from these, and no cost ratio is stated."""
    comparators: tuple[StatedTest, ...] = ()
    current_practice: str | None = None
    """A comparator's name, "everyone" or "no one". None is the first comparator, if any."""
    current_cutoff: float | None = None
    """Instead: a threshold on the primary model's score."""
    current_rule: WholeRule | None = None
    """Instead: any rule whose numbers are all typed."""
    settings: Settings = field(default_factory=Settings)
    nouns: Nouns = field(default_factory=Nouns)
    analyst: bool = False
    """Say recall, precision and false positive, rather than the plain words."""
    stakeholders: tuple[Stakeholder, ...] = ()
    pinned: tuple[PinnedChoice, ...] = ()
    criteria: tuple[Criterion, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.steps) != len(self.actions) - 1 or not 0 <= self.selected < len(self.steps):
            raise CutlineError(_ONE_BETWEEN)
        if not all(map(str.strip, self.actions)) or len(set(self.actions)) < len(self.actions):
            raise CutlineError("Each action needs a name of its own.")
        if len(self.actions) > MOST_ACTIONS:
            raise CutlineError(f"A rule can have {MOST_ACTIONS} actions, not {len(self.actions)}.")
        if self.by and self.pathway:
            raise CutlineError(
                "A pathway has no cut-offs by group. Name the groups in its conditions instead.",
                "Keep one of {by} and {when}.",
            )
        if self.row_costs and (
            self.pathway != self.row_costs.pathway or self.steps[1:] or self.steps[0].stated
        ):
            raise CutlineError(
                "The rule follows from each person's own costs, so it has two actions and no cost "
                "ratio. To change that, go back to one cut-off for all."
            )
        if self.second_test and (len(self.actions) != 3 or self.pathway):
            raise CutlineError(
                "A second test is the middle one of three actions, between two cut-offs.",
                "Give {action} three times, and no pathway.",
            )

    @property
    def is_one_cutoff(self) -> bool:
        return len(self.steps) == 1 and self.by is None and self.pathway is None

    @property
    def covariates(self) -> ColumnNames:
        """The further columns that it needs, with those of the rules that it is compared with."""
        pinned = (x.rule_among(YES_OR_NO) for x in self.pinned)
        views = (each.whole for each in self.stakeholders)
        rules = (WholeRule.of(self), self.current_rule, *pinned, *views)
        return reduce(or_, (each.covariates for each in rules if each))

    @property
    def stated(self) -> Preference | None:
        """The cost ratio given for the selected step, or for both steps around a second test."""
        return self.second_test.preference if self.second_test else self.step.stated

    @property
    def action(self) -> str:
        """The one that the selected step leads to."""
        return self.actions[self.selected + 1]

    @property
    def step_harm(self) -> float:
        """The test's harm at the selected step: all of it at the first, and none at the others."""
        return 0.0 if self.selected else self.first_harm

    @property
    def first_harm(self) -> float:
        """On the first step's scale, which before a second test is a share of the whole rule's."""
        return self.harm / (self.second_test.first_share if self.second_test else 1)

    @property
    def takes_range(self) -> bool:
        """Whether each step has a cost ratio of its own, which can have a plausible range."""
        return not (self.row_costs or self.second_test)

    @property
    def weighed_action(self) -> str:
        """The one that a cost ratio is about, unless it names another."""
        return self.actions[2 if self.second_test else 1]

    @property
    def is_chosen(self) -> bool:
        return all(step.is_chosen for step in self.steps)

    def rounding_of(self, column: int) -> float | None:
        """`round_to` is in the primary score's units, so it does not apply to the others."""
        return None if column else self.round_to

    def with_rule(self, rule: WholeRule) -> Self:
        return replace(self, **vars(rule), selected=0, selected_number=0)

    def with_current(
        self, name: str | None = None, cutoff: float | None = None, rule: WholeRule | None = None
    ) -> Self:
        """With current practice given in one of its three ways, or in none."""
        return replace(self, current_practice=name, current_cutoff=cutoff, current_rule=rule)

    def alone(self) -> Self:
        """Without the other rules and the criteria that `decide` would work out beside it."""
        return replace(self, current_rule=None, pinned=(), criteria=())

    def as_one_cutoff(self) -> Self:
        """With only the first step and its two actions, and the cut-off left to its default."""
        step = Step(self.steps[0].preference, self.steps[0].starting)
        return self.with_rule(WholeRule((step,), self.actions[:2]))

    @property
    def step(self) -> Step:
        return self.steps[self.selected]

    def with_step(self, **changes: Any) -> Self:
        """With the selected step changed."""
        step = self.step.changed(**changes)
        steps = (*self.steps[: self.selected], step, *self.steps[self.selected + 1 :])
        return replace(self, steps=steps)

    def practices(self, cohort: Cohort) -> list[str]:
        """The names of the policies that could be current practice."""
        columns = [each.name for each in cohort.comparators]
        return [*columns, *(each.name for each in self.comparators), "everyone", "no one"]

    def practice_named(self, text: str, cohort: Cohort) -> str | None:
        wanted = text.strip().casefold()
        return next((name for name in self.practices(cohort) if name.casefold() == wanted), None)

    def preferring(self, preference: Preference) -> Self:
        if self.second_test is None:
            return self.with_step(preference=preference, starting=False)
        return self.with_second_test(replace(self.second_test, preference=preference))

    def with_pathway(self, pathway: Pathway) -> Self:
        """A step with no "?" to find is `fixed`."""
        finding = {pathway.step_of(each.branch) for each in pathway.unknowns}
        steps = (
            step.changed(
                rule=FIXED if at not in finding else None if step.rule == FIXED else step.rule,
                thresholds=(),
                by_group=(),
                is_shared=False,
            )
            for at, step in enumerate(self.steps)
        )
        return replace(self, pathway=pathway, steps=tuple(steps))

    def with_row_costs(self, costs: RowCosts) -> Self:
        """They take the place of the whole rule, but for the names of its first two actions."""
        steps, actions = (Step(rule=FIXED),), self.actions[:2]
        return self.with_rule(WholeRule(steps, actions, pathway=costs.pathway, row_costs=costs))

    def with_volume(self, volume: float | None, cohort: Cohort) -> Self:
        """A capacity goes with the volume, unless the file's dates can stand in for that."""
        is_known = volume is not None or cohort.day is not None
        return replace(self, volume=volume, capacity=self.capacity if is_known else None)

    def unselected(self) -> Self:
        """Which number is on screen is no part of what was chosen."""
        is_moved = self.selected or self.selected_number
        return replace(self, selected=0, selected_number=0) if is_moved else self

    def without_second_test(self) -> Self:
        """The ratios that were derived from it become starting values, since nobody stated them.

        A ratio that someone gave for that test becomes a whole rule, and so keeps its meaning.
        One from before it names its action, and stays as it is.
        """
        if (test := self.second_test) is None:
            return self

        def with_test(view: Stakeholder) -> Stakeholder:
            if view.preference is None or view.action:
                return view
            try:
                own = replace(test, preference=view.preference)
            except CutlineError:
                return replace(view, action=self.weighed_action)
            rule = WholeRule(tuple(map(Step, own.preferences)), self.actions, second_test=own)
            return replace(view, preference=None, whole=rule)

        steps = tuple(replace(each, starting=True, elicitation=None) for each in self.steps)
        views = tuple(map(with_test, self.stakeholders))
        return replace(self, second_test=None, steps=steps, stakeholders=views)

    def with_second_test(self, test: SecondTest) -> Self:
        pairs = zip(self.steps, test.preferences, strict=False)
        steps = tuple(replace(step, preference=each, starting=False) for step, each in pairs)
        return replace(self, second_test=test, steps=(*steps, *self.steps[2:]))
