import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QColor, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from cutline.core.options import DataOptions
from cutline.core.report.render.palette import DARK, LIGHT, MODEL_COLOURS
from cutline.core.report.text.people import OUTCOMES
from cutline.widgets.main_view import TABS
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


def luminance(colour):
    linear = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
        for c in QColor(colour).getRgbF()
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
def test_all_text_meets_wcag_aa(palette):
    def contrast(pair):
        darker, lighter = sorted(luminance(palette[role]) for role in pair)
        return (lighter + 0.05) / (darker + 0.05)

    assert [pair for pair in TEXT_ON if contrast(pair) < 4.5] == []


def test_the_dark_theme_repaints_the_plots_and_is_remembered(window, ward, home):
    window.open(ward[0], ONE_MODEL, **QUICK)
    for theme, palette in (("dark", DARK), ("light", LIGHT)):
        window.shell.appearance.choose("theme", theme)
        window.settle()
        for name in ("roc_plot", "cost_slider"):
            assert (
                window.find(name).grab().toImage().pixelColor(QPoint(5, 40)).name()
                == palette["card"]
            )
        assert theme in (home / "settings.json").read_text()


def test_every_control_has_a_spoken_name_and_every_plot_a_summary(window, ward):
    window.open(ward[0], EVERYTHING, cost_ratio=9, **QUICK)
    assert "Sensitivity" in window.find("roc_plot").accessibleDescription()
    for tab in TABS:
        window.command(tab)
        for widget in window.shell.findChildren(QWidget):
            if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                spoken = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
                assert spoken or widget.accessibleName(), widget
        assert all(plot.accessibleDescription() for plot in window.controller.view.page.plots)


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
