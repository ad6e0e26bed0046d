"""Policies compared by net benefit: the chance that each is best, and the value of more data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import lazy
from cutline.core.data.estimate import TIE, Estimate, resampled
from cutline.core.decision.choice import StatedTest
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.evidence.estimators.dirichlet import Gammas
from cutline.core.policy.counts import Confusion

PATHWAY = "the pathway"
OPTIMISM_STREAM = 1 << 40
"""Seeds the draws of optimism. It is above every cell's number, so that they are independent."""
Kind = Literal["model", "comparator", "everyone", "no one"]


@dataclass(frozen=True)
class Competitor:
    """A policy under comparison, with its counts and its net benefit."""

    name: str
    kind: Kind
    shares: Confusion
    net_benefit: float
    optimism: float = 0.0

    @property
    def corrected(self) -> float:
        return self.net_benefit - self.optimism

    @property
    def is_estimable(self) -> bool:
        return not math.isnan(self.net_benefit)

    @property
    def is_redundant(self) -> bool:
        """A score that flags everyone, or no one, is that policy by another name."""
        if self.kind in ("everyone", "no one"):
            return False
        return not TIE < self.shares.flagged < 1 - TIE


def by_rates(stated: Sequence[StatedTest], totals: Confusion) -> list[tuple[str, Kind, Confusion]]:
    """The policies that need only the numbers of cases and controls, with the defaults last."""
    return [
        *((x.name, "comparator", totals.with_rates(x.sensitivity, x.specificity)) for x in stated),
        ("everyone", "everyone", totals.everyone()),
        ("no one", "no one", totals.with_rates(0, 1)),
    ]


@dataclass(frozen=True, eq=False)
class Comparison:
    points: Sequence[OperatingPoint]
    """The models, then the yes/no columns."""
    optimisms: Sequence[float]
    """One for each model."""
    stated: Sequence[StatedTest] = ()
    can_act_on_all: bool = True
    """False if that is beyond the capacity. It is then listed, but cannot be the best."""

    @lazy
    def policies(self) -> tuple[Competitor, ...]:
        first, models = self.points[0], len(self.optimisms)
        scored = [
            Competitor(
                " and ".join(point.sample.tests[x].name for x in point.policy.columns) or PATHWAY,
                "model" if index < models else "comparator",
                point.shares,
                point.value("net_benefit"),
                self.optimisms[index] if index < models else 0.0,
            )
            for index, point in enumerate(self.points)
        ]
        simple = [
            Competitor(name, kind, shares, float(shares.net_benefit(first.stakes.ratio)))
            for name, kind, shares in by_rates(self.stated, first.shares)
        ]
        return (*scored, *simple)

    @property
    def everyone(self) -> Competitor:
        return self.policies[-2]

    @property
    def no_one(self) -> Competitor:
        return self.policies[-1]

    @property
    def best_default(self) -> Competitor:
        is_better = self.can_act_on_all and self.everyone.net_benefit > 0
        return self.everyone if is_better else self.no_one

    @property
    def is_clear(self) -> bool:
        """Whether one policy is best by more than chance."""
        return self.chances is not None and self.rival is None

    @property
    def break_even_ratios(self) -> tuple[float, float]:
        """The cost ratios at which the first policy's net benefit equals that of acting on no one,
        and that of acting on everyone. Each is infinite if it never does."""
        counts = self.points[0].shares
        harm = self.points[0].stakes.harm * counts.n
        with_no_one = counts.fp / (counts.tp - harm) if counts.tp > harm else math.inf
        can_lose = counts.fn + harm > 0 and self.can_act_on_all
        return float(with_no_one), float(counts.tn / (counts.fn + harm) if can_lose else math.inf)

    def place(self, policy: Competitor) -> int:
        return next(index for index, each in enumerate(self.policies) if each is policy)

    @lazy
    def replicates(self) -> Floats | None:
        """Paired net benefits, a row for each policy; NaN for one that is not estimable."""
        first, ratio = self.points[0], self.points[0].stakes.ratio
        known = {index: point for index, point in enumerate(self.points) if point.is_estimable}
        if first.sample.resampler is None or not known:
            return None
        if len(known) == 1:
            drawn = [point.drawn for point in known.values() if point.drawn is not None]
        else:
            paired = first.sample.resample([x.policy for x in known.values()], first.approximate)
            drawn = [each.steps[0] for each in paired or ()]
        rows = np.full((len(self.policies), len(drawn[0].cases)), np.nan)
        for (index, point), counts in zip(known.items(), drawn, strict=True):
            rows[index] = counts.net_benefit(ratio) - point.stakes.harm
        others = by_rates(self.stated, drawn[0])
        rows[len(self.points) :] = [each.net_benefit(ratio) for *_, each in others]
        return rows

    @lazy
    def _eligible(self) -> list[int]:
        return [
            index
            for index, policy in enumerate(self.policies)
            if policy.is_estimable
            and not policy.is_redundant
            and (self.can_act_on_all or policy is not self.everyone)
        ]

    @lazy
    def _running(self) -> list[Competitor]:
        return [self.policies[index] for index in self._eligible]

    @lazy
    def _corrected(self) -> Floats | None:
        """The replicates less the optimism, which is itself drawn from a gamma distribution.

        Its shape is the optimism in cases. That is exact for cut-offs that each lie at a group's
        lowest case, and whose replicates hardly vary.
        """
        if self.replicates is None:
            return None
        rows = self.replicates[self._eligible]
        if not (optimisms := np.array([each.optimism for each in self._running])).any():
            return rows
        sample = self.points[0].sample
        cases = optimisms.max() / max(sample.prevalence, TIE) * sample.people[0]
        shape = round(cases) if cases > 1 else 1
        gammas = Gammas.shared(sample.settings.bootstrap, sample.settings.seed)
        factors = gammas.of(OPTIMISM_STREAM, shape) / shape
        return np.asarray(rows - np.outer(optimisms, factors[: rows.shape[1]]))

    @lazy
    def chances(self) -> tuple[float, ...] | None:
        """For each policy, the share of replicates in which it has the highest net benefit."""
        if self._corrected is None:
            return None
        wins = self._corrected >= self._corrected.max(axis=0) - TIE
        chances = np.zeros(len(self.policies))
        chances[self._eligible] = (wins / wins.sum(axis=0)).mean(axis=1)
        chances[[not policy.is_estimable for policy in self.policies]] = np.nan
        return tuple(chances.tolist())

    def chance(self, policy: Competitor) -> float:
        return math.nan if self.chances is None else self.chances[self.place(policy)]

    @lazy
    def evpi(self) -> float:
        """The expected value of perfect information (Sadatsafavi et al., Med Decis Making 2023)."""
        if self._corrected is None:
            return math.nan
        informed = self._corrected.max(axis=0).mean()
        return max(float(informed - self._corrected.mean(axis=1).max()), 0)

    def after_study(self, share: float) -> tuple[float, float]:
        """The expected value of sample information, and the chance that the best policy changes.

        `share` is the new study's part of all the people. Over its possible results, each posterior
        mean varies by that share of today's variance, so the replicates are shrunk to match.
        """
        if self._corrected is None:
            return math.nan, math.nan
        now = self._corrected.mean(axis=1, keepdims=True)
        then = now + math.sqrt(share) * (self._corrected - now)
        gains = then.max(axis=0) - then[now.argmax()]
        return float(gains.mean()), float(np.mean(gains > TIE))

    @lazy
    def best(self) -> Competitor:
        """The highest corrected net benefit. A tie goes to the simpler policy."""
        top = max(policy.corrected for policy in self._running)
        return next(policy for policy in reversed(self._running) if policy.corrected >= top - TIE)

    @lazy
    def rival(self) -> Competitor | None:
        """The likeliest other winner, if the best is less sure than the confidence level."""
        if not self.chance(self.best) < self.points[0].confidence:
            return None
        return max((x for x in self._running if x is not self.best), key=self.chance)

    @lazy
    def contenders(self) -> tuple[Competitor, ...]:
        """The policies that are too close to call, the leader first. None if it is clearly best."""
        if self.rival is None:
            return ()
        slight = min(1 - self.points[0].confidence, self.chance(self.rival))
        close = (x for x in self._running if x is not self.best and self.chance(x) >= slight)
        return (self.best, *sorted(close, key=self.chance, reverse=True))

    @lazy
    def challenger(self) -> Competitor | None:
        """In a close call, the likeliest winner that is no model.

        None if only the choice among models is open: all the contenders are models, and one of
        them beats every other kind of policy with at least the confidence level's chance.
        """
        if not self.contenders or self._corrected is None:
            return None
        is_model = np.array([each.kind == "model" for each in self._running])
        if all(each.kind == "model" for each in self.contenders):
            beats = self._corrected[is_model] > self._corrected[~is_model].max(axis=0) + TIE
            if beats.mean(axis=1).max() >= self.points[0].confidence:
                return None
        others = (each for each in self._running if each.kind != "model")
        return max(others, key=lambda each: (self.chance(each), each.corrected))

    def regret(self, policy: Competitor) -> float:
        """The upper confidence limit of how far its net benefit falls short of the best one's."""
        if self._corrected is None:
            return math.nan
        own = self._corrected[self._eligible.index(self.place(policy))]
        shortfall = self._corrected.max(axis=0) - own
        return resampled(0.0, shortfall, self.points[0].confidence).high

    def net_benefit(self, policy: Competitor) -> Estimate:
        place = self.place(policy)
        if place < len(self.points):
            return self.points[place].estimate("net_benefit")
        if policy is self.everyone and self.points[0].is_estimable:
            # From the same replicates as among the measures, so that the two intervals agree.
            return self.points[0].estimate("net_benefit_treat_all")
        return self.difference(policy, self.no_one)

    def difference(self, one: Competitor, other: Competitor) -> Estimate:
        """In net benefit, with a paired interval that is extended by any optimism."""
        rows = self.replicates
        paired = None if rows is None else rows[self.place(one)] - rows[self.place(other)]
        gap = resampled(one.net_benefit - other.net_benefit, paired, self.points[0].confidence)
        optimism = one.optimism - other.optimism
        return Estimate(gap.value, gap.low - max(optimism, 0), gap.high - min(optimism, 0))

    @lazy
    def best_model(self) -> Competitor | None:
        """The model with the best net benefit. Its optimism includes that of having picked it."""
        models = [p for p in self.policies if p.kind == "model" and p.is_estimable]
        if len(models) < 2:
            return None
        best = max(models, key=lambda policy: policy.corrected)
        if self.replicates is None:
            return replace(best, optimism=math.nan)
        corrected = np.array([policy.corrected for policy in models])
        rows = self.replicates[[self.place(policy) for policy in models]]
        errors = rows - rows.mean(axis=1, keepdims=True)
        picks = (corrected[:, None] + errors).argmax(axis=0)
        picking = float(errors[picks, np.arange(len(picks))].mean())
        return replace(best, optimism=best.optimism + picking)


def corrected_gain(
    one: OperatingPoint, other: OperatingPoint, optimisms: Sequence[float]
) -> Estimate:
    """The paired difference in net benefit, less the difference in optimism."""
    pair = Comparison([one, other], optimisms)
    gap = pair.difference(*pair.policies[:2])
    return replace(gap, value=gap.value - optimisms[0] + optimisms[1])
