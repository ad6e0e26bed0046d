"""Version 2 of records and autosaves: what version 1 cannot say, such as several actions.

Its readers refuse keys that they do not know, so any key may be added, with a default. Options
are stored under their keywords, straight from their declarations: those names never change.
"""

from dataclasses import fields
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field, create_model

from cutline.core.options import Assumptions, DataOptions, Settings
from cutline.core.records.format import v1
from cutline.core.records.format.v1 import Stored

if TYPE_CHECKING:
    _Assumptions = Stored
else:
    _declared = {each.name: (each.type, each.default) for each in fields(Assumptions)}
    _Assumptions = create_model("Assumptions", __base__=Stored, **_declared)


class Step(Stored):
    preference: v1.Preference | None = None
    starting: bool = False
    rule: v1.Rule | None = None
    thresholds: tuple[v1.Threshold, ...] = ()
    plausible: tuple[v1.Preference, v1.Preference] | None = None
    elicitation: v1.Elicitation | None = None
    bounds: tuple[v1.Rule, ...] = ()
    rivals: tuple[v1.Threshold | None, ...] = ()


class Option(Stored):
    name: str
    preference: v1.Preference | None = None
    rule: v1.Rule | None = None
    thresholds: tuple[v1.Threshold, ...] = ()
    rivals: tuple[v1.Threshold | None, ...] = ()


class Choice(_Assumptions):
    steps: tuple[Step, ...] = Field(min_length=1)
    actions: tuple[str, ...] = ("not flagged", "flagged")
    comparators: tuple[v1.StatedTest, ...] = ()
    current_practice: str | None = None
    current_cutoff: float | None = None
    settings: Settings = Field(default_factory=Settings)
    nouns: v1.Nouns = Field(default_factory=v1.Nouns)
    analyst: bool = False
    stakeholders: tuple[v1.Stakeholder, ...] = ()
    pinned: tuple[Option, ...] = ()
    criteria: tuple[v1.Criterion, ...] = ()


class Heading(Stored):
    format: Literal["cutline-decision"]
    format_version: Literal[2]
    status: v1.Status
    digest: str = ""


class Record(v1.Details, Heading):
    cutoffs: tuple[v1.Cutoff, ...] = Field(min_length=1)
    """One for each step."""
    data_options: DataOptions
    choice: Choice
    provenance: v1.Provenance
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
