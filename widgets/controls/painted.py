"""Widgets that paint themselves, so that a drag repaints as little as it can."""

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from cutline.widgets.controls.basic import label
from cutline.widgets.painting import LEFT, RADIUS, TextStyle, draw_card, plain_tip, smooth_painter
from cutline.widgets.theme import colour, font

RESTYLING = (QEvent.Type.FontChange, QEvent.Type.StyleChange, QEvent.Type.PaletteChange)
_DIGITS = str.maketrans("123456789", "0" * 9)


class Painted(QWidget):
    """A widget that paints itself, and is restyled when the theme or the font changes."""

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in RESTYLING:
            self.restyle()
            self.update()

    def restyle(self) -> None:
        """Drop whatever was measured or drawn in the old style."""


class Card(Painted):
    """A rounded panel. Given the colour of the `ground` behind it, it is opaque, and quicker."""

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

    Its label is in no layout, and its height only grows, until it is shrunk or its width changes.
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

    def shrink(self) -> None:
        """Give back the room that earlier, longer text took."""
        self._fit(shrink=True)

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
            # Qt sends no further resize event while it delivers a widget's first one.
            self._label.resize(self.size())


class OneLine(Painted):
    """One line of text, elided when there is no room. Its tooltip has all of it."""

    min_width = 2
    """In line heights. Shorter text takes only the width that it needs."""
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
        self._style = TextStyle.of(self._scale, bold=self._bold)
        self.updateGeometry()

    def text(self) -> str:
        return self._text

    def shown(self) -> str:
        for form in (self._text, *self.shorter):
            if self._style.width(form) <= self.width():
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

    def set_scale(self, scale: float) -> None:
        if scale != self._scale:
            self._scale = scale
            self.restyle()
            self.update()

    def live(self) -> "OneLine":
        """Take whatever room is given, so that new text never moves its neighbours."""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return self

    def sizeHint(self) -> QSize:
        return QSize(int(self._style.width(self._text)) + 2, int(self._style.height) + 1)

    def minimumSizeHint(self) -> QSize:
        whole = self.sizeHint()
        return QSize(min(whole.width(), int(self.min_width * self._style.height)), whole.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            self._style.draw(painter, QRectF(self.rect()), self.shown(), self._role, self._align)
