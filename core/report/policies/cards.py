"""Each action with whom it catches, in whole people."""

import math
from dataclasses import dataclass

from cutline.core.caching import cached
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.actions import shares_under
from cutline.core.policy.counts import ActionCounts
from cutline.core.report.policies.conditions import action_name
from cutline.core.report.text import numbers
from cutline.core.report.text.people import Outcome, whole_people, words_of


@dataclass(frozen=True)
class ActionCard:
    action: int
    name: str
    participle: str
    cases: str
    controls: str
    risk: str
    colours: tuple[Outcome, Outcome]


def whole_counts(shares: ActionCounts, people: int) -> ActionCounts:
    return ActionCounts(tuple(whole_people(each, people) for each in shares.steps))


def count_text(whole: float, real: float) -> str:
    return "<1" if whole == 0 and real > 1e-9 else numbers.count(whole)


@cached
def action_cards(decision: Decision, people: int | None) -> tuple[ActionCard, ...]:
    """From the strongest action, out of so many people, or with None in the file's own counts."""
    policy, words = decision.policy(0), words_of(decision)
    shares, cards = shares_under(decision, policy), []
    shown = (
        whole_counts(shares, people)
        if people
        else decision.sample.count(policy, decision.approximate)
    )
    cells = zip(shown.cases, shown.controls, shares.cases, shares.controls, strict=True)
    for action, (cases, controls, real_cases, real_controls) in enumerate(cells):
        risk = real_cases / size if (size := real_cases + real_controls) else math.nan
        cards.append(
            ActionCard(
                action,
                action_name(decision, action),
                words.participles[action],
                count_text(cases, real_cases),
                count_text(controls, real_controls),
                "–" if math.isnan(risk) else numbers.percent(risk),
                ("tp", "fp") if action else ("fn", "tn"),
            )
        )
    return tuple(cards[::-1])
