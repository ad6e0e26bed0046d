"""New values that state no unit, and are far larger or smaller than any in the study."""

import warnings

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
        with pytest.raises(CutlineError, match="holds a percentage as a fraction"):
            record.apply(new, scale="raw")
    with pytest.warns(UserWarning, match="read as fractions"):
        recorded(frame(FEV1 / 100), None, {"threshold": 0.8}).apply(new_book)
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


def test_small_percentages_are_told_apart_by_how_they_are_stored(tmp_path):
    rise = np.append(RNG.integers(-5, 9, 197), [40, 150, 280])
    book, signed = sheet(tmp_path / "a.xlsx", rise), frame([f"{each}%" for each in rise])
    rule = {"action": ["wait", "refer"], "otherwise": "wait", "when": "refer: risk >= 0.25"}
    for choice in ({"threshold": 0.25}, rule):
        with pytest.raises(CutlineError, match="82% is read as 82, and in the study"):
            recorded(book, None, choice).apply(signed)
    assert list(recorded(signed, None, {"threshold": 25}).apply({"risk": ["900%"]})) == [1]


def test_today_s_bands_are_not_counted_in_other_units(tmp_path):
    study = frame(FEV1).assign(kidney=CREATININE)
    recorded(study, None, {"by": "kidney:1.3", "cut": ["60,90"]}).save(path := tmp_path / "r.json")
    new = cutline.read(study.assign(kidney=CREATININE * 88.4), outcome="outcome", score="risk")
    with pytest.raises(CutlineError, match=f"“kidney” {FAR}"):
        new.decide(cost_ratio=4, current=path, bootstrap=0)


def test_a_paper_s_cutoffs_are_not_taken_for_the_range_of_its_test(tmp_path):
    (paper := tmp_path / "paper.csv").write_text("cutoff,sens,spec\n500,0.95,0.5\n1000,0.8,0.8\n")
    decision = cutline.read(paper, prevalence=0.1).decide(threshold=500)
    assert list(decision.record("Agreed.").apply([90] * 19 + [700])) == [0] * 19 + [1]


@pytest.mark.parametrize(
    "counting", [{"onset": "onset", "clock": "hours"}, {"outcome": "outcome", "per_person": "max"}]
)
def test_rows_far_below_everyone_s_peak_are_the_study_s_own(counting):
    person, hour = np.divmod(np.arange(30 * 40), 40)
    rows = pd.DataFrame({"id": person, "hour": hour, "marker": np.where(hour == 9, 90 + person, 2)})
    rows = rows.assign(onset=np.where(person % 3, np.nan, 45), outcome=person % 3 == 0)
    study = cutline.read(rows, score="marker", person="id", at="hour", **counting)
    record = study.decide(threshold=100, bootstrap=0).record("Agreed.")
    with warnings.catch_warnings(action="ignore"):
        assert np.isin(record.apply(rows).astype(str), ["alert", "flagged", "1.0"]).sum() == 20
