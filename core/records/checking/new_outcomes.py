"""How new data are read for a review: as the record's were, but without what they need not have."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cutline.core import reading
from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import Cohort, Origin
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.records.checking.drift import has_weights, people_in
from cutline.core.records.checking.matching import is_same_data, with_earlier_codes
from cutline.core.records.format.fingerprint import column_fingerprints
from cutline.core.records.record import Record
from cutline.core.records.use.applying import counted_earlier
from cutline.core.records.use.new_data import NewData
from cutline.core.records.use.recorded_labels import as_recorded
from cutline.core.records.use.stored_rule import covariates_of
from cutline.core.report.text.numbers import percent
from cutline.core.report.text.words import listed

MANY_WITHOUT_RIVALS = 0.05


@dataclass(frozen=True)
class NewOutcomes(NewData):
    outcome: str | None = None
    positive: str | None = None
    prevalence: float | None = None
    join: str | None = None
    on: str | None = None
    every: str | None = None
    """The periods by which to follow the rule over time, with the dates in `at`."""
    weight: str | None = None
    missing: Sequence[str] = ()
    """Codes for unknown, besides the record's."""
    at_limit: bool = False

    def options(self, record: Record) -> DataOptions:
        """The rule's scores on every row."""
        options = _with_named_scores(record, super().options(record))
        options = replace(options, split=None, choose_on=None, report_on=None, comparator=())
        options = replace(options, declared_labels=None, join=self.join)
        options = replace(options, missing=(*options.missing, *self.missing))
        options = replace(options, at_limit=options.at_limit or self.at_limit)
        if self.weight is not None:
            options = replace(options, weight=self.weight)
        if self.outcome is not None:
            options = replace(options, outcome=self.outcome, positive=None)
        on = self.on or (self.join and options.on)
        return replace(options, positive=self.positive or options.positive, on=on)

    def _new_names(self, record: Record) -> list[tuple[str | None, str | None]]:
        return [*super()._new_names(record), (record.data_options.outcome, self.outcome)]


def _with_named_scores(record: Record, options: DataOptions) -> DataOptions:
    """With the other scores that the rule goes by, so that each person gets their summary too."""
    recorded, primary = record.data_options, record.decision.column
    others = sorted({each.column for each in record.columns if each.is_summary} - {primary})
    scales = dict(zip(recorded.score, recorded.scale, strict=False))
    return replace(
        options,
        score=(*options.score, *others),
        scale=(*options.scale, *(scales.get(each, options.scale[0]) for each in others)),
        read_as=(*options.read_as, *(each for each in recorded.read_as if each[0] in others)),
    )


def options_for(
    record: Record, source: reading.Source, options: DataOptions, progress: Progress
) -> DataOptions:
    """Without the recorded columns that the new data lack, and can do without."""
    options = _without_absent(record, source, options, progress)
    return with_earlier_codes(record, options, covariates_of(record))


def _without_absent(
    record: Record, source: reading.Source, options: DataOptions, progress: Progress
) -> DataOptions:
    from cutline.core.reading.opening import open_study

    by_group = any(trigger.every_group for trigger in record.triggers)
    is_timed = options.onset or options.per_person in ("first", "last")
    dispensable = {
        "site": (),
        **({} if options.onset or options.per_person else {"person": ()}),
        **({} if is_timed else {"at": ("clock", "date_order")}),
        "model_column": ("model_values",),
    }
    named = {x: more for x, more in dispensable.items() if getattr(options, x)}
    if not (named or options.group or options.weight):
        return options
    table = open_study(source, options, progress)
    if not by_group:
        options = options.with_groups(filter(table.matches, options.group))
    is_recorded = options.weight == record.data_options.weight
    if options.weight and is_recorded and not table.matches(options.weight):
        options = replace(options, weight="")
    for option, dependents in named.items():
        if not table.matches(getattr(options, option)):
            options = options.without(option, *dependents)
    return options


def read_otherwise(record: Record, origin: Origin) -> Iterator[Caveat]:
    """Where the new rows are not counted as the recorded ones were."""
    recorded, read_as = record.data_options, origin.options
    yield from counted_earlier(record)
    if origin.other_label == recorded.positive and origin.event_label != recorded.positive:
        yield Caveat(
            "other-event",
            "The event has the opposite label to the record's",
            f"Here “{origin.event_label}” in “{read_as.outcome}” counts as the event. In the "
            f"record it was “{recorded.positive}” in “{recorded.outcome}”.",
            advice="If the two columns are coded alike, give the event's label.",
        )
    is_reordered = recorded.at in origin.columns and read_as.at not in (None, recorded.at)
    if is_reordered and recorded.per_person in ("first", "last"):
        yield Caveat(
            "other-order",
            "Each person's rows were put in order by another column",
            f"Their {recorded.per_person} row was found by “{read_as.at}”. In the record it was "
            f"found by “{recorded.at}”, which these data have too.",
            advice="If the two can disagree, review by the record's column.",
        )
    if has_weights(record) and not read_as.weight:
        yield Caveat(
            "no-weights",
            "The rows are not weighted, as the record's were",
            f"These data have no column “{recorded.weight}”, so each row counts once. If they too "
            "are a sample with weights, that alone can look like drift.",
            advice="If they have weights, say which column holds them.",
        )


def without_people(record: Record, read_as: DataOptions) -> Iterator[Caveat]:
    """If the record's rows had repeats, and the new ones do not say whose they are."""
    if not read_as.person and people_in(record) < (record.evaluation["data"]["n"] or 0):
        yield Caveat(
            "repeated-people",
            "Each row was counted as a different person",
            f"These data have no column “{record.data_options.person}”. If people repeat, as they "
            "did in the record, chance will too often be taken for drift.",
            advice="Say which column names the person.",
        )


def are_recorded_rows(record: Record, cohort: Cohort) -> bool:
    """Even though a review reads no other score, comparator or split, as the record may have."""
    origin, stored = cohort.origin, record.provenance.column_fingerprints
    columns = column_fingerprints(cohort)
    digests = record.provenance.sha256, record.joined_sha256
    is_same_file = origin.sha256 is not None and origin.digests == digests
    is_same_sheet = origin.options.sheet == record.data_options.sheet
    return (
        is_same_data(record, cohort)
        or (is_same_file and is_same_sheet and columns.keys() <= stored.keys())
        or columns.items() <= stored.items()
    )


def with_recorded_labels(record: Record, cohort: Cohort) -> Cohort:
    return cohort.with_covariates(partial(as_recorded, record))


def left_out_for_rivals(record: Record) -> Iterator[Caveat]:
    """A review reads no rival, and so counts people whom the record left out for lacking one."""
    from cutline.core.reading.assembly.selection import NOT_EVERY_CANDIDATE

    options, data = record.data_options, record.evaluation["data"]
    own = {record.decision.column, *(each.column for each in record.columns)}
    rivals = {*options.score, *options.comparator} - own
    reasons = {NOT_EVERY_CANDIDATE, *(f"no value for {name}" for name in rivals)}
    lost = [x for x in data["exclusions"] if x["reason"] in reasons]
    people = sum(each["cases"] + each["controls"] for each in lost)
    if people and (share := people / (people + data["n"])) >= MANY_WITHOUT_RIVALS:
        named = [each["reason"] for each in lost]
        yield Caveat(
            "record-of-fewer",
            "The record describes fewer people than a review counts",
            f"It left out {percent(share)}, for having {listed(named, 'or')}. "
            "They count here, and if they differ from the rest, that alone can look like drift.",
            advice="To compare like with like, leave them out of the new data too.",
        )
