"""New outcomes under a recorded rule, beside the recorded ones and against its triggers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import TIE, Estimate, wilson
from cutline.core.decision.choice import Criterion
from cutline.core.decision.criteria import Finding, finding_for, status_of, worst
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.actions import action_results
from cutline.core.evidence.measures.point_measures import MEASURES, PointMeasure
from cutline.core.policy.counts import Confusion
from cutline.core.records.checking.drift import (
    LATER_ACTIONS,
    WATCHED,
    at_95,
    baseline,
    checks_more_now,
    differ,
    drift_of,
    drift_warning,
    has_weights,
    is_of_the_verified,
    lists_only_flagged,
    measures_looked_at,
    recorded,
    stored_estimate,
)
from cutline.core.records.checking.followed import (
    UNEVEN,
    Followed,
    are_uneven,
    standardised_risk,
    together,
)
from cutline.core.records.record import Record
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of

COMPARED = (
    "prevalence",
    "flagged",
    "sensitivity",
    "specificity",
    "ppv",
    "npv",
    "oe_ratio",
    "calibration_intercept",
    "calibration_slope",
    "auroc",
    "net_benefit",
    "net_benefit_treat_all",
)


@dataclass(frozen=True, eq=False)
class Review:
    record: Record
    decision: Decision
    followed: tuple[Followed, ...]
    """For each action."""
    followed_by_group: Mapping[str, tuple[Followed, ...]]
    """The same within each group, by its label. Empty unless a trigger is for every group."""

    @property
    def flagged(self) -> Followed:
        return together(self.followed[1:])

    @property
    def not_flagged(self) -> Followed:
        return self.followed[0]

    @property
    def sees_one_side(self) -> bool:
        """Whether outcomes are known only for the flagged, or only for the others."""
        return self.lacks_others or any(
            side.missing_share == 1 for side in (self.flagged, self.not_flagged)
        )

    @property
    def lacks_others(self) -> bool:
        """Whether the file seems to list only the flagged, who were not nearly everyone before."""
        return not self.not_flagged.people and lists_only_flagged(self.record, self.flagged.known)

    @property
    def measures(self) -> list[str]:
        keys = dict.fromkeys([*COMPARED, *(each.measure for each in self.record.triggers)])
        return [key for key in keys if self._applies(key)]

    def _applies(self, key: str) -> bool:
        measure, decision = MEASURES[key], self.decision
        if getattr(measure, "needs_risks", False) and not decision.analysis.primary.units.is_risk:
            return False
        return decision.choice.step.stated is not None or not measure.cost_aware

    def recorded(self, key: str) -> Estimate:
        """If the model was rejected, these follow from the prevalence and whom it acts on."""
        measure, point = MEASURES[key], self.decision.point
        if not (self.record.rejects_model and isinstance(measure, PointMeasure)):
            return recorded(self.record, key)
        cases = recorded(self.record, "prevalence").value
        is_all = self.record.decision.acts_on == "everyone"
        shares = Confusion(cases * is_all, (1 - cases) * is_all, cases, 1 - cases)
        return Estimate(float(measure.formula(shares, point.stakes)))

    @property
    def is_flattered(self) -> bool:
        """Whether the recorded figures are of a cut-off that was fitted to the same people."""
        gaps = (baseline(self.record, key).value - self.recorded(key).value for key in WATCHED)
        return any(abs(each) > TIE for each in gaps)

    @property
    def _counts_everyone(self) -> bool:
        """Whether shares take in those with no outcome, who cannot be weighted to a prevalence."""
        return any(x.missing for x in self.followed) and not self._is_reweighted

    @property
    def _is_reweighted(self) -> bool:
        return self.decision.choice.settings.prevalence is not None

    @property
    def unbiased(self) -> tuple[str, ...]:
        """The measures that hold however much the flag decides whose outcome is known."""
        return () if self._is_reweighted else ("flagged", "ppv", "npv")

    def now(self, key: str) -> Estimate:
        if key == "flagged" and self._counts_everyone:
            return self._share_of_everyone(self.flagged)
        if self.sees_one_side and key not in self.unbiased:
            return Estimate()
        if key == "ppv" and self.is_uneven_above and key in self.unbiased:
            risks = [each.risk for each in action_results(self.decision)]
            return standardised_risk(self.followed[1:], risks[1:])
        fits = self.decision.analysis.reported.fits
        if fits and key in fits[0].measures:
            return fits[0].measures[key]
        return self.decision.point.estimate(key)

    def _share_of_everyone(self, part: Followed, among: Sequence[Followed] = ()) -> Estimate:
        """Their share of all who have an action, with or without an outcome."""
        point, size = self.decision.point, together(among or self.followed).people
        effect = point.sample.estimator.design_effect(point.policy, (1, 0, 1, 0))
        return wilson(part.people / effect, size / effect, point.confidence)

    def by_action(self) -> Iterator[tuple[str, dict[str, tuple[Estimate, Estimate]]]]:
        """Each action's share and risk, as recorded and now. Nothing for one cut-off."""
        policy = self.record.evaluation.get("policy")
        if self.record.choice.is_one_cutoff or not policy or self.record.rejects_model:
            return
        takes_all = self._counts_everyone and not is_of_the_verified(self.record)
        is_unseen = self.lacks_others or (self.sees_one_side and not takes_all)
        results = action_results(self.decision)
        for then, now, people in zip(policy["actions"], results, self.followed, strict=False):
            share = self._share_of_everyone(people) if takes_all else now.share
            shown = {"share": Estimate() if is_unseen else share, "risk": now.risk}
            yield now.name, {key: (stored_estimate(then[key]), each) for key, each in shown.items()}

    @property
    def findings(self) -> list[Finding]:
        return [self._judged(trigger) for trigger in self.record.triggers]

    def _judged(self, trigger: Criterion) -> Finding:
        if not trigger.every_group:
            return finding_for(trigger, self.decision.point, self.now(trigger.measure))
        if trigger.measure == "flagged" and self._counts_everyone:
            return worst(trigger, [*self._shares_flagged(trigger)])
        unseen = self.sees_one_side and trigger.measure not in {*self.unbiased} - {"flagged"}
        unseen |= self.is_uneven_above and trigger.measure == "ppv"
        return (
            Finding(trigger, "uncertain", Estimate()) if unseen else self.decision.judged(trigger)
        )

    def _shares_flagged(self, trigger: Criterion) -> Iterator[Finding]:
        """A group that lacks only outcomes can still be judged on this."""
        groups = {} if self.lacks_others else self.followed_by_group
        with_gaps = {name for name, actions in groups.items() if together(actions).missing}
        unjudged = [name for name in self.decision.unjudged if name not in with_gaps]
        yield from (Finding(trigger, "uncertain", Estimate(), name) for name in unjudged)
        for name in (each for each in groups if each not in unjudged):
            share = self._share_of_everyone(together(groups[name][1:]), groups[name])
            yield Finding(trigger, status_of(trigger, share), share, name)

    @property
    def is_uneven_above(self) -> bool:
        """Whether the flagged who have an outcome fail to stand for all the flagged."""
        is_corrected = self.decision.origin.options.correct_verification
        return not is_corrected and are_uneven(self.followed[1:])

    @property
    def is_even(self) -> bool:
        """Whether those with an outcome stand for everyone."""
        gap = self.flagged.missing_share - self.not_flagged.missing_share
        is_uneven = abs(gap) >= UNEVEN or self.is_uneven_above
        return self.decision.origin.options.correct_verification or not is_uneven

    @property
    def was_reweighted(self) -> bool:
        """Whether the record has a stated prevalence, and the review none."""
        return bool(self.record.choice.settings.prevalence) and not self._is_reweighted

    @property
    def share_known(self) -> float:
        everyone = together(self.followed)
        return everyone.known / everyone.people

    @property
    def _is_weighted(self) -> bool:
        return has_weights(self.record) or bool(self.decision.origin.options.weight)

    def _like_the_record(self, key: str) -> Estimate:
        if key == "flagged" and is_of_the_verified(self.record):
            return self.decision.point.estimate(key)
        return self.now(key)

    def _differ(self, then: Estimate, now: Estimate) -> bool:
        if checks_more_now(self.record, self.share_known):
            return False
        return differ(then, now, self.decision.point.confidence, measures_looked_at(self.record))

    @property
    def _drifted_measures(self) -> list[str]:
        keys = [x for x in WATCHED if self._applies(x) and (self.is_even or x in self.unbiased)]
        if self.was_reweighted:
            keys = [key for key in keys if key == "sensitivity"]
        return [x for x in keys if self._differ(baseline(self.record, x), self._like_the_record(x))]

    @property
    def action_drift(self) -> list[Caveat]:
        """A warning if the share of any action above the second cut-off has clearly changed."""
        if self.was_reweighted or (self._is_reweighted and not self.is_even):
            return []
        shares = [(name, *results["share"]) for name, results in self.by_action()][2:]
        moves = [
            f"the share for “{name}” has gone from {numbers.percent(then.value)} to "
            f"{numbers.percent(now.value)}"
            for name, then, now in shares
            if self._differ(at_95(self.record, then), now)
        ]
        title = "The actions have drifted from the record"
        return [drift_of(moves, title, is_weighted=self._is_weighted)] if moves else []

    @property
    def drifted(self) -> list[str]:
        """The measures that are clearly not as recorded, allowing for how many are looked at."""
        return [*self._drifted_measures, *[LATER_ACTIONS] * len(self.action_drift)]

    @property
    def measure_drift(self) -> list[Caveat]:
        """A warning if any of the watched measures has clearly changed."""
        if not (drifted := self._drifted_measures):
            return []
        changes = {x: (self.recorded(x).value, self._like_the_record(x).value) for x in drifted}
        words = words_of(self.decision)
        return [drift_warning(changes, words, words.base, is_weighted=self._is_weighted)]
