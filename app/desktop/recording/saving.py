"""Saving the open decision: as a draft, or as a record in all three formats."""

import datetime
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from cutline.core.decision.decision import Decision, decide
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import analyse
from cutline.core.options.spelling import in_window
from cutline.core.progress import Progress, silent
from cutline.core.records.building import require_rationale
from cutline.core.records.format.sniff import ALL_FORMATS
from cutline.core.records.record import Record
from cutline.core.records.saving import save_in_all_formats, save_record, watch
from cutline.core.records.writing import Writing
from cutline.core.report.text.words import listed
from cutline.desktop.recording.session import RecordSession, Snapshot
from cutline.desktop.recording.targets import choose_targets
from cutline.widgets.controls.messages import ask
from cutline.widgets.record.editor import RecordEditor

Maker = Callable[[Progress], Record]
"""Builds or loads a record. It is called in a background job."""


def finished_decision(session: RecordSession) -> Callable[[Progress], Decision]:
    """The decision as it stands now, for a job. An analysis still under way is finished first."""
    shown, is_complete = session.workspace.shown, session.workspace.is_complete

    def finished(progress: Progress) -> Decision:
        if is_complete:
            return shown
        analysis = analyse(shown.analysis.cohort, shown.choice.settings, progress, shown.analysis)
        return decide(analysis, shown.choice)

    return finished


def record_maker(session: RecordSession, writing: Writing, *, draft: bool) -> Maker:
    finished = finished_decision(session)

    def make(progress: Progress) -> Record:
        decision = finished(progress)
        progress("Making the record", None)
        return writing.record(decision, draft=draft)

    return make


def _has_changed(path: Path, sha256: str | None) -> bool:
    from cutline.core.reading.hashing import sha256_of

    try:
        return sha256 is not None and sha256_of(path) != sha256
    except CutlineError:
        return True


class RecordSaver:
    def __init__(self, session: RecordSession, editor: RecordEditor) -> None:
        self._session, self._editor = session, editor

    def _targets(self, suffixes: tuple[str, ...], title: str) -> list[Path]:
        session = self._session
        data, dataset = session.data_path, session.workspace.dataset
        parent = self._editor if self._editor.isVisible() else session.shell
        folder = data.parent if data and dataset and dataset.example is None else Path.home()
        suggested = session.path or folder / "decision"
        status = session.record and session.record.status
        if status == "signed":
            suggested = suggested.with_name(f"{suggested.stem}-2")
        own = None if status == "signed" else session.record
        return choose_targets(parent, title, suggested, suffixes, self._refuse, data=data, own=own)

    def _refuse(self, error: CutlineError) -> None:
        self._editor.say(f"Not saved. {in_window(error)}", problem=True)

    def _draft_job(self) -> tuple[Maker, Callable[[Record], None]] | None:
        session = self._session
        if not (paths := self._targets((".json",), "Save draft")):
            return None
        make = record_maker(session, session.writing_or_blank, draft=True)
        snapshot, dataset, check = session.snapshot(), session.workspace.dataset, watch(paths)

        def save(progress: Progress) -> Record:
            record = make(progress)
            check()
            save_record(record, paths, force=True)
            return record

        def saved(record: Record) -> None:
            if session.workspace.dataset is dataset:
                session.note_saved(snapshot, record, paths[0])
            self._editor.say(f"Saved the draft as {paths[0]}.")

        return save, saved

    def save_draft(self) -> None:
        if job := self._draft_job():
            self._session.jobs.start("save draft", *job, self._refuse)

    def save_draft_now(self) -> bool:
        """Without returning to the event loop, for a window that is waiting to close."""
        if (job := self._draft_job()) is None:
            return False
        save, saved = job
        QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
        try:
            saved(save(silent))
        except CutlineError as error:
            self._refuse(error)
            return False
        finally:
            QGuiApplication.restoreOverrideCursor()
        return True

    def save_record(self, *, sign: bool) -> None:
        session, editor, writing = self._session, self._editor, self._session.writing_or_blank
        missing = "rationale"
        try:
            require_rationale(writing.details)
            missing = "decided_by"
            writing = writing.signed_on(datetime.date.today()) if sign else writing
        except CutlineError as error:
            editor.ask_for(missing, error)
            return
        if sign:
            names = listed([each.name for each in writing.details.signatories])
            question = (
                f"Sign this record today for {names}? A signed record cannot be changed, "
                "only replaced by a new one."
            )
            if not ask(editor, question, {"Sign": True}):
                return
        if paths := self._targets(ALL_FORMATS, "Save the record as PDF, JSON and HTML"):
            self._write(record_maker(session, writing, draft=False), paths, is_new=True)

    def save_copy(self, record: Record) -> None:
        if paths := self._targets(ALL_FORMATS, "Save a copy of the signed record"):
            self._write(lambda _: record, paths, is_new=False)

    def _write(self, make: Maker, paths: list[Path], *, is_new: bool) -> None:
        session, paper, check = self._session, self._editor.paper, watch(paths)
        snapshot, dataset, files = session.snapshot(), session.workspace.dataset, session.files_read
        assert snapshot is not None

        def save(progress: Progress) -> tuple[Record, list[str]]:
            record = make(progress)
            check()
            problems = [save_in_all_formats(record, paths, paper)]
            problems += [
                f"{path.name} has changed or gone since it was opened. The record describes the "
                "data as they were, and will verify only against those."
                for path, digest in zip(files, snapshot.digests, strict=True)
                if is_new and path and _has_changed(path, digest)
            ]
            return record, list(filter(None, problems))

        def saved(result: tuple[Record, list[str]]) -> None:
            record, problems = result
            if is_new and session.workspace.dataset is dataset:
                self._note_saved(record, paths[1], snapshot)
            names = listed([path.name for path in paths if path.exists()])
            done = f"Saved {names} in {paths[0].parent}."
            self._editor.say(" ".join([done, *problems]), problem=bool(problems))

        self._editor.say("Saving…")
        session.jobs.start(f"save {paths[0]}", save, saved, self._refuse)

    def _note_saved(self, record: Record, path: Path, snapshot: Snapshot) -> None:
        """After signing, the editor goes on with a revision that would replace the record."""
        session, now = self._session, self._session.snapshot()
        if record.status == "signed" and session.writing is not None:
            revision = Writing.continuing(record)
            typed_since = now is not None and now.details != snapshot.details
            session.writing = (
                session.writing.edited(replaces=record.digest) if typed_since else revision
            )
            snapshot = replace(snapshot, details=revision.details, written_for=revision.written_for)
        session.note_saved(snapshot, record, path)
