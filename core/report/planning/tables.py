"""The sizes of the next study for each aim, and what studies of several sizes are worth."""

import math
from collections.abc import Iterator

from cutline.core.decision.comparing.groups import FEW
from cutline.core.decision.decision import Decision
from cutline.core.decision.planning.precision import NEED_RISKS, Need, needs, slope_as_seen
from cutline.core.decision.planning.targets import POWER, Size, target_needs
from cutline.core.decision.planning.value import values
from cutline.core.report.planning.sentences import NAMES, NEGLIGIBLE, target_name
from cutline.core.report.policies.steps import step_key, step_title
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import capital, joined


def _row(aim: Cell, size: Size | Need, otherwise: str) -> Row:
    if math.isnan(size.people):
        return Row((aim, Cell(otherwise, colour="muted"), Cell()))
    if isinstance(size, Need) and size.cases < FEW:
        # The formulas are for large samples.
        return Row((aim, Cell("very few", colour="muted"), Cell()))
    return Row((aim, Cell(numbers.count(size.people)), Cell(numbers.count(size.cases))))


def _precision(decision: Decision) -> Iterator[Row]:
    for need in needs(decision):
        if need.measure in NEED_RISKS and not decision.analysis.primary.units.is_risk:
            continue
        is_weighed = not (decision.choice.row_costs or decision.choice.second_test)
        if need.measure == "standardized_net_benefit" and not is_weighed:
            continue
        lacks_costs = need.measure == "standardized_net_benefit" and decision.comparison is None
        what = f"Estimate {NAMES[need.measure]}"
        what = step_title(decision, what) if need.measure == "standardized_net_benefit" else what
        is_slope, width = need.measure == "calibration_slope", numbers.short(need.width)
        aim = Cell(what, f"to a width of {width}{', if the risks are right' * is_slope}")
        yield _row(aim, need, "needs a cost ratio" if lacks_costs else numbers.UNDEFINED)
        if is_slope and (seen := slope_as_seen(decision)):
            yield _row(Cell(what, "if they are as far off as here"), seen, numbers.UNDEFINED)


def _targets(decision: Decision) -> Iterator[Row]:
    for need in target_needs(decision):
        action = f" for “{decision.choice.actions[need.step + 1]}”" * (len(decision.steps) > 1)
        aim = f"Confirm {target_name(need)}{action}"
        where = "in the weakest" if need.in_every_group else "here"
        seen = numbers.percent(need.seen, 1, bounds=(need.bound,))
        # The size goes by the margin over the bound, so that needs two digits.
        decimals = 1 + (need.assumed - need.bound < 0.01)
        assumed = numbers.percent(need.assumed, decimals, bounds=(need.bound,))
        supposing = f"if it is truly {assumed}; {seen} was seen {where}"
        yield _row(Cell(aim, supposing), need.to_confirm, "too little margin")
        yield _row(Cell(aim, "if the rule makes no error"), need.fewest, "not possible")


def sizes_table(decision: Decision) -> Table:
    words, analysis, targets = words_of(decision), decision.analysis, list(_targets(decision))
    note = joined(
        words(
            "Each width is that of the {interval}. The sizes assume {individuals} like these, of "
            "whom {share} have {condition}.",
            share=numbers.percent(analysis.reported.prevalence),
        ),
        words(
            "Those for net benefit and targets count only {individuals} for whom the rule has an "
            "answer, of whom {share} have it.",
            share=numbers.percent(decision.sample.prevalence),
        )
        * (decision.sample is not analysis.reported),
        f"A study of the size given has a chance of about {POWER:.0%} of confirming a target, by "
        "an exact one-sided test. The true rate that it supposes is a cautious one."
        * bool(targets),
        words("Each {individual} is taken to give one row.") * analysis.cohort.has_repeats,
        "Everyone is taken to be followed to the horizon, so add those who will be lost."
        * (analysis.cohort.follow_up is not None),
        "They are for one site. More people cannot show how much sites differ: that takes more "
        "sites." * analysis.cohort.has_sites,
    )
    columns = Column("Aim", 4), Column(words("{Individuals}"), 1.3), Column(words("{Cases}"), 1.3)
    return Table("How large a study must be", columns, (*_precision(decision), *targets), note)


def value_table(decision: Decision) -> Table | None:
    """None without costs or the bootstrap."""
    if not (found := values(decision)) or decision.comparison is None:
        return None
    words = words_of(decision)

    def gain(net_benefit: float) -> Cell:
        is_slight = net_benefit * words.base < NEGLIGIBLE
        return Cell(f"under {NEGLIGIBLE}" if is_slight else words.amount(net_benefit))

    rows = [
        Row(
            (
                Cell(f"{each.people:,}"),
                Cell(capital(numbers.chance(each.chance_of_change))),
                gain(each.net_benefit),
            ),
            "chosen" if each.people == decision.choice.more else "plain",
        )
        for each in found
    ]
    ever = numbers.chance(decision.comparison.after_study(1)[1])
    rows.append(Row((Cell("Unlimited"), Cell(capital(ever)), gain(decision.comparison.evpi))))
    titles = "More {individuals}", "Chance that the choice changes", "Net {cases} gained {per}"
    note = (
        "The gain is the expected value of sample information: how much better the choice among "
        "the policies compared would be, on average, with that study's results added to these."
    )
    columns = tuple(Column(words(each)) for each in titles)
    title = step_title(decision, "What a study is worth to this decision")
    return Table(title, columns, tuple(rows), note)


def planning_tables(decision: Decision) -> dict[str, Table]:
    worth = {step_key(x, "study_value"): value_table(x) for x in decision.each_step}
    return {"study_size": sizes_table(decision.at_step(0))} | {k: x for k, x in worth.items() if x}
