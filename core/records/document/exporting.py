"""A record's figures, tables and methods as separate files, for use in other documents."""

import contextlib
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from pathlib import Path

from cutline.core.errors import CutlineError
from cutline.core.files import write_together
from cutline.core.paths import fault_in_name, fault_in_path, why_not_made
from cutline.core.reading.cells.spelling import listed
from cutline.core.records.document.excerpts import said
from cutline.core.records.document.rendering import as_png, as_svg
from cutline.core.records.record import Record
from cutline.core.records.saving import check_targets, study_among
from cutline.core.report.alerts.burden_plot import BURDEN
from cutline.core.report.figures import forests
from cutline.core.report.figures.candidate_plot import CANDIDATES
from cutline.core.report.figures.figure import reaching
from cutline.core.report.figures.plots import PLOTS
from cutline.core.report.journal.format import FigureFormat
from cutline.core.report.render.delimited import csv_bytes
from cutline.core.report.sites.usefulness_plot import USEFULNESS
from cutline.core.report.text.words import joined

Files = Iterator[tuple[str, bytes]]


def check_folder(folder: Path) -> None:
    is_possible = os.path.isdir(folder.parent) and not os.path.exists(folder)
    if not os.path.isdir(folder) and (fault_in_name(folder) or not is_possible):
        why = f": {fault}" if (fault := fault_in_path(folder)) else ""
        raise CutlineError(f"“{folder}” is not a folder, and cannot be made one{why}.")


def export(
    record: Record,
    folder: Path,
    form: FigureFormat | None = None,
    *,
    force: bool = False,
    inputs: Sequence[Path | None] = (),
    along_with: Mapping[Path, bytes] | None = None,
) -> list[Path]:
    """Writes all or none, of these files and of those that go `along_with` them.

    With a `form`, the figures are a journal's. Without, they are the record's own, as SVG and PNG.
    """
    check_folder(folder)
    made = chain(_for_journal(record, form) if form else _as_recorded(record), _texts(record))
    own = {folder / name: content for name, content in made}
    contents = own | dict(along_with or {})
    is_new = not os.path.isdir(folder)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        reason = why_not_made(folder, error)
        raise CutlineError(f"The folder “{folder}” could not be made: {reason}.") from None
    try:
        kept = [*inputs, *study_among(contents, record)]
        check_targets(list(contents), (), force=force, inputs=kept)
        write_together(contents)
    except BaseException:
        if is_new:
            with contextlib.suppress(OSError):
                folder.rmdir()
        raise
    return list(own)


def _is_exhibit(path: Path) -> bool:
    """A PDF may be a record, so it counts only under a figure's name."""
    if path.suffix != ".pdf":
        return path.suffix in (".svg", ".png", ".tiff", ".csv")
    is_forest = path.stem.startswith(tuple(f"{kind}-" for kind in forests.KINDS))
    return is_forest or path.stem in (x.key for x in (*PLOTS, BURDEN, CANDIDATES, USEFULNESS))


def left_over(folder: Path, written: Collection[Path]) -> str:
    """A warning if the folder holds other figures or tables, which are never removed."""
    others = sorted(
        each.name for each in folder.iterdir() if _is_exhibit(each) and each not in written
    )
    return f"These files in “{folder}” are not from this record: {listed(others)}." * bool(others)


def _name(key: str, suffix: str) -> str:
    return re.sub(r"\W", "-", key) + f".{suffix}"


def _as_recorded(record: Record) -> Files:
    for key, picture in record.exhibits.figures.items():
        yield _name(key, "svg"), as_svg(picture).encode()
        yield _name(key, "png"), as_png(picture)


def _for_journal(record: Record, form: FigureFormat) -> Files:
    from cutline.core.report.journal.figures import forest_file, plot_file

    for key, picture in record.exhibits.figures.items():
        figure = reaching(picture.figure(), picture.marks)
        yield _name(key, form.format), plot_file(key, figure, picture.marks, form)
    for kind in forests.KINDS:
        for key, forest in forests.forests(record.evaluation, kind).items():
            if key in forests.USUAL:
                yield _name(f"{kind}-{key}", form.format), forest_file(forest, form)


def _texts(record: Record) -> Files:
    from cutline.core.report.tidy.frames import result_tables

    for key, table in record.exhibits.tables.items():
        yield _name(key, "csv"), csv_bytes(table.as_text())
    tables = record.exhibits.tables.items()
    notes = (joined(f"{_name(key, 'csv')}: {x.title}", x.note, by="\n") for key, x in tables)
    yield "table-notes.txt", "".join(f"{each}\n\n" for each in notes).encode()
    for key, frame in result_tables(record.evaluation).items():
        cells = frame.astype(object).where(frame.notna(), None)
        yield _name(f"tidy-{key}", "csv"), csv_bytes([list(frame), *cells.to_numpy().tolist()])
    yield "tidy-figures.csv", csv_bytes(_points(record))
    if methods := said(record, "methods"):
        yield "methods.txt", f"{methods}\n".encode()


def _points(record: Record) -> Iterator[Sequence[object]]:
    """The points of the lines, bands and dots, as coarse as the record keeps them."""
    yield "figure", "x_axis", "y_axis", "series", "kind", "x", "y", "low", "high"
    for key, picture in record.exhibits.figures.items():
        names = {each.colour: each.label for each in picture.legend}
        for each in (each for each in picture.series if each.kind != "bars"):
            name = names.get(each.colour) or each.label or record.decision.column
            for point in zip_longest(each.x, each.y, each.low, each.high):
                yield key, picture.x.label, picture.y.label, name, each.kind, *point
