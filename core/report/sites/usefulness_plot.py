"""The chance that the rule is useful at a new site, across cost ratios."""

import math
from dataclasses import replace

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.ratio_sweep import suited_ratios, sweep_key
from cutline.core.decision.decision import Decision, decide
from cutline.core.decision.sites.results import Sites, sites_of
from cutline.core.errors import CutlineError
from cutline.core.evidence.analysis import Analysis
from cutline.core.policy.preference import Preference
from cutline.core.report.figures.figure import Axis, Figure, Line, Marks, Spot
from cutline.core.report.figures.plots import Plot, PlotOptions
from cutline.core.report.render.palette import model_colour
from cutline.core.report.sites.sentences import at_stated_prevalence, site_noun
from cutline.core.report.text import numbers
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import joined

PER_DECADE = 16


def _follows_costs(decision: Decision) -> bool:
    """A pathway, or a cut-off under a capacity, would take too long to find at every ratio."""
    is_slow = decision.found or decision.choice.capacity
    return decision.cutoff.definition.basis == "preference" and not is_slow


def _decades(decision: Decision) -> tuple[int, int]:
    ends = [*suited_ratios(decision.analysis.reported.prevalence), decision.ratio]
    powers = [math.log10(each) for each in ends if not math.isnan(each)]
    return math.floor(min(powers) + 1e-9), math.ceil(max(powers) - 1e-9)


def _ratios(decades: tuple[int, int]) -> Floats:
    return np.logspace(*decades, (decades[1] - decades[0]) * PER_DECADE + 1)


@cached
def _chance(analysis: Analysis, choice: Choice, ratio: float) -> float:
    try:
        sites = sites_of(decide(analysis, choice.preferring(Preference.near_ratio(ratio))))
    except CutlineError:
        return math.nan
    return sites.chance_useful if sites else math.nan


def _drawn(analysis: Analysis, site: str, decades: tuple[int, int], chances: list[float]) -> Figure:
    line = Line(_ratios(decades), np.array(chances), model_colour(analysis))
    return Figure(
        f"Will it help at a new {site}?",
        "" if np.isfinite(line.y).any() else f"This takes three {site}s",
        Axis("Cost ratio", 10.0 ** decades[0], 10.0 ** decades[1], log=True),
        Axis("Chance that it helps", -0.02, 1.06, percent=True),
        (line,),
    )


@cached
def _following(analysis: Analysis, choice: Choice, site: str, decades: tuple[int, int]) -> Figure:
    chances = [_chance(analysis, choice, ratio) for ratio in _ratios(decades).tolist()]
    return _drawn(analysis, site, decades, chances)


@cached
def _held_still(sites: Sites, analysis: Analysis, site: str, decades: tuple[int, int]) -> Figure:
    return _drawn(analysis, site, decades, list(map(sites.chance_at, _ratios(decades).tolist())))


@cached
def _pending(analysis: Analysis, site: str, decades: tuple[int, int]) -> Figure:
    empty = _drawn(analysis, site, decades, [math.nan] * len(_ratios(decades)))
    return replace(empty, note=numbers.PENDING)


def figure(decision: Decision, options: PlotOptions) -> Figure:
    analysis, site, decades = decision.analysis, site_noun(decision), _decades(decision)
    if analysis.strata and _follows_costs(decision):
        return _following(analysis, sweep_key(decision.choice), site, decades)
    sites = sites_of(decision)
    return (
        _held_still(sites, analysis, site, decades) if sites else _pending(analysis, site, decades)
    )


def marks(decision: Decision, options: PlotOptions) -> Marks:
    if math.isnan(decision.ratio):
        return Marks(summary="No costs are stated, so no ratio is marked")
    if (sites := sites_of(decision)) is None or math.isnan(sites.chance_useful):
        return Marks(vertical=decision.ratio, summary="The chance is not known")
    chance = numbers.chance(sites.chance_useful)
    summary = f"The chance is {chance} at a cost ratio of {numbers.ratio(decision.ratio)}"
    spot = Spot(decision.ratio, sites.chance_useful, label=chance)
    return Marks(spot, decision.ratio, summary=summary)


def _reading(decision: Decision, drawn: Figure, marked: Marks) -> str:
    can_act = decision.can_act_on_all
    return words_of(decision)(
        joined(
            "The chance that the rule beats {others} at a new {site}{where}.",
            "Acting on everyone is beyond the capacity." * (not can_act),
            "Further right, a missed {case} counts for more.",
            "The cut-off moves with the costs."
            if _follows_costs(decision)
            else "The rule is held as it is.",
            "The marker is at our costs." * (marked.point is not None),
        ),
        others="both acting on everyone and on no one" if can_act else "acting on no one",
        site=site_noun(decision),
        where=at_stated_prevalence(decision),
    )


USEFULNESS = Plot("usefulness", figure, marks, _reading)
