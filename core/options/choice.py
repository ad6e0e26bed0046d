"""The options that change the analysis and the decision."""

from dataclasses import dataclass, field
from fractions import Fraction

from cutline.core.errors import CutlineError
from cutline.core.options.declaration import option
from cutline.core.options.durations import duration_text, parse_duration
from cutline.core.options.parsing import (
    USUAL_WIDTHS,
    parse_capacity,
    parse_cost,
    parse_second_test,
    parse_threshold,
    parse_volume,
    parse_width,
)
from cutline.core.typed_numbers import parse_float, parse_plain, parse_whole

MOST_REPLICATES = 20_000
FEWEST_REPLICATES = 20
_OUTCOMES = ("TP", "FP", "FN", "TN")


@dataclass(frozen=True)
class Settings:
    """What the evidence depends on besides the data. Changing one means analysing again."""

    prevalence: float | None = option(
        "P",
        "reweight to this share of events",
        parse=parse_float,
        control="Prevalence",
        with_data=True,
        topic="usual",
    )
    confidence: float = option(
        "LEVEL", "(%(default)s)", default=0.95, parse=parse_float, topic="precision"
    )
    bootstrap: int = option(
        "N",
        "replicates (%(default)s); 0 turns it off",
        default=2000,
        parse=parse_whole,
        topic="precision",
    )
    seed: int = option(
        "N", "of the bootstrap (%(default)s)", default=0, parse=parse_whole, topic="precision"
    )
    window: float | None = option(
        "D",
        "the longest useful warning, such as 12h or 30d",
        parse=parse_duration,
        control="Earliest useful warning",
        topic="time",
    )
    lead: float | None = option(
        "D", "the shortest useful warning", parse=parse_duration, topic="time"
    )
    """Both in hours."""

    def __post_init__(self) -> None:
        if self.window is not None and not (self.window > 0 and self.window >= (self.lead or 0)):
            raise CutlineError(
                f"No warning can be at most {duration_text(self.window)} long, and "
                + (f"at least {duration_text(self.lead)}." if self.lead else "come before onset."),
                "Make {window} longer.",
            )
        if self.prevalence is not None and not 0 < self.prevalence < 1:
            raise CutlineError(
                f"The prevalence must lie between 0 and 1 (0% and 100%), not {self.prevalence:g}.",
                "For 2%, give {prevalence:0.02}.",
            )
        if not 0.5 <= self.confidence < 1:
            raise CutlineError(
                "The confidence level must be from 0.5 (50%) to under 1, not "
                f"{self.confidence:g} ({100 * self.confidence:g}%).",
                "For 95%, give {confidence:0.95}.",
            )
        if self.bootstrap and not FEWEST_REPLICATES <= self.bootstrap <= MOST_REPLICATES:
            raise CutlineError(
                f"The bootstrap takes {FEWEST_REPLICATES} to {MOST_REPLICATES:,} replicates, "
                f"not {self.bootstrap}.",
                "{bootstrap:0} turns it off.",
            )
        if self.seed < 0:
            raise CutlineError(f"The seed must be 0 or more, not {self.seed}.")


@dataclass(frozen=True, kw_only=True)
class Assumptions:
    """The options that a decision uses just as they are given."""

    harm: float = option(
        "H", "the test's own harm, in cases for each person", default=0.0, parse=parse_float
    )
    volume: float | None = option(
        "N/PERIOD",
        "how many people come, such as 4000/year or 20/day",
        parse=parse_volume,
        control="People a year",
        topic="usual",
    )
    """A year."""
    capacity: float | None = option(
        "N/PERIOD",
        "the most alerts or actions, such as 20/day; a ceiling on what the costs call for",
        parse=parse_capacity,
        control="Capacity",
        topic="time",
    )
    """A day."""
    silence: float | None = option(
        "D",
        "the quiet time after an alert, such as 8h",
        parse=parse_duration,
        control="Silence after an alert",
        topic="time",
    )
    """In hours."""
    same_prevalence: bool = option(
        "",
        "the outcome is as common where the rule will be used as in the file",
        default=False,
        control="Prevalence",
    )
    round_to: float | None = option(
        "S", "a cut-off that is searched for is a multiple of S", parse=parse_float, topic="rules"
    )
    width: tuple[tuple[str, float], ...] = option(
        "MEASURE=W",
        f"for the next study, the width of an interval; repeats; of {', '.join(USUAL_WIDTHS)}",
        default=(),
        parse=parse_width,
        topic="precision",
    )
    more: int | None = option(
        "N",
        "say what a study of so many more people is worth",
        parse=parse_whole,
        topic="precision",
    )

    def __post_init__(self) -> None:
        for measure, width in self.width:
            most = 1 if measure == "auroc" else 10
            if not 1e-4 <= width <= most:
                raise CutlineError(
                    f"The width for {measure} must be from 0.0001 to {most}, not {width:g}."
                )
        if self.more is not None and not 1 <= self.more <= 10**9:
            raise CutlineError(f"A study has from 1 to a billion people, not {self.more:,}.")
        if self.round_to is not None and not 1e-12 <= self.round_to <= 1e12:
            raise CutlineError(f"Cut-offs cannot be multiples of {self.round_to:g}.")
        if self.volume is not None and not 1 <= self.volume <= 1e10:
            raise CutlineError(
                f"The volume must be from 1 to ten billion people a year, not {self.volume:g}."
            )
        if self.capacity is not None and not 0 < self.capacity <= 1e8:
            raise CutlineError(
                f"The capacity must be above 0 and up to 100 million a day, not {self.capacity:g}."
            )
        if not 0 <= self.harm < 1:
            raise CutlineError(
                f"The test's harm is in cases for each person tested, from 0 to under 1, "
                f"not {self.harm:g}."
            )


@dataclass(frozen=True)
class ChoiceOptions:
    """What `requested_choice` makes a `Choice` of, once the scores' units are known."""

    cost_ratio: float | Fraction | None = option(
        "R", "a miss is R times as bad as a false alarm", parse=parse_plain, topic="usual"
    )
    costs: tuple[float | str, ...] | None = option(
        _OUTCOMES, "instead: what each outcome costs, as a number or a column", parse=parse_cost
    )
    miss_scale: float | None = option(
        "K",
        "where a cost is a column: multiply the cost of every miss by K",
        parse=parse_float,
        topic="rules",
    )
    utilities: tuple[float, ...] | None = option(
        _OUTCOMES, "or what each is worth", parse=parse_float
    )
    unit: str | None = option("NAME", "of the costs or utilities, such as EUR or QALYs")
    threshold: tuple[float | Fraction | str | None, ...] = option(
        "T",
        "a risk, or a raw score; alone, a risk also sets the cost ratio; once for all scores, "
        "or once for each, where auto leaves that score to the rule",
        default=(),
        parse=parse_threshold,
        topic="usual",
    )
    rule: str | None = option(
        "RULE",
        "how the cut-off is found; the rules are listed below, and bounds join with +",
        topic="usual",
    )
    range: tuple[float | Fraction, ...] | None = option(
        ("LOW", "HIGH"), "the plausible cost ratios", parse=parse_plain
    )
    action: tuple[str, ...] = option(
        "NAME",
        "what is done; 2 to 6 times, from the least to the most intense",
        default=(),
        topic="usual",
    )
    cut: tuple[str, ...] = option(
        "SPEC",
        "once between each action and the next: a cut-off, ratio:R or a rule; with groups, also "
        "5.5,5.7,5.9 or Female=16,Male=34",
        default=(),
        with_commas=True,
        topic="rules",
    )
    by: str | None = option("COL[:EDGES]", "the groups that get their own cut-offs", topic="rules")
    in_every: str | None = option(
        "COL[:EDGES]",
        "one cut-off for all, whose targets hold in each of these groups",
        topic="rules",
    )
    when: tuple[str, ...] = option(
        '"ACTION: CONDITION"',
        "a pathway; repeats, and the first that holds decides; a number may be ?",
        default=(),
        topic="rules",
    )
    otherwise: str | None = option(
        "ACTION", "a pathway's action when no condition holds", topic="rules"
    )
    second_test: tuple[float, ...] | None = option(
        "SENS,SPEC,HARM",
        "given in the middle of three actions; with a cost ratio, it derives both cut-offs",
        parse=parse_second_test,
        with_commas=True,
        topic="rules",
    )
    current: str | None = option(
        "SPEC",
        "current practice: everyone, no one, an action for all, a comparator, a cut-off on the "
        "same score, or a record's file",
        control="Current practice",
        topic="usual",
    )
    stated_tests: tuple[str, ...] = ()
    """Comparators written NAME=SENS,SPEC."""
    is_stated_first: bool = False
    """Whether one of those was given before any comparator that is a column."""
    assumptions: Assumptions = field(default_factory=Assumptions)
    settings: Settings = field(default_factory=Settings)
