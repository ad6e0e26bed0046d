"""A file with one row for each person and model, seen as one with a column for each model."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from cutline.core.arrays import Integers
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.categories import BLANK, read_categories
from cutline.core.reading.cells.spelling import label_key, listed, quoted
from cutline.core.reading.cells.table import SourceColumn, SourceTable
from cutline.core.reading.columns.missing import renamed_codes
from cutline.core.reading.columns.plan import make_plan, plan_for_scores
from cutline.core.reading.people.derived import DerivedTable, first_cells, taken
from cutline.core.reading.people.identifiers import read_distinct
from cutline.core.reading.people.person_rows import PersonRows
from cutline.core.reading.shapes.catalogue import partners


def rows_by_model(column: SourceColumn) -> dict[str, Integers]:
    """In order of first appearance."""
    models = read_categories(column)
    if (unnamed := models.codes == BLANK).any():
        raise CutlineError(f"There is no model's name in {column.place(int(unnamed.argmax()))}.")
    limits.enforce(len(models.items), limits.CANDIDATES, f"Column {quoted(column.name)}", "models")
    rows = {x.name: np.flatnonzero(models.codes == at) for at, x in enumerate(models.items)}
    return dict(sorted(rows.items(), key=lambda each: each[1][0]))


def of_one_model(
    values: SourceColumn, models: SourceColumn, name: str, recorded_column: str
) -> SourceColumn:
    """With the cells of all the other models' rows empty.

    A model that shared its name with a column was recorded as "`recorded_column` (model)".
    """
    for model, rows in rows_by_model(models).items():
        if label_key(name) in map(label_key, (model, f"{recorded_column} ({model})")):
            places = np.full(len(values), BLANK)
            places[rows] = rows
            return taken(values, places)
    raise CutlineError(f"Column {quoted(models.name)} has no row for the model {quoted(name)}.")


class WideTable(DerivedTable):
    """It has a row for each person or, with times, for each person and time."""

    def __init__(self, long: SourceTable, options: DataOptions, progress: Progress) -> None:
        if not options.person:
            raise CutlineError(
                "With a row for each person and model, a column must say whose row it is.",
                "Choose it with {person}.",
            )
        model = long.find(options.model_column or "", "model_column")
        keys = [long.find(getattr(options, x), x) for x in ("person", "at") if getattr(options, x)]
        values, wanted = _values_column(long, options)
        columns = long.load([model, values, *keys], [values], progress)
        self._values, self._key = columns[values], _key_of([columns[each] for each in keys])
        self._people = PersonRows.of(self._key)
        self._firsts = self._people.firsts
        kept = [each for each in long.fields if each.name not in (model, values)]
        own = {label_key(each.name) for each in kept}
        self._models = {
            f"{values} ({name})" if label_key(name) in own else name: self._places(name, rows)
            for name, rows in rows_by_model(columns[model]).items()
        }
        seen = np.flatnonzero(self._firsts < len(long.sample[model]))
        sample = [[long.sample[x.name][row] for row in self._firsts[seen]] for x in kept]
        sample += [first_cells(self._values, rows[seen]) for rows in self._models.values()]
        # A model's column keeps what the heading of the values says, such as "%".
        field = self._values.field
        about = f"{field.heading} {field.description}" if field.unit in ("", "%") else field.unit
        fields = [replace(field, heading=x, description=about) for x in self._models]
        super().__init__(long, [*kept, *fields], sample)
        self._models = dict(zip(self.names[len(kept) :], self._models.values(), strict=True))
        scores = wanted or (() if options.candidates else tuple(self._models))
        missing = renamed_codes(options.missing, long, {values: list(self._models)})
        self.options = replace(
            options, model_column=model, model_values=values, score=scores, missing=missing
        )

    def _places(self, model: str, rows: Integers) -> Integers:
        """For each of this table's rows, the long table's row for one model."""
        places = np.full(len(self._firsts), BLANK)
        places[self._key[rows]] = rows
        if len(twice := rows[places[self._key[rows]] != rows]):
            raise CutlineError(
                f"The score in {self._values.place(int(twice[0]))} is not the only one from "
                f"{quoted(model)} for that person.",
                "Keep one row for each person and model, or say when each was given with {at}.",
            )
        return places

    def source_of(self, name: str) -> tuple[SourceTable, str]:
        return super().source_of(self._values.name if name in self._models else name)

    def load(
        self, names: Sequence[str], numeric: Collection[str], progress: Progress
    ) -> dict[str, SourceColumn]:
        shared = [name for name in names if name not in self._models]
        loaded = self._load_base(shared, numeric, progress)
        columns = {name: self._for_each_person(column) for name, column in loaded.items()}
        for name in set(names) - set(shared):
            columns[name] = replace(taken(self._values, self._models[name]), field=self.field(name))
        return columns

    def _for_each_person(self, column: SourceColumn) -> SourceColumn:
        cells = read_distinct(column)
        spelled = {label_key(text): at for at, text in enumerate(cells.texts[:1000].to_pylist())}
        codes = cells.codes
        if len(cells) <= 1000:
            same = [spelled[label_key(text)] for text in cells.texts.to_pylist()]
            codes = np.array([*same, BLANK])[codes]
        if (differ := self._people.differ(codes, codes != BLANK)).any():
            raise CutlineError(
                f"The value in {column.place(int(self._firsts[differ.argmax()]))} differs from "
                "that in another row for the same person. It must be the same for every model."
            )
        return taken(column, self._people.first(codes != BLANK))


def _values_column(long: SourceTable, options: DataOptions) -> tuple[str, tuple[str, ...]]:
    """The column of scores, and the models that were asked for by name."""
    if options.model_values:
        return long.find(options.model_values, "score"), options.score
    columns = tuple(name for name in options.score if long.matches(name))
    if len(columns) > 1:
        raise CutlineError(
            f"With a column of models there is one column of scores, not {listed(columns)}.",
            "Give {score} one column.",
        )
    alone = replace(options, score=columns, candidates=None, comparator=(), classes=())
    models = tuple(name for name in options.score if name not in columns)
    values = plan_for_scores(long, alone).options.score[0]
    if other := _partner_of(long, replace(alone, score=(values,), scale=alone.scale[:1])):
        raise CutlineError(
            f"The risk has to be worked out from {listed([values, other])} together, and with a "
            "column of models there is only one column of scores. Put the event's probability in "
            "a column of its own."
        )
    return values, models


def _partner_of(long: SourceTable, options: DataOptions) -> str | None:
    """A second column that the score would be worked out with. Any fault is reported later."""
    with suppress(CutlineError):
        return next(partners(make_plan(long, options).options), None)
    return None


def _key_of(columns: Sequence[SourceColumn]) -> Integers:
    """A number for each combination of these columns' values."""
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        cells = read_distinct(column)
        if (blank := cells.codes == BLANK).any():
            raise CutlineError(
                f"There is no value in {column.place(int(blank.argmax()))}, so that row cannot be "
                "matched with the other models' rows. Fill it in, or remove the row."
            )
        key = key * len(cells) + cells.codes
    return np.unique(key, return_inverse=True)[1]
