"""A figure's plot on matplotlib's `Axes`. The window draws the same figures with Qt."""

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox, TransformedBbox

from cutline.core.report.figures.figure import Figure, Marks
from cutline.core.report.figures.logarithmic import drawable, drawable_marks
from cutline.core.report.render.characters import one_line, width_in_ems
from cutline.core.report.render.labels import LabelPlacer, in_view
from cutline.core.report.render.palette import LIGHT, OTHER_STEP

LABEL = "label"  # The `gid` of text inside the plot, which may have to be read over a curve.


def colour_of(role: str) -> str:
    return LIGHT.get(role, LIGHT["ink"])


def draw(ax: Axes, figure: Figure, marks: Marks) -> None:
    """All but the title, note and legend. Labels are placed for the size that `ax` has now."""
    figure = drawable(figure)
    marks = drawable_marks(marks, figure)
    width, height = (round(pixels * 72 / ax.figure.dpi) for pixels in ax.bbox.size)
    for axis, ours, ems in ((ax.xaxis, figure.x, 32), (ax.yaxis, figure.y, 23)):
        ticks = dict(ours.ticks(6))
        axis.set_ticks(list(ticks), list(ticks.values()))
        axis.set_label_text(one_line(ours.label, ems), parse_math=False)
    ax.set(xlim=(figure.x.low, figure.x.high), ylim=(figure.y.low, figure.y.high))
    _curves(ax, figure, marks, width)
    _markers(ax, figure, marks, width, height)


def _curves(ax: Axes, figure: Figure, marks: Marks, width: int) -> None:
    if marks.span is not None:
        ax.axvspan(*marks.span, color=LIGHT["accent_soft"], lw=0, zorder=0)
    for band in figure.bands:
        ax.fill_between(band.x, band.low, band.high, color=colour_of(band.colour), alpha=0.16, lw=0)
    for bars in figure.bars:  # As one collection, parted by NaN: `ax.bar` is slow.
        gaps = np.array([0.5, -0.5, np.nan]) * (figure.x.high - figure.x.low) / width
        x = np.column_stack([bars.edges[:-1], bars.edges[1:], bars.edges[1:]]) + gaps
        # Stored tops are rounded, so an empty bar would otherwise show as a hairline.
        x[abs(bars.tops - bars.base) < (figure.y.high - figure.y.low) / 1000] = np.nan
        ax.fill_between(x.ravel(), bars.tops.repeat(3), bars.base, fc=colour_of(bars.colour), lw=0)
    padded = TransformedBbox(Bbox.unit().padded(1 / width), ax.transAxes)  # For lines on an edge.
    for line in figure.lines:
        (drawn,) = ax.plot(*in_view(line, figure.x, width), color=colour_of(line.colour))
        drawn.set(lw=0.9 * line.width, ls=(0, (5, 3.5)) if line.dashed else "-", clip_box=padded)
    if marks.guide:
        ax.plot(*np.transpose(marks.guide), color=LIGHT["accent"], lw=0.9)
    if marks.vertical is not None:
        ax.axvline(marks.vertical, color=LIGHT["accent"], lw=1.1, solid_capstyle="butt")


def _markers(ax: Axes, figure: Figure, marks: Marks, width: int, height: int) -> None:
    em = rcParams["font.size"]

    def size_of(text: str) -> tuple[float, float]:
        return em * width_in_ems(one_line(text)), 1.25 * em

    def mark(x: float, y: float, role: str, size: float) -> bool:
        """Draw a marker whole, even on the plot's edge, unless it is out of view."""
        across, down = placer.pixels(x, y)
        if is_visible := bool(-1 <= across <= width + 1 and -1 <= down <= height + 1):
            fill, edge = ("w", colour_of(role)) if role == OTHER_STEP else (colour_of(role), "w")
            ax.plot(x, y, "o", c=fill, ms=size, mec=edge, mew=1.2, clip_on=False)
        return is_visible

    placer = LabelPlacer(figure, width, height, size_of, marks.vertical)
    for dots in figure.dots:
        if dots.low is not None and dots.high is not None:
            ax.vlines(dots.x, dots.low, dots.high, color=colour_of(dots.colour), lw=1, zorder=1.5)
        for x, y in zip(dots.x, dots.y, strict=True):
            mark(x, y, dots.colour, 7.2)
    labels = list(placer.labels)
    for spot, size, gap in [*((spot, 8.4, 8) for spot in marks.others), (marks.point, 11, 9)]:
        if spot and mark(spot.x, spot.y, spot.colour, size) and spot.label:
            others = labels[len(placer.labels) :]
            labels.append(placer.beside(spot.x, spot.y, spot.label, spot.colour, gap, (), others))
    for label in labels:
        x, y = (label.left + label.width / 2) / width, 1 - (label.top + em) / height
        text = ax.text(x, y, one_line(label.text), transform=ax.transAxes, parse_math=False)
        text.set(color=colour_of(label.colour), ha="center", gid=LABEL)
