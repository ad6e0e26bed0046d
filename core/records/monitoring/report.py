"""All that `review` gives: the new outcomes as a whole and, with dates, period by period."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cutline.core import reading
from cutline.core.caching import lazy
from cutline.core.data.caveat import Caveat
from cutline.core.data.estimate import Estimate, wilson
from cutline.core.decision.criteria import Finding, status_of
from cutline.core.errors import CutlineError
from cutline.core.files import write_together
from cutline.core.progress import Progress, silent
from cutline.core.records.checking import review_report, reviewing
from cutline.core.records.checking.drift import LATER_ACTIONS
from cutline.core.records.checking.matching import require_known_terms
from cutline.core.records.checking.new_outcomes import NewOutcomes
from cutline.core.records.checking.review_results import Review
from cutline.core.records.checking.review_warnings import about_capacity, review_warnings
from cutline.core.records.document import blocks, rendering
from cutline.core.records.document.first_page import CHANGED, rule_in_words
from cutline.core.records.monitoring import exhibits
from cutline.core.records.monitoring.dated_rows import dated_rows
from cutline.core.records.monitoring.monitor import Monitoring, counts_outcomes, monitor
from cutline.core.records.monitoring.one_outcome import shares_shown
from cutline.core.records.monitoring.periods import IN_A_YEAR
from cutline.core.records.record import Record
from cutline.core.report import json_report
from cutline.core.report.figures.figure import Figure
from cutline.core.report.json_values import Json
from cutline.core.report.tables.table import Cell, Table
from cutline.core.report.terminal import paragraph, plain_table, plain_warning
from cutline.core.report.text.words import joined

SUFFIXES = (".pdf", ".html")
FEW_UNDATED = 0.02
"""With a larger share of rows in no period, all the rows are also checked together."""
FOREMOST = ("drift", "over-capacity")
"""The warnings that go above the plots."""
MAY_EXPLAIN_DRIFT = ("onsets-stop", "record-of-fewer", "long-stays")
"""Those that go before them."""
_STATED = Caveat(
    "other-prevalence",
    "The record's figures are for a stated prevalence",
    "The periods are set against those, and not against what the study itself saw.",
)


@dataclass(frozen=True, eq=False)
class ReviewReport:
    record: Record
    name: str
    """Of the new data."""
    overall: Review | None
    """None until both outcomes have been seen."""
    over_time: Monitoring | None = None
    shares: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """With only one outcome seen: the numerator and denominator of PPV and the like."""

    @lazy
    def findings(self) -> list[Finding]:
        """Until both outcomes are seen, only shares that need just one are judged."""
        if self.overall is not None or self.over_time is None:
            return self.overall.findings if self.overall else []
        whole, found = self.over_time.whole, []
        settled = self.over_time.periods[: self.over_time.awaited_from]
        counts = {"prevalence": (sum(x.cases for x in settled), sum(x.known for x in settled))}
        if "flagged" in whole.results:
            size = whole.size / self.over_time.design_effect
            counts["flagged"] = whole.results["flagged"].value * size, size
        counts = {key: each for key, each in counts.items() if key in whole.results}
        counts |= self.shares
        for trigger in self.record.triggers:
            estimate = Estimate()
            if trigger.measure in counts and not trigger.every_group:
                estimate = wilson(*counts[trigger.measure], self.record.choice.settings.confidence)
            found.append(Finding(trigger, status_of(trigger, estimate), estimate))
        return found

    @property
    def has_fired(self) -> bool:
        return any(each.status == "not met" for each in self.findings)

    @property
    def _goes_by_period(self) -> bool:
        """Whether the periods cover the outcomes, and nearly all the rows."""
        found = self.over_time
        return bool(found and counts_outcomes(self.record) and found.undated < FEW_UNDATED)

    @property
    def drifted(self) -> list[str]:
        """By period if there are any, since their limits allow for all the looks."""
        by_period = self.over_time.drifted if self.over_time else []
        if self.overall is None:
            return by_period
        if self._goes_by_period:
            return [*by_period, *[LATER_ACTIONS] * len(self.overall.action_drift)]
        return list(dict.fromkeys([*by_period, *self.overall.drifted]))

    @property
    def verdicts(self) -> tuple[str, str]:
        """On drift, and on the triggers."""
        drift = "The results have clearly drifted." * bool(self.drifted)
        if self.over_time and self.drifted == self.over_time.drifted:
            drift = exhibits.summary(self.over_time, self.overall.drifted if self.overall else None)
        return drift, review_report.triggers_summary(self.findings)

    @property
    def summary(self) -> str:
        return joined(*self.verdicts)

    @lazy
    def warnings(self) -> list[Caveat]:
        changed = [CHANGED] * (not self.record.is_intact)
        overall = review_warnings(self.overall) if self.overall else changed
        if self.over_time is None:
            return [*(about_capacity(self.overall) if self.overall else ()), *overall]
        said_by_period = FOREMOST if self._goes_by_period else ("over-capacity",)
        rest = [each for each in overall if each.code not in said_by_period]
        if self.overall and self.overall.was_reweighted:
            rest = [_STATED if each.code == _STATED.code else each for each in rest]
        actions = self.overall.action_drift if self.overall else []
        first = [each for each in rest if each.code in MAY_EXPLAIN_DRIFT]
        every = (*first, *actions, *exhibits.warnings(self.over_time), *rest, *self.over_time.notes)
        return list({(each.code, each.title, each.message): each for each in every}.values())

    @property
    def tables(self) -> list[Table]:
        by_period = [exhibits.table(self.over_time)] if self.over_time else []
        if self.overall:
            return [*by_period, *review_report.tables(self.overall)]
        record, base, values = self.record, exhibits.BASE, []
        lacking = Cell("not judged", colour="muted")
        for each in self.findings:
            cell = review_report.beside_triggers(
                record, each.criterion.measure, each.estimate, base
            )
            values.append((each, lacking if math.isnan(each.estimate.value) else cell))
        return [*by_period, *review_report.triggers_tables(record, values, base)]

    @lazy
    def figures(self) -> list[Figure]:
        return exhibits.figures(self.over_time) if self.over_time else []

    def as_text(self) -> str:
        first = paragraph(f"Record {self.record.short_digest} on {self.name}.", self.summary)
        parts = [first, *map(plain_table, self.tables), *map(plain_warning, self.warnings)]
        return "\n\n".join(parts)

    def as_json(self) -> Json:
        triggers = [json_report.finding(x, fired=x.status == "not met") for x in self.findings]
        return {
            "record": self.record.digest,
            **(review_report.as_json(self.overall) if self.overall else {}),
            **({"monitoring": exhibits.as_json(self.over_time)} if self.over_time else {}),
            "drifted": self.drifted,
            "triggers": triggers,
            "warnings": [json_report.warning(each) for each in self.warnings],
        }

    def document(self) -> blocks.Document:
        record, charts = self.record, tuple(map(blocks.Chart, self.figures))
        drift = tuple(each for each in self.warnings if each.code in FOREMOST + MAY_EXPLAIN_DRIFT)
        lines = [*filter(None, self.verdicts), ""]
        first: list[blocks.Block] = [blocks.Verdict(*lines[:2]), blocks.Notices(drift)]
        plots = (blocks.Paragraph(exhibits.READING, "muted"), blocks.Plots(charts))
        others = blocks.Notices(tuple(each for each in self.warnings if each not in drift))
        sections = (
            *[blocks.Section("Over time", plots)] * bool(charts),
            blocks.Section("The figures", tuple(blocks.Grid(x, numeric=True) for x in self.tables)),
            *[blocks.Section("Bear in mind", (others,))] * bool(others.items),
        )
        return blocks.Document(
            kicker=f"Review of decision record {record.short_digest}",
            title="Is the rule still working?",
            subtitle=f"The rule: {rule_in_words(record)}.\nNew data: {self.name}.",
            footer=f"Review of decision record {record.short_digest}",
            first_page=tuple(first[: 1 + bool(drift)]),
            sections=sections,
            runs_on=True,
        )

    def save(self, paths: Sequence[Path], paper: str = "a4") -> None:
        """Their names end in one of `SUFFIXES`."""
        write = {".pdf": rendering.document_as_pdf, ".html": rendering.document_as_html}
        write_together({path: write[path.suffix.lower()](self.document(), paper) for path in paths})


def review(
    record: Record, source: reading.Source, new: NewOutcomes, progress: Progress = silent
) -> ReviewReport:
    if new.at is None and new.every is None:
        overall = reviewing.review(record, source, new, progress)
        return ReviewReport(record, overall.decision.analysis.cohort.origin.name, overall)
    require_known_terms(record)
    _check(record, new)
    rows = dated_rows(record, source, new, progress)
    over_time = monitor(record, rows, new.every or "month")
    if (awaited := over_time.first_awaited_day) is None and not record.data_options.at:
        new = replace(new, date_order=None)
    due = rows.day < (math.inf if awaited is None else awaited)
    outcomes = rows.event[rows.known & due]
    if (outcomes.any() and not outcomes.all()) or rows.has_follow_up:
        overall = reviewing.review(record, source, new, progress, awaited)
        return ReviewReport(record, rows.name, overall, over_time)
    return ReviewReport(record, rows.name, None, over_time, shares_shown(record, rows, due))


def _check(record: Record, new: NewOutcomes) -> None:
    if new.every not in (None, *IN_A_YEAR):
        raise CutlineError(f"There is no period “{new.every}”. They are: {', '.join(IN_A_YEAR)}.")
    if not (new.at or record.data_options.at):
        raise CutlineError("A column must give each row's date.", "Choose it with {at}.")
    if new.prevalence is not None:
        raise CutlineError(
            "Each period's own prevalence is checked, so the periods cannot be reweighted.",
            "Leave out {prevalence}, or {at} and {every}.",
        )
