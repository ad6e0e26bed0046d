"""A rule of any shape as a SQL CASE expression, which gives each row's action or NULL."""

import math
import re
from dataclasses import dataclass, field, replace
from decimal import Decimal

import numpy as np

from cutline.core.decision.pathways.checks import as_cutoff
from cutline.core.policy.conditions import (
    Always,
    Column,
    Comparison,
    Condition,
    HasLabel,
    Not,
    Number,
    Operator,
    Reaches,
    Sign,
    Term,
    all_of,
)
from cutline.core.policy.grammar import Printer
from cutline.core.policy.policy import Policy
from cutline.core.reading.cells.spelling import label_key
from cutline.core.records.format import v2
from cutline.core.records.record import Record
from cutline.core.records.use.dialects import STANDARD, SqlDialect
from cutline.core.records.use.levels import bound_of, codes_for_unknown, sign_of, single_bound
from cutline.core.records.use.recorded_labels import has_crossed_labels

_AS_STORED = {
    "true": ("1",),
    "false": ("0",),
    **dict.fromkeys(("yes", "t"), ("true",)),
    **dict.fromkeys(("no", "f"), ("false",)),
}
"""SQLite and MySQL store booleans as digits, and DuckDB reads these words in a CSV as booleans."""


def _as_stored(label: str) -> tuple[str, ...]:
    """The other texts that a database may give for it."""
    if re.fullmatch(r"[+-]?\d+(\.\d+)?", label):
        number, needed = Decimal(label), len(label.partition(".")[2].rstrip("0"))
        return tuple(f"{number:.{places}f}" for places in range(needed, max(needed, 2) + 1))
    if re.fullmatch(r"\d{4}-\d\d-\d\d", label):
        return (f"{label} 00:00:00",)
    return _AS_STORED.get(label.lower(), ())


def _level(cutoff: v2.Cutoff) -> float:
    if cutoff.own_threshold is None:
        return math.inf if cutoff.acts_on == "no one" else -math.inf
    return bound_of(cutoff) * sign_of(cutoff)


def recorded_policy(record: Record) -> Policy:
    """Its levels are the cut-offs in the column's own units, negated if lower is positive."""
    choice = record.choice
    if record.pathway:
        return record.pathway.policy(choice.actions)
    steps = (
        choice.by.reaching({x.group: _level(x.cutoff) for x in each.groups})
        if choice.by and each.groups
        else Reaches(0, _level(each))
        for each in record.cutoffs
    )
    return Policy.of_steps(*steps, actions=choice.actions)


@dataclass(frozen=True)
class _Sql(Printer):
    record: Record = field(kw_only=True)
    database: SqlDialect = field(kw_only=True)

    def _stored(self, name: str) -> v2.RuleColumn:
        cutoff = self.record.decision
        score = v2.RuleColumn(name=name, column=cutoff.column, heading=cutoff.heading or "")
        return next((each for each in self.record.columns if each.name == name), score)

    def _named(self, stored: v2.RuleColumn) -> str:
        return self.database.quoted(stored.heading or stored.column)

    def _is_one_of(self, stored: v2.RuleColumn, spellings: tuple[str, ...]) -> str:
        """Case and spacing are forgiven.

        Databases lower and trim other characters in their own ways, so a cell that has any is left
        for the database to fold, as it folds the column.
        """
        ascii_lower = (re.sub("[A-Z]", lambda found: found[0].lower(), x) for x in spellings)
        first = int(has_crossed_labels(stored))
        known = [pair[first:] for pair in stored.labels] or [self.record.data_options.levels or ()]
        taken = {each.lower() for names in known for each in names}
        retyped = (x for each in spellings for x in _as_stored(each) if x not in taken)
        plain = [*map(str.lower, spellings), *ascii_lower, *retyped]
        keys, studied = set(map(label_key, spellings)), self.record.spellings.get(stored.column, ())
        cells = [x for x in studied if label_key(x) in keys and "\0" not in x]
        cells += [each for each in spellings if not each.isascii()]

        def folded(text: str) -> str:
            if any(" " in each for each in spellings):
                text = f"REPLACE(REPLACE({text}, '  ', ' '), '  ', ' ')"
            return f"LOWER(TRIM({text}))"

        text = self.database.text
        forms = dict.fromkeys([*map(text, plain), *(folded(text(each)) for each in cells)])
        return (
            f"{folded(self.database.as_text.format(self._named(stored)))} IN ({', '.join(forms)})"
        )

    def _value(self, name: str) -> str:
        stored, options = self._stored(name), self.record.data_options
        if options.levels and stored.column in options.score[:1]:
            ranks = (
                f"WHEN {self._is_one_of(stored, options.spellings_of(x))} THEN {at}"
                for at, x in enumerate(options.levels, 1)
            )
            return f"CASE {' '.join(ranks)} END"
        column = self._named(stored)
        value = self.database.as_written.format(column)
        for code in codes_for_unknown(self.record, stored.column, single=self.database is STANDARD):
            value = f"NULLIF({value}, {self.database.literal(code)})"
        if (costs := self.record.choice.row_costs) and name in costs.columns:
            value = f"CASE WHEN {value} >= 0 THEN {value} END"
        guard = self.database.is_number.format(column)
        return f"CASE WHEN {guard} THEN {value} END" if guard else value

    def term(self, node: Term, least: int = 0) -> str:
        if isinstance(node, Column):
            return self._value(node.name)
        if isinstance(node, Number):
            return self.database.literal(node.value or 0.0)
        return super().term(node, least)

    def arithmetic(self, left: str, operator: Operator, right: str) -> str:
        """Whole numbers must not be divided as such, and a division by zero gives NULL."""
        if operator == "/":
            return f"{left} * {self.database.literal(1.0)} / NULLIF({right}, 0)"
        return f"{left} {operator} {right}"

    def label(self, has: HasLabel, sign: Sign) -> str:
        """NULL for a label that the study did not have. With `has_crossed_labels`, codes alone."""
        stored, wanted = self._stored(has.column), " ".join(has.label.split()).casefold()
        own = next(x for place in (0, 1) for x in stored.labels if x[place].casefold() == wanted)
        first = int(has_crossed_labels(stored))
        others = tuple(each for pair in stored.labels if pair != own for each in pair[first:])
        fails = f" WHEN {self._is_one_of(stored, others)} THEN 0" if others else ""
        return f"CASE WHEN {self._is_one_of(stored, own[first:])} THEN 1{fails} END {sign} 1"

    def _in_either_precision(self, node: Comparison) -> Comparison:
        """A float32 0.7 may be stored as 0.7 or as 0.699999988, and both count as on a cut-off."""
        plain = as_cutoff(node)
        if plain is None or not self._stored(plain[0]).single_precision or node.sign in ("=", "<>"):
            return node
        with np.errstate(over="ignore"):
            single = np.float32(plain[1])
        if float(str(single)) != plain[1]:
            return node
        is_left = isinstance(node.left, Column)
        bound = Number(single_bound(plain[1], 1 if (node.sign in (">=", "<")) == is_left else -1))
        return replace(node, right=bound) if is_left else replace(node, left=bound)

    def leaf(self, node: Condition) -> str:
        if isinstance(node, Always):
            return f"1 = {int(node.holds)}"
        if isinstance(node, Reaches):
            cutoff = self.record.decision
            score = self._value(cutoff.column)
            if math.isinf(node.level):
                return f"{score} {'<>' if node.level > 0 else '='} {score}"
            own = node.level * sign_of(cutoff)
            return f"{score} {cutoff.own_comparison} {self.database.literal(own + 0.0)}"
        assert isinstance(node, Comparison)
        if not (tolerance := node.tolerance):
            return super().leaf(self._in_either_precision(node))
        gap, literal = (
            f"{self.term(node.left, 3)} - {self.term(node.right, 4)}",
            self.database.literal,
        )
        if node.sign in ("=", "<>"):
            return f"ABS({gap}) {'<=' if node.sign == '=' else '>'} {literal(tolerance)}"
        return f"{gap} {node.sign} {literal(-tolerance if node.sign in ('>=', '<') else tolerance)}"


def case_expression(record: Record, database: SqlDialect | None) -> str:
    """A branch decides only if every earlier one that leads elsewhere is known to fail."""
    policy, printer = recorded_policy(record), _Sql(record=record, database=database or STANDARD)
    last = [(Always(True), policy.otherwise)]
    branches = [*((each.when, each.action) for each in policy.branches), *last]
    lines = []
    for place, (when, action) in enumerate(branches):
        earlier = [Not(each) for each, other in branches[:place] if other != action]
        if policy.cutoffs is not None:
            # On one score, a row that has none fails them all, and only the last must check.
            earlier = earlier[-1:] * (when == Always(True))
        condition = printer.condition(all_of(*[when] * (when != Always(True)), *earlier))
        lines.append(f"  WHEN {condition} THEN {printer.database.text(policy.actions[action])}")
    return "\n".join(["CASE", *lines, "END"])
