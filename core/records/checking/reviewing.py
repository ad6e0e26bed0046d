"""New outcomes under a recorded rule, beside the recorded ones and against its triggers."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from cutline.core import reading
from cutline.core.arrays import Booleans, Floats
from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Cohort
from cutline.core.data.estimate import TIE, Estimate, wilson
from cutline.core.decision.choice import Choice, Criterion
from cutline.core.decision.criteria import Finding, judge, status_of
from cutline.core.decision.decision import Decision
from cutline.core.decision.finding import FoundPathway
from cutline.core.decision.results.actions import action_results
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.decision.step import Step
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import analyse
from cutline.core.evidence.measures.point_measures import MEASURES, PointMeasure
from cutline.core.options import DataOptions
from cutline.core.policy.conditions import Values
from cutline.core.policy.counts import Confusion
from cutline.core.policy.policy import Policy, values_of
from cutline.core.progress import Progress, silent
from cutline.core.records.checking.drift import (
    WATCHED,
    baseline,
    differ,
    drift_warning,
    recorded,
    stored_estimate,
)
from cutline.core.records.checking.matching import read_as_stored, require_known_terms
from cutline.core.records.checking.new_outcomes import (
    NewOutcomes,
    are_recorded_rows,
    options_for,
    read_otherwise,
    with_recorded_labels,
    without_people,
)
from cutline.core.records.record import Record
from cutline.core.records.use.score_checks import assumptions
from cutline.core.records.use.stored_rule import covariates_of, cutoffs_on, policy_on
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined
from cutline.core.report.warnings.checks import caveats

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
ONE_SIDED = ("ppv", "npv")
"""These need the outcomes of one side of the cut-off only."""
UNEVEN = 0.1
"""A gap between the shares of the flagged and of the others whose outcome is missing."""
BY_CHANCE = 0.01
_NOT_ABOUT_THE_DATA = (
    "miscalibrated",
    "optimistic-choice",
    "cost-blind-rule",
    "no-benefit",
    "no-window",
)
_SAID_BY_THE_REVIEW = ("partial-verification", "ignored-option")


@dataclass(frozen=True)
class Followed:
    """The people on one side of the cut-off."""

    known: float
    missing: float

    @property
    def missing_share(self) -> float:
        people = self.known + self.missing
        return self.missing / people if people else math.nan


@dataclass(frozen=True, eq=False)
class Review:
    record: Record
    decision: Decision
    flagged: Followed
    not_flagged: Followed

    @property
    def sees_one_side(self) -> bool:
        """Whether outcomes are known only for the flagged, or only for the others."""
        return self._lacks_others or any(
            side.missing_share == 1 for side in (self.flagged, self.not_flagged)
        )

    @property
    def _lacks_others(self) -> bool:
        """Whether the file seems to list only the flagged, who were not nearly everyone before."""
        others, before = self.not_flagged, self.recorded("flagged").value
        return not others.known + others.missing and before**self.flagged.known < BY_CHANCE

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

    def now(self, key: str) -> Estimate:
        sides, point = (self.flagged, self.not_flagged), self.decision.point
        if key == "flagged" and any(side.missing for side in sides):
            flagged, others = (side.known + side.missing for side in sides)
            effect = point.sample.estimator.design_effect(point.policy, (1, 0, 1, 0))
            return wilson(flagged / effect, (flagged + others) / effect, point.confidence)
        if self.sees_one_side and key not in (*ONE_SIDED, "flagged"):
            return Estimate()
        fits = self.decision.analysis.reported.fits
        if fits and key in fits[0].measures:
            return fits[0].measures[key]
        return point.estimate(key)

    def by_action(self) -> Iterator[tuple[str, dict[str, tuple[Estimate, Estimate]]]]:
        """Each action's share and risk, as recorded and now. Nothing for one cut-off."""
        policy = self.record.evaluation.get("policy")
        if self.record.choice.is_one_cutoff or not policy or self.record.rejects_model:
            return
        for then, now in zip(policy["actions"], action_results(self.decision), strict=False):
            shown = {"share": Estimate() if self.sees_one_side else now.share, "risk": now.risk}
            yield now.name, {key: (stored_estimate(then[key]), each) for key, each in shown.items()}

    @property
    def findings(self) -> list[Finding]:
        return [self._judged(trigger) for trigger in self.record.triggers]

    def _judged(self, trigger: Criterion) -> Finding:
        if not trigger.every_group:
            estimate = self.now(trigger.measure)
            return Finding(trigger, status_of(trigger, estimate), estimate)
        # The groups of those without an outcome are not known.
        unseen = self.sees_one_side and trigger.measure not in ONE_SIDED
        groups = () if unseen else self.decision.groups
        return judge(trigger, self.decision.point, groups)

    @property
    def warnings(self) -> list[Caveat]:
        usual = [
            each
            for each in caveats(self.decision)
            if each.code not in (*_NOT_ABOUT_THE_DATA, *_SAID_BY_THE_REVIEW)
            and not self.sees_one_side
        ]
        assumed = assumptions(self.record, self.decision.analysis.cohort.scores[0])
        reading_notes = read_otherwise(self.record, self.decision.origin)
        return [*assumed, *reading_notes, *self._drift_warning(), *self._own_warnings(), *usual]

    @property
    def drifted(self) -> list[str]:
        """The measures that are clearly not as recorded, allowing for how many are looked at."""
        shares = self.flagged.missing_share, self.not_flagged.missing_share
        is_corrected = self.decision.origin.options.correct_verification
        is_even = is_corrected or not abs(shares[0] - shares[1]) >= UNEVEN
        keys = [key for key in WATCHED if self._applies(key) and (is_even or key == "flagged")]
        if self.record.choice.settings.prevalence and not self.decision.choice.settings.prevalence:
            keys = [key for key in keys if key == "sensitivity"]
        pairs = {key: (baseline(self.record, key), self.now(key)) for key in keys}
        return [key for key in keys if differ(*pairs[key], self.decision.point.confidence)]

    def _drift_warning(self) -> Iterator[Caveat]:
        if drifted := self.drifted:
            changes = {key: (self.recorded(key).value, self.now(key).value) for key in drifted}
            yield drift_warning(changes, words_of(self.decision), words_of(self.decision).base)

    def _own_warnings(self) -> Iterator[Caveat]:
        words, record = words_of(self.decision), self.record
        if not record.is_intact:
            yield Caveat("changed", "The record was changed after it was saved", "Verify it first.")
        yield from without_people(record, self.decision.origin.options)
        if are_recorded_rows(record, self.decision.analysis.cohort):
            yield Caveat("same-data", "These are the recorded rows", "A review needs new outcomes.")
        shares = self.flagged.missing_share, self.not_flagged.missing_share
        if self._lacks_others:
            yield Caveat(
                "verification-bias",
                words("Everyone in this file is {participle}"),
                "Either the others were left out or the scores have shifted a long way, so most "
                "measures are withheld. Check which, and review a file that has them all.",
            )
        elif self.flagged.missing or self.not_flagged.missing:
            follows = "If outcomes are sought mainly after a flag, sensitivity looks too good."
            if self.sees_one_side:
                follows = "So most measures cannot be estimated. Follow up a sample of both."
            elif self.decision.analysis.cohort.origin.options.correct_verification:
                follows = "As in the record, those with one are weighted to stand for everyone."
            elif abs(shares[0] - shares[1]) >= UNEVEN:
                follows = "That is uneven: all but PPV, NPV and the share flagged are biased."
            missing = words(
                "The outcome is missing for {flagged} of those {participle} and {others} of the "
                "others.",
                flagged=numbers.percent(shares[0]),
                others=numbers.percent(shares[1]),
            )
            title = "Outcomes are not known for everyone"
            yield Caveat("verification-bias", title, joined(missing, follows))
        yield Caveat(
            "acting-changes-outcomes",
            "Acting changes outcomes",
            words(
                "Where the rule was in use, acting may have prevented {cases} among those "
                "{participle}, or found some that would have stayed hidden. A model that works "
                "can then look worse than it is."
            ),
        )
        if record.choice.settings.prevalence != self.decision.choice.settings.prevalence:
            yield Caveat(
                "other-prevalence",
                "The two are weighted differently",
                "Only one of them was reweighted to a stated prevalence, or not to the same one.",
            )


def review(
    record: Record, source: reading.Source, new: NewOutcomes, progress: Progress = silent
) -> Review:
    require_known_terms(record)

    def read_cohort(options: DataOptions) -> Cohort:
        return reading.read_cohort(
            source, options, progress, wanted=lambda _: covariates_of(record)
        )

    def read(stored: DataOptions) -> Cohort:
        options = options_for(record, source, stored, progress)
        if options.correct_verification and new.prevalence is None:
            # Where it is refused, the review's own warning says what cannot be estimated.
            with suppress(CutlineError):
                return read_cohort(options)
        return read_cohort(replace(options, correct_verification=False))

    cohort = read_as_stored(read, new.options(record), record.data_options.encoding)
    chosen, is_stated = record.choice, new.scale is not None
    cohort = with_recorded_labels(record, cohort).within(
        chosen.settings.window, chosen.settings.lead
    )
    score, pathway = cohort.scores[0], record.pathway
    policy = policy_on(record, score, cohort.covariates, scale_is_stated=is_stated)
    cutoffs = (
        [Cutoff(FIXED)] * len(record.cutoffs)
        if pathway
        else cutoffs_on(record, score, scale_is_stated=is_stated)
    )
    choice = Choice(
        tuple(Step(each.stated) for each in chosen.steps),
        harm=0 if record.rejects_model else chosen.harm,
        silence=chosen.silence,
        settings=replace(chosen.settings, prevalence=new.prevalence),
        actions=chosen.actions,
        by=record.by,
        pathway=pathway,
        row_costs=chosen.row_costs if pathway else None,
        nouns=chosen.nouns,
        analyst=chosen.analyst,
    )
    found = FoundPathway(pathway, (None,) * len(cutoffs)) if pathway else None
    analysis, steps = analyse(cohort, choice.settings, progress), tuple((x,) for x in cutoffs)
    decision = Decision(analysis, choice, steps, found=found)
    return Review(record, decision, *_followed(decision, policy))


def _followed(decision: Decision, policy: Policy) -> tuple[Followed, Followed]:
    """Above the first step, and below it."""

    def by_side(
        values: Values, weight: Floats | None, among: Booleans | bool = True
    ) -> list[float]:
        decided, flagged, *_ = policy.above(values)
        people = np.ones(values.size) if weight is None else weight
        return [float(people[side & among].sum()) for side in (flagged, decided & ~flagged)]

    cohort, rows = decision.analysis.cohort, decision.sample.rows()
    known, missing, score = by_side(values_of(rows), rows.weight), [0.0, 0.0], cohort.scores[0]
    if (lost := cohort.left_out) is not None:
        levels = score.units.orient(lost.scores[score.name].astype(score.values.dtype))
        missing = by_side(Values(len(levels), [levels], lost.covariates), lost.weight, ~lost.known)
    return Followed(known[0], missing[0]), Followed(known[1], missing[1])
