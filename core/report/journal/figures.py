"""A plot as a journal's figure: of an exact width, with no caption, and legible in greyscale.

Importing this imports matplotlib, which is slow.
"""
# mypy: allow-untyped-calls

import io
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from cutline.core.errors import CutlineError
from cutline.core.reading.cells.spelling import listed
from cutline.core.report.figures.decision_curve import THRESHOLD
from cutline.core.report.figures.figure import Dots, Figure, Key, Line, Marks
from cutline.core.report.figures.forests import Forest
from cutline.core.report.figures.legend import curves_of
from cutline.core.report.journal.format import FigureFormat
from cutline.core.report.render.characters import printable
from cutline.core.report.render.palette import OTHER_STEP
from cutline.core.report.render.svg import fixed_style  # First, as it imports matplotlib quietly.

# isort: split
import matplotlib.figure
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.ticker import LogLocator
from PIL import Image

from cutline.core.report.journal.direct_labels import add_labels, fitted, labels_of, width_of
from cutline.core.report.render import display
from cutline.core.report.render.axes import colour_of

USUAL_FONTS = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")
"""The last comes with matplotlib."""
DASHES = ("-", (0, (4, 1.4)), (0, (1, 1)), (0, (5, 1.2, 1, 1.2)), "-", (0, (2, 2.4)))
GREYS = ("0", "0.2", "0.1", "0.3", "0.55", "0.45")
"""With `DASHES`, from the primary model on. No two are alike."""
LONE = Key("", "model0")
SHAPE = 0.85
"""A plot's height, over its width."""
WITHOUT_DATES = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def fonts() -> list[str]:
    """Those on this computer, the usual ones first."""
    every = {each.name for each in font_manager.fontManager.ttflist if each.name[0] != "."}
    return [*(name for name in USUAL_FONTS if name in every), *sorted(every - set(USUAL_FONTS))]


def _family(wanted: str | None) -> str:
    known = fonts()
    for name in known:
        if not wanted or name.casefold() == wanted.strip().casefold():
            return name
    raise CutlineError(f"No font called “{wanted}” was found. There are {listed(known)}.")


def _style(form: FigureFormat) -> dict[str, Any]:
    size = form.font_size / 8
    return {
        "font.family": list(dict.fromkeys([_family(form.font), USUAL_FONTS[-1]])),
        "font.size": form.font_size,
        "text.color": "black",
        "axes.labelcolor": "black",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "lines.linewidth": 1.25 * size,
        "lines.markersize": 4 * size,
        "lines.solid_capstyle": "butt",
        **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width"), 0.6 * size),
        **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 2.5 * size),
        "pdf.fonttype": 42,  # Journals refuse matplotlib's usual Type 3 fonts.
        "svg.hashsalt": "cutline",
    }


def _cycle(models: Sequence[Key], form: FigureFormat) -> Any:
    places = [place % len(DASHES) for place in range(len(models))]
    colours = (
        [GREYS[x] for x in places] if form.greyscale else [colour_of(x.colour) for x in models]
    )
    return cycler(color=colours, ls=[DASHES[x] for x in places])


def _models(figure: Figure) -> list[Key]:
    """A lone model is in no legend."""
    layers: tuple[Line | Dots, ...] = (*figure.lines, *figure.dots)
    alone = [Key("", x.colour) for x in layers if x.colour.startswith("model")]
    return [x for x in figure.legend if x.colour != "accent"] or alone[-1:] or [LONE]


def _require_letters(texts: Sequence[str], form: FigureFormat) -> None:
    """Matplotlib would print boxes."""
    families = [_family(form.font), USUAL_FONTS[-1]]
    files = (font_manager.findfont(font_manager.FontProperties(family=[x])) for x in families)
    known = {code for each in files for code in font_manager.get_font(each).get_charmap()}
    for text in map(printable, texts):
        if missing := [x for x in text if ord(x) not in known and x.isprintable()]:
            raise CutlineError(
                f"The font {families[0]} has no “{missing[0]}”, which “{text}” needs.",
                "Name one that has it with {font}.",
            )


def _without_captions(key: str, figure: Figure, marks: Marks) -> tuple[Figure, Marks]:
    """Models are named on their curves. Markers keep a name only if it tells them apart."""
    names = {each.colour: each.label for each in figure.legend}
    keys = dict(zip(curves_of(figure, figure.legend), figure.legend, strict=True))
    lines = [replace(x, label=keys[x].label) if x in keys else x for x in figure.lines]
    # On the decision curve, a rule that is off the model's own curve has a line of its own.
    own = marks.point.label if key == "decision" and marks.point else ""
    if marks.guide and (name := names.get("accent", own)):
        x, y = np.transpose(marks.guide)
        lines.append(Line(x, y, "ink", name, dashed=True))
    steps = [each for each in marks.others if each.colour == OTHER_STEP]
    keeps_name = "accent" in names or bool(steps) or bool(own and not marks.guide)
    point = marks.point and replace(marks.point, label=marks.point.label * keeps_name)
    across = replace(figure.x, label=THRESHOLD) if key == "decision" else figure.x
    plain = replace(figure, x=across, lines=tuple(lines), legend=())
    return plain, replace(marks, point=point, vertical=None if steps else marks.vertical)


def plot_file(key: str, figure: Figure, marks: Marks, form: FigureFormat) -> bytes:
    """`key` is that of its `Plot`."""
    models, (figure, marks) = _models(figure), _without_captions(key, figure, marks)
    _require_letters([figure.x.label, figure.y.label, *labels_of(figure, marks)], form)

    def draw(ax: Axes) -> None:
        ax.set_prop_cycle(_cycle(models, form))
        curves = display.draw(ax, figure, marks, models)
        ax.locator_params("y" if figure.x.log else "both", steps=[1, 2, 5, 10], nbins=7)
        if figure.x.log and figure.x.high > 1e4 * figure.x.low:
            ax.xaxis.set_major_locator(LogLocator(numticks=5))
        ems = form.inches * 72 / form.font_size
        for label, room in ((ax.xaxis.label, ems - 5), (ax.yaxis.label, SHAPE * ems - 4)):
            _wrap(label, room)
        _settle(ax)
        add_labels(ax, figure, marks, curves)

    return _file(draw, SHAPE * form.inches, form)


def forest_file(forest: Forest, form: FigureFormat) -> bytes:
    _require_letters([forest.label, *(each.name for each in forest.entries)], form)

    def draw(ax: Axes) -> None:
        room = 0.45 * form.inches * 72 / form.font_size
        entries = (replace(x, name=fitted(x.name, room)) for x in forest.entries)
        ax.set_prop_cycle(_cycle([LONE], form))
        display.draw_forest(ax, replace(forest, entries=tuple(entries)))
        ax.spines["left"].set_visible(False)
        ax.locator_params(axis="x", nbins=5)
        _wrap(ax.xaxis.label, room)

    return _file(draw, (1.6 * len(forest.entries) + 4.5) * form.font_size / 72, form)


def _wrap(label: Text, room: float) -> None:
    """On two lines if need be."""
    words = label.get_text().split()
    if width_of(" ".join(words)[:400]) > room:
        halves = ((" ".join(words[:at]), " ".join(words[at:])) for at in range(len(words)))
        lines = min(halves, key=lambda pair: max(map(len, pair)))
        label.set_text("\n".join(fitted(line, room) for line in lines if line))


def _settle(ax: Axes) -> None:
    """Lay the page out now, so that labels can be placed for the plot's final size."""
    page = ax.get_figure(root=True)
    assert page is not None
    page.draw_without_rendering()
    page.set_layout_engine("none")


def _file(draw: Callable[[Axes], None], height: float, form: FigureFormat) -> bytes:
    dpi, written = form.dpi if form.is_raster else 72, io.BytesIO()
    # Matplotlib rounds the number of pixels down.
    size = [(round(x * dpi) + 1e-6) / dpi if form.is_raster else x for x in (form.inches, height)]
    with fixed_style(_style(form)):
        page = matplotlib.figure.Figure((size[0], size[1]), dpi, layout="constrained")
        canvas = FigureCanvasAgg(page)
        draw(page.add_subplot())
        if not form.is_raster:
            page.savefig(written, format=form.format, metadata=WITHOUT_DATES[form.format])
            return written.getvalue()
        canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert(
        "L" if form.greyscale else "RGB"
    )
    image.save(written, form.format, dpi=(dpi, dpi), compression="tiff_lzw")
    return written.getvalue()
