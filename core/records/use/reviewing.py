"""New outcomes under a recorded rule, beside the recorded ones and against its triggers."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cutline.core import reading
from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Cohort, Score
from cutline.core.data.estimate import Estimate, wilson
from cutline.core.decision.choice import Choice, Criterion, Step
from cutline.core.decision.criteria import Finding, judge, status_of
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.decision.rules.cutoff import Cutoff
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import analyse
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.options import DataOptions
from cutline.core.policy.policy import Condition
from cutline.core.progress import Progress, silent
from cutline.core.records.record import Record
from cutline.core.records.use.applying import NewData, level_for
from cutline.core.records.use.matching import is_same_data, read_as_stored, require_known_terms
from cutline.core.records.use.score_checks import assumptions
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
_NOT_ABOUT_THE_DATA = ("miscalibrated", "optimistic-choice", "cost-blind-rule", "no-benefit")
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
        return _recorded(self.record, key)

    def now(self, key: str) -> Estimate:
        sides, point = (self.flagged, self.not_flagged), self.decision.point
        if key == "flagged" and any(side.missing for side in sides):
            flagged, others = (side.known + side.missing for side in sides)
            return wilson(flagged, flagged + others, point.confidence)
        if self.sees_one_side and key not in (*ONE_SIDED, "flagged"):
            return Estimate()
        return point.estimate(key)

    @property
    def findings(self) -> list[Finding]:
        return [self._judged(trigger) for trigger in self.record.triggers]

    def _judged(self, trigger: Criterion) -> Finding:
        if not trigger.every_group:
            estimate = self.now(trigger.measure)
            return Finding(trigger, status_of(trigger, estimate), estimate)
        # The groups of those without an outcome are not known.
        unseen = self.sees_one_side and trigger.measure not in ONE_SIDED
        groups = [] if unseen else [each.point for each in self.decision.groups]
        return judge(trigger, self.decision.point, groups)

    @property
    def fired(self) -> list[Finding]:
        return [each for each in self.findings if each.status == "not met"]

    @property
    def warnings(self) -> list[Caveat]:
        usual = [
            each
            for each in caveats(self.decision)
            if each.code not in _NOT_ABOUT_THE_DATA + _SAID_BY_THE_REVIEW and not self.sees_one_side
        ]
        assumed = assumptions(self.record, self.decision.analysis.cohort.scores[0])
        return [*assumed, *self._own_warnings(), *usual]

    def _own_warnings(self) -> Iterator[Caveat]:
        words, record = words_of(self.decision), self.record
        if not record.is_intact:
            yield Caveat("changed", "The record was changed after it was saved", "Verify it first.")
        if is_same_data(record, self.decision.analysis.cohort):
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


def _recorded(record: Record, key: str) -> Estimate:
    """The recorded estimate. Those at the cut-off are undefined if the model was not adopted."""
    try:
        model = record.evaluation["models"][0]
        point = model["point"] if record.conclusion in ("use-model", "gather-more-data") else {}
        known: dict[str, Any] = model["measures"] | point
        known["prevalence"] = {"value": record.evaluation["data"]["prevalence"]}
        ends = (known[key].get(end) for end in ("value", "low", "high"))
        return Estimate(*(math.nan if each is None else float(each) for each in ends))
    except (LookupError, TypeError, ValueError, AttributeError):
        return Estimate()


@dataclass(frozen=True)
class NewOutcomes(NewData):
    outcome: str | None = None
    positive: str | None = None
    prevalence: float | None = None


def review(
    record: Record, source: reading.Source, new: NewOutcomes, progress: Progress = silent
) -> Review:
    require_known_terms(record)

    def read(stored: DataOptions) -> Cohort:
        options = _options(record, source, stored, new, progress)
        if options.correct_verification and new.prevalence is None:
            # Where it is refused, the review's own warning says what cannot be estimated.
            with suppress(CutlineError):
                return reading.read_cohort(source, options, progress)
        return reading.read_cohort(source, replace(options, correct_verification=False), progress)

    cohort = read_as_stored(read, new.options(record), record.data_options.encoding)
    score, recorded = cohort.scores[0], record.choice
    level = level_for(record, score, scale_is_stated=new.scale is not None)
    choice = Choice(
        (Step(recorded.step.stated),),
        harm=recorded.harm if math.isfinite(level) else 0,
        settings=replace(recorded.settings, prevalence=new.prevalence),
        actions=recorded.actions,
        nouns=recorded.nouns,
        analyst=recorded.analyst,
    )
    cutoff = Cutoff(FIXED, level, score.units.threshold_of_level(level))
    decision = Decision(analyse(cohort, choice.settings, progress), choice, ((cutoff,),))
    return Review(record, decision, *_followed(cohort, score, level))


def _options(
    record: Record,
    source: reading.Source,
    options: DataOptions,
    new: NewOutcomes,
    progress: Progress,
) -> DataOptions:
    """The primary score on every row. New data need not have weights or groups."""
    from cutline.core.reading.opening import open_table

    options = replace(options, split=None, choose_on=None, report_on=None, comparator=())
    options = replace(options, declared_labels=None)
    if new.outcome is not None:
        options = replace(options, outcome=new.outcome, positive=None)
    options = replace(options, positive=new.positive or options.positive)
    if not (options.weight or options.group):
        return options
    table = open_table(source, options, progress)
    if options.weight and not table.matches(options.weight):
        options = replace(options, weight=None)
    by_group = any(trigger.every_group for trigger in record.triggers)
    if options.group and not by_group and not table.matches(options.group):
        options = replace(options, group=None)
    return options


def _followed(cohort: Cohort, score: Score, level: float) -> tuple[Followed, Followed]:
    def by_flag(levels: Any, weight: Any) -> list[float]:
        flags = Condition(0, level).holds([levels])
        return [float(each) for each in np.bincount(~flags, weight, minlength=2)]

    known, unknown = by_flag(score.levels, cohort.weight), cohort.left_out_levels(known=False)
    missing = [0.0, 0.0] if unknown is None else by_flag(unknown.levels, unknown.weight)
    return Followed(known[0], missing[0]), Followed(known[1], missing[1])
