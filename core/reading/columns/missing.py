"""Which columns a missing-value code applies to. "9" is for all; "outcome=9" is for one."""

from collections.abc import Sequence

import numpy as np

from cutline.core.options import DataOptions
from cutline.core.reading.cells.categories import Category
from cutline.core.reading.cells.numbers import Measured, numeric_codes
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


def shared_codes(missing: Sequence[str], outcomes: Sequence[Category]) -> list[str]:
    """The outcome's numeric codes, which other columns may hold as ordinary values."""
    return [
        code
        for code in missing
        if numeric_codes([code]) and any(item.answers_to([code]) for item in outcomes)
    ]


def narrowed(code: str, outcome: str, columns: Sequence[Measured]) -> list[str]:
    """An outcome of 9 may mean unknown while 9 points, or 9 months, are just that.

    No one picks a code that lies among a column's real values, so there it is a real value.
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
