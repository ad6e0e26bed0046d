"""What the window does with a record: verify, apply, review, copy its SQL and export its parts."""

import os
from collections.abc import Callable
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import TypeVar

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.reading.copying import SUFFIXES
from cutline.core.records.checking import verifying
from cutline.core.records.checking.matching import second_file
from cutline.core.records.document import exporting
from cutline.core.records.format.sniff import ALL_FORMATS
from cutline.core.records.loading import load_record
from cutline.core.records.record import Record
from cutline.core.records.saving import check_targets, save_in_all_formats, spare_study
from cutline.core.records.use import applying, sql
from cutline.core.records.use.new_data import NewData
from cutline.core.report.journal.format import FigureFormat
from cutline.core.report.text.words import listed
from cutline.desktop.recording.new_data import answered, described
from cutline.desktop.recording.reviewing import Reviewer
from cutline.desktop.recording.saving import Maker, record_maker
from cutline.desktop.recording.session import RecordSession
from cutline.desktop.recording.targets import choose_targets
from cutline.widgets.controls.messages import ask, tell

Result = TypeVar("Result")

MOST_DIFFERENCES = 6


class RecordTools:
    def __init__(self, session: RecordSession) -> None:
        self._session = session
        self.viewed: Record | None = None
        """The record that is open read-only, beside the window."""
        self.viewed_path: Path | None = None

    @property
    def _parent(self) -> QWidget:
        active = QApplication.activeWindow()
        is_ours = active is not None and active.objectName() in ("record_editor", "record_viewer")
        return active if active is not None and is_ours else self._session.shell

    def _means_viewed(self, from_viewer: bool) -> bool | None:
        """Whether a command is about the read-only record. None if the user would not say."""
        if self.viewed is None or from_viewer or self._session.workspace.decision is None:
            return self.viewed is not None
        question = "Two decisions are open. Which one do you mean?"
        answers = {"The one in the main window": False, "The read-only record": True}
        return ask(self._session.shell, question, answers)

    def _saved_record(self, is_viewed: bool) -> Maker | None:
        """The record that is open, or else one that the user picks."""
        if record := self.viewed if is_viewed else self._session.record:
            return lambda _: record
        path = self._choose_record()
        return None if path is None else lambda _: load_record(path)

    def _choose_record(self) -> Path | None:
        return self._choose_file("Choose the record", "Decision record (*.json *.pdf *.html)")

    def shown_record(self, *, from_viewer: bool = False) -> Maker | None:
        """As `_saved_record`, but a draft of the window's decision if that has changed since."""
        if (is_viewed := self._means_viewed(from_viewer)) is None:
            return None
        session = self._session
        is_saved = session.record is not None and session.is_as_saved
        if is_viewed or is_saved or session.workspace.decision is None:
            return self._saved_record(is_viewed)
        return record_maker(session, session.writing_or_blank, draft=True)

    def _choose_file(self, title: str, kinds: str = "") -> Path | None:
        near = self._session.path
        name, _ = QFileDialog.getOpenFileName(
            self._parent, title, str(near.parent) if near else "", kinds
        )
        return Path(name) if name else None

    def _refuse(self, error: CutlineError) -> None:
        """Without advice: the import screen's controls do not apply to a record's new data."""
        tell(self._parent, error.cause, problem=True)

    def _start(
        self, key: str, work: Callable[[Progress], Result], deliver: Callable[[Result], None]
    ) -> None:
        self._session.jobs.start(key, work, deliver, self._refuse)

    def _start_on_new_data(
        self, key: str, work: Callable[[NewData, Progress], str], new: NewData
    ) -> None:
        """If a question about the new scores would help, ask it, and try again."""

        def refused(error: CutlineError) -> None:
            if (again := answered(self._parent, error, new)) is None:
                self._refuse(error)
            elif again != new:
                self._start_on_new_data(key, work, again)

        self._session.jobs.start(
            key, partial(work, new), lambda text: tell(self._parent, text), refused
        )

    def verify(self, *, from_viewer: bool = False) -> None:
        """Of the record's file, which may have been changed since it was opened or saved."""
        if (is_viewed := self._means_viewed(from_viewer)) is None:
            return
        session = self._session
        own = self.viewed_path if is_viewed else session.record and session.path
        path = own or self._choose_record()
        if path is None or (data := self._choose_file("Choose the record's data")) is None:
            return

        def work(progress: Progress) -> verifying.Verification:
            record = load_record(path)
            second = second_file(record, data) or session.remembered_second(record)
            return verifying.verify(record, data, progress, second)

        def show(result: verifying.Verification) -> None:
            shown, more = list(result.differences), ""
            if len(shown) > MOST_DIFFERENCES:
                shown, more = [shown[0], "The rest are in the details."], "\n".join(shown)
            text = "\n\n".join([result.summary, *shown, f"The file checked was {path.name}."])
            tell(self._parent, text, problem=bool(shown), more=more)

        self._start("verify", work, show)

    def apply(self, *, from_viewer: bool = False) -> None:
        make = self.shown_record(from_viewer=from_viewer)
        source = make and self._choose_file("Choose the new scores")
        if make is None or source is None:
            return
        nearest = ".xlsx" if source.suffix.lower() in (".xls", ".xlsm", ".xlsb", ".ods") else ".csv"
        ending = source.suffix if source.suffix.lower() in SUFFIXES else nearest
        suggested = source.with_name(f"{source.stem}-flagged{ending}")
        name, _ = QFileDialog.getSaveFileName(self._parent, "Save the flagged rows", str(suggested))
        if not name:
            return
        target, inputs = Path(name), (source, *self._session.files_read)

        def work(new: NewData, progress: Progress) -> str:
            check_targets([target], SUFFIXES, force=True, inputs=inputs)
            record = make(progress)
            spare_study(target, record)
            applied = applying.write_flagged(record, source, target, new, progress)
            notes = (f"{note.title}. {note.with_advice}" for note in applied.notes)
            return "\n\n".join([f"Saved {target.name}. {applied}", described(record), *notes])

        self._start_on_new_data(f"save {target}", work, NewData())

    def review(self, *, from_viewer: bool = False) -> None:
        is_viewed = self._means_viewed(from_viewer)
        make = None if is_viewed is None else self._saved_record(is_viewed)
        data = make and self._choose_file("Choose the new outcomes")
        if make is not None and data is not None:
            Reviewer(self._session, self._parent, data).start(make)

    def copy_sql(self, dialect: str | None = None) -> None:
        def work(make: Maker, progress: Progress) -> tuple[str, str]:
            condition = sql.sql_condition(record := make(progress), dialect)
            return condition, "\n\n".join([described(record), *sql.sql_notes(record, dialect)])

        def copy(result: tuple[str, str]) -> None:
            condition, notes = result
            QGuiApplication.clipboard().setText(condition)
            tell(self._parent, f"Copied to the clipboard:\n\n{condition}\n\n{notes}")

        if make := self.shown_record():
            self._start("sql", partial(work, make), copy)

    def export(self, form: FigureFormat | None = None) -> None:
        make = self.shown_record()
        title = "Choose where to put a folder of figures and tables"
        name = make and QFileDialog.getExistingDirectory(self._parent, title)
        if make is None or not name:
            return
        names = chain(["figures"], (f"figures-{number}" for number in count(2)))
        folder = next(path for each in names if not os.path.lexists(path := Path(name, each)))
        self._start(
            f"save {folder}",
            lambda progress: exporting.export(make(progress), folder, form),
            lambda paths: tell(self._parent, f"Saved {len(paths)} files in {folder}."),
        )

    def save_copy(self, record: Record) -> None:
        paper, data = self._session.paper, self._session.data_path
        suggested = Path.home() / f"decision-{record.short_digest}"
        paths = choose_targets(
            self._parent, "Save a copy", suggested, ALL_FORMATS, self._refuse, data=data
        )

        def saved(problem: str) -> None:
            names = listed([path.name for path in paths if path.exists()])
            tell(self._parent, f"Saved {names}. {problem}".strip(), problem=bool(problem))

        if paths:
            self._start(
                f"save {paths[0]}", lambda _: save_in_all_formats(record, paths, paper), saved
            )
