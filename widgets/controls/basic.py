"""The small pieces that the views are made of."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from cutline.widgets.painting import (
    LEFT,
    RADIUS,
    Type,
    draw_card,
    plain_caption,
    plain_tip,
    smooth_painter,
)
from cutline.widgets.theme import colour, font, set_role

Widget = TypeVar("Widget", bound=QWidget)

GAP = 8
_DIGITS = str.maketrans("123456789", "0" * 9)
RESTYLING = (QEvent.Type.FontChange, QEvent.Type.StyleChange, QEvent.Type.PaletteChange)
ARROW_STEPS = {
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: 1,
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Down: -1,
    Qt.Key.Key_PageUp: 5,
    Qt.Key.Key_PageDown: -5,
}


class Painted(QWidget):
    """A widget that paints itself, and hears when the theme or the font has changed."""

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in RESTYLING:
            self.restyle()
            self.update()

    def restyle(self) -> None:
        """Drop whatever was measured or drawn in the old style."""


class Card(Painted):
    """On a `ground` it is opaque, so a change inside it repaints nothing behind it."""

    def __init__(self, ground: str | None = "window") -> None:
        super().__init__()
        self._roles, self._ground = ("card", "border"), ground
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, ground is not None)

    def set_roles(self, fill: str, border: str) -> None:
        if self._roles != (fill, border):
            self._roles = fill, border
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        edge, dirty = int(RADIUS), event.rect()
        with smooth_painter(self) as painter:
            if self.rect().adjusted(edge, edge, -edge, -edge).contains(dirty):
                painter.fillRect(dirty, colour(self._roles[0]))
                return
            if self._ground is not None:
                painter.fillRect(dirty, colour(self._ground))
            draw_card(painter, QRectF(self.rect()), *self._roles)


class LiveText(Painted):
    """Wrapped text that can change in every frame without moving anything else.

    The label has no layout to disturb. The room for it only ever grows until the width changes.
    """

    def __init__(
        self, lines: int = 1, role: str = "", scale: float = 1.0, bold: bool = False
    ) -> None:
        super().__init__()
        self._lines, self._scale, self._bold = lines, scale, bold
        self._fitted: set[str] = set()
        self._label = label("", role, wrap=True)
        self._label.setParent(self)
        self._label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.restyle()

    def restyle(self) -> None:
        self._label.setFont(font(self._scale, bold=self._bold))
        self._fit(shrink=True)

    def text(self) -> str:
        return self._label.text()

    def set_text(self, text: str) -> None:
        if text != self._label.text():
            self._label.setText(text)
            # Measuring is slow, and a drag mostly changes digits, which are all equally wide.
            if (shape := text.translate(_DIGITS)) not in self._fitted or not text:
                self._fit(shrink=not text)
                self._fitted.add(shape)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label.resize(self.size())
        if event.size().width() != event.oldSize().width():
            self._fit(shrink=True)

    def _fit(self, *, shrink: bool) -> None:
        metrics, text = self._label.fontMetrics(), self._label.text()
        height = self._lines * metrics.lineSpacing()
        if text:
            room = QRect(0, 0, self.width(), 0)
            height = max(
                height, metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text).height()
            )
        if shrink:
            self._fitted.clear()
        if shrink or height > self.height():
            self.setFixedHeight(height)


class OneLine(Painted):
    """Text that gives way with an ellipsis when there is no room, and is whole in its tooltip."""

    insists_on = 2
    """The width that it will not give up, in line heights."""
    shorter: tuple[str, ...] = ()
    """Forms of the text to try, longest first, before it is cut."""

    def __init__(
        self,
        role: str = "ink",
        scale: float = 1.0,
        *,
        bold: bool = False,
        align: Qt.AlignmentFlag = LEFT,
    ) -> None:
        super().__init__()
        self._role, self._scale, self._bold, self._align, self._text = role, scale, bold, align, ""
        self.restyle()

    def restyle(self) -> None:
        self._type = Type.of(self._scale, bold=self._bold)
        self.updateGeometry()

    def text(self) -> str:
        return self._text

    def shown(self) -> str:
        for form in (self._text, *self.shorter):
            if self._type.width(form) <= self.width():
                break
        return form

    def set_text(self, text: str, role: str | None = None) -> None:
        if (text, role or self._role) == (self._text, self._role):
            return
        self._text, self._role = text, role or self._role
        self.setAccessibleName(text)
        self.setToolTip(plain_tip(text))
        if self.sizePolicy().horizontalPolicy() != QSizePolicy.Policy.Ignored:
            self.updateGeometry()
        self.update()

    def live(self) -> "OneLine":
        """Take whatever room is given, so that new text never moves its neighbours."""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return self

    def sizeHint(self) -> QSize:
        return QSize(int(self._type.width(self._text)) + 2, int(self._type.height) + 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(
            min(self.sizeHint().width(), int(self.insists_on * self._type.height)),
            int(self._type.height) + 1,
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            self._type.draw(painter, QRectF(self.rect()), self.shown(), self._role, self._align)


def named(widget: Widget, name: str, spoken: str = "") -> Widget:
    """With the name that tests find it by, and the one that screen readers speak."""
    widget.setObjectName(name)
    widget.setAccessibleName(spoken)
    return widget


def label(text: str, role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    set_role(made, role)
    return made


def button(
    text: str, act: Callable[[], object] | None, role: str = "", name: str = ""
) -> QPushButton:
    made = named(QPushButton(plain_caption(text), autoDefault=False), name)
    set_role(made, role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if role == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    if act is not None:
        made.clicked.connect(lambda: act())
    return made


def refilled(menu: QMenu, fill: Callable[[QMenu], None]) -> QMenu:
    """Have a menu filled afresh each time it opens."""

    def refill() -> None:
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def menu_link(text: str, fill: Callable[[QMenu], None], name: str) -> QPushButton:
    made = button(f"{text} ▾", None, "link", name)
    made.setMenu(refilled(QMenu(made), fill))
    return made


def add_choice(menu: QMenu, text: str, chosen: bool, act: Callable[[], object]) -> None:
    action = menu.addAction(plain_caption(text))
    action.setCheckable(True)
    action.setChecked(chosen)
    action.triggered.connect(lambda: act())


def set_caption(target: QPushButton, text: str) -> None:
    if target.text() != (caption := plain_caption(text)):
        target.setText(caption)


Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, perhaps with its stretch; None is empty space that stretches."""


def _filled(layout: QBoxLayout, items: tuple[Item, ...], gap: int, margin: int) -> QBoxLayout:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, stretch)
        else:
            layout.addLayout(part, stretch)
    return layout


def row(*items: Item, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, gap, margin)


def column(*items: Item, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, gap, margin)


def grid(across: int = GAP, down: int = GAP) -> QGridLayout:
    layout = QGridLayout()
    layout.setHorizontalSpacing(across)
    layout.setVerticalSpacing(down)
    return layout


def scrolling(layout: QBoxLayout, *, on_card: bool = False) -> QScrollArea:
    """Scrolls up and down when a small screen or a large font leaves too little room."""
    content = QWidget()
    content.setLayout(layout)
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    # Being opaque spares the three widgets behind it a repaint whenever some text changes.
    content.setAutoFillBackground(on_card)
    if on_card:
        content.setBackgroundRole(QPalette.ColorRole.Base)
    area.viewport().setAutoFillBackground(False)
    return area


def entry(name: str, hint: str, submit: Callable[[], object], *, narrow: bool = False) -> QLineEdit:
    """A box of a small form, which Enter submits."""
    made = named(QLineEdit(placeholderText=hint), name, hint)
    made.returnPressed.connect(submit)
    if narrow:
        made.setFixedWidth(made.fontMetrics().horizontalAdvance(hint) + 24)
    return made
