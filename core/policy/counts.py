"""The four cells at a cut-off, and what follows from them alone."""

import math
from dataclasses import dataclass, field

import numpy as np

from cutline.core.arrays import Numbers
from cutline.core.data.estimate import divide


def remainder(whole: Numbers, part: Numbers) -> Numbers:
    """What is left, where rounding noise is nobody: dividing by it would give a huge ratio.

    Kaplan-Meier can find more cases among the flagged than there are: then it is undefined.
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
    """The share flagged, where it is known although censoring may hide who among them is a case."""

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

    def weighted(self, case_weight: Numbers, control_weight: Numbers) -> "Confusion":
        return Confusion(
            self.tp * case_weight,
            self.fp * control_weight,
            self.cases * case_weight,
            self.controls * control_weight,
        )
