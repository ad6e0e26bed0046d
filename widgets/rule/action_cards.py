"""The rule as a card for each action: its condition, and whom it catches."""

from fractions import Fraction
from functools import partial

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import selected_handle
from cutline.core.interaction import gestures, shapes
from cutline.core.report.policies.cards import ActionCard, action_cards
from cutline.core.report.policies.fields import Box, Line, box_text, card_lines, handle_in
from cutline.core.report.text.people import words_of
from cutline.widgets.controls.basic import Item, column, finish_typing, named, row
from cutline.widgets.controls.number_field import NumberField
from cutline.widgets.controls.painted import Card, OneLine, Painted
from cutline.widgets.painting import CENTRE, SMALL, TextStyle, smooth_painter
from cutline.widgets.requests import Requests
from cutline.widgets.theme import colour, font, line_height, set_role

_BY_USER = (Qt.FocusReason.MouseFocusReason, Qt.FocusReason.TabFocusReason)


class _Tiles(Painted):
    """Those with the outcome, those without, and the risk."""

    def __init__(self) -> None:
        super().__init__()
        self.card: ActionCard | None = None
        self._captions = "", "", ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)
        self.setMaximumHeight(round(3.1 * line_height()))

    def sizeHint(self) -> QSize:
        return QSize(0, round(2.5 * line_height()))

    def show_card(self, card: ActionCard, captions: tuple[str, str, str]) -> None:
        if (card, captions) != (self.card, self._captions):
            self.card, self._captions = card, captions
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.card is None:
            return
        large, small, width = TextStyle.of(1.25, bold=True), TextStyle.of(SMALL), self.width()
        parts = zip((0, 0.39, 0.77), (0.37, 0.37, 0.23), (*self.card.colours, None), strict=True)
        counts = self.card.cases, self.card.controls, self.card.risk
        with smooth_painter(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            for (left, share, fill), count, caption in zip(
                parts, counts, self._captions, strict=True
            ):
                box = QRectF(round(left * width), 0, round(share * width), self.height())
                if fill:
                    painter.fillRect(box, colour(fill))
                margin = max(box.height() - large.height - small.height, 0) / 2
                bottom = box.adjusted(0, 0, 0, -margin)
                top = bottom.adjusted(0, margin + 1, 0, -small.height)
                bottom.setTop(top.bottom() - 3)
                style = large if large.width(count) < box.width() else small
                style.draw(painter, top, count, f"on_{fill}" if fill else "ink", CENTRE)
                small.draw(painter, bottom, caption, f"on_{fill}" if fill else "muted", CENTRE)


class _Action(Card):
    """A click, or Enter, selects the step into it. Going into a box selects that number."""

    _decision: Decision

    def __init__(self, action: int, lines: list[Line], requests: Requests) -> None:
        super().__init__("card")
        named(self, f"action_{action}")
        self._action, self._requests = action, requests
        self._name, self.tiles = OneLine(scale=1.1, bold=True), _Tiles()
        self._name.min_width = 6
        self._fields: dict[NumberField, Box] = {}
        rows = [list(map(self._part, line)) for line in lines]
        is_short = len(rows) == 1 and len(rows[0]) <= 3
        first = row(self._name, None, *(rows[0] if is_short else ()), gap=4)
        others = () if is_short else (row(None, *each, gap=4) for each in rows)
        layout = column(first, *others, (self.tiles, 1), gap=3)
        layout.setContentsMargins(9, 4, 9, 7)
        self.setLayout(layout)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _part(self, part: str | Box) -> Item:
        if isinstance(part, str):
            (text := OneLine("muted")).set_text(part)
            return text
        name = f"number_{part.index}" if part.step is None else f"cutoff_{part.step}_{part.index}"
        field = NumberField(
            name,
            part.spoken,
            partial(self._type, part),
            self._requests.refused.emit,
            width="00.00%",
        )
        field.commit_word = partial(self._type_word, part)
        set_role(field, "reading")
        field.setPlaceholderText("?")
        field.setFont(font(1.0, bold=True))
        field.installEventFilter(self)
        self._fields[field] = part
        return field

    def show_card(
        self, decision: Decision, card: ActionCard, captions: tuple[str, str, str]
    ) -> None:
        self._decision, chosen = decision, selected_handle(decision)
        self._name.set_text(card.name)
        self.tiles.show_card(card, captions)
        is_selected = self._action == decision.choice.selected + 1 and len(decision.steps) > 1
        self.set_roles(*(("accent_soft", "accent") if is_selected else ("card", "border")))
        self.setAccessibleName(card.name)
        self.setAccessibleDescription(f"{card.cases} {captions[0]}, {card.controls} {captions[1]}")
        for field, box in self._fields.items():
            handle = handle_in(decision, box)
            field.percent = not handle.place and decision.analysis.primary.units.is_risk
            field.show_value(box_text(decision, handle))
            if field.property("role") != (role := "reading" if handle == chosen else "number"):
                set_role(field, role)

    def _type(self, box: Box, value: Fraction) -> None:
        self._requests.chosen.emit(
            gestures.typed_into(self._decision, handle_in(self._decision, box), float(value))
        )

    def _type_word(self, box: Box, text: str) -> bool:
        if choice := gestures.at_word(self._decision, text, handle_in(self._decision, box)):
            self._requests.chosen.emit(choice)
        return choice is not None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_entered = (
            isinstance(event, QFocusEvent) and event.gotFocus() and event.reason() in _BY_USER
        )
        if is_entered and isinstance(watched, NumberField):
            handle = handle_in(self._decision, self._fields[watched])
            self._requests.chosen.emit(shapes.select_handle(self._decision.choice, handle))
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        finish_typing()
        self._requests.chosen.emit(shapes.select_action(self._decision, self._action))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.hasFocus() and event.key() in (
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
            Qt.Key.Key_Space,
        ):
            self._requests.chosen.emit(shapes.select_action(self._decision, self._action))
        else:
            event.ignore()


class ActionCards(QWidget):
    """The strongest action is at the top. The cards are made again only when their lines change."""

    def __init__(self, requests: Requests) -> None:
        super().__init__()
        self._requests, self._layout = requests, column(gap=5)
        self._cards: list[_Action] = []
        self._lines: list[list[Line]] = []
        self.setLayout(self._layout)

    def show_decision(self, decision: Decision, people: int | None) -> None:
        cards, words = action_cards(decision, people), words_of(decision)
        self._lay_out([card_lines(decision, each.action) for each in cards])
        captions = words("with {condition}"), "without", "have it"
        for widget, card in zip(self._cards, cards, strict=True):
            widget.show_card(decision, card, captions)

    def _lay_out(self, lines: list[list[Line]]) -> None:
        if lines == self._lines:
            return
        old, self._lines, top = self._cards, lines, len(lines) - 1
        self._cards = [_Action(top - at, each, self._requests) for at, each in enumerate(lines)]
        for card in self._cards:
            self._layout.addWidget(card)
        # Hiding a box that has the focus would pass it to the next, and so select that number.
        if any(card.isAncestorOf(self.focusWidget() or self) for card in old):
            self.setFocus()
        for card in old:
            self._layout.removeWidget(card)
            card.hide()
            card.deleteLater()
