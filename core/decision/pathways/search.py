"""Finding one or two numbers of a pathway together, at one of its steps.

With the other numbers held still, a person is flagged always, never, by one of the two comparisons,
by both or by either. So two cumulative tables give the counts at every pair of cut-offs.
"""

from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers
from cutline.core.caching import cached, lazy
from cutline.core.data.estimate import TIE
from cutline.core.data.units import NO_ONE
from cutline.core.decision.pathways.critical_values import CriticalValues, NotSearchable
from cutline.core.decision.rules.catalogue import RuleChoice
from cutline.core.decision.rules.finders import Goal, Searching, optimal
from cutline.core.decision.rules.optimism import Excess, halves_excess, random_halves
from cutline.core.errors import CutlineError
from cutline.core.evidence.sample import Sample
from cutline.core.policy.counts import Confusion
from cutline.core.policy.pathway import Pathway, Place
from cutline.core.policy.policy import values_of

TRIED = 400
"""The cut-offs of each number that one round of a search for two tries."""
MOST_ROUNDS = 12
RESAMPLED = 96
"""The same, when the search is repeated on halves of the people."""
MOST_UNUSABLE = 0.2
"""The share of people who may lack a value that some of the cut-offs would need."""
Box = tuple[tuple[int, int], tuple[int, int]]
"""For each number, the places of its first and its last cut-off."""


@dataclass(frozen=True, eq=False)
class NumberSearch:
    sample: Sample
    places: tuple[Place, ...]
    critical: tuple[CriticalValues, ...]
    round_to: float | None
    cutoffs: tuple[Floats, Floats]
    """For each number, descending from one that nobody reaches. One number has a dummy second."""
    ranks: tuple[Integers, Integers]
    """For each person, the place of the first cut-off that they reach."""
    kinds: Integers
    """For each person, 2 if a case plus 1 if either comparison flags them, rather than both."""
    weight: Floats | None
    unusable: float
    """The people left out of the search."""

    @classmethod
    def of(cls, sample: Sample, pathway: Pathway, step: int, round_to: float | None) -> Self:
        rows = sample.kept_rows[0].with_unscored or sample.kept_rows[0]
        values, places = values_of(rows), pathway.unknowns_at(step)
        ups = [pathway.leads_up(each, step) for each in places]
        critical = tuple(
            CriticalValues.of(each, values, when_true=up)
            for each, up in zip(places, ups, strict=True)
        )
        others = {each.ordinal: False for each in pathway.unknowns}
        flagged, usable = {}, np.ones(values.size, bool)
        for ways in product((False, True), repeat=len(places)):
            settled = {x.ordinal: way == up for x, way, up in zip(places, ways, ups, strict=True)}
            policy = pathway.policy(pathway.unnamed, others | settled).step(step)
            decided, flagged[ways[0], ways[-1] and len(ways) > 1] = policy.above(values)
            usable &= decided
        neither, first = flagged[False, False], flagged[True, False]
        second, both = flagged.get((False, True), neither), flagged.get((True, True), first)
        matters = (first != neither) | (both != second), (second != neither) | (both != first)
        levels = [each.searchable(round_to) for each in critical]
        for place, own, where in zip(places, levels, matters, strict=False):
            usable &= ~(where & np.isnan(own))
            if not (where & usable).any():
                raise NotSearchable(place.comparison, "it changes nobody's action.")
        people = rows.row_weights
        unusable = float(people[~usable].sum())
        if unusable > MOST_UNUSABLE * rows.size:
            raise NotSearchable(
                places[0].comparison,
                f"{unusable:,.0f} people lack a value that some of the cut-offs would need, so "
                "the others would give a biased answer. Type that number instead.",
            )
        cutoffs, ranks = [], []
        for own, where in zip([*levels, np.zeros(values.size)], matters, strict=False):
            own = np.where(where, own, np.where(both, np.inf, -np.inf))[usable]
            of_cases = np.unique(own[rows.event[usable] & np.isfinite(own)])
            cutoffs.append(np.append(NO_ONE, of_cases[::-1]))
            ranks.append(_ranks(cutoffs[-1], own))
        kinds = (2 * rows.event + (first & second & ~neither))[usable].astype(np.int32)
        weight = None if rows.weight is None else rows.weight[usable]
        tables = (cutoffs[0], cutoffs[1]), (ranks[0], ranks[1])
        return cls(sample, places, critical, round_to, *tables, kinds, weight, unusable)

    def _tried(self, box: Box, most: int) -> tuple[Integers, Integers]:
        # One number alone can afford every cut-off.
        most = most if len(self.places) > 1 else most**3 // 8
        first, second = (
            np.unique(np.linspace(low, high, min(most, high - low + 1)).round().astype(int))
            for low, high in box
        )
        return first, second

    def _cells(self, tried: tuple[Integers, Integers]) -> Floats:
        """People by kind, and by the first of the tried cut-offs that they reach on each number."""
        shape, codes = (4, *(len(each) + 1 for each in tried)), self.kinds
        for some, cutoffs, ranks in zip(tried, self.cutoffs, self.ranks, strict=True):
            bins = some.searchsorted(np.arange(len(cutoffs) + 1)).astype(np.int32)
            codes = codes * (len(some) + 1) + bins[ranks]
        return np.bincount(codes, self.weight, int(np.prod(shape))).astype(float).reshape(shape)

    def _counts(self, cells: Floats) -> Confusion:
        """At each pair of cut-offs, weighted to the population. `cells` may have replicates."""
        reached = cells.cumsum(axis=-1).cumsum(axis=-2)
        both, either = reached[..., ::2, :, :], reached[..., 1::2, :, :]
        flagged = (both + either[..., -1:] + either[..., -1:, :] - either)[..., :-1, :-1]
        totals = (both + either)[..., -1:, -1:]
        fp, tp, controls, cases = (x[..., at, :, :] for x in (flagged, totals) for at in (0, 1))
        return self.sample.in_population(Confusion(tp, fp, cases, controls))

    @property
    def _whole(self) -> Box:
        return (0, len(self.cutoffs[0]) - 1), (0, len(self.cutoffs[1]) - 1)

    @lazy
    def _first_round(self) -> Confusion:
        return self._counts(self._cells(self._tried(self._whole, TRIED)))

    @property
    def along_first(self) -> Confusion:
        """For one number alone, the counts at each cut-off that the first round tries."""
        counts = self._first_round
        return Confusion(
            counts.tp[:, 0], counts.fp[:, 0], counts.cases.item(), counts.controls.item()
        )

    def first_number(self, place: int) -> float:
        """The number at one of those."""
        level = self.cutoffs[0][self._tried(self._whole, TRIED)[0][place]]
        return self.critical[0].number_at(float(level), self.round_to)

    @cached
    def numbers(self, rule: RuleChoice, goal: Goal, roughly: bool = False) -> dict[int, float]:
        """The best, by their indices in the pathway. `roughly` stops after one round.

        It is branch and bound. Between four tried pairs, none can do better than the most cases
        found together with the fewest false alarms. Where even that is no better, it looks no more.
        """
        finder, boxes = _searching(rule), [self._whole]
        best: tuple[float, float, list[int]] = -np.inf, 0.0, []
        for _ in range(1 if roughly else MOST_ROUNDS):
            box = boxes.pop(0)
            tried = self._tried(box, TRIED)
            counts = self._first_round if box == self._whole else self._counts(self._cells(tried))
            merit = finder.merit_of(counts, goal)
            ranks = _tie_break(counts, merit, goal)
            at = np.unravel_index(ranks.argmax(), merit.shape)
            if merit[at] > best[0] + TIE or (merit[at] >= best[0] - TIE and ranks[at] > best[1]):
                best = merit[at], ranks[at], [int(x[i]) for x, i in zip(tried, at, strict=True)]
            is_open = finder.merit_of(_at_best(counts), goal) > best[0] + TIE
            if not (boxes := boxes + _still_open(tried, is_open)):
                break
        if not best[2]:
            numbers = "round numbers" if self.round_to else "numbers"
            raise CutlineError(
                f"No {numbers} for the pathway's “?” meet the targets ({goal.name})."
            )
        found = zip(self.places, self.critical, self.cutoffs, best[2], strict=False)
        return {
            x.index: of.number_at(float(cutoffs[at]), self.round_to) for x, of, cutoffs, at in found
        }

    @lazy
    def _halves(self) -> Confusion:
        cells = self._cells(self._tried(self._whole, RESAMPLED if self.places[1:] else 12))
        rng = np.random.default_rng([self.sample.settings.seed, 2])
        halves = np.zeros((0, *cells.shape))
        for outcome in (slice(0, 2), slice(2, 4)):
            held = cells[outcome] > 0
            drawn = random_halves(cells[outcome][held], rng, self.sample.estimator.fixed_totals)
            halves = halves if len(halves) else np.zeros((len(drawn), *cells.shape))
            halves[:, outcome][:, held] = drawn
        counts = self._counts(halves)
        return Confusion(*(x.reshape(len(x), -1) for x in list(vars(counts).values())[:4]))

    @cached
    def excess(self, rule: RuleChoice, goal: Goal) -> Excess:
        merit = _searching(rule).merit_of(self._halves, goal)
        columns = _tie_break(self._halves, merit, goal, axis=-1).argmax(axis=-1)
        return halves_excess(self._halves, columns, maximises=rule.definition.maximises)


def _ranks(descending: Floats, levels: Floats) -> Integers:
    # Sorted values are found several times faster.
    order, ranks = np.argsort(-levels), np.empty(len(levels), np.int32)
    ranks[order] = (-descending).searchsorted(-levels[order], side="left")
    return ranks


def _searching(rule: RuleChoice) -> Searching:
    finder = rule.definition.find
    if not isinstance(finder, Searching) or rule.is_sure or rule.grouping:
        raise CutlineError(
            "A pathway's “?” is found by costs, or by targets for everyone together. It cannot be "
            f"found by “{rule}”{' in every group' * bool(rule.grouping)}."
        )
    return finder


def _tie_break(counts: Confusion, merit: Floats, goal: Goal, axis: int | None = None) -> Floats:
    """Among the best: the highest sum of both rates under a bound, and else the fewest flagged."""
    flat = merit if axis else merit.reshape(-1)
    rank = counts.sensitivity + counts.specificity if goal.basis == "bound" else 2 - counts.flagged
    return np.where(optimal(flat).reshape(merit.shape), rank, -1.0)


def _at_best(counts: Confusion) -> Confusion:
    """For each block of four tried pairs, counts at least as good as any inside it."""
    tp = np.pad(counts.tp, ((0, 1), (0, 1)), mode="edge")[1:, 1:]
    return replace(counts, tp=tp, seen_flagged=counts.flagged)


def _still_open(tried: tuple[Integers, Integers], is_open: Booleans) -> list[Box]:
    """Two boxes that hold every open block with an untried cut-off in it, or none."""
    gaps = [np.diff(each, append=each[-1]) > 1 for each in tried]
    is_open = is_open & (gaps[0][:, None] | gaps[1])
    if not is_open.any():
        return []
    ends = []
    for axis, some in enumerate(tried):
        held = np.flatnonzero(is_open.any(axis=1 - axis))
        ends.append((int(some[held[0]]), int(some[min(held[-1] + 1, len(some) - 1)])))
    (a, b), (c, d) = ends
    if max(b - a, d - c) < max(
        TRIED, (tried[0][-1] - tried[0][0] + tried[1][-1] - tried[1][0]) / 4
    ):
        return [((a, b), (c, d))]
    if b - a >= d - c:
        return [((a, (a + b) // 2), (c, d)), (((a + b) // 2, b), (c, d))]
    return [((a, b), (c, (c + d) // 2)), ((a, b), ((c + d) // 2, d))]


@cached
def number_search(
    sample: Sample, pathway: Pathway, step: int, round_to: float | None
) -> NumberSearch:
    if not sample.estimator.counts_by_search:
        raise CutlineError(
            "A pathway's “?” cannot be found when some outcomes are censored. Type the number."
        )
    return NumberSearch.of(sample, pathway, step, round_to)
