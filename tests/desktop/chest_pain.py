"""Simulated patients with a column for each kind of rule in care."""

import numpy as np
import pandas as pd

from cutline.core.options import DataOptions

TROPONIN = "troponin (ng/L)"
ON_TROPONIN = DataOptions(outcome="mi", score=(TROPONIN,))


def chest_pain(size=1500, seed=0):
    rng = np.random.default_rng(seed)
    ill, is_male = rng.random(size) < 0.2, rng.random(size) < 0.5
    first = np.exp(rng.normal(1.6 + 2.4 * ill + 0.4 * is_male, 0.8)).round(1)
    return pd.DataFrame(
        {
            "mi": ill.astype(int),
            TROPONIN: first,
            "later": (first + rng.normal(8 * ill, 2)).clip(0.1).round(1),
            "heart": rng.binomial(10, 0.3 + 0.25 * ill),
            "dimer": np.exp(rng.normal(6.2 + 0.8 * ill, 0.6)).round(),
            "age": rng.integers(25, 95, size),
            "sex": np.where(is_male, "male", "female"),
        }
    )
