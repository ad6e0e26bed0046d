"""The PDF, the web page and the exported parts."""

import csv
import html
import os
import re
import subprocess
import sys
import unicodedata
from xml.etree import ElementTree

import numpy as np
import pytest
import typst
from pypdf import PdfReader

from cutline import CutlineError, load_record, read
from cutline.core.examples import EXAMPLES
from cutline.core.records.details import PARTS
from cutline.core.records.document import rendering
from cutline.core.records.justification import Justification
from cutline.core.report.render import svg
from tests.desktop.ward import counted
from tests.records.making import pages_of, recorded

AWKWARD = "=1+1 <b>PSA<4</b> #panic(\"x\") $y$ *z* {{7*7}} {verb} & 'q' \\ Ωμέγα Жук"
SHORT = "=1+1 <i>&Жук"


@pytest.fixture
def built_in_fonts_only(monkeypatch):
    monkeypatch.setattr(rendering, "_fonts", lambda: typst.Fonts(include_system_fonts=False))


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


def test_the_first_page_stands_alone(rows, tmp_path, built_in_fonts_only):
    record = recorded(
        rows,
        {"comparator": "nurse", "group": "site"},
        {"cost_ratio": 4, "range": (2, 9), "bootstrap": 20},
        question="Whom should we call back?",
        signatories=[{"name": "Chair", "role": "Committee"}],
    )
    record.save(tmp_path / "r.pdf")
    first, *rest = pages_of(tmp_path / "r.pdf")
    tp, fp, fn, tn = map(int, counted(rows, 0.2))
    wanted = ["Whom should we call back?", "Flag if the predicted risk is 20% or more.", "Agreed."]
    wanted += ["equal to 4 false alarms", f"{tp + fp} flagged {tp} with the outcome {fp} without"]
    wanted += [f"{fn + tn} not flagged", "Today: nurse", "Before you sign", "Chair, Committee"]
    assert [each for each in wanted if squeezed(each) not in squeezed(first)] == []
    assert rest[0].startswith("The evidence")
    assert "cutline verify" in rest[-1]
    assert "Left empty: population" in " ".join(rest)
    pages = PdfReader(tmp_path / "r.pdf").pages
    assert not any(len(page.images) for page in pages)
    assert round(float(pages[0].mediabox.width)) == 595
    record.save(tmp_path / "r.pdf", paper="letter", force=True)
    assert PdfReader(tmp_path / "r.pdf").pages[0].mediabox.width == 612


def test_long_reasons_leave_the_first_page_its_warnings_and_signatures(rows, tmp_path):
    rationale = "\n\n".join(f"Reason {number}. {'It matters. ' * 30}" for number in range(12))
    frame = rows.assign(risk=rows["risk"][:250] / 3)
    record = recorded(frame, {"comparator": "nurse"}, rationale=rationale, dissent="None. " * 40)
    record.save(tmp_path / "r.pdf", paper="letter")
    first, *rest = pages_of(tmp_path / "r.pdf")
    assert all(each in first for each in ("Reason 0.", "equal to 4", "left out", "signature and"))
    assert "Reason 11." in " ".join(rest)


@pytest.mark.slow
def test_text_stays_text_in_every_format(rows, tmp_path, built_in_fonts_only):
    rows["site"] = rows["site"].replace("North", SHORT)
    frame = rows.rename(columns={"other": SHORT, "nurse": f"{SHORT}2"})
    names = ["question", "rationale", "decided_by", *(x for part in PARTS.values() for x in part)]
    record = recorded(
        frame,
        {"score": ["risk", SHORT], "group": "site", "comparator": f"{SHORT}2"},
        nouns={"case": "{x}<c>", "cases": "{x}<c>s"},
        stakeholders=[{"name": SHORT, "cost_ratio": 2, "comment": "bell\x07 zero\u200bwidth"}],
        **{name: f"{name} {AWKWARD}" for name in names},
    )
    record.save(tmp_path / "r.pdf", tmp_path / "r.html")
    printed = squeezed(
        re.sub(r"Decision record \w{12} \d+ / \d+", "", " ".join(pages_of(tmp_path / "r.pdf")))
    )
    page = (tmp_path / "r.html").read_text("utf-8")
    assert not re.search("<b>|<i>|<c>", page)
    for name in names:
        assert squeezed(f"{name} {AWKWARD}") in printed
        assert f"{name} {AWKWARD}" in html.unescape(page)

    record.export(tmp_path / "parts")
    drawn = ElementTree.parse(tmp_path / "parts" / "roc.svg").getroot()
    assert {SHORT, f"{SHORT}2"} <= {each.text for each in drawn.iter()}
    assert (tmp_path / "parts" / "roc.png").read_bytes().startswith(b"\x89PNG")
    table = (tmp_path / "parts" / "groups.csv").read_text("utf-8-sig").splitlines()
    assert any(row[0].startswith(f"'{SHORT}") for row in csv.reader(table))
    with pytest.raises(CutlineError, match="already exists"):
        record.export(tmp_path / "parts")


def test_a_missing_glyph_is_named_and_nothing_is_written(rows, tmp_path, built_in_fonts_only):
    record = recorded(rows.rename(columns={"other": "癌"}), {"score": ["risk", "癌"]})
    for save in (
        lambda: record.save(tmp_path / "r.json", tmp_path / "r.pdf"),
        lambda: record.export(tmp_path / "r"),
    ):
        with pytest.raises(CutlineError, match=r"“癌” \(U\+764C CJK"):
            save()
    assert list(tmp_path.glob("r*")) == []
    record.save(tmp_path / "r.html")
    assert "癌" in (tmp_path / "r.html").read_text("utf-8")


def test_the_web_page_loads_nothing_from_outside(rows, tmp_path):
    recorded(rows).save(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert page.count('<svg xmlns="http://www.w3.org/2000/svg"') == 4 + 2, "plots and dots"
    assert not re.search(r'<script|<link|src=|@import|url\((?!#)|href="(?!data:)', page)


def test_the_figures_of_a_web_page_share_no_id_and_no_style(rows, tmp_path):
    recorded(rows).save(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    ids = re.findall(r' id="(.*?)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r"url\(#(.*?)\)", page)) == set(ids)
    assert page.count("<style") == 1


@pytest.mark.slow
def test_a_new_process_without_a_home_quietly_writes_the_same_bytes(saved, tmp_path):
    load_record(saved).save(tmp_path / "a.pdf", tmp_path / "a.html")
    program = (
        "import sys, cutline, cutline.core.records.document.exporting\n"
        "record = cutline.load_record('r.json')\n"
        "assert 'matplotlib' not in sys.modules\n"
        "record.save('b.pdf', 'b.html')\n"
        "assert {'matplotlib.pyplot', 'PySide6'}.isdisjoint(sys.modules)"
    )
    (tmp_path / "matplotlibrc").write_text("font.size: 30\nno.such.key: 1\n", "utf-8")
    environment = os.environ | {"MPLCONFIGDIR": str(saved / "not a folder")}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    for suffix in ("pdf", "html"):
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()


def test_new_words_do_not_redraw_the_figures(rows, tmp_path, monkeypatch):
    recorded(rows, rationale="Agr").save(tmp_path / "a.pdf")
    monkeypatch.delattr(svg, "as_svg")
    recorded(rows, rationale="Agreed.").save(tmp_path / "b.pdf")


def test_a_stored_curve_passes_through_its_marker(rows):
    figures = recorded(rows).to_dict()["exhibits"]["figures"]
    assert list(figures) == ["decision", "calibration", "roc", "pr"]
    for figure in figures.values():
        line, point = figure["series"][-1], figure["marks"]["point"]
        span = figure["y"]["high"] - figure["y"]["low"]
        across, up = np.array(line["x"]) - point["x"], (np.array(line["y"]) - point["y"]) / span
        assert np.hypot(across, up).min() < 0.002


def test_do_not_use_the_model_is_the_headline(rows, tmp_path):
    recorded(rows, conclusion="act-on-everyone").save(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "<strong>Do not use the model. Flag everyone.</strong>" in page
    assert re.search(r'<tr class="chosen">\s*<td><span[^>]*>Flag everyone', page)


def worse_in_the_north(rows):
    return rows.assign(risk=rows["risk"].where(rows["site"] != "North", rows["risk"] / 20))


@pytest.mark.parametrize(
    ("change", "data", "choice", "details", "codes"),
    [
        (None, {}, {}, {"selection_metric": "ROC AUC", "test_metric": "auroc"}, []),
        (None, {}, {}, {"selection_metric": "F1"}, ["metric-mismatch"]),
        (None, {}, {"rule": "min-cost"}, {}, ["same-rows"]),
        (lambda rows: rows.assign(risk=rows["risk"] / 3), {}, {}, {}, ["uncalibrated-risks"]),
        (worse_in_the_north, {"group": "site"}, {"threshold": 0.2}, {}, ["hidden-subgroup"]),
        (lambda rows: rows.assign(risk=rows["risk"][:250]), {}, {}, {}, ["many-left-out"]),
    ],
)
def test_red_flags_are_raised_from_what_is_known(rows, change, data, choice, details, codes):
    record = recorded(change(rows) if change else rows, data, {"cost_ratio": 4} | choice, **details)
    assert [each["code"] for each in record.to_dict()["exhibits"]["red_flags"]] == codes


def test_drafted_sentences_follow_the_choice_around_the_authors_words():
    old = {"a": "Ratio 9.", "b": "Finds 400.", "c": "Likely best.", "d": "Criteria met."}
    new = {"a": "Ratio 4.", "b": "Finds 300.", "c": "Not best.", "e": "All agree."}
    assert Justification.of(old).following(new) == Justification.of(new)
    edited = Justification("We met twice. Ratio 9. Finds about 400. Criteria met.", old)
    assert edited.following(new).text == "We met twice. Ratio 4. Finds about 400. All agree."
    assert Justification("All mine.", old).following(new).text == "All mine."
    assert edited.is_own
    assert not Justification("Finds 400.", old).is_own


def test_a_reworded_sentence_is_not_drafted_again_after_a_change_of_conclusion():
    drafted = {"costs": "We count four.", "rule": "So we flag at 20%."}
    written = Justification("We count four. So the ward flags at 20%.", drafted)
    assert written.following({"costs": "We count four."}).following(drafted).text == written.text


def test_page_one_says_that_censored_counts_are_estimates(tmp_path):
    example = next(each for each in EXAMPLES if each.options.time)
    options = {key: value for key, value in vars(example.options).items() if value}
    decision = read(example.path, **options).decide(cost_ratio=9, bootstrap=0, volume=4000)
    decision.record(rationale="Agreed.").save(tmp_path / "stroke.pdf")
    page = pages_of(tmp_path / "stroke.pdf")[0]
    assert "the table include an estimate" in page
    assert "Among one year's" in page
    assert "and goes on to have" in page
