"""Each period's results under a recorded rule, with the limits that they should keep within."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers
from cutline.core.caching import lazy
from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import Estimate, divide
from cutline.core.decision.alerts.calendar import days_covered
from cutline.core.records.checking.drift import (
    FALSE_ALARMS,
    WATCHED,
    baseline,
    checks_more_now,
    has_weights,
    is_of_the_verified,
    lists_only_flagged,
    recorded,
    share_known,
)
from cutline.core.records.monitoring import limits
from cutline.core.records.monitoring.awaited import ENOUGH_KNOWN, last_settled
from cutline.core.records.monitoring.periods import IN_A_YEAR, Periods
from cutline.core.records.record import Record
from cutline.core.records.use.applying import AlertDays

FEWEST_UNSEEN = 5
"""So many people on one side of the cut-off seldom all lack an outcome by chance."""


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
    alert_days: AlertDays | None = None
    undated: float = 0.0
    """The share of those with an action who have no date, and so are not among these."""
    long_stay: float = 0.0
    """The 90th percentile of the days from a person's first row to their last, if summed up."""

    @property
    def score_days(self) -> Integers:
        """With alerts, a person is scored on days after their own."""
        return np.append(self.day, self.alert_days.of_scores) if self.alert_days else self.day


@dataclass(frozen=True)
class Result:
    value: float
    low: float = math.nan
    high: float = math.nan
    """The limits. There are none while too few outcomes are known."""

    @property
    def is_outside(self) -> bool:
        return bool(self.value < self.low - 1e-12 or self.value > self.high + 1e-12)


@dataclass(frozen=True)
class Period:
    size: float
    known: float
    cases: float
    is_complete: bool
    """Whether enough of its outcomes are known to judge them."""
    results: Mapping[str, Result]
    per_day: float | None = None
    """Its alerts or, if the record has a capacity, its actions."""


@dataclass(frozen=True, eq=False)
class Monitoring:
    record: Record
    calendar: Periods
    periods: tuple[Period, ...]
    whole: Period
    """All of them together; for outcomes, all that are complete."""
    notes: tuple[Caveat, ...]
    design_effect: float = 1.0
    """Of the share flagged, over all the periods."""
    is_weighted: bool = False
    undated: float = 0.0
    """The share of the rows with an action that are in no period."""
    are_stays_long: bool = False
    """Whether people's scores run over several periods, which then have no limits."""

    @property
    def share_known(self) -> float:
        return self.whole.known / self.whole.size

    @property
    def measures(self) -> list[str]:
        return list(self.whole.results)

    @lazy
    def awaited_from(self) -> int | None:
        """The first of the last periods, if those have clearly fewer outcomes than earlier ones.

        Outcomes that are missing as often throughout are not taken to be on their way.
        """
        if not counts_outcomes(self.record) or self.record.data_options.onset:
            return None
        known, sizes = np.array([(each.known, each.size) for each in self.periods]).T
        if (last := last_settled(known, sizes, share_known(self.record))) is None:
            return None
        # One incomplete period does not show that the share known has stopped rising.
        return last + 1 if last or self.periods[0].is_complete else 0

    @property
    def first_awaited_day(self) -> int | None:
        """Counted from 1970."""
        return None if self.awaited_from is None else int(self.calendar.starts[self.awaited_from])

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


def counts_outcomes(record: Record) -> bool:
    """With follow-up, or outcomes that need weights, a plain count would be biased."""
    return not (record.data_options.time or record.data_options.correct_verification)


def _terms(record: Record, rows: DatedRows) -> dict[str, tuple[Floats, Floats]]:
    """For each recorded measure, what each row adds to its numerator and to its denominator."""
    case, known = (rows.event & rows.known) * 1.0, rows.known * 1.0
    among = known if is_of_the_verified(record) else np.ones(len(known))
    terms = {
        "flagged": (rows.flagged * among, among),
        "prevalence": (case, known),
        "sensitivity": (case * rows.flagged, case),
    }
    if rows.risk is not None:
        terms["oe_ratio"] = case * ~np.isnan(rows.risk), known * np.nan_to_num(rows.risk)
    if stated := record.choice.steps[0].stated:
        worth = rows.flagged * np.where(rows.event, 1, -1 / float(stated.ratio))
        terms["net_benefit"] = known * (worth - record.harm_taken_off), known
    keys = [x for x in WATCHED if x in terms and not math.isnan(recorded(record, x).value)]
    return {key: terms[key] for key in keys if key == "flagged" or counts_outcomes(record)}


def _design_effect(top: Floats, bottom: Floats, period: Integers, cluster: Integers) -> float:
    """Of clustering, from residuals about each period's own value, so that drift is left out."""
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


def _before_onsets(record: Record, sums: _Sums, tail: float) -> limits.Limits:
    """For the share alerted. Until it is known who the cases are, those whom the record counts as
    missed may seem to be caught, by a score outside the window."""
    flagged, (prevalence, found) = (
        baseline(record, "flagged"),
        (baseline(record, key).value for key in ("prevalence", "sensitivity")),
    )
    low, high = (
        limits.of_share(share, limits.effective_size(flagged), sums.size, tail)
        for share in (flagged.value, min(flagged.value + prevalence * (1 - found), 1))
    )
    return low[0], high[1]


class _Monitor:
    def __init__(self, record: Record, rows: DatedRows, every: str) -> None:
        self._record, self._rows = record, rows
        self._days = days_covered(rows.score_days)
        self._calendar = Periods.spanning(int(self._days[0]), int(self._days[-1]), every)
        self._period, self._terms = self._calendar.holding(rows.day), _terms(record, rows)
        # Bonferroni's correction: for both limits, every measure, a year's periods and the whole.
        self._tail = FALSE_ALARMS / (2 * max(len(self._terms), 1) * (IN_A_YEAR[every] + 1))
        self._size, self._known = self._summed(1.0), self._summed(rows.known)
        enough = ENOUGH_KNOWN * share_known(record) * self._size
        self._sees_one_side = self._one_sided()
        self._is_complete = (self._known > 0) & (self._known >= enough) & ~self._sees_one_side
        self._are_stays_long = rows.long_stay > 365.25 / IN_A_YEAR[every]
        self._is_comparable = not checks_more_now(record, self._known.sum() / self._size.sum())

    def _summed(self, values: Floats | Booleans | float) -> Floats:
        weight = np.ones(len(self._period)) if self._rows.weight is None else self._rows.weight
        return np.bincount(self._period, weight * values, len(self._calendar.starts)).astype(float)

    def _one_sided(self) -> Booleans:
        """For each period, whether one side of the cut-off has no outcomes, and not by chance."""
        rows = self._rows
        is_cut = rows.flagged.all() and lists_only_flagged(self._record, self._known.sum())
        found = np.full(len(self._size), is_cut)
        for side in (rows.flagged, ~rows.flagged):
            people, known = self._summed(side), self._summed(side & rows.known)
            found |= (known == 0) & (people >= FEWEST_UNSEEN)
            found |= people.any() and not known.any()
        return found

    def _effects(self, key: str) -> tuple[float, float]:
        """The design effect within a period, and in all of them together."""
        if (person := self._rows.person) is None:
            return 1.0, 1.0
        period, terms = self._period, self._terms[key]
        stays = np.unique(person * np.int64(period.max() + 1) + period, return_inverse=True)[1]
        within = _design_effect(*terms, period, stays)
        return within, max(within, _design_effect(*terms, np.zeros_like(period), person))

    def _needs_outcomes(self, key: str) -> bool:
        return key != "flagged" or is_of_the_verified(self._record)

    def _result(self, key: str, sums: _Sums, effect: float, *, is_complete: bool) -> Result:
        value = float(divide(sums.top, sums.bottom))
        if not self._is_comparable or (not is_complete and self._needs_outcomes(key)):
            return Result(value)
        if not is_complete and self._record.data_options.onset:
            return Result(value, *_before_onsets(self._record, sums, self._tail))
        return Result(value, *_limits(self._record, key, sums, effect, self._tail))

    def _results(self, key: str) -> tuple[list[Result], Result]:
        """For each period, and for all that can be judged."""
        (top, bottom), (within, overall) = self._terms[key], self._effects(key)
        sums = np.array([self._summed(top), self._summed(bottom), self._summed(bottom > 0)]).T
        if self._needs_outcomes(key):
            sums[self._sees_one_side] = 0
        is_judged = self._is_complete | (not self._needs_outcomes(key))
        by_period = [
            self._result(key, _Sums(*each), within, is_complete=is_complete)
            for each, is_complete in zip(sums, self._is_complete, strict=True)
        ]
        if self._are_stays_long:
            by_period = [Result(each.value) for each in by_period]
        is_complete = bool(self._is_complete[is_judged & (self._size > 0)].all())
        whole = _Sums(*sums[is_judged].sum(axis=0))
        return by_period, self._result(key, whole, overall, is_complete=is_complete)

    def _load(self) -> tuple[Floats, Floats] | None:
        """Each period's alerts or actions, and those of its days that the data cover."""
        rows, calendar = self._rows, self._calendar

        def by_period(days: Integers) -> Floats:
            return np.bincount(calendar.holding(days), minlength=len(calendar.starts)) * 1.0

        if rows.alert_days:
            return by_period(rows.alert_days.of_alerts), by_period(self._days)
        if not self._record.choice.capacity:
            return None
        return self._summed(rows.flagged) / (1 - rows.undated), by_period(self._days)

    def monitoring(self) -> Monitoring:
        rows, load = self._rows, self._load()
        results = {key: self._results(key) for key in self._terms}
        cases = self._summed(rows.known & rows.event)

        def period(at: int | slice, own: Mapping[str, Result]) -> Period:
            size, known, events = (float(x[at].sum()) for x in (self._size, self._known, cases))
            days = load[1][at].sum() if load else 0
            per_day = float(load[0][at].sum() / days) if load and days else None
            return Period(size, known, events, bool(self._is_complete[at].any()), own, per_day)

        periods = (
            period(at, {key: each[at] for key, (each, _) in results.items()})
            for at in range(len(self._size))
        )
        whole = period(slice(None), {key: each for key, (_, each) in results.items()})
        effect = self._effects("flagged")[1] if "flagged" in results else 1.0
        is_weighted = has_weights(self._record) or rows.weight is not None
        return Monitoring(
            self._record,
            self._calendar,
            tuple(periods),
            whole,
            rows.notes,
            effect,
            is_weighted,
            rows.undated,
            self._are_stays_long,
        )


def monitor(record: Record, rows: DatedRows, every: str) -> Monitoring:
    return _Monitor(record, rows, every).monitoring()
