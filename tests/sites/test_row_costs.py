import sqlite3
from contextlib import closing
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.core.errors import CutlineError
from cutline.core.report.costing.sentences import against_one_cutoff
from tests.records.making import pages_of, recorded
from tests.sites.hospitals import cells, cells_in, decided, evaluated, hospitals, warnings_in

FRAME = hospitals(2).assign(fee=lambda x: x["age"] * 3)
LOANS = (0.0, 150.0, "amount", 0.0)


def by_loop(frame, costs, scale=1):
    """Who is flagged, in exact fractions, and each row's cost if flagged and if not."""
    found = []
    for row in frame.to_dict("records"):
        tp, fp, fn, tn = (Fraction(str(row.get(each, each))) for each in costs)
        risk, fn = Fraction(str(row["risk"])), fn * Fraction(str(scale))
        is_flagged = risk * tp + (1 - risk) * fp <= risk * fn + (1 - risk) * tn
        found.append((is_flagged, *map(float, (tp, fn) if row["outcome"] else (fp, tn))))
    return map(np.array, zip(*found, strict=True))


def alternative(result, kind):
    return next(x for x in result["policy"]["cost"]["alternatives"] if x["kind"] == kind)


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1, 0.3, 7])
@pytest.mark.parametrize(
    "costs", [LOANS, (0, "fee", 900, 0), ("fee", "fee", "amount", 0), (-20, 150, "amount", "age")]
)
def test_each_row_takes_its_cheaper_action_and_the_totals_add_up(costs, scale):
    found = evaluated(FRAME, costs=costs, miss_scale=scale)
    flags, flagged, spared = by_loop(FRAME, costs, scale)
    assert cells_in(found["policy"]["steps"][0]) == cells(FRAME, flags)
    assert found["policy"]["cost"]["total"] == pytest.approx(np.where(flags, flagged, spared).sum())
    totals = [np.where(FRAME["risk"] >= x, flagged, spared).sum() for x in (*FRAME["risk"], 2)]
    single = alternative(found, "one cut-off")
    assert single["total"] == pytest.approx(min(totals))
    assert alternative(found, "everyone")["total"] == pytest.approx(flagged.sum())


def test_a_row_exactly_on_its_cut_off_is_flagged_in_any_units():
    frame = pd.DataFrame({"outcome": [0, 1] * 3, "risk": [0.1, 0.3, 0.7, 0.099, 0.299, 0.699]})
    frame["amount"] = [189, 49, 9] * 2
    for data, risks in (
        ({}, frame["risk"]),
        ({"scale": "percent"}, (100 * frame["risk"]).round(1)),
        ({"lower_is_positive": True}, (1 - frame["risk"]).round(3)),
    ):
        decision = decided(frame.assign(risk=risks), data, costs=(0, 21, "amount", 0))
        assert (decision.tp, decision.fp) == (1, 2)


def test_a_column_of_equal_costs_is_the_same_as_a_number():
    column = evaluated(FRAME.assign(amount=600), costs=LOANS)["policy"]
    number = evaluated(FRAME, costs=(0, 150, 600, 0))["policy"]
    assert cells_in(column["steps"][0]) == cells_in(number["steps"][0])
    assert column["cost"]["total"] == pytest.approx(number["cost"]["total"])


def test_weights_count_as_people_and_a_split_picks_the_single_cut_off_elsewhere():
    times = FRAME["age"] % 3 + 1
    weighted = evaluated(FRAME.assign(n=times), {"weight": "n"}, costs=LOANS)
    repeated = evaluated(FRAME.loc[FRAME.index.repeat(times)], costs=LOANS)
    for kind in ("one cut-off", "no one"):
        assert alternative(weighted, kind)["saving"] == pytest.approx(
            alternative(repeated, kind)["saving"]
        )
    split = evaluated(FRAME, {"split": "sex", "choose_on": "F", "report_on": "M"}, costs=LOANS)
    alone = evaluated(FRAME[FRAME["sex"] == "F"], costs=LOANS)
    assert alternative(split, "one cut-off")["threshold"] == pytest.approx(
        alternative(alone, "one cut-off")["threshold"], abs=0.002
    )


def test_the_record_applies_and_exports_the_same_rule(tmp_path):
    record = recorded(FRAME, None, {"costs": LOANS, "miss_scale": 2, "unit": "EUR"})
    record.save(tmp_path / "r.pdf")
    first, *later = pages_of(tmp_path / "r.pdf")
    assert "2 times the value in “amount”, and a false alarm 150 EUR" in first
    assert "The best single cut-off" in first
    assert "Values to test it with" in " ".join(later)
    record, new = cutline.load_record(tmp_path / "r.pdf"), hospitals(1, seed=5)
    assert record.verify(FRAME) == []
    assert record.verify(FRAME.assign(amount=FRAME["amount"] + 1)) != []
    expected = list(np.where(next(by_loop(new, LOANS, 2)), "flagged", "not flagged"))
    assert list(record.apply(new)) == expected
    new.loc[:1, "amount"] = np.nan, -5
    with closing(sqlite3.connect(":memory:")) as database:
        new.to_sql("new", database)
        found = database.execute(f"SELECT {record.to_sql('sqlite')} FROM new").fetchall()
    assert [each for (each,) in found] == [None, None, *expected[2:]]
    with pytest.raises(CutlineError, match="a negative cost, -5"):
        record.apply(new)


def test_rows_without_a_cost_are_left_out_and_named():
    frame = FRAME.assign(amount=FRAME["amount"].mask(FRAME.index < 7))
    found = evaluated(frame, costs=LOANS)
    assert (
        found["policy"]["cost"]["total"]
        == evaluated(FRAME[7:], costs=LOANS)["policy"]["cost"]["total"]
    )
    assert "missing from “amount”" in warnings_in(found)["missing-costs"]
    assert found["data"]["excluded"] == 7


def test_risks_that_mislead_the_rule_are_warned_of():
    found = warnings_in(evaluated(FRAME.assign(risk=FRAME["risk"] / 8), costs=LOANS))
    assert "may not be the cheapest" in found["miscalibrated"]
    assert {"no-benefit", "simpler-rule"} & set(found)


def test_arrays_and_an_inferred_score_give_the_same():
    expected = evaluated(FRAME, costs=LOANS)["policy"]["cost"]["total"]
    arrays = cutline.from_arrays(FRAME["outcome"], FRAME["risk"], columns=FRAME[["amount"]])
    for study in (arrays, cutline.read(FRAME[["outcome", "risk", "amount"]])):
        assert (
            study.decide(costs=LOANS, bootstrap=0).to_dict()["policy"]["cost"]["total"] == expected
        )


@pytest.mark.parametrize(
    ("frame", "data", "choice", "said"),
    [
        (FRAME.assign(amount=FRAME["amount"] - 100), {}, {}, r"negative costs, such as -\d"),
        (FRAME.assign(amount=np.nan), {}, {}, "amount"),
        (FRAME, {}, {"costs": (0, 150, "amonut", 0)}, "amonut"),
        (FRAME, {}, {"costs": (0, 150, "sex", 0)}, "sex"),
        (FRAME, {}, {"costs": (0, 150, "outcome", 0)}, "that is the outcome"),
        (FRAME, {}, {"costs": ("amount", 0, 0, 150)}, "never costs more"),
        (FRAME, {"scale": "raw"}, {}, "raw score"),
        (FRAME, {"scale": "logit"}, {}, "logits"),
        (FRAME, {"time": "age", "horizon": 50}, {}, "follow-up time"),
        (FRAME, {}, {"cost_ratio": 4}, "miss_scale"),
        (FRAME, {}, {"harm": 0.01}, "harm"),
        (FRAME, {}, {"miss_scale": 0}, "a millionth"),
        (FRAME, {}, {"costs": (0, 1, 4, 0), "miss_scale": 2}, "only where a cost is a column"),
    ],
)
def test_costs_that_cannot_be_used_are_refused_by_name(frame, data, choice, said):
    with pytest.raises(CutlineError, match=said):
        evaluated(frame, data, **({"costs": LOANS} | choice))


def test_costs_with_points_for_thousands_or_currency_signs_are_not_misread(tmp_path):
    path, whole = tmp_path / "loans.csv", FRAME["amount"].astype(int)
    FRAME.assign(amount=whole.map(lambda x: f"{x:,}".replace(",", "."))).to_csv(path, index=False)
    assert "amount" in warnings_in(evaluated(path, costs=LOANS))["doubtful-mark"]
    FRAME.assign(amount=whole.map("{:,}".format)).to_csv(path, index=False)
    assert evaluated(path, costs=LOANS)["warnings"] == evaluated(FRAME, costs=LOANS)["warnings"]
    for written in ("${}.00", "{} €"):
        with pytest.raises(CutlineError, match="has a currency sign"):
            evaluated(FRAME.assign(amount=whole.map(written.format)), costs=LOANS)


def test_rows_with_nothing_at_stake_get_a_warning():
    free = FRAME["age"] < 40
    frame = FRAME.assign(amount=FRAME["amount"] * ~free, fee=FRAME["fee"] * ~free)
    found = evaluated(frame, costs=(0, "fee", "amount", 0))["warnings"]
    (warning,) = (each for each in found if each["code"] == "nothing-at-stake")
    assert f"for {free.sum()} people" in str(warning)


def test_a_practice_that_costs_less_than_the_rule_is_warned_of():
    good, poor = (
        evaluated(FRAME, {"comparator": f"nurse={x},{x}"}, costs=LOANS) for x in (0.95, 0.55)
    )
    saving = -alternative(good, "comparator")["saving"]["value"]
    assert f"“nurse” cost {saving:,.0f} less" in warnings_in(good)["cheaper-choice"]
    assert "cheaper-choice" not in warnings_in(poor)


@pytest.mark.parametrize("choice", [{"costs": LOANS}, {"cost_ratio": 4}])
def test_today_s_rule_says_why_it_cannot_be_counted(tmp_path, choice):
    by_sex = {"by": "sex", "cut": "F=0.01,M=0.99"}
    recorded(FRAME, choice=by_sex).save(today := tmp_path / "today.json")
    with_gap = FRAME.assign(sex=FRAME["sex"].where(FRAME.index > 0))
    whole, lacking = (str(decided(x, current=today, **choice)) for x in (FRAME, with_gap))
    assert "could not be compared with today's. It gives no answer" in " ".join(lacking.split())
    assert "could not be compared" not in whole


def test_a_saving_s_interval_takes_a_stated_prevalence_as_known():
    found = evaluated(FRAME, {"prevalence": 0.2}, costs=(costs := (0, 5, "age", 0)))
    flags, flagged, spared = by_loop(FRAME, costs)
    gaps, is_case = flags * (spared - flagged), FRAME["outcome"] == 1
    variances = (w**2 * gaps[x].var() / x.sum() for w, x in ((0.2, is_case), (0.8, ~is_case)))
    saving = alternative(found, "no one")["saving"]
    width = 2 * 1.96 * len(FRAME) * sum(variances) ** 0.5
    assert saving["high"] - saving["low"] == pytest.approx(width, rel=0.02)


def test_reweighted_totals_are_not_said_to_be_those_of_the_study():
    for read, is_of_study in (({}, True), ({"prevalence": 0.05}, False)):
        said = against_one_cutoff(decided(FRAME, read, costs=LOANS)._decision, None)
        assert ("studied" in said, "stated prevalence" in said) == (is_of_study, not is_of_study)
