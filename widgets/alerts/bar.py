"""The window, the silence and the capacity, above the alerts that the cut-off comes to."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy

from cutline.core.caching import cached
from cutline.core.data.timelines import Timelines
from cutline.core.decision.alerts.calendar import calendar_of, people_a_day
from cutline.core.decision.alerts.workload import workload_of
from cutline.core.decision.decision import Decision
from cutline.core.errors import CutlineError
from cutline.core.options.durations import duration_text, parse_duration
from cutline.core.options.parsing import IN_A_YEAR, parse_capacity
from cutline.core.report.alerts import sentences
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.widgets.controls.basic import column, named, row
from cutline.widgets.controls.number_field import from_locale
from cutline.widgets.controls.painted import Card, OneLine
from cutline.widgets.controls.presets import Presets
from cutline.widgets.painting import SMALL
from cutline.widgets.requests import Requests

TITLES = {
    "window": "Earliest useful warning",
    "lead": "Latest useful warning",
    "silence": "Silence after an alert",
    "volume": "New {people} a day",
    "capacity": "Most alerts a day",
}
MEANINGS = {
    "window": "The longest warning that is still useful",
    "lead": "The shortest warning that is still useful",
    "silence": "After an alert, how long the same person raises no other",
    "volume": "How many new people come in a day",
    "capacity": "The most alerts that can be handled in a day. It limits what the costs call for",
}
HOURS = (1, 2, 4, 6, 8, 12, 24, 48, 72, 168)
DAYS = (1, 7, 14, 30, 60, 90, 180, 365.25, 730.5)
LONG_WATCH = 45
"""Where people are typically watched for this many days, the lengths on offer are in days."""
COUNTS = (1, 2, 5, 10, 20, 30, 50, 100, 200, 500, 1000)
UNSET = {"window": "any time", "lead": "at onset", "silence": "none"}


@cached
def _lengths(timelines: Timelines) -> dict[str, float | None]:
    is_long = np.median(timelines.watched) >= LONG_WATCH
    hours = [24 * each for each in DAYS] if is_long else HOURS
    return {duration_text(each): float(each) for each in hours}


def _in_two_parts(items: list[tuple[QBoxLayout, int]], first: int) -> QBoxLayout:
    parts = items[:first], items[first:]
    return row(*((row(*part, gap=10), sum(share for _, share in part)) for part in parts), gap=10)


class AlertsBar(Card):
    _decision: Decision

    def __init__(self, requests: Requests) -> None:
        super().__init__()
        self.setObjectName("alerts_bar")
        self._requests = requests
        self._shown_for: object = None
        a_day = partial(parse_capacity, usual="day")
        self._boxes = {x: self._box(x, parse_duration) for x in ("window", "lead", "silence")}
        self._boxes |= {x: self._box(x, a_day) for x in ("volume", "capacity")}
        self._titles = {name: OneLine("muted", SMALL) for name in MEANINGS}
        for title in self._titles.values():
            title.min_width = 7
        self._values = [named(OneLine(scale=1.1, bold=True), f"alerts_value_{x}") for x in range(4)]
        self._names = [OneLine("muted", SMALL).live() for _ in self._values]
        controls = (column(self._titles[x], self._boxes[x], gap=1) for x in MEANINGS)
        figures = (
            row(x, (name, 1), gap=4) for x, name in zip(self._values, self._names, strict=True)
        )
        # In a narrow window, each row breaks in two.
        self._rows = [
            _in_two_parts([(each, 1) for each in controls], 3),
            _in_two_parts(list(zip(figures, (5, 5, 5, 8), strict=True)), 2),
        ]
        self._names[2].shorter = ("for each one caught", "a catch")
        layout = column(*self._rows, gap=3)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        layout.setContentsMargins(10, 5, 10, 4)
        self.setLayout(layout)
        self.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways, parts = QBoxLayout.Direction, self._rows[0].children()
        needed = sum(x.minimumSize().width() for x in parts if isinstance(x, QBoxLayout)) + 30
        is_narrow = self.width() < needed
        for each in self._rows:
            each.setDirection(ways.TopToBottom if is_narrow else ways.LeftToRight)
            each.setSpacing(3 if is_narrow else 10)

    def _box(self, name: str, parse: Callable[[str], float]) -> Presets:
        commit, refuse = partial(self._set, name), self._requests.refused.emit
        return Presets(
            f"alerts_{name}", MEANINGS[name], lambda text: parse(from_locale(text)), commit, refuse
        )

    def show_decision(self, decision: Decision) -> None:
        self._decision, choice, timelines = (
            decision,
            decision.choice,
            decision.analysis.cohort.timelines,
        )
        self.setVisible(timelines is not None)
        if timelines is None:
            return
        stated = choice.settings, choice.silence, choice.volume, choice.capacity
        if self._shown_for != (shown_for := (words_of(decision), stated)):
            self._shown_for = shown_for
            self._show_controls(decision, timelines)
        workload = workload_of(decision)
        is_over = workload is not None and workload.is_beyond_capacity
        for place, (value, name) in enumerate(sentences.figures(decision)):
            self._values[place].set_text(value, "bad" if is_over and not place else "ink")
            self._names[place].set_text(name)

    def _show_controls(self, decision: Decision, timelines: Timelines) -> None:
        choice, analysis = decision.choice, decision.analysis
        for name, title in self._titles.items():
            title.set_text(words_of(decision)(TITLES[name]))
        lengths = {"window": choice.settings.window, "lead": choice.settings.lead}
        for name, hours in (lengths | {"silence": choice.silence}).items():
            shown = duration_text(hours) if hours else UNSET[name]
            self._boxes[name].offer({UNSET[name]: None, **_lengths(timelines)}, shown)
        counts = {str(each): float(each) for each in COUNTS}
        unstated = "as in file" if calendar_of(analysis) else "not set"
        volume = choice.volume and choice.volume / IN_A_YEAR["day"]
        for name, empty, count in (
            ("volume", unstated, volume),
            ("capacity", "no limit", choice.capacity),
        ):
            shown = numbers.short(count, 4).replace(",", "") if count else empty
            self._boxes[name].offer({empty: None, **counts}, shown)

    def _set(self, name: str, value: float | None) -> None:
        choice = self._decision.choice
        if name == "volume":
            yearly = None if value is None else value * IN_A_YEAR["day"]
            choice = choice.with_volume(yearly, self._decision.analysis.cohort)
        elif name == "capacity":
            if value and people_a_day(self._decision.analysis, choice) is None:
                template = "First say how many new {people} come a day, in the box beside it."
                raise CutlineError(words_of(self._decision)(template))
            choice = replace(choice, capacity=value)
        elif name == "silence":
            choice = replace(choice, silence=value or None)
        elif name == "lead":
            choice = replace(choice, settings=replace(choice.settings, lead=value or None))
        else:
            choice = replace(choice, settings=replace(choice.settings, window=value))
        self._requests.chosen.emit(choice)
