"""Why each cut-off of a rule is where it is. Only what somebody stated is given as a reason."""

from collections.abc import Sequence

from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import handles
from cutline.core.decision.rules.catalogue import RuleChoice
from cutline.core.report.costing.sentences import own_cutoffs, stated_costs
from cutline.core.report.policies.conditions import column_name, in_words
from cutline.core.report.policies.steps import of_step
from cutline.core.report.policies.targets import target_phrase
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.preferences import balance_sentence, costs_sentence, risk_in_words
from cutline.core.report.text.words import joined, listed

_NUMBER_WORDS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight"}


def _took(decision: Decision) -> str:
    rules_out = decision.cutoff.rule.rules_out
    if decision.found:
        best = "with the fewest {alarms}" if rules_out else "that find the most {cases}"
        return f"Of the numbers that did so in {{choosing}}, we took those {best}."
    best = "with the fewest {alarms}" if rules_out else "that finds the most {cases}"
    return f"Of the cut-offs that did so in {{choosing}}, we took the one {best}."


def _found_numbers(decision: Decision) -> str:
    """The comparisons whose numbers were found at the selected step."""
    assert decision.choice.pathway is not None
    found = {x.index for x in decision.choice.pathway.unknowns_at(decision.choice.selected)}
    places = [x.place for x in handles(decision) if x.place and x.index in found]
    return listed([f"“{in_words(decision.analysis, x.comparison)}”" for x in places])


def _margin(decision: Decision, targets: Sequence[RuleChoice]) -> str:
    sure = numbers.threshold(decision.analysis.settings.confidence, True)
    names = [each.definition.measure for each in targets if each.is_sure]
    in_groups = any(decision.groups_for(each) for each in targets if each.is_sure)
    by_group = " in any one group" * in_groups
    if len(names) == len(targets):
        each = " of each target on its own" * (len(names) > 1)
        return f"We left a margin, to be {sure} sure{each}{by_group}."
    which = listed(list(dict.fromkeys(names))) if names else ""
    each = "each" if names[1:] else "that"
    said = f"We left a margin on the {which} alone, to be {sure} sure of {each}{by_group}."
    return said * bool(names)


def _by_targets(decision: Decision) -> str:
    rule, words = decision.cutoff.rule, words_of(decision)
    phrases = [target_phrase(decision, each) for each in rule.targets]
    return joined(
        f"We asked for a rule that {', and that '.join(phrases)}.",
        words(_took(decision)),
        _margin(decision, rule.targets),
    )


def _all_by_targets(decision: Decision) -> str:
    """Page one has the targets in a table, so this only counts them."""
    targets = [each for step in decision.steps for each in step[0].rule.targets]
    count = _NUMBER_WORDS.get(len(targets), len(targets))
    return joined(
        words_of(decision)(
            "We set {count} safety targets, and took the cut-offs that meet them in {choosing} "
            "while leaving the fewest people in between.",
            count=count,
        ),
        _margin(decision, targets),
    )


def _by_costs(decision: Decision) -> str:
    stated, rule, words = (
        decision.choice.step.stated,
        decision.cutoff.definition,
        words_of(decision),
    )
    if stated is None:
        return ""
    template = "We judge that it is right to {verb} at a risk of {risk} or more."
    judged = words(template, risk=risk_in_words(stated.risk))
    if not stated.is_risk:
        judged = joined(_weighing(decision), balance_sentence(stated, words, is_true=True))
    if decision.found:
        return joined(
            judged, f"Of all the numbers that we tried, {_found_numbers(decision)} did best."
        )
    if decision.cutoff.uncapped:
        return judged
    if rule.maximises:
        which = "each group's cut-off" if decision.cutoff.groups else "this cut-off"
        return joined(judged, f"Of all those that we tried, {which} did best.")
    return joined(judged, "We estimated the score that carries that risk." * rule.recalibrates)


def _step_reason(decision: Decision) -> str:
    rule, words = decision.cutoff.definition, words_of(decision)
    if rule.basis == "bound":
        return _by_targets(decision)
    if rule.basis == "preference":
        return _by_costs(decision)
    if rule.is_fitted:
        template = "The cut-off for “{action}” comes from a formula ({title}), which ignores costs."
        return words(template, action=decision.choice.action, title=rule.title)
    return ""


def _typed(decision: Decision) -> str:
    actions, is_typed = (
        decision.choice.actions,
        [x[0].definition.basis == "typed" for x in decision.steps],
    )
    if all(is_typed):
        return (
            "The pathway's numbers are fixed, and do not depend on costs or a target."
            if decision.found
            else "The cut-offs are fixed numbers, and do not depend on costs or a target."
        )
    names = [f"“{action}”" for action, typed in zip(actions[1:], is_typed, strict=True) if typed]
    said = f"For {listed(names)}, the cut-off is a fixed number."
    return said * bool(names and not decision.found)


def second_test_accuracy(decision: Decision) -> str:
    """Empty without a second test."""
    if (test := decision.choice.second_test) is None:
        return ""
    return words_of(decision)(
        "We take the second test to find {found} of every 100 {cases}, and to clear {cleared} "
        "of every 100 without {condition}.",
        found=numbers.in_full(test.sensitivity, 2),
        cleared=numbers.in_full(test.specificity, 2),
    )


def _second_test(decision: Decision) -> str:
    test, last = decision.choice.second_test, decision.at_step(1)
    assert test is not None
    words, (low, high) = words_of(last), test.preferences
    harm = words("It does no harm of its own.")
    if test.harm:
        people, missed = round(1 / test.harm), words("one {case}")
        if abs(people * test.harm - 1) > 0.02:
            people, missed = 100, words.counted(100 * test.harm, "case")
        template = "Giving it to {whom} is as bad as missing {missed}."
        harm = words(template, whom=words.counted(people, "person"), missed=missed)
    return joined(
        costs_sentence(test.preference, words),
        second_test_accuracy(decision),
        harm,
        f"So it is worth giving at true risks from {numbers.percent(float(low.risk))} to "
        f"{numbers.percent(float(high.risk))}.",
    )


def rounding(decision: Decision) -> str:
    step = decision.choice.round_to
    if not step or decision.analysis.primary.units.words:
        return ""
    if not any(each[0].definition.is_fitted for each in decision.steps):
        return ""
    spelled = (
        numbers.in_full(step)
        if decision.found
        else numbers.cutoff(step, decision.analysis.primary.units)
    )
    is_all = all(each[0].round_to or each[0].groups for each in decision.steps)
    tried = "We tried" if is_all else "Where we searched, we tried"
    return f"{tried} only whole numbers." if step == 1 else f"{tried} only multiples of {spelled}."


def _weighing(decision: Decision) -> str:
    """It names the action where the word for a false alarm does not. Empty with no cost ratio."""
    if (stated := decision.choice.step.stated) is None:
        return ""
    said = costs_sentence(stated, words_of(decision))
    if len({words_of(each)("{alarms}") for each in decision.each_step}) == len(decision.steps):
        return said
    return f"For “{decision.choice.action}”, {said[0].lower()}{said[1:]}"


def reasons(decision: Decision) -> dict[str, str]:
    """In the order in which they are read."""
    choice, steps = decision.choice, decision.each_step
    if choice.row_costs:
        return {"preference": stated_costs(decision), "rule": own_cutoffs(decision)}
    rules = [each.cutoff.rule for each in steps]
    said = [_step_reason(each) for each in steps]
    if len(steps) > 2:
        said = [
            of_step(x, _by_targets(x)) if x.cutoff.rule.targets else _step_reason(x) for x in steps
        ]
    if [x.rules_out for x in rules] == [True, False] and rules[1].targets and not decision.found:
        said = [_all_by_targets(decision)]
    weighed = [_weighing(each) for each in steps if each.cutoff.definition.basis != "preference"]
    if choice.second_test:
        pairs = zip(said, rules, strict=False)
        said = [x for x, rule in pairs if rule.definition.basis != "preference"]
        is_estimated = any(each.definition.recalibrates for each in rules)
        estimated = "We estimated the scores that carry those risks." * is_estimated
        weighed = [joined(_second_test(decision), estimated)]
    by = choice.by and any(
        each.cutoff.groups and each.cutoff.definition.is_fitted for each in steps
    )
    return {
        "rule": joined(*said, _typed(decision)),
        "groups": f"We looked for a separate cut-off in each {column_name(choice.by.column)} group."
        if by and choice.by
        else "",
        "rounding": rounding(decision),
        "preference": joined(*dict.fromkeys(weighed)),
    }
