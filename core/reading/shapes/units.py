"""Values in different units must never be pooled."""

import re
import unicodedata
from collections.abc import Iterable

from cutline.core.data.measurement_units import (
    is_unit,
    split_unit,
)
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells.spelling import listed, quoted, tidy

_POWERS = {"k": 3, "": 0, "d": -1, "c": -2, "m": -3, "u": -6, "n": -9, "p": -12, "f": -15}
_CONCENTRATION = re.compile(r"([kdcmunpf]?)(g|mol|iu|u|eq)/([dcmu]?)l(feu|ddu)?")
_COUNT = re.compile(r"(?:10[\^*e]?(\d{1,2}))?(?:cells)?/([dcmu]?)l")
_RATIO = re.compile(r"([kmunp]?)(g|mol)/([kmunp]?)(g|mol)")
_SAME = {
    "mc(?=[gl]|mol)|micro": "u",
    "^(?:(m)illi|(n)ano|(p)ico)": r"\1\2\3",
    "(?<=g)(ram(me)?s?|ms?)(?=/)|(?<=mol)es?|(?<=u)nits?|(?<=l)it(re|er)|[][(){}_]|\\.$": "",
    "^k/": "10^3/",
    "(feu|ddu)(/.*)": r"\2\1",
    "/100ml": "/dl",
    "(?<=[gl])cr(ea(t(inine)?)?)?$": "",
    "^ie": "iu",
    "^[x×]": "",
    "sec$": "s",
    "h(ou)?r$": "h",
    "/(day|24h)$": "/d",
    "/mm3$": "/ul",
    "^bpm$": "/min",
    "μ": "u",
    ",": ".",
}


def _meaning(unit: str) -> object:
    """Alike for ng/L and pg/mL, for µg, ug and mcg, and for 10⁹/L and 10^3/µL."""
    plain = unicodedata.normalize("NFKC", unit).lower().replace(" ", "")
    for spelling, usual in _SAME.items():
        plain = re.sub(spelling, usual, plain)
    plain = re.sub(r"^1(00+)(?!\d)", lambda zeros: f"10^{len(zeros[1])}", plain)
    if found := _COUNT.fullmatch(plain):
        return int(found[1] or 0) - _POWERS[found[2]]
    if found := _CONCENTRATION.fullmatch(plain):
        return found[2].removeprefix("i"), _POWERS[found[1]] - _POWERS[found[3]], found[4]
    if found := _RATIO.fullmatch(plain):
        return found[2], _POWERS[found[1]] - _POWERS[found[3]], "per", found[4]
    return plain


def is_same_unit(one: str, other: str) -> bool:
    return _meaning(one) == _meaning(other)


def require_one_unit(units: Iterable[str], expected: str, place: str) -> str:
    """That unit, or "" if there is none."""
    usual_last = sorted(sorted(set(units), reverse=True), key=is_unit)
    different = {_meaning(each): tidy(each) for each in usual_last}
    if len(different) > 1:
        raise CutlineError(
            f"The values in {place} are in different units: {listed(list(different.values()))}. "
            "One cut-off cannot serve both. Convert them to one unit, or keep the rows of one."
        )
    if expected and different and _meaning(expected) not in different:
        raise CutlineError(
            f"The values in {place} are in {listed(list(different.values()))}, and not in "
            f"{quoted(expected)} as expected. Convert them first."
        )
    return expected or next(iter(different.values()), "")


def expected_unit(name: str, options: DataOptions) -> str:
    return (options.score_unit if name in options.score[:1] else "") or split_unit(name)[1]


def is_known_unit(text: str) -> bool:
    """Also in spellings that only a column of units would have, such as "K/uL"."""
    return is_unit(text) or not isinstance(_meaning(text), str)
