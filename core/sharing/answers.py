"""Taking in the answers to a shared page as stakeholders' views. They are untrusted input."""

import base64
import contextlib
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from cutline.core.decision.choice import Choice, Stakeholder, WholeRule
from cutline.core.decision.comparing.alternatives import Unavailable
from cutline.core.decision.comparing.views import for_stakeholder
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import RULES, RuleChoice, parse_rule
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.evidence.model import Model
from cutline.core.interaction.gestures import check_threshold
from cutline.core.paths import why_unreadable
from cutline.core.policy.preference import Preference
from cutline.core.records.building import require_cutoff
from cutline.core.records.details import Details
from cutline.core.report.render.characters import printable
from cutline.core.sharing.answer_format import Answer, SentStep, page_ids
from cutline.core.sharing.sniff import LARGEST_BYTES, MARK

LONGEST_CODE, MOST_ANSWERS = 20_000, 200
PASTED = "The pasted text"
_ANOTHER = {
    "data": "was given on other rows or dates, or on another score or outcome",
    "rule": "is to another page, whose rule had other actions, groups, tests, costs or units",
    "actions": "is to another page, whose actions had other names",
    "setting": "is to another page, which assumed another prevalence, capacity or time limit",
    "confidence": "is to another page, whose targets had to be sure at another level",
    "question": "is to another page, which asked another question",
}
"""By what an answer and a decision can differ in."""
_OPTIONAL = ("actions", "confidence", "question")
"""These are compared only if both have them."""
_WRAPPING = re.compile(r"[\s>]+")


@dataclass(frozen=True)
class Received:
    """Text that should hold answers, and what to call it."""

    source: str
    text: str


def read_answers(path: Path) -> Received:
    """Only the code is read, which is ASCII in any encoding but for UTF-16's zero bytes."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_BYTES + 1)
    except (OSError, ValueError) as error:
        raise CutlineError(f"“{path}” could not be read: {why_unreadable(path, error)}.") from None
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


def _decoded(code: str, source: str) -> Answer:
    with contextlib.suppress(ValueError):
        if len(code) <= LONGEST_CODE:
            return Answer.model_validate_json(base64.b64decode(code, validate=True))
    raise CutlineError(
        f"{source} holds an answer that is cut short or has been changed. Ask for it again."
    )


def _preference(ratio: str | None) -> Preference | None:
    return None if ratio is None else TypeAdapter(Preference).validate_python({"ratio": ratio})


def _check_rule(rule: RuleChoice) -> None:
    """As the command line would, and no deeper than a rule with its further targets."""
    if any(each.also for each in rule.also) or parse_rule(str(rule)) != rule.overall:
        raise CutlineError("It names a rule that Cutline does not have.")


def _step(sent: SentStep, model: Model) -> Step:
    rule = TypeAdapter(RuleChoice).validate_python(sent.rule.model_dump()) if sent.rule else None
    if rule is not None:
        _check_rule(rule)
    for cutoff in (sent.cutoff or 0, *(each for _, each in sent.by_group)):
        if math.isnan(cutoff):
            raise CutlineError("One of its cut-offs is not a number.")
        if math.isfinite(cutoff):
            check_threshold(model, cutoff)
    cutoffs, ratio = () if sent.cutoff is None else (sent.cutoff,), _preference(sent.ratio)
    step = Step(ratio, False, rule, cutoffs, by_group=sent.by_group, is_shared=sent.is_shared)
    if ratio is None and (rule is None or step.rule_by_costs):
        raise CutlineError("It gives neither a cost ratio, a target nor a cut-off.")
    return step


def _whole_rule(answer: Answer, decision: Decision) -> WholeRule:
    choice, analysis = decision.choice, decision.analysis
    steps = tuple(_step(each, analysis.primary) for each in answer.steps)
    rule = replace(WholeRule.of(choice), steps=steps, round_to=answer.round_to)
    if not rule.covariates <= analysis.cohort.covariates.names:
        raise CutlineError(
            "Its target is for every group, so take it in while the rule has such a target too."
        )
    if choice.row_costs:
        costs = replace(choice.row_costs, miss_scale=answer.miss_scale or 0)
        return WholeRule.of(choice.with_row_costs(costs))
    if choice.second_test and (preference := _preference(answer.ratio)):
        rule = replace(rule, second_test=replace(choice.second_test, preference=preference))
    pathway = choice.pathway and choice.pathway.with_numbers(dict(enumerate(answer.numbers)))
    return replace(rule, pathway=pathway)


def _view(answer: Answer, name: str, decision: Decision) -> Stakeholder:
    """One that only states a cost ratio is the same as a view that was typed in."""
    rule, comment = _whole_rule(answer, decision), printable(answer.comment).strip()
    (step, *others), ours = rule.steps, WholeRule.of(decision.choice)
    view = partial(Stakeholder, name, before=_preference(answer.before), rejects=answer.rejects)
    is_same_way = (
        step.rule == ours.steps[0].rule_by_costs and replace(rule, steps=ours.steps) == ours
    )
    if step.preference and is_same_way and not others:
        return view(step.preference, comment)
    return view(None, comment, rule, decision.analysis.primary.name)


def _checked(answer: Answer, source: str, decision: Decision, details: Details) -> Stakeholder:
    name = " ".join(printable(answer.name).split())
    whose = f"{source} holds an answer from “{name}” that"
    if not name:
        raise CutlineError(f"{source} holds an answer with no name.")
    ours = page_ids(decision, details)
    targets = (x for step in answer.steps if step.rule for x in (step.rule, *step.rule.also))
    if not any(each.key in RULES and RULES[each.key].is_sure for each in targets):
        del ours["confidence"]
    for key, fault in _ANOTHER.items():
        is_optional = key in _OPTIONAL and not (key in ours and key in answer.page)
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
