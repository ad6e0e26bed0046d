"""What a record's document says, and in what order."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import chain

from cutline.core.options.durations import duration_text
from cutline.core.records.details import PARTS, title_of
from cutline.core.records.document import first_page
from cutline.core.records.document.blocks import (
    Block,
    Document,
    Grid,
    Notices,
    Paragraph,
    Plots,
    Section,
)
from cutline.core.records.document.excerpts import day, facts, said, tables, words_in, written
from cutline.core.records.document.implementation import implementation
from cutline.core.records.format.sniff import NOT_THE_RECORD
from cutline.core.records.record import Record
from cutline.core.report.policies.steps import kind_of
from cutline.core.report.text import numbers
from cutline.core.report.text.sentences import usual_question
from cutline.core.report.text.words import joined, listed

MOST_ROWS = 12
_STATUS = {"draft": "Draft, not yet decided", "final": "Recorded", "signed": "Signed"}
_PLACED = (
    "consequences",
    "aims",
    "actions",
    "targets",
    "stakeholders",
    "criteria",
    "groups",
    "sites",
    "study_size",
    "study_value",
    "measures",
    "alerts",
    "wards",
)
_SIMPLER = ("costs", "second_test", "by_group", "single_tests", "round")
"""The tables that set the rule against simpler ones."""
_ALTERNATIVES = ("policies", "models", "rules", "options", "picks", "candidates")


def document_of(record: Record, *, is_attached: bool = True) -> Document:
    created, footer = record.provenance.created, f"Decision record {record.short_digest}"
    flowing = {
        "The evidence": _evidence(record),
        "The alerts": _alerts(record),
        "The alternatives": _alternatives(record),
        "The sites": _sites(record),
        "The groups": tables(record, "groups"),
        "The next study": tables(record, "study_size", "study_value"),
        "The question and the costs": _costs(record),
        first_page.IN_FULL: first_page.reasons_in_full(record),
        "Red flags for a reviewer": _red_flags(record),
        first_page.OTHER_NOTES: [Notices(tuple(first_page.warnings_of(record)[1]))],
    }
    closing = _checking(record) if is_attached else _about_copy(record)
    many_sign = len(record.signatories) > first_page.MOST_SIGNERS
    sections = [
        *(Section(title, filled(part)) for title, part in flowing.items()),
        Section("For whoever builds the rule in", filled(implementation(record)), True),
        Section("From training to use", filled([facts(*written(record, "From training to use"))])),
        Section(
            "Methods and provenance",
            filled(chain(_methods(record), _provenance(record), closing)),
            on_one_page=True,
        ),
        Section("Signatures", (first_page.signatures(record),) * many_sign),
    ]
    return Document(
        kicker=f"Decision record · {_STATUS[record.status]} · {day(created)}",
        title=first_page.opening(record.question, 3) or usual_question(words_in(record)),
        subtitle=first_page.subtitle(record),
        footer=f"{footer} · Draft" if record.status == "draft" else footer,
        first_page=filled(first_page.first_page(record)),
        sections=tuple(each for each in sections if each.blocks),
    )


def editable_copy_of(record: Record) -> Document:
    """It says what it is, and ends with the paragraph for a paper."""
    document = document_of(record, is_attached=False)
    for_paper = Section("Methods, for a paper", filled([Paragraph(said(record, "methods"))]))
    return replace(
        document,
        kicker=f"Copy of a d{document.kicker[1:]}",
        footer=f"Copy of d{document.footer[1:]}",
        sections=(*document.sections, *[for_paper] * bool(for_paper.blocks)),
    )


def filled(blocks: Iterable[Block]) -> tuple[Block, ...]:
    """Without the blocks that have no items or no text."""
    return tuple(
        block
        for block in blocks
        if getattr(block, "items", True) and getattr(block, "text", "table").strip()
    )


def _evidence(record: Record) -> Iterator[Block]:
    exhibits, data = record.exhibits, f"{record.provenance.file}: {said(record, 'data')}."
    yield Paragraph(joined(data, said(record, "follow_up")))
    if record.conclusion != "use-model":
        status = "we rejected" if record.rejects_model else "we have not yet adopted"
        names = "“the rule” and “the chosen cut-off”"
        yield Paragraph(f"From here on, {names} refer to the rule that {status}.")
    yield Paragraph(said(record, "counts", "calibration", "recalibration"))
    later = (*_ALTERNATIVES, "burden", "usefulness")
    yield Plots(tuple(each for key, each in exhibits.figures.items() if key not in later))
    yield from tables(record, "actions", "targets", "criteria", "measures")
    elsewhere = (*_PLACED, *_ALTERNATIVES, *_SIMPLER, "elicitation")
    kinds = dict.fromkeys(map(kind_of, exhibits.tables))
    yield from tables(record, *(each for each in kinds if each not in elsewhere))


def _alerts(record: Record) -> Iterator[Block]:
    if "burden" not in record.exhibits.figures:
        return
    yield Paragraph(said(record, "definitions"))
    yield Paragraph(
        words_in(record)(
            "Both ends of the window count. {A_case} with no score in it is missed, and scores "
            "from the onset on are left out. The silence changes the number of alerts, but not who "
            "counts as caught. Each {person} is watched from their first score to their last."
        ),
        "muted",
    )
    yield Plots((record.exhibits.figures["burden"],))
    yield from tables(record, "alerts", "wards")


def _sites(record: Record) -> Iterator[Block]:
    yield from tables(record, "sites")
    if "usefulness" in record.exhibits.figures:
        yield Plots((record.exhibits.figures["usefulness"],))


def _costs(record: Record) -> Iterator[Block]:
    in_words = record.model_copy(update={"current_practice": first_page.practice_in_words(record)})
    costs = (
        said(record, "preference")
        if any(x.stated for x in record.choice.steps) or record.choice.row_costs
        else "None were stated."
    )
    yield facts(
        *[(title_of("question"), record.question)] * (len(record.question) > first_page.LINE),
        *written(in_words, "Question"),
        ("Costs", costs),
        ("Plausible cost ratios", said(record, "range")),
        ("How they were found", said(record, "elicitation")),
        ("Expected cost", said(record, "expected_cost")),
        ("The cut-off is set by", said(record, "rule")),
        (title_of("decided_by"), record.decided_by),
        *written(record, "Sign-off"),
        ("Review if new data break", said(record, "triggers")),
        (title_of("replaces"), record.replaces),
    )
    yield from tables(record, "elicitation", "stakeholders")
    yield Paragraph(said(record, "stakeholders"))


def _alternatives(record: Record) -> Iterator[Block]:
    yield Paragraph(said(record, "certainty", "what_to_do", "over_range", "rivals"))
    yield facts(*written(record, "Alternatives"))
    if record.readers.strip():
        yield Paragraph(
            "Beating readers on one question is not beating them at their job.", "muted"
        )
    yield from tables(record, *_SIMPLER, "policies", "models", "rules")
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
    shown = f"{len(rows)} of {len(table.rows):,} are shown; the record's JSON has all."
    return Grid(replace(table, rows=tuple(rows), note=joined(shown, table.note)))


def _red_flags(record: Record) -> Iterator[Block]:
    shown, _ = first_page.warnings_of(record)
    yield Notices(tuple(each for each in record.exhibits.red_flags if each not in shown))


def _methods(record: Record) -> Iterator[Block]:
    settings, words = record.choice.settings, words_in(record)
    template = (
        "A likely range, or interval, is a {level} confidence interval: in {level} of studies "
        "like this one, it holds the true value."
    )
    resampled = f"Those with no formula come from {settings.bootstrap:,} resamples of the data."
    benefit = words(
        "Net benefit is the number of {cases} found, less the number of {alarms} divided by the "
        "cost ratio. The cost ratio says how many {alarms} are as bad as one missed {case}."
    )
    yield Paragraph(
        joined(
            template.format(level=numbers.threshold(settings.confidence, True)),
            resampled * bool(settings.bootstrap),
            benefit * ("policies" in record.exhibits.tables),
            "Cutline's manual gives every formula.",
        )
    )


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
    stated_ratios = [choice.stated] if choice.second_test else [x.stated for x in choice.steps]
    ratio = tuple(str(each.ratio) for each in stated_ratios if each)
    stated = tuple(f"{x.name}={x.sensitivity:g},{x.specificity:g}" for x in choice.comparators)
    chosen: dict[str, object] = {
        "cost_ratio": ratio,
        "rule": tuple(x.rule for x in record.cutoffs),
        "harm": choice.harm,
    }
    chosen |= {"by": choice.by and str(choice.by), "round_to": choice.round_to}
    yield "Read as", listing(asdict(record.data_options))
    lengths = {"window": choice.settings.window, "lead": choice.settings.lead}
    lengths |= {"silence": choice.silence}
    chosen |= {"comparator": stated, **asdict(choice.settings)}
    chosen |= {key: hours and duration_text(hours) for key, hours in lengths.items()}
    chosen |= {"capacity": choice.capacity and f"{choice.capacity:.6g} a day"}
    yield "Settings", listing(chosen)


def _provenance(record: Record) -> Iterator[Block]:
    source = record.provenance
    yield facts(
        *written(record, "Provenance"),
        ("Data file", source.file),
        ("Its SHA-256", source.sha256 or ""),
        ("Second file", record.data_options.join or ""),
        ("Its SHA-256", record.joined_sha256 or ""),
        ("Fingerprint of the rows", source.fingerprint),
        *_settings(record),
        ("Made", f"{source.created.isoformat(sep=' ')}, by {source.software}"),
        ("Digest of this record", record.digest),
    )
    empty = [
        name for names in PARTS.values() for name in names if not getattr(record, name).strip()
    ]
    if said(record, "today"):
        empty = [name for name in empty if name != "current_practice"]
    training = PARTS["From training to use"]
    titles = [title_of(name).lower() for name in empty]
    if set(training) <= set(empty):
        titles = [title_of(name).lower() for name in empty if name not in training]
        titles.append("all of “From training to use”")
    titles += ["review triggers"] * (not record.triggers)
    yield Paragraph(f"Left empty: {listed(titles)}." if titles else "", "muted")


def _about_copy(record: Record) -> Iterator[Block]:
    yield Paragraph(
        f"{NOT_THE_RECORD} It cannot be verified or applied, and nothing shows whether it was "
        f"changed. For that, use the PDF, web page or JSON of record {record.short_digest}."
    )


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
