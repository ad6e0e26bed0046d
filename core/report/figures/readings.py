"""How to read each plot. A caption is printed in records, and describes only what is drawn."""

import math

from cutline.core.decision.decision import Decision
from cutline.core.report.figures.figure import Figure, Marks
from cutline.core.report.figures.histogram import beyond
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined


def _has_marker(marks: Marks) -> bool:
    return marks.point is not None and math.isfinite(marks.point.x + marks.point.y)


def _marker(decision: Decision, marks: Marks) -> str:
    if not _has_marker(marks):
        return ""
    if not decision.choice.step.is_chosen:
        return "The marker is only an example."
    whole = "is the rule" if decision.choice.row_costs else "is the pathway"
    where = whole if decision.found else "is at the chosen cut-off"
    return joined(f"The marker {where}.", _of_others(decision))


def _of_others(decision: Decision) -> str:
    is_of_others = decision.sample is not decision.analysis.reported
    said = "It counts only those for whom the rule has an answer, so it may not match the curves."
    return said * is_of_others


def _band(figure: Figure) -> str:
    return "The shaded band shows how far chance could move the curve." * bool(figure.bands)


def _beyond(decision: Decision, figure: Figure) -> str:
    is_cut = beyond(decision.analysis.primary, figure.x, words_of(decision))
    return "Many {cases} score beyond the end of the axis, and are not shown." * bool(is_cut)


def _caption(decision: Decision, *templates: str) -> str:
    return words_of(decision)(joined(*templates))


def decision_curve(decision: Decision, figure: Figure, marks: Marks) -> str:
    is_marked = _has_marker(marks) and decision.comparison is not None
    is_of_others = decision.sample is not decision.analysis.reported
    kept = "pathway" if decision.found else "cut-off"
    return _caption(
        decision,
        "Net benefit is the {cases} found, less an allowance for {alarms}. At each risk from which "
        "one might act, the highest line is the best choice. That risk should come from what the "
        "two errors cost, and not from where the model looks best.",
        "The marker is at the stated costs." * is_marked,
        f"The thin line through it shows the same {kept} at other costs."
        * (is_marked and bool(marks.guide)),
        "Every line counts only those for whom the rule has an answer." * is_of_others,
        "A score that some of them lack has no line." * bool(decision.sample.incomplete),
        _band(figure),
    )


def calibration(decision: Decision, figure: Figure, marks: Marks) -> str:
    meaning = (
        "The height is the share of {people} with each score who have {condition}. The score is "
        "not a risk, so what matters is how that share changes along it."
    )
    if decision.analysis.primary.units.is_risk:
        meaning = (
            "On the diagonal, {people} given a risk of 10% have {condition} 10% of the time. Above "
            "it the model understates the risk, and below it the model overstates it."
        )
    return _caption(
        decision,
        meaning,
        _marker(decision, marks),
        _band(figure),
        "The bars at the foot show where the scores lie; where they are few, trust the plot less.",
        _beyond(decision, figure),
    )


def roc(decision: Decision, figure: Figure, marks: Marks) -> str:
    apart = ", leaving aside the test's own harm" * bool(decision.choice.step_harm)
    return _caption(
        decision,
        "Each point on the curve is a cut-off: higher finds more {cases}, and further right gives "
        "more {alarms}.",
        _marker(decision, marks),
        "At the stated costs, points on the straight line through it do as well, and points above "
        f"that line do better{apart}." * (_has_marker(marks) and bool(marks.guide)),
        "The point nearest the corner need not be the best, as the two errors seldom matter "
        "equally.",
        _band(figure),
    )


def precision(decision: Decision, figure: Figure, marks: Marks) -> str:
    return _caption(
        decision,
        "Further right finds more {cases}; higher means that more of those {participle} have "
        "{condition}.",
        _marker(decision, marks),
        "The height depends on how many have {condition}, so it does not carry over to another "
        "population. The far left rests on a handful of {people}.",
        _band(figure),
    )


def distribution(decision: Decision, figure: Figure, marks: Marks) -> str:
    return _caption(
        decision,
        "Those with {condition} are above the line and the rest below. Each side is scaled to its "
        "own tallest bar, so their heights cannot be compared.",
        _beyond(decision, figure),
        _marker(decision, marks),
        "The small dots are the other rules' cut-offs, in the colours of the table."
        * bool(marks.others),
    )


def candidates(decision: Decision, figure: Figure, marks: Marks) -> str:
    if not figure.lines:
        return "The candidates are being ranked."
    lines = (
        "The line is scaled so that the best candidate is at the top and the worst tenth lie on "
        "the floor."
    )
    if marks.guide:
        lines = (
            "Both lines are scaled so that the best candidate is at the top and the worst tenth "
            "lie on the floor, so compare their shapes, not their heights. Where they part, a "
            "better figure no longer means a better decision."
        )
    return _caption(decision, lines, "The scaling makes small differences look large.")
