"""What could make this decision wrong. A new warning is one function in CHECKS."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import TIE
from cutline.core.decision.comparing.alternatives import Alternative
from cutline.core.decision.comparing.groups import GroupResult, sensitivity_gaps
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.report.tables.candidate_tables import optimism_sentence
from cutline.core.report.text import numbers, quantities, rule_warnings, sentences
from cutline.core.report.text.people import words_of
from cutline.core.report.text.verification import partial_verification
from cutline.core.report.text.words import joined, listed

ENOUGH_EVENTS = 100
"""The usual minimum for validating a model (Collins, Ogundimu and Altman, Stat Med 2016)."""
MANY_ON_HORIZON = 0.05
"""As a share of those who were followed to it."""
SMALL_WEIGHT = 0.9
"""The mean weight below which intervals are noticeably wider."""
_MISCALIBRATED: dict[quantities.Miscalibration, str] = {
    "low at cut-off": "The model understates risk at your cut-off",
    "high at cut-off": "The model overstates risk at your cut-off",
    "low": "The model understates risk on average",
    "high": "The model overstates risk on average",
    "extreme": "The model gives risks that are too extreme",
    "timid": "The model gives risks that are too timid",
}
_MISCALIBRATED_AT_CUTOFF = {
    "low at cut-off": "{People} {scored} have {a_case} about {share} of the time, so fewer "
    "{people} are {participle} than your costs call for. Recalibration corrects for it.",
    "high at cut-off": "{People} {scored} have {a_case} about {share} of the time, so more "
    "{people} are {participle} than your costs call for. Recalibration corrects for it.",
    "risks unused": "{People} {scored} have {a_case} about {share} of the time, so do not "
    "quote its scores as risks.",
}


def _reversed(decision: Decision) -> Iterator[Caveat]:
    for model in decision.analysis.reported.models:
        area = model.auroc(decision.analysis.settings.confidence)
        if area.high < 0.5 or area.value < 0.4:
            shown = numbers.beside(numbers.fixed(area.value, 2), area.value, (0.5,))
            yield Caveat(
                "reversed-score",
                f"“{model.name}” seems to run the wrong way",
                f"Its AUROC is {shown}, worse than chance, and it has not "
                "been flipped. Check the event label, and whether lower scores mean higher risk.",
                "import",
            )


def _not_estimable(decision: Decision) -> Iterator[Caveat]:
    if decision.cutoffs and math.isnan(decision.point.counts.fn + decision.point.counts.tn):
        cause = "Too few people on one side of it were followed to the horizon."
        if decision.point.is_estimable:
            cause = "Among those whom it leaves out, an estimated count would be negative."
        message = joined(cause, "Choose a less extreme cut-off, or an earlier horizon.")
        yield Caveat("not-estimable", "Some counts cannot be estimated at this cut-off", message)


def _no_benefit(decision: Decision) -> Iterator[Caveat]:
    if decision.comparison is None:
        return
    model, default = decision.comparison.policies[0], decision.comparison.best_default
    if model.corrected <= default.corrected + TIE:
        template = "You do at least as well if you {verb} {whom}."
        if model.net_benefit > default.net_benefit + TIE:
            template = (
                "Once its optimism is taken off, you do at least as well if you {verb} {whom}."
            )
        verdict = words_of(decision)(template, whom=default.name)
        message = joined(verdict, "Try another cut-off, or decide not to use the model.")
        yield Caveat("no-benefit", "The model adds nothing at these costs", message, "cutoffs")


def _named(groups: Sequence[GroupResult]) -> str:
    return listed([f"“{each.name}”" for each in groups[:3]] + ["others"] * (len(groups) > 3))


def _group_harm(decision: Decision) -> Iterator[Caveat]:
    harmed = [each for each in decision.groups if decision.comparison and each.is_harmed]
    if harmed:
        yield Caveat(
            "group-harm",
            "A group is better off without the model"
            if len(harmed) == 1
            else "Groups are better off without the model",
            f"In {_named(harmed)} this cut-off does worse than acting on everyone or on no one. "
            "Consider another policy there.",
            "groups",
        )


def _group_gap(decision: Decision) -> Iterator[Caveat]:
    if gaps := sensitivity_gaps(decision.groups):
        worst, words = gaps[0], words_of(decision)
        yield Caveat(
            "group-gap",
            words("Fewer {cases} are found in {names}", names=_named([x.group for x in gaps])),
            words(
                "In “{name}” this cut-off finds {there} of the {cases}, against {elsewhere} "
                "elsewhere. Find out why, and do not quote the overall figure for that group.",
                name=worst.group.name,
                there=numbers.percent(worst.there),
                elsewhere=numbers.percent(worst.elsewhere),
            ),
            "groups",
        )


def _miscalibrated(decision: Decision) -> Iterator[Caveat]:
    fault = quantities.miscalibration(decision)
    if fault is None:
        return
    is_fitted = bool(decision.cutoffs) and decision.cutoff.definition.is_fitted
    if fault in _MISCALIBRATED_AT_CUTOFF:
        key = fault if decision.cutoff.definition.trusts_risks else "risks unused"
        message = words_of(decision)(
            _MISCALIBRATED_AT_CUTOFF[key],
            scored=sentences.scored(decision),
            share=numbers.percent(quantities.observed_at(decision, 0).value),
        )
    elif is_fitted:
        message = "This cut-off does not rely on its risks, but do not quote them to anyone."
    else:
        message = (
            "A cut-off read straight from its risks may not match your costs. "
            "Compare it with the recalibrated one."
        )
    yield Caveat("miscalibrated", _MISCALIBRATED[fault], message, "" if is_fitted else "cutoffs")


def _missing(decision: Decision) -> Iterator[Caveat]:
    origin = decision.analysis.cohort.origin
    if origin.excluded:
        people = words_of(decision).counted(origin.excluded, "person")
        reasons = [f"{each.reason} ({numbers.count(each.people)})" for each in origin.exclusions]
        yield Caveat(
            "missing-values",
            f"{people} left out ({numbers.percent(quantities.excluded_share(decision))})",
            f"Left out for: {listed(reasons)}. If they differ from the rest, these results do not "
            "hold for them. Find out why the values are missing.",
            "import",
        )


def _optimistic(decision: Decision) -> Iterator[Caveat]:
    if not decision.cutoffs or not decision.is_optimistic(decision.cutoff):
        return
    words, optimism = words_of(decision), decision.optimism(0, decision.cutoff)
    size = "Expect it to do worse on new people."
    if not math.isnan(optimism):
        drop = numbers.rough_amount(optimism * words.base)
        size = words("On new people, expect its net benefit to be {drop} {per} lower.", drop=drop)
    title = "This cut-off was fitted to the data that judge it"
    yield Caveat("optimistic-choice", title, joined(size, "Confirm it on other data."), "cutoffs")


def _optimistic_pick(decision: Decision) -> Iterator[Caveat]:
    analysis = decision.analysis
    names = [candidate.name for candidate in analysis.cohort.candidates]
    if analysis.primary.name in names and not analysis.is_split:
        title = "This model was picked on the data that judge it"
        if quantities.selection_metric(decision) is None:
            title = "This model may have been picked on the data that judge it"
        advice = "Pick on one part of the data and report on another."
        message = joined(optimism_sentence(decision), advice)
        yield Caveat("optimistic-choice", title, message, "import")


def _cost_blind(decision: Decision) -> Iterator[Caveat]:
    if not decision.cutoffs or decision.cutoff.definition.basis != "cost-blind":
        return
    implied = Alternative(decision.cutoff, decision.point).implied_ratio
    acts = "It weighs the two errors in a way that nobody chose."
    if implied > 0:
        acts = words_of(decision)(
            "It acts as if missing {a_case} were {ratio} times as bad as {a_alarm}.",
            ratio=numbers.short(implied, 2),
        )
    message = joined(acts, "Unless you agree, use a rule that follows from your costs.")
    yield Caveat("cost-blind-rule", "This rule ignores your costs", message, "cutoffs")


def _few_events(decision: Decision) -> Iterator[Caveat]:
    (cases, controls), words = decision.analysis.reported.observed, words_of(decision)
    if min(cases, controls) < ENOUGH_EVENTS:
        title = f"Only {words.counted(cases, 'case')}"
        if controls < cases:
            title = words("Only {few} without {a_case}", few=words.counted(controls, "person"))
        yield Caveat(
            "few-events",
            title,
            f"With fewer than {ENOUGH_EVENTS}, the figures could easily be different in the next "
            "sample. Go by the intervals, and gather more data if the verdict is close.",
        )


@cached
def _censored_on_horizon(analysis: Analysis) -> tuple[float, float]:
    """The people last seen event-free exactly at the horizon, and all who were followed to it."""
    rows = analysis.cohort
    if (follow_up := rows.follow_up) is None:
        return 0.0, 0.0
    on = (follow_up.time == follow_up.horizon) & ~rows.event & ~follow_up.competing
    people = np.broadcast_to(1.0 if rows.weight is None else rows.weight, on.shape)
    return float(people[on].sum()), float(people[on | (follow_up.time > follow_up.horizon)].sum())


def _on_horizon(decision: Decision) -> Iterator[Caveat]:
    on, followed = _censored_on_horizon(decision.analysis)
    if on > 1 and on >= MANY_ON_HORIZON * followed:
        words = words_of(decision)
        yield Caveat(
            "censored-at-horizon",
            words(
                "{count} {people} were last seen exactly at the horizon", count=numbers.count(on)
            ),
            words(
                "They count as not having {a_case}, and are {share} of those followed that long. "
                "That is right if they were followed to the very end. If the times were rounded, "
                "use exact ones or an earlier horizon. Other software may count them as censored.",
                share=numbers.percent(on / followed),
            ),
            "import",
        )


def _small_weights(decision: Decision) -> Iterator[Caveat]:
    people, rows = decision.analysis.reported.size, len(decision.analysis.cohort.event)
    if people < SMALL_WEIGHT * rows:
        yield Caveat(
            "small-weights",
            "The weights add up to less than the number of rows",
            f"The {rows:,} rows weigh {numbers.short(people)} in all, and are taken as that many "
            "people, so intervals are wide or missing, and faults may go unnoticed. If each row "
            "is a person, scale the weights to average 1.",
            "import",
        )


def _notes(decision: Decision) -> Iterator[Caveat]:
    for note in decision.analysis.cohort.origin.notes:
        yield Caveat(note.code, note.title, note.message, "import")


CHECKS: tuple[Callable[[Decision], Iterator[Caveat]], ...] = (
    _reversed,
    partial_verification,
    _not_estimable,
    _no_benefit,
    _group_harm,
    _miscalibrated,
    _cost_blind,
    rule_warnings.unsure_bound,
    rule_warnings.exceeded_capacity,
    rule_warnings.filled_capacity,
    _group_gap,
    _missing,
    _small_weights,
    _notes,
    _on_horizon,
    _optimistic,
    _optimistic_pick,
    _few_events,
)
"""The most serious first."""


@cached
def caveats(decision: Decision) -> tuple[Caveat, ...]:
    return tuple(caveat for check in CHECKS for caveat in check(decision))
