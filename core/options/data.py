"""The options that change how a file is read."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from cutline.core.options.declaration import option
from cutline.core.options.durations import HOURS_IN
from cutline.core.options.parsing import (
    SCALES,
    Scale,
    one_of,
    parse_class,
    parse_levels,
    parse_reading,
    parse_scale,
)
from cutline.core.typed_numbers import parse_float

SUMMARIES = ("max", "min", "mean", "first", "last")


@dataclass(frozen=True)
class DataOptions:
    """What the user said about a table's columns. Whatever is left empty is inferred."""

    outcome: str | None = option(
        "COL", "the column that says what happened", control="Outcome", topic="usual"
    )
    positive: str | None = option(
        "LABEL", "the label of the event; all others are the rest", control="Event", topic="usual"
    )
    score: tuple[str, ...] = option(
        "COL",
        "a model's scores; repeats, and the first is the primary model",
        default=(),
        control="Score",
        topic="usual",
    )
    scale: tuple[Scale, ...] = option(
        "{" + ",".join(SCALES) + "}",
        "once for all scores, or once for each",
        default=(),
        parse=parse_scale,
        control="Scale",
    )
    read_as: tuple[tuple[str, str, str], ...] = option(
        "COL=SHAPE",
        "what a score's column holds, if that is detected wrongly: plain; confidence:COL, the "
        "probability of the class in COL; logits:COL, with the other class's in COL; or "
        "pair:LABEL, two values of which the second is for LABEL",
        default=(),
        parse=parse_reading,
        control="Score holds",
    )
    """Each a column, a key of `SHAPES`, and what else that needs. Reading adds those it finds."""
    lower_is_positive: bool = option("", "flag scores at or below the cut-off", default=False)
    score_unit: str | None = option(
        "TEXT", "the first score's unit, if its heading does not give it", control="Unit"
    )
    levels: tuple[str, ...] | None = option(
        "A,B,C",
        "the order of a first score that is in words, the lowest first",
        parse=parse_levels,
        control="Order of its words",
        with_commas=True,
    )
    level_aliases: tuple[tuple[str, str], ...] = ()
    """Each of the `levels` with its code or its value label. Reading takes them from the file."""
    missing: tuple[str, ...] = option(
        "LABEL",
        "a code for unknown, or COL=CODE; repeats; write --missing=-99",
        default=(),
        control="Means unknown",
    )
    at_limit: bool = option(
        "",
        "read <0.01, >5000, <LOD and “not detected” as just beyond the limit",
        default=False,
        control="Read <0.01 as just beyond the limit",
    )
    sheet: str | None = option("NAME", "the sheet of a workbook", control="Sheet")
    weight: str | None = option("COL", 'how many people each row stands for; "" for none')
    group: tuple[str, ...] = option(
        "COL[:EDGES]",
        "subgroups to report on; repeats; age:50,65 makes three bands",
        default=(),
        control="Group",
        topic="usual",
    )
    site: str | None = option(
        "COL", "the hospital or study of each row, to say what a new one can expect", control="Site"
    )
    split: str | None = option(
        "COL", "the column that parts the rows in two", control="Split", topic="models"
    )
    choose_on: str | None = option(
        "VALUE", "the rows that rules may see", control="Choose on", topic="models"
    )
    report_on: str | None = option(
        "VALUE", "the rows that results describe", control="Report on", topic="models"
    )
    time: str | None = option(
        "COL", "follow-up time, for censored data", control="Follow-up time", topic="time"
    )
    horizon: float | None = option(
        "T", "the time that the risks are for", parse=parse_float, control="Horizon", topic="time"
    )
    competing: str | None = option(
        "LABEL", "the outcome label of a competing event", control="Competing event", topic="time"
    )
    person: str | None = option(
        "COL",
        'whose row it is, where people have several; "" for a person a row',
        control="Person",
        topic="time",
    )
    per_person: str | None = option(
        "{" + ",".join(SUMMARIES) + "}",
        "one score for each person, who is a case if any of their rows is",
        parse=one_of(*SUMMARIES),
        control="The rows are",
        topic="time",
    )
    at: str | None = option(
        "COL", "when each score was given", control="Time of score", topic="time"
    )
    onset: str | None = option(
        "COL",
        "when the event happened, empty if it did not; counts alerts, and replaces the outcome",
        control="Onset",
        topic="time",
    )
    clock: str | None = option(
        "UNIT",
        f"of times that are plain numbers: {', '.join(HOURS_IN)}",
        parse=one_of(*HOURS_IN),
        control="Times are in",
        topic="time",
    )
    date_order: str | None = option(
        "{dmy,mdy}",
        "whether 03/04/2026 has the day or the month first",
        parse=one_of("dmy", "mdy"),
        control="Dates have",
        topic="time",
    )
    join: str | None = option("FILE", "a second file, with the outcomes", control="Second file")
    on: str | None = option(
        "COL", "the id in both files; or A=B if it has two names", control="Match on"
    )
    model_column: str | None = option(
        "COL",
        "names the model, in a file with a row for each person and model",
        control="Model name",
        topic="models",
    )
    model_values: str | None = None
    """The scores' column in such a file. Reading sets it, and then `score` names the models."""
    correct_verification: bool = option(
        "",
        "weight those whose outcome is known by 1 / P(verified), given the score",
        default=False,
        control="Correct for verification",
    )
    classes: tuple[tuple[str, str], ...] = option(
        "LABEL=COL",
        "a class and its score column; repeats",
        default=(),
        parse=parse_class,
        flag="--class",
        control="Class score",
        topic="models",
    )
    comparator: tuple[str, ...] = option(
        "COL|NAME=SENS,SPEC",
        "a reader, test or current practice; repeats",
        default=(),
        control="Comparator",
        topic="models",
    )
    """Only the yes/no columns. Those given by their rates go to `ChoiceOptions.stated_tests`."""
    candidates: str | None = option(
        "PATTERN",
        "many score columns to rank, such as 'epoch_*'",
        control="Candidates",
        topic="models",
    )
    select_by: str | None = option(
        "METRIC",
        "what picks the primary model among the candidates: log_loss (the default), brier, "
        "auroc (the default for raw scores), average_precision, accuracy, f1 or net_benefit",
        topic="models",
    )
    picked: str | None = None
    """The candidate that it picked, kept so that reading again gives the same primary model."""
    encoding: str | None = option(
        "NAME", "of a text file, such as cp1250, if it is detected wrongly", control="Encoding"
    )
    edges: tuple[tuple[str, str], ...] = ()
    """For columns of groups, their bands' edges, such as "50,65". Reading splits them off."""
    declared_labels: bool | None = None
    """Whether labels have the order and the names that the file declares. None reads them so.

    Reading sets it to whether that changed anything. Records of the first release have False.
    """
    pandas_labels: bool = False
    """Whether dates, periods or intervals were given names, which the first release cannot do."""
    counted: bool = False
    """Whether only a table of counts is read, as it always is from a lazy frame."""
    totals_by_label: bool = False
    """Whether a last row's label alone makes it a total, as in records of the first release."""
    first_readings: bool = False
    """Whether misreadings are repeated, with a warning, so that an earlier record verifies."""
    plain_covariates: bool = False
    """Whether a rule's columns are read with no scale and no column of units, as they once were."""
    earlier_reduction: bool = False
    """Whether to use only complete rows, and first scores in a rule, as before revision 8.

    Reading clears it if that changes nothing.
    """
    ties_in_file_order: bool = False
    """Whether the file's order says which of a person's rows at one time is first, as it once did.

    Reading clears it if that changes nothing.
    """

    def without(self, *names: str) -> "DataOptions":
        return replace(self, **{name: getattr(DataOptions, name) for name in names})

    def with_groups(self, columns: Iterable[str]) -> "DataOptions":
        """Those that stay keep their bands."""
        group = tuple(dict.fromkeys(columns))
        return replace(self, group=group, edges=tuple(x for x in self.edges if x[0] in group))

    def with_edges(self, column: str, edges: str | None) -> "DataOptions":
        given = dict(self.edges) | {column: edges}
        return replace(self, edges=tuple((x, text) for x in self.group if (text := given.get(x))))

    def spellings_of(self, level: str) -> tuple[str, ...]:
        return (level, *(alias for own, alias in self.level_aliases if own == level))

    def as_columns(self) -> "DataOptions":
        """With a long file's column of scores in place of its models' names."""
        if self.model_values is None:
            return self
        return replace(self, score=(self.model_values,), scale=self.scale[:1], model_values=None)

    def leading_with(self, score: str) -> "DataOptions":
        """The same scores, with this one as the primary model.

        They are rotated, so that the order of the others does not depend on which led before.
        """
        first = self.score.index(score) if score in self.score else 0
        order = [*range(first, len(self.score)), *range(first)]
        scale = self.scale
        if len(scale) > 1:
            scale = (*(scale[index] for index in order), *scale[len(order) :])
        led = replace(self, score_unit=None) if first else self
        return replace(led, score=tuple(self.score[index] for index in order), scale=scale)
