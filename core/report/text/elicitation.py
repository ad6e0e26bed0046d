"""The questions of "Help me decide", and what the window and the record say of the answers."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from cutline.core.decision import elicitation
from cutline.core.decision.choice import Choice
from cutline.core.decision.comparing.comparison import Competitor
from cutline.core.decision.decision import Decision
from cutline.core.decision.elicitation import Interview, Question, Reply, Series, Way
from cutline.core.decision.step import Answer, Costs, Elicitation
from cutline.core.errors import CutlineError
from cutline.core.policy.preference import Preference
from cutline.core.report.tables.table import Cell, Column, Row, Table, heading
from cutline.core.report.text import numbers, sentences
from cutline.core.report.text.people import Outcome, words_of
from cutline.core.report.text.words import Words, capital, joined, words_for

TITLES: dict[str, str] = {
    "risks": "A few yes or no questions",
    "number": "How many to find one",
    "regret": "Regret",
    "costs": "Costs or utilities",
}
_HOW: dict[str, str] = {
    "risks": "saying, at a series of risks, whether to {verb:{a_person}}",
    "number": "saying how many {people} it is worth acting on, at most, to find one {case}",
    "regret": "rating the regret for a missed {case} and for {a_alarm}",
    "costs": "giving a value to each of the four outcomes",
}
# By whether the question counts those without the outcome, and whether the count is 1.
_SITUATIONS = {
    (False, True): "Of {total} {people} who all look alike to you, 1 has {condition}.",
    (False, False): "Of {total} {people} who all look alike to you, {count} have {condition}.",
    (True, True): "Of {total} {people} who all look alike to you, 1 does not have {condition}.",
    (
        True,
        False,
    ): "Of {total} {people} who all look alike to you, {count} do not have {condition}.",
}
_ROUNDED = (
    "That figure is rounded: the answers came to a {reading} of {found}, and also allow {rounded}."
)
REPLIES: dict[Reply, str] = {"yes": "Yes", "no": "No", "unsure": "I could go either way"}


def asked_at(choice: Choice) -> Choice:
    """With the step selected that the questions are about. Around a second test, the upper one."""
    return replace(choice, selected=1, selected_number=0) if choice.second_test else choice


def elicitation_of(choice: Choice) -> Elicitation | None:
    return asked_at(choice).step.elicitation or choice.step.elicitation


def plain_words(choice: Choice) -> Words:
    """The questions are for clinicians and patients, so they ignore analyst mode."""
    return words_for(choice.nouns, actions=choice.actions, step=asked_at(choice).selected)


def introduction(choice: Choice) -> str:
    """Among several actions, it names the two that the questions are about."""
    lower = 0 if choice.second_test else choice.selected
    between = (
        f"These questions are about the choice between “{choice.actions[lower]}” and "
        f"“{asked_at(choice).action}”."
    )
    asked = plain_words(choice)(
        "How bad is missing {a_case}, compared with {a_alarm}? Only you can say. The model's "
        "results play no part here, so answer from your own judgement."
    )
    return joined(between * (len(choice.steps) > 1), asked)


def frequency(risk: Fraction) -> str:
    question = Question(risk)
    return f"{question.cases:,} in {question.out_of:,}"


def situation(question: Question, words: Words) -> str:
    count = question.out_of - question.cases if question.turned else question.cases
    template = _SITUATIONS[question.turned, count == 1]
    group = words(template, total=f"{question.out_of:,}", count=f"{count:,}")
    return joined(group, "You cannot tell which.")


def risk_question(words: Words) -> str:
    return words("Would you {verb:all of them}?")


def consequences(question: Question, words: Words) -> str:
    cases = words.counted(question.cases, "case")
    alarms = words.counted(question.out_of - question.cases, "alarm")
    return f"Yes means {cases} found and {alarms}. No means {cases} missed."


def series_outcome(series: Series, words: Words, *, has_other_ways: bool = True) -> str:
    """What a finished series showed."""
    yes, no = series.lowest_yes, series.highest_no
    if series.conflict is not None:
        return "Your answers differ, so the middle of them is used."
    if series.is_open_ended:
        limit = words(
            "You said {reply} even at a risk of {risk}, where the questions end, so that risk is "
            "used.",
            reply="yes" if yes else "no",
            risk=frequency(yes or no or Fraction()),
        )
        return joined(limit, "If you would go further still, try another way." * has_other_ways)
    if unsure := [question.risk for question, reply in series.replies if reply == "unsure"]:
        return f"You could go either way at a risk of {frequency(unsure[0])}."
    assert yes is not None
    assert no is not None
    return words(
        "You said yes at a risk of {yes} and no at {no}, so your limit lies between them.",
        yes=frequency(yes),
        no=frequency(no),
    )


def number_question(words: Words) -> str:
    """It is about those at the cut-off, and not the average over all who are acted on."""
    return words(
        "In a group of {people} who all look alike to you, just one has {condition}. What is the "
        "largest group in which you would still {verb:everyone}?"
    )


def regret_questions(words: Words) -> tuple[str, str]:
    """For a miss, and for a needless action."""
    miss = words("{A_person} was {other_participle}, and turns out to have {condition}.")
    alarm = words("{A_person} was {participle}, and turns out not to have {condition}.")
    question = "How much would you regret it?"
    return joined(miss, question), joined(alarm, question)


def outcome_titles(words: Words) -> dict[Outcome, str]:
    return {
        "tp": words("{Case} found"),
        "fp": words("{Alarm}"),
        "fn": words("{Case} missed"),
        "tn": "Rightly spared",
    }


def brief(preference: Preference) -> str:
    ratio, risk, _ = sentences.preference_readings(preference)
    return f"ratio {ratio}, risk {risk}"


def disagreements(interview: Interview, words: Words) -> list[str]:
    found, said = interview.findings(), []
    if (conflict := interview.series.conflict) is not None:
        said.append(
            words(
                "A risk of {low} was enough, or nearly enough, to act on. Yet {high} was not "
                "clearly enough when the question counted those without {condition}.",
                low=frequency(conflict[0]),
                high=frequency(conflict[1]),
            )
        )
    if (ways := interview.disagreeing) is not None:
        low, high = (f"{numbers.ratio(found[way].ratio)} by “{TITLES[way]}”" for way in ways)
        said.append(f"The cost ratio is {low}, but {high}.")
    return said


def span_offer(span: elicitation.Span) -> str:
    low, high = (numbers.ratio(end.ratio) for end in span)
    return f"Keep {low} to {high}, the span of my answers, as the plausible range"


def _rounded_values(way: Way, found: Preference, rounded: Preference) -> dict[str, str]:
    """In the terms in which that way asked."""
    reading, index = ("risk", 1) if way == "risks" else ("ratio", 0)
    exact, tidy = (sentences.preference_readings(each)[index] for each in (found, rounded))
    return {"reading": reading, "found": exact, "rounded": tidy}


def rounding_offer(interview: Interview, way: Way) -> str:
    """Empty if the answer is round already, or allows nothing rounder."""
    if (rounded := interview.rounding(way)) is None:
        return ""
    values = _rounded_values(way, interview.findings()[way], rounded)
    return "Round the {reading} from {found} to {rounded}, which my answers also allow".format_map(
        values
    )


def _in_unit(text: str, costs: Costs) -> str:
    return f"{text} {costs.unit}".strip()


def _cost_answers(costs: Costs, words: Words) -> Iterator[Answer]:
    for outcome, title in outcome_titles(words).items():
        question = f"{title}: utility" if costs.utilities else f"{title}: cost"
        yield Answer("costs", question, _in_unit(numbers.in_full(getattr(costs, outcome)), costs))


def _answers(interview: Interview, words: Words) -> Iterator[Answer]:
    for question, reply in interview.series.replies:
        asked = joined(situation(question, words), risk_question(words))
        yield Answer("risks", asked, REPLIES[reply])
    if interview.number is not None:
        yield Answer("number", number_question(words), numbers.short(float(interview.number), 6))
    if interview.regrets is not None:
        for asked, regret in zip(regret_questions(words), interview.regrets, strict=True):
            yield Answer("regret", asked, f"{regret} out of {elicitation.MOST_REGRET}")
    if interview.costs is not None:
        yield from _cost_answers(interview.costs, words)


def elicited_choice(
    choice: Choice, interview: Interview, way: Way, *, keep_span: bool, rounds: bool = False
) -> Choice:
    """The choice with the preference that `way` found, and with the answers to every way."""
    words, found = plain_words(choice), interview.findings()
    answers, taken = list(_answers(interview, words)), found[way]
    if len(found) > 1:
        answers += [Answer(each, "What this comes to", brief(found[each])) for each in found]
    if rounds and (rounded := interview.rounding(way)) is not None:
        note = _ROUNDED.format_map(_rounded_values(way, taken, rounded))
        answers.append(Answer("rounding", "How it was rounded", note))
        taken = rounded
    if said := disagreements(interview, words):
        answers.append(Answer("disagreement", "Answers that disagree", " ".join(said)))
    asked = asked_at(choice.preferring(taken))
    elicited = asked.with_step(
        elicitation=Elicitation(way, taken, tuple(answers), interview.costs),
        plausible=interview.span if keep_span and interview.span else asked.step.plausible,
    )
    return replace(elicited, selected=choice.selected, selected_number=choice.selected_number)


def elicitation_sentences(choice: Choice) -> tuple[str, ...]:
    """How the preference was found, and whether it was moved afterwards. Empty if it was typed."""
    found, stated, words = elicitation_of(choice), choice.stated, plain_words(choice)
    if found is None:
        return ()
    ratio = numbers.ratio(found.preference.ratio)
    how = words(_HOW[found.method]) if found.method in _HOW else f"this method: {found.method}"
    # The user's own method or noun may already end in a full stop.
    said = [f"A cost ratio of {ratio} was found by {how.rstrip('.')}."]
    said += [each.answer for each in found.answers if each.method == "rounding"]
    others = dict.fromkeys(each.method for each in found.answers if each.method != found.method)
    if checks := [words(_HOW[way]) for way in others if way in _HOW]:
        said.append(f"Also tried: {'; '.join(checks)}.")
    conflicts = [each.answer for each in found.answers if each.method == "disagreement"]
    said += [joined("The answers disagreed.", each) for each in conflicts]
    if stated is None:
        said.append("It was set aside afterwards.")
    elif stated != found.preference:
        now = numbers.ratio(stated.ratio)
        said.append(
            f"It was moved afterwards, to {now}." if now != ratio else "It was then rounded."
        )
    return tuple(said)


def elicited_steps(decision: Decision) -> list[Decision]:
    """Those with a cost ratio of their own. The two around a second test share one."""
    steps = decision.each_step or [decision]
    if decision.choice.second_test:
        return [next((x for x in steps[::-1] if x.choice.step.elicitation), steps[-1])]
    return steps


def elicitation_table(choice: Choice) -> Table | None:
    """Every question with its answer. None if there are none."""
    found = elicitation_of(choice)
    if found is None:
        return None
    answers = [each for each in found.answers if each.method not in ("disagreement", "rounding")]
    if found.costs is not None and not any(each.method == "costs" for each in answers):
        answers += _cost_answers(found.costs, plain_words(choice))
    rows: list[Row] = []
    for method in dict.fromkeys(each.method for each in answers):
        rows.append(heading(TITLES.get(method, capital(method))))
        rows += [Row((Cell(x.question), Cell(x.answer))) for x in answers if x.method == method]
    columns = Column("Question", 4), Column("Answer", 1.5)
    about = f", for “{asked_at(choice).action}”" * (len(choice.steps) > 1)
    return Table(f"Questions and answers{about}", columns, tuple(rows)) if rows else None


def stated_costs(decision: Decision) -> Costs | None:
    found = decision.choice.step.elicitation
    return None if found is None else found.costs


def expected_cost(decision: Decision, policy: Competitor) -> float:
    """The expected cost, or utility, per person in the user's unit.

    NaN if none were given, and with several actions, of which four costs describe only two.
    """
    costs = stated_costs(decision)
    if costs is None or len(decision.steps) > 1:
        return math.nan
    return elicitation.expected_value(
        costs, policy.shares, decision.choice.harm * (policy.kind == "model")
    )


def expected_cost_sentence(decision: Decision) -> str:
    """The expected cost, or utility, of the model and of both defaults. Empty without costs."""
    costs, comparison = stated_costs(decision), decision.comparison
    if costs is None or comparison is None or len(decision.steps) > 1:
        return ""
    words = words_of(decision)
    policies = comparison.policies[0], comparison.everyone, comparison.no_one
    values = [expected_cost(decision, policy) * words.base for policy in policies]
    # Utilities often differ only in their last digits, so the gap sets the precision.
    gap = max(abs(value - values[-1]) for value in values if not math.isnan(value))
    decimals = max(0, 2 - math.floor(math.log10(gap))) if gap else 0
    texts = [
        numbers.NOT_ESTIMABLE if math.isnan(x) else _in_unit(numbers.fixed(x, decimals), costs)
        for x in values
    ]
    expected = words(
        "{measure} {per}: {values[0]} with {test}, {values[1]} if you {verb:everyone} and "
        "{values[2]} if you {verb:no one}.",
        measure="Expected utility" if costs.utilities else "Expected cost",
        test="the model and its harm" if decision.choice.harm else "the model",
        values=texts,
    )
    try:
        implied = elicitation.preference_of_costs(costs)
    except CutlineError as error:
        return joined(expected, error.cause)
    if implied == decision.choice.step.preference:
        return expected
    return joined(expected, f"These values imply a cost ratio of {numbers.ratio(implied.ratio)}.")
