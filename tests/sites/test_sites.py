import json

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

import cutline
from cutline.core.decision.sites import new_site
from cutline.core.errors import CutlineError
from cutline.core.evidence.measures.meta_analysis import random_effects
from cutline.core.report.terminal import plain_report
from tests.records.making import pages_of, recorded
from tests.simulation import sites as simulation
from tests.sites.hospitals import cells, cells_in, decided, evaluated, hospitals, warnings_in

BY_SITE = {"site": "hospital"}
MEASURES = ("sensitivity", "specificity", "auroc", "oe_ratio", "calibration_slope")


def by_textbook(values, variances):
    """The mean, its Hartung-Knapp interval and the prediction interval."""
    values, variances, k = np.array(values), np.array(variances), len(values)

    def deviance(tau2):
        weights = 1 / (variances + tau2)
        gaps = values - np.average(values, weights=weights)
        return np.log(weights.sum()) - np.log(weights).sum() + weights @ gaps**2

    tau2 = optimize.minimize_scalar(deviance, bounds=(0, 9), options={"xatol": 1e-10}).x
    weights = 1 / (variances + tau2)
    mean = np.average(values, weights=weights)
    error2 = weights @ (values - mean) ** 2 / (k - 1) / weights.sum()
    own, new = stats.t.ppf(0.975, [k - 1, k - 2]) * np.sqrt([error2, error2 + tau2])
    return mean + np.array([0, -own, own, -new, new])


def five(summary):
    return [summary[key] for key in ("value", "low", "high", "new_low", "new_high")]


@pytest.mark.parametrize("seed", range(8))
def test_random_effects_are_those_of_the_textbook(seed):
    rng = np.random.default_rng(seed)
    variances = rng.uniform(0.01, 0.5, 3 + 4 * seed)
    values = rng.normal(1, np.sqrt(variances + seed % 3 * 0.2))
    fit = random_effects(values, variances)
    found = [fit.mean, *fit.interval(0.95), *fit.prediction(0.95)]
    assert found == pytest.approx(by_textbook(values, variances), abs=1e-4)


def test_rates_and_calibration_are_pooled_from_each_site_s_counts():
    frame = hospitals()
    found = evaluated(frame, BY_SITE, threshold=0.08)["sites"]
    parts = [part for _, part in frame.groupby("hospital")]
    counts = pd.DataFrame([cells(each, each["risk"] >= 0.08) for each in parts])
    assert list(map(cells_in, found["groups"])) == counts.to_dict("records")
    assert (counts["fn"] == 0).any()
    hits, misses = (counts[key] + 0.5 * (counts["fn"] == 0) for key in ("tp", "fn"))
    expected = special.expit(by_textbook(np.log(hits / misses), 1 / hits + 1 / misses))
    assert five(found["sensitivity"]) == pytest.approx(expected, abs=1e-5)
    ratios = [np.log(each["outcome"].mean() / each["risk"].mean()) for each in parts]
    variances = [(1 - each["outcome"].mean()) / each["outcome"].sum() for each in parts]
    assert five(found["oe_ratio"]) == pytest.approx(
        np.exp(by_textbook(ratios, variances)), abs=1e-5
    )


def test_a_site_is_left_out_only_of_the_measures_that_it_cannot_give():
    frame = hospitals(7)
    frame.loc[frame["hospital"] == "H0", "outcome"] = 0
    separated = frame["hospital"] == "H1"
    frame.loc[separated, "outcome"] = (frame["risk"] > 0.4) * 1
    frame.loc[frame["hospital"] == "H2", "hospital"] = None
    decision = decided(frame, BY_SITE, cost_ratio=4)
    found = decision.to_dict()["sites"]
    assert [found[key]["sites"] for key in MEASURES] == [5, 6, 4, 5, 4]
    assert [x["name"] for x in found["groups"]] == [
        "H0",
        "H1",
        "H3",
        "H4",
        "H5",
        "H6",
        "(not recorded)",
    ]
    assert 0 < found["chance_useful"] < 1
    assert "the average rests on fewer" in " ".join(str(decision).split())


@pytest.mark.parametrize(("count", "known"), [(1, 0), (2, 3), (3, 5), (4, 5), (5, 5)])
def test_few_sites_give_what_they_can_and_a_warning(count, known):
    decision = decided(hospitals(count), BY_SITE, cost_ratio=4)
    found = decision.to_dict()
    assert sum(each is not None for each in five(found["sites"]["auroc"])) == known
    assert (found["sites"]["chance_useful"] is None) == (count < 3)
    assert ("few-sites" in warnings_in(found)) == (count < 5)
    assert ("is not known" in " ".join(str(decision).split())) == (count < 3)


@pytest.mark.slow
def test_a_site_where_the_score_runs_backwards_is_named_on_page_one(tmp_path):
    frame = hospitals()
    frame.loc[frame["hospital"] == "H3", "risk"] = (0.5 - frame["risk"]).clip(0.001)
    record = recorded(frame, BY_SITE)
    record.save(tmp_path / "r.pdf")
    first = pages_of(tmp_path / "r.pdf")[0]
    assert "At a new hospital like the 6 studied, expect the rule to find" in first
    assert first.count("“H3”") == 1
    assert "At “H3” it is clearly better to" in first
    assert record.verify(frame.sample(frac=1, random_state=0)) == []
    assert record.verify(frame.assign(hospital=np.roll(frame["hospital"], 7))) != []


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["min-cost", "min-sensitivity:0.9", "youden"])
def test_a_fitted_cut_off_s_chance_is_judged_with_each_site_as_the_others_would_set_it(rule):
    frame = hospitals()
    found = evaluated(frame, BY_SITE, cost_ratio=4, rule=rule)["sites"]
    assert found["held_out"]
    flagged = pd.Series(False, frame.index)
    for site in found["groups"]:
        own = frame["hospital"] == site["name"]
        cutoff = decided(frame[~own], cost_ratio=4, rule=rule).threshold
        flagged |= own & (frame["risk"] >= cutoff)
    held_out = evaluated(frame.assign(risk=0.1 + 0.8 * flagged), BY_SITE, cost_ratio=4)["sites"]
    assert found["chance_useful"] == held_out["chance_useful"]


def test_a_new_site_is_told_what_the_recorded_cut_off_does_however_that_was_found():
    frame = hospitals(seed=3).assign(risk=lambda x: (x["risk"] * 8).astype(int))
    names, asked = frame["hospital"].unique(), {"rule": "youden"}
    fitted = decided(frame, BY_SITE, **asked)
    assert len({decided(frame[frame["hospital"] != x], **asked).threshold for x in names}) > 1
    found = fitted.to_dict()["sites"]
    typed = evaluated(frame, BY_SITE, threshold=fitted.threshold)["sites"]
    for key in ("sensitivity", "specificity", "groups"):
        assert found[key] == typed[key]


@pytest.mark.parametrize(("threshold", "rates"), [(0.0005, [1, 0]), (0.9995, [0, 1])])
def test_a_rule_that_treats_all_alike_is_useful_nowhere(threshold, rates):
    found = evaluated(hospitals(), BY_SITE, cost_ratio=4, threshold=threshold)["sites"]
    assert [found[key]["new_low"] for key in ("sensitivity", "specificity")] == rates
    assert found["chance_useful"] == 0


def test_the_chance_of_being_useful_nears_the_share_of_sites_at_which_it_is():
    truth = simulation.World.of(np.random.default_rng(0), 50_000)
    for ratio, found in simulation.results(np.random.default_rng(1), 300).items():
        assert found.chance_useful == pytest.approx(truth.is_useful(ratio).mean(), abs=0.05)


def test_counted_rows_give_the_same_as_people():
    frame = hospitals().assign(risk=lambda x: x["risk"].round(1).clip(0.05, 0.95))
    counted = frame.groupby(["outcome", "risk", "hospital"]).size().reset_index(name="people")
    ours = evaluated(counted, BY_SITE | {"weight": "people"}, cost_ratio=4)["sites"]
    theirs = evaluated(frame, BY_SITE, cost_ratio=4)["sites"]
    for key in MEASURES:
        assert five(ours[key]) == pytest.approx(five(theirs[key]), abs=1e-5)
    assert ours["chance_useful"] == pytest.approx(theirs["chance_useful"], abs=1e-3)


def test_copies_of_each_person_add_no_certainty():
    frame = hospitals().reset_index(names="patient")
    once = evaluated(frame, BY_SITE, cost_ratio=4)["sites"]
    data = BY_SITE | {"person": "patient"}
    thrice = evaluated(pd.concat([frame] * 3), data, cost_ratio=4)["sites"]
    for key in ("sensitivity", "specificity", "auroc", "oe_ratio"):
        assert five(thrice[key]) == pytest.approx(five(once[key]), abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "choice"),
    [
        ({"scale": "raw"}, {}),
        ({"prevalence": 0.05}, {"cost_ratio": 19}),
        ({"time": "age", "horizon": 60}, {"cost_ratio": 4, "bootstrap": 40}),
        ({"split": "sex", "choose_on": "F", "report_on": "M"}, {"rule": "youden"}),
        ({}, {"action": ["a", "b", "c"], "cut": ["min-sensitivity:0.95", "ratio:1"]}),
        ({}, {"by": "sex", "rule": "min-cost", "cost_ratio": 4}),
        (
            {},
            {
                "action": ["a", "b"],
                "when": "b: risk > ? AND age > 30",
                "otherwise": "a",
                "cost_ratio": 4,
            },
        ),
        ({}, {"costs": (0, 100, "amount", 0)}),
    ],
)
def test_sites_go_with_every_kind_of_study_and_rule(data, choice):
    frame = hospitals()
    frame.loc[::17, "age"] = np.nan
    decision = decided(frame, BY_SITE | data, **choice)
    found = json.loads(json.dumps(decision.to_dict(), allow_nan=False))["sites"]
    assert found["auroc"]["new_low"] < found["auroc"]["value"] < found["auroc"]["new_high"]
    assert "A new hospital" in str(decision)
    if choice:
        assert found["sensitivity"]["new_low"] < found["sensitivity"]["new_high"]
        assert decision.record("Agreed.").verify(frame) == []


def test_a_record_hides_small_sites_and_keeps_the_range():
    frame = hospitals()
    frame.loc[:3, "hospital"] = "Tinyville"
    stored = recorded(frame, BY_SITE).to_dict()
    assert "Tinyville" not in json.dumps(stored)
    as_one = evaluated(hospitals(), BY_SITE, cost_ratio=4)["sites"]
    assert stored["evaluation"]["sites"]["specificity"] == pytest.approx(as_one["specificity"])


def test_arrays_take_sites_and_the_outcome_is_none():
    frame = hospitals()
    study = cutline.from_arrays(frame["outcome"], frame["risk"], site=frame["hospital"])
    found = study.decide(cost_ratio=4, bootstrap=0).to_dict()["sites"]
    assert found["auroc"] == evaluated(frame, BY_SITE, cost_ratio=4)["sites"]["auroc"]
    with pytest.raises(CutlineError, match="given twice"):
        evaluated(frame, {"site": "outcome"})


def test_many_small_sites_that_are_all_alike_get_a_range_that_holds_the_overall_rate():
    frame = hospitals(1, 6000)
    frame["hospital"] = np.random.default_rng(1).integers(300, size=len(frame))
    found = evaluated(frame, BY_SITE, threshold=0.15)
    counts, pooled = cells(frame, frame["risk"] >= 0.15), found["sites"]["sensitivity"]
    assert pooled["new_low"] < counts["tp"] / (counts["tp"] + counts["fn"]) < pooled["new_high"]
    assert "go by the overall figures" in warnings_in(found)["small-sites"]
    assert "small-sites" not in warnings_in(evaluated(hospitals(), BY_SITE, threshold=0.15))


def test_sites_that_all_miss_no_one_give_no_range_of_zero_width():
    one = pd.DataFrame({"outcome": [1] * 10 + [0] * 40, "risk": [0.9] * 15 + [0.1] * 35})
    frame = pd.concat(one.assign(hospital=f"H{at}") for at in range(8))
    pooled = evaluated(frame, BY_SITE, threshold=0.5)["sites"]["sensitivity"]
    assert pooled["new_low"] < 0.95 < 0.99 < pooled["new_high"]


def missing(cases, missed):
    """Hospitals with these cases, of which a threshold of 0.5 misses these."""
    rows = []
    for at, (n, fn) in enumerate(zip(cases, missed, strict=True)):
        counts = {(1, 0.9): n - fn, (1, 0.1): fn, (0, 0.9): 60 + 9 * at, (0, 0.1): 140 - 9 * at}
        rows += [(*cell, f"H{at}") for cell, count in counts.items() for _ in range(count)]
    return pd.DataFrame(rows, columns=["outcome", "risk", "hospital"])


@pytest.mark.parametrize(
    ("cases", "missed", "method", "note"),
    [
        ([48, 52, 50, 61, 40], [5, 5, 5, 6, 4], "truncated", "widened for sensitivity"),
        ([60, 75, 90, 110, 130, 80], [0, 1, 0, 1, 2, 0], "binomial", "to pool sensitivity"),
    ],
)
def test_a_new_site_is_never_surer_than_all_the_cases_together(cases, missed, method, note):
    decision = decided(missing(cases, missed), BY_SITE, threshold=0.5)
    found = decision.to_dict()
    together, usual = found["models"][0]["point"]["sensitivity"], found["sites"]["sensitivity"]
    shown = usual["adjusted"]
    assert shown["method"] == method
    assert shown["new_low"] < together["low"] < usual["new_low"]
    assert usual["new_high"] < together["high"] < shown["new_high"]
    tidy = decision.table("sites").query("kind == 'new site' and measure == 'sensitivity'")
    assert tidy["low"].item() == shown["new_low"]
    told = " ".join(plain_report(decision._decision).split())
    assert f"expect the rule to find {shown['new_low']:.0%} to" in told
    assert note in told


def test_a_record_s_averages_tell_nothing_of_a_hidden_site():
    frame = hospitals()
    frame.loc[:2, "hospital"] = "Tiny"
    other = frame.copy()
    ill, well = (frame.index[(frame["hospital"] == "H0") & (frame["outcome"] == x)] for x in (1, 0))
    other.loc[:2, "hospital"], other.loc[[*ill[:2], well[0]], "hospital"] = "H0", "Tiny"
    first, second = (recorded(x, BY_SITE).to_dict()["evaluation"]["sites"] for x in (frame, other))
    assert first["sensitivity"]["sites"] == 6
    for key in (*MEASURES, "chance_useful"):
        assert first[key] == pytest.approx(second[key])


@pytest.mark.parametrize(
    "rule",
    [
        {"by": "hospital", "rule": "min-sensitivity:0.9"},
        {
            "action": ["wait", "test"],
            "when": "test: risk >= 0.2 or hospital = 'H1'",
            "otherwise": "wait",
        },
    ],
)
def test_a_rule_that_goes_by_the_site_promises_a_new_one_nothing(rule):
    decision = decided(hospitals(), BY_SITE, cost_ratio=4, **rule)
    found = decision.to_dict()["sites"]
    assert (found["sensitivity"]["new_low"], found["chance_useful"]) == (None, None)
    assert "so it says nothing of a new one" in " ".join(str(decision).split())
    assert all(each["auroc"]["value"] > 0.5 for each in found["groups"])


def test_a_stated_prevalence_is_the_new_site_s_and_the_sites_studied_keep_their_own():
    asked = {"threshold": 0.2, "cost_ratio": 4}
    seen, rare, usual = (
        decided(hospitals(), BY_SITE | data, **asked).to_dict()["sites"]
        for data in ({}, {"prevalence": 0.002}, {"prevalence": 0.2})
    )
    seen["oe_ratio"] |= {"new_low": None, "new_high": None}
    assert rare | {"chance_useful": 0} == seen | {"chance_useful": 0}
    # At 1 in 500, a find cannot pay for its false alarms. At the threshold, any signal does.
    assert rare["chance_useful"] < 0.05 < 0.9 < usual["chance_useful"]
    record = recorded(hospitals(), BY_SITE | {"prevalence": 0.2}, asked)
    assert (
        "at one with a prevalence of 20%" in record.to_dict()["exhibits"]["sentences"]["new_site"]
    )


def test_a_site_with_few_controls_is_named_if_it_fell_short_and_one_of_one_person_is_not():
    def site(name, outcomes, risks):
        return pd.DataFrame({"outcome": outcomes, "risk": risks, "hospital": name})

    sick = site("Sick", [1] * 60 + [0] * 4, [0.01] + [0.9] * 63)
    frame = pd.concat([hospitals()[sick.columns], sick, site("Solo", [0], [0.9])])
    said = " ".join(str(decided(frame, BY_SITE, cost_ratio=4)).split())
    named = said.split("fell short at")[1].split("which may be chance")[0]
    assert ("“Sick”" in named, "Solo" in named) == (True, False)


@pytest.mark.parametrize("harm", [0, 0.06])
def test_where_only_false_alarms_vary_the_chance_of_being_useful_is_a_t_probability(harm):
    """Four huge sites find 16 of 20 cases in 100 people. A miss is as bad as two false alarms."""
    rates = np.array([0.1, 0.15, 0.25, 0.3])
    frame = pd.DataFrame(
        (f"H{at}", outcome, risk, round(1e6 * share))
        for at, rate in enumerate(rates)
        for outcome, risk, share in zip(
            (1, 1, 0, 0), (0.7, 0.1) * 2, (0.16, 0.04, 0.8 * rate, 0.8 * (1 - rate)), strict=True
        )
    ).set_axis(["hospital", "outcome", "risk", "people"], axis=1)
    found = evaluated(frame, BY_SITE | {"weight": "people"}, cost_ratio=2, harm=harm)
    logits, breaks_even = special.logit(rates), special.logit(2 * (0.16 - harm) / 0.8)
    expected = stats.t.cdf(breaks_even, 4 - 2, logits.mean(), logits.std(ddof=1) * 1.25**0.5)
    assert found["sites"]["chance_useful"] == pytest.approx(expected, abs=0.012)


def test_a_coarse_score_s_jump_to_flagging_everyone_is_not_blamed_on_the_sites():
    rng = np.random.default_rng(0)
    ill = rng.random(1800) < 0.2
    of_cases = rng.choice(4, 1800, p=[0.09, 0.21, 0.3, 0.4])
    score = np.where(ill, of_cases, rng.choice(4, 1800, p=[0.65, 0.2, 0.1, 0.05]))
    frame = pd.DataFrame(
        {"outcome": ill * 1, "risk": score, "hospital": np.repeat([*"ABCDEF"], 300)}
    )
    asked = {"rule": "min-sensitivity:0.9", "cost_ratio": 4}
    assert {decided(frame[frame["hospital"] != x], **asked).threshold for x in "ABCDEF"} != {1}
    assert decided(frame, **asked).threshold == 1
    assert evaluated(frame, BY_SITE, **asked)["sites"]["chance_useful"] > 0.99


def followed(short):
    """At the first `short` hospitals, follow-up ends before the horizon of 5."""
    frame = hospitals(5)
    is_short = frame["hospital"] < f"H{short}"
    time = np.where(frame["outcome"], 1 + frame.index % 2, np.where(is_short, 3, 6))
    return frame.assign(time=time)


TO_FIVE = BY_SITE | {"time": "time", "horizon": 5}


def test_sites_with_too_little_follow_up_are_not_called_small_pooled_or_unharmed():
    decision = decided(followed(3), TO_FIVE, cost_ratio=4)
    told = " ".join(str(decision).split())
    assert "At 3 hospitals, follow-up is too short" in told
    assert "no hospital studied" not in told
    assert "small-sites" not in warnings_in(decision.to_dict())
    assert "2 of the 5 sites were pooled" in decision.methods()
    assert "prediction intervals" not in decision.methods()


def test_a_cutoff_that_no_site_can_count_leaves_the_chance_unknown():
    assert new_site.draws(np.full((3, 5, 2), np.nan)) is None


def test_a_stated_prevalence_leaves_no_range_of_observed_over_expected_anywhere():
    decision = decided(hospitals(), BY_SITE | {"prevalence": 0.05}, cost_ratio=4)
    assert decision.to_dict()["sites"]["oe_ratio"]["new_low"] is None
    new = decision.table("sites").query("kind == 'new site'").set_index("measure")["low"]
    assert np.isnan(new["oe_ratio"])
    assert new["sensitivity"] > 0


def test_nothing_is_said_to_beat_a_rule_whose_counts_cannot_be_estimated():
    frame = followed(0)
    frame["time"] = frame["time"].mask((frame["risk"] >= 0.7) & (frame["outcome"] == 0), 3)
    decision = decided(frame, {"time": "time", "horizon": 5}, threshold=0.7, bootstrap=100)
    assert decision.tp is None
    assert "Another choice" not in str(decision)
