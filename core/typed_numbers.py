"""Numbers as people type them: 9, 1/3, 12.5%, 0,1 and 1,000."""

import re
from fractions import Fraction

from cutline.core.errors import CutlineError

LONGEST = 50
"""Characters. With two digits of exponent, every such number and quotient fits a float."""
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_POINTED_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+")
_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?")


def parse_number(text: str, *, decimal_comma: bool = False) -> Fraction:
    """The exact value. "1,000" is a thousand, unless the user's locale has a decimal comma."""
    bare = "".join(text.replace("−", "-").split()).rstrip("×x")
    parts = [
        _decimal(part, text, decimal_comma)
        for part in re.split("[/:]", bare.rstrip("%"), maxsplit=1)
    ]
    if len(parts) == 2 and not parts[1]:
        raise CutlineError(f"“{text}” divides by zero.")
    value = parts[0] / parts[1] if len(parts) == 2 else parts[0]
    return value / 100 if bare.endswith("%") else value


def parse_plain(text: str, *, decimal_comma: bool = False) -> Fraction:
    """Where a percentage makes no sense. "10%" as a cost ratio is surely meant as a risk."""
    if "%" in text:
        raise CutlineError(f"“{text.strip()}” is a percentage, but a plain number is needed here.")
    return parse_number(text, decimal_comma=decimal_comma)


def parse_float(text: str) -> float:
    return float(parse_number(text))


def parse_whole(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise CutlineError(f"“{text}” is not a whole number.") from None


def _decimal(part: str, text: str, decimal_comma: bool) -> Fraction:
    if decimal_comma and _POINTED_THOUSANDS.fullmatch(part):
        raise CutlineError(
            f"The point in “{text.strip()}” could mark thousands or decimals. Type thousands "
            "without one, and decimals with a comma."
        )
    grouped = _THOUSANDS.fullmatch(part) and not decimal_comma
    plain = part.replace(",", "" if grouped else ".")
    if len(plain) > LONGEST or not _DECIMAL.fullmatch(plain):
        raise CutlineError(f"“{text}” is not a number.")
    return Fraction(plain)
