"""Dragging and finding the numbers of larger rules, against one cut-off, at a million rows."""

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import cutline
from cutline.core.decision.decision import decide
from cutline.core.decision.request import requested_choice
from cutline.core.evidence.analysis import analyse_in_stages
from cutline.core.options import ChoiceOptions
from tests.benchmarks.drag import ROUNDS, drag_frames, painted, slider_frames
from tests.benchmarks.measuring import medians, ms, report, seconds, simulated
from tests.driver import Driver

ROWS = 1_000_000
THREE_ACTIONS = ChoiceOptions(action=("leave", "test", "treat"), cut=("ratio:9", "ratio:1"))


def pathway(first, second):
    when = (f"treat: a >= {first} AND b >= {second}",)
    return ChoiceOptions(cost_ratio=9, action=("leave", "treat"), when=when, otherwise="leave")


def cohort_for(asked, rows):
    outcome, (a, b) = simulated(rows, models=2)
    return cutline.from_arrays(outcome, {"a": a}, columns={"b": b}, when=asked.when)._cohort


def number_frames(window):
    """In steps so long that each moves the number, which snaps to round values."""
    ends = (window.place("score_slider", x) for x in (0.04, 0.64))
    return drag_frames(window, "score_slider", *ends, frames=30)


def finding(rows):
    """The two numbers, and the time from an analysis that has not looked for them yet."""
    asked = pathway("?", "?")
    cohort, found = cohort_for(asked, rows), []
    analysis, choice = (
        next(analyse_in_stages(cohort, asked.settings)),
        requested_choice(asked, cohort),
    )
    time = seconds(lambda: found.append(decide(analysis, choice)))
    return found[0], time


def run(folder):
    app = QApplication.instance() or QApplication([])
    drags = {
        "one": (ChoiceOptions(cost_ratio=9), slider_frames),
        "three": (THREE_ACTIONS, slider_frames),
        "pathway": (pathway(0.1, 0.05), number_frames),
    }
    windows, frames = {key: Driver(app) for key in drags}, {key: [] for key in drags}
    for key, (asked, _) in drags.items():
        windows[key].controller.opener.open_cohort(cohort_for(asked, ROWS), None, asked)
        windows[key].settle()
    for _ in range(ROUNDS):
        for key, window in windows.items():
            for other in windows.values():
                other.shell.setVisible(other is window)
            QTest.qWaitForWindowExposed(window.shell)
            painted(app)
            frames[key] += drags[key][1](window)
    for window in windows.values():
        window.close()
    for name, of in (("median", np.median), ("p95", lambda times: np.percentile(times, 95))):
        one, three, number = (float(of(each)) for each in frames.values())
        report(f"A step of three actions, {name}", f"{ms(three)}, {ms(one)}", three / one, most=1.3)
        report(f"A number in a pathway, {name}", f"{ms(number)}, {ms(one)}", number / one, most=2)
    scores = simulated(ROWS)[1][0]
    (sort,) = medians(lambda: np.sort(scores))
    time = float(np.median([finding(ROWS)[1] for _ in range(3)]))
    detail = f"{ms(time)}; one sort takes {ms(sort)}"
    report("Finding two numbers, over 10 sorts + 1 s", detail, time / (10 * sort + 1), most=1)
