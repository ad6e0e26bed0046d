"""Connects the record's editor to the session, and keeps its preview up to date."""

from PySide6.QtCore import QObject, QTimer

from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.records.building import check_triggers
from cutline.core.records.document.first_page import spoken_summary
from cutline.core.records.document.rendering import as_pages
from cutline.core.records.record import SHORT_DIGEST, Record
from cutline.desktop.recording.saving import RecordSaver
from cutline.desktop.recording.session import RecordSession
from cutline.widgets.controls.messages import ask
from cutline.widgets.record.editor import RecordEditor

PREVIEW_MS = 350


class EditorController(QObject):
    def __init__(self, session: RecordSession) -> None:
        super().__init__(session)
        self._session = session
        self._editor = editor = RecordEditor(session.shell, session.paper)
        self._revising: Record | None = None
        self._previewed: Decision | None = None
        self.saver = RecordSaver(session, editor)
        self._timer = QTimer(self, singleShot=True, interval=PREVIEW_MS)
        self._timer.timeout.connect(self._preview)
        editor.edited.connect(self._edit)
        editor.commanded.connect(self._command)
        session.changed.connect(self._refresh)
        session.collecting.connect(editor.add_typed)
        session.workspace.changed.connect(self._on_decision_changed)
        session.workspace.committed.connect(self._on_committed)
        session.workspace.opened.connect(self._on_opened)

    def show(self) -> None:
        self._editor.pages.mark_outdated()
        self._editor.show()
        self._editor.raise_()
        self._editor.activateWindow()
        self._refresh()
        self._preview()

    def save_draft(self) -> None:
        """From the menu."""
        if self.add_typed():
            self.saver.save_draft()

    def add_typed(self) -> bool:
        """False if something typed cannot be kept. The editor then comes up to say why."""
        is_added = self._editor.add_typed()
        if not is_added:
            self.show()
        return is_added

    @property
    def _saved(self) -> Record | None:
        """The saved record, while nothing has changed and nobody has asked to revise it."""
        record = self._session.record
        return record if self._session.is_as_saved and record is not self._revising else None

    @property
    def _signed(self) -> Record | None:
        """The saved record if it is signed, which makes the editor read-only."""
        record = self._saved
        return record if record is not None and record.status == "signed" else None

    def _edit(self, name: str, value: object) -> None:
        decision, before = self._session.workspace.shown, self._session.writing_or_blank
        writing = before.edited(**{name: value})
        if len(writing.details.triggers) > len(before.details.triggers):
            try:
                check_triggers(decision, writing.details.triggers[-1:])
            except CutlineError as error:
                self._editor.refuse(error)
                return
        self._editor.say("")
        if name in ("rationale", "justification"):
            writing = before.reworded(name, getattr(writing.details, name), decision)
        self._session.write(writing)

    def _command(self, name: str) -> None:
        session = self._session
        if name == "redraft":
            question = "Draft the justification afresh? Your own words in it will be lost."
            is_own = session.writing_or_blank.justification.is_own
            if not is_own or ask(self._editor, question, {"Draft it afresh": True}):
                self._edit("justification", None)
        elif name == "confirm":
            self._editor.say("")
            session.write(session.writing_or_blank.confirmed_for(session.workspace.shown))
        elif name == "revise":
            self._revising = session.record
            self._refresh()
        elif name == "paper":
            session.shell.settings.set("paper", self._editor.paper)
            self._refresh()
        elif name == "draft":
            session.collecting.emit()
            self.saver.save_draft()
        elif (signed := self._signed) is not None:
            self.saver.save_copy(signed)
        else:
            session.collecting.emit()
            self.saver.save_record(sign=name == "sign")

    def _on_opened(self) -> None:
        self._previewed = None
        self._editor.say("")
        self._editor.show_red_flags(())
        if self._session.writing is None:
            self._editor.clear_typed()

    def _on_committed(self) -> None:
        """Clears a line such as "Saved…" once the choice differs from the saved one."""
        if not self._session.is_as_saved:
            self._editor.say("")

    def _on_decision_changed(self) -> None:
        """Called in every frame of a drag, so it only marks the pages as out of date."""
        if self._editor.isVisible() and self._session.workspace.decision is not self._previewed:
            self._session.jobs.cancel("preview")
            self._editor.pages.mark_outdated()
            self._timer.start()

    def _refresh(self) -> None:
        # Even while it is hidden, since saving adds what was typed to the lists that it holds.
        if self._session.workspace.decision is not None:
            self._show_writing()
        if self._editor.isVisible():
            self._timer.start()

    def _show_writing(self) -> None:
        writing, signed = self._session.writing_or_blank, self._signed
        state = ""
        if signed is not None:
            state = f"Record {signed.short_digest} is signed. A change makes a new record."
        elif replaced := writing.details.replaces:
            state = f"This is a new record, which replaces record {replaced[:SHORT_DIGEST]}."
        decision = self._session.workspace.shown
        self._editor.show_writing(writing, decision, state, read_only=bool(signed))

    def _preview(self) -> None:
        session, editor, workspace = self._session, self._editor, self._session.workspace
        self._timer.stop()
        decision, writing, saved = workspace.shown, session.writing_or_blank, self._saved
        if not editor.isVisible() or decision.approximate:
            return
        if self._signed is None and not workspace.is_complete:
            workspace.resume()
            return
        paper, dpi = editor.paper, editor.pages.dots_per_inch
        self._previewed = decision

        def render(progress: Progress) -> tuple[Record, list[bytes]]:
            record = saved or writing.record(decision, draft=True)
            progress("Setting the pages", None)
            return record, as_pages(record, paper, dpi)

        def show(result: tuple[Record, list[bytes]]) -> None:
            record, pages = result
            editor.pages.show_pages(pages, spoken_summary(record))
            editor.show_red_flags(record.exhibits.red_flags)
            # Not `write`: redrafting is no change by the user, and needs no new pages.
            session.writing = session.writing_or_blank.following(record.exhibits.drafted)
            self._show_writing()

        session.jobs.start("preview", render, show, editor.refuse, quiet=True)
