"""Ten million scores of 100,000 people, against as many independent rows. Each run is a process."""

import json
from statistics import median

import numpy as np

from tests.benchmarks.measuring import in_new_process, ms, report, write_csv

PEOPLE, SCORES = 100_000, 100
ROUNDS = 3
WAYS = {
    "Alerts": {
        "person": "patient",
        "at": "hour",
        "onset": "onset_hour",
        "window": 12,
        "silence": 8,
    },
    "Every row, with repeats": {"person": "patient", "outcome": "outcome"},
}


def stays(people):
    """Hourly risks. One stay in ten ends in an onset, and its risks rise towards that."""
    rng = np.random.default_rng(0)
    patient, hour = np.divmod(np.arange(people * SCORES), SCORES)
    is_case = (rng.random(people) < 0.1)[patient]
    is_near = is_case & (hour >= SCORES - 12)
    logits = rng.normal(-4.5, 0.9, people)[patient] + rng.normal(0, 0.5, len(hour)) + 2 * is_near
    return {
        "patient": patient,
        "hour": hour,
        "onset_hour": np.ma.masked_array(np.full(len(hour), SCORES), ~is_case),
        "outcome": is_near.astype("int8"),
        "risk": 1 / (1 + np.exp(-logits)),
    }


def run(folder):
    columns = stays(PEOPLE)
    ways = {"Independent": {"outcome": "outcome"}, **WAYS}
    paths = {
        name: write_csv(
            folder / f"{at}.csv",
            {x: columns[x] for x in (*options.values(), "risk") if x in columns},
        )
        for at, (name, options) in enumerate(ways.items())
    }
    del columns
    runs = {name: [] for name in ways}
    for _ in range(ROUNDS):
        for name, options in ways.items():
            given = json.dumps(options | {"cost_ratio": 9})
            runs[name].append(
                in_new_process("tests.benchmarks.loading", "open_in_window", paths[name], given)
            )
    usual, *others = ({x: median(y[x] for y in each) for x in each[0]} for each in runs.values())
    for name, own in zip(WAYS, others, strict=True):
        print(name)
        for what, key, shown, most in (
            ("time until it can be dragged", "seconds", ms, 2),
            ("peak memory", "peak", "{:,.0f} MB".format, 2),
            ("a drag's median frame", "frame", ms, 1.3),
            ("a drag's 95th percentile", "slow frame", ms, 1.3),
        ):
            detail = f"{shown(own[key])}, against {shown(usual[key])}"
            report(f"  {what}", detail, own[key] / usual[key], most=most)
