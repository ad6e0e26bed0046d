"""Reading every model's scores: the named ones, the candidates, or one for each class."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Score
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.options.parsing import Scale
from cutline.core.progress import Progress
from cutline.core.reading.assembly import scales
from cutline.core.reading.assembly.percent_cells import as_formatted
from cutline.core.reading.assembly.words import (
    crossed_level_notes,
    numbered_label_notes,
    read_measurements,
)
from cutline.core.reading.cells.numbers import NumericColumn
from cutline.core.reading.cells.spelling import (
    listed,
    quoted,
    tidy,
)
from cutline.core.reading.cells.table import SourceColumn, SourceTable
from cutline.core.reading.columns.profiles import may_be_measurement, named_scale, says_measurement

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
        as_fractions = scale == "probability"
        measured = read_measurements(table, columns[name], options, as_fractions=as_fractions)
        if table.source_of(name)[0].sheet and np.isnan(measured.values).any():
            notes.extend(_uncalculated_notes(table, name))
        return measured

    def score(name: str, scale: Scale | None) -> Score:
        is_primary = name in options.score[:1]
        words = options.levels or () if is_primary else ()
        if words or (is_primary and options.score_unit):
            if scale not in (None, "raw"):
                raise CutlineError(
                    f"{quoted(name)} is read as a risk, which has neither a unit nor words.",
                    "Do without {score_unit} and {levels}, or use {scale:raw}.",
                )
            scale = "raw"
        field = columns[name].field
        notes.extend(crossed_level_notes(field, words) if words else numbered_label_notes(field))
        cells = as_formatted(table, measure(name, scale), scale, options)
        notes.extend(cells.notes)
        scale = "raw" if cells.holds_fractions else scale
        measured, clipped = scales.within_0_and_1(cells.measured, scale)
        notes.extend(clipped)
        source = table.source_of(name)[0]
        settled = scales.checked_scale(measured, scale, source.stores_fractions)
        notes.extend(scales.caveats_about(measured, settled))
        if scale is None and scales.is_yes_no(measured):
            as_raw = scales.score_of(measured, "raw", options.lower_is_positive)
            tests[name] = replace(as_raw, read_as_yes_no=True)
        elif scale is None and settled in ("probability", "percent") and may_be_measurement(field):
            notes.append(scales.doubtful_scale_note(name))
        has_unit = unit_of(columns[name], options) not in ("", "%") or says_measurement(field)
        if settled == "raw" and scale is None and not has_unit and name not in unstated_raw:
            unstated_raw.append(name)
        read = scales.score_of(measured, settled, options.lower_is_positive)
        notes.extend(scales.mark_notes(name, notation := table.notation(name)))
        if not (source.shows_percentages or any("%" in cell for cell in table.sample[name])):
            notation = replace(notation, scale=named_scale(columns[name].field))
        notation = replace(notation, percentages=cells.percentages)
        has_own_unit = settled == "raw" and not (words or cells.holds_fractions)
        # That in "Lactate over 2 mmol/L" is not the unit of a yes or a no.
        has_own_unit &= bool(is_primary and options.score_unit) or not scales.is_yes_no(measured)
        unit = unit_of(columns[name], options) * has_own_unit
        return replace(read, notation=notation, units=replace(read.units, unit=unit, words=words))

    if options.classes:
        measured = [measure(name, stated[0]) for _, name in options.classes]
        classes = scales.class_scores(measured, stated[0])
        doubts = [scales.LOGITS_ADD_UP] * classes.has_logits_that_add_up
        return Models((), (), classes, (classes.scale,), (*notes[:1], *doubts))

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


def unit_of(column: SourceColumn, options: DataOptions) -> str:
    """As stated, or from the heading or the row of units under it."""
    if options.score_unit is not None and column.name in options.score[:1]:
        return tidy(options.score_unit)
    return column.field.unit
