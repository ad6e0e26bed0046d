"""Other cut-offs beside the chosen one: each rule's, the stakeholders' and the pinned ones."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from cutline.core.data.units import NO_ONE
from cutline.core.decision.alerts.exceeding import level_exceeds
from cutline.core.decision.comparing import alternatives
from cutline.core.decision.comparing.alternatives import Alternative, Unavailable
from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.decision import Decision
from cutline.core.decision.handles import printed_threshold
from cutline.core.decision.results.line_fit import misfit_of
from cutline.core.decision.rules.catalogue import MIN_COST, RECALIBRATED, RISK, RULES, RuleChoice
from cutline.core.report.render.palette import BASIS_COLOURS
from cutline.core.report.tables.cells import change_cell
from cutline.core.report.tables.table import Cell, Column, Row, Table, heading
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.estimation import why_not_estimable
from cutline.core.report.text.people import (
    cell_texts,
    difference_in_people,
    outcome_names,
    words_of,
)
from cutline.core.report.text.words import capital, joined, listed

TODAY = "today"
HEADINGS = {
    "preference": "Rules that follow your costs",
    "typed": "Your own cut-off",
    "bound": "Rules that meet a target",
    "cost-blind": "Rules that ignore your costs",
}
_CENSORED = (
    "Rules without a bound search by censoring weights, so another row may show a slightly higher "
    "net benefit than the lowest cost does."
)
DIFFERS = 1.3
"""Cut-offs whose odds differ by this factor deserve an explanation."""
# By whether the risks are too low, and whether the bootstrap interval excludes the stated cut-off.
_RISKS_ARE_OFF = {
    (True, True): "But the model's risks are too low there: "
    "recalibrated, a score of {score} means {risk}.",
    (True, False): "But the model's risks may be too low there: "
    "recalibrated, a score of {score} means {risk}.",
    (False, True): "But the model's risks are too high there: "
    "recalibrated, a score of {score} means {risk}.",
    (False, False): "But the model's risks may be too high there: "
    "recalibrated, a score of {score} means {risk}.",
}


def _is_weighed(decision: Decision) -> bool:
    return decision.choice.step.stated is not None


def cutoff_cell(decision: Decision, alternative: Alternative) -> Cell:
    """With its bootstrap interval, if it was fitted."""
    cutoff, units = alternative.cutoff, decision.analysis.primary.units
    text = sentences.cutoff_text(decision, cutoff)
    if cutoff.groups:
        each = (sentences.cutoff_text(decision, x, name) for name, x in cutoff.groups)
        return Cell(" / ".join(x.removesuffix(units.unit).rstrip() for x in each), "by group")

    def shown(end: float) -> str:
        if math.isinf(end):
            return "no one" if end == units.threshold_of_level(NO_ONE) else "everyone"
        if end == cutoff.threshold:
            return text
        # Rounded, an end that is near the cut-off could stand on its wrong side.
        own, fewest = printed_threshold(decision, cutoff), 2 if units.is_risk and end < 0.99 else 3
        rounded = (float(f"{end:.{digits}g}") for digits in range(fewest, 8))
        side = end - cutoff.threshold
        apart = next((x for x in rounded if (x - own) * side > 0), None)
        return text if apart is None else numbers.cutoff(apart, units)

    ends = map(shown, decision.stability(0, cutoff) or ())
    return Cell(text, " to ".join(each.removesuffix(f" {units.unit}") for each in ends))


def _row(
    decision: Decision, name: Cell, alternative: Alternative | Unavailable, key: str, chosen: bool
) -> Row:
    if isinstance(alternative, Unavailable):
        rule = alternative.rule
        unmet = "cannot be met" if rule.bound and not rule.is_sure else "not available"
        return Row((name, Cell(unmet, alternative.problem, "muted")))
    point, words = alternative.point, words_of(decision)
    if not point.is_estimable:
        unknown = Cell(numbers.NOT_ESTIMABLE, why_not_estimable(point), "muted")
        cells: tuple[Cell, ...] = name, cutoff_cell(decision, alternative), unknown
        return Row(cells, "chosen" if chosen else "plain", key)
    counts, benefit = cell_texts(point.shares, words.base), point.value("net_benefit")
    optimism = decision.optimism(0, alternative.cutoff)
    corrected = f"{words.amount(benefit - optimism)} expected" if abs(optimism) > 0 else ""
    missed = words("not {participle}") if words.step else "missed"
    against = Cell("your choice", colour="accent") if chosen else Cell()
    if decision.is_chosen and not chosen:
        against = change_cell(point.shares, decision.point.shares, words)
    cells = (
        name,
        cutoff_cell(decision, alternative),
        Cell(counts["tp"], f"{counts['fn']} {missed}"),
        Cell(counts["fp"]),
        *[Cell(words.amount(benefit), corrected)] * _is_weighed(decision),
        *[against] * decision.is_chosen,
    )
    return Row(cells, "chosen" if chosen else "plain", key)


def _columns(decision: Decision, first: str) -> tuple[Column, ...]:
    names = outcome_names(words_of(decision))
    return (
        Column(first, 2.9),
        Column("Cut-off", 1.55),
        Column(capital(names["tp"]), 1.15),
        Column(capital(names["fp"]), 1.15),
        *[Column("Net benefit", 1.2)] * _is_weighed(decision),
        *[Column("Against your choice", 3)] * decision.is_chosen,
    )


def _hint(decision: Decision, alternative: Alternative | Unavailable) -> str:
    words = words_of(decision)
    if isinstance(alternative, Alternative):
        if alternative.cutoff.uncapped:
            return "limited by the capacity"
        if decision.cutoffs and level_exceeds(decision, alternative.cutoff.level):
            return "beyond the capacity"
        if (implied := alternative.implied_ratio) > 0:
            return f"as if the cost ratio were {numbers.short(implied, 2)}"
        if not alternative.rule.also and (
            likely := sentences.likely_to_hold(decision, alternative.chance_met)
        ):
            return words("{likely} in new {people}", likely=likely)
    return words(alternative.rule.definition.hint)


def _today_rows(decision: Decision) -> list[Row]:
    """Current practice, if it is a cut-off on the same score."""
    today = None if decision.choice.current_cutoff is None else current_practice(decision)
    if today is None or today.cutoff is None or today.point is None:
        return []
    name = Cell("Current practice", "the cut-off used today")
    return [_row(decision, name, Alternative(today.cutoff, today.point), TODAY, chosen=False)]


def row_key(rule: RuleChoice) -> str:
    """The rule as the command line spells it, and the groups that its targets hold in."""
    return f"{rule} in every {rule.grouping}" if rule.grouping else str(rule)


def _title(decision: Decision) -> str:
    """A cut-off's counts include those who get a stronger action, which its card's do not."""
    done = words_of(decision).participles[decision.choice.selected + 1 :]
    return "Cut-offs by rule" + f": who is {listed(done, 'or')}" * (len(done) > 1)


def rules_table(decision: Decision) -> Table:
    """A row's key is its `row_key`, or `TODAY`."""
    rows = _today_rows(decision)
    every, words = alternatives.every_rule(decision), words_of(decision)
    for basis, title in HEADINGS.items():
        members = [each for each in every if each.rule.definition.basis == basis]
        # A sure rule follows the one whose bound it shares.
        members.sort(key=lambda x: (not x.rule.is_compound, list(RULES).index(x.rule.plain.key)))
        rows += [heading(title)] * bool(members)
        for each in members:
            name = Cell(
                sentences.rule_title(each.rule), _hint(decision, each), BASIS_COLOURS[basis]
            )
            chosen = bool(decision.cutoffs) and each.rule == decision.cutoff.rule
            rows.append(_row(decision, name, each, row_key(each.rule), chosen))
    note = joined(
        words("Counts are {per}."),
        words("Under a cut-off is how far it moves from sample to sample ({interval})."),
        words("Rules saw “{choose_on}” only; the counts are from “{report_on}”.")
        if decision.analysis.is_split
        else words("“Expected” is for new {people}: it allows for the luck of this sample.")
        * _is_weighed(decision),
        "A cost-blind rule's ratio is the trade that its measure makes at that point, so two that "
        "share a cut-off may differ in it.",
        _CENSORED * (decision.analysis.cohort.follow_up is not None and _is_weighed(decision)),
    )
    return Table(_title(decision), _columns(decision, "Rule"), tuple(rows), note, stacked=True)


def _curve_disagrees(decision: Decision, recalibrated: Alternative) -> str:
    misfit = misfit_of(decision, recalibrated.cutoff)
    return f"That is doubtful. {sentences.line_against_curve(decision, misfit)}" if misfit else ""


def gap_explanation(decision: Decision) -> str:
    """Why the rules that follow the same costs give different cut-offs."""
    every, words = alternatives.every_rule(decision), words_of(decision)
    if decision.found or decision.choice.by or decision.analysis.primary.is_yes_no:
        return ""
    if not every:
        return "The other rules are being worked out…"
    found = {each.rule: each for each in alternatives.available(every)}
    if decision.choice.step.stated is None or MIN_COST not in found:
        return ""
    if any(each.cutoff.uncapped for each in found.values()):
        return "The rules that follow your costs go no further than the capacity allows."
    texts = {rule: sentences.near_cutoff(decision, each.cutoff) for rule, each in found.items()}
    cheapest = sentences.cutoff_text(decision, found[MIN_COST].cutoff)
    lowest = f"The lowest cost in this sample is at {cheapest}, partly by luck."
    if RECALIBRATED not in found:
        return lowest
    if RISK not in found:
        fitted = f"A logistic fit puts your costs at {texts[RECALIBRATED]}."
        return joined(lowest, fitted, _curve_disagrees(decision, found[RECALIBRATED]))
    risk, recalibrated = found[RISK], found[RECALIBRATED]
    stated, moved = risk.cutoff.threshold, recalibrated.cutoff.threshold
    costs = words("Your costs say: {verb} at a true risk of {risk}.", risk=texts[RISK])
    if 1 / DIFFERS < moved * (1 - stated) / max(stated * (1 - moved), 1e-300) < DIFFERS:
        return joined(costs, f"Recalibration barely moves that ({texts[RECALIBRATED]}).", lowest)
    ends = decision.stability(0, recalibrated.cutoff)
    is_sure = ends is not None and not ends[0] <= stated <= ends[1]
    change = difference_in_people(recalibrated.point.shares, risk.point.shares, words)
    return joined(
        costs,
        words(_RISKS_ARE_OFF[moved < stated, is_sure], score=texts[RECALIBRATED], risk=texts[RISK]),
        words("Moving to it gives {change}, {per}.", change=change),
        _curve_disagrees(decision, recalibrated),
        lowest,
    )


def all_thresholds(decision: Decision) -> Iterator[Sequence[object]]:
    """For export: a header, then a row for each cut-off, from the fewest flagged to the most."""
    model = decision.analysis.primary
    units = model.units
    levels = model.cells.levels[units.decides(model.cells.levels)][::-1]
    counts = model.at(levels)
    shares = model.table.in_population(counts)
    rates = "sensitivity", "specificity", "ppv", "npv", "flagged"
    columns = {
        **{key: getattr(counts, key) for key in ("tp", "fp", "fn", "tn")},
        **{key: getattr(shares, key) for key in rates},
        "net_benefit": shares.net_benefit(decision.ratio) - decision.choice.step_harm,
    }
    yield ["threshold", f"{model.name} {units.comparison}", *columns]
    for level, values in zip(
        levels.tolist(), np.array(list(columns.values())).T.tolist(), strict=True
    ):
        cells = [None if math.isnan(x) else int(x) if x.is_integer() else x for x in values]
        own = units.own_of_level(units.between_bins(level))
        yield [units.threshold_between_bins(level), units.numbered_word(own) or own, *cells]
