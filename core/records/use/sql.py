"""A recorded rule as a SQL condition, and how to check it in the database."""

from collections.abc import Iterator

import numpy as np

from cutline.core.data.units import exact
from cutline.core.errors import CutlineError
from cutline.core.options.durations import duration_text
from cutline.core.reading.shapes.catalogue import SHAPES
from cutline.core.records.format import v1, v2
from cutline.core.records.record import Record
from cutline.core.records.use.applying import (
    counted_earlier,
    formulas,
    usable_cutoff,
)
from cutline.core.records.use.dialects import STANDARD, SqlDialect, dialect_named
from cutline.core.records.use.levels import bound_of, codes_for_unknown
from cutline.core.records.use.new_data import is_softmax, uses_score
from cutline.core.records.use.recorded_labels import coding_of, has_crossed_labels
from cutline.core.records.use.rule_sql import case_expression
from cutline.core.report.text.estimation import SUMMARY_NAMES
from cutline.core.report.text.words import joined, listed


def sql_condition(record: Record, dialect: str | None = None) -> str:
    """True for those whom `apply` flags or, for more than one cut-off, each row's action.

    Without a dialect it is standard SQL, with no guards.
    """
    cutoff = usable_cutoff(record)
    database = None if dialect is None else dialect_named(dialect)
    if _is_expression(record) and record.conclusion != "use-model":
        return (database or STANDARD).text(record.choice.actions[cutoff.acts_on == "everyone"])
    if cutoff.acts_on == "no one" and not _is_expression(record):
        return "1 = 0"
    if record.conclusion != "use-model":
        return "1 = 1"
    if cutoff.acts_on in ("score", "groups") and is_softmax(record):
        raise CutlineError(
            "The score is a softmax of one logit for each class, so no SQL condition on a single "
            "column can express the rule. Apply the record to a file instead."
        )
    for formula in formulas(record).values():
        raise CutlineError(
            f"The score is in no single column: it is {formula}. So Cutline writes no SQL for it. "
            "Apply the record to a file instead."
        )
    if _is_expression(record):
        return case_expression(record, database)
    return _standard(record) if database is None else _guarded(record, database)


def _is_expression(record: Record) -> bool:
    return not record.choice.is_one_cutoff or bool(record.data_options.levels)


def _standard(record: Record) -> str:
    cutoff = record.decision
    column = STANDARD.quoted(cutoff.heading or cutoff.column)
    if cutoff.acts_on == "everyone":
        condition = f"{column} IS NOT NULL"
    else:
        condition = f"{column} {cutoff.own_comparison} {bound_of(cutoff)!r}"
    if codes := codes_for_unknown(record, cutoff.column, single=cutoff.single_precision):
        return f"({condition} AND {column} NOT IN ({', '.join(map(repr, codes))}))"
    return condition


def _guarded(record: Record, database: SqlDialect) -> str:
    """NULL where there is no score. Only CASE makes sure that text is checked before it is cast."""
    cutoff = record.decision
    column = database.quoted(cutoff.heading or cutoff.column)
    number, result = database.number.format(column), "1 = 1"
    if cutoff.acts_on == "score":
        result = f"{number} {cutoff.own_comparison} {_bound(cutoff, database, column)}"
    if codes := codes_for_unknown(record, cutoff.column, single=True):
        listed = ", ".join(map(database.literal, codes))
        result = f"CASE WHEN {number} NOT IN ({listed}) THEN {result} END"
    return f"CASE WHEN {database.is_number.format(column)} THEN {result} END"


def _bound(cutoff: v1.Cutoff, database: SqlDialect, column: str) -> str:
    """A column of single precision gets its own, if a score on the cut-off would be lost there."""
    usual = bound_of(cutoff)
    with np.errstate(over="ignore"):
        stored = float(np.float32(usual))
    is_lost = stored < usual if cutoff.own_comparison == ">=" else stored > usual
    if not is_lost or database.is_single is None:
        return database.literal(usual)
    single = bound_of(cutoff.model_copy(update={"single_precision": True}))
    return (
        f"CASE WHEN {database.is_single.format(column)} "
        f"THEN {database.literal(single)} ELSE {database.literal(usual)} END"
    )


def sql_notes(record: Record, dialect: str | None = None) -> list[str]:
    """The count to expect on the study's data, and whatever the condition cannot guard against."""
    cutoff = usable_cutoff(record)
    if _is_expression(record) and record.conclusion != "use-model":
        return ["Everyone gets this action."]
    if cutoff.acts_on == "no one" and not _is_expression(record):
        return ["This condition selects no one."]
    if record.conclusion != "use-model":
        return ["This condition selects everyone, with or without a score."]
    return [" ".join(_count_to_expect(record)), *_cautions(record, dialect)]


def _count_to_expect(record: Record) -> Iterator[str]:
    data, options = record.evaluation["data"], record.data_options
    if record.is_from_paper:
        yield "It was made from a paper's figures, so there are no rows to check it on."
        return
    if options.onset or options.per_person:
        yield _count_of_people(record)
        yield from _left_out(record) if options.onset else ()
        yield from (each.with_advice for each in counted_earlier(record))
        if meant := which_value(record):
            yield meant
            yield "The SQL reads each row's own value, so first copy that one to all their rows."
        return
    yield from _count_of_actions(record) if _is_expression(record) else _count_of_flags(record)
    is_reweighted = "verification" in data or (options.time and record.choice.settings.prevalence)
    if is_reweighted and not data.get("by_action"):
        yield "This record holds only an estimate from reweighted rows, so your count may differ."
    if options.split:
        yield f"Count only the rows where “{options.split}” is “{options.report_on}”."
    yield from _left_out(record)


def _left_out(record: Record) -> Iterator[str]:
    if lost := "; ".join(
        f"{each['cases'] + each['controls'] + each['unknown']:,.10g} with {each['reason']}"
        for each in record.evaluation["data"]["exclusions"]
    ):
        yield f"Leave out those whom the study left out: {lost}."


def which_value(record: Record) -> str:
    """What a rule's other columns mean where a person has several rows. Empty if they do not."""
    options = record.data_options
    names = [f"“{x.heading or x.column}”" for x in record.columns if not x.is_summary]
    if not (names and (options.onset or options.per_person)):
        return ""
    ties = "Of two at the same time, take the lowest, or the first in alphabetical order."
    return joined(
        f"The rule goes by each person's first known value of {listed(names)}, even if it later "
        "changes or is left empty.",
        ties * bool(options.at),
    )


def _count_of_people(record: Record) -> str:
    if summary := SUMMARY_NAMES.get(record.data_options.per_person or ""):
        return f"It is for each person's {summary} score, so work that out first."
    options, silence = record.data_options, record.choice.silence
    rows = f"the rows in “{options.report_on}”" if options.split else "the study's rows"
    quiet = f", and keep each person quiet for {duration_text(silence or 0)} after an alert"
    return (
        f"It judges one score at a time. Apply it to {rows} before onset{quiet * bool(silence)}: "
        f"that should leave {record.evaluation['alerts']['total']:,} alerts."
    )


def _people_by_action(record: Record) -> list[float]:
    """An earlier record has no plain counts, so they are taken from its results."""
    data, point = record.evaluation["data"], record.evaluation["models"][0]["point"]
    if counts := data.get("by_action"):
        return list(counts)
    if _is_expression(record):
        return [each["n"] for each in record.evaluation["policy"]["actions"]]
    # Under censoring, the cases among the flagged may not be estimable.
    is_censored = record.data_options.time
    count = point["flagged"]["value"] * data["n"] if is_censored else point["tp"] + point["fp"]
    return [data["n"] - count, count]


def _count_of_actions(record: Record) -> Iterator[str]:
    pairs = zip(record.choice.actions, _people_by_action(record), strict=True)
    counts = [f"“{name}” for {count:,.10g}" for name, count in pairs]
    yield f"Check it on the study's data: it should give {listed(counts)}."
    if weight := record.data_options.weight:
        yield f"That is what “{weight}” should add up to."


def _count_of_flags(record: Record) -> Iterator[str]:
    data, options = record.evaluation["data"], record.data_options
    flagged, size = f"{_people_by_action(record)[1]:,.10g}", f"{data['n']:,.10g}"
    if options.weight:
        yield (
            f"Check it on the study's data: it should select {flagged} of the {size} people. "
            f"That is what “{options.weight}” should add up to."
        )
    else:
        yield f"Check it on the study's data: it should select {flagged} of the {size} rows."


def _cautions(record: Record, dialect: str | None) -> Iterator[str]:
    cutoff = record.decision
    if _is_expression(record):
        yield (
            "It gives NULL where the action depends on a value that is missing"
            + ", or on a label that the study did not have" * any(x.labels for x in record.columns)
            + "."
        )
    for each in filter(has_crossed_labels, record.columns):
        yield f"“{each.column}” must hold the study's codes, not its labels: {coding_of(each)}."
    if (column := record.data_options.model_column) and record.pathway:
        yield f"The study had a row for each model in “{column}”. Give each its own column first."
    elif column:
        values, model = record.data_options.model_values, cutoff.column
        if model.startswith(f"{values} ("):
            model = model.removeprefix(f"{values} (").removesuffix(")")
        yield (
            f"The study had a row for each model. In such a table, take the rows where “{column}” "
            f"is “{model}”, and put “{values}” in the condition."
        )
    for name in dict.fromkeys(x[0] for x in record.data_options.read_as if x[1] in SHAPES):
        yield f"In the study, “{name}” held more than plain numbers. It must hold only those here."
    if cutoff.heading is None:
        yield (
            f"This record does not hold the column's exact heading. If that differs from "
            f"“{cutoff.column}”, even by a space, correct the name in the condition."
        )
    elif not cutoff.heading:
        yield (
            f"The score had no heading of its own, and is called “{cutoff.column}” here. Put its "
            "name in the database in place of that."
        )
    if levels := record.data_options.levels:
        spelt = (" or ".join(f"“{x}”" for x in record.data_options.spellings_of(y)) for y in levels)
        yield (
            f"“{cutoff.column}” must hold one of these: {'; '.join(spelt)}. Anything else, such "
            "as another code for one of them, counts as no score."
        )
    answers = [x.column for x in record.columns if x.within_0_and_1 and x.magnitudes == (1, 1)]
    for name in dict.fromkeys([*[cutoff.column] * bool(cutoff.yes_no), *answers]):
        yield (
            f"“{name}” must hold the numbers 1 and 0. If it holds words such as "
            "yes and no, convert them first: no dialect reads them, and the wrong people would be "
            "selected."
        )
    if dialect is None:
        yield (
            "This is standard SQL for a column of doubles. It selects the wrong people, with no "
            "error, in MySQL or if the column holds text, NaN or single precision. Name your "
            "database as the dialect to guard against these. Text that is not a plain number, "
            "such as yes, then counts as no score."
        )
    else:
        yield "Text that is not a plain number, such as 12%, 0,5 or yes, counts as no score."
    used: list[v1.Cutoff | v2.RuleColumn] = [*[cutoff] * uses_score(record), *record.columns]
    for name in dict.fromkeys(x.column for x in used if x.percentages == "as fractions"):
        yield (
            f"For “{name}”, the study's spreadsheet shows 82% and stores 0.82. This condition is "
            "for 0.82, so your table must hold it in the same way."
        )
    is_as_shown = any(each["code"] == "shown-percentages" for each in record.evaluation["warnings"])
    if is_as_shown and cutoff.acts_on != "everyone" and uses_score(record):
        stored = float(exact(cutoff.own_threshold or 0) / 100)
        remedy = f"compare with {stored!r} instead"
        yield (
            "The study's spreadsheet shows 12.5% and stores 0.125. This condition is for 12.5. If "
            "your table holds the stored fractions, "
            f"{'multiply them by 100' if _is_expression(record) else remedy}."
        )
    if record.data_options.at_limit:
        yield (
            "The study read values such as <3 and >5000 as just beyond their limit, and the "
            "condition cannot. Store them as numbers beyond it first: 2.99 for <3, and not 3."
        )
