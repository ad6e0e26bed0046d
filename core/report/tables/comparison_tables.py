"""Models and other policies side by side."""

import math
from collections.abc import Sequence

from cutline.core.data.estimate import Estimate
from cutline.core.decision.alerts.exceeding import exceeds
from cutline.core.decision.comparing.comparison import PATHWAY, Comparison, Competitor
from cutline.core.decision.comparing.practice import Practice, current_competitor, current_practice
from cutline.core.decision.comparing.ratio_sweep import Leader, RatioRange, RatioSweep
from cutline.core.decision.decision import Decision
from cutline.core.decision.rules.printed import printed_cutoff
from cutline.core.evidence.measures.binning_error import has_coarse_bins
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.report.policies.steps import step_title
from cutline.core.report.render.palette import model_colour
from cutline.core.report.tables.measure_tables import PENDING, estimate_cell
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers, sentences, verdicts
from cutline.core.report.text.numbers import ratio_range
from cutline.core.report.text.people import cell_texts, outcome_names, words_of
from cutline.core.report.text.words import capital, joined, listed

FAR_OFF = 0.8
"""An O:E ratio whose whole interval is below this, or above its inverse, gets a note."""
_MEANINGS = {
    "auroc": "the chance that someone with {condition} outscores someone without",
    "average_precision": "the share of those {participle} who have {condition}, averaged over "
    "the cut-offs",
    "brier": "how far the risks are from the outcomes, so lower is better",
    "oe_ratio": "1 if the risks are right on average",
}


def _merged(ranges: Sequence[RatioRange]) -> str:
    """A list of the ranges, with adjacent ones merged."""
    lows, highs = {each.low for each in ranges}, {each.high for each in ranges}
    return ", ".join(map(ratio_range, sorted(lows - highs), sorted(highs - lows)))


def _best_at(policy: Competitor, sweep: RatioSweep, comparison: Comparison) -> Cell:
    leader = Leader(policy.name, policy.kind)
    wins = [each for each in sweep.ranges if each.leaders == (leader,)]
    close = [each for each in sweep.ranges if each not in wins and leader in each.leaders]
    note = f"close at {_merged(close)}" if close else ""
    if sweep.ranges and not wins and policy is comparison.best and comparison.is_clear:
        return Cell("only near our ratio", note)
    return Cell(_merged(wins), note) if wins else Cell("never clearly", note, "muted")


def exact_cutoff(decision: Decision, index: int) -> str:
    """A model's cut-off, with enough digits to flag the same people if it is typed in."""
    model, cutoff = decision.analysis.reported.models[index], decision.cutoffs[index]
    if decision.choice.row_costs and not index:
        return "each row's own"
    if not math.isfinite(cutoff.level):
        return sentences.cutoff_text(decision, cutoff)
    return numbers.cutoff(printed_cutoff(model, cutoff).threshold, model.units)


def _cutoff_note(decision: Decision, index: int) -> str:
    """Among several models it names the rule too, since each may have its own."""
    cutoff = decision.cutoffs[index]
    if not cutoff.is_one_number:
        return "cut-offs by group" if cutoff.groups else cutoff.problem
    if len(decision.cutoffs) == 1:
        return f"cut-off {sentences.cutoff_text(decision, cutoff)}"
    return f"cut-off {exact_cutoff(decision, index)} · {sentences.how_set(cutoff)}"


def rivals_line(decision: Decision) -> tuple[str, ...]:
    """The other models at their cut-offs, in ever shorter forms. Empty if there are none."""
    rivals = list(enumerate(decision.analysis.reported.models))[1:]
    rivals = [each for each in rivals if decision.points[each[0]].is_estimable]
    if not rivals:
        return ("",)
    full = (f"{model.name}: {_cutoff_note(decision, index)}" for index, model in rivals)
    brief = (f"{model.name} at {exact_cutoff(decision, index)}" for index, model in rivals)
    count = f"{len(rivals)} other scores" if rivals[1:] else "another score"
    return tuple(f"Also tried {each}" for each in ("; ".join(full), "; ".join(brief), count))


def rivals_sentences(decision: Decision) -> str:
    """The cut-offs on which a verdict among several models rests."""
    said = (
        "No cut-off could be found for {name}, so it is not compared."
        if cutoff.problem
        else "{name} cannot be counted on the same people, so it is not compared."
        if not point.is_estimable
        else "{name} is compared at a cut-off that flags {cutoff}."
        if math.isinf(cutoff.level)
        else "{name} is compared at a cut-off of {cutoff}."
        for cutoff, point in zip(decision.cutoffs[1:], decision.points[1:], strict=True)
    )
    models = decision.analysis.reported.models
    return " ".join(
        template.format(name=f"“{models[index].name}”", cutoff=exact_cutoff(decision, index))
        for index, template in enumerate(said, start=1)
    )


def _policy_row(
    decision: Decision, comparison: Comparison, index: int, sweep: RatioSweep | None
) -> Row:
    policy, words = comparison.policies[index], words_of(decision)
    note, colour = "", "ink"
    if policy.kind == "model":
        note, colour = _cutoff_note(decision, index), model_colour(decision.analysis, index)
    elif policy is current_competitor(decision):
        note = "current practice"
    if policy.kind == "comparator" and exceeds(decision, policy.shares):
        note = joined(note, "over capacity", by=", ")
    counts, chance = cell_texts(policy.shares, words.base), comparison.chance(policy)
    difference = comparison.difference(policy, comparison.policies[0])
    redundant = "same as everyone" if policy.shares.flagged > 0.5 else "same as no one"
    barred = redundant * policy.is_redundant
    if policy is comparison.everyone and not comparison.can_act_on_all:
        barred = "over capacity"
    figures = (
        Cell(counts["tp"]),
        Cell(counts["fp"]),
        estimate_cell(comparison.net_benefit(policy), "per base", words.base),
        estimate_cell(difference, "per base", words.base) if index else Cell(),
    )
    best_at = PENDING if sweep is None else _best_at(policy, sweep, comparison)
    if not policy.is_estimable:
        barred = "not ranked"
    if index and index in decision.sample.incomplete:
        dash = Cell("–", colour="muted")
        figures, best_at = (dash, dash, dash, dash), dash
    cells = (
        Cell(
            "The pathway"
            if policy.name == PATHWAY
            else words.policy_title(policy.name, policy.kind),
            note,
            colour,
        ),
        *figures,
        Cell(note=barred) if barred else Cell(numbers.chance(chance)),
        best_at,
    )
    return Row(cells, "plain" if index else "chosen", policy.name if policy.kind == "model" else "")


def _current_row(decision: Decision, comparison: Comparison, practice: Practice) -> Row:
    """It is set against the first row alone: it does not compete to be the best."""
    words = words_of(decision)
    assert practice.point is not None
    pair = Comparison([decision.point, practice.point], [comparison.policies[0].optimism, 0.0])
    ours, today = pair.policies[:2]
    counts, cutoff = cell_texts(today.shares, words.base), practice.cutoff
    note = sentences.score_at(decision, cutoff) if cutoff else ""
    cells = (
        Cell("Current practice", note),
        Cell(counts["tp"]),
        Cell(counts["fp"]),
        estimate_cell(pair.net_benefit(today), "per base", words.base),
        estimate_cell(pair.difference(today, ours), "per base", words.base),
        Cell(note="not ranked"),
        Cell(),
    )
    return Row(cells)


def policies_table(decision: Decision, sweep: RatioSweep | None) -> Table:
    """A model's row has its name as the key."""
    comparison, words = decision.comparison, words_of(decision)
    assert comparison is not None
    names = outcome_names(words)
    columns = (
        Column("Choice", 2.3 if len(decision.cutoffs) == 1 else 3.2),
        Column(capital(names["tp"]), 0.95),
        Column(capital(names["fp"]), 1.1),
        Column("Net benefit", 1.35),
        Column("Against the first", 1.45),
        Column("Chance it is best", 1.25),
        Column("Best at cost ratios", 2.5),
    )
    rows = [_policy_row(decision, comparison, i, sweep) for i in range(len(comparison.policies))]
    notes = [
        words(
            "Counts are {per}. Net benefit is the {cases} found, less the {alarms} divided by the "
            "cost ratio."
        ),
        f"With the second test, the ratio at this cut-off works out at "
        f"{numbers.rough_ratio(decision.ratio)}. The last column is on that scale too."
        * bool(decision.choice.second_test),
        words("Under it is its {interval}.") * (comparison.chances is not None),
        "In the last column, a cut-off that is set by the costs moves with the ratio."
        * verdicts.moves_with_costs(decision),
        "The harm of testing is taken off each model's." * bool(decision.choice.step_harm),
    ]
    if (today := current_practice(decision)) and today.point is not None:
        rows.insert(len(decision.cutoffs), _current_row(decision, comparison, today))
    if (best := comparison.best_model) is not None:
        benefit = words.amount(best.net_benefit)
        notes.append(f"“{best.name}” looks the best model here, with a net benefit of {benefit}.")
        if any(x.kind == "model" and x.net_benefit > best.net_benefit for x in comparison.policies):
            notes.append("Another has a higher figure, but its cut-off was fitted to these data.")
        if not math.isnan(best.optimism):
            notes.append(
                f"Allowing for the luck of being picked, expect {words.amount(best.corrected)}."
            )
    note = joined(*notes, verdicts.value_of_more_data(decision))
    return Table(
        step_title(decision, "The choices compared"), columns, tuple(rows), note, stacked=True
    )


def stated_tests_table(decision: Decision) -> Table:
    """A row's key is the comparator's name."""
    rows = []
    for test in decision.choice.comparators:
        rates = (Cell(numbers.threshold(x, True)) for x in (test.sensitivity, test.specificity))
        rows.append(Row((Cell(test.name), *rates), key=test.name))
    columns = Column("Comparator", 3), Column("Sensitivity"), Column("Specificity")
    note = "Readers, an existing test or current practice. Their two rates are taken as exact."
    return Table("Comparators known by their rates", columns, tuple(rows), note)


def _calibration_note(decision: Decision) -> str:
    """Names the models that lose net benefit because their risks are far too high or too low."""
    sample, names = decision.analysis.reported, []
    for model, fits, cutoff in zip(
        sample.models, sample.fits or (), decision.cutoffs, strict=False
    ):
        if cutoff.definition.trusts_risks and not has_coarse_bins(model):
            ratio = fits.measures["oe_ratio"]
            if ratio.high < FAR_OFF or ratio.low > 1 / FAR_OFF:
                names.append(model.name)
    if not names or len(sample.models) < 2:
        return ""
    return (
        f"The risks of {listed(names)} are far off on average, which costs net benefit. "
        "Recalibrating the models would compare them at their best."
    )


def models_table(decision: Decision) -> Table:
    """The measures that need no cut-off, with paired AUROC differences."""
    fits, differences = decision.analysis.reported.fits, decision.analysis.auroc_differences
    keys, rows = ("auroc", "average_precision", "brier", "oe_ratio"), []

    def measured(index: int, key: str) -> Cell:
        if not fits:
            return PENDING
        measures = fits[index].measures
        return estimate_cell(measures[key]) if key in measures else Cell(note="raw score")

    for index, model in enumerate(decision.analysis.reported.models):
        auroc, *others = (measured(index, key) for key in keys)
        paired = PENDING if index else Cell()
        if index and differences:
            gap, p = differences[index - 1].estimate, differences[index - 1].p
            shown = estimate_cell(Estimate(-gap.value, -gap.high, -gap.low))
            paired = Cell(f"{shown.text}, {numbers.p_value(p)}", shown.note)
        rows.append(
            Row(
                (
                    Cell(model.name, colour=model_colour(decision.analysis, index)),
                    auroc,
                    paired,
                    *others,
                )
            )
        )
    titles = [Column(MEASURES[key].name, 1.55) for key in keys]
    columns = (Column("Model", 2.3), titles[0], Column("AUROC against the first", 2.1), *titles[1:])
    words = words_of(decision)
    meanings = (f"{MEASURES[key].name}: {words(_MEANINGS[key])}." for key in keys)
    note = joined(_calibration_note(decision), *meanings)
    return Table(
        words("The models, in the same {people}"), columns, tuple(rows), note, stacked=True
    )
