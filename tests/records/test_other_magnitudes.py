"""New values that state no unit, and are far larger or smaller than any in the study."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import cutline
from cutline import CutlineError
from tests.records.making import recorded

RNG = np.random.default_rng(0)
OUTCOME = (np.arange(200) % 3 == 0).astype(int)
FEV1 = RNG.integers(35, 130, 200)
CREATININE = np.exp(RNG.normal(0.1, 0.5, 200)).round(2)
FAR = "are far (larger|smaller) than the recorded ones"


def frame(values):
    return pd.DataFrame({"outcome": OUTCOME, "risk": values})


def sheet(path, percentages):
    book = openpyxl.Workbook()
    book.active.append(["outcome", "risk"])
    for row, (outcome, value) in enumerate(zip(OUTCOME, percentages, strict=False), 2):
        book.active.append([int(outcome), value / 100])
        book.active.cell(row, 2).number_format = "0%"
    book.save(path)
    return path


@pytest.mark.parametrize("rows", [3, 200])
def test_percentages_over_100_do_not_pass_between_a_sheet_and_a_text_file(tmp_path, rows):
    signed = frame([f"{each}%" for each in FEV1])
    signed.to_csv(text := tmp_path / "study.csv", index=False)
    signed[:rows].to_csv(new_text := tmp_path / "new.csv", index=False)
    book, new_book = sheet(tmp_path / "a.xlsx", FEV1), sheet(tmp_path / "b.xlsx", FEV1[:rows])
    of_text, of_book = (recorded(x, None, {"threshold": t}) for x, t in ((text, 80), (book, 0.8)))
    assert list(of_text.apply(new_text)) == list(FEV1[:rows] >= 80)
    assert list(of_book.apply(new_book)) == list(FEV1[:rows] >= 80)
    for record, new in ((of_text, new_book), (of_book, new_text)):
        with pytest.raises(CutlineError, match="A spreadsheet holds 82% as"):
            record.apply(new)
    with pytest.warns(UserWarning, match="read as fractions"):
        of_text.apply(new_book, scale="raw")
    assert any("must hold it in the same way" in each for each in of_book.sql_notes())


@pytest.mark.parametrize(("then", "now"), [(1, 88.4), (88.4, 1)])
def test_a_marker_in_other_units_is_refused_wherever_the_record_is_used(tmp_path, then, now):
    record, new = (
        recorded(frame(CREATININE * then), None, {"threshold": 1.5 * then}),
        frame(CREATININE * now),
    )
    record.save(path := tmp_path / "r.json")
    study = cutline.read(new, outcome="outcome", score="risk")
    for use in (record.apply, record.review, lambda _: study.decide(cost_ratio=4, current=path)):
        with pytest.raises(CutlineError, match=FAR):
            use(new)
    assert list(record.apply(new, scale="raw")) == list(CREATININE * now >= 1.5 * then)


def test_a_further_column_in_other_units_is_refused():
    rule = {"action": ["wait", "refer"], "otherwise": "wait", "when": "refer: kidney >= 1.5"}
    study = frame(FEV1 / 200).assign(kidney=CREATININE)
    record = recorded(study, None, rule)
    assert list(record.apply(study) == "refer") == list(CREATININE >= 1.5)
    with pytest.raises(CutlineError, match=f"“kidney” {FAR}"):
        record.apply(study.assign(kidney=CREATININE * 88.4))


def test_sicker_people_zeros_and_a_few_extreme_values_are_not_other_units():
    record = recorded(frame(CREATININE), None, {"threshold": 1.5})
    for new in (CREATININE * 4, np.sort(CREATININE)[-10:], [0] * 50 + [2], [500, 900]):
        assert list(record.apply(new)) == [each >= 1.5 for each in new]


def test_the_range_is_stored_to_one_digit():
    stored = recorded(frame(np.append(FEV1[3:], [0, -12.3, 2712])), None, {"threshold": 80})
    assert stored.to_dict()["decision"]["magnitudes"] == [10, 3000]
