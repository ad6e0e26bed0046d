"""JSON Lines, and JSON that holds records or columns, perhaps among other things.

Not `pyarrow.json`, which reads no arrays of records, nor pandas, which changes how numbers are
spelled.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any, NamedTuple, TypeGuard

import pyarrow as pa

from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.buffers import text_array
from cutline.core.reading.cells.spelling import read_number
from cutline.core.reading.cells.table import READING, Field, SourceTable
from cutline.core.reading.formats.columnar import MemoryTable
from cutline.core.reading.formats.objects.choosing import by_length, chosen, unless_counting
from cutline.core.reading.formats.text.streams import TextStream

_BATCH_ROWS = 20_000
_SPARSE = 20
"""With this many cells for each that is given, a small file could fill the memory."""


class _Rows(NamedTuple):
    records: list[Any]
    names: Sequence[str] = ()
    """The keys or the index that they stood under."""


def _as_written(number: str) -> str:
    """Keeps a number as text. Unlike `str`, Python code lets other threads run meanwhile."""
    return number


_DECODER = json.JSONDecoder(parse_float=_as_written, parse_int=_as_written, parse_constant=str)


def is_json(stream: TextStream) -> bool:
    start = next((piece.data[:4096] for piece in stream.pieces()), b"")
    return bool(re.match(rb'\s*((//|```).*\s*)*(\[\s*)?\{\s*["}]|\s*\[\s*[\[\]]', start))


def json_table(stream: TextStream, options: DataOptions, progress: Progress) -> SourceTable:
    values = _values(stream, progress)
    first = list(islice(values, 2))
    if len(first) != 1:
        return _table_of(_records(stream.name, chain(first, values)), stream)
    (number, document), *_ = first
    found, tables = _tables_in(document) or {"": _Rows([document])}, {}
    for title, rows in islice(found.items(), limits.SCORES * 2):
        tables[title] = _table_of(_records(stream.name, zip(repeat(number), rows.records)), stream)
        tables[title].row_names = unless_counting(rows.names, start=0)
    return chosen(stream.name, tables, options)


def _table_of(records: Iterator[dict[str, Any]], stream: TextStream) -> SourceTable:
    """Read whole, since a key may first appear in the last record."""
    chunks: list[tuple[dict[str, pa.Array], pa.Array]] = []
    keys: dict[str, None] = {}
    done = cells = given = 0
    while batch := [_flattened(record) for record in islice(records, _BATCH_ROWS)]:
        present = dict.fromkeys(key for record in batch for key in record)
        keys, done = keys | present, done + len(batch)
        limits.enforce(len(keys), limits.COLUMNS, stream.name, "columns")
        limits.enforce(done, limits.ROWS, stream.name, "rows")
        cells, given = cells + len(present) * len(batch), given + sum(map(len, batch))
        if cells > _SPARSE * given:
            limits.enforce(
                cells, limits.SHEET_CELLS, stream.name, "cells that are nearly all empty"
            )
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
        limits.enforce(len(rest), limits.DOCUMENT_BYTES, f"A line of {stream.name}", "bytes")
        yield from map(stream.decoded, lines)
    yield stream.decoded(rest)


def _values(stream: TextStream, progress: Progress) -> Iterator[tuple[int, Any]]:
    """Each line's JSON, or else the whole file's, with the line on which it starts."""
    lines = enumerate(_lines(stream, progress), 1)
    filled = ((n, line) for n, line in lines if line.strip() and not line.startswith(("//", "```")))
    for count, (number, line) in enumerate(filled):
        try:
            yield number, _DECODER.decode(line.strip().removesuffix(","))
        except (ValueError, RecursionError):
            if count:
                raise _invalid(stream.name, number) from None
            yield number, _document(stream.name, number, line, (line for _, line in lines))


def _records(name: str, values: Iterable[tuple[int, Any]]) -> Iterator[dict[str, Any]]:
    for number, value in values:
        if not isinstance(value, dict):
            raise CutlineError(
                f"{name} is JSON, but not records with named values (see line {number})."
            )
        if any(key != each for key, each in value.items()) or len(value) < 2:  # Not a header.
            yield value


def _document(name: str, number: int, first: str, others: Iterator[str]) -> Any:
    """One JSON value that starts on line `number` and takes up the rest of the file."""
    lines, size = [first], len(first)
    for line in others:
        size += len(line)
        limits.enforce(size, limits.DOCUMENT_BYTES, name, "bytes in one JSON value")
        lines.append(line)
    try:
        return _DECODER.decode("".join(lines))
    except (ValueError, RecursionError) as error:
        raise _invalid(name, number + getattr(error, "lineno", 1) - 1) from None


def _tables_in(value: Any, place: str = "", depth: int = 0) -> dict[str, _Rows]:
    """The records of each table in a document, by where it lies. pandas' orients are all here."""
    if isinstance(value, list):
        return {place: _Rows(_rows(value))} if value else {}
    if not isinstance(value, dict) or not value or depth > 4:
        return {}
    if isinstance(names := value.get("columns"), list) and isinstance(value.get("data"), list):
        records = _rows([names, *value["data"]], names=list(map(_heading, names)))
        index = value["index"] if isinstance(value.get("index"), list) else []
        return {place: _Rows(records, list(map(_heading, index)))}
    inner = list(value.values())
    if len(inner) > 1 and all(_is_flat(x) and x.keys() == inner[0].keys() for x in inner):
        # The keys that number the rows are the more, unless only the others are numbers.
        by_row = max((value, inner[0]), key=lambda x: (all(map(str.isdigit, x)), len(x))) is value
        records = inner if by_row else [{x: value[x][row] for x in value} for row in inner[0]]
        return {place: _Rows(records, list(value if by_row else inner[0]))}
    columns = {x: y for x, y in value.items() if isinstance(y, list) and not _are_records(y)}
    groups, tables = by_length(columns), {}
    for first, group in groups.items():
        title = f"{place}.{first}".strip(".") if len(groups) > 1 or not place else place
        rows = zip(*group.values(), strict=True)
        tables[title] = _Rows([dict(zip(group, cells, strict=True)) for cells in rows])
    for key in (x for x in value if x not in columns and (x != "schema" or "data" not in value)):
        tables |= _tables_in(value[key], f"{place}.{key}".strip("."), depth + 1)
    return tables


def _is_flat(value: Any) -> TypeGuard[dict[str, Any]]:
    """A row or a column. Its cells may be pairs, but not columns themselves."""
    cells = value.values() if isinstance(value, dict) else [[None] * 3]
    return bool(value) and not any(isinstance(x, list | dict) and len(x) > 2 for x in cells)


def _are_records(values: list[Any]) -> bool:
    return bool(values) and all(isinstance(each, dict) for each in values)


def _heading(name: Any) -> str:
    return " ".join(map(str, name)) if isinstance(name, list) else str(name)


def _rows(values: list[Any], names: list[str] | None = None) -> list[Any]:
    """Rows that are lists get the names in the first of them, or else numbers."""
    if not all(isinstance(each, list) for each in values):
        return values
    if names is None and all(isinstance(x, str) and not read_number(x) for x in values[0]):
        names = values[0]
    headings = names or [f"column {place}" for place in range(1, len(values[0]) + 1)]
    rows = values[1:] if names else values
    return [dict(zip(headings, x, strict=True)) if len(x) == len(headings) else x for x in rows]


def _invalid(name: str, line: int) -> CutlineError:
    return CutlineError(f"Line {line} of {name} is not valid JSON. The file may be cut off.")
