"""Today's practice, the options set aside and people's views, as the rule's actions change."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from cutline.core.decision.choice import Choice, PinnedChoice, Stakeholder, WholeRule
from cutline.core.decision.comparing.alternatives import taking_option
from cutline.core.decision.comparing.views import taking_up
from cutline.core.decision.decision import Decision
from cutline.core.decision.request import for_everyone
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.step import Step


def pinned(choice: Choice, name: str) -> PinnedChoice:
    """With no name, it gets the next number that no other option has."""
    taken, numbers = {each.name for each in choice.pinned}, count(len(choice.pinned) + 1)
    name = name or next(x for number in numbers if (x := f"Option {number}") not in taken)
    step = choice.step
    if choice.is_one_cutoff and not choice.round_to:
        return PinnedChoice(name, step.stated, step.rule, step.thresholds, step.rivals)
    steps = tuple(
        replace(x, preference=x.stated, starting=False, elicitation=None) for x in choice.steps
    )
    return PinnedChoice(name, None, whole=replace(WholeRule.of(choice), steps=steps))


def adopt_option(decision: Decision, option: PinnedChoice) -> Choice:
    return _adopted(decision.choice, taking_option(decision, option))


def adopt_view(decision: Decision, view: Stakeholder) -> Choice:
    return _adopted(decision.choice, taking_up(decision, view))


def _adopted(before: Choice, after: Choice) -> Choice:
    """The answers and the plausible range that were given for an action stay with it."""
    given = {} if after.row_costs else dict(zip(before.actions[1:], before.steps, strict=True))
    if after.second_test and not before.second_test:
        given = {}
    steps = (
        replace(step, elicitation=own.elicitation, plausible=own.plausible)
        if (own := given.get(action))
        else step
        for action, step in zip(after.actions[1:], after.steps, strict=True)
    )
    return carried(before, replace(after, steps=tuple(steps)))


def renamed(choice: Choice, actions: tuple[str, ...], **changes: Any) -> Choice:
    """With other names for the same actions, and any other fields changed."""
    before, names = replace(choice, **changes), dict(zip(choice.actions, actions, strict=True))
    return carried(before, replace(before, actions=actions), names)


def carried(before: Choice, after: Choice, names: Mapping[str, str] | None = None) -> Choice:
    """`after`, in which each of them is still about the actions that it was about in `before`.

    `names` has the new name of each action that was renamed. Whatever names no actions is about the
    first two, so it is given their names if other actions have taken their place.
    """

    def new_names(actions: tuple[str, ...]) -> tuple[str, ...]:
        new = tuple((names or {}).get(each, each) for each in actions)
        return new if len(set(new)) == len(new) else actions

    def kept(rule: WholeRule | None) -> WholeRule | None:
        return rule and replace(rule, actions=new_names(rule.actions))

    def kept_view(view: Stakeholder) -> Stakeholder:
        if view.whole:
            return replace(view, whole=kept(view.whole))
        (action,) = new_names((view.action or before.weighed_action,))
        is_for_test = before.second_test and not view.action
        is_implied = action == after.weighed_action and (is_for_test or not after.second_test)
        return replace(view, action="" if is_implied else action)

    # A second test's ratio is about the outer actions, so it holds if only those are left.
    if not after.second_test and new_names(before.actions[::2]) != after.actions:
        before = before.without_second_test()
    if new_names(before.actions[:2]) != after.actions[:2]:
        before = _with_actions_named(before)
    if before.current_practice == "no one" and new_names(before.actions[:1]) != after.actions[:1]:
        before = before.with_current(rule=for_everyone(before.actions[:2], 0))
    return replace(
        after.with_current(
            before.current_practice, before.current_cutoff, kept(before.current_rule)
        ),
        pinned=tuple(replace(each, whole=kept(each.whole)) for each in before.pinned),
        stakeholders=tuple(map(kept_view, before.stakeholders)),
    )


def _with_actions_named(choice: Choice) -> Choice:
    """Today's practice and every option as whole rules, which name their actions."""
    first = choice.actions[:2]
    if choice.current_cutoff is not None:
        step = Step(rule=FIXED, thresholds=(choice.current_cutoff,))
        choice = choice.with_current(rule=WholeRule((step,), first))
    elif choice.current_practice == "everyone":
        choice = choice.with_current(rule=for_everyone(first, 1))
    options = (
        PinnedChoice(x.name, None, whole=x.rule_among(first), score=x.score) for x in choice.pinned
    )
    return replace(choice, pinned=tuple(options))
