"""The sentences of a methods paragraph on how the rule was set."""

import math
from collections.abc import Callable, Iterator

from cutline.core.decision.alerts.workload import workload_of
from cutline.core.decision.decision import Decision
from cutline.core.decision.elicitation import preference_of_costs
from cutline.core.decision.rules.catalogue import FIXED, RULES, RuleChoice
from cutline.core.decision.step import Step
from cutline.core.policy.preference import Preference
from cutline.core.policy.second_test import SecondTest
from cutline.core.report.alerts.sentences import capacity_a_day
from cutline.core.report.costing.sentences import cost_text
from cutline.core.report.overview.rule import exact_rule
from cutline.core.report.tables.comparison_tables import exact_cutoff
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.words import capital, joined, listed

_BOUNDED = {
    "sensitivity": "a sensitivity of at least {}",
    "specificity": "a specificity of at least {}",
    "ppv": "a positive predictive value of at least {}",
    "npv": "a negative predictive value of at least {}",
    "flagged": "a positive result in at most {}",
}

_OUTCOMES = {"tp": "true positive", "fp": "false positive"}
_OUTCOMES |= {"fn": "false negative", "tn": "true negative"}


def _share(share: float) -> str:
    return numbers.threshold(share, True)


def _ratio(preference: Preference) -> str:
    ratio = numbers.ratio(preference.ratio)
    times = "equal to" if ratio == "1" else f"{ratio} times"
    return f"the harm of a false negative was taken to be {times} that of a false positive"


def _target(decision: Decision, target: RuleChoice) -> str:
    assert target.bound is not None
    rule, level = RULES[target.key], _share(decision.choice.settings.confidence)
    return joined(
        _BOUNDED[rule.measure].format(_share(target.bound)),
        f"with {level} confidence (exact, one-sided)" * rule.is_sure,
        f"in every group of “{target.in_every.column}”" if target.in_every else "",
    )


def _method(decision: Decision, index: int = 0) -> str:
    """It completes "The cut-off was"."""
    rule = decision.cutoffs[index].rule
    if not rule.targets:
        return rule.definition.method or f"chosen by the rule “{rule.definition.title}”"
    highest = "specificity" if rule.rules_out else "sensitivity"
    targets = listed([_target(decision, each) for each in rule.targets])
    return f"chosen for the highest {highest} with {targets}"


def _value(decision: Decision) -> str:
    """With the digits that it takes to flag the same people."""
    if not decision.cutoff.groups:
        return exact_cutoff(decision, 0)
    return sentences.cutoff_text(decision, decision.cutoff)


def _is_the_risk(decision: Decision) -> bool:
    """Whether the cut-off is the very risk that the costs name."""
    cutoff = decision.cutoff
    return cutoff.definition.trusts_risks and cutoff.is_one_number and not cutoff.uncapped


def _for_each_outcome(value: Callable[[str], str]) -> str:
    return listed([f"{value(key)} for a {name}" for key, name in _OUTCOMES.items()])


def _four_costs(step: Step) -> Iterator[str]:
    """The costs that gave the ratio. Nothing if it has since been rounded or moved."""
    given = step.elicitation
    costs = given.costs if given and given.method == "costs" else None
    if costs and preference_of_costs(costs) == step.stated:
        named = _for_each_outcome(lambda x: joined(numbers.in_full(getattr(costs, x)), costs.unit))
        yield f"{'Utilities' if costs.utilities else 'Costs'} were {named}."


def _step(decision: Decision) -> Iterator[str]:
    choice, cutoff = decision.choice, decision.cutoff
    lead = f"for “{choice.action}”, " * (len(decision.steps) > 1)
    stated, by_costs = choice.step.stated, cutoff.definition.basis == "preference"
    if len(decision.steps) == 1:
        yield from _four_costs(choice.step)
    if stated and _is_the_risk(decision):
        # Either the risk or the ratio may have been the one that was given.
        times = "just" if stated.ratio == 1 else f"{numbers.ratio(stated.ratio)} times"
        yield capital(
            f"{lead}the cut-off was a risk of {_value(decision)}, which weighs a false negative "
            f"{times} as heavily as a false positive."
        )
        return
    if stated:
        yield capital(f"{lead}{'to weigh the results, ' * (not by_costs)}{_ratio(stated)}.")
        lead = ""
    yield from _how_found(decision, lead)


def _among(decision: Decision) -> str:
    step = decision.choice.round_to
    return f", among the multiples of {numbers.in_full(step)}" if step else ""


def _how_found(decision: Decision, lead: str) -> Iterator[str]:
    choice, cutoff, how = decision.choice, decision.cutoff, _method(decision)
    how += _among(decision) * cutoff.definition.is_fitted
    if decision.found:
        if decision.found.searches[choice.selected]:
            yield capital(f"{lead}the cut-offs left open in those conditions were {how}.")
        return
    if sentences.is_test_result(decision):
        return
    value = _value(decision)
    if cutoff.groups and choice.by:
        values = f": {value}" * (not decision.hides_groups)
        yield capital(
            f"{lead}in each group of “{choice.by.column}”, the cut-off was {how}{values}."
        )
    elif cutoff.uncapped:
        yield capital(
            f"{lead}the cut-off that follows from this ratio exceeded a capacity of "
            f"{capacity_a_day(decision)}, so it was moved to {value}{_among(decision)}."
        )
    else:
        yield capital(f"{lead}the cut-off ({value}) was {how}.")


def _other_scores(decision: Decision) -> Iterator[str]:
    for index, model in list(enumerate(decision.analysis.reported.models))[1:]:
        cutoff = decision.cutoffs[index]
        if model.is_test or not cutoff.is_one_number:
            continue
        if cutoff.rule == FIXED:
            yield f"The cut-off of “{model.name}” was fixed at {exact_cutoff(decision, index)}."
        elif cutoff.uncapped:
            to = "flag " * math.isinf(cutoff.level) + exact_cutoff(decision, index)
            yield (
                f"The cut-off of “{model.name}” was moved to {to}, to keep within a capacity of "
                f"{capacity_a_day(decision)}."
            )
        elif cutoff.definition.is_fitted or cutoff.rule != decision.cutoff.rule:
            yield (
                f"The cut-off of “{model.name}” ({exact_cutoff(decision, index)}) was "
                f"{_method(decision, index)}."
            )


def _around_second_test(decision: Decision, test: SecondTest) -> Iterator[str]:
    steps = [each.under(each.cutoff.uncapped or each.cutoff) for each in decision.each_step]
    are_derived = all(_is_the_risk(each) for each in steps)
    risks = [numbers.percent(float(each.risk)) for each in test.preferences]
    values = listed([_value(each) for each in steps] if are_derived else risks)
    yield (
        f"{capital(_ratio(test.preference))}. The two "
        f"{'cut-offs' if are_derived else 'threshold probabilities'} ({values}) were derived as by "
        f"Pauker and Kassirer (1980), for a second test with a sensitivity of "
        f"{_share(test.sensitivity)}, a specificity of {_share(test.specificity)} and a harm "
        f"of {numbers.in_full(test.harm)} true positives for each person tested. That test was "
        "taken to be independent of the score, given the outcome."
    )
    for each in () if are_derived else steps:
        for sentence in _how_found(each, f"for “{each.choice.action}”, "):
            yield sentence.replace("this ratio", "the ratio implied")
    if moved := [_value(each) for each in decision.each_step if each.cutoff.uncapped]:
        which = "the cut-offs were" if moved[1:] else "the first cut-off was"
        yield (
            f"To keep within a capacity of {capacity_a_day(decision)}, {which} moved to "
            f"{listed(moved)}{_among(decision)}."
        )


def rule_methods(decision: Decision) -> Iterator[str]:
    if decision.cutoffs and decision.choice.is_chosen:
        yield from _rule(decision)
        if (workload := workload_of(decision)) and workload.is_beyond_capacity:
            yield f"On average, the rule exceeded the capacity of {capacity_a_day(decision)}."


def _rule(decision: Decision) -> Iterator[str]:
    choice = decision.choice
    if costs := choice.row_costs:
        named = _for_each_outcome(lambda key: cost_text(getattr(costs, key), costs))
        scaled = f" The cost of a miss was multiplied by {numbers.in_full(costs.miss_scale)}."
        yield f"Costs were {named}.{scaled * (costs.miss_scale != 1)}"
        yield "Each row got the action with the lower expected cost."
        return
    if decision.found:
        lines = "; ".join(line.strip().rstrip(".") for line in exact_rule(decision).splitlines())
        yield f"The rule was a pathway, in which the first condition that held decided: {lines}."
    if choice.second_test:
        yield from _four_costs(choice.step)
        yield from _around_second_test(decision, choice.second_test)
        return
    for step in decision.each_step:
        yield from _step(step)
    if choice.is_one_cutoff:
        yield from _other_scores(decision)
