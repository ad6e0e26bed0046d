"""A reader's answer to a shared page, as a stakeholder's view. An answer is untrusted input.

It is JSON in base64, between `CutlineAnswer[` and `]`, so that it survives being pasted in a mail.
"""

import base64
import contextlib
import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, TypeAdapter, ValidationError

from cutline.core.caching import cached
from cutline.core.data.cohort import Cohort
from cutline.core.decision.choice import Choice, Stakeholder, Step, WholeRule
from cutline.core.decision.comparing.alternatives import Unavailable
from cutline.core.decision.comparing.views import for_stakeholder
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import RULES, RuleChoice
from cutline.core.errors import CutlineError
from cutline.core.policy.policy import MOST_ACTIONS, YES_OR_NO
from cutline.core.policy.preference import Preference
from cutline.core.records.building import require_cutoff
from cutline.core.records.details import Details
from cutline.core.records.format import v1, v2
from cutline.core.records.format.fingerprint import fingerprint
from cutline.core.report.render.characters import printable
from cutline.core.sharing.sniff import LARGEST_BYTES, MARK

LONGEST_CODE, LONGEST_NAME, LONGEST_COMMENT, MOST_ANSWERS = 20_000, 80, 1000, 200
ID_DIGITS = 6
PASTED = "The pasted text"
_ANOTHER = {
    "data": "was given on other data, or on another score or outcome",
    "rule": "is to another page, whose rule had other actions, groups or tests",
    "actions": "is to another page, whose actions had other names",
    "setting": "is to another page, which assumed another prevalence or time limit",
    "question": "is to another page, which asked another question",
}
"""By what an answer and a decision can differ in."""
_WRAPPING = re.compile(r"[\s>]+")

Ratio = Annotated[str, Field(pattern=r"^[1-9][0-9]{0,24}(/[1-9][0-9]{0,24})?$")]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class _Step(_Part):
    ratio: Ratio | None = None
    rule: v2.Rule | None = None
    cutoff: v1.Threshold | None = None
    by_group: tuple[tuple[str, v1.Threshold], ...] = ()
    is_shared: bool = False


class _Setting(_Part):
    """Where a reader left the sliders."""

    steps: tuple[_Step, ...] = Field(min_length=1, max_length=MOST_ACTIONS)
    numbers: tuple[FiniteFloat | None, ...] = ()
    """Those of a pathway."""
    ratio: Ratio | None = None
    """That around a second test."""
    miss_scale: FiniteFloat | None = None


class _Answer(_Setting):
    version: Literal[1]
    page: dict[str, str]
    name: str = Field(max_length=LONGEST_NAME)
    comment: str = Field("", max_length=LONGEST_COMMENT)
    before: Ratio | None = None


@dataclass(frozen=True)
class Received:
    """Text that should hold answers, and what to call it."""

    source: str
    text: str


@cached
def _data_id(cohort: Cohort) -> str:
    """Of the outcome and the primary score, so that other models and groups may come and go."""

    def bare(rows: Cohort) -> Cohort:
        others: dict[str, Any] = {"candidates": (), "comparators": (), "factors": ()}
        return replace(rows, scores=rows.scores[:1], **others)

    return fingerprint(replace(bare(cohort), choosing=cohort.choosing and bare(cohort.choosing)))


def _page_ids(decision: Decision, details: Details) -> dict[str, str]:
    """What gives an answer its meaning, as short hashes. Nothing that a reader moves is in them."""
    choice, cohort, settings = decision.choice, decision.analysis.cohort, decision.choice.settings
    pathway, test = None if choice.row_costs else choice.pathway, choice.second_test
    facts = {
        "data": (_data_id(cohort), cohort.scores[0].units.lower_is_positive),
        "rule": (
            len(choice.actions),
            choice.by and (choice.by.column, choice.by.edges),
            pathway and pathway.with_numbers(dict.fromkeys(range(len(pathway.numbers)))),
            test and (test.sensitivity, test.specificity, test.harm),
            choice.row_costs and replace(choice.row_costs, miss_scale=1.0),
        ),
        "actions": choice.actions != YES_OR_NO and [x.casefold() for x in choice.actions],
        "setting": (
            *(settings.prevalence, settings.window, settings.lead or None),
            cohort.follow_up and cohort.follow_up.horizon,
        ),
        "question": details.question.casefold().split(),
    }
    return {
        key: hashlib.sha256(ascii(fact).encode()).hexdigest()[:ID_DIGITS]
        for key, fact in facts.items()
        if fact
    }


def heading(decision: Decision, details: Details) -> dict[str, Any]:
    """What every answer to this decision's page begins with."""
    return {"version": 1, "page": _page_ids(decision, details)}


def setting_of(choice: Choice, steps: range) -> dict[str, Any]:
    """The part of an answer that one stop gives. Costs that only weigh a result are left out."""

    def of_step(step: Step) -> _Step:
        is_by_costs = step.rule is None or step.rule_by_costs
        return _Step(
            ratio=str(step.stated.ratio) if step.stated and is_by_costs else None,
            rule=v2.Rule.model_validate(asdict(step.rule)) if step.rule else None,
            cutoff=next(iter(step.thresholds), None),
            by_group=step.by_group,
            is_shared=step.is_shared,
        )

    pathway, test = None if choice.row_costs else choice.pathway, choice.second_test
    setting = _Setting(
        steps=tuple(of_step(choice.steps[each]) for each in steps),
        numbers=tuple(each.value for each in pathway.numbers) if pathway else (),
        ratio=str(test.preference.ratio) if test else None,
        miss_scale=choice.row_costs.miss_scale if choice.row_costs else None,
    )
    return setting.model_dump(mode="json", exclude_defaults=True)


def read_answers(path: Path) -> Received:
    """Only the code is read, which is ASCII in any encoding but for UTF-16's zero bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise CutlineError(f"“{path}” could not be read: {reason}.") from None
    return Received(f"“{path.name}”", content.decode("latin-1").replace("\0", ""))


def received(given: str | Path) -> Received:
    """From a file's name, or the answer's line itself."""
    if isinstance(given, str) and MARK in given:
        return Received(PASTED, given)
    return read_answers(Path(given))


def _codes_in(each: Received) -> list[str]:
    """Each different one. One that is cut short is empty."""
    if len(each.text) > LARGEST_BYTES:
        raise CutlineError(f"{each.source} is over 1 MB, which is too large to be an answer.")
    pieces = (x.partition("]") for x in _WRAPPING.sub("", each.text).split(f"{MARK}[")[1:])
    codes = list(dict.fromkeys(code if closed else "" for code, closed, _ in pieces))
    if not codes:
        raise CutlineError(
            f"{each.source} holds no answer from a shared page. One has “{MARK}” in it."
        )
    if len(codes) > MOST_ANSWERS:
        raise CutlineError(f"{each.source} holds more than {MOST_ANSWERS} answers.")
    return codes


def _decoded(code: str, source: str) -> _Answer:
    with contextlib.suppress(ValueError):
        if len(code) <= LONGEST_CODE:
            return _Answer.model_validate_json(base64.b64decode(code, validate=True))
    raise CutlineError(
        f"{source} holds an answer that is cut short or has been changed. Ask for it again."
    )


def _preference(ratio: str | None) -> Preference | None:
    return None if ratio is None else TypeAdapter(Preference).validate_python({"ratio": ratio})


def _step(sent: _Step) -> Step:
    rule = TypeAdapter(RuleChoice).validate_python(sent.rule.model_dump()) if sent.rule else None
    for each in (rule, *rule.also) if rule else ():
        has_bound = each.bound is not None and 0 < each.bound <= 1
        if each.key not in RULES or has_bound != (RULES[each.key].basis == "bound"):
            raise CutlineError("It names a rule that this Cutline does not have.")
    cutoffs = () if sent.cutoff is None else (sent.cutoff,)
    preference = _preference(sent.ratio)
    return Step(preference, False, rule, cutoffs, by_group=sent.by_group, is_shared=sent.is_shared)


def _whole_rule(answer: _Answer, choice: Choice) -> WholeRule:
    rule = replace(WholeRule.of(choice), steps=tuple(map(_step, answer.steps)))
    if choice.row_costs:
        costs = replace(choice.row_costs, miss_scale=answer.miss_scale or 0)
        return WholeRule.of(choice.with_row_costs(costs))
    if choice.second_test and (preference := _preference(answer.ratio)):
        rule = replace(rule, second_test=replace(choice.second_test, preference=preference))
    pathway = choice.pathway and choice.pathway.with_numbers(dict(enumerate(answer.numbers)))
    return replace(rule, pathway=pathway)


def _view(answer: _Answer, name: str, decision: Decision) -> Stakeholder:
    """One that only states a cost ratio is the same as a view that was typed in."""
    rule, comment = _whole_rule(answer, decision.choice), printable(answer.comment).strip()
    (step, *others), before = rule.steps, _preference(answer.before)
    is_same_way = step.rule == decision.choice.steps[0].rule_by_costs
    if step.preference and is_same_way and not others and rule.pathway == decision.choice.pathway:
        return Stakeholder(name, step.preference, comment, before=before)
    return Stakeholder(name, None, comment, rule, decision.analysis.primary.name, before)


def _checked(answer: _Answer, source: str, decision: Decision, details: Details) -> Stakeholder:
    name = " ".join(printable(answer.name).split())
    whose = f"{source} holds an answer from “{name}” that"
    if not name:
        raise CutlineError(f"{source} holds an answer with no name.")
    ours = _page_ids(decision, details)
    for key, fault in _ANOTHER.items():
        is_optional = key in ("actions", "question") and not (key in ours and key in answer.page)
        if answer.page.get(key) != ours.get(key) and not is_optional:
            raise CutlineError(f"{whose} {fault}.")
    try:
        view = _view(answer, name, decision)
        if isinstance(found := for_stakeholder(decision, view), Unavailable):
            raise CutlineError(found.problem)
    except ValidationError:
        raise CutlineError(f"{whose} has an impossible number in it.") from None
    except CutlineError as error:
        raise CutlineError(f"{whose} cannot be used. {error.cause}") from None
    return view


def judged(
    each: Received, decision: Decision, details: Details
) -> Iterator[Stakeholder | CutlineError]:
    """Each of its answers as a view, or as the reason why it is none."""
    for code in _codes_in(each):
        try:
            yield _checked(_decoded(code, each.source), each.source, decision.at_step(0), details)
        except CutlineError as error:
            yield error


def with_views(choice: Choice, views: Iterable[Stakeholder]) -> Choice:
    """The same view twice counts once."""
    new = (each for each in dict.fromkeys(views) if each not in choice.stakeholders)
    return replace(choice, stakeholders=(*choice.stakeholders, *new))


def with_replies(decision: Decision, details: Details, replies: Sequence[Received]) -> Decision:
    if replies:
        require_cutoff(decision)
    views = []
    for found in (x for each in replies for x in judged(each, decision, details)):
        if isinstance(found, CutlineError):
            raise found
        views.append(found)
    return replace(decision, choice=with_views(decision.choice, views)) if views else decision
