"""Where a table can come from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias, Union

from cutline.core.data.covariates import ColumnNames
from cutline.core.errors import CutlineError
from cutline.core.reading.cells.spelling import listed

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Pasted:
    """A table copied from a spreadsheet."""

    text: str

    @property
    def data(self) -> bytes:
        return self.text.encode(errors="replace")


class SeveralSheets(CutlineError):
    """More than one sheet could be meant."""

    def __init__(self, name: str, sheets: Sequence[str]) -> None:
        super().__init__(
            f"{name} has data on the sheets {listed(sheets)}.", "Choose one with {sheet}."
        )
        self.sheets = tuple(sheets)


Source: TypeAlias = Union[str, PathLike[str], Pasted, "pd.DataFrame"]


Wanted = Callable[[Sequence[str]], ColumnNames]
"""From a table's column names to the further columns to read for a rule."""
