"""A spreadsheet's cells that show 5.6% and hold 0.056."""

import openpyxl
import pandas as pd
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow

import cutline
from cutline import CutlineError
from tests.sites.hospitals import decided, warnings_in


@pytest.fixture
def book(tmp_path):
    def book(heading, cells, other="0"):
        """A cell such as "45%" holds 0.45. The sheet starts in its second column."""
        sheet = (made := openpyxl.Workbook()).active
        sheet.append([None, "outcome", heading, "share"])
        for at, cell in enumerate(cells):
            is_percent = isinstance(cell, str)
            sheet.append([None, at % 2, float(f"{cell[:-1]}e-2") if is_percent else cell, 0.5])
            sheet.cell(at + 2, 3).number_format = "0.0%" if is_percent else "General"
            sheet.cell(at + 2, 4).number_format = other
        made.save(path := tmp_path / f"{len([*tmp_path.iterdir()])}.xlsx")
        return path

    return book


def study(path, heading, **options):
    return cutline.read(path, outcome="outcome", score=heading, **options)


def flagged(decision):
    return decision.tp + decision.fp


def test_plain_numbers_among_percentages_are_asked_about_and_then_read_as_shown(book):
    mixed, plain = book("Risk (%)", [5, 45, 0.5, "45%", "8%", "30%"]), book("Risk (%)", [5, 45] * 3)
    with pytest.raises(CutlineError, match="are formatted as percentages"):
        study(mixed, "Risk (%)")
    assert flagged(study(mixed, "Risk (%)", scale="percent").decide(cost_ratio=9)) == 3
    record = study(plain, "Risk (%)").decide(cost_ratio=9, bootstrap=0).record("Agreed.")
    assert list(record.apply(mixed)) == [0, 1, 0, 1, 0, 1]


def test_another_column_s_format_does_not_scale_the_score(book):
    path = book("risk", [0.05, 0.9, 0.3, 0.6], other="0%")
    assert flagged(study(path, "risk", scale="percent").decide(cost_ratio=9)) == 0


@pytest.mark.parametrize(("last", "scale"), [("7%", "raw"), ("110%", None)])
def test_a_marker_in_such_cells_is_not_said_to_be_in_percent(book, last, scale):
    path = book("Marker (%)", ["5.6%", "6.5%", "5%", last])
    decision = study(path, "Marker (%)", scale=scale).decide(threshold=0.065, bootstrap=0)
    assert flagged(decision) == 2
    assert "0.065%" not in str(decision)
    assert "holds 5.6% as 0.056" in warnings_in(decision.to_dict())["held-fractions"]
    assert list(decision.record("Agreed.").apply(path)) == [0, 1, 0, 1]
    with pytest.raises(CutlineError, match="not in the unit"):
        study(path, "Marker (%)", score_unit="%")


def test_a_risk_that_only_looks_equal_to_the_cutoff_is_warned_of():
    frame = pd.DataFrame({"risk": [1 - 0.9, 0.05, 0.3, 0.6] * 5, "outcome": [0, 1] * 10})
    worked_out, rounded = (decided(x, cost_ratio=9).to_dict() for x in (frame, frame.round(2)))
    assert "just-short" in warnings_in(worked_out).keys() - warnings_in(rounded).keys()


def test_a_percentage_typed_as_text_does_not_leave_the_others_as_fractions(book):
    path = book("risk", ["5%", "45%", "8%", "30%"])
    (made := openpyxl.load_workbook(path)).active["C2"] = "12.0%"
    made.save(path)
    assert flagged(study(path, "risk", scale="percent").decide(cost_ratio=9)) == 3


def test_an_ods_file_is_read_by_each_cell_s_type_too(tmp_path):
    book = OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet := Table(name="Q&A"))
    rows = [("outcome", "risk"), (0, 5), (1, 45), (0, "8%"), (1, "30%")]
    for values, repeats in zip(rows, (1, 2, 1, 1, 3), strict=True):
        sheet.addElement(row := TableRow(numberrowsrepeated=repeats))
        for value in values:
            kind = {"valuetype": "string", "stringvalue": value}
            if isinstance(value, int):
                kind = {"valuetype": "float", "value": value}
            elif value.endswith("%"):
                kind = {"valuetype": "percentage", "value": int(value[:-1]) / 100}
            row.addElement(TableCell(**kind))
    book.save(path := tmp_path / "mixed.ods")
    assert flagged(study(path, "risk", scale="percent").decide(cost_ratio=9)) == 4


def test_so_is_a_column_that_a_pathway_names(book):
    pathway = {"action": ["home", "refer"], "when": "refer: ef < 40", "otherwise": "home"}
    mixed, formatted = (book("ef", [x, "35%", "60%", "30%"]) for x in (55, "55%"))
    with pytest.raises(CutlineError, match="are formatted as percentages"):
        study(mixed, "share").decide(**pathway)
    assert "held-fractions" in warnings_in(study(formatted, "share").decide(**pathway).to_dict())


def test_a_joined_workbook_and_a_long_one_are_read_by_their_own_formats(book, tmp_path):
    cells = [5, 45, 0.5, "45%", "8%", "30%"]
    sheet = (made := openpyxl.load_workbook(path := book("Risk (%)", cells))).active
    for at, (key, model) in enumerate([("id", "model"), *((x, "a") for x in range(6))], start=1):
        sheet.cell(at, 1, key), sheet.cell(at, 5, model)
    made.save(path)
    pd.DataFrame({"id": range(6), "died": [0, 1] * 3}).to_csv(first := tmp_path / "a.csv")
    joined = {"join": path, "on": "id", "outcome": "died", "score": "Risk (%)"}
    long = {"model_column": "model", "person": "id", "outcome": "outcome", "score": "Risk (%)"}
    for source, options in ((first, joined), (path, long)):
        with pytest.raises(CutlineError, match="are formatted as percentages"):
            cutline.read(source, **options)
        assert flagged(cutline.read(source, **options, scale="percent").decide(cost_ratio=9)) == 3


@pytest.mark.parametrize(
    ("condition", "is_warned"),
    [("x >= 0.1", True), ("0.1 > x", True), ("x > 0.1", False), ("x > 0.3", True)],
)
def test_so_is_a_value_that_only_looks_equal_to_a_pathway_s_number(condition, is_warned):
    frame = pd.DataFrame({"x": [1 - 0.9, 0.05, 0.1 + 0.2, 0.6] * 5, "outcome": [0, 1] * 10})
    pathway = {"action": ["home", "admit"], "otherwise": "home", "when": [f"admit: {condition}"]}
    found = decided(frame, {"score": "x"}, **pathway).to_dict()
    assert ("just-short" in warnings_in(found)) == is_warned
