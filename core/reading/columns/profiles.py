"""What each column looks like, from its name and its first rows."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np

from cutline.core.arrays import Booleans, Floats
from cutline.core.caching import lazy
from cutline.core.data.measurement_units import is_unit, names_concentration, names_measurement
from cutline.core.options import DataOptions
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.cells.categories import Category, categories_by_spelling, in_order
from cutline.core.reading.cells.decorated import bare, beyond_limit, pair_in
from cutline.core.reading.cells.numbers import numeric_codes
from cutline.core.reading.cells.spelling import label_key, lacks_number, read_number, tidy
from cutline.core.reading.cells.table import Field, SourceTable
from cutline.core.reading.columns.bands import with_edges
from cutline.core.reading.columns.missing import codes_for
from cutline.core.reading.columns.outcomes import events_among, known_labels

FEW_LABELS = 30
_NO_MEASUREMENT = (vocabulary.RISK | vocabulary.PERCENT | {"regression"}) - {"p", "pct"}
"""PCT is also procalcitonin, and P-troponin is in plasma."""
_PLAINLY_RISK = re.compile(r"risk|risiko|probab|predict|wahrscheinlichkeit|(?<![\w-])p\(")


def may_be_measurement(field: Field) -> bool:
    """Whether it has a concentration's unit anywhere, and no word that can only mean a risk."""
    text = f"{field.heading} {field.description}".casefold()
    return names_concentration(text) and not _PLAINLY_RISK.search(text)


def says_measurement(field: Field) -> bool:
    """Whether it names a measurement's unit, and nothing that suggests a risk or a percentage."""
    if "/" in (described := tidy(field.description)) and is_unit(described):
        return True
    text = f"{field.heading} {field.description}".casefold()
    is_other = "%" in text or bool(_PLAINLY_RISK.search(text)) or field.heading.casefold() == "p"
    is_other |= not _NO_MEASUREMENT.isdisjoint(vocabulary.words_in(text))
    return not is_other and any(map(names_measurement, (field.heading, field.description)))


def says_percent(field: Field) -> bool:
    """False for "PCT (ng/mL)", which is procalcitonin."""
    text = f"{field.heading} {field.description}"
    is_named = not vocabulary.PERCENT.isdisjoint(vocabulary.words_in(text))
    return "%" in text or (is_named and not says_measurement(field))


def says_logit(field: Field) -> bool:
    words = vocabulary.words_in(f"{field.heading} {field.description}")
    return not vocabulary.LOGIT.isdisjoint(words) or {"log", "odds"} <= set(words)


def named_scale(field: Field) -> Literal["percent", "logit"] | None:
    return "percent" if says_percent(field) else "logit" if says_logit(field) else None


class Profile:
    """One column's name and sampled cells. Properties are lazy, as there may be thousands."""

    def __init__(
        self, table: SourceTable, name: str, missing: Collection[str], cells: Sequence[str] = ()
    ) -> None:
        """`cells` take the place of the table's own sample."""
        self.name = name
        self.field = table.field(name)
        self.cells = cells or table.sample[name]
        self._table = table
        self._missing = missing

    @lazy
    def words(self) -> tuple[str, ...]:
        return vocabulary.words_in(self.field.heading)

    @lazy
    def all_words(self) -> frozenset[str]:
        return frozenset(self.words + vocabulary.words_in(self.field.description))

    def mentions(self, words: frozenset[str]) -> bool:
        """Whether the heading, or the variable label under it, has one of the words."""
        return not words.isdisjoint(self.all_words)

    def is_called(self, words: frozenset[str]) -> bool:
        """Whether the heading consists of these words alone."""
        return bool(self.words) and words.issuperset(self.words)

    @lazy
    def spellings(self) -> Counter[str]:
        return Counter(self.cells)

    @lazy
    def _categories(self) -> dict[str, Category]:
        few = len(self.spellings) <= min(FEW_LABELS, max(8, len(self.cells) // 2))
        return categories_by_spelling(self.spellings, self.field) if few else {}

    @lazy
    def labels(self) -> tuple[Category, ...]:
        """Empty unless the column has few different values, none of them a fraction."""
        labels = known_labels(in_order(self._categories.values()), self._missing)
        codes = (bare(each.code) for each in labels if vocabulary.answer(each.code) is None)
        return () if any(re.fullmatch(r"-?\d*[.,]\d+ ?%?", each) for each in codes) else labels

    @lazy
    def events(self) -> tuple[Category, ...] | None:
        return events_among(self.labels) if self.labels else None

    def rows_of(self, labels: Collection[Category]) -> Booleans:
        return np.array([self._categories.get(cell) in labels for cell in self.cells], bool)

    @lazy
    def answers(self) -> list[bool | None]:
        """Whether each row has the event, for a column whose `events` are clear."""
        sides = {label: label in (self.events or ()) for label in self.labels}
        found = (self._categories.get(cell) for cell in self.cells)
        return [None if item is None else sides.get(item) for item in found]

    @lazy
    def pairs(self) -> dict[str, tuple[float, float]]:
        """The cells that hold a value for each of two classes. Intervals, which rise, do not."""
        found = {x: pair for x in self.spellings if x[-1:] in ")]}" and (pair := pair_in(x))}
        are_shares = all(abs(sum(pair) - 1) < 0.02 for pair in found.values())
        return found if are_shares or any(low > high for low, high in found.values()) else {}

    @lazy
    def is_decorated(self) -> bool:
        """Whether most of its numbers have something around them."""
        plain = sum(count for cell, count in self.spellings.items() if read_number(cell))
        return 2 * plain < len(self.numbers)

    @lazy
    def _parsed(self) -> tuple[Floats, int]:
        mark = self._table.mark(self.name)
        codes, keys = numeric_codes(self._missing), set(map(label_key, self._missing))
        values, words = {cell: second for cell, (_, second) in self.pairs.items()}, 0
        for cell, count in self.spellings.items():
            if number := read_number(cell, mark) or read_number(bare(cell), mark):
                values[cell] = np.nan if number.value in codes else number.value
            elif not (cell in values or lacks_number(cell) or label_key(cell) in keys):
                words += count * (not beyond_limit(cell))
        return np.array([values.get(cell, np.nan) for cell in self.cells]), words

    @property
    def values(self) -> Floats:
        return self._parsed[0]

    @lazy
    def numbers(self) -> Floats:
        return self.values[np.isfinite(self.values)]

    @property
    def is_numeric(self) -> bool:
        """Whether most cells are numbers. The others are refused later, by their line."""
        return len(self.numbers) > self._parsed[1]

    @property
    def is_empty(self) -> bool:
        return not len(self.numbers) and not self._parsed[1]

    @property
    def is_whole(self) -> bool:
        return self.is_numeric and bool(np.all(self.numbers == np.round(self.numbers)))

    @property
    def is_measurement(self) -> bool:
        """Whether it is numeric, and not just two whole numbers such as 0 and 1."""
        return self.is_numeric and not (self.is_whole and len(set(self.numbers.tolist())) <= 2)

    @lazy
    def looks_like_risk(self) -> bool:
        if not self.is_measurement:
            return False
        percent = says_percent(self.field) or any("%" in cell for cell in self.spellings)
        inside = (self.numbers >= 0) & (self.numbers <= (100 if percent else 1))
        return bool(inside.mean() >= 0.9) and (percent or not self.is_whole)

    @lazy
    def is_identifier(self) -> bool:
        if self.mentions(vocabulary.IDENTIFIER) or self.is_called(vocabulary.IDENTIFIER_ALONE):
            return True
        if len(self.spellings) < len(self.cells) or self.mentions(vocabulary.RISK):
            return False
        counts_up = self.is_whole and len(self.cells) > 2 and np.all(np.diff(self.numbers) == 1)
        return bool(counts_up) or (not self.field.heading.strip() and self.is_whole)


def profiles_of(table: SourceTable, options: DataOptions) -> list[Profile]:
    return [Profile(table, name, codes_for(name, table, options)) for name in table.names]


def named_columns(options: DataOptions) -> list[str]:
    single = (
        options.outcome,
        options.weight,
        *options.group,
        options.site,
        options.split,
        options.time,
    )
    people = (options.person, options.at, options.onset, options.model_column)
    classes = (column for _, column in options.classes)
    return [
        name for name in (*single, *people, *options.score, *options.comparator, *classes) if name
    ]


def sheet_rank(table: SourceTable, options: DataOptions) -> int:
    """How much a sheet looks like the data rather than notes about them."""
    profiles: Sequence[Profile] = profiles_of(table, options)
    rows = len(profiles[0].cells) if profiles else 0
    named = all(table.matches(name) for name in named_columns(with_edges(table, options)))
    scored = any(profile.is_measurement for profile in profiles)
    outcomes = any(0 < len(each.labels) <= rows // 2 for each in profiles)
    return 4 * (named and rows > 0) + 2 * scored + (scored and outcomes)
