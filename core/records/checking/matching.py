"""Reading a record's data again, perhaps from a file of another format."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from os import PathLike
from pathlib import Path, PurePath
from typing import TypeVar

import numpy as np

from cutline.core import reading
from cutline.core.data.cohort import Cohort, Score, softmax
from cutline.core.data.covariates import ColumnNames
from cutline.core.decision.comparing.primary import with_primary
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.options.parsing import Scale
from cutline.core.progress import Progress, silent
from cutline.core.records.checking.differences import keyed
from cutline.core.records.format.fingerprint import fingerprint
from cutline.core.records.record import Record

Result = TypeVar("Result")

FIRST_RELEASE = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "mac_roman", "cp850")
"""The code pages that the first release could guess. Its records do not say which it took."""
_OTHER_WAY: dict[Scale, Scale] = {"percent": "probability", "probability": "percent"}


def is_same_data(record: Record, cohort: Cohort) -> bool:
    further = record.choice.covariates
    return (
        further <= cohort.covariates.names
        and fingerprint(cohort, further) == record.provenance.fingerprint
    )


def require_known_terms(record: Record) -> None:
    """A version 1 record with a later Cutline's rule can be shown, but not recomputed."""
    if unknown := record.unknown_terms:
        raise CutlineError(f"The record uses “{unknown[0]}”, which this Cutline does not know.")


def read_as_stored(
    read: Callable[[DataOptions], Result], options: DataOptions, stored: str | None
) -> Result:
    """If a name with accents is not found, try the `stored` encoding and the first release's."""
    try:
        return read(options)
    except CutlineError:
        is_in_doubt = options.encoding is None and not repr(options).isascii()
        for encoding in filter(None, (stored, *FIRST_RELEASE)) if is_in_doubt else ():
            with contextlib.suppress(CutlineError):
                return read(replace(options, encoding=encoding))
        raise


def second_file(record: Record, source: reading.Source) -> str | None:
    """A record holds only its name, so it is looked for beside the data."""
    if not (name := record.data_options.join) or not isinstance(source, str | PathLike):
        return None
    beside = Path(source).parent / PurePath(name).name
    return str(beside) if beside.exists() else None


def read_again(
    record: Record,
    source: reading.Source,
    progress: Progress = silent,
    join: reading.Source | None = None,
) -> Cohort:
    """The reading that has the record's fingerprint, or failing that the first that is possible.

    If a second file is neither given nor found, the two may have been saved as one.
    """
    require_known_terms(record)
    source, second = reading.with_second(
        source, second_file(record, source) if join is None else join
    )
    recorded = replace(record.data_options, join=second, on=second and record.data_options.on)
    first: Cohort | None = None
    refusals = []
    for options in dict.fromkeys(_readings(record, recorded)):
        if first and options.encoding and first.origin.options.encoding is None:
            continue  # The file is Unicode, or not text.
        try:
            cohort = reading.read_cohort(
                source, options, progress, wanted=lambda _: record.choice.covariates
            )
        except CutlineError as refusal:
            refusals.append(refusal)
            continue
        if record.cutoffs[0].single_precision:
            cohort = _narrowed(cohort, record.decision.column)
        cohort = cohort.with_covariates(lambda x: x.in_single_precision(record.single_columns))
        for spelt in _spellings(cohort := _in_recorded_order(record, cohort)):
            if is_same_data(record, spelt):
                return with_primary(spelt, record.choice, progress)
        if not record.data_options.counted and _is_rounded(cohort):
            raise CutlineError(
                f"The record was made from rows, and the counts of {cohort.origin.name} are too "
                "coarse to compare. Collect the rows to verify it."
            )
        first = first or cohort
    if first is None and record.data_options.join and not second:
        raise CutlineError(
            f"The record also rests on “{record.data_options.join}”, which is not beside the data. "
            "Put it there.",
            "Or give it with {join}.",
        )
    if first is None:
        raise CutlineError(f"The data cannot be read as the record's were. {refusals[0].cause}")
    return with_primary(first, record.choice, progress)


def _in_recorded_order(record: Record, cohort: Cohort) -> Cohort:
    """The order of the candidates breaks ties between them."""
    if not cohort.candidates:
        return cohort
    names = keyed((record.evaluation.get("candidates") or {}).get("models"), "name")
    places = {name: at for at, name in enumerate(names)}
    candidates = sorted(cohort.candidates, key=lambda each: places.get(each.name, len(places)))
    choosing = cohort.choosing and _in_recorded_order(record, cohort.choosing)
    return replace(cohort, candidates=tuple(candidates), choosing=choosing)


def _is_rounded(cohort: Cohort) -> bool:
    """Whether it was counted in bins, or with fractional weights added up."""
    has_fractions = cohort.weight is not None and bool(np.any(cohort.weight % 1))
    is_binned = any(each.units.bins for each in cohort.scores)
    return cohort.origin.options.counted and (is_binned or has_fractions)


def _readings(record: Record, recorded: DataOptions) -> Iterator[DataOptions]:
    """Saving again can change the encoding, drop value labels, rename a sheet, and drop a %."""
    scales, guessed = recorded.scale, FIRST_RELEASE if record.provenance.methods == 0 else ()
    swapped = [tuple(new if x == old else x for x in scales) for old, new in _OTHER_WAY.items()]
    # A copy may hold as periods or intervals the labels that the recorded file held as text.
    has_labels = recorded.group or recorded.site or recorded.split
    typed = [replace(recorded, declared_labels=None)] if has_labels else []
    # Counting cannot read every file, and exact counts have the rows' own fingerprint.
    typed += [replace(recorded, counted=False)] * recorded.counted
    ways = [recorded, *typed, *_as_read_earlier(record, recorded)]
    if (recorded.onset or recorded.per_person) and record.provenance.methods < 8:
        ways = [*(replace(each, earlier_reduction=True) for each in ways), *ways]
    if recorded.at and (recorded.onset or recorded.per_person):
        # The fingerprint does not show which of two tied scores alerts, so the likelier way leads.
        tied = [replace(each, ties_in_file_order=True) for each in ways]
        ways = [*tied, *ways] if record.provenance.methods < 6 else [*ways, *tied]
    for way, encoding, positive, sheet, scale in product(
        ways,
        (recorded.encoding, None, *guessed),
        (recorded.positive, recorded.positive if recorded.classes else None),
        (recorded.sheet, None),
        (scales, *swapped),
    ):
        yield replace(way, encoding=encoding, positive=positive, sheet=sheet, scale=scale)


def _as_read_earlier(record: Record, recorded: DataOptions) -> Iterator[DataOptions]:
    """As a rule's columns, and those of groups, were read before revision 6 of the methods."""
    if record.provenance.methods >= 6:
        return
    yield (coded := with_earlier_codes(record, recorded, record.choice.covariates))
    if record.choice.covariates:
        yield from (replace(each, plain_covariates=True) for each in (recorded, coded))


def with_earlier_codes(record: Record, options: DataOptions, further: ColumnNames) -> DataOptions:
    """Before revision 6, a code for all columns held even among a group's or a rule's values."""
    if record.provenance.methods >= 6:
        return options
    columns = [*options.group, *filter(None, [options.site]), *further.every]
    named = (f"{x}={code}" for code in options.missing if "=" not in code for x in columns)
    return replace(options, missing=(*options.missing, *named))


def _spellings(cohort: Cohort) -> Iterator[Cohort]:
    """The cohort, then with its class logits in each of the two ways that a float32 is saved."""
    yield cohort
    if cohort.classes is not None and cohort.classes.logits is not None:
        yield from (_respelt(cohort, way) for way in (np.float32, str))


def _respelt(cohort: Cohort, way: type) -> Cohort:
    classes, (score,) = cohort.classes, cohort.scores
    assert classes is not None
    assert classes.logits is not None
    with np.errstate(over="ignore", invalid="ignore"):
        logits = classes.logits.astype(np.float32).astype(way).astype(np.float64)
        shares = softmax(logits)
    acted_on = [column for _, column in cohort.origin.options.classes].index(score.name)
    return replace(
        cohort,
        scores=(Score(score.name, shares[:, acted_on].copy(), score.units),),
        classes=replace(classes, probabilities=shares, logits=logits),
        choosing=cohort.choosing and _respelt(cohort.choosing, way),
    )


def _narrowed(cohort: Cohort, primary: str) -> Cohort:
    """Scores that were float32 until this file widened them, as float32 again.

    The record says so only of its `primary` score. Another must be a float32 to nine digits, or to
    the ten decimals that pandas gives JSON.
    """

    def narrowed(score: Score) -> Score:
        with np.errstate(over="ignore"):
            values = score.values.astype(np.float32)
        tolerance = 1e-6 if score.name == primary else 5e-9
        if not np.allclose(values, score.values, rtol=tolerance, atol=5e-11):
            return score
        return Score(score.name, values, replace(score.units, float32=True))

    if (timelines := cohort.timelines) is not None:
        pairs = zip(cohort.tests, timelines.levels, strict=True)
        tests = [narrowed(replace(score, values=levels)) for score, levels in pairs]
        scores = tuple(
            replace(x, values=y.values) for x, y in zip(tests, cohort.scores, strict=False)
        )
        levels = (*(x.values for x in tests[: len(scores)]), *timelines.levels[len(scores) :])
        return replace(
            cohort,
            scores=scores,
            timelines=replace(timelines, levels=levels),
            in_time=None,
            choosing=cohort.choosing and _narrowed(cohort.choosing, primary),
        ).within(None, None)
    return replace(
        cohort,
        scores=tuple(map(narrowed, cohort.scores)),
        candidates=tuple(map(narrowed, cohort.candidates)),
        choosing=cohort.choosing and _narrowed(cohort.choosing, primary),
    )
