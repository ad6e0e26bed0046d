"""A paper's figures, as the people that they stand for: a 2×2 table, or rates at some cut-offs."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from cutline.core.data.caveat import Caveat
from cutline.core.data.measurement_units import split_unit
from cutline.core.errors import CutlineError
from cutline.core.reading.cells.spelling import lacks_number, listed, quoted, read_number
from cutline.core.reading.cells.table import Field, SourceTable
from cutline.core.reading.cells.vocabulary import words_in
from cutline.core.reading.formats.columnar import MemoryTable
from cutline.core.reading.formats.papers.cells import (
    counts_in,
    numbers_in,
    rates_in,
    sign_of_cutoffs,
    whole_numbers,
)
from cutline.core.reading.formats.papers.two_by_two import layout_of

OUTCOME, COUNT = "outcome", "count"
MOST_ROWS = 200
NOMINAL = 1000
"""The cases, and the controls, that stand in for a study whose sizes are not given."""
_HEADINGS = {
    "cutoff": r"cut ?(off|point)s?( .*)?|thresholds?( .*)?",
    "sensitivity": r"sens(itivity)?|se|sn|tpr",
    "specificity": r"spec(ificity)?|sp|tnr",
    "cases": r"(n )?(cases|events|diseased)",
    "controls": r"(n )?(controls|non ?cases|non ?events|non ?diseased)",
    "tp": r"tp|true positives?",
    "fp": r"fp|false positives?",
    "fn": r"fn|false negatives?",
    "tn": r"tn|true negatives?",
}
_TEST = re.compile(
    r"((index|diagnostic|screening) )?((bio)?marker|test|model|assay|variable|parameter|predictor)"
    r"s?( name)?"
)
_GROUPING = re.compile(r"age|sex|(\w+ )?(sub ?)?group|stratum|study|cohort|site|year|model")
_RATES = ("sensitivity", "specificity")
_NOT_ITS_NAME = re.compile(r"(?i)[<>≥≤=].*|rule[- ]?(in|out)")


class PublishedTable(MemoryTable):
    """A row for the cases and one for the controls in each zone between the paper's cut-offs."""

    def __init__(
        self,
        name: str,
        score: str,
        cutoffs: Sequence[float],
        flagged: Sequence[tuple[Fraction, Fraction]],
        sizes: tuple[Fraction, Fraction] | None,
        *,
        lower_is_positive: bool = False,
    ) -> None:
        """The shares of cases and controls flagged at each cut-off, from the one flagging most."""
        self.score, self.cutoffs = score, tuple(cutoffs)
        self.has_sizes, self.lower_is_positive = sizes is not None, lower_is_positive
        gap = cutoffs[1] - cutoffs[0] if cutoffs[1:] else -1 if lower_is_positive else 1
        cases, controls = sizes or (NOMINAL, NOMINAL)
        rows = []
        shares = pairwise([(Fraction(1),) * 2, *flagged, (Fraction(0),) * 2])
        # Those short of every cut-off stand somewhere on their side, and not below zero.
        short = max(cutoffs[0] - gap, 0) if cutoffs[0] > 0 else cutoffs[0] - gap
        for value, (here, higher) in zip([short, *cutoffs], shares, strict=True):
            rows.append((value, 1, float((here[0] - higher[0]) * cases)))
            rows.append((value, 0, float((here[1] - higher[1]) * controls)))
        super().__init__(name, list(map(Field, (score, OUTCOME, COUNT))), list(np.array(rows).T))


def as_published(table: SourceTable) -> SourceTable:
    """The table itself, unless it holds a paper's figures instead of people."""
    if not table.whole or not 0 < len(table.sample[table.names[0]]) <= MOST_ROWS:
        return table
    headings = {name: " ".join(words_in(name)) for name in table.names}
    found = {
        role: names
        for role, pattern in _HEADINGS.items()
        if (names := [name for name, x in headings.items() if re.fullmatch(pattern, x)])
    }
    if found.keys() >= {"sensitivity", "specificity"} or found.keys() >= {"tp", "fp", "fn", "tn"}:
        _refuse_several_tests(table, [x for x in headings if _TEST.fullmatch(headings[x])])
        paper = _of_cutoffs(table, {x: _the_one(table, x, names) for x, names in found.items()})
        used = {name for names in found.values() for name in names}
        paper.notes += _rows_differ(table, [x for x in headings if x not in used])
        return paper
    return _two_by_two(table) or table


def _the_one(table: SourceTable, role: str, names: Sequence[str]) -> str:
    """The column for a role that several headings match. SE may be a standard error."""
    names = [each for each in names if each.strip() != "SE"] or names
    names = [each for each in names if [*words_in(each)] != ["se"]] or names
    if role not in _RATES:
        return ([each for each in names if "%" not in each] or names)[0]
    if names[1:] and len({tuple(rates_in(table, each)) for each in names}) > 1:
        raise CutlineError(
            f"The columns {listed(names)} of {table.name} could each hold the {role}. Keep one."
        )
    return names[0]


def _names_in(table: SourceTable, column: str) -> list[str]:
    """A cell may add its cut-off to a test's name, as in "CRP ≥ 5", or only say its purpose."""
    cells = (_NOT_ITS_NAME.sub("", cell).strip() for cell in table.sample[column])
    named = (
        x for x in cells if re.search(r"[^\W\d]", x.replace(" to ", "")) and not lacks_number(x)
    )
    return list({x.casefold(): x for x in named if not read_number(x)}.values())


def _parts_in(table: SourceTable, column: str) -> list[str]:
    """Under a heading such as "Age" or "Model", "<50" and "2" are names too."""
    is_grouping = _GROUPING.fullmatch(" ".join(words_in(split_unit(column)[0])))
    cells = (cell.strip() for cell in table.sample[column] if is_grouping)
    return _names_in(table, column) or list(dict.fromkeys(filter(None, cells)))


def _rows_differ(table: SourceTable, columns: Sequence[str]) -> list[Caveat]:
    """A column such as "Score", "Sex" or "Study" may show that the rows do not belong together."""
    return [
        Caveat(
            "rows-differ",
            "The paper's rows may not belong together",
            f"Column {quoted(column)} has {listed(names[:3])}, yet the rows were taken as "
            "cut-offs of one test in the same people.",
            advice="If they are of different tests, groups or studies, keep the rows of one.",
        )
        for column in columns
        if len(names := _parts_in(table, column)) > 1
    ][:1]


def _refuse_several_tests(table: SourceTable, columns: Sequence[str]) -> None:
    for name in columns:
        if len(tests := _names_in(table, name)) > 1:
            raise CutlineError(
                f"The rows of {table.name} are of different tests: {listed(tests[:3])} in "
                f"column {quoted(name)}. Keep the rows of one."
            )


def _size(counts: Sequence[Fraction], what: str) -> Fraction:
    if len(set(counts)) > 1 or counts[0] < 1 or counts[0].denominator > 1:
        raise CutlineError(
            f"The number of {what} must be one whole number above 0, the same at every cut-off."
        )
    return counts[0]


def _of_cutoffs(table: SourceTable, found: dict[str, str]) -> PublishedTable:
    sizes = None
    if found.keys() >= {"tp", "fp", "fn", "tn"}:
        tp, fp, fn, tn = map(
            np.array, counts_in(table, [found[x] for x in ("tp", "fp", "fn", "tn")])
        )
        if min(*tp, *fp, *fn, *tn) < 0:
            raise CutlineError(f"A count in {table.name} is negative.")
        sizes = _size(tp + fn, "cases"), _size(fp + tn, "controls")
        flagged = list(zip(tp / sizes[0], fp / sizes[1], strict=True))
    else:
        rates = (rates_in(table, found[x]) for x in _RATES)
        flagged = [(found_, 1 - spared) for found_, spared in zip(*rates, strict=True)]
        if len(given := found.keys() & {"cases", "controls"}) == 1:
            raise CutlineError("Give the numbers of both cases and controls, or of neither.")
        if given:
            cases, controls = counts_in(table, [found["cases"], found["controls"]])
            sizes = _size(cases, "cases"), _size(controls, "controls")
    if "cutoff" not in found:
        if len(flagged) > 1:
            raise CutlineError(
                f'{table.name} has several rows of rates, and no column "cutoff" to tell them '
                "apart."
            )
        return PublishedTable(table.name, "test", [1.0], flagged, sizes)
    return _in_order(table, found["cutoff"], flagged, sizes)


def _in_order(
    table: SourceTable,
    column: str,
    flagged: list[tuple[Fraction, Fraction]],
    sizes: tuple[Fraction, Fraction] | None,
) -> PublishedTable:
    """Which side of a cut-off is positive shows in how the rates change, or in a sign such as ≤."""
    sign = sign_of_cutoffs(table, column)
    rows = sorted(zip(map(float, numbers_in(table, column)), flagged, strict=True))
    if len({cutoff for cutoff, _ in rows}) < len(rows):
        raise CutlineError(f"{table.name} has two rows for the same cut-off.")
    is_falling = sign == "≤" if sign else sum(rows[0][1]) < sum(rows[-1][1])
    rows = rows[::-1] if is_falling else rows
    for (wider, before), (narrower, after) in pairwise(rows):
        if after[0] > before[0] or after[1] > before[1]:
            raise CutlineError(
                f"From the cut-off {wider:g} to {narrower:g}, sensitivity must not rise and "
                "specificity must not fall, if both are from one test on the same people."
            )
    unit = split_unit(column)[1] or "%" * table.sample[column][0].strip().endswith("%")
    score = f"result ({unit})" if unit else "result"
    cutoffs, shares = zip(*rows, strict=True)
    return PublishedTable(table.name, score, cutoffs, shares, sizes, lower_is_positive=is_falling)


def _two_by_two(table: SourceTable) -> PublishedTable | None:
    first, *headings = table.names
    labels = table.sample[first]
    if len(headings) not in (2, 3) or len(labels) not in (2, 3) or any(map(read_number, labels)):
        return None
    if (columns := whole_numbers(table, headings)) is None:
        return None
    counts = np.array(columns).T
    if counts.max() <= 1:
        return None
    if (layout := layout_of(first, labels, headings)) is None:
        raise CutlineError(
            f"{table.name} looks like a 2×2 table, but it is not clear which cell is which. Name "
            'its rows "Test positive" and "Test negative", and its columns "Disease" and '
            '"No disease".'
        )
    cells = counts[np.ix_(layout.rows, layout.columns)]
    (tp, fp), (fn, tn) = cells if layout.rows_are_results else cells.T
    sizes = _size([tp + fn], "cases"), _size([fp + tn], "controls")
    found = PublishedTable(table.name, "test", [1.0], [(tp / sizes[0], fp / sizes[1])], sizes)
    found.notes += layout.notes(labels, headings) + layout.wrong_totals(counts, labels, headings)
    return found
