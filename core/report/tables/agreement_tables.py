"""People's views and the options set aside, each with the cut-off that it leads to."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.core.decision.choice import PinnedChoice, Stakeholder, WholeRule, fixed_cutoffs
from cutline.core.decision.comparing import alternatives
from cutline.core.decision.comparing.alternatives import Alternative, Unavailable
from cutline.core.decision.comparing.views import decision_under, for_stakeholder
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.catalogue import FIXED
from cutline.core.policy.row_costs import RowCosts
from cutline.core.report.costing.sentences import cost_text
from cutline.core.report.policies.conditions import counted_as, rule_in_brief, rule_lines
from cutline.core.report.policies.steps import step_key, step_title
from cutline.core.report.tables.cells import change_cell, count_cells, count_columns
from cutline.core.report.tables.cutoff_tables import cutoff_cell
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import (
    words_of,
)
from cutline.core.report.text.words import joined, listed

Named = tuple[Cell, Alternative | Unavailable]


def _cells(decision: Decision, alternative: Alternative | Unavailable) -> list[Cell]:
    if isinstance(alternative, Unavailable):
        return [Cell("not available", alternative.problem, "muted")]
    shares, words = alternative.point.shares, words_of(decision)
    is_by_row = decision.choice.row_costs and not alternative.cutoff.is_one_number
    cutoff = Cell("their own") if is_by_row else cutoff_cell(decision, alternative)
    cells = [cutoff, *count_cells(shares, words)]
    if decision.is_chosen:
        cells.append(change_cell(shares, decision.point.shares, words))
    return cells


def _table(decision: Decision, title: str, first: str, named: list[Named]) -> Table:
    words = words_of(decision)
    columns = (
        Column(first, 3.2),
        Column("Cut-off", 1.5),
        *count_columns(words, 1.2),
        *[Column("Against the chosen cut-off", 3)] * decision.is_chosen,
    )
    rows = tuple(
        Row((name, *_cells(decision, each)), key=str(index))
        for index, (name, each) in enumerate(named)
    )
    step = f"They are for the cut-off that leads to “{decision.choice.action}”."
    note = joined(words("Counts are {per}."), step * (len(decision.steps) > 1))
    return Table(title, columns, rows, note * bool(rows), stacked=True)


def _scaled(decision: Decision, costs: RowCosts) -> str:
    """It names the costs if they are not the decision's."""
    said = f"misses at {numbers.in_full(costs.miss_scale)}× their cost"
    ours = decision.choice.row_costs
    if ours and replace(ours, miss_scale=costs.miss_scale) == costs:
        return said
    kinds = {"a miss": costs.fn, "a false alarm": costs.fp}
    kinds |= {x: y for x, y in (("a find", costs.tp), ("an all-clear", costs.tn)) if y}
    named = listed([f"{cost_text(cost, costs)} for {kind}" for kind, cost in kinds.items()])
    return f"{said}, under costs of {named}"


def _view_in_brief(decision: Decision, view: Stakeholder) -> str:
    """As in "9×", or for several steps "19×; sensitivity at least 95%"."""
    if view.preference is not None:
        actions = decision.choice.actions
        action = view.action or decision.choice.weighed_action
        return f"{numbers.ratio(view.preference.ratio)}×" + f" for “{action}”" * (len(actions) > 2)
    other = decision_under(decision, view)
    if not isinstance(other, Decision):
        return "a rule of their own"
    choice = other.choice
    if choice.row_costs:
        return _scaled(decision, choice.row_costs)
    if choice.second_test:
        test = ", with a second test" * (not decision.choice.second_test)
        return f"{numbers.ratio(choice.second_test.preference.ratio)}×{test}"
    if other.found and not (choice.pathway and choice.pathway.unknowns):
        return " ".join(rule_lines(other)[:-1])

    def of_step(step: Decision) -> str:
        if step.cutoff.definition.basis == "preference":
            return f"{numbers.ratio(step.ratio)}×"
        if step.cutoff.rule == FIXED:
            return sentences.cutoff_text(step, step.cutoff)
        return sentences.rule_title(step.cutoff.rule)

    return " and ".join(
        of_step(each) for each in other.each_step if not other.found or each.cutoff.rule != FIXED
    )


def _counting(decision: Decision, rule: WholeRule | None) -> str:
    return counted_as(decision.choice.actions, rule.actions) if rule else ""


def _who(decision: Decision, view: Stakeholder) -> Cell:
    # The question that comes before any result is about the first step.
    asked = None if decision.choice.selected else view.before
    before = asked and f"(Before seeing any result: {numbers.ratio(asked.ratio)}×.)"
    return Cell(
        f"{view.name}: {'no rule, or else ' * view.rejects}{_view_in_brief(decision, view)}",
        joined(_counting(decision, view.whole), view.comment, before or ""),
    )


def stakeholders_table(decision: Decision) -> Table:
    """A row's key is the stakeholder's index."""
    views = decision.choice.stakeholders
    named = [(_who(decision, x), for_stakeholder(decision, x)) for x in views]
    what = "choice" if any(each.whole for each in views) else "cost ratio"
    return _table(decision, "People's views", f"Who, and their {what}", named)


def _how_set(decision: Decision, pinned: PinnedChoice, found: Alternative | Unavailable) -> str:
    if pinned.whole is not None:
        other = alternatives.pinned_decision(decision, pinned)
        if costs := pinned.whole.row_costs:
            return _scaled(decision, costs)
        brief = rule_in_brief(other) if isinstance(other, Decision) else ""
        return joined(brief, _counting(decision, pinned.whole))
    models = decision.analysis.reported.models
    rivals = (
        f"{model.name} at {numbers.cutoff(at, model.units)}"
        for model, at in zip(models[1:], fixed_cutoffs(pinned, len(models))[1:], strict=False)
        if at is not None and not pinned.score
    )
    ratio = f"cost ratio {numbers.ratio(pinned.preference.ratio)}" if pinned.preference else ""
    rule = found.rule if isinstance(found, Alternative) else pinned.rule
    return joined(sentences.rule_title(rule) if rule else "", ratio, *rivals, by="; ")


def options_table(decision: Decision) -> Table:
    """A row's key is the pinned choice's index."""
    options = zip(decision.choice.pinned, alternatives.for_pinned(decision), strict=True)
    named = [(Cell(pinned.name, _how_set(decision, pinned, x)), x) for pinned, x in options]
    return _table(decision, "Options set aside", "Option", named)


def tables_by_step(decision: Decision) -> Iterator[tuple[str, Table]]:
    """With their keys in a record. Each step's table has only the rows that are about that step."""
    choice = decision.choice
    kinds = {
        "stakeholders": (stakeholders_table, [x.steps_in(choice) for x in choice.stakeholders]),
        "options": (options_table, [x.steps_in(choice) for x in choice.pinned]),
    }
    for key, (make, about) in kinds.items():
        # One that is about no step is listed with the first, as not available.
        places = [{step for step in steps if step >= 0} or {0} for steps in about]
        for step in sorted(set[int]().union(*places)):
            table = make(at_step := decision.at_step(step))
            rows = tuple(row for row, own in zip(table.rows, places, strict=True) if step in own)
            title = step_title(at_step, table.title)
            yield step_key(at_step, key), replace(table, title=title, rows=rows)
