"""The results in each subgroup at the shared cut-off, as a table with forest plots."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.core.decision.comparing.groups import GroupResult
from cutline.core.decision.decision import Decision
from cutline.core.report.tables import forest
from cutline.core.report.tables.table import Cell, Column, Row, Table, heading
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined


def _references(decision: Decision) -> dict[str, float]:
    """The measures that are shown, each with where its vertical line stands."""
    found = {key: decision.point.value(key) for key in ("sensitivity", "specificity", "ppv")}
    if decision.point.policy.columns:
        found |= {"oe_ratio": 1} if decision.analysis.primary.units.is_risk else {}
        found["auroc"] = decision.point.estimate("auroc").value
    return found | ({} if decision.comparison is None else {"net_benefit": 0})


def _under_headings(decision: Decision, rows: list[Row], columns: list[Column]) -> Iterator[Row]:
    """With several columns of groups, each has a heading."""
    words, analysis, remaining = words_of(decision), decision.analysis, iter(rows)
    factors = zip(analysis.cohort.factors, analysis.strata, strict=False)
    strata = {factor.column: groups for factor, groups in factors if not factor.are_sites}
    for column, groups in strata.items():
        yield from [heading(column)] * (len(strata) > 1)
        yield from (next(remaining) for _ in decision.subgroups.get(column, ()))
        for each in groups if decision.groups_wait else ():
            yield forest.pending_row(forest.name_cell(each.name, each.size, words), columns)


def groups_table(decision: Decision) -> Table:
    """A row for the whole sample, then one for each group."""
    results, words = [GroupResult(decision.point), *decision.groups], words_of(decision)
    references = _references(decision)
    parts = [
        (
            Column("Group", 1.6),
            [forest.name_cell(x.name, x.point.sample.size, words) for x in results],
        ),
        (Column(words("{Cases} found"), 1.45), list(map(forest.found_cell, results))),
        *(
            forest.forest(decision, key, [each.point.estimate(key) for each in results], line)
            for key, line in references.items()
        ),
    ]
    if decision.comparison is not None:
        # The whole sample's verdict is the decision's own, which also allows for optimism.
        unjudged = Cell("Cannot be judged", "many were left out", "caution")
        verdicts = [Cell()] + [
            unjudged if each.label in decision.unjudged else forest.verdict_cell(each, words)
            for each in results[1:]
        ]
        parts.append((Column("Verdict", 1.7), verdicts))
    columns = [column for column, _ in parts]
    if stated := decision.choice.settings.prevalence:
        at = f"at {numbers.threshold(stated, True)}"
        for place, key in enumerate(references, start=2):
            if key not in ("sensitivity", "specificity", "auroc"):
                columns[place] = replace(columns[place], title=f"{columns[place].title} {at}")
    everyone, *groups = zip(*(cells for _, cells in parts), strict=True)
    rows = Row(everyone, "chosen"), *_under_headings(decision, list(map(Row, groups)), columns)
    note = joined(
        "Counts are those in the study."
        if decision.analysis.cohort.follow_up is None
        else "Counts are estimates for those in the study, allowing for censoring.",
        "The stated prevalence is for all the groups together." * bool(stated),
        words(
            "Sensitivity is the share of {cases} found, specificity the share of those without "
            "{condition} who are spared, and PPV the share of those {participle} who have it."
        ),
        "Observed ÷ expected is 1 if the risks are right on average." * ("oe_ratio" in references),
        words("Each figure has its {interval}.")
        * any(cell.whisker and cell.note for row in rows for cell in row.cells),
        words(
            "Net benefit is {per}. The verdict compares the model with {others} in that group, and "
            "allows for the number of groups.",
            others="the better of acting on everyone and on no one"
            if decision.can_act_on_all
            else "acting on no one (acting on everyone is beyond the capacity)",
        )
        * (decision.comparison is not None),
    )
    title = "Groups at the shared cut-off"
    if not decision.choice.is_one_cutoff:
        title = words("Groups under the rule: who is {participle}")
    elif len(decision.cutoffs) > 1:
        title = words("Groups at the shared cut-off of {model}")
    return Table(title, tuple(columns), rows, note, stacked=True)
