"""Keeping the complete rows, and counting the others by reason and outcome."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers
from cutline.core.data.cohort import NOT_RECORDED, Cohort, Exclusion, Labels, LeftOut
from cutline.core.data.small_groups import SMALLEST, people_by_code
from cutline.core.data.verification import verification_of
from cutline.core.errors import CutlineError
from cutline.core.reading.cells.spelling import quoted, spell
from cutline.core.reading.columns.outcomes import NEED_BOTH

NO_OUTCOME = "no outcome"
NOT_EVERY_CANDIDATE = "no score from every candidate"


@dataclass(frozen=True, eq=False)
class Rows:
    """Every row of a file, complete or not."""

    everyone: Cohort
    known: Booleans
    """Whose outcome is known."""
    incomplete: Sequence[tuple[str, Booleans]]
    """Each reason to leave rows out, such as "no outcome", with the rows that it applies to."""
    unscored: Sequence[str] = ()
    """Those of the reasons that are a missing score."""
    parts: tuple[Booleans, Booleans] | None = None
    """With a split: the rows to choose on, and those to report on."""

    def cohort(self) -> Cohort:
        if self.parts is None:
            return self.complete()
        options = self.everyone.origin.options
        reported = self.complete(self.parts[1], options.report_on)
        return replace(reported, choosing=self.complete(self.parts[0], options.choose_on))

    def complete(self, part: Booleans | None = None, part_name: str | None = None) -> Cohort:
        everyone = self.everyone
        kept = np.ones(len(self.known), bool) if part is None else part.copy()
        if everyone.weight is not None:
            kept &= everyone.weight > 0
        among, exclusions = kept.copy(), []
        if is_corrected := everyone.origin.options.correct_verification:
            # The weights stand in for them, so they are not counted as left out.
            kept &= self.known | np.isnan(everyone.scores[0].values)
        for reason, rows in self.incomplete:
            if (lost := kept & rows).any():
                exclusions.append(self._exclusion(reason, lost))
                kept &= ~lost
        cohort = everyone if kept.all() else everyone.take(kept)
        scored, weights = self._with_a_score(among & ~kept)
        cohort = replace(
            cohort,
            factors=tuple(
                replace(_without_empty(own), in_file=self._in_file(every, among))
                for own, every in zip(cohort.factors, everyone.factors, strict=True)
            ),
            left_out=self._left_out(among & ~kept),
            left_out_days=None if everyone.day is None else (everyone.day[scored], weights),
            origin=replace(everyone.origin, exclusions=tuple(exclusions)),
        )
        _refuse_unusable(cohort, f"the part {quoted(part_name)}" if part_name else "these data")
        if is_corrected and (verification := verification_of(cohort)):
            verification.require_overlap()
        if everyone.covariates.names and any(x.reason in self.unscored for x in exclusions):
            others = [each for each in self.incomplete if each[0] not in self.unscored]
            wider = Rows(everyone, self.known, others).complete(part, part_name)
            return replace(cohort, with_unscored=wider)
        return cohort

    def _exclusion(self, reason: str, lost: Booleans) -> Exclusion:
        event, weight = self.everyone.event, self.everyone.weight

        def people(rows: Booleans) -> float:
            return int(np.count_nonzero(rows)) if weight is None else float(weight[rows].sum())

        controls = lost & self.known & ~event
        return Exclusion(reason, people(lost & event), people(controls), people(lost & ~self.known))

    def _with_a_score(self, rows: Booleans) -> tuple[Integers, Floats]:
        """The places of those of these rows that have a score, and their weights."""
        everyone, places = self.everyone, np.flatnonzero(rows)
        places = places[~np.isnan((everyone.scores or everyone.candidates)[0].values[places])]
        return places, np.ones(len(places)) if everyone.weight is None else everyone.weight[places]

    def _in_file(self, factor: Labels, part: Booleans) -> tuple[tuple[str, float], ...]:
        """A group that only the other part has is listed too. A split is often by site."""
        weight, size = self.everyone.weight, len(factor.names)
        here = np.bincount(factor.codes[part], None if weight is None else weight[part], size)
        large = np.flatnonzero(people_by_code(self.everyone, factor.codes) >= SMALLEST)
        found = (
            (factor.names[at], float(here[at])) for at in large if here[at] or not factor.are_sites
        )
        return tuple(each for each in found if each[0] != NOT_RECORDED)

    def _left_out(self, rows: Booleans) -> LeftOut | None:
        everyone = self.everyone
        if self.known.all() and not (everyone.follow_up and rows.any()):
            return None
        scores = {each.name: each.values[rows] for each in (*everyone.scores, *everyone.candidates)}
        weight = None if everyone.weight is None else everyone.weight[rows]
        day = None if everyone.day is None else everyone.day[rows]
        covariates, factors = (
            everyone.covariates.take(rows),
            (x.take(rows) for x in everyone.factors),
        )
        return LeftOut(scores, self.known[rows], weight, covariates, day, tuple(factors))


def _without_empty(groups: Labels) -> Labels:
    present = np.bincount(groups.codes, minlength=len(groups.names)) > 0
    names = tuple(name for name, kept in zip(groups.names, present, strict=True) if kept)
    return replace(
        groups, names=names, codes=(np.cumsum(present) - 1).astype(np.int32)[groups.codes]
    )


def _refuse_unusable(cohort: Cohort, rows: str) -> None:
    """Refuses a cohort without both cases and controls. `rows` is what to call its rows."""
    origin, follow_up, cases = cohort.origin, cohort.follow_up, cohort.event
    if follow_up is not None and cases.any():
        horizon, longest = spell(follow_up.horizon), float(follow_up.time.max())
        if follow_up.horizon > longest:
            raise CutlineError(
                f"The horizon, {horizon}, is beyond all follow-up in {rows}: the longest is "
                f"{longest:.6g}. It must be in the same unit as the times.",
                "Check {horizon}.",
            )
        cases = cases & (follow_up.time <= follow_up.horizon)
        if not cases.any():
            raise CutlineError(
                f"There are no events by the horizon, {horizon}, in {rows}. The first is at "
                f"{follow_up.time[cohort.event].min():.6g}.",
                "Check {horizon}.",
            )
    column, event = quoted(origin.options.outcome or ""), quoted(origin.event_label)
    if not len(cases):
        cause = f"There are no rows that can be used in {rows}."
    elif origin.options.onset and (cases.all() or not cases.any()):
        cause = (
            f"In {rows}, {'everyone' if cases.all() else 'no one'} has a time in column "
            f"{quoted(origin.options.onset)}. It should be empty for those without the event, and "
            "only for them."
        )
    elif cases.all():
        cause = f"Column {column} has only one outcome in {rows}: everyone has {event}. {NEED_BOTH}"
    elif not cases.any():
        cause = f"Column {column} has only one outcome in {rows}: no one has {event}. {NEED_BOTH}"
    else:
        return
    lost = "; ".join(f"{each.people:,.10g} with {each.reason}" for each in origin.exclusions)
    cause = f"{cause} Left out: {lost}." if lost else cause
    if cases.all() and any(each.reason == NO_OUTCOME for each in origin.exclusions):
        cause += " If an empty cell means that the event did not happen, fill in “no” there."
    raise CutlineError(cause)
