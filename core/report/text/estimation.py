"""The summary of the data, and the texts that depend on how the counts are estimated."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from cutline.core.caching import cached
from cutline.core.decision.decision import Decision
from cutline.core.decision.operating_point import OperatingPoint
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.estimators.binary import Binary, Reweighted
from cutline.core.evidence.estimators.censored import Censored, CensoredModel
from cutline.core.evidence.estimators.clustered import Clustered
from cutline.core.evidence.estimators.stated import StatedRates
from cutline.core.evidence.estimators.survival import CENSORED, COMPETING, FOLLOWED
from cutline.core.evidence.estimators.verified import PartlyVerified
from cutline.core.report.text import numbers
from cutline.core.report.text.words import Words, joined

NONE_EXCLUDED = "none excluded"
SCALE_NAMES = {
    "probability": "a risk",
    "percent": "a risk in percent",
    "logit": "a logit",
    "raw": "a raw score",
}
SUMMARY_NAMES = {
    "max": "highest",
    "min": "lowest",
    "mean": "mean",
    "first": "first",
    "last": "last",
}
_TIME_UNIT = re.compile(r"(?<![a-z])(year|month|week|day|hour)s(?![a-z])")


class Description:
    """The texts for a binary outcome; other estimators override them. Empty ones are not shown."""

    four_counts = "In the file: {counts}."
    undefined = numbers.UNDEFINED
    curves_by = ""
    """The estimator of the ROC, precision-recall and calibration curves."""
    net_benefit_by = ""
    note = ""
    """Shown above the plots, and under the summary of the data."""
    counts_caption = approximate_caption = ""
    classes_note = candidates_note = ""
    horizon = ""
    """When an outcome counts, as in "within 10 years"."""
    basis = ""
    """A template: how the counts were arrived at, for a reader who is no statistician."""

    def __init__(self, analysis: Analysis) -> None:
        origin, totals = analysis.cohort.origin, analysis.reported.totals
        self._cases, label = numbers.count(analysis.reported.observed[0]), origin.event_label
        is_word = any(map(str.isalpha, label)) and label.lower() not in ("yes", "true")
        self._event = label if is_word else f"{origin.options.outcome or 'outcome'} = {label}"
        share = numbers.percent(totals.prevalence, 1)
        if origin.is_published:
            self._event = "the outcome"
        if origin.options.onset:
            self._event, is_word = "an onset", False
        cases = f"{self._cases} {label}" if is_word else f"{self._cases} with {self._event}"
        self.facts = [f"{cases} ({share})"]
        """For the summary of the data."""
        self.event = f"“{label}”" if is_word else f"“{origin.options.outcome}” coded {label}"
        """The outcome's name."""
        self.outcome = f"The outcome is “{self._event}”."
        if origin.options.onset:
            self.event = f"an onset in “{origin.options.onset}”"
            self.outcome = f"The outcome is an event at the time in “{origin.options.onset}”."
        if analysis.cohort.classes is not None:
            self.outcome = f"The outcome is the class “{label}”, against all the others."
        self.data: Mapping[str, Any] = {}
        """For `data` in the JSON."""


class _ReweightedDescription(Description):
    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        estimator = analysis.reported.estimator
        assert isinstance(estimator, Reweighted | Clustered)
        assert estimator.prevalence is not None
        share = numbers.threshold(estimator.prevalence, True)
        self.facts.append(f"reweighted to {share}")
        self.basis = f"The counts here are scaled to a population in which {share} have it."
        self.classes_note = (
            f"The measures are reweighted so that “{analysis.cohort.origin.event_label}” makes up "
            f"{share} and the other classes keep their proportions. Counts are the file's own."
        )
        self.data = {"prevalence": estimator.prevalence}


class _StatedDescription(_ReweightedDescription):
    four_counts = "Expected {per}: {counts}."

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        share = numbers.threshold(self.data["prevalence"], True)
        self.facts = [f"{share} taken to have it"]
        self.basis = (
            f"The counts come from a paper's rates, for a population in which {share} have it."
        )


class _CensoredDescription(Description):
    four_counts = "Estimated in the file: {counts}."
    undefined = numbers.NOT_ESTIMABLE
    curves_by = "censoring weights"
    candidates_note = (
        "All use censoring weights, so net benefit differs a little from the decision curve's."
    )

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        model, follow_up = analysis.primary, analysis.cohort.follow_up
        assert isinstance(model, CensoredModel)
        assert follow_up is not None
        status = model.flagged_risk.status
        column = analysis.cohort.origin.options.time or ""
        horizon = _horizon(follow_up.horizon, column)
        self.facts = [f"{self._cases} with {self._event} by {horizon}"]
        self.net_benefit_by = "Aalen-Johansen" if status.total(COMPETING) else "Kaplan-Meier"
        self.horizon = f"within {horizon}" if _TIME_UNIT.search(column.lower()) else f"by {horizon}"
        if status.total(CENSORED):
            self.basis = (
                "Some {people} were followed for less time, so some {cases} probably went "
                "unrecorded. The picture and the table include an estimate of those {cases}."
            )
        self.counts_caption = f"Estimated at {horizon}"
        self.approximate_caption = f"Approximate at {horizon}"
        self.note = joined(
            f"Counts are estimates at {horizon}, with {numbers.count(status.total(FOLLOWED))} "
            f"still followed then and {numbers.count(status.total(CENSORED))} censored earlier.",
            _where_follow_up_ends(model),
        )
        endings = {"followed": FOLLOWED, "censored": CENSORED, "competing": COMPETING}
        people = {key: numbers.json_count(status.total(each)) for key, each in endings.items()}
        self.data = {"follow_up": {"horizon": follow_up.horizon, **people, "note": self.note}}


class _PartlyVerifiedDescription(Description):
    four_counts = "Estimated in the file: {counts}."
    curves_by = net_benefit_by = "verification weights"
    counts_caption = "Estimated for everyone"

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis)
        sample, estimator = analysis.reported, analysis.reported.estimator
        assert isinstance(estimator, PartlyVerified)
        verified, weight = sum(sample.observed), float(estimator.strata.weights.max())
        self.facts = [
            f"{self._cases} with {self._event} among the {numbers.count(verified)} verified",
            f"an estimated {numbers.percent(sample.prevalence, 1)} of all",
        ]
        self.note = (
            f"Counts are estimates: each of the {numbers.count(verified)} with a known outcome "
            f"stands for up to {numbers.short(weight, 2)} with a like score. That holds only if "
            "nothing but the score decided who was checked. AUROC's interval may be too narrow."
        )
        self.basis = (
            f"Only {numbers.count(verified)} had their outcome checked. They stand in for the "
            "others with like scores, so the counts are estimates."
        )
        counts = {
            "verified": numbers.json_count(verified),
            "unverified": numbers.json_count(sample.size - verified),
        }
        self.data = {"verification": {**counts, "largest_weight": weight, "note": self.note}}


def _horizon(horizon: float, column: str) -> str:
    time, unit = numbers.in_full(horizon), _TIME_UNIT.search(column.lower())
    if unit is None:
        return f"time {time}"
    return f"1 {unit[1]}" if horizon == 1 else f"{time} {unit[0]}"


def _where_follow_up_ends(model: CensoredModel) -> str:
    level, units = model.flagged_risk.highest_followed, model.units
    if not -math.inf < level < model.flagged_risk.everyone.levels[-1]:
        return ""
    last = numbers.cutoff(units.threshold_of_level(level), units, roughly=True)
    return f"Beyond a cut-off of {last}, nobody is followed that long."


def _of_rows(analysis: Analysis) -> Description:
    is_plain = analysis.settings.prevalence is None
    return (Description if is_plain else _ReweightedDescription)(analysis)


DESCRIPTIONS: dict[type, Callable[[Analysis], Description]] = {
    Binary: Description,
    Reweighted: _ReweightedDescription,
    StatedRates: _StatedDescription,
    PartlyVerified: _PartlyVerifiedDescription,
    Clustered: _of_rows,
    Censored: _CensoredDescription,
}


@cached
def description_of(analysis: Analysis) -> Description:
    return DESCRIPTIONS[type(analysis.reported.estimator)](analysis)


def data_summary(decision: Decision, words: Words) -> list[str]:
    """What was read, as short facts: the people, the cases, the exclusions and the score."""
    analysis, origin, model = decision.analysis, decision.origin, decision.analysis.primary
    if decision.sample is not analysis.reported:
        analysis = replace(analysis, reported=decision.sample)
    people = words.counted(decision.sample.totals.n, "person")
    if origin.unexplained_repeats:
        people = f"{numbers.count(decision.sample.totals.n)} rows"
    if words.counts == "rows":
        people += f" from {words.counted(decision.sample.kept_rows[0].people, 'individual')}"
    if origin.is_published:
        people = f"a paper's figures for {people}" if origin.has_sizes else "a paper's figures"
    direction = "lower is worse" if model.units.lower_is_positive else ""
    kind = "a yes/no test" if model.is_test else SCALE_NAMES[model.units.scale]
    kind = (
        "in words" if model.units.words else f"in {model.units.unit}" if model.units.unit else kind
    )
    summary = SUMMARY_NAMES.get(origin.options.per_person or "")
    score = joined(
        words("score: {summary}{model}", summary=f"{summary} " * bool(summary)),
        kind * (kind != f"a {model.name.casefold()}"),
        direction,
        by=", ",
    )
    others = len(analysis.cohort.scores) - 1
    return [
        f"{people} in “{origin.options.report_on}”" if analysis.is_split else people,
        *description_of(analysis).facts,
        f"{numbers.count(origin.excluded)} excluded" if origin.excluded else NONE_EXCLUDED,
        f"{score} (+{others} more)" if others else score,
    ]


def about_rows(decision: Decision, words: Words) -> str:
    """How a person's several rows were counted. Empty if each has one, and for alerts."""
    if summary := SUMMARY_NAMES.get(decision.origin.options.per_person or ""):
        counted = words(
            "Each {person} counts once, by their {summary} score, and has {condition} if any of "
            "their rows says so.",
            summary=summary,
        )
        changes = any(note.code == "first-value" for note in decision.notes)
        return joined(
            counted, "For anything else that changes, their first value counts." * changes
        )
    if words.counts != "rows":
        return ""
    return words(
        "The counts are of rows. They come from {so_many}, and anyone with more rows counts for "
        "more. The likely ranges allow for that.",
        so_many=words.counted(decision.sample.kept_rows[0].people, "individual"),
    )


def why_not_estimable(point: OperatingPoint) -> str:
    rows, values = point.sample.kept_rows
    if rows.follow_up is not None and point.policy.above(values)[0].all():
        return "follow-up is too short on one side of its cut-off"
    return "it gives no answer for some of these people, who lack a value that it needs"
