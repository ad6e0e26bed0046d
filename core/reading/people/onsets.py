"""A column of onsets as an outcome: whoever has one is a case."""

import numpy as np

from cutline.core.data.caveat import Caveat
from cutline.core.reading.cells.categories import BLANK, Categories, Category
from cutline.core.reading.cells.table import SourceTable
from cutline.core.reading.columns.outcomes import Coding
from cutline.core.reading.people.joining import JoinedTable
from cutline.core.reading.people.times import Times

_WITHOUT, _WITH = Category("no onset", "0"), Category("onset", "1")
CODING = Coding((_WITH,), (_WITHOUT,))
_ONLY_CASES = Caveat(
    "only-cases-listed",
    "The second file lists only people with an onset",
    "So everyone who is not in it was taken to have had no event.",
    advice="Check that no case is missing from it.",
)


def as_outcomes(onset: Times, table: SourceTable) -> tuple[Categories, list[Caveat]]:
    """The outcome is not known for someone who is missing from a second file of everyone."""
    codes, notes = onset.known.astype(np.int8), []
    if isinstance(table, JoinedTable) and table.is_added(onset.name) and table.unmatched.any():
        if np.all(onset.known | table.unmatched):
            notes.append(_ONLY_CASES)
        else:
            codes[table.unmatched] = BLANK
    return Categories((_WITHOUT, _WITH), codes), notes
