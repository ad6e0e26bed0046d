"""What was decided, and why. Only what somebody stated is given as a reason."""

import math

from cutline.core.decision.choice import Criterion
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.rules.targets import RULING_OUT
from cutline.core.policy.preference import Preference
from cutline.core.report.alerts.sentences import capacity_reason
from cutline.core.report.overview.effects import people_shown, whom
from cutline.core.report.policies import conditions
from cutline.core.report.policies import reasons as policy_reasons
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import words_of
from cutline.core.report.text.preferences import balance_sentence, costs_sentence, risk_in_words
from cutline.core.report.text.quantities import miscalibration
from cutline.core.report.text.targets import bound_phrase
from cutline.core.report.text.words import Words, joined

_MISSED_IN_FUTURE = (
    "We call it a missed {case} when someone is not {participle} and goes on to have {condition} "
    "{horizon}."
)
_ONLY_AN_ESTIMATE = "The rule goes by a predicted risk, which is only an estimate of the true one."
# By whether the target is for ruling out.
_TARGET = {
    True: "Our target is a rule that {target}. Of the cut-offs that met it in "
    "{choosing}{margin}, we took the one with the fewest {alarms}.",
    False: "Our target is a rule that {target}. Of the cut-offs that met it in "
    "{choosing}{margin}, we took the one that finds the most {cases}.",
}


def rule_lines(decision: Decision, model_name: str = "") -> tuple[str, str]:
    """A sentence for each side of the cut-off. The second is empty if all are treated alike."""
    words = words_of(decision)
    if not decision.choice.is_one_cutoff:
        lines = conditions.rule_lines(decision, model_name)
        return "\n".join(lines), conditions.about_unknown_groups(decision)
    if math.isinf(decision.cutoff.level):
        return f"{for_all(words, 'no one' if decision.cutoff.level > 0 else 'everyone')}.", ""
    others = "{Other_verb:everyone else}."
    holds = condition(decision, decision.printed.threshold, model_name)
    return (
        words("{Verb} if {holds}.", holds=holds),
        words(others if words.names_both_sides else "Do not {verb:anyone else}."),
    )


def for_all(words: Words, whom: str) -> str:
    """As in "Admit everyone". `whom` is "everyone" or "no one"."""
    return words.policy_title(whom, whom)


def condition(decision: Decision, threshold: float, model_name: str) -> str:
    """As in "the ADNEX risk is 10% or more"."""
    units, name = decision.analysis.primary.units, conditions.score_name(decision, model_name)
    if sentences.is_test_result(decision):
        result = "negative" if units.lower_is_positive else "positive"
        return f"{'the test' if name in ('test', 'the score') else name} is {result}"
    return f"{name} is {conditions.reaching(threshold, units)}"


def reasons(decision: Decision) -> dict[str, str]:
    """The sentences on the costs and on the cut-off, in the order in which they are read."""
    if not decision.choice.is_one_cutoff or decision.cutoff.rule.is_compound:
        said = policy_reasons.reasons(decision) | {"harm": _harm(decision)}
    else:
        said = _one_cutoff_reasons(decision) | {"rounding": policy_reasons.rounding(decision)}
    return said | {"capacity": capacity_reason(decision)}


def _harm(decision: Decision) -> str:
    if not (decision.choice.harm and decision.choice.stated):
        return ""
    words = words_of(decision)
    return words(
        "We {count} as a harm, equal to {missed} missed in {whom}.",
        count="also count the first test"
        if decision.choice.second_test
        else "count the test itself",
        missed=words.counted(decision.choice.harm * people_shown(decision), "case"),
        whom=whom(decision),
    )


def _one_cutoff_reasons(decision: Decision) -> dict[str, str]:
    stated, words = decision.choice.step.stated, words_of(decision)
    by_costs = decision.cutoff.definition.basis == "preference"
    if stated is None:
        return {"rule": "" if by_costs else _not_by_costs(decision)}
    costs, harm = costs_sentence(stated, words), _harm(decision)
    if stated.is_risk:
        costs = words(
            "We judge that anyone whose risk is {risk} or more should be {participle}. That "
            "counts one missed {case} as about {ratio} {alarms}.",
            risk=risk_in_words(stated.risk),
            ratio=numbers.short(float(stated.ratio), 2),
        )
    if horizon := description_of(decision.analysis).horizon:
        costs = joined(words(_MISSED_IN_FUTURE, horizon=horizon), costs)
    is_fixed_risk = decision.cutoff.rule == FIXED and decision.analysis.primary.units.is_risk
    is_implied = is_fixed_risk and float(stated.risk) == decision.cutoff.threshold
    if is_implied and not decision.choice.step.elicitation:
        implied = words(
            "It amounts to counting one missed {case} as about {ratio} {alarms}.",
            ratio=numbers.short(float(stated.ratio), 2),
        )
        costs = joined(implied, words(_MISSED_IN_FUTURE, horizon=horizon) if horizon else "")
        return {"rule": "The cut-off is a fixed number.", "preference": costs, "harm": harm}
    if not by_costs:
        return {"rule": _not_by_costs(decision), "preference": costs, "harm": harm}
    return {"preference": costs, "rule": _by_costs(decision, stated), "harm": harm}


def _by_costs(decision: Decision, stated: Preference) -> str:
    rule = decision.cutoff.definition
    if math.isinf(decision.cutoff.level) or decision.cutoff.uncapped:
        return ""
    if rule.maximises:
        where = " in {choosing}" * decision.analysis.is_split
        said = f"On that view, this cut-off did best of all those that were tried{where}."
        return words_of(decision)(said)
    words, units = words_of(decision), decision.analysis.primary.units
    fitted = words(
        "We estimate that a predicted risk of {cutoff} really means {risk}, and set the cut-off "
        "there."
        if units.is_risk
        else "We estimate that a score of {cutoff} carries that risk, so the cut-off is there.",
        risk=risk_in_words(stated.risk),
        cutoff=numbers.cutoff(decision.printed.threshold, units),
    )
    if decision.cutoff.round_to:
        fitted = "We estimated the score that carries that risk, and took a round one near it."
    is_apart = rule.recalibrates or miscalibration(decision) is not None
    balance = "" if stated.is_risk else balance_sentence(stated, words, is_true=is_apart)
    return joined(balance, fitted if rule.recalibrates else _ONLY_AN_ESTIMATE * is_apart)


def _not_by_costs(decision: Decision) -> str:
    rule, words = decision.cutoff.rule, words_of(decision)
    if sentences.is_test_result(decision):
        return "The test only says yes or no, so there was no cut-off to choose."
    if rule.bound is not None:
        measure = rule.definition.measure
        bounds = (None, rule.bound) if measure == "flagged" else (rule.bound, None)
        target = bound_phrase(words, Criterion(measure, *bounds), words.base)
        sure = numbers.threshold(decision.analysis.settings.confidence, True)
        margin = " by a safe margin" * rule.definition.is_sure
        return joined(
            words(_TARGET[measure in RULING_OUT], target=target, margin=margin),
            f"That margin makes us {sure} sure of the target." * rule.definition.is_sure,
        )
    if rule.definition.is_fitted:
        return (
            f"The cut-off comes from a formula ({rule.definition.title}), which takes no account "
            "of what the two errors cost."
        )
    return "The cut-off is a fixed number, and does not depend on costs or a target."


def exact_rule(decision: Decision) -> str:
    """In the file's own columns and units, ready to deploy."""
    if decision.choice.is_one_cutoff:
        return sentences.exact_rule(decision)
    return conditions.exact_rule(decision.at_step(0))
