"""Asking where a record's files are to go."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from cutline.core.errors import CutlineError
from cutline.core.records.format.sniff import ALL_FORMATS
from cutline.core.records.saving import check_targets
from cutline.core.report.text.words import listed
from cutline.widgets.controls.messages import ask


def choose_targets(
    parent: QWidget,
    title: str,
    suggested: Path,
    suffixes: tuple[str, ...],
    refused: Callable[[CutlineError], None],
    *,
    data: Path | None,
    own_draft: Path | None = None,
) -> list[Path]:
    """The chosen name with each of the suffixes. Empty if it was cancelled or refused."""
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
    taken = [f"“{path.name}”" for path in paths if path.exists() and path != own_draft]
    if taken and not ask(parent, f"Replace {listed(taken)}?", {"Replace": True}):
        return []
    return paths


def _without_ending(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in ALL_FORMATS else path
