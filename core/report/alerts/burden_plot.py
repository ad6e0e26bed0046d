"""The cases caught against the alerts that it takes."""

import math
from dataclasses import replace

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.data.cohort import Cohort
from cutline.core.decision.alerts.calendar import people_a_day
from cutline.core.decision.alerts.counting import Alerts
from cutline.core.decision.alerts.workload import LIVE_ROWS, workload_of
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.sample import Sample
from cutline.core.report.alerts import sentences
from cutline.core.report.figures.figure import Axis, Figure, Line, Marks, Spot, straight
from cutline.core.report.figures.plots import Plot, PlotOptions
from cutline.core.report.render.palette import model_colour
from cutline.core.report.text import numbers
from cutline.core.report.text.people import Wording, words_of
from cutline.core.report.text.quantities import bounds_on
from cutline.core.report.text.words import joined

POINTS = 60
REACH = 0.8
"""The axis runs at least to the cut-off that catches this share of the cases that can be."""


def _some_of(people: Cohort) -> Cohort:
    """Every so many, until their rows are few enough to count at every point."""
    assert people.timelines is not None
    assert people.person is not None
    if (step := math.ceil(len(people.timelines.ticks) / LIVE_ROWS)) == 1:
        return people
    some = people.take(np.arange(0, len(people.event), step))
    timelines = people.timelines.take(people.person[::step])
    return replace(some, timelines=timelines, person=np.arange(timelines.people))


@cached
def curve(sample: Sample, silence: float | None) -> tuple[Floats, Floats, Floats]:
    """Descending levels, with the alerts for each person and the sensitivity at each."""
    model, people = sample.models[0], _some_of(sample.kept_rows[0])
    levels = np.unique(model.table.cases.quantiles(np.linspace(0, 1, POINTS)))[::-1]
    levels = np.append(np.inf, levels[model.units.decides(levels)])
    alerts = (
        Alerts(people, [level], silence, sample.estimator.weights) for level in levels.tolist()
    )
    return levels, np.array([x.per_person for x in alerts]), model.at(levels).sensitivity


def scale(decision: Decision) -> float:
    """The people whom the axis counts the alerts of: a day's, or else 100."""
    return people_a_day(decision.analysis, decision.choice) or 100


def _along_curve(decision: Decision) -> float:
    """About where the first cut-off lies on the axis, without counting its alerts."""
    levels, per_person, _ = curve(decision.analysis.reported, decision.choice.silence)
    if len(levels) < 2:
        return 0.0
    level = decision.at_step(0).cutoff.level
    return scale(decision) * float(np.interp(-level, -levels[1:], per_person[1:]))


@cached
def _figure(
    analysis: Analysis,
    words: Wording,
    silence: float | None,
    people: float | None,
    capacity: float | None,
    end: float,
) -> Figure:
    _, per_person, caught = curve(analysis.reported, silence)
    across = "Alerts a day" if people else words("Alerts per 100 {people}")
    limit = [straight((capacity, capacity), (0, 1), "capacity")] if capacity else []
    return Figure(
        "Caught against alerts",
        "",
        Axis(across, 0, end),
        Axis("Caught in time", 0, 1.04, percent=True),
        (*limit, Line(per_person * (people or 100), caught, model_colour(analysis))),
        question="What does each catch cost?",
    )


def figure(decision: Decision, options: PlotOptions) -> Figure:
    analysis, choice, words = decision.analysis, decision.choice, words_of(decision.at_step(0))
    _, per_person, caught = curve(analysis.reported, choice.silence)
    x = per_person * scale(decision)
    usual = max(x[caught.searchsorted(REACH * caught[-1])], 1.15 * min(choice.capacity or 0, x[-1]))
    end = numbers.round_up(usual or 1, (1, 1.5, 2, 3, 4, 5, 6, 8, 10))
    workload = workload_of(decision)
    marker = workload.per_person * scale(decision) if workload else _along_curve(decision)
    end = numbers.round_up(1.05 * marker) if marker > end else end
    people = people_a_day(analysis, choice)
    return _figure(analysis, words, choice.silence, people, choice.capacity, end)


def marks(decision: Decision, options: PlotOptions) -> Marks:
    """While a drag waits for the alerts, the marker follows the curve and has no label."""
    first, workload = decision.at_step(0), workload_of(decision)
    caught = first.point.value("sensitivity")
    if workload is None:
        return Marks(Spot(_along_curve(decision), caught), summary="The alerts are being counted")
    x = workload.per_person * scale(decision)
    share = numbers.percent(caught, bounds=bounds_on(first, "sensitivity"))
    alerts = sentences.rate(x, workload.capacity)
    unit = "a day" if workload.people_a_day else words_of(first)("per 100 {people}")
    summary = f"{share} caught in time, for {alerts} alerts {unit}"
    return Marks(Spot(x, caught, label=f"{share} caught, {alerts} alerts"), summary=summary)


def _reading(decision: Decision, drawn: Figure, marked: Marks) -> str:
    return words_of(decision)(
        joined(
            "Each point on the curve is a cut-off: higher catches more {cases} in time, and "
            "further right raises more alerts. The marker is at the rule.",
            "The dashed line is the capacity." * bool(decision.choice.capacity),
            "The curve is for one cut-off, so the marker need not lie on it."
            * (not decision.choice.is_one_cutoff),
        )
    )


BURDEN = Plot("burden", figure, marks, _reading)
