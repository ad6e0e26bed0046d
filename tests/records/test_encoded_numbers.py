"""A score whose value labels are numbers, and whose codes are other numbers."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from cutline import CutlineError
from cutline.core.reading.assembly.words import numbered_label_notes
from cutline.core.reading.cells.table import Field
from tests.records.making import recorded


def encoded(path, outcome, grades):
    """As by Stata's encode, which numbers from 1 the labels that the file has."""
    names, codes = np.unique(grades, return_inverse=True)
    labels = {"risk": {code: str(name) for code, name in enumerate(names, start=1)}}
    frame = pd.DataFrame({"outcome": np.resize(outcome, len(codes)), "risk": codes + 1.0})
    pyreadstat.write_sav(frame, path, variable_value_labels=labels)
    return path


@pytest.mark.parametrize("present", [[0, 1, 2, 3], [0, 2, 3]])
def test_encoded_levels_are_read_by_their_labels(rows, tmp_path, present):
    grades = np.resize(present, len(rows))
    study = encoded(tmp_path / "study.sav", rows["outcome"], grades)
    record = recorded(study, {"levels": "0,1,2,3"}, {"threshold": 1})
    evaluation = record.to_dict()["evaluation"]
    assert evaluation["data"]["by_action"][1] == (grades >= 1).sum()
    assert "crossed-levels" in [each["code"] for each in evaluation["warnings"]]
    for new in ([0, 0], [0, 2, 3], [1, 3], [3]):
        actions = record.apply(encoded(tmp_path / "new.sav", [0, 1], new))
        assert [each == "flagged" for each in actions] == [each >= 1 for each in new]


def test_encoded_levels_cannot_be_given_as_their_codes(rows, tmp_path):
    study = encoded(tmp_path / "study.sav", rows["outcome"], np.resize([0, 1, 2, 3], len(rows)))
    with pytest.raises(CutlineError, match='also holds "0"'):
        recorded(study, {"levels": "1,2,3,4"}, {"threshold": 2})


@pytest.mark.parametrize(
    "choice",
    [
        {"threshold": 2},
        {"action": ["wait", "treat"], "otherwise": "wait", "when": "treat: risk >= 2"},
    ],
)
def test_numbers_that_were_encoded_are_not_read_by_their_codes_in_silence(rows, tmp_path, choice):
    grades = np.resize([0, 1, 2, 3], len(rows))
    path = encoded(tmp_path / "encoded.sav", rows["outcome"], grades)
    with pytest.warns(UserWarning, match='stores 1 for "0", 2 for "1"'):
        recorded(rows.assign(risk=grades), None, choice).apply(path)
    for values, is_warned in ((grades, True), (grades + 1, False)):
        study = encoded(tmp_path / "study.sav", rows["outcome"], values)
        said = recorded(study, None, choice).to_dict()["evaluation"]["warnings"]
        assert ("numbered-labels" in [each["code"] for each in said]) == is_warned


@pytest.mark.parametrize(
    ("labels", "is_warned"),
    [
        ({"0.5": "0.50", "1.5": "1,5"}, False),
        ({"1": ".25"}, True),
        ({"1": "5%"}, True),
        ({"1": "<5", "2": "5-9"}, False),
    ],
)
def test_a_label_and_its_code_are_compared_as_numbers(labels, is_warned):
    assert bool(numbered_label_notes(Field("score", value_labels=labels))) == is_warned
