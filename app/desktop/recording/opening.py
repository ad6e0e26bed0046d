"""Getting back to earlier work: from a record and its data."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from cutline.core.errors import CutlineError
from cutline.core.examples import EXAMPLES
from cutline.core.progress import Progress
from cutline.core.records.document.first_page import CHANGED, spoken_summary
from cutline.core.records.document.rendering import as_pages
from cutline.core.records.loading import load_record
from cutline.core.records.record import Record
from cutline.core.records.use.matching import is_same_data, read_again
from cutline.core.records.writing import Writing
from cutline.desktop.recording.session import RecordSession, work_on
from cutline.desktop.recording.uses import Uses
from cutline.desktop.workspace import Work
from cutline.widgets.record.messages import tell
from cutline.widgets.record.views import RecordViewer


def _search(record: Record, places: list[Path], progress: Progress) -> tuple[Work | None, str]:
    """The record's data, and no reason; or why not, with any other data that could be read."""
    name = record.provenance.file
    other, reason = None, f"Its data, “{name}”, were not found beside it."
    for path in places:
        try:
            cohort = read_again(record, path, progress)
        except CutlineError as error:
            reason = reason if other else error.cause
            continue
        if is_same_data(record, cohort):
            return work_on(cohort, path), ""
        other = other or work_on(cohort, path)
        reason = f"“{other.cohort.origin.name}” does not hold the rows that were recorded."
    return other, reason


class Opening(QObject):
    def __init__(
        self,
        session: RecordSession,
        uses: Uses,
        edit: Callable[[], None],
        may_leave: Callable[[], bool],
    ) -> None:
        super().__init__(session)
        self._session, self._uses, self._edit, self._may_leave = session, uses, edit, may_leave
        self._viewer: RecordViewer | None = None
        self._other: Work | None = None

    def _refuse(self, error: CutlineError) -> None:
        tell(self._session.window, error.cause, problem=True)

    def open(self, path: Path) -> None:
        session, current = self._session, self._session.workspace.work

        def look(progress: Progress) -> tuple[Record, Work | None, str]:
            progress("Opening the record", None)
            record = load_record(path)
            if not record.is_intact:
                return record, None, f"{CHANGED.title}. {CHANGED.message}"
            name = Path(record.provenance.file).name
            places = [path.parent / name, session.remembered_data(record)]
            places += [each.path for each in EXAMPLES if each.path.name == name]
            files = [each for each in dict.fromkeys(places) if each and os.path.isfile(each)]
            work, reason = _search(record, files, progress)
            is_open = current is not None and current.cohort.origin.options == record.data_options
            if reason and current and is_open and is_same_data(record, current.cohort):
                return record, current, ""
            return record, work, reason

        def found(result: tuple[Record, Work | None, str]) -> None:
            self._close_viewer()
            self._settle(result[0], path, *result[1:])

        session.jobs.start("load", look, found, self._refuse)

    def _settle(self, record: Record, path: Path, work: Work | None, reason: str) -> None:
        if work is not None and not reason:
            self._resume(record, path, work, is_same=True)
        else:
            self._view(record, path, work, reason)

    def _resume(self, record: Record, path: Path, work: Work, *, is_same: bool) -> None:
        session = self._session

        def opened() -> None:
            self._close_viewer()
            writing = Writing.continuing(record)
            if is_same:
                session.start_from(writing, record, path)
                session.remember_data(record)
                kind = "Signed record" if record.status == "signed" else "Record"
                session.noted.emit(
                    f"{kind} {record.short_digest} is open, and {work.cohort.origin.name} holds "
                    "the rows that it was made from. “Record decision…” shows its pages."
                )
            else:
                replaced = record.replaces if record.status == "draft" else record.digest
                writing = writing.model_copy(update={"written_for": ""}).edited(replaces=replaced)
                session.start_from(writing, is_saved=False)
            if record.status == "draft" or not is_same:
                self._edit()

        # Anything typed while the record was being read would otherwise be overwritten.
        if session.is_given_up or self._may_leave():
            session.workspace.load(
                lambda _: (work, record.choice),
                opened,
                lambda error: self._view(record, path, None, error.cause),
            )

    def _view(self, record: Record, path: Path, other: Work | None, reason: str) -> None:
        session, self._other = self._session, other
        session.is_given_up = False
        if self._viewer is None:
            viewer = self._viewer = RecordViewer(session.window, path.name)
            viewer.commanded.connect(lambda name: self._command(name, record, path))
            viewer.finished.connect(self._forget_viewer)
            viewer.show()
            self._uses.viewed = record
            paper, sharpness = session.paper, viewer.pages.dots_per_inch
            session.jobs.start(
                "view",
                lambda _: as_pages(record, paper, sharpness),
                lambda pages: viewer.pages.show_pages(pages, spoken_summary(record)),
                self._refuse,
                quiet=True,
            )
        if record.is_intact:
            reason = f"Record {record.short_digest} is unchanged, but read-only. {reason}"
        self._viewer.explain(reason, can_locate=record.is_intact, can_adopt=other is not None)

    def _close_viewer(self) -> None:
        if self._viewer is not None:
            self._viewer.close()

    def _forget_viewer(self) -> None:
        self._session.jobs.cancel("view")
        self._viewer = self._other = self._uses.viewed = None

    def _command(self, name: str, record: Record, path: Path) -> None:
        if name == "locate":
            title = f"Locate {record.provenance.file}"
            chosen, _ = QFileDialog.getOpenFileName(self._viewer, title, str(path.parent))
            if chosen:
                self._session.jobs.start(
                    "load",
                    lambda progress: _search(record, [Path(chosen)], progress),
                    lambda result: self._settle(record, path, *result),
                )
        elif name == "adopt" and self._other is not None:
            self._resume(record, path, self._other, is_same=False)
        else:
            uses = self._uses
            {
                "verify": uses.verify,
                "apply": uses.apply,
                "review": uses.review,
                "copy": uses.save_copy,
            }[name]()
