"""How often the 95% intervals hold the truth when each person has several rows."""

from collections import defaultdict

import numpy as np

from cutline.core.data.cohort import Cohort, Labels, Score
from cutline.core.data.units import Units, expit
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import decide
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.evidence.analysis import analyse
from cutline.core.options import Settings
from cutline.core.policy.preference import Preference
from cutline.core.report.warnings.checks import caveats
from tests.simulation.coverage import NOISE, true_values
from tests.simulation.world import CUTOFF, RATIO, REQUIRED, WORLD, decided_without_fits, is_rare

PEOPLE = 1000
ROWS = (2, 5, 20)
FEW_PEOPLE, HIGH_RATIO, LOW = 200, 75, 0.025
"""Below that cut-off the mean risk is 1.44%, just above the 1 in 76 that is worth acting on."""
NAIVE = "AUROC, as if independent"


def cohort_of(rng, rows):
    logits, event, person = WORLD.repeats(rng, PEOPLE, rows)
    noisy = logits + rng.normal(0, NOISE, PEOPLE)[person]
    scores = Score("true", expit(logits), Units()), Score("noisy", expit(noisy), Units())
    return Cohort(event, scores, person=person)


def intervals(rng, rows, seed):
    cohort = cohort_of(rng, rows)
    decision = decided_without_fits(cohort, Settings(bootstrap=1000, seed=seed))
    point, comparison, sample = decision.point, decision.comparison, decision.sample
    (difference,) = sample.estimator.auroc_differences(cohort, sample.models, (), 0.95)
    alone = decided_without_fits(Cohort(cohort.event, cohort.scores[:1]), Settings(bootstrap=20))
    return {
        "AUROC": point.model.auroc(0.95),
        "Sensitivity": point.estimate("sensitivity"),
        "Specificity": point.estimate("specificity"),
        "PPV": point.estimate("ppv"),
        "Net benefit": point.estimate("net_benefit"),
        "Paired AUROC difference": difference.estimate,
        "Paired net-benefit difference": comparison.difference(*comparison.policies[:2]),
        NAIVE: alone.point.model.auroc(0.95),
    }


def truths():
    found, alarms, cases = WORLD.flagged(CUTOFF)
    return true_values() | {
        "Specificity": 1 - alarms / (1 - cases),
        "PPV": found / (found + alarms),
        "Paired AUROC difference": WORLD.auroc() - WORLD.auroc(NOISE),
        NAIVE: WORLD.auroc(),
    }


def false_warnings(rng, rows, seed):
    """With true risks, and three groups that are alike."""
    cohort = cohort_of(rng, rows)
    groups = Labels(("a", "b", "c"), cohort.person % 3)
    cohort = Cohort(cohort.event, cohort.scores[:1], factors=(groups,), person=cohort.person)
    settings = Settings(bootstrap=0, seed=seed)
    choice = Choice(settings=settings).preferring(Preference.of_ratio(RATIO))
    codes = {each.code for each in caveats(decide(analyse(cohort, settings), choice))}
    return {code: code in codes for code in ("miscalibrated", "group-gap", "group-harm")}


def false_verdict(rng, rows, seed):
    """Whether a cut-off that misses few is called clearly better than everyone, which it is not.

    Each person has one outcome, and scores that vary a little.
    """
    logits, event = WORLD.sample(rng, FEW_PEOPLE)
    person = np.repeat(np.arange(FEW_PEOPLE), rows)
    risks = expit(logits[person] + rng.normal(0, 0.2, len(person)))
    cohort = Cohort(event[person], (Score("risk", risks, Units()),), person=person)
    decision = decided_without_fits(cohort, Settings(bootstrap=1000, seed=seed))
    choice = decision.choice.preferring(Preference.of_ratio(HIGH_RATIO))
    comparison = decide(
        decision.analysis, choice.with_step(rule=FIXED, thresholds=(LOW,))
    ).comparison
    return comparison.chance(comparison.policies[0]) >= 0.95


def report(runs):
    """Passes if every coverage is as required, and every false warning is rare."""
    true, shares, fewer = truths(), defaultdict(list), max(runs // 4, 1)
    warned = defaultdict(list)
    for rows in ROWS:
        hits, warnings = defaultdict(list), defaultdict(list)
        for run in range(runs):
            for name, found in intervals(np.random.default_rng([7, rows, run]), rows, run).items():
                hits[name].append(found.low <= true[name] <= found.high)
        for run in range(fewer):
            for code, was in false_warnings(
                np.random.default_rng([8, rows, run]), rows, run
            ).items():
                warnings[code].append(was)
            is_false = false_verdict(np.random.default_rng([9, rows, run]), rows, run)
            warnings["falsely better than everyone"].append(is_false)
        for results, gathered in ((hits, shares), (warnings, warned)):
            for name, each in results.items():
                gathered[name].append(float(np.mean(each)))
    print(f"{PEOPLE:,} people; {runs:,} runs for coverage, and {fewer:,} for false warnings\n")
    print(f"{'Rows for each person':32}" + "".join(f"{rows:>8}" for rows in ROWS))
    for name, each in (shares | warned).items():
        print(f"{name:32}" + "".join(f"{share:8.1%}" for share in each))
    del shares[NAIVE]
    is_covered = all(REQUIRED[0] <= x <= REQUIRED[1] for each in shares.values() for x in each)
    return is_covered and all(is_rare(x, fewer) for each in warned.values() for x in each)
