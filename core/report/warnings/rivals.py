"""The warning that another score is compared at a cut-off which was not meant for it."""

import math
from collections.abc import Iterator

from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import TIE
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.report.text.people import words_of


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
