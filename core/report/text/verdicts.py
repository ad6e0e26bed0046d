"""Sentences on whether the model beats the other policies: at one cost ratio, and over a range."""

import math

from cutline.core.decision.comparing.comparison import Competitor
from cutline.core.decision.comparing.ratio_sweep import RatioRange, RatioSweep
from cutline.core.decision.decision import Decision
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import DEFAULT_POLICIES, Words, joined, listed

# By whether the primary model is in the running, or else is the same as a default policy.
_CLOSE_CALL = {
    True: "Picking {pick} is unlikely to lose more than {loss} {cases} found {per}: "
    "it is too close to call between {names}.",
    False: "Picking {pick} is unlikely to lose more than {loss} {cases} found {per}: "
    "it is too close to call between {names}, but {ours} is unlikely to be best.",
}
SMALLEST_LOSS = 0.1
# These three are keyed by who leads in a range of cost ratios: see `_leaders`.
_CAPTIONS = {
    "unknown": ("no estimate", ""),
    "several": ("too close to call: {names}", "too close to call", "too close", "close"),
    "default": ("best to {verb:{names}}", "{verb:{names}}", "{names}"),
    "one": ("{names} is the best policy", "{names} is best", "{names}"),
}
_WHOLE_RANGE = {
    "unknown": "At all cost ratios from {low} to {high}, there is no estimate.",
    "several": "At all cost ratios from {low} to {high}, it is too close to call: {names}.",
    "default": "At all cost ratios from {low} to {high}, it is best to {verb:{names}}.",
    "one": "At all cost ratios from {low} to {high}, {names} is the best policy.",
}
_PART_OF_RANGE = {
    "unknown": "from {low} to {high} there is no estimate",
    "several": "from {low} to {high} it is too close to call: {names}",
    "default": "from {low} to {high} it is best to {verb:{names}}",
    "one": "from {low} to {high} {names} is the best policy",
}


def certainty(decision: Decision) -> str:
    """How sure it is which policy has the highest net benefit."""
    comparison = decision.comparison
    if comparison is None or comparison.chances is None or not decision.point.is_estimable:
        return ""
    if comparison.rival is not None:
        return close_call(decision)
    ours, best, words = comparison.policies[0], comparison.best, words_of(decision)
    if best is ours:
        if len(comparison.policies) == 3:
            return "Using the model is clearly better than acting on everyone or on no one."
        return f"This is clearly the best of the {len(comparison.policies)} choices."
    template = "At these costs, “{name}” is clearly better than this rule."
    if best.kind in DEFAULT_POLICIES:
        template = "At these costs, it is clearly best to {verb:{name}}."
    return words(template, name=best.name)


def close_call(decision: Decision) -> str:
    """What a wrong pick would cost. Empty if one policy is clearly best.

    It quotes no chance of being best, which among near-equal policies flatters the leader.
    """
    comparison, words = decision.comparison, words_of(decision)
    if comparison is None or not (close := comparison.contenders):
        return ""
    ours = comparison.policies[0]
    pick = ours if ours in close else comparison.best

    def name(policy: Competitor) -> str:
        is_only_model = policy is ours and len(decision.cutoffs) == 1
        return "the model" if is_only_model else f"“{words.policy(policy.name, policy.kind)}”"

    loss = max(comparison.regret(pick) * words.base, SMALLEST_LOSS)
    only_models = all(each.kind == "model" for each in close)
    return "Using a model is clearly worthwhile. " * only_models + words(
        _CLOSE_CALL[pick is ours or ours.is_redundant],
        pick=name(pick),
        loss=numbers.amount(loss),
        names=listed([name(each) for each in close[:3]] + ["others"] * (len(close) > 3)),
        ours=name(ours),
    )


def value_of_more_data(decision: Decision) -> str:
    """The expected value of perfect information."""
    comparison, words = decision.comparison, words_of(decision)
    if comparison is None or math.isnan(comparison.evpi):
        return ""
    amount = "under 0.1" if comparison.evpi * words.base < 0.1 else words.amount(comparison.evpi)
    return words("Unlimited data would add {amount} {per} to the net benefit.", amount=amount)


def _leaders(span: RatioRange, words: Words, single_model: bool) -> tuple[str, str]:
    """The key of the templates for a range, and the names of its best policies."""
    names = [
        "the model" if each.kind == "model" and single_model else words.policy(each.name, each.kind)
        for each in span.leaders
    ]
    if len(names) != 1:
        return "several" if names else "unknown", listed(names, "or")
    (leader,) = span.leaders
    return ("default", leader.name) if leader.kind in DEFAULT_POLICIES else ("one", names[0])


def range_captions(span: RatioRange, words: Words, single_model: bool) -> list[str]:
    """The longest first; a view takes the first that fits."""
    key, names = _leaders(span, words, single_model)
    return [words(caption, names=names) for caption in _CAPTIONS[key]]


def range_verdict(decision: Decision, sweep: RatioSweep) -> str:
    """Which policy is best where in the plausible range. Empty if none was given."""
    if decision.choice.step.plausible is None:
        return ""
    low, high = (float(each.ratio) for each in decision.choice.step.plausible)
    ranges, words = sweep.within(low, high), words_of(decision)

    def edge(ratio: float) -> str:
        return numbers.ratio(ratio) if ratio in (low, high) else numbers.rough_ratio(ratio)

    # A range narrower than one step of the sweep's grid is left out.
    ranges = tuple(each for each in ranges if each.high > 1.1 * each.low) or ranges[:1]
    templates, parts = _WHOLE_RANGE if len(ranges) == 1 else _PART_OF_RANGE, []
    for span in ranges:
        key, names = _leaders(span, words, len(decision.cutoffs) == 1)
        start = edge(low if span is ranges[0] else span.low)
        end = edge(high if span is ranges[-1] else span.high)
        parts.append(words(templates[key], low=start, high=end, names=names))
    verdict = parts[0] if len(ranges) == 1 else f"At cost ratios {'; '.join(parts)}."
    is_resampled = decision.analysis.settings.bootstrap
    return verdict if is_resampled else joined(verdict, "This makes no allowance for chance.")
