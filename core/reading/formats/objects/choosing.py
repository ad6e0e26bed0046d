"""Choosing among the tables in one file, as among the sheets of a workbook."""

from collections.abc import Mapping, Sequence, Sized
from typing import TypeVar

from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells.spelling import label_key, listed, quoted
from cutline.core.reading.cells.table import SourceTable
from cutline.core.reading.columns.profiles import sheet_rank
from cutline.core.reading.source import SeveralSheets

Column = TypeVar("Column", bound=Sized)


def by_length(columns: Mapping[str, Column]) -> dict[str, dict[str, Column]]:
    """Those of equal length are one table, which is called after its first column."""
    groups: dict[int, dict[str, Column]] = {}
    for name, column in columns.items():
        groups.setdefault(len(column), {})[name] = column
    return {next(iter(group)): group for rows, group in groups.items() if rows}


def unless_counting(names: Sequence[str], start: int) -> Sequence[str]:
    """Row names, or none if they only count the rows from `start`."""
    return () if all(x == str(at) for at, x in enumerate(names, start)) else names


def chosen(name: str, tables: Mapping[str, SourceTable], options: DataOptions) -> SourceTable:
    if not tables:
        raise CutlineError(f"{name} holds no table. Save one as CSV, xlsx or Parquet.")
    if len(tables) == 1:
        return next(iter(tables.values()))
    if options.sheet is None:
        ranks = {title: sheet_rank(table, options) for title, table in tables.items()}
        found = [title for title, rank in ranks.items() if rank == max(ranks.values())]
    else:
        found = [title for title in tables if label_key(title) == label_key(options.sheet)]
    if not found:
        cause = f"{name} has no table {quoted(options.sheet or '')}. It has {listed(list(tables))}."
        raise CutlineError(cause, "Check {sheet}.")
    if len(found) > 1:
        raise SeveralSheets(name, found, "in the tables")
    table = tables[found[0]]
    table.sheets, table.sheet = tuple(tables), found[0]
    others = listed([title for title in tables if title != table.sheet])
    message = f"The table with {listed(table.names, 3)} was read, and not {others}."
    table.notes.append(Caveat("other-tables", "The file holds other tables", message))
    return table
