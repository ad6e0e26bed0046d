"""The policies that a rule is set beside, current practice among them. None needs a cost ratio."""

from dataclasses import dataclass
from typing import Literal

from cutline.core.caching import cached
from cutline.core.data.units import EVERYONE, NO_ONE
from cutline.core.decision.comparing.alternatives import of_another
from cutline.core.decision.comparing.comparison import Comparison, Competitor, Kind, by_rates
from cutline.core.decision.decision import Decision
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.rules.cutoff import Cutoff, find_cutoff
from cutline.core.policy.counts import Confusion
from cutline.core.policy.matching import actions_up_to
from cutline.core.policy.policy import Policy

TODAY = "today's rule"


@dataclass(frozen=True)
class Practice:
    name: str
    kind: Kind | Literal["cut-off", "rule"]
    shares: Confusion
    cutoff: Cutoff | None = None
    point: OperatingPoint | None = None
    """For a cut-off or a rule, which is not among the competitors."""


@cached
def without_model(decision: Decision) -> tuple[Practice, ...]:
    """The yes/no columns, the comparators known by their rates, everyone and no one."""
    sample = decision.analysis.reported
    columns = (
        Practice(each.name, "comparator", decision.point_in(sample, column).shares)
        for column, each in enumerate(sample.comparators, start=len(sample.models))
    )
    stated = by_rates(decision.choice.comparators, decision.point.shares)
    return (*columns, *(Practice(*each) for each in stated))


def at_threshold(decision: Decision, threshold: float) -> Practice:
    """Another cut-off on the primary model. Raises `CutlineError` if it cannot be applied."""
    model = decision.analysis.primary
    cutoff = find_cutoff(model, FIXED, None, threshold)
    point = decision.point_of(Policy.of_cutoffs(0, cutoff.level))
    return Practice(model.name, "cut-off", point.shares, cutoff, point)


@cached
def current_practice(decision: Decision) -> Practice | None:
    """If none was named, it is the first comparator.

    A practice with two actions has those of the first step, so it takes no one above a later one.
    """
    choice, others = decision.choice, without_model(decision)
    if choice.current_rule is not None:
        below = actions_up_to(choice.selected, choice.actions, choice.current_rule.actions)
        if 0 < below < len(choice.current_rule.actions):
            point = of_another(decision, decision.under_rule(choice.current_rule)).point
        elif below and choice.selected:
            return others[-1]
        else:
            point = decision.point_of(Policy.of_cutoffs(0, NO_ONE if below else EVERYONE))
        return Practice(TODAY, "rule", point.shares, point=point)
    if choice.selected and current_practice(decision.at_step(0)):
        return others[-1]
    if choice.current_cutoff is not None:
        return at_threshold(decision, choice.current_cutoff)
    if choice.current_practice is None:
        return others[0] if others[0].kind == "comparator" else None
    return next(each for each in others if each.name == choice.current_practice)


def current_competitor(decision: Decision) -> Competitor | None:
    """Current practice among the competitors, which another cut-off or rule is not."""
    choice = decision.choice
    if decision.comparison is None or choice.selected or choice.current_rule is not None:
        return None
    if (today := current_practice(decision)) is None:
        return None
    same = (x for x in decision.comparison.policies if (x.name, x.kind) == (today.name, today.kind))
    return next(same, None)


def is_worse_than_today(decision: Decision) -> bool:
    """Clearly, by the paired interval of the difference in net benefit. Never during a drag."""
    today = current_practice(decision)
    if decision.comparison is None or decision.approximate or not (today and today.point):
        return False
    pair = Comparison([decision.point, today.point], [decision.comparison.policies[0].optimism, 0])
    return pair.difference(*pair.policies[:2]).high < 0
