"""A figure as SVG, for documents. The window's renderer draws the same figures on screen."""

import unicodedata
from collections.abc import Iterable, Iterator
from html import escape

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.report.figures.figure import Figure, Marks, defined_runs, thinned
from cutline.core.report.render.labels import Label, Room
from cutline.core.report.render.palette import LIGHT

SANS = "'Segoe UI', Helvetica, Arial, sans-serif"
WIDTH, HEIGHT = 380, 290
TEXT = 12.0
LINE = 15.0
LEFT, RIGHT, BOTTOM = 56, 18, 40
LONGEST_LABEL = 44


def colour_of(role: str) -> str:
    return LIGHT.get(role, LIGHT["ink"])


def printable(text: str) -> str:
    """Without the control characters that XML and PDF/A forbid. The two joiners shape scripts."""
    text = "\n".join(text.replace("\t", " ").splitlines())
    return "".join(
        letter
        for letter in text
        if letter in "\n\u200c\u200d"
        or (unicodedata.category(letter) not in ("Cc", "Cf", "Cs") and letter < "\ufffe")
        or letter > "\uffff"
    )


def _shortened(text: str, most: int = LONGEST_LABEL) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _size_of(text: str) -> tuple[float, float]:
    """A generous guess, since the reader's font is not known."""
    wide = [unicodedata.east_asian_width(letter) in "WF" for letter in _shortened(text)]
    return TEXT * (0.52 * len(wide) + 0.48 * sum(wide)), LINE


def _text(x: float, y: float, text: str, role: str, anchor: str = "middle", more: str = "") -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" fill="{colour_of(role)}" text-anchor="{anchor}"{more}>'
        f"{escape(printable(text))}</text>"
    )


def _path(across: Iterable[float], down: Iterable[float]) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(across, down, strict=True))


def _stroke(path: str, role: str, width: float, dashed: bool = False) -> str:
    dashes = ' stroke-dasharray="5 3.5"' * dashed
    pen = f'stroke="{colour_of(role)}" stroke-width="{width:g}"{dashes}'
    return f'<path d="{path}" fill="none" {pen}/>'


def _box(x: Floats, y: Floats, role: str) -> str:
    corners = _path(x[[0, 1, 1, 0]], y[[0, 0, 1, 1]])
    return f'<path d="{corners}Z" fill="{colour_of(role)}"/>'


def _dot(x: float, y: float, role: str, radius: float) -> str:
    return (
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colour_of(role)}" '
        'stroke="#fff" stroke-width="1.2"/>'
    )


class _Plot:
    """The plot area, in its own coordinates."""

    def __init__(self, figure: Figure, marks: Marks, width: float, height: float) -> None:
        self._figure, self._marks, self._width, self._height = figure, marks, width, height
        self._room = Room(figure, width, height, _size_of)

    def _at(self, x: Iterable[float], y: Iterable[float]) -> tuple[Floats, Floats]:
        across, down = self._room.pixels(np.array(x, dtype=float), np.array(y, dtype=float))
        return across, down.clip(-20 * self._height, 20 * self._height)

    def backdrop(self) -> Iterator[str]:
        x, y, width, height = self._figure.x, self._figure.y, self._width, self._height
        if self._marks.span is not None:
            across, down = self._at(self._marks.span, (y.low, y.high))
            yield _box(across.clip(0, width), down, "accent_soft")
        for value, text in x.ticks(6):
            place = float(x.share(value)) * width
            yield _stroke(f"M{place:.1f},0V{height}", "grid", 1)
            yield _text(place, height + LINE, text, "muted")
        for value, text in y.ticks(6):
            place = (1 - float(y.share(value))) * height
            yield _stroke(f"M0,{place:.1f}H{width}", "grid", 1)
            yield _text(-6, place + TEXT / 3, text, "muted", "end")
        yield _stroke(f"M0,0V{height}H{width}", "muted", 0.7)
        yield _text(width / 2, height + BOTTOM - 6, _shortened(x.label, 60), "ink")
        turned = ' transform="rotate(-90)"'
        yield _text(-height / 2, TEXT - LEFT, _shortened(y.label), "ink", more=turned)

    def curves(self) -> Iterator[str]:
        figure, marks = self._figure, self._marks
        for band in figure.bands:
            for run in defined_runs(band.x, band.low, band.high):
                x, low, high = band.x[run], band.low[run], band.high[run]
                outline = _path(*self._at([*x, *x[::-1]], [*low, *high[::-1]]))
                yield f'<path d="{outline}Z" fill="{colour_of(band.colour)}" opacity="0.16"/>'
        for bars in figure.bars:
            for left, right, top in zip(bars.edges, bars.edges[1:], bars.tops, strict=False):
                across, down = self._at((left, right), (bars.base, top))
                yield _box(across + np.array([0.5, -0.5]), down, bars.colour)
        for line in figure.lines:
            x, y = thinned(line, figure.x, int(self._width))
            path = "".join(_path(*self._at(x[run], y[run])) for run in defined_runs(x, y))
            yield _stroke(path, line.colour, line.width * 0.9, line.dashed) if path else ""
        if marks.guide:
            yield _stroke(_path(*self._at(*zip(*marks.guide, strict=True))), "accent", 0.9)
        if marks.vertical is not None:
            upright = self._at([marks.vertical] * 2, (figure.y.low, figure.y.high))
            yield _stroke(_path(*upright), "accent", 1.1)

    def markers(self) -> Iterator[str]:
        point, labels = self._marks.point, list(self._room.labels)
        for dots in self._figure.dots:
            if dots.low is not None and dots.high is not None:
                for x, low, high in zip(dots.x, dots.low, dots.high, strict=True):
                    if np.isfinite([x, low, high]).all():
                        across, down = self._at((x, x), (low, high))
                        yield _stroke(_path(across, down.clip(0, self._height)), dots.colour, 1)
            for x, y in zip(dots.x, dots.y, strict=True):
                yield self._marker(x, y, dots.colour, 3.6)
        for spot in self._marks.others:
            yield self._marker(spot.x, spot.y, spot.colour, 4.2)
            labels += [self._room.beside(spot.x, spot.y, spot.label, spot.colour, 8)]
        if point is not None and (marker := self._marker(point.x, point.y, point.colour, 5.5)):
            yield marker
            labels.append(self._room.beside(point.x, point.y, point.label, point.colour, 9))
        yield from (self._label(each) for each in labels if each.text)

    def _marker(self, x: float, y: float, role: str, radius: float) -> str:
        across, down = map(float, self._room.pixels(x, y))
        inside = -1 <= across <= self._width + 1 and -1 <= down <= self._height + 1
        return _dot(across, down, role, radius) if inside else ""

    def _label(self, label: Label) -> str:
        x, y = label.left + label.width / 2, label.top + TEXT
        text = _shortened(label.text)
        halo = ' stroke="#fff" stroke-width="3" opacity="0.85" aria-hidden="true"'
        # Drawn twice, because word processors ignore paint-order.
        return _text(x, y, text, "card", more=halo) + _text(x, y, text, label.colour)


def _heading(figure: Figure) -> tuple[list[str], float]:
    """The title, the note and the legend, with the height that they take."""
    parts = [_text(0, LINE, figure.title, "ink", "start", ' font-size="14.5" font-weight="bold"')]
    crowded = _size_of(figure.title)[0] * 1.3 + _size_of(figure.note)[0] > WIDTH
    x, y = 0.0, LINE * (1 + crowded)
    parts.append(_text(WIDTH - RIGHT / 2, y, figure.note, "muted", "end"))
    for index, key in enumerate(figure.legend):
        width = _size_of(key.label)[0] + 26
        if not index or x + width > WIDTH:
            x, y = 0.0, y + LINE
        parts.append(_stroke(f"M{x:.1f},{y - 4}h13", key.colour, 2.4))
        parts.append(_text(x + 17, y, _shortened(key.label), key.colour, "start"))
        x += width
    return parts, y + 10


def as_svg(figure: Figure, marks: Marks, *, font: str = SANS, name: str = "plot") -> str:
    """`name` keeps the identifiers of several figures in one web page apart."""
    heading, top = _heading(figure)
    width, height = WIDTH - LEFT - RIGHT, max(HEIGHT - top - BOTTOM, HEIGHT / 2)
    plot, whole = _Plot(figure, marks, width, height), top + height + BOTTOM
    description = escape(printable(". ".join(filter(None, (figure.title, marks.summary)))))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{whole:g}" '
        f'viewBox="0 0 {WIDTH} {whole:g}" font-family="{escape(font)}" font-size="{TEXT:g}" '
        'stroke-linejoin="round" role="img">',
        f"<title>{description}</title>",
        f'<rect width="{WIDTH}" height="{whole:g}" fill="{LIGHT["card"]}"/>',
        *heading,
        f'<g transform="translate({LEFT} {top:g})">',
        f'<clipPath id="{escape(name)}"><path d="M-1,-1H{width + 1}V{height}H-1Z"/></clipPath>',
        *plot.backdrop(),
        f'<g clip-path="url(#{escape(name)})">',
        *plot.curves(),
        "</g>",
        *plot.markers(),
        "</g></svg>",
    ]
    return "\n".join(filter(None, parts))
