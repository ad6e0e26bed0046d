"""A capacity as a ceiling on what the costs call for."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.estimate import TIE
from cutline.core.data.units import EVERYONE, NO_ONE, exact
from cutline.core.decision.alerts.calendar import people_a_day
from cutline.core.decision.alerts.counting import Alerts
from cutline.core.decision.choice import Choice
from cutline.core.decision.rules.cutoff import Cutoff, at_bin_edge
from cutline.core.decision.rules.finders import optimal
from cutline.core.decision.rules.printed import FEWEST_DIGITS, shortest
from cutline.core.decision.rules.rounding import nearest_multiple, rounded_down
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.sample import Sample


def can_act_on_all(analysis: Analysis, choice: Choice) -> bool:
    """Whether the capacity allows an action for everyone or, for alerts, one at every score."""
    if choice.capacity is None or (people := people_a_day(analysis, choice)) is None:
        return True
    if people > choice.capacity + TIE or analysis.cohort.timelines is None:
        return people <= choice.capacity + TIE
    return alerts_fit(analysis.reported, Ceiling.alone(analysis, choice), EVERYONE)


def limit_per_person(analysis: Analysis, choice: Choice) -> float:
    """The most alerts, or actions, for each person."""
    assert choice.capacity is not None
    if (people := people_a_day(analysis, choice)) is None:
        raise CutlineError(
            "A capacity is a number a day, and it is not known how many people come in a day.",
            "Say how many with {volume}, or give each row's date with {at}.",
        )
    return choice.capacity / people


@dataclass(frozen=True)
class Ceiling:
    """The capacity, as a test of one model's first cut-off."""

    column: int
    limit: float
    silence: float | None
    stronger: tuple[float, ...]
    """The levels of the later steps, whose alerts have their own silence."""

    @classmethod
    def alone(cls, analysis: Analysis, choice: Choice, column: int = 0) -> "Ceiling":
        """For a model's only cut-off."""
        return cls(column, limit_per_person(analysis, choice), choice.silence, ())

    def admits(self, sample: Sample, level: float) -> bool:
        if (rows := sample.kept_rows[0]).timelines is None:
            load = sample.in_population(sample.models[self.column].at(level)).flagged
        else:
            levels = [level, *(max(each, level) for each in self.stronger)]
            weights = sample.estimator.weights
            load = Alerts(rows, levels, self.silence, weights, self.column).per_person
        return bool(load <= self.limit * (1 + TIE))


@cached
def alerts_fit(sample: Sample, ceiling: Ceiling, level: float) -> bool:
    return ceiling.admits(sample, level)


@cached
def lowest_within(sample: Sample, ceiling: Ceiling, round_to: float | None) -> tuple[float, float]:
    """The lowest observed level within the capacity, and its threshold with the fewest digits."""
    model, fits = sample.models[ceiling.column], partial(ceiling.admits, sample)
    units = model.units
    searched = rounded_down(model, round_to) if round_to else model
    levels = np.unique(np.concatenate([each.levels for each in searched.sorted_scores]))
    levels = levels[searched.units.decides(levels)]
    place = bisect_left(levels, True, key=fits)
    if place == len(levels):
        return NO_ONE, units.threshold_of_level(NO_ONE)
    if not place and fits(EVERYONE):
        return EVERYONE, units.threshold_of_level(EVERYONE)
    threshold, flagged = units.threshold_of_level(levels[place]), model.rows_below(levels[place])

    def does_the_same(value: float) -> bool:
        level = units.level_of_threshold(exact(value))
        return model.rows_below(level) == flagged and units.decides(level) and fits(level)

    if round_to:
        threshold = float(nearest_multiple(threshold, round_to))
    elif does_the_same(threshold := shortest(threshold, FEWEST_DIGITS, does_the_same)):
        return at_bin_edge(units, units.level_of_threshold(exact(threshold)), threshold)
    return at_bin_edge(units, float(levels[place]), threshold)


def within_capacity(
    analysis: Analysis, choice: Choice, cutoffs: Sequence[Cutoff], column: int = 0
) -> list[Cutoff]:
    """One model's cut-offs, step by step, with those that follow from costs raised if need be.

    One that was typed, that meets a target or that differs by group stays, and a warning tells.
    """
    if choice.capacity is None:
        return list(cutoffs)
    sample, limit = analysis.choosing, limit_per_person(analysis, choice)
    moves = [each.definition.basis == "preference" and each.is_one_number for each in cutoffs]
    if not moves[0] or not all(each.is_one_number for each in cutoffs):
        return list(cutoffs)
    stronger = tuple(x.level for x in cutoffs[1:]) if analysis.cohort.timelines else ()
    ceiling, rows_below = (
        Ceiling(column, limit, choice.silence, stronger),
        sample.models[column].rows_below,
    )
    level, threshold = lowest_within(sample, ceiling, choice.rounding_of(column))
    own = cutoffs[0].level
    if own < level and rows_below(own) == rows_below(level) and ceiling.admits(sample, own):
        level, threshold = own, cutoffs[0].threshold
    for fixed in (each for each, is_moved in zip(cutoffs, moves, strict=True) if not is_moved):
        level, threshold = min((level, threshold), (fixed.level, fixed.threshold))

    def capped(cutoff: Cutoff) -> Cutoff:
        if cutoff.level >= level:
            return replace(cutoff, lowest=level)
        raised = replace(cutoff, goal=None, lowest=level, uncapped=cutoff)
        if not cutoff.definition.maximises or len(cutoffs) > 1:
            return replace(raised, level=level, threshold=threshold)
        assert cutoff.goal is not None
        model = cutoff.searched(sample.models[column])
        grid = model.grid.take(np.flatnonzero(model.grid.levels >= level))
        best = float(grid.levels[optimal(grid.counts.net_benefit(cutoff.goal.ratio)).argmax()])
        found = model.units.threshold_of_level(best)
        found = float(nearest_multiple(found, cutoff.round_to)) if cutoff.round_to else found
        best, found = max(at_bin_edge(model.units, best, found), (level, threshold))
        return replace(raised, level=best, threshold=found)

    return [capped(x) if is_moved else x for x, is_moved in zip(cutoffs, moves, strict=True)]


def filling_threshold(analysis: Analysis, choice: Choice) -> float:
    """The one cut-off that flags as many people as the capacity allows."""
    return lowest_within(analysis.choosing, Ceiling.alone(analysis, choice), choice.round_to)[1]
