"""From loaded columns to a cohort: every value checked, and every row kept or accounted for."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from cutline.core.arrays import Booleans, Floats
from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Classes, Cohort, FollowUp, Labels, Origin, Score
from cutline.core.data.covariates import ColumnNames, Covariates
from cutline.core.data.units import Units
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading.assembly import published
from cutline.core.reading.assembly.classes import match_classes
from cutline.core.reading.assembly.covariates import (
    read_covariates,
)
from cutline.core.reading.assembly.factors import Factors
from cutline.core.reading.assembly.follow_up import read_follow_up
from cutline.core.reading.assembly.loading import load_columns
from cutline.core.reading.assembly.models import CHECKING, Models, read_models
from cutline.core.reading.assembly.selection import NO_OUTCOME, NOT_EVERY_CANDIDATE, Rows
from cutline.core.reading.assembly.split import find_parts, outside_notes
from cutline.core.reading.assembly.weights import fractional_notes, read_weights, small_weight_notes
from cutline.core.reading.cells.categories import (
    BLANK,
    Categories,
    Category,
    read_categories,
)
from cutline.core.reading.cells.numbers import numeric_codes, read_numbers
from cutline.core.reading.cells.spelling import (
    is_plain_label,
    listed,
    quoted,
    read_number,
)
from cutline.core.reading.cells.table import SourceTable
from cutline.core.reading.columns import missing, outcomes
from cutline.core.reading.columns.plan import make_plan
from cutline.core.reading.columns.profiles import named_columns
from cutline.core.reading.formats.papers.published import PublishedTable
from cutline.core.reading.hashing import hashing
from cutline.core.reading.people import onsets, roles
from cutline.core.reading.people.joining import JoinedTable
from cutline.core.reading.people.long_files import WideTable
from cutline.core.reading.people.timing import Timing, read_timing
from cutline.core.reading.shapes.catalogue import Shaper
from cutline.core.reading.source import Source, TwoTables, Wanted

_ALL_VERIFIED = Caveat(
    "ignored-option",
    "There is no verification to correct for",
    "Every row has an outcome. Those who were never checked need a row too, with their score and "
    "an empty outcome.",
)


def assemble(
    table: SourceTable,
    options: DataOptions,
    progress: Progress,
    source: Source | None = None,
    wanted: Wanted | None = None,
) -> Cohort:
    """The table's cohort, with the SHA-256 of its `source` if that is given."""
    if isinstance(table, PublishedTable):
        published.refuse_other_roles(table, options)
        options = published.published_options(table, options)
    second = options.join if source is not None and not isinstance(source, TwoTables) else None
    with hashing(source) as digest, hashing(second) as joined:
        # An autosave must find the second file again, from any folder.
        options = replace(options, join=str(Path(second).absolute())) if second else options
        rows = every_row(table, options, progress, wanted)
        origin = replace(rows.everyone.origin, sha256=digest(), joined_sha256=joined())
    cohort = replace(rows, everyone=replace(rows.everyone, origin=origin)).cohort()
    return published.as_from_paper(cohort, table) if isinstance(table, PublishedTable) else cohort


def every_row(
    table: SourceTable,
    options: DataOptions,
    progress: Progress,
    wanted: Wanted | None = None,
    *,
    is_awaited: bool = False,
) -> Rows:
    """If the outcomes are still `is_awaited`, they may be all the same, or have no column yet."""
    options = replace(options, onset=options.onset or None)
    if isinstance(table, JoinedTable):
        options = replace(options, on=table.on)
    if options.model_column:
        options = (table := WideTable(table, options, progress)).options
    names = wanted(table.names) if wanted else ColumnNames()
    return _Assembly(table, options, names, progress, is_awaited).rows()


class _Assembly:
    """Reads each role's column, collecting the inferred options, notes and incomplete rows."""

    def __init__(
        self,
        table: SourceTable,
        options: DataOptions,
        further: ColumnNames,
        progress: Progress,
        is_awaited: bool,
    ) -> None:
        self._table, self._progress, self._is_awaited = table, progress, is_awaited
        self._plan = plan = make_plan(table, options, needs_outcome=not is_awaited)
        self._loaded = loaded = load_columns(table, plan, further, progress)
        options, self._columns, self._counts = loaded.options, loaded.columns, loaded.counts
        self._shaper = Shaper(table, self._columns)
        in_words = options.score[: bool(options.levels)]
        measured = [*plan.measured, *(loaded.found[x] for x in sorted(loaded.further.numbers))]
        self._shaped = [x for x in measured if x not in (*loaded.labelled, *in_words)]
        self._options = self._shaper.applied(self._shaped, options, by_event=False)
        self._notes = [
            *loaded.notes,
            *table.notes,
            *plan.notes,
            *missing.unused_notes(options, table),
            *missing.limits_left_out(options, table, plan.measured),
        ]
        self._incomplete: list[tuple[str, Booleans]] = []
        self._unscored: list[str] = []

    def rows(self) -> Rows:
        self._progress(CHECKING, None)
        if not (person := self._options.person):
            return self._rows(self._timing())
        with ThreadPoolExecutor(1) as pool:
            reading = pool.submit(
                roles.read_people, self._table, self._columns[person], self._options
            )
            rows, ids = self._rows(timing := self._timing()), reading.result()
        if timing and timing.onset:
            for name in self._loaded.answers:
                doubts = onsets.cases_without_onset(self._columns[name], ids.codes, timing.onset)
                rows = replace(rows, everyone=rows.everyone.noting(tuple(doubts)))
        return roles.by_person(rows, ids, timing)

    def _rows(self, timing: Timing | None) -> Rows:
        labels, coding = self._outcomes(timing)
        event = labels.rows_of(coding.events)
        known = labels.rows_of(coding.known)
        self._check_outcome_copies(event, known)
        self._leave_out(NO_OUTCOME, ~known)
        if self._options.correct_verification and known.all():
            self._notes.append(_ALL_VERIFIED)
        if self._plan.outcome and not (self._is_awaited or self._counts):
            self._notes += outcomes.check_blocks(labels, self._plan.outcome, self._options)

        self._options = self._shaper.applied(self._shaped, self._options, by_event=True)
        self._notes += self._shaper.notes
        models = read_models(
            self._table, self._columns, self._options, self._plan.candidates, self._progress
        )
        self._notes += [each for each in models.notes if each not in self._notes]
        was_detected = not self._options.scale
        self._options = replace(self._options, scale=models.scale)
        scores, classes = self._scores(models, labels, coding)
        at = timing.at if timing else None
        everyone = Cohort(
            event=event,
            scores=scores,
            candidates=models.candidates,
            classes=classes,
            follow_up=self._follow_up(labels.rows_of(coding.competing)),
            comparators=tuple(self._comparator(n, coding) for n in self._options.comparator),
            weight=self._weight(),
            factors=self._factors(),
            covariates=self._covariates(scores),
            day=None if at is None or at.day is None else np.where(at.known, at.day, np.nan),
        )
        parts, text = self._split(), self._table.text
        codes = missing.with_declared(self._options, self._measured, self._table)
        origin = Origin(
            name=self._table.name,
            options=replace(self._options, missing=codes, encoding=text.encoding if text else None),
            event_label=coding.event_label,
            other_label=coding.other_label,
            notes=tuple(self._notes),
            columns=self._table.names,
            headings=tuple(each.heading for each in self._table.fields),
            spellings=tuple(self._spellings()),
            scale_was_detected=was_detected,
        )
        self._progress(CHECKING, None)
        everyone = replace(everyone, origin=origin)
        rows = Rows(everyone, known, self._incomplete, self._unscored, parts)
        return roles.noticed(rows, self._loaded.suspects, self._loaded.copies, self._columns)

    def _timing(self) -> Timing | None:
        if not self._options.at:
            return None
        needs_clock = bool(self._options.onset)
        timing = read_timing(self._table, self._columns, self._options, needs_clock=needs_clock)
        self._options = timing.options
        self._notes += timing.notes
        return timing

    def _outcomes(self, timing: Timing | None) -> tuple[Categories, outcomes.Coding]:
        if timing and timing.onset:
            labels, notes = onsets.as_outcomes(timing.onset, self._table)
            self._notes += notes
            return labels, onsets.CODING
        if not self._plan.outcome:
            rows = len(next(iter(self._columns.values())))
            return Categories((), np.full(rows, BLANK)), onsets.CODING
        labels = read_categories(self._columns[self._plan.outcome])
        self._scope_missing_codes(labels)
        if self._is_awaited:
            # The recorded event need not have happened yet.
            codes = self._codes(self._plan.outcome)
            labels = outcomes.with_event(labels, self._options.positive or "1", codes)
        return labels, self._coding(labels)

    def _leave_out(self, reason: str, rows: Booleans) -> None:
        self._incomplete.append((reason, rows))

    @property
    def _measured(self) -> list[str]:
        return list(dict.fromkeys([*self._plan.measured, *self._loaded.found.values()]))

    def _covariates(self, scores: Sequence[Score]) -> Covariates:
        names, found = self._loaded.further, self._loaded.found
        columns = {name: self._columns[own] for name, own in found.items()}
        return read_covariates(self._table, columns, names, self._options, next(iter(scores), None))

    def _spellings(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        names, found, options = self._loaded.further, self._loaded.found, self._options
        for name in sorted(
            {*map(found.__getitem__, names.labels), *options.score[: bool(options.levels)]}
        ):
            cells = read_categories(self._columns[name]).spellings
            yield name, tuple(each for each in cells if not is_plain_label(each))

    def _codes(self, column: str, *, only: bool = False) -> list[str]:
        return missing.codes_for(column, self._table, self._options, only=only)

    def _labels(
        self, column: str, named: Sequence[str] = ()
    ) -> tuple[Categories, tuple[Category, ...]]:
        """A column as labels, and those of them that do not mean "unknown"."""
        labels = read_categories(self._columns[column])
        return labels, outcomes.known_labels(labels.items, self._codes(column), named)

    def _scope_missing_codes(self, labels: Categories) -> None:
        options, outcome = self._options, self._plan.outcome
        if not (shared := missing.outcome_codes(options.missing, labels.items)):
            return
        further, found = self._loaded.further, self._loaded.found
        named = [*self._plan.measured, *filter(None, [options.time]), *dict(options.edges)]
        measured = self._numbers_in(named, shared)
        dividing = self._numbers_in([found[name] for name in sorted(further.numbers)], shared)
        for name in (*options.group, options.site, *map(found.get, sorted(further.labels))):
            if name and name not in named and name not in dividing:
                with suppress(CutlineError):  # It is refused later, with advice for its role.
                    keys = (item.code for item in self._labels(name)[1])
                    dividing[name] = np.array(numeric_codes(keys))
        others = [x for x in (*named_columns(options), *self._measured) if x != options.weight]
        codes: list[str] = []
        for code in options.missing:
            if code not in shared:
                codes.append(code)
                continue
            unstated = {x: y for x, y in dividing.items() if code not in self._codes(x, only=True)}
            codes += missing.scoped_code(code, outcome, measured, unstated, others)
        self._options = replace(options, missing=tuple(dict.fromkeys(codes)))

    def _numbers_in(self, names: Sequence[str], kept: Sequence[str]) -> dict[str, Floats]:
        """Of those columns that hold any, with the codes in `kept` left in."""
        return {
            name: read_numbers(
                self._columns[name], {*self._codes(name)} - {*kept}, at_limit=True
            ).values
            for name in names
            if any(read_number(cell) for cell in self._table.sample[name])
        }

    def _coding(self, labels: Categories) -> outcomes.Coding:
        options, column = self._options, self._plan.outcome
        if options.classes and options.positive is None:
            first = options.classes[0][0]
            outcomes.require_label(first, labels.items, column, "classes")
            options = replace(options, positive=first)
            message = f"No class was chosen to act on, so the first was: {quoted(first)}."
            self._notes.append(Caveat("first-class", "Acting on the first class", message))
        coding = outcomes.code_outcome(column, labels.items, options, self._codes(column))
        if not options.classes:
            self._notes += outcomes.caveats_about(coding, column, has_follow_up=bool(options.time))
        self._options = replace(options, positive=coding.positive)
        return coding

    def _check_outcome_copies(self, event: Booleans, known: Booleans) -> None:
        for name in self._plan.outcome_copies:
            labels, present = self._labels(name)
            events = outcomes.events_among(present) or ()
            stated = self._plan.options.positive is not None
            same = np.array_equal(labels.rows_of(events), event)
            opposite = stated and np.array_equal(labels.rows_of(events), known & ~event)
            if not (same or opposite) or not np.array_equal(labels.rows_of(present), known):
                raise CutlineError(
                    "More than one column could be the outcome, and they disagree: "
                    f"{listed([self._plan.outcome, name])}.",
                    "Choose one with {outcome}.",
                )

    def _scores(
        self, models: Models, labels: Categories, coding: outcomes.Coding
    ) -> tuple[tuple[Score, ...], Classes | None]:
        for score in models.scores:
            self._unscored.append(f"no value for {score.name}")
            self._leave_out(self._unscored[-1], np.isnan(score.values))
        if models.candidates:
            absent = np.zeros(len(labels.codes), bool)
            for candidate in models.candidates:
                absent |= np.isnan(candidate.values)
            self._leave_out(NOT_EVERY_CANDIDATE, absent)
        if models.classes is None:
            bins = self._counts.bins if self._counts else {}
            units = (replace(each.units, bins=bins.get(each.name)) for each in models.scores)
            return tuple(
                replace(x, units=y) for x, y in zip(models.scores, units, strict=True)
            ), None

        names, codes = match_classes(self._options, coding.known, self._plan.outcome)
        probabilities = models.classes.probabilities
        self._leave_out("no score for every class", np.isnan(probabilities.sum(axis=1)))
        truth = Labels(names, labels.recoded(codes, 0))
        acted_on = codes[coding.events[0]]
        self._options = replace(self._options, positive=self._options.classes[acted_on][0])
        classes = Classes(truth, probabilities, models.classes.logits)
        return (models.classes.scores[acted_on],), classes

    def _follow_up(self, competing: Booleans) -> FollowUp | None:
        name, horizon = self._options.time, self._options.horizon
        if name is None or horizon is None:
            return None
        time = read_follow_up(self._columns[name], self._codes(name), horizon)
        self._leave_out("no follow-up time", np.isnan(time))
        return FollowUp(time, competing, float(horizon))

    def _comparator(self, name: str, coding: outcomes.Coding) -> Score:
        labels, known = self._labels(name)
        flagged = outcomes.flagged_labels(name, known, coding) if known else ()
        self._notes += outcomes.comparator_notes(name, flagged, coding)
        self._leave_out(f"no value for {name}", ~labels.rows_of(known))
        return Score(name, labels.rows_of(flagged).astype(np.float64), Units("raw"))

    def _weight(self) -> Floats | None:
        if not (name := self._options.weight):
            return self._counts.rows if self._counts else None
        codes = self._codes(name, only=True)
        weight = read_weights(self._columns[name], codes)
        self._notes += fractional_notes(name, weight)
        if self._counts:
            rows, has_sites = int(self._counts.rows.sum()), bool(self._options.site)
            self._notes += small_weight_notes(float(weight.sum()), rows, has_sites=has_sites)
        return weight

    def _factors(self) -> tuple[Labels, ...]:
        declared = self._plan.options.declared_labels is not False
        found = Factors(self._table, self._columns, self._options, keeps_declared_order=declared)
        self._options = found.options
        self._notes += found.notes
        return found.labels

    def _split(self) -> tuple[Booleans, Booleans] | None:
        """The rows to choose on, and those to report on."""
        options = self._options
        if options.split is None:
            return None
        named = [part for part in (options.choose_on, options.report_on) if part is not None]
        labels, known = self._labels(options.split, named)
        self._options, choosing, reporting = find_parts(options, known)
        outside = ~labels.rows_of(choosing + reporting)
        unused = int(self._counts.rows[outside].sum() if self._counts else outside.sum())
        self._notes += outside_notes(self._options, unused)
        return labels.rows_of(choosing), labels.rows_of(reporting)
