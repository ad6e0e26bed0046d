"""The commands that change a rule's shape. Each opens a dialog, and may first read more columns."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from cutline.core import reading
from cutline.core.data.covariates import ColumnNames
from cutline.core.decision.choice import Choice
from cutline.core.decision.costing.fitting import on_primary
from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.interaction import shapes, targets
from cutline.core.interaction.pathway_form import starting_pathway
from cutline.core.policy.grouping import Grouping
from cutline.core.policy.pathway import Pathway
from cutline.core.policy.row_costs import RowCosts
from cutline.core.reading.importing.preview import ColumnOffer
from cutline.core.records.use.as_current import with_record_as_current
from cutline.core.report.policies.conditions import action_names
from cutline.core.report.text.people import words_of
from cutline.desktop.jobs import Jobs
from cutline.desktop.shell import Shell
from cutline.desktop.workspace import Workspace

if TYPE_CHECKING:
    from cutline.widgets.editing.form import FormDialog

Change = Callable[[Decision], Choice]


class RuleEditor:
    """The dialogs are imported when they are first opened."""

    def __init__(self, shell: Shell, workspace: Workspace, jobs: Jobs) -> None:
        self._shell, self._workspace, self._jobs = shell, workspace, jobs
        self._dialog: FormDialog | None = None
        shell.requests.grouping_asked.connect(self.target_groups)

    def _open(self, make: Callable[[], "FormDialog"]) -> None:
        try:
            self._dialog = make()
        except CutlineError as error:
            self._shell.requests.refused.emit(error)
            return
        self._dialog.finished.connect(self._forget)
        self._dialog.open()

    def _forget(self) -> None:
        self._dialog = None

    def _apply(self, change: Change, needs: ColumnNames | None = None) -> None:
        """The dialog closes if the change can be made, and otherwise says why not."""
        dialog = self._dialog

        def finish(error: CutlineError | None) -> None:
            if error and dialog is not None and dialog is self._dialog:
                dialog.refuse(error)
            elif error:
                self._shell.requests.refused.emit(error)
            elif dialog is not None and dialog is self._dialog:
                dialog.done(1)

        self._workspace.attempt(change, needs or ColumnNames(), finish)

    def _with_columns(self, make: Callable[[list[ColumnOffer]], "FormDialog"]) -> None:
        dataset = self._workspace.dataset
        assert dataset is not None
        try:
            look = partial(
                reading.columns_on_offer, dataset.source_to_read(), dataset.cohort.origin.options
            )
        except CutlineError as error:
            self._shell.requests.refused.emit(error)
        else:
            self._jobs.start("columns", look, lambda found: self._open(partial(make, found)))

    def actions(self) -> None:
        """One cut-off starts with a new action between its two sides."""
        from cutline.widgets.editing.actions import Actions, ActionsDialog, suggested_actions

        decision = self._workspace.shown
        named: Actions = [(name, at) for at, name in enumerate(decision.choice.actions)]
        if len(named) == 2:
            lower = named[0][0] * words_of(decision).names_both_sides
            upper = action_names(decision)[1]
            suggested = suggested_actions(lower, upper * (upper != "flag"))
            named = list(zip(suggested, (0, None, 1), strict=True))

        def decided(actions: Actions) -> None:
            self._apply(lambda now: shapes.with_actions(now.choice, actions))

        self._open(lambda: ActionsDialog(named, decided, self._shell))

    def _groups(
        self,
        intro: str,
        now: Grouping | None,
        change: Callable[[Decision, Grouping | None], Choice],
    ) -> None:
        from cutline.widgets.editing.groups import GroupsDialog

        def decided(grouping: Grouping | None) -> None:
            self._apply(
                lambda decision: change(decision, grouping),
                grouping.covariates if grouping else None,
            )

        score = self._workspace.shown.analysis.primary.name
        self._with_columns(
            lambda found: GroupsDialog(
                intro, [x for x in found if x.name != score], now, decided, self._shell
            )
        )

    def by_group(self) -> None:
        self._groups(
            "Each of these groups gets a cut-off of its own.",
            self._workspace.shown.choice.by,
            shapes.with_groups,
        )

    def target_groups(self, place: int) -> None:
        now = self._workspace.shown.cutoff.rule.targets[place].in_every
        intro = "Everyone shares one cut-off, and this target must hold in each of these groups."
        self._groups(
            intro, now, lambda decision, grouping: targets.in_every(decision, place, grouping)
        )

    def pathway(self) -> None:
        from cutline.widgets.editing.pathway import PathwayDialog

        def decided(pathway: Pathway | None) -> None:
            self._apply(
                lambda now: shapes.with_pathway(now.choice, pathway),
                pathway.covariates if pathway else None,
            )

        def make(columns: list[ColumnOffer]) -> PathwayDialog:
            decision = self._workspace.shown
            first = [x.name for x in decision.analysis.cohort.scores]
            columns = sorted(columns, key=lambda each: each.name not in first)
            start, is_in_use = starting_pathway(decision), decision.found is not None
            return PathwayDialog(
                start, action_names(decision), columns, decided, self._shell, is_in_use=is_in_use
            )

        self._with_columns(make)

    def row_costs(self) -> None:
        from cutline.widgets.editing.row_costs import RowCostsDialog

        def decided(costs: RowCosts | None) -> None:
            if costs is None:
                self._apply(lambda now: now.choice.as_one_cutoff())
                return
            own = on_primary(costs, self._workspace.shown.analysis.cohort)
            self._apply(lambda now: now.choice.with_row_costs(own), own.covariates)

        self._with_columns(
            lambda found: RowCostsDialog(self._workspace.shown, found, decided, self._shell)
        )

    def second_test(self) -> None:
        from cutline.widgets.editing.second_test import SecondTestDialog

        if len(self._workspace.shown.steps) != 2:
            return
        self._open(
            lambda: SecondTestDialog(
                self._workspace.shown,
                lambda test: self._apply(lambda now: shapes.with_second_test(now.choice, test)),
                self._shell,
            )
        )

    def current_record(self) -> None:
        from cutline.core.records.loading import load_record
        from cutline.core.records.use.stored_rule import covariates_of

        path, _ = QFileDialog.getOpenFileName(self._shell, "The record of today's rule")
        if not path:
            return
        name = Path(path).name
        self._jobs.start(
            "columns",
            lambda _: load_record(Path(path)),
            lambda record: self._apply(
                lambda now: with_record_as_current(now.choice, record, name, now.analysis.cohort),
                covariates_of(record),
            ),
        )
