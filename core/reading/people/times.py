"""Columns of times: plain numbers, dates or date-times, with or without a zone."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.core.arrays import Booleans, Floats, Integers, as_decimals
from cutline.core.caching import lazy
from cutline.core.data.timelines import NO_TIME, TICKS_A_DAY, TICKS_AN_HOUR
from cutline.core.errors import CutlineError
from cutline.core.options.durations import HOURS_IN
from cutline.core.reading.cells.buffers import cells_of, mask_of, values_of
from cutline.core.reading.cells.numbers import read_numbers
from cutline.core.reading.cells.spelling import lacks_number, listed, quoted, read_number
from cutline.core.reading.cells.table import SourceColumn
from cutline.core.reading.cells.vocabulary import words_in
from cutline.core.reading.people.identifiers import read_distinct

_COMPACT = r"(?:19|2[01])\d\d(?:0[1-9]|1[0-2])[0-3]\d"
_DAY_AND_MONTH = r"(\d\d?)([-/.])(\d\d?)[-/.]\d\d(?:\d\d)?"
_DATE = "|".join(
    [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        _COMPACT,
        _DAY_AND_MONTH.replace("(\\d\\d?)", r"\d\d?").replace("([-/.])", "[-/.]"),
        r"\d\d?[- ]?[a-z]{3,9}[- ]?\d\d(?:\d\d)?",
        r"[a-z]{3,9} \d\d?,? \d{4}",
    ]
)
_STAMP = (
    rf"(?i)^(?P<date>{_DATE})(?:[ T:,]*(?P<hour>[01]?\d|2[0-4])[:.]?(?P<minute>[0-5]\d)"
    r"(?:[:.]?(?P<second>[0-6]\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?P<zone>Z|UTC|GMT)?(?:(?P<east>[+-]\d\d):?(?P<more>\d\d)?)?)?$"
)
_TIME_OF_DAY = r"(?i)\d\d?:\d\d(?::[\d.]+)? ?(?:[ap]m)?"
_CLOCK_WORDS = {
    "seconds": {"seconds", "secs"},
    "minutes": {"minute", "minutes", "min", "mins"},
    "hours": {"hour", "hours", "hr", "hrs", "h"},
    "days": {"day", "days"},
    "years": {"year", "years", "yr", "yrs"},
}
FEWEST_SWAPPED, FEW_YEARS = 5, 10
BLOCK = 1 << 15
_PLAUSIBLE_YEARS = range(1901, 2260)
"""Databases write "never" as 1900-01-01 or 9999-12-31."""


@dataclass(frozen=True, eq=False)
class Times:
    name: str
    ticks: Integers
    """`NO_TIME` where there is none. Times with a zone are in UTC."""
    day: Integers | None = None
    """For dates: each row's local day, counted from 1970."""
    has_zone: bool = False
    has_time_of_day: bool = False
    lacks_some_times: bool = False
    """Whether far more are at midnight than at any other time of day."""

    @lazy
    def known(self) -> Booleans:
        return np.asarray(self.ticks != NO_TIME)


def holds_dates(cells: Sequence[str]) -> bool:
    """By a sample of a column's cells."""
    filled = [cell.strip() for cell in set(cells) if not lacks_number(cell)]
    return 2 * sum(bool(re.match(_STAMP, cell)) for cell in filled) > len(filled)


def holds_numbers(cells: Sequence[str]) -> bool:
    return any(map(read_number, cells)) and not holds_dates(cells)


def clock_named_by(*headings: str) -> str | None:
    """The one unit that the headings name, as "hour" and "onset_hours" do."""
    named = [
        {unit for unit, own in _CLOCK_WORDS.items() if own & set(words_in(each))}
        for each in headings
    ]
    units = set().union(*named)
    if len(units) > 1 and all(len(each) == 1 for each in named):
        raise CutlineError(
            f"By their headings, the columns {listed(headings)} are in different units. Give both "
            "in the same one.",
            "If they already are, name it with {clock}.",
        )
    return units.pop() if len(units) == 1 else None


def holds_times_of_day(cells: Sequence[str]) -> bool:
    """Without a date."""
    filled = [cell.strip() for cell in set(cells) if not lacks_number(cell)]
    return bool(filled) and all(re.fullmatch(_TIME_OF_DAY, cell) for cell in filled)


def read_elapsed(column: SourceColumn, clock: str, missing: Collection[str]) -> Times:
    measured = read_numbers(column, missing)
    values, size = as_decimals(measured.values), HOURS_IN[clock] * TICKS_AN_HOUR
    if max(map(abs, measured.span)) * size > 2**48:
        far = measured.first(np.abs(values) * size > 2**48)
        raise CutlineError(f"The time {far} is too large to be in {clock}.", "Check {clock}.")
    ticks = values.view(np.int64)  # In place, since a column can have 100 million rows.
    for start in range(0, len(values), BLOCK):
        ticks[start : start + BLOCK] = np.fmin(
            np.rint(values[start : start + BLOCK] * size), NO_TIME
        )
    return Times(column.name, ticks)


def read_dates(
    columns: Sequence[SourceColumn], order: str | None, missing: Sequence[Collection[str]]
) -> tuple[list[Times], str | None]:
    """With the order of day and month, if any date needed one. The columns settle it together."""
    stamps = [_Stamps(*each) for each in zip(columns, missing, strict=True)]
    order = _day_and_month_order([date for each in stamps for date in each.dates], order)
    return [each.times(order) for each in stamps], order


def _day_and_month_order(dates: Sequence[str], stated: str | None) -> str | None:
    found = [each for date in dates if (each := re.fullmatch(_DAY_AND_MONTH, date))]
    _refuse_year_first(found)
    day_first = next((x[0] for x in found if int(x[1]) > 12), None)
    month_first = next((x[0] for x in found if int(x[3]) > 12), None)
    if day_first and month_first:
        raise CutlineError(
            f"Some dates have the day first, as {quoted(day_first)} does, and others the month, as "
            f"{quoted(month_first)} does. Write them all in one way, such as 2026-01-31."
        )
    shown = "dmy" if day_first else "mdy" if month_first else None
    if stated and shown and stated != shown:
        raise CutlineError(
            f"The date {quoted(day_first or month_first or '')} cannot have its "
            f"{'day' if stated == 'dmy' else 'month'} first.",
            "Check {date_order}.",
        )
    # Nobody writes the month first with points.
    doubtful = next((x[0] for x in found if int(x[1]) != int(x[3]) and x[2] != "."), None)
    if doubtful and not (shown or stated):
        raise CutlineError(
            f"Dates such as {quoted(doubtful)} could have the day or the month first.",
            "Say which with {date_order}.",
        )
    return (shown or stated or "dmy") if found else None


def _heap_at_midnight(hours: Floats) -> bool:
    minutes = np.bincount(np.rint(hours * 60).astype(np.int64), minlength=2)
    return bool(minutes[0] > 2 * minutes[1:].max() > 0)


def _refuse_half_converted(dates: Sequence[str]) -> None:
    found = [each for date in dates if (each := re.fullmatch(_DAY_AND_MONTH, date))]
    days = [int(x[1]) for date in dates if (x := re.fullmatch(r"\d{4}-\d\d-(\d\d)", date))]
    are_unconverted = all(max(int(x[1]), int(x[3])) > 12 for x in found)
    if found and are_unconverted and len(days) >= FEWEST_SWAPPED and max(days) <= 12:
        raise CutlineError(
            f"Dates such as {quoted(found[0][0])} are text, and only those whose day is 12 or less "
            "are stored as dates. A spreadsheet does that when it swaps day and month. Export them "
            "again, written as 2026-01-31."
        )


def _refuse_year_first(found: Sequence[re.Match[str]]) -> None:
    """Written as 26-03-14, the days would be read as so many different years."""
    firsts, lasts = {x[1] for x in found}, {re.split("[-/.]", x[0])[-1] for x in found}
    are_days = all(len(each) == 2 and 1 <= int(each) <= 31 for each in lasts)
    are_years = all(int(x[1]) > 12 >= int(x[3]) for x in found)
    if are_days and are_years and len(firsts) <= FEW_YEARS < len(lasts):
        raise CutlineError(
            f"Dates such as {quoted(found[0][0])} seem to have the year first. Write it in full, "
            "as in 2026-01-31."
        )


class _Stamps:
    """A column's different cells, each in its parts."""

    def __init__(self, column: SourceColumn, missing: Collection[str]) -> None:
        self._column, self._cells = column, read_distinct(column, missing)
        self._parts = pc.extract_regex(self._cells.texts, _STAMP)
        unread = "is not a date that Cutline can read: it needs a day, a month and a year"
        self._refuse(mask_of(self._parts.is_null()), unread)
        self._dates = self._parts.field("date").dictionary_encode()
        self.dates = cells_of(self._dates.dictionary)
        _refuse_half_converted(self.dates)

    def _refuse(self, wrong: Booleans, fault: str) -> None:
        if wrong.any():
            code = int(wrong.argmax())
            place = self._column.place(int(np.argmax(self._cells.codes == code)))
            raise CutlineError(
                f"{self._cells.shown(code)} in {place} {fault}. Correct it, or empty the cell.",
                "If it stands for no time, add {missing:{code}}.",
                code=self._cells.texts[code].as_py()[:60],
            )

    def _number(self, part: str) -> Floats:
        digits = pc.replace_substring_regex(self._parts.field(part), r"^\+|^$", "0")
        return values_of(digits.cast(pa.float64()), 0)

    def _has(self, part: str, pattern: str = ".") -> Booleans:
        return mask_of(pc.match_substring_regex(self._parts.field(part), pattern))

    def _days(self, order: str | None) -> Integers:
        import pandas as pd

        def day(text: str) -> int:
            day_first = order == "dmy" and bool(re.fullmatch(_DAY_AND_MONTH, text))
            date = pd.to_datetime(text, format="mixed", dayfirst=day_first, errors="coerce")
            if isinstance(date, pd.Timestamp) and date.year in _PLAUSIBLE_YEARS:
                return (date - pd.Timestamp(0)).days
            return NO_TIME

        days = np.array([*map(day, self.dates)], np.int64)[values_of(self._dates.indices, 0)]
        self._refuse(days == NO_TIME, "is not a real date")
        return np.asarray(days)

    def times(self, order: str | None) -> Times:
        days, zoned = self._days(order), self._has("zone") | self._has("east")
        self._refuse(~zoned & zoned.any(), "has no time zone, although other times there have one")
        hours = self._number("hour")
        hours = np.where(self._has("half"), hours % 12 + 12 * self._has("half", "[pP]"), hours)
        hours = hours + self._number("minute") / 60 + self._number("second") / 3600
        east = self._number("east") + self._number("more") / 60 * (1 - 2 * self._has("east", "-"))
        ticks = days * TICKS_A_DAY + np.rint((hours - east) * TICKS_AN_HOUR).astype(np.int64)
        rows = self._cells.codes
        return Times(
            self._column.name,
            np.append(ticks, NO_TIME)[rows],
            np.append(days, 0).astype(np.int32)[rows],
            bool(zoned.any()),
            bool(hours.any()),
            _heap_at_midnight(hours),
        )
