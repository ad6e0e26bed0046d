"""The time of each score and of the onset, read so that they can be compared."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from cutline.core.data.caveat import Caveat
from cutline.core.data.timelines import TICKS_AN_HOUR
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.options.durations import HOURS_IN
from cutline.core.reading.assembly.scales import likely_code
from cutline.core.reading.cells.buffers import cells_of
from cutline.core.reading.cells.spelling import UNKNOWN, label_key, listed, quoted, read_number
from cutline.core.reading.cells.table import SourceColumn, SourceTable
from cutline.core.reading.columns.missing import codes_for
from cutline.core.reading.people import times
from cutline.core.reading.people.times import Times

_SERIAL_DATES = (20_000, 80_000)
"""The years 1954 to 2119, as Excel numbers their days."""


@dataclass(frozen=True, eq=False)
class Timing:
    at: Times
    onset: Times | None
    options: DataOptions
    """With the clock, or the order of day and month, filled in."""
    notes: tuple[Caveat, ...] = ()


def _cells(table: SourceTable, column: SourceColumn) -> list[str]:
    """A sample. Onsets can be so rare that the first rows have none."""
    if any(sample := table.sample[column.name]):
        return list(sample)
    return [cell for chunk in column.chunks for cell in cells_of(chunk.unique()[:50])]


def read_timing(
    table: SourceTable,
    columns: Mapping[str, SourceColumn],
    options: DataOptions,
    *,
    needs_clock: bool,
) -> Timing:
    """Without `needs_clock`, plain numbers only put the rows in order."""
    timed = [columns[name] for name in (options.at, options.onset) if name]
    names, cells = [each.name for each in timed], [_cells(table, each) for each in timed]
    missing = [codes_for(name, table, options, only=True) for name in names]
    _refuse_unknown_onsets(names[1:], cells[1:], missing[1:])
    if times.holds_times_of_day(cells[0]):
        raise CutlineError(
            f"Column {quoted(names[0])} holds times of day, with no date. Put the date and the "
            "time in one column, as in 2026-01-31 14:05."
        )
    if any(map(times.holds_dates, cells)):
        if any(map(times.holds_numbers, cells)):
            raise CutlineError(
                f"Of the columns {listed(names)}, one holds dates and the other plain numbers. "
                "Give both in the same way."
            )
        missing = [codes_for(name, table, options) for name in names]
        (at, *onset), order = times.read_dates(timed, options.date_order, missing)
        options = replace(options, date_order=order, clock=None)
        return Timing(at, next(iter(onset), None), options, tuple(_compare(at, *onset)))
    clock = options.clock or times.clock_named_by(*names)
    if clock is None and needs_clock and times.holds_numbers(cells[0]):
        raise CutlineError(
            f"The times in column {quoted(names[0])} are plain numbers, and their unit is not "
            "known.",
            "Give it with {clock}.",
        )
    notes = tuple(_serial_dates(names[0], cells[0], clock, is_stated=bool(options.clock)))
    pairs = zip(timed, missing, strict=True)
    at, *onset = (times.read_elapsed(each, clock or "seconds", codes) for each, codes in pairs)
    notes += tuple(x for each in onset for x in _coded_onsets(at, each, clock or "seconds"))
    options = replace(options, clock=clock, date_order=None)
    return Timing(at, next(iter(onset), None), options, notes)


def _coded_onsets(at: Times, onset: Times, clock: str) -> Iterator[Caveat]:
    """Such as 999 for "never", which would make a case of each person who has it."""
    if not (at.known.any() and onset.known.any()):
        return
    scored = at.ticks.min(), at.ticks.max(where=at.known, initial=at.ticks.min())
    ticks = np.append(onset.ticks[onset.known], scored)
    values = np.round(ticks / (HOURS_IN[clock] * TICKS_AN_HOUR))
    code = likely_code(values, (values.min(), values.max()))
    if code is not None and code not in values[-2:]:
        yield Caveat(
            "likely-code",
            "An onset may be a code",
            f"The value {code:g} in column {quoted(onset.name)} was taken for a real time.",
            "import",
            "If it means that there was no onset, list it among the missing values.",
        )


def _serial_dates(
    name: str, cells: list[str], clock: str | None, *, is_stated: bool
) -> Iterator[Caveat]:
    """Times that look like a spreadsheet's dates: a warning if the unit is stated, else refused."""
    values = [each.value for each in map(read_number, cells) if each]
    if clock in (None, "days") or not values:
        return
    if _SERIAL_DATES[0] < min(values) and max(values) < _SERIAL_DATES[1]:
        doubt = (
            f"The times in column {quoted(name)}, such as {values[0]:g}, could be a spreadsheet's "
            "dates, which count days."
        )
        if not is_stated:
            raise CutlineError(doubt, "Give their unit with {clock}.")
        yield Caveat(
            "serial-dates",
            f"The times may not be in {clock}",
            f"{doubt} They were read as {clock}.",
            advice="If they are dates, save them as dates, such as 2026-01-31 14:05.",
        )


def _refuse_unknown_onsets(
    names: list[str], samples: list[list[str]], missing: list[list[str]]
) -> None:
    for name, cells, codes in zip(names, samples, missing, strict=True):
        for word in sorted(set(map(label_key, cells)) & UNKNOWN - set(map(label_key, codes))):
            raise CutlineError(
                f"Column {quoted(name)} holds {quoted(word)}. An onset is a time, or is empty if "
                "the event did not happen. Remove the people whose outcome is not known."
            )


def _compare(at: Times, onset: Times | None = None) -> list[Caveat]:
    if onset is None or not np.any(onset.known):
        return []
    if at.has_zone != onset.has_zone:
        zoned, other = (at, onset) if at.has_zone else (onset, at)
        raise CutlineError(
            f"The times in column {quoted(zoned.name)} have a time zone and those in "
            f"{quoted(other.name)} do not, so they cannot be compared. Give both in the same way."
        )
    return list(_without_time(at, onset)) if at.has_time_of_day or onset.has_time_of_day else []


def _without_time(at: Times, onset: Times) -> Iterator[Caveat]:
    def lacking(column: Times, what: str) -> tuple[str, str]:
        """The subject of the title, and the cause."""
        name = quoted(column.name)
        if column.has_time_of_day:
            return f"Some {what}s", (
                f"Some cells of column {name} seem to have no time of day, so those {what}s were "
                "put at the midnight before."
            )
        return f"{what.capitalize()}s", (
            f"Column {name} has no time of day, so each {what} was put at the midnight before it."
        )

    if at.lacks_some_times or not at.has_time_of_day:
        whose, cause = lacking(at, "score")
        message = f"{cause} Some that came after the onset then seem to warn of it."
        yield Caveat("score-without-time", f"{whose} are dated only to the day", message)
    if onset.lacks_some_times or not onset.has_time_of_day:
        whose, cause = lacking(onset, "onset")
        message = f"{cause} The scores of that day are left out, and warning times are too short."
        yield Caveat("onset-without-time", f"{whose} are known only to the day", message)
