"""What could make this decision wrong. A new warning is one function in CHECKS."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import TIE
from cutline.core.data.units import logit
from cutline.core.decision.comparing.alternatives import Alternative
from cutline.core.decision.decision import Decision
from cutline.core.report.tables.candidate_tables import optimism_sentence, selection_metric
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import base_of, per, words_of
from cutline.core.report.text.words import listed

ENOUGH_EVENTS = 100
"""The usual least for validating a model (Collins, Ogundimu and Altman, Stat Med 2016)."""
SURE = 3.0
"""Standard errors. A calibrated model strays this far about once in 400 looks."""
MATERIAL = 0.22
"""A gap in log odds: the true odds are a quarter higher, or a fifth lower, than those stated."""


def _reversed(decision: Decision) -> Iterator[Caveat]:
    for model in decision.analysis.reported.models:
        area = model.auroc(decision.analysis.settings.confidence)
        if area.high < 0.5 or area.value < 0.4:
            yield Caveat(
                "reversed-score",
                f"“{model.name}” seems to run the wrong way",
                f"Its AUROC is {numbers.fixed(area.value, 2)}, worse than chance, and it has not "
                "been flipped. Check the event label, and whether lower scores mean higher risk.",
                "import",
            )


def _not_estimable(decision: Decision) -> Iterator[Caveat]:
    if decision.cutoffs and math.isnan(decision.point.counts.fn + decision.point.counts.tn):
        yield Caveat(
            "not-estimable",
            "Some counts cannot be estimated at this cut-off",
            "Too few people on one side of it were followed to the horizon. "
            "Choose a less extreme cut-off, or an earlier horizon.",
        )


def _no_benefit(decision: Decision) -> Iterator[Caveat]:
    comparison = decision.comparison
    if (
        comparison is None
        or not comparison.policies[0].corrected <= comparison.best_default.corrected + TIE
    ):
        return
    lucky = comparison.policies[0].net_benefit > comparison.best_default.net_benefit + TIE
    yield Caveat(
        "no-benefit",
        "The model adds nothing at these costs",
        f"{'Once its optimism is taken off, you' if lucky else 'You'} do at least as well if you "
        f"{sentences.policy_name(decision, comparison.best_default)}. "
        "Try another cut-off, or decide not to use the model.",
        "cutoffs",
    )


def _group_harm(decision: Decision) -> Iterator[Caveat]:
    harmed = [each for each in decision.groups if decision.comparison and each.is_harmed]
    if harmed:
        names = [f"“{each.name}”" for each in harmed[:3]] + ["others"] * (len(harmed) > 3)
        yield Caveat(
            "group-harm",
            f"{'A group is' if len(harmed) == 1 else 'Groups are'} better off without the model",
            f"In {listed(names)} this cut-off does worse than acting on everyone or on no one. "
            "Consider another policy there.",
            "groups",
        )


def _group_gap(decision: Decision) -> Iterator[Caveat]:
    lagging = [each for each in decision.groups if each.lags(decision.point)]
    if lagging:
        worst = min(lagging, key=lambda each: each.point.value("sensitivity"))
        there, overall = (each.value("sensitivity") for each in (worst.point, decision.point))
        yield Caveat(
            "group-gap",
            words_of(decision)("Fewer {cases} are found in “{name}”", name=worst.name),
            f"Sensitivity there is {numbers.percent(there)}, against {numbers.percent(overall)} "
            "overall. Find out why, and do not quote the overall figure for that group.",
            "groups",
        )


def _miscalibrated(decision: Decision) -> Iterator[Caveat]:
    model, fits = decision.analysis.primary, decision.analysis.reported.fits
    if fits is None or not model.units.is_risk:
        return
    words, smooth = words_of(decision), fits[0].smooth
    trusts_risks = not decision.cutoffs or not decision.cutoff.definition.is_fitted
    if decision.cutoffs and smooth is not None and 0 < (cut := decision.cutoff).threshold < 1:
        observed = sentences.observed_at(decision, 0).value
        gap = float(logit(observed) - logit(cut.threshold))
        error = np.interp(cut.level, smooth.levels, smooth.error)
        if math.isfinite(gap) and abs(gap) > max(MATERIAL, SURE * error):
            follows = (
                words(
                    ", so {more} {people} are {participle} than your costs call for.",
                    more="fewer" if gap > 0 else "more",
                )
                if cut.definition.trusts_risks
                else ", so do not quote its scores as risks."
            )
            yield Caveat(
                "miscalibrated",
                f"The model {'understates' if gap > 0 else 'overstates'} risk at your cut-off",
                words(
                    "{People} scored {cutoff} have {a_case} about {share} of the time{follows}",
                    cutoff=sentences.cutoff_text(model.units, cut),
                    share=numbers.percent(observed),
                    follows=follows,
                )
                + " Recalibration corrects for it." * (cut.definition.trusts_risks),
                "cutoffs" * trusts_risks,
            )
            return
    if fault := _overall_miscalibration(decision):
        yield Caveat(
            "miscalibrated",
            f"The model {fault}",
            "A cut-off read straight from its risks may not match your costs. "
            "Compare it with the recalibrated one."
            if trusts_risks
            else "This cut-off does not rely on its risks, but do not quote them to anyone.",
            "cutoffs" * trusts_risks,
        )


def _overall_miscalibration(decision: Decision) -> str:
    analysis = decision.analysis
    assert analysis.reported.fits is not None
    measures = analysis.reported.fits[0].measures
    intercept, slope = measures["calibration_intercept"].value, measures["calibration_slope"].value
    intercept_z, slope_z = analysis.primary.calibration_tests
    if abs(intercept_z) > SURE and abs(intercept) > MATERIAL:
        return f"{'understates' if intercept > 0 else 'overstates'} risk on average"
    if abs(slope_z) > SURE and not abs(slope - 1) <= MATERIAL:
        return f"gives risks that are too {'extreme' if slope_z < 0 else 'timid'}"
    return ""


def _missing(decision: Decision) -> Iterator[Caveat]:
    cohort = decision.analysis.cohort
    origin = cohort.origin
    if origin.excluded:
        share = origin.excluded / (origin.excluded + decision.analysis.reported.totals.n)
        reasons = listed(
            [f"{each.reason} ({numbers.count(each.people)})" for each in origin.exclusions]
        )
        yield Caveat(
            "missing-values",
            f"{words_of(decision).counted(origin.excluded, 'person')} left out "
            f"({numbers.percent(share)})",
            f"Left out for: {reasons}. If they differ from the rest, these results do not hold "
            "for them. Find out why the values are missing.",
            "import",
        )


def _optimistic(decision: Decision) -> Iterator[Caveat]:
    if not decision.cutoffs or not decision.is_optimistic(decision.cutoff):
        return
    optimism = decision.optimism(0, decision.cutoff) * base_of(decision.analysis)
    size = "Expect it to do worse on new people."
    if not math.isnan(optimism):
        drop = "under 0.1" if optimism < 0.1 else f"about {numbers.amount(optimism)}"
        size = f"On new people, expect its net benefit to be {drop} {per(decision.analysis)} lower."
    yield Caveat(
        "optimistic-choice",
        "This cut-off was fitted to the data that judge it",
        f"{size} Confirm it on other data.",
        "cutoffs",
    )


def _optimistic_pick(decision: Decision) -> Iterator[Caveat]:
    analysis = decision.analysis
    names = [candidate.name for candidate in analysis.cohort.candidates]
    if analysis.primary.name in names and not analysis.is_split:
        picked = selection_metric(decision) is not None
        yield Caveat(
            "optimistic-choice",
            f"This model {'was' if picked else 'may have been'} picked on the data that judge it",
            f"{optimism_sentence(decision)} Pick on one part of the data and report on another.",
            "import",
        )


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
    yield Caveat(
        "cost-blind-rule",
        "This rule ignores your costs",
        f"{acts} Unless you agree, use a rule that follows from your costs.",
        "cutoffs",
    )


def _few_events(decision: Decision) -> Iterator[Caveat]:
    (cases, controls), words = decision.analysis.reported.observed, words_of(decision)
    if min(cases, controls) < ENOUGH_EVENTS:
        few = words.counted(cases, "case")
        if controls < cases:
            few = words.counted(controls, "person") + words(" without {a_case}")
        yield Caveat(
            "few-events",
            f"Only {few}",
            f"With fewer than {ENOUGH_EVENTS}, the figures could easily be different in the next "
            "sample. Go by the intervals, and gather more data if the verdict is close.",
        )


def _notes(decision: Decision) -> Iterator[Caveat]:
    for note in decision.analysis.cohort.origin.notes:
        yield Caveat(note.code, note.title, note.message, "import")


CHECKS: tuple[Callable[[Decision], Iterator[Caveat]], ...] = (
    _reversed,
    _not_estimable,
    _no_benefit,
    _group_harm,
    _miscalibrated,
    _cost_blind,
    _group_gap,
    _missing,
    _notes,
    _optimistic,
    _optimistic_pick,
    _few_events,
)
"""The most serious first."""


@cached
def caveats(decision: Decision) -> tuple[Caveat, ...]:
    return tuple(caveat for check in CHECKS for caveat in check(decision))
