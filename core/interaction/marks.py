"""A plot's marks as the window shows them, where nothing may have been chosen yet."""

import math
from dataclasses import replace

from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.decision import Decision
from cutline.core.report.figures import plots, ranking_curves
from cutline.core.report.figures.figure import Marks, Spot
from cutline.core.report.render.palette import OTHER_STEP
from cutline.core.report.tables.comparison_tables import exact_cutoff
from cutline.core.report.tables.policy_counts import has_cutoff

_CURVES = {plots.ROC: ranking_curves.on_roc, plots.PRECISION: ranking_curves.on_precision_recall}


def _today(plot: plots.Plot, decision: Decision) -> tuple[Spot, ...]:
    """Current practice, if it is a cut-off on the same score."""
    today = None if decision.choice.current_cutoff is None else current_practice(decision)
    if today is None or today.cutoff is None:
        return ()
    model, x, y = decision.analysis.primary, today.cutoff.threshold, 0.0
    if plot in _CURVES:
        x, y = map(float, _CURVES[plot](model.table.in_population(model.at(today.cutoff.level))))
    return () if math.isnan(y) else (Spot(x, y, "ink", "today"),)


def marks_on(plot: plots.Plot, decision: Decision, options: plots.PlotOptions) -> Marks:
    marks = plot.marks(decision, options)
    if plot not in (*_CURVES, plots.CALIBRATION, plots.DISTRIBUTION):
        return marks
    if plot in _CURVES and not all(has_cutoff(decision, i) for i in range(len(decision.cutoffs))):
        marks = replace(marks, others=tuple(x for x in marks.others if x.colour == OTHER_STEP))
    if plot is not plots.CALIBRATION and (today := _today(plot, decision)):
        marks = replace(marks, others=(*marks.others, *today))
    if decision.choice.step.is_chosen or marks.point is None:
        return marks
    label = f"example: {exact_cutoff(decision, 0)}" if decision.cutoff.is_one_number else "example"
    example = replace(marks.point, colour="muted", label=label)
    return replace(marks, point=example, vertical=None, summary=f"An example. {marks.summary}")
