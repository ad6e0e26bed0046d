"""What a policy comes to in the user's own numbers: so many a week, so many missed a year."""

import math

from cutline.core.decision.comparing.practice import current_practice
from cutline.core.decision.decision import Decision
from cutline.core.options import IN_A_YEAR
from cutline.core.policy.counts import Confusion
from cutline.core.report.text import numbers
from cutline.core.report.text.estimation import description_of
from cutline.core.report.text.people import words_of
from cutline.core.report.text.words import Words, capital, joined

_FEWEST = {"day": 30, "week": 3}
"""The fewest people acted on for which a period is used."""
# By whether today's figure is given beside it.
_ACTED = {
    False: "At {volume}, {ours} would be {participle}.",
    True: "At {volume}, {ours} would be {participle}, compared with {theirs} at present.",
}
_MISSED = {
    False: "{Ours} would be missed.",
    True: "{Ours} would be missed, compared with {theirs} at present.",
}


def at_volume(decision: Decision, shares: Confusion) -> str:
    """With current practice beside it where that differs. Empty without a volume.

    It uses a year and at most one shorter period, and gives the volume in both.
    """
    volume, words, today = decision.choice.volume, words_of(decision), current_practice(decision)
    if volume is None or math.isnan(shares.fn):
        return ""
    before = today.shares if today and not math.isnan(today.shares.fn) else shares
    yearly = max(shares.flagged, before.flagged) * volume
    typed = _typed_period(volume)
    periods = _FEWEST if typed == "year" else {typed: _FEWEST["week"]}
    period = next((x for x, least in periods.items() if yearly >= least * IN_A_YEAR[x]), "year")
    other = period if typed == "year" else "year"
    coming = f"{words.counted(round(volume / IN_A_YEAR[typed]), 'person')} a {typed}"
    if other != typed:
        roughly = float(f"{volume / IN_A_YEAR[other]:.3g}")
        coming += f" (about {roughly:,.0f} a {other})"

    def sentence(
        templates: dict[bool, str], noun: str, period: str, share: float, share_today: float
    ) -> str:
        count, count_today = (x * volume / IN_A_YEAR[period] for x in (share, share_today))
        ours, theirs = _so_many(count, noun, period, words), _rounded(count_today)
        return words(
            templates[theirs != _rounded(count)],
            volume=coming,
            ours=ours,
            Ours=capital(ours),
            theirs=theirs,
        )

    acted = sentence(_ACTED, "person", period, shares.flagged, before.flagged)
    missed = sentence(_MISSED, "case", "year", shares.fn / shares.n, before.fn / before.n)
    horizon = description_of(decision.analysis).horizon
    followed = words("That counts the {cases} {horizon} in one year's {people}.", horizon=horizon)
    return joined(acted, missed, followed if horizon else "")


def _typed_period(yearly: float) -> str:
    """The day or the week if that gives a whole number, as it does when it was typed so."""
    counts = {period: yearly / IN_A_YEAR[period] for period in _FEWEST}
    return next((x for x, n in counts.items() if abs(n - round(n)) < numbers.WHOLE), "year")


def _rounded(count: float) -> str:
    if count < 0.95:
        return "fewer than 1" if count > 1e-9 else "none"
    return f"{round(count):,}"


def _so_many(count: float, noun: str, period: str, words: Words) -> str:
    if count <= 1e-9:
        return words.none(noun)
    counted = words.counted(max(round(count), 1), noun)
    return f"{'fewer than' if count < 0.95 else 'about'} {counted} a {period}"
