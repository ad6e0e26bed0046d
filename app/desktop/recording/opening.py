"""Opening a record: with its data if they can be found, and otherwise read-only."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from cutline.core.decision.choice import Choice
from cutline.core.decision.keep_choice import with_notes
from cutline.core.errors import CutlineError
from cutline.core.examples import EXAMPLES
from cutline.core.options.spelling import in_window
from cutline.core.progress import Progress
from cutline.core.reading.source import PASTED_TABLE
from cutline.core.records.checking import corrections
from cutline.core.records.checking.earlier_search import CUTOFF_KEPT, choice_to_resume
from cutline.core.records.checking.matching import is_same_data, read_again, second_file
from cutline.core.records.checking.verifying import PAGE_CHANGED, PAGE_UNCHECKED
from cutline.core.records.document.first_page import CHANGED, spoken_summary
from cutline.core.records.document.rendering import as_pages
from cutline.core.records.format.checksum import PageState
from cutline.core.records.loading import load_record
from cutline.core.records.record import Record
from cutline.core.records.writing import Writing
from cutline.desktop.dataset import Dataset
from cutline.desktop.recording.session import RecordSession
from cutline.desktop.recording.tools import RecordTools
from cutline.widgets.record.views import RecordViewer

IS_OPEN = (
    "Record {digest} is open, and {file} holds the rows that it was made from. "
    "“Record decision…” shows its pages."
)
SIGNED_IS_OPEN = (
    "Signed record {digest} is open, and {file} holds the rows that it was made from. "
    "“Record decision…” shows its pages."
)
ENTER_AGAIN = (
    "Its data were pasted or typed in, and a record does not keep them. To go on with it, enter "
    "them again and then open it."
)
_ATTACHED = "These pages are made afresh from record {digest}, which is read-only."
READ_ONLY: dict[PageState | None, str] = {
    "changed": f"{PAGE_CHANGED} {_ATTACHED}",
    "unchecked": f"{PAGE_UNCHECKED} {_ATTACHED}",
}


def _find_data(
    record: Record, places: list[Path], second: Path | None, progress: Progress
) -> tuple[Dataset | None, str]:
    """The record's data and ""; or else any other data that could be read, and the reason."""
    name = record.provenance.file
    other, reason = None, f"Its data, “{name}”, were not found beside it."
    if name == PASTED_TABLE:
        reason = ENTER_AGAIN
    for path in places:
        try:
            cohort = read_again(record, path, progress, second_file(record, path) or second)
        except CutlineError as error:
            # Without advice: no control changes how a record's data are read.
            reason = reason if other else error.cause
            continue
        if is_same_data(record, cohort):
            return Dataset.reopened(with_notes(cohort, record.exhibits.notes), path), ""
        other = other or Dataset.reopened(cohort, path)
        reason = f"“{other.cohort.origin.name}” does not hold the rows that were recorded."
    return other, reason


class RecordOpener:
    def __init__(
        self, session: RecordSession, tools: RecordTools, confirm_discard: Callable[[], bool]
    ) -> None:
        self._session, self._tools, self._confirm_discard = session, tools, confirm_discard
        self._viewer: RecordViewer | None = None
        self._other: Dataset | None = None
        """Data that were found for the viewed record, but hold other rows."""

    def _refuse(self, error: CutlineError) -> None:
        self._session.warn(in_window(error))

    def open(self, path: Path) -> None:
        session, current = self._session, self._session.workspace.dataset

        def look(progress: Progress) -> tuple[Record, Dataset | None, str]:
            progress("Opening the record", None)
            record = load_record(path)
            if not record.is_intact:
                return record, None, f"{CHANGED.title}. {CHANGED.message}"
            name = Path(record.provenance.file).name
            places = [path.parent / name, session.remembered_data(record)]
            places += [each.path for each in EXAMPLES if each.path.name == name]
            files = [each for each in dict.fromkeys(places) if each and os.path.exists(each)]
            dataset, reason = _find_data(record, files, session.remembered_second(record), progress)
            is_open = current is not None and current.cohort.origin.options == record.data_options
            if reason and current and is_open and is_same_data(record, current.cohort):
                return record, current, ""
            return record, dataset, reason

        def found(result: tuple[Record, Dataset | None, str]) -> None:
            self._close_viewer()
            self._resume_or_view(result[0], path, *result[1:])

        session.jobs.start("load", look, found, self._refuse)

    def _resume_or_view(
        self, record: Record, path: Path, dataset: Dataset | None, reason: str
    ) -> None:
        if dataset is not None and not reason:
            self._resume(record, path, dataset, is_same=True)
        else:
            self._view(record, path, dataset, reason)

    def _resume(self, record: Record, path: Path, dataset: Dataset, *, is_same: bool) -> None:
        session = self._session

        def with_choice(progress: Progress) -> tuple[Dataset, Choice]:
            kept = choice_to_resume(record, dataset.cohort, progress) if is_same else record.choice
            return dataset, kept

        def opened() -> None:
            self._close_viewer()
            writing = Writing.continuing(record)
            if is_same:
                session.start_from(writing, record, path)
                session.remember_data(record)
                note = SIGNED_IS_OPEN if record.status == "signed" else IS_OPEN
                if session.workspace.shown.choice.step.rule != record.choice.step.rule:
                    note = f"{note} {CUTOFF_KEPT}"
                if corrections.corrections_since(record):
                    note = f"{note} {corrections.ON_SCREEN}"
                name = dataset.cohort.origin.name
                note, bar = (
                    note.format(digest=record.short_digest, file=name),
                    session.shell.message_bar,
                )
                if record.page == "changed":
                    bar.warn(f"{PAGE_CHANGED} {note}")
                else:
                    bar.inform(note)
            else:
                replaced = record.replaces if record.status == "draft" else record.digest
                writing = writing.model_copy(update={"written_for": ""}).edited(replaces=replaced)
                session.start_from(writing, is_saved=False)
            if record.status == "draft" or not is_same:
                session.shell.requests.commanded.emit("record")

        # Anything typed while the record was being read would otherwise be overwritten.
        if session.may_discard or self._confirm_discard():
            session.workspace.load(
                with_choice,
                opened,
                lambda error: self._view(record, path, None, error.cause),
            )

    def _view(self, record: Record, path: Path, other: Dataset | None, reason: str) -> None:
        session, self._other = self._session, other
        session.may_discard = False
        if self._viewer is None:
            viewer = self._viewer = RecordViewer(session.shell, path.name)
            viewer.commanded.connect(lambda name: self._command(name, record, path))
            viewer.finished.connect(self._forget_viewer)
            viewer.show()
            self._tools.viewed, self._tools.viewed_path = record, path
            paper, dpi = session.paper, viewer.pages.dots_per_inch
            session.jobs.start(
                "view",
                lambda _: as_pages(record, paper, dpi),
                lambda pages: viewer.pages.show_pages(pages, spoken_summary(record)),
                self._refuse,
                quiet=True,
            )
        if record.is_intact:
            state = READ_ONLY.get(record.page, "Record {digest} is unchanged, but read-only.")
            reason = f"{state.format(digest=record.short_digest)} {reason}"
        self._viewer.explain(reason, can_locate=record.is_intact, can_adopt=other is not None)

    def _close_viewer(self) -> None:
        if self._viewer is not None:
            self._viewer.close()

    def _forget_viewer(self) -> None:
        self._session.jobs.cancel("view")
        self._viewer = self._other = self._tools.viewed = self._tools.viewed_path = None

    def _command(self, name: str, record: Record, path: Path) -> None:
        if name == "locate":
            title = f"Locate {record.provenance.file}"
            chosen, _ = QFileDialog.getOpenFileName(self._viewer, title, str(path.parent))
            if chosen:
                # The dialog cannot choose a folder of parts, so any part stands for it.
                folders = (x for x in Path(chosen).parents if x.name == record.provenance.file)
                place = next(folders, Path(chosen))
                self._session.jobs.start(
                    "load",
                    partial(_find_data, record, [place], self._session.remembered_second(record)),
                    lambda result: self._resume_or_view(record, path, *result),
                )
        elif name == "adopt" and self._other is not None:
            self._resume(record, path, self._other, is_same=False)
        elif name == "copy":
            self._tools.save_copy(record)
        elif name in ("verify", "apply", "review"):
            getattr(self._tools, name)(from_viewer=True)
