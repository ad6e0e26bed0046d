"""From how each step is set to its cut-offs: one for all, one for each group, or a pathway's."""

from dataclasses import dataclass, replace
from itertools import pairwise

from cutline.core.decision.choice import Choice, fixed_cutoffs
from cutline.core.decision.pathways.checks import check_columns, check_pathway
from cutline.core.decision.pathways.search import NumberSearch, number_search
from cutline.core.decision.rules.catalogue import FIXED, MIN_COST, RuleChoice, default_rule
from cutline.core.decision.rules.cutoff import Cutoff, find_cutoff
from cutline.core.decision.rules.targets import RULING_OUT, holds
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.sample import Sample
from cutline.core.evidence.subsets import decided_by, groups_of
from cutline.core.policy.conditions import Condition, Reaches
from cutline.core.policy.grouping import Grouping
from cutline.core.policy.pathway import Pathway
from cutline.core.policy.policy import Policy


class CutoffsCross(CutlineError):
    """A stronger action would begin before a weaker one."""


def cutoffs_do_not_fit(cutoffs: int, models: int) -> CutlineError:
    scores = "1 score" if models == 1 else f"{models} scores"
    return CutlineError(
        f"There are {cutoffs} cut-offs for {scores}.",
        "Give {threshold} once for all scores, or once for each. "
        "{threshold:auto} leaves one score's cut-off to the rule.",
    )


def _on_sample(sample: Sample, column: int, choice: Choice, step: Step, rule: RuleChoice) -> Cutoff:
    every = rule.grouping
    parts = groups_of(sample, every).items() if every else ()
    groups = tuple((name, part.models[column]) for name, part in parts)
    model, confidence = sample.models[column], sample.settings.confidence
    round_to = choice.rounding_of(column)
    return find_cutoff(model, rule, step.preference, None, confidence, round_to, groups)


def group_names(analysis: Analysis, by: Grouping) -> list[str]:
    """Every group needs a cut-off, even a band that nobody in the study is in."""
    return by.groups(analysis.cohort.covariates)


def by_rule(analysis: Analysis, choice: Choice, step: Step, rule: RuleChoice) -> Cutoff:
    """The primary model's, within each group if the choice has groups."""
    sample, by = analysis.choosing, choice.by
    if by is None or step.is_shared or not rule.definition.is_fitted:
        return _on_sample(sample, 0, choice, step, rule)
    if rule.grouping:
        raise CutlineError(
            "Targets in every group are for one cut-off that all share. With a cut-off for each "
            "group, each already meets its own.",
            "Keep one of {by} and {in_every}.",
        )
    parts, found = groups_of(sample, by), []
    for name in group_names(analysis, by):
        try:
            if name not in parts or not min(parts[name].observed) > 0:
                raise CutlineError("That takes people both with and without the outcome there.")
            found.append((name, _on_sample(parts[name], 0, choice, step, rule)))
        except CutlineError as error:
            kind = "sure cut-off" if rule.is_sure else "cut-off"
            raise CutlineError(
                f"No {kind} can be found for the group “{name}” of “{by.column}”. {error.cause}"
            ) from None
    return Cutoff(rule, groups=tuple(found))


def _typed_by_group(analysis: Analysis, choice: Choice, step: Step) -> Cutoff:
    if choice.by is None:
        raise CutlineError("Cut-offs by group need a column of groups.", "Name it with {by}.")
    names = group_names(analysis, choice.by)
    spelt = {name.casefold(): name for name in names}
    typed = {x if x in names else spelt.get(x.casefold()): value for x, value in step.by_group}
    if lacking := [name for name in names if name not in typed]:
        raise CutlineError(
            f"The group “{lacking[0]}” of “{choice.by.column}” has no cut-off. Each needs one: "
            f"{', '.join(names)}."
        )
    model = analysis.choosing.models[0]
    return Cutoff(
        FIXED, groups=tuple((x, find_cutoff(model, FIXED, None, typed[x])) for x in names)
    )


def cutoffs_of(analysis: Analysis, choice: Choice, step: Step) -> tuple[Cutoff, ...]:
    """Each model's, found on the rows that rules may see.

    One that nobody fixed follows the primary model's rule, or its own default if that is `fixed`.
    """
    sample = analysis.choosing
    fixed = fixed_cutoffs(step, len(sample.models))
    if len(fixed) != len(sample.models):
        raise cutoffs_do_not_fit(len(fixed), len(sample.models))
    is_typed = fixed[0] is not None or (step.rule == FIXED and not choice.is_one_cutoff)
    shared = None if is_typed else step.rule

    def cutoff(column: int) -> Cutoff:
        model = sample.models[column]
        rule = shared or default_rule(model.units)
        if not column and choice.pathway:
            is_found = choice.pathway.unknowns and step.rule != FIXED
            return Cutoff((step.rule or MIN_COST) if is_found else FIXED)
        if not column and step.by_group:
            return _typed_by_group(analysis, choice, step)
        if fixed[column] is not None:
            return find_cutoff(model, FIXED, None, fixed[column])
        if not column:
            return by_rule(analysis, choice, step, rule)
        try:
            return _on_sample(sample, column, choice, step, rule)
        except CutlineError as error:
            if choice.is_one_cutoff and not rule.is_compound:
                raise
            return Cutoff(rule, problem=error.cause)

    return tuple(map(cutoff, range(len(fixed))))


def condition_of(cutoff: Cutoff, by: Grouping | None, column: int = 0) -> Condition:
    if not cutoff.groups:
        return Reaches(column, cutoff.level)
    assert by is not None
    return by.reaching({name: each.level for name, each in cutoff.groups})


def in_order(analysis: Analysis, choice: Choice, cutoffs: list[Cutoff]) -> list[Cutoff]:
    """The primary model's cut-offs, one for each step. One that nobody has chosen gives way."""
    cutoffs = list(cutoffs)
    chosen = [at for at, step in enumerate(choice.steps) if step.is_chosen]
    for at in (at for at in range(len(cutoffs)) if at not in chosen):
        for other in (*(x for x in chosen if x > at), *range(at)[-1:]):
            if _crossed(cutoffs[min(at, other)], cutoffs[max(at, other)]) is not None:
                cutoffs[at] = _moved_to(cutoffs[other], cutoffs[at].rule)
    for action, pair in enumerate(pairwise(cutoffs), start=1):
        if (name := _crossed(*pair)) is not None:
            lower, higher = (dict(each.groups).get(name, each) for each in pair)
            raise _crossing(
                analysis, choice.actions[action - 1 : action + 2], (lower, higher), name
            )
    return cutoffs


def _moved_to(other: Cutoff, rule: RuleChoice) -> Cutoff:
    groups = tuple((name, _moved_to(each, rule)) for name, each in other.groups)
    return replace(other, rule=rule, goal=None, groups=groups)


def _crossed(lower: Cutoff, higher: Cutoff) -> str | None:
    """The first group in which they cross, or "" for everyone. None if they do not."""
    if not (lower.groups or higher.groups):
        return "" if lower.level > higher.level else None
    for name, _ in lower.groups or higher.groups:
        low, high = (dict(each.groups).get(name, each).level for each in (lower, higher))
        if low > high:
            return name
    return None


def _crossing(
    analysis: Analysis, actions: tuple[str, ...], pair: tuple[Cutoff, Cutoff], group: str
) -> CutoffsCross:
    def begins(cutoff: Cutoff) -> str:
        if abs(cutoff.level) == float("inf"):
            return "for no one" if cutoff.level > 0 else "for everyone"
        return f"at {analysis.primary.units.spelled(cutoff.threshold)}"

    (weakest, weaker, stronger), bases = actions, {each.definition.basis for each in pair}
    way_out = "Check the order of the cut-offs, and that of the actions."
    rule_out = [{x.definition.measure in RULING_OUT for x in each.rule.targets} for each in pair]
    if bases == {"bound"} and rule_out == [{True}, {False}]:
        way_out = f"One cut-off can then meet both sets of targets, with no need for “{weaker}”."
        if group:
            way_out = "In that group, one cut-off can meet both sets of targets. Tighten one."
    elif bases == {"bound"}:
        way_out = "Check that each target is with the right action."
    elif bases == {"preference"}:
        way_out = (
            f"Ending at “{weakest}” needs a higher cost ratio than stopping short of “{stronger}”."
        )
    elif bases != {"typed"}:
        way_out = f"Move one of them, or do without “{weaker}”."
    return CutoffsCross(
        f"The cut-offs cross{group and f' in “{group}”'}: “{stronger}” would begin before "
        f"“{weaker}” does ({begins(pair[1])}, against {begins(pair[0])}). {way_out}"
    )


@dataclass(frozen=True)
class FoundPathway:
    pathway: Pathway
    """With a number for each "?"."""
    searches: tuple[NumberSearch | None, ...]
    """For each step, the search that its rule made."""


def find_pathway(
    analysis: Analysis, choice: Choice, cutoffs: list[Cutoff], *, roughly: bool
) -> tuple[FoundPathway, list[Cutoff]]:
    """Each "?" is found by the rule of the step that it belongs to, from the lowest step up."""
    pathway, sample = choice.pathway, analysis.choosing
    assert pathway is not None
    check_pathway(pathway, choice.actions)
    check_columns(pathway.policy(choice.actions), analysis.cohort.covariates)
    searches: list[NumberSearch | None] = []
    found = []
    for index, (step, cutoff) in enumerate(zip(choice.steps, cutoffs, strict=True)):
        if not pathway.unknowns_at(index):
            searches.append(None)
            found.append(Cutoff(FIXED))
            continue
        if cutoff.rule == FIXED or (
            cutoff.definition.basis == "preference" and not step.preference
        ):
            raise CutlineError(
                "A pathway's “?” is found by costs or by targets.", "Give {cost_ratio} or {rule}."
            )
        goal = cutoff.rule.goal(step.preference, None, sample.settings.confidence)
        searches.append(search := number_search(sample, pathway, index, choice.round_to))
        pathway = pathway.with_numbers(search.numbers(cutoff.rule, goal, roughly))
        found.append(replace(cutoff, goal=goal, round_to=choice.round_to))
    if pathway.unknowns:
        raise CutlineError("A “?” of the pathway changes nobody's action, so it cannot be found.")
    for index, searched in enumerate(searches):
        if searched and searched.unusable and not roughly:
            _check_met(sample, pathway.policy(choice.actions), index, found[index].rule)
    return FoundPathway(pathway, tuple(searches)), found


def _check_met(sample: Sample, policy: Policy, step: int, rule: RuleChoice) -> None:
    """A search leaves out people who lack a value, and the numbers that it finds may count some."""
    counted = decided_by(sample, policy)
    shares = counted.in_population(counted.count(policy).steps[step])
    if not all(holds(x.definition.measure, x.bound or 0, shares) for x in rule.targets):
        raise CutlineError(
            "The numbers that meet the targets among those with every value fall short once the "
            "others are counted, so the missing values matter. Type the numbers instead."
        )


def policy_of(choice: Choice, cutoffs: list[Cutoff], column: int = 0) -> Policy:
    conditions = (condition_of(each, choice.by, column) for each in cutoffs)
    return Policy.of_steps(*conditions, actions=choice.actions)
