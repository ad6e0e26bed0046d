"""The warning that outcomes are known more often at some scores than at others."""

from collections.abc import Iterator

from cutline.core.data.caveat import Caveat
from cutline.core.data.verification import Verification, verification_of
from cutline.core.decision.decision import Decision
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined

_SIDES = "The outcome is known for {above} of those {participle} and {below} of the others."
_HALVES = (
    "The outcome is known for {above} of the half at higher risk, and for {below} of the others."
)
_CHOOSING = "This concerns the rows in “{choose_on}”, on which the cut-off is chosen."
_FOLLOWS = "Those with a known outcome do not stand for everyone, so these figures are biased."
_ADVICE = (
    "If the score alone decided who was checked, the correction for verification can weight them."
)


def partial_verification(decision: Decision) -> Iterator[Caveat]:
    cohort, words = decision.analysis.cohort, words_of(decision)
    if cohort.origin.options.correct_verification:
        return
    for rows in filter(None, (cohort, cohort.choosing)):
        if (verification := verification_of(rows)) and verification.depends_on_score:
            where = "" if rows is cohort else words(_CHOOSING)
            message = joined(where, _shares(decision, verification), _FOLLOWS)
            title = "Whose outcome is known depends on the score"
            yield Caveat("partial-verification", title, message, "import", _ADVICE)
            return


def _shares(decision: Decision, verification: Verification) -> str:
    """On each side of the cut-off or, if it leaves nobody on one side, of the median."""
    verified, people = verification.verified, verification.people
    at = (
        verification.levels.searchsorted(decision.cutoff.level) if decision.cutoffs else 0
    )  # NaN is last.
    template = _SIDES
    if not 0 < at < len(people):
        template, at = _HALVES, abs(people.cumsum()[:-1] - people.sum() / 2).argmin() + 1
    return words_of(decision)(
        template,
        above=numbers.percent(verified[at:].sum() / people[at:].sum()),
        below=numbers.percent(verified[:at].sum() / people[:at].sum()),
    )
