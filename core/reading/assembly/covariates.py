"""Reading the further columns that a rule goes by."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cutline.core.arrays import as_decimals
from cutline.core.data.cohort import Score
from cutline.core.data.covariates import UNKNOWN, ColumnNames, Covariates, LabelColumn, NumberColumn
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.assembly.models import unit_of
from cutline.core.reading.assembly.percent_cells import as_formatted
from cutline.core.reading.assembly.scales import mark_notes
from cutline.core.reading.assembly.words import numbered_label_notes, read_measurements
from cutline.core.reading.cells.categories import in_declared_order, read_categories
from cutline.core.reading.cells.numbers import NumericColumn
from cutline.core.reading.cells.spelling import quoted
from cutline.core.reading.cells.table import SourceColumn, SourceTable
from cutline.core.reading.columns.missing import codes_for
from cutline.core.reading.columns.outcomes import known_labels
from cutline.core.reading.columns.profiles import named_columns, profiles_of
from cutline.core.reading.formats.papers.published import PublishedTable
from cutline.core.reading.shapes.catalogue import PLAIN
from cutline.core.reading.shapes.unit_columns import UnitColumn, is_test, unit_column


def find_columns(table: SourceTable, names: ColumnNames, options: DataOptions) -> dict[str, str]:
    """The table's name for each."""
    if names and isinstance(table, PublishedTable):
        raise CutlineError(
            "A paper's figures hold only its own cut-offs. A pathway, groups and costs by row need "
            "a row for each person."
        )
    found = {}
    for name in names.every:
        try:
            found[name] = table.find(name, "when")
        except CutlineError as error:
            raise CutlineError(f"The rule needs the column {quoted(name)}. {error.cause}") from None
        if found[name] in (options.outcome, options.time, options.onset):
            raise CutlineError(
                f"The rule cannot go by {quoted(name)}: that is the outcome or its time, which is "
                "not known when the rule is used."
            )
    if names and options.correct_verification:
        raise CutlineError(
            "The correction for verification goes by one score alone, so it cannot be combined "
            "with a pathway, or with cut-offs or targets by group.",
            "Do without those, or without {correct_verification:True}.",
        )
    return found


def unit_columns(
    table: SourceTable, found: Mapping[str, str], names: ColumnNames, options: DataOptions
) -> dict[str, UnitColumn]:
    """The column that gives each row's unit, for the tests among `names` that have one.

    A rule that goes by that column too tells the units apart itself.
    """
    plain = {x[0] for x in options.read_as if x[1] == PLAIN}
    tests = {found[name] for name in names.numbers} - {*options.score, *plain}
    if not tests or options.plain_covariates:
        return {}
    every, taken = profiles_of(table, options)[:200], {*named_columns(options), *found.values()}
    units = {x.name: unit_column(x, every, taken) for x in every if x.name in tests and is_test(x)}
    return {name: own for name, own in units.items() if own}


def read_covariates(
    table: SourceTable,
    columns: Mapping[str, SourceColumn],
    names: ColumnNames,
    options: DataOptions,
    primary: Score | None,
) -> Covariates:
    """`columns` are by the names in `names`. That of the `primary` score is read as it was."""
    is_softmax = bool(options.classes) and options.scale[:1] == ("logit",)
    score = None if is_softmax or options.plain_covariates else primary
    return Covariates(
        {name: _numbers(table, columns[name], options, score) for name in sorted(names.numbers)},
        {name: _labels(table, columns[name], options) for name in sorted(names.labels)},
    )


def _numbers(
    table: SourceTable, column: SourceColumn, options: DataOptions, score: Score | None
) -> NumberColumn:
    notes = tuple(mark_notes(column.name, table.notation(column.name, alone=True)))
    if score is not None and score.name == column.name:
        measured = NumericColumn(
            column,
            score.values,
            below=score.units.below,
            above=score.units.above,
            inclusive_limits=score.inclusive_limits,
        )
        percentages = score.notation.percentages
    else:
        measured = read_measurements(table, column, options)
        cells = as_formatted(table, measured, "raw", options)
        notes += (*cells.notes, *numbered_label_notes(column.field))
        percentages = cells.percentages
    return NumberColumn(
        column.name,
        as_decimals(measured.values),
        measured.below,
        measured.above,
        measured.values.dtype == np.float32,
        replace(table.notation(column.name), percentages=percentages),
        unit_of(column, options),
        measured.percent_signs,
        measured.bare_row is not None,
        measured.inclusive_limits,
        notes=notes,
    )


def _labels(table: SourceTable, column: SourceColumn, options: DataOptions) -> LabelColumn:
    try:
        labels = read_categories(column)
    except CutlineError as error:
        raise CutlineError(
            f"{error.cause} If it holds measurements, give the edges of a few bands, as in "
            f"{quoted(column.name + ':50,65')}."
        ) from None
    known = known_labels(labels.items, codes_for(column.name, table, options))
    # Two codes can carry the same value label.
    stored = {item.name: item.code for item in in_declared_order(known, column.field)}
    codes = {item: list(stored).index(item.name) for item in known}
    rows = labels.recoded(codes, UNKNOWN).astype(np.int16)
    return LabelColumn(column.name, tuple(stored), rows, tuple(stored.values()))
