"""Whether the straight line of a logistic recalibration holds where it puts the cut-off."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutline.core.data.units import expit, logit
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.evidence.measures.fits import smooth_of
from cutline.core.evidence.model import Model
from cutline.core.evidence.subsets import groups_of
from cutline.core.evidence.tables.cells import positions_of

STANDARD_ERRORS = 2.0
"""Of the smooth curve. The line is fitted to the same people, so their gap varies by less."""
MATERIAL = 0.22
"""A gap in log odds: the true odds are a quarter higher, or a fifth lower, than those stated."""


@dataclass(frozen=True)
class Misfit:
    """Two estimates of the risk at the cut-off or, if that is beyond the scores, at the nearest."""

    level: float
    by_line: float
    by_curve: float
    group: str = ""


def _misfit(model: Model, level: float, group: str = "") -> Iterator[Misfit]:
    if not math.isfinite(level) or (smooth := smooth_of(model)) is None:
        return
    level = min(max(level, float(smooth.levels[0])), float(smooth.levels[-1]))
    intercept, slope = model.distribution.line
    line = float(intercept + slope * positions_of(model.units, np.array([level]))[0])
    curve, error = smooth.at(level).value, np.interp(level, smooth.levels, smooth.error)
    if 0 < curve < 1 and abs(logit(curve) - line) > max(MATERIAL, STANDARD_ERRORS * error):
        yield Misfit(level, float(expit(line)), curve, group)


def misfit_of(decision: Decision, cutoff: Cutoff, column: int = 0) -> Misfit | None:
    """On the rows that the rule saw. For cut-offs by group, that of the first group with one."""
    sample, by = decision.analysis.choosing, decision.choice.by
    if not cutoff.definition.recalibrates or cutoff.uncapped or not decision.analysis.reported.fits:
        return None
    if not (cutoff.groups and by):
        return next(_misfit(sample.models[column], cutoff.level), None)
    parts = groups_of(sample, by)
    found = (
        x for name, own in cutoff.groups for x in _misfit(parts[name].models[0], own.level, name)
    )
    return next(found, None)
