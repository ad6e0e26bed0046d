"""Leave-one-site-out cut-offs, by which a fitted rule's chance of being useful is judged."""

from dataclasses import replace

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.estimate import TIE
from cutline.core.decision.decision import Decision, decide
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.subsample import draw_subsample
from cutline.core.policy.policy import Policy

FOLDS = 20
"""More sites than this are left out several at a time."""
MOST_PER_OUTCOME = 100_000
"""The rows of a larger study are sampled, since each fold keeps its own."""


def is_held_out(decision: Decision) -> bool:
    steps = decision.steps
    return len(decision.analysis.sites) > 1 and any(decision.is_optimistic(x[0]) for x in steps)


def _folds(analysis: Analysis) -> dict[str, int]:
    """By name, so that the order of the file does not matter."""
    names = sorted(each.name for each in analysis.sites)
    return {name: place % FOLDS for place, name in enumerate(names)}


@cached
def _without(analysis: Analysis, fold: int) -> Analysis:
    whole, sites, folds = analysis.reported, analysis.cohort.factors[0], _folds(analysis)
    is_kept = np.array([folds.get(name) != fold for name in sites.names])[sites.codes]
    rows = whole.rows().take(np.flatnonzero(is_kept))
    if len(rows.event) > 2 * MOST_PER_OUTCOME and rows.person is None:
        rows = draw_subsample(replace(rows, candidates=()), MOST_PER_OUTCOME)
    others = replace(whole, rows=lambda: rows).part("Others", np.arange(len(rows.event)))
    return replace(analysis, choosing=others)


def held_out_policies(decision: Decision) -> dict[str, Policy | None]:
    """By each site's name, the selected step as the others fit it. None if they give no cut-off.

    Flagging everyone or no one is none. A coarse score can jump to that when one site is left out,
    and the jump would be taken for a difference between sites.
    """
    step, analysis = decision.choice.selected, decision.analysis
    alone = decision.choice.alone()

    def fitted(fold: int) -> Policy | None:
        others = _without(analysis, fold)
        if not min(others.choosing.observed) > 0:
            return None
        try:
            policy = decide(others, alone, approximate=decision.approximate).policy(0).step(step)
        except CutlineError:
            return None
        return policy if TIE < decision.point_of(policy).shares.flagged < 1 - TIE else None

    folds = _folds(analysis)
    policies = {fold: fitted(fold) for fold in set(folds.values())}
    return {name: policies[fold] for name, fold in folds.items()}
