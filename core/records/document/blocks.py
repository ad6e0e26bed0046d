"""A document as plain data. The HTML and Typst templates render these blocks."""

from dataclasses import dataclass
from typing import Literal

from cutline.core.data.caveat import Caveat
from cutline.core.records.privacy.pictures import Picture
from cutline.core.records.record import OutcomeCount
from cutline.core.report.tables.table import Table


@dataclass(frozen=True)
class Heading:
    text: str
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Literal["plain", "muted", "code"] = "plain"


@dataclass(frozen=True)
class Verdict:
    label: str
    text: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Tiles:
    items: tuple[OutcomeCount, ...]


@dataclass(frozen=True)
class Notices:
    items: tuple[Caveat, ...]


@dataclass(frozen=True)
class Facts:
    items: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Grid:
    table: Table
    titled: bool = True


@dataclass(frozen=True)
class Plots:
    items: tuple[Picture, ...]


@dataclass(frozen=True)
class Signatures:
    items: tuple[tuple[str, str], ...]
    """Each signer's name and role, and the date; empty where they are to be written by hand."""


Block = Heading | Paragraph | Verdict | Tiles | Notices | Facts | Grid | Plots | Signatures


@dataclass(frozen=True)
class Document:
    kicker: str
    title: str
    subtitle: str
    footer: str
    blocks: tuple[Block, ...]
