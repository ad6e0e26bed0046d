"""The first page, which stands alone for a committee member who reads no further."""

from collections.abc import Iterator
from dataclasses import replace
from textwrap import wrap

from cutline.core.data.caveat import Caveat
from cutline.core.records.details import CONCLUSIONS, PARTS, title_of
from cutline.core.records.document import blocks
from cutline.core.records.document.blocks import Block, Heading, Paragraph
from cutline.core.records.document.excerpts import day, facts, said, tables, words_in, written
from cutline.core.records.record import Record
from cutline.core.report.text.words import joined

CHANGED = Caveat(
    "changed",
    "This record was changed after it was saved",
    "Its digest no longer matches its contents. Do not rely on it until it has been verified.",
)
IN_FULL = "The reasons in full"
LINE = 100
"""Characters in a line of the first page."""
REASON_LINES, FEWEST_REASON_LINES = 22, 12
"""The lines that the reasons share with the warnings and sign-off, and the fewest they keep."""


def rule_in_words(record: Record) -> str:
    if record.conclusion == "use-model":
        return said(record, "exact_rule")
    return words_in(record)(CONCLUSIONS[record.conclusion])


def spoken_summary(record: Record) -> str:
    """A summary of the first page for screen readers, since its preview is an image."""
    reasons = record.rationale, record.justification or ""
    warnings = (f"{each.title}." for each in record.exhibits.warnings)
    return joined(f"{rule_in_words(record)}.", *reasons, said(record, "counts"), *warnings)


def _verdict(record: Record) -> blocks.Verdict:
    exact = said(record, "exact_rule")
    if record.conclusion != "use-model":
        looked_at = f"The rule that was looked at: {exact}"
        return blocks.Verdict("Decision", rule_in_words(record), (looked_at,))
    model = joined(record.model_name, record.model_version)
    lines = [f"Exactly: {exact}", *[f"Model: {model}"] * bool(model)]
    return blocks.Verdict("Decision", said(record, "headline"), tuple(lines))


def _reasons(record: Record) -> list[str]:
    rationale = record.rationale.strip() or "No rationale has been written yet."
    return [rationale, (record.justification or "").strip()]


def _opening_reasons(record: Record) -> list[str]:
    """The reasons, cut short if the warnings and signatures would not fit on the first page."""

    def lines(text: str) -> list[str]:
        return [line for each in text.splitlines() for line in wrap(each, LINE) or [""]]

    def opening(text: str, most: int) -> str:
        kept = lines(text)
        return text if len(kept) <= most else f"{joined(*kept[:most])} …"

    exhibits, (rationale, justification) = record.exhibits, _reasons(record)
    others = sum(len(lines(f"{each.title}. {each.message}")) for each in exhibits.warnings)
    others += sum(len(lines(getattr(record, name))) for name in PARTS["Sign-off"])
    room = max(REASON_LINES - others - len(record.signatories), FEWEST_REASON_LINES)
    rationale = opening(rationale, max(room - len(lines(justification)), room // 2))
    return [rationale, opening(justification, room - len(lines(rationale)))]


def reasons_in_full(record: Record) -> Iterator[Block]:
    if _opening_reasons(record) != _reasons(record):
        yield from map(Paragraph, _reasons(record))


def first_page(record: Record) -> Iterator[Block]:
    exhibits, uses_model = record.exhibits, record.conclusion == "use-model"
    yield blocks.Notices((CHANGED,) * (not record.is_intact))
    yield _verdict(record)
    yield Heading("Why")
    yield from map(Paragraph, _opening_reasons(record))
    if _opening_reasons(record) != _reasons(record):
        yield Paragraph(f"See “{IN_FULL}”.", "muted")
    per = said(record, "per")
    yield Heading(f"What it does {per}" if uses_model else f"What each policy does {per}")
    yield blocks.Tiles(exhibits.tallies * uses_model)
    chosen = "model" if uses_model else record.decision.acts_on
    for grid in tables(record, "consequences"):
        rows = (
            replace(row, kind="chosen") if row.key == chosen else row for row in grid.table.rows
        )
        yield blocks.Grid(replace(grid.table, rows=tuple(rows)), titled=False)
    yield Paragraph(said(record, "against_practice", "follow_up"))
    warnings = list(exhibits.warnings)
    if exhibits.red_flags:
        titles = " ".join(f"{each.title}." for each in exhibits.red_flags)
        warnings.append(Caveat("red-flags", "Red flags", f"{titles} See “From training to use”."))
    if warnings:
        yield from (Heading("Warnings"), blocks.Notices(tuple(warnings)))
    yield Heading("Sign-off")
    yield facts(
        (title_of("decided_by"), record.decided_by),
        *written(record, "Sign-off"),
        (title_of("replaces"), record.replaces and f"Decision record {record.replaces}"),
    )
    signers = [
        (joined(each.name, each.role, by=", "), day(each.date) if each.date else "")
        for each in record.signatories
    ]
    yield blocks.Signatures(tuple(signers) or (("", ""),) * 2)
