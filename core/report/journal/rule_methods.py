"""The sentences of a methods paragraph on how the rule was set."""

import math
from collections.abc import Iterator

from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED, RULES, RuleChoice
from cutline.core.policy.preference import Preference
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


def _step(decision: Decision) -> Iterator[str]:
    choice, cutoff = decision.choice, decision.cutoff
    lead = f"for “{choice.action}”, " * (len(decision.steps) > 1)
    stated, by_costs = choice.step.stated, cutoff.definition.basis == "preference"
    if stated and cutoff.definition.trusts_risks and cutoff.is_one_number and not cutoff.uncapped:
        # Either the risk or the ratio may have been the one that was given.
        times = "just" if stated.ratio == 1 else f"{numbers.ratio(stated.ratio)} times"
        yield capital(
            f"{lead}the cut-off was a risk of {_value(decision)}, which weighs a false negative "
            f"{times} as heavily as a false positive."
        )
        return
    if stated and (by_costs or not choice.second_test):
        yield capital(f"{lead}{'to weigh the results, ' * (not by_costs)}{_ratio(stated)}.")
        lead = ""
    if decision.found:
        if decision.found.searches[choice.selected]:
            yield capital(
                f"{lead}the cut-offs left open in those conditions were {_method(decision)}."
            )
        return
    if sentences.is_test_result(decision):
        return
    value = _value(decision)
    among = f", among the multiples of {numbers.in_full(cutoff.round_to or 0)}"
    how = _method(decision) + among * bool(cutoff.round_to)
    if cutoff.groups and choice.by:
        values = f": {value}" * (not decision.hides_groups)
        yield capital(
            f"{lead}in each group of “{choice.by.column}”, the cut-off was {how}{values}."
        )
    elif cutoff.uncapped:
        yield capital(
            f"{lead}the cut-off that follows from this ratio exceeded a capacity of "
            f"{capacity_a_day(decision)}, so it was moved to {value}."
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


def rule_methods(decision: Decision) -> Iterator[str]:
    choice = decision.choice
    if not decision.cutoffs or not choice.is_chosen:
        return
    if costs := choice.row_costs:
        kinds = {"true positive": costs.tp, "false positive": costs.fp}
        kinds |= {"false negative": costs.fn, "true negative": costs.tn}
        named = listed([f"{cost_text(each, costs)} for a {kind}" for kind, each in kinds.items()])
        scaled = f" The cost of a miss was multiplied by {numbers.in_full(costs.miss_scale)}."
        yield f"Costs were {named}.{scaled * (costs.miss_scale != 1)}"
        yield "Each row got the action with the lower expected cost."
        return
    if decision.found:
        lines = "; ".join(line.strip().rstrip(".") for line in exact_rule(decision).splitlines())
        yield f"The rule was a pathway, in which the first condition that held decided: {lines}."
    if test := choice.second_test:
        derived = (each.under(each.cutoff.uncapped or each.cutoff) for each in decision.each_step)
        values = listed([_value(each) for each in derived])
        yield (
            f"{capital(_ratio(test.preference))}. The two cut-offs ({values}) were derived as by "
            f"Pauker and Kassirer (1980), for a second test with a sensitivity of "
            f"{_share(test.sensitivity)}, a specificity of {_share(test.specificity)} and a harm "
            f"of {numbers.in_full(test.harm)} true positives for each person tested. That test was "
            "taken to be independent of the score, given the outcome."
        )
        if not decision.cutoff.definition.trusts_risks:
            rule = decision.cutoff.definition.method.replace("this ratio", "the ratio implied")
            yield f"Each was {rule}."
        if moved := [_value(each) for each in decision.each_step if each.cutoff.uncapped]:
            yield (
                f"To keep within a capacity of {capacity_a_day(decision)}, "
                f"{'they were' if moved[1:] else 'the first was'} moved to {listed(moved)}."
            )
        return
    for step in decision.each_step:
        yield from _step(step)
    if choice.is_one_cutoff:
        yield from _other_scores(decision)
