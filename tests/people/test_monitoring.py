import json
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.stats import betabinom

import cutline
from cutline import CutlineError
from cutline.core.data.estimate import Estimate, wilson
from cutline.core.data.units import expit
from cutline.core.records.monitoring import limits
from cutline.core.records.monitoring.awaited import last_settled
from tests.people.timelines import TIMED, dated, stays, warnings_in
from tests.records.making import pages_of, recorded
from tests.simulation.world import WORLD


def year(seed, size=3600, factor=1):
    """From July, the outcome is `factor` times as common as the risks say."""
    rng = np.random.default_rng(seed)
    risk = expit(WORLD.sample(rng, size)[0]).round(4)
    seen = pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.integers(365, size=size), "D")
    outcome = rng.random(size) < risk * np.where(seen.month >= 7, factor, 1)
    return pd.DataFrame({"seen": seen, "risk": risk, "outcome": outcome * 1})


@pytest.fixture(scope="module")
def record():
    return (
        cutline.read(year(0)[["risk", "outcome"]])
        .decide(cost_ratio=9, bootstrap=400)
        .record("Agreed.")
    )


def periods(record, frame, every="month", **options):
    result = record.review(frame, at="seen", every=every, **options).to_dict()
    return result, result["monitoring"]["periods"]


@pytest.mark.slow
@pytest.mark.parametrize(("every", "code"), [("week", "W-SUN"), ("month", "M"), ("quarter", "Q")])
def test_each_period_s_values_agree_with_pandas(record, every, code):
    result, found = periods(record, frame := year(1), every)
    expected = frame.groupby(frame["seen"].dt.to_period(code))
    assert [each["start"] for each in found] == [
        f"{x.start_time:%Y-%m-%d}" for x in expected.groups
    ]
    for period, (_, rows) in zip(found, expected, strict=True):
        flag, case = rows["risk"] >= 0.1, rows["outcome"] == 1
        values = {
            "flagged": flag.mean(),
            "prevalence": case.mean(),
            "oe_ratio": case.sum() / rows["risk"].sum(),
            "sensitivity": flag[case].mean() if case.any() else None,
            "net_benefit": (flag & case).mean() - (flag & ~case).mean() / 9,
        }
        assert {key: period[key]["value"] for key in values} == pytest.approx(values)
    assert (result["drifted"], "drift" in warnings_in(result)) == ([], False)


def test_the_limits_of_a_share_are_the_beta_binomial_s():
    assert limits.effective_size(wilson(30, 200, 0.95)) == pytest.approx(200)
    low, high = betabinom(80, 30.5, 170.5).ppf([0.001, 0.999])
    assert limits.of_share(0.15, 200, 80, 0.001) == pytest.approx(
        ((low - 0.5) / 80, (high + 0.5) / 80)
    )


def test_drift_is_placed_in_time(record):
    result, found = periods(record, year(1, 12_000, factor=2))
    assert [each["oe_ratio"]["outside"] for each in found] == [False] * 6 + [True] * 6
    assert "flagged" not in result["drifted"]


def test_drift_is_reported_with_no_trigger_and_no_dates_and_the_status_stays_0(
    run, record, tmp_path
):
    record.save(tmp_path / "r.json")
    year(1, factor=2).query("seen >= '2026-07-01'").to_csv(tmp_path / "new.csv", index=False)
    status, out, _ = run("review r.json new.csv --json")
    assert (status, "oe_ratio" in json.loads(out)["drifted"]) == (0, True)
    assert "clearly drifted" in run("review r.json new.csv")[1]
    assert record.review(year(1)).to_dict()["drifted"] == []


@pytest.mark.parametrize("outcomes", [{}, {"outcome": np.nan}], ids=["no column", "empty"])
def test_before_any_outcome_the_share_acted_on_is_checked(record, outcomes):
    frame = year(1)[["seen", "risk"]].assign(**outcomes)
    frame.loc[frame["seen"].dt.month == 12, "risk"] **= 0.5
    result, found = periods(record, frame)
    assert [each["flagged"]["outside"] for each in found] == [False] * 11 + [True]
    assert (result["drifted"], "outcomes-awaited" in warnings_in(result)) == (["flagged"], True)


def test_a_trigger_on_the_share_acted_on_needs_no_outcomes():
    triggers = [{"measure": "flagged", "at_most": 0.1}, {"measure": "sensitivity", "at_least": 0.5}]
    record = (
        cutline.read(year(0)).decide(cost_ratio=9, bootstrap=0).record("Agreed.", triggers=triggers)
    )
    result, _ = periods(record, year(1)[["seen", "risk"]])
    assert [each["status"] for each in result["triggers"]] == ["not met", "uncertain"]


def test_cases_that_come_in_first_are_not_taken_for_drift(record):
    frame = year(1)
    frame["outcome"] = frame["outcome"].mask(
        (frame["seen"].dt.month == 12) & (frame["outcome"] == 0)
    )
    result, found = periods(record, frame)
    assert found[-1]["prevalence"] == {"value": 1, "low": None, "high": None, "outside": False}
    assert result["drifted"] == []


def test_a_period_may_have_no_cases_or_no_one(record):
    frame = year(1, 240).query("seen.dt.month != 3")
    frame = frame.assign(outcome=frame["outcome"] * (frame["seen"].dt.month != 5))
    result, found = periods(record, frame)
    assert (found[2]["n"], found[4]["positives"], found[4]["sensitivity"]["value"]) == (0, 0, None)
    assert result["drifted"] == []
    assert periods(record, frame.assign(outcome=0))[0]["monitoring"]["all"]["prevalence"]["outside"]


def test_stays_are_dated_by_their_first_score():
    record = (
        cutline.read(dated(stays()), **TIMED)
        .decide(threshold=0.3, window="12h", bootstrap=20)
        .record("Agreed.")
    )
    new = dated(stays(1), days=40)
    for frame in (new, new.drop(columns="onset_hour")):
        found = record.review(frame, every="month").to_dict()["monitoring"]["periods"]
        assert [each["start"] for each in found] == ["2026-03-01", "2026-04-01"]
    assert [each["n"] for each in found] == [51, 9]


@pytest.mark.slow
def test_it_is_saved_as_a_pdf_or_a_web_page(run, record, tmp_path):
    record.save(tmp_path / "r.json")
    name = "&new;" if sys.platform == "win32" else "<new>"
    year(1, factor=3).to_csv(tmp_path / f"{name}.csv", index=False)
    assert run(f"review r.json {name}.csv --at seen --every quarter --out m.pdf m.html")[0] == 0
    for text in (" ".join(pages_of(tmp_path / "m.pdf")), (tmp_path / "m.html").read_text("utf-8")):
        assert ("there is clear drift in" in text, "Q3 2026" in text) == (True, True)
    assert name not in text
    assert "exists" in run(f"review r.json {name}.csv --at seen --out m.pdf")[2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"every": "month"}, "each row's date"),
        ({"at": "count"}, "holds no dates"),
        ({"at": "seen", "every": "day"}, "week, month, quarter"),
        ({"at": "seen", "prevalence": 0.1}, "cannot be reweighted"),
        ({"at": "long ago", "every": "week"}, "the limit is 530"),
    ],
)
def test_what_cannot_be_followed_is_refused(record, options, cause):
    frame = year(1, 200).assign(count=np.arange(200) * 3)
    frame["long ago"] = frame["seen"].mask(frame.index == 0, pd.Timestamp("1990-01-01"))
    with pytest.raises(CutlineError, match=cause):
        record.review(frame, **options)


def test_the_result_is_strict_json(record):
    result, _ = periods(record, year(1, factor=2))
    assert json.loads(json.dumps(result, allow_nan=False)) == result


@pytest.mark.slow
@pytest.mark.parametrize("is_corrected", [False, True])
def test_outcomes_sought_mainly_after_a_flag_are_not_taken_for_drift(is_corrected):
    def checked(seed):
        frame = year(seed, 6000)
        is_checked = np.random.default_rng(seed).random(6000) < 0.3 + 0.65 * (frame["risk"] >= 0.1)
        return frame.assign(outcome=frame["outcome"].where(is_checked))

    study = cutline.read(checked(0), correct_verification=is_corrected)
    record = study.decide(cost_ratio=9, bootstrap=200).record("Agreed.")
    result, found = periods(record, checked(1), "quarter")
    assert (result["drifted"], found[0]["flagged"]["high"] is None) == ([], False)


@pytest.mark.slow
def test_alerts_are_followed_against_the_capacity_even_before_their_onsets():
    frame = dated(stays(people=600), lambda x: x, days=59)
    frame["risk"] = frame["risk"].where(frame["onset_hour"].notna(), frame["risk"] / 2)
    asked = {"threshold": 0.4, "window": "3h", "silence": "4h", "capacity": 2, "bootstrap": 0}
    record = cutline.read(frame, **TIMED).decide(**asked).record("Agreed.")
    new = frame.drop(columns="onset_hour")
    result = record.review(new, every="month").to_dict()
    alerts = (record.apply(new) == "alert") & (new["hour"].dt.month == 3)
    assert result["monitoring"]["periods"][0]["per_day"] == pytest.approx(alerts.sum() / 31)
    assert (result["drifted"], "over-capacity" in warnings_in(result)) == ([], True)
    higher = record.review(new.assign(risk=(new["risk"] * 3).clip(0, 1)), every="month")
    assert higher.to_dict()["drifted"] == ["flagged"]


def test_new_rows_that_do_not_say_whose_they_are_get_a_warning():
    frame = year(0).assign(who=lambda x: x.index // 3)
    record = cutline.read(frame, person="who").decide(cost_ratio=9, bootstrap=0).record("Agreed.")
    assert "repeated-people" in warnings_in(periods(record, year(1))[0])
    named = year(1).assign(other=lambda x: x.index // 3)
    assert "repeated-people" not in warnings_in(periods(record, named, person="other")[0])


def test_periods_of_a_few_people_are_warned_of(record):
    assert "small-periods" in warnings_in(periods(record, year(1, 300), "week")[0])


def test_five_percent_is_shared_by_both_limits_five_measures_twelve_months_and_the_year(record):
    flagged = (year(0)["risk"] >= 0.1).sum()
    for period in periods(record, year(1))[1]:
        size, tail = period["n"], 0.05 / (2 * 5 * 13)
        low, high = betabinom(size, flagged + 0.5, 3600 - flagged + 0.5).ppf([tail, 1 - tail])
        found = period["flagged"]["low"] * size, period["flagged"]["high"] * size
        assert found == pytest.approx((low - 0.5, high + 0.5))


def test_the_limits_of_net_benefit_add_the_record_s_variance_to_the_period_s():
    """A fifth gain 1 and a fifth lose 1: in 250 people, a standard error of 0.04 and no skew."""
    recorded = Estimate(0, -1.96 * 0.03, 1.96 * 0.03)
    found = limits.of_mean(np.array([1, -1, 0]), np.array([0.2, 0.2, 0.6]), recorded, 250, 0.001)
    reach = 3.0902 * np.hypot(0.04, 0.03) + 0.5 / 250
    assert found == pytest.approx((-reach, reach), rel=1e-4)


@pytest.mark.parametrize("dated", [{}, {"at": "seen", "every": "quarter"}])
def test_drift_at_a_later_cut_off_is_drift(dated):
    zones = {"action": ["wait", "test", "treat"], "cut": [0.1, 0.5]}
    record, new = recorded(year(0), {"scale": "raw"}, zones), year(1)
    assert record.review(new, **dated).to_dict()["drifted"] == []
    higher = new.assign(risk=new["risk"].mask(new["risk"] >= 0.1, (new["risk"] * 1.5).clip(0, 1)))
    review = record.review(higher, **dated)
    assert review.to_dict()["drifted"] == ["action_shares"]
    assert "nothing has moved" not in str(review)
    assert "share for “treat” has gone from" in " ".join(str(review).split())


def test_a_measure_without_limits_is_not_said_to_have_held():
    record = recorded(year(0), choice={"threshold": 0.2, "bootstrap": 0})
    said = " ".join(str(record.review(year(1), at="seen")).split())
    assert "nothing that could be checked has moved" in said
    assert "no limits for observed / expected" in said


def checked(seed):
    frame = year(seed)
    is_checked = (frame["risk"] >= 0.2) | (frame.index % 5 == 0)
    return frame.assign(outcome=frame["outcome"].where(is_checked))


@pytest.mark.parametrize("dates", [{}, {"at": "seen"}])
def test_a_study_of_those_who_were_checked_is_not_set_against_everyone(dates):
    review = recorded(checked(0)).review(year(1), **dates)
    assert review.to_dict()["drifted"] == []
    assert str(review).count("Warning: Drift could not be judged") == 1
    assert "nothing has moved" not in str(review)


@pytest.mark.parametrize("dates", [{}, {"at": "seen"}])
def test_drift_among_weighted_rows_says_that_it_takes_the_weights_for_counts(dates):
    new, proviso = year(1, factor=3).assign(w=2), "if the weights are counts"
    weighted = recorded(year(0).assign(w=2), {"weight": "w"}).review(new, **dates).to_dict()
    plain = recorded(year(0)).review(new, **dates).to_dict()
    assert "prevalence" in set(weighted["drifted"]) & set(plain["drifted"])
    assert proviso in str(weighted["warnings"])
    assert proviso not in str(plain["warnings"])


def test_a_study_of_those_who_were_checked_is_set_against_those_checked_now():
    review = recorded(checked(0)).review(checked(1)).to_dict()
    assert review["drifted"] == []
    assert "record-of-the-verified" in warnings_in(review)


def test_outcomes_that_come_in_sooner_for_one_action_are_no_drift():
    record = recorded(year(0), choice={"action": ["wait", "test", "treat"], "cut": [0.1, 0.4]})
    new = year(1)
    is_known = (new["risk"] >= 0.4) | (new.index % 10 < np.where(new["risk"] < 0.1, 7, 6))
    review = record.review(new.assign(outcome=new["outcome"].where(is_known))).to_dict()
    assert "action_shares" not in review["drifted"]
    share = review["actions"][2]["share"]["now"]["value"]
    assert share == pytest.approx((new["risk"] >= 0.4).mean())


def test_one_missing_outcome_leaves_the_share_flagged_at_the_stated_prevalence():
    record, new = recorded(year(0), {"prevalence": 0.02}), year(1)
    with_gap = new.assign(outcome=new["outcome"].where(new.index > 0))
    whole, lacking = (record.review(x, prevalence=0.02).to_dict() for x in (new, with_gap))
    shares = [x["measures"]["flagged"]["now"]["value"] for x in (whole, lacking)]
    assert shares[1] == pytest.approx(shares[0], abs=1e-3)
    assert lacking["drifted"] == []


@pytest.mark.parametrize("written", ["%Y-%m-%d", "%d/%m/%Y"])
def test_outcomes_that_come_in_early_fire_no_trigger(written):
    record, new = recorded(year(0), triggers=[{"measure": "oe_ratio", "at_most": 1.3}]), year(1)
    is_settled = new["seen"].dt.month < 7
    early = new["outcome"].where(is_settled | (new["outcome"] == 1))
    late = new.assign(outcome=early, seen=new["seen"].dt.strftime(written))
    review = record.review(late, at="seen").to_dict()
    expected = new["outcome"][is_settled].sum() / new["risk"][is_settled].sum()
    assert review["measures"]["oe_ratio"]["now"]["value"] == pytest.approx(expected)
    assert review["measures"]["flagged"]["now"]["value"] == (new["risk"] >= 0.2).mean()
    assert sum(x["missing"] for x in review["outcomes"].values()) == (~is_settled).sum()
    assert not review["triggers"][0]["fired"]


def test_a_year_without_a_case_fires_a_trigger_on_the_prevalence():
    record = recorded(year(0), triggers=[{"measure": "prevalence", "at_least": 0.03}])
    assert record.review(year(1).assign(outcome=0), at="seen").to_dict()["triggers"][0]["fired"]


@pytest.mark.parametrize("known", ["risk >= 0.2", "index % 100 < 85"])
def test_outcomes_that_are_missing_for_good_still_fire_a_trigger(known):
    record, new = recorded(year(0), triggers=[{"measure": "ppv", "at_least": 0.9}]), year(1)
    new["outcome"] = new["outcome"].where(new.eval(known))
    assert record.review(new, at="seen").to_dict()["triggers"][0]["fired"]


def test_no_trigger_goes_by_outcomes_that_are_coming_in_for_every_period():
    record = recorded(year(0), triggers=[{"measure": "oe_ratio", "at_most": 1.2}])
    new = year(1, 20_000).query("seen < '2026-04-01'")
    is_known = (new["outcome"] == 1) | (new.index % 10 < 8 - 3 * new["seen"].dt.month)
    review = record.review(new.assign(outcome=new["outcome"].where(is_known)), at="seen")
    assert not review.to_dict()["triggers"][0]["fired"]
    assert "still coming in for every period" in " ".join(str(review).split())


def test_small_periods_together_show_where_the_early_outcomes_begin():
    new = year(1, 300)
    is_settled = new["seen"] < "2026-09-07"
    late = new.assign(outcome=new["outcome"].where(is_settled | (new["outcome"] == 1)))
    review = recorded(year(0)).review(late, at="seen", every="week").to_dict()
    assert review["data"]["n"] == pytest.approx(is_settled.sum(), abs=5)


def test_dates_that_replace_the_order_of_a_person_s_rows_are_warned_of():
    frame = year(1, 600).assign(id=np.arange(600) // 2, entered=year(2, 600)["seen"])
    frame["outcome"] = frame.groupby("id")["outcome"].transform("max")
    study = cutline.read(frame, person="id", at="seen", per_person="first")
    record = study.decide(cost_ratio=9, bootstrap=0).record("Agreed.")

    def said(data, at):
        return warnings_in(record.review(data, at=at).to_dict())

    assert "In the record it was found by “seen”" in said(frame, "entered")["other-order"]
    assert "other-order" not in said(frame, "seen")
    assert "other-order" not in said(frame.drop(columns="seen"), "entered")


@pytest.mark.parametrize("usual", [1, 0.5])
@pytest.mark.parametrize("is_awaited", [False, True])
@pytest.mark.parametrize("gap", [[3], [4, 5], [1, 7]])
def test_a_gap_in_the_past_does_not_set_later_outcomes_aside(usual, is_awaited, gap):
    shares = np.full(12, usual * 1.0)
    shares[gap] = 0
    shares[10:] *= [0.5, 0.2] if is_awaited else 1
    sizes = np.full(12, 100.0)
    assert last_settled(shares * sizes, sizes, usual) == (9 if is_awaited else None)


def test_a_month_with_no_outcomes_leaves_the_later_ones_in_the_overall_figures(record):
    frame = year(1)
    frame["outcome"] = frame["outcome"].mask(frame["seen"].dt.month == 4)
    result, _ = periods(record, frame)
    assert "came in early" not in json.dumps(result)


def test_onsets_that_stop_before_the_scores_do_are_a_warning():
    frame = dated(stays(people=240), days=120)
    record = cutline.read(frame, **TIMED).decide(threshold=0.3, bootstrap=50).record("Agreed.")
    is_late = frame["patient"].str[1:].astype(int) % 120 >= 80
    lagging = frame.assign(onset_hour=frame["onset_hour"].mask(is_late))
    for more in ({}, {"at": "hour"}):
        assert "onsets-stop" not in warnings_in(record.review(frame, **more).to_dict())
        assert "onsets-stop" in warnings_in(record.review(lagging, **more).to_dict())
    assert "onsets-stop" in warnings_in(
        cutline.read(lagging, **TIMED).decide(threshold=0.3).to_dict()
    )


def test_no_alternative_cutoff_is_where_cases_with_no_score_in_time_stand():
    frame = stays(people=240).assign(risk=lambda x: (x["risk"] * 10).astype(int))
    study = cutline.read(frame, **TIMED)
    record = study.decide(threshold=1, window="12h", lead="8h", bootstrap=0).record("Agreed.")
    rows = record.to_dict()["exhibits"]["tables"]["consequences"]["rows"]
    assert "Flag at 0 or more" in [each["cells"][0]["text"] for each in rows]


@pytest.mark.parametrize(
    ("parts", "whom"), [("ab", "82 people has"), ("a", "41 people in “a” has")]
)
def test_that_warning_covers_both_parts_of_a_split(parts, whom):
    frame = dated(stays(people=240), days=120)
    number = frame["patient"].str[1:].astype(int)
    frame["part"] = np.where(number < 120, "a", "b")
    frame["onset_hour"] = frame["onset_hour"].mask(
        (number % 120 >= 80) & frame["part"].isin([*parts])
    )
    study = cutline.read(frame, **TIMED, split="part", choose_on="a", report_on="b")
    assert whom in warnings_in(study.decide(threshold=0.3, bootstrap=0).to_dict())["onsets-stop"]


def test_a_later_part_with_few_cases_is_no_sign_that_onsets_stop():
    frame = dated(stays(people=300), days=300)
    number = frame["patient"].str[1:].astype(int)
    frame["part"] = np.where(number < 200, "a", "b")
    frame["onset_hour"] = frame["onset_hour"].mask((number >= 200) & ~number.isin([210, 240]))
    study = cutline.read(frame, **TIMED, split="part", choose_on="a", report_on="b")
    assert "onsets-stop" not in warnings_in(study.decide(threshold=0.3, bootstrap=0).to_dict())


def test_onsets_that_stop_early_in_a_later_part_are_a_warning():
    frame = dated(stays(people=300), days=300)
    number = frame["patient"].str[1:].astype(int)
    frame["part"] = np.where(number < 200, "a", "b")
    frame["onset_hour"] = frame["onset_hour"].mask(number >= 225)
    study = cutline.read(frame, **TIMED, split="part", choose_on="a", report_on="b")
    assert "onsets-stop" in warnings_in(study.decide(threshold=0.3, bootstrap=0).to_dict())


def test_a_review_that_is_not_by_period_checks_the_capacity_too():
    frame = dated(stays(people=300), lambda x: x, days=30)
    asked = {"threshold": 0.4, "window": "3h", "silence": "4h", "capacity": 20, "bootstrap": 0}
    record = cutline.read(frame, **TIMED).decide(**asked).record("Agreed.")
    assert "over-capacity" not in warnings_in(record.review(frame).to_dict())
    higher = record.review(frame.assign(risk=(frame["risk"] * 3).clip(0, 1))).to_dict()
    assert higher["alerts"]["per_day"] > 20
    assert "That is 20 a day. On average there were" in warnings_in(higher)["over-capacity"]


def test_a_review_says_if_it_cannot_check_the_capacity():
    study = cutline.read(year(0, 600), at="seen")
    record = study.decide(cost_ratio=9, capacity=1, bootstrap=0).record("Agreed.")
    undated = record.review(year(1, 600).drop(columns="seen")).to_dict()
    assert "The record allows 1 a day" in warnings_in(undated)["capacity-not-checked"]
    assert "capacity-not-checked" not in warnings_in(periods(record, year(1, 600))[0])


def test_a_trigger_that_fires_before_any_outcome_is_named():
    triggers = [{"measure": "flagged", "at_most": 0.01}, {"measure": "ppv", "at_least": 0.1}]
    decision = cutline.read(year(0, 600)).decide(cost_ratio=9, bootstrap=0)
    new = year(1, 600).drop(columns="outcome")
    text = str(decision.record("Agreed.", triggers=triggers).review(new, at="seen"))
    fired, awaited = (next(x for x in text.splitlines() if y in x) for y in ("Fired", "Uncertain"))
    assert "at most 1%" in fired
    assert f"{(new['risk'] >= 0.1).mean():.0%}" in fired
    assert "not judged" in awaited


def test_a_trigger_on_ppv_fires_when_nobody_turns_out_to_be_a_case():
    triggers = [{"measure": "ppv", "at_least": 0.04}, {"measure": "sensitivity", "at_least": 0.5}]
    decision = cutline.read(year(0, 600)).decide(cost_ratio=9, bootstrap=0)
    new = year(1, 600).assign(outcome=0)
    review = decision.record("Agreed.", triggers=triggers).review(new, at="seen")
    assert [each["fired"] for each in review.to_dict()["triggers"]] == [True, False]


def test_with_one_outcome_a_trigger_goes_only_by_what_the_rows_can_show():
    def doubled(frame):
        return pd.concat([frame.assign(patient=range(len(frame)))] * 2)

    triggers = [{"measure": x, "at_least": 0.99} for x in ("ppv", "npv", "specificity")]
    study = cutline.read(doubled(year(0, 600)), person="patient")
    record = study.decide(cost_ratio=9, bootstrap=0).record("Agreed.", triggers=triggers)

    def judged(frame):
        return record.review(doubled(frame), at="seen").to_dict()["triggers"]

    new = year(1, 600)
    flagged = new[new["risk"] >= 0.1].assign(outcome=0)
    assert [each["fired"] for each in judged(flagged)] == [True, False, False]
    assert judged(flagged)[0]["estimate"]["high"] == pytest.approx(
        wilson(0, len(flagged), 0.95).high
    )
    only_cases = new.assign(outcome=new["outcome"].where(new["outcome"] == 1))
    assert not any(each["fired"] for each in judged(only_cases))


@pytest.mark.parametrize("is_corrected", [False, True])
@pytest.mark.parametrize("shares_known", [(1, 0), (1, 0.25), (0.5, 1)])
def test_the_load_in_a_review_counts_those_without_an_outcome(shares_known, is_corrected):
    def checked(seed, shares):
        frame = year(seed)
        is_known = np.random.default_rng(0).random(len(frame)) < np.where(
            frame["risk"] >= 0.1, *shares
        )
        return frame.assign(outcome=frame["outcome"].where(is_known))

    study = cutline.read(checked(0, (0.9, 0.5)), at="seen", correct_verification=is_corrected)
    record = study.decide(threshold=0.1, capacity=1, bootstrap=0).record("Agreed.")
    new = checked(1, shares_known)
    said = warnings_in(record.review(new).to_dict())["over-capacity"]
    assert f"there were {(new['risk'] >= 0.1).sum() / 365:.1f} flags a day" in said
