"""Which columns a missing-value code applies to. "9" is for all; "outcome=9" is for one."""

from collections.abc import Sequence

import numpy as np

from cutline.core.options import DataOptions
from cutline.core.reading.cells.categories import Category
from cutline.core.reading.cells.numbers import NumericColumn, numeric_codes
from cutline.core.reading.cells.table import SourceTable


def _scope(code: str, table: SourceTable) -> tuple[list[str], str]:
    column, sign, value = code.rpartition("=")
    columns = table.matches(column) if sign else []
    return columns, value if columns else code


def codes_for(
    column: str, table: SourceTable, options: DataOptions, *, only: bool = False
) -> list[str]:
    """With `only`, just the codes that were given for this column by name."""
    scoped = (_scope(code, table) for code in options.missing)
    return [value for columns, value in scoped if column in columns or not (columns or only)]


def outcome_codes(missing: Sequence[str], outcomes: Sequence[Category]) -> list[str]:
    """The numeric missing codes that occur in the outcome column."""
    return [
        code
        for code in missing
        if numeric_codes([code]) and any(item.is_one_of([code]) for item in outcomes)
    ]


def scoped_code(code: str, outcome: str, columns: Sequence[NumericColumn]) -> list[str]:
    """Limits an outcome's missing code to the columns in which it is not a real value.

    An outcome of 9 may mean unknown, while a score of 9 points is real. The code counts as real in
    a column that has values on both sides of it.
    """
    (value,) = numeric_codes([code])
    coded, ordinary = [outcome], False
    for column in columns:
        others = column.values[column.values != value]
        if np.any(others < value) and np.any(others > value):
            ordinary = True
        else:
            coded.append(column.name)
    return [f"{name}={code}" for name in coded] if ordinary else [code]
