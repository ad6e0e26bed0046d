"""The Agreement tab while nobody has stated a cost."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from cutline.core.decision.choice import Choice, Criterion
from cutline.core.decision.comparing.ratio_sweep import sweep_of
from cutline.core.decision.decision import decide
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.step import Step
from cutline.core.options import DataOptions
from cutline.core.policy.preference import Preference
from cutline.core.records.writing import Autosave, Writing
from cutline.widgets.controls.table_view import TableView
from cutline.widgets.pages.agreement import AgreementPage
from cutline.widgets.requests import Requests
from tests.evidence.samples import analysis_of, calibrated

ANALYSIS = analysis_of(*calibrated(1, 600))


class Committee:
    def __init__(self, qtbot, starting_at=4, criteria=(), **step):
        self.qtbot, self.requests = qtbot, Requests()
        self.page = AgreementPage(None, self.requests)
        qtbot.addWidget(self.page)
        self.requests.chosen.connect(self.show)
        step = Step(Preference.of_ratio(starting_at), starting=True, **step)
        self.show(Choice((step,), criteria=criteria))
        self.page.resize(950, 900)
        self.page.show()

    def show(self, choice):
        self.choice, decision = choice, decide(ANALYSIS, choice)
        self.page.show_decision(decision, sweep_of(decision))

    def __getitem__(self, name):
        return self.page.findChild(QWidget, name)

    def enter(self, **texts):
        for name, text in texts.items():
            self.qtbot.keyClicks(self[name], text)
        self.qtbot.keyClick(self[name], Qt.Key.Key_Return)

    def reads(self):
        labels = [each.text() for each in self.page.findChildren(QLabel) if each.isVisible()]
        return labels, [each.table.as_text() for each in self.page.findChildren(TableView)]


def test_nothing_shown_depends_on_the_starting_value(qtbot):
    shown = []
    for ratio in (2, 30):
        group = Committee(qtbot, ratio, (Criterion("net_benefit", 0.1),))
        empty = group.reads()
        assert not group["views_finding"].isVisible()
        assert not group["pin_option"].isEnabled()
        group.enter(stakeholder_name="Surgeon", stakeholder_ratio="4")
        group.enter(stakeholder_name="Patients", stakeholder_ratio="19")
        group.enter(range_low="3")
        group.enter(criterion_bound="90")
        assert "lead to a different decision" in group["views_finding"].text()
        statuses = [row[-1] for row in group["criteria_table"].table.as_text()[1:]]
        assert statuses == ["Needs a cost ratio", "No cut-off to judge yet"]
        assert group.choice.step.stated is None
        shown.append((empty, group.reads()))
    assert shown[0] == shown[1]


def test_a_typed_cutoff_is_set_aside_stored_and_taken_back_without_stating_a_cost(qtbot):
    group = Committee(qtbot, rule=FIXED, thresholds=(0.3,))
    group.enter(option_name="Guideline")
    view = group["options_table"]
    assert view.table.as_text()[1][:2] == ["Guideline (Fixed by hand)", "30%"]
    group.show(group.choice.with_step(thresholds=(0.1,)))
    where = view.row_box(0).center().toPoint()
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=where)
    assert (group.choice.step.thresholds, group.choice.step.stated) == ((0.3,), None)
    saved = Autosave(
        name="ward.csv",
        path=None,
        sha256=None,
        data_options=DataOptions(),
        choice=group.choice,
        writing=Writing(),
    )
    assert Autosave.from_bytes(saved.to_bytes()).choice.pinned == group.choice.pinned
