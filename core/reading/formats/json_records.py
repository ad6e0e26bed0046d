"""JSON Lines, and JSON that holds a list of records or a list for each column.

Not `pyarrow.json`, which reads no arrays of records, nor pandas, which changes how numbers are
spelled.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pyarrow as pa

from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.buffers import text_array
from cutline.core.reading.cells.table import READING, Field, SourceTable
from cutline.core.reading.formats.columnar import MemoryTable
from cutline.core.reading.formats.streams import TextStream

_BATCH_ROWS = 20_000
_DOCUMENT_BYTES = limits.WHOLE_FILE_BYTES // 10


def _as_written(number: str) -> str:
    """Keeps a number as text. Unlike `str`, Python code lets other threads run meanwhile."""
    return number


_DECODER = json.JSONDecoder(parse_float=_as_written, parse_int=_as_written, parse_constant=str)


def is_json(stream: TextStream) -> bool:
    start = next((piece.data[:4096] for piece in stream.pieces()), b"")
    return bool(re.match(rb'\s*((//|```).*\s*)*(\[\s*)?\{\s*["}]|\s*\[\s*[\[\]]', start))


def json_table(stream: TextStream, progress: Progress) -> SourceTable:
    """Read whole, since a key may first appear in the last record."""
    chunks: list[tuple[dict[str, pa.Array], pa.Array]] = []
    keys: dict[str, None] = {}
    records, done = _records(stream, progress), 0
    while batch := [_flattened(record) for record in islice(records, _BATCH_ROWS)]:
        present = dict.fromkeys(key for record in batch for key in record)
        keys, done = keys | present, done + len(batch)
        limits.enforce(len(keys), limits.COLUMNS, stream.name, "columns")
        limits.enforce(done, limits.ROWS, stream.name, "rows")
        arrays = {key: text_array([each.get(key, "") for each in batch]) for key in present}
        chunks.append((arrays, pa.nulls(len(batch), pa.large_string())))
    if not keys:
        raise CutlineError(f"{stream.name} has no records.")
    columns = [pa.chunked_array([each.get(key, absent) for each, absent in chunks]) for key in keys]
    table = MemoryTable(stream.name, list(map(Field, keys)), columns)
    table.row_word, table.text = "record", stream
    return table


def _flattened(record: dict[str, Any], prefix: str = "", depth: int = 0) -> dict[str, str]:
    """A record's cells as text. Nested keys are joined, as in model.risk."""
    cells = {}
    for key, value in record.items():
        if isinstance(value, str):
            cells[prefix + key] = value
        elif isinstance(value, dict) and depth < 8:
            cells |= _flattened(value, f"{prefix}{key}.", depth + 1)
        else:
            cells[prefix + key] = "" if value is None else json.dumps(value, ensure_ascii=False)
    return cells


def _lines(stream: TextStream, progress: Progress) -> Iterator[str]:
    rest, total = b"", 0
    for data, share in stream.pieces():
        progress(READING, share)
        total += len(data)
        limits.enforce(total, limits.WHOLE_FILE_BYTES, stream.name, "bytes of JSON")
        *lines, rest = (rest + data).splitlines(keepends=True) or [b""]
        limits.enforce(len(rest), _DOCUMENT_BYTES, f"A line of {stream.name}", "bytes")
        yield from map(stream.decoded, lines)
    yield stream.decoded(rest)


def _records(stream: TextStream, progress: Progress) -> Iterator[dict[str, Any]]:
    lines = enumerate(_lines(stream, progress), 1)
    filled = ((n, line) for n, line in lines if line.strip() and not line.startswith(("//", "```")))
    first = True
    for number, line in filled:
        try:
            values = [_DECODER.decode(line.strip().removesuffix(","))]
        except (ValueError, RecursionError):
            if not first:
                raise _invalid(stream.name, number) from None
            values = [_document(stream.name, number, line, (line for _, line in lines))]
        if first:
            values, first = _records_in(values[0]), False
        for value in values:
            if not isinstance(value, dict):
                raise CutlineError(
                    f"{stream.name} is JSON, but not records with named values (see line {number})."
                )
            yield value


def _document(name: str, number: int, first: str, others: Iterator[str]) -> Any:
    """One JSON value that starts on line `number` and takes up the rest of the file."""
    lines, size = [first], len(first)
    for line in others:
        size += len(line)
        limits.enforce(size, _DOCUMENT_BYTES, name, "bytes in one JSON value")
        lines.append(line)
    try:
        return _DECODER.decode("".join(lines))
    except (ValueError, RecursionError) as error:
        raise _invalid(name, number + getattr(error, "lineno", 1) - 1) from None


def _records_in(value: Any) -> list[Any]:
    """The records in a whole document, in the shapes that pandas and R write."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value:
        return [value]
    columns = list(value.values())
    if all(isinstance(each, list) and len(each) == len(columns[0]) for each in columns):
        if len(columns) == 1 and all(isinstance(each, dict) for each in columns[0]):
            return list(columns[0])
        return [dict(zip(value, cells, strict=True)) for cells in zip(*columns, strict=True)]
    if len(columns) > 1 and all(
        isinstance(each, dict) and each.keys() == columns[0].keys() for each in columns
    ):
        return [{key: value[key][row] for key in value} for row in columns[0]]
    return [value]


def _invalid(name: str, line: int) -> CutlineError:
    return CutlineError(f"Line {line} of {name} is not valid JSON. The file may be cut off.")
