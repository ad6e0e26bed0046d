"""Delimited text, read in blocks.

Arrow parses a block of equally long rows. It cannot keep rows of other lengths, nor split on runs
of spaces, so such a block goes through Python's `csv` (see `Dialect.rows`).
"""

import os
import re
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from cutline.core.arrays import Booleans
from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.buffers import as_text, mask_array, mask_of
from cutline.core.reading.cells.table import READING, Batch, SourceTable, sample_size
from cutline.core.reading.formats.layout import Layout, SourceRow, batch_of, cells_at
from cutline.core.reading.formats.text.dialect import Dialect, sniff, without_declaration
from cutline.core.reading.formats.text.streams import TextStream

_START_STEP = 1 << 18
_TAIL_BYTES = 1 << 14
_SMALL_CODES = frozenset({"", "NA", "-1", "0", "1", "2"})
"""A column of only these, as most outcomes are, is parsed fastest as int8."""
_WORKERS = min(4, os.cpu_count() or 1)
_ROW_NAMES = Caveat(
    "row-names",
    "The columns may be under the wrong names",
    "Every row has one cell more than the header, so the first was taken for a row's name, as R "
    "writes it. If a comma is a decimal mark instead, the values are wrong.",
    advice="In that case, save the file with semicolons or with decimal points.",
)
_Parsed = tuple[list[pa.Array], Booleans]
"""A block's columns, and whether each of its lines is blank."""


class DelimitedTable(SourceTable):
    row_word = "line"
    stores_numbers = False

    def __init__(
        self,
        stream: TextStream,
        options: DataOptions,
        sniff: Callable[[str], Dialect] = sniff,
        lay_out: Callable[..., Layout] | None = None,
    ) -> None:
        self.text = self._stream = stream
        name = stream.name
        start, ended = _start_of(stream)
        text = start.decode(errors="replace")
        self._dialect = sniff(text[: 1 << 21])
        self.separator = self._dialect.separator
        if not ended:
            text = stream.decoded(start[: self._dialect.last_row_end(start, len(start))])
        columns = re.split(r"[\r\n]", text, maxsplit=1)[0].count(self.separator)
        if not self._dialect.aligned and '"' not in text[:columns]:
            limits.enforce(columns, limits.COLUMNS, name, "columns")

        rows, filled, widest = [], 0, 1
        for row in self._dialect.rows(name, without_declaration(text)):
            limits.enforce(len(row.cells), limits.COLUMNS, name, "columns")
            rows.append(row)
            filled, widest = filled + (not row.is_blank), max(widest, len(row.cells))
            if filled > sample_size(widest) + 50:
                ended = False
                break
        if not filled:
            raise CutlineError(f"{name} is empty.")
        self._layout = (lay_out or partial(Layout, options=options))(rows, ragged=True)
        heading = self._layout.heading_row
        lines = re.split(r"\r\n|\r|\n", text, maxsplit=heading.number) if heading else []
        line = lines[heading.number - 1].strip() if heading else ""
        self._heading_line = line.encode() if re.search(r"[^\W\d]", line) else b"\xff"
        self._heading_mark = bytes([max(self._heading_line)])
        """One byte of it, which is far quicker to look for."""
        self._takes_hexadecimal = options.first_readings
        # The last rows may be footnotes, even where the file goes on a little.
        rows, _ = self._layout.data_in(rows)
        fields = self._dialect.as_written(self._layout.fields, text, self._layout.first_row)
        sample = [cells_at(rows, position) for position in range(len(fields))]
        super().__init__(name, fields, sample, ended)
        self.notes += self._layout.notes
        if self._layout.has_row_names and self.separator == "," and _may_be_decimals(sample[1:]):
            self.notes.append(_ROW_NAMES)
        self.needs_byte_order_mark = not stream.is_plain_utf8
        lengths = sorted(len(row.cells) for row in rows) or [0]
        self._cells = max(len(fields), lengths[len(lengths) // 2])
        self._bytes_per_line = len(start) / max(1, start.count(b"\n"))

    def batches(self, positions: Sequence[int], progress: Progress) -> Iterator[Batch]:
        return self.typed_batches(positions, (), progress)

    def typed_batches(
        self, positions: Sequence[int], numeric: Collection[int], progress: Progress
    ) -> Iterator[Batch]:
        self._refuse_too_many_rows(progress)
        conversions = self._conversions(positions, numeric)
        line = self._layout.first_row
        waiting: deque[tuple[bytearray, float, Future[_Parsed | None]]] = deque()

        def finish(block: bytearray, share: float, parsing: Future[_Parsed | None]) -> Batch:
            nonlocal line
            progress(READING, share)
            first = line
            if (parsed := parsing.result()) is None:
                line += len(block.splitlines())
                rows = list(self._dialect.rows(self.name, self._stream.decoded(block), first))
                return batch_of(self._checked(rows), positions)
            arrays, blank = parsed
            line += len(blank)
            if not blank.any():
                return Batch(arrays, range(first, line))
            numbers = (np.flatnonzero(~blank) + first).data
            return Batch([array.filter(mask_array(~blank)) for array in arrays], numbers)

        tail = bytearray()
        with ThreadPoolExecutor(_WORKERS) as pool, closing(self._blocks(tail)) as blocks:
            for block, share in blocks:
                waiting.append((block, share, pool.submit(self._parse, block, conversions)))
                if len(waiting) > _WORKERS:
                    yield finish(*waiting.popleft())
            while waiting:
                yield finish(*waiting.popleft())
        progress(READING, 1.0)
        yield batch_of(self._last_rows(self._stream.decoded(tail), line, positions), positions)

    def _refuse_too_many_rows(self, progress: Progress) -> None:
        """Counts the lines of a very large file first, which takes far less memory than loading."""
        if self._stream.size / self._bytes_per_line > limits.ROWS:
            lines = -self._layout.first_row
            for data, share in self._stream.pieces():
                progress("Counting the rows", share)
                lines += data.count(b"\n")
                limits.enforce(lines, limits.ROWS, self.name, "rows")

    def _blocks(self, last_rows: bytearray) -> Generator[tuple[bytearray, float], None, None]:
        """Blocks of whole rows of data, with the share of the file that has been read.

        The file's last rows, which may be footnotes, are put in `last_rows` instead.
        """
        rest, skip = bytearray(), self._layout.first_row - 1
        tail = max(_TAIL_BYTES, int(4 * self._bytes_per_line))
        for data, share in self._stream.pieces():
            rest += data
            start = 0
            for line_end in islice(re.finditer(rb"\r\n|\n|\r(?!\Z)", rest), skip):
                start, skip = line_end.end(), skip - 1
            del rest[:start]
            if not skip and (end := self._dialect.last_row_end(rest, max(0, len(rest) - tail))):
                block, rest = rest, rest[end:]
                del block[end:]
                yield block, share
            limits.enforce(len(rest) - tail, limits.LINE_BYTES, f"A row of {self.name}", "bytes")
        last_rows += b"" if skip else rest

    def _conversions(
        self, positions: Sequence[int], numeric: Collection[int]
    ) -> list[csv.ConvertOptions]:
        """What to try on each block: first with its numbers parsed, then as text."""
        text = {str(position): pa.string() for position in positions}
        attempts = [csv.ConvertOptions(column_types=text, include_columns=list(text))]
        if parsed := [position for position in positions if position in numeric]:
            commas = [position for position in parsed if self.mark(self.names[position]) == ","]
            types = {
                str(at): pa.string() if at in numeric else self._label_type(at) for at in positions
            }
            types |= {str(position): pa.float64() for position in commas or parsed}
            typed = csv.ConvertOptions(
                column_types=types,
                include_columns=list(text),
                null_values=["", "NA"],
                decimal_point="," if commas else ".",
            )
            attempts.insert(0, typed)
        return attempts

    def _label_type(self, position: int) -> pa.DataType:
        small = _SMALL_CODES.issuperset(self.sample[self.names[position]])
        return pa.int8() if small else pa.dictionary(pa.int32(), pa.string())

    def _parse(self, block: bytearray, conversions: Sequence[csv.ConvertOptions]) -> _Parsed | None:
        """Parses with Arrow. None unless each line is one row with the usual number of cells."""
        quotes = b'"' in block
        if self._dialect.aligned or (quotes and self.separator != " " and b' "' in block):
            return None
        if self._heading_mark in block and self._heading_line in block:
            return None
        # Arrow alone would read 0x1 as the outcome 1.
        if not self._takes_hexadecimal and any(
            x in block and b"0" + x in block for x in (b"x", b"X")
        ):
            conversions = conversions[-1:]
        names = [str(position) for position in range(self._cells)]
        reading = csv.ReadOptions(use_threads=False, block_size=len(block) + 1, column_names=names)
        parsing = csv.ParseOptions(
            delimiter=self.separator,
            quote_char='"' if quotes else False,
            newlines_in_values=quotes,
            ignore_empty_lines=False,
        )
        if self._cells > len(self.fields) and not self._ends_rows_with_separator(block):
            return None
        for conversion in conversions:
            try:
                table = csv.read_csv(pa.BufferReader(block), reading, parsing, conversion)
            except pa.ArrowInvalid:
                continue
            if quotes and table.num_rows != block.count(b"\n"):
                return None
            arrays = [
                c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns
            ]
            return arrays, self._blank_lines(block, arrays)
        return None

    def _ends_rows_with_separator(self, block: bytearray) -> bool:
        spare = self._dialect.separator.encode() * (self._cells - len(self.fields))
        return block.count(spare + b"\n") + block.count(spare + b"\r\n") == block.count(b"\n")

    def _blank_lines(self, block: bytearray, arrays: Sequence[pa.Array]) -> Booleans:
        """The lines with nothing on them. A row that is empty only in `arrays` is not blank."""
        blank = np.ones(len(arrays[0]), bool)
        # Numbers first, since they are the quickest to check.
        for array in sorted(arrays, key=lambda each: not pa.types.is_primitive(each.type)):
            blank &= _is_empty(array)
            if not blank.any():
                return blank
        lines, nothing = block.splitlines(), b' \t"' + self._dialect.separator.encode()
        blank[blank] = [not lines[at].strip(nothing) for at in np.flatnonzero(blank).tolist()]
        return blank

    def _checked(self, rows: Sequence[SourceRow]) -> list[SourceRow]:
        """Drops blank rows, comments and headers. Refuses a row with too few or too many cells."""
        width, kept = len(self.fields), []
        for row in rows:
            if row.is_blank or self._layout.is_header(row):
                continue
            self._refuse_swallowed_rows(row)
            cells = row.cells
            if len(cells) < self._layout.least_cells or "".join(cells[width:]).strip():
                if cells[0].startswith("# "):
                    continue
                place, count = f"Line {row.number} of {self.name}", len(cells)
                raise CutlineError(
                    f"{place} has only {count} of the table's {width} columns. It is incomplete: "
                    "mend or remove it."
                    if count < width
                    else f"{place} has {count} cells, but the table has only {width}. Put quotes "
                    "round any cell that holds the separator."
                )
            kept.append(row)
        return kept

    def _refuse_swallowed_rows(self, row: SourceRow) -> None:
        """Two stray quotes, such as ditto marks, make one cell of all the rows between them."""
        separator = self._dialect.separator
        whole = separator.join(row.cells)
        if separator == " " or not ("\n" in whole or "\r" in whole):
            return
        lines = [each.split(separator) for each in re.split(r"\r\n|\r|\n", whole)]
        ends = [lines[0], lines[-1]]
        if all(len(each) == len(row.cells) for each in ends) and self._layout.are_people(ends):
            raise CutlineError(
                f"Quotation marks on lines {row.number} and {row.number + len(lines) - 1} of "
                f"{self.name} make one cell of the rows between them. Remove the marks."
            )

    def _last_rows(self, text: str, line: int, positions: Sequence[int]) -> list[SourceRow]:
        rows = list(self._dialect.rows(self.name, text, line))
        body, notes = self._layout.data_in(rows)
        if body and body[-1] is rows[-1] and not text.endswith(("\n", "\r")):
            notes += self._check_ending(rows, positions)
        self.notes += [note for note in notes if note not in self.notes]
        return self._checked(body)

    def _check_ending(self, rows: Sequence[SourceRow], positions: Sequence[int]) -> list[Caveat]:
        """For a file without a final line end: refuses or notes a last row that looks cut off."""
        *earlier, (number, cells) = rows
        before = [row.cells for row in earlier[-50:] if not row.is_blank]
        short = len(cells) < min(map(len, before), default=len(self.fields))
        if short or re.fullmatch(r"-?\d+[.,]", cells[-1].strip()):
            raise CutlineError(
                f"{self.name} seems to be cut off: its last row, line {number}, is incomplete. "
                "Copy or export the file again."
            )
        lengths = {len(other[-1]) for other in before}
        if len(cells) - 1 in positions and len(before) >= 10 and len(cells[-1]) < min(lengths):
            message = (
                f"The last value, on line {number}, is shorter than those above it and the file "
                "stops right after it."
            )
            advice = "Check that the file is complete."
            return [Caveat("abrupt-end", "The file may be cut off", message, advice=advice)]
        return []


def _may_be_decimals(columns: Sequence[Sequence[str]]) -> bool:
    """Whether two columns side by side could be a number's whole part and its decimals."""
    has_points = any(re.fullmatch(r"-?\d*\.\d+", cell) for each in columns for cell in each)
    return not has_points and any(
        all(x.lstrip("-").isdigit() for x in whole) and all(map(str.isdigit, part))
        for whole, part in pairwise(columns)
    )


def _is_empty(array: pa.Array) -> Booleans:
    if pa.types.is_primitive(array.type):
        return mask_of(array.is_null())
    return ~mask_of(pc.binary_length(pc.utf8_trim_whitespace(as_text(array))).cast(pa.bool_()))


def _start_of(stream: TextStream) -> tuple[bytes, bool]:
    """Enough of a file to hold its header and a sample, and whether that is all of it."""
    start = b""
    for data, _ in stream.pieces():
        for at in range(0, len(data), _START_STEP):
            lines = max(start.count(b"\n"), start.count(b"\r"))
            if not lines:
                limits.enforce(len(start), limits.LINE_BYTES, f"A row of {stream.name}", "bytes")
            if len(start) > limits.LINE_BYTES or lines > (200 if len(start) > 1 << 21 else 5000):
                return start, False
            start += data[at : at + _START_STEP]
    return start, True
