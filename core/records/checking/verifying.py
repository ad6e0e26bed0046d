"""Recomputing a record from its data."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from cutline.core import reading
from cutline.core.data.cohort import Cohort
from cutline.core.decision.decision import decide
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import analyse
from cutline.core.progress import Progress, silent
from cutline.core.records.building import require_cutoff
from cutline.core.records.checking.corrections import without_corrections
from cutline.core.records.checking.differences import Difference, differences
from cutline.core.records.checking.earlier_search import as_searched, as_weighed
from cutline.core.records.checking.matching import is_same_data, read_again
from cutline.core.records.cutoffs import stored_cutoffs
from cutline.core.records.format import v2
from cutline.core.records.format.fingerprint import column_fingerprints
from cutline.core.records.privacy.pooling import publishable
from cutline.core.records.record import Record
from cutline.core.report.json_report import evaluation
from cutline.core.report.json_values import Json
from cutline.core.report.render.direction import in_reading_order
from cutline.core.report.text import numbers
from cutline.core.report.text.people import OUTCOMES
from cutline.core.report.text.words import joined, listed

ONLY_A_DRAFT = "This is only a draft: its rule has not been recorded as a decision."
HEADLINES = ("people", "with the outcome", "found", "false alarms", "missed", "rightly spared")
CHANGED = "digest: the record was changed after it was saved"
PAGE_CHANGED = (
    "This file is not as Cutline wrote it. It was edited, or saved again by a viewer or a browser, "
    "so what it shows may differ from the record attached to it."
)
PAGE_UNCHECKED = (
    "Only the attached record was checked, and not the visible text: the first release of Cutline "
    "made this file, and gave it no checksum."
)
_SAME_FILE = (
    "Record {number} is verified. {subject} is unchanged, {file} is the very file that was "
    "recorded, and the cut-off, the counts and the estimates recompute."
)
_SAME_FILES = (
    "Record {number} is verified. {subject} is unchanged, both files ({file}) are the very ones "
    "that were recorded, and the cut-off, the counts and the estimates recompute."
)
_SAME_ROWS = (
    "Record {number} is verified. {subject} is unchanged, {file} holds the same rows as the "
    "recorded data, and the cut-off, the counts and the estimates recompute."
)
_ONLY_THE_PAGE = (
    "The record attached to it is intact and recomputes, so pages made afresh from that can be "
    "relied on."
)


@dataclass(frozen=True)
class Verification:
    differences: tuple[str, ...]
    summary: str
    corrections: str = ""
    """What has changed because a method was corrected. It ends the summary of a verified record."""

    def __str__(self) -> str:
        return in_reading_order("\n  ".join([self.summary, *self.differences]))


def verify(
    record: Record,
    source: reading.Source,
    progress: Progress = silent,
    join: reading.Source | None = None,
) -> Verification:
    found = [CHANGED] * (not record.is_intact)
    found += [f"page: {PAGE_CHANGED}"] * (record.page == "changed")
    try:
        cohort = read_again(record, source, progress, join)
    except CutlineError as refusal:
        if not found:
            raise
        return _verdict(record, [*found, refusal.cause], None)
    found += filter(None, [data_difference(record, cohort)])
    try:
        analysis = analyse(cohort, record.choice.settings, progress)
        decision = decide(as_searched(record, analysis), as_weighed(record))
        require_cutoff(decision)
    except CutlineError as refusal:
        found.append(f"choice: it cannot be made on this data. {refusal.cause}")
        return _verdict(record, found, cohort)
    progress("Comparing with the record", None)
    now = evaluation(publishable(decision))
    changes = differences(record.evaluation, now)
    changes, corrections = without_corrections(record, publishable(decision), changes)
    for pair in zip(record.cutoffs, stored_cutoffs(decision, record.conclusion), strict=True):
        found += map(str, _cutoff_differences(record, *pair))
    if record.pathway and decision.found and record.pathway != decision.found.pathway:
        both = (
            [each.condition for each in x.branches]
            for x in (record.pathway, decision.found.pathway)
        )
        found.append(str(Difference("pathway", *both)))
    found += map(str, changes)
    verdict = _verdict(record, found, cohort, _in_short(record.evaluation, now))
    if found:
        return verdict
    return Verification((), joined(verdict.summary, corrections, by="\n\n"), corrections)


def _in_short(recorded: Json, now: Json) -> str:
    """A sentence on the main counts that differ. Empty if none does."""

    def figures(result: Json) -> list[object]:
        point = result["models"][0]["point"]
        return [result["data"]["n"], result["data"]["positives"], *(point[key] for key in OUTCOMES)]

    try:
        pairs = list(zip(HEADLINES, figures(recorded), figures(now), strict=True))
    except (LookupError, TypeError):
        return ""
    changes = [
        f"{numbers.count(new)} {name}, not {numbers.count(old)}"
        for name, old, new in pairs
        if isinstance(old, int | float) and isinstance(new, int | float) and abs(old - new) > 0.05
    ]
    return f"These data give {'; '.join(changes)}." if changes else ""


def data_difference(record: Record, cohort: Cohort) -> str:
    """Empty if these are the rows that the record was made from."""
    if is_same_data(record, cohort):
        return ""
    recorded, columns = (
        record.provenance.column_fingerprints,
        column_fingerprints(cohort, record.choice.covariates),
    )
    changed = [f"“{name}”" for name in columns if recorded.get(name) != columns[name]]
    what = f"The values of {listed(changed[:8])} differ."
    if not changed:
        what = "The outcomes and scores are the same, but not who has which, or their groups."
    return f"fingerprint: these are not the rows that were recorded. {what}"


def _cutoff_differences(
    record: Record, recorded: v2.Cutoff, found: v2.Cutoff
) -> Iterator[Difference]:
    keys = ["acts_on", "threshold", "comparison", "own_comparison", "rule"]
    if {recorded.scale, found.scale} != {"percent", "probability"}:
        keys += ["scale", "own_threshold"]
    elif recorded.own_threshold is not None and recorded.scale not in record.data_options.scale:
        keys += ["scale"]
    if found.column in (*record.data_options.score, record.data_options.picked):
        keys += ["column"]
    for key in keys:
        if getattr(recorded, key) != getattr(found, key):
            yield Difference(f"decision.{key}", getattr(recorded, key), getattr(found, key))
    then, now = ({x.group.casefold(): x.cutoff for x in each.groups} for each in (recorded, found))
    if then.keys() != now.keys():
        yield Difference(
            "decision.groups", *([x.group for x in y.groups] for y in (recorded, found))
        )
    for name in filter(now.__contains__, then):
        yield from _cutoff_differences(record, then[name], now[name])


def _verdict(
    record: Record, found: list[str], cohort: Cohort | None, changed_counts: str = ""
) -> Verification:
    number, unchecked = record.short_digest, PAGE_UNCHECKED * (record.page == "unchecked")
    if found or cohort is None:
        summary = joined(
            f"Record {number} is not verified.",
            _what_changed(record, len(found)),
            unchecked,
            changed_counts,
            "There is 1 difference:" if len(found) == 1 else f"There are {len(found)} differences:",
        )
        return Verification(tuple(found), summary)
    origin = cohort.origin
    is_same_file = origin.sha256 is not None and origin.sha256 == record.provenance.sha256
    is_same_file &= origin.joined_sha256 == record.joined_sha256
    file = origin.name
    if origin.options.join:
        file += f" with {PurePath(origin.options.join).name}"
    template = _SAME_FILE if is_same_file else _SAME_ROWS
    template = _SAME_FILES if is_same_file and origin.options.join else template
    subject = "The attached record" if unchecked else "It"
    summary = template.format(number=number, subject=subject, file=file)
    return Verification((), joined(summary, unchecked, ONLY_A_DRAFT * (record.status == "draft")))


def _what_changed(record: Record, differences: int) -> str:
    if not record.is_intact:
        return "It has been changed."
    if record.page == "changed":
        return joined("Its file has been changed.", _ONLY_THE_PAGE * (differences == 1))
    return "" if record.page == "unchecked" else "It is itself unchanged."
