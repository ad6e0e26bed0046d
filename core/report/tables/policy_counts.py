"""Models and other policies side by side, by their counts alone: for when no cost is stated."""

from cutline.core.decision.comparing.practice import current_practice, without_model
from cutline.core.decision.decision import Decision
from cutline.core.report.figures.legend import legend
from cutline.core.report.tables.cells import COUNTED, count_cells, count_columns
from cutline.core.report.tables.comparison_tables import exact_cutoff
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text.people import words_of
from cutline.core.report.text.sentences import score_at


def has_cutoff(decision: Decision, index: int) -> bool:
    """False for a model whose cut-off would follow from costs that nobody has stated."""
    is_by_costs = decision.cutoffs[index].definition.basis == "preference"
    if decision.cutoffs[index].problem:
        return False
    return not is_by_costs or decision.choice.step.stated is not None


def policy_counts_table(decision: Decision) -> Table:
    """A model's row has its name as the key."""
    words, today = words_of(decision), current_practice(decision)
    colours = [key.colour for key in legend(decision.analysis)] or ["ink"]

    rows = []
    for index, model in enumerate(decision.analysis.reported.models):
        note, cells = "no cut-off yet", [Cell()] * len(COUNTED)
        if has_cutoff(decision, index):
            cutoff = exact_cutoff(decision, index)
            note = cutoff if decision.found and not index else f"cut-off {cutoff}"
            cells = count_cells(decision.points[index].shares, words)
        name = Cell(model.name, note, colours[index])
        rows.append(Row((name, *cells), "plain" if index else "chosen", model.name))
    if today is not None and today.point is not None:
        at = today.cutoff and score_at(decision, today.cutoff)
        rows.append(Row((Cell("Current practice", at or ""), *count_cells(today.shares, words))))
    for each in without_model(decision):
        name = Cell(words.policy_title(each.name, each.kind), "current practice" * (each is today))
        rows.append(Row((name, *count_cells(each.shares, words))))
    columns = Column("Choice", 2.3), *count_columns(words)
    best = "To see which is best, say how bad a miss is."
    if decision.choice.row_costs:
        best = "What each costs is in the table “What each choice costs”."
    note = words("Counts are {per}. {best}", best=best)
    return Table("The choices compared", columns, tuple(rows), note, stacked=True)
