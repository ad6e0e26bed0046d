"""New scores are read as the study's were, or a message says that they may not be."""

import sqlite3
from contextlib import closing

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

import cutline
from cutline import CutlineError
from cutline.core.reading.shapes.units import is_same_unit
from tests.records.making import edit, recorded

OUTCOME = np.arange(200) % 3 == 0
MARKER = 10 * (20 + np.arange(200))
GERMAN, AMERICAN = (";", ".", "70,5"), (",", ",", "70.5")


def grouped(path, separator, thousands, weight=None):
    cells = (f'"{each:,}"'.replace(",", thousands) for each in MARKER)
    rows = [
        ["outcome", "risk", "kg"],
        *([str(int(y)), x, weight or "70"] for y, x in zip(OUTCOME, cells, strict=True)),
    ]
    path.write_text("".join(separator.join(row) + "\n" for row in rows))
    return path


def at(threshold, source, **data):
    return recorded(source, data, {"threshold": threshold})


@pytest.mark.parametrize(
    ("study", "new"),
    [
        (GERMAN, "id;risk\nA;1.230\nB;2.490\n"),
        (GERMAN, "id;risk;kg\nA;1.230;70,5\nB;2.490;61,2\n"),
        (GERMAN, "risk\n930\n2.490\n"),
        (AMERICAN, "id;risk\nA;1,230\nB;450\n"),
    ],
)
def test_thousands_are_not_taken_for_decimals(tmp_path, study, new):
    record = at(900, source := grouped(tmp_path / "study.csv", *study))
    assert record.apply(source).tolist() == (MARKER >= 900).tolist()
    (tmp_path / "new.csv").write_text(new)
    with pytest.raises(CutlineError, match="may mark decimals or thousands"):
        record.apply(tmp_path / "new.csv")


def test_a_study_with_decimal_points_settles_a_short_list(tmp_path):
    record = at(900, pd.DataFrame({"outcome": OUTCOME, "risk": MARKER + 0.5}))
    (tmp_path / "new.csv").write_text("id,risk\nA,1.234\nB,2.345\n")
    assert record.apply(tmp_path / "new.csv").tolist() == [0, 0]


@pytest.mark.parametrize(("style", "is_settled"), [(GERMAN, True), ((";", "."), False)])
def test_thousands_that_nothing_settles_are_warned_of(tmp_path, style, is_settled):
    warned = at(900, grouped(tmp_path / "study.csv", *style)).to_dict()["exhibits"]["warnings"]
    assert ("doubtful-mark" not in [each["code"] for each in warned]) == is_settled


@pytest.mark.parametrize("declared", [[998, 999], [{"lo": 990, "hi": 999}]])
def test_the_codes_that_spss_declares_stay_missing_in_an_export(tmp_path, declared):
    frame = pd.DataFrame({"outcome": OUTCOME * 1.0, "risk": np.arange(200) % 20 * 1.0})
    frame.loc[:9, "risk"] = [998, 999] * 5
    pyreadstat.write_sav(frame, tmp_path / "study.sav", missing_ranges={"risk": declared})
    record, expected = at(7, tmp_path / "study.sav"), frame.risk.between(7, 20).sum()
    flags = record.apply(frame)
    assert (np.nansum(flags), np.isnan(flags).sum()) == (expected, 10)
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("t", database)
        query = f"SELECT count(*) FROM t WHERE {record.to_sql('sqlite')}"
        assert database.execute(query).fetchone() == (expected,)
    assert record.verify(tmp_path / "study.sav") == record.verify(frame) == []


@pytest.mark.parametrize(
    ("study", "threshold", "new", "code"),
    [
        (np.arange(200) % 20, 7, [3, 12, -99], "−99"),
        (np.arange(200) % 20, 7, [3, 12, 999], "999"),
        (np.arange(200) % 2, 1, [0, 1, 0, 9], "9"),
    ],
)
def test_a_likely_code_among_new_scores_is_warned_of(study, threshold, new, code):
    record = at(threshold, pd.DataFrame({"outcome": OUTCOME, "risk": study}))
    with pytest.warns(UserWarning, match=f"The value {code} of “risk” was taken for a real score"):
        record.apply(new)


def test_a_limit_is_read_unless_it_could_lie_on_either_side():
    record = at(900, pd.DataFrame({"outcome": OUTCOME, "risk": MARKER}))
    assert record.apply(["<5", "950", ">5000"]).tolist() == [0, 1, 1]
    with pytest.raises(CutlineError, match="could lie on either side"):
        record.apply(["<1000", "950"])


def test_a_refusal_advises_only_what_apply_can_take(run, saved, tmp_path):
    (tmp_path / "new.csv").write_text("id,risk\nA,0.1\nB,haemolysed\nC,0.3\n")
    status, _, said = run("apply r.json new.csv --out out.csv")
    assert status == 2
    assert "empty the cell" in said
    assert "--missing" not in said


def test_sql_says_that_a_sheet_stored_its_percentages_as_fractions(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["outcome", "risk"])
    for row, outcome in enumerate(OUTCOME.tolist(), 2):
        book.active.append([int(outcome), row / 1000])
        book.active.cell(row, 2).number_format = "0.0%"
    book.save(tmp_path / "study.xlsx")
    record = at(0.125, tmp_path / "study.xlsx", scale="percent")
    assert record.to_sql() == '"risk" >= 12.5'
    assert any("compare with 0.125 instead" in note for note in record.sql_notes())
    survival = at(0.875, tmp_path / "study.xlsx", scale="percent", lower_is_positive=True)
    assert survival.to_sql() == '"risk" <= 12.5'
    assert any("compare with 0.125 instead" in note for note in survival.sql_notes())


def test_a_rule_for_low_scores_says_which_of_two_probabilities_it_took(rows):
    record = at(0.25, rows.assign(risk=1 - rows["risk"]), lower_is_positive=True)
    with pytest.warns(UserWarning, match="second column was taken"):
        assert list(record.apply([[0.9, 0.1], [0.1, 0.9]])) == [1, 0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "action", "warns"),
    [("", "überweisen", True), ("\ufeff", "überweisen", False), ("", "refer", False)],
)
@pytest.mark.parametrize("out", ["out.csv", "out.tsv"])
def test_the_first_accent_in_a_copy_comes_with_a_warning_about_excel(
    run, rows, tmp_path, start, action, warns, out
):
    choice = {"action": ["warten", "testen", action], "cut": [0.2, 0.5]}
    recorded(rows, choice=choice).save(tmp_path / "r.json")
    (tmp_path / "new.csv").write_text(f"{start}id;risk\n1;0,9\n2;0,1\n", "utf-8")
    _, _, said = run(f"apply r.json new.csv --out {out}")
    assert ("Excel" in said) == warns
    written = (tmp_path / out).read_text("utf-8")
    assert written.startswith(f"{start}id")
    assert action in written


def in_unit(path, unit, heading="risk"):
    rows = (f"{int(y)},{x}\n" for y, x in zip(OUTCOME, MARKER, strict=True))
    path.write_text(f"outcome,{heading}\n" + f",{unit}\n" * bool(unit) + "".join(rows))
    return path


ON_MARKER = {"action": ["home", "treat"], "when": "treat: risk >= 900", "otherwise": "home"}


@pytest.mark.slow
@pytest.mark.parametrize("choice", [{"threshold": 900}, ON_MARKER])
@pytest.mark.parametrize(("row", "typed"), [("mg/dL", None), ("", "mg/dL"), ("g/L", "mg/dL")])
def test_a_row_of_units_must_state_the_recorded_unit(tmp_path, choice, row, typed):
    study = in_unit(tmp_path / "study.csv", row)
    record = recorded(study, {"score_unit": typed}, choice)
    for use in (record.apply, record.review):
        use(study)
        with pytest.raises(CutlineError, match=r"in .mmol/L., and not in .mg/dL."):
            use(in_unit(tmp_path / "new.csv", "mmol/L"))


def test_a_new_heading_must_state_the_recorded_unit(tmp_path):
    old, new = "glucose (mg/dL)", "glucose (mmol/L)"
    record = at(900, in_unit(tmp_path / "study.csv", "", old), score=old)
    for use in (record.apply, record.review):
        with pytest.raises(CutlineError, match=r"in .mmol/L., and not in .mg/dL."):
            use(in_unit(tmp_path / "new.csv", "", new), score=new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ng/L", "pg/ml"),
        ("10^9/L", "x10³/µL"),
        ("mL/min/1.73m2", "ml/min/1.73 m²"),
        ("mg/L FEU", "µg/mL FEU"),
        ("IU/L", "IE/l"),
        ("ms", "msec"),
    ],
)
def test_a_unit_may_be_spelt_in_another_way(tmp_path, old, new):
    record = at(900, in_unit(tmp_path / "study.csv", ""), score_unit=old)
    heading = f"risk ({new})"
    assert record.apply(in_unit(tmp_path / "new.csv", "", heading), score=heading).sum() == 130


@pytest.mark.parametrize(("row", "heading"), [("g/L", "risk"), ("", "risk (g/L)")])
def test_an_overridden_unit_is_not_refused_in_the_study_s_file(tmp_path, row, heading):
    study, path = in_unit(tmp_path / "study.csv", row, heading), tmp_path / "r.json"
    at(900, study, score=heading, score_unit="mg/dL").save(path)
    assert np.nansum(cutline.load_record(path).apply(study)) == 130
    edit(path, "decision.heading_unit", None, reseal=True)
    assert np.nansum(cutline.load_record(path).apply(study)) == 130


@pytest.mark.parametrize("code", ["risk=0", "RISK=0"])
def test_codes_for_unknown_follow_the_score_and_the_outcome_to_new_names(code):
    study = pd.DataFrame({"outcome": OUTCOME.astype(int), "risk": MARKER})
    study.loc[:9, "risk"], study.loc[190:, "outcome"] = 0, 9
    record = at(900, study, missing=[code, "outcome=9"])
    new = study.rename(columns={"risk": "marker", "outcome": "died"})
    assert np.isnan(record.apply(new, score="marker")).sum() == 10
    review = record.review(new, score="marker", outcome="died", positive="1")
    assert review.to_dict()["point"] == record.review(study).to_dict()["point"]
    assert "was not used" not in str(review)


@pytest.mark.slow
@pytest.mark.parametrize("heading", ["glucose", "glucose (mmol/L)", "blood glucose"])
@pytest.mark.parametrize("cell", ["{}.5 mmol/L", "{},5 mmol/L", "{}.5 mmol/L H", "{}.5"])
def test_a_single_column_may_have_units_in_its_cells(tmp_path, heading, cell):
    record = at(900, in_unit(tmp_path / "study.csv", "mmol/L"))
    new, out = tmp_path / "new.csv", tmp_path / "out.csv"
    new.write_text("\n".join([heading, *map(cell.format, (700, 950, 800, 990)), "< 5", ""]))
    assert list(record.apply(new, score=heading)) == [0, 1, 0, 1, 0]
    record.apply(new, score=heading, out=out)
    assert out.read_text().splitlines()[2] in (f"{cell.format(950)}{x}1" for x in ",;")


def test_a_single_column_in_another_unit_is_refused_for_that(tmp_path):
    record = at(900, in_unit(tmp_path / "study.csv", "mg/dL"))
    (new := tmp_path / "new.csv").write_text("risk\n6.7 mmol/L\n6.9 mmol/L\n7.0 mmol/L\n")
    with pytest.raises(CutlineError, match=r"in .mmol/L., and not in .mg/dL."):
        record.apply(new)


def test_a_record_is_current_practice_only_for_a_score_in_its_unit(tmp_path):
    at(900, in_unit(tmp_path / "study.csv", "mg/dL")).save(path := tmp_path / "r.json")
    new, choice = in_unit(tmp_path / "new.csv", "mmol/L"), {"threshold": 800, "current": str(path)}
    recorded(new, {"score_unit": "mg/dL"}, choice)
    with pytest.raises(CutlineError, match=r"in .mmol/L., and not in .mg/dL."):
        recorded(new, choice=choice)


@pytest.mark.parametrize(
    ("unit", "is_same"), [("10^3/µL", True), ("10⁹/L", True), ("cells/µL", False), ("/mm3", False)]
)
def test_a_thousand_in_full_is_a_power_of_ten(unit, is_same):
    assert is_same_unit("x1000/µL", unit) == is_same


RISKS = pd.DataFrame({"outcome": OUTCOME, "risk": MARKER / 2500})


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("id,risk (%)\nA,0.3\nB,0.9\n", "risk (%)"),
        ("id,risk_pct\nA,0.3\nB,0.9\n", "risk_pct"),
        ("id,risk\n,%\nA,0.3\nB,0.9\n", None),
        ("id,risk,unit\nA,0.3,%\nB,0.9,%\n", None),
    ],
)
def test_small_percentages_are_not_taken_for_probabilities(tmp_path, text, score):
    (new := tmp_path / "new.csv").write_text(text)
    record = at(0.2, RISKS)
    with pytest.raises(CutlineError, match=r"holds percentages.*scale='percent'"):
        record.apply(new, score=score)
    assert record.apply(new, score=score, scale="percent")[-2:].tolist() == [0, 0]
    assert record.apply(new, score=score, scale="probability")[-2:].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("scale", "heading", "noun"),
    [("probability", "log_odds", "logits"), ("logit", "risk (%)", "percentages")],
)
def test_a_heading_that_names_another_scale_is_refused(scale, heading, noun):
    with pytest.raises(CutlineError, match=f"holds {noun}"):
        at(0.6, RISKS, scale=scale).apply({heading: [0.3, 0.9]}, score=heading)


def test_a_percent_heading_that_the_study_or_the_cells_settled_passes():
    study = RISKS.rename(columns={"risk": "risk (%)"})
    record = at(0.2, study, score="risk (%)", scale="probability")
    assert record.apply(study).tolist() == (MARKER >= 500).tolist()
    signed = {"risk (%)": ["0.3%", "90%"]}
    assert at(0.2, RISKS).apply(signed, score="risk (%)").tolist() == [0, 1]


def test_a_pathway_s_fractions_are_not_met_by_percentages(tmp_path):
    rule = {"action": ["home", "treat"], "when": "treat: share >= 0.2", "otherwise": "home"}
    record = recorded(RISKS.assign(share=RISKS["risk"]), choice=rule)
    (new := tmp_path / "new.csv").write_text("id,share\n,%\nA,0.3\nB,0.9\n")
    with pytest.raises(CutlineError, match="are in percent"):
        record.apply(new)


@pytest.mark.parametrize("whole", [1, 100])
def test_class_probabilities_are_not_taken_for_the_recorded_logits(whole):
    rng = np.random.default_rng(0)
    logits = pd.DataFrame(rng.normal(0, 2, (300, 3)), columns=[*"abc"])
    outcome = (logits + rng.gumbel(size=logits.shape)).idxmax(axis=1)
    classes = {"outcome": "outcome", "positive": "b", "classes": {x: x for x in "abc"}}
    study = cutline.read(logits.assign(outcome=outcome), **classes)
    record = study.decide(cost_ratio=4, bootstrap=0).record("Agreed.")
    shares = whole * np.exp(logits).div(np.exp(logits).sum(axis=1), axis=0)
    for use in (record.apply, record.review):
        with pytest.raises(CutlineError, match="add up as probabilities do"):
            use(shares.mask(shares["a"] == shares["a"][0], 0).assign(outcome=outcome))
    scale = "probability" if whole == 1 else "percent"
    assert list(record.apply(shares, scale=scale)) == list(record.apply(logits))


def test_so_does_a_code_in_a_declared_range_that_the_study_did_not_have(tmp_path):
    frame = pd.DataFrame({"outcome": OUTCOME * 1.0, "risk": np.arange(200) % 20 * 1.0})
    ranges = {"risk": [{"lo": 997, "hi": 999}]}
    pyreadstat.write_sav(frame, tmp_path / "study.sav", missing_ranges=ranges)
    flags = at(7, tmp_path / "study.sav").apply(frame.assign(risk=frame["risk"].replace(19, 998)))
    assert np.isnan(flags).sum() == 10


def test_codes_that_a_joined_file_declares_unknown_stay_unknown_in_a_later_export(tmp_path):
    pd.DataFrame({"id": range(6), "died": [0, 1] * 3}).to_csv(first := tmp_path / "a.csv")
    scores = pd.DataFrame({"id": range(6), "marker": [3.0, 40, 8, 999, 5, 60]})
    pyreadstat.write_sav(scores, second := tmp_path / "b.sav", missing_ranges={"marker": [999]})
    study = cutline.read(first, join=second, on="id", outcome="died", score="marker")
    flags = study.decide(threshold=20, bootstrap=0).record("Agreed.").apply(scores)
    assert list(pd.Series(flags).isna()) == [False, False, False, True, False, False]
