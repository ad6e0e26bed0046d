"""The tables of a rule that is more than one cut-off."""

import math

from cutline.core.decision.alerts.exceeding import exceeds
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.actions import action_results, needing, shares_under
from cutline.core.decision.results.by_group import GroupGain, group_gain
from cutline.core.decision.results.second_test import testing_strategies
from cutline.core.decision.results.simpler import gain_over, single_tests
from cutline.core.report.costing.tables import costs_table
from cutline.core.report.policies import targets
from cutline.core.report.policies.conditions import action_name, column_name, in_words
from cutline.core.report.policies.steps import step_title
from cutline.core.report.tables.cells import change_cell, count_cells, count_columns
from cutline.core.report.tables.measure_tables import estimate_cell
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import (
    difference_in_people,
    words_of,
)
from cutline.core.report.text.quantities import bounds_on
from cutline.core.report.text.words import joined

_SHARED_BY = {
    "bound": "set by the same targets, for everyone together",
    "matched": "the one with the fewest {alarms} that finds as many {cases}",
    "other": "set in the same way",
    "costs": "set by the costs",
}


def actions_table(decision: Decision) -> Table:
    words, rows = words_of(decision), []
    is_counted = decision.sample.estimator.has_sizes
    for each in reversed(action_results(decision)):
        counts = [each.counts.people_flagged, each.counts.tp, each.counts.fp] * is_counted
        cells = (
            Cell(action_name(decision, each.index)),
            *(Cell(numbers.count(count)) for count in counts),
            estimate_cell(each.share, "share"),
            estimate_cell(each.risk, "share"),
            estimate_cell(each.likelihood_ratio),
        )
        rows.append(Row(cells))
    counted = [words("{People}"), words("With {condition}"), "Without"] * is_counted
    columns = (
        Column("Action", 1.6),
        *map(Column, (*counted, "Share", "Risk")),
        Column("Likelihood ratio", 1.4),
    )
    options = decision.origin.options
    is_estimated = options.correct_verification or options.time
    reweighted = ", while shares and risks are for the stated prevalence"
    note = words(
        "Counts are {counted} the study{reweighted}. The risk is the share with {condition} under "
        "that action. The likelihood ratio says how much likelier that action is with {condition} "
        "than without.",
        counted="estimates for" if is_estimated else "those in",
        reweighted=reweighted * bool(decision.analysis.settings.prevalence),
    )
    return Table("Each action", columns, tuple(rows), note, stacked=True)


def gain_sentence(decision: Decision, gain: GroupGain, *, in_brief: bool = False) -> str:
    """What cut-offs by group are expected to gain in new people."""
    words, shared, own = words_of(decision), gain.shared.cutoff, decision.cutoff.definition
    way = "bound" if own.basis == "bound" else "other"
    if own.basis == "typed":
        way = "costs" if decision.choice.step.stated else "matched"
    is_corrected = (gain.own_expected, gain.shared_expected) != (
        gain.own_point.shares,
        gain.shared_point.shares,
    )
    said = words(
        "Against one cut-off for all ({cutoff}, {way}), cut-offs by group give {change} "
        "{per}{luck}.",
        cutoff=sentences.cutoff_text(decision, shared),
        way=words(_SHARED_BY[way]),
        change=difference_in_people(gain.own_expected, gain.shared_expected, words),
        luck=", after allowing for luck in the fitting" * is_corrected,
    )
    if in_brief or math.isnan((benefit := gain.net_benefit).value):
        return said
    amount = numbers.estimate_of(benefit, "per base", words.base)
    return joined(said, words("In net benefit the gain is {amount} {per}.", amount=amount))


def group_gain_table(decision: Decision) -> Table | None:
    if (gain := group_gain(decision)) is None:
        return None
    words = words_of(decision)
    groups = [] if decision.hides_groups else [(x.handle, x.own, x.shared) for x in gain.groups]
    rows, asked = [], {key: bounds_on(decision, key) for key in ("sensitivity", "specificity")}
    for handle, own, shared in [(None, gain.own_point, gain.shared_point), *groups]:
        cutoff = ""
        if handle and handle.cutoff:
            cutoff = sentences.cutoff_text(decision, handle.cutoff, handle.group)
        rates = (
            Cell(
                numbers.percent(own.value(key), bounds=bounds),
                f"{numbers.percent(shared.value(key), bounds=bounds)} with one for all",
            )
            for key, bounds in asked.items()
        )
        name = Cell(handle.group if handle else "All", words.counted(own.sample.size, "person"))
        cells = name, Cell(cutoff), *rates, change_cell(own.shares, shared.shares, words)
        rows.append(Row(cells, "plain" if handle else "chosen"))
    columns = (
        Column("Group", 1.3),
        Column("Cut-off"),
        Column("Sensitivity", 1.5),
        Column("Specificity", 1.5),
    )
    last = Column(words("Against one for all, {per} of them"), 2.6)
    hidden = "The groups' own results are not shown, to protect the few people in one of them."
    note = joined(
        gain_sentence(decision, gain),
        "The rows are as in the study.",
        hidden * decision.hides_groups,
    )
    return Table(
        step_title(decision, "Cut-offs by group"), (*columns, last), tuple(rows), note, stacked=True
    )


def tests_needed(decision: Decision, people: int) -> str:
    """As in "279 of every 1,000 adults need fasting glucose". Empty if everyone needs them all."""
    words, parts = words_of(decision), []
    for name, counts in needing(decision, decision.policy(0)).items():
        if (share := float(decision.sample.in_population(counts).flagged)) < 1:
            count = "fewer than 1" if 0 < share * people < 0.5 else f"{round(share * people):,}"
            parts.append(f"{column_name(name)} is needed for {count}")
    return f"Of {words.counted(people, 'person')}, {'; '.join(parts)}." if parts else ""


def single_tests_table(decision: Decision) -> Table | None:
    if not (tests := single_tests(decision)):
        return None
    words, is_weighed = words_of(decision), decision.comparison is not None

    ours = count_cells(decision.point.shares, words)
    rows = [Row((Cell("The pathway"), *ours, *[Cell()] * is_weighed), "chosen")]
    for each in tests:
        name = Cell(
            in_words(decision.analysis, each.comparison),
            "testing everyone" if each.is_later else "alone",
        )
        if not each.point.is_estimable:
            rows.append(Row((name, Cell("not known", "some were never tested", "muted"))))
            continue
        gain = (
            [estimate_cell(gain_over(decision, each), "per base", words.base)] if is_weighed else []
        )
        rows.append(Row((name, *count_cells(each.point.shares, words), *gain)))
    columns = (
        Column(words("{Participle} when"), 3),
        *count_columns(words),
        *[Column("The pathway's net gain", 1.7)] * is_weighed,
    )
    is_corrected = is_weighed and decision.is_optimistic(decision.cutoff)
    note = joined(
        words("Counts are {per}."),
        tests_needed(decision, words.base),
        "The gains allow for the luck in finding the pathway's numbers." * is_corrected,
    )
    return Table(
        step_title(decision, "The pathway against each test alone"),
        columns,
        tuple(rows),
        note,
        stacked=True,
    )


def second_test_table(decision: Decision) -> Table | None:
    if not (strategies := testing_strategies(decision)):
        return None
    words, actions, rows = words_of(decision), decision.choice.actions, []
    for each in strategies:
        cutoff = each.cutoff and sentences.cutoff_text(decision, each.cutoff)
        name = {
            "middle zone": "The second test in the middle zone",
            "test everyone": "The second test for everyone",
            "one cut-off": f"One cut-off ({cutoff}), and no second test",
            "treat everyone": words.for_everyone(actions[-1]),
            "no one": words.for_everyone(actions[0]),
        }[each.kind]
        corrected = (
            Cell(words.amount(each.net_benefit.value - each.optimism)) if each.optimism else Cell()
        )
        against = (
            estimate_cell(each.against_ours, "per base", words.base)
            if each.against_ours
            else Cell()
        )
        is_over = exceeds(decision, shares_under(decision, each.policy).steps[0])
        cells = (
            Cell(name, "over capacity" * is_over),
            estimate_cell(each.net_benefit, "per base", words.base),
            against,
            corrected,
        )
        rows.append(Row(cells, "plain" if each.against_ours else "chosen"))
    columns = (
        Column("Choice", 3),
        Column("Net benefit"),
        Column("Against the first", 1.3),
        Column("Less optimism", 1.2),
    )
    width = 4 if any(each.optimism for each in strategies) else 3
    rows = [Row(row.cells[:width], row.kind) for row in rows]
    note = words(
        "Net benefit is {per}, after the second test's errors and its harm. The second test is "
        "taken to be as accurate in the middle zone as it is overall."
    )
    return Table(
        "With and without the second test", columns[:width], tuple(rows), note, stacked=True
    )


def step_tables(decision: Decision) -> dict[str, Table]:
    """Those of the selected step that it has."""
    tables = {"by_group": group_gain_table(decision), "single_tests": single_tests_table(decision)}
    return {key: table for key, table in tables.items() if table}


def whole_rule_tables(decision: Decision) -> dict[str, Table]:
    """One cut-off with one target has none."""
    tables = {"costs": costs} if (costs := costs_table(decision)) else {}
    if decision.cutoffs and not decision.choice.is_one_cutoff:
        tables["actions"] = actions_table(decision)
    if targets.has_several(decision):
        tables["targets"] = targets.targets_table(decision)
    if decision.cutoffs and (second_test := second_test_table(decision)):
        tables["second_test"] = second_test
    return tables


def policy_tables(decision: Decision) -> dict[str, Table]:
    """By the keys that a record stores them under."""
    tables = whole_rule_tables(decision)
    for step in decision.each_step:
        tables |= {f"{key}_{step.choice.selected + 1}": x for key, x in step_tables(step).items()}
    return tables
