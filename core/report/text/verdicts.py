"""Sentences on whether the model beats the other policies: at one cost ratio, and over a range."""

import math
from collections.abc import Sequence

from cutline.core.decision.alerts.exceeding import exceeds
from cutline.core.decision.comparing.comparison import Competitor
from cutline.core.decision.comparing.groups import GroupResult
from cutline.core.decision.comparing.ratio_sweep import RatioRange, RatioSweep
from cutline.core.decision.decision import Decision
from cutline.core.report.policies.steps import for_each_step
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import DEFAULT_POLICIES, Words, capital, joined, listed

# By whether the primary model is in the running, or else is the same as a default policy.
_CLOSE_CALL = {
    True: "It is too close to call between {names}. {pick} is unlikely to cost more than {loss} "
    "missed {cases} {per}.",
    False: "It is too close to call between {names}, but {ours} is unlikely to be best. {pick} is "
    "unlikely to cost more than {loss} missed {cases} {per}.",
}
SMALLEST_LOSS = 0.1
# These two are keyed by who leads in a range of cost ratios: see `_leaders`.
_CAPTIONS = {
    "unknown": ("no estimate", ""),
    "which model": (
        "a model is clearly worth using, and it is too close to call between {names}",
        "a model is worth using: {either}",
        "a model helps, unclear which",
        "a model helps",
        "models help",
    ),
    "any model": (
        "too close to call whether {a_model} beats {others}",
        "unclear if {a_model} helps",
        "unclear",
    ),
    "several": ("too close to call between {names}", "too close to call", "unclear"),
    "default": ("best to {verb:{name}}", "{verb:{name}}", "{name}"),
    "one": ("{name} is the best choice", "{name} is best", "{name}"),
}
_OF_PATHWAY = {
    "default": ("better to {verb:{name}} than to use the pathway", "{verb:{name}}", "{name}"),
    "one": ("{name} beats acting on everyone or on no one", "{name} helps", "{name}"),
}
"""Its tests alone are not among those compared, so nothing is called the best."""
_IN_RANGE = {
    "unknown": "from {low} to {high}, there is no estimate",
    "which model": "from {low} to {high}, a model is clearly worth using, but it is {mostly}"
    "too close to call which",
    "any model": "from {low} to {high}, it is {mostly}too close to call whether {a_model} beats "
    "{others}",
    "several": "from {low} to {high}, it is {mostly}too close to call between {names}",
    "default": "from {low} to {high}, it is best to {verb:{name}}",
    "one": "from {low} to {high}, {name} is the best choice",
}


def _as_noun(name: str, kind: str) -> str:
    return f"acting on {name}" if kind in DEFAULT_POLICIES else f"“{name}”"


def certainty(decision: Decision) -> str:
    """How sure it is which policy has the highest net benefit, at each step."""
    return _of_all_sites(decision, for_each_step(decision, _certainty))


def step_certainty(decision: Decision) -> str:
    return _of_all_sites(decision, _certainty(decision))


def _of_all_sites(decision: Decision, said: str) -> str:
    is_pooled = bool(said and decision.analysis.sites[1:])
    return joined(
        said, "That takes all the sites together, and single ones may differ." * is_pooled
    )


def _certainty(decision: Decision) -> str:
    comparison = decision.comparison
    if comparison is None or comparison.chances is None or not decision.point.is_estimable:
        return ""
    if comparison.rival is not None:
        return close_call(decision)
    ours, best, words = comparison.policies[0], comparison.best, words_of(decision)
    if best is ours:
        others = [x for x in comparison.policies[1:] if x.kind not in DEFAULT_POLICIES]
        rivals = [f"“{x.name}”" for x in others if x.is_estimable]
        simple = (
            "acting on everyone or on no one" if comparison.can_act_on_all else "acting on no one"
        )
        if not rivals:
            what = "The pathway" if decision.found else "Using the model"
            return f"{what} is clearly better than {simple}."
        named = f"the {len(rivals)} other models or tests"
        if len(rivals) == 1 or len(rivals) < len(others):
            named = listed(rivals)
        return f"This rule clearly beats {named}, and {simple}."
    but = ", but goes beyond our capacity" * exceeds(decision, best.shares)
    template = f"At these costs, “{{name}}” is clearly better than this rule{but}."
    if best.kind in DEFAULT_POLICIES:
        template = "At these costs, it is clearly better to {verb:{name}} than to use this rule."
        if decision.choice.step_harm and decision.steps[1:]:
            template += " But if the model is kept for the other actions, its own harm remains."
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
        return "the model" if is_only_model else _as_noun(policy.name, policy.kind)

    loss = max(comparison.regret(pick) * words.base, SMALLEST_LOSS)
    return "A model is clearly worth using. " * (comparison.challenger is None) + words(
        _CLOSE_CALL[pick is ours or ours.is_redundant],
        pick=capital(name(pick)) if pick.kind in DEFAULT_POLICIES else f"Picking {name(pick)}",
        loss=numbers.amount(loss),
        names=listed([name(each) for each in close[:3]] + ["others"] * (len(close) > 3)),
        ours=name(ours),
    )


def value_of_more_data(decision: Decision) -> str:
    """The expected value of perfect information."""
    comparison, words = decision.comparison, words_of(decision)
    if comparison is None or math.isnan(comparison.evpi):
        return ""
    if comparison.evpi * words.base < 0.1:
        return "More data would add almost nothing to the net benefit."
    template = "Settling which choice is best would add {amount} {per} to the net benefit."
    return words(template, amount=words.amount(comparison.evpi))


def _leaders(span: RatioRange, single_model: bool) -> tuple[str, dict[str, str]]:
    """The key of the templates for a range, and what fills their blanks."""
    if not span.leaders:
        return "unknown", {}
    if len(span.leaders) == 1:
        (leader,) = span.leaders
        name = "the model" if leader.kind == "model" and single_model else leader.name
        return "default" if leader.kind in DEFAULT_POLICIES else "one", {"name": name}
    models = [f"“{each.name}”" for each in span.leaders if each.kind == "model"]
    others = [_as_noun(x.name, x.kind) for x in span.leaders if x.kind != "model"]
    if not others:
        return "which model", {"names": listed(models), "either": listed(models, "or")}
    if not models:
        return "several", {"names": listed(others)}
    a_model = "the model" if single_model else "any model"
    return "any model", {"a_model": a_model, "others": listed(others)}


def range_captions(
    span: RatioRange,
    words: Words,
    single_model: bool,
    *,
    is_pathway: bool = False,
    is_limited: bool = False,
) -> list[str]:
    """The fullest first; a view takes the first that fits."""
    key, blanks = _leaders(span, single_model)
    captions = _OF_PATHWAY.get(key, _CAPTIONS[key]) if is_pathway else _CAPTIONS[key]
    mostly = "mostly " * (key == "any model" and span.is_mixed)
    said = [mostly + words(caption, **blanks) for caption in captions]
    # The capacity limits the models, and not a comparator.
    is_limited &= all(each.kind != "comparator" for each in span.leaders)
    if is_limited and key not in ("unknown", "default"):
        said.insert(0, f"within the capacity, {said[0]}")
    return [*said, captions[-1]] if mostly else said


def range_verdict(decision: Decision, sweep: RatioSweep) -> str:
    """Which policy is best where in the plausible range. Empty if none was given."""
    if decision.choice.step.plausible is None or not decision.choice.takes_range:
        return ""
    low, high = (float(each.ratio) for each in decision.choice.step.plausible)
    ranges, words = sweep.within(low, high), words_of(decision)

    def edge(ratio: float) -> str:
        return numbers.ratio(ratio) if ratio in (low, high) else numbers.rough_ratio(ratio)

    is_clear = decision.comparison is not None and decision.comparison.is_clear
    # A range narrower than one step of the sweep's grid is left out.
    ranges, parts = tuple(x for x in ranges if x.high > 1.1 * x.low) or ranges[:1], []
    for span in ranges:
        key, blanks = _leaders(span, len(decision.cutoffs) == 1)
        start = edge(low if span is ranges[0] else span.low)
        end = edge(high if span is ranges[-1] else span.high)
        # Smoothing passes over short wins, and the stated ratio may lie in one.
        mostly = "mostly " * (
            span.is_mixed or (is_clear and span.low <= decision.ratio <= span.high)
        )
        parts.append(words(_IN_RANGE[key], low=start, high=end, mostly=mostly, **blanks))
    template = "At all cost ratios {}." if len(ranges) == 1 else "At cost ratios {}."
    verdict = template.format("; ".join(parts))
    is_resampled = decision.analysis.settings.bootstrap
    return verdict if is_resampled else joined(verdict, "This makes no allowance for chance.")


def moves_with_costs(decision: Decision) -> bool:
    return any(_moving(decision))


def _moving(decision: Decision) -> list[bool]:
    """For each model that is compared, the primary one first: whether its cut-off follows costs."""
    pairs = zip(decision.cutoffs, decision.points, strict=True)
    return [x.definition.basis == "preference" and point.is_estimable for x, point in pairs]


def range_verdict_in_full(decision: Decision, sweep: RatioSweep) -> str:
    """`range_verdict`, then whose cut-off it lets move, and how the chosen one does if it stays."""
    if not (verdict := range_verdict(decision, sweep)) or not moves_with_costs(decision):
        return verdict
    ours = _moving(decision)[0]
    moved = "That assumes the cut-off moves with the ratio."
    if not ours:
        moved = "That keeps this rule as it is, and lets a rival's cut-off move with the ratio."
    elif any(each.definition.basis != "preference" for each in decision.cutoffs):
        moved = "That assumes this rule's cut-off moves with the ratio, though not every rival's."
    return joined(verdict, moved, _left_as_it_is(decision))


def _left_as_it_is(decision: Decision) -> str:
    """Empty if the rule leads both simple policies over the whole plausible range."""
    comparison, plausible = decision.comparison, decision.choice.step.plausible
    if not (comparison and plausible and decision.point.is_estimable):
        return ""
    if comparison.policies[0].is_redundant or decision.cutoff.definition.basis != "preference":
        return ""
    lowest, highest = comparison.break_even_ratios
    if lowest >= highest:
        return ""
    below = f"acting on no one at ratios under {numbers.rough_ratio(lowest)}"
    above = f"acting on everyone at ratios over {numbers.rough_ratio(highest)}"
    behind = [below] * (plausible[0].ratio < lowest) + [above] * (plausible[1].ratio > highest)
    return f"Left as it is, the rule does worse than {', and than '.join(behind)}." * bool(behind)


def without_rule(decision: Decision, groups: Sequence[GroupResult]) -> str:
    """What does best in these groups if the rule is not used, as in "refer everyone"."""
    whom, *others = dict.fromkeys(each.without_model.name for each in groups)
    if others:
        return "act on everyone in some, and on no one in others"
    return words_of(decision).policy(whom, whom)
