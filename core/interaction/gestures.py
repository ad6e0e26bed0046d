"""What pointing at a place on a plot chooses."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Context, Decimal
from functools import partial

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.data.units import exact
from cutline.core.decision.choice import Choice, cutoff_fields, fixed_cutoffs
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED, RISK, RuleChoice, default_rule
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.rules.printed import printed_cutoff
from cutline.core.errors import CutlineError
from cutline.core.evidence.model import Model
from cutline.core.policy.counts import Confusion
from cutline.core.policy.preference import Preference, rounded
from cutline.core.report.figures import plots, ranking_curves
from cutline.core.report.figures.figure import Marks
from cutline.core.report.text.sentences import cutoff_text

STOPS = 1500
"""The most cut-offs that a marker can stop at along a curve."""
ROUNDING_SLACK = 0.001
"""The share of cases, or of controls, that rounding a dragged cut-off may reclassify."""


@dataclass(frozen=True)
class Pointer:
    """Where the mouse is, in the units of a plot's axes."""

    x: float
    y: float
    x_per_pixel: float
    y_per_pixel: float


def on_decision_curve(decision: Decision, pointer: Pointer) -> Choice:
    risk = max(pointer.x, pointer.x_per_pixel / 2)
    return decision.choice.preferring(Preference.near_risk(risk))


def on_score_axis(decision: Decision, pointer: Pointer) -> Choice:
    x = pointer.x
    if decision.analysis.primary.units.is_risk:
        return at_threshold(
            decision, float(rounded(min(max(x, pointer.x_per_pixel / 2), 0.999), 3))
        )
    return at_threshold(decision, round(x, -math.floor(math.log10(pointer.x_per_pixel))))


def _is_stated_risk(decision: Decision) -> bool:
    return decision.cutoff.rule == RISK and decision.choice.step.stated is not None


def at_threshold(decision: Decision, threshold: float) -> Choice:
    """This changes stated costs that are themselves the cut-off, and otherwise fixes it."""
    if _is_stated_risk(decision):
        return decision.choice.preferring(Preference.of_risk(min(max(threshold, 1e-9), 0.9999)))
    return fixed_at(decision, threshold)


def check_threshold(model: Model, threshold: float) -> None:
    if model.units.is_risk and not 0 <= threshold <= 1:
        raise CutlineError(
            f"A cut-off on a risk lies between 0% and 100%, not {100 * threshold:.13g}%."
        )


def fixed_at(decision: Decision, threshold: float | None, model: int = 0) -> Choice:
    """With one model's cut-off fixed, or with None left to the rule. No other becomes fixed."""
    step, models = decision.choice.step, decision.analysis.reported.models
    if threshold is not None:
        check_threshold(models[model], threshold)
    fixed = list(fixed_cutoffs(step, len(models)))
    fixed[model] = threshold
    return decision.choice.with_step(**cutoff_fields(step.rule, fixed))


def by_rule(decision: Decision, rule: RuleChoice) -> Choice:
    """The primary score's default rule is stored as None, so that other scores keep theirs."""
    if rule == FIXED:
        return decision.choice
    is_default = rule == default_rule(decision.analysis.primary.units)
    return fixed_at(decision, None).with_step(rule=None if is_default else rule)


def with_bound(decision: Decision, rule: RuleChoice) -> Choice:
    """The cut-off moves only if this is the rule in use."""
    if rule.key == decision.cutoff.rule.key:
        return by_rule(decision, rule)
    return decision.choice.with_step(bounds=decision.choice.step.keeping_bound(rule).bounds)


def nudge_risk(decision: Decision, presses: int) -> Choice:
    assert decision.choice.step.preference is not None
    return decision.choice.preferring(decision.choice.step.preference.stepped(-presses))


def nudge_flagged(decision: Decision, presses: int) -> Choice:
    """The cut-off moved by so many stops; a positive number flags more people."""
    model, level = decision.analysis.primary, decision.cutoff.level
    levels = curve_stops(model)[0]
    place = int(levels.searchsorted(level)) - presses
    return at_threshold(
        decision, _short_threshold(model, levels[min(max(place, 0), len(levels) - 1)], 0)
    )


def nudge_score(decision: Decision, presses: int) -> Choice:
    units = decision.analysis.primary.units
    if _is_stated_risk(decision):
        return nudge_risk(decision, presses)
    return nudge_flagged(decision, -presses if units.is_risk else units.orient(-presses))


def unchanged(decision: Decision, gesture: object) -> Choice:
    return decision.choice


@cached
def curve_stops(model: Model) -> tuple[Floats, Confusion]:
    """The levels at which a marker can stop, and the counts there."""
    levels = model.cells.levels[model.cells.starts(STOPS)]
    if (usable := model.units.decides(levels)).any():
        levels = levels[usable]
    return levels, model.table.in_population(model.table.at(levels))


def on_curve(place: ranking_curves.Place, decision: Decision, pointer: Pointer) -> Choice:
    """The cut-off whose point is nearest the pointer, in pixels."""
    model = decision.analysis.primary
    levels, counts = curve_stops(model)
    x, y = place(counts)
    distances = np.hypot(
        (x - pointer.x) / pointer.x_per_pixel, (y - pointer.y) / pointer.y_per_pixel
    )
    return at_threshold(
        decision, _short_threshold(model, levels[np.nanargmin(distances)], ROUNDING_SLACK)
    )


def _short_threshold(model: Model, level: float, slack: float) -> float:
    """Three digits if `slack` allows, rounded so that scores exactly on the level stay flagged."""
    units, counts = model.units, model.table
    threshold = units.threshold_of_level(float(level))
    sign = 1 if units.is_risk else units.orient(1)
    short = sign * float(Context(3, ROUND_FLOOR).plus(Decimal(repr(sign * threshold))))
    moved = units.level_of_threshold(exact(short))
    here, there = counts.at(level), counts.at(moved)
    close = abs(there.tp - here.tp) <= slack * here.cases
    if close and abs(there.fp - here.fp) <= slack * here.controls and units.decides(moved):
        return float(short)
    return printed_cutoff(model, Cutoff(FIXED, float(level), threshold)).threshold


@dataclass(frozen=True)
class Gestures:
    """What the mouse and the arrow keys choose on one plot. By default, nothing."""

    point: Callable[[Decision, Pointer], Choice] = unchanged
    nudge: Callable[[Decision, int], Choice] = unchanged
    """A positive number of presses is to the right."""
    hides_cutoff: bool = False
    """No axis shows the cut-off, so the label under the mouse names it."""

    def hover_marks(self, decision: Decision, marks: Marks) -> Marks:
        if marks.point is None or not self.hides_cutoff:
            return marks
        cutoff = cutoff_text(decision.analysis.primary.units, decision.cutoff)
        return replace(marks, point=replace(marks.point, label=f"at {cutoff}: {marks.point.label}"))


GESTURES = {
    plots.DECISION: Gestures(on_decision_curve, nudge_risk),
    plots.CALIBRATION: Gestures(on_score_axis, nudge_score),
    plots.ROC: Gestures(partial(on_curve, ranking_curves.on_roc), nudge_flagged, hides_cutoff=True),
    plots.PRECISION: Gestures(
        partial(on_curve, ranking_curves.on_precision_recall), nudge_flagged, hides_cutoff=True
    ),
    plots.DISTRIBUTION: Gestures(on_score_axis, nudge_score),
}
