"""Where a table can come from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Protocol, TypeAlias

from cutline.core.data.covariates import ColumnNames
from cutline.core.errors import CutlineError
from cutline.core.reading.cells.spelling import listed

PASTED_TABLE = "Pasted table"
"""What stands for its file's name."""


@dataclass(frozen=True)
class Pasted:
    """A table copied from a spreadsheet."""

    text: str

    @property
    def data(self) -> bytes:
        return self.text.encode(errors="replace")


@dataclass(frozen=True, eq=False)
class TwoTables:
    """Scores with their outcomes in a DataFrame. A second file is named in the options instead."""

    scores: "Source"
    outcomes: "Source"


class SeveralSheets(CutlineError):
    """More than one sheet could be meant."""

    def __init__(self, name: str, sheets: Sequence[str], where: str = "on the sheets") -> None:
        super().__init__(f"{name} has data {where} {listed(sheets)}.", "Choose one with {sheet}.")
        self.sheets = tuple(sheets)


class DataFrame(Protocol):
    """Of pandas, Polars, Arrow, DuckDB, Dask or Spark."""

    @property
    def columns(self) -> Any: ...


Source: TypeAlias = str | PathLike[str] | Pasted | TwoTables | DataFrame


Wanted = Callable[[Sequence[str]], ColumnNames]
"""From a table's column names to the further columns to read for a rule."""


def with_second(source: Source, second: "Source | None") -> tuple[Source, str | None]:
    """The source and the `join` option that read a second table with it."""
    if second is None or isinstance(second, str | PathLike):
        return source, None if second is None else str(second)
    return TwoTables(source, second), "the second table"
