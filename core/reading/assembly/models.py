"""Reading every model's scores: the named ones, the candidates, or one for each class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Score
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions, Scale
from cutline.core.progress import Progress
from cutline.core.reading.assembly import scales
from cutline.core.reading.cells.categories import names_of, read_categories
from cutline.core.reading.cells.numbers import NumericColumn, read_numbers
from cutline.core.reading.cells.spelling import label_key, lacks_number, listed, quoted, read_number
from cutline.core.reading.cells.table import SourceColumn, SourceTable
from cutline.core.reading.cells.vocabulary import sides
from cutline.core.reading.columns.missing import codes_for
from cutline.core.reading.columns.outcomes import known_labels
from cutline.core.reading.columns.profiles import FEW_LABELS

CHECKING = "Checking the values"


@dataclass(frozen=True, eq=False)
class Models:
    """Scores for every row, with NaN where one is missing."""

    scores: tuple[Score, ...]
    candidates: tuple[Score, ...]
    classes: scales.ClassScores | None
    scale: tuple[Scale, ...]
    """One for each score, and then one for all the candidates or all the classes."""
    notes: tuple[Caveat, ...]


def read_models(
    table: SourceTable,
    columns: Mapping[str, SourceColumn],
    options: DataOptions,
    candidates: tuple[str, ...],
    progress: Progress,
) -> Models:
    stated: list[Scale | None] = [*options.scale, *[None] * (len(options.score) + 1)]
    if len(options.scale) == 1:
        stated = [options.scale[0]] * len(stated)
    notes: list[Caveat] = []
    unstated_raw: list[str] = []

    tests: dict[str, Score] = {}

    def measure(name: str, scale: Scale | None) -> NumericColumn:
        progress(CHECKING, None)
        if _holds_answers(table.sample[name]):
            measured = _answers(columns[name], codes_for(name, table, options))
        else:
            measured = read_numbers(
                columns[name],
                codes_for(name, table, options),
                at_limit=options.at_limit,
                as_fractions=scale == "probability",
            )
        if table.sheet and np.isnan(measured.values).any():
            notes.extend(_uncalculated_notes(table, name))
        return measured

    def score(name: str, scale: Scale | None) -> Score:
        measured = measure(name, scale)
        if scale == "percent" and table.shows_percentages and scales.may_be_fractions(measured):
            measured = scales.as_shown(measured)
            notes.append(scales.shown_note(name))
        settled = scales.checked_scale(measured, scale, table.stores_fractions)
        notes.extend(scales.caveats_about(measured, settled))
        if scale is None and scales.is_yes_no(measured):
            as_raw = scales.score_of(measured, "raw", options.lower_is_positive)
            tests[name] = replace(as_raw, read_as_yes_no=True)
        if settled == "raw" and scale is None and name not in unstated_raw:
            unstated_raw.append(name)
        read = scales.score_of(measured, settled, options.lower_is_positive)
        notes.extend(scales.mark_notes(name, notation := table.notation(name)))
        return replace(read, notation=notation)

    if options.classes:
        measured = [measure(name, stated[0]) for _, name in options.classes]
        classes = scales.class_scores(measured, stated[0])
        return Models((), (), classes, (classes.scale,), tuple(notes[:1]))

    scores = tuple(map(score, options.score, stated))
    # Beside models of risk, a yes/no test is scored as they are, so that they can be compared.
    if not candidates and not any(x.units.is_risk for x in scores if x.name not in tests):
        scores = tuple(tests.get(each.name, each) for each in scores)
    ranked = tuple(score(name, stated[len(scores)]) for name in candidates)
    examples = {each.units.scale: each.name for each in ranked}
    if len(examples) > 1:
        raise CutlineError(
            f"The candidates {listed(list(examples.values()))} seem to be on different scales.",
            "Narrow the pattern in {candidates}, or state their scale with {scale}.",
        )
    if unstated_raw:
        notes.append(scales.raw_note(unstated_raw))
    scale = (*(each.units.scale for each in scores), *examples)
    once_each = {note.code: note for note in reversed(notes)}
    return Models(scores, ranked, None, scale, tuple(reversed(once_each.values())))


def _uncalculated_notes(table: SourceTable, name: str) -> list[Caveat]:
    if not (rows := table.uncalculated(table.names.index(name))):
        return []
    message = (
        f"The formula in row {rows[0]} of column {quoted(name)} was saved without its result, so "
        "there is no score."
    )
    advice = "Open the workbook in a spreadsheet program, recalculate it and save it."
    return [Caveat("uncalculated", "Some scores were never calculated", message, advice=advice)]


def _holds_answers(cells: Sequence[str]) -> bool:
    words = set(cells)
    if len(words) > FEW_LABELS:
        return False
    keys = [word for word in {*map(label_key, words)} if not lacks_number(word)]
    return bool(keys) and not any(map(read_number, keys)) and sides(keys) is not None


def _answers(column: SourceColumn, missing: Sequence[str]) -> NumericColumn:
    """A column of TRUE and FALSE, yes and no, or positive and negative is a score of 1 and 0."""
    labels = read_categories(column)
    known = known_labels(labels.items, missing)
    if (meant := sides([item.key for item in known])) is None:
        odd = [item.name for item in known if sides([item.key]) is None] or names_of(known)
        raise CutlineError(f"Column {quoted(column.name)} has {listed(odd)} among yes and no.")
    codes = labels.recoded(dict(zip(known, map(int, meant), strict=True)), -1)
    return NumericColumn(column, np.where(codes < 0, np.nan, codes))
