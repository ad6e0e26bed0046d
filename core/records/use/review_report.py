"""A review as tables, plain text and JSON."""

import math
import textwrap
from dataclasses import asdict

from cutline.core.data.estimate import Estimate
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.records.format.versions import Json
from cutline.core.records.use.reviewing import Review
from cutline.core.report import json_report
from cutline.core.report.tables.comparison_tables import STATUS_COLOURS, criterion_text
from cutline.core.report.tables.measure_tables import estimate_cell, interval_name
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.terminal import WIDTH, plain_table
from cutline.core.report.text import numbers
from cutline.core.report.text.people import base_of, per, words_of

_STATES = {"met": "Holds", "not met": "Fired", "uncertain": "Uncertain"}


def _cell(review: Review, key: str, estimate: Estimate) -> Cell:
    if math.isnan(estimate.value) and review.sees_one_side:
        return Cell(numbers.NOT_ESTIMABLE, colour="muted")
    return estimate_cell(estimate, MEASURES[key].form, base_of(review.decision.analysis))


def summary(review: Review) -> str:
    findings = review.findings
    if not findings:
        return "This record sets no triggers, so none can fire. Judge by the figures."
    unsure = sum(each.status == "uncertain" for each in findings)
    fired = f"{len(review.fired)} of {len(findings)} triggers fired"
    fired += ": look at this decision again." if review.fired else "."
    return fired + f" {unsure} cannot be judged with confidence." * bool(unsure)


def tables(review: Review) -> list[Table]:
    analysis, words = review.decision.analysis, words_of(review.decision)
    measures = []
    for key in review.measures:
        name = MEASURES[key].name + f" {per(analysis)}" * (MEASURES[key].form == "per base")
        cells = (_cell(review, key, each) for each in (review.recorded(key), review.now(key)))
        measures.append(Row((Cell(name), *cells)))
    sides = {"{Participle}": review.flagged, "Not {participle}": review.not_flagged}
    followed = [
        Row((Cell(words(name)), Cell(numbers.count(side.known)), Cell(numbers.count(side.missing))))
        for name, side in sides.items()
    ]
    triggers = [
        Row(
            (
                Cell(criterion_text(each.criterion, base_of(analysis))),
                _cell(review, each.criterion.measure, each.estimate),
                Cell(
                    _STATES[each.status],
                    f"worst in {each.group}" if each.group else "",
                    STATUS_COLOURS[each.status],
                ),
            )
        )
        for each in review.findings
    ]

    def table(title: str, titles: tuple[str, str, str], rows: list[Row], note: str = "") -> Table:
        columns = (Column(titles[0], 1.7), *map(Column, titles[1:]))
        return Table(title, columns, tuple(rows), note)

    note = f"Each with its {interval_name(review.decision)}, where it has one."
    return [
        *[table("Triggers", ("Must hold", "Now", "Status"), triggers)] * bool(triggers),
        table("Then and now", ("Measure", "Recorded", "Now"), measures, note),
        table(
            "Outcomes by flag", (words("{People}"), "Outcome known", "Outcome missing"), followed
        ),
    ]


def as_text(review: Review) -> str:
    name = review.decision.analysis.cohort.origin.name
    paragraphs = [f"Record {review.record.short_digest} on {name}. {summary(review)}"]
    paragraphs += [f"Warning: {each.title}. {each.message}" for each in review.warnings]
    first, *warnings = (textwrap.fill(each, WIDTH) for each in paragraphs)
    return "\n\n".join([first, *map(plain_table, tables(review)), *warnings])


def as_json(review: Review) -> Json:
    cohort = review.decision.analysis.cohort
    sides = {"flagged": review.flagged, "not_flagged": review.not_flagged}
    return {
        "record": review.record.digest,
        "data": {
            "n": numbers.json_count(cohort.size),
            "excluded": numbers.json_count(cohort.origin.excluded),
        },
        "point": json_report.cells(review.decision.point, review.decision.cutoff),
        "measures": {
            key: {
                "recorded": json_report.estimate(review.recorded(key)),
                "now": json_report.estimate(review.now(key)),
            }
            for key in review.measures
        },
        "outcomes": {
            name: {key: numbers.json_count(count) for key, count in asdict(side).items()}
            for name, side in sides.items()
        },
        "triggers": [
            asdict(each.criterion)
            | {
                "fired": each.status == "not met",
                "status": each.status,
                "group": each.group,
                "estimate": json_report.estimate(each.estimate),
            }
            for each in review.findings
        ],
        "warnings": [
            {"code": each.code, "message": f"{each.title}. {each.message}"}
            for each in review.warnings
        ],
    }
