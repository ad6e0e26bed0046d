"""The overview of several classes, as tables."""

from cutline.core.decision.decision import Decision
from cutline.core.evidence.classes import ClassOverview, OneClass
from cutline.core.report.tables.measure_tables import estimate_cell
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined, listed


def class_tables(decision: Decision) -> tuple[Table, ...]:
    """Empty without classes, and until they are measured. A row's key is its class's label."""
    overview = decision.analysis.classes
    if overview is None:
        return ()
    return _each(decision, overview), _confusion(decision, overview), _losses(decision, overview)


def _row(decision: Decision, index: int, one: OneClass, *cells: Cell) -> Row:
    options = decision.analysis.cohort.origin.options
    label = options.classes[index][0]
    key = label if one.people else ""
    return Row((Cell(one.label), *cells), "chosen" if label == options.positive else "plain", key)


def _each(decision: Decision, overview: ClassOverview) -> Table:
    def measures(of: OneClass | ClassOverview) -> tuple[Cell, ...]:
        return estimate_cell(of.auroc), estimate_cell(of.average_precision)

    rows = [
        _row(decision, index, one, Cell(numbers.count(one.people)), *measures(one))
        for index, one in enumerate(overview.classes)
    ]
    rows.append(Row((Cell("Mean of the classes"), Cell(), *measures(overview))))
    words, absent = words_of(decision), [f"“{x.label}”" for x in overview.classes if not x.people]
    note = joined(
        "AUROC is the chance that a member of the class outscores someone outside it. Average "
        "precision is the share of those picked out who are members, averaged over the cut-offs.",
        words("Each comes with its {interval}.") * overview.auroc.has_interval,
        words.either(
            "Every class counts alike in the means.",
            "Every class counts alike in the means; that of average precision is the mAP.",
        ),
        f"The means leave out {listed(absent)}, not found in these rows." if absent else "",
        description_of(decision.analysis).classes_note,
    )
    measured = Column("AUROC", 2), Column("Average precision", 2)
    columns = Column("Class", 2), Column(words("{People}")), *measured
    return Table("Each class against the rest", columns, tuple(rows), note)


def _confusion(decision: Decision, overview: ClassOverview) -> Table:
    def cell(true: int, given: int) -> Cell:
        count = float(overview.confusion[true, given])
        colour = "muted" if not count else "ink" if given == true else "bad"
        return Cell(numbers.count(count), colour=colour)

    rows = tuple(
        _row(decision, true, one, *(cell(true, given) for given in range(len(overview.classes))))
        for true, one in enumerate(overview.classes)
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
        (
            "Log loss",
            "A penalty for giving the true class a low probability: the mean of −ln(p)",
            overview.log_loss,
        ),
        (
            "Brier score",
            "How far the probabilities are from the truth, from 0 to 2",
            overview.brier,
        ),
    )
    rows = tuple(Row((Cell(name, what), estimate_cell(value))) for name, what, value in meanings)
    columns = Column("Measure", 5), Column(words_of(decision)("Value, {interval}"), 2)
    return Table("All classes together", columns, rows, "Lower is better.", stacked=True)
