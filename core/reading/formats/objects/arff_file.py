"""Weka's and OpenML's ARFF."""

import re

from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.spelling import spell
from cutline.core.reading.cells.table import READING, Field, SourceTable
from cutline.core.reading.formats.columnar import MemoryTable
from cutline.core.reading.formats.damage import refusing_damage
from cutline.core.reading.formats.text.streams import TextStream

START = re.compile(rb"(?i)(\s*%[^\n]*\n)*\s*@relation\s")
_DATE = re.compile(r"(?im)^([^\S\n]*@attribute\s.*\s)date(\s.*)?$")


def arff_table(stream: TextStream, options: DataOptions, progress: Progress) -> SourceTable:
    import arff

    data = bytearray()
    for piece, share in stream.pieces():
        progress(READING, share)
        data += piece
        limits.enforce(len(data), limits.DOCUMENT_BYTES, stream.name, "bytes")
    text = _DATE.sub(r"\1string", stream.decoded(data))  # liac-arff has no dates.
    columns = len(re.findall(r"(?im)^[^\S\n]*@attribute\s", text))
    # A sparse row is a few bytes, however many columns there are.
    limits.enforce(columns * text.count("\n"), limits.SHEET_CELLS, stream.name, "cells")
    with refusing_damage(stream.name, "ARFF"):
        content = arff.loads(text)
    fields = [Field(name) for name, _ in content["attributes"]]
    cells = [[spell(row[place]) for row in content["data"]] for place in range(len(fields))]
    table = MemoryTable(stream.name, fields, cells)
    table.text = stream
    return table
