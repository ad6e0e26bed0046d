"""A details file, or the same keys in Python, as `Details` and additions to a `Choice`."""

import datetime
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cutline.core.data.cohort import Cohort
from cutline.core.decision.choice import Choice, Criterion, PinnedChoice, Stakeholder
from cutline.core.decision.decision import Decision, decide
from cutline.core.decision.elicitation import preference_of_costs
from cutline.core.decision.rules.catalogue import FIXED, parse_rule
from cutline.core.decision.specs import threshold_of
from cutline.core.decision.step import Costs, Elicitation
from cutline.core.errors import CutlineError
from cutline.core.nouns import Nouns
from cutline.core.paths import why_unreadable
from cutline.core.policy.preference import Preference
from cutline.core.records.details import Details
from cutline.core.records.format.versions import faults_of
from cutline.core.typed_numbers import parse_number

_PAIRS = (("person", "people"), ("case", "cases"), ("action", "actions"), ("verb", "participle"))


class _Chosen(BaseModel):
    """The keys that a record keeps under `choice`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    nouns: Nouns | None = None
    analyst: bool | None = None
    stakeholders: tuple[Stakeholder, ...] | None = None
    pinned: tuple[PinnedChoice, ...] | None = Field(default=None, alias="options")
    criteria: tuple[Criterion, ...] | None = None
    elicitation: Elicitation | None = None
    costs: Costs | None = None


CHOSEN_KEYS = [field.alias or name for name, field in _Chosen.model_fields.items()]


@dataclass(frozen=True)
class Request:
    details: Details
    chosen: _Chosen
    typed: frozenset[str] = frozenset()
    """The names of the options that were typed, and not copied from a record."""

    def _on_scores(self, option: PinnedChoice, cohort: Cohort) -> PinnedChoice:
        """With its cut-offs checked, and any typed level turned into its place."""
        cutoffs = list(option.thresholds)
        for at, (score, cutoff) in enumerate(zip(cohort.scores, option.thresholds, strict=False)):
            if score.units.is_risk and not 0 <= cutoff <= 1:
                raise CutlineError(
                    f"In the details, the cut-off of “{option.name}” is a risk from 0 to 1, not "
                    f"{cutoff:.15g}. For 10%, give 0.1."
                )
            if option.name in self.typed and score.units.words:
                cutoffs[at] = float(threshold_of(cutoff, score))
        return replace(option, thresholds=tuple(cutoffs))

    def applied_to(self, choice: Choice, cohort: Cohort) -> Choice:
        """The choice with these additions. Current practice is set if its text names a policy."""
        changes = {key: value for key, value in self.chosen if value is not None}
        if pinned := self.chosen.pinned:
            changes["pinned"] = tuple(self._on_scores(each, cohort) for each in pinned)
        elicitation = changes.pop("elicitation", None)
        given = choice.step.elicitation.costs if choice.step.elicitation else None
        if costs := _agreed(given, changes.pop("costs", elicitation and elicitation.costs)):
            stated = Elicitation("costs", preference_of_costs(costs), costs=costs)
            elicitation = replace(elicitation or stated, costs=costs)
        step, elicitation = choice.step, elicitation or choice.step.elicitation
        choice = replace(choice, **changes).with_step(elicitation=elicitation)
        for view in self.chosen.stakeholders or ():
            if not view.steps_in(choice):
                raise CutlineError(
                    f"In the details, the view of “{view.name}” is about “{view.action}”, and the "
                    "rule has no cost ratio for an action of that name."
                )
        if elicitation is not None and step.stated is None:
            choice = choice.preferring(elicitation.preference)
        if (choice.current_practice, choice.current_cutoff, choice.current_rule) != (None,) * 3:
            return choice
        return choice.with_current(choice.practice_named(self.details.current_practice, cohort))

    def decided(self, decision: Decision) -> Decision:
        choice = self.applied_to(decision.choice, decision.analysis.cohort)
        return decision if choice == decision.choice else decide(decision.analysis, choice)


def _agreed(given: Costs | None, in_details: Costs | None) -> Costs | None:
    """Either may add the unit."""
    if given is None or in_details is None:
        return given or in_details
    both = {replace(x, unit=x.unit or given.unit or in_details.unit) for x in (given, in_details)}
    if len(both) > 1:
        raise CutlineError(
            "The details have other costs, or another unit, than those that were given.",
            "Take “costs” out of the details, or leave out {costs} and {utilities}.",
        )
    return both.pop()


def read_details(path: Path) -> dict[str, Any]:
    try:
        text = path.read_bytes().decode("utf-8-sig")
        given, as_typed = tomllib.loads(text), tomllib.loads(text, parse_float=str)
    except OSError as error:
        raise CutlineError(f"“{path}” could not be read: {why_unreadable(path, error)}.") from None
    except UnicodeDecodeError:
        raise CutlineError(f"“{path}” is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CutlineError(f"“{path}” is not valid TOML: {error}.") from None
    # Version 1.10 is not version 1.1.
    texts = (x for x in Details.model_fields if isinstance(given.get(x), float))
    return given | {key: as_typed[key] for key in texts}


def request_of(given: Mapping[str, Any]) -> Request:
    given = {key: value for key, value in given.items() if value is not None}
    if isinstance(given.get("choice"), Mapping):
        given = {**given.pop("choice"), **given}
    known = [*Details.model_fields, *CHOSEN_KEYS]
    for key in given:
        if key not in known:
            near = get_close_matches(key, known, 1)
            advice = f"Did you mean “{near[0]}”?" if near else f"They are: {', '.join(known)}."
            raise CutlineError(f"The details have no key “{key}”. {advice}")
    written = {
        key: value.isoformat() if isinstance(value, datetime.date) else value
        for key, value in given.items()
        if key in Details.model_fields
    }
    chosen = {key: value for key, value in given.items() if key in CHOSEN_KEYS}
    for key in ("stakeholders", "options", "elicitation"):
        if key in chosen:
            chosen[key] = _spelled_out(chosen[key])
    try:
        request = Request(Details.model_validate(written), _Chosen.model_validate(chosen))
    except ValidationError as error:
        raise CutlineError(f"The details cannot be used. {faults_of(error)}.") from None
    _require_both_forms(chosen.get("nouns"))
    options = zip(request.chosen.pinned or (), given.get("options") or (), strict=False)
    typed = (
        x.name for x, entry in options if isinstance(entry, Mapping) and "preference" not in entry
    )
    return replace(request, typed=frozenset(typed))


def _spelled_out(entry: Any) -> Any:
    """`cost_ratio = 9`, `risk = "10%"` and `rule = "youden"` in the form that a record has."""
    if isinstance(entry, list | tuple):
        return [_spelled_out(each) for each in entry]
    if not isinstance(entry, Mapping):
        return entry
    entry = dict(entry)
    for key, make in (("cost_ratio", Preference.of_ratio), ("risk", Preference.of_risk)):
        if key in entry and "preference" not in entry:
            entry["preference"] = make(parse_number(str(entry.pop(key))))
    if "preference" not in entry:
        raise CutlineError(
            f"In the details, “{entry.get('name', 'elicitation')}” has no cost_ratio."
        )
    if isinstance(entry.get("rule"), str):
        entry["rule"] = parse_rule(entry["rule"])
    if entry.get("thresholds"):
        entry.setdefault("rule", FIXED)
    return entry


def _require_both_forms(nouns: object) -> None:
    """Refuse a singular without its plural, or a record would say one cancer and two cases."""
    if not isinstance(nouns, Mapping):
        return
    for one, other in (*_PAIRS, *(pair[::-1] for pair in _PAIRS)):
        if one in nouns and not str(nouns.get(other, "")).strip():
            forms = ", ".join(field.name for field in fields(Nouns))
            raise CutlineError(
                f"The nouns give “{one}” but not “{other}”. They come in pairs: {forms}."
            )
