"""A fingerprint of the rows used, blind to their order and to the file's format.

Records store it, so what is hashed here must never change.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.core.arrays import Floats
from cutline.core.caching import cached
from cutline.core.data.cohort import Cohort, Labels, Score
from cutline.core.data.covariates import ColumnNames
from cutline.core.data.hashing import Hashes, hash_rows, mix
from cutline.core.data.timelines import NO_TIME, Timelines

COLUMN_DIGITS = 12


@cached
def fingerprint(cohort: Cohort, further: ColumnNames | None = None) -> str:
    """`further` names the covariates that a choice uses."""
    sums = [_sums(hash_rows(_columns(part)), part.weight) for part in _parts(cohort)]
    for part in _parts(cohort) if further else ():
        rows = part.with_unscored or part
        columns = [*map(np.nan_to_num, _columns(rows)), *_covariates(rows, further).values()]
        sums.append(_sums(hash_rows(columns), rows.weight))
    return _digest([*sums, *_unverified(cohort)])


@cached
def column_fingerprints(cohort: Cohort, further: ColumnNames | None = None) -> dict[str, str]:
    """Each column alone, to say which one differs. Not the groups, since small ones are hidden."""
    sums: dict[str, list[bytes]] = {}
    for part in _parts(cohort):
        options = part.origin.options
        columns: dict[str, NDArray[Any]] = {
            options.outcome or options.onset or "outcome": part.event
        }
        columns |= dict(_scores(part))
        if part.follow_up is not None:
            columns[options.time or "time"] = part.follow_up.time
        numbers = further and ColumnNames(further.numbers)
        for name, values in (_covariates(part, numbers) | columns).items():
            sums.setdefault(name, []).append(_sums(hash_rows([values]), part.weight))
    return {name: _digest(each)[:COLUMN_DIGITS] for name, each in sums.items()}


def _covariates(cohort: Cohort, names: ColumnNames | None) -> dict[str, NDArray[Any]]:
    used = cohort.covariates.only(names or ColumnNames())
    return {
        **{name: np.nan_to_num(each.values, nan=np.inf) for name, each in used.numbers.items()},
        # The code for no label, −1, takes the last name.
        **{name: _by_name(Labels((*x.labels, ""), x.codes)) for name, x in used.labels.items()},
    }


def _parts(cohort: Cohort) -> list[Cohort]:
    return [cohort] if cohort.choosing is None else [cohort, cohort.choosing]


def _unverified(cohort: Cohort) -> Iterator[bytes]:
    """The scores of those without an outcome, where they decide the weights."""
    for part in _parts(cohort) if cohort.origin.options.correct_verification else ():
        if unknown := part.left_out_levels(known=False):
            score = replace(part.scores[0], values=part.scores[0].units.orient(unknown.levels))
            yield _sums(hash_rows([score.comparable]), unknown.weight)


def _models(cohort: Cohort) -> list[Score]:
    """The same whichever candidate was picked, and in whatever order the file has them."""
    candidates = {each.name: each for each in cohort.candidates}
    named = [each for each in cohort.scores if each.name not in candidates]
    return named + [candidates[name] for name in sorted(candidates)]


def _columns(cohort: Cohort) -> Iterator[NDArray[Any]]:
    yield cohort.event
    yield from (values for _, values in _scores(cohort))
    yield from map(_by_name, cohort.factors)
    if cohort.follow_up is not None:
        yield from (cohort.follow_up.time, cohort.follow_up.competing)
    if cohort.classes is not None:
        yield cohort.classes.truth.codes
        yield from cohort.classes.probabilities.T
    if cohort.day is not None:
        yield np.nan_to_num(cohort.day, nan=np.inf)
    if cohort.timelines is not None:
        yield _of_timelines(cohort, *_times(cohort.timelines))
    elif cohort.person is not None:
        # Each row with a hash of all its person's rows, so that their ids do not matter.
        sums = np.zeros(int(cohort.person.max()) + 1, np.uint64)
        np.add.at(sums, cohort.person, hash_rows(_columns(replace(cohort, person=None))))
        yield sums[cohort.person]


def _scores(cohort: Cohort) -> Iterator[tuple[str, NDArray[Any]]]:
    """With timelines, a hash of each person's scores and their times, whatever the window."""
    if (timelines := cohort.timelines) is None:
        yield from ((x.name, x.comparable) for x in (*_models(cohort), *cohort.comparators))
        return
    since = _times(timelines)[0]
    for score, levels in zip(cohort.tests, timelines.levels, strict=True):
        values = replace(score, values=score.units.orient(levels)).comparable
        yield score.name, _of_timelines(cohort, since, values)


def _times(timelines: Timelines) -> list[NDArray[Any]]:
    """For each row: the time since the person's first, the time to onset, and its day and group."""
    sizes = np.diff(timelines.starts)
    first, onset = (
        np.repeat(each, sizes) for each in (timelines.ticks[timelines.starts[:-1]], timelines.onset)
    )
    spans = timelines.ticks - first, np.where(onset == NO_TIME, 0, onset - timelines.ticks)
    columns: list[NDArray[Any]] = [each.astype(np.uint64) for each in spans]
    if timelines.day is not None:
        columns.append(timelines.day)
    if timelines.group is not None:
        columns.append(_by_name(Labels(timelines.group_names, timelines.group)))
    return columns


def _of_timelines(cohort: Cohort, *columns: NDArray[Any]) -> Hashes:
    assert cohort.timelines is not None
    return np.add.reduceat(hash_rows(columns), cohort.timelines.starts[:-1])[cohort.person]


def _by_name(labels: Labels) -> Hashes:
    digests = (hashlib.sha256(name.casefold().encode(errors="replace")) for name in labels.names)
    hashes = [int.from_bytes(each.digest()[:8], "little") for each in digests]
    return np.array(hashes, np.uint64)[labels.codes]


def _sums(rows: Hashes, weight: Floats | None) -> bytes:
    """Two sums modulo 2^64. A row that stands for three people counts as three rows."""
    times = np.ones(1, np.uint64)
    if weight is not None and np.all(weight == np.round(weight)):
        times = weight.astype(np.uint64)
    elif weight is not None:
        rows = hash_rows([rows, weight])
    return np.array([(each * times).sum() for each in (rows, mix(rows.copy()))], "<u8").tobytes()


def _digest(sums: list[bytes]) -> str:
    return hashlib.sha256(b"".join(sums)).hexdigest()
