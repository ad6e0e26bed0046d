"""Finding a preference from answers, and pricing a decision in the user's own unit."""

import json
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import cutline
from cutline.cli import main
from cutline.core.decision.choice import Choice
from cutline.core.decision.decision import decide
from cutline.core.decision.elicitation import (
    RISKS,
    Interview,
    Question,
    Series,
    preference_of_costs,
)
from cutline.core.decision.step import Costs
from cutline.core.nouns import Nouns
from cutline.core.policy.preference import Preference
from cutline.core.report.text import elicitation as wording

NOUNS = Nouns(
    "patient", "patients", "ulcer", "ulcers", "referral", "referrals", "refer", "referred"
)
CHOICE = Choice(nouns=NOUNS)
WORDS = wording.plain_words(CHOICE)
# At a risk of 10%: 3 found, 4 false alarms, 1 missed and 12 spared.
OUTCOMES, SCORES = [1] * 4 + [0] * 16, [0.8, 0.5, 0.1, 0.05] + [0.3] * 4 + [0.02] * 12


def answering(reply):
    series = Series()
    while series.question is not None:
        series = series.answered(reply(series.question))
    return series


def acting_from(limit):
    return answering(lambda question: "yes" if question.risk >= limit else "no")


def every_ending(series):
    if series.question is None:
        return [series]
    return [end for reply in wording.REPLIES for end in every_ending(series.answered(reply))]


@pytest.mark.parametrize("limit", [*np.geomspace(2e-6, 0.5, 25), 0.75, 0.93, 0.985])
def test_a_few_questions_close_in_on_any_limit_however_rare(limit):
    series = acting_from(limit)
    high, low = (end.risk for end in series.span)
    assert low < limit <= high
    assert low < series.preference.risk < high
    assert RISKS.index(high) == RISKS.index(low) + 1
    assert len(series.replies) <= 7
    assert series.conflict is None


def test_every_way_through_the_questions_ends_in_a_preference_that_can_be_told():
    for series in every_ending(Series()):
        assert series.span[0] <= series.preference <= series.span[1]
        assert wording.series_outcome(series, WORDS).endswith(".")
        assert (
            len({question.risk for question, _ in series.replies[:-1]}) == len(series.replies) - 1
        )


def test_indifference_is_taken_exactly():
    series = Series().answered("unsure").answered("yes")
    assert (series.question, series.preference.ratio) == (None, 9)
    assert Interview(series).span is None


@pytest.mark.parametrize(("reply", "risk"), [("yes", RISKS[0]), ("no", RISKS[-1])])
def test_the_same_answer_throughout_is_only_a_bound_and_is_said_to_be(reply, risk):
    series = answering(lambda question: reply)
    assert series.preference.risk == risk
    assert "where the questions end" in wording.series_outcome(series, WORDS)


def test_an_answer_swayed_by_the_framing_is_pointed_out():
    series = answering(lambda q: "yes" if q.risk >= Fraction(1, 10) and not q.turned else "no")
    interview = Interview(series)
    assert [end.risk for end in interview.span] == [Fraction(15, 100), Fraction(10, 100)]
    assert "10 in 100 was enough" in wording.disagreements(interview, WORDS)[0]
    assert wording.disagreements(Interview(series.undone().answered("yes")), WORDS) == []


def test_questions_are_natural_frequencies_in_the_users_words():
    rare = Question(Fraction(1, 10_000))
    assert "Of 10,000 patients who all look alike to you, 1 has an ulcer." in wording.situation(
        rare, WORDS
    )
    assert "9,999 do not have an ulcer" in wording.situation(replace(rare, turned=True), WORDS)
    assert wording.consequences(rare, WORDS) == (
        "Yes means 1 ulcer found and 9,999 needless referrals. No means 1 ulcer missed."
    )


def test_the_four_ways_say_the_same_thing_exactly():
    series = Series().answered("unsure").answered("yes")
    interview = Interview(series, Fraction(10), (90, 10), Costs(0.1, 0.1, 1.0, 0))
    assert [each.ratio for each in interview.findings().values()] == [9] * 4
    assert (interview.disagreeing, interview.span) == (None, None)
    assert preference_of_costs(Costs(0.9, 0.99, 0.81, 1, utilities=True)).ratio == 9


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"costs": Costs(0, 0, 5, 0)}, "so acting always wins"),
        ({"costs": Costs(5, 0, 5, 1)}, "so acting always wins"),
        ({"costs": Costs(5, 1, 5, 0)}, "not acting always wins"),
        ({"costs": Costs(9, 0, 5, 0)}, "not acting always wins"),
        ({"costs": Costs(1, 2, 1, 2)}, "nothing to decide"),
        ({"costs": Costs(0, 1, 9, 0, utilities=True)}, "costs rather than utilities"),
        ({"costs": Costs(0, 1, float("inf"), 0)}, "finite"),
        ({"regrets": (50, 0)}, "nothing to weigh"),
        ({"number": Fraction(1)}, "above 1"),
    ],
)
def test_answers_under_which_there_is_no_choice_are_refused_with_the_reason(answers, cause):
    with pytest.raises(cutline.CutlineError, match=cause):
        Interview(**answers)


def test_ways_that_disagree_reach_the_record_and_their_span_can_be_the_range():
    interview = Interview(number=Fraction(5), regrets=(100, 5))
    choice = wording.elicited_choice(CHOICE, interview, "regret", keep_span=True)
    assert (choice.step.preference.ratio, [end.ratio for end in choice.step.plausible]) == (
        20,
        [4, 20],
    )
    assert (
        wording.elicited_choice(CHOICE, interview, "regret", keep_span=False).step.plausible is None
    )
    told = " ".join(wording.elicitation_sentences(choice))
    assert (
        "20 was found by rating the regret for a missed ulcer and for a needless referral" in told
    )
    assert "4 by “How many to find one”, but 20 by “Regret”" in told
    assert "afterwards" not in told
    asked = [
        "In a group of patients who all look alike to you, just one has an ulcer. What is the "
        "largest group in which you would still refer everyone?",
        "5",
    ]
    assert asked in wording.elicitation_table(choice).as_text()
    moved = choice.preferring(Preference.of_ratio(12))
    assert wording.elicitation_sentences(moved)[-1] == "It was moved afterwards, to 12."


def decided(**choice):
    return cutline.from_arrays(OUTCOMES, SCORES).decide(bootstrap=0, **choice)


def test_costs_set_the_preference_and_price_every_policy():
    decision = decided(costs={"tp": 100, "fp": 110, "fn": 1000, "tn": 10}, unit="{EUR}")
    result = decision.to_dict()
    assert (decision.threshold, result["preference"]["costs"]["unit"]) == (0.1, "{EUR}")
    totals = [300 + 440 + 1000 + 120, 400 + 1760, 4000 + 160]
    assert [each["expected_cost"] * 20 for each in result["policies"]] == pytest.approx(totals)
    assert wording.expected_cost_sentence(decision._decision) == (
        "Expected cost per 1,000: 93,000 {EUR} with the model, 108,000 {EUR} if you flag everyone "
        "and 208,000 {EUR} if you flag no one."
    )
    made = decision._decision
    moved = decide(made.analysis, made.choice.preferring(Preference.of_ratio(2)))
    assert wording.expected_cost_sentence(moved).endswith("imply a cost ratio of 9.")
    assert wording.expected_cost_sentence(decided(cost_ratio=9)._decision) == ""


def test_expected_utility_ranks_policies_as_net_benefit_does_with_harm_and_prevalence():
    study = cutline.from_arrays(OUTCOMES, SCORES, prevalence=0.05)
    decision = study.decide(utilities=(0.9, 0.99, 0.81, 1), harm=0.01, threshold=0.4, bootstrap=0)
    policies = decision.to_dict()["policies"]
    for policy in policies:
        gain = policy["expected_utility"] - policies[-1]["expected_utility"]
        assert gain == pytest.approx(0.09 * policy["net_benefit"]["value"])


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"costs": (0, 1, 9, 0), "cost_ratio": 4}, "only one"),
        ({"costs": (0, 1, 9, 0), "utilities": (0, -1, -9, 0)}, "only one"),
        ({"costs": (1, 9)}, "four outcomes"),
        ({"costs": {"fp": 1, "fn": 9}}, "exactly the keys"),
        ({"unit": "EUR"}, "needs costs"),
    ],
)
def test_costs_that_cannot_be_understood_are_refused(choice, cause):
    with pytest.raises(cutline.CutlineError, match=cause):
        decided(**choice)


def test_the_command_line_takes_utilities_below_zero(tmp_path, capsys):
    path = tmp_path / "scores.csv"
    path.write_text(
        "y,risk\n" + "".join(f"{y},{p}\n" for y, p in zip(OUTCOMES, SCORES, strict=True))
    )
    command = ["evaluate", str(path), "--bootstrap=0", "--utilities", "0", "-1", "-9", "0"]
    assert main([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["preference"]["cost_ratio"] == 9
    assert main([*command, "--unit", "days", "--all"]) == 0
    assert "Expected utility per 1,000: −650 days with the model" in capsys.readouterr().out
