"""The scores of new people, who need no outcome, for a decision that is already made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Score
from cutline.core.data.covariates import ColumnNames, Covariates
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress, silent
from cutline.core.reading.assembly.covariates import find_columns, read_covariates
from cutline.core.reading.assembly.models import read_models
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.cells.spelling import label_key, listed, quoted, spell
from cutline.core.reading.cells.table import SourceTable
from cutline.core.reading.cohorts import adds_up, array_table, vector
from cutline.core.reading.columns.plan import with_primary_score
from cutline.core.reading.formats.every_row import with_every_row
from cutline.core.reading.opening import open_table
from cutline.core.reading.source import Source


@dataclass(frozen=True, eq=False)
class NewScores:
    score: Score | None
    """The primary model's, for every row in the file's order. NaN where there is none."""
    covariates: Covariates
    notes: tuple[Caveat, ...]
    table: SourceTable
    row_numbers: Sequence[Sequence[int]]
    """Each row's line or row in the file, in batches."""


@dataclass(frozen=True)
class Needs:
    """The columns that a recorded rule goes by."""

    score: bool = True
    covariates: ColumnNames = field(default_factory=ColumnNames)


def read_scores(
    source: Source, options: DataOptions, progress: Progress = silent, needs: Needs | None = None
) -> NewScores:
    options, needs = _primary_only(options), needs or Needs()
    names = _columns(options) if needs.score else needs.covariates.every
    table = with_every_row(open_table(source, options, progress), names)
    return _scores_of(table, options, needs, progress)


def scores_from_array(values: Any, options: DataOptions, needs: Needs | None = None) -> NewScores:
    """One score for each person, a `predict_proba` matrix, or named columns such as a DataFrame."""
    options, needs = _primary_only(options), needs or Needs()
    names = [column for _, column in options.classes]
    if isinstance(values, Mapping) or hasattr(values, "columns"):
        arrays = {spell(name): vector(spell(name), each) for name, each in values.items()}
        if len({len(each) for each in arrays.values()}) > 1:
            raise CutlineError("The columns of new scores differ in length.")
    elif needs.covariates:
        raise CutlineError(
            f"This rule goes by {listed(needs.covariates.every)}, so it needs named columns: a "
            "DataFrame, a dictionary of arrays or a file."
        )
    elif len(shape := np.shape(values)) == 2 and shape[1] == len(names) > 0:
        arrays = dict(zip(names, np.asarray(values).T, strict=True))
    else:
        if len(shape) == 2 and shape[1] > 1:
            values = _second_column(np.asarray(values), options)
        name = options.score[0] if options.score else "score"
        # A class's logit means nothing without the others, so a lone column is a probability.
        scale = ("probability",) if names and options.scale == ("logit",) else options.scale
        options = replace(options, score=(name,), classes=(), scale=scale)
        arrays = {name: vector(name, values if shape else [values])}
    return _scores_of(array_table(arrays), options, needs, silent)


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
    return DataOptions(
        positive=options.positive,
        score=options.score[:1],
        scale=options.scale[:1],
        lower_is_positive=options.lower_is_positive,
        levels=options.levels,
        missing=options.missing,
        at_limit=options.at_limit,
        sheet=options.sheet,
        encoding=options.encoding,
        classes=options.classes,
    )


def _columns(options: DataOptions) -> list[str]:
    return [*options.score, *(column for _, column in options.classes)]


def _scores_of(
    table: SourceTable, options: DataOptions, needs: Needs, progress: Progress
) -> NewScores:
    options = with_primary_score(table, options) if needs.score else options
    found = find_columns(table, needs.covariates, options)
    scored = _columns(options) if needs.score else []
    numeric = {*scored, *(found[name] for name in needs.covariates.numbers)}
    numeric -= {*(found[x] for x in needs.covariates.labels), *options.score * bool(options.levels)}
    columns = table.load([*scored, *found.values()], numeric, progress)
    if not len(first := next(iter(columns.values()))):
        table.require_rows()
    further = {name: columns[own] for name, own in found.items()}
    covariates = read_covariates(table, further, needs.covariates, options)
    if not needs.score:
        return NewScores(None, covariates, tuple(table.notes), table, first.numbers)
    models = read_models(table, columns, options, (), progress)
    score = models.classes.scores[_event_class(options)] if models.classes else models.scores[0]
    return NewScores(score, covariates, (*table.notes, *models.notes), table, first.numbers)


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
