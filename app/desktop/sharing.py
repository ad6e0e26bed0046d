"""The window's commands for a shared page: saving one, and taking in its answers."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from cutline.core.decision.choice import Stakeholder
from cutline.core.errors import CutlineError
from cutline.core.files import write_atomically
from cutline.core.progress import Progress
from cutline.core.records.saving import check_targets
from cutline.core.report.text.words import joined, listed
from cutline.core.sharing import answers
from cutline.core.sharing.movable import as_shared
from cutline.core.sharing.page import SUFFIXES, Sharing, shared_page
from cutline.desktop.recording.saving import finished_decision
from cutline.desktop.recording.session import RecordSession
from cutline.widgets.controls.messages import tell
from cutline.widgets.dialogs.sharing import SharingDialog

MOST_NAMED = 5
NO_DATA = "That is an answer to a shared page. Open the data or the draft that it is about first."


class Sharer:
    def __init__(self, session: RecordSession) -> None:
        self._session, self._shell, self._workspace = session, session.shell, session.workspace

    def share(self) -> None:
        question = self._session.writing_or_blank.details.question
        try:
            dialog = SharingDialog(as_shared(self._workspace.shown), question, self._shell)
        except CutlineError as error:
            self._shell.requests.refused.emit(error)
            return
        dialog.decided.connect(self._save)
        dialog.open()

    def _save(self, question: str, sharing: Sharing) -> None:
        session, dataset, data = self._session, self._workspace.dataset, self._session.data_path
        folder = data.parent if data and dataset and dataset.example is None else Path.home()
        name, _ = QFileDialog.getSaveFileName(
            self._shell, "Save the page", str(folder / "your-view.html"), "Web page (*.html)"
        )
        if not name:
            return
        if question != session.writing_or_blank.details.question.strip():
            session.write(session.writing_or_blank.edited(question=question))
        is_confirmed = Path(name).suffix.lower() in SUFFIXES
        path = Path(name if is_confirmed else f"{name}{SUFFIXES[0]}")
        finished, details = finished_decision(session), session.writing_or_blank.details

        def save(progress: Progress) -> None:
            check_targets([path], SUFFIXES, force=is_confirmed, inputs=[data])
            write_atomically(path, shared_page(finished(progress), details, sharing, progress))

        done = (
            f"Saved {path.name} in {path.parent}. Save a draft too, so that you can come back to "
            "this decision when the answers arrive."
        )
        session.jobs.start(f"save {path}", save, lambda _: self._shell.message_bar.inform(done))

    def browse(self) -> None:
        kinds = "Answers (*.txt);;All files (*)"
        names, _ = QFileDialog.getOpenFileNames(self._shell, "Open answers", "", kinds)
        if names:
            self.take_files(map(Path, names))

    def take_files(self, paths: Iterable[Path]) -> None:
        self._take([partial(answers.read_answers, path) for path in paths])

    def take_text(self, text: str) -> None:
        self._take([lambda: answers.Received(answers.PASTED, text)])

    def _take(self, sources: list[Callable[[], answers.Received]]) -> None:
        """One that is refused does not keep the others out."""
        if self._workspace.decision is None:
            self._shell.message_bar.warn(NO_DATA)
            return
        decision, details = self._workspace.shown, self._session.writing_or_blank.details
        dataset = self._workspace.dataset

        def read(progress: Progress) -> tuple[list[Stakeholder], list[str]]:
            views, refusals = list[Stakeholder](), list[str]()
            for done, source in enumerate(sources):
                progress("Reading the answers", done / len(sources))
                try:
                    for each in answers.judged(source(), decision, details):
                        views.append(each) if isinstance(each, Stakeholder) else refusals.append(
                            each.cause
                        )
                except CutlineError as error:
                    refusals.append(error.cause)
            return views, refusals

        def deliver(found: tuple[list[Stakeholder], list[str]]) -> None:
            if self._workspace.dataset is dataset:
                self._add(*found)

        self._session.jobs.start(f"answers {id(sources)}", read, deliver)

    def _add(self, views: list[Stakeholder], refusals: list[str]) -> None:
        before = self._workspace.shown.choice
        after = answers.with_views(before, views)
        names = [f"“{each.name}”" for each in after.stakeholders[len(before.stakeholders) :]]
        if views:
            self._workspace.choose(after)
            self._shell.requests.commanded.emit("agreement")
        whose = f"{len(names)} people" if len(names) > MOST_NAMED else listed(names)
        added = f"Added the {'views' if names[1:] else 'view'} of {whose}." * bool(names)
        said = joined(added, "An answer that came twice counts once." * (len(names) < len(views)))
        if refusals:
            shown, more = refusals[:MOST_NAMED], "\n".join(refusals[MOST_NAMED:])
            tell(self._shell, joined(said, *shown, by="\n\n"), problem=True, more=more)
        else:
            self._shell.message_bar.inform(said)
