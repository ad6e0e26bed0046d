"""What a policy comes to in the user's own numbers: so many a week, so many missed a year."""

import math
from itertools import pairwise

from cutline.core.data.estimate import TIE
from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.decision import Decision
from cutline.core.decision.results.actions import shares_under
from cutline.core.options.parsing import IN_A_YEAR
from cutline.core.policy.counts import ActionCounts, Confusion
from cutline.core.report.policies.alternatives import as_first_step
from cutline.core.report.policies.steps import first_actions
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import whole_people, words_of
from cutline.core.report.text.words import Words, capital, joined, listed

_FEWEST = {"day": 30, "week": 3}
"""The fewest people acted on for which a period is picked."""
_FEWEST_AS_TYPED = 3
"""The same, for the period in which the volume was typed."""
NOTICEABLE = 0.05
_COMING = "In our own setting, we expect {volume}."
_ACTED = "{Ours} would be {participle}{today}."
_MISSED = "{Ours} would be missed{today}."
_FUTURE_MISSED = "Among one year's {people}, {ours} {horizon} would be missed{today}."


def at_volume(decision: Decision, shares: Confusion, *, in_brief: bool = False) -> str:
    """How many are acted on and how many are missed. Empty without a volume.

    Unless `in_brief`, it starts with the volume, and adds today's figures where they differ.
    """
    volume, words = decision.choice.volume, words_of(decision)
    if volume is None or math.isnan(shares.fn):
        return ""
    if len(decision.steps) > 1 and words.counts != "timelines":
        is_rule = shares is decision.point.shares
        by_action = shares_under(decision, decision.policy(0))
        by_action = by_action if is_rule else as_first_step(decision, shares)
        return _by_action(decision, by_action, volume, in_brief=in_brief)
    today = None if in_brief else current_practice(decision)
    before = today.shares if today and not math.isnan(today.shares.fn) else shares
    period = _period(volume, max(shares.flagged, before.flagged) * volume)

    def sentence(template: str, noun: str, period: str, share: float, share_today: float) -> str:
        count, count_today = (
            x * volume / IN_A_YEAR[period or "year"] for x in (share, share_today)
        )
        ours, theirs = _so_many(count, noun, period, words), _rounded(count_today)
        is_same = theirs == _rounded(count)
        theirs = f"all {theirs}" if share_today > 1 - TIE else theirs
        # "No cases" names no period, so today's count must.
        theirs += f" a {period}" * bool(period and count <= 1e-9)
        return words(
            template,
            horizon=horizon,
            ours=ours,
            Ours=capital(ours),
            today="" if is_same else f", compared with {theirs} at present",
        )

    horizon = description_of(decision.analysis).horizon
    missed = shares.fn / shares.n, before.fn / before.n
    if words.counts == "timelines":
        # Those flagged leave out the cases who were alerted too early. The alerts a day do not.
        coming = _coming(volume, ("year",), words) * (not in_brief)
        return joined(coming, sentence(_MISSED, "case", "year", *missed))
    return joined(
        _coming(volume, (period, "year"), words) * (not in_brief),
        sentence(_ACTED, "person", period, shares.flagged, before.flagged),
        sentence(_FUTURE_MISSED, "case", "", *missed)
        if horizon
        else sentence(_MISSED, "case", "year", *missed),
    )


def rounding_of_misses(decision: Decision, shares: Confusion, people: int) -> str:
    """Where the misses among so many `people`, scaled up, do not come to those of a year."""
    volume, exact = decision.choice.volume, shares.fn / shares.n * people
    if volume is None or len(decision.steps) > 1 or not exact >= 1:
        return ""
    shown = whole_people(shares, people).fn
    scaled, yearly = (_rounded(each * volume / people) for each in (shown, exact))
    if scaled == yearly or abs(shown / exact - 1) < NOTICEABLE:
        return ""
    return f"The counts for every {people:,} are rounded, so they do not scale up exactly."


def _by_action(decision: Decision, counts: ActionCounts, volume: float, *, in_brief: bool) -> str:
    words, above = words_of(decision), [float(each.flagged) for each in counts.steps]
    shares = [this - stronger for this, stronger in pairwise([*above, 0.0])]
    missed = counts.steps[0].fn / counts.steps[0].n
    if math.isnan(sum(shares) + missed):
        return ""
    period = _period(volume, max(shares) * volume)
    first, *others = (share * volume / IN_A_YEAR[period] for share in shares)
    # "No people" names no period, so the next count must.
    each = f" a {period}" * (first <= 1e-9)
    parts = [
        f"{_rounded(count)}{each * (count > 1e-9)} {done}"
        for count, done in zip(others, first_actions(decision)[2:], strict=True)
    ]
    acted = listed(
        [f"{_so_many(first, 'person', period, words)} would be {words.participles[1]}", *parts]
    )
    return joined(
        _coming(volume, (period, "year"), words) * (not in_brief),
        f"{capital(acted)}.",
        words(
            "{missed} would be {done} despite having {outcome}.",
            outcome=joined(words("{condition}"), description_of(decision.analysis).horizon),
            missed=capital(_so_many(missed * volume, "person", "year", words)),
            done=first_actions(decision)[0],
        ),
        _missed_by_second_test(decision, counts, volume),
    )


def _missed_by_second_test(decision: Decision, counts: ActionCounts, volume: float) -> str:
    if (test := decision.choice.second_test) is None:
        return ""
    tested = (counts.steps[0].tp - counts.steps[1].tp) / counts.steps[0].n
    missed = _so_many(tested * (1 - test.sensitivity) * volume, "case", "year", words_of(decision))
    return f"The second test would miss {missed}."


def _typed_period(volume: float) -> str:
    """The day or the week if that gives a whole number, as it does when it was typed so."""
    counts = {period: volume / IN_A_YEAR[period] for period in _FEWEST}
    return next((x for x, n in counts.items() if numbers.is_whole(n)), "year")


def _period(volume: float, acted_on: float) -> str:
    """The period in which to count those acted on. Both arguments are yearly."""
    typed = _typed_period(volume)
    fewest = _FEWEST if typed == "year" else {typed: _FEWEST_AS_TYPED}
    return next((x for x, least in fewest.items() if acted_on >= least * IN_A_YEAR[x]), "year")


def _coming(volume: float, periods: tuple[str, ...], words: Words) -> str:
    """As typed, then in any other of `periods`: "20 people a day, or about 7,300 a year"."""
    typed = _typed_period(volume)
    said = f"{words.counted(round(volume / IN_A_YEAR[typed]), 'person')} a {typed}"
    for other in set(periods) - {typed}:
        roughly = float(f"{round(volume / IN_A_YEAR[other]):.3g}")
        said += f", or about {roughly:,.0f} a {other}"
    return _COMING.format(volume=said)


def _rounded(count: float) -> str:
    if count < 0.95:
        return "fewer than 1" if count > 1e-9 else "none"
    return f"{round(count):,}"


def _so_many(count: float, noun: str, period: str, words: Words) -> str:
    if count <= 1e-9:
        return words.none(noun)
    counted = words.counted(max(round(count), 1), noun)
    return f"{'fewer than' if count < 0.95 else 'about'} {counted}" + (period and f" a {period}")
