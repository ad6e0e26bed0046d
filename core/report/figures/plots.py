"""The plots, each defined once for the window and the reports. A new one is an entry in PLOTS."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import Decision
from cutline.core.interaction import gestures
from cutline.core.interaction.gestures import Pointer
from cutline.core.report.figures import calibration_plot, decision_curve, ranking_curves
from cutline.core.report.figures.figure import Figure, Marks
from cutline.core.report.text.sentences import cutoff_text

PlotOptions = frozenset[str]


@dataclass(frozen=True, eq=False)
class Plot:
    key: str
    figure: Callable[[Decision, PlotOptions], Figure]
    """Gives the very same object while nothing static has changed, which spares a redraw."""
    marks: Callable[[Decision, PlotOptions], Marks]
    gesture: Callable[[Decision, Pointer], Choice]
    reading: str
    """How to read it, heading off the usual mistake. It may name the user's nouns."""
    options: Mapping[str, str] = field(default_factory=dict)
    exclusive: PlotOptions = frozenset()
    """Those of the options that rule each other out."""
    usual: str = ""
    """The one of those that holds while none is chosen."""
    step: Callable[[Decision, int], Choice] = gestures.stay
    """What the arrow keys do; a positive number is to the right."""

    def preview(self, decision: Decision, options: PlotOptions) -> Marks:
        """The marks under the mouse. Where no axis shows the cut-off, their label names it."""
        marks = self.marks(decision, options)
        if marks.point is None or self.step is not gestures.step_flagged:
            return marks
        cutoff = cutoff_text(decision.analysis.primary.units, decision.cuts[0])
        return replace(marks, point=replace(marks.point, label=f"at {cutoff}: {marks.point.label}"))


DECISION = Plot(
    "decision",
    decision_curve.figure,
    decision_curve.marks,
    gestures.on_decision_curve,
    "Go to the risk at which you would {verb}: the highest line there is the best policy. "
    "Do not pick the risk where the model looks best. That risk states your costs, and no curve "
    "can tell you what they are. The band shows how far chance could move the model's line.",
    decision_curve.SCALES,
    frozenset(decision_curve.SCALES),
    "net",
    gestures.step_risk,
)
CALIBRATION = Plot(
    "calibration",
    calibration_plot.figure,
    calibration_plot.marks,
    gestures.on_score_axis,
    "On the diagonal, {people} given a risk of 10% have {a_case} 10% of the time. Above it the "
    "model understates risk, and below it overstates. What matters most is the curve near your "
    "cut-off. The bars show where the scores lie; where they are few, trust the curve less.",
    calibration_plot.OPTIONS,
    frozenset({"low", "all"}),
    step=gestures.step_score,
)
ROC = Plot(
    "roc",
    ranking_curves.roc_figure,
    ranking_curves.roc_marks,
    gestures.on_roc,
    "Each point is a cut-off: higher finds more {cases}, and further right gives more {alarms}. "
    "Points on the straight line through your marker cost the same as yours, and points above it "
    "cost less. The point nearest the corner is not the best one: that ignores your costs.",
    step=gestures.step_flagged,
)
PRECISION = Plot(
    "pr",
    ranking_curves.precision_figure,
    ranking_curves.precision_marks,
    gestures.on_precision_recall,
    "Further right finds more {cases}; higher means that more of those {participle} have one. "
    "The height depends on how common the outcome is, so it does not carry over to another "
    "population. The far left rests on a handful of {people}.",
    step=gestures.step_flagged,
)
DISTRIBUTION = Plot(
    "distribution",
    calibration_plot.distribution_figure,
    calibration_plot.distribution_marks,
    gestures.on_score_axis,
    "Those with {a_case} are above the line and the others below, each scaled to its own tallest "
    "bar, so the two heights cannot be compared. The small dots are the other rules' cut-offs, in "
    "the colours of the table.",
    step=gestures.step_score,
)

PLOTS = (DECISION, CALIBRATION, ROC, PRECISION)
