"""What is drawn agrees with the numbers, and pointing at it chooses what it shows."""

from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib.figure
import matplotlib.style
import numpy as np
import pytest
from scipy.spatial import KDTree

from cutline.core.decision.decision import decide
from cutline.core.interaction.gestures import GESTURES, Pointer
from cutline.core.report.figures import plots
from cutline.core.report.figures.figure import (
    Axis,
    Figure,
    Key,
    Line,
    Marks,
    Spot,
    straight,
    thinned,
)
from cutline.core.report.render.axes import draw
from cutline.core.report.render.direction import without_isolates
from cutline.core.report.render.svg import as_svg
from tests.evidence.samples import analysis_of, calibrated, decision_of, model_of

PIXELS = 500
COLUMNS = 600
PLAIN = frozenset()


def in_pixels(x, y, view):
    """Points a tenth of a pixel apart along a line, as far as it is in view."""
    across, up = view.share(x) * PIXELS, y * float(PIXELS)
    start, stop = np.searchsorted(across, [0, PIXELS + 1e-6])
    across, up = (each[max(start - 1, 0) : stop + 1] for each in (across, up))
    along = np.append(0, np.cumsum(np.hypot(np.diff(across), np.diff(up))))
    places = np.arange(0, along[-1], 0.1)
    points = np.column_stack([np.interp(places, along, each) for each in (across, up)])
    return points[(points[:, 0] >= 0) & (points[:, 0] <= PIXELS)]


@pytest.fixture(
    scope="module", params=[(-1.5, 300_000), (-10.2, 1_000_000)], ids=["1/4", "1/10000"]
)
def model(request):
    mean, size = request.param
    return model_of(*calibrated(1, size, mean, 1.4))


@pytest.mark.parametrize("curve", ["roc", "precision_recall"])
@pytest.mark.parametrize("span", [(0, 1), (0, 0.05), (0.4, 0.45)])
def test_thinning_moves_a_curve_by_less_than_a_pixel(model, curve, span):
    whole, view = getattr(model, curve), Axis("", *span)
    x, y = thinned(Line(whole.x, whole.y, "ink"), view, COLUMNS)
    assert len(x) <= 4 * COLUMNS + 12
    before, after = in_pixels(whole.x, whole.y, view), in_pixels(x, y, view)
    assert KDTree(after).query(before)[0].max() < 1
    assert KDTree(before).query(after)[0].max() < 1


def test_thinning_keeps_a_spike_of_one_point():
    x = np.linspace(0, 1, 100_000)
    line = Line(x, np.where(np.arange(len(x)) == 54_321, 1.0, 0.0), "ink")
    assert thinned(line, Axis("", 0, 1), 100)[1].max() == 1


@pytest.mark.parametrize("prevalence", [None, 0.05])
@pytest.mark.parametrize("rule", ["risk", "recalibrated", "min-cost"])
def test_each_marker_lies_on_its_curve(rule, prevalence):
    analysis = analysis_of(*calibrated(2, 400), prevalence=prevalence)
    decision = decision_of(analysis, 9, rule)
    for plot in (plots.DECISION, plots.ROC, plots.PRECISION):
        figure, spot = plot.figure(decision, PLAIN), plot.marks(decision, PLAIN).point
        line = figure.lines[-1]
        along = np.linspace(0, len(line.x) - 1, 200 * len(line.x))
        x, y = (np.interp(along, np.arange(len(line.x)), each) for each in (line.x, line.y))
        gaps = np.hypot(
            *(
                axis.share(a) - axis.share(b)
                for axis, a, b in ((figure.x, x, spot.x), (figure.y, y, spot.y))
            )
        )
        assert gaps.min() < 1 / PIXELS, plot.key


@pytest.mark.parametrize("rule", ["risk", "youden"])
def test_pointing_at_a_marker_on_the_roc_curve_chooses_its_people(rule):
    analysis = analysis_of(*calibrated(3, 300))
    target = decision_of(analysis, 2)
    spot = plots.ROC.marks(target, PLAIN).point
    pointer = Pointer(spot.x, spot.y, 1 / PIXELS, 1 / PIXELS)
    choice = GESTURES[plots.ROC].point(decision_of(analysis, 9, rule), pointer)
    assert decide(analysis, choice).point.counts == target.point.counts
    assert (choice.step.preference.ratio == 9) == (rule != "risk"), (
        "only `risk` moves the preference"
    )


def test_ticks_are_round_and_labelled_as_they_stand():
    ticks = Axis("", 0, 0.004, percent=True).ticks(4)
    assert [place for place, _ in ticks] == pytest.approx([0, 0.001, 0.002, 0.003, 0.004])
    assert [label for _, label in ticks] == ["0.0%", "0.1%", "0.2%", "0.3%", "0.4%"]


SVG = "{http://www.w3.org/2000/svg}"
UNIT = Axis("", 0, 1)


def svg_of(marks=None, **parts):
    figure = Figure(**({"title": "Title", "note": "", "x": UNIT, "y": UNIT} | parts))
    return as_svg(figure, marks or Marks(), ("Libertinus Serif",))


def texts_of(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        *((each, each) for each in ("PSA<4", "$5 and $6", r"\$ \alpha", "\"a\" & 'b'", "_x")),
        *((each, each) for each in ("</defs> -->", "癌症")),
        *((each, f"\u2068{each}\u2069") for each in ("מודל", "نموذج")),
        ("bell\x07 and\ttwo\nlines", "bell and two lines"),
    ],
)
def test_a_name_is_real_text_wherever_it_is_drawn(name, shown):
    svg = svg_of(
        Marks(Spot(0.5, 0.2, label=name), summary="Said aloud"),
        title=name,
        note=name,
        x=Axis(name, 0, 1),
        y=Axis(name, 0, 1),
        lines=(Line(np.array([0.0, 1]), np.array([0.8, 0.8]), "ink", name),),
        legend=(Key(name, "model0"),),
    )
    assert texts_of(svg).count(shown) == 5 + 2 * 2, "the two labels in the plot have a halo"
    root = ElementTree.fromstring(svg)
    assert root.get("role") == "img"
    assert root.findtext(f"{SVG}title").split() == f"{without_isolates(shown)}. Said aloud".split()


@pytest.mark.parametrize(("letter", "kept"), [("a", 43), ("癌", 22)])
def test_a_long_name_is_cut_to_a_width(letter, kept):
    assert f"{letter * kept}…" in texts_of(svg_of(legend=(Key(letter * 300, "model0"),)))


def test_the_diagonal_keeps_its_slope_and_its_label_when_risks_are_small():
    view = Axis("", 0, 0.01)
    ax = matplotlib.figure.Figure().add_subplot()
    draw(ax, Figure("", "", view, view, (straight((0, 1), (0, 1), "perfect"),)), Marks())
    (line,), (label,) = ax.lines, ax.texts
    assert line.get_ydata() == pytest.approx(line.get_xdata())
    assert abs(np.subtract(*label.get_position())) < 0.15


def test_labels_keep_clear_of_the_cut_off_s_line():
    figure = Figure("", "", UNIT, UNIT, (straight((0, 1), (0.5, 0.5), "flag no one"),))

    def place(marks):
        ax = matplotlib.figure.Figure().add_subplot()
        draw(ax, figure, marks)
        return ax.texts[0].get_position()[0]

    usual = place(Marks())
    assert abs(place(Marks(vertical=usual)) - usual) > 0.08


def test_the_user_s_matplotlib_settings_are_neither_used_nor_changed():
    parts = {"lines": (straight((0, 1), (0, 1), "chance"),), "legend": (Key("a", "model0"),)}
    usual = svg_of(**parts)
    theirs = {"text.usetex": True, "font.size": 30, "path.sketch": (1, 100, 2), "svg.id": "mine"}
    with matplotlib.style.context(["dark_background", theirs | {"figure.autolayout": True}]):
        before = dict(matplotlib.rcParams.copy())
        with ThreadPoolExecutor(4) as threads:
            assert set(threads.map(lambda _: svg_of(**parts), range(8))) == {usual}
        assert dict(matplotlib.rcParams.copy()) == before
