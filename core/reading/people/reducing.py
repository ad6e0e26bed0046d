"""From many rows to one for each person: by a summary of their scores, or for alerts."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cutline.core.arrays import Booleans, Integers
from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import NOT_RECORDED, Cohort, Labels, Score
from cutline.core.data.covariates import ColumnNames, Covariates, LabelColumn, NumberColumn
from cutline.core.data.timelines import NO_TIME, Timelines, end_to_end
from cutline.core.errors import CutlineError
from cutline.core.reading.assembly.selection import NO_OUTCOME, NOT_EVERY_CANDIDATE, Rows
from cutline.core.reading.cells.categories import BLANK
from cutline.core.reading.cells.spelling import quoted
from cutline.core.reading.people import time_notes
from cutline.core.reading.people.identifiers import Distinct
from cutline.core.reading.people.person_rows import PersonRows, alphabetical, sort_keys
from cutline.core.reading.people.summaries import Summary
from cutline.core.reading.people.timing import Timing

_Column = TypeVar("_Column", NumberColumn, LabelColumn)

NO_SCORE = "no score"
_AS_EARLIER = Caveat(
    "misreading",
    "People are counted as an earlier Cutline counted them",
    "Only complete rows count, and a pathway or costs by row go by each person's first score, "
    "whatever else is said here. In use, the rule may flag other people.",
    advice="Read the file afresh, and make a new record of the decision.",
)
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


def _lacking(test: Score) -> str:
    return f"no value for {test.name}"


def _named_scores(everyone: Cohort) -> ColumnNames:
    """The rule's columns that are scores, and so are summed up. Empty without `per_person`."""
    how, covariates = everyone.origin.options.per_person, everyone.covariates
    scores = {each.name for each in (*everyone.scores, *everyone.candidates) if how}
    return ColumnNames(
        frozenset(name for name, x in covariates.numbers.items() if x.name in scores),
        frozenset(
            name for name, x in covariates.labels.items() if x.name in scores and how != "mean"
        ),
    )


def _without_summaries(cohort: Cohort) -> list[tuple[str, Booleans]]:
    """For each test, the reason for exclusion and the people who have no value of it."""
    lacking = [(_lacking(each), np.isnan(each.values)) for each in cohort.tests]
    if cohort.candidates:
        absent = np.any([np.isnan(each.values) for each in cohort.candidates], axis=0)
        lacking.append((NOT_EVERY_CANDIDATE, absent))
    return lacking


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
        self._gaps = dict(rows.incomplete)
        self._named_scores, self._separate = _named_scores(self._everyone), self._separate_gaps()
        if self._options.earlier_reduction and self._differs_from_earlier():
            self._named_scores, self._separate = ColumnNames(), []
            self._notes.append(_AS_EARLIER)
        else:
            self._options = self._options.without("earlier_reduction")

    def _differs_from_earlier(self) -> bool:
        if self._named_scores or any(self._gaps[each].any() for each in self._separate):
            return True
        if self._options.onset or not self._everyone.covariates.names:
            return False
        scored = ~np.isnan((self._everyone.scores or self._everyone.candidates)[0].values)
        if self._timing and self._options.per_person in ("first", "last"):
            scored &= self._timing.at.known
        return not self._people.any(scored).all()

    def _separate_gaps(self) -> list[str]:
        """The reasons for which a row lacks one test, and still counts for the others."""
        everyone = self._everyone
        if self._options.onset:
            return [*map(_lacking, everyone.comparators)]
        reasons = [
            *map(_lacking, everyone.tests),
            *[NOT_EVERY_CANDIDATE] * bool(everyone.candidates),
        ]
        return reasons if len(everyone.tests) + len(everyone.candidates) > 1 else []

    def rows(self) -> Rows:
        people, everyone = self._people, self._everyone
        onset = onsets_of(people, self._ids, self._timing) if self._timing else None
        if onset is not None and everyone.factors:
            # Of tied scores the first raises the alert, which counts in its own row's group.
            people = self._ties_by(self._group_keys(everyone.factors[-1]))
        order, sizes = people.kept(usable := self._usable(onset))
        starts = np.append(0, np.cumsum(sizes[sizes > 0]))
        if not sizes.any():
            raise CutlineError(f"There are no rows that can be used. {self._notes[-1].message}")
        cohort, parts = self._with_first_values(), self._parts()
        if onset is None:
            cohort = self._summarised(cohort, usable)
        else:
            timelines = self._timelines(order, starts, onset[sizes > 0])
            person = np.where(sizes > 0, np.cumsum(sizes > 0) - 1, 0)
            cohort = replace(cohort, timelines=timelines, person=person).within(None, None)
            for score in cohort.scores:
                score.values[sizes == 0] = np.nan
        known = people.any(self._rows.known)
        incomplete = [
            (NO_OUTCOME, ~known),
            (NO_SCORE if onset is None else "no score before any onset", sizes == 0),
        ]
        if onset is None:
            incomplete += _without_summaries(cohort)
        if cohort.follow_up is not None:
            incomplete.append(("no follow-up time", np.isnan(cohort.follow_up.time)))
        options = (
            self._options if self._order_matters else self._options.without("ties_in_file_order")
        )
        origin = replace(
            everyone.origin, options=options, notes=(*everyone.origin.notes, *self._notes)
        )
        cohort = replace(cohort, event=people.any(everyone.event), origin=origin)
        unscored = () if options.earlier_reduction else (NO_SCORE, *self._rows.unscored)
        return Rows(cohort, known, incomplete, unscored, parts)

    def _usable(self, onset: Integers | None) -> Booleans:
        timing, options = self._timing, self._options
        reasons = [(f"no value for {options.person}", self._ids.codes == BLANK)]
        # A rival's gaps must not take rows from the primary model's alerts.
        rivals = self._rows.unscored[1:] if onset is not None else ()
        tolerated = NO_OUTCOME, "no follow-up time", *rivals, *self._separate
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

    def _changes(self, name: str, values: NDArray[Any], known: Booleans) -> Caveat | None:
        """A note if a column changes for anyone. With no times, that is refused."""
        if not (several := self._people.differ(values, known)).any():
            return None
        if self._timing is None or name == self._options.time:
            raise CutlineError(
                f"Column {quoted(name)} has more than one value for {_who(self._ids, several)} "
                f"in {quoted(self._options.person or '')}, and it is not clear which counts.",
                "To take each person's first, say when each score was given with {at}."
                * (self._timing is None and name != self._options.time),
            )
        self._changing |= {name} if several.mean() > FEW_CHANGE else set()
        self._ties_by(values)  # For whether the file's order matters.
        return first_value_note(name, several)

    def _noting_changes(self, name: str, column: _Column) -> _Column:
        note = self._changes(name, *sort_keys(column))
        return replace(column, notes=(*column.notes, note)) if note else column

    def _first_known(self, name: str, values: NDArray[Any], known: Booleans) -> Integers:
        """Each person's first row with a value."""
        if (note := self._changes(name, values, known)) is None:
            return self._people.first(known)
        self._notes += [note] * (note not in self._notes)
        return self._ties_by(values).first(known)

    def _with_first_values(self) -> Cohort:
        """One row for each person, with all but the outcome and the scores filled in."""
        everyone, options, people = self._everyone, self._options, self._people
        cohort = everyone.take(people.firsts)
        names, named = everyone.covariates.names, self._named_scores
        others = everyone.covariates.only(
            ColumnNames(names.numbers - named.numbers, names.labels - named.labels)
        )
        others = Covariates(
            {name: self._noting_changes(name, x) for name, x in others.numbers.items()},
            {name: self._noting_changes(name, x) for name, x in others.labels.items()},
        )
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

    def _summarised(self, cohort: Cohort, usable: Booleans) -> Cohort:
        """Each score from the rows that have it, whatever else they lack."""
        everyone, how = self._everyone, self._options.per_person or ""
        ticks = self._timing.at.ticks if self._timing else None
        summary = Summary(how, self._people, self._ids.codes, usable, ticks)
        if how in ("first", "last"):
            counted = summary.counted((everyone.scores or everyone.candidates)[0])
            tied = int(counted.sum() - self._people.any(counted).sum())
            self._notes += time_notes.repeated_times(tied, "The worst was used.")

        # A comparator's yes is its worst result, whichever way the score runs.
        takes_best = how == ("max" if self._options.lower_is_positive else "min")
        for_calls = how if how in ("first", "last") else "min" if takes_best else "max"
        calls = (
            replace(each, values=np.where(self._gaps[_lacking(each)], np.nan, each.values))
            for each in everyone.comparators
        )
        numbers, labels = dict(cohort.covariates.numbers), dict(cohort.covariates.labels)
        named = everyone.covariates.only(self._named_scores)
        scores = {each.name: each for each in (*everyone.scores, *everyone.candidates)}
        numbers |= {x: summary.of_numbers(y, scores[y.name]) for x, y in named.numbers.items()}
        labels |= {x: summary.of_labels(y, scores[y.name]) for x, y in named.labels.items()}
        return replace(
            cohort,
            covariates=Covariates(numbers, labels),
            scores=tuple(map(summary.of, everyone.scores)),
            comparators=tuple(map(replace(summary, how=for_calls).of, calls)),
            candidates=tuple(map(summary.of, everyone.candidates)),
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
        for test in everyone.comparators:
            if (absent := self._gaps[_lacking(test)][order]).any():
                self._notes.append(time_notes.fewer_scores(test.name, absent))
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
