"""Choosing the groups that get their own cut-offs, or in each of which a target must hold."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from cutline.core.errors import CutlineError
from cutline.core.policy.grammar import number_text
from cutline.core.policy.grouping import Grouping, band_names
from cutline.core.reading.importing.preview import ColumnOffer
from cutline.core.typed_numbers import parse_float
from cutline.widgets.controls.basic import button, label, named, row
from cutline.widgets.controls.drop_down import DropDown
from cutline.widgets.editing.form import FormDialog


class GroupsDialog(FormDialog):
    def __init__(
        self,
        intro: str,
        columns: Sequence[ColumnOffer],
        now: Grouping | None,
        decided: Callable[[Grouping | None], None],
        parent: QWidget,
    ) -> None:
        super().__init__(parent, "groups", "Groups", lambda: decided(self._grouping()))
        if not columns:
            raise CutlineError("The file has no other column that could give groups.")
        self._offers = {each.name: each for each in columns}
        first = next((each for each in columns if each.labels), columns[0])
        self._column = DropDown("Column", "groups_column")
        self._column.offer([(name, name) for name in self._offers], first.name)
        self._column.chosen.connect(self._suggest)
        self._edges = named(
            QLineEdit(placeholderText="For example: 50, 65"), "groups_edges", "Bands from"
        )
        self._edges.textChanged.connect(self._describe)
        self._from, self._groups = (
            label("in bands from"),
            named(label("", wrap=True), "groups_named"),
        )
        none = button("No groups", lambda: decided(None), "link", "groups_none")
        none.setVisible(now is not None)
        line = row(label("Groups of"), (self._column, 2), self._from, (self._edges, 1))
        self.lay_out(intro, line, self._groups, None, lines_across=32, extra=[none])
        self._suggest(now.column if now and now.column in self._offers else first.name)
        if now and now.edges:
            self._edges.setText(", ".join(map(number_text, now.edges)))

    def _suggest(self, name: str) -> None:
        self._offer = offer = self._offers[name]
        self._column.select(name)
        thirds = () if offer.labels else dict.fromkeys(offer.usual[2:5:2])
        self._edges.setText(", ".join(map(number_text, thirds)))
        for each in (self._from, self._edges):
            each.setVisible(bool(offer.usual))
        self._describe()

    def _grouping(self) -> Grouping:
        text = self._edges.text().strip()
        if not text and not self._offer.labels:
            raise CutlineError("Type the number at which each band after the first begins.")
        return Grouping(self._offer.name, tuple(map(parse_float, text.split(","))) if text else ())

    def _describe(self) -> None:
        try:
            edges = self._grouping().edges
        except CutlineError as error:
            self._groups.setText(error.cause)
        else:
            self._groups.setText("  ·  ".join(band_names(edges) if edges else self._offer.labels))
