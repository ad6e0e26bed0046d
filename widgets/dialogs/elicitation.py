"""“Help me decide…”. It is given the choice alone, so it cannot show how the model performs."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QDialogButtonBox,
    QLabel,
    QRadioButton,
    QStackedWidget,
    QWidget,
)

from cutline.core.decision.choice import Choice
from cutline.core.decision.elicitation import WAYS, Interview, Way
from cutline.core.errors import CutlineError
from cutline.core.options.spelling import in_window
from cutline.core.report.text import elicitation as wording
from cutline.core.report.text.sentences import preference_sentence
from cutline.widgets.controls.basic import column, label, named, row, scrolling, show_if_any
from cutline.widgets.controls.dialog import Dialog
from cutline.widgets.controls.painted import Card
from cutline.widgets.dialogs import elicitation_pages
from cutline.widgets.theme import line_height, set_role

PAUSE_MS = 700
"""Before a refusal shows, so that typing 10 does not first refuse the 1."""


class ElicitationDialog(Dialog):
    decided = Signal(object)
    """The `Choice`, with the preference found and how it was found."""

    def __init__(self, choice: Choice, parent: QWidget | None = None) -> None:
        super().__init__(parent, "elicitation_dialog", "Help me decide")
        self._choice, self._words = choice, wording.plain_words(choice)
        self._interview, self._refusal = Interview(), ""
        self._span_was_set = False
        earlier = found.costs if (found := wording.elicitation_of(choice)) else None
        self._ways, self._stack = QButtonGroup(self), QStackedWidget()
        self._found: dict[Way, QLabel] = {}
        ways = self._list_of_ways()
        risks = elicitation_pages.RisksPage(self._words)
        self._pages: dict[Way, elicitation_pages.QuestionPage] = {
            "risks": risks,
            "number": elicitation_pages.NumberPage(self._words),
            "regret": elicitation_pages.RegretPage(self._words),
            "costs": elicitation_pages.CostsPage(self._words, earlier),
        }
        for way in WAYS:
            self._stack.addWidget(self._pages[way])
            self._pages[way].changed.connect(self._refresh)

        self._readback = named(label("", "heading", wrap=True), "readback")
        self._problem = named(label("", "error", wrap=True), "problem")
        self._disagreement = named(label("", "warning", wrap=True), "disagreement")
        self._round = named(QCheckBox(), "round_answer")
        self._round.toggled.connect(self._refresh)
        self._keep_span = named(QCheckBox(), "keep_span")
        self._keep_span.clicked.connect(self._note_span_was_set)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(lambda: show_if_any(self._problem, self._refusal))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._use = buttons.addButton("&Use this answer", QDialogButtonBox.ButtonRole.AcceptRole)
        self._use.setObjectName("use_answer")
        self._use.setDefault(True)
        set_role(self._use, "primary")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        risks.finished.connect(self._use.setFocus)

        self._lay_out(ways, buttons)
        self._ways.idToggled.connect(self._refresh)
        self._ways.button(WAYS.index("costs") if earlier else 0).setChecked(True)
        self._pages[self._way].setFocus()

    def _list_of_ways(self) -> QWidget:
        layout = column(label("Any one way is enough", "muted"), gap=2)
        for index, way in enumerate(WAYS):
            button = named(QRadioButton(wording.TITLES[way]), f"way_{way}")
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(self._enter_page)
            self._ways.addButton(button, index)
            found = self._found[way] = named(label("", "muted"), f"found_{way}")
            found.setIndent(round(1.3 * line_height()))
            layout.addSpacing(line_height() // 2)
            layout.addWidget(button)
            layout.addWidget(found)
        layout.addStretch(1)
        ways = QWidget()
        ways.setLayout(layout)
        return ways

    def _lay_out(self, ways: QWidget, buttons: QDialogButtonBox) -> None:
        unit, card = line_height(), Card()
        card.setLayout(column(self._stack, margin=unit))
        card.setMinimumHeight(17 * unit)
        body = column(
            label(wording.introduction(self._choice), wrap=True),
            row(ways, (card, 1), gap=unit),
            self._readback,
            self._round,
            self._problem,
            self._disagreement,
            self._keep_span,
            None,
            gap=unit * 2 // 3,
        )
        self.setLayout(column((scrolling(body), 1), buttons, margin=unit))
        self.resize_to_lines(max(54, body.minimumSize().width() // unit + 4), 34)

    @property
    def _way(self) -> Way:
        return WAYS[self._ways.checkedId()]

    def _enter_page(self) -> None:
        """A click moves the focus to the page. The arrow keys leave it in the list of ways."""
        if not isinstance(self.focusWidget(), QRadioButton):
            self._pages[self._way].setFocus()

    def _note_span_was_set(self) -> None:
        self._span_was_set = True

    def _refresh(self) -> None:
        interview, refusals = Interview(), {}
        for way, page in self._pages.items():
            try:
                interview = page.added_to(interview)
            except CutlineError as error:
                refusals[way] = in_window(error)
        self._interview, self._refusal = interview, refusals.get(self._way, "")
        found, span = interview.findings(), interview.span if self._choice.takes_range else None
        for way, shown in self._found.items():
            otherwise = "cannot be used" if way in refusals and way != self._way else ""
            shown.setText(wording.brief(found[way]) if way in found else otherwise)
        self._stack.setCurrentWidget(self._pages[self._way])

        answer, said = found.get(self._way), wording.disagreements(interview, self._words)
        self._round.setText(wording.rounding_offer(interview, self._way))
        self._round.setVisible(bool(self._round.text()))
        if self._round.isChecked():
            answer = interview.rounding(self._way) or answer
        self._use.setEnabled(answer is not None)
        show_if_any(self._readback, preference_sentence(answer, self._words) if answer else "")
        show_if_any(self._disagreement, " ".join(["Your answers disagree.", *said]) if said else "")
        show_if_any(self._problem, "")
        self._pause.start()
        self._keep_span.setVisible(span is not None)
        self._keep_span.setText(wording.span_offer(span) if span else "")
        if not self._span_was_set:
            self._keep_span.setChecked(bool(span and said) and self._choice.step.plausible is None)

    def accept(self) -> None:
        if self._way in self._interview.findings():
            keep, rounds = self._keep_span.isChecked(), self._round.isChecked()
            chosen = wording.elicited_choice(
                self._choice, self._interview, self._way, keep_span=keep, rounds=rounds
            )
            self.decided.emit(chosen)
            super().accept()
