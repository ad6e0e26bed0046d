"""What page one, the terminal and the panel say: true by subtraction, and in the user's words."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import cutline
from cutline.core.data.units import Units
from cutline.core.decision.choice import Criterion
from cutline.core.decision.comparing.equivalent import equally_good
from cutline.core.decision.decision import decide
from cutline.core.errors import CutlineError
from cutline.core.nouns import Nouns
from cutline.core.options.parsing import parse_volume
from cutline.core.policy.policy import YES_OR_NO
from cutline.core.report.json_report import evaluation
from cutline.core.report.overview import alternatives, effects, rule, trade_offs
from cutline.core.report.overview.cautions import cautions
from cutline.core.report.overview.volume import at_volume, rounding_of_misses
from cutline.core.report.terminal import plain_report
from cutline.core.report.text.verbs import Verb
from cutline.core.report.warnings.checks import caveats
from tests.evidence import obvious
from tests.evidence.samples import analysis_of, calibrated, decision_of

Y, P = calibrated(1, 900)
CLINIC = Nouns(
    "patient", "patients", "cancer", "cancers", "referral", "referrals", "refer", "referred"
)
VOICES = [
    {"nouns": Nouns(), "actions": YES_OR_NO},
    {"nouns": Nouns("adult", "adults", "diabetes", "diabetes"), "actions": ("no test", "OGTT")},
    {"nouns": Nouns("woman", "women", "MI", "MIs"), "actions": ("send home", "operate on")},
]


def table_of(tp, fp, fn, tn, **more):
    weight = np.array([tp, fp, fn, tn], float)
    kept = weight > 0
    event, risks = np.array([1, 0, 1, 0])[kept], np.array([0.5, 0.5, 0.01, 0.01])[kept]
    return analysis_of(event, risks, weight=weight[kept], **more)


def test_the_comparison_with_today_is_the_difference_of_two_rows():
    decision = decision_of(
        table_of(414, 164, 20, 296), 9, nouns=CLINIC, current_practice="everyone"
    )
    rows = alternatives.alternatives_table(decision).as_text()
    assert ["Today: Refer everyone", "0", "460"] in rows
    assert ["Refer at 10% or more", "20", "164"] in rows
    assert trade_offs.against_others(decision, 894) == (
        "For the 894 patients studied, the rule means 296 fewer needless referrals and 20 more "
        "cancers missed, compared with today. That is about 15 needless referrals avoided for each "
        "extra cancer missed. Since we count a missed cancer as 9 needless referrals, the gain "
        "outweighs the harm."
    )
    assert trade_offs.against_others(decision, 894, in_brief=True).endswith(
        "20 more cancers missed. At these costs, that is a good trade."
    )


@pytest.mark.parametrize(
    ("ratio", "ending"),
    [
        (
            4,
            "1.2 needless referrals for each extra cancer found. Since we count a missed cancer as "
            "4 needless referrals, the gain outweighs the harm.",
        ),
        (
            49,
            "as 49 needless referrals, the harm outweighs the gain.",
        ),
    ],
)
def test_without_current_practice_the_rule_is_set_against_the_better_default(ratio, ending):
    decision = decision_of(table_of(80, 100, 20, 800), ratio, nouns=CLINIC)
    assert trade_offs.against_others(decision, 1000).endswith(ending)


@pytest.mark.parametrize("units", [Units(), Units("raw"), Units("raw", lower_is_positive=True)])
def test_each_cut_off_in_the_table_flags_the_people_of_its_row(units):
    scores = P if units.is_risk else units.orient((200 * P).round(1))
    decision = decision_of(analysis_of(Y, scores, units=units), 4, current_cutoff=np.median(scores))
    rows = [x for x in alternatives.alternatives_table(decision).as_text() if " at " in x[0]]
    assert len(rows) == 4
    for label, missed, alarms in rows:
        typed = float(re.search(r"at (−?[\d.]+)", label)[1].replace("−", "-"))
        flagged = units.orient(scores) >= units.orient(typed / (100 if units.is_risk else 1))
        assert (int(missed), int(alarms)) == (np.sum(Y & ~flagged), np.sum(~Y & flagged))


def test_current_practice_can_be_a_cut_off_or_an_earlier_record(tmp_path):
    study = cutline.from_arrays(Y, P)
    study.decide(threshold=0.3, bootstrap=0).record("Earlier.").save(tmp_path / "old.json")
    tp, fp, _, _ = obvious.cells(Y, P, 0.3)
    for current in (0.3, "30%", tmp_path / "old.json"):
        decision = study.decide(cost_ratio=9, current=current, bootstrap=0)
        today = decision.to_dict()["current_practice"]
        assert (today["threshold"], today["shares"]["tp"]) == (0.3, pytest.approx(tp / 900))
        assert today["net_benefit"] == pytest.approx((tp - fp / 9) / 900)
    other = cutline.from_arrays(Y, {"marker": 100 * P}, scale="raw")
    with pytest.raises(CutlineError, match="not a cut-off on “marker”"):
        other.decide(cost_ratio=9, current=tmp_path / "old.json")
    for wrong, cause in ((30, "risk from 0 to 1"), ("nurse", "cannot be “nurse”")):
        with pytest.raises(CutlineError, match=cause):
            study.decide(cost_ratio=9, current=wrong)


def test_the_new_options_reach_a_version_1_record_that_verifies(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("outcome,risk\n" + "".join(map("{:d},{}\n".format, Y.tolist(), P)))
    options = {"action": ["send home", "admit"], "current": 0.3, "volume": "20/day"}
    decision = cutline.read(path).decide(cost_ratio=9, same_prevalence=True, bootstrap=0, **options)
    decision.record("Agreed.").save(tmp_path / "r.json")
    record = cutline.load_record(tmp_path / "r.json")
    stored = record.to_dict()
    assert (stored["format_version"], stored["choice"]["actions"]) == (1, ["send home", "admit"])
    assert stored["evaluation"]["per_year"]["fn"] == pytest.approx(decision.fn / 900 * 7305)
    assert stored["exhibits"]["sentences"]["otherwise"] == "Send everyone else home."
    assert record.verify(path) == []


@pytest.mark.parametrize(
    ("text", "yearly"),
    [("4,000/year", 4000), ("20 a day", 7305), ("9 per month", 108), ("9", 9)],
)
def test_a_volume_is_read_as_people_type_it(text, yearly):
    assert parse_volume(text) == pytest.approx(yearly)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"volume": "20/shift"}, "so many a day, week"),
        ({"volume": 0}, "from 1 to"),
        ({"action": ["discharge"]}, "only one action"),
        ({"action": ["a", "a"]}, "a name of its own"),
    ],
)
def test_a_wrong_volume_or_action_is_refused(options, cause):
    with pytest.raises(CutlineError, match=cause):
        cutline.from_arrays(Y, P).decide(cost_ratio=9, **options)


def test_the_volume_is_told_beside_today():
    asked = {"nouns": CLINIC, "current_practice": "everyone", "volume": 4000}
    decision = decision_of(table_of(414, 164, 20, 296), 9, **asked)
    assert at_volume(decision, decision.point.shares) == (
        "In our own setting, we expect 4,000 patients a year, or about 77 a week. About 50 "
        "patients a week would be referred, compared with all 77 at present. About 89 cancers a "
        "year would be missed, compared with none at present."
    )


@pytest.mark.parametrize(
    ("volume", "opening"),
    [
        (20 * 365.25, "20 patients a day, or about 7,300 a year. About 13 patients a day would"),
        (2 * 365.25, "2 patients a day, or about 730 a year. About 472 patients a year would"),
        (100, "100 patients a year. About 65 patients a year would"),
    ],
)
def test_the_volume_is_given_in_each_period_that_is_used(volume, opening):
    decision = decision_of(table_of(414, 164, 20, 296), 9, nouns=CLINIC, volume=volume)
    assert f"we expect {opening}" in at_volume(decision, decision.point.shares)


def test_a_current_cutoff_names_its_score():
    decision = decision_of(analysis_of(Y, P), 4, nouns=CLINIC, current_cutoff=0.05)
    said = alternatives.today_in_words(decision, "ADNEX")
    assert said == "Refer if the ADNEX risk is 5% or more"


def test_a_rejected_rule_that_flags_everyone_is_said_to():
    decision = decision_of(analysis_of(Y, P), 4, "fixed", nouns=CLINIC, thresholds=(P.min(),))
    assert trade_offs.against_model(decision, "everyone", 1000) == (
        "In this study the rule that we rejected would also refer everyone."
    )


@pytest.mark.parametrize(
    ("name", "everyone", "participle"),
    [
        ("Send home", "send everyone home", "sent home"),
        ("refer to a centre", "refer everyone to a centre", "referred to a centre"),
        ("operate on", "operate on everyone", "operated on"),
        ("glucose test", "choose “glucose test” for everyone", "assigned to “glucose test”"),
        ("treat sepsis", "choose “treat sepsis” for everyone", "assigned to “treat sepsis”"),
    ],
)
def test_an_action_s_name_is_conjugated_only_where_that_is_safe(name, everyone, participle):
    verb = Verb.named(name)
    assert (f"{verb:everyone}", verb.participle) == (everyone, participle)


def test_discharging_those_at_high_risk_is_a_warning():
    def codes(**names):
        return [each.code for each in caveats(decision_of(analysis_of(Y, P), 4, **names))]

    assert "reversed-actions" in codes(nouns=Nouns(verb="discharge", participle="discharged"))
    assert "reversed-actions" in codes(actions=("admit", "send home"))
    for actions in (("discharge", "admit"), ("usual care", "home visit")):
        assert "reversed-actions" not in codes(actions=actions)


def test_nothing_rests_on_a_starting_value():
    stated = decision_of(analysis_of(Y, P, bootstrap=50), 4)
    starting = decide(stated.analysis, stated.choice.with_step(starting=True))
    result = evaluation(starting)
    assert (result["preference"], result["policies"], result["equally_good"]) == (None, [], None)
    assert result["models"][0]["point"]["net_benefit"]["value"] is None
    assert not any(rule.reasons(starting).values())
    assert cautions(starting)[0].code == "starting-preference"


def test_the_ends_of_the_equally_good_cut_offs_lose_at_most_two_margins():
    for seed in range(10):
        event, risks = calibrated(seed, 1500)
        span, cases = equally_good(decision_of(analysis_of(event, risks), 4)), event.sum()
        benefit = {x: np.sum((risks >= x) * np.where(event, 1, -0.25)) for x in risks}
        at_ends = [np.sum((risks >= x) * np.where(event, 1, -0.25)) for x in (span.low, span.high)]
        assert min(at_ends) >= max(benefit.values()) - 2 * max(cases / 100, cases ** (1 / 3) / 2)
        assert span.low < span.high


@pytest.mark.parametrize("name", ["min-cost", "youden", "min-sensitivity:0.95", "recalibrated"])
def test_typing_a_fitted_cut_off_keeps_its_warnings(name):
    analysis = analysis_of(Y, 100 * P, units=Units("raw"))
    fitted = decision_of(analysis, 9, name)
    typed = decision_of(analysis, 9, "fixed", thresholds=(fitted.printed.threshold,))
    assert [x.code for x in caveats(typed)] == [x.code for x in caveats(fitted)]
    assert "optimistic-choice" in [x.code for x in caveats(typed)]
    assert caveats(decision_of(analysis, 9, "fixed", thresholds=(7.0,))) == ()


TABLES = [(1, 1, 1, 1), (0, 0, 3, 5), (3, 5, 0, 0), (4, 0, 0, 9), (900, 1, 1, 9000), (2, 1, 0, 9)]


@pytest.mark.parametrize(("cells", "voice"), list(product(TABLES, VOICES)))
def test_every_sentence_agrees_in_number_with_counts_of_0_1_and_under_1(cells, voice):
    criteria = (Criterion("npv", 0.999), Criterion("auroc", 0.999))
    for ratio, today in product((0.5, 1, 9), ("everyone", "no one", None)):
        decision = decision_of(table_of(*cells), ratio, criteria=criteria, volume=12, **voice)
        decision = decide(decision.analysis, replace(decision.choice, current_practice=today))
        text = " ".join(plain_report(decision, everything=False).split())
        plural = "(people|cases|adults|women|MIs|false alarms)"
        assert not re.search(rf"(?<![\d.,<])1 (more |fewer )?{plural}\b", text), text
        assert not re.search(r"\b(nan|inf|None)\b|\ba diabetes|\d diabetes|\ba MI|[{}]", text), text
        assert not re.search(r"\b0 (more|fewer)|home (everyone|no one)", text), text


def test_a_rule_that_is_no_better_than_today_s_cut_off_is_a_warning():
    def titles(typed, today):
        asked = {"thresholds": (typed,), "current_cutoff": today}
        return [x.title for x in cautions(decision_of(analysis_of(Y, P), 4, "fixed", **asked))]

    assert "Overall, it is no better than today" in titles(0.45, 0.2)
    assert "Overall, it is no better than today" not in titles(0.2, 0.45)


def test_a_risk_typed_from_a_fitted_rule_keeps_its_warnings_and_is_given_as_a_risk():
    study = cutline.from_arrays(Y, P.round(3))
    fitted = study.decide(rule="youden", bootstrap=0)
    typed = study.decide(threshold=fitted.threshold, bootstrap=0)
    assert {"optimistic-choice"} <= {each["code"] for each in typed.to_dict()["warnings"]}
    assert typed.record("x").to_dict()["justification"].startswith("We judge that anyone whose")


def test_a_grade_that_happens_to_meet_a_usual_target_gets_no_warning_about_that_target():
    analysis = analysis_of(Y, np.digitize(P, [0.05, 0.1, 0.3, 0.5]) * 1.0, units=Units("raw"))
    level = decision_of(analysis, None, "min-sensitivity:0.9").cutoff.level
    typed = decision_of(analysis, None, "fixed", thresholds=(level,))
    assert "bound-not-sure" not in [each.code for each in caveats(typed)]


def test_a_cut_off_at_the_limit_of_detection_has_a_table():
    scores = ["<3", "<3", "<3", "3", "5", "8", "20", "40"]
    study = cutline.from_arrays([0, 1, 0, 0, 1, 0, 1, 1], scores, at_limit=True, scale="raw")
    assert "Flag at 3 or more (chosen)" in str(study.decide(threshold=3, bootstrap=0))


@pytest.mark.parametrize("today", [0.03, 0.05, 0.1, 0.19, 0.21, 0.3])
@pytest.mark.parametrize("ratio", [30, 99, 199])
def test_rounding_never_turns_the_verdict_on_a_trade(today, ratio):
    asked = {"thresholds": (0.2,), "current_cutoff": today}
    decision = decision_of(analysis_of(Y, P, prevalence=0.02), ratio, "fixed", **asked)

    def benefit(cutoff):
        return 0.02 * np.mean(P[Y] >= cutoff) - 0.98 * np.mean(P[~Y] >= cutoff) / ratio

    said = trade_offs.against_others(decision, 1000)
    assert "no extra cases" not in said
    assert "cancel out" in said or ("harm outweighs" in said) == (benefit(0.2) < benefit(today))


def test_a_calibrated_risk_is_not_told_that_luck_did_better():
    for seed in range(15):
        decision = decision_of(analysis_of(*calibrated(seed, 400)), 4)
        span = equally_good(decision)
        assert "do better" not in trade_offs.equal_cutoffs(decision)
        assert not (span and span.holds_chosen) or span.low <= 0.2 <= span.high


def test_the_harm_of_testing_is_among_the_reasons():
    said = rule.reasons(decision_of(analysis_of(Y, P), 4, harm=0.01))["harm"]
    assert said.endswith("equal to 9 cases missed in the 900 people studied.")


def test_an_outcome_that_lies_ahead_is_not_said_to_be_found_or_prevented():
    analysis = analysis_of(Y, P, time=np.where(Y, 0.5, 2.0), horizon=1)
    decision = decision_of(analysis, 4, nouns=CLINIC, current_practice="no one")
    reached, needless = int(np.sum(P[Y] >= 0.2)), int(np.sum(P[~Y] >= 0.2))
    assert trade_offs.against_others(decision, len(Y)).startswith(
        f"For the 900 patients studied, the rule means reaching {reached} more patients heading "
        f"for cancer, at the cost of {needless} more needless referrals, compared with today."
    )
    assert effects.found(decision).endswith("does not show how many cancers would be prevented.")


@pytest.mark.parametrize(
    ("ratio", "ending"),
    [
        (9, "it is right to flag when the risk is 10% or more."),
        (2.5, "when the risk is 28.6% or more."),
        (199, "when the risk is 0.5% or more."),
        (40, "for every 40 who do not. That is a risk of 1 in 41, or 2.44%."),
    ],
)
def test_a_risk_that_is_not_the_ratio_s_round_inverse_is_explained(ratio, ending):
    assert rule.reasons(decision_of(analysis_of(Y, P), ratio))["rule"].endswith(ending)


def test_a_miscalibrated_risk_is_told_apart_from_the_true_one():
    assert rule.reasons(decision_of(analysis_of(Y, P**2), 4))["rule"] == (
        "On that view, it is right to flag when the true risk is 20% or more. The rule goes by a "
        "predicted risk, which is only an estimate of the true one."
    )


@pytest.mark.parametrize(("missed", "is_told"), [(26, True), (30, False)])
def test_misses_a_year_that_differ_from_the_rounded_count_are_explained(missed, is_told):
    decision = decision_of(table_of(700 - missed, 5000, missed, 4300), 9, volume=5000)
    assert bool(rounding_of_misses(decision, decision.point.shares, 1000)) == is_told


def test_today_s_cut_off_bears_the_harm_of_the_test_and_a_default_does_not():
    study = cutline.from_arrays(Y, P)
    same = study.decide(cost_ratio=9, harm=0.02, current=0.1, bootstrap=0).to_dict()
    ours = same["models"][0]["point"]["net_benefit"]["value"]
    assert same["current_practice"]["net_benefit"] == pytest.approx(ours)
    default = study.decide(cost_ratio=9, harm=0.02, current="no one", bootstrap=0).to_dict()
    assert default["current_practice"]["net_benefit"] == 0


@pytest.mark.parametrize(("dip", "low"), [(15, 0.3), (25, 0.5)])
def test_equally_good_cut_offs_reach_across_a_dip_of_up_to_two_margins(dip, low):
    """With 1,000 cases the margin is 10. Cases less controls are 795 from 0.6, 800 from 0.5, less
    by the dip from 0.4, and 795 again from 0.3."""
    cases = {0.1: 180 - dip, 0.3: dip - 5, 0.4: 0, 0.5: 5, 0.6: 20, 0.9: 800}
    controls = {0.1: 2000, 0.4: dip, 0.9: 25}
    risks = np.repeat([*cases, *controls], [*cases.values(), *controls.values()])
    span = equally_good(decision_of(analysis_of(np.arange(len(risks)) < 1000, risks), 1))
    assert (span.low, span.high) == (low, 0.6)
