"""What new rows can show while all their known outcomes are alike, as when nobody is a case."""

import numpy as np

from cutline.core.arrays import Booleans
from cutline.core.records.checking.drift import share_known
from cutline.core.records.monitoring.awaited import ENOUGH_KNOWN
from cutline.core.records.monitoring.monitor import DatedRows
from cutline.core.records.record import Record


def shares_shown(record: Record, rows: DatedRows, due: Booleans) -> dict[str, tuple[float, float]]:
    """The successes and trials of each share that the rows `due` have enough outcomes for.

    Where people repeat, each counts as one trial, which errs towards a wide interval.
    """
    weight = due * (1.0 if rows.weight is None else rows.weight)
    trials = {"ppv": rows.flagged, "npv": ~rows.flagged}
    if rows.known[due].all() and all(each.any() for each in trials.values()):
        trials |= {"sensitivity": rows.event, "specificity": ~rows.event}
    found = {}
    for key, among in trials.items():
        size = float(weight @ (known := among & rows.known))
        if size and size >= ENOUGH_KNOWN * share_known(record) * (weight @ among):
            share = float(weight @ (known & (rows.flagged == rows.event))) / size
            if rows.person is not None:
                size = len(np.unique(rows.person[known & due]))
            found[key] = share * size, size
    return found
