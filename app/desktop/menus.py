"""The menu bar. Each item only names a command; the controller carries it out."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from cutline.core.examples import EXAMPLES
from cutline.desktop.settings.appearance import TEXT_SIZES, THEMES
from cutline.desktop.settings.recent import RecentFiles
from cutline.desktop.shell import Shell
from cutline.widgets.controls.basic import add_choice, refilled
from cutline.widgets.main_view import TABS
from cutline.widgets.painting import plain_caption

Keys = QKeySequence.StandardKey
Item = tuple[str, str, str | Keys] | None

FILE: tuple[Item, ...] = (
    ("paste", "Open &pasted table", "Ctrl+Shift+V"),
    ("import", "&Change columns…", "Ctrl+I"),
    None,
    ("record", "&Record decision…", "Ctrl+R"),
    ("draft", "&Save draft…", Keys.Save),
    ("figures", "&Export figures and tables…", "Ctrl+E"),
    None,
    ("quit", "&Quit", "Ctrl+Q"),
)
MENUS: dict[str, tuple[Item, ...]] = {
    "&Edit": (("undo", "&Undo", Keys.Undo), ("redo", "&Redo", "Ctrl+Shift+Z; Ctrl+Y")),
    "&Decision": (
        ("ratio", "&Type the cost ratio", "Ctrl+L"),
        ("elicit", "&Help me decide…", "Ctrl+D"),
        ("name", "&Name the decision…", "Ctrl+Shift+N"),
        ("assumptions", "&Assumptions…", "Ctrl+,"),
    ),
    "&Record": (
        ("verify", "&Verify against data…", ""),
        ("apply", "&Apply to new scores…", ""),
        ("review", "&Review with new outcomes…", ""),
        ("sql", "Copy the &SQL condition", ""),
    ),
    "&View": (
        *((key, tab.title, f"Ctrl+{place}") for place, (key, tab) in enumerate(TABS.items(), 1)),
        None,
        ("zoom", "Reset &zoom", "Ctrl+0"),
        ("analyst", "&Analysts' vocabulary", ""),
        None,
    ),
    "&Help": (("keys", "&Mouse and keyboard", ""), ("about", "&About Cutline", "")),
}


def build_menus(
    shell: Shell, recent: RecentFiles, open_recent: Callable[..., None]
) -> dict[str, QAction]:
    actions: dict[str, QAction] = {}

    def add(menu: QMenu, *items: Item) -> None:
        for item in items:
            if item is None:
                menu.addSeparator()
                continue
            key, text, keys = item
            action = actions[key] = menu.addAction(text)
            action.setObjectName(f"{key}_action")
            action.setShortcuts(
                QKeySequence.keyBindings(keys)
                if isinstance(keys, Keys)
                else QKeySequence.listFromString(keys)
            )
            action.triggered.connect(lambda _=False, key=key: shell.requests.commanded.emit(key))

    def fill_recent(menu: QMenu) -> None:
        for path in recent.recent:
            menu.addAction(plain_caption(str(path)), partial(open_recent, path))
        menu.addSeparator()
        menu.addAction("Forget files and column choices", recent.forget)

    def fill_appearance(menu: QMenu) -> None:
        looks = shell.appearance
        for theme, text in THEMES.items():
            add_choice(menu, text, theme == looks.theme, partial(looks.choose, "theme", theme))
        menu.addSeparator()
        for size, text in TEXT_SIZES.items():
            add_choice(
                menu, text, size == looks.text_size, partial(looks.choose, "text_size", size)
            )

    add(shell.file_menu, ("open", "&Open…", Keys.Open))
    refilled(shell.file_menu.addMenu("Open recen&t"), fill_recent)
    add(
        shell.file_menu.addMenu("Open e&xample"),
        *((f"example:{e.key}", e.title, "") for e in EXAMPLES),
    )
    add(shell.file_menu, *FILE)
    for title, items in MENUS.items():
        add(menu := shell.menuBar().addMenu(title), *items)
        if title == "&View":
            refilled(menu.addMenu("A&ppearance"), fill_appearance)
    actions["analyst"].setCheckable(True)
    actions["quit"].setMenuRole(QAction.MenuRole.QuitRole)
    actions["about"].setMenuRole(QAction.MenuRole.AboutRole)
    return actions
