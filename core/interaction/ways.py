"""The three ways of setting a cut-off, and what it takes to go from one to another."""

import math
from typing import Literal

from cutline.core.decision.choice import Choice, Step
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.interaction import score_axis, targets
from cutline.core.interaction.gestures import fixed_at
from cutline.core.policy.preference import Preference

Way = Literal["costs", "target", "cutoff"]
WAYS: dict[Way, str] = {"costs": "Costs", "target": "Safety targets", "cutoff": "A cut-off"}


def way_of(step: Step) -> Way:
    """A formula such as Youden's gives a cut-off from neither costs nor a target."""
    if step.rule is None or step.rule_by_costs:
        return "costs"
    return "target" if step.rule.definition.basis == "bound" else "cutoff"


def set_by(decision: Decision, way: Way) -> Choice:
    """A target or a typed cut-off flags about the same people. Costs are never inferred."""
    if way == way_of(decision.choice.step):
        return decision.choice
    if way == "costs":
        return fixed_at(decision, None).with_step(rule=None)
    if way == "target":
        return targets.met_now(decision, targets.USUAL)
    threshold = decision.printed.threshold
    if math.isinf(threshold):
        threshold = score_axis.nearest_stop(decision.analysis.primary, threshold)
    return fixed_at(decision, threshold)


def starting_value(analysis: Analysis) -> Preference:
    """A risk equal to the prevalence, where acting on everyone and on no one tie."""
    return Preference.near_risk(analysis.reported.prevalence)


def without_costs(decision: Decision) -> Choice:
    """As if nobody had stated them. A target or a typed cut-off stays."""
    step = decision.choice.step
    return decision.choice.with_step(
        preference=starting_value(decision.analysis),
        starting=True,
        elicitation=None,
        rule=None if step.rule_by_costs else step.rule,
    )
