"""Variances for rows in clusters. Each argument has a value, or a row, for each cluster."""

import math

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.evidence.measures.matmul import dot


def of_ratio(top: Floats, bottom: Floats) -> float:
    """Of sum(top) / sum(bottom), by linearisation. NaN with under two clusters."""
    if (clusters := np.count_nonzero(bottom)) < 2:
        return math.nan
    residuals = top - bottom * (top.sum() / bottom.sum())
    return float(clusters / (clusters - 1) * dot(residuals, residuals) / bottom.sum() ** 2)


def placement_sums(cases: Floats, controls: Floats) -> tuple[Floats, Floats]:
    """Each cluster's sum of DeLong's placements less the AUROC, over its cases and its controls.

    The columns are ascending cells. Each sum is divided by the number of such rows in all.
    """
    case_shares, control_shares = (x.sum(axis=0) / x.sum() for x in (cases, controls))
    beats = np.cumsum(control_shares) - control_shares / 2
    beaten_by = 1 - np.cumsum(case_shares) + case_shares / 2
    area = dot(case_shares, beats)
    return dot(cases, beats - area) / cases.sum(), dot(controls, beaten_by - area) / controls.sum()


def of_auroc(sums: tuple[Floats, Floats], cases: Floats, controls: Floats) -> float:
    """By Obuchowski (Biometrics 1997), from `placement_sums` or from the difference of two."""
    (u, v), sizes = sums, [int(np.count_nonzero(x)) for x in (cases, controls, cases + controls)]
    if min(sizes) < 2:
        return math.nan
    terms = dot(u, u), dot(v, v), 2 * dot(u, v)
    return float(sum(size / (size - 1) * term for size, term in zip(sizes, terms, strict=True)))


def calibration_effect(cases: Floats, controls: Floats) -> float:
    """The design effect of observed less expected cases, given the cell. It is at least 1."""
    rows = cases + controls
    risks = cases.sum(axis=0) / rows.sum(axis=0)
    residuals = cases.sum(axis=1) - dot(rows, risks)
    if_independent = float(dot(rows.sum(axis=0), risks * (1 - risks)))
    return max(float(dot(residuals, residuals)) / if_independent, 1.0) if if_independent else 1.0
