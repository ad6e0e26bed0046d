"""Inserting a column into one sheet of an xlsx file, and copying its other parts as they are.

Not openpyxl, which on saving drops the results of formulas, and much that it does not know.
"""

import re
import shutil
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.sax.saxutils import escape

from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from cutline.core.reading.copying.contents import WRITING, Copy
from cutline.core.reading.copying.workbook import COLUMNS, too_large
from cutline.core.reading.formats.archives import linked, sheet_parts
from cutline.core.reading.formats.damage import refusing_damage
from cutline.core.reading.formats.every_row import AllSheetRows

_ROW = re.compile(r"<((?:\w+:)?)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_CELL = re.compile(r"<((?:\w+:)?)c\b([^>]*?)(?:/>|>(.*?)</\1c>)", re.DOTALL)
_PLACE = re.compile(r"""\br=["']([A-Z]*)(\d+)""")
_RANGE = r"""(<(?:\w+:)?(?:{tags})\b[^>]*?\bref=["'])([A-Z]+\d+:[A-Z]+\d+)"""
_NAMED_AREA = r"""(?=[^>]*_xlnm\.(?:Print_Area|_FilterDatabase))[^>]*localSheetId=["']{sheet}["']"""


def insert_column(table: AllSheetRows, copy: Copy, file: IO[bytes]) -> Iterator[str]:
    """Writes the workbook, and yields what is not kept."""
    with zipfile.ZipFile(table.path) as source, zipfile.ZipFile(file, "w") as target:
        with refusing_damage(table.name, "a spreadsheet"):
            edited, is_outside = _edited_parts(source, table, copy)
        for part in source.infolist():
            entry = zipfile.ZipInfo(part.filename, part.date_time)
            entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, part.file_size
            if part.filename in edited:
                target.writestr(entry, edited[part.filename])
                continue
            with source.open(part) as stored, target.open(entry, "w") as written:
                shutil.copyfileobj(stored, written)
    if is_outside:
        yield (
            "The column beside the sheet's table or filter is in use, so the flags are further "
            "right, and sorting will not move them with their rows. Take them in before you sort."
        )


def _edited_parts(
    source: zipfile.ZipFile, table: AllSheetRows, copy: Copy
) -> tuple[dict[str, str], bool]:
    """The parts that change, and whether the flags lie outside the rows' table or filter."""
    book, position, part = sheet_parts(source, table.sheet or "")
    xml = source.read(part).decode()
    tables = {name: source.read(name).decode() for name in linked(source, part, "table").values()}
    flagged = [number for number, flag in copy.cells_by_row() if flag]
    top = table.layout.header or table.layout.first_row
    first, last = min(flagged, default=top), max(flagged, default=top)

    # By a value, by a formula with or without a result, or by a merged cell.
    used = {at for n, row in _rows(xml) if n >= top for at, cell in _cells(row[3] or "") if cell[3]}
    for area in _ranges(xml, "mergeCell"):
        if area.min_row <= last and area.max_row >= top:
            used.update(range(area.min_col, area.max_col + 1))
    sortable = _ranges(xml, "autoFilter") + _ranges("".join(tables.values()), "table")
    ends = [area.max_col for area in sortable if area.min_row <= last and area.max_row >= first]
    column = max(used) + 1
    if len(ends) == 1 and ends[0] + 1 not in used:
        column = min(column, ends[0] + 1)
    if column > COLUMNS:
        raise too_large(table.name)

    def widened(text: str, tags: str) -> str:
        """A filter or a table must take in the flags, or sorting would part them from the rows."""

        def wider(found: re.Match[str]) -> str:
            area = CellRange(found[2])
            if tags == "dimension" or (area.max_col == column - 1 and area.min_row == top):
                area.max_col = max(area.max_col, column)
            return f"{found[1]}{area.coord}"

        return re.sub(_RANGE.format(tags=tags), wider, text)

    edited = {
        part: widened(widened(_with_cells(xml, table, copy, column), "dimension"), "autoFilter"),
        book: _with_wider_names(source.read(book).decode(), position, column),
    }
    for name, stored in tables.items():
        if (text := widened(stored, "table|autoFilter")) != stored:
            edited[name] = _with_table_column(text, copy.name)
    return edited, bool(ends) and max(ends) < column - 1


def _ranges(xml: str, tags: str) -> list[CellRange]:
    return [CellRange(area) for _, area in re.findall(_RANGE.format(tags=tags), xml)]


def _with_wider_names(book: str, sheet: int, column: int) -> str:
    """The sheet's print area and its filter's name take in the flags, if they end beside them."""
    before, letters = get_column_letter(column - 1), get_column_letter(column)
    return re.sub(
        rf"<(?:\w+:)?definedName\b{_NAMED_AREA.format(sheet=sheet)}[^<]*",
        lambda name: re.sub(rf":\${before}\b", f":${letters}", name[0]),
        book,
    )


def _with_cells(xml: str, table: AllSheetRows, copy: Copy, column: int) -> str:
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
        if copy.words and flag:
            # As references, since the part's own encoding need not be UTF-8.
            text = escape(flag).encode("ascii", "xmlcharrefreplace").decode()
            kind, content = (
                ' t="inlineStr"',
                f"<{prefix}is><{prefix}t>{text}</{prefix}t></{prefix}is>",
            )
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
    column = 0
    for cell in _CELL.finditer(row):
        place = _PLACE.search(cell[2])
        column = column_index_from_string(place[1]) if place else column + 1
        yield column, cell
