"""The acceptance criteria, and whether each is met."""

from cutline.core.decision.choice import Criterion
from cutline.core.decision.comparing.ratio_sweep import RatioSweep
from cutline.core.decision.criteria import WORST_FIRST, Finding, overall
from cutline.core.decision.decision import Decision
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.report.tables.measure_tables import estimate_cell
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.people import base_of
from cutline.core.report.text.words import capital, joined, listed

STATUS_COLOURS = {"met": "good", "not met": "bad", "uncertain": "caution"}


def criterion_text(criterion: Criterion, base: int) -> str:
    measure = MEASURES[criterion.measure]

    def bound(value: float) -> str:
        if measure.form == "per base":
            return f"{numbers.short(value * base, 6)} per {base:,}"
        return numbers.threshold(value, measure.form == "share")

    limits = {"at least {bound}": criterion.at_least, "at most {bound}": criterion.at_most}
    bounds = [text.format(bound=bound(x)) for text, x in limits.items() if x is not None]
    interval = "over its whole interval" if criterion.applies_to == "interval" else ""
    groups = "in every group" if criterion.every_group else ""
    return joined(f"{measure.name} {listed(bounds)}", interval, groups, by=", ")


def criteria_status(decision: Decision) -> tuple[str, str]:
    """How many criteria have each status, and the colour of the worst."""
    statuses = [finding.status for finding in decision.findings]
    counts = [f"{statuses.count(each)} {each}" for each in WORST_FIRST if each in statuses]
    text = f"Criteria: {', '.join(counts)}" if counts else ""
    return text, STATUS_COLOURS[overall(decision.findings)]


def finding_cells(finding: Finding, base: int, value: Cell, status: str) -> tuple[Cell, ...]:
    worst = f"worst in {finding.group}" if finding.group else ""
    criterion = Cell(criterion_text(finding.criterion, base))
    return criterion, value, Cell(status, worst, STATUS_COLOURS[finding.status])


def criteria_table(decision: Decision, sweep: RatioSweep | None) -> Table:
    """A row's key is the criterion's index."""
    base, rows, note = base_of(decision.analysis), [], ""
    for index, finding in enumerate(decision.findings):
        value = estimate_cell(finding.estimate, MEASURES[finding.criterion.measure].form, base)
        cells = finding_cells(finding, base, value, capital(finding.status))
        rows.append(Row(cells, key=str(index)))
    if rows and sweep is not None:
        note = "At no cost ratio do all hold."
        if ranges := [numbers.ratio_range(*each) for each in sweep.acceptable]:
            note = f"All hold at cost ratios of about {listed(ranges)}."
    columns = (Column("Criterion", 5), Column("Now", 2.2), Column("Status", 2.8))
    return Table("Acceptance criteria", columns, tuple(rows), note)
