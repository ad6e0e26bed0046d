"""A shared page's cards: each step's counts for the script, and each action as the page opens."""

from dataclasses import dataclass

from cutline.core.decision.decision import Decision
from cutline.core.decision.results.actions import shares_under
from cutline.core.policy.counts import Confusion
from cutline.core.report.policies.alternatives import today_option
from cutline.core.report.policies.cards import action_cards, count_text, whole_counts
from cutline.core.report.render.palette import LIGHT
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import DOTS, outcome_names, whole_people, words_of


@dataclass(frozen=True)
class Tile:
    """The people under one action who have the outcome, or who do not."""

    count: str
    label: str
    today: str
    in_study: str
    dots: int
    fill: str
    ink: str


@dataclass(frozen=True)
class Card:
    action: int
    name: str
    participle: str
    tiles: tuple[Tile, Tile]


def counts_at(step: Decision) -> dict[str, list[float]]:
    """Above the selected step and in all: cases, controls, all cases and all controls."""

    def listed(counts: Confusion) -> list[float]:
        return [round(float(x), 3) for x in (counts.tp, counts.fp, counts.cases, counts.controls)]

    shares = step.point.shares
    return {
        "shown": listed(whole_people(shares, words_of(step).base)),
        "dots": listed(whole_people(shares, DOTS)),
        "study": listed(step.point.counts),
    }


def has_own_counts(decision: Decision) -> bool:
    """Whether the study's counts are of whole people whose outcomes were seen."""
    weight, sample = decision.sample.kept_rows[0].weight, decision.sample
    is_whole = sample.estimator.has_sizes and (weight is None or not (weight % 1).any())
    return is_whole and not description_of(decision.analysis).horizon


def _colours(role: str, action: int, last: int) -> tuple[str, str]:
    """The actions between the mildest and the strongest are paler, so that their dots differ."""
    if action in (0, last):
        return LIGHT[role], LIGHT[f"on_{role}"]
    white = 0.45 + 0.35 * (last - 1 - action) / max(last - 2, 1)
    parts = bytes(round(x + (255 - x) * white) for x in bytes.fromhex(LIGHT[role][1:]))
    return f"#{parts.hex()}", LIGHT["ink"]


def _labels(decision: Decision, roles: tuple[str, ...]) -> tuple[str, str]:
    words, is_future = words_of(decision), bool(description_of(decision.analysis).horizon)
    having = words("heading for {condition}" if is_future else "with {condition}")
    lacking = "not heading for it" if is_future else "without"
    if len(decision.steps) > 1:
        return having, lacking
    names = {str(role): name for role, name in outcome_names(words).items()}
    return f"{having}: {names[roles[0]]}", f"{lacking}: {names[roles[1]]}"


def cards_of(decision: Decision) -> list[Card]:
    """From the strongest action."""
    base, today, last = words_of(decision).base, today_option(decision), len(decision.steps)
    dots = whole_counts(shares_under(decision, decision.policy(0)), DOTS)
    own = {each.action: each for each in action_cards(decision, None)}

    def tile(action: int, side: str, count: str, role: str, label: str) -> Tile:
        before = ""
        if today is not None:
            both = whole_counts(today.shares, base), today.shares
            before = count_text(*(getattr(each, side)[action] for each in both))
        return Tile(
            count,
            label,
            "" if before in ("", numbers.NOT_ESTIMABLE) else f"Today: {before}",
            getattr(own[action], side),
            int(getattr(dots, side)[action]),
            *_colours(role, action, last),
        )

    cards = []
    for card in action_cards(decision, base):
        (having, lacking), roles = _labels(decision, card.colours), card.colours
        tiles = (
            tile(card.action, "cases", card.cases, roles[0], having),
            tile(card.action, "controls", card.controls, roles[1], lacking),
        )
        cards.append(Card(card.action, card.name, card.participle, tiles))
    return cards
