"""The forest plot of the sites, under their mean and the range at a new one."""

import math
from dataclasses import replace

from cutline.core.data.cohort import NOT_RECORDED
from cutline.core.data.estimate import Estimate
from cutline.core.data.small_groups import POOLED
from cutline.core.decision.decision import Decision
from cutline.core.decision.sites.effects import POOLED_MEASURES
from cutline.core.decision.sites.results import Method, Sites, sites_of
from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.report.figures.forests import IDEAL
from cutline.core.report.sites.sentences import against_no_one, site_noun
from cutline.core.report.tables import forest
from cutline.core.report.tables.table import Cell, Column, Row, Table
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.quantities import bounds_on
from cutline.core.report.text.words import capital, joined, listed


def _measure(decision: Decision, sites: Sites, key: str) -> tuple[Column, list[Cell]]:
    summary = sites.summary(key)
    new = summary.at_new_site if summary.at_new_site.has_interval else Estimate()
    estimates = [new, summary.mean, *(each.point.estimate(key) for each in sites.shown)]
    column, cells = forest.forest(decision, key, estimates, IDEAL.get(key, summary.mean.value))
    if new.has_interval:
        # The range is the answer here, and its middle is in the next row.
        form, bounds = MEASURES[key].form, bounds_on(decision, key)
        low, high = (
            numbers.percent(x, bounds=bounds)
            if form == "share"
            else numbers.beside(numbers.fixed(x, 2 if abs(x) < 10 else 0), x, bounds)
            for x in (new.low, new.high)
        )
        text = f"{low.removesuffix('%')}–{high}" if new.low >= 0 else f"{low} to {high}"
        cells[0] = replace(cells[0], text=text, note="", colour="accent")
    elif key == "oe_ratio" and sites.prevalence:
        cells[0] = Cell()
    return column, cells


def _note(decision: Decision, sites: Sites, keys: list[str]) -> str:
    words, site = words_of(decision), site_noun(decision)
    fewer = [
        f"{forest.forest_column(key).title} on {count:,}"
        for key in keys
        if 1 < (count := sites.summary(key).sites) < len(sites.each)
    ]

    is_held_out = bool(sites.held_out) and not math.isnan(sites.chance_useful)

    def by(method: Method) -> str:
        titles = [forest.forest_column(x).title for x in keys if x in sites.pooled_by(method)]
        return listed([each if each.isupper() else each.lower() for each in titles])

    return joined(
        words(
            "The first row is the range in which a new {site}'s true results are likely to lie. "
            "The other figures have their {interval}.",
            site=site,
        ),
        "Observed ÷ expected and the calibration slope are 1 if the risks are right."
        * ("oe_ratio" in keys),
        f"Observed ÷ expected depends on the prevalence, so it has no range for a new {site}."
        * bool("oe_ratio" in keys and sites.prevalence),
        f"Some {site}s cannot give every measure, so the average rests on fewer: {listed(fewer)}."
        * bool(fewer),
        f"In the first two rows, the pool counts as one {site}."
        * any(each.name == POOLED for each in sites.shown),
        f"With so few errors at each {site}, a binomial model was used to pool {by('binomial')}."
        * bool(by("binomial")),
        f"The {site}s agree more closely than chance would explain, so the first two rows are "
        f"widened for {by('truncated')}." * bool(by("truncated")),
        f"Each {site} is judged at the prevalence that it had, and a new one at the stated one."
        * bool(sites.prevalence and decision.comparison),
        against_no_one(decision),
        f"Those whose {site} is not recorded are left out of the first two rows."
        * any(each.name == NOT_RECORDED for each in sites.shown),
        f"The rule was fitted to these data. So the chance that it helps is worked out with each "
        f"{site} at the cut-off that the others give." * is_held_out,
        f"For {sites.not_held_out:,} of them the others give none, so the recorded one is used."
        * bool(is_held_out and sites.not_held_out),
    )


def sites_table(decision: Decision, *, in_full: bool = True) -> Table | None:
    """None without sites, and while a drag waits for them. `in_full` adds the model's measures."""
    if (sites := sites_of(decision)) is None:
        return None
    words, site = words_of(decision), site_noun(decision)
    names = [forest.name_cell(x.name, x.point.sample.size, words) for x in sites.shown]
    summaries = Cell(f"A new {site}", "likely range"), Cell("Average", "random effects" * in_full)
    parts = [(Column(capital(site), 1.7), [*summaries, *names])]
    stated = numbers.threshold(sites.prevalence, True) if sites.prevalence else ""
    if decision.comparison is not None:
        chance = sites.chance_useful
        new = Cell(f"{capital(numbers.chance(chance))} chance", "that it helps")
        verdicts = (forest.verdict_cell(each, words) for each in sites.shown)
        cells = [Cell() if math.isnan(chance) else new, Cell(), *verdicts]
        parts.append((Column("Verdict", 1.7), cells))
    shares = (Cell(numbers.percent(x.point.sample.totals.prevalence)) for x in sites.shown)
    at_new = Cell(stated, "as stated" * bool(stated))
    parts.append((Column(words("With {condition}"), 1.0), [at_new, Cell(), *shares]))
    if sites.has_cutoff:
        found = [Cell(), Cell(), *map(forest.found_cell, sites.shown)]
        parts.append((Column(words("{Cases} found"), 1.45), found))
    keys = [x for x in sites.measures if in_full or POOLED_MEASURES[x].needs_cutoff]
    parts += [_measure(decision, sites, key) for key in keys]
    first, *rows = zip(*(cells for _, cells in parts), strict=True)
    title = f"Each {site}, and what a new one can expect"
    if len(decision.steps) > 1:
        title = words("{title}: who is {participle}", title=title)
    columns = tuple(column for column, _ in parts)
    every = Row(first, "chosen"), *map(Row, rows)
    return Table(title, columns, every, _note(decision, sites, keys), stacked=True)
