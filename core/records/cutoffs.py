"""A decision's exact rule, as a record stores it."""

import math
import sys
from typing import Any

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.data.cohort import Cohort
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import handles
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.rules.printed import printed_cutoff
from cutline.core.decision.rules.rounding import down_and_up
from cutline.core.evidence.model import Model
from cutline.core.evidence.subsets import groups_of
from cutline.core.records.details import ACTS_ON, Conclusion
from cutline.core.records.format import v2
from cutline.core.report.json_values import number


def stored_cutoffs(decision: Decision, conclusion: Conclusion) -> tuple[v2.Cutoff, ...]:
    """One for each step. To act on everyone is to take them across the first step only."""
    analysis, by, stored = decision.analysis, decision.choice.by, []
    parts = groups_of(analysis.reported, by) if by else {}
    for step, (cutoff, *_) in enumerate(decision.steps):
        groups = tuple(
            v2.GroupCutoff(
                group=name,
                cutoff=_stored(decision, parts.get(name, analysis.reported).models[0], own),
            )
            for name, own in cutoff.groups
        )
        acts_on = "undecided" if conclusion == "gather-more-data" else ACTS_ON.get(conclusion)
        overruled = (
            {"acts_on": "no one" if step and acts_on == "everyone" else acts_on} if acts_on else {}
        )
        own_groups = {} if acts_on in ("everyone", "no one") else {"groups": groups}
        stored.append(
            _stored(decision, analysis.primary, cutoff).model_copy(update=overruled | own_groups)
        )
    return tuple(stored)


def _magnitudes(values: Floats) -> tuple[float, float] | None:
    """Rounded outwards to one digit, so that neither gives away anyone's value."""
    if not len(sizes := np.abs(values[np.isfinite(values) & (values != 0)])):
        return None
    # By way of text, so that a float32 0.7 is not below 0.7.
    low, high = (down_and_up(float(str(each)), 1) for each in (sizes.min(), sizes.max()))
    return float(low[0]), min(float(high[1]), sys.float_info.max)


def _score_magnitudes(cohort: Cohort) -> tuple[float, float] | None:
    """Of single rows, as the rule will meet them. A paper, or one summary a person, has none."""
    origin, score = cohort.origin, cohort.scores[0]
    if score.units.is_risk or origin.is_published or origin.options.per_person:
        return None
    return _magnitudes(cohort.timelines.levels[0] if cohort.timelines else score.values)


def _stored(decision: Decision, model: Model, cutoff: Cutoff) -> v2.Cutoff:
    primary, cohort = decision.analysis.primary, decision.analysis.cohort
    printed = printed_cutoff(model, cutoff)
    units, level = model.units, model.units.orient(printed.own)
    acts_on = "score" if math.isfinite(level) else "no one" if level > 0 else "everyone"
    if not cutoff.is_one_number:
        acts_on = "groups" if cutoff.groups else "pathway"
    low, high = sorted(units.orient(end) for end in primary.table.span)
    return v2.Cutoff.model_validate(
        {
            "acts_on": acts_on,
            "threshold": number(printed.threshold),
            "comparison": ">=" if units.is_risk else units.comparison,
            "column": model.name,
            "heading": cohort.origin.heading_of(model.name),
            "scale": units.scale,
            "own_threshold": number(printed.own),
            "own_comparison": units.comparison,
            "rule": str(cutoff.rule),
            "single_precision": units.float32,
            "within_0_and_1": bool(low >= 0 and high <= 1),
            "magnitudes": _score_magnitudes(cohort),
            "percentages": None if units.is_risk else cohort.scores[0].notation.percentages,
            "yes_no": primary.is_yes_no,
            "decimal_mark": cohort.scores[0].notation.mark,
            "heading_unit": cohort.scores[0].notation.unit,
        }
    )


def stored_columns(decision: Decision) -> tuple[v2.RuleColumn, ...]:
    """The further columns that the rule goes by."""
    cohort, by, stored = decision.analysis.cohort, decision.choice.by, []
    names = decision.policy(0).covariates
    if by and any(each.group for each in handles(decision)):
        names |= by.covariates
    for name in names.every:
        if name in names.labels:
            labelled = cohort.covariates.labels[name]
            own, labels = labelled.name, tuple(zip(labelled.labels, labelled.stored, strict=True))
            more: dict[str, Any] = {"labels": labels, "is_summary": labelled.is_summary}
        else:
            column = cohort.covariates.numbers[name]
            own, is_outside = column.name, ((column.values < 0) | (column.values > 1)).any()
            more = {
                "within_0_and_1": not is_outside,
                "magnitudes": None if column.is_summary else _magnitudes(column.values),
                "percentages": column.notation.percentages,
                "single_precision": column.was_single,
                "decimal_mark": column.notation.mark,
                "unit": column.unit,
                "percent_signs": column.percent_signs,
                "is_summary": column.is_summary,
            }
        stored.append(
            v2.RuleColumn(name=name, column=own, heading=cohort.origin.heading_of(own), **more)
        )
    return tuple(stored)


def stored_spellings(decision: Decision) -> dict[str, tuple[str, ...]]:
    """Those of the rule's labels and of a score's words, which its SQL must match."""
    cohort = decision.analysis.cohort
    used = {x.column for x in stored_columns(decision)} | {cohort.scores[0].name}
    return {name: cells for name, cells in cohort.origin.spellings if cells and name in used}
