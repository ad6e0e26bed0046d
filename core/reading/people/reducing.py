"""From many rows to one for each person: by a summary of their scores, or for alerts."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.core.arrays import Booleans, Floats, Integers, as_decimals
from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import NOT_RECORDED, Cohort, Labels, Score
from cutline.core.data.covariates import ColumnNames, NumberColumn
from cutline.core.data.timelines import NO_TIME, Timelines, end_to_end
from cutline.core.errors import CutlineError
from cutline.core.reading.assembly.selection import NO_OUTCOME, Rows
from cutline.core.reading.cells.categories import BLANK
from cutline.core.reading.cells.spelling import listed, quoted
from cutline.core.reading.people import time_notes
from cutline.core.reading.people.identifiers import Distinct
from cutline.core.reading.people.person_rows import PersonRows, alphabetical, sort_keys
from cutline.core.reading.people.timing import Timing

FEW_CHANGE = 0.05
"""A column that changes for no more of the people, as an age does, still describes a person."""


def one_row_each(rows: Rows, ids: Distinct, timing: Timing | None) -> Rows:
    return _Reduction(rows, ids, timing).rows()


def _counted(count: int, one: str, many: str) -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {many}"


def _who(ids: Distinct, marked: Booleans) -> str:
    """For a refusal. A note never names anyone, since a record keeps it."""
    others, first = int(marked.sum()) - 1, ids.shown(int(marked.argmax()))
    return f"{first} and {_counted(others, 'other', 'others')}" if others else first


def onsets_of(people: PersonRows, ids: Distinct, timing: Timing) -> Integers | None:
    """Each person's onset. None if there is no such column."""
    if (onset := timing.onset) is None:
        return None
    if (several := people.differ(onset.ticks, onset.known)).any():
        raise CutlineError(
            f"Column {quoted(onset.name)} has more than one onset for {_who(ids, several)} in "
            f"{quoted(timing.options.person or '')}. Keep each person's first, or give each "
            "episode an id of its own."
        )
    return onset.ticks[people.first(onset.known)]


def first_value_note(column: str, changes: Booleans) -> Caveat:
    """`changes` says for each person whether the column does."""
    people = _counted(int(changes.sum()), "person", "people")
    message = f"Column {quoted(column)} changes for {people}. Their first value was used."
    return Caveat("first-value", "A value changes from row to row", message)


def _named_scores(everyone: Cohort) -> dict[str, Score]:
    """The scores that a rule goes by, under its names for them, if each person gets a summary."""
    options = everyone.origin.options
    if options.first_scores or not options.per_person:
        return {}
    scores = {each.name: each for each in (*everyone.scores, *everyone.candidates)}
    columns = everyone.covariates.numbers.items()
    return {name: scores[each.name] for name, each in columns if each.name in scores}


class _Reduction:
    def __init__(self, rows: Rows, ids: Distinct, timing: Timing | None) -> None:
        self._rows, self._ids, self._timing = rows, ids, timing
        self._everyone, self._options = rows.everyone, rows.everyone.origin.options
        self._people = self._in_time = PersonRows.of(ids.codes, timing.at.ticks if timing else None)
        if self._options.ties_in_file_order:
            self._people = replace(self._people, ticks=None)
        self._order_matters = False
        self._notes: list[Caveat] = []
        self._changing: set[str] = set()
        self._named_scores = _named_scores(self._everyone)

    def rows(self) -> Rows:
        people, everyone = self._people, self._everyone
        onset = onsets_of(people, self._ids, self._timing) if self._timing else None
        if onset is not None and everyone.factors:
            # Of tied scores the first raises the alert, which counts in its own row's group.
            people = self._ties_by(self._group_keys(everyone.factors[-1]))
        order, sizes = people.kept(self._usable(onset))
        starts = np.append(0, np.cumsum(sizes[sizes > 0]))
        if not sizes.any():
            raise CutlineError(f"There are no rows that can be used. {self._notes[-1].message}")
        cohort, parts = self._with_first_values(), self._parts()
        if onset is None:
            cohort = self._summarised(cohort, order, starts, sizes > 0)
        else:
            timelines = self._timelines(order, starts, onset[sizes > 0])
            person = np.where(sizes > 0, np.cumsum(sizes > 0) - 1, 0)
            cohort = replace(cohort, timelines=timelines, person=person).within(None, None)
            for score in cohort.scores:
                score.values[sizes == 0] = np.nan
        known = people.any(self._rows.known)
        incomplete = [
            (NO_OUTCOME, ~known),
            ("no score" if onset is None else "no score before any onset", sizes == 0),
        ]
        if cohort.follow_up is not None:
            incomplete.append(("no follow-up time", np.isnan(cohort.follow_up.time)))
        options = (
            self._options if self._order_matters else self._options.without("ties_in_file_order")
        )
        origin = replace(
            everyone.origin, options=options, notes=(*everyone.origin.notes, *self._notes)
        )
        cohort = replace(cohort, event=people.any(everyone.event), origin=origin)
        return Rows(cohort, known, incomplete, parts=parts)

    def _usable(self, onset: Integers | None) -> Booleans:
        timing, options = self._timing, self._options
        reasons = [(f"no value for {options.person}", self._ids.codes == BLANK)]
        # A rival's gaps must not take rows from the primary model's alerts.
        rivals = self._rows.unscored[1:] if onset is not None else ()
        tolerated = NO_OUTCOME, "no follow-up time", *rivals
        reasons += [each for each in self._rows.incomplete if each[0] not in tolerated]
        if timing and (onset is not None or options.per_person in ("first", "last")):
            reasons.append((f"no time in {timing.at.name}", ~timing.at.known))
        usable, lost = np.ones(len(self._ids.codes), bool), []
        for reason, rows in reasons:
            if count := int(np.count_nonzero(usable & rows)):
                lost.append(f"{count:,} with {reason}")
                usable &= ~rows
        if lost:
            message = f"Of {len(usable):,} rows, these could not be used: {'; '.join(lost)}."
            advice = "Find out why the values are missing."
            self._notes.append(
                Caveat("unusable-rows", "Some rows were left out", message, "", advice)
            )
        if timing and onset is not None:
            ids = self._ids.codes
            of_cases = np.flatnonzero(usable & (onset != NO_TIME)[ids])
            late = of_cases[timing.at.ticks[of_cases] >= onset[ids[of_cases]]]
            if count := len(late):
                scores = _counted(count, "score was", "scores were")
                message = f"{scores} given at or after the onset, when it is too late to warn."
                self._notes.append(Caveat("after-onset", "Later scores were left out", message))
                usable[late] = False
        return usable

    def _ties_by(self, values: NDArray[Any]) -> PersonRows:
        if self._options.ties_in_file_order:
            self._order_matters |= self._in_time.ties_by(values) is not self._in_time
        return self._people.ties_by(values)

    def _first_known(self, name: str, values: NDArray[Any], known: Booleans) -> Integers:
        """Each person's first row with a value. With no times, a person may have only one value."""
        if (several := self._people.differ(values, known)).any():
            if self._timing is None or name == self._options.time:
                raise CutlineError(
                    f"Column {quoted(name)} has more than one value for {_who(self._ids, several)} "
                    f"in {quoted(self._options.person or '')}, and it is not clear which counts.",
                    "To take each person's first, say when each score was given with {at}."
                    * (self._timing is None and name != self._options.time),
                )
            self._changing |= {name} if several.mean() > FEW_CHANGE else set()
            if (note := first_value_note(name, several)) not in self._notes:
                self._notes.append(note)
            return self._ties_by(values).first(known)
        return self._people.first(known)

    def _with_first_values(self) -> Cohort:
        """One row for each person, with all but the outcome and the scores filled in."""
        everyone, options, people = self._everyone, self._options, self._people
        cohort = everyone.take(people.firsts)
        names = everyone.covariates.names
        others = everyone.covariates.only(
            ColumnNames(names.numbers.difference(self._named_scores), names.labels)
        )
        for name, column in others.columns:
            self._first_known(name, *sort_keys(column))
        factors = tuple(map(self._first_group, everyone.factors))
        if (follow_up := everyone.follow_up) is not None:
            rows = self._first_known(options.time or "", follow_up.time, ~np.isnan(follow_up.time))
            competing = people.any(follow_up.competing) & ~people.any(everyone.event)
            follow_up = replace(follow_up.take(rows), competing=competing)
        covariates = people.first_values(others)
        return replace(cohort, factors=factors, follow_up=follow_up, covariates=covariates)

    def _first_group(self, groups: Labels) -> Labels:
        known = groups.codes != groups.names.index(NOT_RECORDED)
        return groups.take(self._first_known(groups.column, self._group_keys(groups), known))

    def _group_keys(self, groups: Labels) -> Integers:
        """Bands are in the order of their numbers."""
        if groups.column in dict(self._options.edges):
            return groups.codes
        return alphabetical(groups.names).astype(np.int16)[groups.codes]

    def _parts(self) -> tuple[Booleans, Booleans] | None:
        if self._rows.parts is None:
            return None
        choosing, reporting = self._rows.parts
        rows = self._first_known(self._options.split or "", choosing, choosing | reporting)
        return choosing[rows], reporting[rows]

    def _summarised(
        self, cohort: Cohort, order: Integers | slice, starts: Integers, has_rows: Booleans
    ) -> Cohort:
        how, firsts, sizes = self._options.per_person, starts[:-1], np.diff(starts)
        counted = np.ones(starts[-1], bool)
        if self._timing and how in ("first", "last"):
            ticks = self._timing.at.ticks[order]
            counted = ticks == np.repeat(ticks[firsts if how == "first" else starts[1:] - 1], sizes)
            self._notes += time_notes.repeated_times(
                int(counted.sum()) - len(sizes), "The worst was used."
            )

        # A comparator's yes is its worst result, whichever way the score runs.
        takes_best = how == ("max" if self._options.lower_is_positive else "min")
        for_calls = how if how in ("first", "last") else "min" if takes_best else "max"

        def summary(score: Score, how: str | None = how) -> Score:
            values, found = score.values[order], np.full(len(has_rows), np.nan, score.values.dtype)
            if how == "mean":
                found[has_rows] = _means(score, values, starts)
            elif how in ("max", "min"):
                found[has_rows] = (np.maximum if how == "max" else np.minimum).reduceat(
                    values, firsts
                )
            else:
                levels = np.where(counted, score.units.orient(values), -np.inf)
                found[has_rows] = score.units.orient(np.maximum.reduceat(levels, firsts))
            return replace(score, values=found)

        def as_named(name: str, score: Score) -> NumberColumn:
            column = self._everyone.covariates.numbers[name]
            values = column.values.astype(score.values.dtype)
            found = summary(replace(score, values=values)).values
            return replace(column, values=as_decimals(found), is_summary=True)

        named = {name: as_named(name, score) for name, score in self._named_scores.items()}
        return replace(
            cohort,
            covariates=replace(cohort.covariates, numbers={**cohort.covariates.numbers, **named}),
            scores=tuple(map(summary, self._everyone.scores)),
            comparators=tuple(summary(each, for_calls) for each in self._everyone.comparators),
            candidates=tuple(map(summary, self._everyone.candidates)),
            person=None,
        )

    def _timelines(self, order: Integers | slice, starts: Integers, onset: Integers) -> Timelines:
        assert self._timing is not None
        at, everyone = self._timing.at, self._everyone
        shift = end_to_end(unshifted := at.ticks[order], starts)
        ticks = np.repeat(shift, np.diff(starts))
        ticks += unshifted
        levels = [score.levels[order] for score in everyone.tests]
        self._notes += time_notes.about_steps(np.diff(ticks), starts)
        for column, score in enumerate(everyone.scores[1:], start=1):
            if (absent := np.isnan(levels[column])).any():
                self._notes.append(time_notes.fewer_scores(score.name, absent))
                levels[column] = np.where(absent, -np.inf, levels[column])
        groups = next(reversed(everyone.factors), None)
        return Timelines(
            starts,
            ticks,
            np.where(onset == NO_TIME, NO_TIME, onset + shift),
            tuple(levels),
            self._options.clock or "hours",
            None if at.day is None else at.day[order],
            groups.names if groups else (),
            groups.codes[order].astype(np.int16) if groups else None,
            frozenset(self._changing),
        )


def _means(score: Score, values: Floats, starts: Integers) -> Floats:
    """Rounded, so that three scores of 0.1 have a mean of 0.1 in any order."""
    if score.units.has_limits or score.units.words or score.read_as_yes_no:
        raise CutlineError(
            f"{listed([score.name])} holds words, yes and no, or limits such as <5. Those have no "
            "mean.",
            "Choose another {per_person}.",
        )
    means = np.add.reduceat(values, starts[:-1], dtype=np.float64) / np.diff(starts)
    digits = 6 if score.units.float32 else 12
    size = 10.0 ** (digits - np.floor(np.log10(np.abs(means) + (means == 0)))).clip(-22, 22)
    return np.asarray(np.rint(means * size) / size)
