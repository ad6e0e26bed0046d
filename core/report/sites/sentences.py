"""What a new site can expect, and the warnings about sites."""

import math
from collections.abc import Iterator, Sequence

from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import Estimate
from cutline.core.data.small_groups import POOLED
from cutline.core.decision.comparing.groups import FEW, GroupResult
from cutline.core.decision.decision import Decision
from cutline.core.decision.sites.results import FEW_SITES, sites_of
from cutline.core.report.policies.steps import for_each_step, of_step
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.quantities import bounds_on
from cutline.core.report.text.verdicts import without_rule
from cutline.core.report.text.words import joined, listed

LIKELY = 0.8
"""A lower chance of being useful at a new site gets a warning."""
MOST_NAMED = 6
_KINDS = ("hospital", "clinic", "centre", "center", "practice")


def site_noun(decision: Decision) -> str:
    """The column's own word for a site, if it is a usual one."""
    column = decision.analysis.cohort.factors[0].column.casefold()
    return next((each for each in _KINDS if each in column), "site")


def _count(decision: Decision, sites: int) -> str:
    return f"{sites:,} {site_noun(decision)}{'s' * (sites != 1)}"


def _between(share: Estimate, bounds: numbers.Bounds) -> str:
    """As a range, with enough digits that neither end is rounded onto a target."""

    def shown(end: float) -> str:
        is_near = any(round(end, 2) == round(each, 2) or min(end, each) >= 0.995 for each in bounds)
        return numbers.percent(end, bounds=bounds) if is_near else numbers.chance(end)

    low, high = map(shown, (share.low, share.high))
    return f"{low} to {high}" if low != high else f"about {low}" if low[0].isdigit() else low


def expectation(decision: Decision) -> str:
    """The range of the rule's results at a new site."""
    if (sites := sites_of(decision)) is None or not sites.has_cutoff or sites.flags_all_or_none:
        return ""
    found, spared = (sites.summary(key).at_new_site for key in ("sensitivity", "specificity"))
    words, site = words_of(decision), site_noun(decision)
    if sites.has_own_rules:
        return f"The rule differs from {site} to {site}, so it says nothing of a new one."
    if not (found.has_interval and spared.has_interval):
        return words(
            "What a new {site} can expect is not known: that takes three {site}s with {cases} and "
            "three with other {people}{followed}.",
            site=site,
            followed=", all followed for long enough" * bool(sites.unjudged),
        )
    template = (
        "At a new {site} like the {count:,} studied, expect the rule to find {found} of the "
        "{cases}. Of those without {condition}, {spared} would {be_spared}."
    )
    is_named = words.names_both_sides and not words.step
    return words(
        template,
        site=site,
        count=len(decision.analysis.sites),
        found=_between(found, bounds_on(decision, "sensitivity")),
        spared=_between(spared, bounds_on(decision, "specificity")),
        be_spared=words("be {other_participle}" if is_named else "not be {participle}"),
    )


def at_stated_prevalence(decision: Decision) -> str:
    """As in " with a prevalence of 15%". Empty if none was stated."""
    stated = decision.choice.settings.prevalence
    return f" with a prevalence of {numbers.threshold(stated, True)}" if stated else ""


def _own_prevalence(decision: Decision) -> str:
    if not (stated := decision.choice.settings.prevalence):
        return ""
    return f"That is at the prevalence seen there, not at our {numbers.threshold(stated, True)}."


def usefulness(decision: Decision) -> str:
    if (sites := sites_of(decision)) is None or math.isnan(sites.chance_useful):
        return ""
    if sites.flags_all_or_none:
        return ""
    chance = numbers.chance(sites.chance_useful)
    about = "about " * chance[0].isdigit()
    where = at_stated_prevalence(decision)
    if decision.steps[1:]:
        # After the name of a cut-off, "there" would seem to mean that cut-off.
        where = f"at a new {site_noun(decision)}{where}"
    else:
        where = f"at one{where}" if where else "there"
    return f"The chance that it is worth using {where} is {about}{chance}."


def _named(sites: Sequence[GroupResult]) -> str:
    names = ["the smallest ones together" if x.name == POOLED else f"“{x.name}”" for x in sites]
    rest = len(names) - MOST_NAMED + 1
    return listed(names if len(names) <= MOST_NAMED else [*names[:-rest], f"{rest:,} others"])


def harms(decision: Decision, *, are_warned_of: bool = False) -> str:
    """The sites that did better without the rule, less any that `are_warned_of` elsewhere."""
    if (sites := sites_of(decision)) is None:
        return ""
    site = site_noun(decision)
    if decision.comparison is None:
        unknown = f"Whether it saves anything at each {site} has not been worked out."
        return unknown * bool(decision.choice.row_costs)
    clear = [each for each in sites.behind if each.is_harmed]
    slight = [x for x in sites.behind if not x.is_harmed and x.point.sample.size >= FEW]
    if not (clear or slight):
        is_known = len(sites.shown) > 1 and not sites.flags_all_or_none
        judged = f"of {FEW} people or more" if sites.behind else "studied"
        if sites.unjudged:
            is_known &= sites.unjudged < len(sites.each)
            judged = f"{judged * bool(sites.behind)} that could be judged".strip()
        return f"It did harm at no {site} {judged}." * is_known
    clear = [] if are_warned_of else clear
    also = "also " * bool(clear)
    return joined(
        f"It clearly did more harm than good at {_named(clear)}." * bool(clear),
        f"It {also}fell short at {_named(slight)}, which may be chance." * bool(slight),
        _own_prevalence(decision) * bool(clear or slight),
    )


def against_no_one(decision: Decision) -> str:
    """Empty unless a capacity leaves no other simple policy to compare with."""
    if decision.comparison is None or decision.comparison.can_act_on_all:
        return ""
    return (
        f"At each {site_noun(decision)} the rule is compared only with acting on no one, since "
        "acting on everyone is beyond the capacity."
    )


def _unjudged(decision: Decision) -> str:
    if (sites := sites_of(decision)) is None or not (sites.has_cutoff and sites.unjudged):
        return ""
    return f"At {_count(decision, sites.unjudged)}, follow-up is too short to judge the rule."


def step_verdicts(decision: Decision) -> str:
    """Whether the selected step helps at each site."""
    said = of_step(decision, joined(usefulness(decision), harms(decision)))
    return said and joined(said, against_no_one(decision))


def at_new_site(decision: Decision, warnings: Sequence[Caveat] = ()) -> str:
    """For the whole rule, without what the `warnings` beside it already say."""

    def verdicts(step: Decision) -> str:
        own = {each.code for each in site_harm(step) if _is_among(each, warnings)}
        return joined(
            usefulness(step) * ("sites-differ" not in own),
            harms(step, are_warned_of="site-harm" in own),
        )

    said = for_each_step(decision, verdicts)
    compared = said and against_no_one(decision)
    return joined(expectation(decision), said, compared, _unjudged(decision))


def _is_among(caveat: Caveat, warnings: Sequence[Caveat]) -> bool:
    """Whether or not its title has since come to name a step."""
    return any((x.code, x.message) == (caveat.code, caveat.message) for x in warnings)


def site_harm(decision: Decision) -> Iterator[Caveat]:
    if (sites := sites_of(decision)) is None or decision.comparison is None:
        return
    site = site_noun(decision)
    if harmed := [each for each in sites.behind if each.is_harmed]:
        yield Caveat(
            "site-harm",
            f"The rule does harm at {_count(decision, len(harmed))}",
            joined(
                f"At {_named(harmed)} it is clearly better to {without_rule(decision, harmed)}.",
                _own_prevalence(decision),
            ),
            "sites",
            "Find out what is different there.",
        )
    ours, simple = decision.comparison.policies[0], decision.comparison.best_default
    if sites.chance_useful < LIKELY and ours.corrected > simple.corrected:
        verdict = "may not" if sites.chance_useful >= numbers.UNLIKELY else "probably will not"
        fitted = " and the cut-off was chosen from these same data" * bool(sites.held_out)
        yield Caveat(
            "sites-differ",
            f"It {verdict} help at a new {site}",
            f"Over all the {site}s together, the rule comes out ahead. But {site}s "
            f"can differ{fitted}, so the chance that it is better at a new {site}"
            f"{at_stated_prevalence(decision)} is only "
            f"{numbers.chance(sites.chance_useful, LIKELY)}.",
            "sites",
            "Check it on local data before it is used.",
        )


def few_sites(decision: Decision) -> Iterator[Caveat]:
    if not (decision.analysis.cohort.has_sites and decision.analysis.strata):
        return
    site, count = site_noun(decision), len(decision.analysis.sites)
    if (sites := sites_of(decision)) and sites.are_small:
        yield Caveat(
            "small-sites",
            f"Most {site}s are too small to compare",
            words_of(decision)(
                "They have under {few} {people} with {condition}, or without. So the averages of "
                "AUROC and calibration over them are biased: go by the overall figures.",
                few=FEW,
            ),
            "sites",
            "Join small ones into regions.",
        )
    if count < FEW_SITES:
        yield Caveat(
            "few-sites",
            f"It rests on only {_count(decision, count)}",
            f"That is too few to show how much {site}s differ"
            + (f", and the range for a new {site} is rough." if count > 2 else "."),
            "sites",
            "Check it on local data before it is used.",
        )
