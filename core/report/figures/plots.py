"""The plots, each defined once for the window and the reports. A new one is an entry in PLOTS."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from cutline.core.decision.decision import Decision
from cutline.core.report.figures import calibration_plot, decision_curve, histogram, ranking_curves
from cutline.core.report.figures.figure import Figure, Marks

PlotOptions = frozenset[str]


@dataclass(frozen=True, eq=False)
class Plot:
    key: str
    figure: Callable[[Decision, PlotOptions], Figure]
    """Returns the same object until the figure changes, so that views can skip redrawing it."""
    marks: Callable[[Decision, PlotOptions], Marks]
    reading: str
    """How to read it, and the usual mistake. A template for `Words`."""
    options: Mapping[str, str] = field(default_factory=dict)
    exclusive: PlotOptions = frozenset()
    """The options of which at most one can be on."""
    usual: str = ""
    """The exclusive option that applies by default."""


DECISION = Plot(
    "decision",
    decision_curve.figure,
    decision_curve.marks,
    "Go to the risk at which you would {verb}: the highest line there is the best policy. "
    "Do not pick the risk where the model looks best. That risk states your costs, and no curve "
    "can tell you what they are. The band shows how far chance could move the model's line.",
    decision_curve.SCALES,
    frozenset(decision_curve.SCALES),
    "net",
)
CALIBRATION = Plot(
    "calibration",
    calibration_plot.figure,
    calibration_plot.marks,
    "On the diagonal, {people} given a risk of 10% have {condition} 10% of the time. Above it the "
    "model understates risk, and below it overstates. What matters most is the curve near your "
    "cut-off. The bars show where the scores lie; where they are few, trust the curve less.",
    calibration_plot.OPTIONS,
    frozenset({"low", "all"}),
)
ROC = Plot(
    "roc",
    ranking_curves.roc_figure,
    ranking_curves.roc_marks,
    "Each point is a cut-off: higher finds more {cases}, and further right gives more {alarms}. "
    "Points on the straight line through your marker cost the same as yours, and points above it "
    "cost less. The point nearest the corner is not the best one: that ignores your costs.",
)
PRECISION = Plot(
    "pr",
    ranking_curves.precision_figure,
    ranking_curves.precision_marks,
    "Further right finds more {cases}; higher means that more of those {participle} have one. "
    "The height depends on how common the outcome is, so it does not carry over to another "
    "population. The far left rests on a handful of {people}.",
)
DISTRIBUTION = Plot(
    "distribution",
    histogram.figure,
    histogram.marks,
    "Those with {condition} are above the line and the rest below, each scaled to its own tallest "
    "bar, so the two heights cannot be compared. The small dots are the other rules' cut-offs, in "
    "the colours of the table.",
)

PLOTS = (DECISION, CALIBRATION, ROC, PRECISION)
