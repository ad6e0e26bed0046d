"""What is drawn agrees with the numbers, and pointing at it chooses what it shows."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from cutline.core.decision.decision import decide
from cutline.core.interaction.gestures import GESTURES, Pointer
from cutline.core.report.figures import plots
from cutline.core.report.figures.figure import Axis, Line, thinned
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
