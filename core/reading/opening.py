"""Opening a source as a table. A file's first bytes tell its format, whatever it is called."""

import hashlib
import os
import re
import sys
import threading
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.table import SourceTable
from cutline.core.reading.columns.profiles import sheet_merit
from cutline.core.reading.formats.columnar import FeatherTable, ParquetTable, frame_table
from cutline.core.reading.formats.damage import refusing_damage
from cutline.core.reading.formats.delimited import DelimitedTable
from cutline.core.reading.formats.json_records import JsonTable
from cutline.core.reading.formats.streams import TextStream
from cutline.core.reading.source import Pasted, Source

_PASTED = "Pasted table"
_UNREAD = (
    (rb"\x80[\x02-\x05]", "a Python pickle, which can run code when it is opened"),
    (rb"%PDF", "a PDF document"),
    (rb"RD[XA]\d|X\n\0\0\0", "an R data file"),
    (rb"\x93NUMPY", "a NumPy array, without column names"),
    (rb"SQLite format", "a database"),
    (rb"\x89HDF", "an HDF5 file"),
    (rb"FEA1", "in the first version of Feather"),
    (rb"(?i)\s*<(!doctype|html|\?xml|table)", "a web page or XML"),
)
_SAS_MARK = b"\xc2\xea\x81\x60\xb3\x14\x11\xcf"
_BINARY_SUFFIXES = {".parquet", ".feather", ".sav", ".dta", ".xpt", ".sas7bdat"}


def open_table(source: Source, options: DataOptions, progress: Progress) -> SourceTable:
    if isinstance(source, Pasted):
        table = _text_table(TextStream(_PASTED, _bytes_of(source)), progress)
    elif isinstance(source, str | os.PathLike):
        table = _file_table(Path(source), options, progress)
    elif "pandas" in sys.modules and isinstance(source, sys.modules["pandas"].DataFrame):
        table = frame_table(source)
    else:
        kind = type(source).__name__
        raise CutlineError(f"Cutline reads a file's path or a pandas DataFrame, not a {kind}.")
    return table


def _bytes_of(pasted: Pasted) -> bytes:
    return pasted.text.encode(errors="replace")


def _start_of(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise CutlineError(f"{path.name or path} is a folder. Choose a file in it.")
        size = path.stat().st_size
        if not path.is_file():
            raise CutlineError(f"{path.name} is not an ordinary file. Save the data to one first.")
        limits.enforce(size, limits.FILE_BYTES, path.name, "bytes")
        with path.open("rb") as file:
            return file.read(512)
    except FileNotFoundError:
        raise CutlineError(f"There is no file {path}.") from None
    except CutlineError:
        raise
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise CutlineError(f"{path.name} could not be opened: {reason}.") from None


def _file_table(path: Path, options: DataOptions, progress: Progress) -> SourceTable:
    start, suffix = _start_of(path), path.suffix.lower()
    if not start:
        raise CutlineError(f"{path.name} is empty.")
    if start.startswith(b"PAR1") and b"\0" in start:
        return ParquetTable(path)
    if start.startswith(b"ARROW1\0"):
        return FeatherTable(path)
    if start.startswith(b"\xd0\xcf\x11\xe0") or _is_zipped_workbook(path, start):
        from cutline.core.reading.formats.workbooks import sheet_table

        return sheet_table(path, options.sheet, partial(sheet_merit, options=options), progress)
    if table := _statistical_table(path, start):
        return table
    for mark, kind in _UNREAD:
        if re.match(mark, start):
            raise CutlineError(f"{path.name} is {kind}. Save the table as CSV, xlsx or Parquet.")
    if suffix in (".pkl", ".pickle", ".joblib"):
        raise CutlineError(f"{path.name} is {_UNREAD[0][1]}. Save the table as CSV or Parquet.")
    if suffix in _BINARY_SUFFIXES and b"\0" in start:
        raise CutlineError(f"{path.name} is damaged: it does not begin as a {suffix} file does.")
    return _text_table(TextStream(path.name, path), progress)


def _is_zipped_workbook(path: Path, start: bytes) -> bool:
    if not start.startswith(b"PK\x03\x04"):
        return False
    with (
        refusing_damage(path.name, "a spreadsheet or an archive"),
        zipfile.ZipFile(path) as archive,
    ):
        return not {"[Content_Types].xml", "content.xml"}.isdisjoint(archive.namelist())


def _statistical_table(path: Path, start: bytes) -> SourceTable | None:
    old_stata = re.match(rb"[\x68-\x73][\x01\x02]\x01", start)
    marks = {
        "sav": start.startswith((b"$FL2", b"$FL3")),
        "por": b"SPSS PORT FILE" in start,
        "dta": start.startswith(b"<stata_dta>") or old_stata,
        "xport": start.startswith(b"HEADER RECORD*******LIB"),
        "sas7bdat": start[12:20] == _SAS_MARK,
    }
    for package, matched in marks.items():
        if matched:
            from cutline.core.reading.formats.statistical import StatisticalTable

            return StatisticalTable(path, package)
    return None


def _text_table(stream: TextStream, progress: Progress) -> SourceTable:
    start = next((piece.data[:4096] for piece in stream.pieces()), b"")
    if re.match(rb'\s*((//|```).*\s*)*(\[\s*)?\{\s*["}]|\s*\[\s*[\[\]]', start):
        return JsonTable(stream, progress)
    return DelimitedTable(stream)


@contextmanager
def hashing(source: Source) -> Iterator[Callable[[], str | None]]:
    """Hashes a source beside the work of the block, and gives the way to wait for the result."""
    if not isinstance(source, str | os.PathLike):
        pasted = isinstance(source, Pasted) and hashlib.sha256(_bytes_of(source)).hexdigest()
        yield lambda: pasted or None
        return
    path, abandoned = Path(source), threading.Event()

    def digest() -> str:
        sha256 = hashlib.sha256()
        with refusing_damage(path.name, "a file"), path.open("rb") as file:
            while not abandoned.is_set() and (data := file.read(1 << 20)):
                sha256.update(data)
        return sha256.hexdigest()

    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(digest).result
        finally:
            abandoned.set()
