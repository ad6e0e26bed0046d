"""The share of people whose outcome is known (who were verified), along the primary score."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cutline.core.arrays import Floats, Integers
from cutline.core.caching import cached, lazy
from cutline.core.data.cohort import Cohort, Levels
from cutline.core.data.units import Units
from cutline.core.errors import CutlineError

MOST_RANGES = 20_000
CLEAR = 16.0
"""A G statistic that the best of all splits reaches by chance in about 1% of files, or fewer."""
MATERIAL = 1.05
"""A smaller ratio of the shares verified moves sensitivity by about a point at most."""
STEP = 8.0
"""The statistic from which strata part at a step. A needless split costs little, so it is low."""
FEW_SCORES = 12
MOST_STRATA, VERIFIED_IN_STRATUM, VERIFIED_BESIDE_STEP = 32, 25, 5


@dataclass(frozen=True, eq=False)
class Verification:
    """The people in ascending ranges of the score. Each distinct score has its own, if they fit."""

    units: Units
    levels: Floats
    """The lowest in each range."""
    verified: Floats
    people: Floats

    @classmethod
    def of(cls, units: Units, known: list[Levels], unknown: Levels) -> Self:
        levels = np.unique(np.concatenate([each.levels for each in (*known, unknown)]))
        levels = levels[:: -(-len(levels) // MOST_RANGES)].astype(np.float64)
        verified = np.sum([each.people_in(levels) for each in known], axis=0)
        return cls(units, levels, verified, verified + unknown.people_in(levels))

    @lazy
    def depends_on_score(self) -> bool:
        """Whether some split of the score parts clearly and materially different shares."""
        statistic, verified, people = _splits(self.verified, self.people)
        shares = verified / people
        is_material = shares.max(axis=0) >= MATERIAL * shares.min(axis=0)
        return bool(np.any((statistic >= CLEAR) & is_material))

    @lazy
    def strata(self) -> Floats:
        """The lowest level of each stratum, within which P(verified) is taken as constant."""
        starts: Integers | list[int] = np.append(0, np.flatnonzero(self.verified)[1:])
        if len(self.levels) > FEW_SCORES:
            least = max(VERIFIED_IN_STRATUM, self.verified.sum() / MOST_STRATA)
            starts = _strata(self.verified, self.people, least, self.people.sum() / 20)
        return self.levels[starts]

    def require_overlap(self) -> None:
        """Refuses a long run of scores in which nobody was verified, since nobody stands for them.

        The limit is a fifth of the people, and less at the two ends, the top holding most cases.
        """
        total, held = self.people.sum(), np.flatnonzero(self.verified)
        starts, stops = np.append(0, held + 1), np.append(held, len(self.levels))
        below = np.append(0, np.cumsum(self.people))
        runs, limits = below[stops] - below[starts], np.full(len(starts), total / 5)
        limits[[0, -1]] = np.clip(30, [total / 10, total / 50], total / 5)
        if runs[worst := int(np.argmax(runs / limits))] > limits[worst]:
            ends = self.levels[[starts[worst], stops[worst] - 1]]
            low, high = sorted(map(self.units.own_of_level, ends))
            scores = f"{low:.4g}" if low == high else f"{low:.4g} to {high:.4g}"
            raise CutlineError(
                f"No outcome is known for any of the {runs[worst]:,.10g} people who scored "
                f"{scores}, so no weights can stand in for them.",
                "Follow up a sample of them, or do without {correct_verification:True}.",
            )


@cached
def verification_of(cohort: Cohort) -> Verification | None:
    """None if the outcome is known for everyone who has a score."""
    if (unknown := cohort.left_out_levels(known=False)) is None:
        return None
    return Verification.of(cohort.scores[0].units, known_levels(cohort), unknown)


def known_levels(cohort: Cohort) -> list[Levels]:
    """Everyone whose outcome is known, with those who were left out for another reason."""
    analysed = Levels(cohort.scores[0].levels, cohort.weight)
    return list(filter(None, (analysed, cohort.left_out_levels(known=True))))


def _splits(verified: Floats, people: Floats) -> tuple[Floats, Floats, Floats]:
    """For a split between each two ranges: the G statistic, and the counts below and above."""

    def sides(counts: Floats) -> Floats:
        return np.array([np.cumsum(counts)[:-1], np.cumsum(counts[::-1])[-2::-1]])

    def log_likelihood(hits: Floats, trials: Floats) -> Floats:
        cells = np.array([hits, trials - hits])
        return np.asarray((cells * np.log((cells / trials).clip(1e-300))).sum(axis=0))

    if len(people) < 2:
        return np.zeros(0), np.ones((2, 0)), np.ones((2, 0))
    hits, trials = sides(verified), sides(people)
    apart = log_likelihood(hits, trials).sum(axis=0)
    return 2 * (apart - log_likelihood(verified.sum(), people.sum())), hits, trials


def _strata(verified: Floats, people: Floats, least: float, many: float) -> list[int]:
    """Binary segmentation at each step in the share verified, and then halving.

    A half keeps `least` verified people. One side of a step needs few, or one among `many` people.
    """
    statistic, hits, trials = _splits(verified, people)
    stands = (hits >= VERIFIED_BESIDE_STEP) | ((hits > 0) & (trials >= many))
    steps, smaller = np.where(stands.all(axis=0), statistic, 0), hits.min(axis=0)
    if steps.max(initial=0) < STEP and smaller.max(initial=0) < least:
        return [0]
    at = int(np.argmax(steps if steps.max() >= STEP else smaller)) + 1
    lower, upper = (_strata(verified[x], people[x], least, many) for x in np.s_[:at, at:])
    return [*lower, *(at + start for start in upper)]
