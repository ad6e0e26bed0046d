"""Connects the views' requests to the workspace, and the workspace's decision to the views."""

import contextlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from cutline.core.caching import lazy
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import decide
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Stage
from cutline.core.examples import EXAMPLES, Example
from cutline.core.files import write_atomically
from cutline.core.interaction.other_rules import renamed
from cutline.core.options import ChoiceOptions, DataOptions
from cutline.core.options.spelling import in_window
from cutline.core.progress import Progress
from cutline.core.reading import Pasted
from cutline.core.records.format.sniff import is_record
from cutline.core.records.use.dialects import DIALECTS
from cutline.core.report.render.delimited import csv_bytes
from cutline.core.report.text.estimation import data_summary
from cutline.core.report.text.people import words_of
from cutline.core.sharing.sniff import MARK, is_answer
from cutline.desktop.faults import watch_for_faults
from cutline.desktop.jobs import Jobs
from cutline.desktop.menus import build_menus
from cutline.desktop.opening import DataOpener
from cutline.desktop.recording.controller import RecordController
from cutline.desktop.rule_editing import RuleEditor
from cutline.desktop.settings.recent import RecentFiles
from cutline.desktop.settings.storage import home, starting_folder
from cutline.desktop.shell import Shell
from cutline.desktop.workspace import Workspace
from cutline.widgets.controls.messages import ask
from cutline.widgets.dialogs.assumptions import AssumptionsDialog
from cutline.widgets.dialogs.naming import NamingDialog
from cutline.widgets.dialogs.planning import PlanningDialog
from cutline.widgets.main_view import TABS, MainView

if TYPE_CHECKING:
    from cutline.desktop.publishing import Publisher
    from cutline.desktop.sharing import Sharer

NOTHING_OPEN = "Open a file of outcomes and scores, or drop one here."
NO_ANSWER = (
    "What you copied holds no answer from a shared page. Type a view that came in someone's own "
    "words under Agreement. For a table of data, use “Open pasted table”."
)
WITHOUT_DATA = {"open", "paste", "paper", "quit", "first_steps", "keys", "about", "cancel"}
WITHOUT_DATA |= {"verify", "apply", "review", "sql", *(f"example:{x.key}" for x in EXAMPLES)}
WITHOUT_DATA |= {"journal", "word", "methods"}
WITHOUT_DATA |= {f"sql:{key}" for key in DIALECTS}
"""The commands that are enabled while nothing is open."""


class Controller(QObject):
    def __init__(self, shell: Shell, jobs: Jobs) -> None:
        super().__init__(shell)
        self.shell, self.jobs = shell, jobs
        self.workspace = workspace = Workspace(jobs, self)
        self.recent = RecentFiles(shell.settings)
        self.opener = DataOpener(shell, workspace, jobs, self.recent)
        self.recording = RecordController(shell, workspace, jobs)
        self.editor = RuleEditor(shell, workspace, jobs)
        self.view = MainView(shell.requests)
        self._assumptions: AssumptionsDialog | None = None
        self._planning: PlanningDialog | None = None
        self._described: object = None
        self.actions = build_menus(self)

        requests = shell.requests
        requests.dragged.connect(workspace.drag)
        requests.released.connect(workspace.commit)
        requests.chosen.connect(workspace.choose)
        requests.hovered.connect(self._show_hover)
        requests.reread.connect(self.opener.reread)
        requests.commanded.connect(lambda name: self.actions[name].trigger())
        requests.saved.connect(self._save_rows)
        requests.figure_saved.connect(lambda shown: self.publisher.ask_about(shown))
        requests.figure_copied.connect(lambda shown: self.publisher.copy(shown))
        for source in (requests, workspace, jobs):
            source.refused.connect(self._refuse)
        workspace.changed.connect(self._show)
        workspace.committed.connect(self._on_committed)
        workspace.noted.connect(shell.message_bar.warn)
        workspace.opened.connect(self._on_committed)
        workspace.opened.connect(self.view.start_afresh)
        self.recording.session.collecting.connect(self.view.add_typed)
        workspace.rereading.connect(self.recording.session.note_activity)
        jobs.progressed.connect(self._show_progress)
        shell.dropped.connect(self._take_dropped)
        shell.may_close = self._may_close
        shell.closed.connect(watch_for_faults(self._show_fault))
        shell.closed.connect(self.recording.shut_down)
        self._enable_actions()

    def start(self, path: Path | None, data: DataOptions, asked: ChoiceOptions) -> None:
        if path is not None:
            self._open(path, data, asked)
        elif not self.recording.offer_recovery():
            self.opener.open_example(EXAMPLES[0], asked)

    @lazy
    def sharer(self) -> "Sharer":
        from cutline.desktop.sharing import Sharer

        return Sharer(self.recording.session)

    @lazy
    def publisher(self) -> "Publisher":
        from cutline.desktop.publishing import Publisher

        return Publisher(self.recording.session, self.recording.tools)

    def _may_close(self) -> bool:
        question = "A file is still being saved. If you close Cutline now, it will not be."
        if self.jobs.is_saving and not ask(self.shell, question, {"Wait": False, "Close": True}):
            return False
        return self.recording.confirm_discard()

    def _take_dropped(self, paths: list[Path]) -> None:
        if any(map(is_answer, paths)):
            self.sharer.take_files(paths)
        elif len(paths) == 1:
            self.open_path(paths[0])
        else:
            self.shell.message_bar.warn("Drop one file at a time.")

    def open_path(self, path: Path) -> None:
        if is_answer(path):
            self.sharer.take_files([path])
        elif self.recording.confirm_discard():
            self._open(path, DataOptions(), ChoiceOptions())

    def _open(self, path: Path, data: DataOptions, asked: ChoiceOptions) -> None:
        self.recent.keep_recent(path)
        if is_record(path):
            self.recording.open_record(path)
        else:
            self.opener.open_source(path, data, asked)

    def _show(self) -> None:
        decision, dataset = self.workspace.shown, self.workspace.dataset
        assert dataset is not None
        self.view.show_decision(decision, self.workspace.sweep, dragged=self.workspace.is_dragging)
        self.shell.show_content(self.view)
        if self._assumptions is not None:
            self._assumptions.show_decision(decision)
        if self._planning is not None:
            self._planning.show_decision(decision)
        if self._described != (
            described := (decision.sample, decision.analysis, decision.choice.nouns)
        ):
            self._described, example = described, dataset.example
            name = example.title if example else dataset.cohort.origin.name
            facts = data_summary(decision, words_of(decision))
            credit = f"{example.summary}\n\n{example.credit}" if example else ""
            self.shell.header.show_data(name, facts, credit, can_change=dataset.source is not None)
            self.shell.setWindowTitle(f"{name} – Cutline")

    def _show_hover(self, choice: Choice | None) -> None:
        hovered = None
        if choice is not None:
            with contextlib.suppress(CutlineError):
                hovered = decide(self.workspace.shown.analysis, choice, approximate=True)
        self.view.show_hover(hovered)

    def _on_committed(self) -> None:
        self.shell.message_bar.hide()
        self._enable_actions()

    def _enable_actions(self) -> None:
        decision = self.workspace.decision
        for key, action in self.actions.items():
            applies = key not in TABS or (decision and TABS[key].applies(decision.analysis.cohort))
            action.setEnabled(bool(decision and applies) or key in WITHOUT_DATA)
        if decision is not None and decision.choice.row_costs:
            self.actions["elicit"].setEnabled(False)
        self.actions["undo"].setEnabled(self.workspace.can_undo)
        self.actions["redo"].setEnabled(self.workspace.can_redo)
        self.actions["analyst"].setChecked(decision is not None and decision.choice.analyst)

    def _show_progress(self, step: str, share: float | None) -> None:
        decision = self.workspace.decision
        unfinished = decision is not None and decision.analysis.stage < Stage.COMPLETE
        self.shell.header.show_progress(step, share, unfinished=unfinished)
        if decision is None:
            self.shell.show_placeholder(f"{step}…" if step else NOTHING_OPEN)

    def _refuse(self, error: CutlineError) -> None:
        self.shell.message_bar.warn(in_window(error))

    def _show_fault(self, error: BaseException) -> None:
        self.shell.show_placeholder(
            f"Something went wrong inside Cutline ({type(error).__name__}), so the numbers are "
            "hidden in case they are out of date. Your files and what you wrote are safe.\n\n"
            f"Where it happened is noted in {home() / 'faults.log'}, without your data.",
            can_retry=self.workspace.decision is not None,
        )

    def set_vocabulary(self) -> None:
        self.workspace.change(analyst=self.actions["analyst"].isChecked())

    def browse(self) -> None:
        recent = self.recent.paths
        folder = str(recent[0].parent if recent else starting_folder())
        path, _ = QFileDialog.getOpenFileName(self.shell, "Open data or a record", folder)
        if path:
            self.open_path(Path(path))

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        if not text.strip():
            self.shell.message_bar.warn(
                "There is nothing to paste. Copy a table with its headings first."
            )
        elif MARK in text:
            self.sharer.take_text(text)
        elif self.recording.confirm_discard():
            self.opener.open_source(Pasted(text), DataOptions(), ChoiceOptions())

    def paste_answer(self) -> None:
        if MARK in (text := QGuiApplication.clipboard().text()):
            self.sharer.take_text(text)
        else:
            self.shell.message_bar.warn(NO_ANSWER)

    def open_paper(self) -> None:
        if self.recording.confirm_discard():
            self.opener.open_paper()

    def open_example(self, example: Example) -> None:
        if self.recording.confirm_discard():
            self.opener.open_example(
                example, ChoiceOptions(), lambda: self.view.show_tab(example.view)
            )

    def elicit(self) -> None:
        from cutline.widgets.dialogs.elicitation import ElicitationDialog

        dialog = ElicitationDialog(self.workspace.shown.choice, self.shell)
        dialog.decided.connect(self.workspace.choose)
        dialog.open()

    def name_decision(self) -> None:
        dialog = NamingDialog(self.workspace.shown.at_step(0), self.shell)
        dialog.decided.connect(
            lambda changes: self.workspace.choose(renamed(self.workspace.shown.choice, **changes))
        )
        dialog.open()

    def show_assumptions(self) -> None:
        self._assumptions = self._assumptions or AssumptionsDialog(
            self.shell, self.shell.requests, lambda: self.workspace.latest_settings
        )
        self._assumptions.show_decision(self.workspace.shown)
        self._assumptions.show()
        self._assumptions.activateWindow()

    def plan(self) -> None:
        if self._planning is None:
            self._planning = PlanningDialog(self.shell, self.shell.requests)
            self._planning.finished.connect(self._forget_planning)
        self._planning.show_decision(self.workspace.shown)
        self._planning.show()
        self._planning.activateWindow()

    def _forget_planning(self) -> None:
        """So that it costs a drag nothing while it is closed."""
        if self._planning is not None:
            self._planning.deleteLater()
        self._planning = None

    def _save_rows(self, name: str, rows: Iterable[Sequence[object]]) -> None:
        path, _ = QFileDialog.getSaveFileName(
            self.shell, "Save table", f"{name}.csv", "CSV (*.csv)"
        )
        inputs = self.recording.session.files_read

        def save(_: Progress) -> None:
            from cutline.core.records.saving import check_targets

            check_targets([Path(path)], (), force=True, inputs=inputs)
            write_atomically(Path(path), csv_bytes(rows))

        if path:
            self.jobs.start(f"save {path}", save)
