"""Conversions between Arrow arrays and NumPy or Python values.

`pa.array` and `to_numpy` import pandas, which would add a quarter of a second to every start.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cutline.core.arrays import Booleans
from cutline.core.reading.cells.spelling import spell


def text_array(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.zeros(len(encoded) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)), out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers)


def mask_array(mask: Booleans) -> pa.Array:
    bits = pa.py_buffer(np.packbits(mask, bitorder="little"))
    return pa.Array.from_buffers(pa.bool_(), len(mask), [None, bits])


def number_array(numbers: NDArray[Any], *, nan_is_null: bool = False) -> pa.Array:
    numbers = np.ascontiguousarray(numbers, numbers.dtype.newbyteorder("="))
    kind = pa.from_numpy_dtype(numbers.dtype)
    valid = mask_array(~np.isnan(numbers)).buffers()[1] if nan_is_null else None
    return pa.Array.from_buffers(kind, len(numbers), [valid, pa.py_buffer(numbers)])


def values_of(array: pa.Array, null: float) -> NDArray[Any]:
    """A numeric array, with `null` where it has no value. It may be read-only."""
    if not array.null_count:
        return np.from_dlpack(array)
    present = np.from_dlpack(array.drop_null())
    values = np.full(len(array), null, present.dtype)
    values[mask_of(array.is_valid())] = present
    return values


def mask_of(array: pa.Array) -> Booleans:
    """A boolean array, with False where it has no value."""
    return values_of(array.cast(pa.uint8()), 0).astype(bool)


def is_text(array: pa.Array) -> bool:
    return bool(pa.types.is_string(array.type) or pa.types.is_large_string(array.type))


def as_text(array: pa.Array) -> pa.Array:
    """Any array as text. Floats get the fewest digits that read back the same."""
    if is_text(array):
        return array
    # A duration would become a bare number of nanoseconds.
    if not pa.types.is_duration(array.type):
        with suppress(pa.ArrowNotImplementedError, pa.ArrowInvalid):
            return array.cast(pa.large_string())
    return text_array([spell(value) for value in array.to_pylist()])


def as_written(array: pa.Array) -> pa.Array:
    """As text for a copy. Arrow alone would write the ID 44051401359 as 4.4051401359e+10."""
    text = as_text(array)
    if pa.types.is_temporal(array.type):
        # Databases store an open end as the highest or lowest number, which is no date to Arrow.
        ends = r"^<value out of range: (-?)(214748364[78]|922337203685477580[78])>$"
        return pc.replace_substring_regex(text, ends, r"\1infinity")
    if not pa.types.is_floating(array.type) or b"e+" not in bytes(text.buffers()[2] or b""):
        return text
    return text_array([spell(float(cell)) if "e+" in cell else cell for cell in cells_of(text)])


def cells_of(array: pa.Array) -> list[str]:
    return [text or "" for text in as_text(array).to_pylist()]
