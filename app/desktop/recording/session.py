"""What has been written about the open decision, and whether it has all been saved."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLocale, QObject, Signal

from cutline.core.data.cohort import Cohort
from cutline.core.decision.choice import Choice, Step
from cutline.core.examples import EXAMPLES
from cutline.core.options import DataOptions
from cutline.core.reading import Source
from cutline.desktop.jobs import Jobs
from cutline.desktop.settings.storage import SettingsFile
from cutline.desktop.shell import Shell
from cutline.desktop.workspace import Work, Workspace

if TYPE_CHECKING:
    from cutline.core.records.details import Details
    from cutline.core.records.record import Record
    from cutline.core.records.writing import Writing

REMEMBERED_PATHS = 200
LETTER_COUNTRIES = (QLocale.Country.UnitedStates, QLocale.Country.Canada)


def work_on(cohort: Cohort, source: Source) -> Work:
    """An example stays one when its file is reached through a record."""
    path = source if isinstance(source, Path) else None
    return Work(cohort, source, next((each for each in EXAMPLES if each.path == path), None))


@dataclass(frozen=True)
class Snapshot:
    sha256: str | None
    options: DataOptions
    choice: Choice
    details: "Details | None"
    """None while nothing has been written."""


class RecordSession(QObject):
    """Shared by the parts of `Recording`."""

    changed = Signal()
    """The writing, or what was last saved."""
    noted = Signal(str)

    def __init__(
        self, window: Shell, workspace: Workspace, jobs: Jobs, settings: SettingsFile
    ) -> None:
        super().__init__(window)
        self.window, self.workspace, self.jobs, self.settings = window, workspace, jobs, settings
        self.writing: Writing | None = None
        self.record: Record | None = None
        """The one last saved or opened."""
        self.path: Path | None = None
        self.is_given_up = False
        """The user has agreed to leave this work, and has not touched it since."""
        self._saved: Snapshot | None = None
        workspace.opened.connect(self._on_other_data)
        workspace.committed.connect(self._touch)
        # Going on with these data takes back a leaving that came to nothing.
        window.requests.reread.connect(self._touch)
        window.requests.commanded.connect(self._on_command)

    @property
    def data_path(self) -> Path | None:
        work = self.workspace.work
        return Path(work.source) if work and isinstance(work.source, str | PathLike) else None

    @property
    def paper(self) -> str:
        usual = "letter" if QLocale.system().territory() in LETTER_COUNTRIES else "a4"
        stored = self.settings.get("paper", usual)
        return stored if stored in ("a4", "letter") else usual

    @property
    def is_written(self) -> bool:
        return self.writing is not None and not self.writing.is_blank

    def snapshot(self) -> Snapshot | None:
        if (decision := self.workspace.decision) is None:
            return None
        origin = decision.analysis.cohort.origin
        details = self.writing.details if self.writing and self.is_written else None
        return Snapshot(origin.sha256, origin.options, decision.choice, details)

    @property
    def is_as_saved(self) -> bool:
        return self.snapshot() == self._saved

    @property
    def has_unsaved_work(self) -> bool:
        """Playing with an example is not work, and `cutline.show` hands its choice back."""
        now, saved, work = self.snapshot(), self._saved, self.workspace.work
        if now is None or work is None or saved is None:
            return now is not None
        if work.example is not None or work.source is None:
            now, saved = (_typed_part(each) for each in (now, saved))
        return now != saved

    @property
    def is_worth_asking(self) -> bool:
        """Someone who only moved the slider, with no record in hand, was looking, not writing."""
        now, saved = self.snapshot(), self._saved
        if now is None or saved is None or self.record is not None:
            return self.has_unsaved_work
        return _typed_part(now) != _typed_part(saved)

    def write(self, writing: "Writing") -> None:
        self.writing = writing
        self._touch()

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
        self._touch()

    def note_saved(self, snapshot: Snapshot | None, record: "Record", path: Path) -> None:
        """`snapshot` is from when the saving began: what was typed since is still unsaved."""
        self._saved, self.record, self.path = snapshot, record, path
        self.remember_data(record)
        self.changed.emit()

    def remember_data(self, record: "Record") -> None:
        """A record holds no folder paths, so this computer keeps where its data are."""
        if self.data_path is not None:
            known: dict[str, object] = self.settings.get("data_paths", {})
            known[record.provenance.fingerprint] = str(self.data_path.resolve())
            self.settings.set("data_paths", dict(list(known.items())[-REMEMBERED_PATHS:]))

    def remembered_data(self, record: "Record") -> Path | None:
        known: dict[str, object] = self.settings.get("data_paths", {})
        path = known.get(record.provenance.fingerprint)
        return Path(path) if isinstance(path, str) else None

    def _touch(self) -> None:
        self.is_given_up = False
        self.changed.emit()

    def _on_command(self, name: str) -> None:
        if name == "import":
            self._touch()

    def _on_other_data(self) -> None:
        """Choosing other columns keeps what was written; so does typing while a file loads."""
        if self.is_given_up or (self._saved is None and self.writing is None):
            self.start_from(None)
        else:
            self._touch()


def _typed_part(snapshot: Snapshot) -> Snapshot:
    """Without what the slider, the markers and the switches change."""
    steps = tuple(Step(elicitation=each.elicitation) for each in snapshot.choice.steps)
    choice = replace(snapshot.choice, steps=steps, analyst=False)
    return Snapshot(None, DataOptions(), choice, snapshot.details)
