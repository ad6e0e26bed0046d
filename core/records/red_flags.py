"""Common mistakes between training a model and using it. A new one is a function in CHECKS."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from cutline.core.data.caveat import Caveat
from cutline.core.data.covariates import UNKNOWN
from cutline.core.data.small_groups import SMALLEST
from cutline.core.decision.comparing.groups import sensitivity_gaps
from cutline.core.decision.decision import Decision
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.records.cutoffs import stored_columns
from cutline.core.records.details import Details
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.quantities import excluded_share, miscalibration, selection_metric
from cutline.core.report.text.words import listed
from cutline.core.report.warnings.checks import at_every_step

MANY_LEFT_OUT = 0.1
OUTDATED_WORDING = Caveat(
    "outdated-wording",
    "The choice has moved since the reasons were written",
    "The drafted sentences follow it, but the author's own words may describe an earlier choice.",
)
_CAN_EXCEED_ONE = {
    *("oe_ratio", "calibration_slope", "calibration_intercept", "eci", "log_loss"),
    *("lr_positive", "lr_negative", "diagnostic_odds_ratio", "expected_cost"),
}
_SAME_METRIC = {
    "auroc": ("auc", "rocauc", "aucroc", "cstatistic", "areaundertheroccurve"),
    "logloss": ("crossentropy", "binarycrossentropy", "negativeloglikelihood"),
    "averageprecision": ("ap", "auprc", "prauc"),
    "sensitivity": ("recall",),
    "ppv": ("precision",),
}
_SAME_AS = {"same-rows": "optimistic-choice", "uncalibrated-risks": "miscalibrated"}
"""The warning that a red flag says again in a statistician's terms."""
_TAKEN_AT_FACE_VALUE = {
    "low at cut-off": "The model understates risk at this cut-off, "
    "yet the cut-off takes its risks at face value.",
    "high at cut-off": "The model overstates risk at this cut-off, "
    "yet the cut-off takes its risks at face value.",
    "low": "The model understates risk on average, yet the cut-off takes its risks at face value.",
    "high": "The model overstates risk on average, yet the cut-off takes its risks at face value.",
    "extreme": "The model gives risks that are too extreme, "
    "yet the cut-off takes its risks at face value.",
    "timid": "The model gives risks that are too timid, "
    "yet the cut-off takes its risks at face value.",
}


def _metric(text: str) -> str:
    """One spelling for all the names that a user may give a metric."""
    key = re.sub(r"[\W_]|score", "", text.casefold())
    return next((name for name, others in _SAME_METRIC.items() if key in others), key)


def _other_metric(decision: Decision, details: Details) -> Iterator[Caveat]:
    chosen_by, justified_by = details.selection_metric.strip(), details.test_metric.strip()
    if not chosen_by and (metric := selection_metric(decision)) is not None:
        chosen_by = metric.name
    justified_by = justified_by or ("net benefit" if decision.comparison else "")
    title = "Chosen by one metric and justified by another"
    if chosen_by and justified_by and _metric(chosen_by) != _metric(justified_by):
        yield Caveat(
            "metric-mismatch",
            title,
            f"The model was picked by “{chosen_by}”, but its use rests on “{justified_by}”. "
            "The best by one need not be the best by the other.",
        )
    elif decision.cutoff.definition.basis == "cost-blind" and decision.comparison:
        yield Caveat(
            "metric-mismatch",
            title,
            f"The cut-off was picked by “{sentences.rule_title(decision.cutoff.rule)}”, which "
            "ignores the costs that its net benefit rests on.",
        )


def _same_rows(decision: Decision, details: Details) -> Iterator[Caveat]:
    analysis = decision.analysis
    chosen = ["the cut-off" if decision.choice.is_one_cutoff else "the rule's numbers"]
    chosen *= any(decision.is_optimistic(step[0]) for step in decision.steps)
    chosen += ["the model"] * (selection_metric(decision) is not None and not analysis.is_split)
    if chosen:
        yield Caveat(
            "same-rows",
            "Chosen and reported on the same rows",
            f"These rows were used to pick {listed(chosen)}, which may flatter the results.",
        )


def _poor_calibration(decision: Decision, details: Details) -> Iterator[Caveat]:
    if decision.cutoff.definition.trusts_risks and (fault := miscalibration(decision)):
        title = "Probabilities are used despite poor calibration"
        yield Caveat("uncalibrated-risks", title, _TAKEN_AT_FACE_VALUE[fault])


def _hidden_subgroup(decision: Decision, details: Details) -> Iterator[Caveat]:
    lagging = [gap.group for gap in sensitivity_gaps(decision.subgroups, decision.uncounted)]
    comparison = decision.comparison
    helps = comparison and comparison.policies[0].net_benefit > comparison.best_default.net_benefit
    worse = [f"“{x.label}”" for x in decision.groups if x in lagging or (helps and x.is_harmed)]
    if worse:
        yield Caveat(
            "hidden-subgroup",
            "The average hides a subgroup",
            f"The rule does clearly worse in {listed(worse)} than the overall figures suggest.",
        )


def _many_left_out(decision: Decision, details: Details) -> Iterator[Caveat]:
    if (share := excluded_share(decision)) >= MANY_LEFT_OUT:
        yield Caveat(
            "many-left-out",
            "Many rows were left out",
            f"The results say nothing about {numbers.percent(share)} of those in the file, "
            "and the rule will meet others like them.",
        )


def _rare_labels(decision: Decision, details: Details) -> Iterator[Caveat]:
    covariates = decision.analysis.cohort.covariates
    for stored in filter(lambda each: each.labels, stored_columns(decision)):
        column = covariates.labels[stored.name]
        rows = np.bincount(column.codes[column.codes != UNKNOWN], minlength=len(column.labels))
        if rare := int(np.count_nonzero(rows < SMALLEST)):
            yield Caveat(
                "rare-labels",
                f"The record lists rare labels of “{column.name}”",
                f"It keeps every label, so that new rows can be checked. Of those, {rare:,} "
                f"{'is' if rare == 1 else 'are'} in fewer than {SMALLEST} rows, so make sure that "
                "none tells who someone is.",
            )


def _impossible_bounds(decision: Decision, details: Details) -> Iterator[Caveat]:
    """Not refused, since the first release recorded such bounds."""
    for each in (*decision.choice.criteria, *details.triggers):
        if each.measure not in _CAN_EXCEED_ONE and (bound := max(each.bounds)) > 1:
            yield Caveat(
                "impossible-bound",
                "A criterion or trigger has a bound that cannot be reached",
                f"“{MEASURES[each.measure].name}” is never above 1, and its bound is "
                f"{numbers.in_full(bound)}. Bounds are fractions, so 5% is 0.05.",
            )


CHECKS: tuple[Callable[..., Iterator[Caveat]], ...] = (
    _impossible_bounds,
    _other_metric,
    _same_rows,
    _poor_calibration,
    _hidden_subgroup,
    _many_left_out,
    _rare_labels,
)


def red_flags(decision: Decision, details: Details) -> tuple[Caveat, ...]:
    checks = (partial(check, details=details) for check in CHECKS)
    return tuple(flag for check in checks for flag in at_every_step(decision, check))


def not_repeated(flags: Sequence[Caveat], warnings: Sequence[Caveat]) -> list[Caveat]:
    """For a list that has the warnings too."""
    codes = {each.code for each in warnings}
    return [each for each in flags if _SAME_AS.get(each.code) not in codes]
