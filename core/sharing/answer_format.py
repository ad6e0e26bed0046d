"""What an answer to a shared page holds. Later releases must go on reading version 1.

It is JSON in base64, between `CutlineAnswer[` and `]`, so that it survives being pasted in a mail.
"""

import hashlib
from dataclasses import asdict, replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from cutline.core.caching import cached
from cutline.core.data.cohort import Cohort
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import Decision
from cutline.core.decision.step import Step
from cutline.core.policy.policy import MOST_ACTIONS, YES_OR_NO
from cutline.core.records.details import Details
from cutline.core.records.format import v1, v2
from cutline.core.records.format.fingerprint import fingerprint

LONGEST_NAME, LONGEST_COMMENT = 80, 1000
ID_DIGITS = 6

Ratio = Annotated[str, Field(pattern=r"^[1-9][0-9]{0,24}(/[1-9][0-9]{0,24})?$")]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class SentStep(_Part):
    ratio: Ratio | None = None
    rule: v2.Rule | None = None
    cutoff: v1.Threshold | None = None
    by_group: tuple[tuple[str, v1.Threshold], ...] = ()
    is_shared: bool = False


class _Setting(_Part):
    """Where a reader left the sliders."""

    steps: tuple[SentStep, ...] = Field(min_length=1, max_length=MOST_ACTIONS)
    numbers: tuple[FiniteFloat | None, ...] = ()
    """Those of a pathway."""
    ratio: Ratio | None = None
    """That around a second test."""
    miss_scale: FiniteFloat | None = None
    round_to: float | None = Field(None, ge=1e-12, le=1e12)


class Answer(_Setting):
    version: Literal[1]
    page: dict[str, str]
    name: str = Field(max_length=LONGEST_NAME)
    comment: str = Field("", max_length=LONGEST_COMMENT)
    before: Ratio | None = None
    rejects: bool = False


@cached
def _data_id(cohort: Cohort) -> str:
    """Of the outcome and the primary score, so that other models and groups may come and go."""

    def bare(rows: Cohort) -> Cohort:
        others: dict[str, Any] = {"candidates": (), "comparators": (), "factors": ()}
        timelines = rows.timelines and replace(rows.timelines, levels=rows.timelines.levels[:1])
        return replace(rows, scores=rows.scores[:1], timelines=timelines, **others)

    return fingerprint(replace(bare(cohort), choosing=cohort.choosing and bare(cohort.choosing)))


def page_ids(decision: Decision, details: Details) -> dict[str, str]:
    """What gives an answer its meaning, as short hashes. Nothing that a reader moves is in them."""
    choice, cohort, settings = decision.choice, decision.analysis.cohort, decision.choice.settings
    pathway, test = None if choice.row_costs else choice.pathway, choice.second_test
    units = cohort.scores[0].units
    facts = {
        "data": (_data_id(cohort), units.scale, units.lower_is_positive),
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
            choice.capacity and (choice.capacity, choice.volume, choice.silence or None),
        ),
        "confidence": settings.confidence,
        "question": details.question.casefold().split(),
    }
    return {
        key: hashlib.sha256(ascii(fact).encode()).hexdigest()[:ID_DIGITS]
        for key, fact in facts.items()
        if fact
    }


def heading(decision: Decision, details: Details) -> dict[str, Any]:
    """What every answer to this decision's page begins with."""
    return {"version": 1, "page": page_ids(decision, details)}


def setting_of(choice: Choice, steps: range) -> dict[str, Any]:
    """The part of an answer that one stop gives. Costs that only weigh a result are left out."""

    def of_step(step: Step) -> SentStep:
        is_by_costs = step.rule is None or step.rule_by_costs
        return SentStep(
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
        round_to=choice.round_to,
    )
    return setting.model_dump(mode="json", exclude_defaults=True)
