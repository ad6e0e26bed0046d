"""Copies as Parquet or Feather."""

import io
import json
from collections.abc import Iterator
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from cutline.core.errors import CutlineError
from cutline.core.reading.cells.buffers import as_written, is_text, mask_of
from cutline.core.reading.cells.spelling import listed
from cutline.core.reading.copying.contents import Copy


def write(copy: Copy, file: IO[bytes]) -> Iterator[str]:
    """Writes the table, and yields what is not kept."""
    from pyarrow import parquet

    if copy.schema is not None:
        schema = _extended(copy.schema, pa.field(copy.name, copy.added.type))
    else:
        schema = _inferred(copy)
        pairs = zip(schema.names, copy.headings, strict=True)
        if renamed := [name for name, heading in pairs if name != heading]:
            yield f"Each column needs a name of its own, so these were given: {listed(renamed)}."
    batches = (
        pa.record_batch(list(map(_converted, arrays, schema.types)), schema=schema)
        for arrays in copy.batches()
    )
    if copy.suffix == ".feather":
        # A Feather file has one list of categories for a column, and Parquet one for each batch.
        options = pa.ipc.IpcWriteOptions(unify_dictionaries=True)
        with pa.ipc.new_file(file, schema, options=options) as writer:
            writer.write_table(pa.Table.from_batches(batches, schema))
        return
    try:
        parquet.write_table(schema.empty_table(), trial := io.BytesIO())
    except pa.ArrowNotImplementedError:
        raise CutlineError(
            f"{copy.table.name} has a type of column that Parquet lacks. Save it as Feather."
        ) from None
    with parquet.ParquetWriter(file, schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
    fields = zip(schema, parquet.read_schema(trial), strict=True)
    if changed := [field.name for field, stored in fields if field.type != stored.type]:
        yield f"Parquet stores these columns as the nearest type that it has: {listed(changed)}."


def _extended(schema: pa.Schema, added: pa.Field) -> pa.Schema:
    """With the file's own types and metadata, which holds a pandas index."""
    schema, about = schema.append(added), schema.pandas_metadata
    levels = [level["pandas_type"] for level in (about or {}).get("column_indexes", ())]
    if levels in ([], ["unicode"]):
        return schema
    # pandas would try to read the new heading as it does the others: as a number or a tuple.
    return schema.with_metadata(
        schema.metadata | {b"pandas": json.dumps(about | {"column_indexes": []})}
    )


def _inferred(copy: Copy) -> pa.Schema:
    """Text files have no types, so a column of theirs becomes numbers if that loses nothing."""

    def possible_types(heading: str, array: pa.Array) -> list[pa.DataType]:
        if not is_text(array):
            return [array.type, pa.large_string()]
        numbers = [pa.int64()] + [pa.float64()] * (heading not in copy.with_decimal_commas)
        return [*(numbers if copy.table.text else []), pa.large_string()]

    kinds: list[list[pa.DataType]] = []
    for arrays in copy.batches():
        kinds = kinds or [*map(possible_types, copy.headings, arrays)]
        kinds = [
            [kind for kind in possible if _converted(array, kind) is not None]
            for possible, array in zip(kinds, arrays, strict=True)
        ]
    headings, kinds[-1] = copy.headings, [copy.added.type]
    spare = [*(each or "index" for each in copy.index), *copy.table.names, copy.name]
    names = [
        heading if heading and headings.count(heading) == 1 else name
        for heading, name in zip(headings, spare, strict=True)
    ]
    return pa.schema([(name, possible[0]) for name, possible in zip(names, kinds, strict=True)])


def _converted(array: pa.Array, kind: pa.DataType) -> pa.Array | None:
    """The array as `kind`, or None if a cell would lose its spelling, as 007 or 1.10 would."""
    if array.type == kind:
        return array
    if kind == pa.large_string():
        return as_written(array).cast(kind)
    if not is_text(array):
        return None
    filled = pc.binary_length(array).cast(pa.bool_())
    text = pc.if_else(filled, array, pa.nulls(len(array), array.type))
    try:
        numbers = text.cast(kind)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None
    return None if mask_of(pc.not_equal(numbers.cast(text.type), text)).any() else numbers
