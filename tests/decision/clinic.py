"""A simulated clinic with a risk, a marker, groups and two periods."""

import numpy as np
import pandas as pd

import cutline

THREE = {"action": ["reassure", "test", "treat"]}
LIMITED = {"volume": "100/day", "capacity": "20/day"}


def simulated_clinic():
    rng = np.random.default_rng(3)
    risk = rng.beta(1.2, 3, 900).round(3)
    return pd.DataFrame(
        {
            "outcome": (rng.random(900) < risk).astype(int),
            "risk": risk,
            "marker": (4 + 3 * risk + rng.normal(0, 0.2, 900)).round(1),
            "age": rng.integers(30, 90, 900),
            "sex": rng.choice(["F", "M"], 900),
            "year": np.where(risk + rng.normal(0, 0.2, 900) < 0.3, "early", "late"),
        }
    )


def decided(frame, score="risk", data=None, **choice):
    study = cutline.read(frame, outcome="outcome", score=score, **(data or {}))
    return study.decide(bootstrap=20, **choice)._decision
