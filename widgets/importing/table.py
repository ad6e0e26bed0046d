"""The import screen's preview: the first rows, under a row that says how each column is used."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView, QWidget

from cutline.core.options import DataOptions
from cutline.core.reading.importing.preview import ColumnPreview
from cutline.core.reading.importing.roles import Role, role_of
from cutline.widgets.controls.drop_down import DropDown

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_LEADING = ("Use as", "First rows")
"""The rows above the file's own."""
_Data = Qt.ItemDataRole


class _Model(QAbstractTableModel):
    def __init__(self, columns: tuple[ColumnPreview, ...], parent: QWidget) -> None:
        super().__init__(parent)
        self.columns = columns
        self.options = DataOptions()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        rows = len(self.columns[0].cells) if self.columns else 0
        return 0 if parent.isValid() else len(_LEADING) + rows

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: _Index, role: int = _Data.DisplayRole) -> Any:
        column, row = self.columns[index.column()], index.row()
        if role == _Data.DisplayRole and row:
            return column.holds if row == 1 else column.cells[row - len(_LEADING)]
        if role == _Data.AccessibleTextRole and not row:
            return f"{column.name}: {role_of(self.options, column.name).value}"
        if role == _Data.FontRole and row == 1:
            font = QFont()
            font.setItalic(True)
            return font
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Data.DisplayRole
    ) -> Any:
        if role != _Data.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.columns[section].name
        return _LEADING[section] if section < len(_LEADING) else str(section - len(_LEADING) + 1)


class PreviewTable(QTableView):
    """Only the columns in view have a menu of roles, so that thousands cost no more than ten."""

    role_chosen = Signal(str, Role)

    def __init__(self, columns: tuple[ColumnPreview, ...], parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._model = _Model((), self)
        self._menus: dict[int, DropDown] = {}
        self.setModel(self._model)
        self.setObjectName("import_preview")
        self.setAccessibleName("First rows of the file")
        self.setAccessibleDescription("Press Space to choose how the current column is used.")
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setAlternatingRowColors(True)
        self.setCornerButtonEnabled(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setDefaultSectionSize(
            self.fontMetrics().horizontalAdvance("0.00001 to 0.9999  ") + 12
        )
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header.sectionResized.connect(self._place_menus)
        self.horizontalScrollBar().valueChanged.connect(self._place_menus)
        self.show_columns(columns)

    def show_columns(self, columns: tuple[ColumnPreview, ...]) -> None:
        self._model.beginResetModel()
        self._model.columns = columns
        self._menus.clear()
        self._model.endResetModel()
        self._place_menus()

    def show_roles(self, options: DataOptions) -> None:
        self._model.options = options
        for position, menu in self._menus.items():
            menu.select(role_of(options, self._model.columns[position].name))

    def reveal(self, text: str) -> None:
        """Goes to the column with this name, or else to the first whose name holds the text."""
        names, wanted = [each.name.casefold() for each in self._model.columns], text.casefold()
        found = [at for at, name in enumerate(names) if name == wanted]
        if found := found or [at for at, name in enumerate(names) if wanted in name]:
            index = self._model.index(1, found[0])
            self.setCurrentIndex(index)
            self.scrollTo(index)
            self._place_menus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_menus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        position = self.currentIndex().column()
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_F2) and position >= 0:
            self.scrollTo(self._model.index(0, position))
            self._menu(position).showPopup()
        else:
            super().keyPressEvent(event)

    def _place_menus(self) -> None:
        first, last = self.columnAt(0), self.columnAt(self.viewport().width() - 1)
        count = len(self._model.columns)
        in_view = range(max(first, 0), min(count, last + 2 if last >= 0 else first + 50))
        for position in self._menus.keys() - set(in_view):
            self.setIndexWidget(self._model.index(0, position), None)  # type: ignore[arg-type]
            del self._menus[position]
        for position in in_view:
            self._menu(position)

    def _menu(self, position: int) -> DropDown:
        if position not in self._menus:
            name = self._model.columns[position].name
            menu = self._menus[position] = DropDown(f"Use {name} as")
            menu.offer([(role.value, role) for role in Role], role_of(self._model.options, name))
            menu.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            menu.setProperty("column", name)
            menu.chosen.connect(self._choose)
            self.setRowHeight(0, menu.sizeHint().height() + 2)
            self.setIndexWidget(self._model.index(0, position), menu)
        return self._menus[position]

    def _choose(self, role: Role) -> None:
        self.role_chosen.emit(self.sender().property("column"), role)
