"""The size of a shared page, and the time that it takes, against evaluating the same file."""

import subprocess
import sys
from functools import partial

from tests.benchmarks.measuring import medians, report, simulated, write_csv

RULES = {
    "costs": ["--cost-ratio=9"],
    "a target": ["--rule=min-sensitivity:0.9"],
    "three actions": ["--action=a", "--action=b", "--action=c", "--cut=0.05", "--cut=0.3"],
}


def cutline(*arguments):
    command = [sys.executable, "-m", "cutline", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def run(folder):
    page = folder / "page.html"
    for rows in (1000, 10_000_000):
        outcome, (risk,) = simulated(rows)
        path = write_csv(folder / "sharing.csv", {"outcome": outcome, "risk": risk})
        for name, flags in RULES.items():
            evaluated, shared = medians(
                partial(cutline, "evaluate", path, *flags),
                partial(cutline, "share", path, *flags, "--out", page, "--force"),
                rounds=1,
            )
            what = f"{rows:,} rows, {name}"
            report(what, f"{shared:.1f} s, against {evaluated:.1f} s", shared / evaluated)
            report(f"{what}: size", "", page.stat().st_size / 1000, most=1000, unit=" kB")
