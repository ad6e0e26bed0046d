"""What the reader of a shared page may move, and the values that it can take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import Decision, decide
from cutline.core.decision.handles import Handle, handles, selected_handle
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.interaction import score_axis, slider, targets
from cutline.core.interaction.gestures import fixed_at
from cutline.core.interaction.numbers import axis_of
from cutline.core.interaction.shapes import select, select_handle
from cutline.core.interaction.ways import starting_value, way_of, with_starting_values
from cutline.core.policy.preference import STOPS, Preference
from cutline.core.report.policies.conditions import action_name
from cutline.core.report.policies.fields import around_number
from cutline.core.report.text import numbers
from cutline.core.report.text.words import joined

Kind = Literal["costs", "target", "cutoff"]
Value = Preference | float
CUTOFFS_TRIED = 70
_BOUNDS = [x for x in targets.BOUNDS if not 0.1 < x < 0.8 or round(100 * x) % 5 == 0]
_NAMES: dict[Kind, str] = {"costs": "the costs", "target": "the target", "cutoff": "the cut-off"}


@dataclass(frozen=True)
class Movable:
    kind: Kind
    step: int
    name: str
    """For the author, who picks one."""
    handle: Handle | None = None
    """For a cut-off, or a number of a pathway."""

    def selected_in(self, decision: Decision) -> Decision:
        choice = decision.choice
        own = select_handle(choice, self.handle) if self.handle else select(choice, self.step)
        return replace(decision, choice=own)


def as_shared(decision: Decision) -> Decision:
    """In plain words. Where nothing was chosen, the costs start at the window's starting value."""
    choice = decision.choice.unselected()
    if not decision.steps:
        choice = with_starting_values(choice, decision.analysis)
    steps = (x if x.is_chosen else replace(x, starting=False) for x in choice.steps)
    alone = replace(choice, steps=tuple(steps), analyst=False, stakeholders=(), pinned=())
    return decide(decision.analysis, alone)


def _of_step(decision: Decision, step: int) -> Iterator[Movable]:
    kind = way_of(decision.choice.steps[step])
    action = f" for “{action_name(decision, step + 1)}”" * (len(decision.steps) > 1)
    if kind != "cutoff":
        yield Movable(kind, step, _NAMES[kind] + action)
    elif not decision.found:
        for handle in (each for each in handles(decision) if each.step == step):
            group = handle.group and f"in “{handle.group}”"
            yield Movable(kind, step, joined(_NAMES[kind] + action, group), handle)


def _of_pathway(decision: Decision) -> Iterator[Movable]:
    for handle in handles(decision) if decision.found else ():
        assert handle.place is not None
        before, after = around_number(decision, handle.place)
        name = joined(before, numbers.in_full(handle.value), after)
        yield Movable("cutoff", handle.step, name, handle)


def movables(decision: Decision) -> list[Movable]:
    """Each step's costs, target or cut-offs, and then a pathway's numbers."""
    if decision.choice.row_costs:
        return [Movable("costs", 0, _NAMES["costs"])]
    found = [each for step in range(len(decision.steps)) for each in _of_step(decision, step)]
    if decision.choice.second_test and any(each.kind == "costs" for each in found):
        found = [Movable("costs", 1, _NAMES["costs"]), *(x for x in found if x.kind != "costs")]
    if not (every := [*found, *_of_pathway(decision)]):
        raise CutlineError("This pathway has no number that a reader could move.")
    return every


def usual_movables(decision: Decision) -> list[Movable]:
    """Those that move unless the author picks one. Empty if the author has to.

    Several can move only if each step's counts are independent of the other steps.
    """
    choice, every = decision.choice, movables(decision)
    is_joint = choice.pathway or choice.by or choice.second_test or choice.capacity
    if len(every) == 1 or not (is_joint or decision.analysis.cohort.timelines):
        return every
    finding = [each for each in every if each.kind != "cutoff"] if choice.pathway else []
    return finding if len(finding) == 1 else []


def chosen_movables(decision: Decision, move: int | str | None) -> list[Movable]:
    """`move` is a place in the list of `movables`, from 1, or a part of one's name."""
    every, asked = movables(decision), str(move).strip().casefold()
    if move is None:
        found, cause = usual_movables(decision), "Only one number of this rule can move on a page."
    else:
        places = {str(place): [each] for place, each in enumerate(every, 1)}
        quoted = [x for x in every if f"“{asked}”" in x.name.casefold()]
        named = places.get(asked) or quoted or [x for x in every if asked in x.name.casefold()]
        found = named if len(named) == 1 else []
        cause = f"“{move}” fits {'several' if named else 'none'} of this rule's numbers."
    if not found:
        listing = "; ".join(f"({place}) {each.name}" for place, each in enumerate(every, 1))
        raise CutlineError(f"{cause} They are: {listing}.", "Pick one, as with {move:1}.")
    return found


def starting_value_of(movable: Movable, decision: Decision) -> Value:
    """The decision has the movable selected, as it has for `values_of` and `decided_at`."""
    if movable.kind == "costs":
        return slider.knob_value(decision.choice)
    return movable.handle.value if movable.handle else decision.cutoff.rule.bound or 0


def _cutoffs(decision: Decision) -> list[float]:
    """The roundest within each of a number of equal stretches of the window's slider."""
    scale, model = score_axis.scale_of(decision), axis_of(decision, selected_handle(decision))
    if model is None:
        return sorted({float(f"{scale.threshold(x / 20):.2g}") for x in range(21)})
    stretches: dict[int, float] = {}
    for stop in sorted(score_axis.stops_along(model, decision.choice.round_to), key=roundest_first):
        stretches.setdefault(round(scale.share(stop) * CUTOFFS_TRIED), stop)
    return sorted(stretches.values())


def _ratios(decision: Decision) -> list[Preference]:
    low, high = slider.slider_range(decision)
    ratios = {x / 10**decade for x in STOPS if x >= 1 for decade in range(7)}
    return [
        Preference(x)
        for x in (ratios if decision.choice.row_costs else STOPS)
        if low <= float(x) <= high
    ]


def values_of(movable: Movable, decision: Decision) -> list[Value]:
    """The values to try, the roundest first."""
    values: Sequence[Value]
    if movable.kind == "target":
        can_be_small = decision.cutoff.definition.measure in ("ppv", "flagged")
        values = [each for each in _BOUNDS if each >= 0.1 or can_be_small]
    else:
        values = _ratios(decision) if movable.kind == "costs" else _cutoffs(decision)
    return sorted(values, key=lambda each: roundest_first(each, movable.kind))


def roundest_first(value: Value, kind: Kind = "cutoff") -> tuple[int, int, float]:
    """A sort key that gives 10, 50, 20, 30, 25 and 27. A target of 99% is as round as 1%."""
    if isinstance(value, Preference):
        number = float(max(value.ratio, 1 / value.ratio))
    else:
        number = min(value, 1 - value) if kind == "target" else abs(value)
    digits = f"{number:.9e}".split("e")[0].replace(".", "").rstrip("0")
    rank = {"1": 0, "5": 1, "2": 2}.get(digits, 3 if digits.endswith("5") else 4)
    return len(digits), rank, -number if kind == "target" else number


def _with_other_steps_unchosen(decision: Decision, choice: Choice) -> Choice:
    """A cut-off that is not chosen moves rather than cross the selected one."""
    steps = (
        step if at == choice.selected else Step(starting_value(decision.analysis, at), True)
        for at, step in enumerate(choice.steps)
    )
    return replace(choice, steps=tuple(steps))


def decided_at(movable: Movable, decision: Decision, value: Value, *, alone: bool) -> Decision:
    """Raises `CutlineError` if the value gives no rule. `alone` keeps the other steps still."""
    if isinstance(value, Preference):
        choice = slider.with_knob(decision.choice, value)
    elif movable.kind == "target":
        choice = targets.typed(decision, decision.cutoff.rule.key, value)
    else:
        choice = fixed_at(decision, value)
    return decide(
        decision.analysis, choice if alone else _with_other_steps_unchosen(decision, choice)
    )


def can_ask_first(decision: Decision, moving: list[Movable]) -> bool:
    """Whether the first slider moves a cost ratio, which is what the questions find."""
    return bool(moving) and moving[0].kind == "costs" and not decision.choice.row_costs
