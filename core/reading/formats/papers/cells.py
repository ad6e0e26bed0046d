"""The numbers in a paper's table: rates, counts and cut-offs with their signs."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from cutline.core.data.notation import Mark
from cutline.core.errors import CutlineError
from cutline.core.reading.cells.spelling import proven_marks, quoted, read_number
from cutline.core.reading.cells.table import SourceTable

_SIGNS = {
    "≥": r"≥|>=|\b(or|and) (more|higher|above|over|greater)\b|\bat least\b|"
    r"\b(greater|more|higher) than or equal\b",
    "≤": r"≤|<=|\b(or|and) (less|lower|below|under|fewer)\b|\bat most\b|"
    r"\b(less|lower) than or equal\b",
    ">": r">|\b((greater|more|higher) than|above)\b",
    "<": r"<|\b((less|lower) than|below)\b",
}


def _without_intervals(cells: Sequence[str]) -> list[str]:
    return [re.sub(r"\s*[(\[].*", "", cell) for cell in cells]


def numbers_in(table: SourceTable, name: str) -> list[Fraction]:
    """Each may be followed by its interval in brackets."""
    values = []
    for cell, bare in zip(table.sample[name], _without_intervals(table.sample[name]), strict=True):
        number = read_number(bare, table.mark(name))
        if number is None or number.doubtful or not np.isfinite(number.value):
            raise CutlineError(f"{quoted(cell)} in column {quoted(name)} is not a number.")
        values.append(Fraction(number.digits))
    return values


def rates_in(table: SourceTable, name: str) -> list[Fraction]:
    """They may be fractions or percentages."""
    values, cells = numbers_in(table, name), _without_intervals(table.sample[name])
    is_percent = max(values) > 1 or any("%" in cell for cell in cells)
    rates = [each / 100 for each in values] if is_percent else values
    if not 0 <= min(rates) <= max(rates) <= 1:
        raise CutlineError(f"The rates in column {quoted(name)} must lie between 0 and 100%.")
    return rates


def whole_numbers(table: SourceTable, names: Sequence[str]) -> list[list[Fraction]] | None:
    """A list for each column, or None unless all are whole.

    2.000 is two thousand, unless every cell ends that way. The file's decimal mark then decides.
    """
    columns = [_without_intervals(table.sample[name]) for name in names]
    marks: tuple[Mark, ...] = (".", ",")
    if all(re.search(r"[.,]000$", cell.strip()) for cells in columns for cell in cells):
        proven = proven_marks(cell for cells in table.sample.values() for cell in cells)
        if proven == {"."} and table.separator == ";":
            raise CutlineError(
                f"In {table.name}, the point in {quoted(columns[0][0])} could mark decimals or "
                "thousands. Write the counts without it."
            )
        marks = (proven.pop() if len(proven) == 1 else "," if table.separator == ";" else ".",)

    def whole(cell: str) -> Fraction | None:
        readings = (x for mark in marks if (x := read_number(cell, mark)) and not x.percent)
        counts = (Fraction(x.digits) for x in readings if x.value >= 0 and x.value.is_integer())
        return max(counts, default=None)

    found = [[x for x in map(whole, cells) if x is not None] for cells in columns]
    return found if all(len(each) == len(columns[0]) for each in found) else None


def counts_in(table: SourceTable, names: Sequence[str]) -> list[list[Fraction]]:
    """A list for each column."""
    return whole_numbers(table, names) or [numbers_in(table, name) for name in names]


def _sign_in(text: str) -> str:
    return next((x for x, pattern in _SIGNS.items() if re.search(pattern, text.casefold())), "")


def sign_of_cutoffs(table: SourceTable, name: str) -> str:
    """≥ or ≤, by their cells or else their heading. Empty if neither says."""
    cells = _without_intervals(table.sample[name])
    signed = {_sign_in(cell) or _sign_in(name): cell.strip() for cell in cells[::-1]}
    for sign in signed.keys() & {"<", ">"}:
        cutoff = signed[sign] if sign in signed[sign] else f"{sign}{signed[sign]}"
        raise CutlineError(
            f"The cut-off {quoted(cutoff)} leaves out the value itself, and Cutline's cut-offs "
            "include it. Give the first value that counts as positive."
        )
    if signed.keys() >= {"≥", "≤"}:
        raise CutlineError(
            f"The cut-offs {quoted(signed['≥'])} and {quoted(signed['≤'])} point in opposite "
            "directions. Give each as the first value that counts as positive: for a points "
            "score that rules out at ≤3, that is ≥4."
        )
    return "".join(signed)
