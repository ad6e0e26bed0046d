"""A few people's timelines, to explain the definitions. They are real, so no record holds them."""

from dataclasses import dataclass

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers
from cutline.core.caching import cached
from cutline.core.data.timelines import NO_TIME, TICKS_AN_HOUR
from cutline.core.decision.alerts.workload import alerts_among
from cutline.core.decision.decision import Decision
from cutline.core.evidence.sample import Sample
from cutline.core.options.durations import duration_text
from cutline.core.report.text.people import words_of

RANKS = {True: (0.88, 0.3), False: (0.96, 0.4)}
"""By outcome: where those shown stand among their like, from the lowest score to the highest."""
NEAR = 12
"""Of this many people around each rank, the one shown has the most usual number of scores."""


@dataclass(frozen=True, eq=False)
class Timeline:
    verdict: str
    outcome: str
    """One of the four, which is its colour."""
    hours: Floats
    """Before the onset, or before the last score of someone who had none. They descend."""
    heights: Floats
    """From 0 to 1, alike for all who are shown."""
    cutoff: float
    """Its height."""
    crosses: Booleans
    alerts: Booleans
    window: tuple[float, float] | None
    """For a case, the hours before onset in which a crossing counts."""


@dataclass(frozen=True, eq=False)
class Examples:
    timelines: tuple[Timeline, ...]
    longest: float
    """In hours."""

    @property
    def span(self) -> str:
        return f"{duration_text(self.longest, roughly=True)} before"


@cached
def _shown(sample: Sample) -> Integers:
    """Their places among the sample's people. They stay the same throughout a drag."""
    people = sample.kept_rows[0]
    assert people.timelines is not None
    sizes = np.diff(people.timelines.starts)[people.person]
    off_usual, picks = np.abs(sizes - np.median(sizes)), []
    for event, ranks in RANKS.items():
        alike = np.flatnonzero(people.event == event)
        alike = alike[np.argsort(people.scores[0].levels[alike], kind="stable")]
        for rank in ranks:
            near = alike[max(int(rank * len(alike)) - NEAR // 2, 0) :][:NEAR]
            picks.append(near[off_usual[near].argmin()])
    return np.array(list(dict.fromkeys(picks)))


def examples(decision: Decision) -> Examples:
    sample, settings, words = decision.sample, decision.analysis.settings, words_of(decision)
    people, places = sample.kept_rows[0], _shown(sample)
    assert people.timelines is not None
    assert people.person is not None
    own = [people.timelines.take(people.person[[place]]) for place in places]
    low, high = np.quantile(np.concatenate([each.levels[0] for each in own]), [0, 1])
    levels = alerts_among(decision, people).levels[decision.choice.selected]

    def height(level: Floats) -> Floats:
        return np.asarray(((level - low) / (high - low or 1)).clip(0, 1))

    shown = []
    for timeline, place in zip(own, places, strict=True):
        level = np.broadcast_to(levels, people.timelines.people)[people.person[place]]
        is_case, scores = timeline.onset[0] != NO_TIME, timeline.levels[0]
        hours = (
            (timeline.onset if is_case else timeline.ticks[-1]) - timeline.ticks
        ) / TICKS_AN_HOUR
        alerts = np.zeros(len(scores), bool)
        alerts[timeline.alerting(0, level, decision.choice.silence)] = True
        counted = slice(*(x[0] for x in timeline.in_time(settings.window, settings.lead)))
        verdict, outcome = _verdict(
            is_case, (scores >= level)[counted].any(), alerts[counted].any()
        )
        window = (settings.window or np.inf, settings.lead or 0.0) if is_case else None
        shown.append(
            Timeline(
                words(verdict),
                outcome,
                hours,
                height(scores),
                float(height(level)),
                scores >= level,
                alerts,
                window,
            )
        )
    return Examples(tuple(shown), max(each.hours[0] for each in shown) or 1.0)


def _verdict(is_case: bool, crosses: np.bool_, alerts: np.bool_) -> tuple[str, str]:
    if not is_case:
        return ("Falsely alerted", "fp") if crosses else ("Not alerted", "tn")
    if not crosses:
        return "Missed", "fn"
    return "Caught in time" if alerts else "Caught, but silenced", "tp"
