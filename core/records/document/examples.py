"""Made-up people to test a rule with, on each side of each of its numbers."""

import math
from decimal import Decimal
from itertools import product

from cutline.core.errors import CutlineError
from cutline.core.policy.conditions import Column, Comparison, Number, Reaches, walk
from cutline.core.records.record import Record
from cutline.core.records.use import applying
from cutline.core.records.use.levels import sign_of
from cutline.core.records.use.new_data import NewData
from cutline.core.records.use.rule_sql import recorded_policy
from cutline.core.report.tables.table import Cell, Row, Table
from cutline.core.report.tables.table import Column as Heading
from cutline.core.report.text import numbers

MOST_ROWS = 14
MOST_TRIED = 20_000
Value = float | str


def last_digit(value: Decimal) -> Decimal:
    """A unit of its last place, taking it to have two significant digits or more."""
    return Decimal(1).scaleb(min(int(value.as_tuple().exponent), value.adjusted() - 1))


def _around(value: float) -> list[float]:
    centre = Decimal(repr(value)).normalize()
    return [float(centre + step * last_digit(centre)) for step in (-1, 0, 1)]


def _values(record: Record) -> dict[str, list[Value]] | None:
    """Those worth trying in each column. None if a condition has arithmetic or two columns."""
    if costs := record.choice.row_costs:
        usual = max((abs(x) for x in costs.four if not isinstance(x, str)), default=0) or 100.0
        risks: list[Value] = [round(at / 100 * costs.certain, 2) for at in range(1, 100)]
        return {costs.risk: risks} | {name: [usual, 4 * usual] for name in costs.columns}
    found: dict[str, list[float]] = {}
    sign = sign_of(record.decision)
    for part in (x for each in recorded_policy(record).branches for x in walk(each.when)):
        match part:
            case Reaches(_, level):
                found.setdefault(record.decision.column, []).extend(
                    _around(sign * level) if math.isfinite(level) else []
                )
            case Comparison(Column(name), _, Number(value)) | Comparison(
                Number(value), _, Column(name)
            ):
                found.setdefault(name, []).extend(_around(value or 0.0))
            case Comparison():
                return None
    values: dict[str, list[Value]] = {name: [*sorted(set(each))] for name, each in found.items()}
    if (words := record.data_options.levels) and record.decision.column in values:
        values[record.decision.column] = [*words]
    return values | {x.name: [label for label, _ in x.labels] for x in record.columns if x.labels}


def examples_table(record: Record) -> Table | None:
    """Pairs of rows that differ in one value, and so in the action that `apply` gives them."""
    values = _values(record)
    if not values or not 0 < math.prod(map(len, values.values())) <= MOST_TRIED:
        return None
    people = list(product(*values.values()))
    columns = dict(zip(values, map(list, zip(*people, strict=True)), strict=True))
    new = NewData(scale=None if record.pathway else record.decision.scale)
    try:
        names = applying.apply_to_scores(record, columns, new, timed=False).names
    except CutlineError:
        return None
    actions = dict(zip(people, names, strict=True))
    shown: dict[object, list[tuple[Value, ...]]] = {}
    for person, (place, own) in product(people, enumerate(values.values())):
        is_ordered = record.data_options.levels or not isinstance(own[0], str)
        if is_ordered and (at := own.index(person[place])):
            neighbour = (*person[:place], own[at - 1], *person[place + 1 :])
            if actions[neighbour] != actions[person]:
                shown.setdefault((place, at), [neighbour, person])
    rows = tuple(
        Row(
            (
                *(Cell(x if isinstance(x, str) else numbers.in_full(x)) for x in each),
                Cell(actions[each]),
            )
        )
        for each in list(dict.fromkeys(x for pair in shown.values() for x in pair))[:MOST_ROWS]
    )
    return (
        Table("Values to test it with", (*map(Heading, values), Heading("Action", 2)), rows)
        if rows
        else None
    )
