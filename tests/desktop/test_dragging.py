import pytest
from PySide6.QtCore import QLocale, QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent

from cutline.core.options import DataOptions
from tests.desktop.ward import ONE_MODEL, QUICK, counted

PLOTS = ("decision_plot", "calibration_plot", "roc_plot", "pr_plot")


@pytest.fixture
def frame(window, ward):
    window.open(ward[0], ONE_MODEL, **QUICK)
    return ward[1]


def markers(window):
    return [window.find(name).marks.point for name in PLOTS]


def marker_pixel(window, name):
    point = window.find(name).marks.point
    return window.place(name, point.x, point.y)


def test_the_example_starts_at_the_prevalence_and_says_so(window, frame):
    shown = float(window.text("rule_menu").removeprefix("Example cut-off: ").rstrip("% ▾")) / 100
    assert shown == pytest.approx(frame.outcome.mean(), abs=0.001)
    assert window.decision.choice.step.starting
    window.type("cost_ratio", "9")
    assert not window.decision.choice.step.starting


@pytest.mark.parametrize(
    ("box", "typed"),
    [
        ("cost_ratio", "19"),
        ("risk_threshold", "5"),
        ("risk_threshold", "5,0 %"),
    ],
)
def test_each_reading_sets_the_same_preference(window, frame, box, typed):
    window.type(box, typed)
    readings = [window.text(name) for name in ("cost_ratio", "risk_threshold")]
    assert readings == ["19", "5%"]
    assert window.text("headline") == "Flag when the score is ≥ 5%"
    assert window.counts() == counted(frame, 0.05)


def test_net_benefit_stands_beside_acting_on_everyone_and_on_no_one(window, frame):
    window.type("cost_ratio", "9")
    tp, fp, fn, tn = counted(frame, 0.1)
    model, everyone = (tp - fp / 9) / len(frame), (tp + fn - (fp + tn) / 9) / len(frame)
    assert window.text("benefit") == f"Net benefit {model * 1000:.0f} per 1,000"
    assert window.text("defaults") == f"flag everyone: {everyone * 1000:.0f}  ·  flag no one: 0"
    window.command("analyst")
    assert window.text("benefit") == f"Net benefit {model:.4f}"
    assert "false positives" in window.find("confusion_matrix").accessibleDescription()


@pytest.mark.slow
@pytest.mark.parametrize("typed", ["0", "-3", "nine", "1/0", "1e99"])
def test_a_bad_number_is_explained_and_the_last_good_one_stands(window, frame, typed):
    window.type("cost_ratio", "4")
    window.type("cost_ratio", typed)
    assert window.text("notice")
    assert window.text("cost_ratio") == "4"
    assert window.counts() == counted(frame, 0.2)


def test_a_comma_is_a_decimal_mark_where_the_locale_says_so(window, frame):
    window.type("cost_ratio", "1,500")
    assert window.decision.ratio == 1500
    QLocale.setDefault(QLocale("de_DE"))
    try:
        window.type("cost_ratio", "2,500")
        assert (window.decision.ratio, window.text("cost_ratio")) == (2.5, "2,5")
        window.type("cost_ratio", "4.000")
        assert "could mark thousands or decimals" in window.text("notice")
        assert window.decision.ratio == 2.5
        window.command("assumptions")
        window.type("volume", "1.200/month")
        assert window.decision.choice.volume is None
        window.type("volume", "1,500/month")
        assert window.decision.choice.volume == 18
        window.type("cost_ratio", "0.125")
        assert window.decision.ratio == 0.125
    finally:
        QLocale.setDefault(QLocale.system())


def test_everything_follows_the_slider_before_the_button_is_released(window, frame):
    window.type("cost_ratio", "3")
    before = markers(window), window.find("icon_array").crowd, window.text("meaning")
    window.press("cost_slider", window.place("cost_slider", window.decision.ratio))
    window.move("cost_slider", end := window.place("cost_slider", 9))
    assert window.text("cost_ratio") == "9"
    assert window.counts() == counted(frame, 0.1)
    assert all(old != new for old, new in zip(before[0], markers(window), strict=True))
    assert window.find("icon_array").crowd != before[1]
    assert sum(dots for _, dots in window.find("icon_array").crowd) == 1000
    assert window.text("meaning") != before[2]
    window.release("cost_slider", end)


def test_a_drag_leaves_the_same_pixels_as_a_fresh_paint(window, frame):
    window.press("cost_slider", window.place("cost_slider", 3))
    for ratio in (3.2, 12, 11, 2):
        window.move("cost_slider", window.place("cost_slider", ratio))
        window.settle()
        on_screen = window.shell.screen().grabWindow(window.shell.winId()).toImage()
        fresh = window.shell.grab().toImage().convertToFormat(on_screen.format())
        for name in (*PLOTS, "cost_slider", "confusion_matrix", "icon_array", "meaning"):
            widget = window.find(name)
            box = widget.rect().translated(widget.mapTo(window.shell, QPoint()))
            assert on_screen.copy(box) == fresh.copy(box), (name, ratio)
    window.release("cost_slider", window.place("cost_slider", 2))


@pytest.mark.slow
@pytest.mark.parametrize("name", PLOTS)
def test_under_the_risk_rule_any_marker_moves_the_preference(window, frame, name):
    window.type("cost_ratio", "9")
    target = marker_pixel(window, name)
    window.type("cost_ratio", "3")
    window.drag(name, marker_pixel(window, name), target)
    assert window.decision.cutoff.rule.key == "risk"
    assert window.decision.ratio == pytest.approx(9, rel=0.1)
    assert (marker_pixel(window, name) - target).manhattanLength() < 3
    assert window.counts() == counted(frame, float(window.decision.choice.step.preference.risk))


@pytest.mark.slow
@pytest.mark.parametrize("name", PLOTS[1:])
def test_under_another_rule_a_marker_fixes_the_cutoff_and_leaves_the_costs(window, ward, name):
    window.open(ward[0], ONE_MODEL, cost_ratio=4, rule="youden", **QUICK)
    start = marker_pixel(window, name)
    window.drag(name, start, start + QPointF(40, 0))
    (cut,) = window.decision.cutoffs
    assert (cut.rule.key, window.text("cost_ratio")) == ("fixed", "4")
    assert window.counts() == counted(ward[1], cut.threshold)
    counts = window.counts()
    window.click("decision_plot", window.place("decision_plot", 0.1, 100))
    assert window.decision.ratio == pytest.approx(9, rel=0.03)
    assert window.counts() == counts


def test_a_raw_score_gets_all_four_plots_and_the_lowest_cost(window, ward):
    path, frame = ward
    window.open(path, DataOptions(outcome="outcome", score=("marker",)), cost_ratio=4, **QUICK)
    costs = [4 * fn + fp for _, fp, fn, _ in (counted(frame, x, "marker") for x in frame.marker)]
    _, fp, fn, _ = window.counts()
    assert 4 * fn + fp == min(costs)
    assert all(markers(window))
    assert window.find("calibration_plot").frame.figure.title == "Outcome by score"


def test_hovering_shows_the_same_point_on_every_plot_and_chooses_nothing(window, frame):
    window.type("cost_ratio", "3")
    before = window.decision
    window.move("decision_plot", window.place("decision_plot", 0.3, 100))
    window.move("decision_plot", window.place("decision_plot", 0.1, 100))
    risk = window.find("decision_plot").hover_marks.point.x
    tp, fp, fn, tn = counted(frame, risk)
    on_roc = window.find("roc_plot").hover_marks.point
    on_precision = window.find("pr_plot").hover_marks.point
    assert (on_roc.x, on_roc.y) == pytest.approx((fp / (fp + tn), tp / (tp + fn)))
    assert on_precision.y == pytest.approx(tp / (tp + fp))
    assert window.decision is before


def test_the_wheel_zooms_one_plot_and_a_button_resets_it(window, frame):
    plot, at = window.find("roc_plot"), window.place("roc_plot", 0.2, 0.7)
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    window.app.sendEvent(plot, QWheelEvent(at, at, QPoint(), QPoint(0, 600), *plain, False))
    window.flush()
    assert plot.frame.figure.x.high < 0.6
    assert plot.frame.value(at) == pytest.approx((0.2, 0.7), abs=0.01)
    window.click("roc_reset")
    assert plot.frame.figure.x.high == 1


def test_arrow_keys_step_through_round_ratios(window, frame):
    window.type("cost_ratio", "9")
    seen = []
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Left, Qt.Key.Key_Home):
        window.key("cost_slider", key)
        seen.append(window.text("cost_ratio"))
    assert seen == ["10", "12", "10", "1/10"]


@pytest.mark.slow
@pytest.mark.parametrize("name", PLOTS)
def test_the_right_arrow_moves_each_marker_rightwards(window, frame, name):
    window.type("cost_ratio", "3")
    before = window.find(name).marks.point.x
    window.key(name, Qt.Key.Key_PageUp)
    window.key(name, Qt.Key.Key_PageUp)
    assert window.find(name).marks.point.x > before


def test_a_whole_drag_is_one_step_to_undo_and_redo(window, frame):
    window.type("cost_ratio", "2")
    window.drag("cost_slider", window.place("cost_slider", 2), window.place("cost_slider", 30))
    control = Qt.KeyboardModifier.ControlModifier
    window.key("cost_ratio", Qt.Key.Key_Z, control)
    assert (window.text("cost_ratio"), window.counts()) == ("2", counted(frame, 1 / 3))
    window.key("cost_ratio", Qt.Key.Key_Y, control)
    assert window.text("cost_ratio") == "30"


def test_shift_drag_draws_a_plausible_range_whose_ends_can_be_dragged(window, frame):
    def at(ratio):
        return window.place("cost_slider", ratio)

    window.type("cost_ratio", "3")
    ratio = window.decision.ratio
    window.drag("cost_slider", at(4), at(8), Qt.KeyboardModifier.ShiftModifier)
    window.drag("cost_slider", at(8), at(60))
    assert [end.ratio for end in window.decision.choice.step.plausible] == [4, 60]
    assert window.decision.ratio == ratio
    assert window.text("range_verdict").startswith("At cost ratios from 4 to ")
    assert "too close to call" in window.text("range_verdict")
    assert window.find("decision_plot").marks.span == pytest.approx((1 / 61, 1 / 5))
