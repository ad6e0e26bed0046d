"""Everything that people have chosen. The window's undo history is a stack of these."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from cutline.core.errors import CutlineError
from cutline.core.nouns import Nouns
from cutline.core.options import Assumptions, Settings
from cutline.core.policy.preference import Preference
from cutline.core.typed_numbers import parse_number


@dataclass(frozen=True)
class RuleChoice:
    """How the cut-off is found. `rules.METHODS` says what each key means."""

    key: str
    bound: float | None = None

    def __str__(self) -> str:
        return self.key if self.bound is None else f"{self.key}:{self.bound:.15g}"


FIXED = RuleChoice("fixed")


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
                    f"not {value:g}."
                )

    @classmethod
    def parse(cls, text: str) -> Self:
        """From NAME=SENS,SPEC."""
        name, _, rates = text.rpartition("=")
        return cls(name.strip(), *(float(parse_number(rate)) for rate in rates.split(",")))


@dataclass(frozen=True)
class Stakeholder:
    name: str
    preference: Preference
    comment: str = ""


@dataclass(frozen=True)
class PinnedChoice:
    """A choice set aside for comparison."""

    name: str
    preference: Preference
    rule: RuleChoice | None = None
    thresholds: tuple[float, ...] = ()

    def applied_to(self, choice: "Choice") -> "Choice":
        return replace(
            choice.preferring(self.preference), rule=self.rule, thresholds=self.thresholds
        )


@dataclass(frozen=True)
class Criterion:
    """A bound that must hold: an acceptance criterion now, or a trigger for review later."""

    measure: str
    at_least: float | None = None
    at_most: float | None = None
    applies_to: Literal["estimate", "interval"] = "estimate"
    every_group: bool = False

    def __post_init__(self) -> None:
        bounds = [bound for bound in (self.at_least, self.at_most) if bound is not None]
        if not bounds or not all(map(math.isfinite, bounds)):
            raise CutlineError(f"The criterion on {self.measure} needs at_least or at_most.")
        if bounds != sorted(bounds):
            raise CutlineError(f"The criterion on {self.measure} has at_least above at_most.")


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
class Choice(Assumptions):
    preference: Preference | None = None
    starting: bool = False
    """The preference is only the window's starting value; nobody has stated it."""
    rule: RuleChoice | None = None
    """None is each score's default: `risk` for risks, `min-cost` for raw scores."""
    thresholds: tuple[float, ...] = ()
    """The fixed cut-offs: one for all scores, or one for each."""
    plausible: tuple[Preference, Preference] | None = None
    comparators: tuple[StatedTest, ...] = ()
    current_practice: str | None = None
    """A comparator's name, "everyone" or "no one". None is the first comparator, if any."""
    settings: Settings = field(default_factory=Settings)
    nouns: Nouns = field(default_factory=Nouns)
    analyst: bool = False
    """Say recall, precision and false positive, rather than the plain words."""
    stakeholders: tuple[Stakeholder, ...] = ()
    options: tuple[PinnedChoice, ...] = ()
    criteria: tuple[Criterion, ...] = ()
    elicitation: Elicitation | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.plausible is not None and not self.plausible[0] < self.plausible[1]:
            raise CutlineError("The plausible range needs the lower cost ratio first.")

    def preferring(self, preference: Preference) -> Self:
        return replace(self, preference=preference, starting=False)
