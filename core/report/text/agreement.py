"""What a disagreement about the costs comes to, in people."""

import math
from collections.abc import Sequence

from cutline.core.data.caveat import Caveat
from cutline.core.decision.choice import Stakeholder
from cutline.core.decision.comparing.alternatives import (
    Alternative,
    Unavailable,
    available,
    chosen,
    for_preference,
)
from cutline.core.decision.comparing.dissent import disagrees
from cutline.core.decision.comparing.views import (
    decision_under,
    disputed,
    flagged_by_only_one,
    for_stakeholders,
)
from cutline.core.decision.decision import Decision
from cutline.core.decision.elicitation import Span
from cutline.core.policy.preference import LIMIT, Preference
from cutline.core.report.policies.steps import for_each_step
from cutline.core.report.text import numbers
from cutline.core.report.text.people import cell_texts, difference_in_people, whole_people, words_of
from cutline.core.report.text.words import joined, listed

Ends = list[Alternative | Unavailable]
# By how many people the two cut-offs treat differently.
_BETWEEN = {
    "none": "{views} lead to the same decision for everyone.",
    "slight": "{views} lead to the same decision for almost everyone.",
    "some": "{views} lead to a different decision for {disputed} in every {base:,}. "
    "Only {higher} would {verb:them}, which means {change}.",
}
_BOTH_WAYS = (
    "{views} lead to a different decision for {disputed} in every {base:,}. Each would {verb:some} "
    "whom the other would not. On balance, going with {higher} means {change}."
)


def _between(decision: Decision, ends: Ends, views: str, higher: str) -> str:
    """From the end that flags fewer. Empty if either gives no cut-off, or no counts."""
    shares = [each.point.shares for each in available(ends)]
    if len(shares) < 2 or any(math.isnan(each.tp + each.fp) for each in shares):
        return ""
    words = words_of(decision)
    fewer, more = (whole_people(each, words.base) for each in shares)
    change = difference_in_people(shares[1], shares[0], words)
    differing = abs(more.tp - fewer.tp) + abs(more.fp - fewer.fp)
    share, template = flagged_by_only_one(decision, *available(ends)), _BETWEEN[change.size]
    if (share - abs(shares[1].flagged - shares[0].flagged)) * words.base >= 1:
        differing, template = round(share * words.base), _BOTH_WAYS
    told = words(
        template,
        views=views,
        higher=higher,
        disputed=words.counted(differing, "person"),
        base=words.base,
        change=change,
    )
    return joined(told, _yearly(decision, differing / words.base))


def _yearly(decision: Decision, share: float) -> str:
    yearly = float(f"{share * (decision.choice.volume or 0):.2g}")
    counted = words_of(decision).counted(round(yearly), "person")
    return f"They differ on about {counted} a year." * (yearly >= 1)


def _between_ratios(decision: Decision, span: Span, views: str, higher: str) -> str:
    return _between(decision, [for_preference(decision, each) for each in span], views, higher)


def _between_rules(decision: Decision) -> str:
    """For views that need not be in any order: the people on whom they are not all agreed."""
    views = decision.choice.stakeholders
    rules = [(x.name, y) for x in views if isinstance(y := decision_under(decision, x), Decision)]
    if len(rules) < 2:
        return ""
    named = f"The views of {listed([f'“{name}”' for name, _ in rules])}"
    named = named if len(rules) < len(views) else "The views"
    shares = disputed(decision, (rule for _, rule in rules))
    words, share = words_of(decision), float(shares.flagged)
    if not (people := round(share * words.base)):
        return words(_BETWEEN["slight" if share else "none"], views=named)
    told = "{views} lead to a different decision for {people} in every {base:,}"
    cases = "" if math.isnan(shares.tp) else cell_texts(shares, words.base)["tp"]
    told += ", including {cases_among} with {condition}." if cases else "."
    return joined(
        words(
            told,
            views=named,
            people=words.counted(people, "person"),
            base=words.base,
            cases_among={"0": "none", "<1": "fewer than 1"}.get(cases, cases),
        ),
        "They agree about everyone else.",
        _yearly(decision, share),
    )


def disagreement(decision: Decision) -> str:
    """What the stakeholders' views come to. Empty with under two, unless one rejects the rule."""
    against = [f"“{each.name}”" for each in decision.choice.stakeholders if each.rejects]
    rejection = f"{listed(against)} would rather not use the rule at all."
    return joined(rejection * bool(against), _between_views(decision))


def _are_larger_rules(views: Sequence[Stakeholder]) -> bool:
    return any(x.steps[1:] or x.by or x.pathway for each in views if (x := each.whole))


def _between_views(decision: Decision) -> str:
    views = decision.choice.stakeholders
    # Of three pathways, no two need be the furthest apart.
    are_unordered = decision.choice.pathway and len(views) > 2
    if _are_larger_rules(views) or decision.choice.second_test or are_unordered:
        return _between_rules(decision)
    return for_each_step(decision, _at_one_step)


def _at_one_step(decision: Decision) -> str:
    """Between those who would flag the fewest and the most."""
    views = decision.choice.stakeholders
    found = sorted(
        (float(each.point.shares.flagged), view.preference or Preference.of_ratio(1), at, each)
        for at, (view, each) in enumerate(zip(views, for_stakeholders(decision), strict=True))
        if isinstance(each, Alternative)
    )
    if len(found) < 2:
        return ""
    low, high = views[found[0][2]], views[found[-1][2]]
    template = "The views of “{}” and “{}”"
    if len(found) > 2:
        template = "The views that are furthest apart, those of “{}” and “{}”,"
    named = template.format(low.name, high.name)
    return _between(decision, [found[0][3], found[-1][3]], named, f"“{high.name}”")


def against_present(decision: Decision) -> str:
    """For a lone view of one cut-off, against the choice on screen. Otherwise empty."""
    choice = decision.choice
    if len(choice.stakeholders) != 1 or not (choice.is_one_cutoff and choice.is_chosen):
        return ""
    (view,), (theirs,), ours = choice.stakeholders, for_stakeholders(decision), chosen(decision)
    if not isinstance(theirs, Alternative) or _are_larger_rules(choice.stakeholders):
        return ""
    named = f"Your choice and the view of “{view.name}”"
    if theirs.point.shares.flagged < ours.point.shares.flagged:
        return _between(decision, [theirs, ours], named, "you")
    return _between(decision, [ours, theirs], named, f"“{view.name}”")


def over_range(decision: Decision) -> str:
    """Between the two ends of the plausible range. Empty unless costs set the cut-off."""
    span = decision.choice.step.plausible
    if span is None or decision.cutoff.definition.basis != "preference":
        return ""
    return _between_ratios(decision, span, "The two ends of the range", "those at the higher end")


def if_doubled(decision: Decision) -> str:
    """An example of a disagreement, from the stated cost ratio. Empty without one."""
    stated = decision.choice.step.stated
    if stated is None or 2 * stated.ratio > LIMIT or decision.choice.second_test:
        return ""
    double = Preference(2 * stated.ratio)
    ours, theirs = numbers.ratio(stated.ratio), numbers.ratio(double.ratio)
    views = f"For example, your ratio of {ours} and a colleague's of {theirs}"
    return _between_ratios(decision, (stated, double), views, "your colleague")


def differing_views(
    decision: Decision, acted_on: str = "", *, is_decided: bool = True
) -> tuple[Caveat, ...]:
    """For whoever signs. `acted_on` is "everyone" or "no one" if the rule was rejected for that."""
    views = decision.choice.stakeholders if decision.cutoffs else ()
    if not (differing := [each for each in views if disagrees(decision, each, acted_on)]):
        return ()
    verb = "disagree" if is_decided else "would choose another rule"
    title, which = f"Some of those whom we consulted {verb}", f"{len(differing)} of them"
    if len(differing) == len(views):
        title = f"Those whom we consulted {verb}{' with us' * is_decided}"
        which = "each" if views[1:] else "it"
    recorded = f"{len(views)} views" if views[1:] else "one view"
    leads_to = "a different decision" if acted_on else "a different rule"
    message = f"We recorded {recorded}, and {which} would lead to {leads_to}."
    if against := sum(each.rejects for each in differing):
        who = "That person" if not views[1:] else f"{against} of them"
        if against == len(differing):
            message = f"We recorded {recorded}."
        message = f"{message} {who} would rather not use the rule at all."
    return (Caveat("views-differ", title, message),)
