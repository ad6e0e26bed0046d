"""The policies that a rule is set beside, current practice among them. None needs a cost ratio."""

from dataclasses import dataclass
from typing import Literal

from cutline.core.caching import cached
from cutline.core.decision.comparing.comparison import Kind, by_rates
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.rules.cutoff import Cutoff, find_cutoff
from cutline.core.policy.counts import Confusion
from cutline.core.policy.policy import Policy


@dataclass(frozen=True)
class Practice:
    name: str
    kind: Kind | Literal["cut-off"]
    shares: Confusion
    cutoff: Cutoff | None = None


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
    shares = decision.point_of(Policy.of_cutoffs(0, cutoff.level)).shares
    return Practice(model.name, "cut-off", shares, cutoff)


@cached
def current_practice(decision: Decision) -> Practice | None:
    """If none was named, it is the first comparator."""
    choice, others = decision.choice, without_model(decision)
    if choice.current_cutoff is not None:
        return at_threshold(decision, choice.current_cutoff)
    if choice.current_practice is None:
        return others[0] if others[0].kind == "comparator" else None
    return next(each for each in others if each.name == choice.current_practice)
