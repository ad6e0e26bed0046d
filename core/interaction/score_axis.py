"""The slider as the score's own axis: what it shows, and what a gesture on it chooses."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise

from cutline.core.caching import cached
from cutline.core.data.units import exact
from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.views import decision_under
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import Handle, handles, selected_handle
from cutline.core.decision.pathways.checks import as_cutoff
from cutline.core.decision.rules.order_statistics import breach_in
from cutline.core.decision.rules.rounding import nearest_multiple
from cutline.core.evidence.model import Model
from cutline.core.evidence.subsets import groups_of
from cutline.core.interaction import targets
from cutline.core.interaction.gestures import fixed_at
from cutline.core.interaction.numbers import axis_of, group_model, within_neighbours
from cutline.core.interaction.slider import merged_pins
from cutline.core.report.figures.figure import Axis
from cutline.core.report.figures.histogram import is_skewed, usual_range
from cutline.core.report.figures.logarithmic import PowersAxis
from cutline.core.report.policies.conditions import action_name
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import capital, joined

FEW_SCORES = 60
"""With no more distinct scores than this, as on a scale of points, the knob stops at each."""
STOPS = 250
"""The most round values that the knob stops at along a raw score."""
_TICKS = [float(f"{digit}e-{power}") for power in range(7, 0, -1) for digit in (1, 2, 3, 5, 7)] + [
    1
]
_RISKS = [float(f"{digits}e-{power}") for power in range(7, 1, -1) for digits in range(10, 100)]


@dataclass(frozen=True)
class Stretch:
    low: float
    high: float
    captions: tuple[str, ...]
    """The longest first."""
    fill: str
    ink: str


@dataclass(frozen=True)
class ScoreScale:
    """Risks are spaced by their square root, which gives room to the low ones."""

    low: float
    high: float
    is_risk: bool
    log: bool = False
    words: tuple[str, ...] = ()
    lower_is_positive: bool = False

    def share(self, threshold: float) -> float:
        threshold = min(max(threshold, self.low), self.high)
        if self.log:
            return math.log(threshold / self.low) / math.log(self.high / self.low)
        share = (threshold - self.low) / (self.high - self.low)
        return math.sqrt(share) if self.is_risk else share

    def threshold(self, share: float) -> float:
        share = min(max(share, 0), 1)
        if self.log:
            return float(self.low * (self.high / self.low) ** share)
        return self.low + (share * share if self.is_risk else share) * (self.high - self.low)

    def word_at(self, threshold: float) -> str:
        """The first of its words to reach this cut-off. Empty for a score in numbers."""
        whole = math.floor if self.lower_is_positive else math.ceil
        return self.words[whole(min(max(threshold, 1), len(self.words))) - 1] if self.words else ""

    def ticks(self, most: int) -> list[tuple[float, str]]:
        if self.words:
            return list(enumerate(self.words, start=1))
        if self.log:
            return [
                (10**at, text)
                for at, text in PowersAxis("", math.log10(self.low), math.log10(self.high)).ticks(
                    2 * most
                )
            ]
        if not self.is_risk:
            return Axis("", self.low, self.high).ticks(most)
        risks = [each for each in _TICKS if self.high / 250 <= each <= self.high]
        return [(each, numbers.threshold(each, True)) for each in (0.0, *risks)]


@dataclass(frozen=True)
class Knob:
    handle: Handle
    caption: str
    is_selected: bool
    is_set: bool


def knobs(decision: Decision) -> list[Knob]:
    """The numbers that lie along the same axis as the selected one."""
    chosen, several = selected_handle(decision), len(decision.steps) > 1
    axis, found = axis_of(decision, chosen), []
    for each in handles(decision):
        if (
            each == chosen
            or (axis is not None and axis_of(decision, each) is axis)
            or _same_column(each, chosen)
        ):
            caption = joined(
                action_name(decision, each.step + 1) * (several and not each.place),
                each.group,
                by=", ",
            )
            found.append(
                Knob(each, caption, each == chosen, decision.choice.steps[each.step].is_chosen)
            )
    return found


def view_pins(decision: Decision) -> tuple[tuple[float, str], ...]:
    """Where each stakeholder's view puts the selected number, with the names of those there."""
    chosen, places = selected_handle(decision), list[tuple[float, str]]()
    for view in decision.choice.stakeholders if chosen else ():
        other = decision_under(decision, view)
        if isinstance(other, Decision) and bool(other.found) == bool(decision.found):
            same = (x for x in handles(other) if chosen and _is_same_number(x, chosen))
            places += [(x.value, view.name) for x in same if math.isfinite(x.value)]
    return merged_pins(places)


def _is_same_number(one: Handle, other: Handle) -> bool:
    return (one.step, one.index, one.group) == (other.step, other.index, other.group)


def _same_column(one: Handle, other: Handle | None) -> bool:
    plain = [x and x.place and as_cutoff(x.place.comparison) for x in (one, other)]
    return bool(plain[0] and plain[1] and plain[0][0] == plain[1][0])


def scale_of(decision: Decision) -> ScoreScale:
    """The usual range of the scores, widened to hold the cut-offs and today's."""
    model = axis_of(decision, selected_handle(decision))
    ends = [each.handle.value for each in knobs(decision)]
    if model is None:
        reach = abs(ends[0]) or 1 if ends else 1
        return ScoreScale(sum(ends[:1]) - reach, sum(ends[:1]) + reach, is_risk=False)
    ends += [
        *usual_range(model),
        *([] if decision.found else [decision.choice.current_cutoff or math.nan]),
    ]
    known = list(filter(math.isfinite, ends))
    return ScoreScale(
        min(known),
        max(known),
        model.units.is_risk,
        is_skewed(model) and min(known) > 0,
        model.units.words,
        model.units.lower_is_positive,
    )


def _flags_to_right(model: Model) -> bool:
    return model.units.is_risk or not model.units.lower_is_positive


def sides(decision: Decision) -> tuple[Stretch, ...]:
    """What is done between the cut-offs: those of the selected group, if they differ by group."""
    chosen = selected_handle(decision)
    if chosen is None or chosen.place:
        return ()
    own = {
        x.step: x.value
        for x in handles(decision)
        if x.group in ("", chosen.group) or not chosen.group
    }
    edge = math.inf if _flags_to_right(decision.analysis.primary) else -math.inf
    zones = zip(pairwise([-edge, *own.values(), edge]), words_of(decision).participles, strict=True)
    return tuple(
        Stretch(
            min(ends),
            max(ends),
            (capital(done),),
            ("grid", "doubt_fill", "some_model_fill")[at and 2 - at % 2],
            "ink",
        )
        for at, (ends, done) in enumerate(zones)
    )


def meeting_target(decision: Decision) -> tuple[Stretch, ...]:
    """Where the targets are met in the sample and, drawn over that, where they surely are."""
    analysis, rule = decision.analysis, decision.cutoff.rule
    if decision.found:
        return ()
    model, confidence = group_model(decision, analysis.choosing), analysis.settings.confidence
    parts = groups_of(analysis.choosing, rule.grouping).items() if rule.grouping else ()
    groups = tuple((name, each.models[0]) for name, each in parts)
    rows = words_of(decision)("“{choose_on}”") if analysis.is_split else "this sample"
    it, short = ("all the targets", "meets all") if rule.also else ("the target", "meets it")
    found = [Stretch(-math.inf, math.inf, (f"does not meet {it}",), "grid", "muted")]
    found += [
        Stretch(*ends, (f"meets {it} in {rows}", short), "good_fill", "ink")
        for ends in targets.stretches(model, rule.plain, confidence, groups)
    ]
    if rule.sure and breach_in(analysis) is None and all(x.sure for x in rule.targets):
        sure = f"{numbers.threshold(confidence, True)} sure"
        found += [
            Stretch(*ends, (f"{sure} to meet {it}", sure, "sure"), "good", "card")
            for ends in targets.stretches(model, rule.sure, confidence, groups)
        ]
    return tuple(found)


def spoken_value(shown: list[Knob], scale: ScoreScale) -> str:
    """The selected number, for screen readers."""
    knob = next((each for each in shown if each.is_selected), None)
    if knob is None or not math.isfinite(knob.handle.value):
        return "no cut-off"
    value = scale.word_at(knob.handle.value) or numbers.threshold(knob.handle.value, scale.is_risk)
    return joined(value, knob.caption, "not chosen yet" * (not knob.is_set), by=", ")


def described(stretches: tuple[Stretch, ...], scale: ScoreScale) -> str:
    """For screen readers."""

    def end(threshold: float) -> str:
        within = min(max(threshold, scale.low), scale.high)
        return scale.word_at(within) or numbers.rough_threshold(within, scale.is_risk)

    def span(part: Stretch, after: Stretch | None) -> str:
        """The word at a cut-off belongs to the stronger action, which comes `after`."""
        low, high = part.low, part.high
        if scale.words and after and not scale.lower_is_positive and high == after.low:
            return f"below {end(high)}" if math.isinf(low) else f"{end(low)} to below {end(high)}"
        if scale.words and after and scale.lower_is_positive and low == after.high:
            return f"above {end(low)}" if math.isinf(high) else f"above {end(low)} to {end(high)}"
        return f"{end(low)} to {end(high)}"

    parts = [x for x in stretches if math.isfinite(x.low) or math.isfinite(x.high)]
    pairs = pairwise([*parts, None])
    return "; ".join(f"{span(x, after)}: {x.captions[0]}" for x, after in pairs if x)


@cached
def stops_along(model: Model, round_to: float | None = None) -> list[float]:
    """The thresholds that a gesture can choose, in rising order."""
    units, (low, high) = model.units, usual_range(model)
    scores = model.cells.levels
    if units.is_risk:
        stops = [each for each in _RISKS if high / 5000 <= each] + [0.995, 0.999]
    elif len(scores) <= FEW_SCORES:
        stops = sorted(units.threshold_of_level(each) for each in scores.tolist())
    elif is_skewed(model):
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
        stops = [
            x
            for decade in decades
            for digits in range(10, 100)
            if low <= (x := float(f"{digits}e{decade - 1}")) <= high
        ]
    else:
        step = numbers.round_up((high - low) / STOPS)
        places = range(math.ceil(low / step), math.floor(high / step) + 1)
        stops = [float(f"{place * step:.15g}") for place in places]
    if round_to:
        stops = sorted({float(nearest_multiple(each, round_to)) for each in stops})
    return [x for x in stops if units.decides(units.level_of_threshold(exact(x)))] or stops


def nearest_stop(model: Model, threshold: float, round_to: float | None = None) -> float:
    stops = stops_along(model, round_to)
    place = bisect_left(stops, threshold)
    return min(stops[max(place - 1, 0) : place + 1], key=lambda each: abs(each - threshold))


def pointed(decision: Decision, threshold: float, target: str | None) -> Choice:
    """`target` is the key of the rule whose bound moves. With None the cut-off itself does."""
    model = axis_of(decision, selected_handle(decision))
    stop = (
        nearest_stop(model, threshold, decision.choice.round_to)
        if model
        else float(f"{threshold:.2g}")
    )
    if target is not None:
        return targets.met_at(
            decision, target, stop if decision.found else within_neighbours(decision, threshold)
        )
    return fixed_at(decision, within_neighbours(decision, stop))


def stepped(decision: Decision, presses: int, target: str | None) -> Choice:
    """A positive number of presses is to the right."""
    model, handle = axis_of(decision, selected_handle(decision)), selected_handle(decision)
    if model is None or handle is None:
        return decision.choice
    here = handle.value if decision.found or handle.group else decision.cutoff.threshold
    if target is not None and decision.cutoff.rule.key != target:
        return targets.met_now(decision, target)
    if target is not None:
        return targets.stepped(decision, presses if _flags_to_right(model) else -presses)
    stops = stops_along(model, decision.choice.round_to)
    place = presses + (bisect_right(stops, here) - 1 if presses > 0 else bisect_left(stops, here))
    stop = within_neighbours(decision, stops[min(max(place, 0), len(stops) - 1)])
    return fixed_at(decision, stop) if (stop - here) * presses >= 0 else decision.choice
