"""A record in the making: what has been written so far, and the copy that survives a crash."""

import datetime
import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field

from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Origin
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.records.building import build_record
from cutline.core.records.details import Details, Signatory
from cutline.core.records.exhibits import drafted_sentences
from cutline.core.records.format.versions import AUTOSAVE
from cutline.core.records.justification import Justification
from cutline.core.records.record import ONLY_ON_SCREEN, Record
from cutline.core.records.red_flags import OUTDATED_WORDING
from cutline.core.report.json_values import number
from cutline.core.report.overview.rule import exact_rule

_THEN = "\nconcluding "


def basis_of(decision: Decision) -> str:
    """The rule, how it was set, and the outcome. If it changes, written reasons may be outdated."""
    return _main_basis(decision) + "".join(_local_basis(decision.choice))


def _main_basis(decision: Decision) -> str:
    options = decision.origin.options
    return _rule_basis(decision) + _outcome_basis(options) + _setting_basis(decision.choice)


def _local_basis(choice: Choice) -> tuple[str, str]:
    """The volume and today's practice. Each is empty if it is not stated."""
    rule = choice.current_rule
    numbers = [(each.thresholds, each.by_group) for each in rule.steps] if rule else []
    today = choice.current_practice, choice.current_cutoff, rule and (rule.pathway or numbers)
    return (
        f" among {choice.volume:.10g}" if choice.volume else "",
        f" against {today}" * (today != (None, None, None)),
    )


def _partial_bases(decision: Decision) -> list[str]:
    """Reasons cannot cite a volume or today's practice that was stated only after them."""
    return [_main_basis(decision) + each for each in ("", *_local_basis(decision.choice))]


def _earlier_bases(decision: Decision) -> tuple[str, ...]:
    """As earlier autosaves have it: with only the targets, with none, or without the outcome."""
    rule, options = _rule_basis(decision), decision.origin.options
    targets = "".join(f" {x.rule}" for x in decision.choice.steps if x.rule and x.rule.targets)
    whole = rule + _outcome_basis(options)
    return whole + targets, *(() if options.per_person else (rule, whole))


def _setting_basis(choice: Choice) -> str:
    """What the reasons may cite, and can change while the cut-off stays."""
    settings, test = choice.settings, choice.second_test
    assumed = (
        *(choice.harm, choice.capacity, choice.silence, choice.round_to),
        *(settings.prevalence, settings.window, settings.lead),
        *((test.sensitivity, test.specificity, test.harm) if test else ()),
    )
    rules = " ".join(str(step.rule) for step in choice.steps)
    return f" set by {rules} with {[x if x is None else float(x) for x in assumed]}"


def _outcome_basis(options: DataOptions) -> str:
    outcome = f" for {options.outcome or options.onset} {options.positive} {options.horizon}"
    return f"{outcome} by {options.per_person}" if options.per_person else outcome


def _rule_basis(decision: Decision) -> str:
    if not decision.choice.is_one_cutoff:
        return _basis(exact_rule(decision), None, decision.choice)
    threshold = number(decision.printed.threshold)
    return _basis(decision.analysis.primary.name, threshold, decision.choice)


def _basis(column: str, threshold: float | None, choice: Choice) -> str:
    return " ".join(map(str, (column, threshold, *(step.stated for step in choice.steps))))


class Writing(BaseModel, frozen=True):
    details: Details = Field(default_factory=Details)
    """Its justification is None until the author changes the drafted one."""
    drafted: dict[str, str] = Field(default_factory=dict)
    written_for: str = ""
    """The `basis_of` the decision that stood when the author last gave their reasons.

    A second line has the conclusion, which only their own justification depends on.
    """

    @classmethod
    def continuing(cls, record: Record) -> Self:
        """A signed record is frozen, so what continues it is a new one that replaces it."""
        exhibits, cutoff = record.exhibits, record.decision
        basis = _basis(cutoff.column, cutoff.threshold, record.choice)
        if not record.choice.is_one_cutoff:
            basis = _basis(exhibits.sentences.get("exact_rule", ""), None, record.choice)
        basis += _outcome_basis(record.data_options) + _setting_basis(record.choice)
        basis += "".join(_local_basis(record.choice))
        is_outdated = any(each.code == OUTDATED_WORDING.code for each in exhibits.red_flags)
        writing = cls(
            details=record.written(),
            drafted=exhibits.drafted,
            written_for=f"{basis}{_THEN}{record.conclusion}" * (not is_outdated),
        ).edited(justification=record.justification)
        if record.status != "signed":
            return writing
        unsigned = tuple(replace(each, date=None) for each in record.signatories)
        return writing.edited(signatories=unsigned, replaces=record.digest)

    @property
    def is_blank(self) -> bool:
        return self.details == Details()

    @property
    def justification(self) -> Justification:
        text = self.details.justification
        return Justification.of(self.drafted) if text is None else Justification(text, self.drafted)

    def edited(self, **changes: Any) -> Self:
        if changes.get("justification") == Justification.of(self.drafted).text:
            changes["justification"] = None
        decider = (Signatory(self.details.decided_by.strip()),)
        if (
            "decided_by" in changes
            and self.details.replaces
            and self.details.signatories == decider
        ):
            # `signed_on` listed them for the earlier record, and will list whoever decides now.
            changes.setdefault("signatories", ())
        return self.model_copy(update={"details": self.details.model_copy(update=changes)})

    def confirmed_for(self, decision: Decision) -> Self:
        basis = f"{basis_of(decision)}{_THEN}{self.details.conclusion}"
        return self.model_copy(update={"written_for": basis})

    def is_outdated_by(self, decision: Decision) -> bool:
        has_reasons = bool(self.details.rationale.strip()) or self.justification.is_own
        bases = basis_of(decision), *_partial_bases(decision), *_earlier_bases(decision)
        basis, _, conclusion = self.written_for.partition(_THEN)
        if self.justification.is_own and conclusion not in ("", self.details.conclusion):
            return True
        return has_reasons and basis not in bases

    def reworded(self, field: str, text: str | None, decision: Decision) -> Self:
        """With new reasons in one field. They do not vouch for the author's words in the other."""
        blank = "" if field == "rationale" else None
        is_doubted = self.edited(**{field: blank}).is_outdated_by(decision)
        edited = self.edited(**{field: text})
        if is_doubted:
            # The two were written for different choices, so going back settles nothing.
            return edited.model_copy(update={"written_for": ""})
        return edited.confirmed_for(decision)

    def following(self, drafted: Mapping[str, str]) -> Self:
        followed = self.justification.following(drafted)
        redrafted = self.model_copy(update={"drafted": dict(followed.drafted)})
        return redrafted.edited(justification=followed.text)

    def signed_on(self, day: datetime.date) -> Self:
        """By those listed, or failing that by whoever decided."""
        details = self.details
        signers = details.signatories or (Signatory(details.decided_by.strip()),)
        if not all(each.name.strip() for each in signers):
            raise CutlineError("Say who decided, or list who signs, before signing.")
        return self.edited(signatories=tuple(replace(each, date=day) for each in signers))

    def record(self, decision: Decision, *, draft: bool) -> Record:
        details = self.following(
            drafted_sentences(decision.at_step(0), self.details.conclusion)
        ).details
        flags = (OUTDATED_WORDING,) * self.is_outdated_by(decision)
        return build_record(decision, details, draft=draft, flags=flags)


class Autosave(BaseModel, frozen=True):
    """Unsaved work, without any rows. Unlike a record it names a path, as it stays where it is."""

    name: str
    path: str | None
    """None for data that were pasted, or came from Python."""
    sha256: str | None
    data_options: DataOptions
    choice: Choice
    writing: Writing
    notes: tuple[Caveat, ...] = ()
    joined_sha256: str | None = None

    def changed_file(self, origin: Origin) -> str:
        """The name of a data file that has changed since the autosave. Empty if none has."""
        if origin.sha256 != self.sha256:
            return origin.name
        is_changed = self.joined_sha256 not in (None, origin.joined_sha256)
        return Path(self.data_options.join or "").name * is_changed

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls.model_validate(AUTOSAVE.read(dict(json.loads(content)), "Some autosaved work"))

    def to_bytes(self) -> bytes:
        return json.dumps(AUTOSAVE.write(self.model_dump(exclude=ONLY_ON_SCREEN))).encode()
