"""The ROC and precision-recall curves with every corner. Renderers thin them for the view."""

from dataclasses import dataclass

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.evidence.tables.sorted_scores import Corners

TIE_DETAIL = 48
LONG_TIE = 0.001
"""As a share of the cases."""


@dataclass(frozen=True, eq=False)
class Curve:
    """Points in the order of ascending x, at single precision to halve their memory."""

    x: Floats
    y: Floats


def _corners(before: Floats, after: Floats, total: float) -> Floats:
    shares = np.empty(2 * len(after) + 2, dtype=np.float32)
    shares[0], shares[-1] = 0, 1
    np.divide(before, total, out=shares[1:-1:2], casting="same_kind")
    np.divide(after, total, out=shares[2:-1:2], casting="same_kind")
    return shares


def roc_curve(corners: Corners) -> Curve:
    x = _corners(corners.fp_above, corners.fp, corners.controls)
    return Curve(x, _corners(np.append(0, corners.tp[:-1]), corners.tp, corners.cases))


def precision_recall_curve(roc: Curve, prevalence: float) -> Curve:
    """A tie is a straight line in ROC space but an arc here, so long ones get extra points."""
    rate, recall = roc.x, roc.y
    ties = np.flatnonzero((np.diff(recall) > LONG_TIE) & (rate[1:] > rate[:-1]))
    if len(ties):
        # Dense at the start, where precision changes fastest.
        shares = (np.arange(1, TIE_DETAIL) / TIE_DETAIL) ** 3
        places = np.repeat(ties + 1, len(shares))
        rate, recall = (
            np.insert(x, places, (x[ties, None] + np.outer(x[ties + 1] - x[ties], shares)).ravel())
            for x in (rate, recall)
        )
    start = int(recall.searchsorted(0, side="right"))
    rate, recall = rate[start:], recall[start:]
    precision = rate * ((1 - prevalence) / prevalence)
    precision += recall
    return Curve(recall, np.divide(recall, precision, out=precision))
