"""Finding the table among the rows of a sheet or a text file: its header, titles and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple, Self

from cutline.core.caching import lazy
from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.cells.buffers import text_array
from cutline.core.reading.cells.decorated import beyond_limit
from cutline.core.reading.cells.spelling import lacks_number, quoted, read_number
from cutline.core.reading.cells.table import Batch, Field

_RULE = re.compile(r"[-=+|:` ]*(?:---|===|```)[-=+|:` ]*")
_PROFILED_CELLS = 20_000
_EXAMINED_CELLS = 200
_SHORT_LABEL = 3
_FEWEST_TO_COMPARE = 3
_FEWEST_IDS = 5
_SUMMARY_WORDS = (
    vocabulary.TOTALS
    | vocabulary.RISK
    | vocabulary.COUNT
    | vocabulary.COUNTED
    | {"grand", "overall", "all", "for", "the", "ward", "wards", "cases", "cohort", "sample"}
)
_ORANGE_ROLES = frozenset({"class", "meta", "ignore", "weight", "c", "m", "i", "w"})
_NO_HEADER = Caveat(
    "no-header",
    "No column names",
    "The file has no row of column names, so its first row was read as data.",
)


class SourceRow(NamedTuple):
    number: int
    cells: list[str]

    @property
    def is_blank(self) -> bool:
        """Empty, or only a drawn line."""
        text = "".join(self.cells).strip(" \t\r\n\0\x1a\u00a0")
        if text[:1].isalnum():
            return False
        return not text or all(_RULE.fullmatch(cell) for cell in self.cells if cell.strip())

    @property
    def filled(self) -> list[tuple[int, str]]:
        """The first cells that hold something, with their positions."""
        cells = ((at, cell.strip()) for at, cell in enumerate(self.cells) if cell.strip())
        return list(islice(cells, _EXAMINED_CELLS))

    @property
    def has_number(self) -> bool:
        return any(_is_number(cell) for _, cell in self.filled)

    @property
    def label(self) -> tuple[int, str]:
        """The first cell that is not a number, if there is one, with its position."""
        return next((each for each in self.filled if not _is_number(each[1])), self.filled[0])

    @property
    def used_width(self) -> int:
        """How many cells there are up to the last that holds something."""
        return next((at for at in range(len(self.cells), 0, -1) if self.cells[at - 1].strip()), 0)


@lru_cache(maxsize=4096)
def _is_number(cell: str) -> bool:
    return read_number(cell) is not None


def _shape(cell: str) -> str:
    """A cell with "a" for each run of letters and "9" for digits: P0001 and P0240 are a9."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "a", cell[:80]))


def _names_total(row: SourceRow) -> bool:
    return not vocabulary.TOTALS.isdisjoint(vocabulary.words_in(row.label[1]))


def _is_unlike(cell: str, column: Sequence[str]) -> bool:
    """Whether it looks like a sum, a mean or a count, rather than one more of `column`."""
    if len(column) < _FEWEST_TO_COMPARE or lacks_number(cell):
        return False
    values = [number.value for each in column if (number := read_number(each))]
    if (own := read_number(cell)) is None:
        return len(values) == len(column)
    if not values:
        return True
    is_coded = all(map(float.is_integer, values)) and len(set(values)) * 2 <= len(values)
    # A sum is at least that of the rows sampled, give or take rounding.
    most = 1 if max(values) <= 1 else max(2 * max(values), 0.9 * sum(map(abs, values)))
    return own.value > most or (is_coded and not own.value.is_integer())


@dataclass(frozen=True)
class _Pattern:
    """What a column's cells are usually like: numbers, repeated words, or IDs of one shape."""

    numeric: bool
    repeated: frozenset[str]
    shapes: frozenset[str]

    @classmethod
    def of(cls, cells: Sequence[str]) -> Self:
        counts = Counter(filter(None, map(str.strip, cells)))
        numbers = sum(n for cell, n in counts.items() if _is_number(cell))
        words = [cell for cell in counts if not _is_number(cell) and not lacks_number(cell)]
        shapes = Counter(_shape(cell) for cell in words for _ in range(counts[cell]))
        return cls(
            numeric=numbers > 0 and numbers >= shapes.total(),
            repeated=frozenset(cell.casefold() for cell in words if counts[cell] > 1),
            shapes=frozenset(s for s, n in shapes.items() if n >= max(2, counts.total() / 20)),
        )

    def fits(self, cell: str) -> bool:
        if self.numeric:
            return _is_number(cell) or lacks_number(cell)
        if cell.casefold() in self.repeated or lacks_number(cell):
            return True
        return "9" in (shape := _shape(cell)) and shape in self.shapes


class Layout:
    """Where a table lies, judged from the first rows of a file. At least one must not be blank."""

    def __init__(self, rows: Sequence[SourceRow], options: DataOptions, *, ragged: bool) -> None:
        """With `ragged`, rows have only the cells that were written, as in a text file."""
        self._totals_by_label = options.totals_by_label
        rows = [row for row in rows if not row.is_blank]
        rows, described = _without_orange_rows(rows)
        rows = _without_repeats(rows)
        rows = rows[: max(40, min(400, _PROFILED_CELLS // max(len(row.cells) for row in rows)))]
        several_cells = [row for row in rows if len(row.filled) > 1]
        self._one_column = len(several_cells) * 4 < len(rows) and len(several_cells) < 2
        self._body = rows if self._one_column else several_cells
        self._patterns: dict[int, _Pattern] = {}

        first = next((at for at, row in enumerate(rows) if self._is_data(row)), len(rows))
        header = self._header(rows, first)
        below = rows[first:] if header is None else rows[header + 1 :]
        units: list[str] = described
        if header is not None and len(below) > 1 and self._is_units(below[0]):
            units = below.pop(0).cells
        self.has_row_names = False
        headings = [] if header is None else self._headings(rows[header], below, ragged)

        self.heading_row = None if header is None or options.first_readings else rows[header]
        """It comes again where files were joined end to end."""
        self.first_row = below[0].number if below else rows[-1].number + 1
        self.notes = [_NO_HEADER] if header is None else []
        data = [row for row in below if self._is_data(row)]
        used_width = max((row.used_width for row in data), default=0)
        named = max((at + 1 for at, heading in enumerate(headings) if heading.strip()), default=0)
        # In a text file, cells beyond the header are a fault: perhaps a comma that was not quoted.
        width = max(named, min(used_width, len(headings)) if ragged and headings else used_width)
        pairs = zip_longest(range(width), headings[:width], units[:width], fillvalue="")
        self.fields = [Field(heading, unit) for _, heading, unit in pairs]
        self.notes += _shared_headings(self.fields)
        lengths = sorted(row.used_width for row in data)
        self.least_cells = min(width, lengths[len(lengths) // 2]) if lengths else width
        """The fewest cells that a complete row has. Some programs omit empty cells at the end."""

    def _pattern(self, position: int) -> _Pattern:
        if position not in self._patterns:
            self._patterns[position] = _Pattern.of(cells_at(self._body, position))
        return self._patterns[position]

    def _misfits(self, row: SourceRow) -> list[tuple[int, str]]:
        """The cells that are unlike the rest of their column, as headings are."""
        return [(at, cell) for at, cell in row.filled if not self._pattern(at).fits(cell)]

    def _is_data(self, row: SourceRow) -> bool:
        filled, misfits = row.filled, self._misfits(row)
        if any(self._pattern(at).numeric for at, _ in misfits):
            return False
        numbers = any(self._pattern(at).numeric and _is_number(cell) for at, cell in filled)
        fitting = len(filled) - len(misfits)
        return (fitting > 1 or (self._one_column and fitting == 1)) and (numbers or not misfits)

    def are_people(self, lines: Sequence[list[str]]) -> bool:
        """Whether each has numbers where the table has them, and is like its rows otherwise."""
        rows = (SourceRow(0, cells) for cells in lines)
        return all(row.has_number and self._is_data(row) for row in rows)

    def _header(self, rows: Sequence[SourceRow], first_data: int) -> int | None:
        def header_rank(at: int) -> tuple[int, bool, int, int]:
            names = {cell for _, cell in self._misfits(rows[at])}
            known = any(vocabulary.KNOWN.intersection(vocabulary.words_in(name)) for name in names)
            return len(names), known, len(rows[at].filled), at

        if first_data == len(rows):
            return max(range(len(rows)), key=lambda at: (len(rows[at].filled), -at))
        least = 1 if self._one_column else max(2, len(rows[first_data].filled) // 2)
        above = [at for at in range(first_data) if len(rows[at].filled) >= least]
        # An index column has no heading, so a row of one name can still be the header.
        above = above or [at for at in range(first_data) if self._names_after_index(rows, at)]
        if above := [at for at in above if self._misfits(rows[at])]:
            return max(above, key=header_rank)
        # pandas numbers the columns that have no names.
        counted = [cell for _, cell in rows[first_data].filled]
        return first_data if counted == [str(n) for n in range(len(counted))] else None

    @staticmethod
    def _names_after_index(rows: Sequence[SourceRow], at: int) -> bool:
        return rows[at].filled[0][0] == 1 and len(rows[at + 1].filled) == 2

    def _is_units(self, row: SourceRow) -> bool:
        if {cell for _, cell in row.filled} == {"-"}:
            return True
        cells = [(at, cell) for at, cell in row.filled if not lacks_number(cell)]
        fitting = any(self._pattern(at).fits(cell) for at, cell in cells)
        units = [cell for at, cell in cells if self._pattern(at).numeric]
        fitting = fitting or any(map(beyond_limit, units))
        if fitting or not units or any(re.search(r"\d[.,]\d", unit) for unit in units):
            return False
        # A single word may be a faulty value, to be refused later rather than skipped here.
        return len(cells) > 1 or bool(re.search(r"[%(\[/]", units[0]))

    def _headings(self, header: SourceRow, below: Sequence[SourceRow], ragged: bool) -> list[str]:
        headings = list(header.cells)
        data = [row.cells for row in below if self._is_data(row)]
        if not ragged or not data:
            return headings
        if headings[0].startswith("# ") or headings[0] == "#":  # as NumPy writes a header
            headings[0] = headings[0][2:]
            if not headings[0] and len(headings) > len(data[0]):
                del headings[0]
        longer = all(len(cells) == len(headings) + 1 for cells in data)
        distinct = len({cells[0] for cells in data}) == len(data)
        if longer and distinct and any(cells[-1].strip() for cells in data):  # R's row names
            headings.insert(0, "")
            self.has_row_names = True
        return headings

    @lazy
    def _heading_cells(self) -> list[str]:
        """Empty if they are all numbers, as a row of data may be."""
        cells = list(map(_tidy, self.heading_row.cells)) if self.heading_row else []
        return [] if all(not cell or _is_number(cell) for cell in cells) else cells

    def is_header(self, row: SourceRow) -> bool:
        headings = self._heading_cells
        if not headings or len(row.cells) != len(headings) or _tidy(row.cells[-1]) not in headings:
            return False
        cells = list(map(_tidy, row.cells))
        if cells != headings and sorted(cells) == sorted(headings):
            raise CutlineError(
                f"Row {row.number} is the header again, with its columns in another order. Give "
                "the files the same order before joining them."
            )
        return cells == headings

    def data_in(self, rows: Sequence[SourceRow]) -> tuple[list[SourceRow], list[Caveat]]:
        """Drops what is above the table, blank rows, and the notes and totals that end `rows`."""
        rows = [x for x in rows if x.number >= self.first_row and not self.is_header(x)]
        end = len(rows)
        notes: list[Caveat] = []
        while end:
            row = rows[end - 1]
            if not row.is_blank:
                if self._is_total(row):
                    notes.insert(0, _total_note(row))
                elif not self._is_footnote(row, rows[max(0, end - 20) : end - 1]):
                    notes += [doubtful_row_note(row)] if self._may_be_total(row) else []
                    break
            end -= 1
        return [row for row in rows[:end] if not row.is_blank], notes

    def _may_be_total(self, row: SourceRow) -> bool:
        at, label = row.label
        return _names_total(row) and label.casefold() not in self._pattern(at).repeated

    def _is_total(self, row: SourceRow) -> bool:
        """Whether it has a word such as "Total" or "Mean", and is not a person all the same."""
        if not self._may_be_total(row):
            return False
        words = vocabulary.words_in(row.label[1])
        has_values = row.has_number or len(self._misfits(row)) < len(row.filled)
        if self._totals_by_label or not has_values:
            return len(words) <= _SHORT_LABEL
        measured = (each for n, each in enumerate(self.fields) if self._pattern(n).numeric)
        known = _SUMMARY_WORDS.union(*(vocabulary.words_in(each.heading) for each in measured))
        says_no_more = all(word in known or word.isdigit() for word in words)
        return says_no_more or not self._is_like_a_person(row)

    def _is_like_a_person(self, row: SourceRow) -> bool:
        """As "Total hip replacement" is, with values like the others' and no ID to displace."""
        people = [x for x in self._body if x.number >= self.first_row and not _names_total(x)]

        def column(position: int) -> list[str]:
            return [cell for cell in cells_at(people, position) if not lacks_number(cell)]

        labels = column(place := row.label[0])
        are_ids = len(labels) >= _FEWEST_IDS and all("9" in _shape(each) for each in labels)
        is_odd = any(_is_unlike(cell, column(at)) for at, cell in row.filled if at != place)
        return len(row.cells) >= self.least_cells and not are_ids and not is_odd

    def _is_footnote(self, row: SourceRow, before: Sequence[SourceRow]) -> bool:
        (at, cell), *others = row.filled
        pattern = self._pattern(at)
        if pattern.fits(cell) or not re.search(r"[^\W\d]", cell):
            return False
        if not pattern.numeric and _shape(cell) in pattern.shapes:
            return False
        # Notes are often separated from the table by one blank row above the first of them.
        above = (each for each in reversed(before) if each.is_blank or self._is_data(each))
        set_apart = next((each.is_blank for each in above), False)
        if self._one_column or (not others and at > 0 and pattern.numeric):
            # A lone word under numbers may be a faulty value, to be refused rather than skipped.
            return set_apart or len(cell.split()) > 2
        if set_apart and len(row.filled) < self.least_cells:
            return True
        return not any(self._pattern(at).fits(cell) for at, cell in others)


def _tidy(cell: str) -> str:
    """A second file's byte-order mark hides the quote after it."""
    return cell.strip(' "\ufeff')


def _without_repeats(rows: list[SourceRow]) -> list[SourceRow]:
    """A header that came again would pass for a usual row."""
    repeats = not rows[0].has_number and any(row.has_number for row in rows)
    return [rows[0], *(x for x in rows[1:] if not repeats or x.cells != rows[0].cells)]


def _without_orange_rows(rows: list[SourceRow]) -> tuple[list[SourceRow], list[str]]:
    """Orange puts a row of types, and one of roles, under the names. Gives each column's role."""
    types = [cell for _, cell in rows[1].filled] if len(rows) > 3 else []
    if not types or any(map(_is_number, types)):
        return rows, []
    has_roles = _ORANGE_ROLES.issuperset(cell.split()[0] for _, cell in rows[2].filled)
    if "continuous" not in types and not (has_roles and {"c"} <= set(types) <= set("cdst")):
        return rows, []
    roles = ["outcome" * (x.strip() in ("class", "c")) for x in rows[2].cells] * has_roles
    return [rows[0], *rows[2 + has_roles :]], roles


def _shared_headings(fields: Sequence[Field]) -> Iterator[Caveat]:
    """A heading merged across columns names only the first. The row below tells them apart."""
    for place, (first, second) in enumerate(pairwise(fields), start=2):
        is_shared = first.heading.strip() and not second.heading.strip()
        if is_shared and first.description.strip() and second.description.strip():
            yield Caveat(
                "shared-heading",
                f"The heading {quoted(first.heading)} stands over several columns",
                f"Here it means only the one with {quoted(first.description)} under it. The one "
                f"with {quoted(second.description)} is called “column {place}”.",
                advice="Give each column a name of its own, in one row.",
            )


def _named(row: SourceRow) -> str:
    return f"Row {row.number} ({quoted(row.label[1])})"


def _total_note(row: SourceRow) -> Caveat:
    message = f"{_named(row)} seems to sum up the table, so it is neither counted nor flagged."
    return Caveat("total-row", "A row of totals was skipped", message)


def doubtful_row_note(row: SourceRow) -> Caveat:
    message = f"{_named(row)} was read as a person."
    advice = "If it sums up the table, remove it."
    return Caveat("doubtful-row", "A row at the end may not be a person", message, advice=advice)


def cells_at(rows: Sequence[SourceRow], position: int) -> list[str]:
    return [cells[position] if position < len(cells) else "" for _, cells in rows]


def batch_of(rows: Sequence[SourceRow], positions: Sequence[int]) -> Batch:
    arrays = [text_array(cells_at(rows, position)) for position in positions]
    numbers = [row.number for row in rows]
    unbroken = bool(rows) and numbers[-1] - numbers[0] + 1 == len(rows)
    return Batch(arrays, range(numbers[0], numbers[-1] + 1) if unbroken else numbers)
