import json
import math

import numpy as np
import pytest
from scipy import special, stats

from cutline.core.decision.planning.targets import trials_to_confirm
from cutline.core.errors import CutlineError
from tests.records.making import pages_of, recorded
from tests.sites.hospitals import decided, hospitals

FRAME = hospitals(3)
CLOSE = {"cost_ratio": 30, "threshold": 0.07, "bootstrap": 4000}


def test_the_sizes_are_those_of_riley_s_formulas():
    decision = decided(FRAME, cost_ratio=4, width={"auroc": 0.05})
    risks, share = FRAME["risk"], FRAME["outcome"].mean()
    model = decision.to_dict()["models"][0]
    area = model["measures"]["auroc"]["value"]
    found, spared = (model["point"][key]["value"] for key in ("sensitivity", "specificity"))
    zero, one, two = (np.mean(special.logit(risks) ** k * risks * (1 - risks)) for k in range(3))
    n = np.arange(1, 10**5)
    pairs = 1 + (n / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area))
    of_area = area * (1 - area) * pairs / (n**2 * share * (1 - share))
    v, error = (1 - share) / share / 4, 0.2 / 3.92
    of_benefit = found * (1 - found) / share + v**2 * spared * (1 - spared) / (1 - share)
    expected = {
        "oe_ratio": (1 - share) / share / (math.asinh(0.1) / 1.96) ** 2,
        "calibration_slope": zero / error**2 / (zero * two - one**2),
        "auroc": n[of_area <= (0.05 / 3.92) ** 2][0],
        "standardized_net_benefit": (of_benefit + (v - v * spared) ** 2 / share / (1 - share))
        / error**2,
    }
    assert decision.plan()["sample_size"] == pytest.approx(expected, abs=1.1)


def test_a_raw_score_without_costs_gets_the_size_for_auroc_alone():
    plan = decided(FRAME, {"scale": "raw"}).plan()
    assert [key for key, size in plan["sample_size"].items() if size] == ["auroc"]
    assert (plan["more"], plan["targets"]) == (None, [])


@pytest.mark.parametrize(("rate", "bound"), [(0.95, 0.9), (0.999, 0.99), (0.7, 0.5), (0.93, 0.9)])
def test_the_cases_to_confirm_a_target_are_the_fewest_with_enough_power(rate, bound):
    n = np.arange(1, 3000)
    needed = stats.binom.isf(0.05, n, bound) + 1
    assert trials_to_confirm(rate, bound, 0.95) == n[stats.binom.sf(needed - 1, n, rate) >= 0.8][0]


def test_a_target_with_no_margin_cannot_be_confirmed_but_a_safer_cut_off_can():
    decision = decided(FRAME, rule="min-sensitivity:0.99")
    (target,) = decision.plan()["targets"]
    people = math.ceil(299 / FRAME["outcome"].mean())
    assert target["fewest"] == {"people": people, "cases": 299}
    assert not target["to_confirm"]["cases"] or target["to_confirm"]["cases"] > 3000
    assert math.isnan(trials_to_confirm(0.9, 0.9, 0.95) + trials_to_confirm(0.90001, 0.9, 0.95))


@pytest.mark.slow
@pytest.mark.parametrize("more", [150, 600, 20_000])
def test_a_study_s_worth_is_that_of_simulating_it(more):
    decision, rng = decided(FRAME, **CLOSE, more=more), np.random.default_rng(0)
    seen = np.array([decision.tp, decision.fn, decision.fp, decision.tn]) + 0.5
    after = seen + rng.multinomial(more, rng.dirichlet(seen, 200_000))
    worth = np.array([[1, 0, -1 / 30, 0], [1, 1, -1 / 30, -1 / 30], [0, 0, 0, 0]])
    benefits = after / after.sum(axis=1, keepdims=True) @ worth.T
    expected = benefits.max(axis=1).mean() - benefits.mean(axis=0).max()
    found = decision.plan()["more"]
    assert expected > 0.1 * found["evpi"] > 0
    assert found["evsi"] == pytest.approx(expected, abs=0.1 * found["evpi"])


def test_a_close_call_says_what_more_data_would_do():
    text = " ".join(str(decided(FRAME, **CLOSE)).split())
    assert "The chance that a study of 600 more people changes the choice is" in text
    assert "a study of" not in " ".join(str(decided(FRAME, cost_ratio=5, bootstrap=200)).split())


@pytest.mark.slow
def test_the_plan_reaches_the_first_page_of_a_decision_to_gather_more(tmp_path):
    record = recorded(FRAME, None, CLOSE | {"more": 900}, conclusion="gather-more-data")
    record.save(tmp_path / "r.pdf")
    first, *later = pages_of(tmp_path / "r.pdf")
    size = max(decided(FRAME, **CLOSE).plan()["sample_size"].values())
    assert f"the next study needs {size:,} people" in first
    assert "a study of 900 more people" in first
    assert "How large a study must be" in " ".join(later)
    assert record.verify(FRAME) == []
    assert "study_size" not in recorded(FRAME).to_dict()["exhibits"]["tables"]


def test_the_command_gives_the_same_as_python(run, tmp_path):
    FRAME.to_csv(path := tmp_path / "rows.csv", index=False)
    flags = "--score=risk", "--cost-ratio=4", "--width=auroc=0.05", "--more=500", "--bootstrap=100"
    expected = decided(FRAME, cost_ratio=4, width={"auroc": 0.05}, more=500, bootstrap=100).plan()
    assert json.loads(run("plan", path, *flags, "--json")[1]) == expected
    assert f"{expected['sample_size']['auroc']:,}" in run("plan", path, *flags)[1]


@pytest.mark.parametrize(
    ("choice", "said"),
    [
        ({"width": {"brier": 0.1}}, "one of: oe_ratio"),
        ({"width": {"auroc": 0}}, "from 0.0001 to 1"),
        ({"width": "auroc"}, "MEASURE=W"),
        ({"more": 0}, "from 1 to a billion"),
    ],
)
def test_a_plan_that_makes_no_sense_is_refused(choice, said):
    with pytest.raises(CutlineError, match=said):
        decided(FRAME, **choice)


@pytest.mark.parametrize("groups", [{"in_every": "hospital"}, {"by": "hospital"}])
def test_a_target_for_every_group_needs_enough_cases_in_each(groups):
    (target,) = decided(FRAME, rule="min-sensitivity:0.9", **groups).plan()["targets"]
    rarest = FRAME.groupby("hospital")["outcome"].sum().min() / len(FRAME)
    assert target["in_every_group"]
    assert target["fewest"]["people"] == pytest.approx(29 / rarest, abs=4)
    assert target["to_confirm"]["people"] is None or target["to_confirm"]["people"] > 10_000


def test_gathering_more_data_is_given_its_reason():
    record = recorded(FRAME, choice=CLOSE, conclusion="gather-more-data").to_dict()
    assert "too close to call" in record["justification"]


def test_risks_that_are_too_high_take_more_people_to_pin_their_slope_down():
    assert decided(hospitals(20)).plan()["slope_as_seen"] is None
    frame = hospitals(40)
    frame["outcome"] *= frame.index % 4 == 0
    decision = decided(frame, bootstrap=400)
    slope = decision.to_dict()["models"][0]["measures"]["calibration_slope"]
    by_interval = len(frame) * ((slope["high"] - slope["low"]) / 0.2) ** 2
    plan = decision.plan()
    assert plan["slope_as_seen"]["people"] == pytest.approx(by_interval, rel=0.2)
    assert plan["sample_size"]["calibration_slope"] < 0.7 * by_interval


@pytest.mark.parametrize(
    ("choice", "why"),
    [
        ({"rule": "min-sensitivity:0.8"}, "that needs a single cost ratio"),
        ({"cost_ratio": 4, "bootstrap": 0}, "that needs the bootstrap, which was not run"),
        ({"costs": (0, 1, "miss", 0)}, "that is not worked out for costs by row"),
    ],
)
def test_a_size_that_was_asked_about_gets_an_answer_or_the_reason_for_none(choice, why):
    frame = FRAME.assign(miss=4 + np.arange(len(FRAME)) % 5)
    text = " ".join(str(decided(frame, more=500, **choice)).split())
    assert f"We cannot say what a study of 500 more people is worth, since {why}." in text
