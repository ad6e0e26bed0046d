"""The people in a file, once its columns have been understood."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import Self

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers, as_decimals, count_different
from cutline.core.caching import lazy
from cutline.core.data.caveat import Caveat
from cutline.core.data.covariates import ColumnNames, Covariates
from cutline.core.data.notation import InclusiveLimits, Notation
from cutline.core.data.timelines import Timelines
from cutline.core.data.units import Units
from cutline.core.options import DataOptions

NOT_RECORDED = "(not recorded)"
"""The group of those who have none."""


@dataclass(frozen=True, eq=False)
class Score:
    """One model's finite scores, in the file's own units and precision (float32 or float64)."""

    name: str
    values: Floats
    units: Units
    read_as_yes_no: bool = False
    """It holds only 1 and 0, and so was taken for a test's result, as no scale was stated."""
    notation: Notation = field(default_factory=Notation)
    inclusive_limits: InclusiveLimits = ()

    @property
    def levels(self) -> Floats:
        """The values, turned if need be so that a higher one is likelier to be flagged."""
        levels: Floats = self.units.orient(self.values)
        return levels

    @property
    def comparable(self) -> Floats:
        """For hashes: percentages as fractions, since a spreadsheet stores 12.5% as 0.125."""
        if self.units.scale != "percent":
            return self.values
        return (as_decimals(self.values) if self.units.float32 else self.values) / 100

    def take(self, rows: Booleans | Integers) -> Self:
        return replace(self, values=self.values[rows])


@dataclass(frozen=True, eq=False)
class Labels:
    """A categorical column: each row's index into `names`."""

    names: tuple[str, ...]
    codes: Integers
    column: str = ""
    are_sites: bool = False
    in_file: tuple[tuple[str, float], ...] = ()
    """The people in each group that is not tiny, before any rows were left out."""

    def take(self, rows: Booleans | Integers) -> Self:
        return replace(self, codes=self.codes[rows])


@dataclass(frozen=True, eq=False)
class FollowUp:
    """When each person's follow-up ended. Without an event or a competing one, it was censored."""

    time: Floats
    competing: Booleans
    horizon: float

    def take(self, rows: Booleans | Integers) -> Self:
        return replace(self, time=self.time[rows], competing=self.competing[rows])


@dataclass(frozen=True, eq=False)
class Classes:
    """Each person's true class, and a probability for every class in the order of its names."""

    truth: Labels
    probabilities: Floats
    logits: Floats | None = None
    """What the file gave, if the probabilities are their softmax."""

    def take(self, rows: Booleans | Integers) -> Self:
        logits = None if self.logits is None else self.logits[rows]
        return type(self)(self.truth.take(rows), self.probabilities[rows], logits)


def softmax(logits: Floats) -> Floats:
    """Of each row. SciPy has one, but importing it would delay the first plots."""
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares


@dataclass(frozen=True)
class Exclusion:
    """People left out for one reason, by outcome. Each is counted under their first reason only."""

    reason: str
    cases: float = 0
    controls: float = 0
    unknown: float = 0

    @property
    def people(self) -> float:
        return self.cases + self.controls + self.unknown


@dataclass(frozen=True)
class Origin:
    """Where a cohort came from and how it was read."""

    name: str = "arrays"
    """The file's name, without its folder."""
    sha256: str | None = None
    options: DataOptions = field(default_factory=DataOptions)
    """With every guess filled in, so that reading again with them gives the same cohort."""
    event_label: str = "1"
    other_label: str = "0"
    exclusions: tuple[Exclusion, ...] = ()
    notes: tuple[Caveat, ...] = ()
    columns: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    """Those of `columns`, exactly as in the file."""
    is_published: bool = False
    """The rows stand for a paper's figures."""
    has_sizes: bool = True
    """False if that paper's numbers of cases and controls are not known."""
    joined_sha256: str | None = None
    """Of the second file, if there is one."""
    repeats_in: str | None = None
    """A column in which people seem to repeat, although nobody has said so."""
    spellings: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """For each column of labels that a rule may go by, the cells that are not plainly written."""
    scale_was_detected: bool = field(default=False, compare=False)

    @property
    def unexplained_repeats(self) -> str | None:
        """`repeats_in`, unless the rows were said to be of different people."""
        return self.repeats_in if self.options.person is None else None

    @property
    def digests(self) -> tuple[str | None, str | None]:
        """Of each file that was read."""
        return self.sha256, self.joined_sha256

    def heading_of(self, column: str) -> str:
        """Empty if the column has no heading, or shares it with another."""
        heading = dict(zip(self.columns, self.headings, strict=False)).get(column, "")
        return heading if self.headings.count(heading) == 1 else ""

    @property
    def excluded(self) -> float:
        return sum(exclusion.people for exclusion in self.exclusions)


@dataclass(frozen=True, eq=False)
class Levels:
    """Some people's levels on one score, with any weights."""

    levels: Floats
    weight: Floats | None = None

    def people_in(self, edges: Floats) -> Floats:
        """From each ascending edge up to the next. Nobody may lie below the first."""
        # Sorted values are found several times faster.
        levels = np.sort(self.levels) if self.weight is None else self.levels
        ranges = edges.searchsorted(levels, side="right") - 1
        return np.bincount(ranges, self.weight, len(edges)).astype(np.float64)


@dataclass(frozen=True, eq=False)
class LeftOut:
    """The incomplete rows of a file in which some outcomes, or times of follow-up, are unknown."""

    scores: Mapping[str, Floats]
    """By name, since any candidate may become the primary model. NaN where there is none."""
    known: Booleans
    """Whose outcome is known."""
    weight: Floats | None = None
    covariates: Covariates = field(default_factory=Covariates)
    day: Floats | None = None
    factors: tuple[Labels, ...] = ()


@dataclass(frozen=True, eq=False)
class Cohort:
    """Complete rows only, with both outcomes among them and every weight above zero."""

    event: Booleans
    """With follow-up: an event of interest at any time, even after the horizon."""
    scores: tuple[Score, ...]
    """The first is the primary model. Empty only when it is to be picked from `candidates`."""
    weight: Floats | None = None
    factors: tuple[Labels, ...] = ()
    """The columns that divide people into groups. That of sites, if any, is the first."""
    comparators: tuple[Score, ...] = ()
    """Yes/no columns, as raw scores of 1 (flagged) and 0."""
    follow_up: FollowUp | None = None
    classes: Classes | None = None
    candidates: tuple[Score, ...] = ()
    choosing: "Cohort | None" = None
    """With a split, the rows that rules may see. The cohort itself is the rows reported on."""
    left_out: LeftOut | None = None
    origin: Origin = field(default_factory=Origin)
    covariates: Covariates = field(default_factory=Covariates)
    with_unscored: "Cohort | None" = None
    """These rows and those that lack only a score, which a pathway may be able to do without."""
    person: Integers | None = None
    """Whose each row is, if that was said. With `timelines`, it is their place among those."""
    day: Floats | None = None
    """With dates: each row's local day, counted from 1970. NaN where there is none."""
    left_out_days: tuple[Floats, Floats] | None = None
    """With dates: the day and the weight of each row that has a score but was left out."""
    timelines: Timelines | None = None
    """For alerts. Each row is then a person, whose score is their highest in time."""
    in_time: tuple[float | None, float | None] | None = None
    """The window and the lead by which those scores were found."""

    @property
    def row_weights(self) -> Floats:
        """The people in each row."""
        return np.ones(len(self.event)) if self.weight is None else self.weight

    @property
    def tests(self) -> tuple[Score, ...]:
        """The columns that a policy can use."""
        return (*self.scores, *self.comparators)

    @property
    def has_groups(self) -> bool:
        return any(not each.are_sites for each in self.factors)

    def group_label(self, factor: Labels, name: str) -> str:
        """With its column, if there are several columns of groups."""
        has_others = sum(not each.are_sites for each in self.factors) > 1
        return f"{factor.column}: {name}" if has_others else name

    @property
    def has_sites(self) -> bool:
        return any(each.are_sites for each in self.factors)

    @property
    def size(self) -> float:
        return float(len(self.event) if self.weight is None else self.weight.sum())

    @property
    def events(self) -> float:
        if self.weight is None:
            return float(np.count_nonzero(self.event))
        return float(self.weight[self.event].sum())

    @lazy
    def people(self) -> float:
        """Fewer than its `size` if some have several rows."""
        if self.person is None or self.weight is not None:
            return self.size
        return float(count_different(self.person))

    @property
    def has_repeats(self) -> bool:
        return self.people < self.size

    def within(self, window: float | None, lead: float | None) -> Self:
        """With each person's highest scores in time. A case with none ranks below every score."""
        timelines, person = self.timelines, self.person
        if timelines is None or person is None or self.in_time == (window, lead):
            return self

        def highest(column: int, score: Score) -> Score:
            levels, lowest = timelines.highest(column, window, lead), None
            if (unscored := ~(levels > -np.inf)).any():
                every = timelines.levels[column]
                lowest = every.min(where=every > -np.inf, initial=np.inf)
                levels[unscored] = np.nextafter(lowest, -np.inf, dtype=levels.dtype)
            units = replace(score.units, lowest=None if lowest is None else float(lowest))
            return replace(score, values=units.orient(levels[person]), units=units)

        tests, size = tuple(starmap(highest, enumerate(self.tests))), len(self.scores)
        return replace(
            self,
            scores=tests[:size],
            comparators=tests[size:],
            choosing=self.choosing and self.choosing.within(window, lead),
            in_time=(window, lead),
        )

    def left_out_levels(self, *, known: bool) -> Levels | None:
        """On the primary score, of those left out whose outcome is known, or is not."""
        if self.left_out is None or not self.scores:
            return None
        score, weight = self.scores[0], self.left_out.weight
        values = self.left_out.scores[score.name].astype(score.values.dtype)
        if not (rows := (self.left_out.known == known) & ~np.isnan(values)).any():
            return None
        return Levels(score.units.orient(values[rows]), None if weight is None else weight[rows])

    def keeping(self, names: ColumnNames) -> Self:
        """With only these covariates."""
        return replace(self, covariates=self.covariates.only(names))

    def with_covariates(self, change: Callable[[Covariates], Covariates]) -> Self:
        """Changed alike in these rows, in those for choosing and in those left out."""
        wider, left_out = self.with_unscored, self.left_out
        return replace(
            self,
            covariates=change(self.covariates),
            choosing=self.choosing and self.choosing.with_covariates(change),
            with_unscored=wider and wider.with_covariates(change),
            left_out=left_out and replace(left_out, covariates=change(left_out.covariates)),
        )

    def noting(self, notes: tuple[Caveat, ...]) -> Self:
        return replace(self, origin=replace(self.origin, notes=(*notes, *self.origin.notes)))

    def take(self, rows: Booleans | Integers) -> Self:
        """Some of the rows. Unlike a whole cohort, they may hold one outcome only."""
        return replace(
            self,
            event=self.event[rows],
            scores=tuple(score.take(rows) for score in self.scores),
            weight=None if self.weight is None else self.weight[rows],
            factors=tuple(factor.take(rows) for factor in self.factors),
            comparators=tuple(score.take(rows) for score in self.comparators),
            follow_up=self.follow_up and self.follow_up.take(rows),
            classes=self.classes and self.classes.take(rows),
            candidates=tuple(score.take(rows) for score in self.candidates),
            covariates=self.covariates.take(rows),
            with_unscored=None,
            person=None if self.person is None else self.person[rows],
            day=None if self.day is None else self.day[rows],
        )
