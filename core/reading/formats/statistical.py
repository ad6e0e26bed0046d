"""SPSS, Stata and SAS files, with their value labels and missing codes."""

import math
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from cutline.core.arrays import Floats
from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.buffers import cells_of, number_array, text_array
from cutline.core.reading.cells.spelling import label_key, spell
from cutline.core.reading.cells.table import READING, Batch, Field, SourceTable, sample_size
from cutline.core.reading.formats.damage import refusing_damage
from cutline.core.reading.formats.spss_dictionary import check_dictionary

_KINDS = {
    "sav": "an SPSS file",
    "por": "an SPSS file",
    "dta": "a Stata file",
    "sas7bdat": "a SAS file",
    "xport": "a SAS transport file",
}
_SHORT_RANGE = 20
_BATCH_CELLS = 200_000
_XPORT_RECORD = 80
_MOST_FAULTS = 50


class StatisticalTable(SourceTable):
    def __init__(self, package: str, path: Path, *_unused: object) -> None:
        """`package` is pyreadstat's name for the format."""
        self._path, self._package = path, package
        if package == "xport" and path.stat().st_size % _XPORT_RECORD:
            raise CutlineError(f"{path.name} is cut off. Copy or export the file again.")
        weight = None
        self._with_codes = {"user_missing": True} if package == "sav" else {}
        with refusing_damage(path.name, _KINDS[package]):
            if package == "sav":
                with path.open("rb") as file:
                    weight = check_dictionary(file)
            _, self._about = self._read(metadataonly=True, **self._with_codes)
        self._headings: list[str] = self._about.column_names
        self._rows: int = max(self._about.number_rows or 0, 0)
        limits.enforce(len(self._headings), limits.COLUMNS, path.name, "columns")
        limits.enforce(self._rows, limits.ROWS, path.name, "rows")
        size = sample_size(len(self._headings))
        sample = [cells_of(array) for array in self._arrays(self._headings, 0, size)]
        fields = [self._field(heading) for heading in self._headings]
        super().__init__(path.name, fields, sample, all(len(cells) < size for cells in sample))
        if weight is not None:
            kinds = map(self._about.readstat_variable_types.get, self._headings)
            numeric = [x for x, kind in zip(self.names, kinds, strict=True) if kind != "string"]
            self.declared_weight = numeric[weight]

    def _read(self, **options: Any) -> tuple[dict[str, Any], Any]:
        """ReadStat stops at one byte that is not in the file's encoding. Latin-1 has every byte."""
        import pyreadstat

        read = getattr(pyreadstat, f"read_{self._package}")
        try:
            with warnings.catch_warnings(action="ignore"), self._path.open("rb") as file:
                columns, about = read(file, output_format="dict", **options)
        except (UnicodeError, pyreadstat.ReadstatError) as error:
            is_of_text = isinstance(error, UnicodeError) or "encoding" in str(error)
            if "encoding" in options or not is_of_text or self._package == "por":
                raise
            names = options.get("usecols")
            spelt = names and [*names, *(x.encode().decode("latin-1") for x in names)]
            columns, about = self._read(**options | {"encoding": "LATIN1", "usecols": spelt})
            vars(about).update(_mended(vars(about)))
            return _mended(columns), about
        return columns, about

    def _columns(
        self, headings: list[str], start: int, rows: int, faults: list[int], **options: Any
    ) -> dict[str, list[Any]]:
        """A date that Python cannot hold fails the whole read, so it is found by halving."""
        try:
            return self._read(usecols=headings, row_offset=start, row_limit=rows, **options)[0]
        except (OverflowError, ValueError) as error:
            if (
                not re.search("out of range|too large|magnitude", str(error))
                or len(faults) > _MOST_FAULTS
            ):
                raise

        def part(names: list[str], first: int, count: int) -> dict[str, list[Any]]:
            return self._columns(names, first, count, faults, **options)

        if len(headings) > 1:
            half = len(headings) // 2
            return part(headings[:half], start, rows) | part(headings[half:], start, rows)
        if rows == 1:
            faults.append(start)
            return {headings[0]: ["a date out of range"]}
        halves = (
            part(headings, start, rows // 2),
            part(headings, start + rows // 2, rows - rows // 2),
        )
        return {headings[0]: [cell for each in halves for cell in each[headings[0]]]}

    def _field(self, heading: str) -> Field:
        labels = self._about.variable_value_labels.get(heading, {})
        return Field(
            spell(heading),
            self._about.column_names_to_labels.get(heading) or "",
            {label_key(spell(code)): spell(label) for code, label in labels.items()},
        )

    def _arrays(self, headings: list[str], start: int, rows: int, **options: Any) -> list[pa.Array]:
        with refusing_damage(self._path.name, _KINDS[self._package]):
            columns = self._columns(headings, start, rows, [], **options)
            return [self._array(heading, columns[heading]) for heading in headings]

    def _array(self, heading: str, values: Sequence[Any]) -> pa.Array:
        if not set(map(type, values)) <= {float, int, type(None)}:
            return text_array([spell(value) for value in values])
        numbers: Floats = np.array(values, np.float64)
        width = self._about.variable_storage_width.get(heading, 8)
        if self._about.readstat_variable_types[heading] == "float":
            with np.errstate(invalid="ignore"):
                numbers = numbers.astype(np.float32)
        elif self._package in ("xport", "sas7bdat") and 2 < width < 8:
            numbers = restore_shortened(numbers, width, hexadecimal=self._package == "xport")
        return number_array(numbers, nan_is_null=True)

    def batches(self, positions: Sequence[int], progress: Progress) -> Iterator[Batch]:
        return self._batches([self._headings[position] for position in positions], progress)

    def verbatim(self, progress: Progress) -> Iterator[Batch]:
        return self._batches(self._headings, progress, **self._with_codes)

    def declared_missing(self, name: str) -> list[str]:
        """Of a declared range, such as 997 to 999, those that occur, or all if it is short."""
        heading = self._headings[self.names.index(name)]
        ranges = [(each["lo"], each["hi"]) for each in self._about.missing_ranges.get(heading, ())]
        codes = {low for low, high in ranges if low == high}
        has_range = len(codes) < len(ranges)
        for low, high in (x for x in ranges if x[0] != x[1] and x[1] - x[0] < _SHORT_RANGE):
            codes |= set(range(math.ceil(low), math.floor(high) + 1))
        if has_range:
            with refusing_damage(self.name, _KINDS[self._package]):
                stored, _ = self._read(usecols=[heading], **self._with_codes)
            values = set(stored[heading]) - {None}
            codes |= {x for x in values if any(low <= x <= high for low, high in ranges)}
        return [spell(code) for code in sorted(codes)]

    def _batches(self, headings: list[str], progress: Progress, **options: Any) -> Iterator[Batch]:
        done, size = 0, max(1000, _BATCH_CELLS // len(headings), self._rows // 20)
        while not self._rows or done < self._rows:
            progress(READING, done / self._rows if self._rows else None)
            arrays = self._arrays(headings, done, size, **options)
            rows = len(arrays[0])
            yield Batch(arrays, range(done + 1, done + rows + 1))
            done += rows
            if rows < size:
                break
        if done < self._rows:
            raise CutlineError(
                f"{self.name} is cut off after {done:,} of its {self._rows:,} rows. "
                "Copy or export the file again."
            )


def _mended(value: Any) -> Any:
    """Text that was read as Latin-1, as UTF-8 again wherever it is that."""
    if isinstance(value, dict):
        return {_mended(key): _mended(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_mended, value))
    with suppress(UnicodeError):
        return value.encode("latin-1").decode() if isinstance(value, str) else value
    return value


def restore_shortened(values: Floats, width: int, *, hexadecimal: bool) -> Floats:
    """SAS stores a short number by chopping off bytes, so that 0.2 comes back as 0.19999993.

    Each becomes the shortest decimal that would have been chopped to the same value.
    """
    size = np.abs(values)
    exponent = np.frexp(size)[1]
    if hexadecimal:
        step = np.ldexp(1.0, -(-exponent // 4) * 4 - (8 * width - 8))
    else:
        step = np.ldexp(1.0, exponent - 1 - (8 * width - 12))
    restored = size.copy()
    with np.errstate(all="ignore"):
        for decimals in range(15, -1, -1):
            rounded = np.round(size + step / 2, decimals)
            restored = np.where((rounded >= size) & (rounded < size + step), rounded, restored)
    signed: Floats = np.copysign(np.where(size == np.floor(size), size, restored), values)
    return signed
