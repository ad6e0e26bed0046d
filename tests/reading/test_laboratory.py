"""Units, scores in words, skewed markers, and a paper's figures in place of people."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline import CutlineError
from cutline.cli import main
from cutline.core.data.measurement_units import split_unit
from cutline.core.report.figures.plots import DISTRIBUTION
from tests.desktop.chest_pain import TROPONIN, chest_pain


@pytest.fixture
def study(tmp_path):
    def read(text, **options):
        (tmp_path / "paper.csv").write_text(text, "utf-8")
        return cutline.read(tmp_path / "paper.csv", **options)

    return read


def cells(decision):
    return pytest.approx((decision.tp, decision.fp, decision.fn, decision.tn))


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        ("hs-TnI (ng/L)", "ng/L"),
        ("CRP [mg/dL]", "mg/dL"),
        ("lactate, mmol/l", "mmol/l"),
        ("eGFR (mL/min/1.73m²)", "mL/min/1.73m²"),
        ("score (v2)", ""),
        ("sFlt-1/PlGF", ""),
    ],
)
def test_a_unit_is_taken_from_the_heading(heading, unit):
    assert split_unit(heading)[1] == unit


def test_the_unit_is_in_the_verdict_and_a_skewed_marker_gets_a_logarithmic_axis():
    rows = chest_pain()
    marker, age = (
        cutline.read(rows, outcome="mi", score=name).decide(threshold=30, bootstrap=0)
        for name in (TROPONIN, "age")
    )
    assert "troponin is 30 ng/L or more" in str(marker)
    axes = [DISTRIBUTION.figure(x._decision, frozenset()).x for x in (marker, age)]
    assert [each.log for each in axes] == [True, False]


def test_a_score_in_words_is_cut_at_a_word():
    levels = ["benign", "unclear", "suspicious"]
    rows = pd.DataFrame(
        {"outcome": [0, 0, 1, 0, 1, 1] * 5, "report": np.repeat(levels, 2).tolist() * 5}
    )
    with pytest.raises(CutlineError, match="levels"):
        cutline.read(rows, score="report")
    decision = cutline.read(rows, score="report", levels=levels).decide(cut="Unclear", bootstrap=0)
    assert cells(decision) == (15, 5, 0, 10)
    assert "“unclear” or higher" in str(decision)
    new = pd.DataFrame({"report": ["Suspicious", "benign", None]})
    assert list(decision.record("Agreed.").apply(new)) == ["flagged", "not flagged", None]


@pytest.mark.parametrize(
    "table",
    [
        ",Disease,No disease\nTest positive,90,180\nTest negative,10,720\n",
        ",No disease,Disease,Total\nTest negative,720,10,730\nTest positive,180,90,270\n",
        ";Test +;Test -\nDisease present;90;10\nDisease absent;180;720\n",
        ",Survivors,Non-survivors\nPositive,180,90\nNegative,720,10\n",
        ",Positive,Negative\nCancer,90,10\nNo cancer,180,720\n",
        "Reference,CT positive,CT negative\nPositive,90,10\nNegative,180,720\n",
        "Reference,Positive,Negative\nTest positive,90,180\nTest negative,10,720\n",
        "Test,Positive,Negative\nAbnormal,90,180\nNormal,10,720\n",
        "Index test,Positive,Negative\nReactive,90,180\nNon-reactive,10,720\n",
        "Screening test,Positive,Negative\nCT positive,90,180\nCT negative,10,720\n",
        "Result,Cancer,No cancer\nAbnormal,90,180\nNormal,10,720\n",
        ",Malignant,Benign\nAbnormal result,90,180\nNormal result,10,720\n",
        ",Survived,Not survived\nPredicted survived,90,180\nPredicted not survived,10,720\n",
        ",Alive with disease,Alive without disease\nTest positive,90,180\nTest negative,10,720\n",
        "Test,Cancer,No cancer\nPresent,90,180\nAbsent,10,720\n",
        ",Cancer present,Cancer absent\nRapid test positive,90,180\nRapid test negative,10,720\n",
        ",Not disease-free,Disease-free\nTest positive,90,180\nTest negative,10,720\n",
        "TP,FP,FN,TN\n90,180,10,720\n",
        "Sensitivity,Specificity,Cases,Controls\n90% (82-95),80% (77-83),100,900\n",
        "AUC,SE,Sensitivity,Specificity,Cases,Controls\n0.91,0.031,0.9,0.8,100,900\n",
        "Se (%),Sp (%),AUC,SE,Cases (%),Cases,Controls\n90,80,0.91,0.031,10,100,900\n",
        "Sensitivity,TPR,Specificity,Cases,Controls\n90,0.9,80,100,900\n",
        "Se,Sp,Cases,Controls\n0.9,0.8,100,900\n",
    ],
)
def test_a_papers_table_opens_in_any_usual_layout(study, table):
    assert cells(study(table).decide(cost_ratio=9)) == (90, 180, 10, 720)


@pytest.mark.parametrize(
    "labels", [("120", "80"), ("CRP ≥ 8", "crp ≥ 12"), ("Rule-out", "Rule-in")]
)
def test_rows_of_one_test_may_be_labelled_apart(study, labels):
    table = "Test,cutoff,TP,FP,FN,TN\n{},8,190,200,10,600\n{},12,150,64,50,736\n".format(*labels)
    assert cells(study(table).decide(threshold=12)) == (150, 64, 50, 736)


def test_a_table_of_cutoffs_gives_each_and_nothing_between(study):
    paper = study(
        "cutoff,sensitivity,specificity,cases,controls\n8,.95,.75,200,800\n12,.75,.92,200,800\n"
    )
    assert cells(paper.decide(threshold=12)) == (150, 64, 50, 736)
    zones = paper.decide(action=["wait", "test", "treat"], cut=[8, 12]).to_dict()["policy"]
    assert [each["cases"] for each in zones["actions"]] == pytest.approx([10, 40, 150])
    with pytest.raises(CutlineError, match="8"):
        paper.decide(threshold=10)
    assert cells(paper.decide(cost_ratio=9, round_to=6)) == (150, 64, 50, 736)
    with pytest.raises(CutlineError, match="None of the paper's cut-offs is a multiple of 5"):
        paper.decide(cost_ratio=9, round_to=5)
    with pytest.raises(CutlineError, match="only its own cut-offs"):
        paper.decide(action=["wait", "treat"], when="treat: result >= 10", otherwise="wait")


def test_without_sizes_there_are_no_intervals_and_it_says_so(study, tmp_path):
    rates = "sensitivity,specificity\n0.9,0.8\n"
    with pytest.raises(CutlineError, match="prevalence"):
        study(rates).decide(cost_ratio=9)
    decision = study(rates, prevalence=0.05).decide(cost_ratio=9)
    result = decision.to_dict()
    ppv = result["models"][0]["point"]["ppv"]
    assert ppv == {"value": pytest.approx(45 / 235), "low": None, "high": None}
    assert "no-sizes" in [each["code"] for each in result["warnings"]]
    record = decision.record("Agreed.")
    assert record.verify(tmp_path / "paper.csv") == []
    local = pd.DataFrame({"test": [1, 1, 0, 0, 0] * 40, "outcome": [1, 0, 0, 0, 0] * 40})
    for dated in ({}, {"at": "seen"}):
        review = record.review(local.assign(seen="2026-01-05"), **dated).to_dict()
        assert review["measures"]["specificity"]["now"]["value"] == 0.75
        codes = {each["code"] for each in review["warnings"]}
        assert codes & {"not-judged", "no-weights"} == {"not-judged"}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (",Positive,Negative\nCT positive,90,180\nCT negative,10,720\n", "not clear which cell"),
        ("Gold standard,+,-\nCT +,90,180\nCT -,10,720\n", "not clear which cell"),
        ("Biopsy result,MRI pos,MRI neg\nPositive,90,10\nNegative,180,720\n", "not clear which"),
        ("cutoff,sensitivity,specificity\n≥5,0.6,0.9\n≥10,0.9,0.6\n", "must not"),
        ("Gold standard,Cancer,No cancer\nPositive,90,180\nNegative,10,720\n", "not clear which"),
        ("Disease,Yes,No\nPositive,90,180\nNegative,10,720\n", "not clear which"),
        (",Positive,Negative\nCT abnormal,90,180\nCT normal,10,720\n", "not clear which"),
        (",Gout,No gout\nSign present,90,180\nSign absent,10,720\n", "not clear which"),
        (",PCR test +,PCR test -\nCT positive,90,180\nCT negative,10,720\n", "not clear which"),
        ("Cut-off (>),sensitivity,specificity\n3,0.9,0.6\n5,0.6,0.9\n", "leaves out the value"),
        (",A,B\nC,90,180\nD,10,720\n", "not clear which cell"),
        ("cutoff,sensitivity,specificity\n1,0.8,0.7\n2,0.9,0.9\n", "must not"),
        ("cutoff,sensitivity,specificity\n>5,0.8,0.7\n", "leaves out the value"),
        ("Sensitivity,TPR,Specificity\n0.9,0.7,0.8\n", "could each hold the sensitivity"),
        ("Marker,cutoff,sens,spec\nPCT,1,0.9,0.7\nCRP,50,0.8,0.8\n", "different tests"),
        ("Index test,cutoff,sens,spec\nPCT,1,0.9,0.7\nCRP,50,0.8,0.8\n", "different tests"),
        ("cutoff,sens,spec\n≥7,0.5,0.92\n≤3,0.98,0.35\n", "opposite directions"),
        ("Cut-off (greater than),sens,spec\n3,0.9,0.6\n", ">3. leaves out"),
        ("sens;spec;cases;controls\n0.9;0.8;1.000;9.000\n", "decimals or thousands"),
        ("sensitivity,specificity\n120,80\n", "between 0 and 100"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(study, table, cause):
    with pytest.raises(CutlineError, match=cause):
        study(table, prevalence=0.1)


def codes_in(decision):
    return {each["code"] for each in decision.to_dict()["warnings"]}


def with_limit(limit, values):
    return "outcome,marker\n" + "".join(
        f"{at % 2},{x}\n" for at, x in enumerate([limit, *values] * 3)
    )


@pytest.mark.parametrize(
    ("limit", "is_lower", "asked", "is_open"),
    [
        (">=60", True, {"threshold": 60}, True),
        ("≥60", True, {"threshold": 59}, False),
        ("≥60", True, {"threshold": 30, "current": 60}, True),
        (">60", True, {"threshold": 60}, False),
        ("≥60", False, {"threshold": 60}, False),
        ("≤5", False, {"threshold": 5}, True),
        ("≥60", False, {"when": "treat: marker > 60"}, True),
        ("≥60", False, {"when": "treat: 60 > marker"}, False),
        ("≥60", False, {"when": "treat: 60 >= marker"}, True),
        ("≤5", False, {"when": "treat: marker <= 5"}, False),
    ],
)
def test_a_cutoff_at_an_inclusive_limit_says_so(study, limit, is_lower, asked, is_open):
    rows = study(with_limit(limit, [20, 30, 40, 50]), at_limit=True, lower_is_positive=is_lower)
    more = {"action": ["wait", "treat"], "otherwise": "wait"} if "when" in asked else {}
    decision = rows.decide(**asked, **more, bootstrap=0)
    assert ("at-inclusive-limit" in codes_in(decision)) == is_open


def test_a_search_that_ends_at_a_limit_says_what_it_could_not_try(study):
    text = "outcome,tsh\n" + "1,<0.1\n" * 20 + "0,0.1\n" * 8 + "1,0.1\n1,2\n" + "0,1\n0,3\n" * 20
    rows = study(text, score="tsh", at_limit=True, lower_is_positive=True)
    with pytest.raises(CutlineError, match=r"acting only on results of <0\.1 was not tried"):
        rows.decide(rule="min-specificity:0.99")
    assert "limit-not-tried" in codes_in(rows.decide(cost_ratio=1, bootstrap=0))
    assert "limit-not-tried" not in codes_in(rows.decide(rule="min-sensitivity:1", bootstrap=0))


@pytest.mark.parametrize(("first", "flag"), [(">ULOQ", 1), ("<LOD", 0), ("Not detected", 0)])
def test_a_first_result_in_words_is_not_taken_for_a_row_of_units(study, tmp_path, first, flag):
    text = with_limit("<LOD", [20, 30, 40, 60, 70, ">ULOQ"])
    record = study(text, at_limit=True).decide(threshold=50, bootstrap=0).record("Agreed.")
    (tmp_path / "new.csv").write_text(f"name,marker\nSmith,{first}\nJones,20\nBrown,30\nPatel,70\n")
    record.save(tmp_path / "r.json")
    paths = (tmp_path / each for each in ("r.json", "new.csv", "out.csv"))
    assert main("apply {} {} --out {}".format(*paths).split()) == 0
    assert pd.read_csv(tmp_path / "out.csv").iloc[:, -1].eq("flagged").tolist() == [flag, 0, 0, 1]


def test_a_table_whose_test_was_guessed_says_how_it_was_read(study):
    counts = "{},90,180\n{},10,720\n"
    guessed = study(",Cancer,No cancer\n" + counts.format("Positive", "Negative"))
    said = " ".join(str(guessed.decide(cost_ratio=9)).split())
    assert 'the row "Positive" for a positive test, and the column "Cancer" for those' in said
    stated = study(",Disease,No disease\n" + counts.format("Test +", "Test -"))
    assert "two-by-two" not in codes_in(stated.decide(cost_ratio=9))


def test_a_sign_in_the_heading_of_the_cutoffs_gives_their_direction(study):
    paper = study("Cut-off (≤),Sensitivity,Specificity\n24,85,80\n", prevalence=0.2)
    assert "is 24 or less" in str(paper.decide(threshold=24))


@pytest.mark.parametrize(
    ("column", "first", "second", "is_warned"),
    [
        ("Score", "qSOFA", "NEWS", True),
        ("Sex", "Women", "Men", True),
        ("Age (years)", "<50", "≥50", True),
        ("Model", "1", "2", True),
        ("Model", "1", "1", False),
        ("Criterion", "≥2", "≥5", False),
        ("Purpose", "Rule out", "Rule in", False),
        ("PPV", "0.2 (0.1 to 0.3)", "NA", False),
        ("Score", "NEWS ≥2", "NEWS ≥5", False),
    ],
)
def test_rows_that_another_column_tells_apart_are_a_warning(
    study, column, first, second, is_warned
):
    table = f"{column},cutoff,sens,spec\n{first},2,0.95,0.6\n{second},5,0.85,0.9\n"
    assert (
        "rows-differ" in codes_in(study(table, prevalence=0.1).decide(cost_ratio=9))
    ) == is_warned


@pytest.mark.parametrize("heading", ["Cut-off (or less)", "Cut-off (less than or equal to)"])
def test_a_direction_in_the_words_of_a_heading_is_kept(study, heading):
    assert "result is 24 or less" in str(
        study(f"{heading},sens,spec\n24,0.9,0.6\n", prevalence=0.1).decide(cost_ratio=9)
    )


@pytest.mark.parametrize(
    ("table", "people"),
    [
        (";Disease;No disease\nTest positive;90;1.160\nTest negative;10;2.000\n", 3260),
        (";Disease;No disease\nTest positive;90;160\nTest negative;10;2.000\n", 2260),
        (",Disease,No disease\nTest positive,9.000,16.000\nTest negative,1.000,20.000\n", 46),
        ("sens;spec;cases;controls\n90;80;100;2.000\n", 2100),
        ("sens\tspec\tcases\tcontrols\n0,9\t0,8\t1.000\t9.000\n", 10_000),
        ("sens;spec;cases;controls\n0,9;0,8;1.000;9.000\n", 10_000),
        ('sens,spec,cases,controls\n90,80,"1,000","9,000"\n', 10_000),
        (',Disease,No disease\nTest +,"8,000","9,000"\nTest -,"2,000","81,000"\n', 100_000),
    ],
)
def test_a_paper_s_counts_may_have_thousands_separators(study, table, people):
    assert study(table).decide(cost_ratio=9, bootstrap=0).to_dict()["data"]["n"] == people


def test_a_negated_result_is_not_taken_for_a_negative_one_in_silence(study):
    table = ",Disease,No disease\nTest non-reassuring,90,180\nTest reassuring,10,720\n"
    assert "two-by-two" in codes_in(study(table).decide(cost_ratio=9, bootstrap=0))


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (
            ",Disease,No disease,Total\nTest +,90,180,270\nTest -,10,720,730\nTotal,100,900,1000\n",
            "",
        ),
        (
            ",Disease,No disease,Total\nTest +,90,18,270\nTest -,10,720,730\n",
            'The row "Test +" adds up to 108, but its total is 270.',
        ),
        (
            ",No disease,Disease\nTotal,900,120\nTest +,180,90\nTest -,720,10\n",
            'The column "Disease" adds up to 100, but its total is 120.',
        ),
    ],
)
def test_a_table_that_does_not_add_up_to_its_totals_is_a_warning(study, table, said):
    warnings = study(table).decide(cost_ratio=9, bootstrap=0).to_dict()["warnings"]
    found = [each["message"] for each in warnings if each["code"] == "totals-differ"]
    assert [said in each for each in found] == [True] * bool(said)


def test_an_event_label_is_not_ignored_for_a_paper_s_table(study):
    with pytest.raises(CutlineError, match="own labels say who has the outcome"):
        study(",Disease,No disease\nTest +,90,180\nTest -,10,720\n", positive="No disease")
