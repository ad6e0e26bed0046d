"""The methods corrected since earlier records were made, and the results that each one touches.

`verify` reports a change in those results as a correction. Any other change is a difference.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from cutline.core.decision.decision import Decision
from cutline.core.records.checking import affected
from cutline.core.records.checking.differences import Difference, keyed
from cutline.core.records.record import Record
from cutline.core.report.warnings.checks import caveats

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
    | dict.fromkeys(("totals-differ", "crossed-levels", "numbered-labels"), 13)
    | dict.fromkeys(("group-left-out", "poor-recalibration", "possible-code", "all-or-none"), 14)
    | dict.fromkeys(("doubtful-scale", "doubtful-units", "alerted-beyond-bound"), 15)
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


CORRECTIONS = (
    Correction(
        2,
        "Under censoring, a rule's bound is now met in the counts that are reported. The recorded "
        "cut-off was checked by the earlier search, and the same rule may give another today.",
        replayed=affected.has_censored_bound,
    ),
    Correction(
        2, "Each group's sensitivity is now tested against the others'.", affected.group_gaps
    ),
    Correction(
        2, "A group's gain and its verdict now rest on a closed form.", affected.group_verdicts
    ),
    Correction(
        2, "A typed cut-off now gets the warnings of a rule that gives it.", affected.typed_cutoff
    ),
    Correction(
        2, "The optimism of a fitted cut-off is now allowed for in full.", affected.optimism
    ),
    Correction(
        2,
        "Weights below 1 no longer distort AUPRC, calibration or intervals.",
        affected.small_weights,
    ),
    Correction(
        2,
        "The intervals of ICI, ECE and the like now allow for noise, and can reach 0.",
        affected.calibration_intervals,
    ),
    Correction(
        3,
        "The intervals of a group's measures now have closed forms, and its verdict allows in full "
        "for the number of tests.",
        affected.group_intervals,
    ),
    Correction(
        4, "A skewed marker's smooth curve is now fitted on a logarithmic scale.", affected.skewed
    ),
    Correction(
        5, "The net benefit of today's rule now bears the test's harm.", affected.harm_today
    ),
    Correction(6, "Rounding now applies to the primary score alone.", affected.rounded_rivals),
    Correction(
        6,
        "Cut-offs by group are now set against one that no capacity limits.",
        affected.capped_shared,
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
        replayed=affected.repeats_a_code,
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
        affected.reweighted_sites,
    ),
    Correction(
        7, "Today's actions are now matched by name wherever they can be.", affected.other_actions
    ),
    Correction(
        7, "The test's harm now counts at the first cut-off alone.", affected.harm_at_later_steps
    ),
    Correction(
        8,
        "Each site is now counted at the recorded cut-off, even if fitted.",
        affected.fitted_at_sites,
    ),
    Correction(
        8,
        "Each of a person's scores now counts even in a row that lacks another, and a pathway or "
        "costs by row go by their summary, such as the highest. They were checked on complete rows "
        "and by the first score, so the same rule may give other counts today.",
        replayed=lambda decision: decision.origin.options.earlier_reduction,
    ),
    Correction(
        8,
        "Alerting on everyone now fits a capacity only if all its alerts do.",
        affected.everyone_alerted,
    ),
    Correction(
        9,
        "Typed cut-offs by group are now set against one that finds as many of the same cases.",
        affected.matched_shared,
    ),
    Correction(
        9,
        "A saving's interval now takes a stated prevalence as known.",
        affected.reweighted_savings,
    ),
    Correction(
        9,
        "With a stated prevalence, observed / expected has no range at a new site.",
        affected.new_site_oe,
    ),
    Correction(
        9, "Numbers a day now take in the dates of rows that were left out.", affected.daily_load
    ),
    Correction(
        9, "The risk at a value of a points score is now counted, not smoothed.", affected.points
    ),
    Correction(
        10,
        "No risk is now read from a smooth curve that has run off to 0 or 1.",
        affected.extreme_fits,
    ),
    Correction(10, "Repeats of a cross-validation are now noticed.", affected.noticed_repeats),
    Correction(
        10, "A pathway's test now shares the optimism of its own number.", affected.single_tests
    ),
    Correction(
        10, "Under censoring, a site that missed no one is now pooled.", affected.overdrawn_sites
    ),
    Correction(
        11,
        "Before a second test, the first one's harm is now on the cut-off's own scale.",
        affected.harm_before_second_test,
    ),
    Correction(
        11, "A range of equally good cut-offs now has no deep dip.", affected.stretched_range
    ),
    Correction(
        11, "A group's target is now checked against the misses seen.", affected.misses_by_group
    ),
    Correction(
        12, "A row with no score and no outcome is no longer a repeat.", affected.extra_rows
    ),
    Correction(
        13,
        "Where few cases were missed, or lie between two rules, intervals now allow for more.",
        affected.unseen_cases,
    ),
    Correction(
        13, "A group or site with few errors is now judged more cautiously.", affected.small_counts
    ),
    Correction(
        13, "The chance of being best now takes optimism as uncertain.", affected.uncertain_optimism
    ),
    Correction(
        13,
        "Intervals now allow for the optimism of targets met by group.",
        affected.bounds_by_group,
    ),
    Correction(
        14,
        "Groups and sites now allow for missed cases that carry larger weights than those found.",
        affected.uneven_weights,
    ),
    Correction(
        14,
        "The worst group for a criterion is now one left out, or else that nearest to a bound.",
        affected.criteria_by_group,
    ),
    Correction(15, "More spellings of a unit are now recognised.", lambda _: ["models*.unit"]),
    Correction(
        15,
        "A group counted on only one side of the cut-off is now compared at its best, if at all.",
        affected.gaps_beside_biased_groups,
    ),
    Correction(
        14,
        "A criterion is no longer met against the misses seen, or by a stated prevalence.",
        affected.contradicted_criteria,
    ),
    Correction(
        14, "Numbers a day now count people with no follow-up time.", affected.load_without_times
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
