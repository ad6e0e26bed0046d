"""The one mutable state: what is open, what has been chosen, and the undo history."""

import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from cutline.core.data.cohort import Origin
from cutline.core.data.covariates import ColumnNames
from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.primary import with_primary
from cutline.core.decision.comparing.ratio_sweep import RatioSweep, sweep_key, sweep_ratios
from cutline.core.decision.decision import Decision, decide
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis, Stage, analyse_in_stages
from cutline.core.interaction.prefetch import compute_ahead, prepare, takes_long
from cutline.core.interaction.ways import with_starting_values, without_starting_values
from cutline.core.options import Settings
from cutline.core.progress import Progress
from cutline.core.report.policies.reshaping import side_effects
from cutline.desktop.dataset import Dataset
from cutline.desktop.jobs import Jobs

HISTORY = 500
HEAD_START_SECONDS = 0.1
"""How long background work waits, so that the first plots are drawn before it."""


@dataclass(frozen=True)
class _Entry:
    """One step of the undo history: a choice, and how the data were read for it."""

    choice: Choice
    origin: Origin

    @classmethod
    def of(cls, decision: Decision) -> "_Entry":
        return cls(decision.choice, decision.origin)


class Workspace(QObject):
    changed = Signal()
    """There is a new `decision` or `sweep`. During a drag this comes with every move."""
    committed = Signal()
    """The user finished a change to the choice, or undid one."""
    opened = Signal()
    """Other data took the place of what was open."""
    rereading = Signal()
    """The user asked for the open data to be read in another way."""
    noted = Signal(str)
    """A choice has cleared or altered something else."""
    refused = Signal(object)
    """A `CutlineError`: the choice could not be made, and the last one stands."""

    def __init__(self, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.dataset: Dataset | None = None
        self.decision: Decision | None = None
        self.sweep: RatioSweep | None = None
        """None while it is being worked out."""
        self._history: list[_Entry] = []
        self._place = 0
        self._wanted_place = 0
        """Where an undo or a redo leads, while the data are being read again for it."""
        self.is_dragging = False
        self._pending_settings = Settings()
        self._waiting: list[Callable[[], object]] = []
        """The commands that were given during a reanalysis."""
        self._swept: tuple[Analysis, Choice] | None = None

    @property
    def shown(self) -> Decision:
        """`decision`, for code that runs only while data are open."""
        assert self.decision is not None
        return self.decision

    @property
    def latest_settings(self) -> Settings:
        """Those last chosen, even if their analysis is still under way."""
        is_pending = self._jobs.is_running("reanalyse")
        return self._pending_settings if is_pending else self.shown.choice.settings

    @property
    def is_complete(self) -> bool:
        """Whether the decision holds no pending or approximate value, and so may be recorded."""
        if self.decision is None or self.decision.approximate or not self._is_committed:
            return False
        return self.decision.analysis.stage == Stage.COMPLETE

    @property
    def _is_committed(self) -> bool:
        return self.shown.choice.unselected() == self._history[self._place].choice.unselected()

    @property
    def _latest_place(self) -> int:
        return self._wanted_place if self._jobs.is_running("revisit") else self._place

    @property
    def can_undo(self) -> bool:
        return self._latest_place > 0

    @property
    def can_redo(self) -> bool:
        return self._latest_place + 1 < len(self._history)

    def load(
        self,
        read: Callable[[Progress], tuple[Dataset, Choice]],
        then: Callable[[], None] | None = None,
        refused: Callable[[CutlineError], None] | None = None,
        *,
        can_be_undone: bool = False,
    ) -> None:
        """Read in the background. What is open stays as it is until there are plots to show.

        It `can_be_undone` if it reads the same data in another way. Otherwise the history ends.
        """

        def keep(decision: Decision) -> None:
            if not can_be_undone:
                self._history, self._place = [_Entry.of(decision)], 0
            elif _Entry.of(decision) != self._history[self._place]:
                self._add_to_history(decision)

        self._load("load", read, keep, then, refused)

    def _add_to_history(self, decision: Decision) -> None:
        self._history = [*self._history[: self._place + 1], _Entry.of(decision)][-HISTORY:]
        self._place = len(self._history) - 1

    def _load(
        self,
        job: str,
        read: Callable[[Progress], tuple[Dataset, Choice]],
        update_history: Callable[[Decision], None],
        then: Callable[[], None] | None = None,
        refused: Callable[[CutlineError], None] | None = None,
    ) -> None:
        def first_decision(progress: Progress) -> tuple[Dataset, Decision]:
            dataset, choice = read(progress)
            dataset = dataset.holding(choice.covariates, progress)
            dataset = replace(dataset, cohort=with_primary(dataset.cohort, choice, progress))
            analysis = next(analyse_in_stages(dataset.cohort, choice.settings, progress))
            return dataset, prepare(
                decide(analysis, with_starting_values(choice, analysis)), progress
            )

        def show_first(result: tuple[Dataset, Decision]) -> None:
            self.dataset, decision = result
            self._jobs.cancel("reanalyse")
            update_history(decision)
            self._show(decision)
            self._finish_analysis(decision)
            self.opened.emit()
            if then is not None:
                then()

        for each in ("load", "revisit"):
            self._jobs.cancel(each)
        self._jobs.start(job, first_decision, show_first, refused)

    def drag(self, choice: Choice) -> None:
        """Show a choice without adding it to the undo history."""
        if choice != self.shown.choice:
            self._go_to(choice, None)

    def commit(self) -> None:
        """End a drag."""
        self.choose(self.shown.choice)

    def choose(self, choice: Choice) -> None:
        def add_to_history() -> None:
            if not self._is_committed:
                before = self._history[self._place].choice
                self._add_to_history(self.shown)
                self.committed.emit()
                if note := side_effects(before, self.shown):
                    self.noted.emit(note)

        if choice.settings.prevalence != self.shown.choice.settings.prevalence:
            choice = without_starting_values(choice)
        self._go_to(choice, add_to_history)

    def attempt(
        self,
        change: Callable[[Decision], Choice],
        needs: ColumnNames,
        finish: Callable[[CutlineError | None], None],
    ) -> None:
        """Make a change that may need further columns. `finish` gets the refusal, if any."""
        dataset, before = self.dataset, self.shown
        assert dataset is not None

        def changed(progress: Progress) -> tuple[Dataset, Decision]:
            wider, analysis = dataset.holding(needs, progress), before.analysis
            if wider is not dataset:
                wider = replace(wider, cohort=with_primary(wider.cohort, before.choice, progress))
                analysis = next(analyse_in_stages(wider.cohort, before.choice.settings, progress))
            choice = with_starting_values(change(decide(analysis, before.choice)), analysis)
            return wider, prepare(decide(analysis, choice), progress)

        def arrive(result: tuple[Dataset, Decision]) -> None:
            self.dataset, decision = result
            if decision.analysis.cohort is not self.shown.analysis.cohort:
                self._finish_analysis(decision)
                self._show(decision)
            self.choose(decision.choice)
            finish(None)

        self._jobs.cancel("revisit")
        self._jobs.start("load", changed, arrive, finish)

    def after_reanalysis(self, command: Callable[[], object]) -> None:
        """Run it now or, if other assumptions have just been chosen, once they are in use."""
        if self._jobs.is_running("reanalyse"):
            self._waiting.append(command)
        else:
            command()

    def change(self, **changes: Any) -> None:
        self.choose(replace(self.shown.choice, **changes))

    def undo(self) -> None:
        self._return_to(self._latest_place - 1)

    def redo(self) -> None:
        self._return_to(self._latest_place + 1)

    def recover(self) -> None:
        """After a fault: abandon the change under way, or else undo the last one."""
        self._return_to(self._place - 1 if self._is_committed and self.can_undo else self._place)
        self.resume()

    def resume(self) -> None:
        """Finish an analysis that was cancelled."""
        if not self.is_complete and not self._jobs.is_running("analyse"):
            self._finish_analysis(self.shown)

    def _return_to(self, place: int) -> None:
        def finish() -> None:
            self._place = place
            self.committed.emit()

        def read_again(progress: Progress) -> tuple[Dataset, Choice]:
            assert dataset is not None
            return dataset.as_it_was(entry.origin, progress), entry.choice

        def go_back(_: Decision) -> None:
            self._place = place

        if not 0 <= place < len(self._history):
            return
        self._jobs.cancel("reanalyse")
        entry, dataset, cohort = self._history[place], self.dataset, self.shown.analysis.cohort
        is_held = entry.choice.covariates <= cohort.covariates.names
        if entry.origin.options == cohort.origin.options and is_held:
            self._go_to(entry.choice, finish)
        else:
            self.rereading.emit()
            self._wanted_place = place
            self._load("revisit", read_again, go_back)
            self.committed.emit()

    def _go_to(self, choice: Choice, finish: Callable[[], None] | None) -> None:
        """Without a `finish` this is the middle of a drag. A refused choice changes nothing."""
        analysis, before = self.shown.analysis, self.shown.choice
        self._jobs.cancel("revisit")

        def reanalyse(progress: Progress) -> Decision:
            first = next(analyse_in_stages(analysis.cohort, choice.settings, progress, analysis))
            return prepare(decide(first, with_starting_values(choice, first)), progress)

        def reanalysed(decision: Decision) -> None:
            if (meanwhile := self.shown.choice) != before:
                meanwhile = without_starting_values(replace(meanwhile, settings=choice.settings))
                decision = decide(
                    decision.analysis, with_starting_values(meanwhile, decision.analysis)
                )
            self._finish_analysis(decision)
            arrive(decision)
            self._jobs.cancel("reanalyse")  # It counts as running until this has returned.
            waiting, self._waiting = self._waiting, []
            for command in waiting:
                self.after_reanalysis(command)

        def arrive(decision: Decision) -> None:
            self._show(decision)
            if finish is not None:
                finish()
                self._start_sweep()

        if choice.settings != analysis.settings:
            if not self._jobs.is_running("reanalyse"):
                self._waiting = []  # Any left were given during one that was cancelled.
            self._pending_settings = choice.settings
            self._jobs.start("reanalyse", reanalyse, reanalysed)
            return
        try:
            decision = decide(
                analysis, with_starting_values(choice, analysis), approximate=finish is None
            )
        except CutlineError as error:
            self.refused.emit(error)
        else:
            arrive(decision)

    def _show(self, decision: Decision) -> None:
        """If its exact results take long, an approximate decision is shown meanwhile."""
        self._jobs.cancel("exact results")
        self.is_dragging = decision.approximate
        if decision.approximate or not takes_long(decision):
            self._set_decision(decision)
            return
        work = partial(compute_ahead, decision)
        self._jobs.start("exact results", work, lambda _: self._set_decision(decision), quiet=True)
        self._set_decision(replace(decision, approximate=True))

    def _set_decision(self, decision: Decision) -> None:
        self.decision = decision
        if self._swept != (decision.analysis, sweep_key(decision.choice)):
            self.sweep = self._swept = None
            self._jobs.cancel("sweep")
        self.changed.emit()

    def _finish_analysis(self, decision: Decision) -> None:
        """Compute its remaining stages in the background, and show each as it arrives."""
        analysis, choice = decision.analysis, decision.choice

        def later_stages(progress: Progress) -> Generator[Analysis]:
            time.sleep(HEAD_START_SECONDS)
            for stage in analyse_in_stages(analysis.cohort, choice.settings, progress, analysis):
                if stage.stage > analysis.stage:
                    yield prepare(decide(stage, choice), progress).analysis

        def advance(stage: Analysis) -> None:
            self._show(decide(stage, self.shown.choice, approximate=self.is_dragging))
            self._start_sweep()

        self._jobs.start("analyse", later_stages, advance)

    def _start_sweep(self) -> None:
        """Compare the policies over all cost ratios, unless that is done or under way."""
        analysis, choice = self.shown.analysis, sweep_key(self.shown.choice)
        if self._swept is not None or analysis.stage < Stage.FITS:
            return
        self._swept = analysis, choice

        def deliver(sweep: RatioSweep) -> None:
            self.sweep = sweep
            self.changed.emit()

        self._jobs.start("sweep", partial(sweep_ratios, analysis, choice), deliver, quiet=True)
