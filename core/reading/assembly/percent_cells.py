"""Scores in a spreadsheet's cells that show 5.6% and hold 0.056."""

from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from cutline.core.arrays import Booleans
from cutline.core.data.caveat import Caveat
from cutline.core.data.notation import Percentages
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.options.parsing import Scale
from cutline.core.reading.assembly.scales import may_be_fractions
from cutline.core.reading.cells.numbers import NumericColumn
from cutline.core.reading.cells.spelling import quoted
from cutline.core.reading.cells.table import SourceTable

_AS_NUMBERS = "Save the column as plain numbers, such as 5.6, or the sheet as CSV."


@dataclass(frozen=True, eq=False)
class Formatted:
    measured: NumericColumn
    notes: tuple[Caveat, ...] = ()
    holds_fractions: bool = False
    """Whether it is a raw score that shows as percentages, and is read as the fractions."""

    @property
    def percentages(self) -> Percentages | None:
        if self.holds_fractions:
            return "as fractions"
        return "as shown" if self.measured.percent_signs else None


def as_formatted(
    table: SourceTable, measured: NumericColumn, scale: Scale | None, options: DataOptions
) -> Formatted:
    """Where no cell's own format is known, all count as percentages if the workbook has any."""
    source, heading = table.source_of(measured.name)
    if not source.shows_percentages:
        return Formatted(measured)
    name, sizes = measured.name, np.abs(measured.values)
    rows = None if options.first_readings else source.percent_rows(heading)
    is_percent = np.ones(len(sizes), bool)
    if rows is not None:
        is_percent = np.isin(np.concatenate([*measured.column.numbers]), rows) & (sizes > 0)
    if not is_percent.any():
        return Formatted(measured)
    if scale == "percent" and may_be_fractions(measured):
        return _as_shown(measured, sizes > 0)
    if rows is None:
        return Formatted(measured)
    is_plain = ~is_percent & (sizes > (0 if measured.percent_signs else 1))
    if is_plain.any():
        if scale == "percent":
            return _as_shown(measured, is_percent)
        raise CutlineError(
            f"The value {measured.first(is_plain)} is stored as it is written, but others there "
            f"are formatted as percentages, which hold 5.6% as 0.056. {_AS_NUMBERS}",
            "If they are all risks in percent, use {scale:percent}." * (scale is None),
        )
    if scale != "raw" and not (scale is None and measured.span[1] > 1):
        return Formatted(measured)
    held = f"Column {quoted(name)} is formatted as percentages, so it holds 5.6% as 0.056."
    if options.score_unit == "%" and name in options.score[:1]:
        raise CutlineError(f"{held} That is not in the unit “%”. {_AS_NUMBERS}")
    title, message = "Percentages were read as fractions", f"{held} The cut-offs are fractions too."
    note = Caveat("held-fractions", title, message, advice=_AS_NUMBERS)
    return Formatted(measured, (note,), holds_fractions=True)


def _as_shown(measured: NumericColumn, rows: Booleans) -> Formatted:
    """By way of decimals, since multiplying 0.056 would give 5.6000000000000005."""
    stored, positions = np.unique(measured.values, return_inverse=True)
    shown = np.array([float(Decimal(repr(value)).scaleb(2)) for value in stored.tolist()])
    values = np.where(rows, shown[positions], measured.values)
    message = (
        "The spreadsheet shows fractions as percentages, so 0.125 in column "
        f"{quoted(measured.name)} was read as 12.5%."
    )
    note = Caveat("shown-percentages", "Percentages were read as they are shown", message)
    return Formatted(replace(measured, values=values, percent_signs=True), (note,))
