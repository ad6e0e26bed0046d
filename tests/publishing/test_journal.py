"""Figures for a journal, the Word copy, and the methods paragraph."""

import itertools
import re
from pathlib import Path

import docx
import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

import cutline
from cutline import CutlineError
from cutline.cli import main
from cutline.core.records.format.sniff import NOT_THE_RECORD
from cutline.core.report.journal import figures
from tests.publishing.decisions import KINDS, decision_of, study_of
from tests.publishing.test_tables import BIOPSY, MODELS
from tests.records.making import recorded
from tests.sites.hospitals import decided, hospitals

FIRST_RELEASE = Path(__file__).parents[1] / "fixtures" / "record-v1.json"


@pytest.fixture(scope="module")
def record():
    return decision_of("two models").record(
        "A miss is <b>worse</b> & $dear$.\x07", question="Whom?"
    )


@pytest.fixture
def saved(record, tmp_path):
    record.save(tmp_path / "r.json")
    return str(tmp_path / "r.json")


def test_a_tiff_has_the_stated_width_and_resolution_and_no_colour(saved, tmp_path):
    asked = ["--format", "tiff", "--width", "85mm", "--dpi", "300", "--greyscale"]
    assert main(["report", saved, "--export", str(tmp_path / "f"), *asked]) == 0
    for name in ("decision", "calibration", "roc", "pr"):
        with Image.open(tmp_path / "f" / f"{name}.tiff") as image:
            assert (image.width, image.mode, image.info["dpi"]) == (1004, "L", (300, 300))
    assert (tmp_path / "f" / "measures.csv").exists()


@pytest.mark.slow
def test_a_pdf_has_the_stated_width_and_font_and_no_caption(record, tmp_path):
    record.export(tmp_path, width="7in", font="dejavu serif", font_size=10)
    (page,) = PdfReader(tmp_path / "roc.pdf").pages
    fonts = [each.get_object() for each in page["/Resources"]["/Font"].values()]
    assert {(x["/Subtype"], x["/BaseFont"].split("+")[-1]) for x in fonts} == {
        ("/Type0", "DejaVuSerif")
    }
    assert page.mediabox.width == 7 * 72
    words = set(re.findall("[A-Za-z_]+", page.extract_text()))
    assert words == {*MODELS, "Nurse", "chance", "specificity", "Sensitivity"}


@pytest.mark.slow
def test_the_same_record_gives_the_same_figures_in_any_style(record, tmp_path, pyplot):
    first = record.export(tmp_path / "a", format="svg")
    with pyplot.style.context("dark_background"):
        second = record.export(tmp_path / "b", format="svg")
    assert [each.read_bytes() for each in first] == [each.read_bytes() for each in second]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["two models", "rare", "sites", "three actions", "alerts"])
def test_at_85_mm_names_are_whole_and_apart_and_no_two_curves_look_alike(
    kind, tmp_path, monkeypatch
):
    drawn, add_labels = [], figures.add_labels

    def watched(ax, figure, marks, curves):
        add_labels(ax, figure, marks, curves)
        boxes = [each.get_window_extent() for each in (*ax.texts, ax.xaxis.label, ax.yaxis.label)]
        assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
        assert all(ax.figure.bbox.count_contains(each.corners()) == 4 for each in boxes)
        assert {each.label for each in figure.lines} - {""} <= {x.get_text() for x in ax.texts}
        looks = [(str(x._unscaled_dash_pattern), x.get_linewidth()) for x in curves.values()]
        assert len(set(looks)) == len(looks)
        drawn.append(figure.title)

    monkeypatch.setattr(figures, "add_labels", watched)
    made = decision_of(kind).record("Because.").export(tmp_path, format="png", greyscale=True)
    assert "ROC" in drawn
    assert (tmp_path / "sites-auroc.png" in made) == (kind == "sites")


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"width": 85}, "with its unit"),
        ({"width": "2m"}, "with its unit"),
        ({"width": "85in"}, "40 to 500 mm"),
        ({"format": "jpeg"}, "pdf, svg, tiff, png"),
        ({"format": "png", "dpi": 10**6}, "72 to 3,585 dots"),
        ({"font": "No Such"}, "No font called “No Such”"),
        ({"font_size": 30}, "leaves no room"),
        ({"grayscale": True}, "Did you mean “greyscale”"),
    ],
)
def test_an_impossible_figure_is_refused_and_nothing_is_written(asked, cause, record, tmp_path):
    with pytest.raises(CutlineError, match=cause):
        record.export(tmp_path / "f", **asked)
    assert not (tmp_path / "f").exists()


def test_a_letter_that_the_font_lacks_is_named(tmp_path):
    study = cutline.from_arrays(BIOPSY.case, {"模型": BIOPSY.small_model, "b": BIOPSY.fuller_model})
    with pytest.raises(CutlineError, match=r"DejaVu Sans has no “模”.*`font`"):
        study.decide(cost_ratio=9, bootstrap=0).record("So.").export(tmp_path, font="DejaVu Sans")


def test_figure_options_need_a_folder(saved, capsys):
    assert main(["report", saved, "--greyscale"]) == 2
    assert "--export" in capsys.readouterr().err


@pytest.mark.slow
def test_word_gets_real_tables_and_says_that_it_is_not_the_record(record, saved, tmp_path):
    path = tmp_path / "r.docx"
    assert main(["report", saved, "--out", str(path)]) == 0
    word = docx.Document(path)
    paragraphs = [each.text for each in word.paragraphs]
    assert NOT_THE_RECORD in word.sections[0].header.paragraphs[0].text
    assert {"A miss is <b>worse</b> & $dear$.", record.methods()} < set(paragraphs)
    assert not any("attached" in each for each in paragraphs)
    rows = [[cell.text for cell in row.cells] for table in word.tables for row in table.rows]
    decision = decision_of("two models")
    assert ["Flag at 10% or more", f"{decision.fn}", f"{decision.fp}"] in rows
    assert all(each._inline.docPr.get("descr") for each in word.inline_shapes)
    with pytest.raises(CutlineError, match=r"not the record.*“r\.json” beside it"):
        cutline.load_record(path)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["pathway", "alerts", "sites", "own costs", "candidates"])
def test_word_has_every_table_of_a_larger_record(kind, tmp_path):
    (record := decision_of(kind).record("Because.")).save(tmp_path / "r.docx", paper="letter")
    word = docx.Document(tmp_path / "r.docx")
    headings = [[cell.text for cell in table.rows[0].cells] for table in word.tables]
    for table in record.to_dict()["exhibits"]["tables"].values():
        assert [column["title"] for column in table["columns"]] in headings


@pytest.mark.slow
def test_a_record_of_the_first_release_has_figures_and_a_copy_but_no_methods(tmp_path):
    record = cutline.load_record(FIRST_RELEASE)
    record.save(tmp_path / "r.docx")
    assert {"roc.pdf", "tidy-measures.csv"} < {x.name for x in record.export(tmp_path, width="9cm")}
    with pytest.raises(CutlineError, match="drafted no methods"):
        record.methods()


SAID_ONLY_OF = {
    "Aalen-Johansen": {"follow-up"},
    "Obuchowski": {"repeats"},
    "Hartung-Knapp": {"sites"},
    "Pauker and Kassirer": {"second test"},
    "prevalence of 5%": {"a target"},
    "with 95% confidence": {"a target"},
    "logistic recalibration": {"rare"},
    "“died” was treated as a competing": {"follow-up"},
    "of the observations were": {"repeats"},
    "“Nurse” were stated": {"two models"},
    "Youden": {"classes"},
    "from 40 candidates by log loss": {"candidates"},
    "a risk of 16.7%": {"candidates"},
    "hba1c >= 5.9 AND age >= 40": {"pathway"},
    "capacity of 20 alerts a day": {"alerts"},
    "lower expected cost": {"own costs"},
    "optimism": {"a target", "rare", "classes", "by group", "pathway"},
}
NOT_SAID_OF = {
    "DeLong": {"follow-up", "repeats"},
    "Calibration": {"three actions", "by group", "pathway"},
    "net benefit": {"no cut-off", "a target", "classes", "three actions", "own costs"},
}


def test_the_methods_say_what_was_done_and_nothing_else():
    def kinds_with(words):
        return {kind for kind in KINDS if words in decision_of(kind).methods()}

    assert {words: kinds_with(words) for words in SAID_ONLY_OF} == SAID_ONLY_OF
    assert {words: set(KINDS) - kinds_with(words) for words in NOT_SAID_OF} == NOT_SAID_OF
    plain = study_of("two models").decide(rule="youden", bootstrap=0, confidence=0.9).methods()
    assert "(90%)" in plain
    assert "no correction for optimism" in plain
    assert "bootstrap" not in plain


def test_the_methods_reach_the_record_and_the_command_line(saved, capsys):
    assert main(["report", saved, "--methods"]) == 0
    assert capsys.readouterr().out.strip() == decision_of("two models").methods()


@pytest.mark.slow
def test_a_plot_is_saved_and_copied_from_its_menu(window, ward, person, tmp_path):
    window.open(ward[0], cost_ratio=9, bootstrap=20)
    window.pick("roc_options", "Save for a journal…")
    assert not window.find("figure_preview").pixmap().isNull()
    window.select("figure_format", "TIFF")
    window.type("figure_size", "30", enter=False)
    assert "leaves no room" in window.text("figure_problem")
    assert not window.find("figure_save").isEnabled()
    window.type("figure_width", "254", enter=False)
    window.click("figure_greyscale", QPointF(8, 8))
    person.files.append(tmp_path / "figure")
    window.click("figure_save")
    with Image.open(tmp_path / "figure.tiff") as image:
        assert (image.width, image.mode) == (3000, "L")
    window.pick("decision_options", "Copy")
    copied = QApplication.clipboard().image()
    assert (copied.width(), copied.isGrayscale()) == (3000, True)


@pytest.mark.slow
def test_the_window_gives_all_the_figures_a_word_copy_and_the_methods(
    window, ward, person, tmp_path
):
    window.open(ward[0], cost_ratio=9, bootstrap=20)
    person.files.append(tmp_path / "copy")
    window.command("word")
    assert "Draft" in docx.Document(tmp_path / "copy.docx").paragraphs[0].text
    window.command("journal")
    person.files.append(tmp_path)
    window.click("figure_save")
    assert (tmp_path / "figures" / "roc.pdf").exists()
    window.command("methods")
    assert "9 times as heavily" in QApplication.clipboard().text()


def test_the_methods_say_that_a_rival_s_cutoff_was_fitted():
    data = {"score": ["risk", "amount"], "scale": ["probability", "raw"]}
    said = decided(hospitals(), data, cost_ratio=2).methods()
    assert ") was chosen to maximise net benefit" in said.partition("cut-off of “amount” (")[2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "name"),
    [({"threshold": 0.4}, "cut-off 40%"), ({"by": "sex", "rule": "min-cost"}, "by group")],
)
def test_a_rule_that_is_off_the_decision_curve_is_named(tmp_path, rule, name):
    record = recorded(hospitals(2), None, {"cost_ratio": 4} | rule)
    record.export(tmp_path, format="svg")
    assert name in (tmp_path / "decision.svg").read_text("utf-8")
