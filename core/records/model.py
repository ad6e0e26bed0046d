"""The record, and the digest that shows whether it was changed."""

import hashlib
import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    PrivateAttr,
    ValidationError,
    WrapSerializer,
    model_validator,
)

from cutline.core.decision.choice import Choice
from cutline.core.options import DataOptions, Scale
from cutline.core.records.details import Details
from cutline.core.records.privacy.pictures import Picture
from cutline.core.report.tables.table import Table

VERSION = 1
SHORT_DIGEST = 12
BEYOND = {"above every score": math.inf, "below every score": -math.inf}
"""How a choice's infinite cut-offs are written, since JSON has no infinity."""

Json = dict[str, Any]
Sign = Literal[">=", "<="]
ActsOn = Literal["score", "everyone", "no one", "undecided"]


def _with_cutoffs(choice: Any, change: Callable[[Any], Any]) -> Any:
    """A choice's JSON, with its own and its pinned options' cut-offs changed."""
    if isinstance(choice, list):
        return [_with_cutoffs(each, change) for each in choice]
    if not isinstance(choice, dict):
        return choice
    changed = dict(choice)
    if isinstance(choice.get("thresholds"), list):
        changed["thresholds"] = [change(each) for each in choice["thresholds"]]
    if "options" in choice:
        changed["options"] = _with_cutoffs(choice["options"], change)
    return changed


def _read_choice(stored: Any) -> Any:
    return _with_cutoffs(stored, lambda each: BEYOND.get(str(each), each))


def _write_choice(choice: Choice, write: Callable[[Choice], Any]) -> Any:
    stored = write(choice)
    words = {value: text for text, value in BEYOND.items()}
    cutoffs = (choice.thresholds, *(option.thresholds for option in choice.options))
    for holder, values in zip((stored, *stored["options"]), cutoffs, strict=True):
        holder["thresholds"] = [words.get(each, each) for each in values]
    return stored


StoredChoice = Annotated[Choice, BeforeValidator(_read_choice), WrapSerializer(_write_choice)]


class Part(BaseModel):
    """Keys that a later Cutline added are passed over, and kept when the record is saved."""

    model_config = ConfigDict(frozen=True, extra="ignore", use_attribute_docstrings=True)


class Cutoff(Part):
    acts_on: ActsOn
    """Only with "score" is the cut-off to be applied; otherwise it is the one looked at."""
    threshold: FiniteFloat | None
    """A risk, or a raw score. null when the cut-off flags no one or everyone."""
    comparison: Sign
    column: str
    scale: Scale
    own_threshold: FiniteFloat | None
    """The same cut-off in the column's own units."""
    own_comparison: Sign
    rule: str
    single_precision: bool = False
    """The scores were float32, and are compared as such."""
    within_0_and_1: bool = False
    """Every value of the column was, which helps to notice new scores in other units."""

    @model_validator(mode="after")
    def _can_be_applied(self) -> Self:
        if self.acts_on == "score" and None in (self.threshold, self.own_threshold):
            raise ValueError("a rule that acts on the score needs a threshold")
        return self


class Provenance(Part):
    file: str
    """Without its folder."""
    sha256: str | None
    fingerprint: str
    """Of the columns used, whatever the order of the rows and the format of the file."""
    column_fingerprints: dict[str, str] = Field(default_factory=dict)
    software: str
    created: AwareDatetime


@dataclass(frozen=True)
class Notice:
    code: str
    title: str
    message: str


@dataclass(frozen=True)
class OutcomeCount:
    """One of the four outcomes, ready to print."""

    outcome: str
    count: str
    name: str


class Exhibits(Part):
    """The evidence as it was worded and drawn, so that documents need no data."""

    sentences: dict[str, str]
    drafted: dict[str, str] = Field(default_factory=dict)
    """The sentences that were offered as the justification."""
    tallies: tuple[OutcomeCount, ...] = ()
    warnings: tuple[Notice, ...] = ()
    red_flags: tuple[Notice, ...] = ()
    tables: dict[str, Table] = Field(default_factory=dict)
    figures: dict[str, Picture] = Field(default_factory=dict)


class _Heading(Part):
    format: Literal["cutline-decision"]
    format_version: Literal[1]
    status: Literal["draft", "final", "signed"]
    digest: str = ""
    """SHA-256 of everything else. It shows a change; it is not a signature."""


class Record(Details, _Heading):
    """A threshold decision: what people wrote, the exact rule, and the evidence for it."""

    model_config = ConfigDict(extra="ignore", title="Cutline decision record")

    decision: Cutoff
    data_options: DataOptions
    choice: StoredChoice
    provenance: Provenance
    evaluation: Json
    """What `cutline evaluate --json` prints, with small groups pooled."""
    exhibits: Exhibits

    _stored: Json = PrivateAttr(default_factory=dict)

    @classmethod
    def from_stored(cls, stored: Json) -> Self:
        record = cls.model_validate(stored)
        record._stored = stored
        return record

    def sealed(self) -> Self:
        stored = self.model_dump(mode="json")
        return self.from_stored(stored | {"digest": digest_of(stored)})

    @property
    def stored(self) -> Json:
        """The JSON as it was read. The digest is of this, so that new defaults cannot break it."""
        return self._stored

    @property
    def is_intact(self) -> bool:
        return digest_of(self._stored) == self.digest

    @property
    def short_digest(self) -> str:
        return self.digest[:SHORT_DIGEST]


def digest_of(stored: Json) -> str:
    """The order of keys, white space and 1 against 1.0 do not count: other programs change them."""

    def number(text: str) -> float | int:
        return int(value) if (value := float(text)).is_integer() else value

    content = {key: value for key, value in stored.items() if key != "digest"}
    plain = json.loads(json.dumps(content), parse_float=number)
    canonical = json.dumps(plain, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()


def faults_of(error: ValidationError, most: int = 3) -> str:
    """Which fields are wrong and why, without pydantic's own words for programmers."""
    faults = []
    for fault in error.errors()[:most]:
        place = ".".join(str(step + 1 if isinstance(step, int) else step) for step in fault["loc"])
        reason = fault["msg"].removeprefix("Value error, ").rstrip(".")
        if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            reason = "there is no such key"
        reason = reason.replace("valid tuple", "list").replace("valid string", "text")
        faults.append(f"“{place}”: {reason[:1].lower()}{reason[1:]}")
    return "; ".join(faults)
