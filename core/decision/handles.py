"""The numbers of a rule that can be selected and moved, whatever its shape."""

import math
from dataclasses import dataclass, replace

from cutline.core.caching import cached
from cutline.core.decision.choice import WholeRule
from cutline.core.decision.decision import Decision
from cutline.core.decision.pathways.checks import as_cutoff
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.rules.printed import printed_cutoff
from cutline.core.decision.step import Step
from cutline.core.evidence.subsets import groups_of
from cutline.core.policy.pathway import Place


@dataclass(frozen=True)
class Handle:
    step: int
    index: int
    """Among its step's groups, or among the pathway's numbers."""
    value: float
    """A threshold as it is printed, or a pathway's number."""
    group: str = ""
    cutoff: Cutoff | None = None
    place: Place | None = None


def printed_threshold(decision: Decision, cutoff: Cutoff, group: str = "") -> float:
    """Short, yet flagging the same people among those that it is for."""
    sample, by = decision.analysis.reported, decision.choice.by
    if group and by:
        sample = groups_of(sample, by).get(group, sample)
    return printed_cutoff(sample.models[0], cutoff).threshold


@cached
def handles(decision: Decision) -> tuple[Handle, ...]:
    if decision.choice.row_costs:
        return ()
    if decision.found:
        pathway = decision.found.pathway
        return tuple(
            Handle(pathway.step_of(x.branch), x.index, x.value or 0.0, place=x)
            for x in pathway.numbers
        )
    return tuple(
        Handle(step, index, printed_threshold(decision, cutoff, group), group, cutoff)
        for step, (whole, *_) in enumerate(decision.steps)
        for index, (group, cutoff) in enumerate(whole.groups or [("", whole)])
    )


def selected_handle(decision: Decision) -> Handle | None:
    """None for a pathway that has no number."""
    choice = decision.choice
    # A pathway's step need not have a number of its own.
    own = [x for x in handles(decision) if x.step == choice.selected] or handles(decision)
    return next((x for x in own if x.index == choice.selected_number), own[0] if own else None)


def on_score(decision: Decision, handle: Handle) -> float:
    """Its threshold on the primary score. NaN for a number that is no cut-off on that."""
    if handle.place is None:
        return handle.value
    plain, model = as_cutoff(handle.place.comparison), decision.analysis.primary
    if plain is None or decision.analysis.cohort.covariates.numbers[plain[0]].name != model.name:
        return math.nan
    return model.units.threshold_of_level(model.units.level_of_own(handle.value))


def typed_step(decision: Decision, index: int) -> Step:
    """The step with the primary model's numbers typed in, as they now are."""
    step, own = decision.choice.steps[index], [x for x in handles(decision) if x.step == index]
    if decision.found:
        return step.changed(rule=FIXED)
    if own[0].group:
        by_group = tuple((each.group, each.value) for each in own)
        return step.changed(rule=FIXED, thresholds=(), by_group=by_group)
    rivals = step.rivals or (None,) * (len(decision.cutoffs) - 1)
    return step.changed(rule=FIXED, thresholds=(own[0].value,), rivals=rivals)


def typed_rule(decision: Decision) -> WholeRule:
    """The same rule with no costs and nothing left to find, as when it is current practice."""
    typed = (typed_step(decision, index) for index in range(len(decision.steps)))
    steps = tuple(Step(rule=FIXED, thresholds=x.thresholds[:1], by_group=x.by_group) for x in typed)
    pathway = decision.found.pathway if decision.found else None
    rule = WholeRule.of(decision.choice)
    return replace(rule, steps=steps, pathway=pathway, second_test=None, round_to=None)
