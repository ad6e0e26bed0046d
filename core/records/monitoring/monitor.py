"""Each period's results under a recorded rule, with the limits that they should keep within."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers
from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import Estimate, divide
from cutline.core.records.checking.drift import FALSE_ALARMS, WATCHED, baseline, people_in, recorded
from cutline.core.records.monitoring import limits
from cutline.core.records.monitoring.periods import IN_A_YEAR, Periods
from cutline.core.records.record import Record

ENOUGH_KNOWN = 0.9
"""Outcomes are judged once this share of them is known, relative to the share in the record."""


@dataclass(frozen=True, eq=False)
class DatedRows:
    """New rows that have a date and an action."""

    day: Integers
    flagged: Booleans
    known: Booleans
    event: Booleans
    risk: Floats | None = None
    """NaN where there is no score. None for a raw score."""
    weight: Floats | None = None
    person: Integers | None = None
    """If some have several rows."""
    notes: tuple[Caveat, ...] = ()
    name: str = ""
    has_follow_up: bool = False
    """Whether the file has events and their times, which are compared only as a whole."""


@dataclass(frozen=True)
class Result:
    value: float
    low: float = math.nan
    high: float = math.nan
    """The limits. There are none while too few outcomes are known."""

    @property
    def is_outside(self) -> bool:
        return self.value < self.low - 1e-12 or self.value > self.high + 1e-12


@dataclass(frozen=True)
class Period:
    size: float
    known: float
    cases: float
    is_complete: bool
    """Whether enough of its outcomes are known to judge them."""
    results: Mapping[str, Result]


@dataclass(frozen=True, eq=False)
class Monitoring:
    record: Record
    calendar: Periods
    periods: tuple[Period, ...]
    whole: Period
    """All of them together; for outcomes, all that are complete."""
    notes: tuple[Caveat, ...]
    design_effect: float = 1.0
    """Of the share flagged in all."""

    @property
    def measures(self) -> list[str]:
        return list(self.whole.results)

    def outside(self, key: str) -> list[int]:
        return [at for at, each in enumerate(self.periods) if each.results[key].is_outside]

    @property
    def drifted(self) -> list[str]:
        return [x for x in self.measures if self.outside(x) or self.whole.results[x].is_outside]


@dataclass(frozen=True)
class _Sums:
    """A measure in one period, as a ratio of two sums."""

    top: float
    bottom: float
    size: float
    """The people, or rows, in it."""


def _terms(record: Record, rows: DatedRows) -> dict[str, tuple[Floats, Floats]]:
    """For each measure that has a recorded value, what each row adds above and below its line."""
    case, known = (rows.event & rows.known) * 1.0, rows.known * 1.0
    terms = {
        "flagged": (rows.flagged * 1.0, np.ones(len(known))),
        "prevalence": (case, known),
        "sensitivity": (case * rows.flagged, case),
    }
    if rows.risk is not None:
        terms["oe_ratio"] = case * ~np.isnan(rows.risk), known * np.nan_to_num(rows.risk)
    if stated := record.choice.steps[0].stated:
        worth = rows.flagged * np.where(rows.event, 1, -1 / float(stated.ratio))
        terms["net_benefit"] = known * (worth - record.choice.harm), known
    keys = [x for x in WATCHED if x in terms and not math.isnan(recorded(record, x).value)]
    # With follow-up, a plain count of the outcomes so far would be biased.
    return {key: terms[key] for key in keys if key == "flagged" or not record.data_options.time}


def _design_effect(top: Floats, bottom: Floats, period: Integers, cluster: Integers) -> float:
    """Of the residuals from each period's own value, so that drift does not pass for it."""
    values = np.nan_to_num(divide(np.bincount(period, top), np.bincount(period, bottom)))
    residuals = top - values[period] * bottom
    clusters = np.count_nonzero(np.bincount(cluster, bottom))
    spare = clusters - np.count_nonzero(np.bincount(period, bottom))
    if spare < 1 or not residuals.any():
        return max(np.count_nonzero(bottom) / max(int(clusters), 1), 1.0)
    together = float((np.bincount(cluster, residuals) ** 2).sum()) * clusters / spare
    return max(float(together / (residuals**2).sum()), 1.0)


def _limits(record: Record, key: str, sums: _Sums, effect: float, tail: float) -> limits.Limits:
    before, size = baseline(record, key), sums.size / effect
    if key == "net_benefit":
        prevalence, found, spared = (
            baseline(record, x).value for x in ("prevalence", "sensitivity", "specificity")
        )
        tp, fp = prevalence * found, (1 - prevalence) * (1 - spared)
        stated = record.choice.steps[0].stated
        values = np.array([1, -1 / float(stated.ratio if stated else 1), 0])
        return limits.of_mean(values, np.array([tp, fp, 1 - tp - fp]), before, size, tail)
    if key != "oe_ratio":
        return limits.of_share(before.value, limits.effective_size(before), size, tail)
    mean_risk = float(divide(sums.bottom, sums.size))
    expected = Estimate(*(min(each * mean_risk, 1 - 1e-9) for each in vars(before).values()))
    low, high = limits.of_share(expected.value, limits.effective_size(expected), size, tail)
    return float(divide(low, mean_risk)), float(divide(high, mean_risk))


def _known_in(record: Record) -> float:
    """The share of the record's own people whose outcome was known."""
    data = record.evaluation["data"]
    unknown = sum(each["unknown"] for each in data["exclusions"])
    unknown += data.get("verification", {}).get("unverified", 0)
    return 1 - unknown / (data["n"] + data["excluded"]) if people_in(record) > 0 else 1.0


def monitor(record: Record, rows: DatedRows, every: str) -> Monitoring:
    calendar = Periods.spanning(int(rows.day.min()), int(rows.day.max()), every)
    period, count = calendar.holding(rows.day), len(calendar.starts)
    weight = np.ones(len(period)) if rows.weight is None else rows.weight

    def summed(values: Floats | Booleans | float) -> Floats:
        return np.bincount(period, weight * values, count).astype(float)

    size, known, cases = summed(1.0), summed(rows.known), summed(rows.known & rows.event)
    is_complete = (known > 0) & (known >= ENOUGH_KNOWN * _known_in(record) * size)
    terms = _terms(record, rows)
    # Bonferroni's correction: for both limits, every measure, a year's periods and the whole.
    tail = FALSE_ALARMS / (2 * max(len(terms), 1) * (IN_A_YEAR[every] + 1))
    results: dict[str, list[Result]] = {}
    effects = {}
    for key, (top, bottom) in terms.items():
        sums = np.array([summed(top), summed(bottom), summed(bottom > 0)])
        is_judged = is_complete | (key == "flagged")
        effect = overall = 1.0
        if rows.person is not None:
            stays = np.unique(rows.person * np.int64(count) + period, return_inverse=True)[1]
            effect = _design_effect(top, bottom, period, stays)
            overall = _design_effect(top, bottom, np.zeros_like(period), rows.person)
        effects[key] = max(effect, overall)
        parts = [*zip(sums.T, is_judged, [effect] * count, strict=True)]
        parts.append((sums[:, is_judged].sum(axis=1), np.True_, effects[key]))
        results[key] = [
            Result(
                float(divide(*each[:2])),
                *(_limits(record, key, _Sums(*each), own, tail) if judged else limits.NONE),
            )
            for each, judged, own in parts
        ]
    size, known, cases = (np.append(each, each.sum()) for each in (size, known, cases))
    *periods, whole = (
        Period(size[at], known[at], cases[at], is_whole, {x: results[x][at] for x in terms})
        for at, is_whole in enumerate([*is_complete.tolist(), bool(is_complete.any())])
    )
    return Monitoring(
        record, calendar, tuple(periods), whole, rows.notes, effects.get("flagged", 1.0)
    )
