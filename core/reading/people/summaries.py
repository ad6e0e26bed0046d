"""One value for each person from their rows: the highest, lowest, mean, first or last."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.core.arrays import Booleans, Floats, Integers, as_decimals
from cutline.core.data.cohort import Score
from cutline.core.data.covariates import UNKNOWN, LabelColumn, NumberColumn
from cutline.core.errors import CutlineError
from cutline.core.reading.cells.spelling import listed
from cutline.core.reading.people.person_rows import PersonRows


@dataclass(frozen=True, eq=False)
class Summary:
    how: str
    people: PersonRows
    person: Integers
    """Whose each row is. Like `usable` and `ticks`, it is in the file's order."""
    usable: Booleans
    ticks: Integers | None

    def counted(self, score: Score) -> Booleans:
        """The rows that count: those with a value or, of these, the earliest or the latest."""
        known = self.usable & ~np.isnan(score.values)
        if self.how not in ("first", "last"):
            return known
        assert self.ticks is not None
        order, sizes = self.people.kept(known)
        ends, moment = np.cumsum(sizes[sizes > 0]), np.zeros(len(sizes), np.int64)
        places = ends - 1 if self.how == "last" else ends - sizes[sizes > 0]
        moment[sizes > 0] = self.ticks[order][places]
        return np.asarray(known & (self.ticks == moment[self.person]))

    def of(self, score: Score) -> Score:
        """NaN for someone with no value. Of several at the first or last time, the worst."""
        order, sizes = self.people.kept(self.counted(score))
        values, counts = score.values[order], sizes[sizes > 0]
        firsts, found = np.cumsum(counts) - counts, np.full(len(sizes), np.nan, values.dtype)
        if self.how == "mean":
            found[sizes > 0] = _means(score, values, firsts, counts)
        elif self.how in ("max", "min"):
            extreme = np.maximum if self.how == "max" else np.minimum
            found[sizes > 0] = extreme.reduceat(values, firsts)
        else:
            worst = np.maximum.reduceat(score.units.orient(values), firsts)
            found[sizes > 0] = score.units.orient(worst)
        return replace(score, values=found)

    def of_numbers(self, column: NumberColumn, score: Score) -> NumberColumn:
        """For a rule's column that holds this score, perhaps in other units."""
        found = self.of(replace(score, values=column.values.astype(score.values.dtype)))
        return replace(column, values=as_decimals(found.values), is_summary=True)

    def of_labels(self, column: LabelColumn, score: Score) -> LabelColumn:
        """For a rule's column that holds this score as words."""
        is_taken = self.counted(score) & (score.values == self.of(score).values[self.person])
        codes = column.codes[self.people.first(is_taken)]
        codes[~self.people.any(is_taken)] = UNKNOWN
        return replace(column, codes=codes, is_summary=True)


def _means(score: Score, values: Floats, firsts: Integers, counts: Integers) -> Floats:
    """Rounded, so that three scores of 0.1 have a mean of 0.1 in any order."""
    if score.units.has_limits or score.units.words or score.read_as_yes_no:
        raise CutlineError(
            f"{listed([score.name])} holds words, yes and no, or limits such as <5. Those have no "
            "mean.",
            "Choose another {per_person}.",
        )
    means = np.add.reduceat(values, firsts, dtype=np.float64) / counts
    digits = 6 if score.units.float32 else 12
    size = 10.0 ** (digits - np.floor(np.log10(np.abs(means) + (means == 0)))).clip(-22, 22)
    return np.asarray(np.rint(means * size) / size)
