"""Columns of numbers written as words: yes and no, or ordered words such as low and high."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells.categories import Category, names_of, read_categories
from cutline.core.reading.cells.decorated import MANY
from cutline.core.reading.cells.numbers import NumericColumn, read_numbers
from cutline.core.reading.cells.spelling import (
    label_key,
    lacks_number,
    listed,
    quoted,
    read_number,
    tidy,
)
from cutline.core.reading.cells.table import Field, SourceColumn, SourceTable
from cutline.core.reading.cells.vocabulary import sides
from cutline.core.reading.columns.missing import codes_for
from cutline.core.reading.columns.outcomes import known_labels
from cutline.core.reading.columns.profiles import FEW_LABELS
from cutline.core.reading.shapes.catalogue import SHAPES


def read_measurements(
    table: SourceTable, column: SourceColumn, options: DataOptions, *, as_fractions: bool = False
) -> NumericColumn:
    """Yes and no are 1 and 0. The primary score's ordered words are 1, 2, 3…"""
    codes, is_primary = codes_for(column.name, table, options), column.name in options.score[:1]
    if options.levels and is_primary:
        return _ranks(column, options, codes)
    is_shaped = any(name == column.name and key in SHAPES for name, key, _ in options.read_as)
    words = [] if is_shaped else _only_words(table.sample[column.name], codes)
    if words and sides([label_key(each) for each in words]) is not None:
        return _answers(column, codes)
    if len(words) > 1 and is_primary and not MANY.match(words[0]):
        raise CutlineError(
            f"Column {quoted(column.name)} holds words, not numbers: {listed(words)}.",
            "If they have an order, give it with {levels}, the lowest first.",
        )
    return read_numbers(column, codes, at_limit=options.at_limit, as_fractions=as_fractions)


def _only_words(cells: Sequence[str], missing: Sequence[str]) -> list[str]:
    """A column's few words. Empty if it holds any number."""
    if len(spellings := set(cells)) > FEW_LABELS:
        return []
    words = {label_key(each): each for each in sorted(spellings) if not lacks_number(each)}
    known = [each for key, each in words.items() if key not in map(label_key, missing)]
    return [] if any(map(read_number, known)) else known


def _answers(column: SourceColumn, missing: Sequence[str]) -> NumericColumn:
    labels = read_categories(column)
    known = known_labels(labels.items, missing)
    if (meant := sides([item.key for item in known])) is None:
        odd = [item.name for item in known if sides([item.key]) is None] or names_of(known)
        raise CutlineError(
            f"Column {quoted(column.name)} has {listed(odd)} among yes and no.",
            "If that is a result, give the order of all with {levels}, the lowest first.",
        )
    codes = labels.recoded(dict(zip(known, map(int, meant), strict=True)), -1)
    return NumericColumn(column, np.where(codes < 0, np.nan, codes))


def with_level_aliases(table: SourceTable, options: DataOptions) -> DataOptions:
    """A level is a value label or its code, and an export or a database may hold the other."""
    if not (options.levels and options.score):
        return options.without("level_aliases")
    if not (labels := table.field(options.score[0]).value_labels):
        return options
    aliases = tuple(
        (level, alias)
        for level in options.levels
        for code, label in labels.items()
        for own, alias in ((label, code), (code, tidy(label)))
        if label_key(level) == label_key(own) != label_key(alias)
    )
    is_ambiguous = {label_key(x) for _, x in aliases} & set(map(label_key, options.levels))
    return replace(options, level_aliases=() if is_ambiguous else aliases)


def _are_crossed(field: Field, levels: Sequence[str]) -> bool:
    """Whether a level is the code of a value that has another level as its label.

    Stata encodes 0, 1, 2 as 1, 2, 3, and numbers afresh the labels that each file has.
    """
    keys = set(map(label_key, levels))
    labels = {code: label_key(label) for code, label in field.value_labels.items()}
    pairs = ((code, own) for code, own in labels.items() if code in keys and code != own)
    return any(own in keys or code in labels.values() for code, own in pairs)


def crossed_level_notes(field: Field, levels: Sequence[str]) -> list[Caveat]:
    if not _are_crossed(field, levels):
        return []
    pairs = [f"{code} for {quoted(label)}" for code, label in field.value_labels.items()]
    message = (
        f"Column {quoted(field.name)} stores {', '.join(pairs[:5])}. The levels were taken as its "
        "labels, so a copy without value labels must hold the labels too."
    )
    return [Caveat("crossed-levels", "The score's codes differ from its labels", message)]


def numbered_label_notes(field: Field) -> list[Caveat]:
    """For a column that is read as numbers, and so by its codes."""

    def value(text: str) -> float | None:
        """A label such as "<5" names a band."""
        return number.value if (number := read_number(text)) and not number.bound else None

    pairs = [
        f"{code} for {quoted(label)}"
        for code, label in field.value_labels.items()
        if value(label) not in (None, value(code))
    ]
    message = (
        f"Column {quoted(field.name)} stores {', '.join(pairs[:5])}. The stored numbers were "
        "used, and not their labels."
    )
    advice = "If the labels are the real values, save those in the column in place of the codes."
    title = "The stored numbers differ from their labels"
    return [Caveat("numbered-labels", title, message, advice=advice)] if pairs else []


def _ranks(column: SourceColumn, options: DataOptions, missing: Sequence[str]) -> NumericColumn:
    labels, levels = read_categories(column), options.levels or ()
    are_crossed = _are_crossed(column.field, levels)

    def is_level(item: Category, level: str) -> bool:
        if are_crossed:
            return label_key(level) == item.key
        # An alias is matched by name alone: this file may give the study's code another label.
        return item.is_one_of([level]) or item.key in map(label_key, options.spellings_of(level))

    ranked = enumerate(levels, start=1)
    ranks = {x: rank for rank, level in ranked for x in labels.items if is_level(x, level)}
    if others := [x for x in known_labels(labels.items, missing, levels) if x not in ranks]:
        raise CutlineError(
            f"Column {quoted(column.name)} also holds {listed(names_of(others))}, and the order "
            f"of its words is only {listed(levels)}.",
            "Give every word its place in {levels}, or list it in {missing} if it means unknown.",
        )
    codes = labels.recoded(ranks, 0)
    return NumericColumn(column, np.where(codes == 0, np.nan, codes))
