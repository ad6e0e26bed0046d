"""How one cell is written: as a number, as a label, or as a mark for "no value"."""

import datetime
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cutline.core.data.notation import Mark

_INVISIBLE = dict.fromkeys(map(ord, "\0\ufeff\u200b\u200e\u200f\x1a"))
# Not NFKC, which would turn 10² into 102.
_ASCII_FORMS = (
    _INVISIBLE
    | {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | str.maketrans("−–·’\u00a0\u202f\u2009", "--.'   ")
)
_NUMBER = re.compile(
    r"(?P<bound>[<>]=?|[≤≥])? *(?P<sign>[+-]?)"
    r"(?:(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?:e(?P<exponent>[+-]?\d{1,4}))?"
    r"|inf(?:inity)?|∞)"
    r" *(?P<percent>%)?",
    re.IGNORECASE | re.ASCII,
)
_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_POINTED = re.compile(r"\d*\.?\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+(?:\.\d*)?")
_SWAP_MARKS = str.maketrans(".,", ",.")
_PROOF_OF_POINT = re.compile(
    r"^[<>=≤≥ ]*[+-]?(?:0?\.\d+|\d+\.(?:\d\d?|\d{4,})|\d{4,}\.\d+|\d+\.\d+(?=e)"
    r"|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:,\d{3}){2,})(?:e[+-]?\d+)?\s?%? *$",
    re.MULTILINE | re.IGNORECASE,
)
_WHOLE = re.compile(r"[+-]?(?:0|[1-9]\d{0,14})(?:[.,]0+)?(?:e[+-]?0+)?|0(?:[.,]0+)?e-\d\d?")
_NAN = re.compile(r"[+-]?(nan(\(\w*\))?|1\.#(qnan|ind)0*)")
"""As C programs print it. Arrow reads the first kind so too."""

NO_VALUE = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "-nan", "<na>", "nat", "null", "\\n", ".", "..", "?"}
    | {"-", "--", "–", "—", "#n/a", "#nv", "#n/d", "#null!", "#div/0!", "#value!", "#num!"}
    | {"#ref!", "#name?", "#wert!", "#valeur!"}
    | {f".{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"}
)
"""What programs write for a missing value."""
UNKNOWN = frozenset(
    {"unknown", "unk", "missing", "not recorded", "not available", "not known", "pending"}
    | {"unbekannt", "fehlend", "k.a.", "inconnu", "manquant", "desconocido", "onbekend"}
)
"""What people write for a missing value. In a column of labels, these may also be labels."""


class Number(NamedTuple):
    digits: str
    """As `float` reads it."""
    percent: bool
    bound: int
    """-1 for a value written like "<0.01", +1 for ">5000", else 0."""
    doubtful: bool
    """Like 1,234 where nothing shows whether the comma is a decimal one."""
    is_inclusive: bool = False
    """Like "≥60", which may be the limit itself."""

    @property
    def value(self) -> float:
        return float(self.digits)


def read_number(text: str, mark: Mark | None = None) -> Number | None:
    """The number in a cell, if any. `mark` only settles cells that can be read both ways."""
    if mark != "," and _PLAIN.fullmatch(text):
        return Number(text, False, 0, False)
    match = _NUMBER.fullmatch(text.translate(_ASCII_FORMS).strip())
    if match is None:
        return None
    digits, doubtful = match["digits"] or "inf", False
    if match["digits"]:
        spellings = (digits, digits.translate(_SWAP_MARKS))
        readings = [re.sub("[,' ]", "", each) for each in spellings if _POINTED.fullmatch(each)]
        if not readings:
            return None
        doubtful = mark is None and "," in digits and len(readings) == 2
        digits = readings[-1 if mark == "," else 0]
    exponent = f"e{match['exponent']}" if match["exponent"] else ""
    bound = 0 if not match["bound"] else -1 if match["bound"][0] in "<≤" else 1
    is_inclusive = bool(bound) and match["bound"][-1] in "=≤≥"
    digits = match["sign"] + digits + exponent
    return Number(digits, bool(match["percent"]), bound, doubtful, is_inclusive)


def proven_marks(cells: Iterable[str]) -> set[Mark]:
    """The decimal marks of the numbers that can be read only one way."""
    text = "\n".join(cells)
    marks: set[Mark] = set()
    if _PROOF_OF_POINT.search(text):
        marks.add(".")
    if "," in text and _PROOF_OF_POINT.search(text.translate(_SWAP_MARKS)):
        marks.add(",")
    return marks


def reads_two_ways(cell: str) -> bool:
    """Whether its value depends on the decimal mark, as that of 1.590 does."""
    return read_number(cell, ".") != read_number(cell, ",")


def tidy(text: str) -> str:
    """Text for display: one line, without stray spaces."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())


def label_key(text: str) -> str:
    """What all spellings of a label share: "Yes" and " yes", or 1, +1 and 1.0."""
    key = tidy(unicodedata.normalize("NFKC", text)).casefold().replace("−", "-")
    return str(int(float(key.replace(",", ".")))) if _WHOLE.fullmatch(key) else key


def is_plain_label(text: str) -> bool:
    """Whether any database finds its `label_key` by trimming spaces and lowering the case."""
    return text.isascii() and text.strip(" ").lower() == label_key(text)


def lacks_number(text: str) -> bool:
    """Whether a cell in a column of numbers says that there is none."""
    key = label_key(text)
    return key in NO_VALUE or key in UNKNOWN or key == "none" or bool(_NAN.fullmatch(key))


def spell(value: object) -> str:
    """A typed value as text that reads back as the same value."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)


def quoted(text: str) -> str:
    """Users' text inside a message."""
    shown = tidy(text[:200])
    return f'"{shown}"' if len(shown) <= 60 else f'"{shown[:59]}…"'


def listed(texts: Sequence[str], most: int = 8) -> str:
    shown = [quoted(text) for text in texts[:most]]
    if len(texts) > most:
        shown.append(f"{len(texts) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
