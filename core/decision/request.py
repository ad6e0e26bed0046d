"""The choice options of the command line and the API, as a `Choice`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from typing import TypeVar

from cutline.core.data.cohort import Cohort
from cutline.core.decision.choice import Choice, StatedTest, WholeRule
from cutline.core.decision.costing.fitting import on_primary
from cutline.core.decision.elicitation import preference_of_costs
from cutline.core.decision.finding import cutoffs_do_not_fit
from cutline.core.decision.rules.catalogue import FIXED, RISK, RULES, RuleChoice, parse_rule
from cutline.core.decision.specs import (
    action_named,
    group_cutoffs,
    parse_grouping,
    parse_pathway,
    threshold_of,
)
from cutline.core.decision.step import Costs, Elicitation, Step, cutoff_fields
from cutline.core.errors import CutlineError
from cutline.core.options import ChoiceOptions
from cutline.core.options.parsing import parse_threshold
from cutline.core.policy.grouping import Grouping
from cutline.core.policy.pathway import Pathway
from cutline.core.policy.policy import MOST_ACTIONS, YES_OR_NO
from cutline.core.policy.preference import Preference
from cutline.core.policy.row_costs import RowCosts
from cutline.core.policy.second_test import SecondTest
from cutline.core.typed_numbers import parse_plain

Value = TypeVar("Value")


def requested_choice(options: ChoiceOptions, cohort: Cohort) -> Choice:
    actions, columns = _actions(options), cohort.origin.columns
    by = parse_grouping(options.by, columns) if options.by else None
    pathway = parse_pathway(options.when, options.otherwise, actions)
    if options.cut and (options.threshold or options.rule):
        raise CutlineError(
            "Each cut-off is set in one way.", "Give {cut}, or else {threshold} or {rule}."
        )
    if pathway and options.threshold:
        raise CutlineError(
            "A pathway has its cut-offs in its conditions.", "Leave out {threshold} or {when}."
        )
    row_costs = _row_costs(options, cohort)
    options = replace(options, costs=None, unit=None) if row_costs else options
    _check_steps(options, actions)
    specs: Sequence[str | None] = options.cut or [None] * (len(actions) - 1)
    if pathway and options.cut:
        specs = [_in_pathway(spec, at, pathway, actions) for at, spec in enumerate(options.cut)]
    steps = [_step_of(spec, options, cohort, by, pathway) for spec in specs]
    if options.in_every:
        steps = _in_every(steps, parse_grouping(options.in_every, columns))
    choice = Choice(
        tuple(steps),
        actions,
        by=by,
        pathway=pathway,
        comparators=tuple(map(StatedTest.parse, options.stated_tests)),
        settings=options.settings,
        **vars(options.assumptions),
    )
    choice = choice.with_pathway(pathway) if pathway else choice
    choice = choice.with_row_costs(row_costs) if row_costs else choice
    if options.second_test:
        choice = _with_second_test(choice, options)
    if options.is_stated_first and cohort.comparators:
        choice = choice.with_current(choice.comparators[0].name)
    return choice if options.current is None else with_current(choice, options.current, cohort)


_SETS_THE_RULE = (
    *("cost_ratio", "utilities", "threshold", "rule", "range", "cut", "by", "in_every", "when"),
    *("second_test", "round_to"),
)


def _row_costs(options: ChoiceOptions, cohort: Cohort) -> RowCosts | None:
    if not any(isinstance(each, str) for each in options.costs or ()):
        if options.miss_scale is not None:
            raise CutlineError(
                "The cost of a miss is scaled only where a cost is a column.",
                "Name a column in {costs}, or do without {miss_scale}.",
            )
        return None
    given = vars(options) | vars(options.assumptions)
    for name in (each for each in _SETS_THE_RULE if given[each]):
        raise CutlineError(
            "Where a cost is a column, each person's own costs settle the whole rule.",
            f"Do without {{{name}}}. To make every miss count for more, use {{miss_scale}}.",
        )
    if options.action[2:]:
        raise CutlineError("Each person's own costs decide between two actions, and no more.")
    scale = 1.0 if options.miss_scale is None else options.miss_scale
    costs = RowCosts(*_four(options.costs or ()), (options.unit or "").strip(), scale)
    return on_primary(costs, cohort)


def _four(values: Sequence[Value]) -> tuple[Value, Value, Value, Value]:
    if len(values) != 4:
        raise CutlineError("Give one value for each of the four outcomes: TP, FP, FN and TN.")
    return values[0], values[1], values[2], values[3]


def _actions(options: ChoiceOptions) -> tuple[str, ...]:
    names = tuple(" ".join(each.split()) for each in options.action)
    if len(names) == 1:
        raise CutlineError(
            "A cut-off has two sides, and only one action was named.",
            "Give {action} twice: for those below the cut-off, and for those at or above it.",
        )
    if len(names) > MOST_ACTIONS:
        raise CutlineError(f"A rule can have {MOST_ACTIONS} actions, not {len(names)}.")
    if not names and (options.when or options.cut[1:] or options.second_test):
        raise CutlineError(
            "This rule needs names for its actions.",
            "Give {action} for each, from the least to the most intense.",
        )
    if len({each.casefold() for each in names}) < len(names):
        raise CutlineError("Each action needs a name of its own.")
    return names or YES_OR_NO


def _check_steps(options: ChoiceOptions, actions: tuple[str, ...]) -> None:
    needed, given = len(actions) - 1, len(options.cut)
    have_ratios = given and all(x.strip().lower().startswith("ratio:") for x in options.cut)
    for name in ("cost_ratio", "costs", "utilities") if have_ratios else ():
        if getattr(options, name) is not None and not options.second_test:
            raise CutlineError(
                "Every cut-off has a cost ratio of its own, so another would have no effect.",
                f"Leave out {{{name}}}.",
            )
    is_derived = options.when or (options.second_test and not options.threshold)
    if given == needed or (not given and (needed == 1 or is_derived)):
        return
    cutoffs = "1 cut-off" if needed == 1 else f"{needed} cut-offs"
    raise CutlineError(
        f"{len(actions)} actions need {cutoffs}, and {given or 'none'} "
        f"{'were' if given > 1 else 'was'} given for them.",
        "Give {cut} once between each action and the next, in the same order.",
    )


def _is_rule(spec: str) -> bool:
    key = spec.strip().partition(":")[0].lower()
    return key in RULES or key.startswith(("min-", "max-", "sure-"))


def _in_pathway(spec: str, step: int, pathway: Pathway, actions: tuple[str, ...]) -> str | None:
    """Refuses a rule for a step that has no "?" to find. `fixed` there gives None."""
    if pathway.unknowns_at(step) or not _is_rule(spec):
        return spec
    if spec.strip().lower() != FIXED.key:
        raise CutlineError(
            f"The rule {spec} has nothing to find, since no “?” decides between "
            f"“{actions[step]}” and “{actions[step + 1]}”.",
            "Write ? in place of a number in {when}, or give {cut:fixed} for that cut-off.",
        )
    return None


def _step_of(
    spec: str | None,
    options: ChoiceOptions,
    cohort: Cohort,
    by: Grouping | None,
    pathway: Pathway | None,
) -> Step:
    """A `--cut` says for its step what `--cost-ratio`, `--rule` or `--threshold` says for one."""
    key, _, value = (spec or "").strip().partition(":")
    if spec is None:
        pass
    elif key.lower() == "ratio":
        ratio = parse_plain(value)
        options = replace(options, cost_ratio=ratio, costs=None, utilities=None, unit=None)
    elif _is_rule(spec):
        options = replace(options, rule=spec)
    elif pathway:
        raise CutlineError(
            f"A pathway has its cut-offs in its conditions, so “{spec}” has no place.",
            "With {when}, {cut} takes only ratio:R or a rule.",
        )
    elif "=" in spec or (by and "," in spec):
        typed = group_cutoffs(spec, by, cohort)
        return replace(_step(options, cohort), rule=FIXED, by_group=typed)
    elif value:
        raise CutlineError(
            f"“{spec}” is not a cut-off, a cost ratio or a rule.",
            "Give it as {cut:5.7}, {cut:ratio:9} or {cut:min-sensitivity:0.99}.",
        )
    else:
        options = replace(options, threshold=(parse_threshold(spec),))
    if pathway and options.rule and not pathway.unknowns:
        raise CutlineError(
            f"The rule {options.rule} has nothing to find, since the pathway has no “?”.",
            "Write ? in place of a number in {when}.",
        )
    return _step(options, cohort)


def _in_every(steps: list[Step], grouping: Grouping) -> list[Step]:
    def for_groups(step: Step) -> Step:
        targets = [replace(x, in_every=grouping) for x in step.rule.targets] if step.rule else []
        return replace(step, rule=RuleChoice.of_targets(targets)) if targets else step

    if (changed := list(map(for_groups, steps))) == steps:
        raise CutlineError(
            f"There is no target to hold in every group of “{grouping.column}”.",
            "Give a bound such as {rule:min-sensitivity:0.99}, or do without {in_every}.",
        )
    return changed


def _with_second_test(choice: Choice, options: ChoiceOptions) -> Choice:
    assert options.second_test is not None
    stated = _preference(options)[0]
    if stated is None or any(x.lower().strip().startswith("ratio") for x in options.cut):
        raise CutlineError(
            "Both cut-offs around a second test follow from one cost ratio.",
            "Give it with {cost_ratio}.",
        )
    if options.range:
        raise CutlineError(
            "Choices are not compared over a range of cost ratios when there is a second test.",
            "Leave out {range}, and try each end as the {cost_ratio}.",
        )
    sensitivity, specificity, harm = options.second_test
    return choice.with_second_test(SecondTest(sensitivity, specificity, harm, stated))


def _preference(options: ChoiceOptions) -> tuple[Preference | None, Elicitation | None]:
    preference = None if options.cost_ratio is None else Preference.of_ratio(options.cost_ratio)
    elicitation = _from_costs(options)
    return preference if elicitation is None else elicitation.preference, elicitation


def _step(options: ChoiceOptions, cohort: Cohort) -> Step:
    scores = cohort.scores or cohort.candidates[:1]
    plausible, (preference, elicitation) = options.range, _preference(options)
    chosen = None if options.rule is None else parse_rule(options.rule)
    if len(options.threshold) not in (0, 1, len(scores)):
        raise cutoffs_do_not_fit(len(options.threshold), len(scores))
    typed = zip(scores, cycle(options.threshold))
    thresholds = [None if each is None else threshold_of(each, score) for score, each in typed]
    fixed = [None if x is None else float(x) for x in thresholds[: len(options.threshold)]]
    # A yes/no test takes the options of a risk, and has one cut-off: at its positive result.
    as_risks = [score.units.is_risk or score.read_as_yes_no for score in scores]
    if chosen == RISK and all(as_risks) and any(score.read_as_yes_no for score in scores):
        chosen = None
    # With more actions, the costs say which of them a positive result leads to.
    is_by_costs = preference is not None and len(options.action) > 2
    if chosen is None and not (fixed or is_by_costs) and all(x.read_as_yes_no for x in scores):
        fixed = [0.0 if scores[0].units.lower_is_positive else 1.0]
    first = next(iter(thresholds), None)
    if preference is None and first is not None and as_risks[0] and 0 < first < 1:
        preference = Preference.of_risk(first)
        one_risk = len(fixed) == 1 and all(score.units.is_risk for score in scores)
        # A capacity moves a cut-off that follows from costs, and must not move a typed one.
        follows_costs = one_risk and (chosen is not None or options.assumptions.capacity is None)
        if chosen != FIXED and (follows_costs or (chosen is not None and len(set(fixed)) == 1)):
            fixed = []
    if fixed and first is not None and chosen not in (None, FIXED):
        raise CutlineError(
            f"The rule {chosen} finds its own cut-off, so a threshold cannot be given with it.",
            "Leave out {threshold} or {rule}.",
        )
    span = None
    if plausible:
        if len(plausible) != 2:
            raise CutlineError("The plausible range is two cost ratios, the lower one first.")
        span = Preference.of_ratio(plausible[0]), Preference.of_ratio(plausible[1])
    if chosen == FIXED and first is None:
        raise CutlineError("The rule “fixed” needs a cut-off.", "Give it with {threshold}.")
    return Step(preference, plausible=span, elicitation=elicitation, **cutoff_fields(chosen, fixed))


def for_everyone(actions: tuple[str, ...], action: int) -> WholeRule:
    """The rule that gives everyone the same action."""
    return WholeRule((Step(rule=FIXED),) * (len(actions) - 1), actions, pathway=Pathway((), action))


def with_current(choice: Choice, text: str, cohort: Cohort) -> Choice:
    """With current practice set from a policy's name, an action for all, or a cut-off."""
    if name := choice.practice_named(text, cohort):
        return choice.with_current(name)
    if (action := action_named(text, choice.actions)) is not None:
        if action < 2:
            return choice.with_current(("no one", "everyone")[action])
        return choice.with_current(rule=for_everyone(choice.actions, action))
    score = (cohort.scores or cohort.candidates)[0]
    if not any(map(str.isdigit, text)) and not score.units.words:
        raise CutlineError(
            f"Current practice cannot be “{text}”. It is a cut-off on the same score, a record's "
            f"file, or one of: {', '.join(choice.practices(cohort))}."
        )
    return choice.with_current(cutoff=float(threshold_of(text, score, "current")))


def _from_costs(options: ChoiceOptions) -> Elicitation | None:
    ways = (options.cost_ratio, options.costs, options.utilities)
    if sum(way is not None for way in ways) > 1:
        raise CutlineError(
            "A cost ratio, costs and utilities each state the preference, so give only one.",
            "Keep one of {cost_ratio}, {costs} and {utilities}.",
        )
    values = options.utilities if options.costs is None else options.costs
    if values is None:
        if options.unit is not None:
            raise CutlineError("A unit needs costs or utilities.", "Add {costs} or {utilities}.")
        return None
    tp, fp, fn, tn = map(float, _four(values))
    costs = Costs(tp, fp, fn, tn, (options.unit or "").strip(), options.costs is None)
    return Elicitation("costs", preference_of_costs(costs), costs=costs)
