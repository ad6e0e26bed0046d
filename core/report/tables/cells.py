"""The cells and columns that several tables have."""

from cutline.core.policy.counts import Confusion
from cutline.core.report.tables.table import Cell, Column
from cutline.core.report.text.people import (
    Outcome,
    Wording,
    cell_texts,
    difference_in_people,
    outcome_names,
)
from cutline.core.report.text.words import capital

COUNTED: tuple[Outcome, ...] = ("tp", "fn", "fp")


def count_columns(words: Wording, width: float = 1.0) -> list[Column]:
    """The found, the missed and the false alarms. Under a later cut-off, no case is just missed."""
    names = outcome_names(words)
    if words.step:
        names |= {"tp": words("{cases} {participle}"), "fn": words("{cases} not {participle}")}
    return [Column(capital(names[key]), width) for key in COUNTED]


def count_cells(shares: Confusion, words: Wording) -> list[Cell]:
    texts = cell_texts(shares, words.base)
    return [Cell(texts[key]) for key in COUNTED]


def change_cell(other: Confusion, chosen: Confusion, words: Wording) -> Cell:
    change = difference_in_people(other, chosen, words)
    return Cell(change.first_line, change.second_line)
