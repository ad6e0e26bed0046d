"""A review as tables, plain text and JSON."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from cutline.core.data.estimate import Estimate
from cutline.core.decision.alerts.workload import workload_of
from cutline.core.decision.criteria import Finding
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.records.checking.review_results import Review
from cutline.core.records.format.versions import Json
from cutline.core.records.record import Record
from cutline.core.report import json_report
from cutline.core.report.alerts.as_json import workload
from cutline.core.report.alerts.sentences import rate
from cutline.core.report.json_values import estimate as estimate_json
from cutline.core.report.tables.criteria_table import finding_cells, whom_criteria_count
from cutline.core.report.tables.measure_tables import estimate_cell, measure_title
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined

_STATES = {"met": "Holds", "not met": "Fired", "uncertain": "Uncertain"}


def _cell(review: Review, key: str, estimate: Estimate) -> Cell:
    if math.isnan(estimate.value) and (review.sees_one_side or review.is_uneven_above):
        return Cell(numbers.NOT_ESTIMABLE, colour="muted")
    return beside_triggers(review.record, key, estimate, words_of(review.decision).base)


def beside_triggers(record: Record, key: str, estimate: Estimate, base: int) -> Cell:
    """With enough digits to show which side of each trigger's bound it is on."""
    bounds = tuple(x for each in record.triggers if each.measure == key for x in each.bounds)
    return estimate_cell(estimate, MEASURES[key].form, base, bounds)


def _table(title: str, titles: tuple[str, str, str], rows: Iterable[Row], note: str = "") -> Table:
    return Table(title, (Column(titles[0], 1.7), *map(Column, titles[1:])), tuple(rows), note)


def triggers_tables(
    record: Record, values: Sequence[tuple[Finding, Cell]], base: int
) -> list[Table]:
    """One table, or none if the record has no triggers."""
    rows = (Row(finding_cells(x, base, value, _STATES[x.status])) for x, value in values)
    note = whom_criteria_count(record.choice)
    return [_table("Triggers", ("Must hold", "Now", "Status"), rows, note)] * bool(values)


def triggers_summary(findings: Sequence[Finding]) -> str:
    if not findings:
        return "This record sets no triggers, so none can fire. Judge by the figures."
    unsure = sum(each.status == "uncertain" for each in findings)
    fired, total = sum(each.status == "not met" for each in findings), len(findings)
    verdict = f"{fired} of {total} triggers fired: look at this decision again."
    return joined(
        verdict if fired else f"0 of {total} triggers fired.",
        f"{unsure} cannot be judged with confidence." if unsure else "",
    )


def alert_rates(review: Review) -> tuple[float, float] | None:
    """Per 100 person-days, as recorded and now. None unless the record is of alerts."""
    found, then = workload_of(review.decision), review.record.evaluation.get("alerts")
    if not (found and found.alerts and then):
        return None
    before = then["per_100_person_days"]
    return math.nan if before is None else before, found.alerts.per_100_person_days


def tables(review: Review) -> list[Table]:
    words, measures = words_of(review.decision), []
    for key in review.measures:
        cells = (_cell(review, key, each) for each in (review.recorded(key), review.now(key)))
        measures.append(Row((Cell(measure_title(MEASURES[key], words)), *cells)))
    if rates := alert_rates(review):
        cells = (Cell(rate(each)) for each in rates)
        measures.append(Row((Cell(words("Alerts per 100 {person}-days")), *cells)))
    sides = {
        "{Participle}": review.flagged,
        "{Other_participle}"
        if review.decision.steps[1:]
        else "Not {participle}": review.not_flagged,
    }
    followed = [
        Row((Cell(words(name)), Cell(numbers.count(side.known)), Cell(numbers.count(side.missing))))
        for name, side in sides.items()
    ]
    triggers = [(x, _cell(review, x.criterion.measure, x.estimate)) for x in review.findings]
    actions = [
        Row((Cell(f"“{name}”: {key}"), *(estimate_cell(each, "share") for each in pair)))
        for name, results in review.by_action()
        for key, pair in results.items()
    ]
    note = joined(
        words("Each with its {interval}, where it has one."),
        "The cut-off was fitted to the study, so the recorded figures are a little too good. "
        "The check for drift allows for that." * review.is_flattered,
    )
    whom = whom_criteria_count(review.decision.choice)
    known = "Outcome known" if review.decision.analysis.cohort.follow_up is None else "Followed up"
    return [
        *triggers_tables(review.record, triggers, words.base),
        _table("Then and now", ("Measure", "Recorded", "Now"), measures, joined(note, whom)),
        *[_table("Each action", ("Action", "Recorded", "Now"), actions)] * bool(actions),
        _table("Outcomes by flag", (words("{People}"), known, "Outcome missing"), followed),
    ]


def as_json(review: Review) -> Json:
    sides = {"flagged": review.flagged, "not_flagged": review.not_flagged}
    return {
        "data": {
            "n": numbers.json_count(review.decision.sample.rows().size),
            "excluded": numbers.json_count(review.decision.origin.excluded),
        },
        "point": json_report.cells(review.decision.point, review.decision.cutoff),
        "measures": {
            key: {
                "recorded": estimate_json(review.recorded(key)),
                "now": estimate_json(review.now(key)),
            }
            for key in review.measures
        },
        "actions": [
            {"name": name}
            | {
                key: {"recorded": estimate_json(then), "now": estimate_json(now)}
                for key, (then, now) in results.items()
            }
            for name, results in review.by_action()
        ],
        "outcomes": {
            name: {key: numbers.json_count(count) for key, count in asdict(side).items()}
            for name, side in sides.items()
        },
        **workload(review.decision),
    }
