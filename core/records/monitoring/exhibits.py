"""The periods as sentences, a table, plots and JSON."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cutline.core.data.caveat import Caveat
from cutline.core.data.small_groups import SMALLEST
from cutline.core.records.checking.drift import (
    WATCHED,
    baseline,
    checked_differently,
    checks_more_now,
    drift_warning,
    is_of_the_verified,
    value_text,
    without_intervals,
)
from cutline.core.records.document.excerpts import words_in
from cutline.core.records.monitoring.monitor import Monitoring, Period, Result, counts_outcomes
from cutline.core.report.alerts.sentences import rate
from cutline.core.report.figures.figure import Axis, Band, Dots, Figure, Line, straight
from cutline.core.report.json_values import Json, number
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.words import capital, joined, listed

BASE = 1000
MOST_NAMED = 3
READING = (
    "The dashed line is the recorded value, and the shaded band is where each period should lie if "
    "nothing has changed. It is wider for a small period. Red dots lie outside it, and grey ones "
    "are not judged. With no change, a year has at most a 5% chance of any red dot."
)
_HEADINGS = {"flagged": "{Participle}", "prevalence": "Prevalence", "oe_ratio": "O/E"}
_HEADINGS |= {"sensitivity": "Sensitivity", "net_benefit": "Net benefit"}


def summary(found: Monitoring, overall: Sequence[str] | None) -> str:
    """`overall` are the measures that differ among all the known outcomes, if both are known."""
    calendar, count = found.calendar, len(found.periods)
    span = f"{count} {calendar.every}s, from {calendar.name(0)} to {calendar.name(count - 1)}"
    span = span if count > 1 else f"1 {calendar.every}, {calendar.name(0)}"
    if all(math.isnan(each.low) for each in found.whole.results.values()):
        if is_of_the_verified(found.record):
            return (
                f"The data cover {span}. Drift could not be judged, since the record describes "
                "only those who were checked."
            )
        return f"The data cover {span}. The record has no intervals, so there are no limits."
    if not found.drifted:
        words, record = words_in(found.record), found.record
        lacking = [words(WATCHED[x]) for x in without_intervals(record) if x in found.measures]
        unchecked = _unchecked(found, overall)
        what = "nothing that could be checked has" if lacking or unchecked else "nothing has"
        checked = [key for key, each in found.whole.results.items() if not math.isnan(each.low)]
        if unchecked and checked == ["flagged"]:
            what = words(f"{WATCHED['flagged']} has not")
        together = ", taken together" * found.are_stays_long
        return joined(
            f"Over {span}{together}, {what} moved further than chance would explain.",
            unchecked,
            f"The record gives no limits for {listed(lacking, 'or')}." if lacking else "",
            f"Only the first cut-off is checked by {calendar.every}." * bool(record.cutoffs[1:]),
        )
    names = listed([words_in(found.record)(WATCHED[key]) for key in found.drifted])
    return f"Over {span}, there is clear drift in {names}."


def _unchecked(found: Monitoring, overall: Sequence[str] | None) -> str:
    """Empty if the outcomes were checked throughout."""
    words, every = words_in(found.record), found.calendar.every
    if not counts_outcomes(found.record):
        return "No outcomes were checked." * (overall is None)
    periods = [each for each in found.periods if each.size]
    if not (waiting := sum(not each.is_complete for each in periods)):
        return ""
    if not found.whole.known:
        return "No outcomes were checked."
    where = f"by {every}" if waiting == len(periods) else f"in {waiting} of the {every}s"
    of_outcomes = (key for key in overall or () if key in WATCHED and key != "flagged")
    differing = listed([words(WATCHED[key]) for key in of_outcomes])
    return joined(
        f"Too many outcomes are missing to check them {where}.",
        f"Those that are known show a change in {differing}." * bool(differing),
    )


def _when(found: Monitoring, periods: list[int]) -> str:
    every, names = found.calendar.every, list(map(found.calendar.name, periods))
    if len(names) > MOST_NAMED:
        return f"in {len(names)} {every}s, the first being {names[0]}"
    weeks = "the weeks of " if names[1:] else "the week of "
    return f"in {weeks * (every == 'week')}{listed(names)}"


def _load_name(found: Monitoring) -> str:
    return "alerts" if found.record.data_options.onset else words_in(found.record)("{actions}")


def _about_capacity(found: Monitoring) -> Iterator[Caveat]:
    capacity, loads = found.record.choice.capacity, [x.per_day or 0 for x in found.periods]
    if capacity and (over := [at for at, load in enumerate(loads) if load > capacity + 1e-9]):
        yield Caveat(
            "over-capacity",
            "The rule goes beyond the recorded capacity",
            f"That is {numbers.short(capacity)} a day, and it was exceeded {_when(found, over)}. "
            f"At most there were {rate(max(loads), capacity)} {_load_name(found)} a day.",
        )


def _left_out(found: Monitoring) -> str:
    if found.awaited_from is None:
        return "The triggers use all the outcomes that are known."
    if not found.awaited_from:
        return "They are still coming in for every period, so no trigger goes by them yet."
    start = found.calendar.name(found.awaited_from)
    return f"The triggers and “Then and now” leave out the outcomes from {start} on."


def warnings(found: Monitoring) -> Iterator[Caveat]:
    words, record = words_in(found.record), found.record
    if overall := [key for key in found.measures if found.whole.results[key].is_outside]:
        changes = {x: (baseline(record, x).value, found.whole.results[x].value) for x in overall}
        yield drift_warning(changes, words, BASE, is_weighted=found.is_weighted)
    if at_times := [key for key in found.measures if found.outside(key)]:
        yield Caveat(
            "drift",
            f"Some {found.calendar.every}s are outside their limits",
            joined(
                *(
                    f"{capital(words(WATCHED[x]))}: {_when(found, found.outside(x))}."
                    for x in at_times
                )
            ),
            advice="Find out what changed then.",
        )
    yield from _about_capacity(found)
    if found.are_stays_long:
        yield Caveat(
            "long-stays",
            "The periods are checked for drift only as a whole",
            words(
                "Each {individual} counts in the period of their first score, but is judged by "
                "scores that run on into later ones. Those who come late have fewer, so the "
                "periods can differ although nothing has changed."
            ),
        )
    if checks_more_now(record, found.share_known):
        yield checked_differently(record, found.share_known)
    waiting = sum(each.size > each.known and not each.is_complete for each in found.periods)
    if not counts_outcomes(record):
        needs = "follow-up" if record.data_options.time else "weights for who was checked"
        template = "Outcomes need {needs}, so only the share {participle} is shown by period."
        message = words(template, needs=needs)
        yield Caveat("outcomes-awaited", "Outcomes are compared only as a whole", message)
    elif not found.whole.known:
        message = words(
            "There are none in a column “{column}”, so only the share {participle} can be checked.",
            column=record.data_options.onset or record.data_options.outcome,
        )
        advice = "If the column has another name here, give it."
        yield Caveat("outcomes-awaited", "These data have no outcomes yet", message, "", advice)
    elif waiting:
        yield Caveat(
            "outcomes-awaited",
            f"Many outcomes are still missing in {waiting} of the {len(found.periods)} periods",
            joined(
                words(
                    "Those that are known may not be typical, so in those periods only the share "
                    "{participle} is checked for drift."
                ),
                _left_out(found),
            ),
        )
    if record.data_options.onset and found.whole.known:
        message = words("{A_person} who is still being watched counts as not having {condition}.")
        yield Caveat("still-watched", "The latest period may lack some onsets", message)
    if any(0 < each.size < SMALLEST for each in found.periods):
        yield Caveat(
            "small-periods",
            words("Some periods have fewer than ten {people}"),
            "Their figures can show what happened to one of them.",
            advice="Take longer periods before you pass this on.",
        )


def _shown(found: Monitoring) -> list[str]:
    return found.measures if found.whole.known else found.measures[:1]


def _cell(key: str, result: Result) -> Cell:
    if math.isnan(result.value):
        return Cell("–", colour="muted")
    text = value_text(key, result.value, BASE).removesuffix(f" per {BASE:,}")
    if result.is_outside:
        return Cell(text, "high" if result.value > result.high else "low", "bad")
    return Cell(text, colour="muted" if math.isnan(result.low) else "ink")


def table(found: Monitoring) -> Table:
    words, keys, has_outcomes = words_in(found.record), _shown(found), bool(found.whole.known)
    has_load, capacity = found.whole.per_day is not None, found.record.choice.capacity

    def cells(name: str, period: Period) -> tuple[Cell, ...]:
        counts = (period.size, period.known, period.cases)[: 1 + 2 * has_outcomes]
        measures = (_cell(key, period.results[key]) for key in keys)
        load = [Cell("–" if period.per_day is None else rate(period.per_day, capacity))] * has_load
        return Cell(name), *(Cell(numbers.count(each)) for each in counts), *measures, *load

    titles = [words("{People}"), *["Outcome known", words("{Cases}")] * has_outcomes]
    before = (Cell(_cell(x, Result(baseline(found.record, x).value)).text) for x in keys)
    stored = found.record.evaluation.get("alerts") or found.record.evaluation.get("capacity") or {}
    daily = None if found.record.rejects_model else stored.get("per_day")
    recorded_load = [Cell(rate(daily, capacity) if daily else "")] * has_load
    rows = (
        Row((Cell("Recorded"), *[Cell()] * len(titles), *before, *recorded_load), "chosen"),
        *(Row(cells(found.calendar.name(at), each)) for at, each in enumerate(found.periods)),
        Row(cells("All", found.whole), "chosen"),
    )
    every = found.calendar.every
    first = Column("Week of" if every == "week" else capital(every), 1.3)
    columns = first, *map(Column, titles), *(Column(words(_HEADINGS[x]), 1.2) for x in keys)
    columns += (Column(f"{capital(_load_name(found))} a day", 1.2),) * has_load
    note = joined(
        "“High” and “low” are outside the limits.",
        words("O/E is the {cases} observed over those that the risks predict.")
        * ("oe_ratio" in keys),
        f"Net benefit is per {BASE:,}." * ("net_benefit" in keys),
        "For outcomes, “All” leaves out the periods in which many are missing."
        * (has_outcomes and not all(x.is_complete or not x.size for x in found.periods)),
    )
    return Table(f"By {every}", columns, rows, note)


@dataclass(frozen=True)
class PeriodAxis(Axis):
    """Period i lies at i."""

    names: tuple[str, ...] = ()

    def ticks(self, most: int) -> list[tuple[float, str]]:
        step = math.ceil(len(self.names) / max(min(most, 4), 1))
        return [(float(at), self.names[at]) for at in range(step // 2, len(self.names), step)]


def _figure(found: Monitoring, key: str) -> Figure:
    scale, count = BASE if key == "net_benefit" else 1, len(found.periods)
    results = [each.results[key] for each in found.periods]
    y, low, high = np.array([[x.value, x.low, x.high] for x in results]).T * scale
    x, before = np.arange(count, dtype=float), baseline(found.record, key).value * scale
    # The limits of a tiny period would flatten the rest.
    usual = [np.nanmedian(each) for each in (low, high) if not np.isnan(each).all()]
    bottom, top = (pick([before, *usual, *y[~np.isnan(y)]]) for pick in (min, max))
    is_share, margin = key not in ("oe_ratio", "net_benefit"), 0.12 * (top - bottom or 0.1)
    bottom = bottom - margin if key == "net_benefit" else max(bottom - margin, -margin / 4)
    top = min(top + margin, 1 + margin / 4) if is_share else top + margin
    is_outside, is_judged = np.array([each.is_outside for each in results]), ~np.isnan(low)
    kinds = {"model0": is_judged & ~is_outside, "bad": is_outside, "muted": ~is_judged}
    names, has_value = tuple(map(found.calendar.name, range(count))), ~np.isnan(y)
    return Figure(
        capital(words_in(found.record)(WATCHED[key]).removeprefix("the ")),
        "",
        PeriodAxis(capital(found.calendar.every), -0.5, count - 0.5, names=names),
        Axis(f"Per {BASE:,}" * (key == "net_benefit"), bottom, top, percent=is_share),
        (straight((-0.5, count - 0.5), (before, before)), Line(x, y, "model0", width=1.3)),
        (Band(np.add.outer(x, [-0.5, 0.5]).ravel(), low.repeat(2), high.repeat(2), "model0"),),
        dots=tuple(Dots(x[at & has_value], y[at & has_value], role) for role, at in kinds.items()),
    )


def figures(found: Monitoring) -> list[Figure]:
    return [_figure(found, key) for key in _shown(found)]


def as_json(found: Monitoring) -> Json:
    def period(each: Period) -> Json:
        return {
            "n": numbers.json_count(each.size),
            "known": numbers.json_count(each.known),
            "positives": numbers.json_count(each.cases),
            "per_day": each.per_day,
            **{
                key: {name: number(x) for name, x in vars(result).items()}
                | {"outside": result.is_outside}
                for key, result in each.results.items()
            },
        }

    calendar = found.calendar
    return {
        "every": calendar.every,
        "recorded": {key: number(baseline(found.record, key).value) for key in found.measures},
        "periods": [{"start": calendar.date(at)} | period(x) for at, x in enumerate(found.periods)],
        "all": period(found.whole),
    }
