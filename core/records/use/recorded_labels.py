"""The labels of new people, matched to those of the study."""

from dataclasses import replace

import numpy as np

from cutline.core.data.covariates import UNKNOWN, Covariates, LabelColumn
from cutline.core.errors import CutlineError
from cutline.core.reading.cells.spelling import label_key
from cutline.core.records.format import v2
from cutline.core.records.record import Record
from cutline.core.report.text.words import listed

Places = list[int | None]
"""For each of a column's values, the place of the study's label, if it has one."""


def has_crossed_labels(recorded: v2.RuleColumn) -> bool:
    """Whether one group's code is another's label, as when Stata encodes 0, 1, 2 as 1, 2, 3."""
    labels = {label_key(label) for label, _ in recorded.labels}
    return any(label_key(code) in labels - {label_key(label)} for label, code in recorded.labels)


def coding_of(recorded: v2.RuleColumn) -> str:
    return listed([f"{code} for “{label}”" for label, code in recorded.labels])


def _places(recorded: v2.RuleColumn, column: LabelColumn) -> Places:
    """Labels come first, as two files may number the same ones otherwise.

    The study's own codes count only for values that have no label here.
    """
    labels, codes = (
        {label_key(pair[side]): place for place, pair in enumerate(recorded.labels)}
        for side in (0, 1)
    )
    values = list(zip(column.labels, column.stored, strict=True))
    by_label = [labels.get(label_key(label)) for label, _ in values]
    by_code = [codes.get(label_key(code)) if label == code else None for label, code in values]
    if not has_crossed_labels(recorded):
        return [y if x is None else x for x, y in zip(by_label, by_code, strict=True)]
    if None in by_code or by_code == by_label:
        return by_label
    if None in by_label:
        return by_code
    raise CutlineError(
        f"Column “{column.name}” could hold the study's labels or its codes, which were "
        f"{coding_of(recorded)}. Give a file that has the value labels, as the study's did."
    )


def _relabelled(record: Record, recorded: v2.RuleColumn, column: LabelColumn) -> LabelColumn:
    """A label that the study did not have, such as F for Female, would fall through in silence."""
    places = _places(recorded, column)
    labels, stored = zip(*recorded.labels, strict=True) if recorded.labels else ((), ())
    if new := [f"“{x}”" for x, place in zip(column.labels, places, strict=True) if place is None]:
        lacks = "has no cut-off for" if record.pathway is None else "says nothing of"
        advice = "Spell the labels the same way, or empty those cells."
        if labels == stored and column.labels != column.stored:
            advice = "If this file's codes mean what the study's did, remove its value labels."
        raise CutlineError(
            f"The rule {lacks} {listed(new[:5], 'or')} in column “{column.name}”. It was made for "
            f"{listed([f'“{x}”' for x in labels])}. {advice}"
        )
    codes = np.array([*places, UNKNOWN], np.int32)[column.codes]
    return replace(column, labels=labels, stored=stored, codes=codes)


def as_recorded(record: Record, covariates: Covariates) -> Covariates:
    """With numbers at the study's precision, and with the study's labels and codes."""
    labels = dict(covariates.labels)
    for recorded in (each for each in record.columns if each.name in labels):
        labels[recorded.name] = _relabelled(record, recorded, labels[recorded.name])
    return replace(covariates, labels=labels).in_single_precision(record.single_columns)
