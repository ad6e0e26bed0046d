"""A figure on the caller's `Axes`, in whatever matplotlib style is in force.

Models take the next entries of the property cycle, and everything lies in data coordinates. So
limits can be changed afterwards, and several decisions can share one `Axes`.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.ticker import AutoLocator, FuncFormatter

from cutline.core.report.figures.figure import Axis, Figure, Key, Line, Marks, thinned
from cutline.core.report.figures.forests import Forest
from cutline.core.report.figures.legend import curves_of
from cutline.core.report.render.characters import printable
from cutline.core.report.render.palette import OTHER_STEP
from cutline.core.report.tables.forest import span
from cutline.core.report.text import numbers

COLUMNS = 4000
"""A curve with many more points than this is thinned."""
REFERENCE_DASHES = ((0, (1, 1.6)), (0, (7, 2, 1, 2, 1, 2)), (0, (2.5, 2.5)))
TEST_MARKERS = "s^vDP"
Colour = tuple[float, float, float]


def literal(text: str) -> str:
    """Matplotlib reads "$" as mathematics, and leaves a label that starts with "_" out."""
    text = printable(text).replace("\n", " ")
    text = text.replace("$", r"\$") if rcParams["text.parse_math"] else text
    return f" {text}" if text.startswith("_") else text


def _ink(ax: Axes, strength: float = 1.0) -> Colour:
    """The colour of text, faded towards the background."""
    ink, paper = np.array(to_rgb(rcParams["text.color"])), np.array(to_rgb(ax.get_facecolor()))
    red, green, blue = (paper + strength * (ink - paper)).tolist()
    return red, green, blue


def _whole(line: Line) -> tuple[Any, Any]:
    if len(line.x) <= 4 * COLUMNS:
        return line.x, line.y
    return thinned(line, Axis("", float(line.x[0]), float(line.x[-1])), COLUMNS)


def draw(
    ax: Axes, figure: Figure, marks: Marks, models: Sequence[Key], **style: Any
) -> dict[Line, Line2D]:
    """`style` is for the models' curves. Returns what was drawn for each line."""
    earlier, drawn = (ax.get_xlim(), ax.get_ylim()) if ax.has_data() else ((), ()), {}
    before = list(ax.lines)
    colours: dict[str, Any] = {"muted": _ink(ax, 0.6), "tn": _ink(ax, 0.35)}
    for place, (key, own) in enumerate(zip(models, curves_of(figure, models), strict=True)):
        # A model with no curve here still takes its turn, and so keeps its colour in every plot.
        look: dict[str, Any] = {"zorder": 2.5 - place / 100} | style
        (curve,) = ax.plot(*(_whole(own) if own else ([], [])), **look)
        colours.setdefault(key.colour, curve.get_color())
        colours.setdefault("accent", curve.get_color())
        if own:
            curve.set_label(literal(key.label) if np.isfinite(own.y).any() else None)
            drawn[own] = curve

    def colour(role: str) -> Any:
        return colours.get(role, _ink(ax))

    others = [line for line in figure.lines if line not in drawn]
    tests = [line for line in others if line.dashed and line.colour != "muted"]
    for line in others:
        dashes: Any = (0, (4, 2.5)) if line.dashed else "-"
        dashes = REFERENCE_DASHES[tests.index(line) % 3] if line in tests else dashes
        look = {"color": colour(line.colour), "ls": dashes, "lw": 0.6 * rcParams["lines.linewidth"]}
        label, (x, y) = literal(line.label), _whole(line)
        if any(
            old.get_label() == label and not np.array_equal(old.get_ydata(), y) for old in before
        ):
            # Such as "flag everyone", in a study with another prevalence.
            label, look["color"] = literal(f"{line.label} ({models[0].label})"), colour("accent")
        (drawn[line],) = ax.plot(x, y, label=label, marker="", **look)
    _areas(ax, figure, marks, colour)
    _points(ax, figure, marks, colour)
    _axes(ax, figure)
    across, up = (
        [*ends, x.low, x.high] for ends, x in zip(earlier, (figure.x, figure.y), strict=True)
    )
    ax.set(xlim=(min(across), max(across)), ylim=(min(up), max(up)))
    return drawn


def _areas(ax: Axes, figure: Figure, marks: Marks, colour: Any) -> None:
    if marks.span is not None:
        ax.axvspan(*marks.span, color=_ink(ax), alpha=0.06, lw=0, zorder=0)
    for band in figure.bands:
        ax.fill_between(band.x, band.low, band.high, color=colour(band.colour), alpha=0.15, lw=0)
    for bars in figure.bars:
        is_empty = abs(bars.tops - bars.base) < (figure.y.high - figure.y.low) / 1000
        tops, fill = np.where(is_empty, bars.base, bars.tops), colour(bars.colour)
        ax.stairs(tops, bars.edges, baseline=bars.base, fill=True, color=fill, lw=0)


def _points(ax: Axes, figure: Figure, marks: Marks, colour: Any) -> None:
    thin = 0.5 * rcParams["lines.linewidth"]
    for place, dots in enumerate(figure.dots):
        marker = TEST_MARKERS[place % len(TEST_MARKERS)] if dots.label else "o"
        look = {"color": colour(dots.colour), "marker": marker, "ls": "", "zorder": 3}
        ax.plot(dots.x, dots.y, label=literal(dots.label), **look)
        if dots.low is not None and dots.high is not None:
            ax.vlines(dots.x, dots.low, dots.high, color=colour(dots.colour), lw=thin)
    named = next((key.label for key in figure.legend if key.colour == "accent"), "")
    if named and marks.guide:
        along = np.reshape(marks.guide, (-1, 2)).T
        ax.plot(*along, color=_ink(ax), ls="-", marker="", lw=thin, label=literal(named))
    if marks.vertical is not None:
        ax.axvline(marks.vertical, color=_ink(ax, 0.45), lw=thin, ls="-", marker="", zorder=1)
    for spot in filter(None, (*marks.others, marks.point)):
        if 0 <= figure.x.share(spot.x) <= 1 and 0 <= figure.y.share(spot.y) <= 1:
            edge = colour(spot.colour)
            fill = ax.get_facecolor() if spot.colour == OTHER_STEP else edge
            look = {"color": edge, "mfc": fill, "marker": "o", "ls": "", "zorder": 4}
            ax.plot(spot.x, spot.y, label=literal(spot.label), clip_on=False, **look)


class _Above(AutoLocator):
    """No ticks beside the histogram that lies under the plot."""

    def __init__(self, floor: float) -> None:
        super().__init__()
        self._floor = floor

    def tick_values(self, vmin: float, vmax: float) -> Any:
        ticks = np.array(super().tick_values(vmin, vmax))
        return ticks[ticks >= self._floor - 1e-12]


def _short(value: float, _: int) -> str:
    return numbers.short(value) if 1e-3 <= value < 1e5 else f"{value:.0e}".replace("e+0", "e")


def _percent(share: float, _: int) -> str:
    return f"{numbers.short(round(100 * share, 10), 8)}%"


def _axes(ax: Axes, figure: Figure) -> None:
    if figure.x.log:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter(FuncFormatter(_short))
    if figure.y.floor is not None:
        ax.yaxis.set_major_locator(_Above(figure.y.floor))
    for axis, ours in ((ax.xaxis, figure.x), (ax.yaxis, figure.y)):
        axis.set_label_text(literal(ours.label))
        if ours.percent:
            axis.set_major_formatter(FuncFormatter(_percent))


def draw_forest(ax: Axes, forest: Forest, **style: Any) -> None:
    """From the top down. An interval far wider than the others is cut off, and ends in an arrow."""
    entries, places = forest.entries, np.arange(len(forest.entries))
    value, low, high = np.array([list(vars(x.estimate).values()) for x in entries]).T
    left, right = span([x.estimate for x in entries], forest.reference)
    if forest.is_share or forest.measure == "auroc":
        left, right = np.nanmin([left, *low]), np.nanmax([right, *high])
    for end, is_cut, arrow in ((left, low < left, "<"), (right, high > right, ">")):
        ax.plot([end] * is_cut.sum(), places[is_cut], marker=arrow, ls="", color=_ink(ax, 0.55))
    low, high = low.clip(left), high.clip(None, right)
    kinds = np.array([each.kind for each in entries])
    each, pooled, new = kinds == "one", kinds == "average", kinds == "range"
    look: dict[str, Any] = {"marker": "s", "ls": "", "zorder": 3} | style
    (dots,) = ax.plot(value[each], places[each], **look)
    width = rcParams["lines.linewidth"]
    ax.hlines(places[each], low[each], high[each], color=dots.get_color(), lw=0.8 * width)
    ax.hlines(places[pooled], low[pooled], high[pooled], color=_ink(ax), lw=0.8 * width)
    ax.plot(value[pooled], places[pooled], marker="D", ls="", color=_ink(ax), zorder=3)
    ax.hlines(places[new], low[new], high[new], color=_ink(ax, 0.55), lw=3 * width)
    if math.isfinite(forest.reference):
        ax.axvline(forest.reference, color=_ink(ax, 0.5), lw=0.5 * width, ls="--", zorder=1)
    ax.set_yticks(places, [literal(x.name) for x in entries])
    for label, kind in zip(ax.get_yticklabels(), kinds, strict=True):
        label.set_fontweight("bold" if kind == "heading" else label.get_fontweight())
    ax.tick_params(axis="y", length=0)
    margin = 0.04 * (right - left) or 0.05
    ax.set(xlim=(left - margin, right + margin), ylim=(len(entries) - 0.4, -0.6))
    ax.set_xlabel(literal(forest.label))
    if forest.is_share:
        ax.xaxis.set_major_formatter(FuncFormatter(_percent))
