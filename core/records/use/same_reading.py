"""Whether a study reads the columns of an earlier record's rule as that record read them."""

from collections.abc import Iterator

import numpy as np

from cutline.core.data.cohort import Cohort
from cutline.core.data.covariates import LabelColumn, NumberColumn
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells.numbers import numeric_codes
from cutline.core.reading.shapes.catalogue import derived, formula_of
from cutline.core.records.record import Record

BY_ITS_FLAGS = "Apply that record to the file, and give its flags, as yes or no, in {comparator}."


def _columns(record: Record, cohort: Cohort) -> Iterator[tuple[str, NumberColumn | LabelColumn]]:
    """Each as the record names it, with its values here."""
    if record.pathway is None:
        yield record.decision.column, NumberColumn(cohort.scores[0].name, cohort.scores[0].values)
    for recorded in record.columns:
        found = (x for name, x in cohort.covariates.columns if name == recorded.name)
        yield from ((recorded.column, each) for each in found)


def _levels(options: DataOptions, column: str) -> tuple[str, ...]:
    return (options.levels or ()) if column in options.score[:1] else ()


def _derivation(options: DataOptions, column: str) -> tuple[str, ...]:
    return (derived(options, column) or ())[1:]


def _codes_in_use(then: DataOptions, name: str, column: NumberColumn | LabelColumn) -> list[str]:
    """The record's codes for unknown that are values of the column here."""
    scoped = (code.rpartition("=") for code in then.missing)
    codes = [code for own, _, code in scoped if own.casefold() in ("", name.casefold())]
    if isinstance(column, LabelColumn):
        return [code for code in codes if column.code_of(code) is not None]
    if _levels(then, name) or _derivation(then, name):
        return []
    return [code for code in codes if np.isin(column.values, numeric_codes([code])).any()]


def require_same_reading(record: Record, name: str, cohort: Cohort) -> None:
    """`name` is that of the record's file."""
    then, now = record.data_options, cohort.origin.options
    for recorded, column in _columns(record, cohort):
        if isinstance(column, NumberColumn):
            if _derivation(then, recorded) != _derivation(now, column.name):
                theirs, ours = (
                    formula_of(options, own) or f"“{own}” as it stands"
                    for options, own in ((then, recorded), (now, column.name))
                )
                cause = f"The rule in “{name}” goes by {theirs}, and this study by {ours}."
                raise CutlineError(cause, BY_ITS_FLAGS)
            if _levels(then, recorded) != _levels(now, column.name):
                raise CutlineError(
                    f"The rule in “{name}” and this study do not have the same levels for "
                    f"“{recorded}”, so its numbers would mean other values.",
                    BY_ITS_FLAGS,
                )
        for code in _codes_in_use(then, recorded, column):
            raise CutlineError(
                f"In “{name}”, {code} in “{recorded}” means unknown, and here it is a value.",
                "Add {missing:{code}}.",
                code=f"{column.name}={code}",
            )
