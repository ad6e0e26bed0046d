"""Tables that are stored by column: in memory, and in Parquet and Feather files."""

import threading
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.buffers import cells_of, mask_array, number_array, text_array
from cutline.core.reading.cells.declared import PandasType
from cutline.core.reading.cells.spelling import spell
from cutline.core.reading.cells.table import READING, Batch, Field, SourceTable, sample_size
from cutline.core.reading.formats.damage import refusing_damage

if TYPE_CHECKING:
    import pandas as pd

_BATCH_ROWS = 1 << 19
_ARROW_TYPES = threading.Lock()


def array_of(values: Any) -> pa.Array:
    """A column of NumPy, pandas or Arrow, or a list of text. Mixed types become text."""
    if isinstance(values, list):
        return text_array(values)
    if isinstance(values, pa.ChunkedArray):
        return values.combine_chunks()
    if isinstance(values, np.ndarray) and not np.ma.isMaskedArray(values):
        if values.dtype.kind == "b":
            return mask_array(values)
        if values.dtype.kind in "iuf" and values.itemsize <= 8:
            return number_array(values, nan_is_null=values.dtype.kind == "f")
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        return text_array([spell(value) for value in values])
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _shown(array: pa.Array, field: Field) -> list[str]:
    """Sampled cells, with periods and intervals under their names."""
    return field.pandas_type.cells(array) if field.pandas_type else cells_of(array)


class MemoryTable(SourceTable):
    """Columns that are already in memory. Each is converted only when it is wanted."""

    def __init__(
        self, name: str, fields: Sequence[Field], columns: Sequence[Any], lines: Sequence[int] = ()
    ) -> None:
        """`lines` are the rows' numbers in the file, if they are not simply 1, 2, 3…"""
        self._columns = columns
        self._numbers = lines or range(1, len(columns[0]) + 1 if columns else 0)
        limits.enforce(len(self._numbers), limits.ROWS, name, "rows")
        size = sample_size(len(columns))
        firsts = [array_of(column[:size]) for column in columns]
        fields = [
            replace(field, pandas_type=PandasType.of(pa.field("", array.type)))
            for field, array in zip(fields, firsts, strict=True)
        ]
        sample = list(map(_shown, firsts, fields))
        super().__init__(name, fields, sample, len(self._numbers) <= size)

    def batches(self, positions: Sequence[int], progress: Progress) -> Iterator[Batch]:
        arrays = [array_of(self._columns[position]) for position in positions]
        for start in range(0, len(self._numbers), _BATCH_ROWS):
            progress(READING, start / len(self._numbers))
            rows = slice(start, start + _BATCH_ROWS)
            yield Batch([array[rows] for array in arrays], self._numbers[rows])


def frame_table(
    frame: "pd.DataFrame",
    name: str = "DataFrame",
    labels: Mapping[str, Mapping[str, str]] | None = None,
) -> SourceTable:
    """`labels` has the value labels of some columns, by their headings."""
    limits.enforce(frame.shape[1], limits.COLUMNS, name, "columns")
    headings: list[str] = []
    columns: list[Any] = []
    for level, heading in enumerate(frame.index.names):
        if heading is not None and heading not in frame.columns:
            headings.append(spell(heading))
            columns.append(frame.index.get_level_values(level).array)
    for heading, series in frame.items():
        parts = heading if isinstance(heading, tuple) else (heading,)
        headings.append(" ".join(map(spell, parts)))
        columns.append(series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array)
    fields = [Field(x, value_labels=(labels or {}).get(x, {})) for x in headings]
    return MemoryTable(name, fields, columns)


class ArrowFileTable(SourceTable):
    kind: str
    can_be_counted = False

    def __init__(self, path: Path) -> None:
        self._path = path
        with refusing_damage(path.name, self.kind), self._open() as file:
            self.schema, self._rows = self._describe(file)
            self._headings: list[str] = self.schema.names
            limits.enforce(len(self._headings), limits.COLUMNS, path.name, "columns")
            self.must_be_counted = self._rows > limits.ROWS
            if not self.can_be_counted:
                limits.enforce(self._rows, limits.ROWS, path.name, "rows")
            size = sample_size(len(self._headings))
            fields = [
                Field("" if h.startswith("__index_level_") else h, pandas_type=PandasType.of(each))
                for h, each in zip(self._headings, self.schema, strict=True)
            ]
            sample: list[list[str]] = [[] for _ in self._headings]
            for arrays in self._read(file, range(len(sample)), size) if sample else ():
                for cells, array, field in zip(sample, arrays, fields, strict=True):
                    cells += _shown(_validated(array[: size - len(cells)]), field)
                if len(sample[0]) == size:
                    break
        super().__init__(path.name, fields, sample, self._rows <= size)

    def _open(self) -> AbstractContextManager[Any]:
        return self._path.open("rb")

    @abstractmethod
    def _describe(self, file: Any) -> tuple[pa.Schema, int]:
        """The columns, and the number of rows."""

    @abstractmethod
    def _read(self, file: Any, positions: Sequence[int], rows: int) -> Iterator[list[pa.Array]]:
        """Some columns, in batches of `rows` if the format allows."""

    def batches(self, positions: Sequence[int], progress: Progress) -> Iterator[Batch]:
        done = 0
        with refusing_damage(self.name, self.kind), self._open() as file:
            for arrays in self._read(file, positions, _BATCH_ROWS):
                progress(READING, done / max(self._rows, done, 1))
                numbers = range(done + 1, done + len(arrays[0]) + 1)
                done += len(numbers)
                yield Batch([_validated(array) for array in arrays], numbers)


def _validated(array: pa.Array) -> pa.Array:
    """Arrow trusts a file's offsets, and would crash on damaged ones."""
    array.validate(full=True)
    return array


def _open_parquet(file: Any, int96_unit: str) -> Any:
    from pyarrow import parquet

    return parquet.ParquetFile(
        file,
        page_checksum_verification=True,
        pre_buffer=False,
        coerce_int96_timestamp_unit=int96_unit,
    )


class ParquetTable(ArrowFileTable):
    kind = "Parquet"
    can_be_counted = True

    def __init__(self, path: Path, int96_unit: str = "ns") -> None:
        self._int96_unit = int96_unit
        super().__init__(path)

    def with_far_dates(self) -> "ParquetTable":
        """In microseconds if need be. As nanoseconds, Spark's INT96 date 9999-12-31 is in 1816."""
        with refusing_damage(self.name, self.kind), self._path.open("rb") as file:
            fine, coarse = _open_parquet(file, "ns"), _open_parquet(file, "us")
            fields = zip(fine.schema_arrow, coarse.schema_arrow, strict=True)
            names = [one.name for one, other in fields if one != other]
            batches = (each.iter_batches(columns=names) for each in (fine, coarse) if names)
            pairs = zip(*batches, strict=True)
            fits = all(one.cast(other.schema, safe=False).equals(other) for one, other in pairs)
        return self if fits else ParquetTable(self._path, "us")

    def lost_types(self) -> tuple[list[str], list[str]]:
        """The columns of the two types that Arrow lacks: intervals, and times of day in UTC."""
        with refusing_damage(self.name, self.kind), self._path.open("rb") as file:
            columns = [*_open_parquet(file, self._int96_unit).schema]
        kinds = [(each.path, str(each.logical_type)) for each in columns]
        return (
            [name for name, kind in kinds if kind == "Interval"],
            [name for name, kind in kinds if kind.startswith("Time(isAdjustedToUTC=true")],
        )

    def _describe(self, file: Any) -> tuple[pa.Schema, int]:
        content = _open_parquet(file, self._int96_unit)
        return content.schema_arrow, content.metadata.num_rows

    def _read(self, file: Any, positions: Sequence[int], rows: int) -> Iterator[list[pa.Array]]:
        names = [self._headings[position] for position in positions]
        by_name = len(set(self._headings)) == len(self._headings)
        content = _open_parquet(file, self._int96_unit)
        for batch in content.iter_batches(rows, columns=names if by_name else None):
            yield [batch.column(key) for key in (names if by_name else positions)]


def _open_feather(file: Any, options: Any = None) -> Any:
    """The Arrow types that pandas registers fail on its own categories of intervals or periods.

    So a file that uses them is opened with those types unregistered for a moment.
    """
    with _ARROW_TYPES:
        with suppress(TypeError):
            reader = pa.ipc.open_file(file, options=options)
            typed = (each for each in reader.schema if isinstance(each.type, pa.ExtensionType))
            if not any(map(PandasType.of, typed)):
                return reader
        import pandas as pd

        with ExitStack() as stack:
            for example in (pd.Interval(0, 1), pd.Period("2000")):
                kind = pa.array(pd.Series([example])).type
                pa.unregister_extension_type(kind.extension_name)
                stack.callback(pa.register_extension_type, kind)
            return pa.ipc.open_file(file, options=options)


class FeatherTable(ArrowFileTable):
    kind = "Feather"

    def _describe(self, file: Any) -> tuple[pa.Schema, int]:
        schema = _open_feather(file).schema
        rows = 0
        for (array,) in self._read(file, [0], _BATCH_ROWS) if schema.names else ():
            rows += len(array)
            if rows > limits.ROWS:
                break
        return schema, rows

    def _read(self, file: Any, positions: Sequence[int], rows: int) -> Iterator[list[pa.Array]]:
        included = sorted(positions)
        options = pa.ipc.IpcReadOptions(included_fields=included, use_threads=False)
        reader = _open_feather(file, options)
        order = np.searchsorted(included, positions).tolist()
        for index in range(reader.num_record_batches):
            batch = reader.get_batch(index)
            batch.validate(full=True)
            yield [batch.column(at) for at in order]
