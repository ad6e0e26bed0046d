"""A decision as plain text, for a terminal."""

import textwrap

from cutline.core.data.caveat import Caveat
from cutline.core.decision.comparing.ratio_sweep import sweep_of
from cutline.core.decision.decision import Decision
from cutline.core.report.render.direction import in_reading_order
from cutline.core.report.tables.all_tables import all_tables
from cutline.core.report.tables.candidate_tables import candidate_summary
from cutline.core.report.tables.table import Table
from cutline.core.report.text import sentences, verdicts
from cutline.core.report.text.elicitation import expected_cost_sentence
from cutline.core.report.text.estimation import data_summary, description_of
from cutline.core.report.text.people import matrix, words_of
from cutline.core.report.text.warnings import caveats
from cutline.core.report.text.words import joined

WIDTH = 100
_COMPARISONS = ("policies", "rules", "models", "groups", "criteria", "stakeholders")
_OVERVIEWS = ("classes", "confusion", "losses", "picks", "candidates")


def paragraph(*parts: str) -> str:
    return in_reading_order(textwrap.fill(joined(*parts), WIDTH))


def plain_warning(caveat: Caveat) -> str:
    return paragraph(f"Warning: {caveat.title}.", caveat.message)


def plain_table(table: Table, *, first_notes: bool = True) -> str:
    """A stacked table's notes get their own line. `first_notes` keeps the first column's notes."""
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
    body = in_reading_order(joined(table.title.upper(), *map(str.rstrip, laid), by="\n"))
    return joined(body, paragraph(table.note), by="\n")


def _choice(decision: Decision) -> list[str]:
    words, preference = words_of(decision), decision.choice.step.preference
    if not decision.cutoffs:
        return ["No cut-off was asked for. Give a cost ratio, a threshold or a rule to get one."]
    rule, title = decision.cutoff.rule, sentences.rule_in_use(decision)
    lines = [
        f"{sentences.headline(decision)}. Rule: {rule} ({title}).",
        f"Exactly: {sentences.exact_rule(decision)}",
        matrix(decision).description,
        paragraph(verdicts.meaning(decision), verdicts.certainty(decision)),
        paragraph(expected_cost_sentence(decision)),
        paragraph(sentences.calibration_at_cutoff(decision)),
        paragraph(verdicts.range_verdict(decision, sweep_of(decision))),
    ]
    stated = sentences.preference_sentence(preference, words) if preference else ""
    return [paragraph(stated), joined(*lines, by="\n")]


def plain_report(decision: Decision) -> str:
    analysis, tables = decision.analysis, all_tables(decision)
    if decision.comparison is None:
        tables.pop("stakeholders", None)
    facts = "; ".join(data_summary(analysis, words_of(decision)))
    report = joined(
        paragraph(f"{analysis.cohort.origin.name}: {facts}.", description_of(analysis).note),
        paragraph(candidate_summary(decision)),
        *_choice(decision),
        *map(plain_warning, caveats(decision)),
        plain_table(tables["measures"], first_notes=False),
        *(plain_table(tables[key]) for key in (*_COMPARISONS, *_OVERVIEWS) if key in tables),
        by="\n\n",
    )
    return in_reading_order(report)
