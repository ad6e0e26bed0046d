"""Getting data into the workspace: at once if the file is clear, else through the import screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from shiboken6 import isValid

from cutline.core import reading
from cutline.core.data.cohort import Cohort, Origin
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import Decision
from cutline.core.decision.keep_choice import keep_choice
from cutline.core.decision.specs import with_leading_score
from cutline.core.errors import CutlineError
from cutline.core.examples import Example
from cutline.core.options import Assumptions, ChoiceOptions, DataOptions, Settings
from cutline.core.progress import Progress
from cutline.core.reading import Preview, Source
from cutline.core.records.use.as_current import choice_from, covariates_for
from cutline.core.report.policies.reshaping import what_was_cleared
from cutline.desktop.dataset import Dataset
from cutline.desktop.jobs import Jobs
from cutline.desktop.settings.recent import RecentFiles
from cutline.desktop.shell import Shell
from cutline.desktop.workspace import Workspace

if TYPE_CHECKING:
    from cutline.widgets.importing.screen import ImportScreen

Choosing = Callable[[Cohort], Choice]
"""Gives the choice to start from, once the data have been read."""


class DataOpener(QObject):
    def __init__(self, shell: Shell, workspace: Workspace, jobs: Jobs, recent: RecentFiles) -> None:
        super().__init__(shell)
        self._shell, self._workspace, self._jobs, self._recent = shell, workspace, jobs, recent
        self._screen: ImportScreen | None = None

    def open_source(self, source: Source, data: DataOptions, asked: ChoiceOptions) -> None:
        """With no data options, those last chosen for the same columns apply."""
        used, is_read = data, False

        def read(progress: Progress) -> tuple[Dataset, Choice]:
            nonlocal used, is_read
            if data == DataOptions() and self._recent.has_choices:
                used = self._recent.choices_for(reading.columns_key(source, progress)) or data
            led, wanted = with_leading_score(used, asked), partial(covariates_for, asked)
            cohort = reading.read_cohort(source, led, progress, wanted=wanted)
            if cohort.origin.unexplained_repeats:
                raise CutlineError("The import screen must ask what the rows are.")
            is_read = True
            return Dataset(cohort, source), _choice(asked, cohort)

        def opened() -> None:
            if used != data:
                note = "The columns were read as you last chose for a file like this one."
                self._shell.message_bar.inform(note)

        def refused(error: CutlineError) -> None:
            if is_read and "prevalence" in error.options and asked.settings.prevalence is None:
                self._ask_for_prevalence(source, data, asked)
            elif is_read:
                self._shell.requests.refused.emit(error)
            else:
                self._ask_for_columns(source, used, partial(_choice, asked))

        self._load(read, opened, refused)

    def _ask_for_prevalence(self, source: Source, data: DataOptions, asked: ChoiceOptions) -> None:
        from cutline.widgets.importing.paper import PrevalenceDialog

        def decided(share: float) -> None:
            dialog.done(1)
            self.open_source(
                source, data, replace(asked, settings=replace(asked.settings, prevalence=share))
            )

        (dialog := PrevalenceDialog(decided, self._shell)).open()

    def open_paper(self) -> None:
        from cutline.widgets.importing.paper import PaperDialog

        def decided(source: Source, share: float | None) -> None:
            asked = ChoiceOptions(settings=Settings(prevalence=share))

            def read(progress: Progress) -> tuple[Dataset, Choice]:
                cohort = reading.read_cohort(source, DataOptions(), progress)
                return Dataset(cohort, source), _choice(asked, cohort)

            self._load(read, partial(tell, None), tell)

        def tell(error: CutlineError | None) -> None:
            if isValid(dialog):
                dialog.refuse(error) if error else dialog.done(1)

        (dialog := PaperDialog(decided, self._shell)).open()

    def open_example(
        self, example: Example, asked: ChoiceOptions, then: Callable[[], None] | None = None
    ) -> None:
        def read(progress: Progress) -> tuple[Dataset, Choice]:
            cohort = reading.read_cohort(
                example.path, example.options, progress, wanted=partial(covariates_for, asked)
            )
            is_bare = (
                replace(asked, assumptions=Assumptions(), settings=Settings()) == ChoiceOptions()
            )
            own = example.applied_to(asked) if is_bare else asked
            choice = replace(_choice(own, cohort), nouns=example.words)
            return Dataset(cohort, example.path, example), choice

        self._load(read, then)

    def open_cohort(self, cohort: Cohort, source: Source | None, asked: ChoiceOptions) -> None:
        self._load(lambda _: (Dataset(cohort, source), _choice(asked, cohort)))

    def change_columns(self) -> None:
        dataset, decision = self._workspace.dataset, self._workspace.shown
        if dataset and (source := self._source_to_reread(dataset)) is not None:
            origin = dataset.cohort.origin
            options = replace(origin.options.as_columns(), picked=None)
            if origin.scale_was_detected:
                # Or it would be remembered as the user's choice, and used for the next such file.
                options = replace(options, scale=())
            self._ask_for_columns(source, options, partial(keep_choice, decision), dataset.example)

    def reread(self, options: DataOptions) -> None:
        dataset, decision = self._workspace.dataset, self._workspace.shown
        if not dataset or self._source_to_reread(dataset) is None:
            return

        def read(progress: Progress) -> tuple[Dataset, Choice]:
            other = dataset.read_as(options, progress)
            return other, keep_choice(decision, other.cohort)

        self._load(read, partial(self._say_if_dropped, decision), can_be_undone=True)

    def _say_if_dropped(self, before: Decision) -> None:
        if note := what_was_cleared(before, self._workspace.shown):
            self._shell.message_bar.warn(note)

    def _source_to_reread(self, dataset: Dataset) -> Source | None:
        self._workspace.rereading.emit()
        if dataset.source is None:
            self._shell.message_bar.warn("These data came from Python: choose their columns there.")
        return dataset.source

    def _load(
        self,
        read: Callable[[Progress], tuple[Dataset, Choice]],
        then: Callable[[], None] | None = None,
        refused: Callable[[CutlineError], None] | None = None,
        *,
        can_be_undone: bool = False,
    ) -> None:
        if self._screen is not None:
            self._screen.reject()
        self._workspace.load(read, then, refused, can_be_undone=can_be_undone)

    def _open_imported(self, dataset: Dataset, choosing: Choosing) -> None:
        shown = self._workspace.dataset
        before = shown if shown and shown.source is dataset.source else dataset
        earlier = None if before is dataset else self._workspace.shown

        def opened() -> None:
            if changed := _changed_file(before.cohort.origin, dataset.cohort.origin):
                self._shell.message_bar.inform(
                    f"The {changed} has changed since it was opened. These are its new rows, so "
                    "check anything that you wrote about the old."
                )
            if earlier is not None:
                self._say_if_dropped(earlier)

        is_same = (
            before is not dataset and before.cohort.origin.digests == dataset.cohort.origin.digests
        )
        self._load(lambda _: (dataset, choosing(dataset.cohort)), opened, can_be_undone=is_same)

    def _ask_for_columns(
        self,
        source: Source,
        options: DataOptions,
        choosing: Choosing,
        example: Example | None = None,
    ) -> None:
        def look(progress: Progress) -> tuple[Preview, str]:
            preview = reading.preview_of(source, options, progress)
            return preview, reading.columns_key(source, progress)

        def show(found: tuple[Preview, str]) -> None:
            from cutline.widgets.importing.screen import ImportScreen

            screen = self._screen = ImportScreen(found[0], self._shell)

            def attempt(options: DataOptions) -> None:
                work = partial(reading.try_options, source, options)
                self._jobs.start("attempt", work, screen.show_attempt, quiet=True)

            def finish(accepted: int) -> None:
                self._jobs.cancel("attempt")
                self._screen, cohort = None, screen.attempt.cohort if screen.attempt else None
                screen.deleteLater()
                if accepted and cohort is not None:
                    if example is None:
                        self._recent.keep_choices(found[1], screen.options)
                    self._open_imported(Dataset(cohort, source, example), choosing)
                elif self._workspace.dataset is None:
                    self._shell.message_bar.warn("Nothing was opened.")

            screen.options_changed.connect(attempt)
            screen.finished.connect(finish)
            screen.open()
            attempt(screen.options)

        self._jobs.start("load", look, show)


def _choice(asked: ChoiceOptions, cohort: Cohort) -> Choice:
    return choice_from(asked, cohort)


def _changed_file(before: Origin, now: Origin) -> str:
    if before.sha256 != now.sha256:
        return "file"
    is_same_path = before.options.join == now.options.join
    return "second file" * (is_same_path and before.joined_sha256 != now.joined_sha256)
