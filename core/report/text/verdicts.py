"""Sentences on whether the model beats the other policies: at one cost ratio, and over a range."""

import math

from cutline.core.data.estimate import TIE
from cutline.core.decision.comparing.comparison import Competitor
from cutline.core.decision.comparing.ratio_sweep import RatioRange, RatioSweep
from cutline.core.decision.decision import Decision
from cutline.core.report.text import numbers
from cutline.core.report.text.people import cell_counts, cell_texts, words_of
from cutline.core.report.text.words import DEFAULT_POLICIES, Words, capital, joined, listed

# By whether it stands in running text, and whether there are costs to name.
_WORTH = {
    (False, False): "Worth {gain} {per} than if you {verb} {whom}.",
    (False, True): "Worth {gain} {per} than if you {verb} {whom}, after counting {costs}.",
    (True, False): "It is worth {gain} {per} than if you {verb} {whom}.",
    (True, True): "It is worth {gain} {per} than if you {verb} {whom}, after counting {costs}.",
}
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
    "default": ("best to {verb} {names}", "{verb} {names}", "{names}"),
    "one": ("{names} is the best policy", "{names} is best", "{names}"),
}
_WHOLE_RANGE = {
    "unknown": "At all cost ratios from {low} to {high}, there is no estimate.",
    "several": "At all cost ratios from {low} to {high}, it is too close to call: {names}.",
    "default": "At all cost ratios from {low} to {high}, it is best to {verb} {names}.",
    "one": "At all cost ratios from {low} to {high}, {names} is the best policy.",
}
_PART_OF_RANGE = {
    "unknown": "from {low} to {high} there is no estimate",
    "several": "from {low} to {high} it is too close to call: {names}",
    "default": "from {low} to {high} it is best to {verb} {names}",
    "one": "from {low} to {high} {names} is the best policy",
}


def meaning(decision: Decision, *, in_prose: bool = False) -> str:
    """The net benefit against the better of acting on everyone and on no one, in people."""
    comparison, words = decision.comparison, words_of(decision)
    if comparison is None:
        return "State a cost ratio to weigh this cut-off against acting on everyone or no one."
    model, default, base = comparison.policies[0], comparison.best_default, words.base
    if math.isnan(model.net_benefit):
        return words("None of those {participle} was followed to the horizon.")
    gain = (model.net_benefit - default.net_benefit) * base
    if abs(gain) <= TIE * base:
        return words("This is no better and no worse than if you {verb} {whom}.", whom=default.name)
    if gain < 0:
        return words(
            "At these costs it is better to {verb} {whom}: this cut-off loses the equivalent of "
            "{loss} {cases} found {per}.",
            whom=default.name,
            loss=numbers.amount(-gain),
        )
    counts, texts = cell_counts(model.shares, base), cell_texts(model.shares, base)
    if default.kind == "everyone":
        worth = words("{count} fewer {alarms}", count=numbers.amount(gain * decision.ratio))
        costs = [f"the {texts['fn']} missed"] if counts["fn"] > 0 else []
    else:
        worth = words("{count} more {cases} found", count=numbers.amount(gain))
        alarms = "the {count} {alarm}" if counts["fp"] == 1 else "the {count} {alarms}"
        costs = [words(alarms, count=texts["fp"])] if counts["fp"] > 0 else []
    if decision.choice.harm:
        costs.append("the test's harm")
    return words(_WORTH[in_prose, bool(costs)], gain=worth, whom=default.name, costs=listed(costs))


def certainty(decision: Decision) -> str:
    """How sure it is which policy has the highest net benefit."""
    comparison = decision.comparison
    if comparison is None or comparison.chances is None or not decision.point.is_estimable:
        return ""
    if comparison.rival is not None:
        return close_call(decision)
    ours, best, count = comparison.policies[0], comparison.best, len(comparison.policies)
    chance = capital(numbers.chance(comparison.chance(ours)))
    if best is ours:
        return f"{chance} likely to be the best of the {count} policies."
    rival = words_of(decision).policy(best.name, best.kind)
    its_chance = numbers.chance(comparison.chance(best))
    if ours.is_redundant:
        return f"“{capital(rival)}” is {its_chance} likely to be the best of the {count} policies."
    return f"{chance} likely to be the best of the {count} policies ({rival}: {its_chance})."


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
    return words(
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
