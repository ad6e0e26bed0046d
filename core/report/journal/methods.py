"""A methods paragraph for a paper. Each sentence is there only if that was done."""

import math
from collections.abc import Iterator
from importlib.metadata import version

from cutline.core.decision.decision import Decision
from cutline.core.decision.sites.results import sites_of
from cutline.core.options.durations import duration_text
from cutline.core.report.journal.rule_methods import rule_methods
from cutline.core.report.tables.candidate_tables import when_picked
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import SUMMARY_NAMES, description_of
from cutline.core.report.text.quantities import selection_metric
from cutline.core.report.text.words import joined, listed
from cutline.core.report.warnings.bins import bin_width


def _quoted(names: list[str]) -> str:
    return listed([f"“{each}”" for each in names])


def _people(decision: Decision) -> Iterator[str]:
    analysis, origin, sample = decision.analysis, decision.origin, decision.sample
    options, cohort = origin.options, analysis.cohort
    models = _quoted([each.name for each in sample.models])
    if origin.is_published:
        yield f"We evaluated {models} from its published sensitivity and specificity."
        return
    unit = "observations" if origin.unexplained_repeats else "people"
    size, those = f"{numbers.count(sample.size)} {unit}", "them"
    if cohort.has_repeats and not cohort.timelines:
        people = numbers.count(sample.kept_rows[0].people)
        size, those = (
            f"{numbers.count(sample.size)} observations of {people} people",
            "the observations",
        )
    described = description_of(analysis)
    outcome = joined(f"the outcome ({described.event})", described.horizon)
    yield (
        f"We evaluated {models} in {size}, and {numbers.count(sample.observed[0])} of {those} "
        f"were known to have {outcome}."
    )
    if origin.excluded:
        reasons = [
            x.reason + f" (n = {numbers.count(x.people)})" * bool(origin.exclusions[1:])
            for x in origin.exclusions
        ]
        why = listed(reasons, "or")
        part = f" from the “{options.report_on}” set" * analysis.is_split
        yield f"Another {numbers.count(origin.excluded)} were excluded{part} for having {why}."
    if options.at_limit:
        yield "Any result given only by a limit was taken to lie just beyond it."
    if options.weight:
        yield f"“{options.weight}” was used as a frequency weight."
    if summary := SUMMARY_NAMES.get(options.per_person or ""):
        yield f"Each person counted once, by their {summary} score."
    if analysis.is_split:
        lost = cohort.choosing.origin.excluded if cohort.choosing else 0
        after = f", after {numbers.count(lost)} were excluded" * bool(lost)
        yield (
            f"Results are reported for the “{options.report_on}” set. Any data-driven choice of "
            f"a model or a cut-off used only the “{options.choose_on}” set "
            f"(n = {numbers.count(analysis.choosing.size)}{after})."
        )
    if analysis.candidates and (metric := selection_metric(decision)):
        yield (
            f"“{analysis.primary.name}” was selected from {len(cohort.candidates):,} candidates "
            f"by {metric.name}{when_picked(decision)}."
        )


def _estimation(decision: Decision) -> Iterator[str]:
    analysis, choice, options = decision.analysis, decision.choice, decision.origin.options
    described, settings = description_of(analysis), analysis.settings
    if analysis.cohort.timelines:
        ends = {"at least": settings.lead, "at most": settings.window}
        worst = "lowest" if options.lower_is_positive else "highest"
        lengths = listed([f"{side} {duration_text(x)}" for side, x in ends.items() if x])
        yield joined(
            f"Each person counted once, by their {worst} score. For a case, only scores",
            lengths,
            "before the onset were eligible.",
        )
        if choice.silence:
            yield f"After an alert, others were suppressed for {duration_text(choice.silence)}."
    if analysis.cohort.follow_up:
        yield (
            f"Counts and net benefit were estimated for events {described.horizon} by the "
            f"{described.net_benefit_by} method, and the measures of discrimination and "
            "calibration by inverse probability of censoring weights."
        )
        if options.competing:
            yield f"“{options.competing}” was treated as a competing event."
    if "verification" in described.data:
        yield (
            f"The outcome was known for {numbers.count(sum(analysis.reported.observed))}, who were "
            "weighted by the inverse of their probability of verification, given the score."
        )
    if settings.prevalence:
        prevalence = numbers.threshold(settings.prevalence, True)
        yield f"Results were weighted to a prevalence of {prevalence}."
    if options.lower_is_positive and analysis.primary.units.is_risk:
        yield "Lower values indicated the outcome, so each risk was 100% minus the one predicted."
        if decision.cutoffs and not decision.found:
            yield "Cut-offs are given on that risk, and those at or above one were positive."
    elif options.lower_is_positive:
        yield "Lower values indicated the outcome, and those at or below a cut-off were positive."
    elif decision.cutoffs and not decision.found and not analysis.primary.is_test:
        yield "Scores at or above a cut-off counted as positive."
    for model in (each for each in analysis.reported.models if each.units.bins):
        yield f"“{model.name}” was counted in bins of {bin_width(model)}."


def _measures(decision: Decision) -> Iterator[str]:
    analysis = decision.analysis
    fits = (analysis.reported.fits or ())[0]
    if decision.origin.is_published:
        return
    yield "Discrimination was summarised by the area under the ROC curve (AUROC)."
    if analysis.auroc_differences:
        yield "Models were compared by their paired differences in the same people."
    if analysis.primary.units.is_risk:
        slope = ", the slope" * math.isfinite(fits.measures["calibration_slope"].value)
        curve = ", and by a logistic calibration curve with a restricted cubic spline"
        yield (
            f"Calibration was assessed by the intercept{slope} and the ratio of observed to "
            f"expected events{curve * bool(fits.smooth)}."
        )


def _benefit(decision: Decision) -> Iterator[str]:
    choice = decision.choice
    if not any(step.stated for step in choice.steps):
        return
    tests = [x.name for x in decision.analysis.reported.comparators]
    tests += [x.name for x in choice.comparators]
    can_act = decision.can_act_on_all
    others = [*["acting on everyone"] * can_act, "acting on no one", *(f"“{x}”" for x in tests)]
    yield (
        "Clinical utility was assessed by net benefit (Vickers and Elkin, 2006), against "
        f"{listed(others)}."
    )
    if not can_act:
        yield "Acting on everyone exceeded the capacity."
    if choice.comparators:
        stated = _quoted([each.name for each in choice.comparators])
        yield f"The sensitivity and specificity of {stated} were stated, and taken as exact."
    if choice.harm:
        harm = numbers.in_full(choice.harm)
        yield f"The harm of testing was taken as {harm} true positives for each person tested."


def _intervals(decision: Decision) -> Iterator[str]:
    analysis, sample = decision.analysis, decision.analysis.reported
    settings, estimator = analysis.settings, sample.estimator
    if not estimator.has_sizes:
        yield "No confidence intervals were computed, since the sample sizes were not known."
        return
    named, of_people = {}, " of people"
    if estimator.is_binomial(within_outcome=True):
        rates = "proportions" if estimator.is_binomial() else "sensitivity and specificity"
        named, of_people = (
            {"rates": f"the Wilson method for {rates}", "auroc": "the DeLong method for AUROC"},
            "",
        )
    elif analysis.cohort.has_repeats and not analysis.cohort.follow_up:
        named = {"rates": "the Wilson method at the effective sample size for proportions"}
        named["auroc"] = "the clustered variance of Obuchowski for AUROC"
    if not decision.cutoffs:
        named.pop("rates", None)
    if analysis.primary.auroc(settings.confidence).value in (0, 1):
        named["auroc"] = "a conservative bound for AUROC, since the outcomes did not overlap"
    if decision.origin.is_published:
        named.pop("auroc", None)
    intervals = f"Confidence intervals ({numbers.threshold(settings.confidence, True)})"
    if named:
        yield f"{intervals} used {listed(list(named.values()))}."
    if settings.bootstrap:
        dirichlet = " (Dirichlet draws for measures at a cut-off)"
        yield (
            f"{'The others' if named else intervals} came from {settings.bootstrap:,} bootstrap "
            f"replicates{of_people or dirichlet * bool(decision.cutoffs)}."
        )


def _savings(decision: Decision) -> Iterator[str]:
    if decision.choice.row_costs:
        yield "Savings were paired differences, with intervals by Hall's transformation."


def _optimism(decision: Decision) -> Iterator[str]:
    fitted = [x for x in decision.each_step if x.is_optimistic(x.cutoff) and x.is_chosen]
    if not fitted:
        return
    if all(each.excess(0, each.cutoff) is not None for each in fitted):
        yield (
            "Because the rule was fitted to the data on which it was assessed, its optimism was "
            "estimated by repeated split-half validation."
        )
        if any(each.cutoff.definition.maximises for each in fitted):
            yield "At a cut-off that maximised a measure, intervals were shifted to allow for it."
        elif any(each.cutoff.groups for each in fitted):
            yield "At cut-offs fitted by group, the overall intervals were shifted to allow for it."
    else:
        yield (
            "The rule was fitted to the data on which it was assessed, "
            "with no correction for optimism."
        )


def _parts(decision: Decision) -> Iterator[str]:
    analysis = decision.analysis
    if columns := [each.column for each in analysis.cohort.factors if not each.are_sites]:
        yield f"Results were also examined within the groups of {_quoted(columns)}."
    if (found := sites_of(decision)) and (pooled := found.most_pooled) > 1:
        of_all = f" of the {len(found.each):,}" * (pooled < len(found.each))
        yield (
            f"Results from {pooled:,}{of_all} sites were pooled by random-effects "
            "meta-analysis (REML, with the Hartung-Knapp adjustment)"
            f"{', with prediction intervals for a new site' * (pooled > 2)}."
        )
        if len(found.each) < len(analysis.sites):
            yield f"The smallest of the {len(analysis.sites):,} sites were first merged into one."
        if found.pooled_by("binomial"):
            yield "Rates with few errors at each site were pooled by a binomial model instead."
        if found.pooled_by("truncated"):
            yield (
                "Where a prediction interval was narrower than the Wald interval of the mean, the "
                "modified Hartung-Knapp standard error was used."
            )
        if found.held_out and not math.isnan(found.chance_useful):
            yield (
                "For the probability of being useful, each site was assessed at the cut-off fitted "
                "to the others."
            )


def methods_paragraph(decision: Decision) -> str:
    parts = (
        _people,
        _estimation,
        _measures,
        rule_methods,
        _benefit,
        _intervals,
        _savings,
        _optimism,
        _parts,
    )
    said = (sentence for part in parts for sentence in part(decision.at_step(0)))
    return joined(*said, f"Analyses were done with Cutline {version('cutline')}.")
