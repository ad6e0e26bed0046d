"""The wiring: requests go to the workspace, and its one decision goes to the views."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QFileDialog

from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import decide
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Stage
from cutline.core.examples import EXAMPLES, Example
from cutline.core.files import write_atomically
from cutline.core.options import ChoiceOptions, DataOptions
from cutline.core.options.spelling import in_window
from cutline.core.progress import Progress
from cutline.core.reading import Pasted
from cutline.core.records.format.sniff import is_record
from cutline.core.report.render.delimited import csv_bytes
from cutline.core.report.text import sentences
from cutline.core.report.text.people import words_of
from cutline.desktop import about
from cutline.desktop.faults import watch_for_faults
from cutline.desktop.jobs import Jobs
from cutline.desktop.menus import build_menus
from cutline.desktop.opening import Opener
from cutline.desktop.recording import Recording
from cutline.desktop.settings.recent import RecentFiles
from cutline.desktop.settings.storage import home
from cutline.desktop.shell import Shell
from cutline.desktop.workspace import Workspace
from cutline.widgets.dialogs.assumptions import AssumptionsDialog
from cutline.widgets.dialogs.naming import NamingDialog
from cutline.widgets.main_view import TABS, MainView

NOTHING_OPEN = "Open a file of outcomes and scores, or drop one here."
WITHOUT_DATA = (
    "open",
    "paste",
    "quit",
    "keys",
    "about",
    "verify",
    "apply",
    "review",
    "sql",
    "example",
)
"""The commands that make sense while nothing is open."""


class Controller(QObject):
    def __init__(self, shell: Shell, jobs: Jobs) -> None:
        super().__init__(shell)
        self.shell, self.jobs = shell, jobs
        self.workspace = workspace = Workspace(jobs, self)
        self._recent = RecentFiles(shell.settings)
        self.opener = Opener(shell, workspace, jobs, self._recent)
        self.recording = Recording(shell, workspace, jobs, shell.settings)
        self.view = MainView(shell.requests)
        self._assumptions: AssumptionsDialog | None = None
        self._described: object = None
        self._commands = self._name_commands()
        self.actions = build_menus(shell, self._recent, self.open_path)

        requests = shell.requests
        requests.dragged.connect(workspace.drag)
        requests.released.connect(workspace.commit)
        requests.chosen.connect(workspace.choose)
        requests.hovered.connect(self._preview)
        requests.reread.connect(self.opener.reread)
        requests.commanded.connect(self._command)
        requests.saved.connect(self._save_rows)
        for source in (requests, workspace, jobs, self.opener):
            source.refused.connect(self._refuse)
        workspace.changed.connect(self._show)
        workspace.committed.connect(self._settle)
        workspace.opened.connect(self._welcome)
        for teller in (self.opener, self.recording.session):
            teller.noted.connect(partial(shell.notice.tell, problem=False))
        jobs.progressed.connect(self._show_progress)
        shell.dropped.connect(self.open_path)
        shell.may_close = self.recording.confirm_discard
        shell.closed.connect(watch_for_faults(self._fault))
        shell.closed.connect(self.recording.shut_down)
        self._enable()

    def start(self, path: Path | None, data: DataOptions, asked: ChoiceOptions) -> None:
        if path is not None:
            self._open(path, data, asked)
        elif not self.recording.offer_recovery():
            self.opener.open_example(EXAMPLES[0], asked)

    def open_path(self, path: Path) -> None:
        if self.recording.confirm_discard():
            self._open(path, DataOptions(), ChoiceOptions())

    def _open(self, path: Path, data: DataOptions, asked: ChoiceOptions) -> None:
        self._recent.keep_recent(path)
        if is_record(path):
            self.recording.open_record(path)
        else:
            self.opener.open_source(path, data, asked)

    def _name_commands(self) -> dict[str, Callable[[], object]]:
        workspace, recording = self.workspace, self.recording
        return {
            "open": self._browse,
            "paste": self._paste,
            "import": self.opener.change_columns,
            "record": recording.edit,
            "draft": recording.save_draft,
            "figures": recording.export_figures,
            "verify": recording.verify,
            "apply": recording.apply,
            "review": recording.review,
            "sql": recording.copy_sql,
            "quit": self.shell.close,
            "undo": workspace.undo,
            "redo": workspace.redo,
            "cancel": self.jobs.cancel_visible,
            "resume": workspace.resume,
            "recover": workspace.recover,
            "ratio": self.view.type_ratio,
            "elicit": self._elicit,
            "name": self._name,
            "assumptions": self._assume,
            "zoom": self.view.reset_zoom,
            "analyst": lambda: self._change(analyst=self.actions["analyst"].isChecked()),
            "keys": partial(about.show_keys, self.shell),
            "about": partial(about.show_about, self.shell),
            **{key: partial(self.view.show_tab, key) for key in TABS},
            **{f"example:{each.key}": partial(self._open_example, each) for each in EXAMPLES},
        }

    def _command(self, name: str) -> None:
        self._commands[name]()

    def _show(self) -> None:
        decision, work = self.workspace.decision, self.workspace.work
        assert decision is not None
        assert work is not None
        self.view.show_decision(decision, self.workspace.sweep)
        self.shell.show_content(self.view)
        if self._assumptions is not None:
            self._assumptions.show_decision(decision)
        if self._described != (described := (decision.analysis, decision.choice.nouns)):
            self._described, example = described, work.example
            name = example.title if example else work.cohort.origin.name
            facts = sentences.data_summary(decision.analysis, words_of(decision))
            credit = f"{example.summary}\n\n{example.credit}" if example else ""
            self.shell.header.show_data(name, facts, credit, can_change=work.source is not None)
            self.shell.setWindowTitle(f"{name} – Cutline")

    def _preview(self, choice: Choice | None) -> None:
        shown, ghost = self.workspace.decision, None
        if shown is not None and choice is not None:
            with contextlib.suppress(CutlineError):
                ghost = decide(shown.analysis, choice, approximate=True)
        self.view.show_preview(ghost)

    def _welcome(self) -> None:
        self._settle()
        self.view.slider.setFocus()

    def _settle(self) -> None:
        self.shell.notice.hide()
        self._enable()

    def _enable(self) -> None:
        decision = self.workspace.decision
        for key, action in self.actions.items():
            applies = key not in TABS or (decision and TABS[key].applies(decision.analysis.cohort))
            action.setEnabled(bool(decision and applies) or key.startswith(WITHOUT_DATA))
        self.actions["undo"].setEnabled(self.workspace.can_undo)
        self.actions["redo"].setEnabled(self.workspace.can_redo)
        self.actions["analyst"].setChecked(decision is not None and decision.choice.analyst)

    def _show_progress(self, step: str, share: float | None) -> None:
        decision = self.workspace.decision
        unfinished = decision is not None and decision.analysis.stage < Stage.COMPLETE
        self.shell.header.show_progress(step, share, unfinished=unfinished)
        if decision is None:
            self.shell.cover(f"{step}…" if step else NOTHING_OPEN)

    def _refuse(self, error: CutlineError) -> None:
        self.shell.notice.tell(in_window(error))
        if self._assumptions is not None:
            self._assumptions.forget_unanswered()

    def _fault(self, error: BaseException) -> None:
        self.shell.cover(
            f"Something went wrong inside Cutline ({type(error).__name__}), so the numbers are "
            "hidden in case they are out of date. Your files and what you wrote are safe.\n\n"
            f"Where it happened is noted in {home() / 'faults.log'}, without your data.",
            can_retry=self.workspace.decision is not None,
        )

    def _change(self, **changes: Any) -> None:
        assert self.workspace.decision is not None
        self.workspace.choose(replace(self.workspace.decision.choice, **changes))

    def _present(self, dialog: QDialog) -> None:
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def _browse(self) -> None:
        recent = self._recent.recent
        folder = str(recent[0].parent) if recent else ""
        path, _ = QFileDialog.getOpenFileName(self.shell, "Open data or a record", folder)
        if path:
            self.open_path(Path(path))

    def _paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        if not text.strip():
            self.shell.notice.tell(
                "There is nothing to paste. Copy a table with its headings first."
            )
        elif self.recording.confirm_discard():
            self.opener.open_source(Pasted(text), DataOptions(), ChoiceOptions())

    def _open_example(self, example: Example) -> None:
        if self.recording.confirm_discard():
            self.opener.open_example(example, ChoiceOptions())

    def _elicit(self) -> None:
        from cutline.widgets.dialogs.elicitation import ElicitationDialog

        assert self.workspace.decision is not None
        dialog = ElicitationDialog(self.workspace.decision.choice, self.shell)
        dialog.decided.connect(self.workspace.choose)
        self._present(dialog)

    def _name(self) -> None:
        assert self.workspace.decision is not None
        dialog = NamingDialog(self.workspace.decision, self.shell)
        dialog.decided.connect(
            lambda named: self._change(nouns=named[0], current_practice=named[1])
        )
        self._present(dialog)

    def _assume(self) -> None:
        assert self.workspace.decision is not None
        self._assumptions = self._assumptions or AssumptionsDialog(self.shell.requests, self.shell)
        self._assumptions.show_decision(self.workspace.decision)
        self._assumptions.show()
        self._assumptions.activateWindow()

    def _save_rows(self, name: str, rows: Iterable[Sequence[object]]) -> None:
        path, _ = QFileDialog.getSaveFileName(
            self.shell, "Save table", f"{name}.csv", "CSV (*.csv)"
        )
        source = self.recording.session.data_path

        def save(_: Progress) -> None:
            from cutline.core.records.saving import check_targets

            check_targets([Path(path)], (), force=True, inputs=[source])
            write_atomically(Path(path), csv_bytes(rows))

        if path:
            self.jobs.start(f"save {path}", save, lambda _: None)
