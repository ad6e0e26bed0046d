"""The stops of a page's sliders: the decisions that a reader can move between."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from cutline.core.data.small_groups import SMALLEST
from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.records.privacy.pooling import publishable
from cutline.core.sharing.movable import (
    Movable,
    Value,
    decided_at,
    starting_value_of,
    values_of,
)
from cutline.core.sharing.spacing import (
    Flagged,
    fixed_points,
    flagged_by,
    is_apart,
    leaves_out_few,
    people_between,
)

MOST_STOPS = 160
"""Of all the sliders together. It bounds the size of the page."""


@dataclass(frozen=True)
class Stop:
    value: Value
    decision: Decision
    """With the slider's step selected. If other sliders move too, only that step counts."""


@dataclass(frozen=True)
class Slider:
    movable: Movable
    stops: tuple[Stop, ...]
    """By rising value."""
    start: int
    """The place of the author's own."""
    is_alone: bool

    @property
    def steps(self) -> range:
        """Those whose counts it gives."""
        step = self.movable.step
        return range(len(self.stops[0].decision.steps)) if self.is_alone else range(step, step + 1)


def _tried(movable: Movable, start: Decision, alone: bool, progress: Progress) -> Iterator[Stop]:
    """The roundest first. Values that give no rule, or no counts, are passed over."""
    values = values_of(movable, start)
    for done, value in enumerate(values):
        progress("Finding the slider's stops", done / len(values))
        try:
            decision = decided_at(movable, start, value, alone=alone)
        except CutlineError:
            continue
        counts = (x.point.counts for x in (decision.each_step if alone else [decision]))
        if not (any(math.isnan(x.fn + x.tn) for x in counts) or leaves_out_few(decision, start)):
            yield Stop(value, replace(decision, is_offered=True))


def _slider(
    movable: Movable, decision: Decision, known: list[Flagged], among: int, progress: Progress
) -> Slider:
    """One of `among` sliders. `known` gains whom its stops flag."""
    alone = among == 1

    def flagged(stop: Stop) -> list[Flagged]:
        every = flagged_by(stop.decision)
        return every if alone else every[movable.step : movable.step + 1]

    start = movable.selected_in(decision)
    first = Stop(starting_value_of(movable, start), start)
    kept = [(first, flagged(first))]
    for stop in _tried(movable, start, alone, progress):
        own = flagged(stop)
        is_new = all(any(map(people_between, own, theirs)) for _, theirs in kept)
        if is_new and is_apart(own, [*known, *own]):
            kept.append((stop, own))
            known += own
        if len(kept) == MOST_STOPS // among:
            break
    if len(kept) == 1:
        raise CutlineError(
            f"There is nothing for a reader to move: no other value for {movable.name} changes "
            f"what is done for {SMALLEST} people or more, and a page shows no smaller step."
        )
    stops = sorted((stop for stop, _ in kept), key=lambda each: each.value)
    return Slider(movable, tuple(stops), stops.index(first), alone)


def sliders_for(decision: Decision, moving: list[Movable], progress: Progress) -> list[Slider]:
    """The author's own rule is always a stop, as it would be in a record."""
    if any(math.isnan(x.point.counts.fn + x.point.counts.tn) for x in decision.each_step):
        raise CutlineError(
            "The counts cannot be estimated at this cut-off, so a page cannot start there. "
            "Choose a less extreme one."
        )
    rules = (decision.steps[each.step][0] for each in moving if each.kind != "cutoff")
    if any(x.groups or x.rule.grouping for x in rules) and publishable(decision).hides_groups:
        raise CutlineError(
            f"One of the groups that the rule tells apart has under {SMALLEST} people, or differs "
            "by so few from another column's. Its cut-offs would give their scores away, so join "
            "it with another group first."
        )
    known = [*fixed_points(decision), *flagged_by(decision)]
    return [_slider(each, decision, known, len(moving), progress) for each in moving]
