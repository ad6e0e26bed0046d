"""The further columns that a rule goes by: those of a pathway, and those that give its groups."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers, as_decimals
from cutline.core.caching import lazy
from cutline.core.data.caveat import Caveat
from cutline.core.data.notation import InclusiveLimits, Notation
from cutline.core.options import DataOptions

UNKNOWN = -1
"""The code of a row without a label."""
PRIMARY = ""
"""Among `ColumnNames`, it stands for the primary score until that is known."""


@dataclass(frozen=True)
class ColumnNames:
    """Columns as the user spelled them, by how they are to be read."""

    numbers: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()

    def __or__(self, other: "ColumnNames") -> "ColumnNames":
        return ColumnNames(self.numbers | other.numbers, self.labels | other.labels)

    def __le__(self, other: "ColumnNames") -> bool:
        return self.numbers <= other.numbers and self.labels <= other.labels

    def __bool__(self) -> bool:
        return bool(self.numbers or self.labels)

    def naming_primary(self, options: DataOptions) -> "ColumnNames":
        """With `PRIMARY` replaced by the primary score's column, or by every class's column."""
        if PRIMARY not in self.numbers:
            return self
        scores = {*options.score[:1], *(column for _, column in options.classes)}
        return ColumnNames(self.numbers - {PRIMARY} | scores, self.labels)

    @property
    def every(self) -> list[str]:
        return sorted(self.numbers | self.labels)


@dataclass(frozen=True, eq=False)
class NumberColumn:
    name: str
    """As in the file."""
    values: Floats
    """The decimals that were written, as float64. NaN where there is none."""
    below: float | None = None
    """The largest limit among values written like "<3", which stand just under their limit."""
    above: float | None = None
    was_single: bool = False
    """Whether the file held it as float32."""
    notation: Notation = field(default_factory=Notation)
    unit: str = ""
    percent_signs: bool = False
    """Whether 12.5 was written as 12.5%. False for the primary score, whose scale settles that."""
    lacks_some_signs: bool = False
    """Whether other values have no such sign."""
    inclusive_limits: InclusiveLimits = ()
    is_summary: bool = False
    """Whether it is a score, and each value sums up a person's rows, as their highest does."""
    notes: tuple[Caveat, ...] = ()
    """Warnings that hold while a rule goes by it."""

    @lazy
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.values).any())

    def in_single_precision(self) -> Self:
        """As a float32 column would have given it. A value beside its limit stays beside it."""
        if self.was_single:
            return self
        with np.errstate(over="ignore"):
            single = as_decimals(self.values.astype(np.float32))
        fits = np.isclose(single, self.values, rtol=1e-6, atol=0)
        if self.below is not None or self.above is not None:
            fits &= np.abs(single - self.values) > np.abs(np.spacing(single))
        return replace(self, values=np.where(fits, single, self.values), was_single=True)

    def take(self, rows: Booleans | Integers) -> Self:
        return replace(self, values=self.values[rows])


@dataclass(frozen=True, eq=False)
class LabelColumn:
    name: str
    """As in the file."""
    labels: tuple[str, ...]
    codes: Integers
    """Each row's index into `labels`, or `UNKNOWN`."""
    stored: tuple[str, ...]
    """What the cells hold for each label, such as 1 where the file calls that "Female"."""
    is_summary: bool = False
    notes: tuple[Caveat, ...] = ()

    @lazy
    def has_gaps(self) -> bool:
        return bool((self.codes == UNKNOWN).any())

    def code_of(self, label: str) -> int | None:
        """Case and spacing are forgiven."""
        wanted = " ".join(label.split()).casefold()
        for spellings in (self.labels, self.stored):
            if wanted in (folded := [each.casefold() for each in spellings]):
                return folded.index(wanted)
        return None

    def take(self, rows: Booleans | Integers) -> Self:
        return replace(self, codes=self.codes[rows])


@dataclass(frozen=True, eq=False)
class Covariates:
    """By the names that the user gave. Unlike a score, each may lack values."""

    numbers: Mapping[str, NumberColumn] = field(default_factory=dict)
    labels: Mapping[str, LabelColumn] = field(default_factory=dict)

    @property
    def names(self) -> ColumnNames:
        return ColumnNames(frozenset(self.numbers), frozenset(self.labels))

    @property
    def columns(self) -> list[tuple[str, NumberColumn | LabelColumn]]:
        return [*self.numbers.items(), *self.labels.items()]

    @property
    def has_gaps(self) -> bool:
        return any(x.has_gaps for x in self.numbers.values()) or any(
            x.has_gaps for x in self.labels.values()
        )

    @property
    def notes(self) -> tuple[Caveat, ...]:
        return tuple(dict.fromkeys(note for _, column in self.columns for note in column.notes))

    def only(self, names: ColumnNames) -> "Covariates":
        """In alphabetical order."""
        return Covariates(
            {name: self.numbers[name] for name in sorted(names.numbers)},
            {name: self.labels[name] for name in sorted(names.labels)},
        )

    def in_single_precision(self, names: Container[str]) -> "Covariates":
        numbers = self.numbers.items()
        narrowed = {name: x.in_single_precision() if name in names else x for name, x in numbers}
        return replace(self, numbers=narrowed)

    def lacking(self, name: str) -> Booleans:
        if name in self.numbers:
            return np.isnan(self.numbers[name].values)
        return np.asarray(self.labels[name].codes == UNKNOWN)

    def take(self, rows: Booleans | Integers) -> "Covariates":
        return Covariates(
            {name: each.take(rows) for name, each in self.numbers.items()},
            {name: each.take(rows) for name, each in self.labels.items()},
        )
