"""Reading new rows with their dates, whether or not their outcomes have arrived."""

from dataclasses import replace

import numpy as np

from cutline.core import reading
from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.policy.policy import values_of
from cutline.core.progress import Progress
from cutline.core.records.checking.matching import read_as_stored
from cutline.core.records.checking.new_outcomes import (
    NewOutcomes,
    left_out_for_rivals,
    options_for,
    with_recorded_labels,
    without_people,
)
from cutline.core.records.monitoring.monitor import DatedRows
from cutline.core.records.record import Record
from cutline.core.records.use.applying import alert_days
from cutline.core.records.use.score_checks import assumptions, refuse_second_softmax
from cutline.core.records.use.stored_rule import covariates_of, policy_on


def _options(
    record: Record,
    source: reading.Source,
    stored: DataOptions,
    new: NewOutcomes,
    progress: Progress,
) -> DataOptions:
    from cutline.core.reading.opening import open_study

    options = replace(options_for(record, source, stored, progress), at=new.at or stored.at)
    options = options.without("group", "edges", "site", "correct_verification")
    options = replace(options, date_order=stored.date_order)
    table = open_study(source, options, progress)
    if options.onset and not table.matches(options.onset):
        worst = "min" if options.lower_is_positive else "max"
        options = replace(options, onset=None, per_person=worst)
    if options.time or (new.outcome is None and not table.matches(options.outcome or "")):
        if options.classes:
            raise CutlineError("With several classes, the new rows need a column of outcomes.")
        options = options.without("outcome", "positive", "time", "horizon", "competing")
    return options


def _long_stay(
    record: Record, source: reading.Source, options: DataOptions, progress: Progress
) -> float:
    """The 90th percentile of the days from a person's first row to their last."""
    if record.data_options.per_person in (None, "first"):
        return 0.0
    rows = reading.read_rows(
        source, options.without("per_person"), progress, lambda _: covariates_of(record)
    ).everyone
    if rows.person is None or rows.day is None:
        return 0.0
    first, last = np.full((2, rows.person.max() + 1), np.nan)
    np.fmin.at(first, rows.person, rows.day)
    np.fmax.at(last, rows.person, rows.day)
    return float(np.nanquantile(last - first, 0.9))


def dated_rows(
    record: Record, source: reading.Source, new: NewOutcomes, progress: Progress
) -> DatedRows:
    """With one row for each person, that is dated by their first score."""
    from cutline.core.reading.assembly.selection import NO_OUTCOME

    rows = read_as_stored(
        lambda stored: reading.read_rows(
            source,
            _options(record, source, stored, new, progress),
            progress,
            lambda _: covariates_of(record),
        ),
        new.options(record),
        record.data_options.encoding,
    )
    settings = record.choice.settings
    everyone = with_recorded_labels(record, rows.everyone).within(settings.window, settings.lead)
    options, score = everyone.origin.options, everyone.scores[0]
    if everyone.day is None:
        raise CutlineError(
            f"Column “{options.at}” holds no dates, so there are no weeks or months to go by.",
            "Choose another with {at}.",
        )
    refuse_second_softmax(record, everyone.origin.notes, new.scale)
    policy = policy_on(record, score, everyone.covariates, scale_is_stated=new.scale is not None)
    usable, flagged, *_ = policy.above(values_of(everyone))
    for reason, lacking in rows.incomplete:
        if reason != NO_OUTCOME and (policy.columns or reason not in rows.unscored):
            usable = usable & ~lacking
    if not (kept := usable & ~np.isnan(everyone.day)).any():
        raise CutlineError(f"No row has both a date in “{options.at}” and a score.")
    notes = [*assumptions(record, score), *without_people(record, options), *everyone.origin.notes]
    notes += left_out_for_rivals(record)
    notes += [each for each in everyone.covariates.notes if each not in notes]
    if lost := int(np.count_nonzero(~kept)):
        needed = "score" if record.choice.is_one_cutoff else "answer from the rule"
        message = f"Of {len(kept):,}, the periods leave out {lost:,} with no date or no {needed}."
        notes.append(Caveat("missing-values", "Some are in no period", message))
    # A column of onsets that is wholly empty has not been filled in yet.
    known = rows.known & (not options.onset or bool(everyone.event.any()))
    return DatedRows(
        everyone.day[kept].astype(np.int64),
        flagged[kept],
        known[kept],
        everyone.event[kept],
        score.units.risks(score.levels[kept]) if score.units.is_risk else None,
        None if everyone.weight is None else everyone.weight[kept],
        everyone.person[kept] if everyone.person is not None and not everyone.timelines else None,
        tuple(notes),
        everyone.origin.name,
        record.data_options.time in everyone.origin.columns,
        alert_days(record, source, new, progress) if record.data_options.onset else None,
        1 - np.count_nonzero(kept) / np.count_nonzero(usable),
        _long_stay(record, source, options, progress),
    )
