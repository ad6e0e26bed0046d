"""What a record's document says, and in what order."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

from cutline.core.records.details import PARTS, title_of
from cutline.core.records.document.blocks import (
    Block,
    Document,
    Grid,
    Heading,
    Notices,
    Paragraph,
    Plots,
)
from cutline.core.records.document.excerpts import day, facts, said, tables, words_in, written
from cutline.core.records.document.first_page import IN_FULL, first_page, reasons_in_full
from cutline.core.records.record import Record
from cutline.core.report.text import numbers
from cutline.core.report.text.words import joined, listed

MOST_ROWS = 12
_STATUS = {"draft": "Draft, not yet decided", "final": "Recorded", "signed": "Signed"}
_PLACED = ("consequences", "stakeholders", "criteria", "groups", "measures")
_ALTERNATIVES = ("policies", "models", "rules", "options", "picks", "candidates")


def document_of(record: Record) -> Document:
    created, footer = record.provenance.created, f"Decision record {record.short_digest}"
    blocks = [*first_page(record)]
    parts = {
        "The evidence": _evidence(record),
        IN_FULL: reasons_in_full(record),
        "The question and the costs": _costs(record),
        "Alternatives": _alternatives(record),
        "From training to use": _training(record),
        "Review": _review(record),
        "Provenance": _provenance(record),
        "How to check this record": _checking(record),
    }
    for index, (title, part) in enumerate(parts.items()):
        if content := _filled(part):
            blocks += [Heading(title, new_page=not index), *content]
    return Document(
        kicker=f"Decision record · {_STATUS[record.status]} · {day(created)}",
        title=record.question.strip() or words_in(record)("Whom should we {verb}?"),
        subtitle=f"{record.provenance.file}: {said(record, 'data')}",
        footer=f"{footer} · Draft" if record.status == "draft" else footer,
        blocks=tuple(_filled(blocks)),
    )


def _filled(blocks: Iterable[Block]) -> list[Block]:
    """Without the blocks that have no items or no text."""
    return [
        block
        for block in blocks
        if getattr(block, "items", True) and getattr(block, "text", "table").strip()
    ]


def _evidence(record: Record) -> Iterator[Block]:
    exhibits = record.exhibits
    yield Paragraph(said(record, "counts", "calibration", "recalibration"))
    yield Plots(tuple(each for key, each in exhibits.figures.items() if key not in _ALTERNATIVES))
    yield from tables(record, "criteria", "groups", "measures")
    yield Paragraph(said(record, "guide"))
    elsewhere = (*_PLACED, *_ALTERNATIVES, "elicitation")
    yield from tables(record, *(key for key in exhibits.tables if key not in elsewhere))


def _costs(record: Record) -> Iterator[Block]:
    chosen, practice = record.choice.current_practice or "", record.current_practice
    if practice.strip().casefold() in ("", chosen.casefold()):
        practice = words_in(record).policy_title(chosen, chosen)
    starting = "This is only a starting value." if record.choice.step.starting else ""
    yield facts(
        *written(record.model_copy(update={"current_practice": practice}), "Question"),
        ("Preference", joined(said(record, "preference") or "None was stated.", starting)),
        ("Plausible cost ratios", said(record, "range")),
        ("How it was found", said(record, "elicitation")),
        ("Expected cost", said(record, "expected_cost")),
        ("Rule for the cut-off", said(record, "rule")),
    )
    yield from tables(record, "elicitation", "stakeholders")


def _alternatives(record: Record) -> Iterator[Block]:
    yield facts(*written(record, "Alternatives"))
    if record.readers.strip():
        yield Paragraph(
            "Beating readers on one question is not beating them at their job.", "muted"
        )
    yield from tables(record, "policies", "models", "rules")
    yield Paragraph(said(record, "gap"))
    yield from tables(record, "options")
    yield Paragraph(said(record, "candidates"))
    yield from tables(record, "picks")
    figures = record.exhibits.figures
    yield Plots(tuple(figures[key] for key in _ALTERNATIVES if key in figures))
    yield from map(_leading_rows, tables(record, "candidates"))


def _leading_rows(grid: Grid) -> Grid:
    table = grid.table
    rows = [row for i, row in enumerate(table.rows) if i < MOST_ROWS or row.kind == "chosen"]
    if len(rows) == len(table.rows):
        return grid
    shown = f"{len(rows)} of {len(table.rows):,} are shown; the attached record has all."
    return Grid(replace(table, rows=tuple(rows), note=joined(shown, table.note)))


def _training(record: Record) -> Iterator[Block]:
    yield facts(*written(record, "From training to use"))
    yield Notices(record.exhibits.red_flags)


def _review(record: Record) -> Iterator[Block]:
    if triggers := said(record, "triggers"):
        yield Paragraph(
            "This decision is to be looked at again if new outcomes break any of these:"
        )
        yield Paragraph(triggers)


def _settings(record: Record) -> Iterator[tuple[str, str]]:
    def spelled(value: object) -> str:
        if isinstance(value, tuple):
            return ", ".join("=".join(x) if isinstance(x, tuple) else str(x) for x in value)
        if isinstance(value, float):
            return numbers.in_full(value)
        return "yes" if value is True else str(value)

    def listing(values: dict[str, object]) -> str:
        given = {key: x for key, x in values.items() if x is not False and x not in (None, (), "")}
        return "; ".join(f"{key.replace('_', ' ')}: {spelled(x)}" for key, x in given.items())

    choice = record.choice
    ratio = choice.step.preference and str(choice.step.preference.ratio)
    stated = tuple(f"{x.name}={x.sensitivity:g},{x.specificity:g}" for x in choice.comparators)
    chosen = {"cost_ratio": ratio, "rule": record.decision.rule, "harm": choice.harm}
    yield "Read as", listing(asdict(record.data_options))
    yield "Settings", listing({**chosen, "comparator": stated, **asdict(choice.settings)})


def _provenance(record: Record) -> Iterator[Block]:
    source = record.provenance
    yield facts(
        *written(record, "Provenance"),
        ("Data file", source.file),
        ("Its SHA-256", source.sha256 or ""),
        ("Fingerprint of the rows", source.fingerprint),
        *_settings(record),
        ("Made", f"{source.created.isoformat(sep=' ')}, by {source.software}"),
        ("Digest of this record", record.digest),
    )
    empty = [
        name for names in PARTS.values() for name in names if not getattr(record, name).strip()
    ]
    training = PARTS["From training to use"]
    titles = [title_of(name).lower() for name in empty]
    if set(training) <= set(empty):
        titles = [title_of(name).lower() for name in empty if name not in training]
        titles.append("all of “From training to use”")
    titles += ["review triggers"] * (not record.triggers)
    yield Paragraph(f"Left empty: {listed(titles)}." if titles else "", "muted")


def _checking(record: Record) -> Iterator[Block]:
    yield Paragraph(
        f"The whole of record {record.short_digest} is attached inside this file. Open the file in "
        "Cutline: even without the data, it says if the record or these pages were changed. Keep "
        "the file as it is, since saving it again from a viewer counts as a change. Whoever holds "
        "the data can recompute the results, in the window or with this command:"
    )
    yield Paragraph("cutline verify THIS-FILE DATA-FILE", "code")
    yield Paragraph(
        "The record holds no rows or identifiers, and its curves are coarsened. Its digest shows "
        "a change, but is not a cryptographic signature. It draws on reporting guidance "
        "(TRIPOD+AI, DECIDE-AI), and claims no compliance or approval.",
        "muted",
    )
