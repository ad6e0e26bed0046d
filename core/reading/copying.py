"""Writing a table out again, unchanged but for one more column."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from cutline.core.arrays import Floats
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress, silent
from cutline.core.reading.cells.buffers import as_text, cells_of, is_text, mask_of, number_array
from cutline.core.reading.cells.spelling import label_key, listed, quoted, spell
from cutline.core.reading.cells.table import SourceTable
from cutline.core.reading.new_scores import primary_only
from cutline.core.reading.opening import open_table
from cutline.core.reading.source import Source

_Batches = Callable[[], Iterator[list[pa.Array]]]
_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_CHARACTERS = 1_048_575, 16_384, 32_767
_SHEET_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,10})(\.[0-9]+)?(e-?[0-9]{1,2})?")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".feather")


def write_with_column(
    source: Source,
    options: DataOptions,
    name: str,
    flags: Floats,
    suffix: str,
    file: IO[bytes],
    progress: Progress = silent,
) -> None:
    """Copies the rows, and adds `flags` (1, 0 or NaN for each row of `read_scores`) as `name`."""
    if (suffix := suffix.lower()) not in SUFFIXES:
        raise CutlineError(
            f"Rows cannot be saved as {quoted(suffix)}. The name must end in one of "
            f"{listed(SUFFIXES)}."
        )
    table = open_table(source, primary_only(options), progress)
    if any(label_key(field.heading) == label_key(name) for field in table.fields):
        raise CutlineError(f"{table.name} already has a column {quoted(name)}. Rename it first.")
    added = number_array(np.asarray(flags, np.float64), nan_is_null=True).cast(pa.int8())

    def batches() -> Iterator[list[pa.Array]]:
        done = 0
        for batch in table.verbatim(progress):
            start, done = done, done + len(batch.numbers)
            if start < done <= len(added):
                yield [*batch.arrays, added[start:done]]
        if done != len(added):
            raise CutlineError(f"{table.name} changed while it was being read. Try again.")

    headings = [*(field.heading for field in table.fields), name]
    if suffix == ".xlsx":
        _write_workbook(table, headings, batches, len(added), file)
    elif suffix in (".parquet", ".feather"):
        _write_arrow([*table.names, name], batches, suffix, file)
    else:
        # Decimal commas are copied as they are, so their semicolons stay too.
        separator = "\t" if suffix != ".csv" else ";" if table.separator == ";" else ","
        _write_text(headings, batches, separator, table.needs_byte_order_mark, file)


def _write_text(
    headings: Sequence[str], batches: _Batches, separator: str, marked: bool, file: IO[bytes]
) -> None:
    def with_quotes(rows: Any) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator="\r\n").writerows(rows)
        return text.getvalue().encode(errors="replace")

    file.write(codecs.BOM_UTF8 * marked + with_quotes([headings]))
    unquoted = arrow_csv.WriteOptions(
        include_header=False, delimiter=separator, eol="\r\n", quoting_style="none"
    )
    for arrays in batches():
        texts = [as_text(array) for array in arrays]
        block = io.BytesIO()
        try:
            arrow_csv.write_csv(pa.table(texts, names=list(headings)), block, unquoted)
        except pa.ArrowInvalid:  # Some cell needs quotes, and Arrow would put them round all.
            file.write(with_quotes(zip(*map(cells_of, texts), strict=True)))
        else:
            file.write(block.getvalue())


def _write_arrow(names: Sequence[str], batches: _Batches, suffix: str, file: IO[bytes]) -> None:
    from pyarrow import parquet

    kinds: list[list[pa.DataType]] = []
    for arrays in batches():
        kinds = kinds or [_kinds_for(array) for array in arrays]
        kinds = [
            [kind for kind in possible if _converted(array, kind) is not None]
            for possible, array in zip(kinds, arrays, strict=True)
        ]
    schema = pa.schema([(name, possible[0]) for name, possible in zip(names, kinds, strict=True)])
    opener = parquet.ParquetWriter if suffix == ".parquet" else pa.ipc.new_file
    with opener(file, schema) as writer:
        for arrays in batches():
            writer.write_table(pa.table(list(map(_converted, arrays, schema.types)), schema=schema))


def _kinds_for(array: pa.Array) -> list[pa.DataType]:
    """The types that a column might be stored as, best first. Text always works."""
    if is_text(array):
        return [pa.int64(), pa.float64(), pa.large_string()]
    own = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
    return [own, pa.large_string()]


def _converted(array: pa.Array, kind: pa.DataType) -> pa.Array | None:
    """The array as `kind`, or None if a cell would lose its spelling, as 007 or 1.10 would."""
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    if array.type == kind:
        return array
    if kind == pa.large_string():
        return as_text(array).cast(kind)
    if not is_text(array):
        return None
    filled = pc.binary_length(array).cast(pa.bool_())
    text = pc.if_else(filled, array, pa.nulls(len(array), array.type))
    try:
        numbers = text.cast(kind)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None
    return None if mask_of(pc.not_equal(numbers.cast(text.type), text)).any() else numbers


def _write_workbook(
    table: SourceTable, headings: Sequence[str], batches: _Batches, rows: int, file: IO[bytes]
) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    too_big = CutlineError(f"{table.name} is too large for a spreadsheet. Save it as CSV.")
    if rows > _SHEET_ROWS or len(headings) > _SHEET_COLUMNS:
        raise too_big
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")

    def cell(text: str) -> Any:
        if not text:
            return None
        if len(text) > _SHEET_CHARACTERS:
            raise too_big
        written = WriteOnlyCell(sheet, _NOT_XML.sub("\ufffd", text))
        # With an explicit type, "=1+1" is not made a formula and a number keeps every digit.
        written.data_type = "n" if _SHEET_NUMBER.fullmatch(text) else "s"
        decimals = text.partition(".")[2]
        if written.data_type == "n" and "e" not in text and decimals and spell(float(text)) != text:
            written.number_format = "0." + "0" * len(decimals)
        return written

    cells = (zip(*map(cells_of, arrays), strict=True) for arrays in batches())
    try:
        for row in chain([headings], chain.from_iterable(cells)):
            sheet.append([cell(text) for text in row])
    finally:
        book.save(file)  # Also removes the library's temporary file.
