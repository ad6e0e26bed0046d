"""The four ways of "Help me decide", a page for each. A page only collects what was answered."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QWidget,
)

from cutline.core.decision.elicitation import MOST_REGRET, Interview, Question, Reply, Series
from cutline.core.decision.step import Costs
from cutline.core.report.text import elicitation as wording
from cutline.core.report.text.words import Words
from cutline.widgets.controls.basic import column, combo, label, named, row
from cutline.widgets.controls.number_field import typed_number
from cutline.widgets.painting import smooth_painter
from cutline.widgets.theme import colour, font, line_height

MOST_DOTS = 1000


class QuestionPage(QWidget):
    changed = Signal()

    def added_to(self, interview: Interview) -> Interview:
        """With this page's answer, if it is complete. One that cannot be used is refused."""
        raise NotImplementedError


def _question(text: str, name: str = "") -> QLabel:
    made = named(label(text, "heading", wrap=True), name)
    made.setFont(font(1.15, bold=True))
    return made


def _entry(page: QuestionPage, name: str, accessible: str) -> QLineEdit:
    made = named(QLineEdit(), name, accessible)
    made.setMaximumWidth(8 * line_height())
    made.textChanged.connect(page.changed)
    return made


class CrowdView(QWidget):
    """The people of a question as dots, those with the outcome first."""

    def __init__(self) -> None:
        super().__init__()
        self._question: Question | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_question(self, question: Question | None) -> None:
        self._question = question if question and question.out_of <= MOST_DOTS else None
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, 5 * line_height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if (question := self._question) is None:
            return
        rows = 5 if question.out_of < MOST_DOTS else 10
        pitch = min(self.height() / rows, self.width() * rows / question.out_of)
        with smooth_painter(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            for index in range(question.out_of):
                painter.setBrush(colour("accent" if index < question.cases else "tn"))
                across, down = divmod(index, rows)
                centre = QPointF((across + 0.5) * pitch, (down + 0.5) * pitch)
                painter.drawEllipse(centre, 0.38 * pitch, 0.38 * pitch)


class RisksPage(QuestionPage):
    finished = Signal()

    def __init__(self, words: Words) -> None:
        super().__init__()
        self._words, self._series = words, Series()
        self._step, self._stakes = label("", "muted"), label("", "muted", wrap=True)
        self._asked, self._crowd = _question("", "risk_question"), CrowdView()
        self._replies = [self._reply_button(reply) for reply in wording.REPLIES]
        self._back = named(QPushButton("&Back"), "answer_back")
        self._again = named(QPushButton("Start a&gain"), "answer_again")
        self._back.clicked.connect(lambda: self._move_to(self._series.undone()))
        self._again.clicked.connect(lambda: self._move_to(Series()))
        buttons = row(*self._replies, None, self._back, self._again)
        self.setLayout(column(self._step, self._asked, self._crowd, self._stakes, None, buttons))
        self.setFocusProxy(self._replies[0])
        self._show()

    def _reply_button(self, reply: Reply) -> QPushButton:
        made = named(QPushButton(f"&{wording.REPLIES[reply]}"), f"answer_{reply}")
        made.setMinimumWidth(4 * line_height())
        made.clicked.connect(lambda: self._move_to(self._series.answered(reply)))
        return made

    def _move_to(self, series: Series) -> None:
        reopened = self._series.question is None or not series.replies
        self._series = series
        self._show()
        self.changed.emit()
        if series.question is None:
            self.finished.emit()
        elif reopened:
            self.setFocus()

    def _show(self) -> None:
        series, words, question = self._series, self._words, self._series.question
        if question is None:
            step, stakes = "That was the last one.", ""
            asked = wording.series_outcome(series, words)
        else:
            step = f"Question {len(series.replies) + 1} of about six"
            step = "A last question, put the other way round" if question.turned else step
            asked = f"{wording.situation(question, words)} {wording.risk_question(words)}"
            stakes = wording.consequences(question, words)
        self._step.setText(step)
        self._asked.setText(asked)
        self._stakes.setText(stakes)
        self._crowd.show_question(question)
        for each in self._replies:
            each.setEnabled(question is not None)
            each.setAccessibleDescription(asked)
        self._back.setEnabled(bool(series.replies))
        self._again.setEnabled(bool(series.replies))

    def added_to(self, interview: Interview) -> Interview:
        return replace(interview, series=self._series)


class NumberPage(QuestionPage):
    def __init__(self, words: Words) -> None:
        super().__init__()
        asked = wording.number_question(words)
        self._number = _entry(self, "most_actions", asked)
        hint = words(
            "Count the one who has {condition}. For each of the others it is {a_alarm}, with its "
            "harm, worry and cost. Give the most that you would accept, not what happens today."
        )
        answer = row(label("At most"), self._number, label(words("{people}")), None)
        self.setLayout(column(_question(asked), answer, label(hint, "muted", wrap=True), None))
        self.setFocusProxy(self._number)

    def added_to(self, interview: Interview) -> Interview:
        text = self._number.text().strip()
        return replace(interview, number=typed_number(text)) if text else interview


class RegretPage(QuestionPage):
    def __init__(self, words: Words) -> None:
        super().__init__()
        self._sliders: list[QSlider] = []
        layout = column()
        for name, asked in zip(("miss", "alarm"), wording.regret_questions(words), strict=True):
            slider = named(QSlider(Qt.Orientation.Horizontal), f"regret_{name}", asked)
            slider.setRange(0, MOST_REGRET)
            value = label("0", "heading")
            value.setMinimumWidth(2 * line_height())
            slider.valueChanged.connect(value.setNum)
            slider.valueChanged.connect(self.changed)
            ends = label("not at all", "muted"), label("as much as I can imagine", "muted")
            layout.addWidget(_question(asked))
            layout.addLayout(row(ends[0], (slider, 1), ends[1], value))
            layout.addSpacing(line_height())
            self._sliders.append(slider)
        hint = "Move both sliders. One that is twice as far along means twice as bad."
        layout.addWidget(label(hint, "muted", wrap=True))
        layout.addStretch(1)
        self.setLayout(layout)
        self.setFocusProxy(self._sliders[0])

    def added_to(self, interview: Interview) -> Interview:
        miss, alarm = (slider.value() for slider in self._sliders)
        return replace(interview, regrets=(miss, alarm)) if miss and alarm else interview


class CostsPage(QuestionPage):
    def __init__(self, words: Words, earlier: Costs | None) -> None:
        super().__init__()
        kinds = {False: "costs (more is worse)", True: "utilities (more is better)"}
        self._kind = combo("costs_kind", "Kind of values", kinds)
        self._unit = _entry(self, "costs_unit", "Unit")
        self._unit.setPlaceholderText("€, days, QALYs")
        grid, self._values = QGridLayout(), {}
        for place, (outcome, title) in enumerate(wording.outcome_titles(words).items()):
            entry = self._values[outcome] = _entry(self, f"costs_{outcome}", title)
            grid.addLayout(
                column(label(title, "muted"), entry, gap=2), 1 + place // 2, 1 + place % 2
            )
        for place, title in enumerate(("Has {condition}", "Does not have {condition}"), start=1):
            grid.addWidget(label(words(title), "heading"), 0, place)
        for place, title in enumerate(("{Participle}", "{Other_participle}"), start=1):
            grid.addWidget(label(words(title), "heading"), place, 0, Qt.AlignmentFlag.AlignBottom)
        grid.setHorizontalSpacing(line_height())
        grid.setColumnStretch(3, 1)
        if earlier is not None:
            self._kind.setCurrentIndex(earlier.utilities)
            self._unit.setText(earlier.unit)
            for outcome, entry in self._values.items():
                entry.setText(repr(getattr(earlier, outcome)).removesuffix(".0"))
        self._kind.currentIndexChanged.connect(self.changed)
        asked = words("What does each outcome come to, for one {person}?")
        hint = "Fill in all four, with 0 for nothing. In the top row, count the action itself too."
        kind = row(label("These are"), self._kind, label("in"), self._unit, None)
        self.setLayout(column(_question(asked), kind, grid, label(hint, "muted", wrap=True), None))
        self.setFocusProxy(self._values["tp"])

    def added_to(self, interview: Interview) -> Interview:
        texts = [entry.text().strip() for entry in self._values.values()]
        values = [float(typed_number(text)) for text in texts if text]
        if not all(texts):
            return interview
        tp, fp, fn, tn = values
        costs = Costs(tp, fp, fn, tn, self._unit.text().strip(), self._kind.currentData())
        return replace(interview, costs=costs)
