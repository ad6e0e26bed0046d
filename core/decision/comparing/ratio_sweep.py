"""The verdict at every cost ratio: which policy wins where, and where the criteria hold."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any, TypeVar, get_args

import numpy as np

from cutline.core.caching import cached
from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.comparison import Kind
from cutline.core.decision.criteria import overall
from cutline.core.decision.decision import Decision, decide
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis
from cutline.core.nouns import Nouns
from cutline.core.policy.policy import YES_OR_NO
from cutline.core.policy.preference import Preference
from cutline.core.progress import Progress, silent

Value = TypeVar("Value")

PER_DECADE = 24
SHORTEST_CLEAR = 7
"""Grid points, a factor of 2 in the ratio. Net benefit is jagged, so a shorter win is noise."""
REACH = (0.01, 1000.0)


@dataclass(frozen=True)
class Leader:
    name: str
    kind: Kind


@dataclass(frozen=True)
class RatioRange:
    low: float
    high: float
    leaders: tuple[Leader, ...]
    """The winner; or several where it is too close to call; or none where nothing can be said."""
    is_mixed: bool = False
    """A model is clearly worth using at a few of its ratios, which smoothing has passed over."""

    @property
    def favours_models(self) -> bool:
        """Whether a model is best here, though it may be too close to call which."""
        return _only_models(self.leaders)

    @property
    def challengers(self) -> tuple[Leader, ...]:
        """The other policies that are in the running beside a model."""
        others = tuple(each for each in self.leaders if each.kind != "model")
        return others if len(others) < len(self.leaders) else ()


@dataclass(frozen=True)
class RatioSweep:
    ranges: tuple[RatioRange, ...]
    acceptable: tuple[tuple[float, float], ...]
    """The ranges of cost ratios in which every criterion is met."""

    def acceptable_with(self, ratio: float) -> tuple[tuple[float, float], ...]:
        """With one more such ratio, which extends a range that ends at the grid point beside it."""
        step, spans = 10 ** (1 / PER_DECADE), list[tuple[float, float]]()
        for low, high in sorted([*self.acceptable, (ratio, ratio)]):
            if spans and low < spans[-1][1] * step:
                spans[-1] = spans[-1][0], max(high, spans[-1][1])
            else:
                spans.append((low, high))
        return tuple(spans)

    def within(self, low: float, high: float) -> tuple[RatioRange, ...]:
        """Neighbours are joined where it is in doubt whether any model beats the same policies."""
        shown: list[RatioRange] = []
        for each in self.ranges:
            if each.high <= low or each.low >= high:
                continue
            start, leaders, is_mixed = max(each.low, low), each.leaders, each.is_mixed
            if shown and each.challengers and each.challengers == shown[-1].challengers:
                before = shown.pop()
                is_mixed |= before.is_mixed
                start, leaders = (
                    before.low,
                    tuple(sorted({*before.leaders, *leaders}, key=_in_order)),
                )
            shown.append(RatioRange(start, min(each.high, high), leaders, is_mixed))
        return tuple(shown)


def suited_ratios(prevalence: float) -> tuple[float, float]:
    """Three decades around the ratio at which acting on everyone and on no one break even."""
    odds = (1 - prevalence) / prevalence
    low = -2 if odds < 0.15 else max(math.floor(math.log10(odds / 15)), -1)
    if odds < REACH[1] / 2:
        low = min(low, 0)
    return 10.0**low, 10.0 ** (low + 3)


def sweep_key(choice: Choice) -> Choice:
    """The choice without what its sweep does not depend on, such as the preference."""
    step = choice.step
    plausible = step.plausible if step.plausible and _is_beyond(step.plausible) else None
    own = Step(None, False, step.rule, step.thresholds, plausible, rivals=step.rivals)
    own = replace(own, by_group=step.by_group, is_shared=step.is_shared)
    alone: dict[str, Any] = {"steps": (own,), "actions": YES_OR_NO}
    alone |= {"selected": 0, "second_test": None}
    if choice.pathway:
        alone = {
            "steps": tuple(own if at == choice.selected else x for at, x in enumerate(choice.steps))
        }
    is_capped = choice.capacity is not None
    return replace(
        choice.with_current(),
        **alone,
        selected_number=0,
        harm=choice.step_harm,
        criteria=() if choice.selected else choice.criteria,
        volume=choice.volume if is_capped else None,
        capacity=choice.capacity if is_capped else None,
        silence=choice.silence if is_capped else None,
        same_prevalence=False,
        width=(),
        more=None,
        nouns=Nouns(),
        analyst=False,
        stakeholders=(),
        pinned=(),
    )


def _is_beyond(span: tuple[Preference, Preference]) -> bool:
    return span[0].ratio < REACH[0] or span[1].ratio > REACH[1]


@cached
def sweep_of(decision: Decision) -> RatioSweep:
    return sweep_ratios(decision.analysis, sweep_key(decision.choice))


def sweep_ratios(analysis: Analysis, choice: Choice, progress: Progress = silent) -> RatioSweep:
    if choice.row_costs:
        return RatioSweep((), ())
    ends = [*REACH, *suited_ratios(analysis.reported.prevalence)]
    ends += [float(each.ratio) for each in choice.step.plausible or ()]
    low, high = math.floor(math.log10(min(ends))), math.ceil(math.log10(max(ends)))
    ratios = np.logspace(low, high, (high - low) * PER_DECADE + 1)
    calls: list[tuple[Leader, ...]] = []
    met = []
    for ratio in ratios:
        progress("Comparing the choices", len(calls) / len(ratios))
        try:
            at = choice.preferring(Preference.of_ratio(ratio))
            decision = decide(analysis, at, approximate=True)
        except CutlineError:
            calls.append(())
            met.append(False)
            continue
        comparison = decision.comparison
        assert comparison is not None
        running = filter(None, (comparison.best, comparison.rival, comparison.challenger))
        leaders = dict.fromkeys(Leader(each.name, each.kind) for each in running)
        calls.append(tuple(leaders) if decision.point.is_estimable else ())
        met.append(bool(choice.criteria) and overall(decision.findings) == "met")
    edges = [ratios[0], *np.sqrt(ratios[1:] * ratios[:-1]), ratios[-1]]
    ranges = [
        RatioRange(
            float(edges[start]),
            float(edges[stop]),
            call,
            not _only_models(call) and any(map(_only_models, calls[start:stop])),
        )
        for start, stop, call in _runs(_smoothed(calls))
    ]
    acceptable = [(float(ratios[a]), float(ratios[b - 1])) for a, b, holds in _runs(met) if holds]
    return RatioSweep(tuple(ranges), tuple(acceptable))


def _runs(values: Sequence[Value]) -> list[tuple[int, int, Value]]:
    runs, start = [], 0
    for value, run in groupby(values):
        stop = start + len(list(run))
        runs.append((start, stop, value))
        start = stop
    return runs


def _only_models(leaders: Sequence[Leader]) -> bool:
    return bool(leaders) and all(each.kind == "model" for each in leaders)


def _smoothed(calls: list[tuple[Leader, ...]]) -> list[tuple[Leader, ...]]:
    """Each call is one winner, or the policies that are too close to call.

    A short run of wins next to a close call counts as close too.
    """
    close = [len(call) > 1 for call in calls]
    for start, stop, call in _runs(calls):
        beside_doubt = any(len(each) > 1 for each in calls[max(start - 1, 0) : stop + 1])
        if len(call) == 1 and stop - start < SHORTEST_CLEAR and beside_doubt:
            close[start:stop] = [True] * (stop - start)
    smoothed = list(calls)
    for start, stop, is_close in _runs(close):
        for low, high in _by_question(calls, start, stop) if is_close else ():
            for first, last in _by_leader(calls, low, high):
                smoothed[first:last] = [_in_the_running(calls[first:last])] * (last - first)
    return smoothed


def _in_the_running(calls: list[tuple[Leader, ...]]) -> tuple[Leader, ...]:
    """Those named in at least a quarter of the calls. Models stand alone only if they always do."""
    named = Counter(each for call in calls for each in call).most_common()
    usual = [each for each, times in named if times >= len(calls) / 4]
    leaders = usual if len(usual) > 1 else [each for each, _ in named[:2]]
    if _only_models(leaders):
        leaders += [each for each, _ in named if each.kind != "model"][:1]
    return tuple(sorted(leaders, key=_in_order))


def _by_question(calls: list[tuple[Leader, ...]], start: int, stop: int) -> list[tuple[int, int]]:
    """A range that is too close to call, split into "which model?" and "is any worth using?".

    A short run of the first kind joins the second, so that smoothing never removes a doubt.
    """
    edges = {start, stop}
    for first, last, only_models in _runs([_only_models(call) for call in calls[start:stop]]):
        if only_models and last - first >= SHORTEST_CLEAR:
            edges |= {start + first, start + last}
    return list(pairwise(sorted(edges)))


def _by_leader(calls: list[tuple[Leader, ...]], start: int, stop: int) -> list[tuple[int, int]]:
    """A range that is too close to call, split wherever another policy takes a lasting lead."""
    lasting = [
        (start + first, leader)
        for first, last, leader in _runs([call[:1] for call in calls[start:stop]])
        if last - first >= SHORTEST_CLEAR
    ]
    changes = [at for (_, before), (at, leader) in pairwise(lasting) if leader != before]
    return list(pairwise([start, *changes, stop]))


def _in_order(leader: Leader) -> tuple[int, str]:
    return get_args(Kind).index(leader.kind), leader.name
