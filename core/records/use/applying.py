"""A recorded rule at work: on new scores."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.core import reading
from cutline.core.arrays import Floats, Integers
from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.files import replacing
from cutline.core.policy.conditions import Values
from cutline.core.policy.policy import UNDECIDED
from cutline.core.progress import Progress, silent
from cutline.core.reading.shapes.catalogue import formula_of
from cutline.core.records.checking.matching import read_as_stored
from cutline.core.records.format import v2
from cutline.core.records.record import Record
from cutline.core.records.use.alerting import (
    AFTER_ONSET,
    SILENCED,
    alert_names,
    alerting,
    changes_of_group,
    first_values,
)
from cutline.core.records.use.new_data import NewData, needs_of
from cutline.core.records.use.recorded_labels import as_recorded
from cutline.core.records.use.score_checks import (
    assumptions,
    covariate_assumptions,
    is_as_studied,
    refuse_second_softmax,
)
from cutline.core.records.use.stored_rule import policy_on
from cutline.core.report.text.estimation import SUMMARY_NAMES
from cutline.core.report.text.words import joined, listed
from cutline.core.report.warnings.limits import inclusive_limit_notes

ONE_ROW_EACH, COUNTED_EARLIER = "one-row-each", "counted-earlier"


def formulas(record: Record) -> dict[str, str]:
    """How each of the rule's scores follows from the file, if it is not a cell's one number."""
    used = [record.decision.column] * (not record.pathway) + [x.column for x in record.columns]
    return {name: text for name in used if (text := formula_of(record.data_options, name))}


def usable_cutoff(record: Record) -> v2.Cutoff:
    if not record.is_intact:
        raise CutlineError(
            "This record was changed after it was saved, so its rule is not applied. "
            "Use the original, or record the decision again."
        )
    if record.decision.acts_on == "undecided":
        raise CutlineError(
            "This record's conclusion is to gather more data, so it has no rule to apply."
        )
    return record.decision


@dataclass(frozen=True, eq=False)
class Applied:
    flags: Floats
    """Each person's action, by its place: so 1 or 0 for one cut-off. NaN where there is none."""
    notes: tuple[Caveat, ...]
    actions: tuple[str, ...] = ()
    """Their names, if the record gives actions rather than flags."""

    @property
    def names(self) -> NDArray[np.object_]:
        """None where there is no action."""
        places = np.nan_to_num(self.flags, nan=len(self.actions)).astype(int)
        return np.asarray(np.array([*self.actions, None], dtype=object)[places])

    def __str__(self) -> str:
        unscored, rows = int(np.isnan(self.flags).sum()), len(self.flags)
        if not self.actions:
            flagged = f"{int(np.nansum(self.flags)):,} of {rows:,} rows are flagged."
            return joined(
                flagged, f"The flag is empty for {unscored:,} with no score." * bool(unscored)
            )
        counts = [
            f"“{name}” for {count:,}"
            for at, name in enumerate(self.actions)
            if (count := int((self.flags == at).sum())) or name not in (SILENCED, AFTER_ONSET)
        ]
        empty = f"It is empty for {unscored:,}, where it depends on a value that is missing."
        return joined(f"Of {rows:,} rows, the action is {listed(counts)}.", empty * bool(unscored))


def _applied(
    record: Record, read: "reading.NewScores", new: NewData, notes: Sequence[Caveat] = ()
) -> Applied:
    """No action where it depends on a missing value, unless the conclusion needs none."""
    notes = [*(x for x in notes if not is_as_studied(record, x)), *changes_of_group(read)]
    cutoff, score = usable_cutoff(record), read.score
    size, actions = sum(map(len, read.row_numbers)), record.choice.actions * record.names_actions
    if record.conclusion != "use-model":
        return Applied(np.full(size, float(cutoff.acts_on == "everyone")), tuple(notes), actions)
    refuse_second_softmax(record, read.notes, new.scale)
    covariates = first_values(read, as_recorded(record, read.covariates))
    policy = policy_on(record, score, covariates, scale_is_stated=new.scale is not None)
    places = policy.assign(Values(size, [score.levels] if score else [], covariates))
    if read.timing is not None:
        places, actions = alerting(record, read, places), alert_names(record)
    assumed = (
        *_rows_not_people(record),
        *counted_earlier(record),
        *_unused_timing(record, new),
        *(assumptions(record, score) if score else ()),
        *covariate_assumptions(record, covariates),
        *(
            replace(each, advice="Get those people's exact results.")
            for each in inclusive_limit_notes([policy], score, covariates)
        ),
    )
    return Applied(np.where(places == UNDECIDED, np.nan, places), (*notes, *assumed), actions)


def counted_earlier(record: Record) -> Iterator[Caveat]:
    """If the record may have summed up people's rows as Cutline did before revision 8."""
    options = record.data_options
    has_rivals = bool(options.score[1:] or options.candidates)
    may_differ = options.comparator or (options.per_person and (record.pathway or has_rivals))
    is_earlier = (options.onset or options.per_person) and record.provenance.methods < 8
    if options.earlier_reduction or (is_earlier and may_differ):
        yield Caveat(
            COUNTED_EARLIER,
            "The record may have counted people in another way",
            "An earlier Cutline used only complete rows, and each person's first score in a "
            "pathway. That alone can make new counts differ from the record's.",
            advice="Verify the record against its data, which says whether it did.",
        )


def _rows_not_people(record: Record) -> Iterator[Caveat]:
    if summary := SUMMARY_NAMES.get(record.data_options.per_person or ""):
        yield Caveat(
            ONE_ROW_EACH,
            "Each row was judged by its own score",
            f"The rule was chosen for each person's {summary} score.",
            advice="If a person has several rows here, give them one with that score first.",
        )


def _unused_timing(record: Record, new: NewData) -> Iterator[Caveat]:
    unused = [f"“{name}”" for name in (new.person, new.at) if name]
    if unused and not record.data_options.onset:
        yield Caveat(
            "ignored-option",
            f"No use was made of {listed(unused, 'or')}",
            "This record is not of alerts, so each row is judged alone.",
        )


def apply_to_scores(record: Record, values: Any, new: NewData, *, timed: bool = True) -> Applied:
    """Unless they are `timed`, the scores are judged one by one, even by a rule for alerts."""
    with _advice_for_new_scores(record):
        options = replace(new.options(record), at_limit=True)
        options = options if timed else replace(options, onset=None)
        read = reading.scores_from_array(values, options, needs_of(record, new))
    return _applied(record, read, new, read.notes)


@contextmanager
def _advice_for_new_scores(record: Record) -> Iterator[None]:
    """The codes for unknown are the record's, so a refusal cannot advise adding one."""
    try:
        yield
    except CutlineError as error:
        if error.options & {"at_limit", "read_as"}:
            raise CutlineError(error.cause) from None
        if "missing" not in error.options:
            raise
        advice = "If it means unknown, empty the cell."
        if "scale" in error.options:
            remedy = "convert them" if record.pathway else "say so with {scale}"
            advice += f" If the scores are in other units, {remedy}."
        raise CutlineError(error.cause, advice) from None


def _read(
    record: Record, source: reading.Source, new: NewData, progress: Progress, *, joins: bool = False
) -> "reading.NewScores":
    usable_cutoff(record)
    needs = replace(needs_of(record, new), joins=joins)
    with _advice_for_new_scores(record):
        return read_as_stored(
            lambda options: reading.read_scores(source, options, progress, needs),
            replace(new.options(record), at_limit=True),
            record.data_options.encoding,
        )


def apply_to_source(
    record: Record, source: reading.Source, new: NewData, progress: Progress = silent
) -> Applied:
    scores = _read(record, source, new, progress)
    return _applied(record, scores, new, scores.notes)


@dataclass(frozen=True, eq=False)
class AlertDays:
    """Counted from 1970."""

    of_alerts: Integers
    of_scores: Integers
    """Those before any onset."""


def alert_days(
    record: Record, source: reading.Source, new: NewData, progress: Progress
) -> AlertDays | None:
    """None without dates, or if the record's conclusion is not to alert."""
    if record.conclusion != "use-model" or not record.is_intact:
        return None
    read = _read(record, source, new, progress, joins=True)
    if read.timing is None or read.timing.at.day is None:
        return None
    marks, actions = _applied(record, read, new).flags, len(record.choice.actions)
    is_scored = read.timing.at.known & (marks != UNDECIDED) & (marks <= actions)
    days = read.timing.at.day
    return AlertDays(days[(marks > 0) & (marks < actions)], days[is_scored])


def write_flagged(
    record: Record, source: Path, target: Path, new: NewData, progress: Progress = silent
) -> Applied:
    from cutline.core.reading.copying.contents import changed_meanwhile

    if source.resolve() in target.resolve().parents:
        raise CutlineError(
            f"A copy inside {source.name} would become part of it. Save it elsewhere."
        )
    before = _last_change(source)
    scores = _read(record, source, new, progress)
    applied = _applied(record, scores, new, scores.notes)
    with replacing(target) as stream:
        lost = reading.write_with_column(
            scores,
            "action" if applied.actions else "flagged",
            applied.flags,
            target.suffix,
            stream,
            progress,
            applied.actions,
        )
        if _last_change(source) != before:
            raise changed_meanwhile(source.name)
    return replace(applied, notes=(*applied.notes, *lost))


def _last_change(path: Path) -> tuple[int, int] | None:
    try:
        about = path.stat()
    except (OSError, ValueError):
        return None
    return about.st_mtime_ns, about.st_size
