"""The results in each subgroup at the shared cut-off, as a table with forest plots."""

import math
from collections.abc import Sequence

from cutline.core.decision.comparing.groups import GroupResult
from cutline.core.decision.decision import Decision
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.report.render.palette import model_colour
from cutline.core.report.tables.measure_tables import estimate_cell
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.quantities import bounds_on
from cutline.core.report.text.words import Words, joined


def _forest(
    decision: Decision, results: Sequence[GroupResult], key: str, reference: float
) -> tuple[Column, list[Cell]]:
    """One measure's column, with a vertical line at `reference`, and its cell for each group."""
    measure, estimates = MEASURES[key], [each.point.estimate(key) for each in results]
    values = [reference, *(x for each in estimates for x in vars(each).values())]
    ends = [x for x in values if math.isfinite(x)]
    low, high = min(ends, default=0), max(ends, default=0)

    def place(value: float) -> float:
        return (value - low) / (high - low) if high > low else 0.5

    cells, base, bounds = [], words_of(decision).base, bounds_on(decision, key)
    for each in estimates:
        cell, middle = estimate_cell(each, measure.form, base, bounds), place(each.value)
        left, right = (place(each.low), place(each.high)) if each.has_interval else (middle, middle)
        whisker = (left, middle, right) if math.isfinite(each.value) else None
        is_told_apart = whisker is not None and len(decision.cutoffs) > 1
        colour = model_colour(decision.analysis) if is_told_apart else cell.colour
        cells.append(Cell(cell.text, cell.note, colour, whisker))
    return Column(measure.name, 1.6, place(reference) if math.isfinite(reference) else None), cells


def _verdict(group: GroupResult, words: Words) -> Cell:
    if math.isnan(group.point.counts.cases):
        return Cell("Follow-up too short", colour="caution")
    without = words.policy(group.without_model.name, group.without_model.kind)
    return {
        "helped": Cell("The model helps", colour="good"),
        "harmed": Cell("Better without it", without, "bad"),
        "no difference": Cell("No difference", f"same as {without}", "muted"),
        "unclear": Cell("Too close to call", colour="muted"),
        "too small": Cell("Too small to tell", colour="caution"),
    }[group.verdict]


def groups_table(decision: Decision, groups: Sequence[GroupResult] | None = None) -> Table:
    """A row for the whole sample, then one for each group."""
    results = [GroupResult(decision.point), *(decision.groups if groups is None else groups)]
    words = words_of(decision)
    references = {key: decision.point.value(key) for key in ("sensitivity", "specificity")}
    if decision.analysis.primary.units.is_risk:
        references["oe_ratio"] = 1
    if decision.comparison is not None:
        references["net_benefit"] = 0
    added = [_forest(decision, results, key, line) for key, line in references.items()]
    if decision.comparison is not None:
        # The whole sample's verdict is the decision's own, which also allows for optimism.
        verdicts = [Cell(), *(_verdict(each, words) for each in results[1:])]
        added.append((Column("Verdict", 1.7), verdicts))
    rows = []
    for index, result in enumerate(results):
        counts = result.point.counts
        found = f"{numbers.count(counts.tp)} of {numbers.count(counts.cases)}"
        needless = f"{numbers.count(counts.fp)} needless"
        cells = (
            Cell(result.name, words.counted(result.point.sample.size, "person")),
            Cell(numbers.NOT_ESTIMABLE) if math.isnan(counts.tp) else Cell(found, needless),
            *(column[index] for _, column in added),
        )
        rows.append(Row(cells, "plain" if index else "chosen"))
    columns = Column("Group", 1.55), Column(words("{Cases} found"), 1.45), *(c for c, _ in added)
    note = joined(
        "Counts are those in the study.",
        words(
            "Sensitivity is the share of {cases} found, and specificity the share of those without "
            "{condition} who are spared."
        ),
        "Observed / expected is 1 if the risks are right on average." * ("oe_ratio" in references),
        words("The bars show the {interval}.")
        * any(cell.whisker and cell.note for row in rows for cell in row.cells),
        words(
            "Net benefit is {per}. The verdict compares the model with the better of acting on "
            "everyone and on no one in that group. It allows for the number of groups before it "
            "says that one is better without."
        )
        * (decision.comparison is not None),
    )
    title = "Groups at the shared cut-off"
    if not decision.choice.is_one_cutoff:
        title = words("Groups under the rule: who is {participle}")
    elif len(decision.cutoffs) > 1:
        title = words("Groups at the shared cut-off of {model}")
    return Table(title, columns, tuple(rows), note, stacked=True)
