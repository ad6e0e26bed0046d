"""Version 1 of records and autosaves. It imports no live class, so no refactoring can change it.

Its readers pass over keys that they do not know. So a key may be added here only if a reader that
ignores it still flags the same people. The class names are those of the published schema.
"""

import datetime
import math
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    PlainSerializer,
    WithJsonSchema,
    model_validator,
)

_BEYOND = {"above every score": math.inf, "below every score": -math.inf}
_IN_WORDS = {value: text for text, value in _BEYOND.items()}

Threshold = Annotated[
    float,
    BeforeValidator(lambda stored: _BEYOND.get(str(stored), stored)),
    PlainSerializer(lambda value: _IN_WORDS.get(value, value), when_used="json"),
    WithJsonSchema({"anyOf": [{"type": "number"}, {"enum": list(_BEYOND)}]}),
]
"""JSON has no infinity, so the cut-offs that flag no one and everyone are written in words."""
Ratio = Annotated[
    Fraction,
    WithJsonSchema(
        {"type": "string", "pattern": "^[0-9]+(/[0-9]+)?$", "description": "An exact fraction."}
    ),
]
Scale = Literal["probability", "percent", "logit", "raw"]
ActsOn = Literal["score", "everyone", "no one", "undecided"]
Status = Literal["draft", "final", "signed"]
Values = Annotated[tuple[FiniteFloat | None, ...], Field(description="null breaks a line")]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, defer_build=True)


class DataOptions(Stored):
    outcome: str | None = None
    positive: str | None = None
    score: tuple[str, ...] = ()
    scale: tuple[Scale, ...] = ()
    lower_is_positive: bool = False
    missing: tuple[str, ...] = ()
    at_limit: bool = False
    sheet: str | None = None
    weight: str | None = None
    group: str | None = None
    split: str | None = None
    choose_on: str | None = None
    report_on: str | None = None
    time: str | None = None
    horizon: float | None = None
    competing: str | None = None
    classes: tuple[tuple[str, str], ...] = ()
    comparator: tuple[str, ...] = ()
    candidates: str | None = None
    select_by: str | None = None
    picked: str | None = None
    encoding: str | None = None
    declared_labels: bool | None = False
    totals_by_label: bool = True
    score_unit: str | None = None
    person: Literal[""] | None = None
    """Empty if the rows were said to be of different people."""
    counted: bool = False
    first_readings: bool = True


class Preference(Stored):
    ratio: Ratio


class Rule(Stored):
    key: str
    bound: float | None = None


class StatedTest(Stored):
    name: str
    sensitivity: float
    specificity: float


class Settings(Stored):
    prevalence: float | None = None
    confidence: float = 0.95
    bootstrap: int = 2000
    seed: int = 0


class Nouns(Stored):
    person: str = "person"
    people: str = "people"
    case: str = "case"
    cases: str = "cases"
    action: str = "flag"
    actions: str = "flags"
    verb: str = "flag"
    participle: str = "flagged"


class Stakeholder(Stored):
    name: str
    preference: Preference
    comment: str = ""


class Option(Stored):
    name: str
    preference: Preference
    rule: Rule | None = None
    thresholds: tuple[Threshold, ...] = ()
    rivals: tuple[Threshold | None, ...] = ()


class Criterion(Stored):
    measure: str
    at_least: float | None = None
    at_most: float | None = None
    applies_to: Literal["estimate", "interval"] = "estimate"
    every_group: bool = False


class Costs(Stored):
    tp: float
    fp: float
    fn: float
    tn: float
    unit: str = ""
    utilities: bool = False


class Answer(Stored):
    method: str
    question: str
    answer: str


class Elicitation(Stored):
    method: str
    preference: Preference
    answers: tuple[Answer, ...] = ()
    costs: Costs | None = None


class Choice(Stored):
    preference: Preference | None = None
    starting: bool = False
    rule: Rule | None = None
    thresholds: tuple[Threshold, ...] = ()
    plausible: tuple[Preference, Preference] | None = None
    harm: float = 0.0
    comparators: tuple[StatedTest, ...] = ()
    current_practice: str | None = None
    settings: Settings = Field(default_factory=Settings)
    nouns: Nouns = Field(default_factory=Nouns)
    analyst: bool = False
    stakeholders: tuple[Stakeholder, ...] = ()
    options: tuple[Option, ...] = ()
    criteria: tuple[Criterion, ...] = ()
    elicitation: Elicitation | None = None
    bounds: tuple[Rule, ...] = ()
    rivals: tuple[Threshold | None, ...] = ()
    """Where only some scores have a fixed cut-off: that of each after the first, or null."""
    actions: tuple[str, ...] = ("not flagged", "flagged")
    """The names of the two sides of the cut-off."""
    current_cutoff: FiniteFloat | None = None
    """Current practice, if it is a threshold on the same score."""
    volume: float | None = None
    """People a year."""
    same_prevalence: bool = False


class Signatory(Stored):
    name: str
    role: str = ""
    date: datetime.date | None = None


class Details(Stored):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    question: str = ""
    population: str = ""
    users: str = ""
    current_practice: str = ""
    human_review: str = ""
    out_of_scope: str = ""
    conclusion: Literal["use-model", "act-on-everyone", "act-on-no-one", "gather-more-data"] = (
        "use-model"
    )
    rationale: str = ""
    justification: str | None = None
    alternatives: str = ""
    readers: str = ""
    training_loss: str = ""
    training_reason: str = ""
    selection_metric: str = ""
    selection_reason: str = ""
    test_metric: str = ""
    test_reason: str = ""
    claimed_benefit: str = ""
    candidates_considered: str = ""
    tuning: str = ""
    rows_left_out: str = ""
    model_name: str = ""
    model_version: str = ""
    data_source: str = ""
    data_dates: str = ""
    decided_by: str = ""
    signatories: tuple[Signatory, ...] = ()
    dissent: str = ""
    conflicts_of_interest: str = ""
    review_date: str = ""
    triggers: tuple[Criterion, ...] = ()
    replaces: str = ""


class Cutoff(Stored):
    acts_on: ActsOn
    """Only with "score" is the cut-off to be applied; otherwise it is the one looked at."""
    threshold: FiniteFloat | None
    """A risk, or a raw score. null when the cut-off flags no one or everyone."""
    comparison: Literal[">=", "<="]
    column: str
    scale: Scale
    own_threshold: FiniteFloat | None
    """The same cut-off in the column's own units."""
    own_comparison: Literal[">=", "<="]
    rule: str
    single_precision: bool = False
    """The scores were float32, and are compared as such."""
    within_0_and_1: bool = False
    """Every value of the column was, which helps to notice new scores in other units."""
    heading: str | None = None
    """The column's heading exactly as in the file. Empty if it had none, or shared it."""
    yes_no: bool = False
    """The column held only 1 and 0, or words that were read as those."""
    decimal_mark: Literal[".", ","] | None = None
    """The one that the column was read with, which helps to notice 1.590 read the other way."""
    heading_unit: str | None = None
    """That of the column's heading or row of units, even if overridden. Empty if it had none."""
    magnitudes: tuple[FiniteFloat, FiniteFloat] | None = None
    """A raw score's least and greatest absolute values, other than 0, rounded out to one digit."""
    percentages: Literal["as shown", "as fractions"] | None = None
    """Whether a raw score's 82% was read as 82 or as 0.82. null if it showed no percent signs."""

    @model_validator(mode="after")
    def _can_be_applied(self) -> Self:
        if self.acts_on == "score" and None in (self.threshold, self.own_threshold):
            raise ValueError("a rule that acts on the score needs a threshold")
        return self


class Provenance(Stored):
    file: str
    """Without its folder."""
    sha256: str | None
    fingerprint: str
    """Of the columns used, whatever the order of the rows and the format of the file."""
    column_fingerprints: dict[str, str] = Field(default_factory=dict)
    software: str
    created: AwareDatetime
    methods: int = 0
    """The revision of the methods by which the file was read and the results computed."""


class Notice(Stored):
    code: str
    title: str
    message: str


class Tally(Stored):
    """One of the four outcomes, ready to print."""

    outcome: str
    count: str
    name: str


class Cell(Stored):
    text: str = ""
    note: str = ""
    colour: str = "ink"
    whisker: tuple[float, float, float] | None = None


class Column(Stored):
    title: str
    width: float = 1.0
    reference: float | None = None


class Row(Stored):
    cells: tuple[Cell, ...]
    kind: Literal["plain", "heading", "chosen"] = "plain"
    key: str = ""


class Table(Stored):
    title: str
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    note: str = ""
    stacked: bool = False


class Axis(Stored):
    label: str
    low: FiniteFloat
    high: FiniteFloat
    percent: bool = False
    floor: FiniteFloat | None = None
    log: bool = False

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if not self.low < self.high:
            raise ValueError("an axis has no length")
        if self.log and self.low <= 0:
            raise ValueError("a logarithmic axis must lie above zero")
        return self


class Series(Stored):
    kind: Literal["line", "band", "bars", "dots"]
    colour: str
    x: Values
    """For bars, their edges."""
    y: Values = ()
    low: Values = ()
    high: Values = ()
    label: str = ""
    dashed: bool = False
    width: FiniteFloat = 2.0
    base: FiniteFloat = 0.0

    @model_validator(mode="after")
    def _lengths_agree(self) -> Self:
        size = len(self.x) - (self.kind == "bars")
        needed = [self.low, self.high] if self.kind == "band" or self.low else []
        needed += [self.y] * (self.kind != "band")
        if size < 1 or any(len(each) != size for each in needed):
            raise ValueError("a series has lists of different lengths")
        return self


class Key(Stored):
    label: str
    colour: str


class Spot(Stored):
    x: FiniteFloat
    y: FiniteFloat
    colour: str = "accent"
    label: str = ""


class Marks(Stored):
    point: Spot | None = None
    vertical: FiniteFloat | None = None
    guide: tuple[tuple[FiniteFloat, FiniteFloat], ...] = ()
    span: tuple[FiniteFloat, FiniteFloat] | None = None
    others: tuple[Spot, ...] = ()
    summary: str = ""


class Picture(Stored):
    title: str
    note: str
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    legend: tuple[Key, ...] = ()
    marks: Marks = Field(default_factory=Marks)
    reading: str = ""
    """How to read it."""


class Exhibits(Stored):
    """The evidence as it was worded and drawn, so that documents need no data."""

    sentences: dict[str, str]
    drafted: dict[str, str] = Field(default_factory=dict)
    """The sentences that were offered as the justification."""
    tallies: tuple[Tally, ...] = ()
    warnings: tuple[Notice, ...] = ()
    red_flags: tuple[Notice, ...] = ()
    notes: tuple[Notice, ...] = ()
    """The warnings from reading the file. Those about guesses do not arise on reading it again."""
    tables: dict[str, Table] = Field(default_factory=dict)
    figures: dict[str, Picture] = Field(default_factory=dict)


class Heading(Stored):
    format: Literal["cutline-decision"]
    format_version: Literal[1]
    status: Status
    digest: str = ""
    """SHA-256 of everything else. It shows a change; it is not a signature."""


class Record(Details, Heading):
    """A threshold decision: what people wrote, the exact rule, and the evidence for it."""

    model_config = ConfigDict(title="Cutline decision record")

    decision: Cutoff
    data_options: DataOptions
    choice: Choice
    provenance: Provenance
    evaluation: dict[str, Any]
    """What `cutline evaluate --json` prints, with small groups pooled."""
    exhibits: Exhibits


class Writing(Stored):
    details: Details = Field(default_factory=Details)
    drafted: dict[str, str] = Field(default_factory=dict)
    written_for: str = ""


class Autosave(Stored):
    name: str
    path: str | None
    sha256: str | None
    data_options: DataOptions
    choice: Choice
    writing: Writing
    notes: tuple[Notice, ...] = ()
