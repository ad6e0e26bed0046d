"""Models and other policies side by side, subgroups as a forest plot, and acceptance criteria."""

import math
from collections.abc import Callable, Sequence

from cutline.core.data.estimate import Estimate
from cutline.core.decision.choice import Criterion
from cutline.core.decision.comparing.comparison import Comparison, Competitor
from cutline.core.decision.comparing.groups import GroupResult
from cutline.core.decision.comparing.ratio_sweep import Leader, RatioRange, RatioSweep
from cutline.core.decision.criteria import WORST_FIRST, overall
from cutline.core.decision.decision import Decision
from cutline.core.evidence.measures.model_measures import Form
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.report.render.palette import model_colour
from cutline.core.report.tables.measure_tables import estimate_cell, interval_name
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import base_of, cell_texts, outcome_names, per, words_of
from cutline.core.report.text.words import capital, listed

FAR_OFF = 0.8
STATUS_COLOURS = {"met": "good", "not met": "bad", "uncertain": "caution"}


def ratio_range(low: float, high: float) -> str:
    return " to ".join(numbers.rough_ratio(end) for end in (low, high))


def _joined(ranges: Sequence[RatioRange]) -> list[str]:
    """As ranges, with those that touch made one."""
    lows, highs = {each.low for each in ranges}, {each.high for each in ranges}
    return list(map(ratio_range, sorted(lows - highs), sorted(highs - lows)))


def _best_at(policy: Competitor, sweep: RatioSweep | None) -> Cell:
    if sweep is None:
        return Cell(numbers.PENDING, colour="muted")
    alone = (Leader(policy.name, policy.kind),)
    wins = [each for each in sweep.ranges if each.leaders == alone]
    close = [each for each in sweep.ranges if each not in wins and alone[0] in each.leaders]
    sure, maybe = _joined(wins), _joined(close)
    note = f"close at {', '.join(maybe)}" if maybe else ""
    return Cell(", ".join(sure), note) if sure else Cell("never clearly", note, "muted")


def _policy_row(
    decision: Decision, comparison: Comparison, index: int, sweep: RatioSweep | None
) -> Row:
    policy, base = comparison.policies[index], base_of(decision.analysis)
    note, colour = "", "ink"
    if policy.kind == "model":
        point, colour = decision.points[index], model_colour(index)
        note = f"cut-off {sentences.cutoff_text(point.model.units, decision.cutoffs[index])}"
    elif policy is decision.current_practice:
        note = "current practice"
    name = words_of(decision).policy(policy.name, policy.kind)
    counts, chance = cell_texts(policy.shares, base), comparison.chance(policy)
    difference = comparison.difference(policy, comparison.policies[0])
    redundant = f"same as {'everyone' if policy.shares.flagged > 0.5 else 'no one'}"
    cells = (
        Cell(name if name == policy.name else capital(name), note, colour),
        Cell(counts["tp"]),
        Cell(counts["fp"]),
        estimate_cell(comparison.net_benefit(policy), "per base", base),
        estimate_cell(difference, "per base", base) if index else Cell(),
        Cell(note=redundant) if policy.is_redundant else Cell(numbers.chance(chance)),
        _best_at(policy, sweep),
    )
    return Row(cells, "plain" if index else "chosen", policy.name if policy.kind == "model" else "")


def policies_table(decision: Decision, sweep: RatioSweep | None) -> Table:
    """A model's row has its name as the key."""
    comparison, analysis = decision.comparison, decision.analysis
    assert comparison is not None
    names = outcome_names(words_of(decision))
    columns = (
        Column("Policy", 2.3),
        Column(capital(names["tp"]), 0.95),
        Column(capital(names["fp"]), 1.1),
        Column("Net benefit", 1.35),
        Column("Against the first", 1.45),
        Column("Chance it is best", 1.25),
        Column("Best at cost ratios", 2.5),
    )
    rows = (
        _policy_row(decision, comparison, index, sweep) for index in range(len(comparison.policies))
    )
    notes = [
        f"Counts and net benefit are {per(analysis)}, each with its {interval_name(decision)}."
    ]
    if (best := comparison.best_model) is not None:
        base = base_of(analysis)
        notes.append(
            f"{best.name} looks the best model here ({numbers.amount(best.net_benefit * base)})."
        )
        if not math.isnan(best.optimism):
            notes.append(
                f"Corrected for being picked here: {numbers.amount(best.corrected * base)}."
            )
    notes.append(sentences.value_of_more_data(decision))
    return Table("Policies", columns, tuple(rows), " ".join(notes).strip(), stacked=True)


def stated_tests_table(decision: Decision) -> Table:
    """A row's key is the comparator's name."""
    rows = tuple(
        Row(
            (
                Cell(test.name),
                *(Cell(numbers.threshold(x, True)) for x in (test.sensitivity, test.specificity)),
            ),
            key=test.name,
        )
        for test in decision.choice.comparators
    )
    columns = Column("Comparator", 3), Column("Sensitivity"), Column("Specificity")
    note = "Readers, an existing test or current practice. Their two rates are taken as exact."
    return Table("Comparators known by their rates", columns, rows, note)


def _unfair(decision: Decision) -> str:
    """A model that ranks well can lose only because its risks are on the wrong scale."""
    sample = decision.analysis.reported
    names = [
        model.name
        for model, fits, cut in zip(
            sample.models, sample.fits or (), decision.cutoffs, strict=False
        )
        if cut.definition.trusts_risks
        and (
            fits.measures["oe_ratio"].high < FAR_OFF or fits.measures["oe_ratio"].low > 1 / FAR_OFF
        )
    ]
    if not names or len(sample.models) < 2:
        return ""
    return (
        f"The risks of {listed(names)} are far off on average, which costs net benefit. "
        "To compare the models at their best, adopt the recalibrated rule."
    )


def models_table(decision: Decision) -> Table:
    """The measures that need no cut-off, with paired AUROC differences."""
    analysis = decision.analysis
    fits, differences = analysis.reported.fits, analysis.auroc_differences
    pending, rows = Cell(numbers.PENDING, colour="muted"), []
    keys = ("auroc", "average_precision", "brier", "oe_ratio")
    for index, model in enumerate(analysis.reported.models):
        measures = fits[index].measures if fits else None
        cells = [
            pending
            if measures is None
            else estimate_cell(measures[key], "number", 1)
            if key in measures
            else Cell(note="raw score")
            for key in keys
        ]
        paired = pending if index else Cell()
        if index and differences:
            gap, p = differences[index - 1].estimate, differences[index - 1].p
            shown = estimate_cell(Estimate(-gap.value, -gap.high, -gap.low), "number", 1)
            paired = Cell(f"{shown.text}, {numbers.p_value(p)}", shown.note)
        rows.append(
            Row((Cell(model.name, colour=model_colour(index)), cells[0], paired, *cells[1:]))
        )
    titles = [Column(MEASURES[key].name, 1.55) for key in keys]
    columns = (Column("Model", 2.3), titles[0], Column("Against the first", 2.1), *titles[1:])
    return Table("Models on the same rows", columns, tuple(rows), _unfair(decision), stacked=True)


def _forest(
    title: str, estimates: Sequence[Estimate], form: Form, base: int, reference: float
) -> tuple[Column, list[Cell]]:
    ends = [x for each in estimates for x in vars(each).values() if math.isfinite(x)]
    ends += [reference] * math.isfinite(reference)
    low, high = min(ends, default=0), max(ends, default=0)

    def place(value: float) -> float:
        return (value - low) / (high - low) if high > low else 0.5

    cells = []
    for each in estimates:
        shown = estimate_cell(each, form, base)
        span = (each.low, each.value, each.high) if each.has_interval else (each.value,) * 3
        whisker = (
            (place(span[0]), place(span[1]), place(span[2])) if math.isfinite(each.value) else None
        )
        cells.append(Cell(shown.text, shown.note, shown.colour, whisker))
    return Column(title, 1.6, place(reference) if math.isfinite(reference) else None), cells


def group_verdict(decision: Decision, group: GroupResult) -> Cell:
    without = words_of(decision).policy(group.without_model.name, group.without_model.kind)
    return {
        "helped": Cell("The model helps", colour="good"),
        "harmed": Cell("Better without it", without, "bad"),
        "no difference": Cell("No difference", f"same as {without}", "muted"),
        "unclear": Cell("Too close to call", colour="muted"),
        "too small": Cell("Too small to tell", colour="caution"),
    }[group.verdict]


def groups_table(decision: Decision, groups: Sequence[GroupResult] | None = None) -> Table:
    """The whole, then each group at the shared cut-off."""
    results = [GroupResult(decision.point), *(decision.groups if groups is None else groups)]
    base, words = base_of(decision.analysis), words_of(decision)

    def forest(
        title: str, of: Callable[[GroupResult], Estimate], form: Form, reference: float
    ) -> tuple[Column, list[Cell]]:
        return _forest(title, [of(each) for each in results], form, base, reference)

    def measure(key: str, reference: float | None = None) -> tuple[Column, list[Cell]]:
        line = decision.point.value(key) if reference is None else reference
        return forest(
            MEASURES[key].name, lambda each: each.point.estimate(key), MEASURES[key].form, line
        )

    forests = [measure("sensitivity"), measure("specificity")]
    if decision.analysis.primary.units.is_risk:
        forests.append(measure("oe_ratio", 1))
    if decision.comparison is not None:
        forests.append(measure("net_benefit", 0))
    rows = []
    for index, result in enumerate(results):
        counts = result.point.counts
        found = f"{numbers.count(counts.tp)} of {numbers.count(counts.cases)}"
        cells = [
            Cell(result.name, words.counted(result.point.sample.size, "person")),
            Cell(found, f"{numbers.count(counts.fp)} needless"),
            *(column[index] for _, column in forests),
        ]
        cells += [group_verdict(decision, result)] if decision.comparison else []
        rows.append(Row(tuple(cells), "plain" if index else "chosen"))
    columns = [
        Column("Group", 1.55),
        Column(words("{Cases} found"), 1.45),
        *(c for c, _ in forests),
    ]
    columns += [Column("Verdict", 1.7)] * bool(decision.comparison)
    note = (
        f"Counts are the file's own, and net benefit is {per(decision.analysis)}; whiskers show "
        f"the {interval_name(decision)}. The verdict compares the model with the better of acting "
        "on everyone and on no one in that group."
    )
    several = len(decision.cutoffs) > 1
    title = f"Groups at the shared cut-off{f' of {decision.analysis.primary.name}' * several}"
    return Table(title, tuple(columns), tuple(rows), note, stacked=True)


def criterion_text(criterion: Criterion, base: int) -> str:
    measure = MEASURES[criterion.measure]

    def bound(value: float) -> str:
        if measure.form == "per base":
            return f"{numbers.short(value * base, 6)} per {base:,}"
        return numbers.threshold(value, measure.form == "share")

    bounds = [
        f"{words} {bound(value)}"
        for words, value in (("at least", criterion.at_least), ("at most", criterion.at_most))
        if value is not None
    ]
    text = f"{measure.name} {listed(bounds)}"
    text += ", over its whole interval" * (criterion.applies_to == "interval")
    return text + ", in every group" * criterion.every_group


def criteria_status(decision: Decision) -> tuple[str, str]:
    """All the criteria in a few words, and the colour of the worst."""
    statuses = [finding.status for finding in decision.findings]
    counts = [f"{statuses.count(each)} {each}" for each in WORST_FIRST if each in statuses]
    text = f"Criteria: {', '.join(counts)}" if counts else ""
    return text, STATUS_COLOURS[overall(decision.findings)]


def criteria_table(decision: Decision, sweep: RatioSweep | None) -> Table:
    """A row's key is the criterion's index."""
    base, rows = base_of(decision.analysis), []
    for index, finding in enumerate(decision.findings):
        shown = estimate_cell(finding.estimate, MEASURES[finding.criterion.measure].form, base)
        worst = f"worst in {finding.group}" if finding.group else ""
        cells = (
            Cell(criterion_text(finding.criterion, base)),
            shown,
            Cell(capital(finding.status), worst, STATUS_COLOURS[finding.status]),
        )
        rows.append(Row(cells, key=str(index)))
    note = ""
    if rows and sweep is not None:
        ranges = listed([ratio_range(*each) for each in sweep.acceptable])
        note = (
            f"All hold at cost ratios of about {ranges}."
            if ranges
            else "At no cost ratio do all hold."
        )
    columns = (Column("Criterion", 5), Column("Now", 2.2), Column("Status", 2.8))
    return Table("Acceptance criteria", columns, tuple(rows), note)
