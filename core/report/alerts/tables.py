"""Where the alerts fall: against the onset, among the actions and on each ward."""

import math
from dataclasses import replace

from cutline.core.decision.alerts.workload import Workload, workload_of
from cutline.core.decision.decision import Decision
from cutline.core.report.alerts import sentences
from cutline.core.report.tables.table import Cell, Column, Row, Table, heading
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined


def _daily(workload: Workload, share: float) -> list[Cell]:
    """No cell if the alerts a day are not known."""
    return [] if workload.per_day is None else [Cell(sentences.rate(workload.per_day * share))]


def _timing_table(decision: Decision, workload: Workload) -> Table:
    alerts, words, settings = workload.alerts, words_of(decision), decision.analysis.settings
    assert alerts is not None

    def row(name: str, count: int) -> Row:
        share = numbers.percent(count / alerts.total) if alerts.total else ""
        return Row((Cell(name), Cell(f"{count:,}"), Cell(share)))

    rows = [
        row(words("In time, for {a_person} with {condition}"), alerts.in_window),
        *[row("Too early", alerts.too_early)] * (settings.window is not None),
        *[row("Too late", alerts.too_late)] * bool(settings.lead),
        row(words("For {a_person} without {condition}"), alerts.without_event),
        Row(row("All alerts", alerts.total).cells, "chosen"),
    ]
    if len(decision.steps) > 1:
        rows += [heading("By action"), *map(row, decision.choice.actions[1:], alerts.by_action)]
    hidden = words(
        "Of the {caught} caught, {count:,} reached the cut-off in time but raised no alert then, "
        "because of the silence after an earlier one.",
        caught=words.counted(alerts.caught, "case"),
        count=alerts.caught_but_silenced,
    )
    if not alerts.caught_but_silenced:
        hidden = words("Every {case} caught raised an alert in time, despite the silence.")
    own = "An alert for one action does not silence one for a stronger action."
    has_silence = bool(decision.choice.silence)
    note = joined(hidden * has_silence, own * (has_silence and len(decision.steps) > 1))
    columns = Column("When they come", 3), Column("Alerts"), Column("Share")
    return Table("The alerts in the study", columns, tuple(rows), note)


def _wards_table(decision: Decision, workload: Workload) -> Table:
    words, column = words_of(decision), decision.analysis.cohort.factors[-1].column
    if decision.analysis.is_split and decision.choice.volume is None:
        # The people a day are of both parts, and a split is often by site.
        workload = replace(workload, people_a_day=None)
    rows = (
        Row(
            (
                Cell(ward.name),
                Cell(f"{ward.alerts:,}"),
                Cell(
                    "" if math.isnan(often := ward.per_100_person_days) else sentences.rate(often)
                ),
                *_daily(workload, ward.share),
            )
        )
        for ward in workload.wards
    )
    columns = [Column(column, 1.6), Column("Alerts"), Column(words("Per 100 {person}-days"), 1.8)]
    columns += [Column("A day")] * (workload.per_day is not None)
    note = words("Each alert counts in the group that the {person} was in at the time.")
    if decision.choice.settings.prevalence is not None:
        note = joined(note, "The rates are for the stated prevalence, and the counts are not.")
    return Table("Alerts in each group", tuple(columns), tuple(rows), note)


def alert_tables(decision: Decision) -> dict[str, Table]:
    """None without timelines, or while a drag waits for the alerts."""
    workload = workload_of(decision)
    if workload is None or workload.alerts is None:
        return {}
    wards = {"wards": _wards_table(decision, workload)} if workload.wards else {}
    return {"alerts": _timing_table(decision, workload), **wards}
