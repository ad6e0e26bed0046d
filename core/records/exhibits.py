"""The sentences, tables and plots that a record freezes. They depend on the decision alone."""

import math

from cutline.core.caching import cached
from cutline.core.data.caveat import Caveat
from cutline.core.decision.comparing.comparison import Competitor
from cutline.core.decision.comparing.ratio_sweep import sweep_of
from cutline.core.decision.decision import Decision
from cutline.core.records.justification import drafted_sentences
from cutline.core.records.privacy.pictures import Picture, picture_of
from cutline.core.records.privacy.pooling import POOLED, SMALLEST, is_pooled
from cutline.core.records.record import Exhibits, OutcomeCount
from cutline.core.report.figures import candidate_plot, plots
from cutline.core.report.tables import comparison_tables, cutoff_tables, measure_tables
from cutline.core.report.tables.candidate_tables import candidate_summary, candidate_tables
from cutline.core.report.tables.class_tables import class_tables
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import elicitation, numbers, sentences
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import (
    Outcome,
    base_of,
    cell_texts,
    difference_in_people,
    matrix,
    outcome_names,
    per,
    words_of,
)
from cutline.core.report.text.warnings import caveats
from cutline.core.report.text.words import capital

IN_ORDER: tuple[Outcome, ...] = ("tp", "fn", "fp", "tn")
STARTING_VALUE = Caveat(
    "starting-preference",
    "Nobody has stated the costs",
    "The cost ratio is only Cutline's starting value, taken from how common the outcome is. "
    "Every net benefit here rests on it.",
)
POOLING = Caveat(
    "pooled-groups",
    "Small groups are hidden",
    f"Groups of under {SMALLEST} people are counted together as “{POOLED}”, with as many of the "
    "next smallest as it takes to hide them. Criteria and warnings see that pool, and not the "
    "groups in it.",
)


@cached
def exhibits_of(decision: Decision) -> Exhibits:
    counts = matrix(decision)
    warnings = [STARTING_VALUE] * decision.choice.step.starting
    warnings += _unmet_criteria(decision)
    warnings += caveats(decision)
    return Exhibits(
        sentences={key: text for key, text in _sentences(decision).items() if text},
        drafted=drafted_sentences(decision),
        tallies=tuple(OutcomeCount(key, counts.counts[key], counts.names[key]) for key in IN_ORDER),
        warnings=(*warnings, *[POOLING] * is_pooled(decision)),
        tables=_tables(decision),
        figures=_figures(decision),
    )


def _unmet_criteria(decision: Decision) -> list[Caveat]:
    """The drafted justification says so too, but an author may have replaced it."""
    base = base_of(decision.analysis)
    texts = [
        f"{comparison_tables.criterion_text(each.criterion, base)}: {each.status}."
        for each in decision.findings
        if each.status != "met"
    ]
    title = "Not every acceptance criterion is met"
    return [Caveat("criteria-not-met", title, " ".join(texts))] if texts else []


def _sentences(decision: Decision) -> dict[str, str]:
    analysis, words, choice = decision.analysis, words_of(decision), decision.choice
    stated, span = choice.step.preference, choice.step.plausible
    recalibrated = decision.cutoff.definition.recalibrates
    return {
        "headline": sentences.headline(decision),
        "exact_rule": sentences.exact_rule(decision),
        "rule": sentences.rule_title(decision.cutoff.rule),
        "data": "; ".join(sentences.data_summary(analysis, words)),
        "follow_up": description_of(analysis).note,
        "per": words("{per} {people}", per=per(analysis)),
        "counts": matrix(decision).description,
        "against_practice": _against_practice(decision),
        "preference": sentences.preference_sentence(stated, words) if stated else "",
        "range": " to ".join(numbers.ratio(end.ratio) for end in span or ()),
        "elicitation": " ".join(elicitation.elicitation_sentences(choice)),
        "expected_cost": elicitation.expected_cost_sentence(decision),
        "calibration": sentences.calibration_at_cutoff(decision),
        "recalibration": sentences.recalibration_note(analysis.choosing.models[0]) * recalibrated,
        "candidates": candidate_summary(decision),
        "gap": cutoff_tables.gap_explanation(decision),
        "guide": measure_tables.guide(decision) if stated else "",
    }


def _against_practice(decision: Decision) -> str:
    current, analysis = decision.current_practice, decision.analysis
    if current is None:
        return ""
    change = difference_in_people(
        decision.point.shares, current.shares, base_of(analysis), words_of(decision)
    )
    name = sentences.policy_name(decision, current)
    return f"The model against current practice ({name}), {per(analysis)}: {change}."


def _consequences(decision: Decision) -> Table:
    """The model beside every policy that needs no model. A row's key is its policy's kind."""
    analysis, words, comparison = decision.analysis, words_of(decision), decision.comparison
    base, names, shares = base_of(analysis), outcome_names(words), decision.point.shares
    policies = comparison.policies if comparison else ()
    policies = policies or (
        Competitor(analysis.primary.name, "model", shares, math.nan),
        Competitor("everyone", "everyone", shares.everyone(), math.nan),
        Competitor("no one", "no one", shares.with_rates(0, 1), math.nan),
    )
    rows = []
    for policy in [policies[0], *(each for each in policies if each.kind != "model")]:
        name = words.policy(policy.name, policy.kind)
        name = name if policy.kind == "comparator" else capital(name)
        note = "current practice" if policy is decision.current_practice else ""
        counts = cell_texts(policy.shares, base)
        cells = [Cell("The model at this cut-off" if policy.kind == "model" else name, note)]
        cells += [Cell(counts[key]) for key in IN_ORDER]
        if comparison is not None and policy.kind == "no one":
            cells.append(Cell("0"))
        elif comparison is not None:
            cells.append(
                measure_tables.estimate_cell(comparison.net_benefit(policy), "per base", base)
            )
        rows.append(Row(tuple(cells), key=policy.kind))
    columns = [Column("Policy", 3), *(Column(capital(names[key]), 1.15) for key in IN_ORDER)]
    note = ""
    if comparison is not None:
        columns.append(Column("Net benefit", 2))
        note = words(
            "Net benefit is the {cases} found less the {alarms}, weighed by the cost ratio, "
            "with its {interval}. Higher is better.",
            interval=measure_tables.interval_name(decision),
        )
    return Table(f"Policies {per(analysis)}", tuple(columns), tuple(rows), note)


def _tables(decision: Decision) -> dict[str, Table]:
    choice, sweep = decision.choice, sweep_of(decision)
    tables = {"consequences": _consequences(decision)}
    if decision.findings:
        tables["criteria"] = comparison_tables.criteria_table(decision, sweep)
    if decision.groups:
        tables["groups"] = comparison_tables.groups_table(decision)
    tables["measures"] = measure_tables.measures_table(decision, everything=False)
    if len(decision.cutoffs) > 1:
        tables["models"] = comparison_tables.models_table(decision)
    if decision.comparison is not None:
        tables["policies"] = comparison_tables.policies_table(decision, sweep)
        tables["rules"] = cutoff_tables.rules_table(decision)
    if answers := elicitation.elicitation_table(choice):
        tables["elicitation"] = answers
    if choice.stakeholders:
        tables["stakeholders"] = cutoff_tables.stakeholders_table(decision)
    if choice.pinned:
        tables["options"] = cutoff_tables.options_table(decision)
    tables |= zip(("classes", "confusion", "losses"), class_tables(decision), strict=False)
    tables |= zip(("picks", "candidates"), candidate_tables(decision), strict=False)
    return tables


def _figures(decision: Decision) -> dict[str, Picture]:
    words, usual = words_of(decision), frozenset[str]()
    people = round(decision.analysis.reported.totals.n)
    shown = [each for each in plots.PLOTS if each is not plots.DECISION or decision.comparison]
    shown += [candidate_plot.CANDIDATES] * bool(
        decision.analysis.candidates and decision.comparison
    )
    return {
        plot.key: picture_of(
            plot.figure(decision, usual),
            plot.marks(decision, usual),
            words(plot.reading),
            people if plot in plots.PLOTS else None,
        )
        for plot in shown
    }
