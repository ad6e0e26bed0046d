"""The columns that a pathway, a grouping or costs by row name are read with a score's care."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import cutline
from cutline import CutlineError
from cutline.core.records.use.sql import sql_notes
from tests.records.making import recorded


def pathway(condition):
    return {"action": ["home", "treat"], "when": f"treat: {condition}", "otherwise": "home"}


COSTS = {"costs": [0, 100, "amount", 0]}
ON_RISK = [COSTS, pathway("risk >= 0.2 AND amount > 150")]


@pytest.fixture
def frame(rows):
    return rows[["outcome", "risk", "other", "marker", "site"]].assign(
        amount=np.resize([100, 400, 900], len(rows))
    )


@pytest.mark.slow
@pytest.mark.parametrize("choice", [*ON_RISK, {"by": "site", "cut": [[0.1, 0.2, 0.3]]}])
def test_the_class_that_is_acted_on_is_the_rule_s_score(run, frame, tmp_path, choice):
    frame = frame.assign(healthy=(1 - frame["risk"]).round(3))
    data = {"score": (), "classes": {"0": "healthy", "1": "risk"}, "positive": "1"}
    record = recorded(frame, data, choice)
    assert list(record.apply(frame)) == list(recorded(frame, choice=choice).apply(frame))
    assert record.verify(frame) == []
    frame.to_csv(tmp_path / "classes.csv", index=False)
    classes = "--class 0=healthy --class 1=risk --positive 1 --bootstrap 0"
    assert run(f"evaluate classes.csv --outcome outcome {classes} --costs 0 9 amount 0")[0] == 0


def in_percent(frame, column="risk"):
    return frame.assign(**{column: [f"{100 * each:.1f}%" for each in frame[column]]})


@pytest.mark.slow
@pytest.mark.parametrize("choice", ON_RISK)
def test_risks_with_percent_signs_are_the_study_s_probabilities(frame, choice):
    record, signed = recorded(frame, choice=choice), in_percent(frame)
    assert list(record.apply(signed)) == list(record.apply(frame))
    assert record.verify(signed) == []
    assert record.review(signed).to_dict()["drifted"] == []


@pytest.mark.slow
@pytest.mark.parametrize("choice", ON_RISK)
def test_a_study_s_rule_reads_the_score_on_its_stated_scale(frame, choice):
    record = recorded(in_percent(frame), {"scale": "probability"}, choice)
    assert record.sql_notes()[0] == recorded(frame, choice=choice).sql_notes()[0]


@pytest.mark.slow
@pytest.mark.parametrize("choice", ON_RISK)
@pytest.mark.parametrize("risk", [7, 99, -1])
def test_a_risk_that_is_no_probability_gets_no_action(frame, choice, risk):
    with pytest.raises(CutlineError, match=f"{risk} in .* is not a probability"):
        recorded(frame, choice=choice).apply({"risk": [0.5, 0.1, risk], "amount": [900] * 3})


@pytest.mark.slow
def test_a_pathway_is_not_reviewed_on_another_scale(frame):
    record = recorded(frame, choice=ON_RISK[1])
    with pytest.raises(CutlineError, match="in the units of the study's file"):
        record.review(frame.assign(risk=frame["risk"] * 100), scale="percent")


@pytest.mark.slow
def test_a_pathway_that_does_not_name_the_score_needs_none(frame):
    record = recorded(frame, choice=pathway("marker >= 50"))
    assert list(record.apply({"marker": [10, 90]})) == ["home", "treat"]


@pytest.mark.slow
def test_percent_signs_on_another_column_of_fractions_are_refused(frame):
    frame = frame.assign(other=frame["other"] / 100)
    record = recorded(frame, choice=pathway("other >= 0.002"))
    for use in (record.apply, record.review):
        with pytest.raises(CutlineError, match="“other” have percent signs"):
            use(in_percent(frame, "other"))


@pytest.mark.slow
def test_another_column_of_percentages_may_lose_its_signs_but_not_turn_to_fractions(frame):
    record = recorded(in_percent(frame, "other"), choice=pathway("other >= 20"))
    assert list(record.apply({"other": [10, 30]})) == ["home", "treat"]
    for cells in ([0.1, 0.3], ["10%", "0.3"]):
        with pytest.raises(CutlineError, match="“other”"):
            record.apply({"other": cells})


ON_MARKER = [
    ("marker", pathway("marker >= 50 AND amount > 150")),
    ("risk", pathway("marker >= 50")),
    ("risk", {"by": "marker:50", "cut": [[0.1, 0.3]]}),
    ("risk", {"costs": [0, 10, "marker", 0]}),
]


@pytest.mark.slow
@pytest.mark.parametrize(("score", "choice"), ON_MARKER)
def test_a_point_that_may_mark_thousands_is_refused(frame, tmp_path, score, choice):
    frame.to_csv(study := tmp_path / "study.csv", sep=";", decimal=",", index=False)
    (new := tmp_path / "new.csv").write_text("risk;marker;amount\n1;1.590;400\n0;450;400\n")
    with pytest.raises(CutlineError, match=r"“1\.590” in “marker” may mark decimals or thousands"):
        recorded(study, {"score": score}, choice).apply(new)


def with_unit(frame, unit):
    frame = frame.copy()
    frame.insert(list(frame).index("marker") + 1, "unit", np.resize(unit, len(frame)))
    return frame


@pytest.mark.slow
@pytest.mark.parametrize(("score", "choice"), ON_MARKER[:3])
def test_other_units_than_the_study_s_are_refused(frame, score, choice):
    record = recorded(with_unit(frame, "ng/L"), {"score": score}, choice)
    assert list(record.apply(with_unit(frame, "pg/mL"))) == list(record.apply(frame))
    in_cells = frame.assign(marker=[f"{each} ug/L" for each in frame["marker"]])
    for new in (with_unit(frame, "ug/L"), with_unit(frame, ["ug/L", "ng/L"]), in_cells):
        for use in (record.apply, record.review):
            with pytest.raises(CutlineError, match="ug/L"):
                use(new)


@pytest.mark.slow
def test_a_rule_in_other_units_cannot_be_current_practice(frame, tmp_path):
    recorded(with_unit(frame, "ng/L"), choice=pathway("marker >= 50")).save(tmp_path / "r.json")
    with pytest.raises(CutlineError, match="ug/L"):
        recorded(with_unit(frame, "ug/L"), choice={"cost_ratio": 4, "current": tmp_path / "r.json"})


@pytest.mark.slow
def test_a_study_in_mixed_units_is_refused_unless_the_rule_tells_them_apart(frame):
    mixed = with_unit(frame, ["ug/L", "ng/L"])
    with pytest.raises(CutlineError, match="different units"):
        recorded(mixed, choice=pathway("marker >= 50"))
    for choice in (pathway("marker >= 50 AND unit = 'ng/L'"), pathway("other >= 0.2")):
        assert set(recorded(mixed, choice=choice).apply(mixed)) == {"home", "treat"}


@pytest.mark.slow
@pytest.mark.parametrize("choice", [COSTS, pathway("risk >= 20")])
def test_a_spreadsheet_s_percentages_are_read_as_shown(frame, tmp_path, choice):
    with pd.ExcelWriter(sheet := tmp_path / "shown.xlsx", engine="openpyxl") as writer:
        frame.to_excel(writer, index=False)
        for cell in writer.book.active["B"]:
            cell.number_format = "0.0%"
    record, signed = recorded(sheet, {"scale": "percent"}, choice), in_percent(frame)
    assert list(record.apply(sheet)) == list(recorded(signed, choice=choice).apply(signed))
    assert "This condition is for 12.5" in " ".join(record.sql_notes())


@pytest.fixture
def earlier(tmp_path):
    """Records of revision 5 of the methods, each with its data."""
    with zipfile.ZipFile(Path(__file__).parents[1] / "fixtures" / "rule-columns-v2.zip") as stored:
        stored.extractall(tmp_path)
    return lambda name: (cutline.load_record(tmp_path / f"{name}.json"), tmp_path / f"{name}.csv")


@pytest.mark.slow
def test_an_earlier_record_that_pooled_units_verifies_and_says_so(earlier, caplog):
    record, data = earlier("units")
    assert record.verify(data) == []
    assert "columns are now read as a score is" in caplog.text


@pytest.mark.slow
def test_an_earlier_pathway_keeps_the_units_that_its_numbers_are_in(earlier):
    record, data = earlier("signs")
    assert record.verify(data) == []
    assert list(record.apply(data)).count("treat") == 67


@pytest.fixture
def coded(frame):
    """An outcome of 9 is unknown, and so is a grade or a ward of 9. Points of 9 are real."""
    return frame.assign(
        outcome=frame["outcome"].mask(frame.index < 10, 9),
        points=np.resize([3, 9, 12], len(frame)),
        grade=np.resize([1, 2, 3, 9], len(frame)),
        ward=np.resize([1, 1, 2, 2, 9], len(frame)),
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "choice",
    [
        pathway("points >= 5"),
        {"by": "points:5", "cut": [[0.1, 0.9]]},
        {"by": "points", "cut": [[0.1, 0.5, 0.9]]},
        {"costs": [0, 1, "points", 0]},
    ],
)
@pytest.mark.parametrize("group", ["ward", "points"])
def test_an_outcome_s_code_is_a_real_value_among_a_rule_s_others(coded, choice, group):
    record = recorded(coded, {"missing": "9", "group": group}, choice)
    named = recorded(coded, {"missing": ["outcome=9", "ward=9"], "group": group}, choice)
    for key in ("data", "subgroups"):
        assert record.to_dict()["evaluation"][key] == named.to_dict()["evaluation"][key]
    assert None not in record.apply(coded)
    assert 'NULLIF("points"' not in record.to_sql()
    assert record.verify(coded) == []


@pytest.mark.slow
def test_an_outcome_s_code_is_unknown_beyond_a_rule_s_other_values(coded):
    record = recorded(coded, {"missing": "9"}, pathway("points >= 5 AND grade >= 2"))
    assert list(record.apply({"points": [9, 9], "grade": [2, 9]})) == ["treat", None]


@pytest.mark.slow
def test_an_earlier_record_that_left_out_the_code_everywhere_still_does(earlier, caplog):
    record, data = earlier("code")
    assert record.verify(data) == []
    assert "code for unknown" in caplog.text
    assert list(record.apply({"points": [9]})) == [None]
    assert "same-data" in [each["code"] for each in record.review(data).to_dict()["warnings"]]


def test_a_header_that_comes_again_is_no_group(frame, tmp_path):
    record = recorded(frame, choice={"by": "site", "cost_ratio": 4, "rule": "min-cost"})
    halves = [part.to_csv(index=False, lineterminator="\n") for part in (frame[:50], frame[50:])]
    (tmp_path / "two.csv").write_text("".join(halves))
    expected = list(record.apply(frame))
    found = record.apply(tmp_path / "two.csv", out=tmp_path / "out.csv")
    assert list(found) == [*expected[:50], None, *expected[50:]]
    assert (tmp_path / "out.csv").read_text().splitlines()[51] == halves[0].splitlines()[0] + ","


def test_rows_of_scores_that_differ_in_length_are_refused(frame):
    with pytest.raises(CutlineError, match="differ in length"):
        recorded(frame).apply([[0.5], [0.1, 0.2]])


@pytest.mark.parametrize("other", ["mcg/L", "microg/L", "nanogram/mL", "ug/litre", "µkat/L"])
@pytest.mark.parametrize("stray", ["ng/L", "see comment", "(null)"])
def test_no_spelling_or_stray_cell_hides_mixed_units(frame, other, stray):
    record = recorded(with_unit(frame, "ng/L"), {"score": "marker"})
    with pytest.raises(CutlineError, match="different units"):
        record.apply(with_unit(frame, ["ng/L", other, stray]))
    same = with_unit(frame, ["nanograms/L", "picog/mL", "N/A", stray])
    assert list(record.apply(same)) == list(record.apply(frame))


def test_a_column_of_wards_is_not_one_of_units(frame):
    record = recorded(with_unit(frame, "ng/L"), {"score": "marker"})
    wards = with_unit(frame, ["M/S", "L / D", "M/S2", "Med/Surg", "ICU"])
    assert list(record.apply(wards)) == list(record.apply(frame))


@pytest.mark.parametrize("choice", [{"threshold": 50}, pathway("marker >= 50")])
@pytest.mark.parametrize(("units", "is_doubted"), [("ng/L", False), (["ng/L", "ug/L"], True)])
def test_units_that_stand_beyond_another_test_are_still_checked(
    frame, recwarn, choice, units, is_doubted
):
    record = recorded(frame, {"score": "marker"}, choice)
    new = with_unit(frame, units)
    new.insert(list(new).index("unit"), "later", new.marker + 1.5)
    record.apply(new)
    assert any("If it gives the units of" in str(x.message) for x in recwarn) == is_doubted
    found = recorded(new, {"score": "marker"}, choice).to_dict()["evaluation"]["warnings"]
    assert ("doubtful-units" in [each["code"] for each in found]) == is_doubted


def test_the_sql_of_a_pathway_asks_for_a_yes_or_no_as_a_number(frame):
    rows = frame.assign(dip=np.resize(["Positive", "Negative"], len(frame)))
    notes = " ".join(sql_notes(recorded(rows, choice=pathway("dip >= 1 AND marker >= 50"))._record))
    assert "“dip” must hold the numbers 1 and 0" in notes
    assert "“marker” must hold" not in notes


def test_no_line_of_the_printed_sql_ends_within_a_name(frame, tmp_path):
    name = "hs-cTnT at 0 h"
    condition = " OR ".join(f'"{name}" - other >= {bound}' for bound in range(50, 56))
    record = recorded(frame.rename(columns={"marker": name}), choice=pathway(condition))
    record.save(path := tmp_path / "r.pdf")
    text = "\n".join(page.extract_text() for page in PdfReader(path).pages)
    lines = text[text.index("CASE") : text.index("Check it on")].splitlines()
    assert sum(name in line for line in lines) > 3
    assert all(line.count('"') % 2 == 0 for line in lines)


@pytest.mark.parametrize(
    "cells",
    [
        ["g/dL", "gm/dL"],
        ["U/L", "units/L", "[IU]/L"],
        ["mg/g", "mcg/mg", "n/d"],
        ["10^3/uL", "K/mcL"],
        ["mm/h", "mm/hour"],
        ["mg/g", "mg/g creat"],
        ["g/dL", "g/100 mL"],
        ["ng/mL FEU", "ng FEU/mL"],
        ["10^9/L", "K/uL"],
        ["ng/L", "ng/litre", "N/A", "hemolyzed"],
        ["mg/dL", "mg/dL."],
        ["mg/L FEU", "mg/L (FEU)"],
    ],
)
def test_one_unit_in_several_spellings_is_one_unit(frame, cells):
    record = recorded(rows := with_unit(frame, cells), {"score": "marker"})
    assert list(record.apply(rows)) == list(record.apply(with_unit(frame, cells[0])))
    with pytest.raises(CutlineError, match="as expected"):
        record.apply(with_unit(frame, "mmol/L"))


@pytest.mark.parametrize(
    "cells",
    [
        ["ng/L", "ng/cc"],
        ["10^9/L", "cells/cumm"],
        ["%", "mmol/mol IFCC"],
    ],
)
def test_a_unit_in_no_known_spelling_is_warned_of(frame, cells):
    record = recorded(with_unit(frame, cells[0]), {"score": "marker"})
    with pytest.warns(UserWarning, match="does not know as a unit"):
        record.apply(with_unit(frame, cells))


@pytest.mark.parametrize(
    ("then", "now"),
    [("mg/mmol", "mg/g creat"), ("g/L", "g/100 mL"), ("ng FEU/mL", "ng DDU/mL"), ("ng/L", "ng/cc")],
)
def test_a_whole_file_in_another_unit_never_passes_in_silence(frame, then, now):
    record = recorded(with_unit(frame, then), {"score": "marker"})
    with pytest.raises((CutlineError, UserWarning), match=r"as expected|does not know"):
        record.apply(with_unit(frame, now))
