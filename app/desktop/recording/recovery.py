"""Getting back the work that a crash left in an autosave."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from cutline.core import reading
from cutline.core.decision.choice import Choice
from cutline.core.decision.keep_choice import with_notes
from cutline.core.errors import CutlineError
from cutline.core.progress import Progress
from cutline.core.records.checking.matching import read_as_stored
from cutline.core.records.format.versions import NewerFormat
from cutline.core.records.writing import Autosave
from cutline.desktop.dataset import Dataset
from cutline.desktop.recording.drafts import Draft
from cutline.desktop.recording.session import RecordSession
from cutline.widgets.controls.messages import ask


class Recovery(QObject):
    """A draft is handed to `take_over` only once all of it is restored, and is kept until then."""

    def __init__(self, session: RecordSession, take_over: Callable[[Draft], None]) -> None:
        super().__init__(session)
        self._session, self._take_over = session, take_over
        self._waiting: tuple[Draft, Autosave] | None = None
        """A draft whose data could not be read, until the user opens them again."""
        session.workspace.opened.connect(self._try_the_open_data)

    def offer(self, draft: Draft, source: reading.Source | None = None) -> bool:
        """Ask whether to restore a draft, and start to if so. `source` is its data, if open."""
        autosave = self._read(draft)
        if autosave is None:
            return False
        question = f"Cutline closed before your work on “{autosave.name}” was saved. Restore it?"
        restores = ask(
            self._session.shell, question, {"Restore": True, "Discard": False}, "Not now"
        )
        if restores and source is not None:
            self._restore_on_open_data(draft, autosave, source)
        elif restores:
            self._restore_or_wait(draft, autosave)
        elif restores is not None:
            draft.discard()
        return bool(restores)

    def stop_waiting(self) -> None:
        self._waiting = None

    def _warn(self, message: str) -> None:
        self._session.warn(message)

    def _read(self, draft: Draft) -> Autosave | None:
        try:
            return Autosave.from_bytes(draft.path.read_bytes())
        except NewerFormat as error:
            self._warn(error.cause)
            return None
        except (OSError, ValueError, ArithmeticError, TypeError, RecursionError):
            kept = draft.set_aside()
            self._warn(
                f"Some autosaved work is damaged and cannot be restored. It is kept as {kept}."
            )
            return None

    def _restore_or_wait(self, draft: Draft, autosave: Autosave) -> None:
        def wait(error: CutlineError) -> None:
            # Without advice: no control changes how an autosave's data are read.
            self._waiting = draft, autosave
            self._warn(
                f"{error.cause} Open the data again, and your work will be restored with them."
            )

        if autosave.path is None:
            wait(CutlineError("Its data were not from a file."))
        else:
            self._restore(draft, autosave, Path(autosave.path), wait)

    def _try_the_open_data(self) -> None:
        session, dataset = self._session, self._session.workspace.dataset
        if self._waiting is None or dataset is None or dataset.source is None:
            return
        (draft, autosave), origin = self._waiting, dataset.cohort.origin
        is_alike = origin.name == autosave.name or autosave.data_options.outcome in origin.columns
        if is_alike and not session.is_written:
            self._restore_on_open_data(draft, autosave, dataset.source)

    def _restore_on_open_data(
        self, draft: Draft, autosave: Autosave, source: reading.Source
    ) -> None:
        before = self._session.writing_or_blank.details

        def restore_words(error: CutlineError) -> None:
            if self._session.writing_or_blank.details == before:
                self._show_writing(autosave)
            self._warn(
                f"Only your words could be restored with these data. {error.cause} "
                "The rest will be offered again when Cutline next starts."
            )

        self._waiting = None
        self._restore(draft, autosave, source, restore_words)

    def _restore(
        self,
        draft: Draft,
        autosave: Autosave,
        source: reading.Source,
        refused: Callable[[CutlineError], None],
    ) -> None:
        """The columns are read as they were: a cut-off means nothing on another score."""
        workspace = self._session.workspace

        def read(progress: Progress) -> tuple[Dataset, Choice]:
            read_with = partial(reading.read_cohort, source, progress=progress)
            cohort = read_as_stored(read_with, autosave.data_options, None)
            if not autosave.changed_file(cohort.origin):
                cohort = with_notes(cohort, autosave.notes)
            return Dataset.reopened(cohort, source), autosave.choice

        def restored() -> None:
            self._take_over(draft)
            self._show_writing(autosave)
            if changed := autosave.changed_file(workspace.shown.origin):
                self._warn(
                    f"{changed} is not the file that you were working on, or has changed. "
                    "Check that what you wrote still holds."
                )

        workspace.load(read, restored, refused)

    def _show_writing(self, autosave: Autosave) -> None:
        self._session.start_from(autosave.writing, is_saved=False)
        if self._session.is_written:
            self._session.shell.requests.commanded.emit("record")
