"""The part of a choice that still holds when the same file is read in another way."""

from dataclasses import replace
from itertools import cycle

from cutline.core.data.cohort import Cohort
from cutline.core.data.units import Units
from cutline.core.decision.choice import Choice, PinnedChoice, Step
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.rules.cutoff import Cutoff

Named = tuple[str, Units]


def _pinned_for(
    pinned: PinnedChoice, before: list[Named], after: list[Named]
) -> PinnedChoice | None:
    """A pinned cut-off goes with its score, wherever that now stands in the order."""
    if not pinned.thresholds:
        return pinned
    held = dict(zip(before, cycle(pinned.thresholds)))
    if not after or not all(each in held for each in after):
        return None
    return replace(pinned, thresholds=tuple(held[each] for each in after))


def _step_for(
    step: Step, cutoffs: dict[Named, Cutoff], after: list[Named], same_event: bool
) -> Step:
    if step.starting:
        step = replace(step, preference=None)
    if step.rule == FIXED and same_event and after and all(each in cutoffs for each in after):
        return replace(step, thresholds=tuple(cutoffs[each].threshold for each in after))
    if step.rule == FIXED or after != list(cutoffs):
        suits_any_units = step.rule is not None and step.rule.definition.is_fitted
        return replace(step, rule=step.rule if suits_any_units else None, thresholds=())
    return step


def keep_choice(decision: Decision, cohort: Cohort) -> Choice:
    """People's words and preferences all stay. A cut-off stays only with the score it was for."""
    choice, earlier = decision.choice, decision.analysis.cohort
    before, after = ([(x.name, x.units) for x in each.scores] for each in (earlier, cohort))
    same_event = cohort.origin.event_label == earlier.origin.event_label
    steps = (
        _step_for(step, dict(zip(before, cutoffs, strict=True)), after, same_event)
        for step, cutoffs in zip(choice.steps, decision.steps, strict=True)
    )
    pinned = (_pinned_for(each, before, after) for each in choice.pinned)
    choice = replace(choice, steps=tuple(steps), pinned=tuple(filter(None, pinned)))
    if choice.current_practice not in choice.practices(cohort):
        choice = replace(choice, current_practice=None)
    if not cohort.factors:
        choice = replace(
            choice, criteria=tuple(replace(c, every_group=False) for c in choice.criteria)
        )
    if cohort.follow_up is not None or not same_event:
        choice = replace(choice, settings=replace(choice.settings, prevalence=None))
    return choice
