"""A column of ids. Unlike labels they may number millions, and their case and zeros count."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.core.arrays import Integers
from cutline.core.data.caveat import Caveat
from cutline.core.reading.cells.buffers import (
    as_written,
    mask_array,
    mask_of,
    text_array,
    values_of,
)
from cutline.core.reading.cells.categories import BLANK, encoded
from cutline.core.reading.cells.spelling import NO_VALUE, UNKNOWN, quoted
from cutline.core.reading.cells.table import SourceColumn

_SHORT_WHOLE = re.compile(r"0|[1-9]\d{0,13}|")
_SHORTENED = r"^\d[.,]\d{1,5}E\+[1-9]\d$"


@dataclass(frozen=True, eq=False)
class Distinct:
    """A column's different cells, in order of first appearance."""

    texts: pa.Array
    codes: Integers
    """Each row's index into `texts`, or `BLANK`."""

    def __len__(self) -> int:
        return len(self.texts)

    def shown(self, code: int) -> str:
        return quoted(self.texts[int(code)].as_py())


def can_be_numbers(cells: Sequence[str]) -> bool:
    """Whether a text file's ids may be parsed as numbers, which is quicker, and stay apart."""
    return all(map(_SHORT_WHOLE.fullmatch, cells))


def read_distinct(column: SourceColumn, missing: Collection[str] = ()) -> Distinct:
    """Without stray spaces, and with 7.0 as 7. A mark for "no value" is blank."""
    pieces = [encoded(chunk) for chunk in column.chunks]
    texts = pa.concat_arrays([as_written(each).cast(pa.large_string()) for each, _ in pieces])
    texts = pc.utf8_trim(texts, " \t\r\n\u00a0\u200b\ufeff")
    if mask_of(pc.ends_with(texts, "0")).any() and mask_of(pc.match_substring(texts, ".")).any():
        texts = pc.replace_substring_regex(texts, r"^(\d+)\.0+$", r"\1")
    marks = text_array([*NO_VALUE, *UNKNOWN, "none", *(each.lower() for each in missing)])
    known = mask_of(texts.is_valid()) & ~mask_of(pc.is_in(pc.utf8_lower(texts), marks))
    ends = np.cumsum([len(each) for each, _ in pieces])
    for (own, indices), end in zip(pieces, ends, strict=True):
        # A categorical column may list values that no row has.
        known[end - len(own) : end] &= np.bincount(indices, minlength=len(own) + 1)[:-1] > 0
    merged = texts.filter(mask_array(known)).dictionary_encode()
    codes = np.full(len(texts), BLANK, np.int32)
    codes[known] = values_of(merged.indices, BLANK)
    rows = [
        np.append(codes[end - len(own) : end], np.int32(BLANK))[indices]
        for (own, indices), end in zip(pieces, ends, strict=True)
    ]
    return Distinct(merged.dictionary, np.concatenate(rows))


def are_different_numbers(column: SourceColumn) -> bool:
    """A quick proof that no id repeats. False if it cannot be had that way."""
    try:
        numbers = [values_of(x.cast(pa.float64()), np.nan) for x in column.chunks if len(x)]
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return False
    ordered = np.sort(np.concatenate(numbers))
    return not np.any(ordered[1:] == ordered[:-1])


def _without_zeros(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, r"^0+(\d+)$", r"\1")


def id_notes(ids: Distinct, column: str) -> Iterator[Caveat]:
    """Of ids that a spreadsheet or a typist seems to have altered."""
    texts = ids.texts
    if (is_cut := mask_of(pc.match_substring_regex(texts, _SHORTENED))).any():
        yield Caveat(
            "altered-ids",
            "Some ids have lost their last digits",
            f"Column {quoted(column)} has ids such as {ids.shown(int(is_cut.argmax()))}, as a "
            "spreadsheet shortens them. Different people may have been taken for one.",
            advice="Export the file again, with the ids as text.",
        )
        return
    loose = pc.utf8_lower(_without_zeros(texts))
    if loose.equals(texts) or len((merged := loose.dictionary_encode()).dictionary) == len(ids):
        return
    codes = values_of(merged.indices, BLANK)
    first, second = np.flatnonzero(codes == np.bincount(codes).argmax())[:2]
    yield Caveat(
        "altered-ids",
        "Some ids differ only in case or leading zeros",
        f"{ids.shown(first)} and {ids.shown(second)} in column {quoted(column)} were counted as "
        f"two people. If such ids are one person's, there are {len(merged.dictionary):,} people "
        f"and not {len(ids):,}.",
        advice="Write each person's id in one way.",
    )


def matching(ours: Distinct, theirs: Distinct) -> Integers:
    """For each of our ids, its place among theirs or `BLANK`.

    Spreadsheets drop leading zeros, and people change case. Each is forgiven unless that would
    make two ids of one file the same.
    """
    both = ours.texts, theirs.texts
    for loosened in (_without_zeros, pc.utf8_lower):
        first, second = map(loosened, both)
        if all(len(each.unique()) == len(each) for each in (first, second)):
            both = first, second
    return values_of(pc.index_in(*both), BLANK)
