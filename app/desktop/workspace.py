"""The one mutable state: what is open, what has been chosen, and the way back."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from cutline.core.data.cohort import Cohort
from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.primary import with_primary
from cutline.core.decision.comparing.ratio_sweep import RatioSweep, sweep_key, sweep_ratios
from cutline.core.decision.decision import Decision, decide
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis, Stage, analyse_in_stages
from cutline.core.examples import Example
from cutline.core.interaction.prefetch import compute_ahead, prepare, takes_long
from cutline.core.policy.preference import Preference
from cutline.core.progress import Progress
from cutline.core.reading import Source
from cutline.desktop.jobs import Jobs

HISTORY = 500
HEAD_START_SECONDS = 0.1
"""For drawing the plots, before the fits take up the processor."""


@dataclass(frozen=True, eq=False)
class Work:
    """A cohort with where it came from. The source is None if it was handed over from Python."""

    cohort: Cohort
    source: Source | None = None
    example: Example | None = None


class Workspace(QObject):
    changed = Signal()
    """There is a new `decision` or `outlook`. During a drag this comes with every move."""
    committed = Signal()
    """The user finished a change to the choice, or undid one."""
    opened = Signal()
    """Other data took the place of what was open."""
    refused = Signal(object)
    """A `CutlineError`: the choice could not be made, and the last one stands."""

    def __init__(self, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.work: Work | None = None
        self.decision: Decision | None = None
        self.sweep: RatioSweep | None = None
        """None while it is being worked out."""
        self._history: list[Choice] = []
        self._place = 0
        self._dragging = False
        self._swept: tuple[Analysis, Choice] | None = None

    @property
    def is_complete(self) -> bool:
        """Whether the decision holds no pending or approximate value, and so may be recorded."""
        decision = self.decision
        if (
            decision is None
            or decision.approximate
            or decision.choice != self._history[self._place]
        ):
            return False
        return decision.analysis.stage == Stage.COMPLETE

    @property
    def can_undo(self) -> bool:
        return self._place > 0

    @property
    def can_redo(self) -> bool:
        return self._place + 1 < len(self._history)

    def load(
        self,
        read: Callable[[Progress], tuple[Work, Choice]],
        then: Callable[[], None] | None = None,
        refused: Callable[[CutlineError], None] | None = None,
    ) -> None:
        """Read in the background. What is open stays as it is until there are plots to show."""

        def first_decision(progress: Progress) -> tuple[Work, Decision]:
            work, choice = read(progress)
            work = replace(work, cohort=with_primary(work.cohort, choice, progress))
            analysis = next(analyse_in_stages(work.cohort, choice.settings, progress))
            return work, prepare(decide(analysis, _with_preference(choice, analysis)), progress)

        def replace_work(result: tuple[Work, Decision]) -> None:
            self.work, decision = result
            self._jobs.cancel("reweigh")
            self._history, self._place = [decision.choice], 0
            self._show(decision)
            self._analyse(decision.analysis, decision.choice)
            self.opened.emit()
            if then is not None:
                then()

        self._jobs.start("load", first_decision, replace_work, refused)

    def drag(self, choice: Choice) -> None:
        """Show a choice without making it a step to undo."""
        if self.decision is not None and choice != self.decision.choice:
            self._go_to(choice, None)

    def commit(self) -> None:
        """End a drag."""
        if self.decision is not None:
            self.choose(self.decision.choice)

    def choose(self, choice: Choice) -> None:
        def add_step() -> None:
            assert self.decision is not None
            if (made := self.decision.choice) != self._history[self._place]:
                self._history = [*self._history[: self._place + 1], made][-HISTORY:]
                self._place = len(self._history) - 1
                self.committed.emit()

        if self.decision is not None:
            self._go_to(choice, add_step)

    def undo(self) -> None:
        self._travel(-1)

    def redo(self) -> None:
        self._travel(1)

    def recover(self) -> None:
        """After a fault: show the last finished step again, or else the one before it."""
        is_unfinished = self.decision and self.decision.choice != self._history[self._place]
        self._travel(0 if is_unfinished or not self.can_undo else -1)
        self.resume()

    def resume(self) -> None:
        """Finish an analysis that was cancelled."""
        if self.decision and not self.is_complete and not self._jobs.is_running("analyse"):
            self._analyse(self.decision.analysis, self.decision.choice)

    def _travel(self, steps: int) -> None:
        place = self._place + steps

        def arrive() -> None:
            self._place = place
            self.committed.emit()

        if 0 <= place < len(self._history):
            self._jobs.cancel("reweigh")
            self._go_to(self._history[place], arrive)

    def _go_to(self, choice: Choice, finish: Callable[[], None] | None) -> None:
        """Without a `finish` this is the middle of a drag. A refused choice changes nothing."""
        assert self.decision is not None
        analysis, before = self.decision.analysis, self.decision.choice

        def reweigh(progress: Progress) -> Decision:
            stages = analyse_in_stages(analysis.cohort, choice.settings, progress, analysis)
            return prepare(decide(next(stages), choice), progress)

        def reweighed(decision: Decision) -> None:
            assert self.decision is not None
            if (meanwhile := self.decision.choice) != before:
                decision = decide(decision.analysis, replace(meanwhile, settings=choice.settings))
            self._analyse(decision.analysis, decision.choice)
            arrive(decision)

        def arrive(decision: Decision) -> None:
            self._show(decision)
            if finish is not None:
                finish()
                self._catch_up()

        if choice.settings != analysis.settings:
            self._jobs.start("reweigh", reweigh, reweighed, self.refused.emit)
            return
        try:
            decision = decide(analysis, choice, approximate=finish is None)
        except CutlineError as error:
            self.refused.emit(error)
        else:
            arrive(decision)

    def _show(self, decision: Decision) -> None:
        """If its exact results take long, an approximate decision is shown meanwhile."""
        self._jobs.cancel("work out")
        self._dragging = decision.approximate
        if decision.approximate or not takes_long(decision):
            self._display(decision)
            return
        work = partial(compute_ahead, decision)
        self._jobs.start("work out", work, lambda _: self._display(decision), quiet=True)
        self._display(replace(decision, approximate=True))

    def _display(self, decision: Decision) -> None:
        self.decision = decision
        if self._swept != (decision.analysis, sweep_key(decision.choice)):
            self.sweep = self._swept = None
            self._jobs.cancel("sweep")
        self.changed.emit()

    def _analyse(self, analysis: Analysis, choice: Choice) -> None:
        def later_stages(progress: Progress) -> Iterator[Analysis]:
            time.sleep(HEAD_START_SECONDS)
            for stage in analyse_in_stages(analysis.cohort, choice.settings, progress, analysis):
                if stage.stage > analysis.stage:
                    yield prepare(decide(stage, choice), progress).analysis

        def advance(stage: Analysis) -> None:
            assert self.decision is not None
            self._show(decide(stage, self.decision.choice, approximate=self._dragging))
            self._catch_up()

        self._jobs.start_stages("analyse", later_stages, advance)

    def _catch_up(self) -> None:
        """Work out the outlook, unless it is known or under way."""
        assert self.decision is not None
        analysis, choice = self.decision.analysis, sweep_key(self.decision.choice)
        if self._swept is not None or analysis.stage < Stage.FITS:
            return
        self._swept = analysis, choice

        def deliver(sweep: RatioSweep) -> None:
            self.sweep = sweep
            self.changed.emit()

        self._jobs.start(
            "sweep", lambda report: sweep_ratios(analysis, choice, report), deliver, quiet=True
        )


def _with_preference(choice: Choice, analysis: Analysis) -> Choice:
    """Until someone states one, it stands at the prevalence, which favours neither default."""
    if choice.step.preference is not None:
        return choice
    preference = Preference.near_risk(analysis.reported.prevalence)
    return choice.with_step(preference=preference, starting=True)
