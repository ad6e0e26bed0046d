"""Files whose cells would be read under other names or rows than their author meant."""

import openpyxl
import pytest

import cutline
from cutline import CutlineError

PEOPLE = [(f"P{at:03}", at % 3 // 2, (at % 9 + 1) / 10) for at in range(40)]


def warnings_of(path, **options):
    found = cutline.read(path, **options).decide(threshold=0.3, bootstrap=0).to_dict()
    return {each["code"]: each["message"] for each in found["warnings"]}


def with_notes(path, separator, notes, end="\n"):
    rows = [(*each, notes.get(at, "none")) for at, each in enumerate(PEOPLE)]
    lines = (separator.join(map(str, x)) for x in [("id", "outcome", "risk", "note"), *rows])
    path.write_text(end.join(lines) + end, "utf-8", newline="")
    return path


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(("last", "end"), [(4, "\n"), (20, "\r\n"), (20, "\r")])
def test_two_stray_quotes_do_not_swallow_the_rows_between(tmp_path, separator, last, end):
    path = with_notes(tmp_path / "a.csv", separator, {3: '"dizzy', last: 'cut 5"'}, end)
    record = cutline.read(with_notes(tmp_path / "b.csv", ",", {})).decide(threshold=0.3).record("x")
    for use in (cutline.read, record.apply):
        with pytest.raises(CutlineError, match=f"on lines 5 and {last + 2} of"):
            use(path)


def test_a_note_of_several_lines_is_one_cell(tmp_path):
    notes = {
        3: '"dizzy, pale\nseen 3 times, well"',
        9: '"Rose Cottage\n12, High Street, Leeds, LS6"',
    }
    study = cutline.read(with_notes(tmp_path / "a.csv", ",", notes))
    assert study.decide(bootstrap=0).to_dict()["data"]["n"] == len(PEOPLE)


@pytest.mark.parametrize(("spell", "is_doubtful"), [("{},{}", True), ("x,{}.{}", False)])
def test_a_decimal_comma_that_passes_for_r_s_row_names_is_a_warning(tmp_path, spell, is_doubtful):
    rows = (f"{name},{spell.format(at, at % 10)},{y}" for at, (name, y, _) in enumerate(PEOPLE))
    (path := tmp_path / "a.csv").write_text("\n".join(["id,crp,outcome", *rows, ""]), "utf-8")
    assert ("row-names" in warnings_of(path, outcome="outcome", score="crp")) == is_doubtful


def test_a_heading_over_two_columns_is_said_to_mean_the_first(tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["id", "Outcome", None, "risk"])
    sheet.append([None, "Readmitted", "Died", None])
    for name, outcome, risk in PEOPLE:
        sheet.append([name, outcome, 1 - outcome, risk])
    sheet.merge_cells("B1:C1")
    book.save(path := tmp_path / "a.xlsx")
    said = warnings_of(path, outcome="Outcome")["shared-heading"]
    assert said.index("Readmitted") < said.index("Died") < said.index("column 3")
