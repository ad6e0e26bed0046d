"""The groups that a rule tells apart: a column's labels, or bands of a number."""

import math
from dataclasses import dataclass
from itertools import pairwise

from cutline.core.data.covariates import ColumnNames, Covariates
from cutline.core.errors import CutlineError
from cutline.core.policy.conditions import (
    Column,
    Comparison,
    Condition,
    HasLabel,
    Number,
    Reaches,
    all_of,
    any_of,
)
from cutline.core.policy.grammar import number_text

MOST_GROUPS = 24


def band_names(edges: list[float] | tuple[float, ...]) -> list[str]:
    ends = list(map(number_text, edges))
    between = (f"{low} to under {high}" for low, high in pairwise(ends))
    return [f"under {ends[0]}", *between, f"{ends[-1]} or more"]


@dataclass(frozen=True)
class Grouping:
    column: str
    edges: tuple[float, ...] = ()
    """A band includes its lower edge. Without edges, each label is a group."""

    def __post_init__(self) -> None:
        if not all(a < b for a, b in pairwise([-math.inf, *self.edges, math.inf])):
            raise CutlineError(
                f"The edges of the bands of “{self.column}” should be ascending numbers, such as "
                "50,65."
            )

    def __str__(self) -> str:
        edges = ",".join(map(number_text, self.edges))
        return f"{self.column}:{edges}" if edges else self.column

    @property
    def covariates(self) -> ColumnNames:
        name = frozenset([self.column])
        return ColumnNames(numbers=name) if self.edges else ColumnNames(labels=name)

    def groups(self, covariates: Covariates) -> list[str]:
        """Bands ascend. Labels are in the file's declared order, or else alphabetical."""
        names = band_names(self.edges) if self.edges else covariates.labels[self.column].labels
        if len(names) > MOST_GROUPS:
            raise CutlineError(
                f"“{self.column}” makes {len(names):,} groups, and a rule can tell {MOST_GROUPS} "
                f"apart. If it holds measurements, give the edges of a few bands, as in "
                f"“{self.column}:50,65”."
            )
        return list(names)

    def member(self, group: str) -> Condition:
        if not self.edges:
            return HasLabel(self.column, group)
        place, column = band_names(self.edges).index(group), Column(self.column)
        low, high = self.edges[:place][-1:], self.edges[place:][:1]
        return all_of(
            *(Comparison(column, ">=", Number(edge)) for edge in low),
            *(Comparison(column, "<", Number(edge)) for edge in high),
        )

    def reaching(self, levels: dict[str, float]) -> Condition:
        """That the first score reaches the level of a person's group.

        Above all the levels, or below them all, it is known without the group.
        """
        lowest, highest = Reaches(0, min(levels.values())), Reaches(0, max(levels.values()))
        if lowest == highest:
            return lowest
        own = (
            all_of(self.member(group), *[Reaches(0, level)] * (level > lowest.level))
            for group, level in levels.items()
            if level < highest.level
        )
        return any_of(highest, all_of(lowest, any_of(*own)))
