"""A cut-off or a model that was fitted to the rows it is judged on, or without regard to costs."""

import math
from collections.abc import Iterator

from cutline.core.data.caveat import Caveat
from cutline.core.decision.choice import Criterion
from cutline.core.decision.comparing.alternatives import chosen
from cutline.core.decision.comparing.equivalent import fitted_matches
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import RuleChoice
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.evidence.candidates import NET_BENEFIT
from cutline.core.report.tables.candidate_tables import optimism_sentence, simpler_rule_sentence
from cutline.core.report.text import numbers, quantities, sentences
from cutline.core.report.text.people import Wording, words_of
from cutline.core.report.text.targets import bound_phrase
from cutline.core.report.text.words import joined, listed

# By whether a miss is the worse error, or None if they are equal.
_IMPLIED = {
    True: "It acts as if missing {a_case} were {ratio} times as bad as {a_alarm}.",
    False: "It acts as if {a_alarm} were {ratio} times as bad as missing {a_case}.",
    None: "It acts as if missing {a_case} were no worse than {a_alarm}.",
}


def _how_found(rule: RuleChoice, words: Wording) -> str:
    if rule.bound is None or rule.is_compound:
        return f"by the method “{sentences.rule_title(rule)}”"
    bounds = (None, rule.bound) if rule.definition.is_ceiling else (rule.bound, None)
    does = bound_phrase(words, Criterion(rule.definition.measure, *bounds), words.base)
    return f"if you aim for a rule that {'almost certainly ' * rule.is_sure}{does}"


def optimistic(decision: Decision) -> Iterator[Caveat]:
    matches, words = fitted_matches(decision), words_of(decision)
    if matches:
        cutoff = matches[0].cutoff
        title = "Confirm where the cut-off came from"
        message = words(
            "It is also what this study's data give {how}. If it was picked that way, expect "
            "slightly worse results elsewhere. If it came from a guideline, ignore this.",
            how=_how_found(cutoff.rule, words),
        )
    elif decision.cutoffs and decision.is_optimistic(decision.cutoff):
        cutoff, title = decision.cutoff, "The cut-off was chosen and checked on the same {people}"
        if not decision.choice.is_one_cutoff or math.isinf(cutoff.level):
            title = "The rule was chosen and checked on the same {people}"
        message = "It may do a little worse on others."
    else:
        return
    advice = joined(_expected_drop(decision, cutoff), "Confirm it on other data.")
    yield Caveat("optimistic-choice", words(title), message, "cutoffs", advice)


def _expected_drop(decision: Decision, cutoff: Cutoff) -> str:
    """If every step is fitted, the warning is of the whole rule, and gives each one's figure."""
    words, steps = words_of(decision), [] if decision.approximate else decision.each_step
    optimisms = {"": decision.optimism(0, cutoff)}
    if steps[1:] and all(decision.is_optimistic(each.cutoff) for each in steps):
        named = zip(decision.choice.actions[1:], steps, strict=True)
        optimisms = {f" for “{name}”": each.optimism(0, each.cutoff) for name, each in named}
    drops = [
        words("{drop} {per} lower{where}", drop=numbers.rough_amount(x * words.base), where=where)
        for where, x in optimisms.items()
        if not math.isnan(x)
    ]
    return f"Expect its net benefit to be {listed(drops)}." if drops else ""


def optimistic_pick(decision: Decision) -> Iterator[Caveat]:
    analysis = decision.analysis
    names = [candidate.name for candidate in analysis.cohort.candidates]
    if analysis.primary.name in names and not analysis.is_split:
        title = "The model was picked and checked on the same {people}"
        if quantities.selection_metric(decision) is None:
            title = "The model may have been picked and checked on the same {people}"
        message = f"It was one of {len(names):,} tried, so it is likely to do worse on others."
        advice = "Pick on one part of the data and report on another."
        advice = joined(optimism_sentence(decision), advice)
        yield Caveat("optimistic-choice", words_of(decision)(title), message, "import", advice)


def picked_by_simpler_rule(decision: Decision) -> Iterator[Caveat]:
    if quantities.selection_metric(decision) is NET_BENEFIT and (
        message := simpler_rule_sentence(decision)
    ):
        title = "Another candidate may do better under this rule"
        advice = "Name the best few as scores, to compare them under the whole rule."
        yield Caveat("picked-by-simpler-rule", title, message, "models", advice)


def cost_blind(decision: Decision) -> Iterator[Caveat]:
    """Also for a typed cut-off, if every fitted rule that gives it ignores the costs."""
    rules = fitted_matches(decision) or ([chosen(decision)] if decision.cutoffs else [])
    if not rules or any(each.rule.definition.basis != "cost-blind" for each in rules):
        return
    message = "It weighs the two errors in a way that nobody chose."
    if (implied := rules[0].implied_ratio) > 0:
        ratio = numbers.short(max(implied, 1 / implied), 2)
        message = words_of(decision)(_IMPLIED[None if ratio == "1" else implied > 1], ratio=ratio)
    title = "The cut-off ignores what the errors cost"
    if decision.cutoff.rule != rules[0].rule:
        title = f"The cut-off is that of “{rules[0].rule.definition.title}”, which ignores costs"
    advice = "Unless you agree, set the cut-off by your costs."
    yield Caveat("cost-blind-rule", title, message, "cutoffs", advice)
