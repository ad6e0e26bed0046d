"""The slider as the score's own axis: what it shows, and what a gesture on it chooses."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from cutline.core.caching import cached
from cutline.core.data.units import exact
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.order_statistics import breach_in
from cutline.core.evidence.model import Model
from cutline.core.interaction import targets
from cutline.core.interaction.gestures import fixed_at
from cutline.core.report.figures.figure import Axis
from cutline.core.report.figures.histogram import usual_range
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of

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

    def share(self, threshold: float) -> float:
        share = min(max((threshold - self.low) / (self.high - self.low), 0), 1)
        return math.sqrt(share) if self.is_risk else share

    def threshold(self, share: float) -> float:
        share = min(max(share, 0), 1)
        return self.low + (share * share if self.is_risk else share) * (self.high - self.low)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        if not self.is_risk:
            return Axis("", self.low, self.high).ticks(most)
        risks = [each for each in _TICKS if self.high / 250 <= each <= self.high]
        return [(each, numbers.threshold(each, True)) for each in (0.0, *risks)]


def scale_of(decision: Decision) -> ScoreScale:
    """The usual range of the scores, widened to hold the cut-off and today's."""
    model = decision.analysis.primary
    ends = [*usual_range(model), decision.cutoff.threshold, decision.choice.current_cutoff]
    known = [each for each in ends if each is not None and math.isfinite(each)]
    return ScoreScale(min(known), max(known), model.units.is_risk)


def _flags_to_right(model: Model) -> bool:
    return model.units.is_risk or not model.units.lower_is_positive


def sides(decision: Decision) -> tuple[Stretch, ...]:
    """What is done on each side of the cut-off."""
    words, at = words_of(decision), decision.cutoff.threshold
    left, right = (-math.inf, at), (at, math.inf)
    flagged, others = (right, left) if _flags_to_right(decision.analysis.primary) else (left, right)
    return (
        Stretch(*others, (words("{Other_participle}"),), "grid", "ink"),
        Stretch(*flagged, (words("{Participle}"),), "doubt_fill", "ink"),
    )


def meeting_target(decision: Decision) -> tuple[Stretch, ...]:
    """Where the target is met in the sample and, drawn over that, where it surely is."""
    analysis, rule = decision.analysis, decision.cutoff.rule
    model, confidence = analysis.choosing.models[0], analysis.settings.confidence
    rows = words_of(decision)("“{choose_on}”") if analysis.is_split else "this sample"
    found = [Stretch(-math.inf, math.inf, ("does not meet the target",), "grid", "muted")]
    found += [
        Stretch(*ends, (f"meets the target in {rows}", "meets it"), "good_fill", "ink")
        for ends in targets.stretches(model, rule.plain, confidence)
    ]
    if rule.sure and breach_in(analysis) is None:
        sure = f"{numbers.threshold(confidence, True)} sure"
        found += [
            Stretch(*ends, (f"{sure} to meet the target", sure, "sure"), "good", "card")
            for ends in targets.stretches(model, rule.sure, confidence)
        ]
    return tuple(found)


def described(stretches: tuple[Stretch, ...], scale: ScoreScale) -> str:
    """For screen readers."""

    def end(threshold: float) -> str:
        return numbers.rough_threshold(min(max(threshold, scale.low), scale.high), scale.is_risk)

    parts = (x for x in stretches if math.isfinite(x.low) or math.isfinite(x.high))
    return "; ".join(f"{end(x.low)} to {end(x.high)}: {x.captions[0]}" for x in parts)


@cached
def _stops(model: Model) -> list[float]:
    """The thresholds that a gesture can choose, in rising order."""
    units, (low, high) = model.units, usual_range(model)
    scores = model.cells.levels
    if units.is_risk:
        stops = [each for each in _RISKS if high / 5000 <= each] + [0.995, 0.999]
    elif len(scores) <= FEW_SCORES:
        stops = sorted(units.threshold_of_level(each) for each in scores.tolist())
    else:
        step = numbers.round_up((high - low) / STOPS)
        places = range(math.ceil(low / step), math.floor(high / step) + 1)
        stops = [float(f"{place * step:.15g}") for place in places]
    return [x for x in stops if units.decides(units.level_of_threshold(exact(x)))] or stops


def nearest_stop(model: Model, threshold: float) -> float:
    stops = _stops(model)
    place = bisect_left(stops, threshold)
    return min(stops[max(place - 1, 0) : place + 1], key=lambda each: abs(each - threshold))


def pointed(decision: Decision, threshold: float, target: str | None) -> Choice:
    """`target` is the key of the rule whose bound moves. With None the cut-off itself does."""
    model = decision.analysis.primary
    if target is not None:
        return targets.met_at(decision, target, threshold)
    return fixed_at(decision, nearest_stop(model, threshold))


def stepped(decision: Decision, presses: int, target: str | None) -> Choice:
    """A positive number of presses is to the right."""
    model, here = decision.analysis.primary, decision.cutoff.threshold
    if target is not None and decision.cutoff.rule.key != target:
        return targets.met_now(decision, target)
    if target is not None:
        return targets.stepped(decision, presses if _flags_to_right(model) else -presses)
    stops = _stops(model)
    place = presses + (bisect_right(stops, here) - 1 if presses > 0 else bisect_left(stops, here))
    stop = stops[min(max(place, 0), len(stops) - 1)]
    return fixed_at(decision, stop) if (stop - here) * presses >= 0 else decision.choice
