"""The simpler strategies that a second test in the middle zone has to beat."""

import math
from dataclasses import dataclass
from typing import Literal

from cutline.core.caching import cached
from cutline.core.data.estimate import Estimate, resampled
from cutline.core.data.units import EVERYONE, NO_ONE
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.actions import shares_under
from cutline.core.decision.rules.catalogue import default_rule
from cutline.core.decision.rules.cutoff import Cutoff, find_cutoff
from cutline.core.policy.counts import ActionCounts
from cutline.core.policy.policy import Policy

Strategy = Literal["middle zone", "test everyone", "one cut-off", "treat everyone", "no one"]


@dataclass(frozen=True, eq=False)
class TestingStrategy:
    kind: Strategy
    policy: Policy
    net_benefit: Estimate
    optimism: float = 0.0
    against_ours: Estimate | None = None
    """Its net benefit less that of the middle zone, with a paired interval."""
    cutoff: Cutoff | None = None

    @property
    def corrected(self) -> float:
        """Its net benefit, less any optimism that could be measured."""
        return self.net_benefit.value - (0.0 if math.isnan(self.optimism) else self.optimism)


def _paired(decision: Decision, other: Policy | None) -> list[ActionCounts]:
    """The replicates of the rule, and of another policy. Empty without the bootstrap."""
    cutoffs = (other.cutoffs if other else None) or ()
    is_constant = all(math.isinf(each.level) for each in cutoffs)
    policies = [decision.policy(0)] if other is None or is_constant else [decision.policy(0), other]
    drawn = decision.sample.resample(policies, decision.approximate) or []
    if drawn and other and is_constant:
        # Drawn like the rule, its prior would put people under actions that nobody can get.
        totals = drawn[0].steps[0]
        steps = (totals.everyone() if x.level < 0 else totals.with_rates(0, 1) for x in cutoffs)
        drawn.append(ActionCounts(tuple(steps)))
    return drawn


@cached
def testing_strategies(decision: Decision) -> tuple[TestingStrategy, ...]:
    """Around a second test, all on the scale of its one cost ratio. The rule's own is first."""
    test, actions = decision.choice.second_test, decision.choice.actions
    if test is None:
        return ()
    model, sample = decision.analysis.choosing.models[0], decision.sample
    rule = decision.choice.steps[0].rule_by_costs or default_rule(model.units)
    single = find_cutoff(model, rule, test.preference, None, round_to=decision.choice.round_to)
    levels: dict[Strategy, tuple[float, float]] = {
        "test everyone": (EVERYONE, NO_ONE),
        "one cut-off": (single.level, single.level),
        "treat everyone": (EVERYONE, EVERYONE),
        "no one": (NO_ONE, NO_ONE),
    }
    policies: dict[Strategy, Policy] = {"middle zone": decision.policy(0)}
    policies |= {kind: Policy.of_cutoffs(0, *x, actions=actions) for kind, x in levels.items()}
    share, ratio = test.first_share, float(test.preference.ratio)
    low, high = (x.optimism(0, x.cutoff) for x in decision.each_step)
    excess = decision.excess(0, single)
    optimisms = {
        "middle zone": share * low + (1 - share) * high,
        "one cut-off": excess.net_benefit(ratio) if excess else 0.0,
    }
    found, confidence = list[TestingStrategy](), sample.settings.confidence
    for kind, policy in policies.items():
        harm = decision.choice.harm * (kind in optimisms)
        value = float(test.net_benefit(shares_under(decision, policy))) - harm
        drawn = [test.net_benefit(x) for x in _paired(decision, policy if found else None)]
        own = resampled(value, drawn[-1] - harm if drawn and kind != "no one" else None, confidence)
        against = None
        if found:
            gap = drawn[1] - harm - drawn[0] + decision.choice.harm if drawn else None
            against = resampled(value - found[0].net_benefit.value, gap, confidence)
        cutoff = single if kind == "one cut-off" else None
        found.append(TestingStrategy(kind, policy, own, optimisms.get(kind, 0.0), against, cutoff))
    return tuple(found)
