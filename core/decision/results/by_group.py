"""What cut-offs by group gain over one cut-off for all, and what each group gains or loses."""

import math
from dataclasses import dataclass, replace

from cutline.core.caching import cached
from cutline.core.data.estimate import Estimate
from cutline.core.decision.alerts.workload import workload_of
from cutline.core.decision.choice import WholeRule
from cutline.core.decision.comparing.comparison import corrected_gain
from cutline.core.decision.decision import Decision, decide
from cutline.core.decision.handles import Handle, handles
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.decision.rules.catalogue import FIXED, RuleChoice, default_rule
from cutline.core.decision.rules.cutoff import find_cutoff
from cutline.core.decision.rules.optimism import corrected
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.evidence.subsets import groups_of
from cutline.core.policy.counts import Confusion


@dataclass(frozen=True, eq=False)
class GroupChange:
    handle: Handle
    own: OperatingPoint
    shared: OperatingPoint


@dataclass(frozen=True, eq=False)
class GroupGain:
    shared: Decision
    """With one cut-off for all, at this step alone."""
    own_point: OperatingPoint
    shared_point: OperatingPoint
    own_expected: Confusion
    """Its counts, corrected for optimism."""
    shared_expected: Confusion
    groups: tuple[GroupChange, ...]
    shared_step: Step
    """The step that would set the shared cut-off."""

    @property
    def net_benefit(self) -> Estimate:
        """The gain less the difference in optimism, with a paired interval. NaN without costs."""
        ratio = self.own_point.stakes.ratio
        if math.isnan(ratio):
            return Estimate()
        pairs = (self.own_point, self.own_expected), (self.shared_point, self.shared_expected)
        optimisms = [x.shares.net_benefit(ratio) - less.net_benefit(ratio) for x, less in pairs]
        return corrected_gain(self.own_point, self.shared_point, optimisms)


def _shared_rule(decision: Decision) -> RuleChoice:
    """The same rule. For typed cut-offs it is that of the costs, or else it finds as many cases."""
    rule = decision.cutoff.rule
    if rule != FIXED:
        return rule
    if decision.choice.step.stated:
        return default_rule(decision.analysis.primary.units)
    return RuleChoice("min-sensitivity", max(decision.point.value("sensitivity"), 1e-9))


def _expected(decision: Decision, point: OperatingPoint) -> Confusion:
    excess = decision.excess(0, decision.cutoff)
    return point.shares if excess is None else corrected(point.shares, point.shares, excess)


def under_same_limit(decision: Decision, rule: WholeRule) -> Decision:
    """Another rule, held to the capacity only if the decision's own keeps within it."""
    choice, workload = decision.choice.alone(), decision.choice.capacity and workload_of(decision)
    if workload and workload.is_beyond_capacity:
        choice = replace(choice, capacity=None)
    return decide(decision.analysis, rule.applied_to(choice), approximate=decision.approximate)


@cached
def group_gain(decision: Decision) -> GroupGain | None:
    """At the selected step. None unless its cut-offs are by group, and one for all can be found."""
    choice = decision.choice
    if choice.by is None or not decision.cutoff.groups or not decision.point.is_estimable:
        return None
    step = choice.step.changed(rule=_shared_rule(decision))
    actions = choice.actions[choice.selected : choice.selected + 2]
    rule = WholeRule((step,), actions, round_to=choice.round_to)
    is_matched = decision.cutoff.rule == FIXED and not choice.step.stated
    try:
        shared = under_same_limit(decision, rule)
        if is_matched:
            # On the people whose cases are counted, who need not be those that rules may see.
            model, matching = decision.sample.models[0], shared.cutoff.rule
            shared = shared.under(find_cutoff(model, matching, None, None, round_to=rule.round_to))
            step = step.changed(rule=FIXED, thresholds=(shared.printed.threshold,))
    except CutlineError:
        return None
    own, other, policy = decision.point, decision.point_of(shared.policy(0)), shared.policy(0)
    parts = groups_of(decision.sample, choice.by)
    groups = tuple(
        GroupChange(
            x, decision.point_in(parts[x.group], 0), decision.point_of(policy, parts[x.group])
        )
        for x in handles(decision)
        if x.step == choice.selected and x.group in parts
    )
    # One that was only matched to typed cut-offs was not picked for doing well.
    expected = other.shares if is_matched else _expected(shared, other)
    return GroupGain(shared, own, other, _expected(decision, own), expected, groups, step)
