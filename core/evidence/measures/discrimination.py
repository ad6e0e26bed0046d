"""How well a score ranks cases above controls. Each formula takes one table or many replicates."""

import math
from collections.abc import Callable

import numpy as np

from cutline.core.arrays import Booleans, Floats, Numbers
from cutline.core.data.cohort import Score
from cutline.core.data.estimate import Estimate, divide, normal
from cutline.core.evidence.measures.matmul import dot
from cutline.core.evidence.tables.sorted_scores import BLOCK, Corners, ScoreTable, SortedScores
from cutline.core.evidence.tables.threads import in_blocks

PARTIAL_FROM = 0.8
NO_VARIANCE = 1e-26
"""Less than this is rounding noise."""


def auroc(corners: Corners) -> Numbers:
    """The chance that a case outscores a control, a tie counting one half."""
    beaten_by = dot(corners.found, corners.fp) + dot(corners.found, corners.fp_above)
    return np.clip(1 - divide(beaten_by, 2 * corners.cases * corners.controls), 0, 1)


def _sum_over(
    corners: Corners, term: Callable[[Floats, Floats, Floats, Floats], Floats]
) -> Numbers:
    """The sum of `term(found, tp, fp, fp_above)`, in blocks that fit the processor's cache."""
    columns = corners.found, corners.tp, corners.fp, corners.fp_above
    width = max(BLOCK // np.size(corners.cases), 1)
    total = np.zeros(np.shape(corners.cases))
    for start in range(0, len(corners.levels), width):
        total += term(*(each[..., start : start + width] for each in columns)).sum(axis=-1)
    return total[()]


def partial_auroc(corners: Corners) -> Numbers:
    """The area under specificity between sensitivities of 0.8 and 1, not standardised."""
    start = PARTIAL_FROM * np.asarray(corners.cases)[..., None]

    def beaten_by(found: Floats, tp: Floats, fp: Floats, fp_above: Floats) -> Floats:
        inside = np.minimum(found, (tp - start).clip(0))
        share = inside / np.maximum(found, 1e-300)
        return np.asarray(inside * (fp - (fp - fp_above) * share / 2))

    return (
        1 - PARTIAL_FROM - divide(_sum_over(corners, beaten_by), corners.cases * corners.controls)
    )


def average_precision(corners: Corners) -> Numbers:
    """The mean, over cases, of the precision at each case's own score."""
    precision = corners.tp + corners.fp
    np.divide(corners.tp, precision, out=precision, where=precision > 0)
    return divide(dot(corners.found, precision), corners.cases)


def auprc(corners: Corners, case_weight: float = 1.0) -> Numbers:
    """The area by Davis and Goadrich (ICML 2006): trapezoids one case wide through each tie.

    After x of a tie's cases the precision is (tp + x) / (a (c + x)), where a is the people per
    case in the tie and c those above it over a. Its sum is a difference of digammas.
    """

    def areas(found: Floats, tp: Floats, fp: Floats, fp_above: Floats) -> Floats:
        cases, tp_above = found / case_weight, (tp - found) / case_weight
        above = tp_above + fp_above / case_weight
        a = 1 + (fp - fp_above) / found
        c = above / a
        heights = (cases + (tp_above - c) * _harmonic(c, cases)) / a
        last = tp / (tp + fp)
        first = np.where(above > 0, tp_above / above, last)
        return np.where(found > 0, heights + (first - last) / 2, 0)

    with np.errstate(divide="ignore", invalid="ignore"):
        return divide(_sum_over(corners, areas), corners.cases / case_weight)


def _harmonic(start: Floats, terms: Floats) -> Floats:
    """The sum of 1 / (start + x) for x from 1 to `terms`: one term, unless cases are tied."""
    from scipy.special import digamma

    sums: Floats = terms / (start + 1)
    tied = (terms != 0) & (terms != 1)
    first = start[tied] + 1
    sums[tied] = digamma(first + terms[tied]) - digamma(first)
    return sums


def isotonic_brier(corners: Corners) -> Numbers:
    """The Brier score after isotonic regression, whose blocks are the sides of the ROC hull."""
    table, step = corners.hull
    tp, fp = (np.atleast_2d(x)[table, step] for x in (corners.tp, corners.fp))
    follows = np.diff(table, prepend=-1) == 0
    cases, controls = (x - np.roll(x, 1) * follows for x in (tp, fp))
    sums = np.bincount(table, cases * controls / (cases + controls), np.size(corners.cases))
    return sums.reshape(np.shape(corners.cases)) / (corners.cases + corners.controls)


def delong(corners: Corners, confidence: float) -> Estimate:
    """AUROC with DeLong's interval, from real counts."""
    area, pairs = float(auroc(corners)), min(corners.cases, corners.controls)
    if pairs <= 1:
        return Estimate(area)
    return auroc_interval(area, delong_variance(corners), pairs, confidence)


def delong_variance(corners: Corners) -> float:
    """Of the AUROC (DeLong et al., Biometrics 1988). It takes two people of each outcome."""
    area, cases, controls = float(auroc(corners)), corners.cases, corners.controls
    if min(cases, controls) <= 1:
        return math.nan
    of_cases = dot(
        corners.found, (1 - area - (corners.fp + corners.fp_above) / (2 * controls)) ** 2
    )
    between = np.append(corners.fp_above[1:], controls) - corners.fp
    of_controls = corners.fp_above[0] * area**2 + dot(between, (corners.tp / cases - area) ** 2)
    if (tied := corners.fp - corners.fp_above).any():
        of_controls += dot(tied, ((corners.tp - corners.found / 2) / cases - area) ** 2)
    return float(of_cases / (cases - 1) / cases + of_controls / (controls - 1) / controls)


def auroc_interval(area: float, variance: float, pairs: float, confidence: float) -> Estimate:
    """`pairs` is the number of people with the rarer outcome."""
    if variance < NO_VARIANCE:
        # The variance is 0 when all pairs rank alike. Use the Clopper-Pearson bound for that many
        # independent pairs that all agree.
        alike = ((1 - confidence) / 2) ** (1 / pairs)
        return Estimate(area, area * alike, 1 - (1 - area) * alike)
    wide = normal(area, float(variance), confidence)
    return Estimate(area, max(wide.low, 0.0), min(wide.high, 1.0))


def placements(table: ScoreTable, score: Score, event: Booleans) -> Floats:
    """DeLong's placement values: the share of the other outcome ranked rightly against a row."""
    levels = score.levels.astype(np.float64, copy=False)
    result = np.empty(len(levels))
    cases, controls = np.flatnonzero(event), np.flatnonzero(~event)
    result[cases] = 1 - _shares_above(table.controls, levels[cases])
    result[controls] = _shares_above(table.cases, levels[controls])
    return result


def _shares_above(scores: SortedScores, levels: Floats) -> Floats:
    """The share of the people who score above each level, a tie counting one half."""

    def of_block(block: Floats) -> Floats:
        # Searching in sorted order is several times faster than at random, sort included.
        order, shares = np.argsort(block), np.empty(len(block))
        shares[order] = np.add(*scores.around(block[order])) / (2 * scores.total)
        return shares

    return in_blocks(of_block, levels, 16 * BLOCK)


def paired_delong(
    gaps: Floats, event: Booleans, weight: Floats | None, confidence: float
) -> tuple[Estimate, float]:
    """The difference of two AUROCs on the same rows, and its two-sided p, from placement gaps."""
    variance = mean = 0.0
    for rows in (event, ~event):
        weights = None if weight is None else weight[rows]
        size = float(np.count_nonzero(rows) if weights is None else weights.sum())
        mean = float(np.average(gaps[rows], weights=weights))
        spread = float(np.average((gaps[rows] - mean) ** 2, weights=weights))
        variance += spread / (size - 1) if size > 1 else math.nan
    if variance < NO_VARIANCE:
        return Estimate(round(mean, 12) + 0.0), two_sided_p(mean, variance)
    return normal(mean, variance, confidence), two_sided_p(mean, variance)


def two_sided_p(difference: float, variance: float) -> float:
    if variance < NO_VARIANCE:
        return 1.0 if abs(difference) < 1e-12 else math.nan
    return math.erfc(abs(difference) / math.sqrt(2 * variance))
