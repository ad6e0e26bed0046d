"""A decision's results by site, their random-effects means, and their ranges at a new site."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached, lazy
from cutline.core.data.cohort import NOT_RECORDED
from cutline.core.data.estimate import TIE, Estimate
from cutline.core.data.small_groups import POOLED
from cutline.core.data.units import NO_ONE
from cutline.core.decision.comparing.groups import GroupResult
from cutline.core.decision.decision import Decision
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.decision.sites import effects, new_site
from cutline.core.decision.sites.effects import POOLED_MEASURES
from cutline.core.decision.sites.held_out import held_out_policies, is_held_out
from cutline.core.evidence.measures.meta_analysis import RandomEffects, random_effects
from cutline.core.evidence.sample import Sample
from cutline.core.policy.counts import Confusion
from cutline.core.policy.policy import Policy

Method = Literal["usual", "binomial", "truncated"]

FEW_SITES = 5
FEW_ON_A_SIDE = 5
_SIDES = {"sensitivity": effects.found_and_missed, "specificity": effects.spared_and_flagged}


@dataclass(frozen=True)
class Summary:
    """One measure across the sites that can give it."""

    sites: int
    mean: Estimate
    at_new_site: Estimate
    method: Method = "usual"
    usual: "Summary | None" = None
    """By the usual method, if that was not used. None too if its interval misses this mean."""


@dataclass(frozen=True, eq=False)
class Sites:
    each: tuple[GroupResult, ...]
    """Every site that is known. In a record, the small ones count as one."""
    shown: tuple[GroupResult, ...]
    """With the people of no known site, and in a record with the small sites as one."""
    has_cutoff: bool
    held_out: tuple[OperatingPoint, ...] = ()
    """For the chance that a fitted rule is useful: each site at the cut-offs that the others give.

    The counts and ranges are those of the rule itself, which is what a new site would use.
    """
    not_held_out: int = 0
    """The sites without which the others give no cut-off. They keep the recorded one."""
    has_own_rules: bool = False
    """The rule goes by the site, so it says nothing of a new one."""
    prevalence: float | None = None
    """Of the new site, if it was stated."""

    @cached
    def _effects(self, key: str) -> Floats:
        measure = POOLED_MEASURES[key]
        found = [measure.effect(each.point) for each in self.each]
        return np.array(found, dtype=float).reshape(-1, 2)

    @lazy
    def flags_all_or_none(self) -> bool:
        shares = {float(each.point.counts.flagged) for each in self.each}
        return all(x < TIE for x in shares) or all(x > 1 - TIE for x in shares)

    @property
    def measures(self) -> list[str]:
        is_risk = self.shown[0].point.sample.models[0].units.is_risk
        return [
            key
            for key, each in POOLED_MEASURES.items()
            if (self.has_cutoff or not each.needs_cutoff) and (is_risk or not each.needs_risks)
        ]

    @cached
    def summary(self, key: str) -> Summary:
        if key not in self.measures:
            return Summary(0, Estimate(), Estimate())
        measure, confidence = POOLED_MEASURES[key], self.shown[0].point.confidence
        fit = random_effects(*self._effects(key).T)
        if measure.needs_cutoff and self.flags_all_or_none and fit.studies > 1:
            # That is so at any site, and the half person of an empty cell must not blur it.
            value = float((key == "sensitivity") == (self.each[0].point.counts.flagged > 0.5))
            return Summary(fit.studies, exact := Estimate(value, value, value), exact)
        usual = self._summary_of(key, fit)
        if (by_counts := self._by_likelihood(key, fit)) is not None:
            low, high = fit.interval(confidence)
            kept = usual if low <= by_counts.mean <= high else None
            return replace(self._summary_of(key, by_counts), method="binomial", usual=kept)
        if fit.is_too_narrow(confidence):
            return replace(self._summary_of(key, fit.truncated()), method="truncated", usual=usual)
        return usual

    def _summary_of(self, key: str, fit: RandomEffects) -> Summary:
        measure, confidence = POOLED_MEASURES[key], self.shown[0].point.confidence
        with np.errstate(over="ignore"):
            mean, new = (
                Estimate(*(float(measure.back(x)) for x in (fit.mean, *ends)))
                for ends in (fit.interval(confidence), fit.prediction(confidence))
            )
        # Observed / expected moves with the prevalence, and the sites have other ones.
        is_unknown = (measure.needs_cutoff and self.has_own_rules) or (
            key == "oe_ratio" and self.prevalence is not None
        )
        return Summary(fit.studies, mean, Estimate() if is_unknown else new)

    def _by_likelihood(self, key: str, usual: RandomEffects) -> RandomEffects | None:
        """If most sites have too few on one side of a rate for its logit to be normal."""
        if key not in _SIDES or usual.studies < 3:
            return None
        counts = np.array([_SIDES[key](each.point) for each in self.each], dtype=float)
        are_few = np.nanmedian(counts.min(axis=1)) < FEW_ON_A_SIDE
        return new_site.rate_by_likelihood(counts) if are_few else None

    def pooled_by(self, method: Method) -> list[str]:
        return [key for key in self.measures if self.summary(key).method == method]

    @property
    def are_small(self) -> bool:
        """Whether most have too few of one outcome for their calibration to be pooled well."""
        pooled = [each for each in self.each if each.point.sample.models[0].is_estimable]
        return 2 * sum(each.is_small for each in pooled) > len(pooled) > 2

    @property
    def unjudged(self) -> int:
        """The sites whose follow-up is too short to count the rule's results."""
        return sum(not each.point.is_estimable for each in self.each)

    @property
    def most_pooled(self) -> int:
        """The most sites on which any average rests."""
        return max(self.summary(key).sites for key in self.measures)

    @lazy
    def _draws(self) -> Confusion | None:
        if not self.has_cutoff or self.has_own_rules or len(self.each) < 3:
            return None
        points = self.held_out or [each.point for each in self.each]
        counts = (
            [effects.cases_and_controls(each.sample) for each in points],
            list(map(effects.found_and_missed, points)),
            list(map(effects.spared_and_flagged, points)),
        )
        return new_site.draws(np.array(counts, dtype=float), self.prevalence)

    def chance_at(self, ratio: float) -> float:
        """That these cut-offs beat both acting on everyone and on no one at a new site."""
        if math.isnan(ratio) or self._draws is None:
            return math.nan
        if self.flags_all_or_none:
            return 0.0
        site = self.each[0]
        harm, can_act = site.point.stakes.harm, site.can_act_on_all
        return new_site.chance_useful(self._draws, ratio, harm, can_act_on_all=can_act)

    @lazy
    def behind(self) -> tuple[GroupResult, ...]:
        """The sites that did better by acting on everyone or on no one, whether clearly or not."""
        return tuple(x for x in self.shown if x.name != NOT_RECORDED and x.is_behind)

    @lazy
    def chance_useful(self) -> float:
        """At the stated costs."""
        return self.chance_at(self.shown[0].point.stakes.ratio)


def _waits(decision: Decision) -> bool:
    """Whether they would take too long for a frame of a drag."""
    is_slow = decision.found is not None or decision.choice.capacity is not None
    return decision.groups_wait or (decision.approximate and is_slow and is_held_out(decision))


def _goes_by_site(decision: Decision) -> bool:
    cohort = decision.analysis.cohort
    used = cohort.covariates.only(decision.policy(0).covariates)
    names = [x.name for x in used.labels.values()] + [x.name for x in used.numbers.values()]
    return cohort.factors[0].column in names


@cached
def sites_of(decision: Decision) -> Sites | None:
    """At the selected step. None without sites, and until they have been analysed."""
    analysis = decision.analysis
    if not (analysis.cohort.has_sites and analysis.strata) or _waits(decision):
        return None
    policy, can_act = Policy.of_cutoffs(0, NO_ONE), True
    if decision.steps:
        policy, can_act = decision.point.policy, decision.can_act_on_all

    def result(site: Sample) -> GroupResult:
        return GroupResult(decision.point_of(policy, site), len(analysis.sites), can_act)

    each = {site: result(site) for site in decision.parts(0, analysis.sites)}
    shown = tuple(each.get(site) or result(site) for site in decision.parts(0))
    if any(x.name == POOLED for x in shown):
        # A hidden site's counts could be worked out from an average that kept it apart.
        each = {x.point.sample: x for x in shown if x.name != NOT_RECORDED}
    sites = Sites(
        tuple(each.values()),
        shown,
        has_cutoff=bool(decision.steps),
        has_own_rules=bool(decision.steps) and _goes_by_site(decision),
        prevalence=analysis.settings.prevalence,
    )
    if sites.has_own_rules or not is_held_out(decision):
        return sites
    fitted = held_out_policies(decision)
    policies = {site: fitted.get(site.name, policy) for site in each}
    return replace(
        sites,
        held_out=tuple(decision.point_of(x or policy, site) for site, x in policies.items()),
        not_held_out=sum(x is None for x in policies.values()),
    )
