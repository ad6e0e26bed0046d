"""The ROC and precision-recall plots."""

import math
from collections.abc import Callable

import numpy as np

from cutline.core.arrays import Numbers
from cutline.core.caching import cached
from cutline.core.data.estimate import Estimate
from cutline.core.decision.choice import StatedTest
from cutline.core.decision.comparing.comparison import by_rates
from cutline.core.decision.decision import YES, Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.measures import bootstrap
from cutline.core.evidence.tables.curves import Curve
from cutline.core.policy.counts import Confusion
from cutline.core.report.figures.figure import Axis, Band, Dots, Figure, Line, Marks, Spot, straight
from cutline.core.report.figures.legend import legend
from cutline.core.report.figures.steps import with_other_steps
from cutline.core.report.render.palette import model_colour
from cutline.core.report.tables.policy_counts import has_cutoff
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import words_of
from cutline.core.report.text.quantities import bounds_on
from cutline.core.report.text.words import Words

Place = Callable[[Confusion], tuple[Numbers, Numbers]]


def on_roc(counts: Confusion) -> tuple[Numbers, Numbers]:
    return counts.fp / counts.controls, counts.tp / counts.cases


def on_precision_recall(counts: Confusion) -> tuple[Numbers, Numbers]:
    return counts.tp / counts.cases, counts.ppv


def _comparators(
    analysis: Analysis, stated: tuple[StatedTest, ...], place: Place
) -> tuple[Dots, ...]:
    sample = analysis.reported
    totals = sample.in_population(sample.totals)
    points = [(c.name, c.table.in_population(c.table.at(YES))) for c in sample.comparators]
    points += [(name, x) for name, kind, x in by_rates(stated, totals) if kind == "comparator"]
    places = [(name, np.array(place(counts), dtype=float)) for name, counts in points]
    return tuple(Dots(at[:1], at[1:], "ink", name) for name, at in places if np.isfinite(at).all())


def _lines(analysis: Analysis, curves: list[Curve]) -> list[Line]:
    """The primary model last, so that it lies on top."""
    return [Line(c.x, c.y, model_colour(analysis, i)) for i, c in enumerate(curves)][::-1]


def _bands(analysis: Analysis, band: bootstrap.ConfidenceBand | None) -> tuple[Band, ...]:
    return () if band is None else (Band(band.x, band.low, band.high, model_colour(analysis)),)


def _across(analysis: Analysis, label: str) -> Axis:
    estimator = description_of(analysis).curves_by
    return Axis(f"{label}, by {estimator}" if estimator else label, 0, 1, percent=True)


def _note(name: str, estimate: Estimate) -> str:
    """Two decimals, or more for a value near 0 or 1 or for a narrow interval."""
    if 0.095 < estimate.value < 0.99 and not estimate.high - estimate.low < 0.02:
        value, low, high = (numbers.fixed(x, 2) for x in vars(estimate).values())
        return f"{name} {value} ({low} to {high})" if estimate.has_interval else f"{name} {value}"
    return f"{name} {numbers.estimate_of(estimate)}"


@cached
def _roc_figure(analysis: Analysis, words: Words, stated: tuple[StatedTest, ...]) -> Figure:
    sample = analysis.reported
    return Figure(
        "ROC",
        _note("AUROC", analysis.primary.auroc(analysis.settings.confidence)),
        _across(analysis, words.either("1 − specificity", "False positive rate")),
        Axis(words.either("Sensitivity", "True positive rate"), 0, 1.04, percent=True),
        (
            straight((0, 1), (0, 1), "chance"),
            *_lines(analysis, [model.roc for model in sample.models]),
        ),
        _bands(analysis, sample.fits[0].roc_band if sample.fits else None),
        dots=_comparators(analysis, stated, on_roc),
        legend=legend(analysis),
    )


@cached
def _precision_figure(analysis: Analysis, words: Words, stated: tuple[StatedTest, ...]) -> Figure:
    sample = analysis.reported
    prevalence, curves = sample.prevalence, [m.precision_recall for m in sample.models]
    dots = _comparators(analysis, stated, on_precision_recall)
    # Precision is noisy below a recall of 5%, so that part does not set the height of the axis.
    peaks = [float(c.y[c.x.searchsorted(c.x.dtype.type(0.05)) :].max()) for c in curves]
    highest = max(*peaks, *(float(each.y[0]) for each in dots), 1.5 * prevalence)
    top = min(numbers.round_up(highest), 1)
    return Figure(
        "Precision and recall",
        _note("Average precision", Estimate(analysis.primary.average_precision)),
        _across(analysis, words.either("Sensitivity (recall)", "Recall")),
        Axis(words.either("PPV (precision)", "Precision"), 0, 1.04 * top, percent=True),
        (
            straight((0, 1), (prevalence, prevalence), words("{verb:everyone}")),
            *_lines(analysis, curves),
        ),
        _bands(analysis, sample.fits[0].precision_band if sample.fits else None),
        dots=dots,
        legend=legend(analysis),
    )


def roc_figure(decision: Decision, options: frozenset[str]) -> Figure:
    return _roc_figure(decision.analysis, words_of(decision), decision.choice.comparators)


def precision_figure(decision: Decision, options: frozenset[str]) -> Figure:
    return _precision_figure(decision.analysis, words_of(decision), decision.choice.comparators)


def _others(decision: Decision, place: Place) -> tuple[Spot, ...]:
    points = list(enumerate(decision.points))[1:]
    if decision.is_chosen:
        points = [each for each in points if has_cutoff(decision, each[0])]
    places = [(index, *map(float, place(point.on_curve))) for index, point in points]
    return tuple(
        Spot(x, y, model_colour(decision.analysis, int(i)))
        for i, x, y in places
        if not math.isnan(y)
    )


def _rate(decision: Decision, key: str, value: float) -> str:
    """As reported elsewhere. Under censoring, the `value` on the curve can differ a little."""
    reported = decision.point.value(key)
    value = value if math.isnan(reported) else reported
    return numbers.percent(value, bounds=bounds_on(decision, key))


def roc_marks(decision: Decision, options: frozenset[str]) -> Marks:
    counts, words = decision.point.on_curve, words_of(decision)
    x, y = map(float, on_roc(counts))
    found, cleared = _rate(decision, "sensitivity", y), _rate(decision, "specificity", 1 - x)
    label = f"finds {found}, clears {cleared}"
    if words.analyst:
        bounds = tuple(1 - each for each in bounds_on(decision, "specificity"))
        label = f"TPR {found}, FPR {numbers.percent(x, bounds=bounds)}"
    slope = counts.controls / counts.cases / decision.ratio
    guide = []
    if not math.isnan(slope):
        ends = (max(0.0, x - y / slope), min(1.0, x + (1 - y) / slope))
        guide = [(end, y + slope * (end - x)) for end in ends]
    summary = f"Sensitivity {found} and specificity {cleared} at the cut-off"
    others = _others(decision, on_roc)
    marks = Marks(Spot(x, y, label=label), guide=tuple(guide), others=others, summary=summary)
    return with_other_steps(marks, decision, lambda each: on_roc(each.point.on_curve))


def precision_marks(decision: Decision, options: frozenset[str]) -> Marks:
    words, others = words_of(decision), _others(decision, on_precision_recall)
    x, y = map(float, on_precision_recall(decision.point.on_curve))
    if math.isnan(y):
        marks = Marks(others=others, summary=words("No one is {participle}, so PPV is not defined"))
        return with_other_steps(
            marks, decision, lambda each: on_precision_recall(each.point.on_curve)
        )
    share, found = _rate(decision, "ppv", y), _rate(decision, "sensitivity", x)
    label = words("{share} of those {participle} have {condition}", share=share)
    if words.analyst:
        label = f"precision {share}, recall {found}"
    summary = f"PPV {share} at a sensitivity of {found}"
    marks = Marks(Spot(x, y, label=label), others=others, summary=summary)
    return with_other_steps(marks, decision, lambda each: on_precision_recall(each.point.on_curve))
