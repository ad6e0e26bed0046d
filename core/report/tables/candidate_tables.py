"""Many candidates: what each metric picks, what that costs, and the whole ranking."""

import math

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.estimate import Estimate
from cutline.core.decision.comparing.candidate_cutoffs import rule_for
from cutline.core.decision.comparing.candidates import Pick, Standings, standings_of
from cutline.core.decision.decision import Decision
from cutline.core.evidence.candidates import NET_BENEFIT, CandidateSet, Ranking
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import words_of
from cutline.core.report.text.quantities import selection_metric
from cutline.core.report.text.words import capital, joined, listed

_NONE = Cell(numbers.UNDEFINED, colour="muted")
_BOTH_PICK = "At these costs, net benefit and {proxy} both pick {best}."
_NO_CUTOFF = (
    "At these costs, net benefit picks {best}, and {proxy} {other}, "
    "for which the rule finds no cut-off."
)
_CLEAR_GAP = "At these costs, net benefit picks {best}, and {proxy} {other}, which is worth {gap}."
_UNCLEAR_GAP = (
    "At these costs, net benefit picks {best}, and {proxy} {other}, which is worth {gap}: "
    "too close to call."
)


def candidate_tables(decision: Decision) -> tuple[Table, ...]:
    """Empty without candidates, and until they are ranked. A row's key is a candidate's name."""
    standings = standings_of(decision)
    if standings is None:
        return ()
    return _picks_table(decision, standings), _ranking_table(decision, standings)


def candidate_summary(decision: Decision) -> str:
    """Empty without candidates."""
    if not decision.analysis.cohort.candidates:
        return ""
    standings = standings_of(decision)
    primary = _primary_sentence(decision)
    if standings is None:
        return joined(primary, "The ranking is being worked out.")
    simpler = simpler_rule_sentence(decision)
    return joined(
        primary, _gap_sentences(decision, standings), simpler, optimism_sentence(decision)
    )


def simpler_rule_sentence(decision: Decision) -> str:
    """Empty unless the candidates' net benefits are under a simpler rule than the decision's."""
    standings, choice = standings_of(decision), decision.choice
    if standings is None or standings.levels is None:
        return ""
    rule = choice.step.rule
    passed_over = {
        "the pathway": choice.pathway,
        "the groups": choice.by or (rule and rule.grouping),
        "the rounding": choice.round_to,
        "the capacity": not decision.can_act_on_all,
    }
    if not (names := [name for name, applies in passed_over.items() if applies]):
        return ""
    return (
        f"The candidates' net benefits take no account of {listed(names, 'or')}, so under the "
        "whole rule their figures can differ, and so can their order."
    )


def _chosen_on(decision: Decision, noun: str) -> str:
    """As in "AUROC on “train”". Without a split, just the noun."""
    analysis = decision.analysis
    return f"{noun} on “{analysis.cohort.origin.options.choose_on}”" if analysis.is_split else noun


def _reported_on(decision: Decision, noun: str) -> str:
    analysis = decision.analysis
    return f"{noun} on “{analysis.cohort.origin.options.report_on}”" if analysis.is_split else noun


def _primary_sentence(decision: Decision) -> str:
    name, metric = decision.analysis.primary.name, selection_metric(decision)
    number = len(decision.analysis.cohort.candidates)
    if metric is None:
        return f"The model, {name}, was named rather than picked from the {number} candidates."
    by = _chosen_on(decision, metric.name)
    return f"{name} was picked from {number} candidates by {by}{when_picked(decision)}."


def when_picked(decision: Decision) -> str:
    """The clause ", under earlier settings", if its metric would pick another model now."""
    standings, metric = standings_of(decision), selection_metric(decision)
    if standings is None:
        return ""
    pick = next((each.pick for each in standings.rankings if each.metric is metric), None)
    is_same = pick is None or standings.candidates.names[pick] == decision.analysis.primary.name
    return "" if is_same else ", under earlier settings"


def _gap_sentences(decision: Decision, standings: Standings) -> str:
    """How the pick by net benefit compares with the pick by the selection metric."""
    if standings.chosen is None or standings.chosen.pick is None:
        return standings.problem
    words, names, best = words_of(decision), standings.candidates.names, standings.chosen.pick
    usable = [each for each in standings.picks[:-1] if each.index is not None]
    pick = next((each for each in usable if each.metric is selection_metric(decision)), usable[0])
    assert pick.index is not None
    cost, worth = pick.cost, "{size} fewer {cases} found {per}"
    if cost.value < 0:
        cost = Estimate(-cost.value, -cost.high, -cost.low)
        worth = "{size} more {cases} found {per}"
    size = numbers.estimate_of(cost, "per base", words.base)
    gap = _reported_on(decision, words(worth, size=size))
    template = _UNCLEAR_GAP if cost.low <= 0 else _CLEAR_GAP
    if pick.index == best:
        template = _BOTH_PICK
    elif math.isnan(cost.value):
        template = _NO_CUTOFF
    proxy, other = pick.metric.name, names[pick.index]
    picks = words(template, best=names[best], proxy=proxy, other=other, gap=gap)
    agreement = f"The two rankings agree at {numbers.fixed(pick.agreement, 2)} (1 is fully)."
    return picks if math.isnan(pick.agreement) else joined(picks, agreement)


def optimism_sentence(decision: Decision) -> str:
    """Empty with a split. During a drag it gives no figure, which would take too long."""
    if decision.analysis.is_split:
        return ""
    standings, words = None if decision.approximate else standings_of(decision), words_of(decision)
    if standings is None or math.isnan(standings.optimism):
        return "Candidates are picked and judged on the same rows, which flatters the best."
    return words(
        "Candidates are picked and judged on the same rows, which flatters the best net benefit "
        "by {size} {per}.",
        size=numbers.rough_amount(standings.optimism * words.base),
    )


def _tau(value: float) -> Cell:
    return _NONE if math.isnan(value) else Cell(numbers.fixed(value, 2))


def _pick_row(decision: Decision, standings: Standings, pick: Pick) -> Row:
    words, reported = words_of(decision), standings.reported
    name = "" if pick.index is None else standings.candidates.names[pick.index]
    cells = [Cell(capital(pick.metric.name)), Cell(name) if name else Cell(note="all infinite")]
    if reported is not None and standings.chosen is not None:
        cost = Cell(
            words.amount(pick.cost.value),
            numbers.interval_of(pick.cost, "per base", words.base),
            "bad" if pick.cost.low > 0 else "ink",
        )
        if pick.index == standings.chosen.pick:
            cost = Cell(note="" if pick.metric is NET_BENEFIT else "the same pick")
        benefit = math.nan if pick.index is None else float(reported.values[pick.index])
        cells += [Cell(words.amount(benefit)), cost, _tau(pick.agreement)]
        cells += [_tau(pick.agreement_reported)] * decision.analysis.is_split
    selected = pick.metric is selection_metric(decision) and name == decision.analysis.primary.name
    return Row(tuple(cells), "chosen" if selected else "plain", name)


def _picks_table(decision: Decision, standings: Standings) -> Table:
    words, is_split = words_of(decision), decision.analysis.is_split
    columns = [Column("Selecting by", 1.7), Column(_chosen_on(decision, "Picks"), 1.6)]
    notes = [standings.problem]
    if standings.reported is not None:
        benefit = Column(_reported_on(decision, "Net benefit"), 1.3)
        columns += [benefit, Column("Cost of this pick", 1.9), Column("Rank agreement", 1.2)]
        columns += [Column(_reported_on(decision, "Agreement"), 1.3)] * is_split
        notes = [
            words(
                "The cost is the net benefit given up {per} against {best}, with its "
                "{interval}. Agreement (Kendall's tau-b) is 1 if a metric puts the candidates in "
                "the same order as net benefit does, 0 if the orders are unrelated and −1 if they "
                "are reversed.",
                best=_reported_on(decision, "the net-benefit pick"),
            ),
            ""
            if is_split
            else "No data were held back, so chance alone makes the costs look larger.",
        ]
    note = joined(*notes, "A tie goes to the earlier candidate.")
    rows = tuple(_pick_row(decision, standings, pick) for pick in standings.picks)
    return Table("What each metric picks", tuple(columns), rows, note)


def _cells(ranking: Ranking, texts: list[str]) -> list[Cell]:
    return [
        _NONE if math.isnan(place) else Cell(text, f"#{place:.0f}", "good" if place == 1 else "ink")
        for text, place in zip(texts, ranking.places.tolist(), strict=True)
    ]


@cached
def _proxy_cells(candidate_set: CandidateSet) -> list[tuple[Cell, ...]]:
    """For each candidate, the cells that do not depend on the choice."""
    columns = [
        _cells(each, [numbers.fixed(value, 4) for value in each.values.tolist()])
        for each in candidate_set.proxies
    ]
    return list(zip(map(Cell, candidate_set.scores.names), *columns, strict=True))


def _ranking_notes(decision: Decision, standings: Standings) -> str:
    candidate_set, words, notes = standings.candidates.choosing, words_of(decision), []
    if decision.analysis.is_split:
        notes.append(words("Measured on “{choose_on}”, unless the heading says otherwise."))
    if candidate_set.scores.units[0].is_risk:
        notes.append(
            "Log loss and the Brier score say how far the risks are from the outcomes, so lower is "
            "better. Accuracy and F1 judge a cut-off of 50%, as is usual while a model is trained."
        )
    else:
        notes.append("Log loss, Brier score, accuracy and F1 need risks, and these are raw scores.")
    if standings.levels is not None:
        rule = sentences.rule_title(rule_for(candidate_set, decision.choice))
        template = "Net benefit is {per}, each at its own cut-off by the rule “{rule}”."
        notes.append(words(template, rule=rule))
        notes.append(simpler_rule_sentence(decision))
        if lacking := int(np.isnan(standings.levels).sum()):
            notes.append(f"That rule finds no cut-off for {lacking} of them.")
    return joined(*notes, description_of(decision.analysis).candidates_note)


def _ranking_table(decision: Decision, standings: Standings) -> Table:
    names, base = standings.candidates.names, words_of(decision).base
    benefits = [each for each in dict.fromkeys((standings.chosen, standings.reported)) if each]
    moving = [
        _cells(each, [f"{x:,.1f}".replace("-", "−") for x in (each.values * base).tolist()])
        for each in benefits
    ]
    fixed, primary = _proxy_cells(standings.candidates.choosing), decision.analysis.primary.name
    order = np.argsort(benefits[0].places, kind="stable") if benefits else np.arange(len(names))
    rows = []
    for index in order.tolist():
        cells = (*fixed[index], *[column[index] for column in moving])
        rows.append(Row(cells, "chosen" if names[index] == primary else "plain", names[index]))
    titles = [capital(each.metric.name) for each in standings.rankings]
    titles += [_reported_on(decision, "Net benefit")] * (len(benefits) > 1)
    columns = (Column("Candidate", 1.2), *map(Column, titles))
    return Table("Every candidate", columns, tuple(rows), _ranking_notes(decision, standings))
