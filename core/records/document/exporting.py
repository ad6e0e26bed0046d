"""A record's figures as SVG and PNG, and its tables as CSV, for use in other documents."""

import contextlib
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path

from cutline.core.errors import CutlineError
from cutline.core.files import write_together
from cutline.core.reading.cells.spelling import listed
from cutline.core.records.document.rendering import as_png, as_svg
from cutline.core.records.privacy.pictures import Picture
from cutline.core.records.record import Record
from cutline.core.records.saving import check_targets, study_among
from cutline.core.report.render.delimited import csv_bytes


def check_folder(folder: Path) -> None:
    if not folder.is_dir() and (folder.exists() or not folder.parent.is_dir()):
        raise CutlineError(f"“{folder}” is not a folder, and cannot be made one.")


def export(
    record: Record,
    folder: Path,
    *,
    force: bool = False,
    inputs: Sequence[Path | None] = (),
    along_with: Mapping[Path, bytes] | None = None,
) -> list[Path]:
    """Writes all or none, of these files and of those that go `along_with` them."""
    check_folder(folder)

    def path(key: str, suffix: str) -> Path:
        return folder / (re.sub(r"\W", "-", key) + suffix)

    makers: dict[Path, Callable[[], bytes]] = {}
    for key, picture in record.exhibits.figures.items():
        makers[path(key, ".svg")] = partial(_svg, picture)
        makers[path(key, ".png")] = partial(as_png, picture)
    for key, table in record.exhibits.tables.items():
        makers[path(key, ".csv")] = partial(csv_bytes, table.as_text())
    contents = {target: make() for target, make in makers.items()} | dict(along_with or {})
    is_new = not folder.is_dir()
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise CutlineError(f"The folder “{folder}” could not be made: {error.strerror}.") from None
    try:
        kept = [*inputs, *study_among(contents, record)]
        check_targets(list(contents), (), force=force, inputs=kept)
        write_together(contents)
    except BaseException:
        if is_new:
            with contextlib.suppress(OSError):
                folder.rmdir()
        raise
    return list(makers)


def left_over(folder: Path, written: Collection[Path]) -> str:
    """A warning if the folder holds other figures or tables, which are never removed."""
    others = sorted(
        each.name
        for each in folder.iterdir()
        if each.suffix in (".svg", ".png", ".csv") and each not in written
    )
    return f"These files in “{folder}” are not from this record: {listed(others)}." * bool(others)


def _svg(picture: Picture) -> bytes:
    return as_svg(picture).encode()
