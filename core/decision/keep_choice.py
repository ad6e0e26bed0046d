"""The part of a choice that still holds when the same file is read in another way."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Cohort
from cutline.core.data.units import Units
from cutline.core.decision.choice import Choice, PinnedChoice, WholeRule, fixed_cutoffs
from cutline.core.decision.costing.fitting import on_primary
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED, RuleChoice, default_rule
from cutline.core.decision.step import Step, cutoff_fields
from cutline.core.errors import CutlineError
from cutline.core.policy.policy import YES_OR_NO

Named = tuple[str, Units]

_ALWAYS_GIVEN = ("first-value", "unusable-rows")
"""Warnings that every reading works out afresh, so an earlier reading's are dropped."""
_PLURALS = {
    "a cut-off that was typed": "cut-offs that were typed",
    "a safety target": "safety targets",
    "an option that was set aside": "options that were set aside",
    "an answer to a shared page": "answers to a shared page",
    "a comparator that was typed": "comparators that were typed",
}


def _reordered(step: Step, before: Sequence[object], after: Sequence[object]) -> list[float | None]:
    """A fixed cut-off goes with its score, wherever that now stands in the order."""
    fixed = dict(zip(before, fixed_cutoffs(step, len(before)), strict=False))
    return [fixed.get(each) for each in after]


def _cutoffs_for(step: Step, before: list[Named], after: list[Named]) -> dict[str, Any]:
    rule = step.rule
    if rule and after != before:
        is_default = bool(after) and rule == default_rule(after[0][1])
        rule = rule if rule.definition.is_fitted and not is_default else None
    return cutoff_fields(rule, _reordered(step, before, after))


def _holds(rule: WholeRule, score: str, before: list[Named], after: list[Named]) -> bool:
    """False if it has numbers in the units of a score that is gone, or is now read otherwise."""
    has_numbers = rule.round_to or any(each.rule == FIXED for each in rule.steps)
    is_same = any(each in after for each in before if each[0] == score)
    return bool(rule.pathway) or not has_numbers or is_same


def _kept_option(option: PinnedChoice, before: list[Named], after: list[Named]) -> PinnedChoice:
    """It stays with its own score, whose cut-off comes first whichever score is the primary one."""
    if (option.whole and option.whole.pathway) or not before or not after:
        return option
    score = option.score or before[0][0]
    # By now it has no number on its own score unless that is unchanged, so the name is enough.
    old, new = ([score, *(x for x in scores if x[0] != score)] for scores in (before, after))

    def cutoffs(step: Step) -> dict[str, Any]:
        return {} if step.by_group else cutoff_fields(step.rule, _reordered(step, old, new))

    option = replace(option, score="" if score == after[0][0] else score)
    if option.whole is None:
        return replace(option, **cutoffs(*option.rule_among(YES_OR_NO).steps))
    steps = tuple(replace(each, **cutoffs(each)) for each in option.whole.steps)
    return replace(option, whole=replace(option.whole, steps=steps))


def _event(cohort: Cohort) -> tuple[str | None, ...]:
    origin = cohort.origin
    return origin.event_label, origin.options.outcome, origin.options.onset


def _follow_up(cohort: Cohort) -> tuple[object, ...]:
    options = cohort.origin.options
    return options.horizon, options.competing


def keep_choice(decision: Decision, cohort: Cohort) -> Choice:
    """People's words and preferences all stay. A cut-off stays only with the score it was for."""
    choice, earlier = decision.choice, decision.analysis.cohort
    before, after = (
        [(x.name, replace(x.units, unit="")) for x in each.scores] for each in (earlier, cohort)
    )
    same_event = _event(cohort) == _event(earlier)
    same_score = before[:1] == after[:1] and same_event

    def kept(step: Step) -> Step:
        cutoffs = _cutoffs_for(step, before if same_event else [], after)
        if choice.pathway or (step.by_group and same_score):
            cutoffs |= {"rule": step.rule, "thresholds": ()}
        return step.changed(preference=None if step.starting else step.preference, **cutoffs)

    def holds(rule: WholeRule, score: str) -> bool:
        return _holds(rule, score or decision.analysis.primary.name, before * same_event, after)

    steps = map(kept, choice.steps)
    pinned = (
        _kept_option(each, before, after)
        for each in choice.pinned
        if holds(each.rule_among(choice.actions), each.score)
    )
    views = (x for x in choice.stakeholders if not x.whole or holds(x.whole, x.score))
    choice = replace(choice, steps=tuple(steps), pinned=tuple(pinned), stakeholders=tuple(views))
    if choice.row_costs:
        try:
            choice = choice.with_row_costs(on_primary(choice.row_costs, cohort))
        except CutlineError:
            choice = choice.as_one_cutoff()
    if not same_event or _follow_up(cohort) != _follow_up(earlier):
        # Their sensitivity and specificity were for the other outcome, or the other horizon.
        choice = replace(choice, comparators=())
    if choice.current_practice not in choice.practices(cohort):
        choice = replace(choice, current_practice=None)
    if not same_score:
        choice = replace(choice, current_cutoff=None)
    if choice.current_rule and not (choice.current_rule.pathway or same_score):
        choice = replace(choice, current_rule=None)
    if not same_score and not choice.pathway:
        choice = replace(choice, round_to=None)
    if not cohort.has_groups:
        choice = replace(
            choice, criteria=tuple(replace(c, every_group=False) for c in choice.criteria)
        )
    if cohort.follow_up is not None or not same_event:
        choice = replace(choice, settings=replace(choice.settings, prevalence=None))
    if not same_event:
        choice = replace(choice, same_prevalence=False)
    if cohort.timelines is None:
        settings = replace(choice.settings, window=None, lead=None)
        choice = replace(choice, silence=None, settings=settings)
    if (cohort.timelines is None, cohort.has_repeats) != (
        earlier.timelines is None,
        earlier.has_repeats,
    ):
        # They were numbers of something else: of rows, of people or of alerts.
        choice = replace(choice, volume=None, capacity=None)
    return choice.with_volume(choice.volume, cohort)


def keep_notes(earlier: Cohort, cohort: Cohort) -> Cohort:
    """If only another score leads, the warnings about what was guessed from the file still hold."""
    before, after = earlier.origin, cohort.origin
    if not cohort.scores or before.options.leading_with(cohort.scores[0].name) != after.options:
        return cohort
    after = replace(after, scale_was_detected=before.scale_was_detected)
    return with_notes(replace(cohort, origin=after), before.notes)


def with_notes(cohort: Cohort, earlier: tuple[Caveat, ...]) -> Cohort:
    """With the warnings of an earlier reading, whose guesses this one took as given."""
    earlier = tuple(each for each in earlier if each.code not in _ALWAYS_GIVEN)
    codes = {each.code for each in earlier}
    notes = (*earlier, *(each for each in cohort.origin.notes if each.code not in codes))
    return replace(cohort, origin=replace(cohort.origin, notes=notes))


def typed_cutoffs(choice: Choice) -> set[float]:
    given = ((*x.thresholds, *x.rivals, *dict(x.by_group).values()) for x in choice.steps)
    return {each for step in given for each in step if each is not None}


def safety_targets(choice: Choice) -> set[RuleChoice]:
    return {x.overall for step in choice.steps if step.rule for x in step.rule.targets}


def _practice(decision: Decision) -> list[str]:
    """Its name, if it has one. Unless something else is stated, it is the first comparator."""
    choice, comparators = decision.choice, decision.analysis.cohort.comparators
    if choice.current_rule or choice.current_cutoff is not None:
        return []
    return (
        [choice.current_practice] if choice.current_practice else [x.name for x in comparators[:1]]
    )


def _parts(decision: Decision) -> dict[str, set[object]]:
    """What people gave, by its name, as sets so that losing any of it shows."""
    choice, steps = decision.choice, decision.choice.steps
    single = {
        "today's rule": choice.current_rule,
        "today's cut-off": choice.current_cutoff,
        "the costs by row": choice.row_costs,
        "the rounding": choice.round_to,
        "the score's unit": decision.origin.options.score_unit,
        "the prevalence": choice.settings.prevalence,
        "the volume": choice.volume,
        "the capacity": choice.capacity,
    }
    return {
        "a cut-off that was typed": {*typed_cutoffs(choice)},
        "a safety target": {*safety_targets(choice)},
        "an option that was set aside": set(range(len(choice.pinned))),
        "an answer to a shared page": set(range(len(choice.stakeholders))),
        "a comparator that was typed": {*choice.comparators},
        "today's practice": set(_practice(decision)),
        "“in every group” from a criterion": {
            at for at, each in enumerate(choice.criteria) if each.every_group
        },
        **{
            f"the rule that was adopted for “{model.name}”": {
                at
                for at, step in enumerate(steps)
                if step.rule not in (None, FIXED, default_rule(model.units))
                and not (step.rule and step.rule.targets)
            }
            for model in decision.analysis.reported.models
        },
        **{name: set() if value is None else {name} for name, value in single.items()},
    }


def cleared(before: Decision, now: Decision) -> list[str]:
    """What somebody had typed or chosen, and a change of columns could not keep."""
    kept = _parts(now)
    lost = {name: len(given - kept.get(name, given)) for name, given in _parts(before).items()}
    return [
        f"{count} {_PLURALS[name]}" if count > 1 and name in _PLURALS else name
        for name, count in lost.items()
        if count
    ]
