"""What to bear in mind when reading a review."""

import math
from collections.abc import Iterator
from dataclasses import replace

from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import TIE
from cutline.core.decision.alerts.calendar import calendar_of
from cutline.core.decision.alerts.workload import workload_of
from cutline.core.records.checking.drift import (
    WATCHED,
    checked_differently,
    checks_more_now,
    had_coarse_bins,
    is_of_the_verified,
    without_intervals,
)
from cutline.core.records.checking.new_outcomes import (
    are_recorded_rows,
    left_out_for_rivals,
    read_otherwise,
    without_people,
)
from cutline.core.records.checking.review_results import Review
from cutline.core.records.use.score_checks import assumptions
from cutline.core.report.alerts.sentences import rate
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined, listed
from cutline.core.report.warnings.alerts import alerted_beyond_bound
from cutline.core.report.warnings.checks import caveats, data_caveats
from cutline.core.report.warnings.limits import at_inclusive_limit

_NOT_ABOUT_THE_DATA = (
    "miscalibrated",
    "bound-not-sure",
    "optimistic-choice",
    "cost-blind-rule",
    "no-benefit",
    "all-or-none",
    "no-window",
)
_SAID_BY_THE_REVIEW = ("partial-verification", "ignored-option")
_COUNTED_AMONG_THE_KNOWN = ("empty-action", "rare-action")


def review_warnings(review: Review) -> list[Caveat]:
    record, decision = review.record, review.decision
    return [
        *assumptions(record, decision.analysis.cohort.scores[0]),
        *read_otherwise(record, decision.origin),
        *left_out_for_rivals(record),
        *review.measure_drift,
        *review.action_drift,
        *_limits_of_the_record(review),
        *_about_the_rows(review),
        *_missing_outcomes(review),
        *_other_conditions(review),
        *_about_the_data(review),
    ]


def _load_a_day(review: Review) -> float | None:
    """As counted, whether or not the outcomes are known. None without dates."""
    if (calendar := calendar_of(review.decision.analysis)) is None:
        return None
    if (workload := workload_of(review.decision)) and workload.alerts:
        return len(workload.alerts.rows) / len(calendar.days)
    flagged, others = review.flagged.people, review.not_flagged.people
    return calendar.people_a_day * flagged / (flagged + others)


def about_capacity(review: Review) -> Iterator[Caveat]:
    """For a review that is not by period."""
    if not (capacity := review.record.choice.capacity):
        return
    load, limit = _load_a_day(review), f"{numbers.short(capacity)} a day"
    if load is None:
        message = f"The record allows {limit}, and no dates were read to count the load by."
        advice = "Say which column gives each row's date."
        yield Caveat("capacity-not-checked", "The capacity was not checked", message, "", advice)
    elif load > capacity * (1 + TIE):
        is_alerts = review.record.data_options.onset
        what = "alerts" if is_alerts else words_of(review.decision)("{actions}")
        yield Caveat(
            "over-capacity",
            "The rule goes beyond the recorded capacity",
            f"That is {limit}. On average there were {rate(load, capacity)} {what} a day.",
        )


def _about_the_data(review: Review) -> list[Caveat]:
    """Those of the usual warnings that hold here."""
    decision, untrue = review.decision, [*_NOT_ABOUT_THE_DATA, *_SAID_BY_THE_REVIEW]
    if not review.is_even or any(each.missing_share == 1 for each in review.followed):
        untrue += _COUNTED_AMONG_THE_KNOWN
    if review.sees_one_side:
        # Among those on one side of the cut-off, a good score can seem to run the wrong way.
        untrue.append("reversed-score")
        usual = (*at_inclusive_limit(decision), *data_caveats(decision))
    else:
        triggers = replace(decision.choice, criteria=review.record.triggers)
        usual = (*caveats(decision), *alerted_beyond_bound(replace(decision, choice=triggers)))
    return [each for each in usual if each.code not in untrue]


def _limits_of_the_record(review: Review) -> Iterator[Caveat]:
    record, words = review.record, words_of(review.decision)
    if lacking := [words(WATCHED[key]) for key in without_intervals(record)]:
        message = f"The record has no interval for {listed(lacking, 'or')}."
        advice = "Judge by the figures."
        yield Caveat("not-judged", "Not everything was checked for drift", message, "", advice)
    if had_coarse_bins(record):
        message = "The record's scores were counted in bins too wide to measure it."
        yield Caveat("not-judged", "Calibration was not checked for drift", message)
    if checks_more_now(record, review.share_known):
        yield checked_differently(record, review.share_known)
    elif is_of_the_verified(record):
        yield Caveat(
            "record-of-the-verified",
            "The record describes only those who were checked",
            words(
                "So drift is judged among those with an outcome, although the share "
                "{participle} now is shown for everyone. If other {people} are checked now, "
                "that alone can look like drift."
            ),
        )


def _about_the_rows(review: Review) -> Iterator[Caveat]:
    if not review.record.is_intact:
        yield Caveat("changed", "The record was changed after it was saved", "Verify it first.")
    yield from without_people(review.record, review.decision.origin.options)
    if are_recorded_rows(review.record, review.decision.analysis.cohort):
        yield Caveat("same-data", "These are the recorded rows", "A review needs new outcomes.")


def _bias(review: Review) -> str:
    """What follows from the outcomes that are missing."""
    if review.sees_one_side:
        return "So most measures cannot be estimated. Follow up a sample of both."
    if review.decision.origin.options.correct_verification:
        return "As in the record, those with one are weighted to stand for everyone."
    if review.is_even:
        return "If outcomes are sought mainly after a flag, sensitivity looks too good."
    if not review.unbiased:
        return "That is uneven, so every measure may be biased."
    if math.isnan(review.now("ppv").value):
        return "That is uneven, so most measures are biased. The share flagged is not."
    return (
        "That is uneven, so most measures are biased. The share flagged is not, nor are PPV and "
        "NPV unless cases are likelier to be known than others."
    )


def _missing_outcomes(review: Review) -> Iterator[Caveat]:
    words = words_of(review.decision)
    if review.lacks_others:
        yield Caveat(
            "verification-bias",
            words("Everyone in this file is {participle}"),
            "Either the others were left out or the scores have shifted a long way, so most "
            "measures are withheld. Check which, and review a file that has them all.",
        )
    elif review.flagged.missing or review.not_flagged.missing:
        missing = words(
            "The outcome is missing for {flagged} of those {participle} and {others} of the "
            "others.",
            flagged=numbers.percent(review.flagged.missing_share),
            others=numbers.percent(review.not_flagged.missing_share),
        )
        title = "Outcomes are not known for everyone"
        message = joined(missing, _by_action(review), _bias(review))
        yield Caveat("verification-bias", title, message)


def _by_action(review: Review) -> str:
    if not review.is_uneven_above:
        return ""
    above = zip(review.decision.choice.actions[1:], review.followed[1:], strict=True)
    shares = [f"{numbers.percent(x.missing_share)} for “{name}”" for name, x in above if x.people]
    is_withheld = math.isnan(review.now("ppv").value)
    ppv = ", so PPV is withheld" if is_withheld else ", and PPV is weighted to allow for it"
    return f"By action it is {listed(shares)}{ppv * ('ppv' in review.unbiased)}."


def _other_conditions(review: Review) -> Iterator[Caveat]:
    yield Caveat(
        "acting-changes-outcomes",
        "Acting changes outcomes",
        words_of(review.decision)(
            "Where the rule was in use, acting may have prevented {cases} among those "
            "{participle}, or found some that would have stayed hidden. A model that works "
            "can then look worse than it is."
        ),
    )
    if review.record.choice.settings.prevalence != review.decision.choice.settings.prevalence:
        yield Caveat(
            "other-prevalence",
            "The two are weighted differently",
            joined(
                "Only one of them was reweighted to a stated prevalence, or not to the same one.",
                "So only sensitivity was checked for drift." * review.was_reweighted,
            ),
        )
