"""Warnings about censored follow-up."""

import math
from collections.abc import Iterator

from cutline.core.caching import cached
from cutline.core.data.caveat import Caveat
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.targets import step_targets
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.estimators.censored import CensoredModel
from cutline.core.evidence.estimators.uneven_censoring import uneven_censoring
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of

MANY_ON_HORIZON = 0.05
"""As a share of those who were followed to it."""
HALF_A_PERSON, CLEARLY_FEWER = 0.5, 0.95


def not_estimable(decision: Decision) -> Iterator[Caveat]:
    if decision.cutoffs and math.isnan(decision.point.counts.fn + decision.point.counts.tn):
        cause = "Too few people on one side of it were followed to the horizon."
        if decision.point.is_estimable:
            cause = "Among those whom it leaves out, an estimated count would be negative."
        title = "Some counts cannot be estimated at this cut-off"
        advice = "Choose a less extreme cut-off, or an earlier horizon."
        yield Caveat("not-estimable", title, cause, advice=advice)


def too_few_missed(decision: Decision) -> Iterator[Caveat]:
    if decision.analysis.cohort.follow_up is None or not decision.cutoffs:
        return
    contradicted = (each for each in step_targets(decision) if each.is_contradicted)
    falls_short = min(contradicted, key=lambda each: bool(each.group), default=None)
    point = falls_short.point if falls_short else decision.point
    seen, estimated = float(point.with_seen_misses.fn), point.counts.fn
    if falls_short or estimated < min(seen - HALF_A_PERSON, CLEARLY_FEWER * seen):
        words = words_of(decision)
        group = falls_short and falls_short.group
        message = words(
            "In {where}, {seen} occurred among those {other_participle}, but the estimate is "
            "only {estimated}.",
            where=f"the group “{group}”" if group else "the study",
            seen=words.counted(seen, "case"),
            estimated=numbers.beside(numbers.count(estimated), estimated, (seen,)),
        )
        if group and decision.hides_groups:
            message = words("In one group, more {cases} were seen to be missed than is estimated.")
        verdict = "So the rule is less safe than it looks here."
        if falls_short:
            verdict = "Counting those seen, the rule does not meet its target."
        title = words("It misses more {cases} than these figures say")
        advice = "Leave a margin on any target."
        yield Caveat("too-few-missed", title, f"{message} {verdict}", advice=advice)


def uneven_follow_up(decision: Decision) -> Iterator[Caveat]:
    model, words = decision.analysis.primary, words_of(decision)
    if not (isinstance(model, CensoredModel) and (band := uneven_censoring(model.flagged_risk))):
        return
    where = "At some scores, nobody was followed to the end."
    if not math.isnan(band.own):
        where = words(
            "At some scores they put the risk at {weighted}, but the follow-up of just those "
            "{people} gives {own}.",
            weighted=numbers.percent(band.weighted, bounds=(band.own,)),
            own=numbers.percent(band.own, bounds=(band.weighted,)),
        )
    so = words("So the risks and the {cases} missed may be wrong.")
    yield Caveat(
        "uneven-follow-up",
        "The length of follow-up depends on the score",
        f"These figures assume that it does not. {where} {so}",
        "import",
        "Try an earlier horizon, by which fewer are censored.",
    )


@cached
def _censored_on_horizon(analysis: Analysis) -> tuple[float, float]:
    """The people last seen event-free exactly at the horizon, and all who were followed to it."""
    rows = analysis.cohort
    if (follow_up := rows.follow_up) is None:
        return 0.0, 0.0
    on = (follow_up.time == follow_up.horizon) & ~rows.event & ~follow_up.competing
    people = rows.row_weights
    return float(people[on].sum()), float(people[on | (follow_up.time > follow_up.horizon)].sum())


def on_horizon(decision: Decision) -> Iterator[Caveat]:
    on, followed = _censored_on_horizon(decision.analysis)
    if on > 1 and on >= MANY_ON_HORIZON * followed:
        words = words_of(decision)
        yield Caveat(
            "censored-at-horizon",
            f"{words.counted(on, 'person')} were last seen exactly at the horizon",
            words(
                "They count as not having {condition}, and are {share} of those followed that "
                "long. That is right if they were followed to the very end. Other software may "
                "count them as censored.",
                share=numbers.percent(on / followed),
            ),
            "import",
            "If the times were rounded, use exact ones or an earlier horizon.",
        )
