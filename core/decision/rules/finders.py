"""The ways in which a rule can find its cut-off. Each rule in the catalogue is built on one.

A finder answers for one model, along the decision curve, for every candidate and, if it is fitted
to the data, in each bootstrap replicate. So those four cannot follow different rules.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from cutline.core.arrays import Floats, Integers, Numbers
from cutline.core.data.estimate import TIE
from cutline.core.data.units import NO_ONE, Units, exact, expit, logit
from cutline.core.decision.rules import order_statistics
from cutline.core.decision.rules.limits import out_of_reach, untried_limit
from cutline.core.errors import CutlineError
from cutline.core.evidence.candidates import CandidateSet
from cutline.core.evidence.measures.fits import Refits
from cutline.core.evidence.model import Model
from cutline.core.evidence.tables.sorted_scores import CutoffGrid
from cutline.core.policy.counts import Confusion
from cutline.core.progress import Progress

Basis = Literal["preference", "bound", "cost-blind", "typed"]
Found = tuple[float, float]
"""A cut-off's level, and its threshold."""
_UNMET = "“{rule}” cannot be met: no cut-off on “{model}” meets it and still finds a case."
_UNMET_OR_UNKNOWN = (
    "“{rule}” cannot be met: no cut-off on “{model}” meets it, finds a case, and leaves "
    "enough known outcomes on each side to estimate the counts."
)


Groups = tuple[tuple[str, Model], ...]


@dataclass(frozen=True)
class Target:
    """A bound on one measure. It is a ceiling for the share flagged, and otherwise a floor."""

    measure: str
    bound: float
    needed: float
    """What the sample must reach: the bound, or more to be sure of it."""
    is_sure: bool = False
    in_every: bool = False
    group: str = ""


@dataclass(frozen=True)
class Goal:
    """What a rule has to go by. It holds only what the rule's `basis` calls for."""

    name: str
    basis: Basis
    ratio: Numbers = None
    """The cost ratio; along the decision curve, an array of them."""
    risk: Any = None
    """The same preference as a risk: an exact `Fraction` for one cut-off, and otherwise floats."""
    bound: float | None = None
    threshold: Any = None
    confidence: float | None = None
    targets: tuple[Target, ...] = ()
    groups: Groups = ()
    """Those in every one of which some targets must hold."""


class Finder(ABC):
    def goal_on(self, model: Model, goal: Goal) -> Goal:
        """The goal as the other methods need it for this model. May raise `CutlineError`."""
        return goal

    @abstractmethod
    def cutoff(self, model: Model, goal: Goal) -> Found:
        """Raises `CutlineError` if there is none."""

    @abstractmethod
    def along(self, model: Model, goal: Goal) -> Floats:
        """A level for each of the goal's many preferences."""

    @abstractmethod
    def for_candidates(self, candidates: CandidateSet, goal: Goal, progress: Progress) -> Floats:
        """A level for each candidate, or NaN."""

    def is_ready(self, candidates: CandidateSet, goal: Goal) -> bool:
        """Whether `for_candidates` is quick, or must first go through their tables one by one."""
        return True


class FittedFinder(Finder):
    """One that looks at the outcomes, so that its cut-off has optimism to correct."""

    @abstractmethod
    def in_replicates(self, refits: Refits, units: Units, goal: Goal) -> Floats:
        """The level that each bootstrap replicate would choose, or NaN."""


class Searching(FittedFinder):
    """One that tries every cut-off, and so can also find the numbers of a pathway."""

    @abstractmethod
    def merit_of(self, counts: Confusion, goal: Goal) -> Floats:
        """NaN where a bound is not met. It rises with true positives, and falls with false ones."""


@dataclass(frozen=True)
class AtThreshold(Finder):
    """Where the score, as it stands, reaches a value."""

    threshold: Callable[[Goal], Any]

    def cutoff(self, model: Model, goal: Goal) -> Found:
        if goal.basis == "preference" and not model.units.is_risk:
            raise CutlineError(
                f"“{model.name}” is a raw score, not a risk, "
                f"so the rule “{goal.name}” cannot apply.",
                "Use {rule:min-cost} or {rule:recalibrated}, or correct {scale}.",
            )
        return at_threshold(model, self.threshold(goal))

    def along(self, model: Model, goal: Goal) -> Floats:
        return model.units.levels_of_risks(self.threshold(goal))

    def for_candidates(self, candidates: CandidateSet, goal: Goal, progress: Progress) -> Floats:
        if not candidates.scores.units[0].is_risk:
            raise CutlineError(
                f"The rule “{goal.name}” cannot rank these candidates: they are raw scores, "
                "so one cut-off does not mean the same for each.",
                "Use {rule:min-cost} or {rule:recalibrated}.",
            )
        levels = np.empty(len(candidates.scores.names))
        for units, rows in candidates.scores.kinds.items():
            levels[rows] = _level_of(units, self.threshold(goal))
        return levels


@dataclass(frozen=True)
class AtTrueRisk(FittedFinder):
    """Where the risk reaches a value after logistic recalibration."""

    risk: Callable[[Goal], Any]

    def cutoff(self, model: Model, goal: Goal) -> Found:
        position = float(_position(recalibration(model), float(self.risk(goal))))
        units = model.units
        return at_threshold(model, expit(position) if units.is_risk else units.orient(position))

    def along(self, model: Model, goal: Goal) -> Floats:
        return _levels(model.units, _position(recalibration(model), self.risk(goal)))

    def in_replicates(self, refits: Refits, units: Units, goal: Goal) -> Floats:
        risk = self.risk(replace(goal, risk=1 / (1 + goal.ratio)))
        with np.errstate(invalid="ignore", divide="ignore"):
            levels = _levels(units, _position(refits.lines, risk))
        return np.where(refits.lines[:, 1] > 0, levels, np.nan)

    def for_candidates(self, candidates: CandidateSet, goal: Goal, progress: Progress) -> Floats:
        lines = _scan(candidates, recalibration, recalibration, np.full(2, np.nan), progress)
        positions, levels = _position(lines, float(self.risk(goal))), np.empty(len(lines))
        for units, rows in candidates.scores.kinds.items():
            levels[rows] = _levels(units, positions[rows])
        return levels

    def is_ready(self, candidates: CandidateSet, goal: Goal) -> bool:
        return recalibration in candidates.scans


@dataclass(frozen=True)
class LowestCost(Searching):
    """Where net benefit is highest at a cost ratio. Only the ROC convex hull need be searched."""

    ratio: Callable[[Goal], Numbers]

    def merit_of(self, counts: Confusion, goal: Goal) -> Floats:
        return np.asarray(counts.net_benefit(self.ratio(goal)))

    def cutoff(self, model: Model, goal: Goal) -> Found:
        level = float(model.hull_grid.levels[self._best(model.hull_grid, goal)])
        return level, model.units.threshold_of_level(level)

    def along(self, model: Model, goal: Goal) -> Floats:
        grid = model.hull_grid
        return _in_blocks(grid, self.ratio(goal), lambda x: grid.counts.net_benefit(x).argmax(-1))

    def in_replicates(self, refits: Refits, units: Units, goal: Goal) -> Floats:
        # This runs in every frame of a drag, so it uses single precision and no tolerance for ties.
        tp, fp = refits.single_precision
        benefits = tp - fp * np.float32(1 / self.ratio(goal))
        return np.asarray(refits.searchable.levels[benefits.argmax(axis=-1)])

    def for_candidates(self, candidates: CandidateSet, goal: Goal, progress: Progress) -> Floats:
        best = self._best(candidates.hull_grid, goal)
        return candidates.hull_grid.levels[np.arange(len(best)), best]

    def _best(self, grid: CutoffGrid, goal: Goal) -> Integers:
        return np.asarray(optimal(self.merit_of(grid.counts, goal)).argmax(axis=-1))


@dataclass(frozen=True)
class Highest(Searching):
    """Where any measure is highest, among all cut-offs. A tie goes to the one that flags fewest."""

    merit: Callable[[Confusion, Numbers], Numbers]
    """Of the counts and the goal's bound or cost ratio. NaN where a bound is not met."""
    most_found: bool = False
    """A tie goes first to the cut-off that finds most cases."""
    zero_is_worthless: bool = False
    """If the best merit is 0, every cut-off ties, even those above the highest case."""

    def merit_of(self, counts: Confusion, goal: Goal) -> Floats:
        merit = self.merit(counts, goal.ratio or goal.bound)
        return (
            np.where(counts.tp > 0, merit, np.nan) if goal.basis == "bound" else np.asarray(merit)
        )

    def cutoff(self, model: Model, goal: Goal) -> Found:
        if goal.basis == "bound":
            level = model.search(lambda grid: int(self._best(grid, goal, goal.bound)))
            if level == NO_ONE:
                template = _UNMET if order_statistics.knows_outcomes(model) else _UNMET_OR_UNKNOWN
                said = template.format(rule=goal.name, model=model.name)
                raise CutlineError(f"{said} {untried_limit(model) or out_of_reach(model)}".strip())
        else:
            level = float(self._levels(model.grid, goal))
        if self.zero_is_worthless and self.merit(model.table.at(level), goal.bound) == 0:
            level = model.table.span[1] if model.units.decides(model.table.span[1]) else level
        return level, model.units.threshold_of_level(level)

    def along(self, model: Model, goal: Goal) -> Floats:
        return _in_blocks(model.grid, goal.ratio, lambda x: self._best(model.grid, goal, x))

    def in_replicates(self, refits: Refits, units: Units, goal: Goal) -> Floats:
        return self._levels(refits.searchable, goal)

    def for_candidates(self, candidates: CandidateSet, goal: Goal, progress: Progress) -> Floats:
        def level(model: Model) -> float:
            return self.cutoff(model, self.goal_on(model, goal))[0]

        return _scan(candidates, goal, level, math.nan, progress).copy()

    def is_ready(self, candidates: CandidateSet, goal: Goal) -> bool:
        return goal in candidates.scans

    def _levels(self, grid: CutoffGrid, goal: Goal) -> Floats:
        return grid.levels[self._best(grid, goal, goal.ratio or goal.bound)]

    def _best(self, grid: CutoffGrid, goal: Goal, parameter: Numbers) -> Integers:
        merit = self.merit(grid.counts, parameter)
        if goal.basis == "cost-blind":
            # These rules name an observed score, even where flagging no one would tie with it.
            merit[..., 0] = np.nan
        winners = optimal(merit)
        ranks = np.where(winners, grid.counts.tp, -1) if self.most_found else winners
        return np.asarray(ranks.argmax(axis=-1))


@dataclass(frozen=True, kw_only=True)
class Sure(Highest):
    """Raises the bound in the sample until it truly holds with the goal's confidence."""

    rate: str

    def goal_on(self, model: Model, goal: Goal) -> Goal:
        assert goal.bound is not None
        assert goal.confidence is not None
        return replace(goal, bound=sure_bound(model, self.rate, goal.bound, goal.confidence))


def sure_bound(model: Model, rate: str, bound: float, confidence: float, group: str = "") -> float:
    """What a rate must reach in the sample, for its true value to reach a bound with confidence."""
    instead = "For a cut-off with no such guarantee, use {rule:{plain}}."
    values = {"plain": f"min-{rate}:{bound:.15g}"}
    if not model.has_sizes:
        raise CutlineError("A sure cut-off needs the study's sizes.", instead, **values)
    if not order_statistics.knows_outcomes(model):
        cause = "A sure cut-off needs everyone's outcome, and some are censored or unknown."
        raise CutlineError(cause, instead, **values)
    if not model.are_people:
        cause = "A sure cut-off needs one row for each person, and some have several."
        raise CutlineError(cause, instead, **values)
    if not order_statistics.has_whole_weights(model):
        cause = "A sure cut-off counts whole people, and some weights are fractional."
        raise CutlineError(cause, instead, **values)
    if bound == 1:
        raise CutlineError(
            f"No sample is large enough to be sure of a {rate} of 100%.", instead, **values
        )
    people = round(order_statistics.right_and_all(model.table.at(NO_ONE), rate)[1])
    right = order_statistics.fewest_right(people, bound, confidence)
    if right > people:
        raise CutlineError(
            f"To be {100 * confidence:.12g}% sure of a {rate} of {100 * bound:.12g}% takes "
            f"at least {order_statistics.people_needed(bound, confidence):,} people "
            f"{_PEOPLE[rate]}, and the rule has only {people:,} to go by"
            f"{group and f' in “{group}”'}.",
            "Lower the bound or {confidence}, or gather more data.",
        )
    return right / people


_PEOPLE = {"sensitivity": "with the outcome", "specificity": "without the outcome"}


def recalibration(model: Model) -> Floats:
    """The intercept and slope that turn a score's position into a calibrated logit."""
    line = model.distribution.line
    if np.isnan(line[1]) and len(model.cells.levels) > 1:
        raise CutlineError(
            f"“{model.name}” cannot be recalibrated: its scores do not overlap between the "
            "outcomes, so the slope is not estimable."
        )
    if not line[1] > 0:
        raise CutlineError(f"“{model.name}” cannot be recalibrated: risk does not rise with it.")
    return line


def _position(line: Floats, risk: Numbers) -> Numbers:
    return (logit(risk) - line[..., 0]) / line[..., 1]


def _levels(units: Units, positions: Floats) -> Floats:
    return positions if units.scale in ("logit", "raw") else units.levels_of_risks(expit(positions))


def _level_of(units: Units, threshold: Fraction | float) -> float:
    if isinstance(threshold, Fraction):
        return units.level_of_threshold(threshold)
    if math.isinf(threshold):
        return threshold if units.is_risk else float(units.orient(threshold))
    return units.level_of_threshold(exact(threshold))


def at_threshold(model: Model, threshold: Fraction | float) -> Found:
    units = model.units
    level = _level_of(units, threshold)
    if units.has_limits and not units.decides(level):
        own = units.own_of_level(level)
        if units.published:
            known = ", ".join(f"{each:.15g}" for each in sorted(units.published))
            raise CutlineError(
                f"The paper has no figures for a cut-off of {own:.6g}, only for {known}."
            )
        low = units.below is not None and own < units.below
        limit = f"<{units.below:.15g}" if low else f">{units.above:.15g}"
        raise CutlineError(
            f"A cut-off of {own:.15g} cannot be applied to “{model.name}”: some values are known "
            f"only as {limit}, and could lie on either side of it."
        )
    return level, float(threshold)


def optimal(merit: Floats) -> Numbers:
    return merit >= np.fmax.reduce(merit, axis=-1, keepdims=True) - TIE


def _in_blocks(grid: CutoffGrid, ratios: Floats, best: Callable[[Floats], Integers]) -> Floats:
    """The best level at each ratio. The ratios go in blocks, to limit the memory used."""
    blocks = np.array_split(ratios, max(1, len(ratios) * len(grid.levels) // 10**6))
    return np.take(grid.levels, np.concatenate([best(block[:, None]) for block in blocks]))


def _scan(
    candidates: CandidateSet,
    key: Hashable,
    find: Callable[[Model], Numbers],
    refused: Numbers,
    progress: Progress,
) -> Floats:
    """`find` on each candidate. The result is kept under `key`."""

    def attempt(model: Model) -> Numbers:
        try:
            return find(model)
        except CutlineError:
            return refused

    if key not in candidates.scans:
        found: list[Numbers] = []
        for each in candidates.scores.of_each(attempt, candidates.estimator.weights):
            progress("Finding each candidate's cut-off", len(found) / len(candidates.scores.names))
            found.append(each)
        candidates.scans[key] = np.array(found)
    return candidates.scans[key]
