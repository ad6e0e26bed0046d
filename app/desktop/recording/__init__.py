"""The window's commands for records. What they need is imported behind the first plots."""

import time
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QDialog

from cutline.core.caching import lazy
from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.desktop.jobs import Jobs
from cutline.desktop.recording.drafts import Draft, abandoned_drafts
from cutline.desktop.recording.session import RecordSession
from cutline.desktop.settings.storage import SettingsFile
from cutline.desktop.shell import Shell
from cutline.desktop.workspace import HEAD_START_SECONDS, Workspace
from cutline.widgets.record.messages import ask, tell

if TYPE_CHECKING:
    from cutline.desktop.recording.editing import Editing
    from cutline.desktop.recording.opening import Opening
    from cutline.desktop.recording.recovery import Recovery
    from cutline.desktop.recording.uses import Uses

AUTOSAVE_MS = 1000
SAVE, DISCARD = "Save draft…", "Discard"


class Recording(QObject):
    def __init__(
        self, window: Shell, workspace: Workspace, jobs: Jobs, settings: SettingsFile
    ) -> None:
        super().__init__(window)
        self.session = RecordSession(window, workspace, jobs, settings)
        self._draft = Draft()
        self._offered: Draft | None = None
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._timer.timeout.connect(self._autosave)
        self.session.changed.connect(self._schedule)
        workspace.opened.connect(self._import_ahead, Qt.ConnectionType.SingleShotConnection)

    def _import_ahead(self) -> None:
        """On the window's thread, this would stall the first command for a third of a second."""

        def work(_: Progress) -> None:
            time.sleep(HEAD_START_SECONDS)
            for name in ("editing", "opening", "uses"):
                import_module(f"{__name__}.{name}")

        self.session.jobs.start("import records", work, lambda _: None, quiet=True)

    @lazy
    def _editing(self) -> "Editing":
        from cutline.desktop.recording.editing import Editing

        return Editing(self.session)

    @lazy
    def _opening(self) -> "Opening":
        from cutline.desktop.recording.opening import Opening

        return Opening(self.session, self._uses, self.edit, self.confirm_discard)

    @lazy
    def _recovery(self) -> "Recovery":
        from cutline.desktop.recording.recovery import Recovery

        return Recovery(self.session, self.edit, self._take_over)

    @lazy
    def _uses(self) -> "Uses":
        from cutline.desktop.recording.uses import Uses

        return Uses(self.session)

    def edit(self) -> None:
        if self.session.workspace.decision is not None:
            self._editing.show()

    def save_draft(self) -> None:
        if self.session.workspace.decision is not None:
            self._editing.saving.save_draft()

    def open_record(self, path: Path) -> None:
        """Call `confirm_discard` first."""
        if self._offered is not None:
            # The record's own words would take the place of those that were recovered.
            self._recovery.stop_waiting()
        self._opening.open(path)

    def verify(self) -> None:
        self._uses.verify()

    def apply(self) -> None:
        self._uses.apply()

    def review(self) -> None:
        self._uses.review()

    def copy_sql(self) -> None:
        self._uses.copy_sql()

    def export_figures(self) -> None:
        self._uses.export_figures()

    def confirm_discard(self) -> bool:
        """Whether the open work may be closed or replaced."""
        session = self.session
        if session.is_worth_asking:
            question = "Save this decision as a draft? Otherwise your changes will be lost."
            answer = ask(session.window, question, (SAVE, DISCARD), "Cancel")
            if answer != DISCARD and not (answer == SAVE and self._editing.saving.save_draft_now()):
                return False
        session.is_given_up = True
        return True

    def offer_recovery(self) -> bool:
        """True if work left by a crash is being restored, so that nothing else should be opened."""
        for draft in abandoned_drafts():
            if self._recovery.offer(draft):
                self._offered = draft
                return True
            draft.release()
        return False

    def shut_down(self) -> None:
        self._timer.stop()
        if self.session.is_given_up:
            self._draft.discard()
        else:
            self._autosave()
        for draft in filter(None, (self._draft, self._offered)):
            draft.release()
        for dialog in self.session.window.findChildren(QDialog):
            if dialog.objectName().startswith("record"):
                dialog.close()

    def _take_over(self, draft: Draft) -> None:
        """The recovered file goes on as this window's, so there is no moment without one."""
        self._draft.discard()
        self._draft, self._offered = draft, None

    def _schedule(self) -> None:
        # Not restarted, so that someone who never stops typing is still saved.
        if not self._timer.isActive():
            self._timer.start()

    def _autosave(self) -> None:
        session, decision = self.session, self.session.workspace.decision
        if decision is None or not session.has_unsaved_work:
            self._draft.discard()
            return
        from cutline.core.records.writing import Autosave, Writing

        origin = decision.analysis.cohort.origin
        autosave = Autosave(
            name=origin.name,
            path=None if session.data_path is None else str(session.data_path.resolve()),
            sha256=origin.sha256,
            data_options=origin.options,
            choice=decision.choice,
            writing=session.writing or Writing(),
        )
        try:
            self._draft.write(autosave.to_bytes())
        except CutlineError as error:
            if not self._has_warned:
                self._has_warned = True
                tell(
                    session.window, f"Your work is not being autosaved. {error.cause}", problem=True
                )
