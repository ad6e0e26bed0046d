"""Other cut-offs beside the chosen one: each rule's, each stakeholder's, and all there are."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from cutline.core.data.estimate import Estimate
from cutline.core.decision.comparing import alternatives
from cutline.core.decision.comparing.alternatives import Alternative, Unavailable
from cutline.core.decision.decision import Decision
from cutline.core.policy.counts import Confusion
from cutline.core.report.render.palette import BASIS_COLOURS
from cutline.core.report.tables.measure_tables import interval_name
from cutline.core.report.tables.table import Cell, Column, Row, Table, heading
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import (
    base_of,
    cell_texts,
    difference_in_people,
    outcome_names,
    per,
    words_of,
)
from cutline.core.report.text.words import capital

HEADINGS = {
    "preference": "Rules that follow your costs",
    "typed": "Your own cut-off",
    "bound": "Rules that meet a bound",
    "cost-blind": "Rules that ignore your costs",
}
DIFFERS = 1.3
"""Cut-offs whose odds differ by this factor deserve an explanation."""


def _stability(decision: Decision, alternative: Alternative) -> str:
    cut, units = alternative.cutoff, decision.analysis.primary.units
    ends = decision.stability(0, cut)
    if ends is None:
        return ""
    low, high = (
        numbers.rough_threshold(end, units.is_risk) if math.isfinite(end) else "none"
        for end in ends
    )
    return f"{low} to {high}"


def _row(
    decision: Decision, name: Cell, alternative: Alternative | Unavailable, key: str, chosen: bool
) -> Row:
    if isinstance(alternative, Unavailable):
        unmet = "cannot be met" if alternative.rule.bound else "not available"
        return Row((name, Cell(unmet, alternative.problem, "muted")))
    point, base = alternative.point, base_of(decision.analysis)
    counts, benefit = cell_texts(point.shares, base), point.value("net_benefit")
    optimism = decision.optimism(0, alternative.cutoff)
    corrected = (
        f"{numbers.amount((benefit - optimism) * base)} corrected"
        if optimism == optimism != 0
        else ""
    )
    change, second = "", ""
    if decision.cutoffs:
        change = difference_in_people(point.shares, decision.point.shares, base, words_of(decision))
        change, found, second = change.partition(" found ")
        change += found.rstrip()
    cells = (
        name,
        Cell(
            sentences.cutoff_text(point.model.units, alternative.cutoff),
            _stability(decision, alternative),
        ),
        Cell(counts["tp"], f"{counts['fn']} missed"),
        Cell(counts["fp"]),
        Cell(numbers.amount(benefit * base), corrected),
        Cell("your choice", colour="accent") if chosen else Cell(change, second),
    )
    return Row(cells, "chosen" if chosen else "plain", key)


def _columns(decision: Decision, first: str) -> tuple[Column, ...]:
    names = outcome_names(words_of(decision))
    return (
        Column(first, 2.9),
        Column("Cut-off", 1.55),
        Column(capital(names["tp"]), 1.15),
        Column(capital(names["fp"]), 1.15),
        Column("Net benefit", 1.2),
        Column("Against your choice", 3),
    )


def rules_table(decision: Decision) -> Table:
    """A row's key is its rule, as the command line spells it."""
    rows: list[Row] = []
    every = alternatives.every_rule(decision)
    for basis, title in HEADINGS.items():
        members = [each for each in every if each.rule.definition.basis == basis]
        rows += [heading(title)] * bool(members)
        for each in members:
            implied = each.implied_ratio if isinstance(each, Alternative) else math.nan
            note = f"as if the cost ratio were {numbers.short(implied, 2)}" if implied > 0 else ""
            name = Cell(
                sentences.rule_title(each.rule),
                note or words_of(decision)(each.rule.definition.hint),
                BASIS_COLOURS[basis],
            )
            chosen = bool(decision.cutoffs) and each.rule == decision.cutoff.rule
            rows.append(_row(decision, name, each, str(each.rule), chosen))
    honesty = "“Corrected” takes off the optimism of fitting the cut-off to this sample."
    if decision.analysis.is_split:
        options = decision.analysis.cohort.origin.options
        honesty = (
            f"Rules saw “{options.choose_on}” only; the counts are from “{options.report_on}”."
        )
    note = (
        f"Counts are {per(decision.analysis)}. Under a cut-off is how far it moves from sample to "
        f"sample ({interval_name(decision)}). {honesty} A cost-blind rule's ratio is the trade "
        "that its measure makes at that point, so two that share a cut-off may differ in it."
    )
    return Table("Cut-offs by rule", _columns(decision, "Rule"), tuple(rows), note, stacked=True)


def _dissent(decision: Decision, recalibrated: Alternative) -> str:
    """Recalibration is a straight line in log odds, and the flexible curve may not bear it out."""
    fits = decision.analysis.reported.fits
    smooth = fits[0].smooth if fits else None
    observed = smooth.at(recalibrated.cutoff.level) if smooth else Estimate()
    if not (observed.high < 1 / (1 + decision.ratio) or observed.low > 1 / (1 + decision.ratio)):
        return ""
    return (
        "That rests on a straight-line fit; the more flexible calibration curve disagrees here, "
        f"with {numbers.estimate_of(observed, 'share')}. "
    )


def gap_explanation(decision: Decision) -> str:
    """Why the rules that follow the same costs give different cut-offs."""
    preference, words = decision.choice.step.preference, words_of(decision)
    analysis, units = decision.analysis, decision.analysis.primary.units
    found = {
        each.rule.key: each for each in alternatives.available(alternatives.every_rule(decision))
    }
    texts = {key: sentences.cutoff_text(units, each.cutoff) for key, each in found.items()}
    if not alternatives.every_rule(decision):
        return "The other rules are being worked out…"
    if preference is None or "min-cost" not in texts:
        return ""
    lowest = f"The lowest cost in this sample is at {texts['min-cost']}, partly by luck."
    risk, recalibrated = found.get("risk"), found.get("recalibrated")
    if risk is None or recalibrated is None:
        fitted = (
            f" A logistic fit puts your costs at {texts['recalibrated']}." if recalibrated else ""
        )
        return lowest + fitted
    stated, moved = risk.cutoff.threshold, recalibrated.cutoff.threshold
    opening = words("Your costs say: {verb} at a true risk of {risk}.", risk=texts["risk"])
    if 1 / DIFFERS < moved * (1 - stated) / max(stated * (1 - moved), 1e-300) < DIFFERS:
        return f"{opening} Recalibration barely moves that ({texts['recalibrated']}). {lowest}"
    ends = decision.stability(0, recalibrated.cutoff)
    seems = "may be" if ends is None or ends[0] <= stated <= ends[1] else "are"
    change = difference_in_people(
        recalibrated.point.shares, risk.point.shares, base_of(analysis), words
    )
    return (
        f"{opening} But the model's risks {seems} too {'low' if moved < stated else 'high'} there: "
        f"recalibrated, a score of {texts['recalibrated']} means {texts['risk']}. "
        f"Moving to it gives {change}, {per(analysis)}. {_dissent(decision, recalibrated)}{lowest}"
    )


def _views_table(
    decision: Decision,
    title: str,
    first: str,
    names: Sequence[Cell],
    found: Sequence[Alternative | Unavailable],
) -> Table:
    rows = tuple(
        _row(decision, name, each, str(index), chosen=False)
        for index, (name, each) in enumerate(zip(names, found, strict=True))
    )
    note = f"Counts are {per(decision.analysis)}; net benefit is weighed by the chosen cost ratio."
    return Table(title, _columns(decision, first), rows, note if rows else "", stacked=True)


def stakeholders_table(decision: Decision) -> Table:
    """A row's key is the stakeholder's index."""
    names = [
        Cell(f"{each.name}: {numbers.ratio(each.preference.ratio)}×", each.comment)
        for each in decision.choice.stakeholders
    ]
    return _views_table(
        decision, "Stakeholders", "Who", names, alternatives.for_stakeholders(decision)
    )


def disagreement(decision: Decision) -> str:
    """What the two stakeholders furthest apart differ by, in people."""
    views = zip(decision.choice.stakeholders, alternatives.for_stakeholders(decision), strict=True)
    known = [(who, each.point) for who, each in views if isinstance(each, Alternative)]
    if len(known) < 2:
        return ""
    known.sort(key=lambda pair: pair[0].preference)
    (low, at_low), (high, at_high) = known[0], known[-1]
    analysis = decision.analysis
    change = difference_in_people(
        at_high.shares, at_low.shares, base_of(analysis), words_of(decision)
    )
    if change.endswith("the same"):
        return f"All these views lead to {change} decisions."
    return f"The view of “{high.name}” gives {change} {per(analysis)}, compared with “{low.name}”."


def options_table(decision: Decision) -> Table:
    """A row's key is the option's index."""
    found = alternatives.for_pinned(decision)
    names = [
        Cell(option.name, f"cost ratio {numbers.ratio(option.preference.ratio)}, {each.rule}")
        for option, each in zip(decision.choice.pinned, found, strict=True)
    ]
    return _views_table(decision, "Pinned options", "Option", names, found)


def all_thresholds(decision: Decision) -> Iterator[Sequence[object]]:
    """A header, then a row for each cell of the table, from the fewest flagged to the most."""
    model = decision.analysis.primary
    units = model.units
    levels = model.cells.levels[units.decides(model.cells.levels)][::-1]
    counts: Confusion = model.at(levels)
    shares = model.table.in_population(counts)
    columns = {
        "tp": counts.tp,
        "fp": counts.fp,
        "fn": counts.fn,
        "tn": counts.tn,
        "sensitivity": shares.sensitivity,
        "specificity": shares.specificity,
        "ppv": shares.ppv,
        "npv": shares.npv,
        "flagged": shares.flagged,
        "net_benefit": shares.net_benefit(decision.ratio) - decision.choice.harm,
    }
    yield ["threshold", f"{model.name} {units.comparison}", *columns]
    for level, values in zip(
        levels.tolist(), np.array(list(columns.values())).T.tolist(), strict=True
    ):
        cells = [None if math.isnan(x) else int(x) if x.is_integer() else x for x in values]
        yield [units.threshold_of_level(level), units.own_of_level(level), *cells]
