"""What calamine does not report about an xlsx or ods file: its size, formats and formulas."""

import html
import posixpath
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from cutline.core.progress import Progress, silent
from cutline.core.reading import limits
from cutline.core.reading.cells.table import READING

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')
_STYLED_NUMBER = re.compile(
    rb'<(?:\w+:)?c (?![^>]*\bt="[^n])(?=[^>]*\bs="(\d+)")[^>]*?\br="([A-Z]{1,3})(\d{1,9})"'
)
_NO_RESULT = re.compile(
    rb'<(?:\w+:)?c (?![^>]*\bt="str")[^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*>\s*'
    rb"<(?:\w+:)?f\b[^>]*>(?:[^<]*</(?:\w+:)?f>)?\s*(?:<(?:\w+:)?v ?/>|<v></v>)?\s*</(?:\w+:)?c>"
)
"""A cell with a formula and no value. One of the type "str" has the empty text as its result."""
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row [^>]*hidden="(?:1|true)"[^>]*>')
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
    return b'value-type="percentage"' in text or bool(_percent_styles(text))


def _percent_styles(styles: bytes) -> set[int]:
    """The places, in an xlsx file's list of cell styles, of those that show a percentage."""
    custom = re.findall(rb'numFmtId="(\d+)" formatCode="[^"&\\]*%', styles)
    in_use = styles.partition(b"cellXfs")[2].partition(b"cellXfs")[0]
    tags = re.findall(rb"<(?:\w+:)?xf\b[^>]*>", in_use)
    formats = (re.findall(rb'numFmtId="(\d+)"', tag) for tag in tags)
    return {at for at, each in enumerate(formats) if {b"9", b"10", *custom}.intersection(each)}


def percent_rows(path: Path, sheet: str, column: int) -> list[int] | None:
    """Where a column, counted from 1, has a number that is formatted as a percentage.

    None unless the workbook is stored as XML.
    """
    with zipfile.ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            with archive.open("content.xml") as stream:
                return list(_open_document_percentages(_whole_tags(stream, silent), sheet, column))
        if "xl/workbook.xml" not in archive.namelist():
            return None
        styles = _percent_styles(archive.read("xl/styles.xml"))
        with archive.open(sheet_parts(archive, sheet)[2]) as stream:
            cells = (
                x for tags in _whole_tags(stream, silent) for x in _STYLED_NUMBER.findall(tags)
            )
            return [
                int(row)
                for style, letters, row in cells
                if int(style) in styles and _column_number(letters) == column
            ]


def _open_document_percentages(pieces: Iterator[bytes], sheet: str, column: int) -> Iterator[int]:
    is_wanted, rows, passed = False, range(1, 1), 0
    for tag, attributes in (x for piece in pieces for x in _OPEN_DOCUMENT_TAG.findall(piece)):
        repeats = int(found[1]) if (found := _REPEATS.search(attributes)) else 1
        if tag == b"table":
            names = re.findall(r'table:name="([^"]*)"', attributes.decode())
            is_wanted, rows = sheet in map(html.unescape, names), range(1, 1)
        elif tag == b"table-row":
            rows, passed = range(rows.stop, rows.stop + repeats), 0
        else:
            is_ours = is_wanted and passed < column <= passed + repeats
            yield from rows if is_ours and b'value-type="percentage"' in attributes else ()
            passed += repeats


def is_xlsx(path: Path) -> bool:
    """Not xls, xlsb or ods, nor xlsm, whose macros Excel refuses under another name."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        types = "[Content_Types].xml"
        return types in archive.namelist() and b"sheet.main+xml" in archive.read(types)


def sheet_parts(archive: zipfile.ZipFile, sheet: str) -> tuple[str, int, str]:
    """An xlsx file's workbook part, the sheet's position in it, and the sheet's own part."""
    book = next(iter(linked(archive, "", "officeDocument").values()))
    sheets = enumerate(ElementTree.fromstring(archive.read(book)).iterfind(".//{*}sheet"))
    position, about = next((at, each.attrib) for at, each in sheets if each.get("name") == sheet)
    link = next(value for key, value in about.items() if key.endswith("}id"))
    return book, position, linked(archive, book, "worksheet")[link]


def linked(archive: zipfile.ZipFile, part: str, kind: str) -> dict[str, str]:
    """The parts of one kind that `part` refers to, by the id of each relationship."""
    folder, name = posixpath.split(part)
    if (links := posixpath.join(folder, "_rels", f"{name}.rels")) not in archive.namelist():
        return {}
    found = [each.attrib for each in ElementTree.fromstring(archive.read(links))]
    return {
        link["Id"]: posixpath.normpath(posixpath.join("/", folder, link["Target"]))[1:]
        for link in found
        if link["Type"].endswith(f"/{kind}")
    }


def uncalculated_rows(path: Path, sheet: str, column: int) -> list[int]:
    """Where a column, counted from 1, has a formula that was saved without its result."""
    if not is_xlsx(path):
        return []
    with zipfile.ZipFile(path) as archive:
        found = _NO_RESULT.findall(archive.read(sheet_parts(archive, sheet)[2]))
    return [int(row) for letters, row in found if _column_number(letters) == column]


def hidden_rows(path: Path, sheet: str) -> set[int]:
    """Of an xlsx or xlsm file. Other formats give none."""
    if not zipfile.is_zipfile(path):
        return set()
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return set()
        with archive.open(sheet_parts(archive, sheet)[2]) as stream:
            pieces = (each for each in _whole_tags(stream, silent) if b"hidden=" in each)
            tags = [tag for piece in pieces for tag in _HIDDEN_ROW.findall(piece)]
    return {int(found[1]) for tag in tags if (found := re.search(rb' r="(\d+)"', tag))}
