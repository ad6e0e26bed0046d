"""A recorded rule at work: on new scores."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Context, Decimal
from pathlib import Path
from typing import Any

import numpy as np

from cutline.core import reading
from cutline.core.arrays import Floats
from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Score
from cutline.core.data.units import EVERYONE, NO_ONE, exact
from cutline.core.errors import CutlineError
from cutline.core.files import replacing
from cutline.core.options import DataOptions, Scale
from cutline.core.policy.policy import Condition
from cutline.core.progress import Progress, silent
from cutline.core.records.format import v1
from cutline.core.records.record import Record
from cutline.core.records.use.matching import read_as_stored
from cutline.core.records.use.score_checks import (
    are_risks_for_answers,
    assumptions,
    is_yes_no_test,
    refuse_other_mark,
    refuse_other_units,
)
from cutline.core.report.text import numbers

COLUMN = "flagged"


@dataclass(frozen=True)
class NewData:
    """How new data differ from the recorded. A score or scale of None is as it was."""

    score: str | None = None
    scale: Scale | None = None
    sheet: str | None = None
    encoding: str | None = None

    def options(self, record: Record) -> DataOptions:
        recorded, cutoff = record.data_options, record.decision
        scale = self.scale or (recorded.scale[0] if is_softmax(record) else cutoff.scale)
        if (scale == "raw") != (cutoff.scale == "raw") and not is_yes_no_test(cutoff):
            raise CutlineError(
                f"The record's cut-off is on the scale “{cutoff.scale}”, which cannot be "
                f"converted to “{scale}”."
            )
        keeps_classes = bool(recorded.classes) and self.score is None
        return replace(
            recorded,
            score=() if keeps_classes else (self.score or cutoff.column,),
            classes=recorded.classes if keeps_classes else (),
            scale=("probability" if is_softmax(record) and self.score else scale,),
            sheet=self.sheet,
            encoding=self.encoding,
            candidates=None,
            select_by=None,
            picked=None,
            totals_by_label=False,
        )


def is_softmax(record: Record) -> bool:
    """Whether the score is worked out from a logit for each class, and so is in no column."""
    return bool(record.data_options.classes) and record.data_options.scale[:1] == ("logit",)


def usable_cutoff(record: Record) -> v1.Cutoff:
    if not record.is_intact:
        raise CutlineError(
            "This record was changed after it was saved, so its rule is not applied. "
            "Use the original, or record the decision again."
        )
    if record.decision.acts_on == "undecided":
        raise CutlineError(
            "This record's conclusion is to gather more data, so it has no rule to apply."
        )
    return record.decision


def bound_of(cutoff: v1.Cutoff) -> float:
    """The cut-off in the column's own units, adjusted for float32 scores.

    A float32 0.7 may be read as 0.7 or as 0.699999988. This value flags both, and neither form of
    the next float32 below.
    """
    assert cutoff.own_threshold is not None
    sign = -1 if cutoff.own_comparison == "<=" else 1
    level = sign * cutoff.own_threshold
    if not cutoff.single_precision or abs(level) > float(np.finfo(np.float32).max):
        return cutoff.own_threshold
    single = np.float32(level)
    lowest = Decimal(repr(min(float(single), float(str(single)))))
    shortened = (float(Context(digits, ROUND_FLOOR).plus(lowest)) for digits in range(1, 18))
    return sign * next(each for each in shortened if np.float32(each) == single) + 0.0


def level_for(record: Record, score: Score, *, scale_is_stated: bool) -> float:
    """The cut-off as a level of these scores."""
    cutoff, units = record.decision, score.units
    if cutoff.acts_on in ("everyone", "no one"):
        return EVERYONE if cutoff.acts_on == "everyone" else NO_ONE
    if cutoff.threshold is None or cutoff.own_threshold is None:
        raise CutlineError("This record has no cut-off on the score.")
    refuse_other_mark(cutoff, score)
    if not scale_is_stated:
        refuse_other_units(cutoff, score)
    if are_risks_for_answers(cutoff, score):
        level = units.level_of_own({"percent": 50, "logit": 0}.get(units.scale, 0.5))
        # At exactly one half, `predict` says no.
        level = level if units.lower_is_positive else math.nextafter(level, math.inf)
    elif units.scale != cutoff.scale and not is_yes_no_test(cutoff):
        level = units.level_of_threshold(exact(cutoff.threshold))
    else:
        level = units.level_of_own(bound_of(cutoff))
    if not units.decides(level):
        raise CutlineError(
            f"The cut-off of {numbers.in_full(cutoff.own_threshold)} cannot be applied to "
            f"“{score.name}”: some values are known only by a limit, and could lie on either side."
        )
    return level


@dataclass(frozen=True, eq=False)
class Applied:
    flags: Floats
    notes: tuple[Caveat, ...]

    def __str__(self) -> str:
        unscored = int(np.isnan(self.flags).sum())
        flagged = f"{int(np.nansum(self.flags)):,} of {len(self.flags):,} rows are flagged."
        return (
            f"{flagged} The flag is empty for {unscored:,} with no score." if unscored else flagged
        )


def _applied(record: Record, score: Score, new: NewData, notes: Sequence[Caveat] = ()) -> Applied:
    """1 or 0 for each person. NaN without a score, unless the conclusion needs none."""
    usable_cutoff(record)
    level = level_for(record, score, scale_is_stated=new.scale is not None)
    if record.conclusion != "use-model":
        flags = np.full(len(score.values), float(level < 0))
    else:
        flags = np.where(np.isnan(score.values), np.nan, Condition(0, level).holds([score.levels]))
    return Applied(flags, (*notes, *assumptions(record, score)))


def apply_to_scores(record: Record, values: Any, new: NewData) -> Applied:
    with _advice_for_new_scores():
        score = reading.scores_from_array(values, replace(new.options(record), at_limit=True))
    return _applied(record, score, new)


@contextmanager
def _advice_for_new_scores() -> Iterator[None]:
    """The codes for unknown are the record's, so a refusal cannot advise adding one."""
    try:
        yield
    except CutlineError as error:
        if "missing" not in error.options:
            raise
        advice = "If it means unknown, empty the cell."
        if "scale" in error.options:
            advice += " If the scores are in other units, say so with {scale}."
        raise CutlineError(error.cause, advice) from None


def _read(
    record: Record, source: reading.Source, new: NewData, progress: Progress
) -> "reading.NewScores":
    usable_cutoff(record)
    with _advice_for_new_scores():
        return read_as_stored(
            lambda options: reading.read_scores(source, options, progress),
            replace(new.options(record), at_limit=True),
            record.data_options.encoding,
        )


def apply_to_source(
    record: Record, source: reading.Source, new: NewData, progress: Progress = silent
) -> Applied:
    scores = _read(record, source, new, progress)
    return _applied(record, scores.score, new, scores.notes)


def write_flagged(
    record: Record, source: Path, target: Path, new: NewData, progress: Progress = silent
) -> Applied:
    from cutline.core.reading.copying.contents import changed_meanwhile

    before = _last_change(source)
    scores = _read(record, source, new, progress)
    applied = _applied(record, scores.score, new, scores.notes)
    with replacing(target) as stream:
        lost = reading.write_with_column(
            scores, COLUMN, applied.flags, target.suffix, stream, progress
        )
        if _last_change(source) != before:
            raise changed_meanwhile(source.name)
    return Applied(applied.flags, (*applied.notes, *lost))


def _last_change(path: Path) -> tuple[int, int] | None:
    try:
        about = path.stat()
    except (OSError, ValueError):
        return None
    return about.st_mtime_ns, about.st_size
