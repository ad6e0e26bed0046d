"""The overview of several classes, as tables."""

from cutline.core.decision.decision import Decision
from cutline.core.evidence.classes import ClassOverview, OneClass
from cutline.core.report.tables.measure_tables import estimate_cell, interval_name
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import listed


def class_tables(decision: Decision) -> tuple[Table, ...]:
    """Empty without classes, and while pending. A class's row has its `positive` as the key."""
    overview = decision.analysis.classes
    if overview is None:
        return ()
    return _each(decision, overview), _confusion(decision, overview), _losses(decision, overview)


def _row(decision: Decision, index: int, cells: tuple[Cell, ...]) -> Row:
    options, overview = decision.analysis.cohort.origin.options, decision.analysis.classes
    assert overview is not None
    label, one = options.classes[index][0], overview.classes[index]
    key = label if one.people else ""
    return Row((Cell(one.label), *cells), "chosen" if label == options.positive else "plain", key)


def _each(decision: Decision, overview: ClassOverview) -> Table:
    def measures(of: OneClass | ClassOverview) -> tuple[Cell, ...]:
        return tuple(estimate_cell(x, "number", 1) for x in (of.auroc, of.average_precision))

    rows = [
        _row(decision, index, (Cell(numbers.count(one.people)), *measures(one)))
        for index, one in enumerate(overview.classes)
    ]
    rows.append(Row((Cell("Mean of the classes"), Cell(), *measures(overview))))
    absent = [f"“{one.label}”" for one in overview.classes if not one.people]
    notes = (
        f"Each with its {interval_name(decision)}. Every class counts alike in the means; "
        "that of average precision is the mAP.",
        f"The means leave out {listed(absent)}, not found in these rows." if absent else "",
        description_of(decision.analysis).classes_note,
    )
    columns = (
        Column("Class", 2),
        Column(words_of(decision)("{People}")),
        Column("AUROC", 2),
        Column("Average precision", 2),
    )
    return Table("Each class against the rest", columns, tuple(rows), " ".join(filter(None, notes)))


def _confusion(decision: Decision, overview: ClassOverview) -> Table:
    def cell(count: float, right: bool) -> Cell:
        return Cell(
            numbers.count(count), colour="muted" if not count else "ink" if right else "bad"
        )

    rows = tuple(
        _row(decision, true, tuple(cell(x, given == true) for given, x in enumerate(counts)))
        for true, counts in enumerate(overview.confusion.tolist())
    )
    tied = words_of(decision).counted(overview.tied, "person") if overview.tied else "none"
    note = (
        "Rows are the true class, and columns the class with the highest score, whatever the "
        f"cut-off. A tie goes to the class listed first ({tied} here)."
    )
    columns = (Column("True class", 2), *(Column(one.label) for one in overview.classes))
    return Table("Which class is taken for which", columns, rows, note)


def _losses(decision: Decision, overview: ClassOverview) -> Table:
    meanings = (
        ("Log loss", "The mean of −ln(the probability given to the true class)", overview.log_loss),
        ("Brier score", "Squared errors summed over the classes; from 0 to 2", overview.brier),
    )
    rows = tuple(
        Row((Cell(name, meaning), estimate_cell(value, "number", 1)))
        for name, meaning, value in meanings
    )
    columns = Column("Measure", 5), Column(f"Value, {interval_name(decision)}", 2)
    return Table("All classes together", columns, rows, "Lower is better.", stacked=True)
