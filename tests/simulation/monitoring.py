"""How often a year of monitoring reports drift: when there is none, and when there is."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

import cutline
from cutline.core.data.units import expit
from cutline.core.records.monitoring.monitor import DatedRows, monitor
from tests.simulation.world import CUTOFF, RATIO, WORLD, is_rare

RECORDED = (500, 5000)
"""The sizes of the studies behind the records."""
YEARS = 4
"""For each record."""
DESIGNS = {
    "Weekly, 10 people": ("week", 520, 1),
    "Weekly, 200 people": ("week", 10_400, 1),
    "Monthly, 100 people": ("month", 1200, 1),
    "Quarterly, 10,000 people": ("quarter", 40_000, 1),
    "Monthly, 100 people with 5 rows": ("month", 1200, 5),
    "Weekly, 25 people with 20 rows": ("week", 1300, 20),
}
"""The period, the people in a year, and the rows that each has."""
FIRST_DAY = 20_458
DOUBLED = "Monthly, 100 people; O/E doubles in July"


def year(rng, people, rows):
    logits, event, person = WORLD.repeats(rng, people, rows)
    days = FIRST_DAY + rng.integers(360, size=people)[person]
    known = np.ones(len(event), bool)
    return DatedRows(
        days, logits >= CUTOFF, known, event, expit(logits), None, person if rows > 1 else None
    )


def alarms(rng, size):
    logits, event = WORLD.sample(rng, size)
    decision = cutline.from_arrays(event, expit(logits)).decide(cost_ratio=RATIO, bootstrap=400)
    record, found = decision.record("Simulated."), defaultdict(list)
    for _ in range(YEARS):
        for name, (every, people, rows) in DESIGNS.items():
            found[name].append(
                bool(monitor(record._record, year(rng, people, rows), every).drifted)
            )
        rows = year(rng, 1200, 1)
        risks = np.where(rows.day >= FIRST_DAY + 180, 2, 1) * rows.risk
        drifting = replace(rows, event=rng.random(1200) < risks)
        found[DOUBLED].append(bool(monitor(record._record, drifting, "month").drifted))
    logits, event = WORLD.sample(rng, 1000)
    review = record.review(pd.DataFrame({"outcome": event, "score": expit(logits)}))
    return found | {"One review of 1,000 people": [bool(review.to_dict()["drifted"])]}


def report(runs):
    """Passes if false alarms are rare in every design."""
    records, shares = max(runs // 10, 1), defaultdict(list)
    for size in RECORDED:
        found = [alarms(np.random.default_rng([9, size, run]), size) for run in range(records)]
        for name in found[0]:
            shares[name].append(float(np.mean([each[name] for each in found])))
    print(f"{records} records of each size, each followed for {YEARS} separate years\n")
    print(f"{'People behind the record':44}" + "".join(f"{size:>8,}" for size in RECORDED))
    for name, each in shares.items():
        print(f"{name:44}" + "".join(f"{share:8.1%}" for share in each))
    del shares[DOUBLED]
    return all(is_rare(share, records) for each in shares.values() for share in each)
