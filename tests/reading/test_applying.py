"""New scores without outcomes, and the copy of their rows with one more column."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading import Pasted, read_scores, scores_from_array, write_with_column
from tests.reading.samples import people, text_of

RECORDED = DataOptions(
    outcome="died", positive="1", score=("risk", "old"), scale=("probability",), group=("sex",)
)
NEW = Pasted(
    'Clinic list\n\nid,note,risk,age\n007,"a, ""b""",0.20,61\n\n008,=1+1,NA,\n009,é,1e-2,70\n'
)
FLAGS = np.array([1, np.nan, 0])


def copied(source, suffix, flags=FLAGS):
    file = io.BytesIO()
    write_with_column(read_scores(source, RECORDED), "flagged", flags, suffix, file)
    file.seek(0)
    return file


def test_every_row_gets_a_score_and_only_the_primary_column_is_needed():
    np.testing.assert_array_equal(read_scores(NEW, RECORDED).score.values, [0.2, np.nan, 0.01])


@pytest.mark.parametrize(
    ("text", "expected"), [("risk\n0,25\nNA\n0,5\n", [0.25, np.nan, 0.5]), ("risk\n0.3\n", [0.3])]
)
def test_a_file_may_hold_nothing_but_scores(text, expected):
    np.testing.assert_array_equal(read_scores(Pasted(text), RECORDED).score.values, expected)


def test_new_scores_on_another_scale_are_refused():
    with pytest.raises(CutlineError, match="20 in line 2"):
        read_scores(Pasted("id,risk\na,20\nb,5\n"), RECORDED)


def test_class_logits_become_the_probability_of_the_class_acted_on():
    options = DataOptions(positive="B", classes=(("a", "x"), ("b", "y")), scale=("logit",))
    expected = pytest.approx([0.5, 1 / (1 + np.exp(-2))])
    assert read_scores(Pasted("x,y\n3,3\n-1,1\n"), options).score.values == expected
    assert scores_from_array([[3, 3], [-1, 1]], options).score.values == expected


@pytest.mark.parametrize(
    "values",
    [
        [0.25, None],
        pd.Series([0.25, None], index=[5, 2], dtype="Float64"),
        np.array([[0.75, 0.25], [np.nan, np.nan]]),
        pd.DataFrame({"age": [1, 2], "risk": [0.25, None]}),
    ],
)
def test_scores_may_come_as_any_array(values):
    np.testing.assert_array_equal(scores_from_array(values, RECORDED).score.values, [0.25, np.nan])


def test_a_text_copy_keeps_every_cell_as_it_was_written():
    assert copied(NEW, ".csv").read().decode() == (
        'Clinic list\n\nid,note,risk,age,flagged\n007,"a, ""b""",0.20,61,1\n\n'
        "008,=1+1,NA,,\n009,é,1e-2,70,0\n"
    )
    semicolons = Pasted("id;risk\n1;0,20\n2;\n3;0,01\n")
    assert copied(semicolons, ".csv").read() == b"id;risk;flagged\n1;0,20;1\n2;;\n3;0,01;0\n"


@pytest.mark.parametrize(
    ("suffix", "load"), [(".parquet", pd.read_parquet), (".feather", pd.read_feather)]
)
def test_a_typed_copy_makes_numbers_only_of_what_loses_nothing(suffix, load):
    frame = load(copied(NEW, suffix))
    assert frame["id"].tolist() == ["007", "008", "009"]
    np.testing.assert_array_equal(frame["age"], [61, np.nan, 70])
    np.testing.assert_array_equal(frame["flagged"], FLAGS)


def test_a_spreadsheet_copy_keeps_text_as_text():
    sheet = openpyxl.load_workbook(copied(NEW, ".xlsx")).active
    assert [cell.value for cell in sheet[2]] == ["007", 'a, "b"', 0.2, 61, 1]
    assert (sheet["B3"].value, sheet["B3"].data_type, sheet["E3"].value) == ("=1+1", "s", None)


def test_flags_stay_beside_their_rows_in_a_long_file_with_gaps():
    risks = [risk if at % 9 else "" for at, risk in enumerate(people(6000)[1].tolist())]
    source = Pasted(text_of(id=range(6000), risk=risks).replace("\n100,", "\n,\n\n100,"))
    values = read_scores(source, RECORDED).score.values
    frame = pd.read_csv(copied(source, ".csv", np.where(np.isnan(values), np.nan, values >= 0.5)))
    assert frame["id"].fillna(-1).tolist() == [*range(100), -1, *range(100, 6000)]
    np.testing.assert_array_equal(
        frame["flagged"], (frame["risk"] >= 0.5).astype(float).where(frame["risk"].notna())
    )


def test_a_copy_never_replaces_a_column_or_guesses_a_format():
    with pytest.raises(CutlineError, match="already has"):
        copied(Pasted("risk,Flagged\n0.1,1\n0.2,0\n0.3,1\n"), ".csv")
    with pytest.raises(CutlineError, match="must end in"):
        copied(NEW, ".docx")
