"""What has been written about the open decision, and whether it has all been saved."""

import os
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale, QObject, Signal

from cutline.core.decision.choice import Choice
from cutline.core.decision.step import Step
from cutline.core.options import DataOptions
from cutline.desktop.jobs import Jobs
from cutline.desktop.shell import Shell
from cutline.desktop.workspace import Workspace
from cutline.widgets.controls.messages import tell

if TYPE_CHECKING:
    from cutline.core.records.details import Details
    from cutline.core.records.record import Record
    from cutline.core.records.writing import Writing

REMEMBERED_PATHS = 200
LETTER_COUNTRIES = (QLocale.Country.UnitedStates, QLocale.Country.Canada)


@dataclass(frozen=True)
class Snapshot:
    """What a record would be made from. Two are compared to find unsaved work."""

    digests: tuple[str | None, str | None]
    options: DataOptions
    choice: Choice
    details: "Details | None"
    """None while nothing has been written."""
    written_for: str = ""


class RecordSession(QObject):
    """The state that the editor, the saver, the opener and the tools share."""

    changed = Signal()
    """The writing changed, or something was saved."""
    collecting = Signal()
    """The work is about to be recorded or closed, so forms should add what was typed in them."""

    def __init__(self, shell: Shell, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(shell)
        self.shell, self.workspace, self.jobs = shell, workspace, jobs
        self.writing: Writing | None = None
        self.record: Record | None = None
        """The one last saved or opened."""
        self.path: Path | None = None
        self.may_discard = False
        """The user has agreed to close or replace this work, and has not changed it since."""
        self._saved: Snapshot | None = None
        workspace.opened.connect(self._on_opened)
        workspace.committed.connect(self.note_activity)

    @property
    def data_path(self) -> Path | None:
        dataset = self.workspace.dataset
        return (
            Path(dataset.source) if dataset and isinstance(dataset.source, str | PathLike) else None
        )

    @property
    def files_read(self) -> tuple[Path | None, Path | None]:
        """The data and any file joined to them, which nothing may replace."""
        dataset = self.workspace.dataset
        second = dataset.cohort.origin.options.join if dataset else None
        return self.data_path, Path(second) if second else None

    @property
    def paper(self) -> str:
        usual = "letter" if QLocale.system().territory() in LETTER_COUNTRIES else "a4"
        return self.shell.settings.one_of("paper", ("a4", "letter"), usual)

    @property
    def writing_or_blank(self) -> "Writing":
        from cutline.core.records.writing import Writing

        return self.writing or Writing()

    @property
    def is_written(self) -> bool:
        return self.writing is not None and not self.writing.is_blank

    def snapshot(self) -> Snapshot | None:
        if (decision := self.workspace.decision) is None:
            return None
        origin = decision.analysis.cohort.origin
        details = self.writing.details if self.writing and self.is_written else None
        basis = self.writing.written_for if self.writing and details else ""
        choice = decision.choice.unselected()
        return Snapshot(origin.digests, origin.options, choice, details, basis)

    @property
    def is_as_saved(self) -> bool:
        return self.snapshot() == self._saved

    @property
    def has_unsaved_work(self) -> bool:
        """Only typed changes count in an example, or in data from `cutline.show`."""
        now, saved, dataset = self.snapshot(), self._saved, self.workspace.dataset
        if now is None or dataset is None or saved is None:
            return now is not None
        if dataset.example is not None or dataset.source is None:
            now, saved = (_typed_part(each) for each in (now, saved))
        return now != saved

    @property
    def is_worth_asking(self) -> bool:
        """Whether to offer to save. With no record open, moving the slider is not enough."""
        now, saved = self.snapshot(), self._saved
        if now is None or saved is None or self.record is not None:
            return self.has_unsaved_work
        return _typed_part(now) != _typed_part(saved)

    def warn(self, message: str) -> None:
        tell(self.shell, message, problem=True)

    def write(self, writing: "Writing") -> None:
        self.writing = writing
        self.note_activity()

    def start_from(
        self,
        writing: "Writing | None",
        record: "Record | None" = None,
        path: Path | None = None,
        *,
        is_saved: bool = True,
    ) -> None:
        self.writing, self.record, self.path = writing, record, path
        self._saved = self.snapshot() if is_saved else None
        self.note_activity()

    def note_saved(self, snapshot: Snapshot | None, record: "Record", path: Path) -> None:
        """`snapshot` is from when the saving began: what was typed since is still unsaved."""
        self._saved, self.record, self.path = snapshot, record, path
        self.remember_data(record)
        self.changed.emit()

    def remember_data(self, record: "Record") -> None:
        """A record holds no folder paths, so this computer keeps where its data are."""
        if (dataset := self.workspace.dataset) is None:
            return
        key, second = record.provenance.fingerprint, dataset.cohort.origin.options.join
        for name, path in ((key, self.data_path), (f"{key} second", second)):
            if path is not None:
                whole = str(Path(path).resolve())
                self.shell.settings.add_entry("data_paths", name, whole, REMEMBERED_PATHS)

    def remembered_data(self, record: "Record") -> Path | None:
        return self._remembered(record.provenance.fingerprint)

    def remembered_second(self, record: "Record") -> Path | None:
        """The record's second file, if it is still where it was."""
        path = self._remembered(f"{record.provenance.fingerprint} second")
        return path if path and record.data_options.join and os.path.exists(path) else None

    def _remembered(self, name: str) -> Path | None:
        known: dict[str, object] = self.shell.settings.get("data_paths", {})
        path = known.get(name)
        return Path(path) if isinstance(path, str) else None

    def note_activity(self) -> None:
        """The user is going on with this work, so it may no longer be discarded."""
        self.may_discard = False
        self.changed.emit()

    def _on_opened(self) -> None:
        """Keep the writing if only the columns changed, or the user typed during the load."""
        if self.may_discard or (self._saved is None and self.writing is None):
            self.start_from(None)
        else:
            self.note_activity()


def _typed_part(snapshot: Snapshot) -> Snapshot:
    """Without what the slider, the markers and the switches change."""
    steps = tuple(Step(elicitation=each.elicitation) for each in snapshot.choice.steps)
    choice = replace(snapshot.choice, steps=steps, analyst=False)
    return Snapshot((None, None), DataOptions(), choice, snapshot.details, snapshot.written_for)
