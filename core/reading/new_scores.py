"""The scores of new people, who need no outcome, for a decision that is already made."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Score
from cutline.core.data.covariates import ColumnNames, Covariates
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress, silent
from cutline.core.reading.assembly.covariates import (
    find_columns,
    read_covariates,
    unit_columns,
)
from cutline.core.reading.assembly.models import read_models
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.cells.spelling import label_key, listed, quoted, spell
from cutline.core.reading.cells.table import SourceTable
from cutline.core.reading.cohorts import adds_up, array_table, vector
from cutline.core.reading.columns.missing import renamed_codes
from cutline.core.reading.columns.plan import plan_for_scores
from cutline.core.reading.formats.every_row import with_every_row
from cutline.core.reading.formats.frames import named_arrays
from cutline.core.reading.opening import open_study, open_table, unused_sheet
from cutline.core.reading.people.identifiers import Distinct, id_notes
from cutline.core.reading.people.long_files import of_one_model
from cutline.core.reading.people.roles import read_people
from cutline.core.reading.people.timing import Timing, read_timing
from cutline.core.reading.shapes.catalogue import Shaper, derived, partners
from cutline.core.reading.shapes.readers import AS_RECORDED
from cutline.core.reading.shapes.unit_columns import with_units
from cutline.core.reading.source import Source

SECOND_COLUMN = Caveat(
    "second-column",
    "The second column was taken for the score",
    "This rule flags low scores, so it flags those whose second probability is low.",
    advice="If the recorded score was the first column, pass that one alone.",
)


@dataclass(frozen=True, eq=False)
class NewScores:
    score: Score | None
    """The primary model's, for every row in the file's order. NaN where there is none."""
    covariates: Covariates
    notes: tuple[Caveat, ...]
    table: SourceTable
    row_numbers: Sequence[Sequence[int]]
    """Each row's line or row in the file, in batches."""
    people: Distinct | None = None
    timing: Timing | None = None
    """Both are there for alerts."""


@dataclass(frozen=True)
class Needs:
    """The columns that a recorded rule goes by."""

    score: bool = True
    covariates: ColumnNames = field(default_factory=ColumnNames)
    model: str = ""
    """Its name, for a file with a row for each person and model."""
    is_pathway: bool = False
    """Whether any score is among the covariates."""
    joins: bool = False
    """Whether to join any second file, for a reading that will not be written out again."""


def read_scores(
    source: Source, options: DataOptions, progress: Progress = silent, needs: Needs | None = None
) -> NewScores:
    if needs and needs.joins and options.join:
        table = open_study(source, options, progress)
        return _scores_of(table, _primary_only(options), needs, progress)
    options, needs = _primary_only(options), needs or Needs()
    table = open_table(source, options, progress)
    names = needs.covariates.every if needs.is_pathway else _columns(_as_laid_out(table, options))
    table = with_every_row(table, names)
    table.notes += unused_sheet(table, options)
    return _scores_of(table, options, needs, progress)


def scores_from_array(values: Any, options: DataOptions, needs: Needs | None = None) -> NewScores:
    """One score for each person, a `predict_proba` matrix, or named columns such as a DataFrame."""
    options, needs = _primary_only(options), needs or Needs()
    names, notes = [column for _, column in options.classes], list[Caveat]()
    if (named := named_arrays(values)) is not None:
        arrays = {spell(name): vector(spell(name), each) for name, each in named.items()}
        if len({len(each) for each in arrays.values()}) > 1:
            raise CutlineError("The columns of new scores differ in length.")
    elif further := [*needs.covariates.every, *filter(None, (options.person, options.at))]:
        raise CutlineError(
            f"This rule goes by {listed(further)}, so it needs named columns: a "
            "DataFrame, a dictionary of arrays or a file."
        )
    elif len(shape := _shape(values)) == 2 and shape[1] == len(names) > 0:
        arrays = dict(zip(names, np.asarray(values).T, strict=True))
    else:
        if len(shape) == 2 and shape[1] > 1:
            values = _second_column(np.asarray(values), options)
            notes += [SECOND_COLUMN] * options.lower_is_positive
        name = options.score[0] if options.score else "score"
        # A class's logit means nothing without the others, so a lone column is a probability.
        scale = ("probability",) if names and options.scale == ("logit",) else options.scale
        # So is one that had to be worked out from two.
        read_as = tuple(x for x in options.read_as if x[0] == name and x != derived(options, name))
        options = replace(options, score=(name,), classes=(), scale=scale, read_as=read_as)
        arrays = {name: vector(name, values if shape else [values])}
    read = _scores_of(array_table(arrays), options, needs, silent)
    return replace(read, notes=(*notes, *read.notes))


def _shape(values: Any) -> tuple[int, ...]:
    try:
        return tuple(np.shape(values))
    except ValueError:
        raise CutlineError("The rows of new scores differ in length.") from None


def _second_column(matrix: Any, options: DataOptions) -> Any:
    plainly_second = label_key(options.positive or "1") in ("1", "true", "yes")
    if matrix.shape[1] != 2 or not adds_up(matrix) or not plainly_second:
        raise CutlineError(
            f"It is not clear which of the {matrix.shape[1]} columns of new scores is for "
            f"{quoted(options.positive or 'the event')}. Pass that column alone."
        )
    return matrix[:, 1]


def _primary_only(options: DataOptions) -> DataOptions:
    """The options that it takes to read the primary score, and no others."""
    timed = options if options.onset else DataOptions()
    return DataOptions(
        **{name: getattr(timed, name) for name in ("person", "at", "onset", "clock", "date_order")},
        model_column=options.model_column,
        model_values=options.model_values,
        positive=options.positive,
        score=options.score[:1],
        scale=options.scale[:1],
        lower_is_positive=options.lower_is_positive,
        levels=options.levels,
        level_aliases=options.level_aliases,
        score_unit=options.score_unit,
        read_as=options.read_as,
        missing=options.missing,
        at_limit=options.at_limit,
        plain_covariates=options.plain_covariates,
        sheet=options.sheet,
        encoding=options.encoding,
        classes=options.classes,
    )


def _columns(options: DataOptions) -> list[str]:
    return [*options.score, *(column for _, column in options.classes)]


def _scores_of(
    table: SourceTable, options: DataOptions, needs: Needs, progress: Progress
) -> NewScores:
    # In a long file, a score that is no column is a model.
    model = next((x for x in options.score[:1] if not table.matches(x)), needs.model)
    study_values, options = options.model_values or "", _as_laid_out(table, options)
    if needs.is_pathway and needs.score and options.classes:
        options = replace(options, score=(needs.model,), classes=())
    used = (*options.score * needs.score, *needs.covariates.every)
    options = replace(
        options, read_as=tuple(x for x in options.read_as if x[0] in used and table.matches(x[0]))
    )
    options = _with_partners(table, options)
    timed = _timed_columns(table, options)
    options = replace(options, **timed)
    plan = plan_for_scores(table, options) if needs.score else None
    options, units = (plan.options, plan.units) if plan else (options, {})
    found = find_columns(table, needs.covariates, options)
    units = {name: own for name, own in units.items() if own.name not in found.values()}
    units |= unit_columns(table, found, needs.covariates, options)
    scored = _columns(options) if needs.score else []
    numeric = {*scored, *(found[name] for name in needs.covariates.numbers)}
    numeric -= {*(found[x] for x in needs.covariates.labels), *options.score * bool(options.levels)}
    roles = [*filter(None, (*timed.values(), options.model_column))]
    beside = [*partners(options), *(each.name for each in units.values())]
    columns = table.load([*scored, *found.values(), *roles, *beside], numeric, progress)
    if not len(first := next(iter(columns.values()))):
        table.require_rows()
    doubts = with_units(columns, units, options)
    shaper = Shaper(table, columns)
    for by_event in (False, True):
        options = shaper.applied(sorted(numeric), options, by_event=by_event)
    further = {name: columns[own] for name, own in found.items()}
    score, notes = None, [*table.notes, *(plan.notes if plan else ()), *doubts]
    if needs.score:
        if options.model_column:
            columns[scored[0]] = of_one_model(
                columns[scored[0]], columns[options.model_column], model, study_values
            )
            wide = array_table({model: np.zeros(1)})
            codes = renamed_codes(options.missing, wide, {model: scored[:1]})
            options = replace(options, missing=codes)
        models = read_models(table, columns, options, (), progress)
        score = models.classes.scores[_event_class(options)] if models.classes else models.scores[0]
        notes += models.notes
    covariates = read_covariates(table, further, needs.covariates, options, score)
    notes += [each for each in covariates.notes if each not in notes]
    read = NewScores(score, covariates, tuple(notes), table, first.numbers)
    if not options.person:
        return read
    people = read_people(table, columns[options.person], options)
    timing = read_timing(table, columns, options, needs_clock=True)
    notes += [*id_notes(people, options.person), *timing.notes]
    return replace(read, people=people, timing=timing, notes=tuple(notes))


def _with_partners(table: SourceTable, options: DataOptions) -> DataOptions:
    """A score under another name, without the second column, is taken to be the score itself."""
    renamed = {x[0] for x in options.read_as if x[1] == AS_RECORDED and x[0] != x[2]}
    lacking = {name for name in partners(options) if not table.matches(name)}
    for column, _, name in (x for x in options.read_as if x == derived(options, x[0])):
        if name in lacking and column not in renamed:
            raise CutlineError(
                f"The recorded score is worked out with the column {quoted(name)}, which "
                f"{table.name} does not have.",
                "If another column holds the score itself, name it with {score}.",
            )
    return replace(options, read_as=tuple(x for x in options.read_as if x[2] not in lacking))


def _as_laid_out(table: SourceTable, options: DataOptions) -> DataOptions:
    """A record from a long file also applies to one with a column for each model."""
    if not (options.model_column and table.matches(options.model_column)):
        return replace(options, model_column=None, model_values=None)
    is_named = bool(options.score and table.matches(options.score[0]))
    model_column = table.find(options.model_column, "model_column")
    return replace(options if is_named else options.as_columns(), model_column=model_column)


def _timed_columns(table: SourceTable, options: DataOptions) -> dict[str, Any]:
    """The table's names for them. New rows need no onset."""
    if not options.person:
        return {}
    try:
        found = {x: table.find(getattr(options, x), x) for x in ("person", "at")}
    except CutlineError as error:
        raise CutlineError(
            f"Alerts need each row's person and time. {error.cause}",
            "If they have other names here, give {person} and {at}.",
        ) from None
    onset = options.onset or ""
    return found | {"onset": table.find(onset, "onset") if table.matches(onset) else None}


def _event_class(options: DataOptions) -> int:
    if options.positive is None:
        return 0
    wanted, keys = label_key(options.positive), [label_key(label) for label, _ in options.classes]
    if wanted in keys:
        return keys.index(wanted)
    answers = [vocabulary.answer(key) for key in keys]
    if None not in answers and vocabulary.answer(wanted) in answers:
        return answers.index(vocabulary.answer(wanted))
    raise CutlineError(f"The class {quoted(options.positive)} has no score column.")
