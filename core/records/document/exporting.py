"""A record's figures as SVG and PNG, and its tables as CSV, for use in other documents."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from cutline.core.errors import CutlineError
from cutline.core.records.document.rendering import as_png, as_svg
from cutline.core.records.privacy.pictures import Picture
from cutline.core.records.record import Record
from cutline.core.records.saving import check_targets, write_together
from cutline.core.report.render.delimited import csv_bytes


def check_folder(folder: Path) -> None:
    if not folder.is_dir() and (folder.exists() or not folder.parent.is_dir()):
        raise CutlineError(f"“{folder}” is not a folder, and cannot be made one.")


def export(
    record: Record, folder: Path, *, force: bool = False, inputs: Iterable[Path | None] = ()
) -> list[Path]:
    check_folder(folder)

    def path(key: str, suffix: str) -> Path:
        return folder / (re.sub(r"\W", "-", key) + suffix)

    makers: dict[Path, Callable[[], bytes]] = {}
    for key, picture in record.exhibits.figures.items():
        makers[path(key, ".svg")] = partial(_svg, picture)
        makers[path(key, ".png")] = partial(as_png, picture)
    for key, table in record.exhibits.tables.items():
        makers[path(key, ".csv")] = partial(csv_bytes, table.as_text())
    if folder.is_dir():
        check_targets(list(makers), (), force=force, inputs=inputs)
    contents = {target: make() for target, make in makers.items()}
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise CutlineError(f"The folder “{folder}” could not be made: {error.strerror}.") from None
    write_together(contents)
    return list(contents)


def _svg(picture: Picture) -> bytes:
    return as_svg(picture).encode()
