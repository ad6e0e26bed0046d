"""The window's commands for records. Their code is slow to import, so it loads when needed."""

import time
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDialog

from cutline.core.caching import lazy
from cutline.core.progress import Progress
from cutline.desktop.dataset import Dataset
from cutline.desktop.jobs import Jobs
from cutline.desktop.recording.drafts import Autosaver, Draft, abandoned_drafts
from cutline.desktop.recording.session import RecordSession
from cutline.desktop.shell import Shell
from cutline.desktop.workspace import HEAD_START_SECONDS, Workspace
from cutline.widgets.controls.messages import ask

if TYPE_CHECKING:
    from cutline.desktop.recording.editing import EditorController
    from cutline.desktop.recording.opening import RecordOpener
    from cutline.desktop.recording.recovery import Recovery
    from cutline.desktop.recording.tools import RecordTools


class RecordController(QObject):
    def __init__(self, shell: Shell, workspace: Workspace, jobs: Jobs) -> None:
        super().__init__(shell)
        self.session = RecordSession(shell, workspace, jobs)
        self._autosaver = Autosaver(self.session)
        self._restoring: Draft | None = None
        self._has_offered = False
        workspace.opened.connect(self._import_ahead, Qt.ConnectionType.SingleShotConnection)
        # Queued, so that a record or a draft which came with the data is in place first.
        workspace.opened.connect(self._offer_work_on_these_data, Qt.ConnectionType.QueuedConnection)

    def _import_ahead(self) -> None:
        """On the window's thread, this would stall the first command for a third of a second."""

        def work(_: Progress) -> None:
            time.sleep(HEAD_START_SECONDS)
            for name in ("editing", "opening", "tools"):
                import_module(f"{__package__}.{name}")

        self.session.jobs.start("import records", work, quiet=True)

    @lazy
    def _editing(self) -> "EditorController":
        from cutline.desktop.recording.editing import EditorController

        return EditorController(self.session)

    @lazy
    def _opener(self) -> "RecordOpener":
        from cutline.desktop.recording.opening import RecordOpener

        return RecordOpener(self.session, self.tools, self.confirm_discard)

    @lazy
    def _recovery(self) -> "Recovery":
        from cutline.desktop.recording.recovery import Recovery

        return Recovery(self.session, self._autosaver.take_over)

    @lazy
    def tools(self) -> "RecordTools":
        from cutline.desktop.recording.tools import RecordTools

        return RecordTools(self.session)

    def edit(self) -> None:
        self.session.collecting.emit()
        self._editing.show()

    def save_draft(self) -> None:
        self.session.collecting.emit()
        self._editing.save_draft()

    def open_record(self, path: Path) -> None:
        """Call `confirm_discard` first."""
        if self._restoring is not None:
            # Opening a record replaces the writing, so a draft must not be restored into it.
            self._recovery.stop_waiting()
        self._opener.open(path)

    def confirm_discard(self) -> bool:
        """Whether the open work may be closed or replaced."""
        session = self.session
        session.collecting.emit()
        if session.is_worth_asking:
            question = "Save this decision as a draft? Otherwise your changes will be lost."
            saves = ask(session.shell, question, {"Save draft…": True, "Discard": False})
            if saves is None:
                return False
            if saves and not (self._editing.add_typed() and self._editing.saver.save_draft_now()):
                return False
        session.may_discard = True
        return True

    def offer_recovery(self) -> bool:
        """True if work left by a crash is being restored, so that nothing else should be opened."""
        self._has_offered = True
        return self._offer_drafts(None)

    def _offer_work_on_these_data(self) -> None:
        dataset = self.session.workspace.dataset
        if dataset is None or self.session.has_unsaved_work:
            return
        # An example opens unasked, just after all the drafts were offered.
        if not (dataset.example and self._has_offered):
            self._offer_drafts(dataset)

    def _offer_drafts(self, dataset: Dataset | None) -> bool:
        """Given the open data, offers only the drafts that are about them."""
        path = self.session.data_path
        for draft in abandoned_drafts():
            is_wanted = dataset is None or draft.is_about(path, dataset.cohort.origin.sha256)
            if is_wanted and self._recovery.offer(draft, dataset.source if dataset else None):
                self._restoring = draft
                return True
            draft.release()
        return False

    def shut_down(self) -> None:
        self._autosaver.shut_down()
        if self._restoring is not None:
            self._restoring.release()
        for dialog in self.session.shell.findChildren(QDialog):
            if dialog.objectName().startswith("record"):
                dialog.close()
