"""Whether a rule, or an alternative to it, fills or exceeds the capacity."""

from cutline.core.data.estimate import TIE
from cutline.core.decision.alerts.capacity import (
    Ceiling,
    alerts_fit,
    can_act_on_all,
    filling_threshold,
    limit_per_person,
    lowest_within,
)
from cutline.core.decision.alerts.workload import workload_of
from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.decision import Decision
from cutline.core.policy.counts import Confusion


def exceeds(decision: Decision, shares: Confusion) -> bool:
    """By the people whom it acts on. Repeated alerts count for a comparator and for everyone."""
    analysis, choice = decision.analysis, decision.choice
    if choice.capacity is None:
        return False
    if shares.flagged > limit_per_person(analysis, choice) * (1 + TIE):
        return True
    if analysis.cohort.timelines is None:
        return False
    if shares.flagged > 1 - TIE:
        return not can_act_on_all(analysis, choice)
    sample = analysis.reported
    columns = range(len(sample.models), len(sample.models) + len(sample.comparators))
    return any(
        not alerts_fit(sample, Ceiling.alone(analysis, choice, column), 1.0)
        for column in columns
        if decision.point_in(sample, column).shares == shares
    )


def level_exceeds(decision: Decision, level: float) -> bool:
    """For another cut-off of the primary model, repeated alerts included."""
    analysis, choice = decision.analysis, decision.choice
    sample, lowest = analysis.choosing, decision.cutoff.lowest
    if choice.capacity is not None:
        sample = analysis.reported
        lowest, _ = lowest_within(sample, Ceiling.alone(analysis, choice), None)
    rows_below = sample.models[0].rows_below
    if not level < lowest or rows_below(level) != rows_below(lowest):
        return level < lowest
    # It flags the same people, but may alert them more often.
    has_repeats = choice.capacity is not None and analysis.cohort.timelines is not None
    return has_repeats and not alerts_fit(sample, Ceiling.alone(analysis, choice), level)


def rule_exceeds(decision: Decision) -> bool:
    """For the decision's own rule, repeated alerts included."""
    workload = workload_of(decision) if decision.choice.capacity else None
    return workload is not None and workload.is_beyond_capacity


def today_exceeds(decision: Decision) -> bool:
    """For current practice, repeated alerts included."""
    first = decision.at_step(0)
    if first.choice.capacity is None or (today := current_practice(first)) is None:
        return False
    if rule := first.choice.current_rule:
        return rule_exceeds(first.under_rule(rule))
    is_over = today.cutoff is not None and level_exceeds(first, today.cutoff.level)
    return is_over or exceeds(first, today.shares)


def rival_exceeds(decision: Decision, index: int) -> bool:
    """For another model at its own cut-off, repeated alerts included."""
    analysis, choice, cutoff = decision.analysis, decision.choice, decision.steps[0][index]
    if choice.capacity is None or not cutoff.is_one_number:
        return False
    return not Ceiling.alone(analysis, choice, index).admits(analysis.reported, cutoff.level)


def fills_capacity(decision: Decision) -> bool:
    """Whether a lone typed cut-off is the lowest that the capacity allows."""
    choice, cutoff = decision.choice, decision.cutoff
    if choice.capacity is None or not choice.is_one_cutoff or cutoff.definition.basis != "typed":
        return False
    return cutoff.threshold == filling_threshold(decision.analysis, choice)
