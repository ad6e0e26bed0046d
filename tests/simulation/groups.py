"""The closed-form intervals of a group's measures, and its verdicts among many groups."""

from collections import defaultdict

import numpy as np

from cutline.core.data.cohort import Cohort, Labels, Score
from cutline.core.data.units import Units, expit
from cutline.core.evidence.analysis import analyse
from cutline.core.options import Settings
from tests.evidence.samples import decision_of
from tests.simulation.world import is_rare

SIZES = (100, 300, 2000)
KEYS = ("auroc", "average_precision", "oe_ratio", "calibration_slope", "brier")
LEAST = 0.88
COLUMNS, GROUPS = 3, 8


def groups_of(rng, people, groups):
    risks = expit(rng.normal(-2.2, 1.2, people * groups))
    labels = Labels(tuple(map(str, range(groups))), np.arange(len(risks)) // people)
    event = rng.random(len(risks)) < risks
    cohort = Cohort(event, (Score("risk", risks, Units()),), factors=(labels,))
    return analyse(cohort, Settings(bootstrap=0)).groups


def false_verdicts(rng):
    """The score is noise and the costs are at the prevalence, so nothing helps or harms."""
    people, names = 4000, tuple(map(str, range(GROUPS)))
    factors = tuple(
        Labels(names, rng.integers(GROUPS, size=people), str(x)) for x in range(COLUMNS)
    )
    score = Score("noise", rng.random(people) * 0.4, Units())
    analysis = analyse(
        Cohort(rng.random(people) < 0.2, (score,), factors=factors), Settings(None, 0.95, 0)
    )
    verdicts = {each.verdict for each in decision_of(analysis, 4).groups}
    return "helped" in verdicts, "harmed" in verdicts


def report(runs):
    (everyone,) = groups_of(np.random.default_rng(0), 4_000_000, 1)
    truths, shares = everyone.fits[0].measures, defaultdict(list)
    for people in SIZES:
        groups = groups_of(np.random.default_rng([10, people]), people, runs)
        for key in KEYS:
            found = [x for group in groups if (x := group.fits[0].measures[key]).has_interval]
            shares[key].append(np.mean([x.low <= truths[key].value <= x.high for x in found]))
    print(f"{runs:,} groups of each size\n\n{'People':24}" + "".join(f"{x:>8}" for x in SIZES))
    for key, each in shares.items():
        print(f"{key:24}" + "".join(f"{share:8.1%}" for share in each))
    fewer = max(runs // 2, 1)
    wrong = np.mean([false_verdicts(np.random.default_rng([11, x])) for x in range(fewer)], axis=0)
    print(f"\nOf {fewer:,} runs with {COLUMNS} columns of {GROUPS} groups and no true effect:")
    print(f"some group is helped in {wrong[0]:.1%}, and harmed in {wrong[1]:.1%}")
    return min(map(min, shares.values())) >= LEAST and all(is_rare(x, fewer) for x in wrong)
