"""`cutline evaluate` with many groups, against none. Each run is a process."""

import subprocess
import sys
from functools import partial

import numpy as np

from tests.benchmarks.measuring import medians, report, simulated, write_csv

MOST = {200: 3, 1000: 10}


def table(rows, models=1, groups=MOST):
    outcome, risks = simulated(rows, models)
    rng = np.random.default_rng(1)
    labels = {f"of_{k}": np.char.add("g", rng.integers(k, size=rows).astype(str)) for k in groups}
    return {"outcome": outcome, **{f"risk_{at}": x for at, x in enumerate(risks)}, **labels}


def evaluate(path, *flags):
    command = [sys.executable, "-m", "cutline", "evaluate", path, "--outcome=outcome", *flags]
    subprocess.run([*command, "--cost-ratio=9"], check=True, stdout=subprocess.DEVNULL)


def run(folder):
    for rows in (20_000, 1_000_000):
        path = write_csv(folder / "groups.csv", table(rows))
        for form, flag in (("every table", "--all"), ("the JSON", "--json")):
            alone = partial(evaluate, path, "--score=risk_0", flag)
            none, *others = medians(
                alone, *(partial(alone, f"--group=of_{k}") for k in MOST), rounds=3
            )
            for (groups, most), taken in zip(MOST.items(), others, strict=True):
                what = f"{rows:,} rows, {form}, {groups:,} groups"
                report(what, f"{taken:.1f} s, against {none:.1f} s", taken / none, most=most)
    path = write_csv(folder / "models.csv", table(5000, 12, [20]))
    alone = partial(evaluate, path, "--json", *(f"--score=risk_{at}" for at in range(12)))
    none, taken = medians(alone, partial(alone, "--group=of_20"), rounds=1)
    report(
        "12 models by 20 groups, 5,000 rows", f"{taken:.1f} s, against {none:.1f} s", taken / none
    )
