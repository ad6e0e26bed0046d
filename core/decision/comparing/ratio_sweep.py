"""The verdict at every cost ratio: which policy wins where, and where the criteria hold."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import TypeVar, get_args

import numpy as np

from cutline.core.caching import cached
from cutline.core.decision.choice import Choice, Step
from cutline.core.decision.comparing.comparison import Kind
from cutline.core.decision.criteria import overall
from cutline.core.decision.decision import Decision, decide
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


@dataclass(frozen=True)
class RatioSweep:
    ranges: tuple[RatioRange, ...]
    acceptable: tuple[tuple[float, float], ...]
    """The ranges of cost ratios in which every criterion is met."""

    def within(self, low: float, high: float) -> tuple[RatioRange, ...]:
        return tuple(
            replace(each, low=max(each.low, low), high=min(each.high, high))
            for each in self.ranges
            if each.high > low and each.low < high
        )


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
    return replace(
        choice,
        steps=(Step(None, False, step.rule, step.thresholds, plausible, rivals=step.rivals),),
        actions=YES_OR_NO,
        selected=0,
        current_practice=None,
        current_cutoff=None,
        volume=None,
        same_prevalence=False,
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
    ends = [*REACH, *suited_ratios(analysis.reported.prevalence)]
    ends += [float(each.ratio) for each in choice.step.plausible or ()]
    low, high = math.floor(math.log10(min(ends))), math.ceil(math.log10(max(ends)))
    ratios = np.logspace(low, high, (high - low) * PER_DECADE + 1)
    calls: list[tuple[Leader, ...]] = []
    met = []
    for ratio in ratios:
        progress("Comparing the policies", len(calls) / len(ratios))
        try:
            at = choice.preferring(Preference.of_ratio(ratio))
            decision = decide(analysis, at, approximate=True)
        except CutlineError:
            calls.append(())
            met.append(False)
            continue
        comparison = decision.comparison
        assert comparison is not None
        leaders = [each for each in (comparison.best, comparison.rival) if each is not None]
        known = decision.point.is_estimable
        calls.append(tuple(Leader(each.name, each.kind) for each in leaders if known))
        met.append(bool(choice.criteria) and overall(decision.findings) == "met")
    edges = [ratios[0], *np.sqrt(ratios[1:] * ratios[:-1]), ratios[-1]]
    ranges = [
        RatioRange(float(edges[start]), float(edges[stop]), call)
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


def _smoothed(calls: list[tuple[Leader, ...]]) -> list[tuple[Leader, ...]]:
    """Each call is one winner, or two policies that are too close to call.

    A short run of wins next to a close call counts as close too. Each close range then names the
    policies that were in the running for at least a quarter of it.
    """
    close = [len(call) == 2 for call in calls]
    for start, stop, call in _runs(calls):
        beside_doubt = any(len(each) == 2 for each in calls[max(start - 1, 0) : stop + 1])
        if len(call) == 1 and stop - start < SHORTEST_CLEAR and beside_doubt:
            close[start:stop] = [True] * (stop - start)
    smoothed = list(calls)
    for start, stop, is_close in _runs(close):
        for first, last in _by_leader(calls, start, stop) if is_close else ():
            named = Counter(each for call in calls[first:last] for each in call)
            usual = [each for each, times in named.most_common() if times >= (last - first) / 4]
            leaders = usual if len(usual) > 1 else [each for each, _ in named.most_common(2)]
            smoothed[first:last] = [tuple(sorted(leaders, key=_in_order))] * (last - first)
    return smoothed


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
