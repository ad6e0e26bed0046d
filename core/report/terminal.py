"""A decision as plain text, for a terminal."""

import textwrap
from dataclasses import replace

from cutline.core.data.caveat import Caveat
from cutline.core.decision.comparing.ratio_sweep import sweep_of
from cutline.core.decision.decision import Decision
from cutline.core.report.alerts.sentences import burden, definitions
from cutline.core.report.overview import alternatives, effects, rule, trade_offs
from cutline.core.report.overview.cautions import cautions
from cutline.core.report.overview.rule import exact_rule
from cutline.core.report.overview.volume import at_volume
from cutline.core.report.planning.sentences import next_study
from cutline.core.report.planning.tables import planning_tables
from cutline.core.report.policies.steps import for_each_step, kind_of
from cutline.core.report.policies.tables import policy_tables, tests_needed
from cutline.core.report.policies.targets import has_several, targets_table
from cutline.core.report.render.direction import in_reading_order
from cutline.core.report.sites.sentences import at_new_site
from cutline.core.report.sites.table import sites_table
from cutline.core.report.tables.all_tables import all_tables
from cutline.core.report.tables.candidate_tables import candidate_summary
from cutline.core.report.tables.measure_tables import measures_table
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import sentences, verdicts
from cutline.core.report.text.elicitation import expected_cost_sentence
from cutline.core.report.text.estimation import about_rows, data_summary, description_of
from cutline.core.report.text.people import matrix, words_of
from cutline.core.report.text.words import joined
from cutline.core.report.warnings.checks import caveats, planning_caveats, repeated_people

WIDTH = 100
_COMPARISONS = (
    "alerts",
    "wards",
    "policies",
    "rules",
    "models",
    "groups",
    "sites",
    "criteria",
)
_OVERVIEWS = ("classes", "confusion", "losses", "picks", "candidates")


def paragraph(*parts: str) -> str:
    return in_reading_order(textwrap.fill(joined(*parts), WIDTH))


def plain_warning(caveat: Caveat) -> str:
    return paragraph(f"Warning: {caveat.title}.", caveat.with_advice)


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


def _overview(decision: Decision) -> list[str]:
    """What page one of a record says."""
    if not decision.cutoffs:
        return ["No cut-off was asked for. Give a cost ratio, a threshold or a rule to get one."]
    words, people, shares = (
        words_of(decision),
        effects.people_shown(decision),
        decision.point.shares,
    )
    horizon = description_of(decision.analysis).horizon
    cards = effects.cards(effects.outcome_counts(decision), words, horizon)
    stated = joined(*rule.rule_lines(decision)).splitlines()
    table = alternatives.alternatives_table(decision)
    rows = (_marked(row) if row.kind == "chosen" else row for row in table.rows)
    table = Table("", (Column(""), *table.columns[1:]), tuple(rows))
    return [
        joined(*map(paragraph, stated), paragraph(*rule.reasons(decision).values()), by="\n"),
        plain_table(targets_table(decision, in_brief=True)) if has_several(decision) else "",
        joined(
            f"For {effects.whom(decision)}:" * bool(cards),
            *(f"  {x.title}: {x.parts[0].text}, {x.parts[1].text}" for x in cards),
            paragraph(
                effects.found(decision), tests_needed(decision, people), at_volume(decision, shares)
            ),
            paragraph(burden(decision)),
            paragraph(at_new_site(decision, cautions(decision))),
            by="\n",
        ),
        joined(
            plain_table(table),
            paragraph(
                trade_offs.against_others(decision, people),
                trade_offs.equal_cutoffs(decision) * (len(decision.steps) == 1),
            ),
            by="\n",
        ),
    ]


def _marked(row: Row) -> Row:
    return replace(row, cells=(Cell(f"{row.cells[0].text} (chosen)"), *row.cells[1:]))


def _in_detail(decision: Decision) -> str:
    if not decision.cutoffs:
        return ""
    return joined(
        *dict.fromkeys(
            f"Rule: {x.cutoff.rule} ({sentences.rule_in_use(x)})." for x in decision.each_step
        ),
        f"Exactly: {exact_rule(decision)}",
        matrix(decision).description * (len(decision.steps) == 1),
        paragraph(verdicts.certainty(decision)),
        paragraph(expected_cost_sentence(decision)),
        paragraph(for_each_step(decision, sentences.calibration_at_cutoff)),
        paragraph(
            for_each_step(decision, lambda x: verdicts.range_verdict_in_full(x, sweep_of(x)))
        ),
        by="\n",
    )


def what_was_read(decision: Decision) -> str:
    facts = "; ".join(data_summary(decision, words_of(decision)))
    return f"{decision.analysis.cohort.origin.name}: {facts}."


def plain_plan(decision: Decision) -> str:
    decision = decision.at_step(0)
    parts = [
        *map(plain_warning, planning_caveats(decision)),
        paragraph(what_was_read(decision)),
        paragraph(verdicts.certainty(decision), next_study(decision)),
        *map(plain_table, planning_tables(decision).values()),
    ]
    return in_reading_order(joined(*parts, by="\n\n"))


def plain_report(decision: Decision, *, everything: bool = True) -> str:
    """The overview and the warnings come first. With no cut-off, the measures stand in for it."""
    analysis, decision = decision.analysis, decision.at_step(0)
    warnings = cautions(decision) if decision.cutoffs else caveats(decision)
    first = list(repeated_people(decision))
    parts = [
        *map(plain_warning, first),
        paragraph(
            what_was_read(decision),
            description_of(analysis).note,
            about_rows(decision, words_of(decision)),
            definitions(decision),
        ),
        paragraph(candidate_summary(decision)),
        *_overview(decision),
        "\n".join(plain_warning(each) for each in warnings if each not in first),
    ]
    if decision.choice.width or decision.choice.more:
        parts.append(paragraph(next_study(decision)))
    if everything or not decision.cutoffs:
        measures = measures_table(decision, everything=False)
        parts += [_in_detail(decision), plain_table(measures, first_notes=False)]
    if not everything and not decision.cutoffs and (sites := sites_table(decision)):
        parts.append(plain_table(sites))
    if everything:
        tables = all_tables(decision)
        kinds = [*dict.fromkeys(map(kind_of, policy_tables(decision))), "round", *_COMPARISONS]
        kinds += ["stakeholders"] * bool(decision.cutoffs) + list(_OVERVIEWS)
        parts += [plain_table(tables[x]) for kind in kinds for x in tables if kind_of(x) == kind]
    return in_reading_order(joined(*parts, by="\n\n"))
