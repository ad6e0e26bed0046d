"""A table of scores with the columns of a second file beside it, matched on an id."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from cutline.core.arrays import Integers
from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading.cells.categories import BLANK
from cutline.core.reading.cells.spelling import label_key, listed, quoted
from cutline.core.reading.cells.table import SourceColumn, SourceTable
from cutline.core.reading.columns.profiles import Profile, profiles_of
from cutline.core.reading.people.derived import DerivedTable, first_cells, taken
from cutline.core.reading.people.identifiers import Distinct, matching, read_distinct
from cutline.core.reading.people.repeats import named_for_people

_ROW_NUMBERS = re.compile(
    r"(?i)x[.\d]*|v1|\.\.\.\d|unnamed: [\d.]+|level_0|index|row(.?(names?|number|no))?"
)


def _counts_up(column: Profile) -> bool:
    return column.is_whole and column.numbers[0] <= 1 and bool(np.all(np.diff(column.numbers) == 1))


def _could_match(ours: Profile, theirs: Profile) -> bool:
    """Not row numbers, which R, pandas and SAS give each file on its own."""
    if named_for_people([ours]) or "id" in ours.words:
        return True
    if not ours.field.heading.strip() or _ROW_NUMBERS.fullmatch(ours.name):
        return not ours.is_whole
    is_unique = len(theirs.spellings) == len(theirs.cells)
    return (ours.is_identifier or is_unique) and not (_counts_up(ours) and _counts_up(theirs))


def _keys(first: SourceTable, second: SourceTable, on: str | None) -> tuple[str, str]:
    """The id's column in each."""
    if on is not None:
        ours, equals, theirs = on.partition("=")
        ours, theirs = (ours, theirs) if equals and not first.matches(on) else (on, on)
        return first.find(ours, "on"), second.find(theirs, "on")
    shared = [x for x in profiles_of(first, DataOptions()) if len(second.matches(x.name)) == 1]
    shared = shared if len(shared) == 1 else [each for each in shared if each.is_identifier]
    shared = [x for x in shared if _could_match(x, Profile(second, second.matches(x.name)[0], ()))]
    if len(shared) != 1:
        raise CutlineError(
            f"It is not clear which column matches the rows of {first.name} to those of "
            f"{second.name}.",
            "Choose it with {on}.",
        )
    return shared[0].name, second.find(shared[0].name, "on")


class JoinedTable(DerivedTable):
    """It has the first table's rows. Where the second has no match, its cells are empty."""

    def __init__(
        self, first: SourceTable, second: SourceTable, options: DataOptions, progress: Progress
    ) -> None:
        second.require_rows()
        self._first, self._second = first, second
        key, other = _keys(first, second, options.on)
        columns = second.load(second.names, (), progress)
        self._ours = read_distinct(first.load([key], (), progress)[key])
        self._theirs = read_distinct(columns.pop(other))
        self._places = self._matches(key)
        own = set(map(label_key, first.names))
        stem = os.path.splitext(second.name)[0]
        self._added = {
            f"{name} ({stem})" if label_key(name) in own else name: column
            for name, column in columns.items()
        }
        size = len(first.sample[key])
        fields = [replace(x.field, heading=name) for name, x in self._added.items()]
        sample = [first_cells(x, self._places[:size]) for x in self._added.values()]
        super().__init__(first, [*first.fields, *fields], [*first.sample.values(), *sample])
        self.on = key if key == other else f"{key}={other}"
        self.unmatched = self._places == BLANK
        self.notes += [*second.notes, *self._unmatched_notes(key)]

    def _matches(self, key: str) -> Integers:
        """For each of the first table's rows, the second's."""
        ours, theirs = self._ours, self._theirs
        places = matching(ours, theirs)
        if np.all(places == BLANK):
            examples = [each.shown(0) if len(each) else "none" for each in (ours, theirs)]
            raise CutlineError(
                f"No {quoted(key)} in {self._first.name} is also in {self._second.name}. The first "
                f"in each are {examples[0]} and {examples[1]}.",
                "Check {on} and {join}.",
            )
        times = np.bincount(theirs.codes + 1)[1:]
        if len(twice := places[(places != BLANK) & (times[places] > 1)]):
            raise CutlineError(
                f"{self._second.name} has more than one row for {len(twice):,} of the ids, such as "
                f"{theirs.shown(twice[0])}. Joining it would multiply those people's rows. Keep "
                "one row for each."
            )
        rows = np.full(len(theirs) + 1, BLANK)
        rows[theirs.codes] = np.arange(len(theirs.codes))
        rows[BLANK] = BLANK
        return np.asarray(rows[np.append(places, BLANK)[ours.codes]])

    def _unmatched_notes(self, key: str) -> Iterator[Caveat]:
        def alone(ids: Distinct, table: SourceTable, other: SourceTable) -> Iterator[str]:
            if count := len(ids) - matched:
                yield f"{count:,} of the {len(ids):,} in {table.name} are not in {other.name}."
            if blank := int(np.count_nonzero(ids.codes == BLANK)):
                yield f"In {table.name}, {blank:,} of the rows have no id."

        matched = len(np.unique(self._places[self._places != BLANK]))
        first, second = self._first, self._second
        if said := [*alone(self._ours, first, second), *alone(self._theirs, second, first)]:
            yield Caveat(
                "unmatched-rows",
                "Some people are in only one of the two files",
                " ".join([f"They were matched on {listed([key])}.", *said]),
                advice="Find out why. If they differ from the rest, the results may be biased.",
            )

    def is_added(self, name: str) -> bool:
        return name in self._added

    def source_of(self, name: str) -> tuple[SourceTable, str]:
        if name in self._added:
            return self._second, self._added[name].name
        return super().source_of(name)

    def load(
        self, names: Sequence[str], numeric: Collection[str], progress: Progress
    ) -> dict[str, SourceColumn]:
        ours = [name for name in names if name not in self._added]
        columns = self._load_base(ours, numeric, progress)
        for name in set(names) - set(ours):
            column = taken(self._added[name], self._places)
            columns[name] = replace(column, field=replace(column.field, name=name))
        return columns
