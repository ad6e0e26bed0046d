"""Four ways to find a preference without looking at any result, and how far they agree."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, Self, get_args

from cutline.core.data.units import exact
from cutline.core.decision.step import Costs
from cutline.core.errors import CutlineError
from cutline.core.policy.counts import Confusion
from cutline.core.policy.preference import Preference, rounded

Way = Literal["risks", "number", "regret", "costs"]
WAYS: tuple[Way, ...] = get_args(Way)
Reply = Literal["yes", "no", "unsure"]
Span = tuple[Preference, Preference]

MOST_REGRET = 100
DISAGREEMENT = Fraction(3, 2)
"""Cost ratios further apart than this factor differ by more than the rounding of an answer."""

RISKS = (
    *(Fraction(count, 10**power) for power in (6, 5, 4) for count in (1, 2, 5)),
    *(Fraction(count, 1000) for count in (1, 2, 3, 5, 7)),
    *(Fraction(count, 100) for count in (1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 40, 50, 60, 70)),
    *(Fraction(count, 100) for count in (80, 90, 95, 98, 99)),
)
"""The risks that are asked about: round numbers, roughly even in log odds."""
FIRST_RISK = Fraction(1, 10)
DENOMINATORS = (100, 1000, 10_000, 100_000, 1_000_000)
_DECADES = [Fraction(10) ** power for power in range(-6, 3)]
_ROUND_RISKS = (
    {*(n * x for x in _DECADES for n in (1, 2, 5)), *(Fraction(n, 20) for n in range(1, 20))},
    {*(n * x for x in _DECADES for n in range(1, 10)), *(Fraction(n, 100) for n in range(96, 100))},
)
"""The roundest first."""
_ROUND_RATIOS = (
    {n * x for x in _DECADES if x >= 1 for n in (1, 2, 5)},
    {*(n * x for x in _DECADES if x >= 1 for n in range(1, 10)), Fraction(15), Fraction(25)},
)
_UNUSABLE_COSTS = {
    "no stakes": "With these values, acting changes nothing for anyone, "
    "so there is nothing to decide.",
    "not utilities": "With these values, each error is better than the right call. "
    "Are they costs rather than utilities?",
    "not costs": "With these values, each error is better than the right call. "
    "Are they utilities rather than costs?",
    "always act": "With these values, acting needlessly is no worse than rightly not acting, "
    "so acting always wins.",
    "never act": "With these values, missing a case is no worse than finding it, "
    "so not acting always wins.",
}


@dataclass(frozen=True)
class Question:
    """Would you act, if so many out of so many had the outcome?"""

    risk: Fraction
    turned: bool = False
    """It counts those without the outcome, to see whether the framing sways the answer."""

    @property
    def out_of(self) -> int:
        return next(each for each in DENOMINATORS if (self.risk * each).denominator == 1)

    @property
    def cases(self) -> int:
        return int(self.risk * self.out_of)


@dataclass(frozen=True)
class Series:
    """A bisection of RISKS by yes or no questions, then one with the framing turned as a check."""

    replies: tuple[tuple[Question, Reply], ...] = ()

    def _risks(self, reply: Reply) -> list[Fraction]:
        return [question.risk for question, given in self.replies if given == reply]

    @property
    def lowest_yes(self) -> Fraction | None:
        return min(self._risks("yes"), default=None)

    @property
    def highest_no(self) -> Fraction | None:
        return max(self._risks("no"), default=None)

    @property
    def question(self) -> Question | None:
        """None once the series is over."""
        if not self.replies:
            return Question(FIRST_RISK)
        if self.replies[-1][0].turned:
            return None
        low, high, unsure = self.highest_no or 0, self.lowest_yes or 1, self._risks("unsure")
        if not unsure and (in_doubt := [risk for risk in RISKS if low < risk < high]):
            return Question(in_doubt[len(in_doubt) // 2])
        # The turned framing favours "no", so it is asked at a risk where "yes" is expected.
        clearly_above = [risk for risk in RISKS if risk > (unsure[0] if unsure else low)][1:]
        return Question(clearly_above[0], turned=True) if clearly_above else None

    def answered(self, reply: Reply) -> Self:
        question = self.question
        assert question is not None
        return replace(self, replies=(*self.replies, (question, reply)))

    def undone(self) -> Self:
        return replace(self, replies=self.replies[:-1])

    @property
    def conflict(self) -> tuple[Fraction, Fraction] | None:
        """If the check failed: the lowest risk not refused, and the check's higher risk."""
        if not self.replies:
            return None
        check, reply = self.replies[-1]
        if not check.turned or reply == "yes":
            return None
        enough = [each.risk for each, given in self.replies[:-1] if given != "no"]
        return min(enough), check.risk

    @property
    def _bracket(self) -> tuple[Fraction, Fraction]:
        """The risks between which the answers turn from no to yes."""
        if self.conflict is not None:
            return self.conflict
        unsure = self._risks("unsure")
        ends = unsure or [end for end in (self.highest_no, self.lowest_yes) if end is not None]
        return ends[0], ends[-1]

    @property
    def is_open_ended(self) -> bool:
        """Whether every answer was the same, so that they only bound the preference."""
        return self.question is None and {reply for _, reply in self.replies} in ({"yes"}, {"no"})

    @property
    def preference(self) -> Preference | None:
        """The midpoint of the bracket in log odds, rounded. None until the series is over."""
        if self.question is not None:
            return None
        low, high = self._bracket
        odds = math.sqrt(low / (1 - low) * high / (1 - high))
        return Preference.of_risk(rounded(odds / (1 + odds), 2 if high < 0.96 else 3))

    @property
    def span(self) -> Span:
        low, high = self._bracket
        return Preference.of_risk(high), Preference.of_risk(low)

    @property
    def rounding(self) -> Preference | None:
        """A round risk within the bracket. It is never one at which the reply was no."""
        if self.preference is None:
            return None
        (low, high), refused = self._bracket, self._risks("no")
        allowed = (
            [Preference.of_risk(x) for x in risks if low <= x <= high and x not in refused]
            for risks in _ROUND_RISKS
        )
        return _roundest(self.preference, list(allowed))


def _roundest(found: Preference, grades: Sequence[Sequence[Preference]]) -> Preference | None:
    """The nearest in the first grade that has any. None if `found` is itself in one."""
    if any(found in grade for grade in grades):
        return None
    best = next(filter(None, grades), ())
    return min(sorted(best), key=lambda x: abs(math.log(x.ratio / found.ratio)), default=None)


def preference_of_regrets(miss: int, alarm: int) -> Preference:
    """Their ratio is the cost ratio (Tsalatsanis et al., BMC Med Inform Decis Mak 2010)."""
    if not (0 < miss <= MOST_REGRET and 0 < alarm <= MOST_REGRET):
        raise CutlineError(
            f"Each regret must be from 1 to {MOST_REGRET}: "
            "if one error were no loss at all, there would be nothing to weigh."
        )
    return Preference(Fraction(miss, alarm))


def _rounding_of_regrets(miss: int, alarm: int) -> Preference | None:
    """A round ratio that moves neither rating by more than half a point."""
    low, high = Fraction(2 * miss - 1, 2 * alarm + 1), Fraction(2 * miss + 1, 2 * alarm - 1)
    allowed = (
        [Preference(x) for ratio in ratios for x in (ratio, 1 / ratio) if low <= x <= high]
        for ratios in _ROUND_RATIOS
    )
    return _roundest(preference_of_regrets(miss, alarm), list(allowed))


def _losses(costs: Costs) -> tuple[Fraction, Fraction]:
    """The loss from a miss and from a false alarm, each relative to the correct decision."""
    values = costs.tp, costs.fp, costs.fn, costs.tn
    if not all(map(math.isfinite, values)):
        raise CutlineError("Each of the four outcomes needs a finite number.")
    tp, fp, fn, tn = (exact(value) * (-1 if costs.utilities else 1) for value in values)
    return fn - tp, fp - tn


def preference_of_costs(costs: Costs) -> Preference:
    """Only two differences matter, as in the Pauker-Kassirer treatment threshold."""
    miss, alarm = _losses(costs)
    if miss > 0 and alarm > 0:
        return Preference(miss / alarm)
    if miss == alarm == 0:
        fault = "no stakes"
    elif miss < 0 and alarm < 0:
        fault = "not utilities" if costs.utilities else "not costs"
    else:
        fault = "always act" if miss > alarm else "never act"
    raise CutlineError(_UNUSABLE_COSTS[fault], "The order is TP FP FN TN.")


def expected_value(costs: Costs, shares: Confusion, harm: float = 0.0) -> float:
    """For each person: a cost, or a utility. The test's harm is priced as so many cases missed."""
    right = costs.tp * shares.tp + costs.tn * (shares.controls - shares.fp)
    wrong = costs.fp * shares.fp + costs.fn * (shares.cases - shares.tp)
    return float((right + wrong) / shares.n + harm * (costs.fn - costs.tp))


@dataclass(frozen=True)
class Interview:
    """The answers so far, in any of the ways. Answers that imply no preference are refused."""

    series: Series = field(default_factory=Series)
    number: Fraction | None = None
    """The most people acted on to find one case."""
    regrets: tuple[int, int] | None = None
    """For a miss, and for a needless action."""
    costs: Costs | None = None

    def __post_init__(self) -> None:
        self.findings()

    def findings(self) -> dict[Way, Preference]:
        found: dict[Way, Preference | None] = {
            "risks": self.series.preference,
            "number": None if self.number is None else Preference.of_actions(self.number),
            "regret": None if self.regrets is None else preference_of_regrets(*self.regrets),
            "costs": None if self.costs is None else preference_of_costs(self.costs),
        }
        return {way: preference for way, preference in found.items() if preference is not None}

    def rounding(self, way: Way) -> Preference | None:
        """A rounder preference that this way's answers also allow. Typed numbers allow no other."""
        if way == "regret" and self.regrets is not None:
            return _rounding_of_regrets(*self.regrets)
        return self.series.rounding if way == "risks" else None

    @property
    def disagreeing(self) -> tuple[Way, Way] | None:
        """The ways that give the lowest and the highest ratio, if those are far apart."""
        found = self.findings()
        ways = sorted(found, key=found.__getitem__)
        if ways and found[ways[-1]].ratio > DISAGREEMENT * found[ways[0]].ratio:
            return ways[0], ways[-1]
        return None

    @property
    def span(self) -> Span | None:
        """The lowest and the highest preference that the answers allow. None if they are equal."""
        found = self.findings()
        ends = sorted([*found.values(), *(self.series.span if "risks" in found else ())])
        return (ends[0], ends[-1]) if ends and ends[0] < ends[-1] else None
