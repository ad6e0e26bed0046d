"""Warnings that another score or test is not compared with the rule, or not fairly."""

import math
from collections.abc import Iterator

from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import TIE
from cutline.core.decision.decision import YES, Decision
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import why_not_estimable
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import capital


def _why_not_compared(decision: Decision, column: int) -> tuple[str, str]:
    """The cause and the advice. Both are empty if it is compared, or has no cut-off yet."""
    sample, words = decision.sample, words_of(decision)
    if column in sample.incomplete:
        return (
            words("Some {people} lack that score, so the two cannot be counted on the same ones."),
            "To compare them, remove the rows that lack it.",
        )
    is_score = column < len(decision.cutoffs)
    if decision.choice.row_costs and is_score and not sample.tests[column].units.is_risk:
        cause = "Each person's own costs are weighed by their risk, and that score is not one."
        return cause, "Turn it into a probability first."
    if decision.comparison is None or (point := decision.comparison.points[column]).is_estimable:
        return "", ""
    problem = decision.cutoffs[column].problem if is_score else ""
    return problem or f"{capital(why_not_estimable(point))}.", ""


def rival_not_compared(decision: Decision) -> Iterator[Caveat]:
    if not (decision.cutoffs and decision.point.is_estimable):
        return
    for column, test in list(enumerate(decision.sample.tests))[1:]:
        cause, advice = _why_not_compared(decision, column)
        if cause:
            title = f"The rule could not be compared with “{test.name}”"
            yield Caveat("rival-not-compared", title, cause, "models", advice)


def reversed_comparator(decision: Decision) -> Iterator[Caveat]:
    analysis = decision.analysis
    for test in analysis.reported.comparators:
        if test.auroc(analysis.settings.confidence).high < 0.5:
            counts = test.at(YES)
            message = words_of(decision)(
                "It is positive for {cases_share} of those with {condition}, and for "
                "{others_share} of those without.",
                cases_share=numbers.percent(float(counts.sensitivity)),
                others_share=numbers.percent(1 - float(counts.specificity)),
            )
            title = f"“{test.name}” seems to run the wrong way"
            advice = "If a yes in it means no event, swap its two values."
            yield Caveat("reversed-comparator", title, message, "import", advice)


def unfair_rival(decision: Decision) -> Iterator[Caveat]:
    """One number typed for all the scores may mean nothing on some of them."""
    models, words = decision.analysis.reported.models, words_of(decision)
    for index, cutoff in list(enumerate(decision.cutoffs))[1:]:
        is_typed = cutoff.rule == FIXED and math.isfinite(cutoff.level)
        if not is_typed or cutoff.threshold != decision.cutoff.threshold:
            continue
        model, share = models[index], decision.points[index].value("flagged")
        if min(share, 1 - share) <= TIE < abs(share - decision.point.value("flagged")):
            why = words(
                "There it would {verb:{whom}}.", whom="everyone" if share > TIE else "no one"
            )
        elif model.units.is_risk != models[0].units.is_risk and not (
            model.is_yes_no or models[0].is_yes_no
        ):
            why = "But only one of the two is a risk."
        else:
            continue
        yield Caveat(
            "unfair-rival",
            f"The comparison with “{model.name}” is not a fair one",
            f"It was given the same cut-off as “{models[0].name}”. {why}",
            "models",
            "Give it a cut-off of its own, or leave that to the rule.",
        )
