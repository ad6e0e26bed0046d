"""Opening a source as a table. A file's first bytes tell its format, whatever it is called."""

import codecs
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.paths import is_simply_missing, why_unreadable
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.spelling import quoted
from cutline.core.reading.cells.table import SourceTable
from cutline.core.reading.counting.limitations import refuse_what_needs_rows
from cutline.core.reading.formats.columnar import FeatherTable, ParquetTable
from cutline.core.reading.formats.damage import refusing_damage
from cutline.core.reading.formats.frames import table_of
from cutline.core.reading.formats.objects import arff_file, r_data
from cutline.core.reading.formats.objects.json_records import is_json, json_table
from cutline.core.reading.formats.objects.numpy_archive import numpy_table
from cutline.core.reading.formats.papers.published import as_published
from cutline.core.reading.formats.parquet_folder import ParquetFolder
from cutline.core.reading.formats.statistical import StatisticalTable
from cutline.core.reading.formats.text.delimited import DelimitedTable
from cutline.core.reading.formats.text.streams import TextStream
from cutline.core.reading.formats.workbooks import sheet_table
from cutline.core.reading.people.joining import JoinedTable
from cutline.core.reading.source import PASTED_TABLE, Pasted, Source, TwoTables

Opener = Callable[[Path, DataOptions, Progress], SourceTable]


def _text(source: Path | Pasted, options: DataOptions, progress: Progress) -> SourceTable:
    if isinstance(source, Pasted):
        stream = TextStream(PASTED_TABLE, source.data)
    else:
        stream = TextStream(source.name, source, options.encoding)
    start = stream.start().removeprefix(codecs.BOM_UTF8)
    for pattern, opener in PACKABLE_FORMATS.items():
        if pattern.match(start):
            return opener(stream, options, progress)
    return (
        json_table(stream, options, progress)
        if is_json(stream)
        else DelimitedTable(stream, options)
    )


def _zipped(path: Path, options: DataOptions, progress: Progress) -> SourceTable:
    with refusing_damage(path.name, "a spreadsheet or an archive"), zipfile.ZipFile(path) as file:
        names = file.namelist()
    if names and all(each.endswith(".npy") for each in names):
        return numpy_table(path, options, progress)
    is_workbook = not {"[Content_Types].xml", "content.xml"}.isdisjoint(names)
    return (sheet_table if is_workbook else _text)(path, options, progress)


_PICKLE = "a Python pickle, which can run code when it is opened"
FORMATS: dict[bytes, Opener | str] = {
    rb"PAR1.*\0": lambda path, *_: ParquetTable(path),
    rb"ARROW1\0": lambda path, *_: FeatherTable(path),
    rb"\xd0\xcf\x11\xe0": sheet_table,
    rb"PK\x03\x04": _zipped,
    rb"\$FL[23]": partial(StatisticalTable, "sav"),
    rb".*SPSS PORT FILE": partial(StatisticalTable, "por"),
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": partial(StatisticalTable, "dta"),
    rb"HEADER RECORD\*{7}LIB": partial(StatisticalTable, "xport"),
    rb".{12}\xc2\xea\x81\x60\xb3\x14\x11\xcf": partial(StatisticalTable, "sas7bdat"),
    rb"\x80[\x02-\x05]": _PICKLE,
    rb"%PDF": "a PDF document",
    rb"RD[AB]\d\n": "in a format of R's that is not its usual one",
    rb"\x93NUMPY": "a NumPy array, without column names",
    rb"SQLite format": "a database",
    rb"\x89HDF": "an HDF5 file",
    rb"FEA1": "in the first version of Feather",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML",
}
"""A pattern for a file's first 512 bytes, and how to open it or what to call it in a refusal.

The first match wins, and a file that matches none is text.
"""
PACKABLE_FORMATS = {r_data.START: r_data.r_table, arff_file.START: arff_file.arff_table}
"""Likewise, for the first bytes once they are unpacked."""


def open_table(source: Source, options: DataOptions, progress: Progress) -> SourceTable:
    if isinstance(source, TwoTables):
        return open_table(source.scores, options, progress)
    if isinstance(source, Pasted):
        return _text(source, options, progress)
    if isinstance(source, str | os.PathLike):
        return _opener_for(Path(source))(Path(source), options, progress)
    return table_of(source)


def unused_sheet(table: SourceTable, options: DataOptions) -> Iterator[Caveat]:
    if options.sheet and not table.sheets:
        title = f"The sheet {quoted(options.sheet)} was not looked for"
        yield Caveat("ignored-option", title, "The data are a single table.")


def open_study(source: Source, options: DataOptions, progress: Progress) -> SourceTable:
    """With any second file joined on. A paper's figures become the people that they stand for."""
    table = open_table(source, options, progress)
    table.notes += unused_sheet(table, options)
    if table.must_be_counted:
        refuse_what_needs_rows(table, options)
    if options.join:
        second = source.outcomes if isinstance(source, TwoTables) else options.join
        # Its sheet and its encoding are its own.
        return JoinedTable(table, open_table(second, DataOptions(), progress), options, progress)
    is_of_people = options.person or (options.outcome and table.matches(options.outcome))
    return table if is_of_people or table.must_be_counted else as_published(table)


def _opener_for(path: Path) -> Opener:
    if os.path.isdir(path):
        return lambda folder, *_: ParquetFolder(folder)
    start, suffix = _start_of(path), path.suffix.lower()
    if not start:
        raise CutlineError(f"{path.name} is empty.")
    found = next((each for key, each in FORMATS.items() if re.match(key, start, re.DOTALL)), None)
    # The name only improves a refusal: old pickles have no signature, and damage can erase one.
    if found is None and suffix in (".pkl", ".pickle", ".joblib"):
        found = _PICKLE
    if isinstance(found, str):
        raise CutlineError(f"{path.name} is {found}. Save the table as CSV, xlsx or Parquet.")
    is_binary = suffix in (".parquet", ".feather", ".sav", ".dta", ".xpt", ".sas7bdat")
    if found is None and is_binary and b"\0" in start:
        raise CutlineError(f"{path.name} is damaged: it does not begin as a {suffix} file does.")
    return found or _text


def _start_of(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise CutlineError(f"{path.name} is not an ordinary file. Save the data to one first.")
        limits.enforce(size, limits.FILE_BYTES, path.name, "bytes")
        with path.open("rb") as file:
            return file.read(512)
    except CutlineError:
        raise
    except (OSError, ValueError) as error:
        if is_simply_missing(path, error):
            raise CutlineError(f"There is no file {path}.") from None
        reason = why_unreadable(path, error)
        raise CutlineError(f"{path.name} could not be opened: {reason}.") from None
