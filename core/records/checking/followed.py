"""Whose outcomes are known under a rule in use, which often depends on the action that they got."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.core.data.estimate import Estimate, divide

UNEVEN = 0.1
"""A gap between the shares whose outcome is missing, under two actions."""
MATERIAL = 0.025
"""A gap between an action's share of the flagged, and its share of those with an outcome."""


@dataclass(frozen=True)
class Followed:
    """The people who get one action, or who are on one side of the first cut-off."""

    known: float
    missing: float

    @property
    def people(self) -> float:
        return self.known + self.missing

    @property
    def missing_share(self) -> float:
        return self.missing / self.people if self.people else math.nan


def together(actions: Sequence[Followed]) -> Followed:
    return Followed(sum(x.known for x in actions), sum(x.missing for x in actions))


def are_uneven(actions: Sequence[Followed]) -> bool:
    """Whether those with an outcome misrepresent the mix of these actions."""
    whole, shares = together(actions), [x.missing_share for x in actions if x.people]
    if not shares or max(shares) - min(shares) < UNEVEN:
        return False
    gaps = (divide(x.known, whole.known) - x.people / whole.people for x in actions)
    return any(abs(each) >= MATERIAL for each in gaps)


def standardised_risk(actions: Sequence[Followed], risks: Sequence[Estimate]) -> Estimate:
    """The actions' risks, weighted by all who got each, with the MOVER interval of that sum."""
    found = [(x.people, *vars(risk).values()) for x, risk in zip(actions, risks, strict=True)]
    people, values, lows, highs = np.array([each for each in found if each[0]]).T
    weights = people / people.sum()
    value = float(weights @ values)
    below, above = (float(np.linalg.norm(weights * (x - values))) for x in (lows, highs))
    return Estimate(value, value - below, value + above)
