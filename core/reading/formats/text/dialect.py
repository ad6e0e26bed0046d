"""How a text file separates its cells, and splitting it into rows that know their line.

Not `csv.Sniffer`, which titles, decimal commas and free text mislead.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from cutline.core.data.measurement_units import split_unit
from cutline.core.errors import CutlineError
from cutline.core.reading import limits
from cutline.core.reading.cells.decorated import bare, beyond_limit
from cutline.core.reading.cells.spelling import read_number
from cutline.core.reading.cells.table import Field
from cutline.core.reading.formats.layout import SourceRow

_DECLARATION = re.compile(r'"?sep=([^\w"\r\n])"?[^\w\r\n]*[\r\n]', re.IGNORECASE)
_END = "\ud800"
"""Added as a last line, which no decoded file can hold. An unclosed quote runs on into it."""


@dataclass(frozen=True)
class Dialect:
    separator: str
    aligned: bool = False
    """Whether any run of spaces and tabs is one separator."""

    def rows(self, name: str, text: str, first_line: int = 1) -> Iterator[SourceRow]:
        lines = [*io.StringIO(text, newline=""), _END]
        if self.aligned:
            lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
        reader, start = self._reader(lines, strict=False), 0
        while start < len(lines) - 1:
            number = first_line + start
            try:
                cells = next(reader)
            except csv.Error:
                raise CutlineError(
                    f"A cell on line {number} of {name} lacks its closing quote, or has more than "
                    f"{limits.CELL_CHARACTERS:,} characters, which is Cutline's limit."
                ) from None
            if reader.line_num > start + 1:
                self._check_quotes(name, lines[start : reader.line_num], number)
            start = reader.line_num
            yield SourceRow(number, cells)

    def as_written(self, fields: list[Field], text: str, first_row: int) -> list[Field]:
        """With the spaces before each heading, which `rows` skips and a database keeps."""
        headings = [each.heading for each in fields]
        for line in islice(io.StringIO(text, newline=""), first_row - 1):
            cells = line.rstrip("\r\n").split(self.separator)[: len(fields)]
            if [cell.lstrip(" ") for cell in cells] == headings:
                return [replace(f, heading=cell) for f, cell in zip(fields, cells, strict=True)]
        return fields

    def _reader(self, lines: list[str], *, strict: bool) -> Any:
        skip = self.aligned or self.separator != " "
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=skip, strict=strict)

    def _check_quotes(self, name: str, lines: list[str], number: int) -> None:
        """Checks a row of several lines, which a stray quote makes of all rows up to the next."""
        try:
            list(self._reader(lines, strict=True))
        except csv.Error:
            raise CutlineError(
                f"A quotation mark on line {number} of {name} is never closed. The file may be "
                "cut off; if not, remove the mark."
            ) from None

    def last_row_end(self, data: bytes | bytearray, before: int) -> int:
        """The position after the last line end that is outside quotes, or 0."""
        end = _after_line_end(data, before)
        if data.find(b'"', 0, end) < 0 or data.count(b'"', 0, end) % 2 == 0:
            return end
        # An odd count is a cell that is still open, or only an inch mark inside a cell.
        separator = re.escape(self.separator.encode())
        cells = re.compile(rb'(?<![^%b\r\n]) *"(?:[^"]++|"")*+("|\Z)' % separator)
        spans = [(*cell.span(), bool(cell[1])) for cell in cells.finditer(data, 0, end)]
        for start, stop, closed in reversed(spans):
            if closed and stop <= end:
                break
            end = min(end, _after_line_end(data, start))
        return end


def _after_line_end(data: bytes | bytearray, before: int) -> int:
    # A carriage return at the very end may be half of a Windows line end.
    return data.rfind(b"\n", 0, before) + 1 or data.rfind(b"\r", 0, max(before - 1, 0)) + 1


def sniff(text: str, *, has_one_heading: bool = False) -> Dialect:
    """The separator that cuts the first lines into equal rows with the most numbers in them.

    With `has_one_heading`, the first line is known to be one name, even if it has spaces.
    """
    if declared := _DECLARATION.match(text):
        return Dialect(declared[1] if declared[1].isascii() else ",")
    lines = [line for line in islice(io.StringIO(text, newline=""), 200) if line.strip()]
    lines = lines[: max(10, 400_000 // max(map(len, lines), default=1))]
    if _is_one_column(lines, has_one_heading):
        return Dialect(";")
    usual = {Dialect(separator): _regularity(Dialect(separator), lines) for separator in "\t;|,"}
    # The comma comes last, and so loses a tie: it may be a decimal comma.
    best = max(usual, key=lambda each: (usual[each][0], usual[each][0] or usual[each][1]))
    numbers, rows = usual[best]
    spaced = {each: _regularity(each, lines) for each in (Dialect(" "), Dialect(" ", aligned=True))}
    other = max(spaced, key=lambda each: spaced[each][::-1])
    # Free text has spaces and numbers too, so spaces win only if they also split the header.
    more_numbers, more_rows = spaced[other][0] - numbers, spaced[other][1] - rows
    if more_rows > 0 and more_numbers >= (numbers == 0):
        return other
    header_agrees = numbers > 0 and best.separator in lines[0]
    return other if more_rows == 0 and more_numbers > 0 and not header_agrees else best


def without_declaration(text: str) -> str:
    """Blanks Excel's first line "sep=;", so that the other lines keep their numbers."""
    declared = _DECLARATION.match(text)
    return text[declared.end() - 1 :] if declared else text


def _is_result(cell: str) -> bool:
    """Such as 6.7 mmol/L, 26 H, < 5 or "not detected"."""
    return bare(cell) != cell or bool(beyond_limit(cell) or re.fullmatch(r"[<>≤≥]=? [\d.,]+", cell))


def _is_one_column(lines: list[str], has_one_heading: bool) -> bool:
    """Numbers with decimal commas or units under one heading would pass for two columns."""
    if len(lines) < 2 or re.search("[,;\t|]", lines[0]):
        return False
    rest = lines[1:]
    if has_one_heading or " " not in split_unit(lines[0].strip())[0].strip():
        rest = [x for x in rest if re.search("[;\t|]", x) or not _is_result(x.strip())]
    return all(read_number(line) or not re.search(r"[\d,;\t|]", line) for line in rest) and (
        not any(re.search(r"\S +\S", line) for line in rest)
    )


def _regularity(dialect: Dialect, lines: list[str]) -> tuple[int, int]:
    """How many numbers are in the rows of the commonest length, and how many such rows."""
    rows: list[list[str]] = []
    try:
        for row in dialect.rows("", "".join(lines)):
            rows.append(row.cells)
    except CutlineError:
        pass  # The lines may stop inside a quoted cell; the rows before it still count.
    lengths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not lengths or lengths.total() * 4 < len(rows):
        return 0, 0
    width, count = lengths.most_common(1)[0]
    if dialect.aligned:
        count += len(rows[0]) == width - 1  # a printed table, whose index has no heading
    cells = (cell for cells in rows if len(cells) == width for cell in cells[:100])
    return sum(read_number(cell) is not None for cell in cells), count
