"""The results that each corrected method can change, as `differences` names them."""

from collections.abc import Callable, Collection, Iterator

from cutline.core.decision.alerts.calendar import calendar_of
from cutline.core.decision.alerts.capacity import can_act_on_all
from cutline.core.decision.comparing.alternatives import available, every_rule
from cutline.core.decision.comparing.design_effects import outcome_effects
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
from cutline.core.report.text.quantities import is_fit_extreme

ENDS = ("low", "high")
DISTANCES = ("ici", "e50", "e90", "emax", "eci", "ece")
_OF_VERDICTS = ("gain.low", "gain.high", "verdict")
_OF_REPEATS = ("*.chance_met", "*.sure", "warnings.repeated-people", "warnings.bound-not-sure")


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


def calibration_intervals(decision: Decision) -> Iterator[str]:
    if decision.analysis.settings.bootstrap:
        yield from _measures(decision, DISTANCES, ENDS)
        yield from _measures(decision, ("brier_miscalibration", "brier_discrimination"), ["low"])


def group_gaps(decision: Decision) -> Iterator[str]:
    if decision.groups:
        yield "warnings.group-gap"


def group_verdicts(decision: Decision) -> Iterator[str]:
    if decision.groups:
        yield "warnings.group-harm"
        yield from (f"models[0].groups.*.{key}" for key in ("gain.low", "gain.high", "verdict"))


def group_intervals(decision: Decision) -> Iterator[str]:
    if decision.groups:
        keys = ("average_precision", "oe_ratio", "calibration_slope", "brier")
        yield from (f"models*.groups.*.measures.{key}.{end}" for key in keys for end in ENDS)
        yield from _criteria(decision, keys, ENDS)
        yield from ("models[0].groups.*.verdict", "warnings.group-harm")


def small_weights(decision: Decision) -> Iterator[str]:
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


def optimism(decision: Decision) -> Iterator[str]:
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


def typed_cutoff(decision: Decision) -> Iterator[str]:
    if fitted_matches(decision):
        yield from ("warnings.optimistic-choice", "warnings.cost-blind-rule")


def _observed_risks(decision: Decision, applies: Callable[[Model], bool]) -> Iterator[str]:
    for index, model in enumerate(decision.analysis.reported.models):
        if applies(model):
            yield f"models[{index}].point.observed_at_threshold.*"
            yield from ["policy.steps*.observed_at_threshold.*"] * (not index)


def skewed(decision: Decision) -> Iterator[str]:
    return _observed_risks(decision, lambda model: model.distribution.spline.unit is not None)


def points(decision: Decision) -> Iterator[str]:
    return _observed_risks(decision, is_points_score)


def extreme_fits(decision: Decision) -> Iterator[str]:
    for at, step in enumerate(decision.each_step):
        for index in range(len(step.cutoffs)):
            if is_fit_extreme(step, index):
                yield from [f"models[{index}].point.observed_at_threshold.*"] * (not at)
                own = f"policy.steps[{at}].observed_at_threshold.*", "warnings.miscalibrated"
                yield from own * (not index)


def noticed_repeats(decision: Decision) -> Iterator[str]:
    if any(each.code == "repeated-people" for each in decision.origin.notes):
        yield from _OF_REPEATS


def extra_rows(decision: Decision) -> Iterator[str]:
    if any(each.code == "extra-rows" for each in decision.origin.notes):
        yield from _OF_REPEATS


def single_tests(decision: Decision) -> Iterator[str]:
    if decision.found and any(decision.found.searches):
        yield from ("policy.steps*.single_tests*.gain.*", "warnings.simpler-rule")


def overdrawn_sites(decision: Decision) -> Iterator[str]:
    every = (x for step in decision.each_step if (sites := sites_of(step)) for x in sites.each)
    if any(is_overdrawn(each.point, outcome) for each in every for outcome in (0, 1)):
        yield from ("*sites*", "warnings.sites-differ")


def harm_today(decision: Decision) -> Iterator[str]:
    if decision.choice.harm:
        yield "current_practice.net_benefit"


def harm_at_later_steps(decision: Decision) -> Iterator[str]:
    for step in range(1, len(decision.steps)) if decision.choice.harm else ():
        yield f"policy.steps[{step}].*"


def rounded_rivals(decision: Decision) -> Iterator[str]:
    if decision.choice.round_to and len(decision.cutoffs) > 1:
        yield from (f"models[{index}].*" for index in range(1, len(decision.cutoffs)))
        yield from ("comparisons*", "policies*", "evpi")


def capped_shared(decision: Decision) -> Iterator[str]:
    if decision.choice.capacity and decision.choice.by:
        yield "policy.*against_one_cutoff*"


def matched_shared(decision: Decision) -> Iterator[str]:
    if decision.choice.by and any(x.rule == FIXED and not x.stated for x in decision.choice.steps):
        yield "policy.*against_one_cutoff*"


def reweighted_savings(decision: Decision) -> Iterator[str]:
    if decision.choice.row_costs and decision.analysis.settings.prevalence is not None:
        yield from ("policy.cost.*.saving.low", "policy.cost.*.saving.high")


def new_site_oe(decision: Decision) -> Iterator[str]:
    if decision.analysis.settings.prevalence is not None:
        yield "sites.oe_ratio*.new_*"


def daily_load(decision: Decision) -> Iterator[str]:
    calendar = calendar_of(decision.analysis)
    if calendar and calendar.people != calendar.dated:
        yield from ("capacity.*day*", "alerts.*day*")


def reweighted_sites(decision: Decision) -> Iterator[str]:
    if decision.analysis.sites and decision.analysis.settings.prevalence is not None:
        yield from ("sites*", "warnings.site-harm", "warnings.sites-differ")


def fitted_at_sites(decision: Decision) -> Iterator[str]:
    if is_held_out(decision):
        yield from ("sites*", "warnings.site-harm", "warnings.sites-differ")


def everyone_alerted(decision: Decision) -> Iterator[str]:
    analysis, choice = decision.analysis, decision.choice
    if analysis.cohort.timelines and not can_act_on_all(analysis, choice):
        yield from ("*.gain.*", "*.verdict", "sites.chance_useful", "*.chance_best", "evpi")
        codes = ("group-harm", "site-harm", "sites-differ", "no-benefit")
        yield from (f"warnings.{code}" for code in codes)


def other_actions(decision: Decision) -> Iterator[str]:
    choice = decision.choice
    if choice.current_rule and choice.current_rule.actions != choice.actions:
        yield "*current_practice*"


def harm_before_second_test(decision: Decision) -> Iterator[str]:
    if decision.choice.harm and decision.choice.second_test:
        yield from ("models*", "policy.steps[0].*", "policies*", "cutoffs*", "best_*", "evpi")
        yield from ("subgroups*", "sites*", "current_practice.*", "criteria*", "equally_good*")
        yield from ("candidates*", "warnings.*-harm", "warnings.sites-differ")


def misses_by_group(decision: Decision) -> Iterator[str]:
    if any(each.group and each.is_contradicted for each in every_target(decision)):
        yield "warnings.too-few-missed"


def stretched_range(decision: Decision) -> Iterator[str]:
    if decision.choice.current_cutoff is not None or not (
        decision.cutoffs and equally_good(decision)
    ):
        yield "equally_good*"


def has_censored_bound(decision: Decision) -> bool:
    is_bounded = any(each.rule.bound is not None for step in decision.steps for each in step)
    return is_bounded and decision.analysis.cohort.follow_up is not None


def repeats_a_code(decision: Decision) -> bool:
    """Whether a code for all columns is also given for one, as `with_earlier_codes` does."""
    codes = decision.origin.options.missing
    return any("=" in each and each.rpartition("=")[2] in codes for each in codes)


def unseen_cases(decision: Decision) -> Iterator[str]:
    if not decision.steps:
        return
    cohort, choice = decision.analysis.cohort, decision.choice
    places = ["current_practice.*"]
    if cohort.has_repeats or not choice.is_one_cutoff:
        yield from ("evpi", "*chance_best")
        places += ["policies*", "*net_benefit_difference", "policy.*"]
    if cohort.has_repeats:
        yield from _criteria(decision, [each.key for each in POINT_MEASURES], ENDS)
        yield from ("warnings.bound-not-sure", "warnings.group-gap", "*sites*")
        places += ["*.point.*", "cutoffs*"]
    yield from (f"{place}.{end}" for place in (*places, "*saving") for end in ENDS)


def small_counts(decision: Decision) -> Iterator[str]:
    if decision.steps and (decision.groups or decision.analysis.sites):
        yield from (f"*{x}*.{key}" for x in ("groups", "sites") for key in _OF_VERDICTS)
        yield from ("*sites*chance*", "warnings.*-harm", "warnings.sites-differ")


def uncertain_optimism(decision: Decision) -> Iterator[str]:
    if any(decision.is_optimistic(each) for step in decision.steps for each in step):
        yield from ("evpi", "*chance_best", "*.evpi")


def bounds_by_group(decision: Decision) -> Iterator[str]:
    if any(step[0].groups and decision.is_optimistic(step[0]) for step in decision.steps):
        yield from ("*.corrected", "*.corrected.*", "*.chance_met", "warnings.bound-not-sure")
        yield from _criteria(decision, [each.key for each in POINT_MEASURES], ENDS)


def uneven_weights(decision: Decision) -> Iterator[str]:
    if decision.steps and outcome_effects(decision.analysis.reported) != (1, 1):
        yield from (*small_counts(decision), *group_gaps(decision))
        yield from (f"*sites*.{key}*" for key in ("sensitivity", "specificity"))


def criteria_by_group(decision: Decision) -> Iterator[str]:
    for index, criterion in enumerate(decision.choice.criteria):
        if criterion.every_group and (decision.unjudged or len(criterion.bounds) > 1):
            yield f"criteria[{index}].*"


def gaps_beside_biased_groups(decision: Decision) -> Iterator[str]:
    if any(each.reason != "no one" for each in decision.uncounted):
        yield "warnings.group-gap"


def contradicted_criteria(decision: Decision) -> Iterator[str]:
    for index, finding in enumerate(decision.findings):
        is_stated = decision.choice.settings.prevalence is not None
        if finding.is_contradicted or (is_stated and finding.criterion.measure == "prevalence"):
            yield f"criteria[{index}].*"


def load_without_times(decision: Decision) -> Iterator[str]:
    cohort = decision.analysis.cohort
    if cohort.follow_up and cohort.left_out and cohort.left_out.known.all():
        yield "capacity.*day*"
