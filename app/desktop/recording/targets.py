"""Asking where a record's files are to go."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from cutline.core.errors import CutlineError
from cutline.core.records.format.sniff import ALL_FORMATS
from cutline.core.records.loading import load_record
from cutline.core.records.record import Record
from cutline.core.records.saving import check_targets
from cutline.core.report.text.words import joined, listed
from cutline.widgets.controls.messages import ask

CHANGED_ELSEWHERE = (
    "“{name}” is not as this window last opened or saved it. It may have been changed in another "
    "window, and those changes would be lost."
)


def choose_targets(
    parent: QWidget,
    title: str,
    suggested: Path,
    suffixes: tuple[str, ...],
    refused: Callable[[CutlineError], None],
    *,
    data: Path | None,
    own: Record | None = None,
) -> list[Path]:
    """The chosen name with each of the suffixes. Empty if it was cancelled or refused.

    `own` is the record that this window last opened or saved under the suggested name.
    """
    stem = _without_ending(suggested)
    name, _ = QFileDialog.getSaveFileName(
        parent,
        title,
        f"{stem}{suffixes[0]}",
        f"Decision record ({' '.join('*' + each for each in suffixes)})",
        options=QFileDialog.Option.DontConfirmOverwrite,
    )
    if not name:
        return []
    paths = [Path(f"{_without_ending(Path(name))}{each}") for each in suffixes]
    try:
        check_targets(paths, force=True, inputs=[data])
    except CutlineError as error:
        refused(error)
        return []
    taken, warning = [path for path in paths if path.exists()], ""
    json = Path(f"{_without_ending(paths[0])}.json")
    if own and json in taken and json.resolve() == Path(f"{stem}.json").resolve():
        if not _holds(json, own):
            warning = CHANGED_ELSEWHERE.format(name=json.name)
        elif own.status == "draft":
            taken.remove(json)
    names = listed([f"“{path.name}”" for path in taken])
    pages = [json.with_suffix(each) for each in ALL_FORMATS if each not in suffixes]
    if taken and (left := [f"“{each.name}”" for each in pages if each.exists()]):
        warning = joined(warning, f"{listed(left)} would stay as before, and no longer match.")
    if taken and not ask(parent, joined(warning, f"Replace {names}?"), {"Replace": True}):
        return []
    return paths


def _holds(path: Path, record: Record) -> bool:
    try:
        return load_record(path).stored == record.stored
    except CutlineError:
        return False


def _without_ending(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in ALL_FORMATS else path
