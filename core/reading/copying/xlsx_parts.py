"""Inserting a column into one sheet of an xlsx file, and copying its other parts as they are.

Not openpyxl, which on saving drops the results of formulas, and much that it does not know.
"""

import posixpath
import re
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from cutline.core.reading.copying.contents import WRITING, Copy
from cutline.core.reading.copying.workbook import COLUMNS, too_large
from cutline.core.reading.formats.damage import refusing_damage
from cutline.core.reading.formats.every_row import AllSheetRows

_ROW = re.compile(r"<((?:\w+:)?)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_CELL = re.compile(r"<((?:\w+:)?)c\b([^>]*?)(?:/>|>(.*?)</\1c>)", re.DOTALL)
_PLACE = re.compile(r"""\br=["']([A-Z]*)(\d+)""")
_RANGE = r"""(<(?:\w+:)?(?:{tags})\b[^>]*?\bref=["'][A-Z]+(\d+):)([A-Z]+)"""


def is_xlsx(path: Path) -> bool:
    """Not xls, xlsb or ods, nor xlsm, whose macros Excel refuses under another name."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        types = "[Content_Types].xml"
        return types in archive.namelist() and b"sheet.main+xml" in archive.read(types)


def insert_column(table: AllSheetRows, copy: Copy, file: IO[bytes]) -> None:
    with zipfile.ZipFile(table.path) as source, zipfile.ZipFile(file, "w") as target:
        with refusing_damage(table.name, "a spreadsheet"):
            edited = dict(_edited_parts(source, table, copy))
        for part in source.infolist():
            entry = zipfile.ZipInfo(part.filename, part.date_time)
            entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, part.file_size
            if part.filename in edited:
                target.writestr(entry, edited[part.filename])
                continue
            with source.open(part) as stored, target.open(entry, "w") as written:
                shutil.copyfileobj(stored, written)


def _edited_parts(
    source: zipfile.ZipFile, table: AllSheetRows, copy: Copy
) -> Iterator[tuple[str, str]]:
    from openpyxl.utils import get_column_letter

    book = next(iter(_linked(source, "", "officeDocument").values()))
    sheets = ElementTree.fromstring(source.read(book)).iterfind(".//{*}sheet")
    about = next(each.attrib for each in sheets if each.get("name") == table.sheet)
    link = next(value for key, value in about.items() if key.endswith("}id"))
    part = _linked(source, book, "worksheet")[link]
    xml, header = source.read(part).decode(), table.layout.header

    # To the right of every value and formula, whether or not the formula has a result.
    last = max(
        column
        for number, row in _rows(xml)
        if number >= (header or 0)
        for column, cell in _cells(row[3] or "")
        if cell[3]
    )
    if last >= COLUMNS:
        raise too_large(table.name)
    before, letters = get_column_letter(last), get_column_letter(last + 1)

    def widened(text: str, tags: str) -> str:
        """A filter or a table must take in the flags, or sorting would part them from the rows."""

        def wider(found: re.Match[str]) -> str:
            fits = found[3] == before and (int(found[2]) == header or tags == "dimension")
            return found[1] + letters if fits else found[0]

        return re.sub(_RANGE.format(tags=tags), wider, text)

    yield part, widened(widened(_with_cells(xml, table, copy, last + 1), "dimension"), "autoFilter")
    for name in _linked(source, part, "table").values():
        if (text := widened(stored := source.read(name).decode(), "table|autoFilter")) != stored:
            yield name, _with_table_column(text, copy.name)


def _with_cells(xml: str, table: AllSheetRows, copy: Copy, column: int) -> str:
    from openpyxl.utils import get_column_letter

    values = {number: flag for number, flag in copy.cells_by_row() if flag}
    header, letters = table.layout.header, get_column_letter(column)
    parts, done = [], 0
    for number, row in _rows(xml):
        if not number % 5000:
            copy.progress(WRITING, row.start() / len(xml))
        flag = values.get(number)
        prefix, cells = row[1], list(_cells(row[3] or ""))
        before = [cell for at, cell in cells if at < column]
        if not before or (flag is None and number != header):
            continue
        kind, content = "", f"<{prefix}v>{flag}</{prefix}v>"
        if number == header:  # It looks like the heading beside it.
            kind = ' t="inlineStr"' + "".join(re.findall(r""" s=["']\d+["']""", before[-1][2]))
            content = f"<{prefix}is><{prefix}t>{escape(copy.name)}</{prefix}t></{prefix}is>"
        # An empty cell may stand there already, for the sake of its format.
        end = max(cell.end() for at, cell in cells if at <= column)
        parts += [
            xml[done : row.start(2)],
            re.sub(r"""\sspans=["'][^"']*["']""", "", row[2]),
            f">{row[3][: before[-1].end()]}",
            f'<{prefix}c r="{letters}{number}"{kind}>{content}</{prefix}c>',
        ]
        done = row.start(3) + end
    return "".join(parts) + xml[done:]


def _with_table_column(xml: str, name: str) -> str:
    ids = [int(each) for each in re.findall(r"""tableColumn\b[^>]*?\sid=["'](\d+)""", xml)]
    xml = re.sub(r"""(tableColumns\s+count=["'])\d+""", rf"\g<1>{len(ids) + 1}", xml)
    return re.sub(
        r"</((?:\w+:)?)tableColumns>",
        lambda end: f'<{end[1]}tableColumn id="{max(ids) + 1}" name="{escape(name)}"/>{end[0]}',
        xml,
    )


def _rows(xml: str) -> Iterator[tuple[int, re.Match[str]]]:
    """With their numbers. A row that states none follows the one before, and so does a cell."""
    number = 0
    for row in _ROW.finditer(xml):
        place = _PLACE.search(row[2]) or _PLACE.search((row[3] or "").partition(">")[0])
        number = int(place[2]) if place else number + 1
        yield number, row


def _cells(row: str) -> Iterator[tuple[int, re.Match[str]]]:
    from openpyxl.utils import column_index_from_string

    column = 0
    for cell in _CELL.finditer(row):
        place = _PLACE.search(cell[2])
        column = column_index_from_string(place[1]) if place else column + 1
        yield column, cell


def _linked(archive: zipfile.ZipFile, part: str, kind: str) -> dict[str, str]:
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
