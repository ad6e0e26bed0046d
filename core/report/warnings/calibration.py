"""Predicted risks that are clearly wrong, and what follows for the cut-off."""

from collections.abc import Iterator

from cutline.core.data.caveat import Caveat
from cutline.core.decision.comparing.alternatives import Alternative, by_rule
from cutline.core.decision.comparing.equivalent import equally_good
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.line_fit import misfit_of
from cutline.core.decision.rules.catalogue import RECALIBRATED
from cutline.core.report.text import numbers, quantities, sentences
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined

_MISCALIBRATED: dict[quantities.Miscalibration, str] = {
    "low at cut-off": "The score understates the true risk near this cut-off",
    "high at cut-off": "The score overstates the true risk near this cut-off",
    "low": "The score understates the true risk on average",
    "high": "The score overstates the true risk on average",
    "extreme": "The predicted risks are too extreme",
    "timid": "The predicted risks are too close to the average",
}
# What follows for a cut-off that takes the predictions for true risks, and whether it matters.
_SO: dict[quantities.Miscalibration, tuple[str, str]] = {
    "low at cut-off": (
        "That argues for a lower cut-off.",
        "In the study, though, lower cut-offs came out about the same on our weighting: they "
        "missed fewer {cases}, but led to more {alarms}.",
    ),
    "high at cut-off": (
        "That argues for a higher cut-off.",
        "In the study, though, higher cut-offs came out about the same on our weighting: they led "
        "to fewer {alarms}, but missed more {cases}.",
    ),
}
_OBSERVED = "Among {people} scored near {cutoff}, about {percent}% {had} {condition}."
_CORRECTED = (
    "The cut-off allows for that by a simple correction. A more flexible estimate puts the true "
    "risk at {cutoff} at about {percent}%."
)
_NOT_AS_RISKS = "The predictions should not be quoted to {people} as their risks."


def miscalibrated(decision: Decision) -> Iterator[Caveat]:
    fault = quantities.miscalibration(decision)
    if fault is None:
        return
    step = decision.choice.step
    is_trusted = bool(decision.cutoffs and step.stated) and decision.cutoff.definition.trusts_risks
    is_trusted = is_trusted and not decision.cutoff.uncapped
    words = words_of(decision)
    message = words(_NOT_AS_RISKS)
    if fault in _SO:
        percent = numbers.short(100 * quantities.observed_at(decision, 0).value, 2)
        cutoff = sentences.near_cutoff(decision, decision.cutoff)
        stated = decision.choice.settings.prevalence
        observed = words(
            _OBSERVED, cutoff=cutoff, percent=percent, had="would have" if stated else "had"
        )
        if decision.cutoff.definition.recalibrates and not decision.cutoff.uncapped:
            observed = words(_CORRECTED, cutoff=cutoff, percent=percent)
        if is_trusted:
            is_good = (span := equally_good(decision)) is not None and span.holds_chosen
            so, even = map(words, _SO[fault])
            message = joined(so, even * is_good)
        message = joined(observed, message)
    elif decision.cutoffs and decision.choice.row_costs:
        message = "The rule weighs each cost by that risk, so it may not be the cheapest."
    elif is_trusted:
        message = (
            "A cut-off read straight from the predicted risks may not be where we would want it."
        )
    view, advice = _recalibrating(decision, fault) if is_trusted else ("", "")
    yield Caveat("miscalibrated", _MISCALIBRATED[fault], message, view, advice)


def poor_recalibration(decision: Decision) -> Iterator[Caveat]:
    for column, cutoff in enumerate(decision.cutoffs if decision.choice.step.stated else ()):
        if misfit := misfit_of(decision, cutoff, column):
            model = decision.analysis.reported.models[column]
            whose = f" for “{model.name}”" * bool(column)
            yield Caveat(
                "poor-recalibration",
                f"The cut-off{whose} rests on an estimate that fits poorly",
                sentences.line_against_curve(decision, misfit, column),
                "cutoffs",
                "Compare it with the lowest cost in this sample, which needs no such estimate.",
            )


def _recalibrating(decision: Decision, fault: quantities.Miscalibration) -> tuple[str, str]:
    """A warning's view and advice."""
    other = by_rule(decision, RECALIBRATED)
    if (
        not isinstance(other, Alternative)
        or not 0 < other.point.shares.flagged < 1
        or misfit_of(decision, other.cutoff)
    ):
        return "cutoffs", "Compare it with the other cut-offs."
    cutoff = sentences.near_cutoff(decision, other.cutoff)
    if cutoff == sentences.near_cutoff(decision, decision.cutoff):
        return "cutoffs", "A simple recalibration hardly moves it. Compare it with other cut-offs."
    is_contrary = fault == ("low" if other.cutoff.level > decision.cutoff.level else "high")
    return "recalibrate", joined(
        "Near this cut-off, though, the error seems to run the other way." * is_contrary,
        f"Recalibrating the risks gives a cut-off near {cutoff}.",
    )
