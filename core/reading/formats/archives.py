"""What calamine does not report about an xlsx or ods file: its size, and its cell formats."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.table import READING

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')
_OPEN_DOCUMENT_TAG = re.compile(rb"<table:(?:covered-)?(table-cell|table-row|table)([ /][^>]*)?>")
_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated="(\d+)"')


def refuse_oversize(path: Path, progress: Progress) -> None:
    """Checked first, since calamine allocates a sheet's rows × columns however few are filled."""
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
        unpacked = sum(part.file_size for part in parts)
        allowed = max(limits.PACKING_ALLOWANCE, limits.PACKING_RATIO * path.stat().st_size)
        allowed = min(allowed, limits.WHOLE_FILE_BYTES)
        limits.enforce(unpacked, allowed, path.name, "bytes when unpacked")
        for part in parts:
            is_excel = re.search(r"worksheets/[^/]+\.xml$", part.filename)
            if is_excel or part.filename == "content.xml":
                with archive.open(part) as stream:
                    rectangles = _excel_rectangles if is_excel else _open_document_rectangles
                    for cells in rectangles(_whole_tags(stream, progress)):
                        limits.enforce(cells, limits.SHEET_CELLS, path.name, "cells on a sheet")


def _whole_tags(stream: IO[bytes], progress: Progress) -> Iterator[bytes]:
    """XML in pieces that each end with a complete tag."""
    rest = b""
    while data := stream.read(1 << 20):
        progress(READING, None)
        tags, end, rest = (rest[-4096:] + data).rpartition(b">")
        yield tags + end


def _excel_rectangles(pieces: Iterator[bytes]) -> Iterator[int]:
    rows = columns = 0
    for piece in pieces:
        if cells := _FILLED_CELL.findall(piece):
            letters, numbers = map(set, zip(*cells, strict=True))
            columns = max(columns, *map(_column_number, letters))
            rows = max(rows, *map(int, numbers))
            yield rows * columns


def _open_document_rectangles(pieces: Iterator[bytes]) -> Iterator[int]:
    row = column = widest = 0
    for piece in pieces:
        for tag, attributes in _OPEN_DOCUMENT_TAG.findall(piece):
            repeats = int(found[1]) if (found := _REPEATS.search(attributes)) else 1
            if tag == b"table":
                row = widest = 0
            elif tag == b"table-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if b"office:value" in attributes:
                    widest = max(widest, column)
                    yield row * widest


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def shows_percentages(path: Path) -> bool:
    """Whether any cell has a percentage format, judged by the workbook's list of styles."""
    with zipfile.ZipFile(path) as archive:
        part = "xl/styles.xml" if "xl/styles.xml" in archive.namelist() else "content.xml"
        if part not in archive.namelist():
            return False
        with archive.open(part) as stream:
            text = stream.read(1 << 22)
    custom = re.findall(rb'numFmtId="(\d+)" formatCode="[^"&\\]*%', text)
    in_use = re.findall(
        rb'numFmtId="(\d+)"', text.partition(b"cellXfs")[2].partition(b"cellXfs")[0]
    )
    return b'value-type="percentage"' in text or not {b"9", b"10", *custom}.isdisjoint(in_use)
