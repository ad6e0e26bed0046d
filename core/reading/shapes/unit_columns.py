"""A column that gives each row's unit, and the test that it belongs to."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from cutline.core.data.caveat import Caveat
from cutline.core.data.measurement_units import (
    begins_as_unit,
    is_unit,
    names_concentration,
)
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.cells.categories import read_categories
from cutline.core.reading.cells.spelling import lacks_number, listed, quoted, tidy
from cutline.core.reading.cells.table import SourceColumn
from cutline.core.reading.columns.caveats import misreading
from cutline.core.reading.columns.profiles import Profile
from cutline.core.reading.shapes.units import (
    expected_unit,
    is_known_unit,
    is_same_unit,
    require_one_unit,
)

_INITIALS = re.compile(r"[^\W\d] ?/ ?[^\W\d]\d*")
"""Such as the ward M/S, or n/d for "not done"."""
_UNIT_WORDS = frozenset({"unit", "units", "uom", "einheit", "unite", "unidad", "valueuom"})
_RANGE_WORDS = frozenset({"low", "high", "range", "ref", "limit", "lower", "upper"})
_PREDICTED = vocabulary.RISK - {"p", "score", "scores"}
_GENERIC = _UNIT_WORDS | {"of", "measure", "result", "value", "test", "lab"}


@dataclass(frozen=True)
class UnitColumn:
    name: str
    is_own: bool
    """False if it is nearer to another test, though it may serve several."""


def _holds_units(column: Profile) -> bool:
    """Cells such as "cancelled" may stand among them. A "unit" may be a ward, such as M/S."""
    cells = [cell for cell in list(column.spellings)[:30] if not lacks_number(cell)]
    units, is_named = list(filter(is_unit, cells)), not _UNIT_WORDS.isdisjoint(column.words)
    is_plain = any("/" in x and not _INITIALS.fullmatch(x) for x in units)
    if is_named and (is_plain or any(names_concentration(x) or begins_as_unit(x) for x in cells)):
        return True
    return bool(cells) and units == cells and (is_named or all("/" in x for x in units))


def _is_of_something_else(units: Profile, every: Sequence[Profile]) -> bool:
    """Whether it is named for a dose, or for a column of numbers, as "bmi_unit" is for "bmi"."""
    own = set(units.words) - _GENERIC
    numeric = (x for x in every if x.is_numeric or all(map(lacks_number, x.spellings)))
    return bool(own & {"dose", "dosage"}) or any(x.words and own >= set(x.words) for x in numeric)


def unit_column(
    score: Profile, every: Sequence[Profile], taken: Collection[str]
) -> UnitColumn | None:
    """A column of units is that of the test which it is named for, or else of the one before it."""
    if not score.is_measurement:
        return None
    is_risk, shared = score.mentions(frozenset({"risk", "probability", "prob"})), None
    is_predicted = score.mentions(_PREDICTED) and score.looks_like_risk
    for place, each in enumerate(every):
        if each.name in taken or not _holds_units(each):
            continue
        is_percent = {tidy(x) for x in each.spellings if not lacks_number(x)} == {"%"}
        if is_risk and not is_percent:
            continue
        around = (*reversed(every[:place]), *every[place + 1 :])
        tests = [x for x in around if x is score or is_test(x)]
        named = [x for x in tests if (set(each.words) - _GENERIC).intersection(x.words)]
        is_other = (is_predicted and not is_percent) or _is_of_something_else(each, every)
        if is_other and score not in named:
            continue
        if score in (named or tests[:1]):
            return UnitColumn(each.name, True)
        may_be_risk = score.mentions(vocabulary.RISK) or score.numbers.max() <= 1
        if not (named or shared or score.field.unit or may_be_risk):
            shared = UnitColumn(each.name, False)
    return shared


def is_test(profile: Profile) -> bool:
    is_other = profile.is_identifier or profile.mentions(vocabulary.BACKGROUND | _RANGE_WORDS)
    return profile.is_measurement and not is_other


def with_units(
    columns: dict[str, SourceColumn], units: Mapping[str, UnitColumn], options: DataOptions
) -> list[Caveat]:
    """Gives each score the unit that is in its own column of `units`."""
    notes = []
    for name, source in units.items():
        cells = [x.name for x in read_categories(columns[source.name]).items]
        found = list(filter(is_known_unit, cells))
        unknown = [x for x in cells if "/" in x and x not in found and not lacks_number(x)]
        unknown = [each for each in unknown if not _INITIALS.fullmatch(each)]
        place = f"column {quoted(name)}, by {quoted(source.name)},"
        try:
            unit = require_one_unit(found, expected_unit(name, options), place)
        except CutlineError as error:
            if not source.is_own:
                taken = f". It was taken to be about another column than {quoted(name)}."
                advice = f"If it gives the units of {quoted(name)} too, convert those values first."
                notes.append(_doubt(source, [*found, *unknown], taken, advice))
            elif options.first_readings:
                notes.append(misreading(error.cause))
            else:
                advice = "If those are not its units, use {read_as:{plain}}."
                raise CutlineError(error.cause, advice, plain=f"{name}=plain") from None
            continue
        if not all(is_same_unit(each, unit or unknown[0]) for each in unknown):
            taken = (
                f", which Cutline does not know as a unit. All the values of {quoted(name)} were "
                "taken to be in the same one."
            )
            notes.append(_doubt(source, unknown, taken, "If they are not, convert them first."))
        if source.is_own and not options.first_readings:
            field = replace(columns[name].field, description=unit)
            columns[name] = replace(columns[name], field=field)
    return notes


def _doubt(source: UnitColumn, cells: Sequence[str], taken: str, advice: str) -> Caveat:
    message = f"Column {quoted(source.name)} holds {listed(cells)}{taken}"
    return Caveat("doubtful-units", "Some values may be in other units", message, "import", advice)
