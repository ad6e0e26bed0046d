"""Which labels of a column mark the rows to choose on, and which those to report on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cutline.core.data.caveat import Caveat
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells import vocabulary
from cutline.core.reading.cells.categories import (
    Category,
    names_of,
)
from cutline.core.reading.cells.spelling import (
    UNKNOWN,
    listed,
    quoted,
)
from cutline.core.reading.columns import outcomes


def find_parts(
    options: DataOptions, known: Sequence[Category]
) -> tuple[DataOptions, tuple[Category, ...], tuple[Category, ...]]:
    """The options with both parts named, and the labels of each part."""
    assert options.split is not None
    choose_on, report_on = _names(options, known)
    choosing = outcomes.require_label(choose_on, known, options.split, "choose_on")
    reporting = outcomes.require_label(report_on, known, options.split, "report_on")
    if choosing == reporting:
        raise CutlineError(
            f"The rows to choose on and to report on are the same, {quoted(choose_on)}.",
            "Give {choose_on} and {report_on} different values, or do without {split}.",
        )
    return replace(options, choose_on=choose_on, report_on=report_on), choosing, reporting


def outside_notes(options: DataOptions, unused: int) -> Iterator[Caveat]:
    if unused:
        message = (
            f"Rows whose {quoted(options.split or '')} is neither "
            f"{quoted(options.choose_on or '')} nor {quoted(options.report_on or '')} were not "
            f"used: {unused:,} in all."
        )
        yield Caveat("outside-split", "Some rows are in neither part", message)


def _names(options: DataOptions, known: Sequence[Category]) -> tuple[str, str]:
    choose_on, report_on = options.choose_on, options.report_on
    if len(known) == 2 and not any(item.key in UNKNOWN for item in known):
        for first, second in (known, known[::-1]):
            usual = first.key in vocabulary.TRAINING and second.key in vocabulary.TESTING
            if choose_on is None and report_on is None and usual:
                return first.name, second.name
            if report_on is None and choose_on is not None and first.is_one_of([choose_on]):
                return choose_on, second.name
            if choose_on is None and report_on is not None and second.is_one_of([report_on]):
                return first.name, report_on
    if choose_on is None or report_on is None:
        raise CutlineError(
            f"Column {quoted(options.split or '')} holds {listed(names_of(known)) or 'no values'}."
            " Say which rows to choose the threshold on, and which to report on.",
            "Use {choose_on} and {report_on}.",
        )
    return choose_on, report_on
