"""`Decision.plot` follows scikit-learn's displays."""

import subprocess
import sys
from contextlib import suppress
from typing import get_args

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

import cutline
from cutline import CutlineError
from cutline.api.decision import PlotName
from tests.publishing.decisions import KINDS, decision_of, example
from tests.publishing.test_tables import BIOPSY
from tests.records.making import recorded
from tests.sites.hospitals import decided, hospitals

pytestmark = pytest.mark.usefixtures("pyplot")
FURTHER = {
    "rare": {"groups"},
    "sites": {"groups", "sites", "usefulness"},
    "alerts": {"burden"},
    "candidates": {"candidates"},
}


def curve(ax, name):
    (line,) = (each for each in ax.lines if each.get_label().startswith(name))
    return line


def legend(ax):
    return [each.get_text() for each in ax.get_legend().get_texts()]


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_each_decision_draws_the_plots_that_it_has_data_for(kind):
    drawn = set()
    for name in get_args(PlotName):
        with suppress(CutlineError):
            ax = Figure().subplots()
            assert decision_of(kind).plot(name, ax=ax) is ax
            ax.figure.draw_without_rendering()
            drawn.add(name)
    assert drawn - FURTHER.get(kind, set()) == {
        "decision",
        "calibration",
        "roc",
        "pr",
        "distribution",
    }
    assert drawn >= FURTHER.get(kind, set())


def test_all_four_are_a_figure_of_pyplots_or_go_on_the_callers_axes(pyplot):
    figure = decision_of("two models").plot()
    assert figure is pyplot.gcf()
    assert [ax.get_title() for ax in figure.axes][::2] == ["Decision curve", "ROC"]
    own = Figure()
    assert decision_of("two models").plot(ax=own.subplots(1, 4)) is own


def test_the_curves_are_those_of_the_tables():
    decision = decision_of("two models")
    ax, table = decision.plot("decision"), decision.table("decision_curve")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Threshold probability", "Net benefit")
    for name, rows in table[table.kind == "model"].groupby("model"):
        drawn = np.interp(rows.threshold, *curve(ax, name).get_data())
        assert drawn == pytest.approx(rows.net_benefit, abs=0.005)
    x, y = curve(decision.plot("roc"), "small_model").get_data()
    auroc = decision.to_dict()["models"][1]["measures"]["auroc"]["value"]
    assert np.trapezoid(y, x) == pytest.approx(auroc)


def test_the_users_style_is_followed_and_left_as_it_was(pyplot):
    style = {"axes.prop_cycle": cycler(color="gm", ls=["-", ":"]), "lines.linewidth": 4}
    with pyplot.style.context(["dark_background", style]):
        before = dict(pyplot.rcParams)
        ax = decision_of("two models").plot("roc")
        assert dict(pyplot.rcParams) == before
    second = curve(ax, "small_model")
    assert (second.get_color(), second.get_linestyle(), second.get_linewidth()) == ("m", ":", 4)
    assert min(curve(ax, "chance").get_color()) > 0.5
    assert curve(decision_of("alerts").plot("roc", color="k"), "risk").get_color() == "k"


def test_two_decisions_share_axes_in_different_colours_and_one_legend():
    ax = decision_of("two models").plot("decision", name="first")
    decision_of("follow-up").plot("decision", ax=ax, name="second")
    assert curve(ax, "second").get_color() not in [
        curve(ax, x).get_color() for x in ("first", "small")
    ]
    assert [x for x in legend(ax) if "flag" in x] == [
        "flag everyone",
        "flag no one",
        "flag everyone (second)",
    ]
    assert ax.get_ylim()[1] > BIOPSY.case.mean()


def test_a_model_keeps_its_colour_where_an_earlier_one_has_no_curve():
    scores = {"a": BIOPSY.fuller_model, "raw": 900 * BIOPSY.small_model, "b": BIOPSY.small_model}
    decision = cutline.from_arrays(BIOPSY.case, scores).decide(cost_ratio=9, bootstrap=0)
    assert len({curve(decision.plot(x), "b").get_color() for x in ("roc", "calibration")}) == 1


def test_each_of_many_models_is_named_on_its_own_curve():
    noise = np.random.default_rng(0).random(len(BIOPSY))
    scores = {f"m{x}": (BIOPSY.fuller_model + x * noise) / (1 + x) for x in range(9)}
    decision = cutline.from_arrays(BIOPSY.case, scores).decide(bootstrap=0)
    ax = decision.plot("roc")
    for model in decision.to_dict()["models"]:
        x, y = curve(ax, model["name"]).get_data()
        assert np.trapezoid(y, x) == pytest.approx(model["measures"]["auroc"]["value"])


def test_a_name_stays_text():
    scores = {r"_$\oops$": BIOPSY.fuller_model}
    ax = cutline.from_arrays(BIOPSY.case, scores).decide(bootstrap=0).plot("decision")
    ax.figure.draw_without_rendering()
    assert legend(ax)[0] == r" _\$\oops\$"


def test_a_forest_plot_has_each_site_and_the_range_at_a_new_one():
    ax, sites = (
        decision_of("sites").plot("sites", view="auroc"),
        decision_of("sites").to_dict()["sites"],
    )
    names = [each["name"] for each in sites["groups"]]
    assert [x.get_text() for x in ax.get_yticklabels()] == [
        *names,
        "Average",
        "Range at a new site",
    ]
    values = next(each for each in ax.lines if each.get_marker() == "s").get_xdata()
    assert list(values) == [each["auroc"]["value"] for each in sites["groups"]]
    assert ax.get_xlim()[0] < sites["auroc"]["new_low"]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"kind": "auc"}, "They are: decision, "),
        ({"kind": "sites"}, "It needs `site`"),
        ({"kind": "roc", "view": "low"}, "no view “low”"),
        ({"kind": "decision", "view": ["avoided", "current"]}, "cannot show both"),
        ({"ax": Figure().subplots()}, "four Axes"),
    ],
)
def test_a_refusal_opens_no_figure(asked, cause, pyplot):
    with pytest.raises(CutlineError, match=cause):
        decision_of("two models").plot(**asked)
    assert pyplot.get_fignums() == []


@pytest.mark.slow
def test_importing_is_light_and_a_notebook_needs_no_qt():
    code = f"""
import sys, cutline
assert not {{"numpy", "pandas", "matplotlib", "narwhals", "docx"}} & set(sys.modules)
study = cutline.read({example("simulated-screening.csv")!r}, score="scan_only")
decision = study.decide(cost_ratio=30)
decision.plot(), decision.table(), decision._repr_html_()
assert not {{"PySide6", "polars", "duckdb"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_marker_of_a_harmful_model_is_in_view():
    study = cutline.from_arrays(BIOPSY.case, BIOPSY.small_model, prevalence=0.02)
    decision = study.decide(cost_ratio=9, bootstrap=0)
    benefit = decision.to_dict()["models"][0]["point"]["net_benefit"]["value"]
    assert decision.plot("decision").get_ylim()[0] < benefit < -0.02


@pytest.mark.parametrize("view", ["net", "current"])
def test_today_s_cutoff_bears_the_test_s_harm_as_the_model_does(view):
    decision = decided(hospitals(), cost_ratio=9, current=0.05, harm=0.01)
    result, ax = decision.to_dict(), decision.plot("decision", view=view)
    today, ours = (np.interp(0.1, *curve(ax, x).get_data()) for x in ("today", "risk"))
    gain = result["models"][0]["point"]["net_benefit"]["value"]
    gain -= result["current_practice"]["net_benefit"]
    assert ours - today == pytest.approx(gain, abs=2e-4)


def test_today_s_pathway_is_what_the_decision_curve_is_set_against(tmp_path):
    pathway = {"action": ["wait", "flag"], "when": "flag: age >= 60", "otherwise": "wait"}
    recorded(hospitals(), choice=pathway).save(today := tmp_path / "today.json")
    decision = decided(hospitals(), cost_ratio=4, current=today, bootstrap=50)
    result, ax = decision.to_dict(), decision.plot("decision", view="current")
    gain = result["models"][0]["point"]["net_benefit"]["value"]
    gain -= result["current_practice"]["net_benefit"]
    assert np.interp(0.2, *curve(ax, "risk").get_data()) == pytest.approx(gain, abs=2e-4)
    unnamed = decided(hospitals(), cost_ratio=4).plot("decision", view="current")
    assert unnamed.get_ylabel() == "Difference from “flag everyone”"
