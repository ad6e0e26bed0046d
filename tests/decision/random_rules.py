"""Random rules of every shape, each with a slow, exact way to find one person's action."""

import operator
import random
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pandas as pd

import cutline

NAMES = ("wait", "it's a test", "scan", "refer", "treat", "admit")
SITES = ("East", "O'Hare", "West")
SIGNS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def people(seed, size=150):
    """With ties, zeros and missing values in every column."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({name: rng.integers(0, 31, size) / 10 for name in "abc"})
    frame["outcome"] = (rng.random(size) < frame.a / 4).astype(float)
    frame["site"] = pd.Series(rng.choice(SITES, size), dtype=object)
    frame["times"] = rng.integers(1, 4, size).astype(float)
    for name in ("a", "b", "c", "site"):
        frame.loc[rng.random(size) < 0.08, name] = None
    return frame


@dataclass
class Rule:
    options: dict
    possible: Callable
    """From a row of exact values, the places of the actions that it could get."""

    def actions(self, frame):
        def exact(value):
            return (
                None
                if pd.isna(value)
                else value
                if isinstance(value, str)
                else Fraction(str(value))
            )

        rows = ({name: exact(x) for name, x in row.items()} for row in frame.to_dict("records"))
        return [NAMES[min(x)] if len(x) == 1 else None for x in map(self.possible, rows)]

    def decided(self, frame, **data):
        lower = self.options.get("lower_is_positive", False)
        study = cutline.read(
            frame, outcome="outcome", score="a", scale="raw", lower_is_positive=lower, **data
        )
        choice = {key: x for key, x in self.options.items() if key != "lower_is_positive"}
        return study.decide(bootstrap=0, **choice)


def number(rng):
    return Fraction(rng.randint(1, 29), 10)


def comparison(rng):
    x, y = rng.sample("abc", 2)
    sign, value, site = rng.choice(list(SIGNS)), number(rng), rng.choice(SITES)
    compare, typed, label = SIGNS[sign], float(value), site.replace("'", "''")
    text, needs, holds = rng.choice(
        [
            (f"{x} {sign} {typed}", [x], lambda row: compare(row[x], value)),
            (f"{typed} {sign} {x}", [x], lambda row: compare(value, row[x])),
            (f"{x} {sign} {y}", [x, y], lambda row: compare(row[x], row[y])),
            (f"{x} - {y} {sign} -{typed}", [x, y], lambda row: compare(row[x] - row[y], -value)),
            (f"{x} {sign} {typed} * {y}", [x, y], lambda row: compare(row[x], value * row[y])),
            (f"({x} + 1) * 2 {sign} {y} + 3", [x, y], lambda row: compare(2 * row[x], row[y] + 1)),
            (
                f"{x} / {y} {sign} {typed}",
                [x, y],
                lambda row: compare(row[x] / row[y], value) if row[y] else None,
            ),
            (f"site = '{label}'", ["site"], lambda row: row["site"] == site),
            (f"site <> '{label}'", ["site"], lambda row: row["site"] != site),
        ]
    )
    return text, lambda row: None if any(row[name] is None for name in needs) else holds(row)


def condition(rng, depth=2):
    """Its text, and its truth for a row: True, False or None."""
    kind = rng.choice(["plain", "AND", "OR", "NOT"]) if depth else "plain"
    if kind == "plain":
        return comparison(rng)
    (left, first), (right, second) = condition(rng, depth - 1), condition(rng, depth - 1)
    if kind == "NOT":
        return f"NOT ({left})", lambda row: {True: False, False: True, None: None}[first(row)]

    def truth(row):
        both, settles = {first(row), second(row)}, kind == "OR"
        return settles if settles in both else None if None in both else not settles

    return f"({left}) {kind} ({right})", truth


def pathway(rng, size):
    branches = [(rng.randrange(size), *condition(rng)) for _ in range(rng.randint(1, 4))]
    otherwise = (branches[-1][0] + rng.randrange(1, size)) % size

    def possible(row):
        found = set()
        for action, _, truth in branches:
            if (holds := truth(row)) is not False:
                found.add(action)
            if holds:
                return found
        return found | {otherwise}

    when = [f"{NAMES[action]}: {text}" for action, text, _ in branches]
    return {"when": when, "otherwise": NAMES[otherwise]}, possible


def zones(rng, size, groups=("",), group_of=lambda row: "", by=None):
    sign = rng.choice([1, -1])
    cutoffs = {x: sorted((number(rng) for _ in range(size - 1)), reverse=sign < 0) for x in groups}

    def possible(row):
        if row["a"] is None:
            return set()
        own = groups if group_of(row) is None else [group_of(row)]
        return {sum(sign * row["a"] >= sign * each for each in cutoffs[x]) for x in own}

    cut = [",".join(str(float(x)) for x in step) for step in zip(*cutoffs.values(), strict=True)]
    return {"cut": cut, "by": by, "lower_is_positive": sign < 0}, possible


def by_label(rng, size):
    return zones(rng, size, SITES, lambda row: row["site"], "site")


def by_band(rng, size):
    def band(row):
        return None if row["b"] is None else int(row["b"] >= 1) + int(row["b"] >= 2)

    return zones(rng, size, (0, 1, 2), band, "b:1,2")


SHAPES = (pathway, zones, pathway, by_label, pathway, by_band)


def draw(seed):
    rng, shape = random.Random(seed), SHAPES[seed % len(SHAPES)]
    size = rng.randint(3 if shape is zones else 2, 6)
    options, possible = shape(rng, size)
    return Rule(options | {"action": list(NAMES[:size])}, possible)
