"""Which cell of a 2×2 table is which, by its labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from cutline.core.data.caveat import Caveat
from cutline.core.reading.cells.spelling import label_key, quoted

_TOTAL = re.compile(r"totals?|sum|all")
_NEGATIVE = re.compile(
    r"\b(no|not|non\w*|without|absent|neg(ative)?|healthy|controls?|normal|benign|false|0)\b|-\W*$|-ve"
)
_TEST = r"(test|index|predicted|prediction|screen(ing)?)\b"
_OF_TEST = re.compile(rf"^((pos|neg)\w* )?{_TEST}|^t ?[+-]")
"""Not "PCR test positive", which may be the reference standard."""
_OF_OUTCOME = re.compile(
    r"\b(diseased?|condition|outcome|reference|gold|actual|truth|cases?|controls?)\b"
    r"|^d ?[+-]"
)
_LIKE_A_RESULT = re.compile(
    r"\b(pos(itive)?|neg(ative)?|abnormal|detected|reactive|results?)\b|[+-](ve)?\W*$"
)
_PLAIN_RESULT = re.compile(r"pos(itive)?|neg(ative)?|[+-](ve)?|\w+ results?|.*\btest\b.*")
_NEGATED = re.compile(r"\b(non|not\b)(?![- ]?(reactive|detected))")
_YES_OR_NO = re.compile(r"yes|no|true|false")
_SURVIVORS = re.compile(r"(non[- ]?|not )?(surviv(ors?|ed)|alive|\w+[- ]free)")


@dataclass(frozen=True)
class Layout:
    rows: list[int]
    columns: list[int]
    """Each has the place of its positive label, and then that of its negative one."""
    rows_are_results: bool
    is_stated: bool
    """Whether the labels themselves name both the test and the outcome."""

    def notes(self, labels: Sequence[str], headings: Sequence[str]) -> list[Caveat]:
        row = f"the row {quoted(labels[self.rows[0]])}"
        column = f"the column {quoted(headings[self.columns[0]])}"
        result, cases = (row, column) if self.rows_are_results else (column, row)
        said = f"We took {result} for a positive test, and {cases} for those with the outcome."
        advice = 'If that is wrong, name them "Test positive" and "Disease".'
        note = Caveat("two-by-two", "Check how the table was read", said, advice=advice)
        return [] if self.is_stated else [note]

    def wrong_totals(
        self, counts: NDArray[Any], labels: Sequence[str], headings: Sequence[str]
    ) -> list[Caveat]:
        """For the first row or column whose two counts do not add up to the total beside them."""
        sides = (
            ("row", labels, counts, self.rows, self.columns),
            ("column", headings, counts.T, self.columns, self.rows),
        )
        return [
            Caveat(
                "totals-differ",
                "The table's counts do not add up to its totals",
                f"The {side} {quoted(names[at])} adds up to {int(added):,}, but its total is "
                f"{int(total):,}. We used the four counts, and not the totals.",
                advice="Check for a typing error, or for people with an unclear result.",
            )
            for side, names, lines, own, across in sides
            for at in own
            for place, total in enumerate(lines[at])
            if place not in across and (added := lines[at][across].sum()) != total
        ][:1]


def layout_of(corner: str, labels: Sequence[str], headings: Sequence[str]) -> Layout | None:
    """None if it is not clear. `labels` are those of the rows."""
    rows, columns = ([label_key(each) for each in side] for side in (labels, headings))
    # Death is the outcome, unless the test is said to predict survival.
    is_death = not all(any("surviv" in x or "alive" in x for x in side) for side in (rows, columns))
    down, across = (_positive_first(side, is_death) for side in (rows, columns))
    lean = _says_test(rows) - _says_test(columns) or _guess(label_key(corner), rows, columns)
    # A "non-reassuring" trace is a positive test.
    is_doubtful = any(_NEGATED.search(x) for x in (rows if lean > 0 else columns))
    is_stated = _says_test(rows) * _says_test(columns) < 0 and not is_doubtful
    return Layout(down, across, lean > 0, is_stated) if down and across and lean else None


def _positive_first(keys: Sequence[str], is_death: bool) -> list[int] | None:
    """The places of the positive and the negative label, among which there may be a total."""
    places = [at for at, key in enumerate(keys) if not _TOTAL.fullmatch(key)]
    is_negative = [
        bool(_NEGATIVE.search(x)) != bool(is_death and _SURVIVORS.fullmatch(x)) for x in keys
    ]
    places.sort(key=is_negative.__getitem__)
    return places if [is_negative[at] for at in places] == [False, True] else None


def _says_test(keys: Sequence[str]) -> int:
    """Above 0 if these are named as the test's results, and below 0 if as the outcomes."""
    return sum(bool(_OF_TEST.search(x)) - bool(_OF_OUTCOME.search(x)) for x in keys)


def _guess(corner: str, rows: Sequence[str], columns: Sequence[str]) -> int:
    """Above 0 if the rows are the test's results, below 0 if the columns are, and 0 if unclear."""
    lean = any(map(_LIKE_A_RESULT.search, rows)) - any(map(_LIKE_A_RESULT.search, columns))
    names_test = corner == "result" or re.search(rf"\b{_TEST}", corner) is not None
    if titled := -1 if _OF_OUTCOME.search(corner) else int(names_test):
        # The corner is usually the rows' title, but it may be what is left of the columns'.
        are_untitled = any(_PLAIN_RESULT.fullmatch(x) or _YES_OR_NO.fullmatch(x) for x in columns)
        return 0 if titled * lean < 0 or (titled < 0 and are_untitled) else titled
    # "Positive" beside "Cancer" is the test. "HIV positive" may be either, and so may "Yes".
    results, others = (rows, columns) if lean > 0 else (columns, rows)
    is_clear = any(map(_PLAIN_RESULT.fullmatch, results))
    return lean * (is_clear and not any(map(_YES_OR_NO.fullmatch, others)))
