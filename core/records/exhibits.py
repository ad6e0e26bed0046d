"""The sentences, tables and plots that a record stores. They depend on the decision alone."""

import math

from cutline.core.caching import cached
from cutline.core.data.caveat import Caveat
from cutline.core.decision.comparing.comparison import Competitor
from cutline.core.decision.decision import Decision
from cutline.core.records.justification import drafted_sentences
from cutline.core.records.privacy.pictures import Picture, picture_of
from cutline.core.records.privacy.pooling import POOLED, SMALLEST, is_pooled
from cutline.core.records.record import Exhibits, OutcomeCount
from cutline.core.report.figures import candidate_plot, plots
from cutline.core.report.tables.all_tables import all_tables
from cutline.core.report.tables.candidate_tables import candidate_summary
from cutline.core.report.tables.criteria_table import criterion_text
from cutline.core.report.tables.cutoff_tables import gap_explanation
from cutline.core.report.tables.measure_tables import estimate_cell, guide
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import elicitation, numbers, people, sentences
from cutline.core.report.text.estimation import data_summary, description_of
from cutline.core.report.text.people import CASES_FIRST, words_of
from cutline.core.report.text.warnings import caveats
from cutline.core.report.text.words import capital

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
    shown = people.matrix(decision)
    warnings = [STARTING_VALUE] * decision.choice.step.starting
    warnings += _unmet_criteria(decision)
    warnings += caveats(decision)
    return Exhibits(
        sentences={key: text for key, text in _sentences(decision).items() if text},
        drafted=drafted_sentences(decision),
        tallies=tuple(
            OutcomeCount(key, shown.counts[key], shown.names[key]) for key in CASES_FIRST
        ),
        warnings=(*warnings, *[POOLING] * is_pooled(decision)),
        tables={"consequences": _consequences(decision), **all_tables(decision)},
        figures=_figures(decision),
    )


def _unmet_criteria(decision: Decision) -> list[Caveat]:
    """A warning, since the author may have deleted this from the drafted justification."""
    base, unmet = words_of(decision).base, [x for x in decision.findings if x.status != "met"]
    texts = [f"{criterion_text(each.criterion, base)}: {each.status}." for each in unmet]
    title = "Not every acceptance criterion is met"
    return [Caveat("criteria-not-met", title, " ".join(texts))] if texts else []


def _sentences(decision: Decision) -> dict[str, str]:
    analysis, words, choice = decision.analysis, words_of(decision), decision.choice
    stated, span = choice.step.preference, choice.step.plausible
    recalibration = sentences.recalibration_note(analysis.choosing.models[0])
    return {
        "headline": sentences.headline(decision),
        "exact_rule": sentences.exact_rule(decision),
        "rule": sentences.rule_in_use(decision),
        "data": "; ".join(data_summary(analysis, words)),
        "follow_up": description_of(analysis).note,
        "per": words("{per} {people}"),
        "counts": people.matrix(decision).description,
        "against_practice": _against_practice(decision),
        "preference": sentences.preference_sentence(stated, words) if stated else "",
        "range": " to ".join(numbers.ratio(end.ratio) for end in span or ()),
        "elicitation": " ".join(elicitation.elicitation_sentences(choice)),
        "expected_cost": elicitation.expected_cost_sentence(decision),
        "calibration": sentences.calibration_at_cutoff(decision),
        "recalibration": recalibration if decision.cutoff.definition.recalibrates else "",
        "candidates": candidate_summary(decision),
        "gap": gap_explanation(decision),
        "guide": guide(decision) if stated else "",
    }


def _against_practice(decision: Decision) -> str:
    current, words = decision.current_practice, words_of(decision)
    if current is None:
        return ""
    return words(
        "The model against current practice ({name}), {per}: {change}.",
        name=words.policy(current.name, current.kind),
        change=people.difference_in_people(decision.point.shares, current.shares, words),
    )


def _consequences(decision: Decision) -> Table:
    """The model beside every policy that needs no model. A row's key is its policy's kind."""
    words, comparison, shares = words_of(decision), decision.comparison, decision.point.shares
    policies = comparison.policies if comparison else ()
    policies = policies or (
        Competitor(decision.analysis.primary.name, "model", shares, math.nan),
        Competitor("everyone", "everyone", shares.everyone(), math.nan),
        Competitor("no one", "no one", shares.with_rates(0, 1), math.nan),
    )
    rows, names = [], people.outcome_names(words)
    for policy in [policies[0], *(each for each in policies if each.kind != "model")]:
        name = words.policy_title(policy.name, policy.kind)
        note = "current practice" if policy is decision.current_practice else ""
        counts = people.cell_texts(policy.shares, words.base)
        cells = [Cell("The model at this cut-off" if policy.kind == "model" else name, note)]
        cells += [Cell(counts[key]) for key in CASES_FIRST]
        if comparison is not None:
            benefit = estimate_cell(comparison.net_benefit(policy), "per base", words.base)
            cells.append(Cell("0") if policy.kind == "no one" else benefit)
        rows.append(Row(tuple(cells), key=policy.kind))
    columns = [Column("Policy", 3), *(Column(capital(names[key]), 1.15) for key in CASES_FIRST)]
    note = ""
    if comparison is not None:
        columns.append(Column("Net benefit", 2))
        note = words(
            "Net benefit is the {cases} found less the {alarms}, weighed by the cost ratio, "
            "with its {interval}. Higher is better."
        )
    return Table(words("Policies {per}"), tuple(columns), tuple(rows), note)


def _figures(decision: Decision) -> dict[str, Picture]:
    words, usual = words_of(decision), frozenset[str]()
    size = round(decision.analysis.reported.totals.n)
    shown = [each for each in plots.PLOTS if each is not plots.DECISION or decision.comparison]
    if decision.analysis.candidates and decision.comparison:
        shown.append(candidate_plot.CANDIDATES)
    return {
        plot.key: picture_of(
            plot.figure(decision, usual),
            plot.marks(decision, usual),
            words(plot.reading),
            size if plot in plots.PLOTS else None,
        )
        for plot in shown
    }
