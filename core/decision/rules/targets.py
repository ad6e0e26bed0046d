"""The cut-off that meets several safety targets at once, overall or in every group."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers, Numbers
from cutline.core.data.estimate import TIE
from cutline.core.data.units import EVERYONE, Units
from cutline.core.decision.rules import order_statistics
from cutline.core.decision.rules.finders import Found, Goal, Highest, Target, optimal, sure_bound
from cutline.core.errors import CutlineError
from cutline.core.evidence.measures.fits import Refits
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.evidence.model import Model
from cutline.core.evidence.tables.sorted_scores import CutoffGrid
from cutline.core.policy.counts import Confusion

RULING_OUT = ("sensitivity", "npv")
CountsIn = Callable[[str], Confusion]
"""From a group's name, or "" for everyone, to its counts at some cut-offs."""


def is_ceiling(measure: str) -> bool:
    """Whether a target on it is an upper bound."""
    return measure == "flagged"


def holds(measure: str, bound: float, counts: Confusion) -> Booleans:
    """A measure that is not defined meets no target."""
    value = getattr(counts, measure)
    return np.asarray(value <= bound + TIE if is_ceiling(measure) else value >= bound - TIE)


def meets_all(goal: Goal, counts_in: CountsIn) -> Booleans:
    met = (holds(x.measure, x.needed, counts_in(x.group)) for x in goal.targets)
    return np.asarray(reduce(np.logical_and, met))


def _rates(goal: Goal, counts: Confusion) -> tuple[Numbers, Numbers]:
    """The rate that is to be as high as it can, and the one that settles a tie."""
    if any(each.measure in RULING_OUT for each in goal.targets):
        return counts.specificity, counts.sensitivity
    return np.where(counts.tp > 0, counts.sensitivity, np.nan), counts.specificity


def best_meeting(goal: Goal, counts_in: CountsIn) -> tuple[Integers, Booleans]:
    """The place of the best cut-off that meets every target, and whether there is one."""
    first, second = _rates(goal, counts_in(""))
    winners = optimal(np.where(meets_all(goal, counts_in), first, np.nan))
    return np.where(winners, second, -1).argmax(axis=-1), winners.any(axis=-1)


def counts_along(model: Model, goal: Goal, grid: CutoffGrid) -> CountsIn:
    groups = {
        name: each.table.in_population(each.table.at(grid.levels)) for name, each in goal.groups
    }
    return (groups | {"": grid.counts}).__getitem__


@dataclass(frozen=True)
class AllTargets(Highest):
    """The best specificity if there is a target for sensitivity or NPV, else sensitivity."""

    merit: None = None  # type: ignore[assignment]

    def goal_on(self, model: Model, goal: Goal) -> Goal:
        """With a target for each group, and the bound of a sure one raised."""
        if goal.groups and not order_statistics.knows_outcomes(model):
            raise CutlineError(
                "Targets cannot be set for every group when some outcomes are censored.",
                "Do without {in_every}, or give each group its own cut-off with {by}.",
            )
        targets = []
        for target in goal.targets:
            for name, rows in goal.groups if target.in_every else [("", model)]:
                needed = target.bound
                if target.is_sure:
                    assert goal.confidence is not None
                    needed = sure_bound(rows, target.measure, needed, goal.confidence, name)
                targets.append(replace(target, group=name, needed=needed))
        return replace(goal, targets=tuple(targets))

    def merit_of(self, counts: Confusion, goal: Goal) -> Floats:
        return np.where(meets_all(goal, lambda _: counts), _rates(goal, counts)[0], np.nan)

    def cutoff(self, model: Model, goal: Goal) -> Found:
        searched: list[tuple[CutoffGrid, bool]] = []

        def best(grid: CutoffGrid) -> int:
            place, is_met = best_meeting(goal, counts_along(model, goal, grid))
            searched.append((grid, bool(is_met)))
            return int(place)

        level = model.search(best)
        if not searched[-1][1]:
            raise TargetsUnmet(model, goal, searched[0][0])
        return level, model.units.threshold_of_level(level)

    def in_replicates(self, refits: Refits, units: Units, goal: Goal) -> Floats:
        grid = refits.searchable
        if goal.groups:
            return np.full(len(grid.counts.tp), np.nan)
        place, is_met = best_meeting(goal, lambda _: grid.counts)
        return np.where(is_met, grid.levels[place], np.nan)


def _named(target: Target) -> str:
    name, bound = MEASURES[target.measure].name, f"{100 * target.bound:.12g}%"
    name = name if name.isupper() else name.lower()
    side = "at most" if is_ceiling(target.measure) else "surely " * target.is_sure + "at least"
    return f"{name} {side} {bound}" + (target.group and f" in “{target.group}”")


class TargetsUnmet(CutlineError):
    """It names the target that is in the way, or the two that pull against each other."""

    def __init__(self, model: Model, goal: Goal, grid: CutoffGrid) -> None:
        counts_in, finds = counts_along(model, goal, grid), grid.counts.tp > 0
        met = {x: holds(x.measure, x.needed, counts_in(x.group)) & finds for x in goal.targets}
        reasons = [*self._alone(met, counts_in, finds), *self._together(met, model, grid)]
        reason = reasons[0] if reasons else "Any two of them can be met, but not all."
        meets = "is sure to meet" if any(each.is_sure for each in goal.targets) else "meets"
        super().__init__(f"No cut-off on “{model.name}” {meets} the targets. {reason}")

    @staticmethod
    def _alone(met: dict[Target, Booleans], counts_in: CountsIn, finds: Booleans) -> Iterator[str]:
        for target in (each for each, where in met.items() if not where.any()):
            values = getattr(counts_in(target.group), target.measure)[finds]
            if np.isnan(values).all():
                yield f"The one in the way is {_named(target)}, which cannot be measured there."
                continue
            best = np.nanmin(values) if is_ceiling(target.measure) else np.nanmax(values)
            digits = next(x for x in range(1, 17) if round(100 * best, x) != 100 * target.bound)
            yield (
                f"The one in the way is {_named(target)}: the best that any cut-off reaches is "
                f"{100 * best:.{digits}f}%."
            )

    @staticmethod
    def _together(met: dict[Target, Booleans], model: Model, grid: CutoffGrid) -> Iterator[str]:
        units = model.units
        sides = (
            ("less", "more") if units.is_risk or not units.lower_is_positive else ("more", "less")
        )

        def spelled(level: float) -> str:
            return units.spelled(units.threshold_of_level(level))

        for pair in combinations((each for each, where in met.items() if where.any()), 2):
            wide, narrow = sorted(pair, key=lambda each: grid.levels[met[each]].max())
            if (met[wide] & met[narrow]).any():
                continue
            highest, lowest = grid.levels[met[wide]].max(), grid.levels[met[narrow]].min()
            if highest >= lowest:
                yield f"None has both {_named(wide)} and {_named(narrow)}."
                continue
            needs = f"a cut-off of {spelled(highest)} or {sides[0]}"
            needs = "everyone to be flagged" if highest == EVERYONE else needs
            yield (
                f"Having {_named(wide)} takes {needs}, "
                f"and having {_named(narrow)} takes one of {spelled(lowest)} or {sides[1]}. Relax "
                "one of them, or give each a cut-off of its own, with a third action in between."
            )
