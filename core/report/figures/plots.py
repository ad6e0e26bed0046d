"""The plots, each defined once for the window and the reports. A new one is an entry in PLOTS."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from cutline.core.decision.decision import Decision
from cutline.core.report.figures import (
    calibration_plot,
    decision_curve,
    histogram,
    ranking_curves,
    readings,
)
from cutline.core.report.figures.figure import Figure, Marks

PlotOptions = frozenset[str]


@dataclass(frozen=True, eq=False)
class Plot:
    key: str
    figure: Callable[[Decision, PlotOptions], Figure]
    """Returns the same object until the figure changes, so that views can skip redrawing it."""
    marks: Callable[[Decision, PlotOptions], Marks]
    caption: Callable[[Decision, Figure, Marks], str]
    options: Mapping[str, str] = field(default_factory=dict)
    exclusive: PlotOptions = frozenset()
    """The options of which at most one can be on."""
    usual: str = ""
    """The exclusive option that applies by default."""

    def reading(self, decision: Decision, options: PlotOptions = frozenset()) -> str:
        """How to read it, as it is drawn for this decision."""
        return self.caption(decision, self.figure(decision, options), self.marks(decision, options))


DECISION = Plot(
    "decision",
    decision_curve.figure,
    decision_curve.marks,
    readings.decision_curve,
    decision_curve.SCALES,
    frozenset(decision_curve.SCALES),
    "net",
)
CALIBRATION = Plot(
    "calibration",
    calibration_plot.figure,
    calibration_plot.marks,
    readings.calibration,
    calibration_plot.OPTIONS,
    frozenset({"low", "all"}),
)
ROC = Plot(
    "roc",
    ranking_curves.roc_figure,
    ranking_curves.roc_marks,
    readings.roc,
)
PRECISION = Plot(
    "pr",
    ranking_curves.precision_figure,
    ranking_curves.precision_marks,
    readings.precision,
)
DISTRIBUTION = Plot(
    "distribution",
    histogram.figure,
    histogram.marks,
    readings.distribution,
)

PLOTS = (DECISION, CALIBRATION, ROC, PRECISION)
