"""What Arrow's types say about a column's labels: dates, periods, intervals and an order."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self

import pyarrow as pa

from cutline.core.reading import limits
from cutline.core.reading.cells.buffers import cells_of


@dataclass(frozen=True)
class PandasType:
    """A period, which Arrow stores as a count since 1970, or an interval, stored as two ends."""

    freq: str | None = None
    closed: str | None = None

    @classmethod
    def of(cls, field: pa.Field) -> Self | None:
        """Arrow gives it as a type once pandas has registered that, and until then as metadata."""
        kind = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
        metadata = field.metadata or {}
        name, about = (metadata.get(b"ARROW:extension:" + key) for key in (b"name", b"metadata"))
        if isinstance(kind, pa.ExtensionType):
            name, about = kind.extension_name.encode(), kind.__arrow_ext_serialize__()
        if name not in (b"pandas.period", b"pandas.interval"):
            return None
        return cls(*map(json.loads(about or b"{}").get, ("freq", "closed")))

    def names(self, chunks: Iterable[pa.Array]) -> dict[str, str]:
        """Each cell as pandas writes it, such as 2026-01 or (50, 65], in ascending order."""
        stored: dict[str, Any] = {}
        for values in map(_values, chunks):
            values = values.unique() if self.freq else values
            stored |= zip(cells_of(values), values.to_pylist(), strict=True)
        try:
            typed = sorted((self._value(x), cell) for cell, x in stored.items() if x is not None)
        except (ValueError, TypeError, LookupError):
            return {}  # They are no periods or intervals after all, and keep their stored values.
        return {cell: str(value) for value, cell in typed}

    def cells(self, array: pa.Array) -> list[str]:
        names = self.names([array])
        return [names.get(cell, cell) for cell in cells_of(array)]

    def _value(self, stored: Any) -> Any:
        import pandas as pd

        if self.freq:
            return pd.Period(ordinal=stored, freq=self.freq)
        # pandas takes only its own types of time.
        own: dict[type, Any] = {datetime: pd.Timestamp, timedelta: pd.Timedelta}
        left, right = (own.get(type(x), type(x))(x) for x in (stored["left"], stored["right"]))
        return pd.Interval(left, right, self.closed)  # type: ignore[arg-type]


def _values(array: pa.Array) -> pa.Array:
    """What an extension type stores, or a dictionary's entries."""
    if isinstance(array, pa.ExtensionArray):
        return _values(array.storage)
    return _values(array.dictionary) if pa.types.is_dictionary(array.type) else array


def date_names(chunks: Iterable[pa.Array]) -> dict[str, str]:
    """A timestamp's cells without their needless zeros: 2026-01-01 for its midnight."""
    times = (each.unique() for each in map(_values, chunks) if pa.types.is_timestamp(each.type))
    cells = {cell for each in times for cell in cells_of(each[: limits.LABELS]) if cell}
    return {cell: re.sub(r"( 00:00:00)?(\.0+)?$", "", cell) for cell in sorted(cells)}


def ordered_cells(chunks: Iterable[pa.Array]) -> list[str]:
    """The categories of an ordered categorical, lowest first. Other columns have none."""
    ordered = (each for each in chunks if pa.types.is_dictionary(each.type) and each.type.ordered)
    return [cell for chunk in ordered for cell in cells_of(chunk.dictionary)]
