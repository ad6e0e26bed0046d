"""Simulated patients at several hospitals."""

import numpy as np
import pandas as pd

import cutline
from cutline.core.data.units import expit


def hospitals(sites=6, each=200, seed=0):
    rng = np.random.default_rng(seed)
    site = np.repeat(np.arange(sites), each)
    logits = rng.normal(-1.2, 1.3, len(site))
    return pd.DataFrame(
        {
            "outcome": (rng.random(len(site)) < expit(logits + rng.normal(0, 0.5, sites)[site]))
            * 1,
            "risk": expit(logits).round(3).clip(0.001, 0.999),
            "hospital": [f"H{at}" for at in site],
            "sex": rng.choice(["F", "M"], len(site)),
            "age": rng.integers(20, 90, len(site)),
            "amount": rng.lognormal(6, 1, len(site)).round(),
        }
    )


def decided(frame, data=None, **choice):
    study = cutline.read(frame, **({"outcome": "outcome", "score": "risk"} | (data or {})))
    return study.decide(**({"bootstrap": 0} | choice))


def evaluated(frame, data=None, **choice):
    return decided(frame, data, **choice).to_dict()


def warnings_in(result):
    return {each["code"]: each["message"] for each in result["warnings"]}


def cells(frame, flagged):
    ill = frame["outcome"] == 1
    sides = {"tp": ill & flagged, "fp": ~ill & flagged, "fn": ill & ~flagged, "tn": ~ill & ~flagged}
    return {key: int(each.sum()) for key, each in sides.items()}


def cells_in(result):
    return {key: result[key] for key in ("tp", "fp", "fn", "tn")}
