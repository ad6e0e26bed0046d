"""Each action's condition as lines of text with boxes for its numbers, as its card shows it."""

import math
from dataclasses import dataclass

from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import Handle, handles
from cutline.core.decision.pathways.checks import as_cutoff
from cutline.core.policy.pathway import Place
from cutline.core.report.policies.conditions import (
    ReadablePrinter,
    column_name,
    column_units,
    score_name,
    signs_of,
)
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of

_BOX, _BREAK = "\ue000", "\ue001"
_SIGNS = {"AND": f"{_BREAK}and", "OR": f"{_BREAK}or", ">=": "≥", "<=": "≤", "<>": "≠"}


@dataclass(frozen=True)
class Box:
    """The field for one number. It is identified by its place, which a new value leaves alone."""

    step: int | None
    """None in a pathway, whose numbers are counted across all steps."""
    index: int
    spoken: str


Line = tuple[str | Box, ...]


class _WithBoxes(ReadablePrinter):
    def word(self, keyword: str) -> str:
        return _SIGNS.get(keyword) or super().word(keyword)


def _with_unit(decision: Decision, place: Place, after: str) -> str:
    """The text after a number, led by its unit if it is a cut-off on a column."""
    plain = as_cutoff(place.comparison)
    unit = column_units(decision.analysis, plain[0]).unit if plain else ""
    return f"{unit}{after}".strip()


def _pathway_lines(decision: Decision, action: int) -> list[Line]:
    assert decision.found is not None
    pathway, lines = decision.found.pathway, list[Line]()
    printer = _WithBoxes(column_name, lambda _: _BOX)
    for branch, (when, condition) in enumerate(
        zip(pathway.branches, pathway.conditions, strict=True)
    ):
        places = (each for each in pathway.numbers if each.branch == branch)
        order = f"{branch + 1}. " * (len(pathway.branches) > 1)
        for text in (order + printer.condition(condition)).split(_BREAK) * (when.action == action):
            first, *others = text.split(_BOX)
            line: list[str | Box] = [first.strip()]
            for after, place in zip(others, places, strict=False):
                line += [Box(None, place.index, first.strip()), _with_unit(decision, place, after)]
            lines.append(tuple(filter(None, line)))
    return lines + [("everyone else",)] * (action == pathway.otherwise)


def card_lines(decision: Decision, action: int) -> list[Line]:
    if decision.found and not decision.choice.row_costs:
        return _pathway_lines(decision, action)
    if not action:
        return [("everyone else",)]
    if decision.choice.row_costs:
        return [(words_of(decision)("at or above their own cut-off"),)]
    units, name = decision.analysis.primary.units, decision.choice.actions[action]
    subject = "risk" if units.is_risk else score_name(decision)
    side = "from" if signs_of(units)[0] == ">=" else "up to"
    by = column_name(decision.choice.by.column) if decision.choice.by else ""

    def line(handle: Handle) -> Line:
        before = f"{by} {handle.group}: {side}" if handle.group else f"{subject} {side}"
        box = Box(handle.step, handle.index, f"Cut-off for {name} {handle.group}".strip())
        is_word = units.words and not units.numbered_words and math.isfinite(handle.value)
        after = numbers.cutoff(handle.value, units) if is_word else units.unit
        return (before, box, after) if after else (before, box)

    return [line(each) for each in handles(decision) if each.step == action - 1]


def handle_in(decision: Decision, box: Box) -> Handle:
    return next(x for x in handles(decision) if x.index == box.index and box.step in (None, x.step))


def box_text(decision: Decision, handle: Handle) -> str:
    """Empty until its step is chosen, and where it is no number."""
    pathway = decision.choice.pathway
    is_typed = pathway is not None and pathway.numbers[handle.index].value is not None
    if not (is_typed or decision.choice.steps[handle.step].is_chosen) or math.isinf(handle.value):
        return ""
    if handle.place:
        return numbers.threshold(handle.value, False)
    units = decision.analysis.primary.units
    return units.numbered_word(handle.value) or numbers.threshold(handle.value, units.is_risk)


def around_number(decision: Decision, place: Place) -> tuple[str, str]:
    """The text of a pathway's comparison before one of its numbers, and after it."""
    printer = _WithBoxes(
        column_name, lambda value: _BOX if value is None else numbers.in_full(value)
    )
    before, after = printer.condition(place.comparison_with(None)).split(_BOX)
    return before.strip(), _with_unit(decision, place, after)
