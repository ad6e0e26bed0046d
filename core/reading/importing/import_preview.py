"""Previews and trial readings for the import screen."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from cutline.core.data.cohort import NOT_RECORDED, Cohort, Exclusion, Origin
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.options.spelling import in_window
from cutline.core.progress import Progress, silent
from cutline.core.reading.assembly.cohort import assemble
from cutline.core.reading.assembly.published import published_options
from cutline.core.reading.assembly.weights import read_weights
from cutline.core.reading.cells.categories import read_categories
from cutline.core.reading.cells.spelling import label_key, listed, quoted, tidy
from cutline.core.reading.cells.table import SourceTable
from cutline.core.reading.columns.guessing import find_count_column
from cutline.core.reading.columns.missing import codes_for
from cutline.core.reading.columns.outcomes import known_labels, labels_meant
from cutline.core.reading.columns.plan import best_guess, neighbours_of
from cutline.core.reading.columns.profiles import Profile, named_columns, profiles_of
from cutline.core.reading.columns.suggesting import (
    likely_about_people,
    plausible_groups,
    plausible_scores,
    plausible_sites,
)
from cutline.core.reading.formats.papers.published import PublishedTable
from cutline.core.reading.importing.preview import (
    ColumnPreview,
    LabelCount,
    Preview,
    ReadingAttempt,
)
from cutline.core.reading.importing.row_kinds import require_answers
from cutline.core.reading.opening import open_study
from cutline.core.reading.shapes.catalogue import PLAIN, derived, title_of
from cutline.core.reading.shapes.finding import Reading
from cutline.core.reading.source import SeveralSheets, Source

_PREVIEW_ROWS = 30
_PREVIEW_CHARACTERS = 100


def preview_of(source: Source, options: DataOptions, progress: Progress = silent) -> Preview:
    """Refuses only a source that no choice of options could read."""
    table = _any_table(source, options, progress)
    table.require_rows()
    return _preview(table, options)


def columns_key(source: Source, progress: Progress = silent) -> str:
    """A hash of a table's column names, whatever their order and the file's format."""
    names = sorted(label_key(name) for name in _any_table(source, DataOptions(), progress).names)
    return hashlib.sha256("\n".join(names).encode(errors="replace")).hexdigest()[:32]


def try_options(
    source: Source, options: DataOptions, progress: Progress = silent
) -> ReadingAttempt:
    """Like `read_cohort`, but returns a refusal, with a preview and the labels to choose from."""
    try:
        table = open_study(source, options, progress)
    except CutlineError as refusal:
        return ReadingAttempt(options, refusal=in_window(refusal), advised=refusal.options)
    preview = _preview(table, options)
    try:
        require_answers(options)
        cohort = assemble(table, options, progress, source)
    except CutlineError as refusal:
        used = preview.guess
        attempt = ReadingAttempt(options, refusal=in_window(refusal), advised=refusal.options)
    else:
        used = cohort.origin.options
        attempt = ReadingAttempt(
            options, cohort=cohort, summary=_summary(cohort), caveats=_caveats(cohort)
        )
    are_rows = bool(used.person or attempt.repeats_in)
    outcomes, parts = (
        tuple(replace(each, are_rows=are_rows) for each in _counts(table, used, *names, progress))
        for names in (
            (used.outcome, used.positive, used.competing),
            (used.split, used.choose_on, used.report_on),
        )
    )
    return replace(
        attempt,
        preview=preview,
        outcomes=outcomes,
        parts=parts,
        detected_encoding=table.text.encoding if table.text and not options.encoding else None,
    )


def _any_table(source: Source, options: DataOptions, progress: Progress) -> SourceTable:
    """The source's table, even if the sheet is unclear or the stated sheet or encoding is wrong."""
    try:
        return open_study(source, options, progress)
    except SeveralSheets as several:
        return open_study(source, replace(options, sheet=several.sheets[0]), progress)
    except CutlineError:
        if (plain := options.without("sheet", "encoding", "join")) == options:
            raise
        return _any_table(source, plain, progress)


def _preview(table: SourceTable, options: DataOptions) -> Preview:
    guess = (
        published_options(table, options)
        if isinstance(table, PublishedTable)
        else best_guess(table, options)
    )
    profiles = profiles_of(table, options)
    columns = (
        ColumnPreview(
            profile.name,
            _holds(profile),
            tuple(cell[:_PREVIEW_CHARACTERS] for cell in profile.cells[:_PREVIEW_ROWS]),
        )
        for profile in profiles
    )
    counted = find_count_column(profiles, named_columns(replace(guess, weight=None)))
    return Preview(
        table.name,
        tuple(columns),
        guess,
        table.sheets,
        table.sheet,
        table.declared_weight or (counted.name if counted else None),
        table.text is not None and table.text.is_file,
        tuple(each.name for each in plausible_scores(profiles)),
        tuple(each.name for each in plausible_groups(profiles, table.whole)),
        likely_about_people(profiles[:200]),
        tuple(each.name for each in plausible_sites(profiles, table.whole)),
        _readings(table, guess, profiles),
    )


def _readings(
    table: SourceTable, options: DataOptions, profiles: Sequence[Profile]
) -> dict[str, dict[Reading, str]]:
    neighbours, found = neighbours_of(table, options), {}
    for score in (each for each in profiles if each.name in options.score):
        possible = [*neighbours.possible_readings(score)] if neighbours else []
        possible += filter(None, [derived(options, score.name)])
        if titles := {each: title_of(each) for each in possible}:
            found[score.name] = titles | {(score.name, PLAIN, ""): "The event's own score"}
    return found


def _holds(profile: Profile) -> str:
    if 0 < len(profile.labels) <= 4:
        return ", ".join(tidy(label.name[:30]) for label in profile.labels)
    if profile.is_numeric:
        ends = (Decimal(f"{end:.4g}") for end in (profile.numbers.min(), profile.numbers.max()))
        return " to ".join(f"{end:f}" if abs(end.adjusted()) < 7 else f"{end:g}" for end in ends)
    return "Empty" if profile.is_empty else "Text"


def _counts(
    table: SourceTable,
    options: DataOptions,
    name: str | None,
    chosen: str | None,
    second: str | None,
    progress: Progress,
) -> tuple[LabelCount, ...]:
    if name is None:
        return ()
    try:
        labels = read_categories(table.load([name], (), progress)[name])
    except CutlineError:
        return ()
    weight = None
    if column := options.weight:
        with suppress(CutlineError):
            weight = read_weights(table.load([column], [column], progress)[column])
    named = [label for label in (chosen, second) if label is not None]
    known = known_labels(labels.items, codes_for(name, table, options), named)
    first, other = (labels_meant(each, known) if each else () for each in (chosen, second))
    people = dict(zip(labels.items, labels.counts(weight), strict=True))
    # Yes, Y and TRUE are one answer, and are offered as one.
    merged: dict[str, LabelCount] = {}
    for item in known:
        label = max((each.name for each in labels_meant(item.name, known) or (item,)), key=len)
        earlier = merged[label].people if label in merged else 0
        merged[label] = LabelCount(label, earlier + people[item], item in first, item in other)
    return tuple(merged.values())


def _summary(cohort: Cohort) -> str:
    origin = cohort.origin
    when = "" if cohort.follow_up is None else " at some time"
    counts = (
        f"{cohort.size:,.10g} people, of whom {cohort.events:,.10g} have the event "
        f"{quoted(origin.event_label)}{when}."
    )
    if origin.unexplained_repeats:
        return f"Some people in {quoted(origin.unexplained_repeats)} seem to have several rows."
    if cohort.has_repeats:
        counts = (
            f"{cohort.size:,.0f} rows from {cohort.people:,.0f} people. {cohort.events:,.0f} of "
            f"the rows have the event {quoted(origin.event_label)}."
        )
    if cohort.timelines:
        counts = f"{cohort.size:,.0f} people, of whom {cohort.events:,.0f} have an onset."
    sentences = [counts]
    if cohort.choosing is not None:
        people, part = f"{cohort.choosing.size:,.10g}", quoted(origin.options.choose_on or "")
        whom = "rows" if cohort.has_repeats else "people"
        chosen = f"The threshold is chosen on {people} {whom} in {part}."
        sentences = [chosen, f"The results describe {counts}"]
    if origin.options.correct_verification and (unknown := cohort.left_out_levels(known=False)):
        more = len(unknown.levels) if unknown.weight is None else unknown.weight.sum()
        sentences.append(f"They are weighted to stand also for {more:,.10g} with no outcome.")
    for factor in cohort.factors:
        if factor.are_sites:
            sites = len(set(factor.names) - {NOT_RECORDED})
            sentences.append("There is 1 site." if sites == 1 else f"There are {sites:,} sites.")
        elif factor.column in dict(origin.options.edges):
            which = f" of {quoted(factor.column)}" * (len(origin.options.group) > 1)
            sentences.append(f"The groups{which} are {listed(factor.names)}.")
    if origin.options.model_values:
        sentences.append(f"The models are {listed(origin.options.score)}.")
    if cohort.candidates:
        sentences.append(f"There are {len(cohort.candidates)} candidates.")
    if not origin.exclusions:
        sentences.append("No one is left out.")
    return " ".join(sentences)


def _caveats(cohort: Cohort) -> tuple[str, ...]:
    origin = cohort.origin
    if origin.unexplained_repeats:
        return ()
    choosing = cohort.choosing.origin.exclusions if cohort.choosing else ()
    return (
        *(f"Left out: {_who(each, origin)}." for each in origin.exclusions),
        *(f"Left out when choosing: {_who(each, origin)}." for each in choosing),
        *(note.with_advice for note in origin.notes),
    )


def _who(exclusion: Exclusion, origin: Origin) -> str:
    if exclusion.unknown == exclusion.people:
        return f"{exclusion.people:,.10g} with {exclusion.reason}"
    return (
        f"{exclusion.people:,.10g} with {exclusion.reason} ({exclusion.cases:,.10g} with the "
        f"event {quoted(origin.event_label)}, {exclusion.controls:,.10g} without)"
    )
