"""What the counts of alerts can hide, and a capacity that is not kept."""

from collections.abc import Iterator, Sequence

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Cohort
from cutline.core.data.estimate import TIE
from cutline.core.decision.alerts.calendar import calendar_of, reported_a_day
from cutline.core.decision.alerts.workload import workload_of
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.report.alerts import sentences
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.sentences import is_test_result

BEYOND_CHANCE = 1e-4
MANY_SILENCED = 0.2
"""As a share of the cases caught."""
LONGEST_CALENDAR = 20
"""In years. Dates that span more have probably been shifted, to hide who people are."""
THIN_ENDS, FEWEST_FOR_THIN_ENDS = 1.2, 50
"""The factor by which the busy days exceed the average, and the people that it takes to tell."""


def beyond_capacity(decision: Decision) -> Iterator[Caveat]:
    workload = decision.choice.capacity and workload_of(decision)
    if not workload or not workload.is_beyond_capacity:
        return
    first = decision.at_step(0)
    advice = "Make the cut-off stricter, or set it by your costs, which the capacity then limits."
    if first.cutoff.definition.basis == "preference" or not first.cutoff.is_one_number:
        advice = "Make the cut-offs stricter until it fits, with a margin."
    if is_test_result(first):
        advice = "The test has no stricter cut-off, so test fewer people or raise the capacity."
    if decision.choice.row_costs:
        advice = "Scale down the cost of a miss until it fits, with a margin."
    yield Caveat(
        "over-capacity",
        "The rule goes beyond the capacity",
        f"It leads to about {sentences.per_day(first, workload)}, and the capacity is "
        f"{sentences.capacity_a_day(first)}.",
        advice=advice,
    )


def doubtful_dates(decision: Decision) -> Iterator[Caveat]:
    choice, calendar = decision.choice, calendar_of(decision.analysis)
    is_used = choice.volume is None and (choice.capacity or decision.analysis.cohort.timelines)
    if not (calendar and is_used):
        return
    if (years := len(calendar.days) / 365.25) > LONGEST_CALENDAR:
        yield Caveat(
            "shifted-dates",
            f"The dates span {years:.0f} years",
            "If they were shifted to hide who people are, the numbers a day are far too low.",
            advice="State the volume, which then takes the place of the calendar.",
        )
    elif empty := calendar.span - len(calendar.days):
        yield Caveat(
            "gap-in-dates",
            "The dates have a long gap",
            f"The numbers a day are over {len(calendar.days):,} days, and leave out {empty:,} "
            "that lie in long stretches with no scores.",
            advice="Check for mistyped dates, or state the volume.",
        )
    if calendar.busy_over_average >= THIN_ENDS and calendar.dated >= FEWEST_FOR_THIN_ENDS:
        yield Caveat(
            "thin-dates",
            "The numbers a day are probably too low",
            f"They are averages over {len(calendar.days):,} days, but the start or the end of the "
            f"file has few scores. The middle {calendar.busy_days:,} days have "
            f"{calendar.busy_over_average:.1f} times the average.",
            advice="State the volume, which then takes the place of the calendar.",
        )
    elif (busier := reported_a_day(decision.analysis) / calendar.people_a_day) >= THIN_ENDS:
        yield Caveat(
            "thin-dates",
            "The numbers a day are probably too low",
            words_of(decision)(
                "They are averages over both parts of the split, but “{report_on}” has {times} "
                "times as many {people} a day.",
                times=f"{busier:.1f}",
            ),
            advice="State the volume, which then takes the place of the calendar.",
        )


def no_window(decision: Decision) -> Iterator[Caveat]:
    if decision.analysis.cohort.timelines and decision.analysis.settings.window is None:
        yield Caveat(
            "no-window",
            "A warning counts however early it comes",
            words_of(decision)(
                "{A_case} counts as caught however long before the onset the alert came."
            ),
            advice="Set the window: the earliest warning that would still be useful.",
        )


def unscored_cases(decision: Decision) -> Iterator[Caveat]:
    model, words = decision.analysis.primary, words_of(decision)
    if model.units.lowest is not None and (count := model.at(model.units.lowest).fn):
        yield Caveat(
            "no-score-in-time",
            f"{words.counted(count, 'case')} had no score in time",
            f"They had none {sentences.in_time(decision.analysis.settings)}, so they count as "
            "missed at every cut-off. Only acting on everyone from the start, with no alert, "
            "would reach them.",
        )


def _after_last_case(parts: Sequence[Cohort]) -> int:
    """The people who began after the last case did, if they are too many for chance."""
    dated = [(each.day, each.event) for each in parts if each.day is not None]
    last = max(np.fmax.reduce(day[event], initial=-np.inf) for day, event in dated)
    # That every case falls before them. Part by part, since one may have been enriched with cases.
    chance = np.prod([(1 - np.mean(day > last)) ** event.sum() for day, event in dated])
    later = sum(int(np.count_nonzero(day > last)) for day, _ in dated)
    return later if chance < BEYOND_CHANCE else 0


@cached
def _without_onsets(analysis: Analysis) -> tuple[int, str]:
    """Those people in the whole file or, if it has more, in the named part of a split."""
    rows, options = analysis.cohort, analysis.cohort.origin.options
    if not options.onset or rows.day is None:
        return 0, ""
    tried = [("", [rows])]
    if rows.choosing:
        own = (options.report_on or "", [rows]), (options.choose_on or "", [rows.choosing])
        tried = [("", [rows, rows.choosing]), *own]
    return max(((_after_last_case(x), name) for name, x in tried), key=lambda each: each[0])


def onsets_stop(decision: Decision) -> Iterator[Caveat]:
    (later, part), words = _without_onsets(decision.analysis), words_of(decision)
    if later:
        yield Caveat(
            "onsets-stop",
            "The latest onsets may not have been entered yet",
            words(
                "None of the last {later} has one, which chance would not explain. They count as "
                "not having {condition}, so the rule may look worse than it is.",
                later=words.counted(later, "individual") + f" in “{part}”" * bool(part),
            ),
            advice="Leave those people out until their outcomes are in.",
        )


def silenced_catches(decision: Decision) -> Iterator[Caveat]:
    workload = decision.choice.silence and workload_of(decision)
    alerts, words = workload.alerts if workload else None, words_of(decision.at_step(0))
    if alerts and 0 < MANY_SILENCED * alerts.caught <= alerts.caught_but_silenced:
        yield Caveat(
            "caught-but-silenced",
            "The silence hides many of the catches",
            f"Of the {words.counted(alerts.caught, 'case')} that count as caught, "
            f"{alerts.caught_but_silenced:,} would raise no alert in time, because an earlier one "
            "had silenced it.",
            advice="Try a shorter silence.",
        )


def alerted_beyond_bound(decision: Decision) -> Iterator[Caveat]:
    """A case with no alert in time counts as not flagged, but one at another time is still work."""
    if decision.analysis.cohort.timelines is None or not decision.cutoffs:
        return
    first = decision.at_step(0)
    bounds = [x.bound for x in first.cutoff.rule.targets if x.definition.measure == "flagged"]
    bounds += [x.at_most for x in decision.choice.criteria if x.measure == "flagged"]
    kept = [x for x in bounds if x is not None and first.point.shares.flagged <= x + TIE]
    if not (kept and (workload := workload_of(decision)) and (alerts := workload.alerts)):
        return
    if (share := alerts.share_alerted) > min(kept) + TIE:
        yield Caveat(
            "alerted-beyond-bound",
            words_of(first)("More {people} are alerted than the limit allows"),
            words_of(first)(
                "Counting {cases} whose only alerts come too early or too late, {share} are "
                "alerted, and the limit is {bound}.",
                share=numbers.percent(share, bounds=(min(kept),)),
                bound=numbers.threshold(min(kept), True),
            ),
            advice="Make the limit stricter, or state a capacity, which counts every alert.",
        )


def limits_of_a_study(decision: Decision) -> Iterator[Caveat]:
    """They hold of any such data, so they are for whoever signs, and not among the warnings."""
    options, words = decision.origin.options, words_of(decision)
    if options.onset:
        message = words(f"{sentences.LONG_STAYS} {sentences.CARE_GIVEN}")
        yield Caveat("past-alerts", "Past data are only a guide to live alerts", message)
    elif options.per_person == ("min" if options.lower_is_positive else "max"):
        message = words("The more scores {a_person} has, the worse their worst is likely to be.")
        yield Caveat("worst-score", words("{People} with many scores are flagged more"), message)
