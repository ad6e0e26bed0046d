"""The parts of one table, as Spark and Dask write them. A folder such as year=2026 is a column."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import pyarrow as pa

from cutline.core.errors import CutlineError
from cutline.core.reading.formats.columnar import ArrowFileTable
from cutline.core.reading.formats.damage import refusing_damage

_LOGS = {"_delta_log": "Delta", ".hoodie": "Hudi", "metadata/*.metadata.json": "Iceberg"}
"""Such a table keeps files that are no longer part of it."""


def _parts_in(folder: Path, left_out: list[Path]) -> Iterator[Path]:
    """Hive's parts have no ending. Names that begin with "." or "_" are a writer's own."""
    for each in sorted(folder.iterdir()):
        if each.name.startswith((".", "_")) and "=" not in each.name:
            continue
        if each.is_dir() and "=" in each.name:
            yield from _parts_in(each, left_out)
        elif each.is_dir():
            left_out += each.glob("*.parquet")
        elif each.is_file():
            with each.open("rb") as file:
                if file.read(4) == b"PAR1" or each.suffix.lower() == ".parquet":
                    yield each


def parts_of(folder: Path) -> list[Path]:
    left_out: list[Path] = []
    parts = list(_parts_in(folder, left_out))
    for log, kind in _LOGS.items():
        if any(folder.glob(log)):
            raise CutlineError(
                f"{folder.name} is a {kind} table, whose files include rows that were deleted. "
                "Read it with its own engine, and pass Cutline that frame or a Parquet copy."
            )
    if left_out:
        raise CutlineError(
            f"{folder.name} has Parquet files in its folder “{left_out[0].parent.name}”, which "
            "may or may not be parts of one table. Put the parts in one folder, and open that."
        )
    if not parts:
        raise CutlineError(f"{folder.name} is a folder with no Parquet files. Choose a file in it.")
    return parts


def _schema_of(parts: Sequence[Path], folder: Path) -> pa.Schema:
    """A column that is empty throughout a part has no type there."""
    from pyarrow import parquet

    schema = parquet.read_schema(parts[0])
    for part in parts[1:]:
        other = parquet.read_schema(part)
        kinds = ({x.type, other.field(x.name).type} - {pa.null()} for x in schema)
        if set(other.names) != set(schema.names) or any(len(each) > 1 for each in kinds):
            raise CutlineError(
                f"{parts[0].name} and {part.name} differ in their columns or their types, so the "
                f"files in {folder.name} are not one table."
            )
        schema = pa.unify_schemas([schema, other])
    return schema


class ParquetFolder(ArrowFileTable):
    kind = "a folder of Parquet files"
    can_be_counted = True

    def __init__(self, path: Path) -> None:
        from pyarrow import dataset

        folder = path.resolve()
        with refusing_damage(folder.name, self.kind):
            schema = _schema_of(parts := parts_of(folder), folder)
            levels = (x for part in parts for x in part.relative_to(folder).parts[:-1])
            keys = dict.fromkeys(each.partition("=")[0] for each in levels)
            # As text, or "01" and "1" would be one group. Polars also stores them in the files.
            named = pa.schema([(key, pa.string()) for key in keys if key not in schema.names])
            self._parts = dataset.dataset(
                list(map(str, parts)),
                pa.unify_schemas([schema, named]),
                format="parquet",
                partitioning=dataset.partitioning(named, flavor="hive"),
                partition_base_dir=str(folder),
            )
        super().__init__(folder)

    def _open(self) -> AbstractContextManager[Any]:
        return nullcontext(self._parts)

    def _describe(self, file: Any) -> tuple[pa.Schema, int]:
        return file.schema, file.count_rows()

    def _read(self, file: Any, positions: Sequence[int], rows: int) -> Iterator[list[pa.Array]]:
        names = [self._headings[position] for position in positions]
        scan = {"batch_size": rows, "batch_readahead": 1, "fragment_readahead": 1}
        for batch in file.to_batches(columns=names, **scan):
            yield [batch.column(name) for name in names]
