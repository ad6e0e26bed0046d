"""How new data are read for a record: as its own were, but for what is said to differ."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.core import reading
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.options.parsing import Scale
from cutline.core.reading.shapes.readers import AS_RECORDED
from cutline.core.records.record import Record
from cutline.core.records.use.score_checks import (
    is_yes_no_test,
)
from cutline.core.records.use.stored_rule import covariates_of

_OWN_COLUMNS = (
    "This rule names its own columns, in the units of the study's file.",
    "Leave out {score} and {scale}, and rename or convert the columns if need be.",
)


@dataclass(frozen=True)
class NewData:
    """How new data differ from the recorded. A score or scale of None is as it was."""

    score: str | None = None
    scale: Scale | None = None
    sheet: str | None = None
    encoding: str | None = None
    date_order: str | None = None
    person: str | None = None
    at: str | None = None
    onset: str | None = None

    def options(self, record: Record) -> DataOptions:
        recorded, cutoff = record.data_options, record.decision
        scale = self.scale or (recorded.scale[0] if is_softmax(record) else cutoff.scale)
        if (scale == "raw") != (cutoff.scale == "raw") and not is_yes_no_test(cutoff):
            raise CutlineError(
                f"The record's cut-off is on the scale “{cutoff.scale}”, which cannot be "
                f"converted to “{scale}”."
            )
        if _names_score(record) and scale != cutoff.scale:
            raise CutlineError(*_OWN_COLUMNS)
        if self.onset and not recorded.onset:
            raise CutlineError("This record is not of alerts.", "Leave out {onset}.")
        is_other_column = self.at not in (None, recorded.at)
        keeps_classes = bool(recorded.classes) and self.score is None
        return replace(
            recorded,
            score=() if keeps_classes else (self.score or cutoff.column,),
            classes=recorded.classes if keeps_classes else (),
            scale=("probability" if is_softmax(record) and self.score else scale,),
            sheet=self.sheet,
            encoding=self.encoding,
            date_order=self.date_order or (None if is_other_column else recorded.date_order),
            clock=self._clock(recorded),
            person=self.person or recorded.person,
            at=recorded.at and (self.at or recorded.at),
            onset=self.onset or recorded.onset,
            candidates=None,
            select_by=None,
            picked=None,
            counted=False,
            totals_by_label=False,
            first_readings=False,
            earlier_reduction=False,
            ties_in_file_order=False,
            plain_covariates=_has_plain_covariates(record),
            missing=self._codes_for_unknown(record),
            read_as=self._readings(record),
            score_unit=record.score_unit,
        )

    def _clock(self, recorded: DataOptions) -> str | None:
        """The record's, unless a new heading names a unit. Reading then goes by the headings."""
        from cutline.core.reading.people.times import clock_named_by

        new = (x for x in (self.at, self.onset) if x and x not in (recorded.at, recorded.onset))
        return None if any(map(clock_named_by, new)) else recorded.clock

    def _new_names(self, record: Record) -> list[tuple[str | None, str | None]]:
        """Each recorded column that can have another name here, with that name."""
        recorded = record.data_options
        return [
            (record.decision.column, self.score),
            (recorded.model_values, self.score),
            (recorded.person, self.person),
            (recorded.at, self.at),
            (recorded.onset, self.onset),
        ]

    def _codes_for_unknown(self, record: Record) -> tuple[str, ...]:
        """The record's codes, under each column's new name. One that gives groups keeps both."""
        from cutline.core.reading.cohorts import array_table
        from cutline.core.reading.columns.missing import renamed_codes
        from cutline.core.reading.columns.profiles import named_columns

        recorded = record.data_options
        dividing = {*recorded.group, *(each.column for each in record.columns)}
        pairs = self._new_names(record)
        names = {old: [new, *[old] * (old in dividing)] for old, new in pairs if old and new}
        if not (names and recorded.missing):
            return recorded.missing
        study = array_table(
            dict.fromkeys([*named_columns(recorded), *dividing, *names], np.zeros(1))
        )
        return renamed_codes(recorded.missing, study, names)

    def _readings(self, record: Record) -> tuple[tuple[str, str, str], ...]:
        """The recorded ones and no others, with the score's recorded name."""
        recorded, column = record.data_options, record.decision.column
        if recorded.classes or recorded.model_values:
            return ()
        others = {*recorded.score} - {column}
        kept = [x for x in recorded.read_as if x[0] not in others and x[1] != AS_RECORDED]
        if self.score not in (None, column):
            kept = [(self.score if x[0] == column else x[0], x[1], x[2]) for x in kept]
        return (*kept, (self.score or column, AS_RECORDED, column))


def is_softmax(record: Record) -> bool:
    """Whether the score is worked out from a logit for each class, and so is in no column."""
    return bool(record.data_options.classes) and record.data_options.scale[:1] == ("logit",)


def _names_score(record: Record) -> bool:
    """Whether its pathway goes by the column that holds the score."""
    named = {each.column for each in record.columns if not each.labels}
    return bool(record.pathway) and record.decision.column in named and not is_softmax(record)


def _has_plain_covariates(record: Record) -> bool:
    """An earlier pathway's numbers may be in other units than its score, such as 20 for 20%."""
    cutoff = record.decision
    own = (x.within_0_and_1 for x in record.columns if x.column == cutoff.column and not x.labels)
    differs = cutoff.scale != "raw" and any(each != cutoff.within_0_and_1 for each in own)
    return record.data_options.plain_covariates or (record.provenance.methods < 6 and differs)


def uses_score(record: Record) -> bool:
    """Whether the rule goes by the score, on its recorded scale."""
    return not record.pathway or (_names_score(record) and not _has_plain_covariates(record))


def needs_of(record: Record, new: NewData) -> "reading.Needs":
    if record.pathway and (new.score or new.scale not in (None, record.decision.scale)):
        raise CutlineError(*_OWN_COLUMNS)
    column, is_pathway = record.decision.column, record.pathway is not None
    return reading.Needs(uses_score(record), covariates_of(record), column, is_pathway)
