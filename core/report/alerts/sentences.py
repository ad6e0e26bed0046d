"""What counts as caught, how many alerts that takes, and what a capacity does to the cut-off."""

import math

from cutline.core.decision.alerts.calendar import calendar_of
from cutline.core.decision.alerts.counting import Alerts
from cutline.core.decision.alerts.workload import Workload, workload_of
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.rounding import down_and_up
from cutline.core.options import Settings
from cutline.core.options.durations import duration_text
from cutline.core.options.parsing import IN_A_YEAR
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.sentences import cutoff_text
from cutline.core.report.text.words import Words, joined, listed

BEYOND = " (beyond our capacity)"
"""After the name of a rule in a table."""
LONG_STAYS = "Those who stay longer have more chances of a false alert, so length of stay matters."
CARE_GIVEN = (
    "Care that was given in time may have prevented an onset, making a true alert look false."
)
_KEPT_ELSEWHERE = (
    "we took {kept} that kept within that in “{choose_on}”. In “{report_on}” it does not"
)
_NOT_ENOUGH = "we moved it as far as the other cut-offs allow, which is not far enough"
# By whether there is a window, and whether there is a lead.
_IN_TIME = {
    (True, True): "between {window} and {lead} before onset",
    (True, False): "in the {window} before onset",
    (False, True): "at least {lead} before onset",
    (False, False): "at any time before onset",
}


def in_time(settings: Settings) -> str:
    """As in "in the 12 hours before onset"."""
    window, lead = (duration_text(each or 0) for each in (settings.window, settings.lead))
    template = _IN_TIME[settings.window is not None, bool(settings.lead)]
    return template.format(window=window if settings.lead else window.removeprefix("1 "), lead=lead)


def caught(settings: Settings, words: Words) -> str:
    is_limited = settings.window is not None or bool(settings.lead)
    return words(
        "{A_case} counts as caught if the score reaches the cut-off {when}.{otherwise} {A_person} "
        "without {condition} counts as falsely alerted if their score ever reaches it.",
        when=in_time(settings),
        otherwise=" An alert at any other time does not count." * is_limited,
    )


def silenced(silence: float | None, words: Words) -> str:
    if not silence:
        return "Every score that reaches the cut-off raises an alert."
    template = "After an alert, the same {person} raises no other for {silence}."
    return words(template, silence=duration_text(silence))


def definitions(decision: Decision) -> str:
    """Empty without timelines."""
    if decision.analysis.cohort.timelines is None:
        return ""
    words = words_of(decision)
    return joined(
        caught(decision.analysis.settings, words), silenced(decision.choice.silence, words)
    )


def rate(value: float, bound: float | None = None) -> str:
    """Of alerts, with enough digits to be read against a bound."""
    return numbers.beside(numbers.short(value, 2), value, () if bound is None else (bound,))


def _alerts(count: str) -> str:
    return f"{count} {'alert' if count == '1' else 'alerts'}"


def a_day(decision: Decision, count: str) -> str:
    """As in "20 alerts a day" or "20 referrals a day"."""
    words = words_of(decision.at_step(0))
    if words.counts == "timelines":
        return f"{_alerts(count)} a day"
    if len(decision.steps) > 1:
        done = listed(words.participles[1:], "or")
        return words(
            "{count} {who} {done} a day",
            count=count,
            who=words("{person}" if count == "1" else "{people}"),
            done=done,
        )
    return words("1 {action} a day" if count == "1" else "{count} {actions} a day", count=count)


def capacity_a_day(decision: Decision) -> str:
    """One that is not a whole number a day was probably stated for a longer period."""
    capacity = decision.choice.capacity or 0
    for period, in_a_year in IN_A_YEAR.items():
        count = capacity * IN_A_YEAR["day"] / in_a_year
        if abs(count - round(count)) < 1e-9:
            if period == "day":
                return a_day(decision, f"{count:,.0f}")
            # Rounded up, it could equal a load that exceeds it.
            daily = float(down_and_up(capacity, 3 if capacity < 100 else 5)[0])
            return f"{a_day(decision, numbers.in_full(daily))} ({count:,.0f} a {period})"
    return a_day(decision, numbers.in_full(capacity))


def per_day(decision: Decision, workload: Workload) -> str:
    return a_day(decision, rate(workload.per_day or 0, workload.capacity))


def warning_time(alerts: Alerts) -> tuple[str, str]:
    """The median, and the middle half. Both are empty if no case is caught."""
    if math.isnan(alerts.lead_time[1]):
        return "", ""
    low, median, high = (duration_text(each, roughly=True) for each in alerts.lead_time)
    if low.split()[1].rstrip("s") == high.split()[1].rstrip("s"):
        low = low.split()[0]
    return median, f"{low} to {high}"


def _daily(decision: Decision, workload: Workload) -> str:
    calendar, words = calendar_of(decision.analysis), words_of(decision)
    if workload.per_day is None:
        return ""
    is_reweighted = decision.choice.settings.prevalence is not None
    if decision.choice.volume is None and calendar and not is_reweighted:
        template = "Over the file's {days:,} days, the rule raises about {load}, counting repeats."
        return words(template, days=len(calendar.days), load=per_day(decision, workload))
    people = words.counted(float(f"{workload.people_a_day:.3g}"), "person", "new")
    load = per_day(decision, workload)
    stated = " and the stated prevalence" * is_reweighted
    return f"With {people} a day{stated}, the rule raises about {load}, counting repeats."


def _by_action(decision: Decision, alerts: Alerts) -> str:
    pairs = zip(decision.choice.actions[1:], alerts.by_action, strict=True)
    shares = [f"{numbers.percent(count / alerts.total)} are for “{name}”" for name, count in pairs]
    return f"Of the alerts, {listed(shares)}." * (len(shares) > 1)


def against_capacity(decision: Decision) -> str:
    """On how many of the file's days it was exceeded. Empty without dates or a capacity."""
    workload = decision.choice.capacity and workload_of(decision)
    if not workload or decision.approximate or not calendar_of(decision.analysis):
        return ""
    if (exceeded := workload.days_exceeded) is None or workload.on_each_day is None:
        return (
            "These figures are for the volume or prevalence that was stated, so the file cannot "
            "show on how many days the capacity would be exceeded."
        )
    return (
        f"The capacity of {capacity_a_day(decision)} would have been exceeded on "
        f"{f'{exceeded:,}' if exceeded else 'none'} of the file's {len(workload.on_each_day):,} "
        f"days, and the busiest would have had {numbers.count(round(workload.on_each_day.max()))}."
    )


def burden(decision: Decision) -> str:
    """The alerts that it takes, and how long before onset they come."""
    workload, words = workload_of(decision), words_of(decision)
    if workload is None or (alerts := workload.alerts) is None:
        return against_capacity(decision)
    if not alerts.total:
        return "It raises no alerts."
    template = "{often} a day for every 100 {people} being watched"
    often = alerts.per_100_person_days
    if math.isnan(often):
        template, often = "{often} per 100 {people}", 100 * alerts.per_person
    template += ", or {each} for each {case} caught" * bool(alerts.caught)
    load = words(template, often=_alerts(rate(often)), each=_alerts(rate(alerts.per_case_caught)))
    daily = _daily(decision, workload)
    return joined(
        daily,
        f"{'That is' if daily else 'The rule raises'} {load}.",
        _by_action(decision, alerts),
        against_capacity(decision),
        _how_early(alerts, words),
    )


def _how_early(alerts: Alerts, words: Words) -> str:
    if math.isnan(alerts.lead_time[1]):
        return ""
    low, median, high = (duration_text(each, roughly=True) for each in alerts.lead_time)
    typical = words("When {a_case} is caught, the warning is typically {median}.", median=median)
    spread = f"For a quarter of them it is {low} or less, and for a quarter {high} or more."
    return joined(typical, spread * (low != high))


def capacity_reason(decision: Decision) -> str:
    """Empty without a capacity."""
    decision = decision.at_step(0)
    if decision.choice.capacity is None or not decision.cutoffs:
        return ""
    most, uncapped = f"We can handle at most {capacity_a_day(decision)}", decision.cutoff.uncapped
    if uncapped is None:
        workload = workload_of(decision)
        is_beyond = workload is None or workload.is_beyond_capacity
        return f"{most}." if is_beyond else f"{most}, and on average this rule keeps within that."
    called_for = f"a cut-off of {cutoff_text(decision, uncapped)}"
    if math.isinf(uncapped.level):
        called_for = "acting on everyone"
    best = "best" if uncapped.definition.maximises else "nearest"
    kept = f"the {best} {'round ' * bool(decision.choice.round_to)}cut-off"
    took = f"we took {kept} that keeps within that on an average day"
    if (workload := workload_of(decision)) is not None and workload.is_beyond_capacity:
        is_stopped = any(decision.cutoff.level == x[0].level for x in decision.steps[1:])
        is_split = decision.analysis.is_split and not is_stopped
        took = words_of(decision)(_KEPT_ELSEWHERE if is_split else _NOT_ENOUGH, kept=kept)
    costs = f"For “{decision.choice.action}”, the costs" if decision.steps[1:] else "Those costs"
    moved = [f"“{x.choice.action}”" for x in decision.each_step[1:] if x.cutoff.uncapped]
    return joined(
        f"{costs} alone would call for {called_for}. {most}, so {took}.",
        f"The cut-off for {listed(moved)} had to move with it." * bool(moved),
    )


def figures(decision: Decision) -> tuple[tuple[str, str], ...]:
    """For the window, each as a value and what it is. They are dots while a drag waits for them."""
    workload, words = workload_of(decision), words_of(decision)
    alerts = workload.alerts if workload else None
    names = ["alerts a day", words("per 100 {person}-days"), words("for each {case} caught")]
    if workload is None or alerts is None:
        return tuple((numbers.PENDING, name) for name in (*names, "of warning"))
    values = workload.per_day, alerts.per_100_person_days, alerts.per_case_caught
    shown = [
        "–" if value is None or math.isnan(value) else rate(value, bound)
        for value, bound in zip(values, (workload.capacity, None, None), strict=True)
    ]
    if workload.per_day is None:
        shown[0], names[0] = rate(100 * alerts.per_person), words("alerts per 100 {people}")
    median, middle = warning_time(alerts)
    warning = median or "–", f"of warning ({middle})" if median else "of warning"
    return (*zip(shown, names, strict=True), warning)
