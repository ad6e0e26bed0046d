"""The people on each side of a step, and under each action."""

import math
from dataclasses import dataclass, field
from itertools import pairwise, starmap

import numpy as np

from cutline.core.arrays import Numbers
from cutline.core.data.estimate import divide


def remainder(whole: Numbers, part: Numbers) -> Numbers:
    """`whole - part`, with rounding error set to 0, since dividing by it would give a huge ratio.

    It is NaN if negative: Kaplan-Meier can estimate more cases among the flagged than in all.
    """
    rest, noise = whole - part, 1e-11 * whole
    if isinstance(rest, np.ndarray):
        overdrawn = rest < -noise
        rest[rest <= noise] = 0
        if overdrawn.any():
            rest = np.where(overdrawn, np.nan, rest)
        return rest
    return np.nan if rest < -noise else 0.0 if rest <= noise else rest


@dataclass(frozen=True)
class Confusion:
    """Each field is one number, or an array over cut-offs or replicates."""

    tp: Numbers
    fp: Numbers
    cases: Numbers
    controls: Numbers
    seen_flagged: Numbers = field(default=math.nan, compare=False)
    """The share flagged, given apart because it is known even where censoring makes `tp` NaN."""

    @property
    def fn(self) -> Numbers:
        return remainder(self.cases, self.tp)

    @property
    def tn(self) -> Numbers:
        return remainder(self.controls, self.fp)

    @property
    def n(self) -> Numbers:
        return self.cases + self.controls

    @property
    def prevalence(self) -> Numbers:
        return self.cases / self.n

    @property
    def flagged(self) -> Numbers:
        if isinstance(self.seen_flagged, float) and math.isnan(self.seen_flagged):
            return (self.tp + self.fp) / self.n
        return self.seen_flagged

    @property
    def people_flagged(self) -> float:
        """Known even where their outcomes cannot be estimated."""
        return float(self.flagged * self.n if np.isnan(self.tp) else self.tp + self.fp)

    @property
    def sensitivity(self) -> Numbers:
        return divide(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> Numbers:
        tn = self.tn
        return divide(tn, tn + self.fp)

    @property
    def ppv(self) -> Numbers:
        return divide(self.tp, self.tp + self.fp)

    @property
    def npv(self) -> Numbers:
        tn = self.tn
        return divide(tn, tn + self.fn)

    @property
    def f1(self) -> Numbers:
        return divide(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    def net_benefit(self, ratio: Numbers) -> Numbers:
        """Cases found less false alarms, each worth 1/R of a case (Vickers and Elkin 2006)."""
        return (self.tp - self.fp / ratio) / self.n

    def with_rates(self, sensitivity: float, specificity: float) -> "Confusion":
        """The same people under another test."""
        cases, controls = self.cases, self.controls
        return Confusion(sensitivity * cases, (1 - specificity) * controls, cases, controls)

    def everyone(self) -> "Confusion":
        return Confusion(self.cases, self.controls, self.cases, self.controls)

    def weighted(self, case: Numbers, control: Numbers) -> "Confusion":
        return Confusion(
            self.tp * case, self.fp * control, self.cases * case, self.controls * control
        )


@dataclass(frozen=True)
class ActionCounts:
    """Who gets each of a policy's actions, held as the confusion matrix of each step."""

    steps: tuple[Confusion, ...]

    @property
    def cases(self) -> list[Numbers]:
        """For each action, from the least intense."""
        return _by_action(self.steps[0].cases, [step.tp for step in self.steps])

    @property
    def controls(self) -> list[Numbers]:
        return _by_action(self.steps[0].controls, [step.fp for step in self.steps])

    def of_action(self, action: int) -> Confusion:
        """As if only that action were flagged."""
        first = self.steps[0]
        shares = [1.0, *(step.flagged for step in self.steps), 0.0]
        is_given = isinstance(first.seen_flagged, float) and not math.isnan(first.seen_flagged)
        share = shares[action] - shares[action + 1] if is_given else math.nan
        return Confusion(
            self.cases[action], self.controls[action], first.cases, first.controls, share
        )


def _by_action(total: Numbers, flagged: list[Numbers]) -> list[Numbers]:
    return [*starmap(remainder, pairwise([total, *flagged])), flagged[-1]]
