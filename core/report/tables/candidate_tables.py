"""Many candidates: what each metric picks, what that costs, and the whole ranking."""

import math

import numpy as np

from cutline.core.caching import cached
from cutline.core.data.estimate import Estimate
from cutline.core.decision.comparing.candidate_cutoffs import rule_for
from cutline.core.decision.comparing.candidates import Pick, Standings, standings_of
from cutline.core.decision.decision import Decision
from cutline.core.evidence.candidates import METRICS, NET_BENEFIT, CandidateSet, Metric, Ranking
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import base_of, per, words_of
from cutline.core.report.text.words import capital

_NONE = Cell(numbers.UNDEFINED, colour="muted")


def selection_metric(decision: Decision) -> Metric | None:
    """What picked the primary model. None if it was named."""
    return METRICS.get(decision.analysis.cohort.origin.options.select_by or "")


def candidate_tables(decision: Decision) -> tuple[Table, ...]:
    """Empty without candidates, and while pending. Rows have a candidate's name as the key."""
    standings = standings_of(decision)
    if standings is None:
        return ()
    return _picks_table(decision, standings), _ranking_table(decision, standings)


def candidate_summary(decision: Decision) -> str:
    """Empty without candidates."""
    if not decision.analysis.cohort.candidates:
        return ""
    standings = standings_of(decision)
    if standings is None:
        return f"{_primary_sentence(decision, None)} The ranking is being worked out."
    parts = _primary_sentence(decision, standings), _gap_sentence(decision, standings)
    return " ".join(filter(None, (*parts, optimism_sentence(decision))))


def _chosen_on(decision: Decision) -> str:
    analysis = decision.analysis
    return f" on “{analysis.cohort.origin.options.choose_on}”" if analysis.is_split else ""


def _reported_on(decision: Decision) -> str:
    analysis = decision.analysis
    return f" on “{analysis.cohort.origin.options.report_on}”" if analysis.is_split else ""


def _primary_sentence(decision: Decision, standings: Standings | None) -> str:
    name, metric = decision.analysis.primary.name, selection_metric(decision)
    number = len(decision.analysis.cohort.candidates)
    if metric is None:
        return f"The model, {name}, was named rather than picked from the {number} candidates."
    text = f"{name} was picked from {number} candidates by {metric.name}{_chosen_on(decision)}"
    for ranking in standings.rankings if standings else ():
        if standings and ranking.metric is metric and ranking.pick is not None:
            moved = standings.candidates.names[ranking.pick] != name
            text += ", under earlier settings" * moved
    return f"{text}."


def _gap_sentence(decision: Decision, standings: Standings) -> str:
    if standings.chosen is None or standings.chosen.pick is None:
        return standings.problem
    names, best = standings.candidates.names, standings.chosen.pick
    usable = [each for each in standings.picks[:-1] if each.index is not None]
    pick = next((each for each in usable if each.metric is selection_metric(decision)), usable[0])
    assert pick.index is not None
    proxy, agreement = pick.metric.name, ""
    if not math.isnan(pick.agreement):
        agreement = f" The two rankings agree at {numbers.fixed(pick.agreement, 2)} (1 is fully)."
    if pick.index == best:
        return f"At these costs, net benefit and {proxy} both pick {names[best]}.{agreement}"
    text = f"At these costs, net benefit picks {names[best]}, and {proxy} {names[pick.index]}"
    if math.isnan(pick.cost.value):
        return f"{text}, for which the rule finds no cut-off.{agreement}"
    cost = pick.cost
    if cost.value < 0:
        cost = Estimate(-cost.value, -cost.high, -cost.low)
    return words_of(decision)(
        "{text}, which is worth {amount} {fewer} {cases} found {per}{rows}{doubt}.{agreement}",
        text=text,
        amount=numbers.estimate_of(cost, "per base", base_of(decision.analysis)),
        fewer="more" if pick.cost.value < 0 else "fewer",
        per=per(decision.analysis),
        rows=_reported_on(decision),
        doubt=": too close to call" * (cost.low <= 0),
        agreement=agreement,
    )


def optimism_sentence(decision: Decision) -> str:
    """Empty with a split. During a drag it gives no figure, which would take too long."""
    if decision.analysis.is_split:
        return ""
    standings = None if decision.approximate else standings_of(decision)
    optimism = standings.optimism * base_of(decision.analysis) if standings else math.nan
    text = "Candidates are picked and judged on the same rows, which flatters the best"
    if math.isnan(optimism):
        return f"{text}."
    size = "under 0.1" if optimism < 0.1 else f"about {numbers.amount(optimism)}"
    return f"{text} net benefit by {size} {per(decision.analysis)}."


def _tau(value: float) -> Cell:
    return _NONE if math.isnan(value) else Cell(numbers.fixed(value, 2))


def _pick_row(decision: Decision, standings: Standings, pick: Pick) -> Row:
    base, reported = base_of(decision.analysis), standings.reported
    name = "" if pick.index is None else standings.candidates.names[pick.index]
    cells = [Cell(capital(pick.metric.name)), Cell(name) if name else Cell(note="all infinite")]
    if reported is not None and standings.chosen is not None:
        cost = Cell(
            numbers.amount(pick.cost.value * base),
            numbers.interval_of(pick.cost, "per base", base),
            "bad" if pick.cost.low > 0 else "ink",
        )
        if pick.index == standings.chosen.pick:
            cost = Cell(note="" if pick.metric is NET_BENEFIT else "the same pick")
        benefit = math.nan if pick.index is None else float(reported.values[pick.index])
        cells += [Cell(numbers.amount(benefit * base)), cost, _tau(pick.agreement)]
        cells += [_tau(pick.agreement_reported)] * decision.analysis.is_split
    selected = pick.metric is selection_metric(decision) and name == decision.analysis.primary.name
    return Row(tuple(cells), "chosen" if selected else "plain", name)


def _picks_table(decision: Decision, standings: Standings) -> Table:
    analysis, reported_on = decision.analysis, _reported_on(decision)
    columns = [Column("Selecting by", 1.7), Column(f"Picks{_chosen_on(decision)}", 1.6)]
    notes = [standings.problem]
    if standings.reported is not None:
        columns += [
            Column(f"Net benefit{reported_on}", 1.3),
            Column("Cost of this pick", 1.9),
            Column("Rank agreement", 1.2),
        ]
        columns += [Column(f"Agreement{reported_on}", 1.3)] * analysis.is_split
        level = numbers.threshold(analysis.settings.confidence, True)
        notes = [
            f"The cost is the net benefit given up {per(analysis)} against the net-benefit pick"
            f"{reported_on}, with a paired {level} interval. Agreement is Kendall's tau-b with "
            "net benefit: 1 is the same order, 0 none and −1 the reverse.",
            "Without a split, chance alone makes the costs look larger." * (not analysis.is_split),
        ]
    notes.append("A tie goes to the earlier candidate.")
    rows = tuple(_pick_row(decision, standings, pick) for pick in standings.picks)
    return Table("What each metric picks", tuple(columns), rows, " ".join(filter(None, notes)))


def _cells(ranking: Ranking, texts: list[str]) -> list[Cell]:
    return [
        _NONE if math.isnan(place) else Cell(text, f"#{place:.0f}", "good" if place == 1 else "ink")
        for text, place in zip(texts, ranking.places.tolist(), strict=True)
    ]


@cached
def _fixed_cells(candidate_set: CandidateSet) -> list[tuple[Cell, ...]]:
    columns = [
        _cells(each, [numbers.fixed(value, 4) for value in each.values.tolist()])
        for each in candidate_set.proxies
    ]
    return list(zip(map(Cell, candidate_set.scores.names), *columns, strict=True))


def _ranking_notes(decision: Decision, standings: Standings) -> str:
    candidate_set, analysis = standings.candidates.choosing, decision.analysis
    notes = [f"Measured{_chosen_on(decision)}, unless the heading says otherwise."]
    notes *= analysis.is_split
    if candidate_set.scores.units[0].is_risk:
        notes.append("Accuracy and F1 flag at a risk of 50% or more, as training loops do.")
    else:
        notes.append("Log loss, Brier score, accuracy and F1 need risks, and these are raw scores.")
    if standings.levels is not None:
        rule = rule_for(candidate_set, decision.choice)
        notes.append(f"Net benefit is {per(analysis)}, each at its own cut-off by the rule {rule}.")
        if lacking := int(np.isnan(standings.levels).sum()):
            notes.append(f"That rule finds no cut-off for {lacking} of them.")
    return " ".join(filter(None, [*notes, description_of(analysis).candidates_note]))


def _ranking_table(decision: Decision, standings: Standings) -> Table:
    names, base = standings.candidates.names, base_of(decision.analysis)
    benefits = [each for each in dict.fromkeys((standings.chosen, standings.reported)) if each]
    moving = [
        _cells(each, [f"{x:,.1f}".replace("-", "−") for x in (each.values * base).tolist()])
        for each in benefits
    ]
    fixed, primary = _fixed_cells(standings.candidates.choosing), decision.analysis.primary.name
    order = (
        np.argsort(benefits[0].places, kind="stable").tolist() if benefits else range(len(names))
    )
    rows = tuple(
        Row(
            (*fixed[index], *[column[index] for column in moving]),
            "chosen" if names[index] == primary else "plain",
            names[index],
        )
        for index in order
    )
    titles = [capital(each.metric.name) for each in standings.rankings]
    titles += [f"Net benefit{_reported_on(decision)}"] * (len(benefits) > 1)
    columns = (Column("Candidate", 1.2), *map(Column, titles))
    return Table("Every candidate", columns, rows, _ranking_notes(decision, standings))
