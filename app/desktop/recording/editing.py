"""The editor's wiring: what is typed goes to the desk, and the pages follow it and the decision."""

from PySide6.QtCore import QObject, QTimer

from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.records.building import check_triggers
from cutline.core.records.document.first_page import spoken_summary
from cutline.core.records.document.rendering import as_pages
from cutline.core.records.record import SHORT_DIGEST, Record
from cutline.core.records.writing import Writing
from cutline.desktop.recording.saving import Saving
from cutline.desktop.recording.session import RecordSession
from cutline.widgets.record.editor import RecordEditor
from cutline.widgets.record.messages import tell

PREVIEW_MS = 350


class Editing(QObject):
    def __init__(self, session: RecordSession) -> None:
        super().__init__(session)
        self._session = session
        self._editor = editor = RecordEditor(session.window, session.paper)
        self._revising: Record | None = None
        self._previewed: Decision | None = None
        self.saving = Saving(session, editor, self._say)
        self._timer = QTimer(self, singleShot=True, interval=PREVIEW_MS)
        self._timer.timeout.connect(self._preview)
        editor.edited.connect(self._edit)
        editor.commanded.connect(self._command)
        session.changed.connect(self._refresh)
        session.workspace.changed.connect(self._follow)
        session.workspace.opened.connect(self._start_afresh)

    def show(self) -> None:
        self._editor.pages.veil()
        self._editor.show()
        self._editor.raise_()
        self._editor.activateWindow()
        self._refresh()
        self._preview()

    @property
    def _writing(self) -> Writing:
        return self._session.writing or Writing()

    @property
    def _frozen(self) -> Record | None:
        """The signed record, while nothing has changed and nobody has asked to revise it."""
        record = self._session.record
        is_signed = (
            record is not None and record.status == "signed" and record is not self._revising
        )
        return record if is_signed and self._session.is_as_saved else None

    def _say(self, text: str, problem: bool) -> None:
        self._editor.say(text, problem=problem)
        if problem and not self._editor.isVisible():
            tell(self._session.window, text, problem=True)

    def _edit(self, name: str, value: object) -> None:
        decision, writing = self._session.workspace.decision, self._writing.edited(**{name: value})
        assert decision is not None
        if name == "triggers" and len(writing.details.triggers) > len(
            self._writing.details.triggers
        ):
            try:
                check_triggers(decision, writing.details.triggers[-1:])
            except CutlineError as error:
                self._say(error.cause, True)
                return
        self._editor.say("")
        gives_reasons = name in ("rationale", "justification")
        self._session.write(writing.confirmed_for(decision) if gives_reasons else writing)

    def _command(self, name: str) -> None:
        session, decision = self._session, self._session.workspace.decision
        assert decision is not None
        if name == "confirm":
            session.write(self._writing.confirmed_for(decision))
        elif name == "revise":
            self._revising = session.record
            self._refresh()
        elif name == "paper":
            session.settings.set("paper", self._editor.paper)
            self._refresh()
        elif name == "draft":
            self.saving.save_draft()
        elif (frozen := self._frozen) is not None:
            self.saving.save_copy(frozen)
        else:
            self.saving.save_record(sign=name == "sign")

    def _start_afresh(self) -> None:
        self._previewed = None
        self._editor.say("")
        self._editor.show_red_flags(())

    def _follow(self) -> None:
        """Called in every frame of a drag, so it only marks the pages as out of date."""
        if self._editor.isVisible() and self._session.workspace.decision is not self._previewed:
            self._session.jobs.cancel("preview")
            self._editor.pages.veil()
            self._timer.start()

    def _refresh(self) -> None:
        if self._editor.isVisible():
            self._show_writing()
            self._timer.start()

    def _show_writing(self) -> None:
        decision, writing, frozen = self._session.workspace.decision, self._writing, self._frozen
        assert decision is not None
        state = ""
        if frozen is not None:
            state = f"Record {frozen.short_digest} is signed. A change makes a new record."
        elif replaced := writing.details.replaces:
            state = f"This is a new record, which replaces record {replaced[:SHORT_DIGEST]}."
        self._editor.show_writing(writing, decision, state, frozen=frozen is not None)

    def _preview(self) -> None:
        session, editor, workspace = self._session, self._editor, self._session.workspace
        self._timer.stop()
        decision, writing, frozen = workspace.decision, self._writing, self._frozen
        if decision is None or not editor.isVisible() or decision.approximate:
            return
        if frozen is None and not workspace.is_complete:
            workspace.resume()
            return
        paper, sharpness = editor.paper, editor.pages.dots_per_inch
        is_saved = (
            session.is_as_saved
            and session.record is not None
            and session.record is not self._revising
        )
        saved = session.record if is_saved else None
        self._previewed = decision

        def render(progress: Progress) -> tuple[Record, list[bytes]]:
            record = saved or writing.record(decision, draft=True)
            progress("Setting the pages", None)
            return record, as_pages(record, paper, sharpness)

        def show(result: tuple[Record, list[bytes]]) -> None:
            record, pages = result
            editor.pages.show_pages(pages, spoken_summary(record))
            editor.show_red_flags(record.exhibits.red_flags)
            # Not `write`: redrafting is no change by the user, and needs no new pages.
            session.writing = self._writing.following(record.exhibits.drafted)
            self._show_writing()

        session.jobs.start(
            "preview", render, show, lambda error: self._say(error.cause, True), quiet=True
        )
