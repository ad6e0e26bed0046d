import gc
import random
import threading
import tracemalloc
import weakref

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cutline.core import reading
from cutline.core.decision.decision import decide
from cutline.core.evidence import sample
from cutline.core.evidence.analysis import analyse
from cutline.core.interaction.marks import marks_on
from cutline.core.interaction.ways import WAYS
from cutline.core.options import DataOptions
from cutline.core.report.figures.logarithmic import drawable, drawable_marks
from cutline.core.report.figures.plots import PLOTS
from cutline.core.report.overview import consequences
from cutline.core.report.text import sentences
from cutline.desktop import workspace
from cutline.widgets.main_view import TABS
from tests.desktop.ward import EVERYTHING, ONE_MODEL, QUICK, counted, simulated_ward
from tests.driver import Driver


class Gate:
    """Holds the first call of a function, in its worker thread, until it is let through."""

    def __init__(self, monkeypatch, owner, name):
        self.reached, self.opened = threading.Event(), threading.Event()
        real = getattr(owner, name)

        def held(*args, **kwargs):
            if not self.reached.is_set():
                self.reached.set()
                self.opened.wait(30)
            return real(*args, **kwargs)

        monkeypatch.setattr(owner, name, held)

    def let_through(self):
        self.opened.set()
        for thread in threading.enumerate():
            if thread.name in ("load", "analyse"):
                thread.join(30)


def test_a_second_file_opened_during_a_load_wins(window, ward, tmp_path, monkeypatch):
    second = simulated_ward(200, seed=5)
    second.to_csv(tmp_path / "second.csv", index=False)
    gate = Gate(monkeypatch, reading, "read_cohort")
    window.open(ward[0], ONE_MODEL, wait=False, **QUICK)
    window.wait(gate.reached.is_set)
    window.open(tmp_path / "second.csv", ONE_MODEL, cost_ratio=4, **QUICK)
    gate.let_through()
    window.settle()
    assert window.counts() == counted(second, 0.2)


def test_cancelling_a_load_keeps_what_was_open(window, ward, monkeypatch):
    before = window.open(ward[0], ONE_MODEL, **QUICK).decision
    gate = Gate(monkeypatch, reading, "read_cohort")
    window.open(ward[0], EVERYTHING, wait=False)
    window.wait(gate.reached.is_set)
    window.click("cancel")
    gate.let_through()
    window.settle()
    assert window.decision is before
    assert not window.shows("cancel")


def test_plots_can_be_dragged_while_the_fits_are_pending_or_cancelled(window, ward, monkeypatch):
    gate = Gate(monkeypatch, sample, "fit_model")
    window.open(ward[0], ONE_MODEL, wait=False, **QUICK)
    window.wait(gate.reached.is_set)
    window.press("cost_slider", point := window.place("cost_slider", 9))
    assert window.counts() == counted(ward[1], 0.1)
    assert not window.workspace.is_complete
    assert not window.find("roc_plot").frame.figure.bands
    window.jobs.cancel_visible()
    window.release("cost_slider", point)
    gate.let_through()
    window.click("resume")
    assert window.workspace.is_complete
    assert window.find("roc_plot").frame.figure.bands
    assert window.counts() == counted(ward[1], 0.1)


def test_closing_during_a_bootstrap_ends_it(qapp, ward):
    window = Driver(qapp).open(ward[0], EVERYTHING, wait=False, bootstrap=20_000)
    window.wait(lambda: window.jobs.is_running("analyse"))
    window.close()
    workers = [thread for thread in threading.enumerate() if thread.name == "analyse"]
    for thread in workers:
        thread.join(30)
    assert not any(thread.is_alive() for thread in workers)
    assert not window.workspace.is_complete
    assert gc.isenabled()


def test_a_file_that_changed_while_open_is_not_mixed_with_the_old(window, ward):
    path, frame = ward
    window.open(path, EVERYTHING, cost_ratio=9, **QUICK)
    simulated_ward(seed=9).to_csv(path, index=False)
    window.command("models")
    window.click_row("policies_table", "other")
    assert "has changed" in window.text("notice")
    assert window.counts() == counted(frame, 0.1)


@pytest.mark.parametrize(
    "content",
    [
        b"\xff\x00{",
        b"[]",
        b'{"geometry": "junk", "recent": [3], "theme": 7, "text_size": 9, "columns": {"a": 1}}',
    ],
)
def test_damaged_settings_do_not_stop_the_work(qapp, home, ward, content):
    home.mkdir()
    (home / "settings.json").write_bytes(content)
    ward[1][["outcome", "risk"]].to_csv(ward[0], index=False)
    window = Driver(qapp).open(ward[0], cost_ratio=9, **QUICK)
    assert window.counts() == counted(ward[1], 0.1)
    window.close()


def test_two_windows_keep_their_own_work_and_share_their_recent_files(window, ward, tmp_path, home):
    ward[1].to_csv(tmp_path / "copy.csv", index=False)
    other = Driver(window.app).open(tmp_path / "copy.csv", ONE_MODEL, cost_ratio=1, **QUICK)
    window.open(ward[0], ONE_MODEL, cost_ratio=9, **QUICK)
    assert (window.counts(), other.counts()) == (counted(ward[1], 0.1), counted(ward[1], 0.5))
    other.close()
    assert all(name in (home / "settings.json").read_text() for name in ("copy.csv", "ward.csv"))


@pytest.mark.qt_no_exception_capture
def test_after_an_unexpected_exception_no_stale_number_stays(window, ward, monkeypatch, home):
    def fail(decision, in_file):
        raise RuntimeError("MRN-000123")

    window.open(ward[0], ONE_MODEL, cost_ratio=9, **QUICK)
    with monkeypatch.context() as patch:
        patch.setattr(consequences, "consequences", fail)
        window.key("cost_slider", Qt.Key.Key_Right)
    assert "Something went wrong" in window.text("cover")
    assert not window.shows("confusion_matrix")
    log = (home / "faults.log").read_text()
    assert "RuntimeError" in log
    assert "MRN" not in log
    window.click("recover")
    assert (window.text("cost_ratio"), window.counts()) == ("9", counted(ward[1], 0.1))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "data"),
    [(0, EVERYTHING), (1, DataOptions(outcome="outcome", score=("marker", "risk")))],
)
def test_a_random_walk_always_agrees_with_decide(window, ward, seed, data):
    rng, (path, frame) = random.Random(seed), ward
    window.open(path, data, **QUICK)
    analysis = analyse(reading.read_cohort(path, data), window.decision.choice.settings)

    def drag(name):
        size = window.find(name).size()
        window.drag(
            name,
            *(QPointF(rng.random() * size.width(), rng.random() * size.height()) for _ in "ab"),
        )

    def slider():
        return "cost_slider" if window.shows("cost_slider") else "score_slider"

    def type_a_ratio():
        window.command("ratio")
        window.type("cost_ratio", rng.choice(["9", "1/3", "5000", "0", "0.001", ""]))

    def drag_a_marker():
        window.command("curves")
        drag(f"{rng.choice(PLOTS).key}_plot")

    def adopt_a_rule():
        window.command("cutoffs")
        window.click_row(
            "rules_table",
            rng.choice([r.key for r in window.find("rules_table").table.rows if r.key]),
        )

    steps = [
        lambda: drag(slider()),
        lambda: window.click(f"set_by_{rng.choice(list(WAYS))}"),
        drag_a_marker,
        adopt_a_rule,
        type_a_ratio,
        lambda: window.key(slider(), rng.choice([Qt.Key.Key_Left, Qt.Key.Key_PageUp])),
        lambda: window.command(rng.choice(["undo", "undo", "redo"])),
        lambda: window.command(rng.choice(list(TABS))),
    ]
    for _ in range(60):
        rng.choice(steps)()
        expected = decide(analysis, window.decision.choice)
        assert window.counts() == counted(frame, expected.printed.own, data.score[0])
        assert window.text("headline") == sentences.headline(expected)
        assert window.text("meaning") == consequences.consequences(expected).meaning
        stated = expected.choice.step.stated
        ratio = window.text("cost_ratio") if window.shows("cost_ratio") else ""
        assert ratio == (sentences.preference_readings(stated)[0] if stated else "")
        for view in window.controller.view.page.plots if window.shows("roc_plot") else ():
            (plot,) = [each for each in PLOTS if view.objectName() == f"{each.key}_plot"]
            marks = marks_on(plot, expected, frozenset())
            assert view.marks == drawable_marks(marks, drawable(plot.figure(expected, frozenset())))


@pytest.mark.slow
def test_dragging_keeps_no_memory(window, ward):
    """A short run; the benchmark does the same for 10,000 drags and 100 reloads."""
    window.open(ward[0], EVERYTHING, **QUICK)
    points = [window.place("cost_slider", 2 * 1.03**step) for step in range(100)]
    window.press("cost_slider", points[0])

    def sweep():
        for point in points:
            window.move("cost_slider", point)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before, after = sweep(), sweep()
    finally:
        tracemalloc.stop()
    window.release("cost_slider", points[-1])
    assert after - before < 50_000


@pytest.mark.slow
def test_reloading_frees_the_last_file_and_leaks_no_widget(window, ward):
    cohorts, widgets = [], []
    for _ in range(4):
        window.open(ward[0], EVERYTHING, **QUICK)
        for tab in ("cutoffs", "groups", "curves"):
            window.command(tab)
        cohorts.append(weakref.ref(window.decision.analysis.cohort))
        gc.collect()
        widgets.append(len(QApplication.allWidgets()))
    assert [each() is None for each in cohorts] == [True, True, True, False]
    assert widgets[-1] <= widgets[1]


@pytest.mark.slow
def test_nothing_done_during_a_reweighting_is_dropped(window, ward, monkeypatch):
    window.open(ward[0], ONE_MODEL, cost_ratio=4, **QUICK)
    window.click("assumptions")
    gate = Gate(monkeypatch, workspace, "prepare")
    for name, text in (("prevalence", "20"), ("seed", "7"), ("cost_ratio", "9")):
        window.type(name, text, enter=False)
        QTest.keyClick(window.find(name), Qt.Key.Key_Return)
    gate.let_through()
    window.settle()
    settings = window.decision.analysis.settings
    assert (settings.prevalence, settings.seed, window.decision.ratio) == (0.2, 7, 9)


def test_a_cancelled_assumption_does_not_come_back_with_the_next(window, ward, monkeypatch):
    window.open(ward[0], ONE_MODEL, cost_ratio=4, **QUICK)
    window.click("assumptions")
    gate = Gate(monkeypatch, workspace, "prepare")
    window.type("prevalence", "20", enter=False)
    QTest.keyClick(window.find("prevalence"), Qt.Key.Key_Return)
    window.wait(gate.reached.is_set)
    window.click("cancel")
    gate.let_through()
    window.type("seed", "7")
    settings = window.decision.analysis.settings
    assert (settings.prevalence, settings.seed) == (None, 7)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rule",
    [
        {"rule": "min-cost"},
        {"action": ("a", "b", "c"), "cut": ("min-cost", "0.6"), "by": "site"},
        {"action": ("a", "b"), "when": ("b: risk > 0.1 AND marker > ?",), "otherwise": "a"},
    ],
)
def test_a_closed_files_arrays_do_not_wait_for_the_garbage_collector(window, ward, rule):
    """It seldom runs while jobs do, so a cycle among them would grow with every reload."""
    window.open(ward[0], EVERYTHING, cost_ratio=9, **rule, **QUICK)
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        window.open(ward[0], ONE_MODEL, **QUICK)
        gc.collect()
        kinds = {type(each) for each in gc.garbage}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    assert [kind for kind in kinds if kind.__module__.startswith("cutline.core")] == []
