"""A cut-off is set by costs, by a safety target or by typing it, and no cost is ever assumed."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QScrollArea

from cutline.core.examples import EXAMPLES
from cutline.core.options import DataOptions
from cutline.widgets.controls.painted import LiveText, OneLine
from cutline.widgets.controls.table_view import TableView
from cutline.widgets.main_view import TABS
from tests.desktop.ward import EVERYTHING, ONE_MODEL, QUICK, counted
from tests.driver import asked

NOT_CHOSEN = "No cut-off is chosen yet"
BOX = QPointF(8, 10)


@pytest.fixture
def frame(window, ward):
    window.open(ward[0], ONE_MODEL, **QUICK)
    return ward[1]


def way(window):
    (on,) = [x for x in ("costs", "target", "cutoff") if window.find(f"set_by_{x}").isChecked()]
    return on


def set_by(window, name, typed):
    window.click(f"set_by_{name}")
    window.type({"target": "target", "cutoff": "typed_cutoff"}[name], typed)


def pick_kind(window, start):
    window.pick("target_kind", start)


def sensitivity(window):
    tp, _, fn, _ = window.counts()
    return tp / (tp + fn)


def test_the_first_screen_gives_no_advice(window, frame):
    assert window.text("headline") == NOT_CHOSEN
    assert (window.text("cost_ratio"), window.text("risk_threshold")) == ("", "")
    assert window.text("rule_menu").startswith("Example cut-off")
    assert "only an example" in window.text("meaning")
    assert window.find("roc_plot").marks.point.label.startswith("example")
    assert not window.shows("local_questions")


@pytest.mark.parametrize(("name", "box"), [("target", "target"), ("cutoff", "typed_cutoff")])
def test_turning_to_another_way_chooses_nothing_until_a_number_is_given(window, frame, name, box):
    window.click(f"set_by_{name}")
    assert (way(window), window.text(box), window.text("headline")) == (name, "", NOT_CHOSEN)
    assert window.shell.focusWidget() is window.find(box)
    assert not window.workspace.can_undo
    window.command("ratio")
    assert window.shell.focusWidget() is window.find("cost_ratio")


@pytest.mark.slow
@pytest.mark.parametrize("how", [None, ("target", "90"), ("cutoff", "20")])
def test_with_no_stated_cost_no_view_rests_on_one(window, ward, how):
    window.open(ward[0], EVERYTHING, **QUICK)
    if how:
        set_by(window, *how)
    assert window.find("decision_plot").marks.point is None
    assert window.find("roc_plot").marks.guide == ()
    # The other model's cut-off would follow from costs, unless it shares the target.
    assert window.shows("rivals") == (how == ("target", "90"))
    for tab in TABS:
        window.command(tab)
        view = window.controller.view
        texts = [
            x.text() for k in (OneLine, LiveText) for x in view.findChildren(k) if x.isVisible()
        ]
        texts += [str(x.table.as_text()) for x in view.findChildren(TableView) if x.isVisible()]
        for banned in (
            "Net benefit",
            "from your costs",
            "Lowest cost",
            "Chance it",
            "At these costs",
        ):
            assert banned not in " ".join(texts), tab


def test_the_policies_are_compared_by_their_counts_without_costs(window, ward):
    set_by(window.open(ward[0], EVERYTHING, **QUICK), "cutoff", "20")
    window.command("models")
    rows = window.rows("policies_table")
    assert [row[0] for row in rows[:2]] == ["risk (cut-off 20%)", "other (no cut-off yet)"]
    window.type("rival_cutoff_1", "30")
    assert window.rows("policies_table")[1][0] == "other (cut-off 30%)"


def test_a_target_is_met_and_can_be_made_sure(window, frame):
    set_by(window, "target", "90")
    assert 0.9 <= sensitivity(window) < 0.91
    assert window.text("target_of") == "of every 100 cases"
    assert window.text("target_chance").endswith("% likely to hold in new people")
    assert "meets the target" in window.find("score_slider").accessibleDescription()
    _, in_sample, sure = window.find("score_slider").stretches
    assert in_sample.low <= 0 < in_sample.high == window.decision.cutoff.threshold
    window.click("target_sure", BOX)
    assert window.decision.cutoff.threshold == sure.high < in_sample.high
    assert int(window.text("target_chance")[:2]) >= 95
    window.command("undo")
    assert not window.find("target_sure").isChecked()


@pytest.mark.slow
@pytest.mark.parametrize("typed", ["0", "101", "many"])
def test_a_bad_target_is_explained_and_the_last_stands(window, frame, typed):
    set_by(window, "target", "90")
    window.type("target", typed)
    assert window.text("notice")
    assert window.text("target") == "90"


def test_a_target_that_cannot_be_sure_says_why(window, frame):
    set_by(window, "target", "99.9")
    window.click("target_sure", BOX)
    assert "takes at least" in window.text("notice")
    assert not window.find("target_sure").isChecked()


@pytest.mark.slow
def test_switching_keeps_about_the_same_people_flagged(window, frame):
    window.type("cost_ratio", "4")
    top, flagged = window.find("views").mapTo(window.shell, QPointF()), sum(window.counts()[:2])
    set_by(window, "target", f"{100 * window.decision.point.value('sensitivity'):.0f}")
    for kind in ("Spare", "Be right", "Act on", "Find"):
        pick_kind(window, kind)
        assert window.text("target_kind").startswith(kind)
        at, met = window.decision.cutoff.threshold, window.find("score_slider").stretches[1:]
        assert any(each.low <= at <= each.high for each in met)
        assert sum(window.counts()[:2]) == pytest.approx(flagged, abs=25)
    counts = window.counts()
    window.click("set_by_cutoff")
    assert (way(window), window.counts()) == ("cutoff", counts)
    assert window.find("views").mapTo(window.shell, QPointF()) == top
    window.click("set_by_costs")
    assert window.counts() == counted(frame, 0.2)
    window.command("undo")
    assert way(window) == "cutoff"


def test_asking_for_a_target_changes_nothing_until_one_is_given(window, frame):
    window.type("cost_ratio", "4")
    before, (tp, _, fn, _) = window.decision.choice, counted(frame, 0.2)
    window.click("set_by_target")
    assert (way(window), window.text("target"), window.decision.choice) == ("target", "", before)
    assert window.text("target_chance").startswith(f"It is {100 * tp / (tp + fn):.0f} now")
    window.click("set_by_costs")
    assert (way(window), window.decision.choice) == ("costs", before)
    set_by(window, "target", "70")
    assert str(window.decision.cutoff.rule) == "min-sensitivity:0.7"
    window.command("undo")
    assert (way(window), window.decision.choice) == ("costs", before)


def test_a_number_that_was_not_entered_counts_before_the_way_changes(window, frame):
    window.type("cost_ratio", "4", enter=False)
    window.click("set_by_cutoff")
    assert (way(window), window.text("typed_cutoff")) == ("cutoff", "20%")


def test_the_arrow_keys_go_through_the_ways(window, frame):
    window.find("set_by_costs").setFocus()
    for _ in range(2):
        QTest.keyClick(window.shell.focusWidget(), Qt.Key.Key_Right)
    assert way(window) == "cutoff"


def test_the_score_s_axis_moves_a_typed_cutoff(window, frame):
    window.click("set_by_cutoff")
    window.drag("score_slider", *(window.place("score_slider", x) for x in (0.5, 0.3)))
    assert (window.text("typed_cutoff"), window.counts()) == ("30%", counted(frame, 0.3))
    window.key("score_slider", Qt.Key.Key_Left)
    assert window.text("typed_cutoff") == "29%"
    window.command("undo")
    window.command("undo")
    assert window.text("headline") == NOT_CHOSEN


@pytest.mark.slow
@pytest.mark.parametrize("is_sure", [False, True])
def test_the_score_s_axis_moves_a_target(window, frame, is_sure):
    set_by(window, "target", "90")
    if is_sure:
        window.click("target_sure", BOX)
    window.click("score_slider", window.place("score_slider", 0.4))
    target, cutoff = int(window.text("target")), window.decision.cutoff
    assert (cutoff.threshold, cutoff.definition.is_sure) == (pytest.approx(0.4, abs=0.02), is_sure)
    for _ in range(3):
        window.key("score_slider", Qt.Key.Key_Right)
    assert int(window.text("target")) == target - 3
    assert window.decision.cutoff.threshold > cutoff.threshold


def test_the_axis_of_a_score_on_which_lower_is_worse(window, ward, tmp_path):
    frame = ward[1].assign(points=(10 - 10 * ward[1].risk).round())
    frame.to_csv(tmp_path / "points.csv", index=False)
    data = DataOptions(outcome="outcome", score=("points",), lower_is_positive=True)
    set_by(window.open(tmp_path / "points.csv", data, **QUICK), "cutoff", "6")
    assert window.text("cutoff_after") == "or less"
    assert window.find("score_slider").accessibleDescription().endswith("to 6: Flagged")
    window.key("score_slider", Qt.Key.Key_Right)
    assert sum(window.counts()[:2]) == (frame.points <= 7).sum()
    window.click("set_by_target")
    for _ in range(2):
        window.key("score_slider", Qt.Key.Key_Right)
    assert window.text("headline") == "Flag when the score is ≤ 8"


def test_costs_weigh_a_typed_cutoff_and_can_be_taken_back(window, frame):
    set_by(window, "cutoff", "30")
    before = window.decision.choice, window.text("benefit")
    window.type("cost_ratio", "9")
    assert (way(window), window.counts()) == ("cutoff", counted(frame, 0.3))
    assert window.text("benefit").startswith("Net benefit")
    window.click("take_costs_back")
    assert (window.decision.choice, window.text("benefit")) == before
    window.click("set_by_costs")
    assert window.text("headline") == NOT_CHOSEN


def test_dragging_a_cutoff_on_a_plot_states_no_cost(window, frame):
    window.drag("roc_plot", *(window.place("roc_plot", x, 0.8) for x in (0.2, 0.4)))
    assert (way(window), window.text("cost_ratio")) == ("cutoff", "")


def test_cutoffs_that_do_equally_well_are_named(window, frame):
    window.type("cost_ratio", "4")
    window.command("cutoffs")
    assert window.text("equal_cutoffs").startswith("Cut-offs from ")


def test_a_count_of_one_is_in_the_singular(window, frame):
    second = frame[frame.outcome == 0].risk.nlargest(2).iloc[1]
    set_by(window, "cutoff", f"{100 * second + 0.05:.2f}")
    menu = window.find("base_menu").menu()
    menu.popup(window.shell.pos())
    place = menu.actionGeometry(menu.actions()[1]).center()
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=place)
    matrix = window.find("confusion_matrix").matrix
    assert (matrix.counts["fp"], matrix.names["fp"]) == ("1", "false alarm")
    assert window.text("meaning").endswith("leads to 1 false alarm.")
    window.type("typed_cutoff", "99.95")
    assert window.text("meaning").endswith("leads to no false alarms.")


@pytest.mark.slow
@pytest.mark.parametrize("ratio", ["4", "60"])
def test_the_panel_fits_a_laptop_s_screen_with_everything_stated(window, ward, ratio):
    window.shell.resize(1366, 768)
    asked = {"action": ("send home", "admit"), "volume": 4000, "current": "0.3"}
    window.open(ward[0], EVERYTHING, rule="youden", **asked, **QUICK)
    window.type("cost_ratio", ratio)
    areas = [
        x for x in window.shell.findChildren(QScrollArea) if x.isAncestorOf(window.find("headline"))
    ]
    assert window.text("at_volume")
    for _ in range(4):
        assert {each.verticalScrollBar().maximum() for each in areas} == {0}
        if window.shows("next_warning"):
            window.click("next_warning")


def test_long_sentences_are_whole_when_the_window_first_shows_them(window, ward):
    window.open(ward[0], ONE_MODEL, rule="min-sensitivity:0.98", current="everyone", bootstrap=20)
    labels = [x.findChild(QLabel) for x in window.shell.findChildren(LiveText) if x.isVisible()]
    assert max(len(label.text()) for label in labels) > 150
    assert [x.text() for x in labels if x.text() and x.height() < x.heightForWidth(x.width())] == []


@pytest.mark.slow
def test_a_miscalibrated_cutoff_is_corrected_from_its_warning(window, ward):
    window.open(ward[0], ONE_MODEL, cost_ratio=4, prevalence=0.02, **QUICK)
    for _ in range(5):
        if not (window.shows("warning_link") and window.text("warning_link") == "Use that cut-off"):
            window.click("next_warning")
    window.click("warning_link")
    assert window.decision.cutoff.rule.key == "recalibrated"
    assert window.decision.cutoff.threshold > 0.5


@pytest.mark.slow
def test_a_new_middle_action_is_named_and_starts_below_the_stated_cutoff(window, ward):
    window.open(ward[0], ONE_MODEL, cost_ratio=9, action=("wait", "refer"), **QUICK)
    window.command("actions")
    window.click("actions_ok")
    assert window.decision.choice.actions == ("wait", "test", "refer")
    lower, upper = (step[0].threshold for step in window.decision.steps)
    assert lower < upper == 0.1
    window.click("action_2", QPointF(9, 9))
    window.click("set_by_target")
    assert window.text("target_kind").startswith("Be right")


@pytest.mark.slow
def test_a_tab_that_new_data_bring_is_drawn(window):
    for example in (x for x in EXAMPLES if x.key in ("biopsy", "sepsis")):
        window.controller.opener.open_example(example, asked(bootstrap=0))
        window.settle()
    assert window.find("views").tabRect(list(TABS).index("alerts")).width() > 0


@pytest.mark.parametrize("levels", [("6", "7", "8", "9"), ("2", "4a", "7", "9")])
def test_a_typed_level_that_is_a_number_is_that_level(window, ward, tmp_path, levels):
    places = (ward[1]["risk"].rank(pct=True) * 3.99).astype(int)
    grades = ward[1][["outcome"]].assign(grade=places.map(dict(enumerate(levels))))
    grades.to_csv(path := tmp_path / "grades.csv", index=False)
    window.open(path, DataOptions(outcome="outcome", score=("grade",), levels=levels), **QUICK)
    window.type_cutoff("7")
    assert window.text("typed_cutoff") == "7"
    spoken = window.find("score_slider").accessibleDescription()
    assert spoken == "below 7: Not flagged; 7 to 9: Flagged"
    flagged = (places >= levels.index("7")).sum()
    assert (counts := window.decision.point.counts).tp + counts.fp == flagged
    window.type_cutoff("3")
    assert window.decision.point.counts == counts


def test_a_level_is_typed_as_its_word_in_the_sentence_or_on_a_card(window, ward, tmp_path):
    levels, places = ("2", "4a", "4b", "high"), (ward[1]["risk"].rank(pct=True) * 3.99).astype(int)
    grades = ward[1][["outcome"]].assign(grade=places.map(dict(enumerate(levels))))
    grades.to_csv(path := tmp_path / "grades.csv", index=False)
    options = DataOptions(outcome="outcome", score=("grade",), levels=levels)
    window.open(path, options, **QUICK)
    window.type_cutoff("4B")
    assert window.text("typed_cutoff") == "4b"
    assert window.decision.point.counts.flagged == (places >= 2).mean()
    window.open(path, options, action=("wait", "test", "treat"), cut=("4a", "4b"), **QUICK)
    window.type("cutoff_1_0", "high")
    assert [step[0].threshold for step in window.decision.steps] == [2, 4]
