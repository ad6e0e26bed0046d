"""Version 2 of records and autosaves: what version 1 cannot say, such as several actions.

Its readers refuse keys that they do not know, so any key may be added, with a default. Options
are stored under their keywords, straight from their declarations: those names never change.
"""

from dataclasses import fields
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field, FiniteFloat, create_model

from cutline.core.options import Assumptions, DataOptions, Settings
from cutline.core.records.format import v1
from cutline.core.records.format.v1 import Stored

if TYPE_CHECKING:
    _Assumptions = Stored
else:
    _declared = {each.name: (each.type, each.default) for each in fields(Assumptions)}
    _Assumptions = create_model("Assumptions", __base__=Stored, **_declared)


class Grouping(Stored):
    column: str
    edges: tuple[FiniteFloat, ...] = ()


class Rule(v1.Rule):
    in_every: Grouping | None = None
    also: tuple["Rule", ...] = ()


class When(Stored):
    action: int
    """Its place among the actions."""
    condition: str


class Pathway(Stored):
    branches: tuple[When, ...]
    otherwise: int = 0


class SecondTest(Stored):
    sensitivity: float
    specificity: float
    harm: float
    preference: v1.Preference


class RowCosts(Stored):
    tp: FiniteFloat | str
    fp: FiniteFloat | str
    fn: FiniteFloat | str
    tn: FiniteFloat | str
    """Each is a number, or the name of a column."""
    unit: str = ""
    miss_scale: float = 1.0
    risk: str
    certain: float = 1.0
    is_reversed: bool = False


class Step(Stored):
    preference: v1.Preference | None = None
    starting: bool = False
    rule: Rule | None = None
    thresholds: tuple[v1.Threshold, ...] = ()
    plausible: tuple[v1.Preference, v1.Preference] | None = None
    elicitation: v1.Elicitation | None = None
    bounds: tuple[Rule, ...] = ()
    rivals: tuple[v1.Threshold | None, ...] = ()
    by_group: tuple[tuple[str, v1.Threshold], ...] = ()
    is_shared: bool = False


class WholeRule(Stored):
    steps: tuple[Step, ...] = Field(min_length=1)
    actions: tuple[str, ...]
    by: Grouping | None = None
    pathway: Pathway | None = None
    second_test: SecondTest | None = None
    round_to: float | None = None
    row_costs: RowCosts | None = None


class Option(Stored):
    name: str
    preference: v1.Preference | None = None
    rule: Rule | None = None
    thresholds: tuple[v1.Threshold, ...] = ()
    rivals: tuple[v1.Threshold | None, ...] = ()
    whole: WholeRule | None = None
    score: str = ""


class Stakeholder(Stored):
    name: str
    preference: v1.Preference | None = None
    comment: str = ""
    whole: WholeRule | None = None
    score: str = ""
    before: v1.Preference | None = None
    rejects: bool = False
    action: str = ""


class Choice(_Assumptions):
    steps: tuple[Step, ...] = Field(min_length=1)
    actions: tuple[str, ...] = ("not flagged", "flagged")
    by: Grouping | None = None
    pathway: Pathway | None = None
    second_test: SecondTest | None = None
    row_costs: RowCosts | None = None
    comparators: tuple[v1.StatedTest, ...] = ()
    current_practice: str | None = None
    current_cutoff: float | None = None
    current_rule: WholeRule | None = None
    settings: Settings = Field(default_factory=Settings)
    nouns: v1.Nouns = Field(default_factory=v1.Nouns)
    analyst: bool = False
    stakeholders: tuple[Stakeholder, ...] = ()
    pinned: tuple[Option, ...] = ()
    criteria: tuple[v1.Criterion, ...] = ()


class GroupCutoff(Stored):
    group: str
    cutoff: "Cutoff"


class Cutoff(v1.Cutoff):
    acts_on: v1.ActsOn | Literal["groups", "pathway"]  # type: ignore[assignment]
    groups: tuple[GroupCutoff, ...] = ()


class RuleColumn(Stored):
    """A column that a pathway, a grouping or costs by row name."""

    name: str
    """As the rule spells it."""
    column: str
    heading: str
    """Exactly as in the file. Empty if it had none, or shared it."""
    labels: tuple[tuple[str, str], ...] = ()
    """Each label, with what the cells held for it."""
    within_0_and_1: bool | None = None
    magnitudes: tuple[float, float] | None = None
    """Both are for a column of numbers, and tell when new ones are in other units."""
    single_precision: bool = False
    decimal_mark: Literal[".", ","] | None = None
    unit: str = ""
    percent_signs: bool = False
    percentages: Literal["as shown", "as fractions"] | None = None
    is_summary: bool = False
    """Whether it is a score, and the rule goes by each person's highest, say, not their first."""


class Heading(Stored):
    format: Literal["cutline-decision"]
    format_version: Literal[2]
    status: v1.Status
    digest: str = ""


class Record(v1.Details, Heading):
    cutoffs: tuple[Cutoff, ...] = Field(min_length=1)
    """One for each step."""
    pathway: Pathway | None = None
    """That of the choice, with a number for each "?"."""
    columns: tuple[RuleColumn, ...] = ()
    spellings: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """By column, the cells that spell a label with more than A to Z and single spaces."""
    data_options: DataOptions
    choice: Choice
    provenance: v1.Provenance
    joined_sha256: str | None = None
    """Of the second file, which `data_options` names without its folder."""
    evaluation: dict[str, Any]
    exhibits: v1.Exhibits


class Autosave(Stored):
    format_version: Literal[2]
    name: str
    path: str | None
    sha256: str | None
    data_options: DataOptions
    choice: Choice = Field(validation_alias="policy", serialization_alias="policy")
    """Renamed, so that the first release, which checks no version here, cannot misread it."""
    writing: v1.Writing
    notes: tuple[v1.Notice, ...] = ()
    joined_sha256: str | None = None
