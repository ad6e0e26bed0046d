"""Asking where a record's files are to go."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from cutline.core.records.format.sniff import ALL_FORMATS
from cutline.core.records.saving import check_targets
from cutline.core.report.text.words import listed
from cutline.widgets.record.messages import ask


def choose_targets(
    parent: QWidget,
    title: str,
    suggested: Path,
    suffixes: tuple[str, ...],
    *,
    data: Path | None,
    own_draft: Path | None = None,
) -> list[Path]:
    """One name, with each ending. Empty if the user thought better of it."""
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
    check_targets(paths, force=True, inputs=[data])
    if taken := [f"“{path.name}”" for path in paths if path.exists() and path != own_draft]:
        answer = ask(parent, f"Replace {listed(taken)}?", ("Replace",), "Cancel")
        return paths if answer == "Replace" else []
    return paths


def _without_ending(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in ALL_FORMATS else path
