"""Whether new scores are of the same kind as the recorded ones."""

from collections.abc import Iterable, Iterator

import numpy as np

from cutline.core import reading
from cutline.core.arrays import Floats
from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Score
from cutline.core.data.covariates import Covariates, NumberColumn
from cutline.core.data.notation import Mark
from cutline.core.errors import CutlineError
from cutline.core.options.parsing import Scale
from cutline.core.records.format import v1, v2
from cutline.core.records.record import Record
from cutline.core.report.text import numbers
from cutline.core.report.warnings.policies import by_limits, likely_codes

ENOUGH_TO_TELL = 10
"""So many logits or raw scores would not all fall between 0 and 1 by chance."""
SHARE_BEYOND, TIMES_BEYOND = 0.8, 2
"""Values are in other units if this share of them is this many times beyond all the recorded."""
LIKELY_CODE = "likely-code"
SCALE_NOUNS = {"probability": "probabilities", "percent": "percentages", "logit": "logits"}
YES_ABOVE_HALF = Caveat(
    "yes-above-half",
    "Probabilities were read as yes and no",
    "The recorded scores were yes and no, and these are not. A probability above one half was "
    "taken for yes, as a classifier's predict does. If the answers were made another way, give "
    "those.",
)


class OtherUnits(CutlineError):
    """New scores that may not be on the recorded `scale`, but on the `other`."""

    def __init__(self, cause: str, scale: Scale, other: Scale | None) -> None:
        advice = "Add {scale:{recorded}} if they are in the same units"
        if other:
            advice += f", or {{scale:{other}}} if they are {SCALE_NOUNS[other]}"
        super().__init__(cause, f"{advice}.", recorded=scale)
        self.scale, self.other = scale, other


def is_yes_no_test(cutoff: v1.Cutoff) -> bool:
    """Whether the rule flags one of two answers, and so has no cut-off on any probability."""
    if not cutoff.yes_no or cutoff.scale != "raw" or cutoff.own_threshold is None:
        return False
    own = cutoff.own_threshold
    return 0 <= own < 1 if cutoff.own_comparison == "<=" else 0 < own <= 1


def are_risks_for_answers(cutoff: v1.Cutoff, score: Score) -> bool:
    """Whether the record is of a yes/no test, and these scores are probabilities instead."""
    if cutoff.acts_on != "score" or not is_yes_no_test(cutoff):
        return False
    known = score.values[~np.isnan(score.values)]
    if score.units.scale in ("percent", "logit"):
        return True
    return bool(np.all((known >= 0) & (known <= 1)) and np.any(known != np.round(known)))


def refuse_other_mark(recorded: Mark | None, column: Score | NumberColumn) -> None:
    if (cell := column.notation.unproven) and recorded not in (None, column.notation.mark):
        raise CutlineError(
            f"The {'comma' if ',' in cell else 'point'} of “{cell}” in “{column.name}” may mark "
            "decimals or thousands. Save the column without thousands separators, or as xlsx."
        )


def _other_units(name: str, values: Floats, scale: str, *, were_within: bool) -> str:
    """Why these may be in other units than the recorded ones. Empty if nothing says so."""
    known = values[~np.isnan(values)]
    if not known.any():
        return ""
    if were_within:
        differs = bool(np.mean(known > 1.5) > 0.5)
        how = "mostly above 1, and the recorded ones were all between 0 and 1"
    else:
        fractions = np.all((known >= 0) & (known <= 1)) and np.any(known != np.round(known))
        differs = bool(fractions) and (scale == "percent" or len(known) >= ENOUGH_TO_TELL)
        how = "all between 0 and 1, and the recorded ones were not"
    cause = f"The values of “{name}” are {how} (scale: {scale}). They may be in other units."
    return cause * differs


def refuse_other_percentages(
    recorded: v1.Cutoff | v2.RuleColumn, column: Score | NumberColumn
) -> None:
    read = {"as shown": "82", "as fractions": "0.82"}
    then, now = recorded.percentages, column.notation.percentages
    if then and now and then != now:
        raise CutlineError(
            f"In “{column.name}”, 82% is read as {read[now]}, and in the study it was read as "
            f"{read[then]}. A spreadsheet holds a percentage as a fraction, and a text file does "
            f"not. Save the column as plain numbers, with {read[then]} for 82%."
        )


def _other_magnitude(recorded: v1.Cutoff | v2.RuleColumn, column: Score | NumberColumn) -> str:
    """Why their size suggests other units. A few will do if only the new ones show percentages."""
    sizes = np.abs(column.values[np.isfinite(column.values) & (column.values != 0)])
    few_will_do = column.notation.percentages and not recorded.percentages
    if recorded.magnitudes is None or len(sizes) < (1 if few_will_do else ENOUGH_TO_TELL):
        return ""
    least, greatest = recorded.magnitudes
    if np.mean(sizes / TIMES_BEYOND > greatest) >= SHARE_BEYOND:
        how = f"larger than the recorded ones, which were no more than {greatest:g}"
    elif np.mean(sizes < least / TIMES_BEYOND) >= SHARE_BEYOND:
        how = f"smaller than the recorded ones, which were {least:g} or more"
    else:
        return ""
    return f"The values of “{column.name}” are far {how}. They may be in other units."


def score_in_other_units(cutoff: v1.Cutoff, score: Score) -> str:
    """Why it may be in other units than the recorded one. Empty if nothing says so."""
    if cutoff.scale == "probability" or score.units.words:
        return ""
    within = bool(cutoff.within_0_and_1)
    return _other_units(score.name, score.values, cutoff.scale, were_within=within) or (
        "" if cutoff.yes_no else _other_magnitude(cutoff, score)
    )


def refuse_other_units(cutoff: v1.Cutoff, score: Score) -> None:
    if cause := score_in_other_units(cutoff, score):
        raise OtherUnits(cause, cutoff.scale, None if cutoff.scale == "raw" else "probability")


def refuse_second_softmax(record: Record, notes: Iterable[Caveat], stated: Scale | None) -> None:
    """Class scores that add up as probabilities do, for a record whose logits did not."""
    from cutline.core.reading.assembly.scales import LOGITS_ADD_UP

    were_alike = any(x["code"] == LOGITS_ADD_UP.code for x in record.evaluation["warnings"])
    if LOGITS_ADD_UP in notes and stated is None and not were_alike:
        cause = "The recorded class scores were logits, and these add up as probabilities do."
        raise OtherUnits(cause, "logit", "probability")


def refuse_other_scale(cutoff: v1.Cutoff, score: Score) -> None:
    """A heading or a unit that names another scale of risk, unless the study's named it too."""
    from cutline.core.reading.cells.table import Field
    from cutline.core.reading.columns.profiles import named_scale

    studied = named_scale(Field(cutoff.column, description=cutoff.heading_unit or ""))
    named = score.notation.scale
    if named and cutoff.scale != "raw" and named not in (cutoff.scale, studied):
        raise OtherUnits(
            f"The file says that “{score.name}” holds {SCALE_NOUNS[named]}, and the recorded "
            f"scores were {SCALE_NOUNS[cutoff.scale]}.",
            cutoff.scale,
            named,
        )


def _columns_of_numbers(
    record: Record, covariates: Covariates
) -> Iterator[tuple[v2.RuleColumn, NumberColumn]]:
    """Each as it was recorded, and as it is now."""
    return ((x, covariates.numbers[x.name]) for x in record.columns if x.name in covariates.numbers)


def refuse_other_heading(record: Record, column: Score | NumberColumn) -> None:
    """The score's heading may state the recorded unit, or the one that the study overrode."""
    from cutline.core.reading.shapes.units import is_same_unit, require_one_unit

    cutoff, stated = record.decision, column.notation.unit
    studied = cutoff.heading_unit or ""
    if cutoff.heading_unit is None and record.data_options.score_unit:
        # An earlier record does not say what its row of units held.
        studied = stated if column.name == cutoff.column else ""
    if stated and not is_same_unit(stated, studied):
        require_one_unit([stated], record.score_unit or "", f"column “{column.name}”")


def refuse_other_writing(record: Record, covariates: Covariates) -> None:
    """Refuses another decimal mark, or another stated unit, than the study's column had."""
    from cutline.core.reading.shapes.units import require_one_unit

    for recorded, column in _columns_of_numbers(record, covariates):
        refuse_other_mark(recorded.decimal_mark or record.decision.decimal_mark, column)
        if recorded.column != record.decision.column or record.decision.scale == "raw":
            refuse_other_percentages(recorded, column)
        require_one_unit(filter(None, [column.unit]), recorded.unit, f"column “{column.name}”")


def columns_in_other_units(record: Record, covariates: Covariates) -> str:
    """Why a rule's columns, which cannot be converted, may be in other units. Empty if not."""
    return next(filter(None, _doubts_about_units(record, covariates)), "")


def _doubts_about_units(record: Record, covariates: Covariates) -> Iterator[str]:
    cutoff = record.decision
    for recorded, column in _columns_of_numbers(record, covariates):
        scale = cutoff.scale if recorded.column == cutoff.column else "raw"
        scale = "percent" if recorded.percent_signs else scale
        within, values = bool(recorded.within_0_and_1), f"values of “{column.name}”"
        if column.percent_signs and within and scale != "percent":
            yield f"The {values} have percent signs, and the recorded ones were between 0 and 1."
        elif column.unit == "%" != recorded.unit and within and scale == "raw":
            yield f"The {values} are in percent, and the recorded ones were between 0 and 1."
        elif column.lacks_some_signs:
            yield f"Only some {values} have percent signs, so the others may be fractions."
        elif recorded.within_0_and_1 is not None and not column.percent_signs:
            yield _other_units(column.name, column.values, scale, were_within=within)
        if recorded.column != cutoff.column or cutoff.scale == "raw":
            yield _other_magnitude(recorded, column)


def is_as_studied(record: Record, note: Caveat) -> bool:
    """Whether it says that a column holds fractions, as one of the study's did."""
    held = [record.decision.percentages, *(each.percentages for each in record.columns)]
    return note.code == "held-fractions" and "as fractions" in held


def assumptions(record: Record, score: Score) -> tuple[Caveat, ...]:
    """Warnings of what is taken for granted when the rule is applied to these scores."""
    cutoff = record.decision
    if are_risks_for_answers(cutoff, score):
        return (YES_ABOVE_HALF,)
    if cutoff.acts_on not in ("score", "groups") or (code := _likely_code(cutoff, score)) is None:
        return ()
    return _taken_for_real(code, score.name)


def covariate_assumptions(record: Record, covariates: Covariates) -> Iterator[Caveat]:
    for name, code in likely_codes(covariates.numbers.values()):
        yield from _taken_for_real(code, name)
    if record.pathway:
        yield from by_limits(record.pathway, covariates)


def _taken_for_real(code: float, column: str) -> tuple[Caveat, ...]:
    message = f"The value {numbers.in_full(code)} of “{column}” was taken for a real score."
    advice = "If it means unknown, empty those cells and try again."
    return (Caveat(LIKELY_CODE, "A score may be a code for unknown", message, advice=advice),)


def _likely_code(cutoff: v1.Cutoff, score: Score) -> float | None:
    known = score.values[~np.isnan(score.values)]
    if cutoff.yes_no and len(others := known[(known < 0) | (known > 1)]):
        return float(others[0])
    if score.units.scale in ("probability", "percent") or not len(known):
        return None
    return reading.likely_code(known, (float(known.min()), float(known.max())))
