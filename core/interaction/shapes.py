"""Changing what a rule is made of: its actions, its groups, its pathway and its second test."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import Decision
from cutline.core.decision.finding import group_names
from cutline.core.decision.handles import Handle, handles, typed_rule
from cutline.core.decision.rules.catalogue import FIXED, RuleChoice
from cutline.core.decision.step import Step
from cutline.core.interaction.other_rules import carried
from cutline.core.nouns import Nouns
from cutline.core.policy.grouping import Grouping
from cutline.core.policy.pathway import Pathway, When
from cutline.core.policy.policy import YES_OR_NO
from cutline.core.policy.second_test import SecondTest

_GROUP_RULE = RuleChoice("min-cost")


def select(choice: Choice, step: int, number: int = 0) -> Choice:
    return replace(choice, selected=step, selected_number=number)


def select_handle(choice: Choice, handle: Handle) -> Choice:
    return select(choice, handle.step, handle.index)


def select_action(decision: Decision, action: int) -> Choice:
    """The step into it. The mildest action has none, and takes the first."""
    step, pathway = max(action - 1, 0), decision.choice.pathway
    own = [
        each.index
        for each in handles(decision)
        if each.place and pathway and pathway.branches[each.place.branch].action == action
    ]
    others = [each.index for each in handles(decision) if each.step == step]
    return select(decision.choice, step, next(iter(own + others), 0))


def with_actions(choice: Choice, actions: Sequence[tuple[str, int | None]]) -> Choice:
    """From the mildest, each with its place before, or None if it is new.

    A step stays with the action that it leads into, as on the cards, and a new one is not yet
    chosen. A target for ruling out stays with the action below it. A lone cut-off stays between any
    two actions, since the dialog offers a third and people remove whichever they like.
    """
    places = [place for _, place in actions]
    before: list[int | None] = [0, 1] if len(actions) == len(choice.actions) == 2 else places
    kept = [place for place in before if place is not None]
    keeps_test = before == list(range(len(choice.actions)))
    given = choice.steps if keeps_test else choice.without_second_test().steps
    steps = [given[place - 1] if place else Step() for place in before[1:]]
    if choice.second_test and before == [0, 2]:
        # Its ratio, and any answers, were about these two actions.
        answers = choice.steps[1].elicitation or choice.steps[0].elicitation
        stated = choice.second_test.preference
        steps = [replace(steps[0], preference=stated, starting=False, elicitation=answers)]
    is_unnamed = choice.actions == YES_OR_NO and choice.nouns.verb == Nouns().verb
    if before != places and places[1] != 1 and not is_unnamed:
        # The answers were about the action that has gone.
        steps = [replace(steps[0], elicitation=None, plausible=None)]
    pathway = choice.pathway
    for at in range(len(steps) - 1) if pathway is None else ():
        rule = steps[at + 1].rule
        if before[at] is not None and before[at + 1] is None and rule and rule.rules_out:
            steps[at : at + 2] = _with_target_below(steps[at + 1])
    if pathway is not None:
        branches = (
            When(before.index(x.action), x.condition) for x in pathway.branches if x.action in kept
        )
        nearest = max((x for x in kept if x <= pathway.otherwise), default=next(iter(kept), None))
        pathway = Pathway(tuple(branches), before.index(nearest))
    new = [at for at, step in enumerate(steps) if step == Step() or not step.is_chosen]
    changed = replace(
        choice,
        actions=tuple(name for name, _ in actions),
        steps=tuple(steps),
        selected=new[0] if new else min(choice.selected, len(steps) - 1),
        selected_number=0,
        second_test=choice.second_test if keeps_test else None,
        pathway=None,
    )
    pairs = zip(before if is_unnamed else places, changed.actions, strict=True)
    names = {choice.actions[place]: name for place, name in pairs if place is not None}
    if not is_unnamed and choice.actions[1] == YES_OR_NO[1] and 1 not in places:
        names[YES_OR_NO[1]] = choice.nouns.verb
    changed = carried(choice, changed, names)
    if pathway is None:
        return changed
    return changed.with_pathway(pathway) if pathway.branches else _without_pathway(changed)


def _with_target_below(step: Step) -> tuple[Step, Step]:
    """The target goes to the lower step. The costs were about the upper action, and stay there."""
    costs = Step(step.stated, plausible=step.plausible, elicitation=step.elicitation)
    return replace(step, preference=None, starting=False, plausible=None, elicitation=None), costs


def _without_pathway(choice: Choice) -> Choice:
    """Any rounding was of its own columns."""
    steps = (x.changed(rule=None) if x.rule == FIXED else x for x in choice.steps)
    return replace(choice, steps=tuple(steps), pathway=None, round_to=None, selected_number=0)


def with_pathway(choice: Choice, pathway: Pathway | None) -> Choice:
    """It takes the place of any cut-offs, and of a second test."""
    if pathway is None:
        return _without_pathway(choice) if choice.pathway else choice
    changed = replace(choice.without_second_test(), by=None).with_pathway(pathway)
    if choice.pathway is None or choice.pathway.searched != pathway.searched:
        # It was in the units of another column.
        changed = replace(changed, round_to=None)
    first = next(iter(pathway.unknowns or pathway.numbers), None)
    step = pathway.step_of(first.branch) if first else 0
    return select(changed, min(step, len(changed.steps) - 1), first.index if first else 0)


def with_groups(decision: Decision, by: Grouping | None) -> Choice:
    """The selected step gets a cut-off for each group, and any other that had them keeps them."""
    choice = decision.choice
    changed = replace(choice, by=by, selected_number=0)
    steps = (_regrouped(decision, index, by) for index in range(len(choice.steps)))
    changed = replace(changed, steps=tuple(steps))
    return split(decision, changed) if by and not decision.cutoff.groups else changed


def _regrouped(decision: Decision, index: int, by: Grouping | None) -> Step:
    """Typed cut-offs stay with their groups, or with as many bands of the same column.

    A new group starts from the first group's.
    """
    step, before = decision.choice.steps[index], decision.choice.by
    if not step.by_group:
        step = step if by else _without_group_rule(step)
        is_by_group = bool(decision.steps[index][0].groups)
        return replace(step, is_shared=bool(by and step.rule != FIXED and not is_by_group))
    typed = {x.group: x.value for x in handles(decision) if x.step == index}
    first = next(iter(typed.values()))
    if by is None:
        return step.changed(rule=FIXED, thresholds=(first,))
    names = group_names(decision.analysis, by)
    if before is None or before.column != by.column:
        typed = {}
    elif len(names) == len(typed):
        typed = dict(zip(names, typed.values(), strict=True))
    return replace(step, by_group=tuple((name, typed.get(name, first)) for name in names))


def _without_group_rule(step: Step) -> Step:
    """Without the rule that `split` gave to a step that is still not chosen."""
    return replace(step, rule=None) if not step.is_chosen and step.rule == _GROUP_RULE else step


def split(decision: Decision, choice: Choice) -> Choice:
    """With the selected step by group: typed alike, unless it is fitted or not yet chosen."""
    assert choice.by is not None
    rule = decision.cutoff.rule
    if rule.definition.is_fitted:
        return choice.with_step(is_shared=False, rule=choice.step.rule and choice.step.rule.overall)
    if not choice.step.is_chosen:
        # Typed alike, the starting value would become a cut-off that nobody chose.
        return choice.with_step(is_shared=False, rule=_GROUP_RULE)
    value = next(each.value for each in handles(decision) if each.step == choice.selected)
    typed = tuple((name, value) for name in group_names(decision.analysis, choice.by))
    return choice.with_step(rule=FIXED, thresholds=(), by_group=typed, is_shared=False)


def shared(decision: Decision) -> Choice:
    """With one cut-off for all at the selected step: the selected group's, if they are typed."""
    choice = replace(decision.choice, selected_number=0)
    if choice.step.by_group:
        own = [each.value for each in handles(decision) if each.step == choice.selected]
        choice = choice.with_step(
            rule=FIXED, thresholds=(own[min(decision.choice.selected_number, len(own) - 1)],)
        )
    else:
        choice = choice.with_step(is_shared=True, rule=_without_group_rule(choice.step).rule)
    others = [step[0].groups for at, step in enumerate(decision.steps) if at != choice.selected]
    if any(others):
        return choice
    return replace(choice, by=None, steps=tuple(replace(x, is_shared=False) for x in choice.steps))


def with_second_test(choice: Choice, test: SecondTest | None) -> Choice:
    """Both cut-offs then follow from its costs."""
    if test is None:
        return carried(choice, choice.without_second_test())
    lower, *upper = (
        x.changed(rule=x.rule_by_costs, thresholds=(), plausible=None) for x in choice.steps
    )
    # Its cost ratio is about the last action, as the upper step's was.
    steps = lower if choice.second_test else replace(lower, elicitation=None), *upper
    return carried(choice, replace(choice, steps=steps).with_second_test(test))


def as_current_practice(decision: Decision) -> Choice:
    choice = replace(decision.choice, current_practice=None, current_cutoff=None, current_rule=None)
    threshold = handles(decision)[0].value if choice.is_one_cutoff else None
    if threshold is None or abs(threshold) == float("inf"):
        return replace(choice, current_rule=typed_rule(decision))
    return replace(choice, current_cutoff=threshold)
