"""Keeping the complete rows, and counting the others by reason and outcome."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.core.arrays import Booleans
from cutline.core.data.cohort import Cohort, Exclusion, Labels, Unresolved
from cutline.core.errors import CutlineError
from cutline.core.reading.cells.spelling import quoted, spell


@dataclass(frozen=True, eq=False)
class Gap:
    """The rows that lack something."""

    reason: str
    rows: Booleans


@dataclass(frozen=True, eq=False)
class Rows:
    """Every row of a file, complete or not."""

    everyone: Cohort
    known: Booleans
    """Whose outcome is known."""
    gaps: Sequence[Gap]

    def complete(self, part: Booleans | None = None, part_name: str | None = None) -> Cohort:
        everyone = self.everyone
        kept = np.ones(len(self.known), bool) if part is None else part.copy()
        if everyone.weight is not None:
            kept &= everyone.weight > 0
        unresolved = self._unresolved(kept)
        exclusions = []
        for gap in self.gaps:
            if gap.rows.any() and (lost := kept & gap.rows).any():
                exclusions.append(self._exclusion(gap.reason, lost))
                kept &= ~lost
        cohort = everyone if kept.all() else everyone.take(kept)
        cohort = replace(
            cohort,
            factors=tuple(map(_without_empty, cohort.factors)),
            unresolved=unresolved,
            origin=replace(everyone.origin, exclusions=tuple(exclusions)),
        )
        _refuse_unusable(cohort, "" if part_name is None else f" in the part {quoted(part_name)}")
        return cohort

    def _exclusion(self, reason: str, lost: Booleans) -> Exclusion:
        event, weight = self.everyone.event, self.everyone.weight

        def people(rows: Booleans) -> float:
            return int(np.count_nonzero(rows)) if weight is None else float(weight[rows].sum())

        controls = lost & self.known & ~event
        return Exclusion(reason, people(lost & event), people(controls), people(lost & ~self.known))

    def _unresolved(self, among: Booleans) -> Unresolved | None:
        scores, weight = self.everyone.scores, self.everyone.weight
        if not scores or self.known.all():
            return None
        rows = among & ~self.known & ~np.isnan(scores[0].values)
        if not rows.any():
            return None
        return Unresolved(scores[0].values[rows], None if weight is None else weight[rows])


def _without_empty(groups: Labels) -> Labels:
    present = np.bincount(groups.codes, minlength=len(groups.names)) > 0
    names = tuple(name for name, kept in zip(groups.names, present, strict=True) if kept)
    return Labels(names, (np.cumsum(present) - 1).astype(np.int32)[groups.codes])


def _refuse_unusable(cohort: Cohort, where: str) -> None:
    origin, follow_up = cohort.origin, cohort.follow_up
    lost = "; ".join(f"{each.people:,.10g} with {each.reason}" for each in origin.exclusions)
    left_out = f" Left out: {lost}." if lost else ""
    if not len(cohort.event):
        raise CutlineError(f"{origin.name} has no rows that can be used{where}.{left_out}")
    cases = cohort.event
    if follow_up is not None and cases.any():
        horizon, longest = spell(follow_up.horizon), float(follow_up.time.max())
        if follow_up.horizon > longest:
            raise CutlineError(
                f"The horizon, {horizon}, is beyond all follow-up{where}: the longest is "
                f"{longest:.6g}. It must be in the same unit as the times.",
                "Check --horizon.",
            )
        cases = cases & (follow_up.time <= follow_up.horizon)
        if not cases.any():
            raise CutlineError(
                f"There are no events{where} by the horizon, {horizon}. The first is at "
                f"{follow_up.time[cohort.event].min():.6g}.",
                "Check --horizon.",
            )
    if cases.all() or not cases.any():
        raise CutlineError(
            f"Column {quoted(origin.options.outcome or '')} has only one outcome{where}: "
            f"{'everyone' if cases.any() else 'no one'} has {quoted(origin.event_label)}. "
            f"A threshold needs people with the event and people without it.{left_out}"
        )
