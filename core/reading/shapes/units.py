"""Values in different units must never be pooled."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from cutline.core.data.caveat import Caveat
from cutline.core.data.measurement_units import is_unit, split_unit
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.cells.categories import read_categories
from cutline.core.reading.cells.spelling import lacks_number, listed, quoted, tidy
from cutline.core.reading.cells.table import SourceColumn
from cutline.core.reading.columns.caveats import misreading
from cutline.core.reading.columns.profiles import Profile

_POWERS = {"k": 3, "": 0, "d": -1, "c": -2, "m": -3, "u": -6, "n": -9, "p": -12, "f": -15}
_CONCENTRATION = re.compile(r"([kdcmunpf]?)(g|mol|iu|u|eq)/([dcmu]?)l(feu|ddu)?")
_COUNT = re.compile(r"(?:10[\^*e]?(\d{1,2}))?(?:cells)?/([dcmu]?)l")
_SAME = {
    "mc(?=g)": "u",
    "^ie": "iu",
    "^[x×]": "",
    "sec$": "s",
    "hr$": "h",
    "/(day|24h)$": "/d",
    "/mm3$": "/ul",
    "^bpm$": "/min",
    "μ": "u",
    ",": ".",
}
_UNIT_WORDS = frozenset({"unit", "units", "uom", "einheit", "unite", "unidad", "valueuom"})
_RANGE_WORDS = frozenset({"low", "high", "range", "ref", "limit", "lower", "upper"})
_GENERIC = _UNIT_WORDS | {"of", "measure", "result", "value", "test", "lab"}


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
    return plain


def is_same_unit(one: str, other: str) -> bool:
    return _meaning(one) == _meaning(other)


def require_one_unit(units: Iterable[str], expected: str, place: str) -> str:
    """That unit, or "" if there is none."""
    different = {_meaning(each): tidy(each) for each in sorted(set(units), reverse=True)}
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


def unit_column(score: Profile, every: Sequence[Profile], taken: Collection[str]) -> Profile | None:
    """A column of units is that of the test which it is named for, or else of the one before it."""
    if not score.is_measurement:
        return None
    is_risk = score.mentions(frozenset({"risk", "probability", "prob"}))
    for place, each in enumerate(every):
        cells = [cell for cell in list(each.spellings)[:30] if not lacks_number(cell)]
        is_named = not _UNIT_WORDS.isdisjoint(each.words)
        holds_units = cells and all(is_unit(x) and (is_named or "/" in x) for x in cells)
        could_be_its = not is_risk or set(map(tidy, cells)) == {"%"}
        if holds_units and could_be_its and each.name not in taken:
            around = (*reversed(every[:place]), *every[place + 1 :])
            tests = [x for x in around if x is score or is_test(x)]
            named = [x for x in tests if (set(each.words) - _GENERIC).intersection(x.words)]
            if score in (named or tests[:1]):
                return each
    return None


def is_test(profile: Profile) -> bool:
    is_other = profile.is_identifier or profile.mentions(vocabulary.BACKGROUND | _RANGE_WORDS)
    return profile.is_measurement and not is_other


def with_units(
    columns: dict[str, SourceColumn], units: Mapping[str, str], options: DataOptions
) -> list[Caveat]:
    """Gives each score the unit that is in its column of `units`."""
    notes = []
    for name, own in units.items():
        found = (x.name for x in read_categories(columns[own]).items if is_unit(x.name))
        place = f"column {quoted(name)}, by {quoted(own)},"
        try:
            unit = require_one_unit(found, expected_unit(name, options), place)
        except CutlineError as error:
            if options.first_readings:
                notes.append(misreading(error.cause))
                continue
            advice = "If those are not its units, use {read_as:{plain}}."
            raise CutlineError(error.cause, advice, plain=f"{name}=plain") from None
        if not options.first_readings:
            field = replace(columns[name].field, description=unit)
            columns[name] = replace(columns[name], field=field)
    return notes
