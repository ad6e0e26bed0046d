"""Match the labels of an outcome with several classes to their score columns."""

from collections.abc import Sequence

from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells.categories import (
    Category,
    names_of,
)
from cutline.core.reading.cells.spelling import (
    listed,
    quoted,
)
from cutline.core.reading.columns import outcomes
from cutline.core.reading.columns.contradictions import SAME_CLASS


def match_classes(
    options: DataOptions, known: Sequence[Category], column: str
) -> tuple[tuple[str, ...], dict[Category, int]]:
    """The classes' names, and each label's place among them."""
    members = [
        outcomes.require_label(label, known, column, "classes") for label, _ in options.classes
    ]
    codes = {item: position for position, items in enumerate(members) for item in items}
    if unscored := [item for item in known if item not in codes]:
        raise CutlineError(
            f"Column {quoted(column)} also holds {listed(names_of(unscored))}. Every class "
            "needs a score column.",
            "Give each one a column with {classes}, or list it in {missing} if it is no class.",
        )
    if len(set(codes.values())) < len(members):
        raise CutlineError(SAME_CLASS, "Check {classes}.")
    return tuple(items[0].name for items in members), codes
