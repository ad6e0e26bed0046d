"""The methods corrected since earlier records were made, and the results that each one touches.

`verify` reports a change in those results as a correction. Any other change is a difference.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

from cutline.core.decision.alerts.calendar import calendar_of
from cutline.core.decision.alerts.capacity import can_act_on_all
from cutline.core.decision.comparing.alternatives import available, every_rule
from cutline.core.decision.comparing.equivalent import equally_good, fitted_matches
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.targets import every_target
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.sites.effects import is_overdrawn
from cutline.core.decision.sites.held_out import is_held_out
from cutline.core.decision.sites.results import sites_of
from cutline.core.evidence.measures.model_measures import MODEL_MEASURES
from cutline.core.evidence.measures.point_measures import POINT_MEASURES
from cutline.core.evidence.measures.points_scores import is_points_score
from cutline.core.evidence.model import Model
from cutline.core.records.checking.differences import Difference, keyed
from cutline.core.records.record import Record
from cutline.core.report.text.quantities import is_fit_extreme
from cutline.core.report.warnings.checks import caveats

ENDS = ("low", "high")
DISTANCES = ("ici", "e50", "e90", "emax", "eci", "ece")
_OF_REPEATS = ("*.chance_met", "*.sure", "warnings.repeated-people", "warnings.bound-not-sure")
CORRECTED = "Some methods have been corrected since it was made, which is no fault in the record:"
ON_SCREEN = (
    "Some methods have been corrected since it was made, so a few intervals and warnings on screen "
    "may differ from its pages."
)
NEW_WARNING = "Today it would warn: {title}. {message}"

WARNINGS_SINCE = (
    dict.fromkeys(
        ("bound-not-sure", "fills-capacity", "partial-verification", "censored-at-horizon"), 2
    )
    | {"repeated-people": 3, "too-few-missed": 6, "serial-dates": 8, "at-inclusive-limit": 9}
    | {"altered-ids": 10}
    | dict.fromkeys(("extra-rows", "rows-differ", "comparator-coding", "coarse-bins"), 12)
    | dict.fromkeys(("rival-not-compared", "reversed-comparator", "picked-by-simpler-rule"), 12)
    | dict.fromkeys(("levels-by-place", "falling-levels"), 12)
    | dict.fromkeys(("totals-differ", "crossed-levels"), 13)
    | dict.fromkeys(("row-names", "shared-heading"), 11)
    | dict.fromkeys(("uneven-follow-up", "unfair-rival", "onsets-stop"), 11)
    | dict.fromkeys(
        ("misreading", "limits-left-out", "never-under-half", "hidden-rows", "other-labels"), 4
    )
)
"""Warnings that an earlier record may lack, each with the revision that brought it."""


@dataclass(frozen=True)
class Correction:
    revision: int
    """The first value of `METHODS` that has it."""
    sentence: str
    places: Callable[[Decision], Iterable[str]] = lambda _: ()
    """The results that it can change here, as `differences` names them. A * is any text."""
    replayed: Callable[[Decision], bool] = lambda _: False
    """Whether `verify` follows the earlier method for this decision, so that nothing changes."""

    def covering(self, decision: Decision, found: Iterable[Difference]) -> list[Difference]:
        pattern = "|".join(re.escape(each).replace(r"\*", ".*") for each in self.places(decision))
        return [each for each in found if re.fullmatch(pattern, each.place, re.DOTALL)]


def _measures(decision: Decision, keys: Collection[str], parts: Collection[str]) -> Iterator[str]:
    """Parts of the estimates of whole models: overall, in groups and in criteria."""
    yield from (f"models*.measures.{key}.{part}" for key in keys for part in parts)
    yield from _criteria(decision, keys, parts)


def _criteria(decision: Decision, keys: Collection[str], parts: Collection[str]) -> Iterator[str]:
    for index, criterion in enumerate(decision.choice.criteria):
        if criterion.measure in keys:
            yield from (f"criteria[{index}].estimate.{part}" for part in parts)
            if "value" in parts or criterion.applies_to == "interval":
                yield f"criteria[{index}].status"
                if criterion.every_group:
                    yield from (f"criteria[{index}].group", f"criteria[{index}].estimate.*")


def _calibration_intervals(decision: Decision) -> Iterator[str]:
    if decision.analysis.settings.bootstrap:
        yield from _measures(decision, DISTANCES, ENDS)
        yield from _measures(decision, ("brier_miscalibration", "brier_discrimination"), ["low"])


def _group_gaps(decision: Decision) -> Iterator[str]:
    if decision.groups:
        yield "warnings.group-gap"


def _group_verdicts(decision: Decision) -> Iterator[str]:
    if decision.groups:
        yield "warnings.group-harm"
        yield from (f"models[0].groups.*.{key}" for key in ("gain.low", "gain.high", "verdict"))


def _group_intervals(decision: Decision) -> Iterator[str]:
    if decision.groups:
        keys = ("average_precision", "oe_ratio", "calibration_slope", "brier")
        yield from (f"models*.groups.*.measures.{key}.{end}" for key in keys for end in ENDS)
        yield from _criteria(decision, keys, ENDS)
        yield from ("models[0].groups.*.verdict", "warnings.group-harm")


def _small_weights(decision: Decision) -> Iterator[str]:
    analysis = decision.analysis
    cohorts = filter(None, (analysis.cohort, analysis.cohort.choosing))
    if not any(each.weight is not None and each.weight.min() < 1 for each in cohorts):
        return
    yield from _measures(decision, ("auprc", *DISTANCES), ("value", *ENDS))
    yield "models[*].point.observed_at_threshold.*"
    if any(min(sample.observed) < 1 for sample in (analysis.reported, *analysis.groups)):
        yield from _measures(decision, [each.key for each in MODEL_MEASURES], ENDS)
    if min(*analysis.reported.observed, *analysis.choosing.observed) < 1:
        yield "comparisons[*].auroc_difference.*"


def _optimism(decision: Decision) -> Iterator[str]:
    if not decision.analysis.settings.bootstrap:
        return
    rules = [(f"models[{i}].point", cutoff) for i, cutoff in enumerate(decision.cutoffs)]
    rules += [(f"cutoffs.{each.rule}", each.cutoff) for each in available(every_rule(decision))]
    for place, cutoff in rules:
        if decision.is_optimistic(cutoff):
            yield from (f"{place}.optimism", f"{place}.net_benefit_corrected")
    if any(map(decision.is_optimistic, decision.cutoffs)):
        yield from ("evpi", "policies[*].chance_best")
        for end in ENDS:
            yield from (f"policies[*].net_benefit.{end}", f"*].net_benefit_difference.{end}")
        yield from _criteria(decision, [each.key for each in POINT_MEASURES], ENDS)


def _typed_cutoff(decision: Decision) -> Iterator[str]:
    if fitted_matches(decision):
        yield from ("warnings.optimistic-choice", "warnings.cost-blind-rule")


def _observed_risks(decision: Decision, applies: Callable[[Model], bool]) -> Iterator[str]:
    for index, model in enumerate(decision.analysis.reported.models):
        if applies(model):
            yield f"models[{index}].point.observed_at_threshold.*"
            yield from ["policy.steps*.observed_at_threshold.*"] * (not index)


def _skewed(decision: Decision) -> Iterator[str]:
    return _observed_risks(decision, lambda model: model.distribution.spline.unit is not None)


def _points(decision: Decision) -> Iterator[str]:
    return _observed_risks(decision, is_points_score)


def _extreme_fits(decision: Decision) -> Iterator[str]:
    for at, step in enumerate(decision.each_step):
        for index in range(len(step.cutoffs)):
            if is_fit_extreme(step, index):
                yield from [f"models[{index}].point.observed_at_threshold.*"] * (not at)
                own = f"policy.steps[{at}].observed_at_threshold.*", "warnings.miscalibrated"
                yield from own * (not index)


def _noticed_repeats(decision: Decision) -> Iterator[str]:
    if any(each.code == "repeated-people" for each in decision.origin.notes):
        yield from _OF_REPEATS


def _extra_rows(decision: Decision) -> Iterator[str]:
    if any(each.code == "extra-rows" for each in decision.origin.notes):
        yield from _OF_REPEATS


def _single_tests(decision: Decision) -> Iterator[str]:
    if decision.found and any(decision.found.searches):
        yield from ("policy.steps*.single_tests*.gain.*", "warnings.simpler-rule")


def _overdrawn_sites(decision: Decision) -> Iterator[str]:
    every = (x for step in decision.each_step if (sites := sites_of(step)) for x in sites.each)
    if any(is_overdrawn(each.point, outcome) for each in every for outcome in (0, 1)):
        yield from ("*sites*", "warnings.sites-differ")


def _harm_today(decision: Decision) -> Iterator[str]:
    if decision.choice.harm:
        yield "current_practice.net_benefit"


def _harm_at_later_steps(decision: Decision) -> Iterator[str]:
    for step in range(1, len(decision.steps)) if decision.choice.harm else ():
        yield f"policy.steps[{step}].*"


def _rounded_rivals(decision: Decision) -> Iterator[str]:
    if decision.choice.round_to and len(decision.cutoffs) > 1:
        yield from (f"models[{index}].*" for index in range(1, len(decision.cutoffs)))
        yield from ("comparisons*", "policies*", "evpi")


def _capped_shared(decision: Decision) -> Iterator[str]:
    if decision.choice.capacity and decision.choice.by:
        yield "policy.*against_one_cutoff*"


def _matched_shared(decision: Decision) -> Iterator[str]:
    if decision.choice.by and any(x.rule == FIXED and not x.stated for x in decision.choice.steps):
        yield "policy.*against_one_cutoff*"


def _reweighted_savings(decision: Decision) -> Iterator[str]:
    if decision.choice.row_costs and decision.analysis.settings.prevalence is not None:
        yield from ("policy.cost.*.saving.low", "policy.cost.*.saving.high")


def _new_site_oe(decision: Decision) -> Iterator[str]:
    if decision.analysis.settings.prevalence is not None:
        yield "sites.oe_ratio*.new_*"


def _daily_load(decision: Decision) -> Iterator[str]:
    calendar = calendar_of(decision.analysis)
    if calendar and calendar.people != calendar.dated:
        yield from ("capacity.*day*", "alerts.*day*")


def _reweighted_sites(decision: Decision) -> Iterator[str]:
    if decision.analysis.sites and decision.analysis.settings.prevalence is not None:
        yield from ("sites*", "warnings.site-harm", "warnings.sites-differ")


def _fitted_at_sites(decision: Decision) -> Iterator[str]:
    if is_held_out(decision):
        yield from ("sites*", "warnings.site-harm", "warnings.sites-differ")


def _everyone_alerted(decision: Decision) -> Iterator[str]:
    analysis, choice = decision.analysis, decision.choice
    if analysis.cohort.timelines and not can_act_on_all(analysis, choice):
        yield from ("*.gain.*", "*.verdict", "sites.chance_useful", "*.chance_best", "evpi")
        codes = ("group-harm", "site-harm", "sites-differ", "no-benefit")
        yield from (f"warnings.{code}" for code in codes)


def _other_actions(decision: Decision) -> Iterator[str]:
    choice = decision.choice
    if choice.current_rule and choice.current_rule.actions != choice.actions:
        yield "*current_practice*"


def _harm_before_second_test(decision: Decision) -> Iterator[str]:
    if decision.choice.harm and decision.choice.second_test:
        yield from ("models*", "policy.steps[0].*", "policies*", "cutoffs*", "best_*", "evpi")
        yield from ("subgroups*", "sites*", "current_practice.*", "criteria*", "equally_good*")
        yield from ("candidates*", "warnings.*-harm", "warnings.sites-differ")


def _misses_by_group(decision: Decision) -> Iterator[str]:
    if any(each.group and each.is_contradicted for each in every_target(decision)):
        yield "warnings.too-few-missed"


def _stretched_range(decision: Decision) -> Iterator[str]:
    if decision.choice.current_cutoff is not None or not (
        decision.cutoffs and equally_good(decision)
    ):
        yield "equally_good*"


def _has_censored_bound(decision: Decision) -> bool:
    is_bounded = any(each.rule.bound is not None for step in decision.steps for each in step)
    return is_bounded and decision.analysis.cohort.follow_up is not None


def _repeats_a_code(decision: Decision) -> bool:
    """Whether a code for all columns is also given for one, as `with_earlier_codes` does."""
    codes = decision.origin.options.missing
    return any("=" in each and each.rpartition("=")[2] in codes for each in codes)


def _paired_draws(decision: Decision) -> Iterator[str]:
    cohort = decision.analysis.cohort
    if not (decision.analysis.settings.bootstrap and decision.steps):
        return
    is_censored, places = cohort.follow_up is not None, []
    if cohort.has_repeats or (is_censored and not decision.choice.is_one_cutoff):
        yield from ("evpi", "*chance_best")
        places += ["policies*", "*net_benefit_difference", "policy.*"]
    if cohort.has_repeats:
        yield from _criteria(decision, [each.key for each in POINT_MEASURES], ENDS)
        places += ["*.point.*", "cutoffs*"]
    places += ["current_practice.*"] * (cohort.has_repeats or is_censored)
    yield from (f"{place}.{end}" for place in places for end in ENDS)


CORRECTIONS = (
    Correction(
        2,
        "Under censoring, a rule's bound is now met in the counts that are reported. The recorded "
        "cut-off was checked by the earlier search, and the same rule may give another today.",
        replayed=_has_censored_bound,
    ),
    Correction(2, "Each group's sensitivity is now tested against the others'.", _group_gaps),
    Correction(2, "A group's gain and its verdict now rest on a closed form.", _group_verdicts),
    Correction(2, "A typed cut-off now gets the warnings of a rule that gives it.", _typed_cutoff),
    Correction(2, "The optimism of a fitted cut-off is now allowed for in full.", _optimism),
    Correction(
        2, "Weights below 1 no longer distort AUPRC, calibration or intervals.", _small_weights
    ),
    Correction(
        2,
        "The intervals of ICI, ECE and the like now allow for noise, and can reach 0.",
        _calibration_intervals,
    ),
    Correction(
        3,
        "The intervals of a group's measures now have closed forms, and its verdict allows in full "
        "for the number of tests.",
        _group_intervals,
    ),
    Correction(4, "A skewed marker's smooth curve is now fitted on a logarithmic scale.", _skewed),
    Correction(5, "The net benefit of today's rule now bears the test's harm.", _harm_today),
    Correction(6, "Rounding now applies to the primary score alone.", _rounded_rivals),
    Correction(
        6, "Cut-offs by group are now set against one that no capacity limits.", _capped_shared
    ),
    Correction(
        6,
        "A rule's columns are now read as a score is, with its scale and any column of units. They "
        "were checked as plain numbers, and the same rule may give other counts today.",
        replayed=lambda decision: decision.origin.options.plain_covariates,
    ),
    Correction(
        6,
        "The outcome's code for unknown now stays a real value in a rule's column, or one of "
        "groups, that has values on both sides of it. It was checked as unknown there too.",
        replayed=_repeats_a_code,
    ),
    Correction(
        6,
        "A person in two groups at one time is now put in the lowest, or the first in alphabetical "
        "order. They were checked in the order of the file's rows.",
        replayed=lambda decision: decision.origin.options.ties_in_file_order,
    ),
    Correction(
        7,
        "A stated prevalence is now that of a new site. The sites studied keep their own.",
        _reweighted_sites,
    ),
    Correction(7, "Today's actions are now matched by name wherever they can be.", _other_actions),
    Correction(7, "The test's harm now counts at the first cut-off alone.", _harm_at_later_steps),
    Correction(
        8, "Each site is now counted at the recorded cut-off, even if fitted.", _fitted_at_sites
    ),
    Correction(
        8,
        "Each of a person's scores now counts even in a row that lacks another, and a pathway or "
        "costs by row go by their summary, such as the highest. They were checked on complete rows "
        "and by the first score, so the same rule may give other counts today.",
        replayed=lambda decision: decision.origin.options.earlier_reduction,
    ),
    Correction(
        8, "Alerting on everyone now fits a capacity only if all its alerts do.", _everyone_alerted
    ),
    Correction(
        9,
        "Typed cut-offs by group are now set against one that finds as many of the same cases.",
        _matched_shared,
    ),
    Correction(
        9, "A saving's interval now takes a stated prevalence as known.", _reweighted_savings
    ),
    Correction(
        9, "With a stated prevalence, observed / expected has no range at a new site.", _new_site_oe
    ),
    Correction(9, "Numbers a day now take in the dates of rows that were left out.", _daily_load),
    Correction(9, "The risk at a value of a points score is now counted, not smoothed.", _points),
    Correction(
        10, "No risk is now read from a smooth curve that has run off to 0 or 1.", _extreme_fits
    ),
    Correction(10, "Repeats of a cross-validation are now noticed.", _noticed_repeats),
    Correction(10, "A pathway's test now shares the optimism of its own number.", _single_tests),
    Correction(10, "Under censoring, a site that missed no one is now pooled.", _overdrawn_sites),
    Correction(
        11,
        "Before a second test, the first one's harm is now on the cut-off's own scale.",
        _harm_before_second_test,
    ),
    Correction(11, "A range of equally good cut-offs now has no deep dip.", _stretched_range),
    Correction(11, "A group's target is now checked against the misses seen.", _misses_by_group),
    Correction(12, "A row with no score and no outcome is no longer a repeat.", _extra_rows),
    Correction(
        13,
        "With repeated people or censoring, intervals now allow for cases that were not seen.",
        _paired_draws,
    ),
)


def corrections_since(record: Record) -> list[Correction]:
    return [each for each in CORRECTIONS if each.revision > record.provenance.methods]


def without_corrections(
    record: Record, decision: Decision, found: list[Difference]
) -> tuple[list[Difference], str]:
    """The differences that no correction explains, and a list of those that one does."""
    sentences, places = [], set()
    for correction in corrections_since(record):
        covered = correction.covering(decision, found)
        if covered or correction.replayed(decision):
            sentences.append(correction.sentence)
        found = [each for each in found if each not in covered]
        places |= {each.place for each in covered}
    given = keyed(record.evaluation.get("warnings"), "code")
    sentences += [
        NEW_WARNING.format(title=each.title, message=each.with_advice)
        for each in caveats(decision)
        if f"warnings.{each.code}" in places
        or (WARNINGS_SINCE.get(each.code, 0) > record.provenance.methods and each.code not in given)
    ]
    return found, "\n- ".join([CORRECTED, *sentences]) if sentences else ""
