"""Numbers as scores: their scale, stated or inferred, and the checks that go with it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.core.arrays import Floats
from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Score, softmax
from cutline.core.data.notation import Notation
from cutline.core.data.units import Units
from cutline.core.errors import CutlineError
from cutline.core.options.parsing import Scale
from cutline.core.reading.cells.numbers import NumericColumn
from cutline.core.reading.cells.spelling import listed, quoted, spell
from cutline.core.reading.columns.profiles import says_logit, says_measurement, says_percent

ROUNDING = 1.001e-4
_WHOLE: dict[Scale, int] = {"probability": 1, "percent": 100}
_USUAL_CODES = {sign * nines for sign in (1, -1) for nines in (9, 99, 999, 9999, 99999)} | {-1}
_HIGH_CODES = (77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 7777, 8888, 9997, 9998, 9999)


def within_0_and_1(
    measured: NumericColumn, stated: Scale | None
) -> tuple[NumericColumn, list[Caveat]]:
    """A probability that passes 0 or 1 by a rounding error is put there."""
    (low, high), values = measured.span, measured.values
    is_near = low >= -ROUNDING and high <= 1 + ROUNDING and (low < 0 or high > 1)
    is_percent = measured.percent_signs or says_percent(measured.column.field)
    is_other = stated or is_percent or says_measurement(measured.column.field)
    if not is_near or (stated != "probability" and is_other):
        return measured, []
    message = (
        f"The value {measured.first((values < 0) | (values > 1))} passes the range of a "
        "probability by a rounding error, and counts as being at its end."
    )
    return replace(measured, values=values.clip(0, 1)), [
        Caveat("read-as", "How a column was read", message)
    ]


def checked_scale(measured: NumericColumn, stated: Scale | None, stores_fractions: bool) -> Scale:
    if measured.bare_row is not None and stated != "percent":
        raise CutlineError(
            f"The number in {measured.column.place(measured.bare_row)} has no percent sign, "
            "although others do. Say whether such numbers are percentages or probabilities.",
            "Use {scale:percent} or {scale:probability}.",
        )
    if measured.percent_signs and stated == "logit":
        raise CutlineError(
            f"Column {quoted(measured.name)} has percent signs, so it does not hold logits.",
            "Check {scale}.",
        )
    scale = stated or _inferred(measured, stores_fractions)
    if scale in _WHOLE:
        low, high = measured.span
        if low < 0 or high > _WHOLE[scale]:
            value = measured.first((measured.values < 0) | (measured.values > _WHOLE[scale]))
            raise CutlineError(
                f"The value {value} is not a percentage from 0 to 100."
                if scale == "percent"
                else f"The value {value} is not a probability.",
                "Correct it, list it in {missing}, or choose another scale with {scale}.",
            )
    return scale


def _inferred(measured: NumericColumn, stores_fractions: bool) -> Scale:
    field = measured.column.field
    low, high = measured.span
    if says_logit(field) and not measured.percent_signs and (low < 0 or high > 1):
        return "logit"
    percent = measured.percent_signs or says_percent(field)
    _refuse_likely_code(measured, 100 if percent else 1)
    # A concentration may well lie between 0 and 1.
    is_measured = says_measurement(field) and not (percent or is_yes_no(measured))
    if is_measured or low < 0 or high > (100 if percent else 1):
        return "raw"
    if measured.percent_signs or (percent and high > 1):
        return "percent"
    if percent and not stores_fractions:
        raise CutlineError(
            f"The heading of column {quoted(measured.name)} says percent, but no value is above "
            "1. So 0.5 could mean 0.5% or 50%.",
            "Use {scale:percent} for 0.5%, or {scale:probability} for 50%.",
        )
    return "probability"


def _refuse_likely_code(measured: NumericColumn, whole: int) -> None:
    """A code such as -99 would turn risks into a raw score."""
    if (code := likely_code(measured.values, measured.span, whole)) is not None:
        raise CutlineError(
            f"The value {measured.first(measured.values == code)} looks like a code for a missing "
            "value.",
            "If it is one, add {missing:{code}}. If it is a real score, set {scale} to raw.",
            code=spell(code),
        )


def likely_code(values: Floats, span: tuple[float, float], whole: int = 1) -> float | None:
    """The lowest or highest value, if it is a usual code for unknown and lies far from the rest."""
    low, high = span
    codes = [end for end in span if end in _USUAL_CODES and not 0 <= end <= whole]
    if not codes:
        return None
    rest = values[~np.isin(values, codes) & ~np.isnan(values)]
    if not len(rest):
        return None
    risks = rest.min() >= 0 and rest.max() <= whole and np.any(rest != np.round(rest))
    far_below = low in codes and low <= -9 and rest.min() >= 0
    far_above = high in codes and high >= 999 and rest.max() * 3 < high
    if low in codes and (risks or far_below):
        return low
    return high if risks or far_above else None


def possible_code(values: Floats, span: tuple[float, float]) -> float | None:
    """A value such as 99 among points that stop at 30, which is too doubtful to refuse."""
    low, high = span
    if high in _HIGH_CODES:
        # A survey has several, such as 88 for "refused" and 99 for "unknown".
        rest = values[~np.isin(values, _HIGH_CODES) & ~np.isnan(values)]
        if len(rest) and 0 < rest.max() < high / 3 and np.count_nonzero(values == high) > 1:
            return high
    if low == -1 and len(rest := values[values > low]) and 0 < rest.min() < high:
        return low
    return None


def mark_notes(name: str, notation: Notation) -> list[Caveat]:
    if not (notation.unproven and notation.has_hundreds):
        return []
    message = (
        f"It is not clear whether {quoted(notation.unproven)} in column {quoted(name)} "
        "has decimals or thousands. It was read with decimals, beside values in the hundreds."
    )
    advice = "If they are thousands, save the column without their separators."
    return [Caveat("doubtful-mark", "Thousands may have been misread", message, advice=advice)]


def is_yes_no(measured: NumericColumn) -> bool:
    """Whether it holds 1 and 0 and nothing else."""
    if measured.span != (0, 1) or measured.percent_signs:
        return False
    return not np.any((measured.values > 0) & (measured.values < 1))


def score_of(measured: NumericColumn, scale: Scale, lower_is_positive: bool) -> Score:
    single = measured.values.dtype == np.float32
    units = Units(scale, lower_is_positive, single, measured.below, measured.above)
    return Score(measured.name, measured.values, units, inclusive_limits=measured.inclusive_limits)


def may_be_fractions(measured: NumericColumn) -> bool:
    return not measured.percent_signs and measured.span[1] <= 1


def raw_note(names: Sequence[str]) -> Caveat:
    message = (
        f"{listed(names, 3)} {'has' if len(names) == 1 else 'have'} values outside 0 to 1, so "
        "they were read as raw scores and not as risks."
    )
    advice = "If they are percentages or logits, choose that scale."
    return Caveat("not-probability", "The score is not read as a risk", message, advice=advice)


def doubtful_scale_note(name: str) -> Caveat:
    message = (
        f"Column {quoted(name)} was read as a risk, although its heading or label has the unit of "
        "a concentration."
    )
    advice = "If it is a measurement, choose the raw scale."
    return Caveat("doubtful-scale", "The score may not be a risk", message, "import", advice)


def caveats_about(measured: NumericColumn, scale: Scale) -> list[Caveat]:
    notes = []
    name, values = quoted(measured.name), measured.values
    if scale == "percent" and may_be_fractions(measured):
        message = (
            f"Column {name} was read as percentages, and none is above 1%. They may be fractions, "
            "since a spreadsheet stores 12.5% as 0.125."
        )
        advice = "If so, choose the probability scale."
        notes.append(
            Caveat("small-percentages", "Every risk is 1% or less", message, advice=advice)
        )
    if scale == "raw" and (code := possible_code(values, measured.span)) is not None:
        message = (
            f"The value {spell(code)} of {name} is far from all the others, and was taken for a "
            "real score."
        )
        advice = "If it means unknown, empty those cells or list it among the missing values."
        notes.append(
            Caveat("possible-code", "A score may be a code for unknown", message, "import", advice)
        )
    below, above = measured.below, measured.above
    if (below is not None and np.any(values < np.nextafter(below, -np.inf))) or (
        above is not None and np.any(values > np.nextafter(above, np.inf))
    ):
        message = (
            f"Column {name} has values beyond a limit that others are only known to exceed. Their "
            "order is uncertain, which affects the curves but not a cut-off within the limits."
        )
        notes.append(Caveat("mixed-limits", "Some values cannot be ranked", message))
    return notes


@dataclass(frozen=True, eq=False)
class ClassScores:
    scale: Scale
    probabilities: Floats
    """A row for each person and a column for each class."""
    scores: tuple[Score, ...]
    logits: Floats | None = None

    @property
    def has_logits_that_add_up(self) -> bool:
        """Whether most rows of the supposed logits add up to 1 or 100."""
        if self.logits is None or (self.logits < 0).any():
            return False
        totals, slack = self.logits.sum(axis=1), _slack(self.logits.shape[1])
        totals = totals[~np.isnan(totals)]
        fitting = (np.count_nonzero(np.abs(totals / x - 1) <= slack) for x in _WHOLE.values())
        return bool(2 * max(fitting) > len(totals))


LOGITS_ADD_UP = Caveat(
    "logits-add-up",
    "The class scores may not be logits",
    "They add up in each row as probabilities or percentages do, and logits do not.",
    advice="If that is what they are, correct the scale.",
)


def _slack(classes: int) -> float:
    """The tolerance on a row's total, since each probability may be rounded to two decimals."""
    return min(0.1, 0.005 * (classes + 1))


def class_scores(columns: Sequence[NumericColumn], stated: Scale | None) -> ClassScores:
    if stated == "raw":
        raise CutlineError(
            "Class scores must be probabilities, percentages or logits, not raw scores.",
            "Check {scale}.",
        )
    matrix = np.column_stack([column.values for column in columns]).astype(np.float64, copy=False)
    totals = matrix.sum(axis=1)
    slack = _slack(len(columns))
    scale = stated or _class_scale(columns, totals[~np.isnan(totals)], slack)
    for column in columns:
        checked_scale(column, scale, stores_fractions=False)
    if scale == "logit":
        shares = softmax(matrix)
        scores = (Score(c.name, shares[:, at].copy(), Units()) for at, c in enumerate(columns))
        return ClassScores(scale, shares, tuple(scores), matrix)
    whole = _WHOLE[scale]
    if (wrong := np.abs(totals / whole - 1) > slack).any():
        row = int(np.argmax(wrong))
        raise CutlineError(
            f"The class scores add up to {totals[row]:.4g}, not {whole}, starting at "
            f"{columns[0].column.place(row)}. Is a class missing, or are they logits?",
            "Give every class a column with {classes}, or set {scale} to logit.",
        )
    return ClassScores(scale, matrix / whole, tuple(score_of(c, scale, False) for c in columns))


def _class_scale(columns: Sequence[NumericColumn], totals: Floats, slack: float) -> Scale:
    """The scale that most rows fit, so that one faulty row does not make them all logits."""
    for scale, whole in _WHOLE.items():
        if np.count_nonzero(np.abs(totals / whole - 1) <= slack) * 2 >= len(totals):
            return scale
    if any(column.percent_signs for column in columns):
        return "percent"
    lows, highs = zip(*(column.span for column in columns), strict=True)
    if min(lows) >= 0 and max(highs) <= 1:
        return "probability"
    # Percentages with a class left out never pass 100, and logits hardly ever pass 50.
    if min(lows) >= 0 and 50 < totals.max() <= 100 * (1 + slack):
        return "percent"
    is_constant = np.ptp(totals) <= slack * totals.max()
    if min(lows) >= 0 and (is_constant or np.array_equal(totals, totals.round())):
        raise CutlineError(
            "The class scores look like counts or points, such as votes: none is negative, and "
            "they do not add up to 1 or 100. Divide each by its row's total.",
            "If they are logits, set {scale} to logit.",
        )
    return "logit"
