"""What fitted cut-offs truly do, against what Cutline says of them."""

import math
from dataclasses import replace

import numpy as np

from cutline.core.data.cohort import Cohort, Score
from cutline.core.data.estimate import TIE
from cutline.core.data.units import Units
from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.alternatives import chosen
from cutline.core.decision.comparing.equivalent import equally_good
from cutline.core.decision.decision import decide
from cutline.core.decision.rules.catalogue import parse_rule
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import analyse_in_stages
from cutline.core.options import Settings
from cutline.core.policy.counts import Confusion
from cutline.core.policy.preference import Preference
from tests.simulation import world
from tests.simulation.world import CUTOFF, RATIO, WORLD

LOGITS, CASES, CONTROLS = WORLD.grid()
ABOVE = [np.cumsum(each[::-1])[::-1] for each in (CASES, CONTROLS)]


def truth(level, step=0.0):
    """The population's counts. With a `step`, scores are rounded down to its multiples."""
    level = np.ceil(level / step - 1e-9) * step if step else level
    tp, fp = (float(np.interp(level, LOGITS, each, right=0)) for each in ABOVE)
    return Confusion(tp, fp, CASES.sum(), CONTROLS.sum())


def analysed(size, run, step=0.0, *, censored=False, replicates=0):
    """Ready to resample, but without the fits that take most of the time."""
    rng, follow_up = np.random.default_rng([3, size, run]), None
    logits, event = WORLD.sample(rng, size)
    if censored:
        event, follow_up = world.censored(rng, logits)
    scores = Score("score", np.floor(logits / step) * step if step else logits, Units("raw"))
    cohort = Cohort(event, (scores,), follow_up=follow_up)
    analysis = next(analyse_in_stages(cohort, Settings(bootstrap=replicates, seed=run)))
    sample = analysis.reported
    if replicates:
        resampler, _ = sample.estimator.bootstrap(
            cohort, sample.rows, sample.settings, lambda: None
        )
        sample = replace(sample, resampler=resampler)
    return replace(analysis, reported=sample, choosing=sample)


def decided(analysis, rule):
    step = Step(Preference.of_ratio(RATIO), rule=parse_rule(rule))
    return decide(analysis, Choice((step,), settings=analysis.settings))


def bounds_held(rule, size, runs, step=0.0):
    """The mean chance that is stated, how often the bound holds, and the other rate's true mean."""
    asked, results = parse_rule(rule), []
    rate = asked.definition.measure
    other = "specificity" if rate == "sensitivity" else "sensitivity"
    for run in range(runs):
        decision = decided(analysed(size, run, step), rule)
        real = truth(decision.cutoff.level, step)
        held = getattr(real, rate) >= asked.bound
        results.append((chosen(decision).chance_met, held, getattr(real, other)))
    return np.mean(results, axis=0)


def optimism(rule, size, runs, step=0.0, *, censored=False):
    """In net benefit per 1,000: the real optimism, its standard error, and the correction."""
    real, corrections = [], []
    for run in range(runs):
        decision = decided(analysed(size, run, step, censored=censored, replicates=20), rule)
        model, gaps = decision.analysis.primary, []
        # Luck at a cut-off fixed in advance averages to zero; taking it off cancels noise.
        for level in (decision.cutoff.level, CUTOFF):
            gaps.append(model.at(level).net_benefit(RATIO) - truth(level, step).net_benefit(RATIO))
        real.append(1000 * (gaps[0] - gaps[1]))
        corrections.append(1000 * decision.optimism(0, decision.cutoff))
    return np.nanmean(real), np.nanstd(real) / math.sqrt(runs), np.mean(corrections)


def coverage(rule, size, runs, step=0.0, keys=("sensitivity", "specificity", "ppv", "net_benefit")):
    """For each measure, how often the plain interval holds the truth, and the shifted one."""
    hits = {key: [] for key in keys}
    for run in range(runs):
        try:
            decision = decided(analysed(size, run, step, replicates=500), rule)
        except CutlineError:
            continue
        real, point = truth(decision.cutoff.level, step), decision.point
        points = point.uncorrected, point
        for key in keys:
            value = real.net_benefit(RATIO) if key == "net_benefit" else getattr(real, key)
            hits[key].append([x.estimate(key).low <= value <= x.estimate(key).high for x in points])
    return {key: np.mean(each, axis=0) for key, each in hits.items()}


def bounds_broken(size, runs):
    """Under censoring: the decisions made, and those whose reported counts break their bound."""
    rules = "min-sensitivity:0.9", "min-specificity:0.8", "min-ppv:0.3", "max-flagged:0.2"
    broken = []
    for run in range(runs):
        analysis = analysed(size, run, censored=True)
        for rule in map(parse_rule, rules):
            try:
                value = decided(analysis, str(rule)).point.value(rule.definition.measure)
            except CutlineError:
                continue
            sign = -1 if rule.key == "max-flagged" else 1
            broken.append(not sign * (value - rule.bound) >= -TIE)
    return len(broken), sum(broken)


def equal_cutoffs(size, runs):
    """True losses in 100 cases: at the worse end of the equally good, and at the sample's best."""
    best, losses = truth(CUTOFF).net_benefit(RATIO), []
    for run in range(runs):
        decision = decided(analysed(size, run), "min-cost")
        if span := equally_good(decision):
            levels = span.low, span.high, decision.cutoff.level
            low, high, own = (truth(each).net_benefit(RATIO) for each in levels)
            losses.append((best - min(low, high), best - own))
    return 100 * np.mean(losses, axis=0) / CASES.sum()


def scores_of(step):
    return "tied" if step else "continuous"


def report(runs):
    """Passes if sure cut-offs hold often enough, and no bound is broken in its own sample."""
    failed = False
    print(f"\n{'Bound':24}{'n':>6}{'Scores':>12}{'Stated':>8}{'Held':>8}  Other rate")
    for rule, size, step in (
        ("min-sensitivity:0.95", 1000, 0),
        ("min-sensitivity:0.99", 1000, 0),
        ("min-sensitivity:0.95", 1000, 1),
        ("min-specificity:0.9", 1000, 0),
        ("sure-sensitivity:0.95", 1000, 0),
        ("sure-sensitivity:0.95", 1000, 1),
        ("sure-specificity:0.9", 1000, 0),
    ):
        stated, held, other = bounds_held(rule, size, runs, step)
        print(f"{rule:24}{size:6}{scores_of(step):>12}{stated:8.1%}{held:8.1%}{other:8.1%}")
        failed |= rule.startswith("sure") and not world.is_rare(1 - held, runs)
    print(f"\n{'Optimism per 1,000':24}{'n':>6}{'Scores':>12}{'Real':>14}  Correction")
    for rule, size, step in (
        *(("min-cost", size, step) for step in (0, 1) for size in (500, 2000, 10_000)),
        *((rule, 500, 0) for rule in ("youden", "recalibrated", "min-sensitivity:0.9")),
    ):
        real, error, correction = optimism(rule, size, max(runs // 2, 2), step)
        print(f"{rule:24}{size:6}{scores_of(step):>12}{real:8.2f} ± {error:.2f}{correction:8.2f}")
    real, error, correction = optimism("min-cost", 500, max(runs // 5, 2), censored=True)
    print(f"{'min-cost':24}{500:6}{'censored':>12}{real:8.2f} ± {error:.2f}{correction:8.2f}")
    print(f"\n{'Coverage, plain → shifted':24}")
    for rule, size, step in (
        ("min-cost", 300, 0),
        ("min-cost", 1000, 0),
        ("min-cost", 300, 1),
        ("youden", 300, 0),
        ("min-ppv:0.3", 300, 0),
    ):
        found = coverage(rule, size, max(runs // 2, 2), step)
        cells = "  ".join(
            f"{key} {plain:.1%} → {moved:.1%}" for key, (plain, moved) in found.items()
        )
        print(f"{rule:24}{size:6}{scores_of(step):>12}  {cells}")
    print(f"\n{'Cases lost in 100':18}{'Worse end':>12}{'Best in sample':>16}")
    for size in (500, 2000, 10_000):
        worse, own = equal_cutoffs(size, max(runs // 2, 2))
        print(f"{size:18}{worse:12.1f}{own:16.1f}")
    made, broken = bounds_broken(300, max(runs // 20, 1))
    print(f"\nWith censoring, {broken} of {made} decisions broke their own bound.")
    return not (failed or broken)
