"""What is special about each format, about DataFrames and about arrays."""

import pickle
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading import Pasted, cohort_from_arrays, columns_key
from cutline.core.reading.formats import statistical
from cutline.core.reading.formats.statistical import restore_shortened
from tests.reading.samples import codes, read, refusal, scores

INPUTS = Path(__file__).parent / "inputs"
Y, RISK = [1, 0, 1, 0], [0.9, 0.1, 0.7, 0.4]
EVENTS = [True, False, True, False]


def test_two_sheets_of_data_need_a_choice_and_other_formats_ignore_it():
    assert "--sheet" in refusal(INPUTS / "two_cohorts.xls")
    assert read(INPUTS / "two_cohorts.xls", sheet="validation").origin.options.sheet == "Validation"
    assert "has no sheet" in refusal(INPUTS / "two_cohorts.xls", sheet="Other")
    assert read(INPUTS / "constant.csv", sheet="Validation").size == 240


def workbook(path, rows, number_format="General"):
    book = openpyxl.Workbook()
    for number, row in enumerate(rows, 3):
        for column, value in enumerate(row, 2):
            book.active.cell(number, column, value).number_format = number_format
    book.save(path)
    return path


def test_a_faulty_cell_is_named_by_the_row_that_the_spreadsheet_shows(tmp_path):
    rows = [("outcome", "risk"), (1, 0.9), (0, "low"), (0, 0.2)]
    assert '"low" in row 5' in refusal(workbook(tmp_path / "a.xlsx", rows))


def test_percentages_recorded_from_text_survive_being_saved_as_a_spreadsheet(tmp_path):
    options = vars(read("outcome,risk\n1,5.6%\n0,0.8%\n").origin.options)
    rows = [("outcome", "risk"), (1, 0.056), (0, 0.008)]
    assert scores(read(workbook(tmp_path / "a.xlsx", rows, "0.0%"), **options)) == [5.6, 0.8]
    assert codes(read(workbook(tmp_path / "b.xlsx", rows), **options)) == ["small-percentages"]


def test_an_spss_portable_file_keeps_its_decimals_through_base_30(tmp_path):
    risks = [0.29, 0.1, 0.000137, 0.57]
    pyreadstat.write_por(pd.DataFrame({"OUTCOME": Y, "RISK": risks}), tmp_path / "a.por")
    assert scores(read(tmp_path / "a.por")) == risks


def labelled(path, values, labels):
    frame = pd.DataFrame({"outcome": values, "risk": RISK})
    pyreadstat.write_sav(frame, path, variable_value_labels={"outcome": labels})
    return path


def test_a_labelled_value_matches_by_code_or_by_label(tmp_path):
    path = labelled(tmp_path / "a.sav", [1, 2, 1, 2], {1: "Yes", 2: "No"})
    for positive in (None, "1", "yes"):
        cohort = read(path, positive=positive)
        assert (cohort.event.tolist(), cohort.origin.event_label) == (EVENTS, "Yes")
    for copy in ("1,0.9\n2,0.1\n", "Yes,0.9\nNo,0.1\n"):
        again = read("outcome,risk\n" + copy, **vars(cohort.origin.options))
        assert again.event.tolist() == [True, False]


def test_codes_and_labels_that_disagree_about_the_event_are_asked_about(tmp_path):
    assert "--positive" in refusal(labelled(tmp_path / "a.sav", Y, {0: "Dead", 1: "Alive"}))


@pytest.mark.parametrize("name", ["float32.parquet", "stata.dta"])
def test_single_precision_stays_single(name):
    (score,) = read(INPUTS / name).scores
    assert (score.values.dtype, score.units.float32) == (np.float32, True)


def test_short_sas_numbers_get_their_decimals_back():
    values = np.array([0.2, -0.7, 0.056, 12.5, 3.0, 0.0])
    chopped = (values.view(np.uint64) & np.uint64(0xFFFFFFFF00000000)).view(np.float64)
    assert chopped[0] < 0.2
    assert restore_shortened(chopped, 4, hexadecimal=False).tolist() == values.tolist()
    assert restore_shortened(np.array([0x333333 / 2**24]), 4, hexadecimal=True).tolist() == [0.2]


@pytest.mark.parametrize("name", ["spss.sav", "stata.dta", "sas.xpt", "zipped.csv.gz", "calc.ods"])
def test_a_file_that_is_cut_off_is_refused(name, tmp_path):
    content = (INPUTS / name).read_bytes()
    (tmp_path / name).write_bytes(content[: len(content) * 3 // 4 + 1])
    assert "again" in refusal(tmp_path / name)


def test_pickles_folders_and_absent_files_are_refused(tmp_path):
    (tmp_path / "table.csv").write_bytes(pickle.dumps({"outcome": Y}))
    assert "pickle" in refusal(tmp_path / "table.csv")
    assert "folder" in refusal(tmp_path)
    assert "no file" in refusal(tmp_path / "absent.csv")


def test_json_may_hold_columns_or_nested_records():
    assert scores(read(pd.DataFrame({"outcome": Y, "risk": RISK}).to_json())) == RISK
    nested = '{"y": 1, "model": {"risk": 0.9}}\n{"y": 0, "model": {"risk": 0.1}}'
    assert read(nested).scores[0].name == "model.risk"


@pytest.mark.parametrize(
    "outcome",
    [
        pd.array([True, False, True, None], "boolean"),
        pd.Categorical(["yes", "no", "yes", None], ["no", "yes", "unused"]),
        np.array([1, "no", True, np.nan], object),
        np.array([1, 0, 1, np.nan], np.float32),
    ],
)
def test_a_data_frame_may_hold_any_type(outcome):
    frame = pd.DataFrame(
        {"outcome": outcome, "risk": RISK, 7: [[1], {}, None, 2j]}, index=[9, 3, 3, 1]
    )
    cohort = read(frame)
    assert (cohort.event.tolist(), cohort.origin.excluded) == (EVENTS[:3], 1)
    assert cohort.origin.sha256 is None


def test_the_key_of_a_table_depends_on_its_columns_alone():
    key = columns_key(Pasted("outcome,risk\n1,0.2\n"))
    assert key == columns_key(pd.DataFrame({"Risk": RISK, "outcome": Y}))
    assert key != columns_key(Pasted("outcome,marker\n1,0.2\n"))


def from_arrays(y_true, y_score, options=None, **columns):
    return cohort_from_arrays(y_true, y_score, DataOptions(**options or {}), **columns)


def test_arrays_give_named_models_with_weights_and_groups():
    models = {"new": np.float32(RISK), "outcome": [5, 1, np.nan, 2]}
    cohort = from_arrays(Y, models, weight=[1, 2, 3, 4], group=["a", "b", "a", None])
    assert [(s.name, s.units.float32) for s in cohort.scores] == [("new", True), ("outcome", False)]
    assert (cohort.size, cohort.origin.excluded) == (7, 3)
    assert cohort.factors[0].names == ("a", "b", "(not recorded)")


@pytest.mark.parametrize(
    ("labels", "positive", "column"),
    [(Y, None, 1), (Y, "0", 0), (["case", "control"] * 2, None, 0), ([10, 9] * 2, "10", 1)],
)
def test_predict_proba_follows_the_sorted_labels(labels, positive, column):
    matrix = np.column_stack([1 - np.array(RISK), RISK])
    assert scores(from_arrays(labels, matrix, {"positive": positive})) == matrix[:, column].tolist()


@pytest.mark.parametrize(
    ("y_true", "y_score", "expected"),
    [
        (Y, RISK[:3], "differ in length"),
        (pd.Series(Y), pd.Series(RISK, index=[3, 2, 1, 0]), "different indexes"),
        (Y, np.column_stack([RISK, RISK]), "predict_proba"),
        (Y, 0.5, "one value for each person"),
        ([], [], "empty"),
        (Y, {}, "no scores"),
    ],
)
def test_arrays_that_do_not_pair_up_are_refused(y_true, y_score, expected):
    with pytest.raises(CutlineError, match=expected):
        from_arrays(y_true, y_score)


def test_a_duration_is_not_taken_for_a_number_of_nanoseconds():
    frame = pd.DataFrame({"outcome": Y, "risk": RISK, "time": pd.to_timedelta([1, 2, 3, 4], "D")})
    assert "not a number" in refusal(frame, time="time", horizon=2)


@pytest.mark.parametrize(("position", "byte"), [(180, 255), (229, 255), (420, 0), (422, 32)])
def test_a_damaged_list_of_spss_variables_is_refused_before_it_can_crash(position, byte, tmp_path):
    content = bytearray((INPUTS / "spss.sav").read_bytes())
    content[position] = byte
    (tmp_path / "a.sav").write_bytes(content)
    assert "damaged" in refusal(tmp_path / "a.sav")


@pytest.mark.parametrize("packing", [{}, {"row_compress": True}, {"compress": True}])
def test_spss_files_with_long_text_and_many_rows_are_read_whole(packing, tmp_path, monkeypatch):
    monkeypatch.setattr(statistical, "_BATCH_CELLS", 1)
    remarks = {f"text{width}": "x" * width for width in (8, 9, 255, 700)}
    frame = pd.DataFrame({**remarks, "outcome": Y * 600, "risk": np.arange(2400) / 2400})
    labels = {"outcome": {0: "Alive", 1: "Dead"}, "text8": {"x": "a label of 15 c"}}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels, **packing)
    assert scores(read(tmp_path / "a.sav")) == frame["risk"].tolist()
