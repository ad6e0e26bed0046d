"""A column of onsets as an outcome: whoever has one is a case."""

from collections.abc import Iterator, Sequence

import numpy as np

from cutline.core.arrays import Integers
from cutline.core.data.caveat import Caveat
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.cells.categories import BLANK, Categories, Category, read_categories
from cutline.core.reading.cells.spelling import quoted
from cutline.core.reading.cells.table import SourceColumn, SourceTable
from cutline.core.reading.columns import outcomes
from cutline.core.reading.columns.outcomes import Coding
from cutline.core.reading.columns.profiles import Profile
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


def outcome_columns(unused: Sequence[Profile], onset: str) -> list[str]:
    """Yes/no columns that may say who had the event, as "sepsis" does beside "sepsis_time"."""
    named = vocabulary.OUTCOME | vocabulary.CONDITION | frozenset(vocabulary.words_in(onset))
    return [x.name for x in unused[:200] if x.mentions(named) and 0 < len(x.labels) <= 2][:2]


def cases_without_onset(column: SourceColumn, ids: Integers, onset: Times) -> Iterator[Caveat]:
    """A warning if the column marks everyone with an onset, and a few more."""
    labels = read_categories(column)
    events = outcomes.events_among(outcomes.known_labels(labels.items, ()))
    is_marked, has_onset = (
        np.bincount(ids[rows] + 1, minlength=ids.max() + 2)[1:] > 0
        for rows in (labels.rows_of(events or ()), onset.known)
    )
    cases, more = int(has_onset.sum()), int((is_marked & ~has_onset).sum())
    if 0 < more <= 2 * cases and (is_marked & has_onset).sum() >= 0.95 * cases:
        yield Caveat(
            "onset-missing",
            "Some cases may lack an onset",
            f"Column {quoted(column.name)} marks {more:,} more than the {cases:,} people who have "
            f"a time in {quoted(onset.name)}. They were counted as not having the event.",
            advice="If they had it, fill in their onset, or remove them.",
        )
