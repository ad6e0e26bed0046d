"""A proxy metric and net benefit along the candidates' order, to show where they disagree."""

import math

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.decision.comparing.candidates import standings_of
from cutline.core.decision.decision import Decision
from cutline.core.evidence.analysis import Analysis
from cutline.core.evidence.candidates import PROXIES, Ranking
from cutline.core.report.figures import readings
from cutline.core.report.figures.figure import Axis, Figure, Key, Line, Marks, Spot
from cutline.core.report.figures.plots import Plot, PlotOptions
from cutline.core.report.render.palette import model_colour
from cutline.core.report.text.quantities import selection_metric
from cutline.core.report.text.words import capital

OPTIONS = {metric.key: capital(metric.name) for metric in PROXIES}
FLOOR = 0.1
"""The share of the candidates that is clipped to 0, so that the worst do not set the scale."""


def _proxy(decision: Decision, options: PlotOptions) -> Ranking | None:
    """The one asked for, else the one that picked the model, else the first that there is."""
    candidates = decision.analysis.candidates
    if candidates is None:
        return None
    usable = [each for each in candidates.choosing.proxies if each.pick is not None]
    asked = [each for each in usable if each.metric.key in options]
    selecting = [each for each in usable if each.metric is selection_metric(decision)]
    return (*asked, *selecting, *usable)[0]


def heights(ranking: Ranking) -> Floats:
    """1 for the best candidate, down to 0 for the worst tenth."""
    merits = ranking.metric.sign * ranking.values
    finite = np.sort(merits[np.isfinite(merits)])
    low, high = finite[int(FLOOR * len(finite))], finite[-1]
    if high - low <= 1e-12:
        return np.where(np.isnan(merits), np.nan, ranking.places == 1)
    return np.asarray(((merits - low) / (high - low)).clip(0))


@cached
def _figure(analysis: Analysis, proxy: Ranking | None) -> Figure:
    candidates, title = analysis.cohort.candidates, "Proxy and decision"
    label = f"Candidates in order, {candidates[0].name} to {candidates[-1].name}"
    x = Axis(label, 0.5, len(candidates) + 0.5)
    y = Axis("From worst to best", 0, 1.12, percent=True)
    if proxy is None:
        return Figure(title, "Ranking the candidates…", x, y)
    note = f"Both on “{analysis.cohort.origin.options.choose_on}”" if analysis.is_split else ""
    question = "Do they pick the same candidate?"
    line = Line(np.arange(1.0, len(candidates) + 1), heights(proxy), model_colour(analysis))
    legend = Key(proxy.metric.name, line.colour), Key("net benefit", "accent")
    return Figure(title, note, x, y, (line,), legend=legend, question=question)


def figure(decision: Decision, options: PlotOptions) -> Figure:
    return _figure(decision.analysis, _proxy(decision, options))


def marks(decision: Decision, options: PlotOptions) -> Marks:
    standings, proxy = standings_of(decision), _proxy(decision, options)
    if standings is None or proxy is None or proxy.pick is None:
        return Marks(summary="The candidates are being ranked")
    names, benefit = standings.candidates.names, standings.chosen
    metric, picked = capital(proxy.metric.name), names[proxy.pick]
    by_proxy = Spot(proxy.pick + 1, 1, model_colour(decision.analysis), picked)
    if benefit is None or benefit.pick is None:
        return Marks(others=(by_proxy,), summary=f"{metric} picks {picked}. {standings.problem}")
    along = enumerate(heights(benefit).tolist(), start=1)
    same, best = benefit.pick == proxy.pick, names[benefit.pick]
    return Marks(
        Spot(benefit.pick + 1, 1, label=f"both: {best}" if same else best),
        guide=tuple((float(x), y) for x, y in along if not math.isnan(y)),
        others=() if same else (by_proxy,),
        summary=f"{metric} picks {picked}, and net benefit picks {best}",
    )


CANDIDATES = Plot(
    "candidates",
    figure,
    marks,
    readings.candidates,
    OPTIONS,
    frozenset(OPTIONS),
)
