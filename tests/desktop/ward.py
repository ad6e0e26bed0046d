"""A small simulated ward, and the slow, obvious way to count it."""

import numpy as np
import pandas as pd

from cutline.core.options import DataOptions

QUICK = {"bootstrap": 100}
ONE_MODEL = DataOptions(outcome="outcome", score=("risk",))
EVERYTHING = DataOptions(
    outcome="outcome", score=("risk", "other"), group=("site",), comparator=("nurse",)
)


def simulated_ward(size=600, seed=0):
    rng = np.random.default_rng(seed)
    logits = rng.normal(-1.2, 1.5, size)

    def risk(noise):
        return (1 / (1 + np.exp(-logits - rng.normal(0, noise, size)))).round(3).clip(0.001, 0.999)

    return pd.DataFrame(
        {
            "patient": [f"MRN-{number:06d}" for number in range(size)],
            "outcome": (rng.random(size) < risk(0)).astype(int),
            "risk": risk(0),
            "other": risk(1.5),
            "marker": np.exp(logits + 5).round(1),
            "site": rng.choice(["North", "South", "East"], size),
            "nurse": (risk(2) > 0.3).astype(int),
        }
    )


def counted(frame, threshold, column="risk"):
    flagged, ill = frame[column] >= threshold, frame["outcome"] == 1
    cells = (flagged & ill, flagged & ~ill, ~flagged & ill, ~flagged & ~ill)
    return tuple(float(cell.sum()) for cell in cells)
