import csv
import io
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QFileDialog, QLabel

from cutline.core.evidence.measures.point_measures import MEASURES
from cutline.core.examples import EXAMPLES
from cutline.core.report.figures.decision_curve import SCALES
from cutline.widgets.main_view import TABS
from tests.desktop.ward import EVERYTHING, QUICK, counted
from tests.driver import asked


@pytest.fixture
def frame(window, ward):
    window.open(ward[0], EVERYTHING, cost_ratio=9, **QUICK)
    return ward[1]


def test_one_click_adopts_a_rule_and_a_cost_blind_one_is_warned_of(window, frame):
    window.command("cutoffs")
    window.click_row("rules_table", "youden")
    merits = [
        tp / (tp + fn) + tn / (tn + fp)
        for tp, fp, fn, tn in (counted(frame, x) for x in frame.risk)
    ]
    tp, fp, fn, tn = window.counts()
    assert tp / (tp + fn) + tn / (tn + fp) == pytest.approx(max(merits))
    assert any(
        "as if the cost ratio were" in row[0] and row[-1] == "your choice"
        for row in window.rows("rules_table")
    )


def test_a_typed_cutoff_and_a_typed_bound_take_effect(window, frame):
    window.command("cutoffs")
    window.type_cutoff("30")
    assert (window.counts(), window.text("cost_ratio")) == (counted(frame, 0.3), "9")
    window.type("max-flagged", "10")
    window.click_row("rules_table", "max-flagged:0.1")
    assert 50 <= sum(window.counts()[:2]) <= 60
    window.type_cutoff("130")
    assert "100%" in window.text("notice")


def test_all_thresholds_can_be_copied_and_saved(window, frame, tmp_path, monkeypatch):
    window.command("cutoffs")
    window.click("copy_thresholds")
    copied = list(csv.DictReader(io.StringIO(window.app.clipboard().text()), delimiter="\t"))
    assert len(copied) == frame.risk.nunique()
    for row in copied[::40]:
        cells = tuple(float(row[key]) for key in ("tp", "fp", "fn", "tn"))
        assert cells == counted(frame, float(row["threshold"]))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "all.csv"), ""))
    window.click("save_thresholds")
    assert list(csv.DictReader(io.StringIO((tmp_path / "all.csv").read_text()))) == copied


def test_the_decision_curves_marker_stays_on_its_line_on_every_scale(window, frame):
    plot = window.find("decision_plot")
    tp, fp, fn, tn = counted(frame, 0.1)
    nurse = counted(frame, 1, "nurse")
    benefit = (tp - fp / 9) / len(frame)
    expected = {
        "net": benefit * 1000,
        "standardised": benefit / frame.outcome.mean(),
        "avoided": (tn - 9 * fn) / len(frame) * 1000,
        "current": (benefit - (nurse[0] - nurse[1] / 9) / len(frame)) * 1000,
    }
    for scale in SCALES:
        plot.toggle(scale)
        line = plot.frame.figure.lines[-1]
        assert plot.marks.point.y == pytest.approx(expected[scale])
        assert line.y[line.x.searchsorted(0.1 - 1e-9)] == pytest.approx(expected[scale], rel=1e-3)


def test_calibration_zooms_groups_and_recalibrates_on_request(window, frame):
    plot = window.find("calibration_plot")
    assert not plot.frame.figure.dots
    for option in ("low", "grouped", "recalibrated"):
        plot.toggle(option)
    figure = plot.frame.figure
    assert (figure.x.high, len(figure.dots[0].x)) == (0.2, 10)
    assert "recalibrated" in [line.label for line in figure.lines]


def test_clicking_a_model_makes_it_the_one_decided_on(window, frame):
    window.command("models")
    window.click_row("policies_table", "other")
    assert (window.counts(), window.text("cost_ratio")) == (counted(frame, 0.1, "other"), "9")


def test_a_typed_comparator_competes_and_appears_on_the_plots(window, frame):
    window.command("models")
    window.type("comparator_name", "Oracle", enter=False)
    window.type("comparator_sensitivity", "99", enter=False)
    window.type("comparator_specificity", "98")
    (oracle,) = [row for row in window.rows("policies_table") if row[0] == "Oracle"]
    assert oracle[5] == "over 99%"
    window.command("curves")
    dots = {
        each.label: (each.x[0], each.y[0]) for each in window.find("roc_plot").frame.figure.dots
    }
    assert dots["Oracle"] == pytest.approx((0.02, 0.99))
    assert "Oracle" in [line.label for line in window.find("decision_plot").frame.figure.lines]


def test_each_group_shows_its_own_counts_at_the_shared_cutoff(window, frame):
    window.command("groups")
    shown = {row[0].split()[0]: row[1] for row in window.rows("groups_table")}
    for site, rows in frame.groupby("site"):
        tp, fp, fn, _ = counted(rows, 0.1)
        assert shown[site] == f"{tp:.0f} of {tp + fn:.0f} ({fp:.0f} needless)"


def test_a_few_measures_come_first_and_the_rest_on_request(window, frame):
    window.command("models")
    few = len(window.rows("measures_table"))
    window.click("all_measures")
    names = [row[0] for row in window.rows("measures_table")]
    assert few < len(names) / 2
    missing = [key for key, m in MEASURES.items() if not any(n.startswith(m.name) for n in names)]
    assert missing == ["prevalence"]


@pytest.mark.slow
def test_a_stated_prevalence_and_a_harm_change_the_figures_and_can_be_undone(window, frame):
    tp, fp, fn, tn = counted(frame, 0.1)
    before = window.text("benefit")
    window.click("assumptions")
    window.type("prevalence", "20")
    window.type("harm", "1/100")
    expected = 0.2 * tp / (tp + fn) - 0.8 * fp / (fp + tn) / 9 - 0.01
    assert window.text("benefit") == f"Net benefit {expected * 1000:.0f} per 1,000"
    assert window.counts() == (tp, fp, fn, tn)
    assert "reweighted to 20%" in window.text("data_summary")
    assert window.workspace.is_complete
    window.command("undo")
    window.command("undo")
    assert window.text("benefit") == before


def test_naming_the_decision_rewrites_the_sentences(window, frame):
    window.click("name_decision")
    for key, word in {
        "person": "woman",
        "case": "ovarian cancer",
        "action": "biopsy",
        "verb": "biopsy",
    }.items():
        window.type(f"noun_{key}", word, enter=False)
    window.key("noun_verb", Qt.Key.Key_Return)
    assert window.text("headline") == "Biopsy when the score is ≥ 10%"
    assert "600 women" in window.text("data_summary")
    matrix = window.find("confusion_matrix").matrix
    assert (matrix.rows[1], matrix.names["fp"]) == ("Not biopsied", "needless biopsies")
    assert window.find("pr_plot").marks.point.label.endswith("have ovarian cancer")
    window.command("cutoffs")
    assert "fewer needless biopsies" in str(window.rows("rules_table"))


def test_a_narrow_header_leaves_out_whole_facts(window, frame):
    summary = window.find("data_summary")
    facts = summary.text().split("  ·  ")
    assert summary.shown() == summary.text()
    summary.resize(summary.width() * 2 // 3, summary.height())
    *kept, last = summary.shown().split(" · ")
    assert (kept[0], kept, last) == ("600 people", facts[: len(kept)], "…")


def test_a_long_note_in_the_last_column_makes_its_row_taller(window, frame):
    window.command("models")
    view = window.find("policies_table")
    row, heights = view.table.rows[0], []
    for ranges in (1, 5):
        cell = replace(row.cells[-1], note="close at " + ", ".join(["87 to 140"] * ranges))
        rows = (replace(row, cells=(*row.cells[:-1], cell)), *view.table.rows[1:])
        view.show_table(replace(view.table, rows=rows))
        heights.append(view.row_box(0).height())
    assert heights[1] > heights[0]


def test_stakeholders_become_pins_and_their_disagreement_is_told_in_people(window, frame):
    window.command("agreement")
    for name, ratio in (("Surgeon", "4"), ("Patients", "19")):
        window.type("stakeholder_name", name, enter=False)
        window.type("stakeholder_ratio", ratio)
    assert window.find("cost_slider").scale.pins == ((4, "Surgeon"), (19, "Patients"))
    assert "more cases found" in window.rows("stakeholders_table")[1][-1]
    window.click_row("stakeholders_table", "0")
    assert window.counts() == counted(frame, 0.2)
    view = window.find("stakeholders_table")
    window.click("stakeholders_table", QPointF(view.width() - 8, view.row_box(0).center().y()))
    assert window.find("cost_slider").scale.pins == ((19, "Patients"),)


def test_a_criterion_is_judged_live_and_the_slider_shows_where_it_holds(window, frame):
    window.command("agreement")
    window.type("criterion_bound", "90")
    assert window.text("criteria_status") == "Criteria: 1 met"
    ((low, _),) = window.find("cost_slider").scale.acceptable
    for ratio, status in ((low * 1.01, "1 met"), (low / 1.15, "1 not met")):
        window.type("cost_ratio", f"{ratio:.3f}")
        assert window.text("criteria_status") == f"Criteria: {status}"


def test_a_pinned_option_can_be_returned_to(window, frame):
    window.command("agreement")
    window.type("option_name", "Cautious")
    window.type("cost_ratio", "1")
    window.click_row("options_table", "0")
    assert window.counts() == counted(frame, 0.1)


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.key)
def test_every_view_of_every_example_paints_and_is_marked_as_an_example(window, example):
    window.controller.opener.open_example(example, asked(**QUICK))
    window.settle()
    assert example.title in window.shell.windowTitle()
    assert window.shows("examples")
    for tab in TABS:
        window.command(tab)
        window.key("score_slider" if "cut" in example.rule else "cost_slider", Qt.Key.Key_Right)
        window.shell.grab()
    assert not window.shows("cover")


@pytest.mark.slow
def test_an_example_opens_on_the_view_that_answers_its_question(window):
    assert {each.view for each in EXAMPLES} <= set(TABS)
    window.command("example:hospitals")
    assert window.text("new_site").startswith("At a new hospital")
    window.command("example:biopsy")
    assert isinstance(window.controller.view.page, TABS["curves"].page)


@pytest.mark.slow
def test_clicking_a_class_or_a_candidate_decides_on_that_one(window):
    examples = {example.key: example for example in EXAMPLES}
    window.controller.opener.open_example(examples["penguins"], asked(**QUICK))
    window.settle()
    window.command("classes")
    window.click_row("classes_table_0", "Gentoo")
    assert "Gentoo" in window.text("data_summary")
    assert "p_gentoo" in window.text("data_summary")
    window.controller.opener.open_example(examples["checkpoints"], asked(**QUICK))
    window.settle()
    window.command("candidates")
    key = window.find("candidates_table_1").table.rows[-1].key
    window.click_row("candidates_table_1", key)
    assert f"score: {key}" in window.text("data_summary")


@pytest.mark.slow
def test_a_colleagues_row_has_the_interval_of_their_own_cutoff(window, frame):
    window.command("cutoffs")
    window.click_row("rules_table", "recalibrated")
    (own,) = [row[1] for row in window.rows("rules_table") if row[-1] == "your choice"]
    window.type("cost_ratio", "2")
    window.command("agreement")
    window.type("stakeholder_name", "Surgeon", enter=False)
    window.type("stakeholder_ratio", "9")
    assert window.rows("stakeholders_table")[0][1] == own


def test_a_percentage_is_never_taken_for_a_cost_ratio(window, frame):
    window.type("cost_ratio", "10%")
    assert "percentage" in window.text("notice")
    assert window.decision.ratio == 9


def test_a_site_that_misses_most_of_its_cases_is_warned_of(window):
    (screening,) = (each for each in EXAMPLES if each.key == "screening")
    window.controller.opener.open_example(screening, asked(cost_ratio=50, **QUICK))
    window.settle()
    shown = [each.text() for each in window.find("warnings").findChildren(QLabel)]
    assert "⚠ It works less well where site is “West”" in shown


def test_a_zoom_does_not_outlive_the_axes_that_it_was_of(window, frame):
    window.key("decision_plot", Qt.Key.Key_Plus)
    assert window.shows("decision_reset")
    window.click("assumptions")
    window.type("prevalence", "0.5")
    assert not window.shows("decision_reset")


@pytest.mark.slow
def test_a_pinned_cutoff_stays_with_its_model_when_another_leads(window, frame):
    window.command("cutoffs")
    window.type_cutoff("30")
    window.command("agreement")
    window.type("option_name", "Guideline")
    window.command("models")
    window.click_row("policies_table", "other")
    window.command("agreement")
    assert "set aside for another score, “risk”" in window.rows("options_table")[0][1]
    window.command("models")
    window.click_row("policies_table", "risk")
    assert window.decision.choice.pinned[0].thresholds == (0.3,)
