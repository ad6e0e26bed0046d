"""The keys `alerts` and `capacity`. Each is there only if it applies."""

from cutline.core.decision.alerts.workload import Workload, workload_of
from cutline.core.decision.decision import Decision
from cutline.core.options.durations import HOURS_IN
from cutline.core.report.json_values import Json, number

COUNTS = ("total", "in_window", "too_early", "too_late", "without_event", "caught_but_silenced")


def workload(decision: Decision) -> Json:
    if (found := workload_of(decision)) is None:
        return {"alerts": None} if decision.analysis.cohort.timelines else {}
    return {
        **({"alerts": _alerts(decision, found)} if found.alerts else {}),
        **({"capacity": _capacity(decision, found)} if found.capacity else {}),
    }


def _alerts(decision: Decision, found: Workload) -> Json:
    alerts, choice = found.alerts, decision.choice
    assert alerts is not None
    clock = alerts.timelines.clock

    def in_clock(hours: float | None) -> float | None:
        return None if hours is None else number(round(hours / HOURS_IN[clock], 12))

    return {
        **{key: getattr(alerts, key) for key in COUNTS},
        "per_100_person_days": number(alerts.per_100_person_days),
        "per_person": number(alerts.per_person),
        "per_case_caught": number(alerts.per_case_caught),
        "per_day": number(found.per_day),
        "clock": clock,
        "lead_time": dict(
            zip(("q1", "median", "q3"), map(in_clock, alerts.lead_time), strict=True)
        ),
        "window": in_clock(choice.settings.window),
        "lead": in_clock(choice.settings.lead or 0),
        "silence": in_clock(choice.silence or 0),
        "actions": [
            {"name": name, "total": total}
            for name, total in zip(choice.actions[1:], alerts.by_action, strict=True)
        ],
        "groups": [
            {
                "name": ward.name,
                "total": ward.alerts,
                "per_100_person_days": number(ward.per_100_person_days),
                "per_day": found.per_day and found.per_day * ward.share,
            }
            for ward in found.wards
        ],
    }


def _capacity(decision: Decision, found: Workload) -> Json:
    uncapped = decision.cutoff.uncapped
    return {
        "limit": found.capacity,
        "per_day": number(found.per_day),
        "is_met": not found.is_beyond_capacity,
        "is_binding": uncapped is not None,
        "threshold_by_costs": uncapped and number(uncapped.threshold),
        "days": None if found.on_each_day is None else len(found.on_each_day),
        "days_exceeded": found.days_exceeded,
    }
