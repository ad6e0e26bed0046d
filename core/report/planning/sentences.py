"""How large the next study should be, and whether it is worth doing."""

import math
from collections.abc import Iterator

from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import TIE
from cutline.core.decision.comparing.groups import FEW
from cutline.core.decision.decision import Decision
from cutline.core.decision.planning.precision import needs, slope_as_seen
from cutline.core.decision.planning.targets import TargetNeed, target_needs
from cutline.core.decision.planning.value import value_of
from cutline.core.decision.sites.results import FEW_SITES
from cutline.core.report.policies.steps import for_each_step
from cutline.core.report.sites.sentences import site_noun
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import Words, joined

NAMES = {
    "oe_ratio": "observed over expected",
    "calibration_slope": "the calibration slope",
    "auroc": "AUROC",
    "standardized_net_benefit": "standardised net benefit",
}
_RATES = {"sensitivity": "sensitivity", "specificity": "specificity", "ppv": "PPV", "npv": "NPV"}
NEGLIGIBLE, SMALL_LEAD = 0.1, 1.0
"""Net benefits, in cases for each base of people."""


def target_name(need: TargetNeed) -> str:
    name = f"{_RATES[need.measure]} of at least {numbers.threshold(need.bound, True)}"
    return name + " in every group" * need.in_every_group


def _people(words: Words, people: float, cases: float) -> str:
    return words(
        "{size}, about {count} of them with {condition}",
        size=words.counted(people, "individual"),
        count=numbers.count(cases),
    )


def size_needed(decision: Decision) -> str:
    """The largest that any measure needs."""
    every = (*needs(decision), slope_as_seen(decision))
    # The formulas are for large samples.
    known = [each for each in every if each and each.cases >= FEW]
    if not known:
        return ""
    most = max(known, key=lambda each: each.people)
    size = _people(words_of(decision), most.people, most.cases)
    return f"To check the model precisely, the next study needs {size}."


def size_for_targets(decision: Decision) -> str:
    """For the target that takes the most people."""
    found = [each for each in target_needs(decision) if not math.isnan(each.fewest.people)]
    if not found:
        return ""
    words, unsure = words_of(decision), [x for x in found if math.isnan(x.to_confirm.people)]
    if unsure:
        need = max(unsure, key=lambda each: each.fewest.people)
        target = f"the target of {target_name(need)}"
        said = (
            f"This study shows too little margin over {target} to plan one that would confirm it."
        )
        if need.seen < need.bound - TIE:
            said = f"This study missed {target}, so we cannot plan one that would confirm it."
        fewest = _people(words, need.fewest.people, need.fewest.cases)
        return f"{said} Even a rule that makes no error would take {fewest}."
    need = max(found, key=lambda each: each.to_confirm.people)
    size = _people(words, need.to_confirm.people, need.to_confirm.cases)
    return f"To be sure of {target_name(need)} takes {size}."


def worth(decision: Decision) -> str:
    """What a further study would do for this decision."""
    if (value := value_of(decision)) is None or decision.comparison is None:
        return ""
    words, volume = words_of(decision), decision.choice.volume
    if decision.comparison.evpi * words.base < NEGLIGIBLE:
        return words(
            "More data would add almost nothing to this decision: under {least} {cases} found "
            "{per}, however large the study.",
            least=NEGLIGIBLE,
        )
    chance = numbers.chance(value.chance_of_change)
    is_ahead = decision.comparison.best is decision.comparison.policies[0]
    said = words(
        "The chance that a study of {size} {changes} is {chance}. On average it would "
        "be worth {amount} more {cases} found {per}",
        changes="changes the choice" if is_ahead else "changes which choice is ahead",
        size=words.counted(value.people, "individual", "more"),
        chance=f"about {chance}" if chance[0].isdigit() else chance,
        amount=numbers.rough_amount(value.net_benefit * words.base),
    )
    yearly = volume and f", or {numbers.rough_amount(value.net_benefit * volume)} a year"
    mix = words(
        "That is for a study like this one, in which {share} have {condition}.",
        share=numbers.percent(decision.sample.totals.prevalence),
    )
    return joined(f"{said}{yearly or ''}.", mix * bool(decision.choice.settings.prevalence))


def _more_sites(decision: Decision) -> str:
    if not 1 < len(decision.analysis.sites) < FEW_SITES:
        return ""
    site = site_noun(decision)
    return f"To learn how it does at a new {site}, add {site}s rather than people."


def what_to_do(decision: Decision) -> str:
    """For a verdict that is too close to call."""
    comparison = decision.comparison
    if comparison is None or not comparison.contenders:
        return ""
    words, best = words_of(decision), comparison.best
    lead = best.corrected - min(each.corrected for each in comparison.contenders)
    pick = "Take whichever is simpler."
    if lead * words.base >= SMALL_LEAD:
        pick = f"“{words.policy_title(best.name, best.kind)}” is the most likely to be best."
    is_slight = comparison.evpi * words.base < NEGLIGIBLE
    return joined(worth(decision), pick * is_slight, _more_sites(decision))


def close_call_advice(decision: Decision) -> Iterator[Caveat]:
    """For the window, whose panel already names the policies that are close."""
    if not decision.choice.second_test and (advice := what_to_do(decision)):
        assert decision.comparison is not None
        is_slight = decision.comparison.evpi * words_of(decision).base < NEGLIGIBLE
        yield Caveat("close-call", "It is too close to call", advice, "" if is_slight else "plan")


def _why_no_worth(decision: Decision) -> str:
    """If a size was asked about, and no cut-off has an answer."""
    if not decision.choice.more or any(map(value_of, decision.each_step)):
        return ""
    if decision.choice.row_costs:
        why = "that is not worked out for costs by row"
    elif all(each.comparison is None for each in decision.each_step):
        why = "that needs a single cost ratio"
    else:
        why = "that needs the bootstrap, which was not run"
    more = words_of(decision).counted(decision.choice.more, "individual", "more")
    return f"We cannot say what a study of {more} is worth, since {why}."


def next_study(decision: Decision) -> str:
    sizes = size_needed(decision := decision.at_step(0)), size_for_targets(decision)
    worths = for_each_step(decision, worth), _why_no_worth(decision)
    return joined(*sizes, *worths, _more_sites(decision))
