"""Reviewing a record on a file of new data, in the window."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget
from shiboken6 import isValid

from cutline.core import reading
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.records.checking.new_outcomes import NewOutcomes
from cutline.core.records.monitoring.report import SUFFIXES, ReviewReport, review
from cutline.core.records.record import Record
from cutline.core.records.saving import check_targets
from cutline.desktop.recording.new_data import answered, described
from cutline.desktop.recording.session import RecordSession
from cutline.widgets.controls.messages import tell
from cutline.widgets.record.review import ReviewDialog


class Reviewer:
    """The dialog opens with the first result, or with a refusal if dates may yet give one."""

    def __init__(self, session: RecordSession, parent: QWidget, data: Path) -> None:
        self._session, self._parent, self._data = session, parent, data
        self._new = NewOutcomes()
        self._dialog: ReviewDialog | None = None

    def start(self, make: Callable[[Progress], Record]) -> None:
        def look(progress: Progress) -> tuple[Record, list[str]]:
            return make(progress), reading.date_columns(self._data, DataOptions(), progress)

        def found(result: tuple[Record, list[str]]) -> None:
            self._record, self._dates = result
            self._review(self._new)

        self._session.jobs.start("review", look, found, self._refuse)

    def _review(self, new: NewOutcomes) -> None:
        def refused(error: CutlineError) -> None:
            may_join = bool(self._record.data_options.join) and new.join is None
            if (
                again := answered(self._dialog or self._parent, error, new, may_join=may_join)
            ) is None:
                self._show(lambda dialog: dialog.show_message(error.cause), error)
            elif again != new:
                self._review(again)

        def show(report: ReviewReport) -> None:
            self._show(lambda dialog: dialog.show_report(report))

        self._new = new
        self._session.jobs.start(
            "review",
            lambda progress: review(self._record, self._data, new, progress),
            show,
            refused,
        )

    def _show(
        self, fill: Callable[[ReviewDialog], None], error: CutlineError | None = None
    ) -> None:
        if error is not None and not self._dates:
            self._refuse(error)
            return
        if self._dialog is None:
            subject = f"{described(self._record)} New data: {self._data.name}."
            requests = self._session.shell.requests
            self._dialog = ReviewDialog(self._parent, requests, subject, self._dates)
            # These keep this object for as long as the dialog lasts.
            self._dialog.asked.connect(
                lambda at, every: self._review(replace(self._new, at=at, every=every))
            )
            self._dialog.saved.connect(lambda report: self._save(report))
            self._dialog.open()
        if isValid(self._dialog):
            fill(self._dialog)

    def _refuse(self, error: CutlineError) -> None:
        tell(
            self._dialog if self._dialog and isValid(self._dialog) else self._parent,
            error.cause,
            problem=True,
        )

    def _save(self, report: ReviewReport) -> None:
        suggested = self._data.with_name(f"{self._data.stem}-review.pdf")
        kinds = "PDF (*.pdf);;Web page (*.html)"
        name, _ = QFileDialog.getSaveFileName(
            self._dialog, "Save the review", str(suggested), kinds
        )
        if not name:
            return
        path, paper = Path(name), self._session.paper

        def save(_: Progress) -> None:
            check_targets([path], SUFFIXES, force=True)
            report.save([path], paper)

        said = f"Saved {path.name}."
        self._session.jobs.start(
            f"save {path}",
            save,
            lambda _: self._session.shell.message_bar.inform(said),
            self._refuse,
        )
