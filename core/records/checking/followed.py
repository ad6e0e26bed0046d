"""Whose outcomes are known under a rule in use, which often depends on the action that they got."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import starmap

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.data.cohort import Cohort, Labels
from cutline.core.data.estimate import Estimate, divide
from cutline.core.decision.decision import Decision
from cutline.core.policy.conditions import Values
from cutline.core.policy.policy import Policy, left_out_values, values_of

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


@dataclass(frozen=True, eq=False)
class ActedOn:
    """Rows whose outcomes are all known, or all missing."""

    are_known: bool
    people: Sequence[Floats]
    """For each action, the people in each row who get it."""
    factors: Sequence[Labels]


def rows_under(decision: Decision, policy: Policy, early: Cohort | None) -> list[ActedOn]:
    """The outcomes of the `early` rows are not counted yet."""

    def people(values: Values, weight: Floats | None) -> list[Floats]:
        return [x * (1.0 if weight is None else weight) for x in policy.members(values)]

    cohort, known = decision.analysis.cohort, decision.sample.rows()
    found = [ActedOn(True, people(values_of(known), known.weight), known.factors)]
    if (lost := cohort.left_out) is not None:
        values = left_out_values(cohort, lost)
        # With a score and an outcome, a row was left out for its time, so its outcome is no use.
        is_missing = ~lost.known | ~np.isnan(values.levels[0])
        acted = [each * is_missing for each in people(values, lost.weight)]
        found.append(ActedOn(False, acted, lost.factors))
    if early:
        found.append(ActedOn(False, people(values_of(early), early.weight), early.factors))
    return found


def by_action(rows: Sequence[ActedOn]) -> tuple[Followed, ...]:
    counts = np.zeros((len(rows[0].people), 2))
    for each in rows:
        counts[:, int(not each.are_known)] += [people.sum() for people in each.people]
    return tuple(starmap(Followed, counts.tolist()))


def by_group(cohort: Cohort, rows: Sequence[ActedOn]) -> dict[str, tuple[Followed, ...]]:
    """By the label of each group in which anyone gets an action."""
    counts: dict[str, Floats] = defaultdict(lambda: np.zeros((len(rows[0].people), 2)))
    for each in rows:
        for factor in (x for x in each.factors if not x.are_sites):
            sums = [np.bincount(factor.codes, x, len(factor.names)) for x in each.people]
            for name, people in zip(factor.names, np.transpose(sums), strict=True):
                if people.any():
                    counts[cohort.group_label(factor, name)][:, int(not each.are_known)] += people
    return {name: tuple(starmap(Followed, each.tolist())) for name, each in counts.items()}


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
