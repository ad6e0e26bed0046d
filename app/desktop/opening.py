"""Getting data into the workspace: at once if the file is clear, else through the import screen."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from cutline.core import reading
from cutline.core.data.cohort import Cohort
from cutline.core.decision.choice import Choice
from cutline.core.decision.keep_choice import keep_choice
from cutline.core.decision.request import requested_choice
from cutline.core.errors import CutlineError
from cutline.core.examples import Example
from cutline.core.options import ChoiceOptions, DataOptions
from cutline.core.progress import Progress
from cutline.core.reading import Preview, Source
from cutline.desktop.jobs import Jobs
from cutline.desktop.settings.recent import RecentFiles
from cutline.desktop.workspace import Work, Workspace

if TYPE_CHECKING:
    from cutline.widgets.importing.screen import ImportScreen

Choosing = Callable[[Cohort], Choice]


class Opener(QObject):
    refused = Signal(object)
    noted = Signal(str)

    def __init__(
        self, window: QWidget, workspace: Workspace, jobs: Jobs, recent: RecentFiles
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._jobs = window, workspace, jobs
        self._recent = recent
        self._screen: ImportScreen | None = None

    def open_source(self, source: Source, data: DataOptions, asked: ChoiceOptions) -> None:
        """With no data options, those last chosen for the same columns apply."""
        used, is_read = data, False

        def choosing(cohort: Cohort) -> Choice:
            return requested_choice(asked, cohort)

        def read(progress: Progress) -> tuple[Work, Choice]:
            nonlocal used, is_read
            if data == DataOptions() and self._recent.has_choices:
                used = self._recent.choices_for(reading.columns_key(source, progress)) or data
            cohort = reading.read_cohort(source, used, progress)
            is_read = True
            return Work(cohort, source), choosing(cohort)

        def opened() -> None:
            if used != data:
                self.noted.emit("The columns were read as you last chose for a file like this one.")

        def refused(error: CutlineError) -> None:
            if is_read:
                self.refused.emit(error)
            else:
                self._ask(source, used, choosing)

        self._load(read, opened, refused)

    def open_example(self, example: Example, asked: ChoiceOptions) -> None:
        def read(progress: Progress) -> tuple[Work, Choice]:
            cohort = reading.read_cohort(example.path, example.options, progress)
            choice = replace(requested_choice(asked, cohort), nouns=example.words)
            return Work(cohort, example.path, example), choice

        self._load(read)

    def open_cohort(self, cohort: Cohort, source: Source | None, asked: ChoiceOptions) -> None:
        self._load(lambda _: (Work(cohort, source), requested_choice(asked, cohort)))

    def change_columns(self) -> None:
        if work := self._rereadable():
            assert work.source is not None
            options = replace(work.cohort.origin.options, picked=None)
            self._ask(work.source, options, self._carrying(), work.example)

    def reread(self, options: DataOptions) -> None:
        if work := self._rereadable():
            choosing = self._carrying()

            def read(progress: Progress) -> tuple[Work, Choice]:
                assert work.source is not None
                cohort = reading.read_cohort(work.source, options, progress)
                if cohort.origin.sha256 != work.cohort.origin.sha256:
                    raise CutlineError(
                        f"{cohort.origin.name} has changed since it was opened. What you see is "
                        "still the old data; open the file again to use the new."
                    )
                return replace(work, cohort=cohort), choosing(cohort)

            self._load(read)

    def _adopt(self, work: Work, choosing: Choosing) -> None:
        shown = self._workspace.work
        before = shown.cohort if shown and shown.source is work.source else work.cohort

        def opened() -> None:
            if before.origin.sha256 != work.cohort.origin.sha256:
                self.noted.emit("The file has changed since it was opened. These are its new rows.")

        self._load(lambda _: (work, choosing(work.cohort)), opened)

    def _rereadable(self) -> Work | None:
        work = self._workspace.work
        if work is not None and work.source is None:
            self.refused.emit(
                CutlineError("These data came from Python: choose their columns there.")
            )
            return None
        return work

    def _carrying(self) -> Choosing:
        decision = self._workspace.decision
        assert decision is not None
        return lambda cohort: keep_choice(decision, cohort)

    def _load(
        self,
        read: Callable[[Progress], tuple[Work, Choice]],
        then: Callable[[], None] | None = None,
        refused: Callable[[CutlineError], None] | None = None,
    ) -> None:
        if self._screen is not None:
            self._screen.reject()
        self._workspace.load(read, then, refused or self.refused.emit)

    def _ask(
        self,
        source: Source,
        options: DataOptions,
        choosing: Choosing,
        example: Example | None = None,
    ) -> None:
        def look(progress: Progress) -> tuple[Preview, str]:
            return reading.preview_of(source, options, progress), reading.columns_key(
                source, progress
            )

        def show(found: tuple[Preview, str]) -> None:
            from cutline.widgets.importing.screen import ImportScreen

            screen = self._screen = ImportScreen(found[0], self._window)

            def attempt(options: DataOptions) -> None:
                self._jobs.start(
                    "trial",
                    lambda report: reading.try_options(source, options, report),
                    screen.show_attempt,
                    quiet=True,
                )

            def finish(accepted: int) -> None:
                self._jobs.cancel("trial")
                self._screen, cohort = None, screen.attempt.cohort if screen.attempt else None
                screen.deleteLater()
                if accepted and cohort is not None:
                    if example is None:
                        self._recent.keep_choices(found[1], screen.options)
                    self._adopt(Work(cohort, source, example), choosing)
                elif self._workspace.work is None:
                    self.refused.emit(CutlineError("Nothing was opened."))

            screen.options_changed.connect(attempt)
            screen.finished.connect(finish)
            screen.open()
            attempt(screen.options)

        self._jobs.start("load", look, show, self.refused.emit)
