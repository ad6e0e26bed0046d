"""A rule by each row's own costs beside its alternatives, by what each would cost."""

from cutline.core.data.estimate import Estimate
from cutline.core.decision.alerts.exceeding import exceeds
from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.costing.totals import Costed, totals_of
from cutline.core.decision.decision import Decision
from cutline.core.report.alerts.sentences import BEYOND
from cutline.core.report.costing.sentences import one_cutoff_name
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.people import cell_texts, words_of
from cutline.core.report.text.words import joined


def _name(decision: Decision, policy: Costed) -> str:
    today, words = current_practice(decision), words_of(decision)
    label = words.policy_title(policy.name, policy.kind)
    if policy.kind == "model":
        return words("Each {person}'s own cut-off")
    if policy.kind == "one cut-off":
        return f"The best single cut-off, {one_cutoff_name(decision, policy)}"
    if policy.kind == "rival":
        return f"Their own cut-offs, on “{policy.name}”"
    if policy.kind == "today" and today and today.cutoff:
        cutoff = numbers.cutoff(today.cutoff.threshold, decision.analysis.primary.units)
        return f"Today: a cut-off of {cutoff}"
    if policy.kind == "today":
        return "Today's rule"
    return f"Today: {label}" if today and today.name == policy.name else label


def _label(decision: Decision, policy: Costed) -> str:
    return _name(decision, policy) + BEYOND * exceeds(decision, policy.shares)


def _in_unit(title: str, decision: Decision) -> str:
    costs = decision.choice.row_costs
    return f"{title} ({costs.unit})" if costs and costs.unit else title


def _saving(saving: Estimate) -> Cell:
    ends = " to ".join(map(numbers.short, (saving.low, saving.high))) * saving.has_interval
    return Cell(f"{'+' * (saving.value > 0)}{numbers.short(saving.value)}", ends)


def costs_table(decision: Decision) -> Table | None:
    """Over the people studied."""
    if (totals := totals_of(decision)) is None:
        return None
    words, size = words_of(decision), decision.sample.size
    rows = (
        Row(
            (
                Cell(_label(decision, each)),
                *(Cell(numbers.count(count)) for count in (each.shares.fn, each.shares.fp)),
                Cell(numbers.short(each.total), f"{numbers.short(each.total / size)} each"),
                Cell() if each is totals.ours else _saving(each.saving),
            ),
            "chosen" if each is totals.ours else "plain",
        )
        for each in totals.every
    )
    columns = (
        Column("Choice", 2.6),
        *(Column(words(each), 1.2) for each in ("{Cases} missed", "{Alarms}")),
        Column(_in_unit("Total cost", decision), 1.4),
        Column("Against the rule", 1.8),
    )
    note = joined(
        words(
            "Totals are for the {size} studied, and each difference has its {interval}.",
            size=words.counted(size, "person"),
        ),
        "They are weighted to the stated prevalence." * bool(decision.analysis.settings.prevalence),
        "The single cut-off was picked on these very rows, which favours it."
        * (not decision.analysis.is_split),
    )
    return Table("What each choice costs", columns, tuple(rows), note, stacked=True)


def alternatives_table(decision: Decision, chosen: str, people: int, whom: str) -> Table:
    """For page one, the cheapest first, out of so many people."""
    totals, words = totals_of(decision), words_of(decision)
    assert totals is not None
    rows = (
        Row(
            (
                Cell(_label(decision, each)),
                *(Cell(cell_texts(each.shares, people)[key]) for key in ("fn", "fp")),
                Cell(numbers.short(each.total / decision.sample.size * people)),
            ),
            "chosen" if each.kind == chosen else "plain",
            each.kind,
        )
        for each in sorted([*totals.every[:-2][:5], *totals.defaults], key=lambda x: x.total)
    )
    titles = words("{Cases} missed"), words("{Alarms}"), _in_unit("Cost", decision)
    columns = Column(f"For {whom}", 2.6), *map(Column, titles)
    return Table("Against the alternatives", columns, tuple(rows))
