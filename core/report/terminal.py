"""A decision as plain text, for a terminal."""

import textwrap

from cutline.core.decision.comparing.ratio_sweep import sweep_of
from cutline.core.decision.decision import Decision
from cutline.core.report.tables import comparison_tables, cutoff_tables, measure_tables
from cutline.core.report.tables.candidate_tables import candidate_summary, candidate_tables
from cutline.core.report.tables.class_tables import class_tables
from cutline.core.report.tables.table import Table
from cutline.core.report.text import sentences
from cutline.core.report.text.elicitation import expected_cost_sentence
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import four_counts, words_of
from cutline.core.report.text.warnings import caveats

WIDTH = 100


def _paragraph(*parts: str) -> str:
    return textwrap.fill(" ".join(filter(None, parts)), WIDTH)


def plain_table(table: Table, *, first_notes: bool = True) -> str:
    """With each cell's note on a second line where the table stacks them."""
    lines: list[list[str] | str] = [[column.title for column in table.columns]]
    for row, flat in zip(table.rows, table.as_text()[1:], strict=True):
        if row.kind == "heading":
            lines.append(f"{row.cells[0].text}:")
        elif not first_notes:
            lines.append([row.cells[0].text, *flat[1:]])
        elif table.stacked:
            lines += [[cell.text for cell in row.cells], [cell.note for cell in row.cells]]
        else:
            lines.append(flat)
    grid = [line for line in lines if isinstance(line, list)]
    widths = [
        max(len(line[i]) for line in grid if i < len(line) - 1 or len(line) == len(grid[0]))
        for i in range(len(grid[0]))
    ]
    laid = [
        line if isinstance(line, str) else "  " + "  ".join(map(str.ljust, line, widths))
        for line in lines
    ]
    parts = [table.title.upper(), *(line.rstrip() for line in laid), _paragraph(table.note)]
    return "\n".join(filter(None, parts))


def _choice(decision: Decision) -> list[str]:
    words, preference = words_of(decision), decision.choice.step.preference
    if not decision.cutoffs:
        return ["No cut-off was asked for. Give a cost ratio, a threshold or a rule to get one."]
    rule = f"Rule: {decision.cutoff.rule} ({sentences.rule_title(decision.cutoff.rule).lower()})."
    lines = [
        f"{sentences.headline(decision)}. {rule}",
        f"Exactly: {sentences.exact_rule(decision)}",
        f"In the file: {four_counts(decision.point.counts, words)}.",
        _paragraph(sentences.meaning(decision), sentences.certainty(decision)),
        _paragraph(expected_cost_sentence(decision)),
        _paragraph(sentences.calibration_at_cutoff(decision)),
        _paragraph(sentences.range_verdict(decision, sweep_of(decision))),
    ]
    stated = [_paragraph(sentences.preference_sentence(preference, words))] if preference else []
    return [*stated, "\n".join(filter(None, lines))]


def plain_report(decision: Decision) -> str:
    analysis, words, choice = decision.analysis, words_of(decision), decision.choice
    tables = []
    if decision.comparison is not None:
        tables.append(comparison_tables.policies_table(decision, sweep_of(decision)))
        tables.append(cutoff_tables.rules_table(decision))
    if len(analysis.reported.models) > 1:
        tables.append(comparison_tables.models_table(decision))
    if decision.groups:
        tables.append(comparison_tables.groups_table(decision))
    if decision.findings:
        tables.append(comparison_tables.criteria_table(decision, sweep_of(decision)))
    if choice.stakeholders and decision.comparison is not None:
        tables.append(cutoff_tables.stakeholders_table(decision))
    tables += [*class_tables(decision), *candidate_tables(decision)]
    measures = measure_tables.measures_table(decision, everything=False)
    parts = [
        _paragraph(
            f"{analysis.cohort.origin.name}: {'; '.join(sentences.data_summary(analysis, words))}.",
            description_of(analysis).note,
        ),
        _paragraph(candidate_summary(decision)),
        *_choice(decision),
        *(_paragraph(f"Warning: {each.title}.", each.message) for each in caveats(decision)),
        plain_table(measures, first_notes=False),
        *map(plain_table, tables),
    ]
    return "\n\n".join(filter(None, parts))
