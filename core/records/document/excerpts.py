"""A record's parts as a document's blocks. A part that it lacks gives nothing."""

import datetime

from cutline.core.records.details import PARTS, title_of
from cutline.core.records.document.blocks import (
    Facts,
    Grid,
)
from cutline.core.records.record import Record
from cutline.core.report.text.words import Words, words_for


def words_in(record: Record) -> Words:
    return words_for(record.choice.nouns, record.choice.analyst)


def day(date: datetime.date) -> str:
    return date.strftime("%Y-%m-%d")


def facts(*pairs: tuple[str, str]) -> Facts:
    return Facts(tuple(pair for pair in pairs if pair[1].strip()))


def written(record: Record, part: str) -> list[tuple[str, str]]:
    return [(title_of(name), getattr(record, name)) for name in PARTS[part]]


def said(record: Record, *keys: str) -> str:
    return " ".join(filter(None, map(record.exhibits.sentences.get, keys)))


def tables(record: Record, *keys: str) -> list[Grid]:
    return [Grid(record.exhibits.tables[key]) for key in keys if key in record.exhibits.tables]
