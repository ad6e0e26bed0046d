"""What a disagreement about the costs comes to, in people."""

import math

from cutline.core.decision.comparing.alternatives import Alternative, for_preference
from cutline.core.decision.decision import Decision
from cutline.core.policy.preference import LIMIT, Preference
from cutline.core.report.text import numbers
from cutline.core.report.text.people import difference_in_people, whole_people, words_of
from cutline.core.report.text.words import joined

# By how many people the two cut-offs treat differently.
_BETWEEN = {
    "none": "{views} lead to the same decision for everyone.",
    "slight": "{views} lead to the same decision for almost everyone.",
    "some": "{views} lead to a different decision for {disputed} in every {base:,}. "
    "Only {higher} would {verb:them}, which means {change}.",
}


def _between(decision: Decision, low: Preference, high: Preference, views: str, higher: str) -> str:
    """Empty if either preference gives no cut-off, or no counts."""
    ends = for_preference(decision, low), for_preference(decision, high)
    shares = [each.point.shares for each in ends if isinstance(each, Alternative)]
    if len(shares) < 2 or any(math.isnan(each.tp + each.fp) for each in shares):
        return ""
    words, volume = words_of(decision), decision.choice.volume
    fewer, more = (whole_people(each, words.base) for each in shares)
    change = difference_in_people(shares[1], shares[0], words)
    disputed = abs(more.tp - fewer.tp) + abs(more.fp - fewer.fp)
    told = words(
        _BETWEEN[change.size],
        views=views,
        higher=higher,
        disputed=words.counted(disputed, "person"),
        base=words.base,
        change=change,
    )
    yearly = float(f"{disputed / words.base * (volume or 0):.2g}")
    if yearly < 1:
        return told
    return joined(told, f"They differ on about {words.counted(round(yearly), 'person')} a year.")


def disagreement(decision: Decision) -> str:
    """Between the stakeholders with the lowest and the highest cost ratio. Empty with under two."""
    views = sorted(decision.choice.stakeholders, key=lambda each: each.preference)
    if len(views) < 2:
        return ""
    low, high = views[0], views[-1]
    template = "The views of “{}” and “{}”"
    if len(views) > 2:
        template = "The views that are furthest apart, those of “{}” and “{}”,"
    named = template.format(low.name, high.name)
    return _between(decision, low.preference, high.preference, named, f"“{high.name}”")


def over_range(decision: Decision) -> str:
    """Between the two ends of the plausible range. Empty unless costs set the cut-off."""
    span = decision.choice.step.plausible
    if span is None or decision.cutoff.definition.basis != "preference":
        return ""
    return _between(decision, *span, "The two ends", "those at the higher end")


def if_doubled(decision: Decision) -> str:
    """An example of a disagreement, from the stated cost ratio. Empty without one."""
    stated = decision.choice.step.stated
    if stated is None or 2 * stated.ratio > LIMIT:
        return ""
    double = Preference(2 * stated.ratio)
    ours, theirs = numbers.ratio(stated.ratio), numbers.ratio(double.ratio)
    views = f"For example, your ratio of {ours} and a colleague's of {theirs}"
    return _between(decision, stated, double, views, "your colleague")
