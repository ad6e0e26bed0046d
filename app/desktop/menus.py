"""Every command of the window: its name, its menu item, its keys and what it does."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from cutline.core.decision.rules.catalogue import RECALIBRATED
from cutline.core.examples import EXAMPLES
from cutline.core.interaction.gestures import by_rule
from cutline.core.records.use.dialects import DIALECTS
from cutline.desktop import about
from cutline.desktop.settings.appearance import TEXT_SIZES, THEMES, Appearance
from cutline.widgets.controls.basic import add_choice, finish_typing, refilled
from cutline.widgets.main_view import TABS
from cutline.widgets.painting import plain_caption
from cutline.widgets.rule.rule_menu import fill_rule_menu

if TYPE_CHECKING:
    from cutline.desktop.controller import Controller

Keys = QKeySequence.StandardKey
AT_ONCE = {"undo", "redo", "cancel", "recover", "quit", "assumptions", "analyst"}
"""The commands that do not wait for new assumptions to take effect."""


def build_menus(controller: "Controller") -> dict[str, QAction]:
    """The actions, under the names by which views ask for them."""
    shell, workspace, view = controller.shell, controller.workspace, controller.view
    recording = controller.recording
    actions: dict[str, QAction] = {}

    def add(name: str, text: str, run: Callable[[], object], keys: str | Keys = "") -> QAction:
        """To the menu that is being filled."""
        action = actions[name] = menu.addAction(text)
        action.setObjectName(f"{name}_action")
        if isinstance(keys, Keys):
            action.setShortcuts(keys)
        else:
            action.setShortcuts(QKeySequence.listFromString(keys))
        action.triggered.connect(finish_typing)
        at_once = name in AT_ONCE or name in TABS
        action.triggered.connect(lambda: run() if at_once else workspace.after_reanalysis(run))
        return action

    menu = shell.file_menu
    add("open", "&Open…", controller.browse, Keys.Open)
    refilled(menu.addMenu("Open recen&t"), partial(_fill_recent, controller))
    menu = menu.addMenu("Open e&xample")
    for example in EXAMPLES:
        add(f"example:{example.key}", example.caption, partial(controller.open_example, example))
    menu = shell.file_menu
    add("paste", "Open &pasted table", controller.paste, "Ctrl+Shift+V")
    add("paper", "Start from a p&aper…", controller.open_paper)
    add("import", "&Change columns…", controller.opener.change_columns, "Ctrl+I")
    menu.addSeparator()
    add("draft", "&Save draft…", recording.save_draft, Keys.Save)
    add("figures", "&Export figures and tables…", lambda: recording.tools.export(), "Ctrl+E")
    menu = menu.addMenu("&For a paper")
    add("journal", "&Figures for a journal…", lambda: controller.publisher.export())
    add("word", "A copy of the record for &Word…", lambda: controller.publisher.save_for_word())
    add("methods", "Copy a &methods paragraph", lambda: controller.publisher.copy_methods())
    menu = shell.file_menu
    menu.addSeparator()
    add("share", "S&hare a page…", lambda: controller.sharer.share())
    add("answers", "Open a&nswers to a page…", lambda: controller.sharer.browse())
    add("paste_answer", "Paste an ans&wer", controller.paste_answer, Keys.Paste)
    menu.addSeparator()
    add("quit", "&Quit", shell.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    menu = shell.menuBar().addMenu("&Edit")
    add("undo", "&Undo", workspace.undo, Keys.Undo)
    add("redo", "&Redo", workspace.redo, "Ctrl+Shift+Z; Ctrl+Y")

    menu = shell.menuBar().addMenu("&Decision")
    add("ratio", "&Type the cost ratio", view.type_ratio, "Ctrl+L")
    add("elicit", "&Help me decide…", controller.elicit, "Ctrl+D")
    add("name", "&Name the decision…", controller.name_decision, "Ctrl+Shift+N")
    add("assumptions", "&Assumptions…", controller.show_assumptions, "Ctrl+,")
    add("plan", "Plan the ne&xt study…", controller.plan)
    menu.addSeparator()
    refilled(menu.addMenu("Add to the &rule"), partial(_fill_additions, controller))

    # The lambdas put off importing the tools until one is used.
    menu = shell.menuBar().addMenu("&Record")
    add("record", "Record &decision…", recording.edit, "Ctrl+R")
    menu.addSeparator()
    add("verify", "&Verify against data…", lambda: recording.tools.verify())
    add("apply", "&Apply to new scores…", lambda: recording.tools.apply())
    add("review", "&Review with new outcomes…", lambda: recording.tools.review())
    menu = menu.addMenu("Copy the &SQL condition")
    for key, dialect in DIALECTS.items():
        copy = partial(lambda name: recording.tools.copy_sql(name), key)
        add(f"sql:{key}", f"For {dialect.title}", copy)
    menu.addSeparator()
    add("sql", "&Standard SQL", lambda: recording.tools.copy_sql())

    menu = shell.menuBar().addMenu("&View")
    for number, (name, tab) in enumerate(TABS.items(), 1):
        add(name, tab.title, partial(view.show_tab, name), f"Ctrl+{number}")
    menu.addSeparator()
    add("zoom", "Reset &zoom", view.reset_zoom, "Ctrl+0")
    add("analyst", "&Analysts' vocabulary", controller.set_vocabulary).setCheckable(True)
    menu.addSeparator()
    refilled(menu.addMenu("A&ppearance"), partial(_fill_appearance, shell.appearance))

    menu = shell.menuBar().addMenu("&Help")
    add("first_steps", "&First steps", partial(about.show_first_steps, shell))
    add("keys", "&Mouse and keyboard", partial(about.show_keys, shell))
    add("about", "&About Cutline", partial(about.show_about, shell))
    actions["about"].setMenuRole(QAction.MenuRole.AboutRole)

    menu = QMenu(shell)  # Never shown: only buttons and “Add to the rule” give these commands.
    for name in ("actions", "by_group", "pathway", "row_costs", "second_test", "current_record"):
        add(name, "", getattr(controller.editor, name))
    add("recalibrate", "", lambda: workspace.choose(by_rule(workspace.shown, RECALIBRATED)))
    add("cancel", "", controller.jobs.cancel_visible)
    add("resume", "", workspace.resume)
    add("recover", "", workspace.recover)
    return actions


def _fill_additions(controller: "Controller", menu: QMenu) -> None:
    if (decision := controller.workspace.decision) is not None:
        fill_rule_menu(menu, decision, controller.shell.requests)
    else:
        menu.addAction("Open some data first").setEnabled(False)


def _fill_recent(controller: "Controller", menu: QMenu) -> None:
    for path in controller.recent.paths:
        menu.addAction(plain_caption(str(path)), partial(controller.open_path, path))
    menu.addSeparator()
    menu.addAction("Forget files and column choices", controller.recent.forget)


def _fill_appearance(looks: Appearance, menu: QMenu) -> None:
    for theme, text in THEMES.items():
        add_choice(menu, text, theme == looks.theme, partial(looks.choose, "theme", theme))
    menu.addSeparator()
    for size, text in TEXT_SIZES.items():
        add_choice(menu, text, size == looks.text_size, partial(looks.choose, "text_size", size))
