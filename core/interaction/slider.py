"""What the cost slider shows, as plain data."""

import math
from dataclasses import dataclass, replace

from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.alternatives import available
from cutline.core.decision.comparing.ratio_sweep import REACH, RatioRange, RatioSweep, suited_ratios
from cutline.core.decision.comparing.views import for_stakeholder
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import RISK
from cutline.core.policy.preference import Preference
from cutline.core.report.policies.conditions import action_name
from cutline.core.report.render.palette import model_colour
from cutline.core.report.text import numbers
from cutline.core.report.text.numbers import ratio_range
from cutline.core.report.text.people import words_of
from cutline.core.report.text.verdicts import range_captions

MISS_SCALES = (0.1, 10.0)


@dataclass(frozen=True)
class Segment:
    """A range of cost ratios under the slider, coloured by the policy that is best there."""

    low: float
    high: float
    captions: tuple[str, ...]
    """The longest first."""
    fill: str
    ink: str


@dataclass(frozen=True)
class SliderScale:
    """Everything on the slider that stays still during a drag."""

    low: float
    high: float
    segments: tuple[Segment, ...]
    acceptable: tuple[tuple[float, float], ...]
    pins: tuple[tuple[float, str], ...]
    at_one: str = "equal"

    def share(self, ratio: float) -> float:
        return min(max(math.log(ratio / self.low) / math.log(self.high / self.low), 0), 1)

    def ratio(self, share: float) -> float:
        return float(self.low * (self.high / self.low) ** min(max(share, 0), 1))

    @property
    def description(self) -> str:
        return "; ".join(f"{ratio_range(s.low, s.high)}: {s.captions[0]}" for s in self.segments)

    def ticks(self) -> list[tuple[float, str]]:
        decades = range(round(math.log10(self.low)), round(math.log10(self.high)) + 1)
        ratios = [step * 10.0**decade for decade in decades for step in (1, 2, 5)][:-2]
        return [
            (r, self.at_one if r == 1 else f"{numbers.ratio(r)}×" if r > 1 else f"1/{round(1 / r)}")
            for r in ratios
        ]


def _segment(decision: Decision, span: RatioRange) -> Segment:
    models = [model.name for model in decision.analysis.reported.models]
    is_pathway = decision.found is not None
    is_single = len(models) == 1 and not is_pathway
    is_limited = decision.choice.capacity is not None
    captions = range_captions(
        span, words_of(decision), is_single, is_pathway=is_pathway, is_limited=is_limited
    )
    fill, ink = "some_model_fill" if span.favours_models else "doubt_fill", "ink"
    if len(span.leaders) == 1:
        (winner,) = span.leaders
        fill, ink = "muted", "card"
        if winner.kind == "model":
            fill = model_colour(
                decision.analysis, models.index(winner.name) if winner.name in models else 0
            )
    return Segment(span.low, span.high, tuple(captions), fill, ink)


def knob_value(choice: Choice) -> Preference:
    """The stated cost ratio, or else the starting value. With costs by row, the misses' scale."""
    if choice.row_costs:
        return Preference.of_ratio(choice.row_costs.miss_scale)
    preference = choice.stated or choice.step.preference
    assert preference is not None
    return preference


def knob_ratio(decision: Decision) -> float:
    return float(knob_value(decision.choice).ratio)


def with_knob(choice: Choice, value: Preference) -> Choice:
    if choice.row_costs is None:
        return choice.preferring(value)
    scale = float(f"{float(value.ratio):.3g}")
    return choice.with_row_costs(replace(choice.row_costs, miss_scale=scale))


def step_knobs(decision: Decision) -> list[tuple[int, float, str]]:
    """With several actions: the ratio and action of the selected step, and of each with costs."""
    choice = decision.choice
    if len(choice.steps) == 1 or choice.second_test:
        return []
    return [
        (at, float(step.preference.ratio), action_name(decision, at + 1))
        for at, step in enumerate(choice.steps)
        if step.preference and (at == choice.selected or step.stated or not step.is_chosen)
    ]


def view_pins(decision: Decision) -> tuple[tuple[float, str], ...]:
    """Each stakeholder's place on the slider, with the names of those who share it.

    One who chose a cut-off on a risk stands where the slider gives that cut-off.
    """
    choice, places = decision.choice, list[tuple[float, str]]()
    for view in choice.stakeholders:
        if choice.row_costs:
            costs = view.whole and view.whole.row_costs
            places += [(costs.miss_scale, view.name)] if costs else []
        elif stated := view.preference_in(choice):
            places.append((float(stated.ratio), view.name))
        elif decision.cutoff.rule == RISK:
            risks = (x.cutoff.threshold for x in available([for_stakeholder(decision, view)]))
            places += [(1 / risk - 1, view.name) for risk in risks if 0 < risk < 1]
    return merged_pins(places)


def merged_pins(places: list[tuple[float, str]]) -> tuple[tuple[float, str], ...]:
    names: dict[float, list[str]] = {}
    for place, name in places:
        names.setdefault(place, []).append(name)
    return tuple((place, ", ".join(own)) for place, own in names.items())


def slider_range(decision: Decision) -> tuple[float, float]:
    """The cost ratios that suit the prevalence, widened by powers of ten to hold any stated."""
    choice = decision.choice
    low, high = suited_ratios(decision.analysis.reported.prevalence)
    asked = [knob_ratio(decision), *(ratio for ratio, _ in view_pins(decision))]
    if choice.row_costs:
        low, high = MISS_SCALES
    asked += [ratio for _, ratio, _ in step_knobs(decision)]
    asked += [float(each.ratio) for each in choice.step.plausible or ()]
    least = 10.0 ** math.floor(math.log10(min(asked)) + 1e-9)
    most = 10.0 ** math.ceil(math.log10(max(asked)) - 1e-9)
    return min(low, max(least, REACH[0])), max(high, min(most, REACH[1]))


def slider_scale(
    decision: Decision, sweep: RatioSweep | None, low: float, high: float
) -> SliderScale:
    pins = view_pins(decision)
    if decision.choice.row_costs:
        sides = ((low, 1, "less"), (1, high, "more"))
        halves = (
            Segment(a, b, (f"a miss counts for {x} than stated",), "grid", "muted")
            for a, b, x in sides
        )
        return SliderScale(low, high, tuple(halves), (), pins, "as stated")
    if decision.choice.second_test:
        return SliderScale(low, high, (), (), pins)
    if sweep is None:
        pending = Segment(low, high, ("comparing the choices…",), "grid", "muted")
        return SliderScale(low, high, (pending,), (), pins)
    segments = tuple(_segment(decision, each) for each in sweep.within(low, high))
    acceptable = tuple(each for each in sweep.acceptable if each[1] > low and each[0] < high)
    return SliderScale(low, high, segments, acceptable, pins)
