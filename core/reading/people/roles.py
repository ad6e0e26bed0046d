"""The columns that say whose row it is and when, and what they do to a table's rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from cutline.core.arrays import Booleans
from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.assembly.selection import Rows
from cutline.core.reading.cells.categories import BLANK
from cutline.core.reading.cells.spelling import quoted
from cutline.core.reading.cells.table import SourceColumn, SourceTable, naming
from cutline.core.reading.columns.missing import codes_for
from cutline.core.reading.people import repeats
from cutline.core.reading.people.identifiers import (
    Distinct,
    can_be_numbers,
    id_notes,
    read_distinct,
)
from cutline.core.reading.people.reducing import one_row_each
from cutline.core.reading.people.times import holds_numbers
from cutline.core.reading.people.timing import Timing

_NOT_WITH_REPEATS = {
    "weight": "weights",
    "time": "follow-up time",
    "classes": "several classes",
    "candidates": "candidates",
    "correct_verification": "the correction for verification",
}


def quick_as_numbers(table: SourceTable, ids: Sequence[str], options: DataOptions) -> list[str]:
    """Those of the ids and the times that a text file may parse as numbers."""
    timed = [name for name in (options.at, options.onset) if name]
    are_numbers = bool(timed) and holds_numbers(table.sample[timed[0]])
    return [*(x for x in ids if can_be_numbers(table.sample[x])), *timed * are_numbers]


def read_people(table: SourceTable, column: SourceColumn, options: DataOptions) -> Distinct:
    ids = read_distinct(column, codes_for(column.name, table, options, only=True))
    if not len(ids):
        raise CutlineError(f"Column {quoted(column.name)} has no ids.", "Check {person}.")
    return ids


def by_person(rows: Rows, ids: Distinct, timing: Timing | None) -> Rows:
    """With one row for each person, or else with whose each row is."""
    options = rows.everyone.origin.options
    everyone = rows.everyone.noting(tuple(id_notes(ids, options.person or "")))
    rows = replace(rows, everyone=everyone)
    if options.onset or options.per_person:
        return one_row_each(rows, ids, timing)
    if np.count_nonzero(ids.codes != BLANK) > len(ids):
        for option, name in _NOT_WITH_REPEATS.items():
            if getattr(options, option):
                raise CutlineError(
                    f"Some people in {quoted(options.person or '')} have several rows, and "
                    f"Cutline cannot allow for that together with {name}.",
                    naming(option, "Do without {option}, or give each person one row."),
                )
    everyone = replace(everyone, person=ids.codes).noting(tuple(_on_both_sides(rows, ids)))
    incomplete = [*rows.incomplete, (f"no value for {options.person}", ids.codes == BLANK)]
    return replace(rows, everyone=everyone, incomplete=incomplete)


def _on_both_sides(rows: Rows, ids: Distinct) -> Iterator[Caveat]:
    if rows.parts is None:
        return
    sides = (np.bincount(ids.codes[part] + 1, minlength=len(ids) + 1)[1:] for part in rows.parts)
    if shared := int(np.count_nonzero(np.minimum(*sides))):
        yield Caveat(
            "people-in-both-parts",
            "The same people are on both sides of the split",
            f"{shared:,} of the {len(ids):,} people have rows in both parts, so the results are "
            "not from new people, and may be too good.",
            advice="Split the data by person.",
        )


def _with_a_value(rows: Rows) -> Booleans:
    """The rows that have an outcome or a score."""
    return np.asarray(rows.known | ~np.all([np.isnan(x.values) for x in rows.everyone.scores], 0))


def noticed(
    rows: Rows,
    suspects: Sequence[repeats.Suspect],
    copies: repeats.Copies | None,
    columns: Mapping[str, SourceColumn],
) -> Rows:
    """With a warning if people seem to have several rows, and nobody has said so."""
    everyone, options = rows.everyone, rows.everyone.origin.options
    notes: list[Caveat] = []
    if copies and copies.are_imputed and options.per_person is None:
        notes += repeats.imputation_notes(columns[copies.name], knows_people=bool(options.person))
    if found := repeats.repeated_column(suspects, columns, everyone.event):
        among = _with_a_value(rows)
        twice: tuple[str, int] | None = found
        if not among.all():
            twice = repeats.repeated_column(suspects, columns, everyone.event, among)
        if twice:
            notes = notes or [repeats.repeat_note(*twice, len(everyone.event))]
            everyone = replace(everyone, origin=replace(everyone.origin, repeats_in=twice[0]))
        else:
            notes.append(repeats.extra_rows_note(*found, len(everyone.event)))
    if copies and options.person is None and not notes:
        notes += repeats.repetition_notes(columns[copies.name], everyone.event)
    return replace(rows, everyone=everyone.noting(tuple(notes)))
