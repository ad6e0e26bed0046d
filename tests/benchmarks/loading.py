"""A CSV of ten million rows, in the window and on the command line. Each run is a new process."""

import json
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles

from cutline.core.options import grouped
from tests.benchmarks.measuring import (
    in_new_process,
    ms,
    peak_megabytes,
    report,
    seconds,
    simulated,
    write_csv,
)

ROWS = 10_000_000
ROUNDS = 3


def read_with_pandas(path):
    import pandas as pd

    return {"seconds": seconds(lambda: pd.read_csv(path))}


def open_in_window(path, options="{}"):
    """As a user would: the window is already up, on its example."""
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtWidgets import QApplication

    from cutline.desktop.startup.launch import SWITCH_SECONDS
    from tests.benchmarks.drag import slider_frames
    from tests.driver import Driver

    sys.setswitchinterval(SWITCH_SECONDS)
    window = Driver(QApplication([])).open(None)
    example, beats = window.decision.analysis.cohort, [start := time.perf_counter()]
    heart = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()
    data, asked = grouped(json.loads(options))
    window.controller.start(Path(path), data, asked)
    window.wait(lambda: window.decision.analysis.cohort is not example)
    window.wait(window.is_drawn)
    ready = time.perf_counter() - start
    window.settle()
    result = {"seconds": ready, "complete": time.perf_counter() - start, "peak": peak_megabytes()}
    heart.stop()
    frames = [each for _ in range(3) for each in slider_frames(window)]
    window.close()
    result |= {"frame": median(frames), "slow frame": quantiles(frames, n=20)[-1]}
    return result | {"stall": max(after - before for before, after in pairwise(beats))}


def run(folder):
    outcome, (risk,) = simulated(ROWS)
    path = write_csv(folder / "large.csv", {"outcome": outcome.astype("int8"), "risk": risk})
    command = [sys.executable, "-m", "cutline", "evaluate", path, "--cost-ratio", "9", "--json"]
    floors, windows, commands = [], [], []
    for _ in range(ROUNDS):
        floors.append(in_new_process(__name__, "read_with_pandas", path)["seconds"])
        windows.append(in_new_process(__name__, "open_in_window", path))
        commands.append(seconds(lambda: subprocess.run(command, check=True, capture_output=True)))
    floor, whole = median(floors), median(commands)
    window = {key: median(each[key] for each in windows) for key in windows[0]}
    report("Floor: pandas.read_csv", ms(floor))
    report(
        "Opening to plots that can be dragged",
        ms(window["seconds"]),
        window["seconds"] / floor,
        most=2,
    )
    report("  to the last band and fit", ms(window["complete"]))
    report("  peak memory", "", window["peak"], most=1500, unit=" MB")
    report("  longest stall of the window", "", window["stall"] * 1000, most=100, unit=" ms")
    report("cutline evaluate --json", ms(whole), whole / floor, most=4)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[2]](*sys.argv[3:])))
