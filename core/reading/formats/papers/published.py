"""A paper's figures, as the people that they stand for: a 2×2 table, or rates at some cut-offs."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from cutline.core.data.measurement_units import split_unit
from cutline.core.errors import CutlineError
from cutline.core.reading.cells.spelling import listed, quoted, read_number
from cutline.core.reading.cells.table import Field, SourceTable
from cutline.core.reading.cells.vocabulary import words_in
from cutline.core.reading.formats.columnar import MemoryTable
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
_TEST = re.compile(r"((bio)?marker|test|model|assay|variable|parameter|predictor)s?( name)?")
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
        return _of_cutoffs(table, {x: _the_one(table, x, names) for x, names in found.items()})
    return _two_by_two(table) or table


def _the_one(table: SourceTable, role: str, names: Sequence[str]) -> str:
    """The column for a role that several headings match. SE may be a standard error."""
    names = [each for each in names if each.strip() != "SE"] or names
    names = [each for each in names if [*words_in(each)] != ["se"]] or names
    if role not in _RATES:
        return ([each for each in names if "%" not in each] or names)[0]
    if names[1:] and len({tuple(_numbers(table, each, is_rate=True)) for each in names}) > 1:
        raise CutlineError(
            f"The columns {listed(names)} of {table.name} could each hold the {role}. Keep one."
        )
    return names[0]


def _refuse_several_tests(table: SourceTable, columns: Sequence[str]) -> None:
    for name in columns:
        # A cell may add its cut-off to the test's name, as in "CRP ≥ 5", or only say its purpose.
        cells = (_NOT_ITS_NAME.sub("", cell).strip() for cell in table.sample[name])
        tests = {cell.casefold(): cell for cell in cells if cell and not read_number(cell)}.values()
        if len(tests) > 1:
            raise CutlineError(
                f"The rows of {table.name} are of different tests: {listed([*tests][:3])} in "
                f"column {quoted(name)}. Keep the rows of one."
            )


def _numbers(table: SourceTable, name: str, *, is_rate: bool = False) -> list[Fraction]:
    """A rate may be a fraction or a percentage, and may be followed by its interval in brackets."""
    cells = [re.sub(r"\s*[(\[].*", "", cell) for cell in table.sample[name]]
    numbers = [read_number(cell, table.mark(name)) for cell in cells]
    values = []
    for cell, number in zip(table.sample[name], numbers, strict=True):
        if number is None or number.doubtful or not np.isfinite(number.value):
            raise CutlineError(f"{quoted(cell)} in column {quoted(name)} is not a number.")
        values.append(Fraction(number.digits))
    if not is_rate:
        return values
    is_percent = max(values) > 1 or any(each and each.percent for each in numbers)
    rates = [each / 100 for each in values] if is_percent else values
    if not 0 <= min(rates) <= max(rates) <= 1:
        raise CutlineError(f"The rates in column {quoted(name)} must lie between 0 and 100%.")
    return rates


def _size(counts: Sequence[Fraction], what: str) -> Fraction:
    if len(set(counts)) > 1 or counts[0] < 1 or counts[0].denominator > 1:
        raise CutlineError(
            f"The number of {what} must be one whole number above 0, the same at every cut-off."
        )
    return counts[0]


def _of_cutoffs(table: SourceTable, found: dict[str, str]) -> PublishedTable:
    sizes = None
    if found.keys() >= {"tp", "fp", "fn", "tn"}:
        tp, fp, fn, tn = (np.array(_numbers(table, found[x])) for x in ("tp", "fp", "fn", "tn"))
        if min(*tp, *fp, *fn, *tn) < 0:
            raise CutlineError(f"A count in {table.name} is negative.")
        sizes = _size(tp + fn, "cases"), _size(fp + tn, "controls")
        flagged = list(zip(tp / sizes[0], fp / sizes[1], strict=True))
    else:
        rates = (_numbers(table, found[x], is_rate=True) for x in ("sensitivity", "specificity"))
        flagged = [(found_, 1 - spared) for found_, spared in zip(*rates, strict=True)]
        if len(given := found.keys() & {"cases", "controls"}) == 1:
            raise CutlineError("Give the numbers of both cases and controls, or of neither.")
        if given:
            cases, controls = (_size(_numbers(table, found[x]), x) for x in ("cases", "controls"))
            sizes = cases, controls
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
    sign = "".join(re.findall("[<>]=?|[≤≥]", column)[:1])
    cells = [re.sub(r"^(?![<>≤≥])", sign, cell.strip()) for cell in table.sample[column]]
    if strict := [cell for cell in cells if re.match("[<>](?!=)", cell)]:
        raise CutlineError(
            f"The cut-off {quoted(strict[0])} leaves out the value itself, and Cutline's cut-offs "
            "include it. Give the first value that counts as positive."
        )
    rows = sorted(zip(map(float, _numbers(table, column)), flagged, strict=True))
    if len({cutoff for cutoff, _ in rows}) < len(rows):
        raise CutlineError(f"{table.name} has two rows for the same cut-off.")
    is_falling = sum(rows[0][1]) < sum(rows[-1][1]) and not cells[0].startswith(("≥", ">="))
    is_falling = is_falling or cells[0].startswith(("≤", "<="))
    rows = rows[::-1] if is_falling else rows
    for (wider, before), (narrower, after) in pairwise(rows):
        if after[0] > before[0] or after[1] > before[1]:
            raise CutlineError(
                f"From the cut-off {wider:g} to {narrower:g}, sensitivity must not rise and "
                "specificity must not fall, if both are from one test on the same people."
            )
    unit = split_unit(column)[1] or "%" * cells[0].endswith("%")
    score = f"result ({unit})" if unit else "result"
    cutoffs, shares = zip(*rows, strict=True)
    return PublishedTable(table.name, score, cutoffs, shares, sizes, lower_is_positive=is_falling)


def _two_by_two(table: SourceTable) -> PublishedTable | None:
    first, *headings = table.names
    labels = table.sample[first]
    if len(headings) not in (2, 3) or len(labels) not in (2, 3) or any(map(read_number, labels)):
        return None
    cells = [read_number(cell, ".") for name in headings for cell in table.sample[name]]
    if not all(x and x.value >= 0 and x.value.is_integer() and not x.percent for x in cells):
        return None
    counts = np.array([Fraction(x.digits) for x in cells if x]).reshape(len(headings), -1).T
    if counts.max() <= 1:
        return None
    if (layout := layout_of(first, labels, headings)) is None:
        raise CutlineError(
            f"{table.name} looks like a 2×2 table, but it is not clear which cell is which. Name "
            'its rows "Test positive" and "Test negative", and its columns "Disease" and '
            '"No disease".'
        )
    counts = counts[np.ix_(layout.rows, layout.columns)]
    (tp, fp), (fn, tn) = counts if layout.rows_are_results else counts.T
    sizes = _size([tp + fn], "cases"), _size([fp + tn], "controls")
    found = PublishedTable(table.name, "test", [1.0], [(tp / sizes[0], fp / sizes[1])], sizes)
    found.notes += layout.notes(labels, headings)
    return found
