"""A model has one colour, whichever model is primary."""

from cutline.core.report.figures.plots import PLOTS
from tests.desktop.ward import EVERYTHING, QUICK


def colours(window):
    decision, shown = window.decision, set()
    for table in ("policies_table", "models_table"):
        names = (row.cells[0] for row in window.find(table).table.rows[:2])
        shown |= {(cell.text, cell.colour) for cell in names}
    for plot in PLOTS:
        figure = plot.figure(decision, frozenset())
        shown |= {(key.label, key.colour) for key in figure.legend}
        primary = (figure.lines[-1], *figure.bands)
        shown |= {(decision.analysis.primary.name, each.colour) for each in primary}
    segments = window.find("cost_slider").scale.segments
    return shown | {(x.captions[-1], x.fill) for x in segments if x.fill.startswith("model")}


def test_a_model_keeps_its_colour_when_another_becomes_primary(window, ward):
    window.open(ward[0], EVERYTHING, cost_ratio=4, **QUICK).command("models")
    assert colours(window) == {("risk", "model0"), ("other", "model1")}
    window.click_row("policies_table", "other")
    assert window.decision.analysis.primary.name == "other"
    assert colours(window) == {("risk", "model0"), ("other", "model1")}
