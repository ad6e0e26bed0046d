"""Reading a record's texts and tables for its document. What it lacks is left out."""

import datetime

from cutline.core.errors import CutlineError
from cutline.core.records.details import PARTS, title_of
from cutline.core.records.document.blocks import Facts, Grid
from cutline.core.records.record import Record
from cutline.core.report.policies.steps import kind_of
from cutline.core.report.text.words import Words, joined, words_for


def words_in(record: Record) -> Words:
    choice, counts = record.choice, "rows" if said(record, "rows") else "people"
    counts = "timelines" if record.data_options.onset else counts
    return words_for(choice.nouns, choice.analyst, choice.actions, counts)


def day(date: datetime.date) -> str:
    return date.strftime("%Y-%m-%d")


def facts(*pairs: tuple[str, str]) -> Facts:
    return Facts(tuple(pair for pair in pairs if pair[1].strip()))


def written(record: Record, part: str) -> list[tuple[str, str]]:
    """The title and the author's text of each field in one of `PARTS`."""
    return [(title_of(name), getattr(record, name)) for name in PARTS[part]]


def said(record: Record, *keys: str) -> str:
    """The stored sentences with these keys, as a paragraph."""
    return joined(*(record.exhibits.sentences.get(key, "") for key in keys))


def tables(record: Record, *kinds: str) -> list[Grid]:
    """With those of every step."""
    stored = record.exhibits.tables.items()
    return [Grid(table) for kind in kinds for key, table in stored if kind_of(key) == kind]


def methods_of(record: Record) -> str:
    if not (paragraph := said(record, "methods")):
        raise CutlineError(
            "This record is from a release that drafted no methods paragraph. Open it with its "
            "data to get one."
        )
    return paragraph
