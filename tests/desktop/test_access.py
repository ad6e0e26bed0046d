from collections import Counter

import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAccessible, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLabel, QScrollArea, QWidget

from cutline.core.options import DataOptions
from cutline.core.report.render.palette import DARK, LIGHT, MODEL_COLOURS, contrast, high_contrast
from cutline.core.report.text.people import OUTCOMES
from cutline.desktop.settings import appearance
from cutline.widgets import theme
from cutline.widgets.controls import dialog
from cutline.widgets.main_view import TABS
from tests.desktop.tour import tour
from tests.desktop.ward import EVERYTHING, ONE_MODEL, QUICK

MODELS = [f"model{index}" for index in range(MODEL_COLOURS)]
TEXT_ON = [
    *(
        (ink, ground)
        for ink in ("ink", "muted", "link", "accent", "good", "bad", "caution", *MODELS)
        for ground in ("card", "window", "accent_soft")
    ),
    *((ink, "caution_fill") for ink in ("ink", "link", "caution")),
    *((f"on_{ground}", ground) for ground in (*OUTCOMES, "accent")),
    *(("card", ground) for ground in ("muted", *MODELS)),
    ("ink", "doubt_fill"),
    ("ink", "some_model_fill"),
    ("ink", "good_fill"),
    ("card", "good"),
    ("muted", "grid"),
]


# Windows 11's four contrast themes, and Windows 10's: the ground, text, highlight and links.
CONTRAST_THEMES = {
    "Aquatic": ("#202020", "#ffffff", "#8ee3f0", "#75e9fc"),
    "Desert": ("#fffaef", "#3d3d3d", "#903909", "#1c5e75"),
    "Dusk": ("#2d3236", "#ffffff", "#a1bfde", "#70ebde"),
    "Night sky": ("#000000", "#ffffff", "#d6b4fd", "#8080ff"),
    "Yellow on black": ("#000000", "#ffff00", "#008000", "#8080ff"),
    "Green on black": ("#000000", "#00ff00", "#0000ff", "#8080ff"),
    "Black on white": ("#ffffff", "#000000", "#37006e", "#00009f"),
}
PALETTES = {"light": LIGHT, "dark": DARK} | {
    name: high_contrast(*colours) for name, colours in CONTRAST_THEMES.items()
}


def test_contrast_is_wcags():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.005)
    assert contrast("#0000ff", "#ffffff") == pytest.approx(8.59, abs=0.005)


@pytest.mark.parametrize("name", PALETTES)
def test_all_text_meets_wcag_aa(name):
    palette = PALETTES[name]
    assert [(x, y) for x, y in TEXT_ON if contrast(palette[x], palette[y]) < 4.5] == []


def test_high_contrast_takes_the_systems_colours_and_gives_them_up(window, ward, monkeypatch):
    def shown():
        window.shell.appearance.apply()
        window.settle()
        return window.find("roc_plot").grab().toImage().pixelColor(QPoint(5, 40)).name()

    window.open(ward[0], ONE_MODEL, **QUICK)
    with monkeypatch.context() as patch:
        patch.setattr(appearance, "wants_high_contrast", lambda _: True)
        ground = shown()
        assert ground not in (LIGHT["card"], LIGHT["window"])
        assert theme.colour("border") == theme.colour("muted") == theme.colour("ink")
    assert shown() == LIGHT["card"]


def test_the_dark_theme_repaints_the_plots_and_is_remembered(window, ward, home):
    window.open(ward[0], ONE_MODEL, **QUICK)
    for name, palette in (("dark", DARK), ("light", LIGHT)):
        window.shell.appearance.choose("theme", name)
        window.settle()
        for part in ("roc_plot", "cost_slider"):
            assert (
                window.find(part).grab().toImage().pixelColor(QPoint(5, 40)).name()
                == palette["card"]
            )
        assert name in (home / "settings.json").read_text()


def spoken(widget, kind=QAccessible.Text.Name):
    return QAccessible.queryAccessibleInterface(widget).text(kind)


def names_in(top):
    """With each control's parent, if that is named, as a screen reader names the group too."""
    for each in top.findChildren(QWidget):
        is_part = isinstance(each.parent(), QComboBox | QAbstractSpinBox)
        if each.isVisible() and each.focusPolicy() & Qt.FocusPolicy.TabFocus and not is_part:
            group = each.parent() if each.parent().accessibleName() else None
            role = QAccessible.queryAccessibleInterface(each).role()
            yield each.accessibleName() or spoken(each), role, group


@pytest.mark.slow
def test_every_control_has_a_name_of_its_own_and_every_plot_a_summary(window):
    faults = []
    for stop, top in tour(window):
        for (name, *_), count in Counter(names_in(top)).items():
            if count > 1 or not name[:1].isalpha() or "▾" in name:
                faults.append((stop, name, count))
        plots = window.controller.view.page.plots
        faults += [(stop, x.objectName()) for x in plots if not x.accessibleDescription()]
    assert not faults, str(faults)


def test_the_sliders_speak_the_numbers_that_are_shown(window, ward):
    value = QAccessible.Text.Value
    window.open(ward[0], ONE_MODEL, cost_ratio=1.68, **QUICK)
    assert "Sensitivity" in window.find("roc_plot").accessibleDescription()
    slider = window.find("cost_slider")
    assert QAccessible.queryAccessibleInterface(slider).role() == QAccessible.Role.Slider
    assert (spoken(slider), spoken(slider, value)) == ("Cost ratio", "1.68")
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Home):
        window.key("cost_slider", key)
        assert spoken(slider, value) == window.text("cost_ratio") != "1.68"
    window.click("set_by_cutoff")
    window.type("typed_cutoff", "23.5")
    assert spoken(window.find("score_slider"), value) == "23.5%"


@pytest.mark.slow
@pytest.mark.parametrize("room", [(1093, 566), (911, 464)], ids=["125%", "150%"])
def test_everything_fits_a_scaled_laptop_screen(window, monkeypatch, room):
    """Of 1366 by 768 pixels, less the task bar."""
    monkeypatch.setattr(dialog.Dialog, "_room", lambda _: QSize(*room) - dialog.FRAME)
    window.shell.resize(room[0], room[1] - 24)
    for stop, top in tour(window):
        assert top.width() <= room[0], stop
        assert top.height() <= room[1] - 24, stop
        for area in filter(QWidget.isVisible, top.findChildren(QScrollArea)):
            is_wider = area.widget().width() > area.viewport().width()
            assert not is_wider or (room[0] < 1000 and area.horizontalScrollBar().isVisible()), stop


def test_the_tab_key_reaches_every_step_of_the_job(window, ward):
    window.open(ward[0], ONE_MODEL, **QUICK)
    reached = set()
    for _ in range(45):
        QTest.keyClick(window.shell.focusWidget(), Qt.Key.Key_Tab)
        reached.add(window.shell.focusWidget().objectName())
    wanted = {
        "open_file",
        "cost_ratio",
        "cost_slider",
        "set_by_costs",
        "views",
        "rule_menu",
        "roc_plot",
        "record_decision",
    }
    assert wanted <= reached


@pytest.mark.slow
@pytest.mark.parametrize("text_size", [100, 130])
def test_every_view_fits_a_small_screen(window, ward, text_size):
    window.open(ward[0], EVERYTHING, cost_ratio=9, **QUICK)
    window.shell.appearance.choose("text_size", text_size)
    window.shell.resize(1280, 680)
    try:
        for tab in TABS:
            window.command(tab)
            assert window.shell.size().toTuple() == (1280, 680)
            for area in window.shell.findChildren(QScrollArea):
                assert not area.isVisible() or area.widget().width() <= area.viewport().width(), tab
    finally:
        window.shell.appearance.choose("text_size", 100)


@pytest.mark.slow
def test_markup_in_names_stays_text(window, ward, tmp_path):
    name, label = "PSA<4 <b>&amp; {case} Ωж中", "<i>ill</i>"
    frame = ward[1].rename(columns={"risk": name})
    frame.assign(outcome=frame.outcome.map({1: label, 0: "well"})).to_csv(
        tmp_path / "a&b.csv", index=False
    )
    data = DataOptions(outcome="outcome", positive=label, score=(name, "other"))
    window.open(tmp_path / "a&b.csv", data, cost_ratio=9, **QUICK)
    summary, tip = window.find("data_summary"), QTextDocument()
    tip.setHtml(summary.toolTip())
    assert all(
        text in shown for text in (name, label) for shown in (summary.text(), tip.toPlainText())
    )
    window.command("models")
    assert window.rows("policies_table")[0][0].startswith(name)
    labels = [each for each in window.shell.findChildren(QLabel) if each.text()]
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}


def test_in_a_narrow_window_the_plots_stand_in_one_column(window, ward):
    window.open(ward[0], ONE_MODEL, **QUICK)
    for width, columns in ((770, 1), (1440, 2)):
        window.shell.resize(width, 700)
        window.settle()
        QTest.qWait(50)  # Nested layouts take several turns of the event loop.
        assert len({each.x() for each in window.controller.view.page.plots}) == columns
