"""What of a choice still holds when the same file is read in another way."""

from dataclasses import replace
from itertools import cycle

from cutline.core.data.cohort import Cohort
from cutline.core.data.units import Units
from cutline.core.decision.choice import FIXED, Choice, PinnedChoice
from cutline.core.decision.decision import Decision

Named = tuple[str, Units]


def _for_scores(
    option: PinnedChoice, before: list[Named], after: list[Named]
) -> PinnedChoice | None:
    """A pinned cut-off goes with its score, wherever that now stands in the order."""
    if not option.thresholds:
        return option
    held = dict(zip(before, cycle(option.thresholds)))
    if not after or not all(each in held for each in after):
        return None
    return replace(option, thresholds=tuple(held[each] for each in after))


def keep_choice(decision: Decision, cohort: Cohort) -> Choice:
    """People's words and preferences all stay. A cut-off stays only with the score it was for."""
    choice, before = decision.choice, decision.analysis.cohort
    cuts = {(s.name, s.units): cut for s, cut in zip(before.scores, decision.cuts, strict=True)}
    scores = [(score.name, score.units) for score in cohort.scores]
    same_event = cohort.origin.event_label == before.origin.event_label
    if choice.rule == FIXED and same_event and scores and all(each in cuts for each in scores):
        choice = replace(choice, thresholds=tuple(cuts[each].threshold for each in scores))
    elif choice.rule == FIXED or scores != list(cuts):
        is_blind_to_units = choice.rule is not None and choice.rule.key not in ("fixed", "risk")
        choice = replace(choice, rule=choice.rule if is_blind_to_units else None, thresholds=())
    options = (_for_scores(option, list(cuts), scores) for option in choice.options)
    choice = replace(choice, options=tuple(filter(None, options)))
    names = [*(each.name for each in cohort.comparators), *(t.name for t in choice.comparators)]
    if choice.current_practice not in (*names, "everyone", "no one"):
        choice = replace(choice, current_practice=None)
    if cohort.group is None:
        choice = replace(
            choice, criteria=tuple(replace(c, every_group=False) for c in choice.criteria)
        )
    if cohort.follow_up is not None or not same_event:
        choice = replace(choice, settings=replace(choice.settings, prevalence=None))
    return replace(choice, preference=None) if choice.starting else choice
