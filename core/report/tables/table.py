"""A table as plain data. The window paints it, reports typeset it, and CSV files list it."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Cell:
    text: str = ""
    note: str = ""
    """Smaller text beside or under it, usually an interval."""
    colour: str = "ink"
    """A role in the palette. With a whisker it is the whisker's, and the text stays plain."""
    whisker: tuple[float, float, float] | None = None
    """Low, estimate and high as shares of the column's width, for a forest plot."""

    def __str__(self) -> str:
        return f"{self.text} ({self.note})" if self.text and self.note else self.text or self.note


@dataclass(frozen=True)
class Column:
    title: str
    width: float = 1.0
    """Relative to the others."""
    reference: float | None = None
    """Where a forest plot's vertical line stands, as a share of the width."""


@dataclass(frozen=True)
class Row:
    cells: tuple[Cell, ...]
    kind: Literal["plain", "heading", "chosen"] = "plain"
    key: str = ""
    """Identifies the row when it is clicked. Empty if it cannot be."""


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    note: str = ""
    stacked: bool = False
    """Cells' notes go under their text rather than beside it."""

    def as_text(self) -> list[list[str]]:
        header = [column.title for column in self.columns]
        return [header, *([str(cell) for cell in row.cells] for row in self.rows)]


def heading(text: str) -> Row:
    return Row((Cell(text),), "heading")
