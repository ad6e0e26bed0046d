"""A record as the program uses it, whichever version of the format it is stored in."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, model_validator

from cutline.core.data.caveat import Caveat
from cutline.core.decision.choice import Choice
from cutline.core.decision.pathways.checks import check_pathway
from cutline.core.decision.rules.catalogue import RULES
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.options import DataOptions
from cutline.core.policy.grouping import Grouping
from cutline.core.policy.pathway import Pathway
from cutline.core.records.details import Details
from cutline.core.records.format import v1, v2
from cutline.core.records.format.checksum import PageState
from cutline.core.records.format.sniff import FORMAT
from cutline.core.records.format.versions import RECORD, Json, digest_of
from cutline.core.records.privacy.pictures import Picture
from cutline.core.report.overview.effects import OutcomeCount
from cutline.core.report.tables.table import Table

SHORT_DIGEST = 12
_OF_CAVEATS = {"__all__": {"view", "advice"}}
ONLY_ON_SCREEN: Json = {
    "choice": {"selected", "selected_number"},
    "exhibits": dict.fromkeys(("warnings", "red_flags", "notes"), _OF_CAVEATS),
    "notes": _OF_CAVEATS,
}
"""The fields of live classes that are not stored."""


class Exhibits(BaseModel):
    """The evidence as it was worded and drawn, so that documents need no data."""

    model_config = ConfigDict(frozen=True)

    sentences: dict[str, str]
    drafted: dict[str, str] = Field(default_factory=dict)
    """The sentences that were offered as the justification."""
    tallies: tuple[OutcomeCount, ...] = ()
    warnings: tuple[Caveat, ...] = ()
    red_flags: tuple[Caveat, ...] = ()
    notes: tuple[Caveat, ...] = ()
    """The warnings from reading the file. Those about guesses do not arise on reading it again."""
    tables: dict[str, Table] = Field(default_factory=dict)
    figures: dict[str, Picture] = Field(default_factory=dict)


class Record(Details):
    model_config = ConfigDict(extra="ignore")

    status: v1.Status
    digest: str = ""
    cutoffs: tuple[v2.Cutoff, ...]
    """One for each step."""
    pathway: Pathway | None = None
    """That of the choice, with a number for each "?"."""
    columns: tuple[v2.RuleColumn, ...] = ()
    spellings: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    data_options: DataOptions
    choice: Choice
    provenance: v1.Provenance
    joined_sha256: str | None = None
    evaluation: Json
    exhibits: Exhibits
    _stored: Json = PrivateAttr(default_factory=dict)
    _page: PageState | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _has_every_step(self) -> Self:
        if len(self.cutoffs) != len(self.choice.steps):
            raise ValueError("it needs one cut-off for each step")
        if self.pathway is not None:
            check_pathway(self.pathway, self.choice.actions)
        is_open = self.pathway.unknowns if self.pathway else self.decision.acts_on == "pathway"
        if is_open or (any(each.groups for each in self.cutoffs) and self.choice.by is None):
            raise ValueError("its rule is incomplete")
        return self

    @classmethod
    def from_stored(
        cls, stored: Json, name: str = "The record", page: PageState | None = None
    ) -> Self:
        record = cls.model_validate(RECORD.read(stored, name))
        record._stored, record._page = stored, page
        return record

    def sealed(self) -> Self:
        """With its digest, and exactly as it will be when read back."""
        stored = RECORD.write(self.model_dump(exclude=ONLY_ON_SCREEN) | {"format": FORMAT})
        return self.from_stored(stored | {"digest": digest_of(stored)})

    @property
    def harm_taken_off(self) -> float:
        """From the first step's recorded net benefit. Earlier methods did not rescale it."""
        return self.choice.first_harm if self.provenance.methods >= 11 else self.choice.harm

    @property
    def single_columns(self) -> set[str]:
        """Those of the rule's columns that the study held as float32."""
        return {each.name for each in self.columns if each.single_precision}

    @property
    def decision(self) -> v2.Cutoff:
        """The first step's cut-off. Every step has the same column and scale."""
        return self.cutoffs[0]

    @property
    def score_unit(self) -> str | None:
        return self.data_options.score_unit or self.evaluation["models"][0].get("unit")

    @property
    def by(self) -> Grouping | None:
        """The groups of the choice, if any of the recorded cut-offs differs by them."""
        return self.choice.by if any(each.groups for each in self.cutoffs) else None

    @property
    def is_from_paper(self) -> bool:
        codes = (each["code"] for each in self.evaluation["warnings"])
        return self.evaluation["data"]["n"] is None or "published-figures" in codes

    @property
    def names_actions(self) -> bool:
        """Whether applying it gives actions, as version 2 does, rather than flags."""
        return self._stored.get("format_version") == 2

    @property
    def unknown_terms(self) -> list[str]:
        """The rules and measures that it names, and that only a later Cutline has."""
        choice = self.choice
        rules = [x for step in choice.steps for x in (step.rule, *step.bounds)]
        rules += [pinned.rule for pinned in choice.pinned]
        rules += [x.rule for each in choice.pinned if each.whole for x in each.whole.steps]
        rules += [each for rule in rules if rule for each in rule.also]
        measures = [each.measure for each in (*choice.criteria, *self.triggers)]
        return [
            *(rule.key for rule in rules if rule and rule.key not in RULES),
            *(key for key in measures if key not in MEASURES),
        ]

    @property
    def stored(self) -> Json:
        """The JSON as it was read, with any keys that were passed over. The digest is of this."""
        return self._stored

    @property
    def page(self) -> PageState | None:
        """The state of the PDF or web page that it was read from, if it was read from one."""
        return self._page

    @property
    def is_intact(self) -> bool:
        return digest_of(self._stored) == self.digest

    @property
    def short_digest(self) -> str:
        return self.digest[:SHORT_DIGEST]
