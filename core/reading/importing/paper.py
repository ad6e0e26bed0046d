"""A paper's figures as they are typed into a form, as the table that a file of them would hold."""

from collections.abc import Sequence
from fractions import Fraction

from cutline.core.errors import CutlineError
from cutline.core.reading.source import Pasted

Typed = Fraction | None


def _text(number: Typed) -> str:
    return "" if number is None else repr(float(number))


def two_by_two(tp: Typed, fp: Typed, fn: Typed, tn: Typed) -> Pasted:
    counts = tp, fp, fn, tn
    if not all(each is not None and each >= 0 and each.denominator == 1 for each in counts):
        raise CutlineError("Each of the four cells needs a whole number of people.")
    return Pasted(f"tp,fp,fn,tn\n{','.join(map(str, counts))}\n")


def rates(
    rows: Sequence[tuple[Typed, Typed, Typed]],
    cases: Typed,
    controls: Typed,
    *,
    lower_is_positive: bool = False,
) -> Pasted:
    """Each row is a cut-off, a sensitivity and a specificity. A lone row needs no cut-off."""
    filled = [row for row in rows if row != (None, None, None)]
    if not filled or any(None in row[1:] for row in filled):
        raise CutlineError("Give both a sensitivity and a specificity.")
    has_cutoffs = any(row[0] is not None for row in filled)
    if any(row[0] is None for row in filled) and (has_cutoffs or filled[1:]):
        raise CutlineError("With several rows, each needs its cut-off.")
    if (cases is None) != (controls is None):
        raise CutlineError("Give both of the study's sizes, or neither.")
    sign, sizes = (
        "≤" * lower_is_positive,
        [_text(each) for each in (cases, controls) if each is not None],
    )
    lines = [
        ["cutoff"] * has_cutoffs
        + ["sensitivity", "specificity", *("cases", "controls")[: len(sizes)]]
    ]
    lines += [
        [sign + _text(x)] * has_cutoffs + [f"{_text(y and 100 * y)}%" for y in (a, b)] + sizes
        for x, a, b in filled
    ]
    return Pasted("".join(f"{','.join(line)}\n" for line in lines))
