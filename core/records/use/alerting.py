"""Which new rows would alert, once the silence and any onset are allowed for."""

from collections.abc import Iterator

import numpy as np

from cutline.core import reading
from cutline.core.arrays import Integers
from cutline.core.data.caveat import Caveat
from cutline.core.data.covariates import Covariates
from cutline.core.data.timelines import NO_TIME, end_to_end, in_ticks, unsilenced
from cutline.core.errors import CutlineError
from cutline.core.policy.policy import UNDECIDED, YES_OR_NO
from cutline.core.records.record import Record

SILENCED, AFTER_ONSET = "silenced", "after onset"


def alert_names(record: Record) -> tuple[str, ...]:
    """The actions, and then the two reasons for which a high score raises no alert."""
    actions = record.choice.actions
    return (*(("no alert", "alert") if actions == YES_OR_NO else actions), SILENCED, AFTER_ONSET)


def first_values(read: "reading.NewScores", covariates: Covariates) -> Covariates:
    """A person keeps the cut-off of their first known group, as in the study."""
    from cutline.core.reading.people.person_rows import PersonRows

    if read.people is None or read.timing is None:
        return covariates
    people = PersonRows.of(read.people.codes, read.timing.at.ticks)
    return people.first_values(covariates).take(read.people.codes)


def changes_of_group(read: "reading.NewScores") -> Iterator[Caveat]:
    """As in the study, a warning if a few people change group, and a refusal if many do."""
    from cutline.core.reading.people.person_rows import PersonRows, sort_keys
    from cutline.core.reading.people.reducing import FEW_CHANGE, first_value_note

    if read.people is None:
        return
    for _, column in read.covariates.columns:
        changes = PersonRows.of(read.people.codes).differ(*sort_keys(column))
        if changes.mean() > FEW_CHANGE:
            raise CutlineError(
                f"“{column.name}” changes over time for {changes.sum():,} of the {len(changes):,} "
                "people, and for alerts each person has one cut-off throughout. Give each person "
                "their first value in every row, or give each spell in a group an id of its own."
            )
        if changes.any():
            yield first_value_note(column.name, changes)


def alerting(record: Record, read: "reading.NewScores", reached: Integers) -> Integers:
    """From the action that each row's score reaches to its place among the `alert_names`."""
    from cutline.core.reading.people.person_rows import PersonRows
    from cutline.core.reading.people.reducing import onsets_of

    assert read.people is not None
    assert read.timing is not None
    ids, at, actions = read.people.codes, read.timing.at, len(record.choice.actions)
    people = PersonRows.of(ids, at.ticks)
    is_placed = at.known & (ids >= 0)
    onsets = onsets_of(people, read.people, read.timing)
    is_late = is_placed & (at.ticks >= (NO_TIME if onsets is None else onsets[ids]))
    marks = np.where(reached > 0, np.where(is_placed, actions, UNDECIDED), reached)
    for action in range(1, actions):
        order, sizes = people.kept(is_placed & ~is_late & (reached >= action))
        if len(rows := np.arange(len(ids))[order]):
            starts = np.append(0, np.cumsum(sizes[sizes > 0]))
            ticks = at.ticks[rows] + np.repeat(end_to_end(at.ticks[rows], starts), np.diff(starts))
            marks[rows[unsilenced(ticks, starts, in_ticks(record.choice.silence))]] = action
    if record.choice.silence and actions > 2:
        # Scores that share a time raise one alert between them, for the strongest action.
        raised = np.flatnonzero((marks > 0) & (marks < actions))
        raised = raised[np.argsort(-marks[raised], kind="stable")]
        _, first = np.unique([ids[raised], at.ticks[raised]], axis=1, return_index=True)
        marks[np.delete(raised, first)] = actions
    return np.where(is_late, actions + 1, marks)
