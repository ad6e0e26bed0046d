"""The three ways of setting a cut-off, and what it takes to go from one to another."""

import math
from dataclasses import replace
from typing import Literal

from cutline.core.decision.alerts.capacity import filling_threshold
from cutline.core.decision.alerts.workload import workload_of
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import selected_handle
from cutline.core.decision.step import Step
from cutline.core.evidence.analysis import Analysis
from cutline.core.interaction import score_axis
from cutline.core.interaction.gestures import fixed_at
from cutline.core.policy.preference import Preference

Way = Literal["costs", "target", "cutoff"]
WAYS: dict[Way, str] = {"costs": "Costs", "target": "Safety targets", "cutoff": "A cut-off"}
APART = 3
"""The least factor between a starting cost ratio and a stated one beside it."""


def way_of(step: Step) -> Way:
    """A formula such as Youden's gives a cut-off from neither costs nor a target."""
    if step.rule is None or step.rule_by_costs:
        return "costs"
    return "target" if step.rule.definition.basis == "bound" else "cutoff"


def set_by(decision: Decision, way: Literal["costs", "cutoff"]) -> Choice:
    """A typed cut-off flags the same people. Costs, like a target, are never inferred."""
    if way == "costs":
        return fixed_at(decision, None).with_step(rule=None)
    if not decision.cutoff.is_one_number:
        handle = selected_handle(decision)
        return decision.choice if handle is None else fixed_at(decision, handle.value)
    return _typed(decision, decision.printed.threshold)


def _typed(decision: Decision, threshold: float) -> Choice:
    if math.isinf(threshold):
        threshold = score_axis.nearest_stop(decision.analysis.primary, threshold)
    return fixed_at(decision, threshold)


def can_fill_capacity(decision: Decision) -> bool:
    """Whether a lone cut-off is not chosen yet, or was typed and goes beyond the capacity."""
    choice = decision.choice
    if not (choice.capacity and choice.is_one_cutoff):
        return False
    workload = workload_of(decision) if way_of(choice.step) == "cutoff" else None
    return not choice.step.is_chosen or (workload is not None and workload.is_beyond_capacity)


def filling_capacity(decision: Decision) -> Choice:
    """As if the cut-off that uses the whole capacity had been typed."""
    return _typed(decision, filling_threshold(decision.analysis, decision.choice))


def starting_value(analysis: Analysis, step: int = 0) -> Preference:
    """A risk equal to the prevalence, where acting on everyone and on no one tie.

    Each later step has eight times the odds of the one before.
    """
    prevalence = analysis.reported.prevalence
    odds = prevalence / (1 - prevalence) * 8**step
    return Preference.near_risk(odds / (1 + odds) if step else prevalence)


def with_starting_values(choice: Choice, analysis: Analysis) -> Choice:
    """For each step that has no preference. Each keeps to its side of those that were stated."""
    if all(step.preference for step in choice.steps) and not choice.steps[1:]:
        return choice

    def starting(at: int) -> Preference:
        usual = starting_value(analysis, at)
        stated = {place: float(x.stated.ratio) for place, x in enumerate(choice.steps) if x.stated}
        before = max((place for place in stated if place < at), default=None)
        after = min((place for place in stated if place > at), default=None)
        if before is not None and after is not None:
            share = (at - before) / (after - before)
            return Preference.near_ratio(stated[before] ** (1 - share) * stated[after] ** share)
        if after is not None and usual.ratio < (least := stated[after] * APART ** (after - at)):
            return Preference.near_ratio(least)
        if before is not None and usual.ratio > (most := stated[before] / APART ** (at - before)):
            return Preference.near_ratio(most)
        return usual

    steps = (
        step if step.stated else replace(step, preference=starting(at), starting=True)
        for at, step in enumerate(choice.steps)
    )
    return replace(choice, steps=tuple(steps))


def without_starting_values(choice: Choice) -> Choice:
    steps = (replace(step, preference=None) if step.starting else step for step in choice.steps)
    return replace(choice, steps=tuple(steps))


def without_costs(decision: Decision) -> Choice:
    """As if nobody had stated them. A target or a typed cut-off stays."""
    step = decision.choice.step
    return decision.choice.without_second_test().with_step(
        preference=starting_value(decision.analysis, decision.choice.selected),
        starting=True,
        elicitation=None,
        rule=None if step.rule_by_costs else step.rule,
    )
