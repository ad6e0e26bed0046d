"""A document as plain data. The HTML and Typst templates render these blocks."""

from dataclasses import dataclass
from typing import Literal

from cutline.core.data.caveat import Caveat
from cutline.core.records.privacy.pictures import Picture
from cutline.core.report.figures.figure import Figure
from cutline.core.report.overview.effects import Card
from cutline.core.report.tables.table import Table


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Literal["plain", "muted", "code"] = "plain"


@dataclass(frozen=True)
class Verdict:
    text: str
    second_line: str


@dataclass(frozen=True)
class Crowd:
    card: Card
    svg: str
    """Its dots. This is markup, and holds none of anyone's text."""


@dataclass(frozen=True)
class Crowds:
    items: tuple[Crowd, ...]
    caption: str


@dataclass(frozen=True)
class Bullets:
    items: tuple[Caveat, ...]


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
    numeric: bool = False
    """Every column but the first holds figures, and is aligned to the right."""


@dataclass(frozen=True)
class Chart:
    """A plot over time, which no record stores."""

    figure: Figure


@dataclass(frozen=True)
class Plots:
    items: tuple[Picture | Chart, ...]


@dataclass(frozen=True)
class Signatures:
    items: tuple[tuple[str, str], ...]
    """Each signer's name and role, and the date; empty where they are to be written by hand."""


Block = (
    Heading | Paragraph | Verdict | Crowds | Bullets | Notices | Facts | Grid | Plots | Signatures
)


@dataclass(frozen=True)
class Section:
    title: str
    blocks: tuple[Block, ...]
    on_one_page: bool = False
    """It moves to the next page rather than be parted, if it fits on one."""


@dataclass(frozen=True)
class Document:
    kicker: str
    title: str
    subtitle: str
    footer: str
    first_page: tuple[Block, ...]
    sections: tuple[Section, ...]
    runs_on: bool = False
    """The sections follow on the first page."""
