"""The acceptance criteria, and whether each is met."""

import math
from dataclasses import replace

from cutline.core.data.estimate import TIE
from cutline.core.decision.choice import Choice, Criterion
from cutline.core.decision.comparing.ratio_sweep import RatioSweep
from cutline.core.decision.criteria import WORST_FIRST, Finding, overall
from cutline.core.decision.decision import Decision
from cutline.core.evidence.measures.point_measures import MEASURES, POINT_MEASURES
from cutline.core.report.tables.measure_tables import estimate_cell
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.people import base_of, words_of
from cutline.core.report.text.sentences import likely_to_hold
from cutline.core.report.text.words import capital, joined, listed

STATUS_COLOURS = {"met": "good", "not met": "bad", "uncertain": "caution"}
_AT_CUTOFF = {each.key for each in POINT_MEASURES} - {"net_benefit_treat_all"}


def criterion_text(criterion: Criterion, base: int) -> str:
    measure = MEASURES[criterion.measure]

    def bound(value: float) -> str:
        if measure.form == "per base":
            return f"{numbers.short(value * base, 12)} per {base:,}"
        return numbers.threshold(value, measure.form == "share")

    limits = {"at least {bound}": criterion.at_least, "at most {bound}": criterion.at_most}
    bounds = [text.format(bound=bound(x)) for text, x in limits.items() if x is not None]
    interval = "over its whole interval" if criterion.applies_to == "interval" else ""
    groups = "in every group" if criterion.every_group else ""
    return joined(f"{measure.name} {listed(bounds)}", interval, groups, by=", ")


def whom_criteria_count(choice: Choice) -> str:
    """Criteria and triggers are about the first cut-off. Empty if there is no other."""
    said = f"These are judged at the cut-off for “{choice.actions[1]}”, counting all who reach it."
    return said * (len(choice.steps) > 1)


def _on_fitted_rows(decision: Decision) -> list[Finding]:
    """The criteria that are met at a cut-off which was fitted to the very rows that judge them."""
    return [
        each
        for each in decision.findings
        if each.status == "met"
        and decision.choice.step.is_chosen
        and decision.is_optimistic(decision.cutoff)
        and each.criterion.measure in _AT_CUTOFF
    ]


def _is_doubtful(decision: Decision, finding: Finding) -> bool:
    is_unlikely = finding.chance_met < decision.analysis.settings.confidence - TIE
    return is_unlikely and finding in _on_fitted_rows(decision)


def fitted_criteria(decision: Decision) -> str:
    """Sentences on what that means for them. Empty if there are none."""
    found, words = _on_fitted_rows(decision), words_of(decision)
    chances = (
        words(
            "“{criterion}” is {likely} in new {people}.",
            criterion=criterion_text(each.criterion, words.base),
            likely=likely_to_hold(decision, each.chance_met),
        )
        for each in found
        if not math.isnan(each.chance_met) and each.group is None
    )
    fitted = "The cut-off was fitted to the rows that judge the criteria, which may flatter it."
    return joined(fitted, *chances) if found else ""


def criteria_status(decision: Decision) -> tuple[str, str]:
    """How many criteria have each status, and the colour of the worst."""
    decision = decision.at_step(0)
    if decision.findings and not decision.choice.step.is_chosen:
        return "Criteria: no cut-off to judge yet", "muted"
    statuses = [finding.status for finding in decision.findings]
    counts = [f"{statuses.count(each)} {each}" for each in WORST_FIRST if each in statuses]
    template = "Criteria, in this sample: {}" if _on_fitted_rows(decision) else "Criteria: {}"
    text = template.format(", ".join(counts)) if counts else ""
    worst = overall(decision.findings)
    if worst == "met" and any(_is_doubtful(decision, each) for each in decision.findings):
        worst = "uncertain"
    return text, STATUS_COLOURS[worst]


def finding_cells(
    finding: Finding, base: int, value: Cell, status: str, note: str = ""
) -> tuple[Cell, ...]:
    where = "not judged in" if math.isnan(finding.estimate.value) else "worst in"
    note = "it fails on the misses actually seen" if finding.is_contradicted else note
    note = joined(f"{where} {finding.group}" if finding.group else "", note, by=", ")
    criterion = Cell(criterion_text(finding.criterion, base))
    return criterion, value, Cell(status, note, STATUS_COLOURS[finding.status])


def _depend_on_costs(decision: Decision) -> bool:
    weighed = (MEASURES[each.measure].cost_aware for each in decision.choice.criteria)
    return decision.cutoff.definition.basis == "preference" or any(weighed)


def _awaited(decision: Decision, criterion: Criterion) -> str:
    """Why it cannot be judged. Empty if it can."""
    if MEASURES[criterion.measure].cost_aware and decision.choice.step.stated is None:
        return "Needs a cost ratio"
    is_waiting = criterion.measure in _AT_CUTOFF and not decision.choice.step.is_chosen
    return "No cut-off to judge yet" if is_waiting else ""


def _where_all_hold(decision: Decision, sweep: RatioSweep) -> str:
    """The sweep's grid need not have the stated ratio, so that is added."""
    ratio, is_met = decision.ratio, overall(decision.findings) == "met"
    spans = sweep.acceptable_with(ratio) if is_met and math.isfinite(ratio) else sweep.acceptable
    if not spans:
        return "We found no cost ratio at which all are known to hold."
    ranges = (" to ".join(dict.fromkeys(map(numbers.rough_ratio, each))) for each in spans)
    but = ", though not at ours" * (not is_met and any(a <= ratio <= b for a, b in spans))
    return f"All hold at cost ratios of about {listed(list(dict.fromkeys(ranges)))}{but}."


def criteria_table(decision: Decision, sweep: RatioSweep | None) -> Table:
    """A row's key is the criterion's index."""
    sweep, decision = None if decision.choice.selected else sweep, decision.at_step(0)
    base, rows, note = base_of(decision.analysis), [], ""
    for index, finding in enumerate(decision.findings):
        criterion, status, chance = finding.criterion, capital(finding.status), ""
        if awaited := _awaited(decision, criterion):
            cells = Cell(criterion_text(criterion, base)), Cell(), Cell(awaited, colour="muted")
            rows.append(Row(cells, key=str(index)))
            continue
        if finding in _on_fitted_rows(decision):
            status, chance = "Met in this sample", likely_to_hold(decision, finding.chance_met)
        form = MEASURES[criterion.measure].form
        value = estimate_cell(finding.estimate, form, base, criterion.bounds)
        shown = replace(finding, status="uncertain") if _is_doubtful(decision, finding) else finding
        rows.append(Row(finding_cells(shown, base, value, status, chance), key=str(index)))
    # Around a second test, the sweep's ratios are a step's own, and not the one that was stated.
    if rows and sweep and _depend_on_costs(decision) and not decision.choice.second_test:
        note = _where_all_hold(decision, sweep)
    columns = (Column("Criterion", 4.2), Column("Result", 2.2), Column("Status", 3.6))
    whom = whom_criteria_count(decision.choice) * bool(rows)
    note = joined(whom, fitted_criteria(decision), note)
    return Table("Acceptance criteria", columns, tuple(rows), note)
