"""What must hold of a pathway, and of the columns that it names, before anything is counted."""

from collections.abc import Iterator

from cutline.core.data.covariates import Covariates, NumberColumn
from cutline.core.errors import CutlineError
from cutline.core.policy.conditions import Column, Comparison, HasLabel, Number, columns_in, walk
from cutline.core.policy.grammar import condition_text, number_text
from cutline.core.policy.grouping import MOST_GROUPS
from cutline.core.policy.pathway import MOST_UNKNOWNS, Pathway
from cutline.core.policy.policy import Policy


def check_pathway(pathway: Pathway, actions: tuple[str, ...]) -> None:
    named = (pathway.otherwise, *(each.action for each in pathway.branches))
    if not all(0 <= each < len(actions) for each in named):
        raise CutlineError("The pathway leads to an action that the rule does not have.")
    if len(unknowns := pathway.unknowns) > MOST_UNKNOWNS:
        raise CutlineError(
            f"Up to {MOST_UNKNOWNS} numbers of a pathway can be found, and this has "
            f"{len(unknowns)} of “?”. Type the others."
        )
    if len({each.ordinal for each in unknowns}) < len(unknowns):
        raise CutlineError(
            f"Only one number of “{condition_text(unknowns[0].comparison)}” can be found. Type the "
            "other."
        )


def check_columns(policy: Policy, covariates: Covariates) -> None:
    """Refuses a label that nobody has, and a cut-off that a value such as "<3" leaves open."""
    for part in (x for branch in policy.branches for x in walk(branch.when)):
        if isinstance(part, HasLabel):
            _check_label(part, covariates)
        elif isinstance(part, Comparison) and (plain := as_cutoff(part)):
            _check_limits(part, covariates.numbers[plain[0]], plain[1])


def as_cutoff(comparison: Comparison) -> tuple[str, float] | None:
    """The column and the number, if it compares just those."""
    match comparison.left, comparison.right:
        case (Column(name), Number(value)) | (Number(value), Column(name)) if value is not None:
            return name, value
    return None


def _check_label(part: HasLabel, covariates: Covariates) -> None:
    column = covariates.labels[part.column]
    if len(column.labels) > MOST_GROUPS:
        raise CutlineError(
            f"“{part.column}” holds {len(column.labels):,} different labels, and a rule can tell "
            f"{MOST_GROUPS} apart. A number is written without quotes."
        )
    if column.code_of(part.label) is None:
        labels = ", ".join(f"“{each}”" for each in column.labels) or "no labels"
        raise CutlineError(f"Nobody's “{part.column}” is “{part.label}”. It holds {labels}.")


def _check_limits(comparison: Comparison, column: NumberColumn, number: float) -> None:
    if column.below is not None and number < column.below:
        limit = f"<{number_text(column.below)}"
    elif column.above is not None and number > column.above:
        limit = f">{number_text(column.above)}"
    else:
        return
    raise CutlineError(
        f"“{condition_text(comparison)}” cannot be decided: some values of “{column.name}” are "
        f"known only as {limit}, and could lie on either side of {number_text(number)}."
    )


def limits_in_arithmetic(pathway: Pathway, covariates: Covariates) -> Iterator[NumberColumn]:
    """The columns with values such as "<3" that are used in more than a plain cut-off."""
    computed = (x for _, x in pathway.comparisons() if as_cutoff(x) is None)
    for name in dict.fromkeys(name for each in computed for name in columns_in(each)):
        if (column := covariates.numbers[name]).below is not None or column.above is not None:
            yield column
