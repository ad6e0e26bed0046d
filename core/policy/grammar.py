"""A condition as text, which is a small part of SQL. It is parsed, and never run as code."""

import logging
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from cutline.core.errors import CutlineError
from cutline.core.policy.conditions import (
    Arithmetic,
    Column,
    Comparison,
    Condition,
    HasLabel,
    Junction,
    Not,
    Number,
    Operator,
    Sign,
    Term,
    columns_in,
)

LONGEST = 1000
"""Characters."""
GRAMMAR = (
    "A condition may hold columns, numbers, 'labels', + - * /, comparisons, AND, OR, NOT and "
    "brackets."
)
_QUOTING = 'A column whose name has spaces or signs goes in double quotes, as in "hs-TnI (ng/L)".'
_SIGNS: dict[str, Sign] = {"lt": "<", "lte": "<=", "eq": "=", "neq": "<>", "gte": ">=", "gt": ">"}
_OPERATORS: dict[str, Operator] = {"add": "+", "sub": "-", "mul": "*", "div": "/"}
_AS_TYPED = {"≥": ">=", "≤": "<=", "≠": "<>", "×": "*", "÷": "/", "−": "-", "\u00a0": " "}
_QUOTED = re.compile(r"""("[^"]*"|'[^']*'|“[^“”]*”|‘[^‘’]*’)""")
_BINDS = {"OR": 1, "AND": 2, "+": 3, "-": 3, "*": 4, "/": 4}


def _plain(text: str) -> str:
    """With the signs and the quotes that a word processor puts in as SQL has them."""
    parts = _QUOTED.split(text)
    parts[::2] = (each.translate(str.maketrans(_AS_TYPED)) for each in parts[::2])
    if found := re.search(r"--|/\*|;|[{#@$:]", " ".join(parts[::2])):
        raise CutlineError(f"The condition “{text}” has “{found[0]}”. {GRAMMAR} {_QUOTING}")
    straight = {"“": '"', "‘": "'"}
    parts[1::2] = (
        _quoted(each[1:-1], straight[each[0]]) if each[0] in straight else each
        for each in parts[1::2]
    )
    return "".join(parts)


@lru_cache(maxsize=256)
def parse_condition(text: str) -> Condition:
    import sqlglot  # It takes a tenth of a second, and only pathways need it.

    if len(text) > LONGEST:
        raise CutlineError(f"A condition can be {LONGEST:,} characters long, not {len(text):,}.")
    if not text.strip():
        raise CutlineError("A condition is empty.")
    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    try:
        return _Reader(text).condition(sqlglot.condition(_plain(text)))
    except (sqlglot.errors.SqlglotError, RecursionError):
        raise CutlineError(f"The condition “{text}” cannot be read. {GRAMMAR} {_QUOTING}") from None


@dataclass(frozen=True)
class _Reader:
    """Walks sqlglot's tree. Any kind of node that is not named here is refused."""

    text: str

    def _refusal(self, node: Any, problem: str) -> CutlineError:
        return CutlineError(f"In the condition “{self.text}”, “{node.sql()}” {problem}")

    def condition(self, node: Any) -> Condition:
        if node.key == "paren":
            return self.condition(node.this)
        if node.key == "not":
            return Not(self.condition(node.this))
        if node.key in ("and", "or"):
            parts = tuple(self.condition(each) for each in node.flatten(unnest=False))
            return Junction(node.key.upper(), parts)
        if node.key not in _SIGNS:
            self._term(node)
            raise self._refusal(node, "is compared with nothing. Add a comparison, such as >= 5.")
        sides = [each.unnest() for each in (node.this, node.expression)]
        if any(each.is_string for each in sides):
            return self._label(node, *sorted(sides, key=lambda each: each.is_string))
        made = Comparison(self._term(sides[0]), _SIGNS[node.key], self._term(sides[1]))
        if not columns_in(made):
            raise self._refusal(node, "names no column.")
        return made

    def _label(self, node: Any, column: Any, label: Any) -> Condition:
        if column.key != "column":
            raise self._refusal(node, f"compares a label with no column. {_QUOTING}")
        if node.key not in ("eq", "neq"):
            raise self._refusal(node, "puts labels in order. They take only = and <>.")
        has = HasLabel(self._name(column), label.name)
        return has if node.key == "eq" else Not(has)

    def _name(self, column: Any) -> str:
        """R's Predicted.risk is one name, which SQL takes for a table and its column."""
        if any(each.key != "identifier" for each in column.parts):
            raise self._refusal(column, f"is not allowed. {GRAMMAR}")
        return ".".join(each.name for each in column.parts)

    def _term(self, node: Any) -> Term:
        if node.key == "paren":
            return self._term(node.this)
        if node.key == "column":
            return Column(self._name(node))
        if node.key == "placeholder":
            return Number(None)
        if node.key == "literal" and not node.is_string:
            return self._number(node)
        if node.key == "neg":
            term = self._term(node.this)
            if isinstance(term, Number) and term.value is not None:
                return Number(-term.value + 0.0)
            return Arithmetic(Number(-1.0), "*", term)
        if node.key in _OPERATORS:
            left, right = self._term(node.this), self._term(node.expression)
            return Arithmetic(left, _OPERATORS[node.key], right)
        if node.key in _SIGNS:
            raise self._refusal(node, "is itself compared. Join two comparisons with AND.")
        raise self._refusal(node, f"is not allowed. {GRAMMAR} {_QUOTING}")

    def _number(self, node: Any) -> Number:
        if not re.fullmatch(r"[\d.]+(e[+-]?\d+)?", node.name, re.I) or math.isinf(float(node.name)):
            raise self._refusal(node, "is not a finite number.")
        return Number(float(node.name))


def _quoted(text: str, quote: str) -> str:
    return quote + text.replace(quote, 2 * quote) + quote


@lru_cache(maxsize=256)
def _column_text(name: str) -> str:
    """In quotes, unless it reads back as itself without them."""
    try:
        is_plain = name.isidentifier() and columns_in(parse_condition(f"{name} > {name}")) == [name]
    except CutlineError:
        is_plain = False
    return name if is_plain else _quoted(name, '"')


def number_text(value: float | None) -> str:
    return "?" if value is None else repr(value + 0.0).removesuffix(".0")


@dataclass(frozen=True)
class Printer:
    """Writes a condition with no more brackets than it needs. By default, as it is parsed."""

    column: Callable[[str], str] = _column_text
    number: Callable[[float | None], str] = number_text

    def condition(self, node: Condition, within: str = "") -> str:
        match node:
            case Junction(joint, parts):
                # "a AND b OR c" needs no brackets, but people misread it.
                text = f" {self.word(joint)} ".join(self.condition(each, joint) for each in parts)
                return f"({text})" if within else text
            case Not(HasLabel() as has):
                return self.label(has, "<>")
            case Not(part):
                return f"{self.word('NOT')} ({self.condition(part)})"
            case HasLabel():
                return self.label(node, "=")
        return self.leaf(node)

    def word(self, keyword: str) -> str:
        return keyword

    def label(self, has: HasLabel, sign: Sign) -> str:
        return f"{self.column(has.column)} {self.word(sign)} " + _quoted(has.label, "'")

    def leaf(self, node: Condition) -> str:
        assert isinstance(node, Comparison)
        return f"{self.term(node.left)} {self.word(node.sign)} {self.term(node.right)}"

    def term(self, node: Term, least: int = 0) -> str:
        """`least` is how tightly it must bind to do without brackets."""
        if isinstance(node, Column):
            return self.column(node.name)
        if isinstance(node, Number):
            return self.number(node.value)
        binds = _BINDS[node.operator]
        left, right = self.term(node.left, binds), self.term(node.right, binds + 1)
        text = self.arithmetic(left, node.operator, right)
        return f"({text})" if binds < least else text

    def arithmetic(self, left: str, operator: Operator, right: str) -> str:
        return f"{left} {self.word(operator)} {right}"


def condition_text(condition: Condition) -> str:
    return Printer().condition(condition)
