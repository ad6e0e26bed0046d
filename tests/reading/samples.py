"""Small simulated tables, and the ways to save and read them."""

import numpy as np
import pytest

from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.options.spelling import as_flag
from cutline.core.options.stored import upgraded_options
from cutline.core.reading import Pasted, read_cohort


def people(count=60, seed=0):
    """Outcomes, and risks with three decimals."""
    random = np.random.default_rng(seed)
    risks = random.integers(1, 1000, count) / 1000
    events = random.random(count) < risks
    events[:2] = True, False
    return events, risks


def text_of(**columns):
    rows = zip(*columns.values(), strict=True)
    return "".join(",".join(map(str, row)) + "\n" for row in [tuple(columns), *rows])


def read(source, **options):
    options = DataOptions(**upgraded_options(options))
    return read_cohort(Pasted(source) if isinstance(source, str) else source, options)


def refusal(source, **options):
    with pytest.raises(CutlineError) as raised:
        read(source, **options)
    return raised.value.spelled(as_flag)


def scores(cohort):
    return cohort.scores[0].values.tolist()


def codes(cohort):
    return [note.code for note in cohort.origin.notes]
