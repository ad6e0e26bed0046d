"""The part for whoever builds the rule into a system. It comes from the code that applies it."""

import math
from collections.abc import Iterator
from decimal import Decimal

from cutline.core.errors import CutlineError
from cutline.core.records.document.blocks import Block, Grid, Paragraph
from cutline.core.records.document.examples import examples_table, last_digit
from cutline.core.records.document.excerpts import facts, said, words_in
from cutline.core.records.record import Record
from cutline.core.records.use import applying, sql
from cutline.core.records.use.new_data import NewData, is_softmax
from cutline.core.report.alerts.sentences import silenced
from cutline.core.report.policies.conditions import if_group_unknown
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import SUMMARY_NAMES
from cutline.core.report.text.words import joined, listed

_UNITS = {
    "probability": "A probability from 0 to 1, so that 10% is 0.1.",
    "percent": "A percentage from 0 to 100, so that 10% is 10.",
    "logit": "Log odds, so that a risk of 50% is 0.",
    "raw": "Those of the study's file. Check that the live values are in the same units.",
}
_LIMITS = {"probability": (0, 1), "percent": (0, 100)}


def implementation(record: Record) -> Iterator[Block]:
    """Nothing unless there is a rule to build in."""
    cutoff = record.decision
    is_general = not record.choice.is_one_cutoff or record.data_options.levels
    if is_general and record.conclusion == "use-model" and record.is_intact:
        yield from _any_rule(record)
    if is_general or cutoff.acts_on != "score" or not record.is_intact:
        return
    codes = listed([f"“{each}”" for each in record.data_options.missing])
    yield facts(
        ("The exact rule", said(record, "exact_rule")),
        _columns(record),
        ("Model", joined(record.model_name, record.model_version)),
        ("Units", "1 for yes and 0 for no." if cutoff.yes_no else _UNITS[cutoff.scale]),
        (
            "At the cut-off",
            words_in(record)(
                "{A_person} exactly at the cut-off is {participle}. Do not round the score first."
            ),
        ),
        _when_to_alert(record),
        (
            "No score",
            joined(
                "The rule gives no answer. Decide what is then done, and do not treat it as zero.",
                codes and f"In the study, these meant no score: {codes}.",
            ),
        ),
    )
    if is_softmax(record):
        total = " + ".join(f"exp({column})" for _, column in record.data_options.classes)
        yield Paragraph("The score is in no column. Work it out from the logits:")
        yield Paragraph(f"exp({cutoff.column}) / ({total})", "code")
        return
    yield from _formulas(record)
    yield Grid(_test_values(record))
    yield from _as_sql(record, "As a condition in SQL:")


def _any_rule(record: Record) -> Iterator[Block]:
    cutoff, options = record.decision, record.data_options
    names = [
        *[cutoff.heading or cutoff.column] * (not record.pathway),
        *(x.heading or x.column for x in record.columns),
    ]
    units = _UNITS["raw" if record.pathway else cutoff.scale]
    yield facts(
        (
            "The exact rule",
            said(record, "exact_rule")
            .replace("; when ", "\nwhen ")
            .replace("; otherwise: ", "\notherwise: "),
        ),
        ("Order", "The first line that holds decides. Do not round any value first."),
        ("No group", if_group_unknown(record.by) if record.by and not record.pathway else ""),
        ("Costs", "A cost below 0 gives no answer." * bool(record.choice.row_costs)),
        ("Columns", listed([f"“{each}”" for each in dict.fromkeys(names)])),
        ("Which value", sql.which_value(record)),
        ("Model", joined(record.model_name, record.model_version)),
        (
            "Units",
            f"The words of “{record.decision.column}”, in order, are {', '.join(options.levels)}. "
            "A cut-off on it without quotation marks is a place in that order, from 1."
            if options.levels
            else units,
        ),
        *(
            (f"Labels of “{x.column}”", ", ".join(label for label, _ in x.labels))
            for x in record.columns
        ),
        _when_to_alert(record),
        (
            "Missing values",
            "The rule gives no answer where the action depends on a value that is missing. Decide "
            "what is then done, and do not treat it as zero.",
        ),
    )
    yield from _formulas(record)
    if not (is_softmax(record) or applying.formulas(record)):
        yield from map(Grid, filter(None, [examples_table(record)]))
    yield from _as_sql(record, "As an expression in SQL:")


def _formulas(record: Record) -> Iterator[Block]:
    for name, formula in applying.formulas(record).items():
        yield Paragraph(f"Do not use “{name}” as it stands. Here it means {formula}.")


def _when_to_alert(record: Record) -> tuple[str, str]:
    options, silence, words = record.data_options, record.choice.silence, words_in(record)
    if summary := SUMMARY_NAMES.get(options.per_person or ""):
        return "Which score", words("Each {person}'s {summary}.", summary=summary)
    if not options.onset:
        return "Silence", ""
    details = (
        "A score exactly that long after it can raise the next, and a silenced score does not "
        "make the silence longer."
    )
    own = "Each cut-off keeps its own silence."
    return "Silence", joined(
        silenced(silence, words),
        details * bool(silence),
        own * bool(silence and record.cutoffs[1:]),
    )


def _as_sql(record: Record, lead: str) -> Iterator[Block]:
    try:
        condition, notes = sql.sql_condition(record), sql.sql_notes(record)
    except CutlineError:
        return
    yield Paragraph(lead)
    yield Paragraph(condition, "code")
    yield Paragraph(notes[0])
    yield Paragraph(joined(*notes[1:]), "muted")
    yield Paragraph("cutline report THIS-FILE --sql --dialect DATABASE", "code")


def _columns(record: Record) -> tuple[str, str]:
    if is_softmax(record):
        logits = listed([f"“{column}”" for _, column in record.data_options.classes])
        return "Columns", f"{logits}, which hold logits"
    return "Column", f"“{record.decision.heading or record.decision.column}”"


def _test_values(record: Record) -> Table:
    """Two values on each side of the cut-off, the cut-off itself, and no value."""
    cutoff, words = record.decision, words_in(record)
    assert cutoff.own_threshold is not None
    centre = Decimal(repr(cutoff.own_threshold)).normalize()
    near = last_digit(centre)
    far = max(Decimal(1).scaleb(centre.adjusted()) / 2, 5 * near)
    low, high = _LIMITS.get(cutoff.scale, (-math.inf, math.inf))
    around = (float(centre + step) for step in (-far, -near, 0, near, far))
    values = [0.0, 1.0] if cutoff.yes_no else [each for each in around if low <= each <= high]
    new = NewData(scale=cutoff.scale)
    flags = applying.apply_to_scores(record, values, new, timed=False).flags
    results = {1: words("{Participle}"), 0: words("{Other_participle}")}
    rows = [
        Row((Cell(numbers.in_full(value)), Cell(results[int(flag)])))
        for value, flag in zip(values, flags.tolist(), strict=True)
        if not math.isnan(flag)
    ]
    rows.append(Row((Cell("Empty"), Cell("No answer"))))
    return Table("Values to test it with", (Column("Score"), Column("Result", 4)), tuple(rows))
