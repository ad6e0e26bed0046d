"""One warning at a time, the most serious first, in a place of its own that never moves."""

from cutline.core.data.caveat import Caveat
from cutline.widgets.controls.basic import button, column, row, set_caption
from cutline.widgets.controls.painted import Card, LiveText
from cutline.widgets.requests import Requests

LINKS = {
    "cutoffs": "Compare cut-offs…",
    "recalibrate": "Use that cut-off",
    "models": "Compare the models…",
    "groups": "See the groups…",
    "sites": "See the sites…",
    "plan": "Plan the next study…",
    "import": "Check the columns…",
}


class CaveatCard(Card):
    def __init__(self, requests: Requests) -> None:
        super().__init__(ground="card")
        self.setObjectName("warnings")
        self._requests = requests
        self._caveats: tuple[Caveat, ...] = ()
        self._all_clear = ("", "")
        self._place = 0
        self._title, self._message = LiveText(bold=True, scale=0.96), LiveText(3, scale=0.96)
        self._link = button("", self._open_link, "link", "warning_link")
        self._next = button("", self._show_next, "link", "next_warning")
        for link in (self._link, self._next):
            policy = link.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            link.setSizePolicy(policy)
        layout = column(self._title, self._message, row(self._link, None, self._next), gap=2)
        layout.setContentsMargins(10, 7, 8, 4)
        self.setLayout(layout)

    def show_caveats(self, caveats: tuple[Caveat, ...], all_clear: tuple[str, str]) -> None:
        """`all_clear` is the title and text for when there is nothing to warn of."""
        if [each.code for each in caveats] != [each.code for each in self._caveats]:
            self._place = 0
        self._caveats, self._all_clear = caveats, all_clear
        self._refresh()

    def _show_next(self) -> None:
        self._place = (self._place + 1) % len(self._caveats)
        self._refresh()

    def _open_link(self) -> None:
        self._requests.commanded.emit(self._caveats[self._place].view)

    def _refresh(self) -> None:
        shown = self._caveats[self._place] if self._caveats else None
        self.set_roles(*(("caution_fill", "caution_border") if shown else ("window", "window")))
        self._title.set_text(f"⚠ {shown.title}" if shown else self._all_clear[0])
        self._message.set_text(shown.with_advice if shown else self._all_clear[1])
        link = LINKS.get(shown.view, "") if shown else ""
        set_caption(self._link, link)
        place = f"{self._place + 1} of {len(self._caveats)}"
        set_caption(self._next, f"{place}  ›")
        self._next.setAccessibleName(f"Next warning. This is {place}")
        self._link.setVisible(bool(link))
        self._next.setVisible(len(self._caveats) > 1)
