"""Moving one number of a rule while the others are held still."""

import math
from dataclasses import replace

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.data.cohort import Score
from cutline.core.data.units import Units
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import Handle, handles, selected_handle, typed_step
from cutline.core.decision.pathways.checks import as_cutoff
from cutline.core.decision.pathways.critical_values import CriticalValues
from cutline.core.decision.pathways.search import number_search
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.errors import CutlineError
from cutline.core.evidence.model import Model
from cutline.core.evidence.sample import Sample
from cutline.core.evidence.subsets import groups_of
from cutline.core.evidence.tables.sorted_scores import ScoreTable
from cutline.core.policy.conditions import Comparison
from cutline.core.policy.pathway import Place
from cutline.core.report.figures.ranking_curves import Place as OnCurve
from cutline.core.report.policies.conditions import column_units


def with_number(decision: Decision, value: float) -> Choice:
    """With the selected group's cut-off, or the selected number of a pathway, typed."""
    choice, handle = decision.choice, selected_handle(decision)
    if handle is None:
        return choice
    if decision.found:
        return choice.with_pathway(decision.found.pathway.with_numbers({handle.index: value}))
    typed = dict(typed_step(decision, choice.selected).by_group) | {handle.group: value}
    return choice.with_step(rule=FIXED, thresholds=(), by_group=tuple(typed.items()))


def to_be_found(decision: Decision) -> Choice:
    """With the selected number of a pathway as a "?", unless its step already has one."""
    choice, handle = decision.choice, selected_handle(decision)
    assert choice.pathway is not None
    if decision.cutoff.rule != FIXED:
        return choice
    if handle is None or handle.step != choice.selected:
        raise CutlineError("This step has no number to find. Select a number of the pathway first.")
    return choice.with_pathway(choice.pathway.with_numbers({handle.index: None}))


def within_neighbours(decision: Decision, threshold: float) -> float:
    """A dragged cut-off stops at those of the steps on each side."""
    handle, units = selected_handle(decision), decision.analysis.primary.units
    if len(decision.steps) == 1 or handle is None or handle.place:
        return threshold
    sign = 1 if units.is_risk else units.orient(1)
    for other in handles(decision):
        is_same_people = not (other.group and handle.group) or other.group == handle.group
        if (
            is_same_people
            and other.step != handle.step
            and decision.choice.steps[other.step].is_chosen
        ):
            stop = min if other.step > handle.step else max
            threshold = (
                sign * stop(sign * threshold, sign * other.value)
                if math.isfinite(other.value)
                else threshold
            )
    return threshold


@cached
def _along(sample: Sample, comparison: Comparison, within: int, units: Units) -> Model | None:
    rows, values = sample.kept_rows
    if plain := as_cutoff(comparison):
        column = rows.covariates.numbers[plain[0]]
        own, units = column.values, replace(units, below=column.below, above=column.above)
    else:
        try:
            critical = CriticalValues.of(Place(0, None, 0, comparison, 0, within), values)
        except CutlineError:
            return None
        own = critical.sign * critical.levels
    known = np.isfinite(own)
    score = Score("", own[known], units)
    return Model("", ScoreTable.of(score, rows.event[known])) if known.any() else None


def axis_of(decision: Decision, handle: Handle | None) -> Model | None:
    """What a number moves along: the primary score, or whatever a pathway compares it with."""
    if handle is None or handle.place is None:
        return None if decision.found else decision.analysis.primary
    place, plain = handle.place, as_cutoff(handle.place.comparison)
    units = column_units(decision.analysis, plain[0]) if plain else Units("raw")
    # Without the number itself, so that the result serves the whole of a drag.
    return _along(decision.analysis.reported, place.comparison_with(0.0), place.within, units)


def group_model(decision: Decision, sample: Sample) -> Model:
    """The primary model among those whom the selected cut-off is for."""
    handle, by = selected_handle(decision) if decision.cutoff.groups else None, decision.choice.by
    return (groups_of(sample, by).get(handle.group, sample) if handle and by else sample).models[0]


def nearest_on_curve(decision: Decision, place: OnCurve, at: Floats, per_pixel: Floats) -> Choice:
    """For a pathway: the selected number at which the rule's point is nearest a place on a plot."""
    handle, step = selected_handle(decision), decision.choice.selected
    if decision.found is None or handle is None:
        return decision.choice
    pathway = decision.found.pathway.with_numbers({handle.index: None})
    if not pathway.unknowns_at(step):
        return decision.choice
    try:
        search = number_search(decision.analysis.reported, pathway, step, decision.choice.round_to)
    except CutlineError:
        return decision.choice
    x, y = place(search.along_first)
    distances = np.hypot((x - at[0]) / per_pixel[0], (y - at[1]) / per_pixel[1])
    if np.isnan(distances).all():
        return decision.choice
    return with_number(decision, search.first_number(int(np.nanargmin(distances))))
