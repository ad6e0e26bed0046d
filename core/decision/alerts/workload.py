"""What a decision asks of the staff: its alerts, or its actions, in a day and on each ward."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cutline.core.arrays import Floats, Integers
from cutline.core.caching import cached, lazy
from cutline.core.data.cohort import Cohort
from cutline.core.data.estimate import divide
from cutline.core.data.small_groups import POOLED, Members, too_small
from cutline.core.data.timelines import TICKS_A_DAY, Timelines
from cutline.core.data.units import NO_ONE, exact
from cutline.core.decision.alerts.calendar import Calendar, calendar_of, people_a_day
from cutline.core.decision.alerts.counting import Alerts
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import Handle, handles
from cutline.core.decision.rules.printed import printed_cutoff
from cutline.core.policy.policy import left_out_values, values_of

LIVE_ROWS = 300_000
"""Alerts on this many rows are counted within a frame. On more, they follow the drag."""
ALIKE = 0.1
"""How far a stated volume may be from the file's, for the file's days to stand for real ones."""


def _levels(decision: Decision, people: Cohort, own: list[Handle]) -> float | Floats:
    """Of one step, as printed. Rounding flags the same people, but perhaps at other times."""
    model, by = decision.analysis.primary, decision.choice.by
    units = model.units

    def level(handle: Handle) -> float:
        assert handle.cutoff is not None
        if not np.isfinite(handle.cutoff.level):
            return handle.cutoff.level
        if units.scale == "logit" and not handle.group:
            return units.level_of_own(printed_cutoff(model, handle.cutoff).own)
        return units.level_of_threshold(exact(handle.value))

    if by is None or not own[0].group:
        return level(own[0])
    assert people.timelines is not None
    assert people.person is not None
    levels, values = np.full(people.timelines.people, NO_ONE), values_of(people)
    # Someone in no group alerts where they would in any.
    levels[people.person] = max(map(level, own))
    for each in own:
        levels[people.person[by.member(each.group).truth(values).holds]] = level(each)
    return levels


def alerts_among(decision: Decision, people: Cohort) -> Alerts:
    steps = ([x for x in handles(decision) if x.step == at] for at in range(len(decision.steps)))
    levels = [_levels(decision, people, each) for each in steps]
    return Alerts(people, levels, decision.choice.silence, decision.sample.estimator.weights)


def are_pending(decision: Decision) -> bool:
    timelines = decision.analysis.cohort.timelines
    return decision.approximate and timelines is not None and len(timelines.ticks) > LIVE_ROWS


@dataclass(frozen=True)
class Ward:
    name: str
    alerts: int
    per_100_person_days: float
    share: float
    """Of all the alerts."""


@dataclass(frozen=True, eq=False)
class Workload:
    """Alerts on timelines, and otherwise the people above the first cut-off."""

    alerts: Alerts | None
    per_person: float
    people_a_day: float | None
    capacity: float | None
    on_each_day: Floats | None = None
    """With a capacity: for each day of the file's calendar, in both parts of a split."""

    @property
    def per_day(self) -> float | None:
        return None if self.people_a_day is None else self.per_person * self.people_a_day

    @property
    def is_beyond_capacity(self) -> bool:
        return self.capacity is not None and (self.per_day or 0) > self.capacity * (1 + 1e-9)

    @property
    def days_exceeded(self) -> int | None:
        if self.capacity is None or self.on_each_day is None:
            return None
        return int(np.count_nonzero(self.on_each_day > self.capacity * (1 + 1e-9)))

    @lazy
    def wards(self) -> tuple[Ward, ...]:
        """By the group of the row that alerts. Those of under ten people are pooled."""
        if (alerts := self.alerts) is None or (group := alerts.timelines.group) is None:
            return ()
        names = alerts.timelines.group_names
        members, days = _stays(alerts.people, alerts.weights)
        people = members.sizes(len(names))
        counts = np.bincount(group[alerts.rows], minlength=len(names))
        weighted = np.bincount(group[alerts.rows], alerts.weight[alerts.owners], len(names))
        small = too_small(people, names, members.in_any)
        parts = {names[at]: [at] for at in np.flatnonzero(people).tolist() if at not in small}
        return tuple(
            Ward(
                name,
                int(counts[places].sum()),
                float(divide(100 * float(weighted[places].sum()), float(days[places].sum()))),
                float(weighted[places].sum() / (weighted.sum() or 1)),
            )
            for name, places in (parts | ({POOLED: small} if small else {})).items()
        )


@cached
def _stays(people: Cohort, weights: tuple[float, float]) -> tuple[Members, Floats]:
    """The people who were ever in each group, and their days there, from each score to the next."""
    everyone = Alerts(people, (), None, weights)
    timelines: Timelines = everyone.timelines
    assert timelines.group is not None
    size, owners = len(timelines.group_names), timelines.owners(np.arange(len(timelines.ticks)))
    gaps = np.diff(timelines.ticks, append=0) * everyone.weight[owners] / TICKS_A_DAY
    gaps[timelines.starts[1:] - 1] = 0
    places: Integers = owners * size + timelines.group
    places = places[np.append(True, np.diff(places) != 0) & (everyone.weight[owners] > 0)]
    return Members.of(*np.divmod(places, size)), np.bincount(timelines.group, gaps, size).astype(
        float
    )


def _days_of(
    decision: Decision, rows: Cohort, alerts: Alerts | None, calendar: Calendar
) -> Iterator[tuple[Floats, Floats, float]]:
    """For the rows in the results, and for any without an outcome: the day of each alert or
    action, how many it stands for, and the people among whom they were counted."""
    if rows.timelines is not None:
        assert rows.timelines.day is not None
        days = rows.timelines.day[(alerts or alerts_among(decision, rows)).rows]
        yield days.astype(float), np.ones(len(days)), rows.size
        return
    parts = [(values_of(rows), rows.day, rows.weight)]
    if (lost := rows.left_out) is not None:
        parts.append((left_out_values(rows, lost), lost.day, lost.weight))
    for values, day, weight in parts:
        assert day is not None
        is_decided, flagged, *_ = decision.policy(0).above(values)
        is_counted = is_decided & np.isin(day, calendar.days)
        people = np.ones(len(day)) if weight is None else weight
        yield day[flagged & is_counted], people[flagged & is_counted], people[is_counted].sum()


def _on_each_day(decision: Decision, alerts: Alerts | None) -> Floats | None:
    """Scaled up for those who have no date or no action. None unless the file's days are like
    those on which the rule will be used."""
    analysis, choice = decision.analysis, decision.choice
    calendar, people = calendar_of(analysis), people_a_day(analysis, choice)
    if calendar is None or people is None or choice.settings.prevalence is not None:
        return None
    if abs(people / calendar.people_a_day - 1) > ALIKE:
        return None
    parts = [*_days_of(decision, decision.sample.kept_rows[0], alerts, calendar)]
    if analysis.is_split:
        parts += _days_of(decision, analysis.choosing.kept_rows[0], None, calendar)
    counts = np.sum([calendar.counts(days, weights) for days, weights, _ in parts], axis=0)
    return np.asarray(counts * calendar.people / sum(size for *_, size in parts))


@cached
def workload_of(decision: Decision) -> Workload | None:
    """None without a cut-off, and while a drag waits for the alerts."""
    if not decision.steps or are_pending(decision):
        return None
    if decision.choice.selected:
        return workload_of(decision.at_step(0))
    analysis, choice, rows = decision.analysis, decision.choice, decision.sample.kept_rows[0]
    alerts = alerts_among(decision, rows) if rows.timelines else None
    per_person = alerts.per_person if alerts else float(decision.point.shares.flagged)
    daily = _on_each_day(decision, alerts) if choice.capacity and not decision.approximate else None
    return Workload(alerts, per_person, people_a_day(analysis, choice), choice.capacity, daily)
