"""How a column's numbers were written."""

from dataclasses import dataclass
from typing import Literal

InclusiveLimits = tuple[tuple[int, float], ...]
"""The values that are written like "≤5" or "≥60": each one's side, as -1 or 1, and its limit."""
Mark = Literal[".", ","]
"""A decimal mark."""
Percentages = Literal["as shown", "as fractions"]
"""How 82% was read: as 82 or, from a spreadsheet's formatted cell, as 0.82."""


@dataclass(frozen=True)
class Notation:
    mark: Mark | None = None
    """The one that they were read with. None if they show none."""
    unproven: str = ""
    """A cell such as 1.590, if nothing in the file shows that `mark` is right for it."""
    has_hundreds: bool = False
    """Beside `unproven` are whole numbers such as 990, which suggests that it means 1590."""
    unit: str = ""
    """That of the heading, or of the row of units under it, whatever the user said it is."""
    scale: Literal["percent", "logit"] | None = None
    """What a score's heading or units say that it is, unless percent signs have settled that."""
    percentages: Percentages | None = None
    """None unless the cells show percent signs."""
