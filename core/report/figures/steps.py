"""The markers of a rule's other steps, and of the cut-offs that are not the selected one."""

import math
from collections.abc import Callable
from dataclasses import replace

from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import handles, on_score, selected_handle
from cutline.core.report.figures.figure import Marks, Spot
from cutline.core.report.policies.conditions import action_name
from cutline.core.report.render.palette import OTHER_STEP
from cutline.core.report.text import numbers


def with_other_steps(
    marks: Marks, decision: Decision, place: Callable[[Decision], tuple[float, float]]
) -> Marks:
    """Each step's marker is named after the action that it leads to."""
    if len(decision.steps) < 2:
        return marks
    spots = [
        Spot(*place(each), OTHER_STEP, action_name(decision, step + 1))
        for step, each in enumerate(decision.each_step)
        if each is not decision
    ]
    point = marks.point and replace(
        marks.point, label=action_name(decision, decision.choice.selected + 1)
    )
    return replace(
        marks, point=point, others=(*marks.others, *(x for x in spots if math.isfinite(x.x + x.y)))
    )


def along_score(decision: Decision, height: Callable[[float], float]) -> Marks:
    """For a plot along the score: a marker for each cut-off, at the curve's height there."""
    chosen, spots, point = selected_handle(decision), [], None
    units, is_named = decision.analysis.primary.units, len(decision.steps) > 1
    for handle in handles(decision):
        if math.isfinite(x := on_score(decision, handle)):
            label = action_name(decision, handle.step + 1) if is_named else numbers.cutoff(x, units)
            if handle.group:
                label = f"{handle.group}: {numbers.cutoff(x, units)}"
            if handle == chosen:
                point = Spot(x, height(x), label=label)
            else:
                spots.append(Spot(x, height(x), OTHER_STEP, "" if handle.group else label))
    cutoffs = ", ".join(numbers.cutoff(each.x, units) for each in (point, *spots) if each)
    return Marks(
        point,
        point.x if point else None,
        others=tuple(spots),
        summary=f"Cut-offs: {cutoffs}" if cutoffs else "No single cut-off is marked",
    )
