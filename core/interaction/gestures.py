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
from cutline.core.decision.choice import Choice, fixed_cutoffs
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import Handle, handles, on_score, selected_handle
from cutline.core.decision.rules.catalogue import FIXED, MIN_COST, RISK, RuleChoice, default_rule
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.rules.printed import printed_cutoff
from cutline.core.decision.step import cutoff_fields
from cutline.core.errors import CutlineError
from cutline.core.evidence.model import Model
from cutline.core.interaction.numbers import (
    group_model,
    nearest_on_curve,
    to_be_found,
    with_number,
    within_neighbours,
)
from cutline.core.interaction.shapes import select, select_handle
from cutline.core.policy.counts import Confusion
from cutline.core.policy.preference import Preference, rounded
from cutline.core.report.alerts import burden_plot
from cutline.core.report.figures import plots, ranking_curves
from cutline.core.report.figures.figure import Marks
from cutline.core.report.sites.usefulness_plot import USEFULNESS
from cutline.core.report.text.sentences import cutoff_text

GRIP = 10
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

    def as_powers(self) -> "Pointer":
        """From a place along an axis of logarithms."""
        x = 10**self.x
        return replace(self, x=x, x_per_pixel=x * math.log(10) * self.x_per_pixel)


def on_decision_curve(decision: Decision, pointer: Pointer) -> Choice:
    return _at_risk(decision, Preference.near_risk(max(pointer.x, pointer.x_per_pixel / 2)))


def on_ratio_axis(decision: Decision, pointer: Pointer) -> Choice:
    return _at_risk(decision, Preference.near_ratio(pointer.x))


def _at_risk(decision: Decision, preference: Preference) -> Choice:
    """With the selected step's own preference. Around a second test, both follow from one other."""
    test = decision.choice.second_test
    if decision.choice.row_costs:
        return decision.choice
    if test is None:
        return decision.choice.preferring(preference)
    try:
        return decision.choice.preferring(
            test.preference_for(decision.choice.selected, float(preference.risk))
        )
    except CutlineError:
        return decision.choice


def on_score_axis(decision: Decision, pointer: Pointer) -> Choice:
    x = pointer.x
    if decision.found:
        return _pathway_on_score(decision, pointer)
    if decision.analysis.primary.units.is_risk:
        return at_threshold(
            decision, float(rounded(min(max(x, pointer.x_per_pixel / 2), 0.999), 3))
        )
    return at_threshold(decision, round(x, -math.floor(math.log10(pointer.x_per_pixel))))


def _pathway_on_score(decision: Decision, pointer: Pointer) -> Choice:
    handle, units = selected_handle(decision), decision.analysis.primary.units
    if handle is None or math.isnan(on_score(decision, handle)):
        return decision.choice
    threshold = round(pointer.x, -math.floor(math.log10(pointer.x_per_pixel)))
    own = units.own_of_threshold(
        exact(min(max(threshold, 1e-6), 0.999) if units.is_risk else threshold)
    )
    return with_number(decision, float(f"{own:.6g}"))


def _is_stated_risk(decision: Decision) -> bool:
    return decision.cutoff.rule == RISK and decision.choice.step.stated is not None


def at_threshold(decision: Decision, threshold: float) -> Choice:
    """This changes stated costs that are themselves the cut-off, and otherwise fixes it."""
    units = decision.analysis.primary.units
    if units.published:
        threshold = min(units.published, key=lambda each: abs(each - threshold))
    threshold = within_neighbours(decision, round(threshold) if units.words else threshold)
    if _is_stated_risk(decision):
        return _at_risk(decision, Preference.of_risk(min(max(threshold, 1e-9), 0.9999)))
    return fixed_at(decision, threshold)


def typed_into(decision: Decision, handle: Handle, value: float) -> Choice:
    """With a number that was typed into its box on a card."""
    return as_typed(replace(decision, choice=select_handle(decision.choice, handle)), value)


def as_typed(decision: Decision, value: float) -> Choice:
    """For the selected number. Outside a pathway, it may name one of the score's words."""
    units = decision.analysis.primary.units
    return fixed_at(decision, value if decision.found else units.place_of(value))


def at_word(decision: Decision, text: str, handle: Handle | None = None) -> Choice | None:
    """With a cut-off, by default the selected one, at a word of the score. None for other text."""
    if decision.found or not (place := decision.analysis.primary.units.place_of_word(text)):
        return None
    choice = select_handle(decision.choice, handle) if handle else decision.choice
    return fixed_at(replace(decision, choice=choice), float(place))


def check_threshold(model: Model, threshold: float) -> None:
    if model.units.is_risk and not 0 <= threshold <= 1:
        raise CutlineError(
            f"A cut-off on a risk lies between 0% and 100%, not {100 * threshold:.13g}%."
        )


def fixed_at(decision: Decision, threshold: float | None, model: int = 0) -> Choice:
    """With one model's cut-off fixed, or with None left to the rule. No other becomes fixed."""
    step, models = decision.choice.step, decision.analysis.reported.models
    if decision.found and not model:
        return to_be_found(decision) if threshold is None else with_number(decision, threshold)
    if threshold is not None:
        check_threshold(models[model], threshold)
        if decision.cutoff.groups and not model:
            return with_number(decision, threshold)
    fixed = list(fixed_cutoffs(step, len(models)))
    fixed[model] = threshold
    if model and (decision.found or step.by_group):
        return decision.choice.with_step(rivals=cutoff_fields(None, fixed)["rivals"])
    return decision.choice.with_step(**cutoff_fields(step.rule, fixed))


def by_rule(decision: Decision, rule: RuleChoice) -> Choice:
    """The primary score's default rule is stored as None, so that other scores keep theirs."""
    if rule == FIXED:
        return decision.choice
    is_default = rule == (
        MIN_COST if decision.found else default_rule(decision.analysis.primary.units)
    )
    return fixed_at(decision, None).with_step(rule=None if is_default else rule)


def with_bound(decision: Decision, rule: RuleChoice) -> Choice:
    """The cut-off moves only if this is the rule in use."""
    targets = decision.cutoff.rule.targets
    if any(each.key == rule.key for each in targets):
        changed = [replace(x, bound=rule.bound) if x.key == rule.key else x for x in targets]
        return by_rule(decision, RuleChoice.of_targets(changed))
    return decision.choice.with_step(bounds=decision.choice.step.keeping_bound(rule).bounds)


def nudge_risk(decision: Decision, presses: int) -> Choice:
    preference = decision.choice.stated or decision.choice.step.preference
    assert preference is not None
    try:
        return decision.choice.preferring(preference.stepped(-presses))
    except CutlineError:
        return decision.choice


def nudge_flagged(decision: Decision, presses: int) -> Choice:
    """The cut-off moved by so many stops; a positive number flags more people."""
    handle = selected_handle(decision)
    if handle is None or handle.cutoff is None:
        return decision.choice
    model, level = group_model(decision, decision.analysis.reported), handle.cutoff.level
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
    if decision.found:
        at, per_pixel = np.array(
            [[pointer.x, pointer.y], [pointer.x_per_pixel, pointer.y_per_pixel]]
        )
        return nearest_on_curve(decision, place, at, per_pixel)
    model, handle = group_model(decision, decision.analysis.reported), selected_handle(decision)
    levels, counts = curve_stops(model)
    if handle and handle.cutoff and handle.group:
        whole, own = (
            decision.point.on_curve,
            model.table.in_population(model.table.at(handle.cutoff.level)),
        )
        counts = replace(whole, tp=whole.tp - own.tp + counts.tp, fp=whole.fp - own.fp + counts.fp)
    x, y = place(counts)
    distances = np.hypot(
        (x - pointer.x) / pointer.x_per_pixel, (y - pointer.y) / pointer.y_per_pixel
    )
    if np.isnan(distances).all():
        return decision.choice
    return at_threshold(
        decision, _short_threshold(model, levels[np.nanargmin(distances)], ROUNDING_SLACK)
    )


def on_burden(decision: Decision, pointer: Pointer) -> Choice:
    """The cut-off that raises about as many alerts as the pointer is at."""
    levels, per_person, _ = burden_plot.curve(decision.analysis.reported, decision.choice.silence)
    if len(levels) < 2:
        return decision.choice
    level = np.interp(pointer.x / burden_plot.scale(decision), per_person[1:], levels[1:])
    stops = curve_stops(model := decision.analysis.primary)[0]
    stop = stops[min(int(stops.searchsorted(level)), len(stops) - 1)]
    return at_threshold(decision, _short_threshold(model, stop, ROUNDING_SLACK))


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
        if marks.point is None or not self.hides_cutoff or decision.found:
            return marks
        cutoff = cutoff_text(decision, decision.cutoff)
        return replace(marks, point=replace(marks.point, label=f"at {cutoff}: {marks.point.label}"))


GESTURES = {
    plots.DECISION: Gestures(on_decision_curve, nudge_risk),
    plots.CALIBRATION: Gestures(on_score_axis, nudge_score),
    plots.ROC: Gestures(partial(on_curve, ranking_curves.on_roc), nudge_flagged, hides_cutoff=True),
    plots.PRECISION: Gestures(
        partial(on_curve, ranking_curves.on_precision_recall), nudge_flagged, hides_cutoff=True
    ),
    plots.DISTRIBUTION: Gestures(on_score_axis, nudge_score),
    burden_plot.BURDEN: Gestures(on_burden, nudge_flagged, hides_cutoff=True),
    USEFULNESS: Gestures(on_ratio_axis, lambda decision, presses: nudge_risk(decision, -presses)),
}


def grabbed(
    plot: plots.Plot,
    decision: Decision,
    options: plots.PlotOptions,
    distance: Callable[[Marks], float],
) -> Choice | None:
    """Selects another step or cut-off if the pointer is on its marker. `distance` is in pixels."""
    if decision.choice.is_one_cutoff:
        return None
    choices = [
        decision.choice,
        *(select_handle(decision.choice, each) for each in handles(decision)),
    ]
    choices += [select(decision.choice, step) for step in range(len(decision.steps))]
    gaps = [distance(plot.marks(replace(decision, choice=each), options)) for each in choices]
    nearest = gaps.index(min(gaps))
    return choices[nearest] if nearest and gaps[nearest] <= GRIP else None
